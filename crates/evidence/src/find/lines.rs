//! Cuts a source into the units that hold things together: a table's rows, and the sentences of prose.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::chars::{is_currency, is_digit, is_line_break, rsplit_run, split_run};
use crate::sentence::end_at;

/// Bytes in a line that may have been broken only because the page ended.
const FULL_LINE: usize = 40;
/// Bytes in a label such as `Date of birth:`.
const LONGEST_LABEL: usize = 40;

/// Bytes between two values of one sentence that are searched for a third.
const LONGEST_CLAUSES: usize = 1000;

/// A row of a table, a line of a list, or a sentence.
struct Line {
    bytes: Range<usize>,
    /// Its part of [`Lines::cells`].
    cells: Range<usize>,
    /// What it shares with the other rows of its table, if anything tells.
    look: Option<u64>,
    /// Its first cell, or its words before a colon.
    label: Option<u64>,
}

/// A cell by the number of those to its right, since a header often lacks the first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    pub from_right: usize,
    pub of: usize,
}

pub struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line>,
    /// Where each cell starts.
    cells: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut all = Self { text, lines: Vec::new(), cells: Vec::new() };
        let breaks = text.match_indices(is_line_break).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let ends: Vec<usize> =
            [0].into_iter().chain(breaks.map(|(at, mark)| at + mark.len())).chain([text.len()]).collect();
        let (mut printed, mut start) = (ends.windows(2).map(|pair| pair[0]..pair[1]).peekable(), 0);
        while let Some(line) = printed.next() {
            if !printed.peek().is_some_and(|next| runs_on(&text[line.clone()], &text[next.clone()])) {
                all.push_sentences(start..line.end);
                start = line.end;
            }
        }
        all
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// The number of the line that holds an offset.
    pub fn at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= offset).saturating_sub(1)
    }

    /// `None` in a line that has no cells.
    pub fn cell(&self, line: usize, offset: usize) -> Option<Cell> {
        let starts = &self.cells[self.lines.get(line)?.cells.clone()];
        let from_right = starts.len() - starts.partition_point(|&start| start <= offset);
        (starts.len() > 1).then_some(Cell { from_right, of: starts.len() })
    }

    /// From the right.
    pub fn cells_with_figures(&self, line: usize) -> impl Iterator<Item = Cell> {
        let Line { bytes, cells, .. } = &self.lines[line];
        let texts = self.cells[cells.clone()]
            .iter()
            .rev()
            .scan(bytes.end, |end, &start| Some(&self.text[start..std::mem::replace(end, start)]));
        texts
            .enumerate()
            .filter(|(_, text)| text.contains(is_digit))
            .map(|(from_right, _)| Cell { from_right, of: cells.len() })
    }

    /// Whether the cell that has these bytes has no other letter or digit.
    pub fn fills_cell(&self, line: usize, bytes: &Range<usize>) -> bool {
        let Some(Line { bytes: whole, cells, .. }) = self.lines.get(line) else { return false };
        let starts = &self.cells[cells.clone()];
        let (before, after) = starts.split_at(starts.partition_point(|&start| start <= bytes.start));
        let around = [
            *before.last().unwrap_or(&bytes.start)..bytes.start,
            bytes.end..*after.first().unwrap_or(&whole.end),
        ];
        around
            .into_iter()
            .all(|rest| !self.text.get(rest).is_some_and(|rest| rest.contains(char::is_alphanumeric)))
    }

    pub fn look_alike(&self, one: usize, other: usize) -> bool {
        self.lines[one].look.is_some() && self.lines[one].look == self.lines[other].look
    }

    pub fn share_label(&self, one: usize, other: usize) -> bool {
        self.lines[one].label.is_some() && self.lines[one].label == self.lines[other].label
    }

    /// The figures of some lines that are written like the one at `place`, such as with two decimals.
    pub fn figures_like(&self, place: Range<usize>, lines: Range<usize>) -> impl Iterator<Item = usize> {
        let wanted = figures(&self.text[place]).next().map(|(_, form)| form);
        let start = self.lines[lines.start].bytes.start;
        let text = &self.text[start..self.lines[lines.end].bytes.start];
        figures(text).filter(move |&(_, form)| Some(form) == wanted).map(move |(at, _)| start + at)
    }

    /// The figures between an anchor and `place` that have its currency or unit, if a clause ends there too.
    pub fn rivals_between(&self, anchor: &Range<usize>, place: &Range<usize>) -> Vec<usize> {
        let between = anchor.end.min(place.end)..anchor.start.max(place.start);
        let text =
            self.text.get(between.clone()).filter(|text| text.len() <= LONGEST_CLAUSES).unwrap_or_default();
        let unit = |at: usize| {
            let after = self.text[at..]
                .trim_start_matches(|c| is_digit(c) || ".,".contains(c))
                .trim_start_matches(' ');
            let currency = rsplit_run(self.text[..at].trim_end_matches(' '), is_currency).1;
            if currency.is_empty() { split_run(after, |c| c.is_alphabetic() || c == '%').0 } else { currency }
        };
        let has_clauses = [", ", "; ", " and "].iter().any(|end| text.contains(end));
        let own = figures(&self.text[place.clone()])
            .next()
            .filter(|_| has_clauses)
            .map(|(at, _)| unit(place.start + at));
        let rivals = figures(text).map(|(at, _)| between.start + at);
        rivals.filter(|&at| own.is_some_and(|own| !own.is_empty() && unit(at) == own)).collect()
    }

    fn push_sentences(&mut self, bytes: Range<usize>) {
        let (text, mut start) = (&self.text[bytes.clone()], 0);
        if cell_starts(text).nth(1).is_none() {
            for (mark, _) in text.match_indices(['.', '!', '。', '！', '।', '۔']) {
                if let Some(end) = end_at(text, mark).filter(|&end| end > start) {
                    self.push(bytes.start + start..bytes.start + end);
                    start = end;
                }
            }
        }
        self.push(bytes.start + start..bytes.end);
    }

    fn push(&mut self, bytes: Range<usize>) {
        let (text, first) = (&self.text[bytes.clone()], self.cells.len());
        if !text.contains(char::is_alphanumeric) {
            return;
        }
        self.cells.extend(cell_starts(text).map(|start| bytes.start + start));
        let cells = first..self.cells.len();
        let before_colon = text.split_once(':').map(|(label, _)| label.trim());
        let before_colon =
            before_colon.filter(|label| label.len() <= LONGEST_LABEL && !label.contains(is_digit));
        let first_cell = self.cells.get(first + 1).map(|&second| self.text[bytes.start..second].trim());
        let label = before_colon.or(first_cell).map(hash);
        let look = match (before_colon, cells.len()) {
            (Some(_), _) => label,
            (None, 2..) => Some(hash(cells.len())),
            _ => text.contains(is_digit).then(|| hash(words_and_figures(text))),
        };
        self.lines.push(Line { bytes, cells, look, label });
    }
}

