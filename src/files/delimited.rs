//! Reads CSV and TSV as spreadsheets and people save them: finds the header and its delimiter, then
//! streams the rows. It never drops or pads a row that holds anything.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use csv::StringRecord;
use words::{counted, listed};

use super::stream::{Stream, metered, peek};
use super::table::Fault;
use super::text::NOT_UTF8;
use crate::limits::{MIB, RECORD_BYTES, TITLE_ROWS};

const HEAD_BYTES: usize = 1 << 16;

/// How many cells a title fills at most, as in `Exported,2026-01-05`.
const TITLE_CELLS: usize = 2;

/// A row that is put after the file's last. An unclosed quote swallows it, which the csv crate allows.
const LAST_ROW: &str = "\u{4}end of table\u{4}";

/// A header's cell as it is compared: `Source ID` is `source_id`.
pub fn column_name(cell: &str) -> String {
    let words = cell.split(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '"' | '\u{feff}'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// A table whose header has been read.
pub struct Delimited<'a> {
    /// The header's cells, up to the last that has a name.
    pub header: Vec<String>,
    pub header_line: u32,
    /// The lines above the header that are as wide as it is, and too full for a title.
    pub rows_above: Vec<u32>,
    reader: csv::Reader<Stream<'a>>,
    record: StringRecord,
    line_end: &'static str,
    /// Tabs are written by programs, whose spaces are meant. Elsewhere spaces around a cell are padding.
    trims: bool,
    row_bytes: Arc<AtomicUsize>,
}

impl<'a> Delimited<'a> {
    /// The header is the first row that names all `columns`, or without any, the first of the widest rows.
    pub fn open(stream: Stream<'a>, columns: &[&str], prefers_tabs: bool) -> Result<Self, Fault> {
        let (head, stream) = peek(stream, HEAD_BYTES)?;
        let delimiters = if prefers_tabs { b"\t,;|" } else { b",;\t|" };
        let (delimiter, titles) = find_header(&head, delimiters, columns)?;
        let line_end = match memchr::memchr(b'\n', &head) {
            Some(at) if head[..at].ends_with(b"\r") => "\r\n",
            None if head.contains(&b'\r') => "\r",
            _ => "\n",
        };
        let row_bytes = Arc::new(AtomicUsize::new(0));
        let last_row = io::Cursor::new([line_end, LAST_ROW, line_end].concat());
        let reader = reader(limited(Box::new(stream.chain(last_row)), Arc::clone(&row_bytes)), delimiter);
        let record = StringRecord::new();
        let mut table = Self {
            header: Vec::new(),
            header_line: 0,
            rows_above: Vec::new(),
            reader,
            record,
            line_end,
            trims: true,
            row_bytes,
        };
        let mut full_titles = Vec::new();
        for _ in 0..titles {
            let line = table.advance()?.unwrap_or_default();
            let is_full = table.cells().filter(|cell| !cell.is_empty()).count() > TITLE_CELLS;
            full_titles.extend(is_full.then_some((line, table.record.len())));
        }
        table.header_line = table.advance()?.unwrap_or_default();
        let as_wide = full_titles.into_iter().filter(|&(_, width)| width == table.record.len());
        table.rows_above = as_wide.map(|(line, _)| line).collect();
        table.header = table.cells().map(str::to_owned).collect();
        table.trims = delimiter != b'\t' || !table.header.iter().eq(&table.record);
        let unnamed = table.header.iter().rev().take_while(|name| name.is_empty()).count();
        table.header.truncate(table.header.len() - unnamed);
        Ok(table)
    }

    /// Moves to the next row that holds anything, and gives its line.
    pub fn next_row(&mut self) -> Result<Option<u32>, Fault> {
        while let Some(line) = self.advance()? {
            if !self.record.as_slice().trim_start().is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Fails if this row has fewer cells than the header, or text beyond it.
    pub fn check_width(&self) -> Result<(), String> {
        let (cells, width) = (self.record.len(), self.header.len());
        if cells == width || cells > width && self.cells().skip(width).all(str::is_empty) {
            return Ok(());
        }
        Err(format!("the row has {}, but the header has {width}", counted(cells, "cell")))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.record.len()).map(|at| self.cell(at))
    }

    pub fn cell(&self, at: usize) -> &str {
        let cell = self.record.get(at).unwrap_or_default();
        if !self.trims {
            return cell;
        }
        // After a space, as in `a, "b"`, the csv crate takes quotes for text.
        let unquoted =
            cell.strip_prefix(' ').and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
        unquoted.unwrap_or(cell.trim())
    }

    fn advance(&mut self) -> Result<Option<u32>, Fault> {
        self.row_bytes.store(0, Ordering::Relaxed);
        let before = self.reader.position().line();
        let outcome = self.reader.read_record(&mut self.record);
        let line = self.line(before);
        match outcome.map_err(csv::Error::into_kind) {
            Err(csv::ErrorKind::Io(error)) => Err(error.into()),
            Err(_) => Err(Fault::at(line, NOT_UTF8)),
            Ok(false) => Ok(None),
            Ok(true) if self.record.as_slice() == LAST_ROW => Ok(None),
            Ok(true) if self.record.as_slice().trim_ascii_end().ends_with(LAST_ROW) => {
                Err(Fault::at(line + u32::from(self.line_end == "\n"), "a quote in this row is never closed"))
            }
            Ok(true) => Ok(Some(line)),
        }
    }

    /// Counts back from the row's end, since the csv crate puts its start before any blank lines.
    fn line(&self, before: u64) -> u32 {
        let after = self.reader.position();
        if self.line_end == "\r" {
            return after.record() as u32;
        }
        let within = match after.line() - before {
            0 | 1 => 0,
            _ => memchr::memchr_iter(b'\n', self.record.as_slice().as_bytes()).count() as u64,
        };
        after.line().saturating_sub(within + u64::from(self.line_end == "\n")) as u32
    }
}

fn reader<R: Read>(stream: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(HEAD_BYTES)
        .from_reader(stream)
}

fn limited(stream: Stream<'_>, row_bytes: Arc<AtomicUsize>) -> Stream<'_> {
    metered(stream, move |count| match row_bytes.fetch_add(count, Ordering::Relaxed) {
        0..=RECORD_BYTES => Ok(()),
        _ => Err(io::Error::other(format!("a row is past the limit of {} MiB", RECORD_BYTES / MIB))),
    })
}

/// The delimiter, and the number of rows above the header.
fn find_header(head: &[u8], delimiters: &[u8], columns: &[&str]) -> Result<(u8, usize), Fault> {
    let wanted: Vec<_> = columns.iter().map(|column| column_name(column)).collect();
    let mut best: Option<(usize, u8, usize, Vec<String>)> = None;
    for &delimiter in delimiters {
        let rows = reader(head, delimiter).into_byte_records().map_while(Result::ok).take(TITLE_ROWS + 1);
        for (titles, row) in rows.enumerate() {
            let names = row.iter().map(|cell| column_name(&String::from_utf8_lossy(cell)));
            let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
            let found = wanted.iter().filter(|column| names.contains(column)).count();
            let score = if wanted.is_empty() { names.len() } else { found };
            let is_better = |(other, _, above, _): &(usize, u8, usize, _)| (score, *above) > (*other, titles);
            if !names.is_empty() && best.as_ref().is_none_or(is_better) {
                best = Some((score, delimiter, titles, names));
            }
        }
    }
    match best {
        Some((score, delimiter, titles, _)) if score >= wanted.len() => Ok((delimiter, titles)),
        _ if head.contains(&0) => {
            Err(Fault::whole("this is no text; for UTF-16, pass `--encoding utf-16le`"))
        }
        None => Err(Fault::whole(format!("the table is empty; it needs a header with {}", listed(columns)))),
        Some((_, _, titles, names)) => {
            let missing = listed(wanted.iter().filter(|column| !names.contains(column)));
            let has: String = listed(&names).chars().take(200).collect();
            Err(Fault::at(titles as u32 + 1, format!("the header lacks {missing}; it has {has}")))
        }
    }
}
