//! Finds how far a number reaches in tidied text: its sign, separators, powers and scale words.
//!
//! Times, ratios and versions are read as one number without a value, so no part of them passes for one.

use super::chars::{
    MINUS, NO_BREAK_SPACE, is_currency, is_dash, is_digit, is_fraction, is_letter, is_superscript,
    rsplit_run, split_run, strip_any,
};
use super::decimal::Decimal;
use super::signs::{self, Trailing, strip_minus, strip_minus_word};
use super::{brackets, money, number_words, numerals, scales, vocabulary};

/// A number at the start of a text.
pub struct WrittenNumber<'a> {
    /// Absent where the text gives no single exact value.
    pub value: Option<Decimal>,
    pub rest: &'a str,
}

/// The first number of `text` that starts before `at` and does not end before it, and where it starts.
pub fn reaching(text: &str, at: usize) -> Option<(usize, WrittenNumber<'_>)> {
    let mut start = after_ordinary_word(&text[..at]);
    while start < at {
        let (before, rest) = text.split_at(start);
        // Before a number in words it is as often an adjective: "a negative one".
        let is_adjective = || {
            split_run(rest, is_letter).0.eq_ignore_ascii_case("negative")
                && strip_minus_word(before, rest).is_some_and(|number| number.starts_with(is_letter))
        };
        start = text.len()
            - match read(before, rest).filter(|_| !is_adjective()) {
                Some((_, number)) if text.len() - number.rest.len() >= at => return Some((start, number)),
                Some((_, number)) => number.rest.len(),
                None => skip_word(rest).len(),
            };
    }
    None
}

/// Where the last word of `text` ends that stands between spaces and can be no part of a number.
fn after_ordinary_word(text: &str) -> usize {
    let mut rest = text.rsplit_once(' ').map_or("", |(whole_words, _)| whole_words);
    while let Some((before, word)) = rest.rsplit_once(' ') {
        if word.len() > 1
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !vocabulary::may_be_in_number(word)
            && !before.ends_with('-')
        {
            return rest.len();
        }
        rest = before;
    }
    0
}

/// Whether `number` opens a range whose scale is written only once, as the 2 in `$2-3 million`.
pub fn shares_scale(before: &str, number: &WrittenNumber) -> bool {
    let shared = || {
        let link = number.rest.trim_start();
        let upper = link.strip_prefix(is_dash).or_else(|| strip_any(link, &vocabulary::RANGE_LINKS))?;
        let upper = money::split(upper.trim_start()).1;
        let WrittenNumber { value: scaled, rest } = read_unsigned(before, upper)?;
        let figure = upper[..upper.len() - rest.len()].trim_end_matches(char::is_alphabetic);
        let (scaled, figure) = (scaled?, read_unsigned("", figure)?.value?);
        Some(number.value.as_ref()?.size() < figure.size() && figure.size().0 + 2 <= scaled.size().0)
    };
    shared().unwrap_or(false)
}

/// `text` without its first word, or without its first character if that is no letter.
pub fn skip_word(text: &str) -> &str {
    match split_run(text, is_letter) {
        ("", _) => text.strip_prefix(|_| true).unwrap_or(text),
        (_, rest) => rest,
    }
}

impl WrittenNumber<'_> {
    fn negated(self) -> Self {
        Self { value: self.value.map(Decimal::negated), ..self }
    }

    pub fn times_ten_to(self, power: i64) -> Self {
        Self { value: self.value.map(|value| value.times_ten_to(power)), ..self }
    }
}

/// The number that `text` starts with, and the currency inside it, as in `-$5` or `TEUR 5`.
pub fn read<'a>(before: &str, text: &'a str) -> Option<(&'a str, WrittenNumber<'a>)> {
    may_start(text).then(|| read_closely(before, text))?
}

/// It turns most words and marks away at a glance.
#[inline]
fn may_start(text: &str) -> bool {
    match text.as_bytes().first() {
        Some(b'a'..=b'z' | b'A'..=b'Z') => {
            let (word, rest) = split_run(text, is_letter);
            vocabulary::may_be_in_number(word) || rest.starts_with(|c| c == '-' || is_currency(c))
        }
        first => matches!(first, Some(b'0'..=b'9' | b'-' | b'.' | b',' | b'(' | 0x80..)),
    }
}

