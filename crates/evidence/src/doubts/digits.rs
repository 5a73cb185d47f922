//! Digits that may belong to the same number as their neighbours, or to another than they seem to.

use std::ops::Range;

use crate::chars::{is_currency, is_digit, is_letter, rsplit_run, split_run};
use crate::{money, number, punctuation};

/// Whether the value at `place` may be only a part of a number, or more than one.
pub fn may_be_parted(text: &str, place: &Range<usize>) -> bool {
    let (left, value, right) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let first_half =
        left.strip_suffix(", ").or_else(|| left.strip_suffix(". ")).or_else(|| left.strip_suffix(" ,"));
    let after_zero = ["O.", "o.", "0. "].iter().filter_map(|zero| left.strip_suffix(zero));
    (value.starts_with(is_digit) && { after_zero }
        .any(|before| before.is_empty() || before.ends_with(char::is_whitespace)))
        || first_half.is_some_and(|half| is_broken(half, &text[half.len()..]))
        || is_broken(&text[..place.end], right)
        || (value.ends_with(is_digit) && starts_second_half(right))
        || right.strip_prefix(" and ").is_some_and(has_cents)
        || is_run_together(left, value, right)
        || goes_on_as_code(left, value, right)
}

/// Whether a scan has put a space beside the separator that `right` starts with: `$1, 200`, `$12. 50`, `1, 000`.
fn is_broken(left: &str, right: &str) -> bool {
    let (before, whole) = rsplit_run(left, is_digit);
    let group = |separators: [&str; 2]| {
        Some(split_run(separators.iter().find_map(|it| right.strip_prefix(it))?, is_digit).0)
    };
    let is_money = || !money::rsplit(before).1.is_empty();
    !whole.is_empty()
        && (group([", ", " ,"])
            .is_some_and(|group| group.len() == 3 && whole.len() <= 3 && (group == "000" || is_money()))
            || group([". ", " ."]).is_some_and(|cents| cents.len() == 2 && is_money()))
}

/// Whether the value is a code in groups, such as an IBAN, and another group stands beside it.
fn goes_on_as_code(left: &str, value: &str, right: &str) -> bool {
    let is_group = |group: &str| (1..=4).contains(&group.len());
    let next = right.strip_prefix(' ').map(|right| split_run(right, is_digit));
    let last = left.strip_suffix(' ').map(|left| rsplit_run(left, is_digit));
    let goes_on = next.is_some_and(|(group, rest)| {
        is_group(group)
            && !rest.starts_with(|c: char| {
                c.is_alphabetic() || ".,/:-".contains(c) && rest[1..].starts_with(is_digit)
            })
    });
    let went_before = last.is_some_and(|(rest, group)| {
        is_group(group) && !rest.ends_with(['.', ',', '/', ':', '-']) && value.starts_with(is_digit)
    });
    (goes_on || went_before) && value.split(' ').nth(2).is_some() && punctuation::is_code(value)
}

/// As in `12€50`, `1h30`, `38°5` and `5'10"`.
fn starts_second_half(right: &str) -> bool {
    let digits = |rest| split_run(rest, is_digit).0.len();
    right.strip_prefix(|c| is_currency(c) || c == 'h').is_some_and(|rest| digits(rest) == 2)
        || right.strip_prefix(['°', '\'']).is_some_and(|rest| digits(rest) > 0)
}

/// As a cheque ends "Five Hundred and 50/100".
fn has_cents(text: &str) -> bool {
    let (cents, rest) = split_run(text, is_digit);
    cents.len() == 2 && cents != "00" && rest.starts_with("/100")
}

/// Whether digits that spaces group stand in a row of figures, where those spaces may part cells as well.
fn is_run_together(left: &str, value: &str, right: &str) -> bool {
    let is_grouped = value.contains(' ')
        && !value.contains(" 0")
        && value.split(' ').all(|group| group.starts_with(is_digit) && !group.contains('/'));
    let beside = left.strip_suffix(' ').is_some_and(|left| left.ends_with(is_digit))
        || right.strip_prefix(' ').is_some_and(|right| right.starts_with(is_digit));
    is_grouped && beside && number::read("", value).is_some_and(|(_, number)| number.rest.is_empty())
}

/// Whether the value at `place` is one half of `thirty (60)`, where words and digits disagree.
pub fn disagree(text: &str, place: &Range<usize>) -> bool {
    /// A longer number in words may begin out of sight.
    const LONGEST_WORDS: usize = 16;
    let end = text[..place.start].strip_suffix(" (").map_or(place.end, str::len);
    let Some((digits, rest)) = text[end..].strip_prefix(" (").map(|inside| split_run(inside, is_digit))
    else {
        return false;
    };
    !digits.is_empty()
        && rest.starts_with(')')
        && !number::starts_year(digits)
        && number::reaching(text, end).is_some_and(|(start, words)| {
            let is_in_words = text[start..].starts_with(is_letter)
                && end - start <= LONGEST_WORDS
                && words.rest.len() == text.len() - end;
            is_in_words
                && words.value.is_some_and(|value| number::skip_repetition(&value, words.rest).is_none())
        })
}
