//! The places in a passage where a value stands: as text, or as the same numbers and dates in other spellings.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::chars::is_dash;
use super::date::Order;
use super::doubts::{self, Doubt};
use super::locate::Haystack;
use super::quote::QuoteLevel;
use super::signs::{self, Trailing};
use super::tokens::{self, Meaning, Token};
use super::{boundaries, brackets, emphasis, search, tidy};

/// How many bytes around a passage bear on its normalized form, emphasis aside.
const MARGIN: usize = 64;

/// Where a value stands, and what speaks against reading it so. The better of two is the lesser.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub doubt: Option<Doubt>,
    pub in_brackets: bool,
    pub bytes: (usize, usize),
}

impl Place {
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
    pub fn verbatim(&self, value: &'a str) -> impl Iterator<Item = Place> {
        search::occurrences(self.text[self.bytes.clone()].as_bytes(), value.as_bytes())
            .map(|at| self.bytes.start + at..self.bytes.start + at + value.len())
            .filter(|bytes| boundaries::is_whole_in(self.text, &self.bytes, bytes))
            .map(|bytes| self.place(bytes))
    }

    /// The places that differ from `value` in typography or case.
    pub fn normalized(&self, value: &str) -> Vec<(QuoteLevel, Place)> {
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
                places.push((level, Place { doubt: place.doubt.or(doubt), ..place }));
            }
        });
        places
    }

    fn place(&self, bytes: Range<usize>) -> Place {
        let mut place = Place { doubt: None, in_brackets: false, bytes: (bytes.start, bytes.end) };
        if doubts::are_possible(self.text, &bytes) {
            let (text, bytes) = tidy::window(self.text, bytes);
            (place.doubt, place.in_brackets) =
                (doubts::about(&text, &bytes), brackets::enclose(&text, &bytes));
        }
        place
    }

    pub fn read(&self) -> Read<'_> {
        let (mut text, mut bytes) = tidy::window(self.text, self.bytes.clone());
        let is_recomposed = !is_nfc(&text[bytes.clone()]);
        if is_recomposed {
            let composed: String = text[bytes.clone()].nfc().collect();
            text.to_mut().replace_range(bytes.clone(), &composed);
            bytes.end = bytes.start + composed.len();
        }
        // Without the rest of its range, `10.50-` would read as negative.
        if let Some(open) = text[bytes.clone()].strip_suffix(is_dash)
            && signs::trailing(open, &text[bytes.end..]) != Trailing::Minus
        {
            bytes.end = bytes.start + open.len();
        }
        Read {
            passage: self,
            tokens: tokens::tokens(&text[..bytes.end], bytes.start, None),
            text,
            bytes,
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
    /// Tidied, with the passage at `bytes`.
    text: Cow<'a, str>,
    bytes: Range<usize>,
    is_recomposed: bool,
    tokens: Vec<Token>,
}

impl Read<'_> {
    /// Reads the passage again, with its dates in this order.
    pub fn set_order(&mut self, order: Order) {
        self.tokens = tokens::tokens(&self.text[..self.bytes.end], self.bytes.start, Some(order));
    }

    /// The best of the places that say `wanted` and pass `test`.
    pub fn best(&self, wanted: &[Meaning], test: impl Fn(&Place) -> bool) -> Option<Place> {
        let runs =
            self.tokens.windows(wanted.len()).filter(|run| run.iter().map(|token| &token.meaning).eq(wanted));
        let ranges = runs.map(|run| run[0].bytes.start..run[run.len() - 1].bytes.end);
        let whole = ranges.filter(|bytes| boundaries::is_whole_in(&self.text, &self.bytes, bytes));
        let places = whole.map(|bytes| {
            let pointed = || doubts::may_group_with_point(&self.text, &bytes).then_some(Doubt::Separator);
            let doubt = doubts::about(&self.text, &bytes).or_else(pointed);
            Place {
                doubt,
                in_brackets: brackets::enclose(&self.text, &bytes),
                bytes: (bytes.start, bytes.end),
            }
        });
        let best = places.filter(test).min()?;
        Some(Place { bytes: self.origin(best.bytes), ..best })
    }

    fn origin(&self, (start, end): (usize, usize)) -> (usize, usize) {
        let Passage { text, bytes } = self.passage;
        let original = &text[bytes.clone()];
        let origin = |at: usize| match at - self.bytes.start {
            at if self.text[self.bytes.clone()] == *original => bytes.start + at,
            at => bytes.start + tidy::origin(original, at),
        };
        if self.is_recomposed { (bytes.start, bytes.end) } else { (origin(start), origin(end)) }
    }
}
