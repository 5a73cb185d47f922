//! Reads CSV and TSV as spreadsheets and people save them: finds the header and its delimiter, then
//! streams the rows. It never pads a row, and never leaves one out in silence.

use words::{counted, listed};

use super::cells::Cells;
use super::fault::Fault;
use super::stream::{Stream, peek};
use crate::limits::TITLE_ROWS;

const HEAD_BYTES: usize = 1 << 16;

/// How many cells a title fills at most, as in `Exported,2026-01-05`.
const TITLE_CELLS: usize = 2;

const ABOVE_HEADER: &str = "this looks like a row, but stands above the header; move the header to the top, \
    or if this is a title, put an empty row under it";
const TAKEN_FOR_TITLE: &str = "this stands above the header, so it was taken for a title";
const TAKEN_FOR_HEADER: &str =
    "this repeats the header, so it was taken for no row; if it is one, use JSON Lines";

/// A header's cell as it is compared: `Source ID` is `source_id`.
pub fn column_name(cell: &str) -> String {
    let words = cell.split(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '"' | '\u{feff}'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether [`column_name`] is sure to leave this as it is.
pub fn is_column_name(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Where `column` is among `names`. Its exact spelling outranks any other.
pub fn position<'n>(
    column: &str,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Result<Option<usize>, String> {
    let is_exact = names.clone().any(|name| name == column);
    let is_respelt = |name: &str| {
        !(is_column_name(name) && is_column_name(column)) && column_name(name) == column_name(column)
    };
    let mut found =
        names.enumerate().filter(|&(_, name)| if is_exact { name == column } else { is_respelt(name) });
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(format!("there are two columns named `{column}`")),
        (only, None) => Ok(only.map(|(at, _)| at)),
    }
}

/// A table whose header has been read.
pub struct Delimited<'a> {
    /// The header's cells, up to the last that has a name.
    pub header: Vec<String>,
    pub header_line: u32,
    /// Lines that might have been rows, each with what it was taken for.
    pub left_out: Vec<(u32, &'static str)>,
    /// The titles that are as wide as a row, but lack a cell that the header was found by.
    sparse_titles: Vec<Title>,
    pub(super) cells: Cells<'a>,
}

/// A row above the header.
struct Title {
    line: u32,
    is_filled: Vec<bool>,
    /// Whether an empty row is between it and the header. No sorting puts one there.
    stands_apart: bool,
}

impl<'a> Delimited<'a> {
    /// The header is the first row that names all columns of one of `headers`, which are tried in order.
    /// An empty one stands for the first of the widest rows.
    pub fn open(stream: Stream<'a>, headers: &[&[&str]], prefers_tabs: bool) -> Result<Self, Fault> {
        let (head, stream) = peek(stream, HEAD_BYTES)?;
        let (head, delimiters) =
            (String::from_utf8_lossy(&head), if prefers_tabs { b"\t,;|" } else { b",;\t|" });
        let find = |columns| find_header(&head, delimiters, columns).map(|found| (columns, found));
        let (&last, earlier) = headers.split_last().unwrap_or((&const { [].as_slice() }, &[]));
        let (columns, (delimiter, header_line)) =
            earlier.iter().find_map(|&columns| find(columns).ok()).map_or_else(|| find(last), Ok)?;

        let (mut cells, mut titles) = (Cells::new(stream, delimiter), Vec::<Title>::new());
        while let Some(line) = cells.advance()?.filter(|&line| line < header_line) {
            let is_filled: Vec<_> = cells.all().map(|cell| !cell.is_empty()).collect();
            match is_filled.contains(&true) {
                // A hint for Excel, as in `sep=;`.
                true if line == 1 && cells.cell(0) == "sep=" => {}
                true => titles.push(Title { line, is_filled, stands_apart: false }),
                false => titles.iter_mut().for_each(|title| title.stands_apart = true),
            }
        }
        // Tabs are written by programs, whose spaces are meant.
        cells.trims = delimiter != b'\t' || cells.is_padded();
        let mut header: Vec<_> = cells.all().map(str::to_owned).collect();
        header.truncate(header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
        let mut table = Self { header, header_line, left_out: Vec::new(), sparse_titles: Vec::new(), cells };
        titles.into_iter().try_for_each(|title| table.check_title(title, columns))?;
        Ok(table)
    }

    fn check_title(&mut self, title: Title, columns: &[&str]) -> Result<(), Fault> {
        let Title { line, is_filled, stands_apart } = &title;
        if is_filled.get(self.header.len()..).is_none_or(|beyond| beyond.contains(&true)) {
            return Ok(());
        }
        let is_full = is_filled.iter().filter(|&&is_filled| is_filled).count() > TITLE_CELLS;
        let fills = |column: &&str| matches!(self.position(column), Ok(Some(at)) if is_filled[at]);
        match !columns.is_empty() && columns.iter().all(fills) {
            true if is_full || !stands_apart => return Err(Fault::at(*line, ABOVE_HEADER)),
            false if !is_full => self.sparse_titles.push(title),
            _ => self.left_out.push((*line, TAKEN_FOR_TITLE)),
        }
        Ok(())
    }

    /// For a table whose rows may have any cell empty, so that only its place tells a title from a row.
    pub fn doubt_titles(&mut self) -> Result<(), Fault> {
        if let Some(title) = self.sparse_titles.iter().find(|title| !title.stands_apart) {
            return Err(Fault::at(title.line, ABOVE_HEADER));
        }
        self.left_out.extend(self.sparse_titles.iter().map(|title| (title.line, TAKEN_FOR_TITLE)));
        Ok(())
    }

    pub fn position(&self, column: &str) -> Result<Option<usize>, Fault> {
        position(column, self.header.iter().map(String::as_str))
            .map_err(|cause| Fault::at(self.header_line, cause))
    }

    /// Moves to the next row that holds anything, and gives its line. Files that were put together
    /// repeat their header, which is no row.
    pub fn next_row(&mut self) -> Result<Option<u32>, Fault> {
        while let Some(line) = self.cells.advance()? {
            if self.cells().any(|cell| !cell.trim_start().is_empty()) && !self.is_header_again(line)? {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn is_header_again(&mut self, line: u32) -> Result<bool, Fault> {
        let first = self.cell(0).trim_start_matches('\u{feff}').trim_matches('"');
        if !self.header.iter().any(|name| name.eq_ignore_ascii_case(first)) || self.check_width().is_err() {
            return Ok(false);
        }
        let mut names: Vec<_> = self.header.iter().map(|name| column_name(name)).collect();
        let mut again: Vec<_> = self.cells().take(names.len()).map(column_name).collect();
        if again == names {
            self.left_out.push((line, TAKEN_FOR_HEADER));
            return Ok(true);
        }
        names.sort();
        again.sort();
        match again == names {
            true => Err(Fault::at(
                line,
                "the header comes again with its columns in another order; split the file",
            )),
            false => Ok(false),
        }
    }

    /// Fails if this row has fewer cells than the header, or text beyond it.
    pub fn check_width(&self) -> Result<(), String> {
        let (cells, width) = (self.cells.width(), self.header.len());
        if cells == width || cells > width && self.cells().skip(width).all(str::is_empty) {
            return Ok(());
        }
        Err(format!("the row has {}, but the header has {width}", counted(cells, "cell")))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.all()
    }

    pub fn cell(&self, at: usize) -> &str {
        self.cells.cell(at)
    }
}

/// The delimiter, and the header's line.
fn find_header(head: &str, delimiters: &[u8], columns: &[&str]) -> Result<(u8, u32), Fault> {
    let wanted: Vec<_> = columns.iter().map(|column| column_name(column)).collect();
    let mut best: Option<(usize, u8, u32, Vec<String>)> = None;
    for &delimiter in delimiters {
        let (mut cells, mut rows) = (Cells::new(Box::new(head.as_bytes()), delimiter), 0);
        while rows <= TITLE_ROWS
            && let Ok(Some(line)) = cells.advance()
        {
            let names: Vec<_> = cells.all().map(column_name).filter(|name| !name.is_empty()).collect();
            let found = wanted.iter().filter(|column| names.contains(column)).count();
            let score = if wanted.is_empty() { names.len() } else { found };
            let is_better = |(other, _, above, _): &(usize, u8, u32, _)| (score, *above) > (*other, line);
            rows += usize::from(!names.is_empty());
            if !names.is_empty() && best.as_ref().is_none_or(is_better) {
                best = Some((score, delimiter, line, names));
            }
        }
    }
    match best {
        Some((score, delimiter, line, _)) if score >= wanted.len() => Ok((delimiter, line)),
        _ if head.contains('\0') => {
            Err(Fault::whole("this is no text; for UTF-16, pass `--encoding utf-16le`"))
        }
        None if head.contains('"') => Err(Fault::whole("a quote in the first row is never closed")),
        None => Err(Fault::whole(format!("the table is empty; it needs a header with {}", listed(columns)))),
        Some((_, _, line, names)) => {
            let missing = listed(wanted.iter().filter(|column| !names.contains(column)));
            let has: String = listed(&names).chars().take(200).collect();
            Err(Fault::at(line, format!("the header lacks {missing}; it has {has}")))
        }
    }
}
