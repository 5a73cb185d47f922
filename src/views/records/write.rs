//! Writes a row for each record.

use std::io::{self, Write};
use std::path::Path;

use super::Record;
use super::columns::{FIRST, LAST, columns};
use crate::files::{spreadsheet_safe, write_atomically};
use crate::{Error, Evaluation, RowFormat};

impl Evaluation {
    /// Writes the [records](Self::records) to a file in the format of its extension, as `eval --records` does.
    /// CSV and Parquet have a column for each path. On any failure the file stays as it was.
    ///
    /// ```no_run
    /// # use groundrules::{Input, Options, Policy};
    /// let options = Options::default().against("invoice.pdf");
    /// let evaluation = Policy::standard()?.evaluate(&[Input::path("invoice.json")], &options)?;
    /// evaluation.save_records("accepted.csv".as_ref())?;
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn save_records(&self, path: &Path) -> Result<(), Error> {
        let format = RowFormat::of_file(path)?;
        write_atomically(path, |out| match format {
            RowFormat::Jsonl => self.records().try_for_each(|record| write_line(&record, out)),
            RowFormat::Json => write_line(&Vec::from_iter(self.records()), out),
            RowFormat::Csv => write_csv(&Vec::from_iter(self.records()), out),
            #[cfg(feature = "parquet")]
            RowFormat::Parquet => super::parquet::write(&Vec::from_iter(self.records()), out),
        })
    }
}

fn write_line(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

fn write_csv(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    let (columns, mut table) = (columns(records)?, csv::Writer::from_writer(out));
    let mut write_row = |cells: Vec<&str>| {
        table.write_record(cells.into_iter().map(|cell| spreadsheet_safe(cell).into_owned()))
    };
    write_row(FIRST.into_iter().chain(columns.iter().map(|column| &*column.name)).chain(LAST).collect())?;
    let mut rest: Vec<_> = columns.iter().map(|column| column.cells.iter().peekable()).collect();
    for (row, Record { subject, request, outcome, refused, unknown, corrected, upheld, .. }) in
        records.iter().enumerate()
    {
        let own =
            rest.iter_mut().map(|cells| cells.next_if(|cell| cell.0 == row).map_or("", |cell| cell.1.text()));
        let paths = [refused, unknown, corrected, upheld].map(|paths| paths.join("; "));
        write_row(
            [*subject, *request, *outcome]
                .into_iter()
                .chain(own)
                .chain(paths.iter().map(String::as_str))
                .collect(),
        )?;
    }
    table.flush()
}
