//! Recognizes the ways of writing a currency beside an amount. It converts nothing.

use super::chars::{NO_BREAK_SPACE, is_currency, is_letter, rsplit_run, split_run};

/// What may stand between a currency and its amount. A table puts the two into cells of their own.
const GAPS: [char; 3] = [' ', NO_BREAK_SPACE, '\t'];

/// Letters that stand for a currency wherever they meet a number.
pub fn is_code(word: &str) -> bool {
    matches!(word, "USD" | "EUR" | "GBP" | "CHF" | "JPY" | "CNY" | "RMB" | "INR" | "CAD" | "AUD" | "NZD")
        || matches!(word, "HKD" | "SGD" | "SEK" | "NOK" | "DKK" | "PLN" | "BRL" | "MXN" | "ZAR" | "CZK")
        || matches!(word, "KRW" | "MYR" | "IDR" | "THB" | "VND" | "TWD" | "HUF" | "AED" | "SAR" | "ILS")
        || matches!(word, "NGN" | "KES" | "EGP" | "PKR" | "UAH" | "Rs" | "RM" | "Rp")
}

/// A code, or an abbreviation that may also be something else.
pub fn is_word(word: &str) -> bool {
    is_code(word)
        || matches!(word, "kr" | "Kr" | "Fr" | "SFr" | "zł" | "Kč" | "Ft" | "TL" | "lei" | "Ksh" | "KSh")
        || matches!(word, "Tk" | "Php" | "PHP" | "RS" | "Dh" | "DM" | "RUB" | "TRY" | "руб" | "грн")
}

/// The power of ten and the currency of a word such as `TEUR`, `MSEK` or `mkr`.
pub fn scaled(word: &str) -> Option<(i64, &str)> {
    let (power, currency) = match word.as_bytes() {
        _ if !(3..=5).contains(&word.len()) => return None,
        [b'M' | b'm', b'd', ..] => (9, &word[2..]),
        [b'T' | b't' | b'K' | b'k', ..] => (3, &word[1..]),
        [b'M' | b'm', ..] => (6, &word[1..]),
        [b'B', ..] => (9, &word[1..]),
        _ => return None,
    };
    (currency.len() == 3 && is_code(currency) || matches!(currency, "kr" | "€")).then_some((power, currency))
}

/// The word at the start of `text` with the currency sign that ends it, if any; and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let rest = split_run(text, is_letter).1;
    text.split_at(text.len() - rest.strip_prefix(is_currency).unwrap_or(rest).len())
}

/// A leading `$`, `US$`, `USD` or `Rs.`, and what follows it and its gap.
pub fn split(text: &str) -> (&str, &str) {
    let (word, rest) = split_run(text, is_letter);
    let (currency, rest) = match rest.strip_prefix(is_currency) {
        Some(rest) if word.is_empty() || is_country(word) => (&text[..text.len() - rest.len()], rest),
        _ if is_word(word) => (word, rest.strip_prefix('.').filter(|_| !is_capitals(word)).unwrap_or(rest)),
        _ => return ("", text),
    };
    (currency, rest.strip_prefix(GAPS).unwrap_or(rest))
}

/// What precedes the currency that `text` ends with, and that currency without its gap.
pub fn rsplit(text: &str) -> (&str, &str) {
    let ungapped = text.strip_suffix(GAPS).unwrap_or(text);
    if let Some(before) = ungapped.strip_suffix(is_currency) {
        let (earlier, word) = rsplit_run(before, is_letter);
        return ungapped.split_at(if is_country(word) { earlier.len() } else { before.len() });
    }
    Some(rsplit_run(ungapped.strip_suffix('.').unwrap_or(ungapped), is_letter))
        .filter(|(_, word)| is_word(word) && !(is_capitals(word) && ungapped.ends_with('.')))
        .unwrap_or((text, ""))
}

/// The currency that follows an amount, and the rest.
pub fn split_after(text: &str) -> (&str, &str) {
    let ungapped = text.strip_prefix([' ', NO_BREAK_SPACE]).unwrap_or(text);
    match split(ungapped).0 {
        "" => ("", text),
        currency => (currency, &ungapped[currency.len()..]),
    }
}

/// Whether the letters that end `left` make another currency of the sign that starts `right`: `HK$`.
pub fn is_foreign(left: &str, right: &str) -> bool {
    let (word, sign) = (rsplit_run(left, is_letter).1, right.chars().next().filter(|&c| is_currency(c)));
    let is_usual = matches!((word, sign), ("US" | "USD", Some('$')) | ("GB" | "UK" | "GBP", Some('£')));
    sign.is_some_and(|sign| sign != '€') && is_country(word) && !is_usual
}

pub fn is_rupee(currency: &str) -> bool {
    matches!(currency, "₹" | "₨" | "Rs" | "RS" | "INR" | "PKR" | "Tk")
}

/// Whether the countries that pay in this currency group thousands with a point.
pub fn groups_with_points(currency: &str) -> bool {
    matches!(currency, "€" | "EUR" | "R$" | "BRL" | "Rp" | "IDR" | "kr" | "Kr" | "DKK" | "NOK" | "SEK")
        || matches!(currency, "₺" | "TL" | "TRY" | "₫" | "VND" | "DM" | "lei" | "zł" | "Kč" | "Ft")
}

fn is_country(word: &str) -> bool {
    word.len() <= 3 && word.starts_with(|c: char| c.is_ascii_uppercase())
}

fn is_capitals(word: &str) -> bool {
    word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase())
}
