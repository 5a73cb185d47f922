//! Tells quickly that a text has none of some words.

use super::words::ANY_NUMBER;
use crate::skip::{Bytes, Places, marks};
use crate::word_list::WordList;

/// Words in lower case, and marks.
pub struct Sieve {
    words: WordList<()>,
    /// By byte: whether a text that has it must be read in full.
    stops: [bool; 256],
}

impl Sieve {
    pub fn new<'a>(all: impl Iterator<Item = &'a str>) -> Self {
        // These may join, split or respell a word.
        let mut stops = std::array::from_fn(|byte| matches!(byte as u8, b'&' | b'*' | b'_' | 0x80..));
        let mut words = Vec::new();
        for word in all {
            match word.as_bytes() {
                _ if word == ANY_NUMBER || word.bytes().all(|byte| byte.is_ascii_digit()) => {
                    stops[usize::from(b'0')..=usize::from(b'9')].fill(true);
                }
                &[mark] if !mark.is_ascii_alphanumeric() => stops[usize::from(mark)] = true,
                // A word may end in digits, which are not looked at.
                _ => words.push((word.trim_end_matches(|c: char| c.is_ascii_digit()), ())),
            }
        }
        Self { words: words.into_iter().collect(), stops }
    }

    /// Only plain words are told apart. Anything else may be any word.
    pub fn may_be_in(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        let stops = |at: usize| {
            self.stops[usize::from(bytes[at])]
                || bytes[at] == b'-' && bytes.get(at + 1).is_some_and(u8::is_ascii_whitespace)
        };
        let has = |start: usize, end: usize| {
            self.words.may_have(&bytes[start..end]) && self.words.get(&text[start..end]).is_some()
        };
        // A bit for each byte, so that finding the ends of words takes no guess at a branch.
        let mut open = None;
        for (block, offset) in bytes.chunks(64).zip((0..).step_by(64)) {
            let letters = marks(block, Bytes::are_letters);
            let others = marks(block, |these| !(these.are_letters() | these.are(b' ')))
                & u64::MAX >> (64 - block.len());
            let after_letters = letters << 1 | u64::from(open.is_some());
            let places = |bits| Places { bits, offset };
            let mut starts = places(letters & !after_letters);
            let mut ends = places(!letters & after_letters);
            let is_listed = |end| open.take().or_else(|| starts.next()).is_some_and(|start| has(start, end));
            if places(others).any(stops) || ends.any(is_listed) {
                return true;
            }
            open = open.or(starts.next());
        }
        open.is_some_and(|start| has(start, bytes.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_seen_at_any_offset_and_only_whole() {
        let sieve = Sieve::new(["no", "covid19"].into_iter());
        for lead in (0..140).map(|length| "x".repeat(length) + " ") {
            for (rest, may_have) in
                [("No", true), ("3no.", true), ("COVID19 x", true), ("nor", false), ("ano x", false)]
            {
                assert_eq!(sieve.may_be_in(&format!("{lead}{rest}")), may_have, "{lead}{rest}");
            }
        }
    }
}
