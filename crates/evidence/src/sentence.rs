//! Finds the sentence around a passage. In doubt it takes more, since a "not" may stand anywhere in it.

use std::ops::Range;

use super::chars::{is_letter, rsplit_run, split_run};
use super::skip::{self, Bytes, Places};
use super::span::Span;

/// The most bytes taken on each side of the passage.
pub const REACH: usize = 2000;

/// Abbreviations that the rule for short words in [`is_abbreviation`] misses.
const ABBREVIATIONS: &str = "approx assoc bzw ca capt cf corp dept dipl esp etc evtl excl figs ggf incl inkl \
    messrs mlle pp prof resp sect sept suppl univ vgl viz vs al dr mr mrs ms st pt hx dx tx rx sx neg pos";

/// The byte range of the sentence, or the sentences, that `span` touches.
pub fn sentence(source: &str, span: Span) -> Range<usize> {
    around(source, span.bytes(), 1)
}

/// Where no sentence ends within reach, it goes on to the next multiple of `step`.
fn around(source: &str, bytes: Range<usize>, step: usize) -> Range<usize> {
    let start = source.floor_char_boundary(bytes.start);
    let end = source.ceil_char_boundary(bytes.end).max(start);
    let offset = source.floor_char_boundary(start.saturating_sub(REACH) / step * step);
    let text = &source[offset..source.floor_char_boundary((end + REACH).next_multiple_of(step))];
    let (start, end) = (start - offset, end - offset);

    let ends = |at: usize| end_at(text, at);
    let from = marks(text, 0..start).rev().filter_map(ends).find(|&after| after <= start).unwrap_or(0);
    // The passage may end with its sentence's full stop and closing quotes.
    let last = text[..end].trim_end_matches(is_closer).char_indices().next_back().map_or(0, |(at, _)| at);
    let to = marks(text, last..text.len()).filter_map(ends).find(|&after| after >= end).unwrap_or(text.len());

    let from = start - text[from..start].trim_start().len();
    offset + from..offset + end + text[end..to].trim_end().len()
}

/// The part of that sentence in which a word may speak of `own`. A receipt or a form has no full stops, so the edge of
/// a cell and the end of a short line count too, but not between a question and its answer.
///
/// ```
/// use groundrules_evidence::statement;
///
/// let text = "No refunds\nCorner Shop\nSmoker:\tno";
/// let around = |bytes| &text[statement(text, bytes)];
/// assert_eq!((around(11..22), around(23..29)), ("Corner Shop", "Smoker:\tno"));
/// ```
pub fn statement(source: &str, own: Range<usize>) -> Range<usize> {
    const FULL_LINE: usize = 48;
    const LONGEST_ANSWER: usize = 12;
    /// The passages of an endless sentence then share a few statements, and each of those is read once.
    const STEP: usize = 2048;
    let all = around(source, own.clone(), STEP);
    let (mut from, mut at, mut is_list) = (all.start, all.start, false);
    let is_edge = |c: char| matches!(c, '\t' | '\n' | '|');
    let first_edge = |text: &str| memchr::memchr3(b'\t', b'\n', b'|', text.as_bytes());
    while let Some(length) = first_edge(&source[at..all.end]) {
        let (gap, rest) = split_run(&source[at + length..all.end], |c| is_edge(c) || c.is_whitespace());
        let (words, next) =
            (source[at..at + length].trim_end(), &rest[..first_edge(rest).unwrap_or(rest.len())]);
        let is_item = next.starts_with(['-', '•', '*', '–']);
        let goes_on = match gap.contains('\n') {
            true => {
                is_list |= words.ends_with([':', '：']);
                let is_open =
                    words.rsplit(' ').next().is_some_and(|last| last.starts_with(char::is_lowercase));
                is_list && !next.contains(':')
                    || is_item
                    || next.starts_with(char::is_lowercase)
                    || next.trim_end().ends_with('.') && words.contains(char::is_lowercase)
                    || words.ends_with(',')
                    || words.len() >= FULL_LINE && (is_open || !next.contains(':'))
            }
            false => {
                let is_first =
                    source[..at].trim_end_matches([' ', '|']).chars().next_back().is_none_or(|c| c == '\n');
                let answer =
                    rest.lines().next().unwrap_or(rest).trim_end_matches(|c: char| is_edge(c) || c == ' ');
                is_first
                    && answer.len() <= LONGEST_ANSWER
                    && !answer.contains(|c: char| is_edge(c) || c.is_numeric())
            }
        };
        if !goes_on && !words.ends_with([':', '：', '?']) {
            if at + length >= own.end {
                return from..at + length;
            } else if at + length + gap.len() <= own.start {
                (from, is_list) = (at + length + gap.len(), false);
            }
        }
        at += length + gap.len();
    }
    from..all.end
}

