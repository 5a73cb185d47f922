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
        let (bytes, mut at) = (text.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let letters = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            if letters > 0 {
                let digits = bytes[at + letters..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if self.has(&bytes[at..at + letters + digits]) {
                    return true;
                }
            } else if self.stops[usize::from(byte)]
                || byte == b'-' && bytes.get(at + 1).is_some_and(u8::is_ascii_whitespace)
            {
                return true;
            }
            at += letters.max(1);
        }
        false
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
