//! Finds a name, an address or a code that is punctuated or spaced otherwise than in its source.

use std::ops::Range;

use crate::chars::{NO_BREAK_SPACE, is_mark, split_run};
use crate::{date, substrings, units};

/// A shorter run of digits is too easily made of two numbers.
const SHORTEST_CODE: usize = 8;
const MOST_PLACES: usize = 1000;

/// A text with nothing but its letters and digits, in lower case.
pub struct Letters<'a> {
    text: &'a str,
    pub key: String,
    /// For each byte of the key, where its character starts in the text.
    origins: Vec<usize>,
}

fn is_kept(c: char) -> bool {
    c.is_alphanumeric() || is_mark(c)
}

impl<'a> Letters<'a> {
    pub fn of(text: &'a str, bytes: Range<usize>) -> Self {
        let (mut key, mut origins) = (String::with_capacity(bytes.len()), Vec::with_capacity(bytes.len()));
        for (at, c) in text[bytes.clone()].char_indices().filter(|&(_, c)| is_kept(c)) {
            if c.is_ascii() {
                key.push(c.to_ascii_lowercase())
            } else {
                key.extend(c.to_lowercase())
            }
            origins.resize(key.len(), bytes.start + at);
        }
        Self { text, key, origins }
    }

    pub fn places(&self, value: &str) -> Vec<Range<usize>> {
        let key = Letters::of(value, 0..value.len()).key;
        let hits = substrings::occurrences(self.key.as_bytes(), key.as_bytes()).take(if key.is_empty() {
            0
        } else {
            MOST_PLACES
        });
        hits.filter_map(|at| self.confirm(value, at..at + key.len())).collect()
    }

    /// The bytes of the text that have this part of the key, if they are another spelling of `value`.
    pub fn confirm(&self, value: &str, key: Range<usize>) -> Option<Range<usize>> {
        let mut bytes = self.origins[key.start]..self.text.ceil_char_boundary(self.origins[key.end - 1] + 1);
        if are_one_name(value, &self.text[bytes.clone()]) {
            return Some(bytes);
        }
        bytes.start -= usize::from(self.text[..bytes.start].ends_with(['+', '(']));
        are_one_code(value, &self.text[bytes.clone()]).then_some(bytes)
    }
}

/// Its words, each with what follows it. Initials, as in `N.A.`, are one word.
fn words(mut text: &str) -> Vec<(String, &str)> {
    let (mut words, mut follows_initial) = (Vec::<(String, &str)>::new(), false);
    while !text.is_empty() {
        let (word, gap);
        (word, text) = split_run(text, is_kept);
        (gap, text) = split_run(text, |c| !is_kept(c));
        let is_initial = word.len() == 1 && word.starts_with(char::is_uppercase);
        match words.last_mut().filter(|last| follows_initial && is_initial && last.1 == ".") {
            Some(last) => *last = (last.0.clone() + word, gap),
            None => words.push((word.to_owned(), gap)),
        }
        follows_initial = is_initial;
    }
    words
}

/// A comma before a name or a number may be a line break, and a short word may lack its point.
fn are_one_name(value: &str, written: &str) -> bool {
    let (own, others) = (words(value.trim_end_matches(['.', ',', ';'])), words(written));
    let is_alike = |at: usize| {
        let ((word, gap), (other, other_gap)) = (&own[at], &others[at]);
        let next = |words: &[(String, &str)]| words.get(at + 1).and_then(|next| next.0.chars().next());
        let starts_part = [next(&own), next(&others)].into_iter().flatten().all(|c| !c.is_lowercase());
        let is_abbreviation = word.chars().count() <= 4 && other.starts_with(char::is_uppercase);
        let marks = |gap: &str| {
            let is_free = |c: char| {
                c.is_whitespace() || starts_part && ",·•●|".contains(c) || is_abbreviation && c == '.'
            };
            let is_in_number = !gap.contains(char::is_whitespace)
                && word.ends_with(char::is_numeric)
                && next(&own).is_some_and(char::is_numeric);
            // A dash that touches a figure may be its sign.
            let is_sign = gap.ends_with(['-', '−', '.'])
                && next(&own).is_some_and(char::is_numeric)
                && !is_abbreviation;
            if is_in_number || is_sign {
                format!("!{gap}")
            } else {
                gap.chars().filter(|&c| !is_free(c)).collect()
            }
        };
        let is_unit = word != other
            && at > 0
            && own[at - 1].0.ends_with(char::is_numeric)
            && (units::is_symbol(word) || units::is_symbol(other));
        let is_recased_code = word != other && word.starts_with(char::is_numeric);
        word.to_lowercase() == other.to_lowercase()
            && !is_unit
            && !is_recased_code
            && marks(gap) == marks(other_gap)
    };
    value.contains(char::is_alphabetic) && own.len() == others.len() && (0..own.len()).all(is_alike)
}

/// Whether it looks like an account's or a telephone's number, and no sum, range or date could be written so.
pub fn is_code(text: &str) -> bool {
    let is_part =
        |c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || " -/()+".contains(c) || c == NO_BREAK_SPACE;
    let is_in_thousands = || text.split(' ').skip(1).all(|group| group.len() == 3);
    let is_marked = text.starts_with(['+', '0', '('])
        || text.starts_with(char::is_uppercase)
        || text.split([' ', '-', '/']).nth(2).is_some() && !(text.contains(' ') && is_in_thousands());
    text.chars().all(is_part)
        && !text.contains("  ")
        && text.matches(char::is_numeric).count() >= SHORTEST_CODE
        && is_marked
        && date::read(text).is_none()
}

fn are_one_code(value: &str, written: &str) -> bool {
    let is_bare = value.bytes().all(|byte| byte.is_ascii_digit());
    is_code(written) && (is_bare || is_code(value)) && value.starts_with('+') == written.starts_with('+')
}