/// Where each sentence of `text` ends, in one pass.
pub fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    // The first line break of a gap speaks for it, which keeps a long gap from being read again and again.
    let starts_gap = |&at: &usize| {
        !text[at..].starts_with('\n')
            || !text[..at].trim_end_matches(|c: char| c != '\n' && c.is_whitespace()).ends_with('\n')
    };
    marks(text, 0..text.len()).filter(starts_gap).filter_map(|at| end_at(text, at))
}

/// The places in `bytes` that are worth asking [`end_at`] about.
fn marks(text: &str, bytes: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
    let are_marks = |these: Bytes| {
        these.are(b'.') | these.are(b'!') | these.are(b'?') | these.are(b'\n') | these.between(0xc0, 0xff)
    };
    let blocks = text.as_bytes()[bytes.clone()].chunks(64).enumerate();
    blocks.flat_map(move |(nth, block)| Places {
        bits: skip::marks(block, are_marks),
        offset: bytes.start + 64 * nth,
    })
}

fn is_closer(c: char) -> bool {
    "\"'’”»)]*_」』）".contains(c)
}

/// Where the sentence ends, if the character at `at` ends one.
pub fn end_at(text: &str, at: usize) -> Option<usize> {
    let (before, mut chars) = (&text[..at], text[at..].chars());
    let mark = chars
        .next()
        .filter(|mark| matches!(mark, '.' | '!' | '?' | '。' | '！' | '？' | '।' | '۔' | '؟' | '\n'))?;
    let rest = chars.as_str().trim_start_matches(is_closer);
    let (gap, next) = split_run(rest, char::is_whitespace);
    let goes_on = next.starts_with(char::is_lowercase);
    let ends = match mark {
        // A blank line, unless a list or the next page follows.
        '\n' => {
            let blank = split_run(chars.as_str(), char::is_whitespace).0.contains('\n');
            let listed = before.trim_end().ends_with([':', '：', ',', ';']) || next.starts_with(['-', '•']);
            return (blank && !goes_on && !listed).then_some(at);
        }
        // "Chest pain? No." is one statement.
        '?' | '？' | '؟' => gap.matches('\n').count() > 1,
        '.' => !gap.is_empty() && !goes_on && !is_abbreviation(before, next),
        '!' => !gap.is_empty() && !goes_on,
        _ => true,
    };
    ends.then_some(text.len() - rest.len())
}

/// Whether the point between `before` and `next` may close an abbreviation or an item's number.
fn is_abbreviation(before: &str, next: &str) -> bool {
    let (earlier, word) = rsplit_run(before, is_letter);
    if word.is_empty() {
        let (earlier, number) = rsplit_run(before, |c| c.is_ascii_digit());
        let ordinal = (1..=2).contains(&number.len()) && !earlier.ends_with(['.', ',', '/', ':']);
        return ordinal || before.ends_with('.');
    }
    let letters = word.chars().count();
    let titled = word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let listed = ABBREVIATIONS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    letters == 1
        || earlier.ends_with('.')
        || (titled && letters <= 3)
        || listed
        || (letters <= 4 && titled && next.starts_with(char::is_numeric))
}