/// Whether `next` goes on with the sentence of `line`.
fn runs_on(line: &str, next: &str) -> bool {
    let is_prose = |line: &str| cell_starts(line).nth(1).is_none();
    let words = line.trim_end();
    let last_word = rsplit_run(words, char::is_alphabetic).1;
    let is_open = words.ends_with(',') || last_word.starts_with(char::is_lowercase);
    let goes_on = next.trim_start().starts_with(char::is_lowercase) && !words.ends_with(is_digit);
    let is_continued = goes_on || is_open && next.trim_end().ends_with('.') || words.ends_with(',');
    words.len() >= FULL_LINE && is_continued && is_prose(line) && is_prose(next)
}

/// A tab, a bar or a wide gap parts two cells. One with only a sign, such as `$`, belongs to the next.
fn cell_starts(line: &str) -> impl Iterator<Item = usize> {
    let (mut gap, mut last) = (usize::MAX, '\n');
    line.char_indices().filter_map(move |(at, c)| {
        if c == '\t' || c == '|' {
            gap = gap.saturating_add(2);
        } else if c == ' ' {
            // Typists leave two spaces after a sentence, and the next line may be indented.
            gap = if gap < 2 && (".!?".contains(last) || is_line_break(last)) {
                0
            } else {
                gap.saturating_add(1)
            };
        } else {
            let starts = gap >= 2 && (c.is_alphanumeric() || "-–—".contains(c));
            gap = if gap >= 2 && !starts { gap } else { 0 };
            last = c;
            return starts.then_some(at);
        }
        None
    })
}

/// For each run of words or of figures, whether it is of figures.
fn words_and_figures(line: &str) -> Vec<bool> {
    let chunks = line.split_whitespace().filter(|chunk| chunk.contains(char::is_alphanumeric));
    let mut runs: Vec<bool> = chunks.map(|chunk| !chunk.contains(char::is_alphabetic)).collect();
    runs.dedup();
    runs
}

/// Where each figure starts, with its last separator and the number of digits after it.
fn figures(text: &str) -> impl Iterator<Item = (usize, (Option<char>, usize))> {
    let chunks = text.split_inclusive(|c: char| !is_digit(c) && !".,:/".contains(c));
    let placed = chunks.scan(0, |at, chunk| Some((std::mem::replace(at, *at + chunk.len()), chunk)));
    placed.filter_map(|(at, chunk)| {
        let start = chunk.find(is_digit)?;
        let (before, digits) = rsplit_run(chunk[start..].trim_end_matches(|c| !is_digit(c)), is_digit);
        Some((at + start, (before.chars().next_back(), digits.len())))
    })
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
