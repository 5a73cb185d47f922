//! A CSV file that goes to a person's spreadsheet, and comes back.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};
use words::{printable, shortened};

use super::fault::Fault;
use super::stream::{Stream, open_stream};
use super::table::name_and_extension;
use super::write::spreadsheet_safe;
use crate::Error;
use crate::limits::{MIB, RECORD_BYTES};

/// A spreadsheet breaks a row at a cell of more than 32,767 characters.
const MOST_CHARACTERS: usize = 15_000;

/// CSV whose every cell a spreadsheet shows as text. It is built in memory, since the CSV writer's own errors
/// would hide that a pipe was closed.
pub fn sheet_text<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [impl AsRef<str>; COLUMNS]>,
) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header)?;
    for row in rows {
        let safe = |cell: &str| spreadsheet_safe(&printable(&shortened(cell, MOST_CHARACTERS))).into_owned();
        table.write_record(row.iter().map(|cell| safe(cell.as_ref())))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Without a byte-order mark, Excel would read the file in the system's code page.
pub fn for_excel(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>, Error> {
    if name_and_extension(path).is_some_and(|(_, extension)| ["xlsx", "xls", "ods"].contains(&&*extension)) {
        return Err(Error::input(format!("a sheet is CSV, so `{}` should end in `.csv`", path.display())));
    }
    Ok(|out: &mut (dyn Write + Send)| {
        let mut text = Vec::new();
        write(&mut text)?;
        out.write_all(if text.is_ascii() { "" } else { "\u{feff}" }.as_bytes())?;
        out.write_all(&text)
    })
}

/// A sheet as a spreadsheet saved it. Excel's plain CSV is in the system's code page, and only ASCII reads the
/// same in all of those.
pub struct SavedSheet {
    pub bytes: Vec<u8>,
    is_guessed: bool,
}

impl SavedSheet {
    pub fn read(raw: Stream, encoding: Option<&'static Encoding>) -> Result<Self, Fault> {
        let mut bytes = Vec::new();
        open_stream(raw, encoding)?.take(RECORD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > RECORD_BYTES {
            return Err(Fault::whole(format!("the file is past the limit of {} MiB", RECORD_BYTES / MIB)));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(Fault::whole("this is a workbook; save it as CSV"));
        }
        Ok(Self { is_guessed: str::from_utf8(&bytes).is_err(), bytes })
    }

    pub fn text(&self) -> Result<Stream<'_>, Fault> {
        Ok(open_stream(Box::new(Cursor::new(&self.bytes)), self.is_guessed.then_some(WINDOWS_1252))?)
    }

    /// Fails if what a person typed in this cell may have been read as other letters.
    pub fn check_letters(&self, cell: &str) -> Result<(), String> {
        match self.is_guessed && !cell.is_ascii() {
            true => {
                Err("this row is not UTF-8; name its encoding, as in `--encoding windows-1252`".to_owned())
            }
            false => Ok(()),
        }
    }
}