fn read_closely<'a>(before: &str, text: &'a str) -> Option<(&'a str, WrittenNumber<'a>)> {
    let negative = || {
        let signed = strip_minus(before, text).or_else(|| strip_minus_word(before, text))?;
        let (currency, digits) = money::split(signed);
        let (currency, number) =
            read_scaled(signed).or_else(|| Some((currency, read_unsigned(currency, digits)?)))?;
        Some((currency, number.negated()))
    };
    let bracketed =
        || Some(("", scales::after(before, "", brackets::after_currency(before, text)?).negated()));
    let plain = || Some(("", with_trailing_minus(text, read_unsigned(before, text)?)));
    negative()
        .or_else(bracketed)
        .or_else(plain)
        .or_else(|| read_scaled(text).filter(|_| !before.trim_end().ends_with(is_digit)))
}

/// An amount after a currency that has a scale in it. A year there heads a column.
fn read_scaled(text: &str) -> Option<(&str, WrittenNumber<'_>)> {
    let (word, rest) = money::split_word(text);
    let (power, currency) = money::scaled(word)?;
    let digits = rest.strip_prefix([' ', NO_BREAK_SPACE]).unwrap_or(rest);
    let unsigned = strip_minus("", digits).unwrap_or(digits);
    let number =
        read_unsigned("", unsigned).filter(|_| unsigned.starts_with(is_digit) && !starts_year(unsigned))?;
    let number = if unsigned.len() < digits.len() { number.negated() } else { number };
    Some((currency, number.times_ten_to(power)))
}

fn with_trailing_minus<'a>(text: &str, number: WrittenNumber<'a>) -> WrittenNumber<'a> {
    let figure = &text[..text.len() - number.rest.len()];
    match number.rest.strip_prefix(['-', MINUS]) {
        Some(rest) if number.value.is_some() && signs::trailing(figure, rest) == Trailing::Minus => {
            WrittenNumber { rest, ..number }.negated()
        }
        _ => number,
    }
}

/// Whether `text` starts with four digits that are most likely a year.
pub fn starts_year(text: &str) -> bool {
    let (digits, rest) = split_run(text, is_digit);
    let goes_on = rest.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit));
    digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20")) && !goes_on
}

/// What follows the brackets in "thirty (30) days", if they hold the same number again.
pub fn skip_repetition<'a>(value: &Decimal, text: &'a str) -> Option<&'a str> {
    let digits = text.trim_start().strip_prefix('(').filter(|digits| starts_amount(digits))?;
    let again = read_unsigned("", digits)?;
    again.rest.strip_prefix(')').filter(|_| again.value.as_ref() == Some(value))
}

/// Whether digits come first in `text`, perhaps after a currency or a decimal point.
pub fn starts_amount(text: &str) -> bool {
    let digits = money::split(text).1;
    digits.strip_prefix('.').unwrap_or(digits).starts_with(|c| is_digit(c) || is_fraction(c))
}

pub fn read_unsigned<'a>(before: &str, text: &'a str) -> Option<WrittenNumber<'a>> {
    let ends_clause = |c: char| c.is_alphanumeric() || ".)]\"'%".contains(c);
    // A till prints `,79`.
    let cents = text.strip_prefix(',').filter(|cents| {
        split_run(cents, is_digit).0.len() == 2
            && before.ends_with(|c: char| c.is_whitespace() || is_currency(c))
            && !before.trim_end_matches(' ').ends_with(is_digit)
    });
    let digits = text.strip_prefix('.').filter(|_| !before.ends_with(ends_clause)).or(cents).unwrap_or(text);
    if !digits.starts_with(|c| is_digit(c) || is_fraction(c)) {
        let words = numerals::read(before, text).or_else(|| number_words::read(before, text))?;
        let repeated = words.value.as_ref().and_then(|value| skip_repetition(value, words.rest));
        return Some(scales::beyond_bracket(before, words, repeated));
    }
    let mut rest = split_run(digits, is_level_digit).1;
    // The digits of a name such as `B12` are no first group of thousands.
    let name = rsplit_run(before, is_letter).1;
    let ends_name = name.len() == 1 && name != "R" && rest.starts_with(' ');
    while let Some(more) = continuation(&text[..text.len() - rest.len()], rest).filter(|_| !ends_name) {
        rest = split_run(split_run(more, is_level_digit).1, |c| {
            is_superscript(c) && !more.starts_with(is_digit)
        })
        .1;
    }
    let digits = &text[..text.len() - rest.len()];
    // `4.500,-` has no cents.
    let whole = strip_any(rest, &[",--", ",-", ",–", ",—"])
        .filter(|rest| !rest.starts_with(is_digit) && !digits.contains(','));
    let number = match whole {
        Some(rest) => WrittenNumber { value: Decimal::parse(&format!("{digits},0")), rest },
        None => numerals::with_change(WrittenNumber { value: Decimal::parse(digits), rest }),
    };
    let number =
        numerals::scale(digits, number).unwrap_or_else(|number| scales::after(before, digits, number));
    let closed = number.rest.strip_prefix(')').filter(|_| money::rsplit(before).0.ends_with('('));
    Some(scales::beyond_bracket(before, number, closed))
}

