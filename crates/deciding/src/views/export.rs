//! Writes a row for each claim. Threads encode runs of rows, and the runs are written in order.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::in_order::InOrder;
#[cfg(feature = "parquet")]
use super::parquet::{Columns, ParquetFile};
use crate::files::spreadsheet_safe;
use crate::verdicts::as_object;
use crate::{Error, Evaluation, Verdict};

/// No run reaches over a multiple of this, so that the groups of a Parquet file end alike however a log is cut.
const LONGEST_RUN: usize = 512;
/// So many rows are encoded at once, and stay in the cache until they are written.
const WAVE: usize = 16 * LONGEST_RUN;
const ROW_BYTES: usize = 640;

const CSV_HEADER: &str = "claim,status,subject,property,value,quote,source,revision,request,outcome,origin,\
                          reasons,holds,needs,quote_match,value_match,start,end,count,fields,path,searched,\
                          document,page,passed_over,upheld_by,labels,box,remarks\n";

/// A format for verdicts, with a row for each claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowFormat {
    /// An object on each line.
    Jsonl,
    /// One array.
    Json,
    /// With cells that a spreadsheet shows as text.
    Csv,
    /// With typed and nested columns.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl RowFormat {
    /// The format that a file's extension names.
    pub fn of_file(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "jsonl" | "ndjson" => Ok(Self::Jsonl),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            #[cfg(feature = "parquet")]
            "parquet" => Ok(Self::Parquet),
            _ => Err(Error::input(format!(
                "`{}` must end in `.jsonl`, `.json`, `.csv` or `.parquet`",
                path.display()
            ))),
        }
    }

    pub(crate) fn write(self, evaluation: &Evaluation, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let (mut writer, positions) =
            (RowWriter::new(self, out), Vec::from_iter(0..evaluation.claim_count() as u32));
        self.waves(evaluation, &positions).for_each(|wave| writer.add(wave));
        writer.finish()
    }

    /// The rows of a part, whose claims have these positions in the whole log.
    pub(crate) fn waves<'a>(
        self,
        part: &'a Evaluation,
        positions: &'a [u32],
    ) -> impl Iterator<Item = Vec<Run>> {
        let verdict = part.verdict_maker();
        positions.chunks(WAVE).enumerate().map(move |(wave, positions)| {
            let runs = positions.chunk_by(|a, b| a + 1 == *b && !(*b as usize).is_multiple_of(LONGEST_RUN));
            let runs = runs.scan(wave * WAVE, |next, run| {
                *next += run.len();
                Some((run[0] as usize, *next - run.len()..*next))
            });
            let encode = |(start, own): (usize, Range<usize>)| Run {
                start,
                length: own.len(),
                rows: self.encode(own.map(&verdict), start == 0),
            };
            Vec::from_iter(runs).into_par_iter().map(encode).collect()
        })
    }

    fn encode<'a>(
        self,
        verdicts: impl ExactSizeIterator<Item = Verdict<'a>>,
        is_first: bool,
    ) -> io::Result<Rows> {
        #[cfg(feature = "parquet")]
        if self == Self::Parquet {
            return Ok(Rows::Columns(Columns::of(verdicts)));
        }
        let mut bytes = Vec::with_capacity(verdicts.len() * ROW_BYTES);
        if self == Self::Csv {
            let mut table = csv::Writer::from_writer(bytes);
            verdicts.into_iter().try_for_each(|verdict| write_csv_row(&mut table, &verdict))?;
            return table.into_inner().map(Rows::Text).map_err(csv::IntoInnerError::into_error);
        }
        for verdict in verdicts {
            if self == Self::Json {
                bytes.extend(if is_first && bytes.is_empty() { "\n" } else { ",\n" }.bytes());
            }
            serde_json::to_writer(&mut bytes, &verdict)?;
            bytes.extend((self == Self::Jsonl).then_some(b'\n'));
        }
        Ok(Rows::Text(bytes))
    }
}

/// Rows that follow each other in the whole log.
pub(crate) struct Run {
    start: usize,
    length: usize,
    rows: io::Result<Rows>,
}

