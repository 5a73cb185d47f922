//! The signs that notes put beside a word, to say that it does not apply.

use super::SPACES;
use crate::chars::{
    MINUS, is_dash, is_digit, is_letter, is_letter_or_number, rsplit_run, split_run, strip_any,
};

/// `HER2-`, `ER+` and `node-negative` each say more than the name.
pub fn has_status(value: &str, right: &str) -> bool {
    let name = rsplit_run(value, is_letter_or_number).1;
    let marked = name.chars().filter(|&c| c.is_uppercase() || is_digit(c)).count();
    let is_marker = name.starts_with(is_letter) && name.len() <= 8 && (marked > 1 || name == "Rh");
    let apart = right.strip_prefix(SPACES).unwrap_or(right);
    if strip_any(apart, &["(-)", "(−)", "(–)", "-ve"]).is_some_and(|rest| !rest.starts_with(is_letter)) {
        return name.starts_with(is_letter);
    }
    let ends_item = |rest: &&str| rest.is_empty() || rest.starts_with([',', ';', ')', '.']);
    if is_marker && apart.strip_prefix(['+', '-', '–', MINUS]).filter(ends_item).is_some() {
        return true;
    }
    let Some(after) = right.strip_prefix(['+', '-', '–', '⁻', '⁺', MINUS]) else { return false };
    let (gap, next) = split_run(after, char::is_whitespace);
    let word = split_run(next, is_letter).0;
    let negates = word == "neg"
        || word.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("negativ") || start == "négati");
    let joins = match gap {
        "" => next.starts_with(|c| is_letter_or_number(c) || is_dash(c)),
        _ if right.starts_with('+') => false,
        "\n" => next.starts_with(char::is_lowercase),
        // German leaves the rest of a compound to the next one: `EU- und US-Recht`.
        _ => matches!(word, "und" | "oder" | "bzw" | "sowie"),
    };
    (negates && name.starts_with(is_letter)) || (is_marker && !joins)
}

/// `(-) fever`, `ø fever`, `?pneumonia`, and `-fever` where another finding has a plus.
pub fn is_marked_absent(left: &str, right: &str) -> bool {
    let near = left.strip_suffix(SPACES).unwrap_or(left);
    let stands_alone = |before: &str| {
        before.is_empty() || before.ends_with(|c: char| c.is_whitespace() || ":,(".contains(c))
    };
    let is_marked =
        ["(-)", "(−)", "ø", "Ø", "∅"].iter().any(|mark| near.strip_suffix(mark).is_some_and(stands_alone));
    let has_plus = |text: &str| {
        text.split([' ', '\n'])
            .any(|word| word.strip_prefix('+').is_some_and(|word| word.starts_with(is_letter)))
    };
    let is_minus =
        left.strip_suffix(['-', MINUS]).is_some_and(stands_alone) && (has_plus(left) || has_plus(right));
    is_marked || is_minus || left.strip_suffix('?').is_some_and(stands_alone)
}