/// Where the digits go on, if `rest` begins with something that joins more of them to `so_far`.
fn continuation<'a>(so_far: &str, rest: &'a str) -> Option<&'a str> {
    let mut chars = rest.chars();
    let (joiner, after) = (chars.next()?, chars.as_str());
    let digits_follow = |text: &&str| text.starts_with(is_digit);
    let exponent = |text: &'a str| Some(text.strip_prefix(['-', '+', '–', MINUS]).unwrap_or(text));
    let joined = match joiner {
        // Nobody raises a long figure to a power, so that calls a note.
        _ if is_superscript(joiner) => Some(rest).filter(|_| rsplit_run(so_far, is_digit).1.len() < 3),
        '.' | ',' | ':' | '/' | '_' | '·' | '٫' | '٬' => Some(after).filter(digits_follow),
        'e' | 'E' | '^' => exponent(after).filter(digits_follow),
        '*' => after.strip_prefix('*').filter(digits_follow),
        _ => is_next_group(so_far, joiner, after).then_some(after),
    };
    let mixed = matches!(joiner, ' ' | NO_BREAK_SPACE | '-') && starts_fraction(after) && is_short(so_far);
    let added =
        || rest.strip_prefix(" and ").filter(|fraction| starts_fraction(fraction) && is_short(so_far));
    joined.or(mixed.then_some(after)).or_else(added).or_else(|| strip_times_ten(rest))
}

fn is_level_digit(c: char) -> bool {
    c.is_numeric() && !is_superscript(c)
}

fn is_short(digits: &str) -> bool {
    digits.chars().take(4).count() <= 3 && digits.chars().all(is_digit)
}

/// Whether `separator` groups thousands here. The weaker the separator, the more must speak for that.
fn is_next_group(so_far: &str, separator: char, after: &str) -> bool {
    let (group, beyond) = split_run(after, is_digit);
    let (earlier, last_group) = rsplit_run(so_far, is_digit);
    let grouped_so_far =
        is_short(last_group) && (earlier.is_empty() || earlier.ends_with(char::is_whitespace));
    let grouped_by_comma =
        beyond.strip_prefix(',').is_some_and(|more| split_run(more, is_digit).0.len() == 3);
    group.chars().count() == 3
        && match separator {
            '\'' | '，' | NO_BREAK_SPACE => is_short(last_group),
            ' ' => grouped_so_far && !grouped_by_comma,
            '\n' => grouped_so_far && group.starts_with('0'),
            _ => false,
        }
}

/// As the second part of `1 ½` or `1 1/2`.
fn starts_fraction(text: &str) -> bool {
    let (numerator, rest) = split_run(text, is_digit);
    let (denominator, rest) = split_run(rest.strip_prefix('/').unwrap_or_default(), is_digit);
    let proper = numerator.len() == 1 && (denominator.len() == 2 || numerator < denominator);
    text.starts_with(is_fraction) || (proper && denominator.len() <= 2 && !rest.starts_with('/'))
}

/// The `10³` of ` × 10³`.
fn strip_times_ten(text: &str) -> Option<&str> {
    let power = text.trim_start().strip_prefix(['×', 'x', '*', '·'])?.trim_start();
    power.strip_prefix("10")?.starts_with(|c| c == '^' || is_superscript(c)).then_some(power)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::properties::text;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_glance_turns_no_number_away(text in text(12)) {
            for (before, rest) in text.char_indices().map(|(at, _)| text.split_at(at)) {
                prop_assert!(may_start(rest) || read_closely(before, rest).is_none(), "{rest}");
            }
        }
    }
}
