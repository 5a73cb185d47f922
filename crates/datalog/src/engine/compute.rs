//! Computes the language's functions and predicates. Nothing here rounds or overflows in silence.

use std::borrow::Cow;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};
use smallvec::{SmallVec, smallvec};

use super::calendar;
use crate::check::{Function, Predicate, Test};
use crate::value::{Datum, NotANumber, parse_number, parse_time};

/// A quotient is rounded to this many places, which leaves it room to be multiplied exactly.
const QUOTIENT_PLACES: u32 = 12;
const MAX_TEXT_BYTES: usize = 256 << 20;

/// Why a value could not be computed.
pub type Fault = &'static str;

pub const WRONG_TYPE: Fault = "an argument of the wrong type";
const TOO_MANY_DIGITS: Fault = "a number of more than 28 digits";
const TOO_LONG: Fault = "a text of more than 256 MiB";

pub fn call(function: Function, arguments: &[Datum]) -> Result<Datum<'static>, Fault> {
    use Datum::{Number, Text, Time};
    let text = |text: String| Text(Cow::Owned(text));
    Ok(match (function, arguments) {
        (Function::Add, [Number(a), Number(b)]) => Number(add(*a, *b)?),
        (Function::Subtract, [Number(a), Number(b)]) => Number(add(*a, -*b)?),
        (Function::Multiply, [Number(a), Number(b)]) => Number(multiply(*a, *b)?),
        (Function::Divide, [Number(a), Number(b)]) => Number(divide(*a, *b)?),
        (Function::Remainder, [Number(a), Number(b)]) => Number(remainder(*a, *b)?),
        (Function::Div, [Number(a), Number(b)]) => Number(divide(add(*a, -remainder(*a, *b)?)?, *b)?),
        (Function::Min, [a, b]) => a.min(b).owned(),
        (Function::Max, [a, b]) => a.max(b).owned(),
        (Function::Fixed, [Number(a), Number(places)]) => text(fixed(*a, *places)?),
        (Function::Abs, [Number(a)]) => Number(a.abs()),
        (Function::Floor, [Number(a)]) => Number(a.floor()),
        (Function::Round, [Number(a)]) => {
            Number(a.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero))
        }
        (Function::Lower, [Text(a)]) => text(a.to_lowercase()),
        (Function::Upper, [Text(a)]) => text(a.to_uppercase()),
        (Function::Trim, [Text(a)]) => text(a.trim().to_owned()),
        (Function::Squeeze, [Text(a)]) => text(a.split_whitespace().collect::<Vec<_>>().join(" ")),
        (Function::Hosted(hosted), [Text(a)]) => text((hosted.compute)(a)),
        (Function::Length, [Text(a)]) => Number(a.chars().count().into()),
        (Function::Replace, [Text(all), Text(old), Text(new)]) => text(replace(all, old, new)?),
        (Function::Substring, [Text(all), Number(start), Number(end)]) => {
            let (start, end) = start.to_usize().zip(end.to_usize()).ok_or("an offset out of range")?;
            text(all.chars().take(end).skip(start).collect())
        }
        (Function::Concat | Function::Text, parts) => text(join(parts.iter().cloned(), "")?),
        (_, [Time(_), ..]) => calendar::call(function, arguments)?,
        _ => return Err(WRONG_TYPE),
    })
}

pub fn join<'a>(parts: impl Iterator<Item = Datum<'a>>, separator: &str) -> Result<String, Fault> {
    let parts: Vec<Cow<str>> = parts.map(Datum::into_text).collect();
    let bytes: usize = parts.iter().map(|part| part.len() + separator.len()).sum();
    (bytes <= MAX_TEXT_BYTES).then(|| parts.join(separator)).ok_or(TOO_LONG)
}

pub fn divide(a: Decimal, b: Decimal) -> Result<Decimal, Fault> {
    Ok(a.checked_div(divisor(b)?).ok_or(TOO_MANY_DIGITS)?.round_dp(QUOTIENT_PLACES))
}

fn remainder(a: Decimal, b: Decimal) -> Result<Decimal, Fault> {
    a.checked_rem(divisor(b)?).ok_or(TOO_MANY_DIGITS)
}

fn divisor(number: Decimal) -> Result<Decimal, Fault> {
    if number.is_zero() { Err("division by zero") } else { Ok(number) }
}

