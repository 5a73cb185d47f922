//! Builds a document's text and its map together.

use super::limits::TEXT_BYTES;
use super::map::{bytes, extend, range};
use super::scripts::{self, Script};
use super::{Document, Error};

#[derive(Default)]
pub struct Writer {
    pub document: Document,
}

impl Writer {
    pub fn at(&self) -> usize {
        self.document.text.len()
    }

    pub fn text(&self) -> &str {
        &self.document.text
    }

    pub fn push(&mut self, text: &str) {
        self.document.text.push_str(text);
    }

    pub fn push_script(&mut self, text: &str, script: Script) {
        let start = self.at();
        let Document { text: all, map } = &mut self.document;
        match script {
            Script::Level if text.is_ascii() => all.push_str(text),
            Script::Level => {
                all.push_str(text);
                for (at, c) in text.char_indices() {
                    let place = start + at..start + at + c.len_utf8();
                    match scripts::of_char(c) {
                        Script::Raised => extend(&mut map.raised, place),
                        Script::Lowered => extend(&mut map.lowered, place),
                        Script::Level => {}
                    }
                }
            }
            Script::Raised | Script::Lowered => {
                let spelt = scripts::spell(text, script);
                all.push_str(&spelt);
                let first = all.len() - spelt.trim_start().len();
                let list = if script == Script::Raised { &mut map.raised } else { &mut map.lowered };
                extend(list, first..first + spelt.trim().len());
            }
        }
    }

    /// Makes one piece of furniture of all that was written since `start`.
    pub fn furnish(&mut self, start: usize) {
        if start < self.at() {
            self.document.map.furniture.push(bytes(start..self.at()));
        }
    }

    /// Appends all that another has written, as one piece of furniture.
    pub fn push_furniture(&mut self, other: Self) {
        let (Document { text, map }, start) = (other.document, self.at());
        if text.trim().is_empty() {
            return;
        }
        self.push(&text.replace('\x0c', "\n"));
        self.furnish(start);
        let own = &mut self.document.map;
        for (list, others) in
            [(&mut own.hidden, map.hidden), (&mut own.raised, map.raised), (&mut own.lowered, map.lowered)]
        {
            others
                .into_iter()
                .map(range)
                .for_each(|other| extend(list, start + other.start..start + other.end));
        }
    }

    /// Writes `end`, in the place of the last character if that is `filler`.
    pub fn end_with(&mut self, filler: char, end: &str) {
        if self.text().ends_with(filler) {
            self.document.text.pop();
        }
        self.push(end);
    }

    /// Hides all that was written since `start`.
    pub fn hide(&mut self, start: usize) {
        let end = self.at();
        extend(&mut self.document.map.hidden, start..end);
    }

    pub fn check_size(&self) -> Result<(), Error> {
        if self.at() > TEXT_BYTES { Err(Error::TooMuchText) } else { Ok(()) }
    }
}
