//! Writes a row for each record.

use std::io::{self, Write};

use super::Record;
use super::columns::{FIRST, LAST, columns};
use crate::files::spreadsheet_safe;

pub fn write_line(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn write_csv(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    let (columns, mut table) = (columns(records)?, csv::Writer::from_writer(out));
    let mut write_row = |cells: Vec<&str>| {
        table.write_record(cells.into_iter().map(|cell| spreadsheet_safe(cell).into_owned()))
    };
    write_row(FIRST.into_iter().chain(columns.iter().map(|column| &*column.name)).chain(LAST).collect())?;
    let mut rest: Vec<_> = columns.iter().map(|column| column.cells.iter().peekable()).collect();
    for (row, record @ Record { subject, request, outcome, .. }) in records.iter().enumerate() {
        let own =
            rest.iter_mut().map(|cells| cells.next_if(|cell| cell.0 == row).map_or("", |cell| cell.1.text()));
        let paths = record.last_cells().map(|texts| texts.join("; "));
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
