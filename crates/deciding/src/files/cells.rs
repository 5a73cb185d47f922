//! Cuts delimited text into rows of cells.
//!
//! The csv crate does not tell whether a cell was quoted or whether its quote was closed. Without that, a
//! quoted cell cannot keep its spaces, and a stray quotation mark swallows the rows below it.

use std::io::{BufRead, BufReader};
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2};

use super::fault::Fault;
use super::stream::Stream;
use super::text::NOT_UTF8;
use crate::limits::{MIB, RECORD_BYTES};

const BUFFER_BYTES: usize = 1 << 16;
const NEVER_CLOSED: &str = "a quote in this row is never closed";

/// A reader that stands on one row.
pub struct Cells<'a> {
    /// Whether spaces around a cell are padding. Those inside its quotes never are.
    pub trims: bool,
    stream: BufReader<Stream<'a>>,
    delimiter: u8,
    /// The row's first line, and its last.
    lines: (u32, u32),
    /// The row as it was written, and after that each cell that had to be unescaped.
    text: String,
    /// Where each cell is in `text`.
    spans: Vec<Span>,
    line_bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Span {
    start: usize,
    end: usize,
    has_doubled_quotes: bool,
}

impl<'a> Cells<'a> {
    pub fn new(stream: Stream<'a>, delimiter: u8) -> Self {
        let stream = BufReader::with_capacity(BUFFER_BYTES, stream);
        let (text, spans, line_bytes) = Default::default();
        Self { trims: true, stream, delimiter, lines: (0, 0), text, spans, line_bytes }
    }

    /// Moves to the next row, even an empty one, and gives its first line.
    pub fn advance(&mut self) -> Result<Option<u32>, Fault> {
        self.lines.0 = self.lines.1.saturating_add(1);
        self.text.clear();
        self.spans.clear();
        if !self.read_line()? {
            return Ok(None);
        }
        let mut at = 0;
        // The cells before the first quotation mark need no close look.
        let unquoted = memchr(b'"', self.text.as_bytes()).unwrap_or(self.text.len());
        for end in memchr_iter(self.delimiter, &self.text.as_bytes()[..unquoted]) {
            self.spans.push(self.span(at..end));
            at = end + 1;
        }
        loop {
            let (span, end) = self.quoted(at)?.unwrap_or_else(|| self.bare(at));
            self.spans.push(span);
            if self.text.as_bytes().get(end) != Some(&self.delimiter) {
                break;
            }
            at = end + 1;
        }
        if self.delimiter == b'\t' && self.lines.0 < self.lines.1 {
            self.check_no_rows_inside()?;
        }
        for span in self.spans.iter_mut().filter(|span| span.has_doubled_quotes) {
            let cell = self.text[span.start..span.end].replace("\"\"", "\"");
            (span.start, span.end) = (self.text.len(), self.text.len() + cell.len());
            self.text.push_str(&cell);
        }
        Ok(Some(self.lines.0))
    }

    pub fn width(&self) -> usize {
        self.spans.len()
    }

    /// All that the cells are parts of.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Empty past the row's end.
    pub fn bytes(&self, at: usize) -> Range<usize> {
        self.spans.get(at).map_or(0..0, |span| span.start..span.end)
    }

    pub fn cell(&self, at: usize) -> &str {
        &self.text[self.bytes(at)]
    }

