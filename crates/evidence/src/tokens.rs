//! Splits tidied text into words, marks, numbers and dates, each with what it says whatever its spelling.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::chars::{is_dash, is_letter, split_run, strip_any};
use super::date::{self, When};
use super::decimal::Decimal;
use super::{number, tidy, units};

pub fn prepare(text: &str) -> String {
    let tidied = tidy::tidy(text);
    let text = tidied.trim();
    text.strip_prefix('+').filter(|unsigned| number::starts_amount(unsigned)).unwrap_or(text).nfc().collect()
}

/// What a stretch of text says, whatever its spelling.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    Number(Decimal),
    Date(When),
    Text(String),
}

pub struct Token {
    pub meaning: Meaning,
    pub bytes: Range<usize>,
}

/// What a whole value says.
pub fn of_value(value: &str) -> Vec<Meaning> {
    let value = prepare(value);
    match date::iso_month(&value) {
        Some(month) => vec![Meaning::Date(month)],
        None => tokens(&value).into_iter().map(|token| token.meaning).collect(),
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let after_number = matches!(tokens.last(), Some(Token { meaning: Meaning::Number(_), .. }));
        // "30-day" says the same as "thirty day".
        if let Some(word) = rest.strip_prefix('-').filter(|word| after_number && word.starts_with(is_letter))
            && text[..start].ends_with(|c: char| !c.is_whitespace())
            && number::read("", word).is_none()
        {
            rest = word;
            continue;
        }
        let (currency, meaning, after) = read(&text[..start], rest);
        let bytes = start..text.len() - after.len();
        if !currency.is_empty() {
            tokens.push(Token { meaning: Meaning::Text(currency.to_owned()), bytes: bytes.clone() });
        }
        tokens.push(Token { meaning, bytes });
        rest = after.trim_start();
    }
    tokens
}

/// The currency inside the first token of `text`, the token's meaning, and what follows it.
fn read<'a>(before: &str, text: &'a str) -> (&'a str, Meaning, &'a str) {
    let verbatim = |rest: &str| Meaning::Text(text[..text.len() - rest.len()].to_owned());
    if let Some((when, rest)) = date::read(text) {
        return ("", if when == When::Unclear { verbatim(rest) } else { Meaning::Date(when) }, rest);
    }
    if let Some((currency, number::Reading { value, rest })) = number::read(before, text) {
        return match value {
            Some(value) => {
                let rest = skip_repetition(&value, rest).unwrap_or(rest);
                (currency, Meaning::Number(value), rest)
            }
            None => ("", verbatim(rest), rest),
        };
    }
    let percent = strip_any(text, &["percent", "per cent", "Prozent"]);
    if let Some(rest) = percent.filter(|rest| !rest.starts_with(is_letter)) {
        return ("", Meaning::Text("%".to_owned()), rest);
    }
    if let Some(rest) = text.strip_prefix(is_dash) {
        return ("", Meaning::Text("-".to_owned()), rest);
    }
    let (word, rest) = (split_run(text, is_letter).0, number::skip_word(text));
    let keeps_case = word.is_empty() || units::is_symbol(word) || units::is_currency_code(word);
    ("", if keeps_case { verbatim(rest) } else { Meaning::Text(word.to_lowercase()) }, rest)
}

/// What follows the brackets in "thirty (30) days", if they hold the same number again.
fn skip_repetition<'a>(value: &Decimal, text: &'a str) -> Option<&'a str> {
    let (_, again) = number::read("(", text.trim_start().strip_prefix('(')?)?;
    again.rest.strip_prefix(')').filter(|_| again.value.as_ref() == Some(value))
}
