//! An amount that is only a limit: one end of a range, or a strict bound in words.

use crate::chars::{is_dash, is_digit, is_letter, rsplit_run, split_run, strip_any};
use crate::decimal::Decimal;
use crate::{date, money, number};

const STRICT: [&str; 25] = [
    "less than",
    "fewer than",
    "more than",
    "greater than",
    "higher than",
    "lower than",
    "over",
    "under",
    "above",
    "below",
    "exceeding",
    "in excess of",
    "weniger als",
    "mehr als",
    "über",
    "unter",
    "moins de",
    "plus de",
    "menos de",
    "más de",
    "mais de",
    "meno di",
    "più di",
    "minder dan",
    "meer dan",
];
/// These make a bound include its amount.
const DENIALS: [&str; 8] = ["no", "not", "nicht", "pas", "non", "não", "niet", "or"];
const LINKS: [&str; 4] = ["to ", "bis ", "à ", "~"];

pub fn is_bound(left: &str, value: &str, right: &str) -> bool {
    if !number::starts_amount(value) || date::read(value).is_some() {
        return false;
    }
    let Some((own, unit)) = quantity(value) else { return false };
    let lead = money::rsplit(left).0;
    let is_lower_end = || {
        !unit.trim_start().contains(|c: char| c == ' ' || c.is_numeric())
            && upper_end(lead, right).is_some_and(|upper| own.size() < upper.size())
    };
    follows_strict_words(lead)
        || lower_end(lead).is_some_and(|lower| lower.size() < own.size())
        || is_lower_end()
}

/// The number that `text` starts with, unless it is a year; and what follows it.
fn quantity(text: &str) -> Option<(Decimal, &str)> {
    let digits = money::split(text).1;
    let is_year = digits.len() == text.len()
        && split_run(digits, is_digit).0.parse().is_ok_and(|year: u16| (1000..2200).contains(&year));
    let number = number::read_unsigned("", digits).filter(|_| !is_year && number::starts_amount(digits))?;
    Some((number.value?, number.rest))
}

fn last_word(text: &str) -> (&str, &str) {
    rsplit_run(text.trim_end_matches([' ', '\n']), is_letter)
}

fn follows_strict_words(lead: &str) -> bool {
    let lead = lead.trim_end_matches([' ', '\n']);
    STRICT.iter().any(|words| {
        let (before, own) = lead.split_at(lead.floor_char_boundary(lead.len().saturating_sub(words.len())));
        own.eq_ignore_ascii_case(words)
            && !before.ends_with(is_letter)
            && !DENIALS.iter().any(|denial| last_word(before).1.eq_ignore_ascii_case(denial))
    })
}

/// Whether "to" or "and" after the amount that follows `lead` makes a range. "From 10 to 20" is mostly a change.
fn links<'a>(lead: &str, text: &'a str) -> Option<&'a str> {
    let (earlier, word) = last_word(lead);
    let is_change = word.eq_ignore_ascii_case("from") && !last_word(earlier).1.starts_with("rang");
    let is_between = ["between", "zwischen", "entre"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let text = text.trim_start_matches(' ');
    let words =
        strip_any(text, &LINKS)
            .filter(|_| !is_change)
            .or(strip_any(text, &["and ", "und ", "et ", "y "]).filter(|_| is_between));
    text.strip_prefix(is_dash).or(words)
}

fn upper_end(lead: &str, right: &str) -> Option<Decimal> {
    let unit = split_run(right.trim_start_matches(' '), |c| is_letter(c) || c == '%').1;
    // In `10 -20` the dash is a sign.
    let is_sign =
        right.starts_with(' ') && right[1..].strip_prefix(is_dash).is_some_and(|rest| !rest.starts_with(' '));
    let upper = links(lead, right).or_else(|| links(lead, unit)).filter(|_| !is_sign)?;
    Some(quantity(upper.trim_start_matches(' '))?.0)
}

fn lower_end(lead: &str) -> Option<Decimal> {
    const LONGEST_LINK: usize = 12;
    let end = lead.rfind(is_digit).filter(|&end| lead.len() - end <= LONGEST_LINK)?;
    let start = lead[..end].trim_end_matches(|c| is_digit(c) || c == '.' || c == ',').len();
    let (lower, link) = quantity(&lead[start..])
        .filter(|_| !lead[..start].ends_with(|c| is_letter(c) || c == '/' || c == ':'))?;
    let (before, unit) = (
        money::rsplit(&lead[..start]).0,
        split_run(link.trim_start_matches(' '), |c| is_letter(c) || c == '%').1,
    );
    [link, unit]
        .iter()
        .any(|link| links(before, link).is_some_and(|rest| rest.trim_matches(' ').is_empty()))
        .then_some(lower)
}
