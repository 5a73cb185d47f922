//! Keeps each text of the page once, and gives it a number.

use hashbrown::HashMap;
use serde::{Serialize, Serializer};
use words::shortened;

use crate::omissions::MOST_CHARACTERS;

/// A place in the list of texts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Text(usize);

/// It serializes as a list, in the order of first use.
#[derive(Default)]
pub struct Texts {
    numbers: HashMap<String, Text>,
    shortened: usize,
}

impl Texts {
    /// A long text is cut.
    pub fn add(&mut self, text: &str) -> Text {
        let (kept, known) = (shortened(text, MOST_CHARACTERS), self.numbers.len());
        let number = self.add_whole(&kept);
        self.shortened += usize::from(kept != text && self.numbers.len() > known);
        number
    }

    pub fn add_whole(&mut self, text: &str) -> Text {
        let unused = Text(self.numbers.len());
        *self.numbers.entry_ref(text).or_insert(unused)
    }

    pub fn add_all(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Text> {
        texts.into_iter().map(|text| self.add(text.as_ref())).collect()
    }

    /// How many texts were cut.
    pub fn shortened(&self) -> usize {
        self.shortened
    }
}

impl Serialize for Texts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut texts = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(text, &Text(number))| texts[number] = text);
        texts.serialize(serializer)
    }
}
