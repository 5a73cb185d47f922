//! Looks words up in any letter case, and turns most that are not listed away at a glance.

use hashbrown::HashMap;

use crate::chars::in_lower_case;

/// Words in lower case, each with what it stands for.
pub struct WordList<T> {
    words: HashMap<Box<str>, T>,
    /// By the first and the last byte of a word: a bit for each length that it has.
    lengths: Box<[[u32; 32]; 32]>,
}

impl<'a, T> FromIterator<(&'a str, T)> for WordList<T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(words: I) -> Self {
        let mut list = Self { words: HashMap::new(), lengths: Box::default() };
        for (word, meaning) in words {
            let (first, last, length) = outline(word.as_bytes());
            list.lengths[first][last] |= length;
            list.words.insert(word.into(), meaning);
        }
        list
    }
}

impl<T> WordList<T> {
    #[inline]
    pub fn get(&self, word: &str) -> Option<&T> {
        (self.may_have(word.as_bytes()) || !word.is_ascii())
            .then(|| in_lower_case(word, |word| self.words.get(word)))?
    }

    /// For a word in ASCII.
    #[inline]
    pub fn may_have(&self, word: &[u8]) -> bool {
        let (first, last, length) = outline(word);
        self.lengths[first][last] & length != 0
    }
}

/// The low five bits of a letter are the same in both cases.
#[inline]
fn outline(word: &[u8]) -> (usize, usize, u32) {
    let low = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte % 32));
    (low(word.first()), low(word.last()), 1 << (word.len() % 32))
}
