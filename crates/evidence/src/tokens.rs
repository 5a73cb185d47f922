//! Splits tidied text into words, marks, numbers and dates, each with what it says whatever its spelling.

use std::borrow::Cow;
use std::ops::Range;

use compact_str::CompactString;
use unicode_normalization::UnicodeNormalization;

use super::chars::{in_lower_case, is_dash, is_digit, is_letter, rsplit_run, split_run, strip_any};
use super::date::{self, Order, When};
use super::decimal::Decimal;
use super::{money, number, tidy, units};

/// What a stretch of text says, whatever its spelling.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    Number(Decimal),
    Date(When),
    Text(CompactString),
}

impl Meaning {
    pub fn number(&self) -> Option<&Decimal> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

pub struct Token {
    pub meaning: Meaning,
    pub bytes: Range<usize>,
}

/// What a whole value says.
pub fn of_value(value: &str) -> Vec<Meaning> {
    let tidied = tidy::tidy(value);
    let value = tidied.trim();
    let value = value.strip_prefix('+').filter(|rest| number::starts_amount(rest)).unwrap_or(value);
    let value: Cow<str> = if value.is_ascii() { value.into() } else { value.nfc().collect() };
    // `Python 3.10` is not `Python 3.1`.
    let is_version = |token: &Token| {
        let (word, own) = (
            rsplit_run(value[..token.bytes.start].trim_end_matches(' '), is_letter).1,
            &value[token.bytes.clone()],
        );
        let is_last = token.bytes.end == value.len() && own.contains('.') && !own.contains(',');
        is_last
            && word.starts_with(char::is_uppercase)
            && !money::is_word(word)
            && !(word.len() == 3 && word == word.to_uppercase())
    };
    let meaning = |token: Token| match token.meaning {
        Meaning::Number(_) if is_version(&token) => Meaning::Text(value[token.bytes].into()),
        other => other,
    };
    match date::iso_month(&value) {
        Some(month) => vec![Meaning::Date(month)],
        None => tokens(&value, 0, None).into_iter().map(meaning).collect(),
    }
}

/// The tokens of `text` from `start` on, with dates in this order if one is given.
pub fn tokens(text: &str, start: usize, order: Option<Order>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(4 + (text.len() - start) / 4);
    let (mut rest, mut has_number) = (text[start..].trim_start(), false);
    while !rest.is_empty() {
        let before = &text[..text.len() - rest.len()];
        let after_number = tokens.last().filter(|token| matches!(token.meaning, Meaning::Number(_)));
        if let Some(next) =
            after_number.and_then(|number| skip_joint(&text[..number.bytes.start], before, rest))
        {
            rest = next;
            continue;
        }
        has_number |= after_number.is_some() || before.trim_end().ends_with(is_digit);
        let ordered = order.and_then(|order| date::read_in(order, rest));
        let (currency, meaning, after) = ordered
            .map_or_else(|| read(before, rest, has_number), |(day, rest)| ("", Meaning::Date(day), rest));
        let bytes = before.len()..text.len() - after.len();
        let scaled =
            meaning.number().and_then(|_| money::scaled(rsplit_run(&text[bytes.clone()], is_letter).1));
        let inside = |currency: &str| Token { meaning: Meaning::Text(currency.into()), bytes: bytes.clone() };
        tokens.extend((!currency.is_empty()).then(|| inside(currency)));
        tokens.push(Token { meaning, bytes: bytes.clone() });
        tokens.extend(scaled.map(|(_, currency)| inside(currency)));
        rest = after.trim_start();
    }
    tokens
}

/// Skips what only joins a number to its unit: "30-day" says the same as "thirty day", and `(5)%` has `5%`.
fn skip_joint<'a>(before_number: &str, before: &str, text: &'a str) -> Option<&'a str> {
    let is_unit = |word: &&str| word.starts_with(is_letter) && number::read("", word).is_none();
    let hyphen = text.strip_prefix('-').filter(is_unit).filter(|_| !before.ends_with(char::is_whitespace));
    hyphen.or_else(|| {
        text.strip_prefix(')').filter(|unit| unit.starts_with('%') && before_number.ends_with('('))
    })
}

/// Whether digits after `before` name something, so that `3.10` is not `3.1`.
fn is_name(before: &str) -> bool {
    let labels = ["section", "sections", "clause", "article", "paragraph", "version", "chapter"];
    let (spaced, word) = (before.ends_with(char::is_whitespace), rsplit_run(before.trim_end(), is_letter).1);
    before.trim_end().ends_with('§')
        || labels.iter().any(|label| word.eq_ignore_ascii_case(label))
        || !(spaced || word.is_empty() || money::is_word(word))
}

/// The currency inside the first token of `text`, the token's meaning, and what follows it.
fn read<'a>(before: &str, text: &'a str, has_number: bool) -> (&'a str, Meaning, &'a str) {
    let written = |rest: &str| &text[..text.len() - rest.len()];
    let verbatim = |rest: &str| Meaning::Text(written(rest).into());
    if let Some((when, rest)) = date::read(text) {
        return ("", if when == When::Unclear { verbatim(rest) } else { Meaning::Date(when) }, rest);
    }
    if let Some((currency, number::WrittenNumber { value, rest })) = number::read(before, text) {
        return match value.filter(|_| !(written(rest).contains('.') && is_name(before))) {
            Some(value) => {
                let rest = number::skip_repetition(&value, rest)
                    .filter(|_| !text.starts_with(is_digit))
                    .unwrap_or(rest);
                (currency, Meaning::Number(value), rest)
            }
            None => ("", verbatim(rest), rest),
        };
    }
    if let Some((currency, rest)) = Some(money::split(text))
        .filter(|(currency, rest)| money::is_word(currency) && rest.starts_with(is_digit))
    {
        return ("", Meaning::Text(currency.into()), rest);
    }
    let percent = strip_any(text, &["percent", "per cent", "Prozent"]);
    if let Some(rest) = percent.filter(|rest| !rest.starts_with(is_letter)) {
        return ("", Meaning::Text("%".into()), rest);
    }
    if let Some(rest) = text.strip_prefix(is_dash) {
        return ("", Meaning::Text("-".into()), rest);
    }
    let (word, rest) = split_run(text, is_letter);
    let rest = if word.is_empty() { number::skip_word(text) } else { rest };
    // The letters of `N/A` are no units.
    let is_unit = units::is_symbol(word) && (word.chars().count() > 1 || has_number);
    let keeps_case = word.is_empty() || is_unit || money::is_code(word);
    (
        "",
        if keeps_case { verbatim(rest) } else { Meaning::Text(in_lower_case(word, |word| word.into())) },
        rest,
    )
}
