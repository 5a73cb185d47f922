//! Gives white space and dashes one spelling, keeping only what changes how a text reads.
//!
//! A space stays where dropping it would join two words or two numbers. A dash becomes a minus sign,
//! a [`WRAP`] or a plain hyphen, and the space around it goes.

use super::chars::{SOFT_HYPHEN, is_dash, is_letter, split_run};
use super::rewrite::{Edits, Rewriter};
use super::{number, signs};
use crate::skip::{Bytes, skip_to};

/// A hyphen at a line's end, which may or may not belong to its word.
pub const WRAP: char = SOFT_HYPHEN;

/// `text`, whose glyphs are plain, with each gap of white space and dashes in its one spelling.
pub fn rewrite(text: &str) -> (String, Edits) {
    let may_change = |before: Bytes, these: Bytes, after: Bytes| {
        let between_words = these.are(b' ') & before.are_letters() & after.are_letters();
        (these.between(0, b' ') & !between_words) | these.are(b'-') | these.between(0xc0, 0xff)
    };
    let mut rewriter = Rewriter::new(text);
    let mut done = 0;
    while let Some(at) = skip_to(text, done, may_change) {
        let (gap, after) = split_run(&text[at..], |c| c.is_whitespace() || is_dash(c));
        if !gap.is_empty() {
            rewriter.replace(at..at + gap.len(), respell(text, &text[..at], gap, after));
        }
        done = at + gap.len().max(1);
    }
    rewriter.finish()
}

fn respell(text: &str, before: &str, gap: &str, after: &str) -> &'static str {
    let Some(last_dash) = gap.rfind(is_dash) else {
        return if space_matters(before, after) { " " } else { "" };
    };
    let only_dash = gap.find(is_dash) == Some(last_dash);
    let (up_to_dash, from_dash) = text.split_at(before.len() + last_dash);
    if signs::strip_minus(up_to_dash, from_dash).is_some_and(number::starts_amount) {
        return if only_dash { "−" } else { "-−" };
    }
    // Where lines were joined, a space is all that is left of the break.
    let ends_line = only_dash && gap.starts_with('-') && gap.len() > 1;
    if ends_line && before.ends_with(is_letter) && after.starts_with(is_letter) { "\u{ad}" } else { "-" }
}

fn space_matters(before: &str, after: &str) -> bool {
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else { return false };
    let separators = ['.', ',', '\''];
    let decimal_follows = || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric));
    match (last.is_numeric(), next.is_numeric()) {
        (true, true) => true,
        (true, false) => {
            after.strip_prefix(separators).is_some_and(|rest| rest.starts_with(char::is_numeric))
        }
        (false, true) => {
            let ends_number = |rest: &str| rest.trim_end().ends_with(char::is_numeric);
            is_letter(last) || before.strip_suffix(separators).is_some_and(ends_number)
        }
        (false, false) => (is_letter(last) && is_letter(next)) || decimal_follows(),
    }
}
