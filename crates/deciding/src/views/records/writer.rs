//! Writes the records of a log's parts in the order of the whole.

use std::io::{self, Write};

use crate::records::write::{write_csv, write_line};
use crate::views::in_order::InOrder;
use crate::{Evaluation, Record, RowFormat};

/// A record that outlives its part.
pub(crate) struct Kept {
    subject: String,
    request: String,
    rest: Record<'static>,
}

/// It keeps its first failure for [`finish`](Self::finish).
pub struct RecordWriter<'a> {
    format: RowFormat,
    out: &'a mut (dyn Write + Send),
    written: io::Result<()>,
    /// By the position of each request.
    requests: InOrder<Option<Kept>>,
    /// A table has a column for each path, so it needs all records first.
    waiting: Vec<Kept>,
}

impl Kept {
    /// For each request of a part.
    pub fn all(part: &Evaluation) -> Vec<Option<Self>> {
        let (log, mut records) = (part.log(), part.records().peekable());
        let of_request = |id| records.next_if(|record| record.request == log.text(id)).map(Self::of);
        log.requests.iter().map(|request| request.id).map(of_request).collect()
    }

    fn of(record: Record) -> Self {
        let (subject, request) = (record.subject.into(), record.request.into());
        Self {
            subject,
            request,
            rest: Record { subject: "", request: "", values: record.values.owned(), ..record },
        }
    }

    fn record(&mut self) -> Record<'_> {
        Record { subject: &self.subject, request: &self.request, ..std::mem::take(&mut self.rest) }
    }
}

impl<'a> RecordWriter<'a> {
    pub fn new(format: RowFormat, out: &'a mut (dyn Write + Send)) -> Self {
        Self { format, out, written: Ok(()), requests: InOrder::default(), waiting: Vec::new() }
    }

    /// Each with the position of its request in the whole log.
    pub(crate) fn add(&mut self, records: impl Iterator<Item = (u32, Option<Kept>)>) {
        for (position, record) in records {
            self.waiting.extend(self.requests.add(position as usize, 1, record).flatten());
        }
        if self.format == RowFormat::Jsonl && self.written.is_ok() {
            self.written =
                self.waiting.drain(..).try_for_each(|mut kept| write_line(&kept.record(), self.out));
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.requests.finish()?;
        let records = Vec::from_iter(self.waiting.iter_mut().map(Kept::record));
        match self.format {
            RowFormat::Jsonl => self.written,
            RowFormat::Json => write_line(&records, self.out),
            RowFormat::Csv => write_csv(&records, self.out),
            #[cfg(feature = "parquet")]
            RowFormat::Parquet => crate::records::parquet::write(&records, self.out),
        }
    }
}
