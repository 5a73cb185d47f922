//! Tells quickly that a text has none of some words.

use hashbrown::HashSet;

use super::words::ANY_NUMBER;

/// Words in lower case, and marks.
pub struct Sieve {
    words: HashSet<Box<[u8]>>,
    /// By the first and the last byte of a word: a bit for each length that it has.
    lengths: Box<[[u32; 32]; 32]>,
    /// By byte: whether a text that has it must be read in full.
    stops: [bool; 256],
}

impl Sieve {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        // These may join, split or respell a word.
        let stops = std::array::from_fn(|byte| matches!(byte as u8, b'&' | b'*' | b'_' | 0x80..));
        let mut sieve = Self { words: HashSet::new(), lengths: Box::default(), stops };
        for word in words {
            match word.as_bytes() {
                _ if word == ANY_NUMBER || word.bytes().all(|byte| byte.is_ascii_digit()) => {
                    sieve.stops[usize::from(b'0')..=usize::from(b'9')].fill(true);
                }
                &[mark] if !mark.is_ascii_alphanumeric() => sieve.stops[usize::from(mark)] = true,
                bytes => {
                    // A word may end in digits, which are not looked at.
                    let bytes = &bytes[..word.trim_end_matches(|c: char| c.is_ascii_digit()).len()];
                    let (first, last, length) = outline(bytes);
                    sieve.lengths[first][last] |= length;
                    sieve.words.insert(bytes.into());
                }
            }
        }
        sieve
    }

    /// Only plain words are told apart. Anything else may be any word.
    pub fn may_be_in(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        let may_wrap = |at: usize| bytes.get(at + 1).is_some_and(u8::is_ascii_whitespace);
        if bytes.iter().fold(false, |stops, &byte| stops | self.stops[usize::from(byte)])
            || memchr::memchr_iter(b'-', bytes).any(may_wrap)
        {
            return true;
        }
        // A bit for each letter, so that finding the ends of words takes no guess at a branch.
        let (mut start, mut was_letter) = (0, 0);
        for (block, offset) in bytes.chunks(64).zip((0..).step_by(64)) {
            let letters = block
                .iter()
                .rev()
                .fold(0, |bits: u64, byte| bits << 1 | u64::from(byte.is_ascii_alphabetic()));
            let mut edges = letters ^ (letters << 1 | was_letter);
            while edges != 0 {
                let (at, is_start) =
                    (offset + edges.trailing_zeros() as usize, letters & edges & edges.wrapping_neg() != 0);
                if !is_start && self.has(&bytes[start..at]) {
                    return true;
                }
                (start, edges) = (at, edges & (edges - 1));
            }
            was_letter = letters >> 63;
        }
        was_letter == 1 && self.has(&bytes[start..])
    }

    fn has(&self, word: &[u8]) -> bool {
        let (first, last, length) = outline(word);
        self.lengths[first][last] & length != 0 && self.words.contains(&word.to_ascii_lowercase()[..])
    }
}

/// The low five bits of a letter are the same in both cases.
fn outline(word: &[u8]) -> (usize, usize, u32) {
    let low = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte % 32));
    (low(word.first()), low(word.last()), 1 << (word.len() % 32))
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