    pub fn all(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width()).map(|at| self.cell(at))
    }

    /// Whether any cell was written with spaces around it.
    pub fn is_padded(&self) -> bool {
        let line = self.text.lines().next().unwrap_or_default();
        line.trim_end_matches('\r').split(char::from(self.delimiter)).any(|cell| cell != cell.trim())
    }

    /// The cell at `start` as it stands, and where it ends.
    fn bare(&self, start: usize) -> (Span, usize) {
        let end = start + self.text[start..].bytes().take_while(|&byte| !self.ends_cell(byte)).count();
        (self.span(start..end), end)
    }

    #[inline]
    fn span(&self, Range { mut start, mut end }: Range<usize>) -> Span {
        if self.trims {
            start = end - self.text[start..end].trim_start().len();
            end = start + self.text[start..end].trim_end().len();
        }
        Span { start, end, has_doubled_quotes: false }
    }

    /// [`bare`](Self::bare) for a cell in quotes. Where text follows them, as in `"Big" deal`, they are its own.
    fn quoted(&mut self, start: usize) -> Result<Option<(Span, usize)>, Fault> {
        let open = self.past_padding(start);
        if self.text.as_bytes().get(open) != Some(&b'"') {
            return Ok(None);
        }
        let (line, mut at, mut has_doubled_quotes) = (self.lines.1, open + 1, false);
        let close = loop {
            match memchr(b'"', &self.text.as_bytes()[at..]).map(|found| at + found) {
                Some(quote) if self.text[quote + 1..].starts_with('"') => {
                    (at, has_doubled_quotes) = (quote + 2, true)
                }
                Some(quote) => break quote,
                None if open > start => return Ok(None),
                None => {
                    at = self.text.len();
                    if !self.read_line()? {
                        return Err(Fault::at(self.lines.0, NEVER_CLOSED));
                    }
                }
            }
        };
        let end = self.past_padding(close + 1);
        match self.text.as_bytes().get(end) {
            Some(&byte) if !self.ends_cell(byte) && self.lines.1 == line => Ok(None),
            Some(&byte) if !self.ends_cell(byte) => Err(Fault::at(self.lines.0, NEVER_CLOSED)),
            _ => Ok(Some((Span { start: open + 1, end: close, has_doubled_quotes }, end))),
        }
    }

    fn ends_cell(&self, byte: u8) -> bool {
        byte == self.delimiter || byte == b'\n' || byte == b'\r'
    }

    fn past_padding(&self, at: usize) -> usize {
        at + self.text[at..].bytes().take_while(|&byte| self.trims && byte == b' ').count()
    }

    /// Many programs write tabs without quoting, so lines that are rows by themselves may be meant as such.
    /// One that doubles a quotation mark knows what it does.
    fn check_no_rows_inside(&self) -> Result<(), Fault> {
        let mut lines = self.text.split(['\n', '\r']).filter(|line| !line.is_empty());
        if !self.spans.iter().any(|span| span.has_doubled_quotes)
            && lines.all(|line| line.split('\t').count() == self.width())
        {
            let cause = format!(
                "the quotation marks here and on line {} make one cell of what look like rows; \
                 save the table as CSV or JSON Lines",
                self.lines.1
            );
            return Err(Fault::at(self.lines.0, cause));
        }
        Ok(())
    }

    /// Adds a line and its break to the row. False at the end of the file.
    fn read_line(&mut self) -> Result<bool, Fault> {
        self.line_bytes.clear();
        while !matches!(self.line_bytes.last(), Some(b'\n' | b'\r'))
            && let buffer @ [_, ..] = self.stream.fill_buf()?
        {
            let length = memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |at| at + 1);
            self.line_bytes.extend(&buffer[..length]);
            self.stream.consume(length);
            if self.text.len() + self.line_bytes.len() > RECORD_BYTES {
                return Err(Fault::at(
                    self.lines.0,
                    format!("a row is past the limit of {} MiB", RECORD_BYTES / MIB),
                ));
            }
        }
        if self.line_bytes.ends_with(b"\r") && self.stream.fill_buf()?.starts_with(b"\n") {
            self.line_bytes.push(b'\n');
            self.stream.consume(1);
        }
        self.lines.1 = self.lines.1.saturating_add(1);
        self.text.push_str(str::from_utf8(&self.line_bytes).map_err(|_| Fault::at(self.lines.1, NOT_UTF8))?);
        Ok(!self.line_bytes.is_empty())
    }
}
