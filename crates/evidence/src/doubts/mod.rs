//! Looks at what is joined to a value in its source, for anything that may change it and that we cannot read.

mod after;
mod before;
mod bounds;
mod digits;
mod touching;
mod words;

use std::ops::Range;

use strum::IntoStaticStr;

use crate::chars::{NO_BREAK_SPACE, is_dash};
use crate::number;

/// Why a value that stands in a passage may not be what the passage says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Doubt {
    /// `500.00 CR`, `HER2-`.
    Sign,
    /// `5 mia. kr.`
    Scale,
    /// `<50`, `fewer than 50`, or one end of `10-50`.
    Bound,
    /// The `5 mg` of `5 mg/kg`.
    Unit,
    /// A row of figures that one space parts, or a part of a code.
    Separator,
    /// `03/04/55`.
    Century,
    /// `thirty (60)`.
    Mismatch,
    /// Anything that touches a number and is not known to leave it alone.
    Symbol,
}

const SPACES: [char; 2] = [' ', NO_BREAK_SPACE];

/// False where an original text surely has nothing of the kind at `place`, which spares tidying it.
pub fn are_possible(text: &str, place: &Range<usize>) -> bool {
    let is_plain = |c: Option<char>| c.is_none_or(|c| c.is_ascii_alphanumeric() || ".,:\n".contains(c));
    text[place.clone()].contains(char::is_numeric)
        || !is_plain(text[..place.start].trim_end_matches(' ').chars().next_back())
        || !is_plain(text[place.end..].trim_start_matches(' ').chars().next())
}

/// The doubt about the value at `place` in tidied text.
pub fn about(text: &str, place: &Range<usize>) -> Option<Doubt> {
    let (left, value, right) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let before = if number::starts_amount(value.strip_prefix(is_dash).unwrap_or(value)) {
        before::before_amount(left, value)
    } else {
        words::is_marked_absent(left, right).then_some(Doubt::Sign)
    };
    before
        .or_else(|| words::has_status(value, right).then_some(Doubt::Sign))
        .or_else(|| after::after_amount(&text[..place.end], value, right))
        .or_else(|| bounds::is_bound(left, value, right).then_some(Doubt::Bound))
        .or_else(|| digits::may_be_parted(text, place).then_some(Doubt::Separator))
        .or_else(|| digits::disagree(text, place).then_some(Doubt::Mismatch))
}
