//! Shows what an absent quote comes closest to, word by word. It explains, and never decides.

use std::ops::Range;

use hashbrown::HashMap;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::chars::{is_digit, is_letter, split_run};
use super::fold::{self, Folded};
use super::spacing::WRAP;
use super::span::{CodePoints, Span};
use super::units;

/// The most words of a quote that are compared. A diff takes at worst their square in steps.
const MOST_WORDS: usize = 1000;

/// A passage that resembles a quote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearMiss {
    /// The passage.
    pub span: Span,
    /// Runs of words in reading order, as the source has them where both do.
    pub words: Vec<(Change, String)>,
}

/// Which side has a run of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Both, but for typography and case.
    Same,
    /// The quote added it.
    OnlyInQuote,
    /// The quote dropped it.
    OnlyInSource,
}

/// A text as words, numbers, marks of punctuation and single characters of unspaced scripts.
struct Words<'a> {
    original: &'a str,
    folded: Folded,
    /// Ranges of the normalized text.
    places: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    fn new(original: &'a str) -> Self {
        let folded = Folded::new(original);
        let mut places = Vec::new();
        let mut rest = folded.plain.as_str();
        while !rest.is_empty() {
            let after = skip_word(rest);
            places.push(folded.plain.len() - rest.len()..folded.plain.len() - after.len());
            rest = after.trim_start();
        }
        Self { original, folded, places }
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        self.places.iter().map(|place| {
            let (before, word) = (&self.folded.plain[..place.start], &self.folded.plain[place.clone()]);
            let is_unit = before.ends_with(is_digit) && units::is_symbol(word);
            if is_unit { word.to_owned() } else { fold::key(word).0 }
        })
    }

    /// Where a run of words, which is not empty, stands in the original text.
    fn bytes(&self, run: Range<usize>) -> Range<usize> {
        self.folded.trace(self.places[run.start].start..self.places[run.end - 1].end).bytes
    }

    fn show(&self, run: Range<usize>) -> String {
        self.original[self.bytes(run)].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// How many of `run` are no punctuation.
    fn weight(&self, run: Range<usize>) -> usize {
        self.places[run]
            .iter()
            .filter(|&place| self.folded.plain[place.clone()].starts_with(char::is_alphanumeric))
            .count()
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

/// The passage of `source` most like `quote`, if it has at least half of the quote's words in order.
pub fn nearest_passage(source: &str, quote: &str) -> Option<NearMiss> {
    PassageFinder::new(source).nearest(quote)
}

/// A source that is split into words once, for the near misses of many quotes.
pub struct PassageFinder<'a> {
    words: Words<'a>,
    /// Words become numbers from 1, and all that the source lacks become 0.
    numbers: HashMap<String, usize>,
    text: Vec<usize>,
    code_points: CodePoints<'a>,
}

impl<'a> PassageFinder<'a> {
    /// The most bytes of a source that are searched.
    pub const MOST_BYTES: usize = 16 << 20;

    pub fn new(source: &'a str) -> Self {
        let source = &source[..source.floor_char_boundary(Self::MOST_BYTES)];
        let (words, mut numbers) = (Words::new(source), HashMap::new());
        let number_of = |key| {
            let unused = numbers.len() + 1;
            *numbers.entry(key).or_insert(unused)
        };
        let text = words.keys().map(number_of).collect();
        Self { words, numbers, text, code_points: CodePoints::new(source) }
    }

    /// See [`nearest_passage`].
    pub fn nearest(&self, quote: &str) -> Option<NearMiss> {
        let (in_source, in_quote, text) = (&self.words, Words::new(quote), &self.text);
        let number_of = |key| self.numbers.get(&key).copied().unwrap_or(0);
        let wanted: Vec<usize> = in_quote.keys().take(MOST_WORDS).map(number_of).collect();

        let window = densest_window(text, &wanted, self.numbers.len())?;
        let passage = align(text, window, &wanted)?;
        let mut words = Vec::new();
        let mut shared = 0;
        for op in capture_diff_slices(Algorithm::Myers, &wanted, &text[passage.clone()]) {
            let (tag, quoted, sourced) = op.as_tag_tuple();
            let sourced = passage.start + sourced.start..passage.start + sourced.end;
            if tag == DiffTag::Equal {
                shared += in_quote.weight(quoted);
                words.push((Change::Same, in_source.show(sourced)));
                continue;
            }
            words.extend((!quoted.is_empty()).then(|| (Change::OnlyInQuote, in_quote.show(quoted))));
            words.extend((!sourced.is_empty()).then(|| (Change::OnlyInSource, in_source.show(sourced))));
        }
        let alike = shared > 0 && 2 * shared >= in_quote.weight(0..wanted.len());
        alike.then(|| NearMiss { span: self.code_points.span(&in_source.bytes(passage)), words })
    }
}

/// The first run of the quote's length that shares the most words, and pairs of words, with it.
fn densest_window(text: &[usize], wanted: &[usize], last_number: usize) -> Option<Range<usize>> {
    let mut is_wanted = vec![false; last_number + 1];
    wanted.iter().for_each(|&word| is_wanted[word] = true);
    let features =
        |words: &[usize], at: usize| [(words[at], None), (words[at], Some(words.get(at + 1).copied()))];
    // How many more of each feature the quote has than the window.
    let mut missing: HashMap<_, isize> = HashMap::new();
    for feature in (0..wanted.len()).flat_map(|at| features(wanted, at)) {
        *missing.entry(feature).or_default() += 1;
    }
    let mut shift = |at: usize, by: isize| -> isize {
        if !is_wanted[text[at]] {
            return 0;
        }
        let gain = |feature| {
            let missing = missing.get_mut(&feature)?;
            let before = (*missing).max(0);
            *missing -= by;
            Some(before - (*missing).max(0))
        };
        features(text, at).into_iter().filter_map(gain).sum()
    };
    let (mut score, mut best_score, mut best) = (0, 0, None);
    for last in 0..text.len() {
        score += shift(last, 1) + last.checked_sub(wanted.len()).map_or(0, |gone| shift(gone, -1));
        if score > best_score {
            (best_score, best) = (score, Some((last + 1).saturating_sub(wanted.len())..last + 1));
        }
    }
    best
}

/// The passage in and around `window` that lines up with the quote from its first word to its last.
fn align(text: &[usize], window: Range<usize>, wanted: &[usize]) -> Option<Range<usize>> {
    let margin = wanted.len() / 2 + 4;
    let start = window.start.saturating_sub(margin);
    let around = &text[start..text.len().min(window.end + margin)];
    let ops = capture_diff_slices(Algorithm::Myers, wanted, around);
    let same: Vec<&DiffOp> = ops.iter().filter(|op| op.tag() == DiffTag::Equal).collect();
    let (first, last) = (same.first()?, same.last()?);
    // Where the quote's ends differ, as many words of the source are shown against them.
    let from = first.new_range().start.saturating_sub(first.old_range().start);
    let to = around.len().min(last.new_range().end + (wanted.len() - last.old_range().end));
    Some(start + from..start + to)
}
