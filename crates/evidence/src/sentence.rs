//! Finds the sentence around a passage. In doubt it takes more, since a "not" may stand anywhere in it.

use std::ops::Range;

use super::chars::{is_letter, rsplit_run, split_run};
use super::span::Span;

/// The most bytes taken on each side of the passage.
pub const REACH: usize = 2000;

/// Abbreviations that the rule for short words in [`is_abbreviation`] misses.
const ABBREVIATIONS: &str = "approx assoc bzw ca capt cf corp dept dipl esp etc evtl excl figs ggf incl inkl \
    messrs mlle pp prof resp sect sept suppl univ vgl viz vs al dr mr mrs ms st pt hx dx tx rx sx neg pos";

/// The byte range of the sentence, or the sentences, that `span` touches.
pub fn sentence(source: &str, span: Span) -> Range<usize> {
    let start = source.floor_char_boundary(span.bytes().start);
    let end = source.ceil_char_boundary(span.bytes().end).max(start);
    let offset = source.floor_char_boundary(start.saturating_sub(REACH));
    let text = &source[offset..source.floor_char_boundary(end + REACH)];
    let (start, end) = (start - offset, end - offset);

    let ends = |(at, _): (usize, char)| end_at(text, at);
    let from = text[..start].char_indices().rev().filter_map(ends).find(|&after| after <= start).unwrap_or(0);
    // The passage may end with its sentence's full stop and closing quotes.
    let last = text[..end].trim_end_matches(is_closer).char_indices().next_back().map_or(0, |(at, _)| at);
    let later = text[last..].char_indices().map(|(at, c)| (last + at, c));
    let to = later.filter_map(ends).find(|&after| after >= end).unwrap_or(text.len());

    let from = start - text[from..start].trim_start().len();
    offset + from..offset + end + text[end..to].trim_end().len()
}

/// Where each sentence of `text` ends, in one pass.
pub fn ends(text: &str) -> impl Iterator<Item = usize> {
    // The first line break of a gap speaks for it, which keeps a long gap from being read again and again.
    let starts_gap = |&(at, c): &(usize, char)| {
        c != '\n' || !text[..at].trim_end_matches(|c: char| c != '\n' && c.is_whitespace()).ends_with('\n')
    };
    text.char_indices().filter(starts_gap).filter_map(|(at, _)| end_at(text, at))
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
