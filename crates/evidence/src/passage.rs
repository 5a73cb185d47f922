//! The places in a passage where a value stands: as text, or as the same numbers and dates in other spellings.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::chars::is_dash;
use super::date::Order;
use super::doubts::{self, Doubt};
use super::quote::QuoteLevel;
use super::signs::{self, Trailing};
use super::tokens::{self, Meaning, Token};
use super::{boundaries, brackets, emphasis, tidy};
use crate::occurrences::Haystack;
use crate::punctuation::Letters;
use crate::substrings;
use crate::tidy::Window;

/// How many bytes around a passage bear on its normalized form, emphasis aside.
const MARGIN: usize = 64;

/// Where a value stands, and what speaks against reading it so. The better of two is the lesser.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub doubt: Option<Doubt>,
    pub in_brackets: bool,
    pub bytes: (usize, usize),
}

impl Candidate {
    pub fn is_plain(&self) -> bool {
        self.doubt.is_none() && !self.in_brackets
    }
}

/// A part of a text whose ends cut no word or number. The text around it still counts.
pub struct Passage<'a> {
    pub text: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Passage<'a> {
    pub fn verbatim(&self, value: &'a str) -> impl Iterator<Item = Candidate> {
        substrings::occurrences(self.text[self.bytes.clone()].as_bytes(), value.as_bytes())
            .map(|at| self.bytes.start + at..self.bytes.start + at + value.len())
            .filter(|bytes| boundaries::is_whole_in(self.text, &self.bytes, bytes))
            .map(|bytes| self.place(bytes))
    }

    /// The places that differ from `value` in typography or case.
    pub fn normalized(&self, value: &str) -> Vec<(QuoteLevel, Candidate)> {
        let is_bare = |text: &str, marks: &[u8]| {
            text.bytes().all(|byte| byte.is_ascii_digit() || marks.contains(&byte))
        };
        // Bare figures have neither.
        if is_bare(&self.text[self.bytes.clone()], b".,") && is_bare(value, b".,-") {
            return Vec::new();
        }
        let margin =
            if self.text[self.bytes.clone()].contains(['*', '_']) { emphasis::REACH } else { MARGIN };
        let start = self.text.floor_char_boundary(self.bytes.start.saturating_sub(margin));
        let around = &self.text[start..self.text.ceil_char_boundary(self.bytes.end + margin)];
        let mut places = Vec::new();
        Haystack::new(around).normalized(&[value], |_, level, bytes| {
            let bytes = start + bytes.start..start + bytes.end;
            let is_inside = self.bytes.start <= bytes.start && bytes.end <= self.bytes.end;
            if level <= QuoteLevel::Recased
                && is_inside
                && boundaries::is_whole_in(self.text, &self.bytes, &bytes)
            {
                let place = self.place(bytes.clone());
                let doubt = is_respaced(value, &self.text[bytes]).then_some(Doubt::Separator);
                places.push((level, Candidate { doubt: place.doubt.or(doubt), ..place }));
            }
        });
        places
    }

    fn place(&self, bytes: Range<usize>) -> Candidate {
        let mut place = Candidate { doubt: None, in_brackets: false, bytes: (bytes.start, bytes.end) };
        if doubts::are_possible(self.text, &bytes) {
            let Window { text, bytes, .. } = tidy::window(self.text, bytes);
            (place.doubt, place.in_brackets) =
                (doubts::about(&text, &bytes), brackets::enclose(&text, &bytes));
        }
        place
    }

    /// The places that differ from `value` only as a name, an address or a code may.
    pub fn repunctuated(&self, value: &str) -> impl Iterator<Item = Candidate> {
        let places = Letters::of(self.text, self.bytes.clone()).places(value);
        places
            .into_iter()
            .filter(|bytes| boundaries::is_whole_in(self.text, &self.bytes, bytes))
            .map(|bytes| self.place(bytes))
    }

    pub fn read(&self) -> Read<'_> {
        let mut window = tidy::window(self.text, self.bytes.clone());
        let Window { text, bytes, .. } = &mut window;
        let is_recomposed = !is_nfc(&text[bytes.clone()]);
        if is_recomposed {
            let composed: String = text[bytes.clone()].nfc().collect();
            text.to_mut().replace_range(bytes.clone(), &composed);
            bytes.end = bytes.start + composed.len();
        }
        // Without the rest of its range, `10.50-` would read as negative.
        if let Some(open) = text[bytes.clone()].strip_suffix(is_dash).filter(|open| !open.ends_with(','))
            && signs::trailing(open, &text[bytes.end..]) != Trailing::Minus
        {
            bytes.end = bytes.start + open.len();
        }
        Read {
            passage: self,
            tokens: tokens::tokens(&text[..bytes.end], bytes.start, None),
            window,
            is_recomposed,
        }
    }
}

/// Whether the value's spacing makes one number of what is none in the source, or another: `2 450` of two cells.
fn is_respaced(value: &str, written: &str) -> bool {
    value.starts_with(char::is_numeric) && value != written && {
        let wanted = tokens::of_value(value);
        matches!(wanted[..], [Meaning::Number(_)]) && wanted != tokens::of_value(written)
    }
}

/// A passage as its tokens.
pub struct Read<'a> {
    passage: &'a Passage<'a>,
    window: Window<'a>,
    is_recomposed: bool,
    pub tokens: Vec<Token>,
}

impl Read<'_> {
    /// Reads the passage again, with its dates in this order.
    pub fn set_order(&mut self, order: Order) {
        let Window { text, bytes, .. } = &self.window;
        self.tokens = tokens::tokens(&text[..bytes.end], bytes.start, Some(order));
    }

    /// The best of the places that say `wanted` and pass `test`.
    pub fn best(&self, wanted: &[Meaning], test: impl Fn(&Candidate) -> bool) -> Option<Candidate> {
        let (text, passage) = (&self.window.text, &self.window.bytes);
        let runs =
            self.tokens.windows(wanted.len()).filter(|run| run.iter().map(|token| &token.meaning).eq(wanted));
        let ranges = runs.map(|run| run[0].bytes.start..run[run.len() - 1].bytes.end);
        let places = ranges.filter(|bytes| boundaries::is_whole_in(text, passage, bytes)).map(|bytes| {
            let origin = if self.is_recomposed {
                self.passage.bytes.clone()
            } else {
                self.window.origin(bytes.clone())
            };
            Candidate {
                doubt: doubts::about(text, &bytes),
                in_brackets: brackets::enclose(text, &bytes),
                bytes: (origin.start, origin.end),
            }
        });
        places.filter(test).min()
    }
}