fn fixed(number: Decimal, places: Decimal) -> Result<String, Fault> {
    let places =
        places.to_u32().filter(|&places| places <= Decimal::MAX_SCALE).ok_or("places out of range")?;
    let rounded = number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize();
    let point = if rounded.scale() == 0 && places > 0 { "." } else { "" };
    Ok(format!("{rounded}{point}{}", "0".repeat((places - rounded.scale()) as usize)))
}

/// The decimal library drops places to make room, which shows in the result's scale.
pub fn add(a: Decimal, b: Decimal) -> Result<Decimal, Fault> {
    let (a, b) = (a.normalize(), b.normalize());
    a.checked_add(b)
        .filter(|sum| sum.is_zero() || sum.scale() == a.scale().max(b.scale()))
        .ok_or(TOO_MANY_DIGITS)
}

fn multiply(a: Decimal, b: Decimal) -> Result<Decimal, Fault> {
    let (a, b) = (a.normalize(), b.normalize());
    let is_exact = |product: &Decimal| a.is_zero() || b.is_zero() || product.scale() == a.scale() + b.scale();
    a.checked_mul(b).filter(is_exact).ok_or(TOO_MANY_DIGITS)
}

fn replace(all: &str, old: &str, new: &str) -> Result<String, Fault> {
    if old.is_empty() {
        return Ok(all.to_owned());
    }
    let added = all.matches(old).count().saturating_mul(new.len());
    (all.len().saturating_add(added) <= MAX_TEXT_BYTES).then(|| all.replace(old, new)).ok_or(TOO_LONG)
}

pub type Outputs<'a> = SmallVec<[Datum<'a>; 2]>;

/// The output columns of each row that a predicate has for these inputs.
pub fn rows<'a>(
    predicate: &Predicate,
    text: &'a str,
    part: &str,
) -> Result<SmallVec<[Outputs<'a>; 1]>, Fault> {
    let one = |datum: Option<Datum<'a>>| datum.map(|datum| smallvec![datum]).into_iter().collect();
    let test = |holds: bool| holds.then(SmallVec::new).into_iter().collect();
    let is_listed = predicate.test.takes_pattern() && predicate.pattern.is_none();
    let listed = is_listed.then(|| predicate.listed(part).ok_or(WRONG_TYPE)).transpose()?;
    let pattern = predicate.pattern.as_ref().or(listed.as_deref());
    Ok(match predicate.test {
        Test::Number | Test::Integer => match parse_number(text) {
            Ok(number) => {
                one((predicate.test == Test::Number || number.is_integer()).then_some(Datum::Number(number)))
            }
            Err(NotANumber::NotPlain) => one(None),
            Err(NotANumber::TooManyDigits) => return Err(TOO_MANY_DIGITS),
        },
        Test::Time => one(parse_time(text).map(Datum::Time)),
        Test::Contains => test(text.contains(part)),
        Test::ContainsWord => test(contains_word(text, part)),
        Test::StartsWith => test(text.starts_with(part)),
        Test::EndsWith => test(text.ends_with(part)),
        Test::Matches => test(pattern.is_some_and(|pattern| pattern.is_match(text))),
        Test::Captures => {
            let found = pattern.into_iter().flat_map(|pattern| pattern.captures_iter(text));
            let column = |group: Option<regex::Match<'a>>| {
                Datum::Text(group.map_or("", |group| group.as_str()).into())
            };
            // A table's pattern may have any number of groups.
            found
                .map(|groups| {
                    [0, groups.len().min(2) - 1].into_iter().map(|nth| column(groups.get(nth))).collect()
                })
                .collect()
        }
    })
}

/// Whether `word` occurs with no letter or digit joined to it. Letters without case, such as
/// Chinese ones, join nothing, since their scripts often have no spaces.
fn contains_word(text: &str, word: &str) -> bool {
    let joins = |letter: char| letter.is_lowercase() || letter.is_uppercase() || letter.is_ascii_digit();
    // Occurrences may overlap, so each search starts one character after the last one's start.
    let after = |&start: &usize| {
        let from = text.ceil_char_boundary(start + 1);
        text[from..].find(word).map(|offset| from + offset)
    };
    !word.is_empty()
        && std::iter::successors(text.find(word), after).any(|start| {
            let is_joined_before = word.starts_with(joins) && text[..start].ends_with(joins);
            let is_joined_after = word.ends_with(joins) && text[start + word.len()..].starts_with(joins);
            !is_joined_before && !is_joined_after
        })
}