enum Rows {
    Text(Vec<u8>),
    #[cfg(feature = "parquet")]
    Columns(Columns),
}

/// It keeps its first failure for [`finish`](Self::finish), since a reader that has seen enough must not stop the judging.
pub struct RowWriter<'a> {
    pub(crate) format: RowFormat,
    runs: InOrder<io::Result<Rows>>,
    sink: io::Result<Sink<'a>>,
}

enum Sink<'a> {
    Text {
        out: &'a mut (dyn Write + Send),
        closing: &'static str,
    },
    #[cfg(feature = "parquet")]
    Columns(Box<ParquetFile<'a>>),
}

impl<'a> RowWriter<'a> {
    pub fn new(format: RowFormat, out: &'a mut (dyn Write + Send)) -> Self {
        let text = |out: &'a mut (dyn Write + Send), opening: &str, closing| {
            out.write_all(opening.as_bytes()).map(|()| Sink::Text { out, closing })
        };
        let sink = match format {
            RowFormat::Jsonl => text(out, "", ""),
            RowFormat::Json => text(out, "[", "\n]\n"),
            RowFormat::Csv => text(out, CSV_HEADER, ""),
            #[cfg(feature = "parquet")]
            RowFormat::Parquet => ParquetFile::new(out).map(|file| Sink::Columns(Box::new(file))),
        };
        Self { format, runs: InOrder::default(), sink }
    }

    pub(crate) fn add(&mut self, wave: Vec<Run>) {
        for Run { start, length, rows } in wave {
            if let Ok(sink) = &mut self.sink
                && let Err(error) = self.runs.add(start, length, rows).try_for_each(|rows| sink.write(rows?))
            {
                self.sink = Err(error);
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let sink = self.sink?;
        self.runs.finish()?;
        match sink {
            Sink::Text { out, closing } => out.write_all(closing.as_bytes()),
            #[cfg(feature = "parquet")]
            Sink::Columns(file) => file.finish(),
        }
    }
}

impl Sink<'_> {
    fn write(&mut self, rows: Rows) -> io::Result<()> {
        match (self, rows) {
            (Self::Text { out, .. }, Rows::Text(bytes)) => out.write_all(&bytes),
            #[cfg(feature = "parquet")]
            (Self::Columns(file), Rows::Columns(columns)) => file.add(columns),
            #[cfg(feature = "parquet")]
            _ => Err(io::Error::other("the rows are of another format")),
        }
    }
}

fn write_csv_row(table: &mut csv::Writer<Vec<u8>>, verdict: &Verdict) -> io::Result<()> {
    let Verdict {
        claim, subject, property, value, quote, source, revision, request, origin, evidence, ..
    } = verdict;
    let number = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut needs: Vec<&str> = verdict.needs.iter().map(|need| need.question).collect();
    needs.sort_unstable();
    needs.dedup();
    let fields = match verdict.fields.is_empty() {
        true => String::new(),
        false => as_object(&verdict.fields, serde_json::value::Serializer)?.to_string(),
    };
    let cells: [&str; _] = [
        claim,
        verdict.status.into(),
        subject,
        property,
        value,
        quote,
        source,
        revision,
        request,
        verdict.outcome.unwrap_or_default(),
        origin,
        &verdict.reasons.join("; "),
        &verdict.holds.join("; "),
        &needs.join("; "),
        evidence.quote.unwrap_or_default(),
        evidence.value,
        &number(evidence.start),
        &number(evidence.end),
        &number(Some(evidence.count)),
        &fields,
        verdict.path.unwrap_or_default(),
        if evidence.searched { "true" } else { "false" },
        verdict.document.unwrap_or_default(),
        &number(evidence.page),
        &evidence.passed_over.join("; "),
        &verdict.upheld_by.join("; "),
        &evidence.labels.join("; "),
        &evidence.area.map(|sides| sides.map(|side| side.to_string()).join("; ")).unwrap_or_default(),
        &verdict.remarks.join("; "),
    ];
    cells.iter().try_for_each(|cell| table.write_field(spreadsheet_safe(cell).as_bytes()))?;
    Ok(table.write_record(None::<&[u8]>)?)
}
