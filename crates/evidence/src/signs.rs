//! Tells a minus before or after a number from the dashes and words that only look like one.

use super::chars::{
    MINUS, NO_BREAK_SPACE, is_currency, is_dash, is_digit, is_letter, is_letter_or_number, rsplit_run,
    split_run, strip_any,
};
use super::{money, vocabulary};

/// What follows the dash at the start of `text`, unless that dash joins words or spans a range.
pub fn strip_minus<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(is_dash)?;
    let ends_amount = |c: char| c.is_numeric() || "%‰°)]年月日时点岁".contains(c);
    let is_range = match before.strip_suffix(is_currency) {
        Some(amount) => amount.trim_end().ends_with(is_digit),
        // A quotation mark opens as often as it closes.
        None if before.ends_with(['\'', '"']) => before[..before.len() - 1].ends_with(is_letter_or_number),
        None => before.ends_with(ends_amount),
    };
    let joins = before.strip_suffix(is_dash).unwrap_or(before).ends_with(is_letter);
    let is_long_dash = text.starts_with('—') && before.ends_with(|c: char| !c.is_whitespace());
    // Only the true minus sign may stand apart; a dash that does is a bullet or a pause.
    let stands_apart = text.starts_with(MINUS) && !before.trim_end().ends_with(is_digit);
    let rest = if stands_apart { rest.strip_prefix([' ', NO_BREAK_SPACE]).unwrap_or(rest) } else { rest };
    (!is_range && !joins && !is_long_dash && !is_tolerance(before)).then_some(rest)
}

/// What follows the word for minus at the start of `text`.
pub fn strip_minus_word<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let (word, rest) = split_run(text, is_letter);
    if vocabulary::is_minus(word) {
        let is_sign = !is_tolerance(before) && !means_at_least(before);
        return rest.strip_prefix(char::is_whitespace).filter(|_| is_sign);
    }
    strip_any(text, &["负", "負", "零下", "マイナス", "▲", "△", "ติดลบ"])
}

/// Whether a minus after `before` is half of "plus or minus".
fn is_tolerance(before: &str) -> bool {
    let halves = ["plus or", "plus ou", "más o", "mais ou", "più o", "plus oder"];
    before.ends_with("+/")
        || before.ends_with("plus/")
        || halves.iter().any(|half| before.trim_end().ends_with(half))
}

/// As in "au moins" and "por lo menos".
fn means_at_least(before: &str) -> bool {
    let word = rsplit_run(before.trim_end(), is_letter).1;
    ["au", "du", "al", "lo", "pelo", "ao", "cuando", "quanto"]
        .iter()
        .any(|lead| word.eq_ignore_ascii_case(lead))
}

/// What a dash is that touches the end of an amount.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trailing {
    /// As bookkeeping programs print it: `1.200,00-`.
    Minus,
    Unclear,
    /// It opens a range, or joins the number to a word.
    Link,
}

/// Reads the dash between `figure` and `after`.
pub fn trailing(figure: &str, after: &str) -> Trailing {
    let (gap, next) = split_run(after, char::is_whitespace);
    let ends_cell = next.is_empty() || gap == "\t" || next.starts_with(['|', ';', ')', '.', '<']);
    let (currency, beyond) = money::split(next);
    let before_currency = !currency.is_empty() && !beyond.starts_with(is_digit);
    let is_year = figure.len() == 4 && figure.parse::<u16>().is_ok_and(|year| (1000..2200).contains(&year));
    let before_decimals =
        gap.is_empty() && next.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit));
    match (has_cents(figure), gap) {
        _ if is_year || before_decimals => Trailing::Link,
        (true, _) if ends_cell || before_currency => Trailing::Minus,
        (false, _) if ends_cell || before_currency => Trailing::Unclear,
        (_, "") => Trailing::Link,
        _ if next.starts_with(char::is_lowercase) => Trailing::Link,
        (true, "\n") if next.starts_with(is_letter) => Trailing::Minus,
        (true, _) => Trailing::Unclear,
        _ if beyond.starts_with(is_digit) => Trailing::Link,
        _ if gap == "\n" || figure.contains(['.', ',']) => Trailing::Unclear,
        _ => Trailing::Link,
    }
}

/// Whether `figure` ends with exactly two decimals.
pub fn has_cents(figure: &str) -> bool {
    let (whole, cents) = rsplit_run(figure, is_digit);
    cents.chars().count() == 2
        && whole.strip_suffix(['.', ',']).is_some_and(|whole| whole.ends_with(is_digit))
}
