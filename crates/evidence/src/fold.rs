//! The normalized form of a text, and a looser key in which to search for it.
//!
//! The key has no letter case and no hyphens, so one search finds every candidate. Whether a
//! candidate really reads the same is then decided on the normalized form.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::rewrite::{Edits, Rewriter, Traced};
use super::spacing::{self, WRAP};
use super::{glyphs, units};
use crate::skip::{Bytes, skip_to};

/// How two texts that read the same differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    Typography,
    Case,
}

/// A text in its normalized form.
pub struct Folded {
    pub plain: String,
    pub key: String,
    glyphs: Edits,
    spacing: Edits,
    casing: Edits,
}

impl Folded {
    pub fn new(text: &str) -> Self {
        let (text, glyphs) = glyphs::rewrite(text);
        let (plain, spacing) = spacing::rewrite(&text);
        let (key, casing) = key(&plain);
        Self { plain, key, glyphs, spacing, casing }
    }

    /// The part of the original text that became this range of `plain`.
    pub fn trace(&self, plain: Range<usize>) -> Traced {
        self.glyphs.trace(self.spacing.trace(plain).bytes)
    }

    /// Where in the original text `quote` stands, if the hit of its key at `at` is a true one.
    pub fn confirm(&self, quote: &Folded, at: usize) -> Option<(Traced, Difference)> {
        let Range { mut start, mut end } = self.casing.trace(at..at + quote.key.len()).bytes;
        // The key leaves out the hyphens at the quote's ends.
        if quote.plain.starts_with('-') {
            start = self.plain[..start].strip_suffix(['-', WRAP])?.len();
        }
        if quote.plain.ends_with('-') {
            end = self.plain.len() - self.plain[end..].strip_prefix(['-', WRAP])?.len();
        }
        // `.5` is not the end of one sentence and the start of the next.
        if quote.plain.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric))
            && self.spacing.trace(start..start + 2).bytes.len() > 2
        {
            return None;
        }
        let difference = compare(&self.plain, start..end, &quote.plain)?;
        Some((self.trace(start..end), difference))
    }
}

/// A text without its typography and its letter case, for comparing it with others.
pub fn plain(text: &str) -> String {
    Folded::new(text).plain.replace(WRAP, "").to_lowercase()
}

/// `plain` without letter case and hyphens, and with one kind of quotation mark.
pub fn key(plain: &str) -> (String, Edits) {
    let mut rewriter = Rewriter::new(plain);
    let mut done = 0;
    let may_change = |_, these: Bytes, _| these.are(b'-') | these.are(b'"') | these.between(0x80, 0xff);
    while let Some(at) = skip_to(plain, done, may_change) {
        let Some(c) = plain[at..].chars().next() else { break };
        done = at + c.len_utf8();
        match c {
            '-' | WRAP => rewriter.replace(at..done, ""),
            '"' => rewriter.replace(at..done, "'"),
            'ß' | 'ẞ' => rewriter.replace(at..done, "ss"),
            _ => rewriter.replace(at..done, caseless(c).encode_utf8(&mut [0; 4])),
        }
    }
    let (mut key, edits) = rewriter.finish();
    key.make_ascii_lowercase();
    (key, edits)
}

fn caseless(c: char) -> char {
    let lower = c.to_lowercase().next().unwrap_or(c);
    match lower {
        'ı' => 'i',
        'ς' => 'σ',
        // Greek drops its accents in capitals.
        'ΐ' | 'ά'..='ΰ' | 'ϊ'..='ώ' => lower.nfd().next().unwrap_or(lower),
        _ => lower,
    }
}

/// How `source[range]` and `quote` differ, unless they do in more than typography and case.
fn compare(source: &str, range: Range<usize>, quote: &str) -> Option<Difference> {
    let (mut left, mut right) = (&source[range.clone()], quote);
    let mut difference = Difference::Typography;
    let mut in_quotation = false;
    while left != right {
        let same = left.bytes().zip(right.bytes()).take_while(|(a, b)| a == b).count();
        let same = left.floor_char_boundary(same);
        (left, right) = (&left[same..], &right[same..]);
        let (a, b) = (left.chars().next()?, right.chars().next()?);
        let (skip_left, skip_right) = match (a, b) {
            (WRAP, '-') | ('-', WRAP) => (a.len_utf8(), b.len_utf8()),
            (WRAP, _) => (a.len_utf8(), 0),
            (_, WRAP) => (0, b.len_utf8()),
            // Models swap the two to spare an escape in JSON; but `5'` is not `5"`.
            ('"', '\'') | ('\'', '"') => {
                let after_number = source[..range.end - left.len()].ends_with(char::is_numeric);
                in_quotation = !in_quotation;
                (!after_number || !in_quotation).then_some((1, 1))?
            }
            _ if units::differ_in_case(source, range.end - left.len(), quote, quote.len() - right.len()) => {
                return None;
            }
            _ => {
                difference = Difference::Case;
                other_case(a, left, b, right)?
            }
        };
        (left, right) = (&left[skip_left..], &right[skip_right..]);
    }
    Some(difference)
}

/// The bytes that one letter takes at the start of each text, if it is the same one in two cases.
fn other_case(a: char, left: &str, b: char, right: &str) -> Option<(usize, usize)> {
    // `Maße` may be written `MASSE`, but `Masse` is another word; so is `sık` beside `sik`.
    match (a, b) {
        ('ß' | 'ẞ', 'S') if right.starts_with("SS") => Some((a.len_utf8(), 2)),
        ('S', 'ß' | 'ẞ') if left.starts_with("SS") => Some((2, b.len_utf8())),
        _ => {
            let two_cases = a.is_uppercase() != b.is_uppercase() || matches!((a, b), ('σ', 'ς') | ('ς', 'σ'));
            (two_cases && caseless(a) == caseless(b)).then_some((a.len_utf8(), b.len_utf8()))
        }
    }
}
