//! A text as words, numbers, marks of punctuation and single characters of unspaced scripts.

use std::ops::Range;

use crate::chars::{is_digit, is_letter, split_run};
use crate::fold::{self, Folded};
use crate::spacing::WRAP;
use crate::units;

const ELLIPSIS: &str = "...";

pub struct Words<'a> {
    original: &'a str,
    folded: Folded,
    /// Ranges of the normalized text.
    places: Vec<Range<usize>>,
    /// For each position, how many before it are no punctuation.
    counted: Vec<u32>,
}

impl<'a> Words<'a> {
    pub fn new(original: &'a str) -> Self {
        let folded = Folded::new(original);
        let (mut places, mut counted, mut count) = (Vec::new(), vec![0], 0);
        let mut rest = folded.plain.trim_start();
        while !rest.is_empty() {
            let after = rest.strip_prefix(ELLIPSIS).unwrap_or_else(|| skip_word(rest));
            places.push(folded.plain.len() - rest.len()..folded.plain.len() - after.len());
            count += u32::from(rest.starts_with(char::is_alphanumeric));
            counted.push(count);
            rest = after.trim_start();
        }
        Self { original, folded, places, counted }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Each word without its case, unless it is a unit.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.places.iter().map(|place| {
            let (before, word) = (&self.folded.plain[..place.start], &self.folded.plain[place.clone()]);
            let is_unit = before.ends_with(is_digit) && units::is_symbol(word);
            if is_unit { word.to_owned() } else { fold::key(word).0 }
        })
    }

    /// How many of `run` are no punctuation.
    pub fn weight(&self, run: Range<usize>) -> u32 {
        self.counted[run.end] - self.counted[run.start]
    }

    pub fn ends_sentence(&self, at: usize) -> bool {
        matches!(self.plain(at), "." | "!" | "?" | ";" | "。" | ELLIPSIS)
    }

    pub fn has_ellipsis(&self, mut run: Range<usize>) -> bool {
        run.any(|at| self.plain(at) == ELLIPSIS)
    }

    /// Whether `run` has a mark that says more than where a clause ends, such as `<` or a minus.
    pub fn has_symbol(&self, mut run: Range<usize>) -> bool {
        run.any(|at| {
            !self.plain(at).starts_with(|c: char| c.is_alphanumeric() || ".,;:'\"()[]。、".contains(c))
        })
    }

    fn plain(&self, at: usize) -> &str {
        &self.folded.plain[self.places[at].clone()]
    }

    /// Where a run of words, which is not empty, stands in the original text. A dash has taken in the white
    /// space around it, which is left off.
    pub fn bytes(&self, run: Range<usize>) -> Range<usize> {
        let bytes = self.folded.trace(self.places[run.start].start..self.places[run.end - 1].end).bytes;
        let text = &self.original[bytes.clone()];
        let start = bytes.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    /// A run as it is written, with one space for each gap, also for the gap before it.
    pub fn show(&self, run: Range<usize>) -> String {
        let bytes = self.bytes(run.clone());
        let gap = if run.start == 0 { 0 } else { self.bytes(run.start - 1..run.start).end.min(bytes.start) };
        let lead = if self.original[gap..bytes.start].contains(char::is_whitespace) { " " } else { "" };
        lead.to_owned() + &self.original[bytes].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn skip_word(text: &str) -> &str {
    let (mut run, mut rest) = split_run(text, is_digit);
    while let Some(more) =
        rest.strip_prefix(['.', ',']).filter(|more| !run.is_empty() && more.starts_with(is_digit))
    {
        rest = split_run(more, is_digit).1;
    }
    if run.is_empty() {
        (run, rest) = split_run(text, |c| is_letter(c) || c == WRAP);
    }
    if run.is_empty() { text.strip_prefix(|_| true).unwrap_or(text) } else { rest }
}
