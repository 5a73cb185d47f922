//! Finds numbers and dates in a whole source by what they mean. Only the text around figures is read.

use std::ops::Range;

use compact_str::{CompactString, ToCompactString};
use hashbrown::HashMap;

use crate::chars::{is_digit, is_unspaced};
use crate::conventions::ORDERS;
use crate::date::{self, When};
use crate::tidy::Window;
use crate::tokens::{self, Meaning, Token, tokens};
use crate::value::find_value;
use crate::{boundaries, clock, marks, tidy, vocabulary};

/// How many bytes before a figure, and after it, may be part of the same value.
const BEFORE: usize = 32;
const AFTER: usize = 48;
/// A stretch is cut at about this length, which bounds the memory of its tokens.
const STRETCH: usize = 4096;

/// What kind of thing a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    /// Perhaps with a currency or a unit.
    Number,
    /// A day or a month, in any order.
    Date,
    /// A name, a code or a phrase.
    Words,
}

/// `50 mg` is a number, and `B-50` is words.
pub fn shape(value: &str) -> Shape {
    let is_plain = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b" .,-".contains(&byte));
    if is_plain && !value.split([' ', '.', ',', '-']).any(vocabulary::is_known) {
        return Shape::Words;
    }
    let (value, meanings) = (value.trim(), tokens::of_value(value));
    let is_day = |(_, order): &(_, _)| {
        date::read_in(*order, value).is_some_and(|(_, rest)| rest.is_empty())
            && !value.bytes().all(|byte| byte.is_ascii_digit())
    };
    let numbers = meanings.iter().filter_map(Meaning::number).count();
    let words = meanings
        .iter()
        .filter(|meaning| matches!(meaning, Meaning::Text(text) if text.contains(char::is_alphanumeric)))
        .count();
    match meanings[..] {
        [Meaning::Date(_)] => Shape::Date,
        _ if ORDERS.iter().any(is_day) || clock::split(value).is_some() => Shape::Date,
        [Meaning::Number(_), ..] if numbers == 1 && words <= 1 => Shape::Number,
        [Meaning::Text(ref sign), Meaning::Number(_), ..]
            if numbers == 1 && words <= usize::from(crate::money::is_word(sign)) =>
        {
            Shape::Number
        }
        _ => Shape::Words,
    }
}

/// A number in digits, or a date.
#[derive(Clone, Debug)]
pub struct Figure {
    /// In the source.
    pub bytes: Range<usize>,
    /// Never [`Shape::Words`].
    pub shape: Shape,
    /// As [`meaning`](crate::meaning) spells it, or as it is written where its order is open.
    pub meaning: String,
}

/// All figures of some bytes of a text that stand whole, in order.
pub fn figures(source: &str, bytes: Range<usize>) -> Vec<Figure> {
    let window = tidy::window(source, bytes);
    let (text, mut figures, mut done) = (&*window.text, Vec::new(), 0);
    for token in tokens(&text[..window.bytes.end], window.bytes.start, None) {
        let rest = &text[token.bytes.start..window.bytes.end];
        let is_parted =
            || rest.starts_with(is_digit) && rest.trim_start_matches(is_digit).starts_with(['/', '.', '-']);
        let day = || ORDERS.iter().filter(|_| is_parted()).find_map(|(_, order)| date::read_in(*order, rest));
        let (shape, meaning, end) = match token.meaning {
            _ if token.bytes.start < done => continue,
            Meaning::Date(When::Day(day) | When::Month(day)) => {
                (Shape::Date, day.to_string(), token.bytes.end)
            }
            _ if let Some((_, after)) = day() => {
                (Shape::Date, rest[..rest.len() - after.len()].to_owned(), window.bytes.end - after.len())
            }
            Meaning::Number(number) if text[token.bytes.clone()].contains(is_digit) => {
                (Shape::Number, number.to_string(), token.bytes.end)
            }
            _ => continue,
        };
        done = end;
        if boundaries::is_whole_in(text, &window.bytes, &(token.bytes.start..end)) {
            figures.push(Figure { bytes: window.origin(token.bytes.start..end), shape, meaning });
        }
    }
    figures
}

/// Tokens that would give a value.
struct Pattern {
    value: usize,
    meanings: Vec<Meaning>,
    /// Which of them is the first number or date.
    figure: usize,
    /// The value goes on with a time of day.
    has_time: bool,
}

/// Calls `found` with the number of a value and each of its places. A place may come twice.
pub fn find(
    source: &str,
    values: &[&str],
    is_scaled: impl Fn(usize) -> bool,
    mut found: impl FnMut(usize, Range<usize>),
) {
    let patterns = patterns(values);
    let has_days = patterns
        .values()
        .flatten()
        .any(|pattern| matches!(pattern.meanings[..], [Meaning::Date(When::Day(_))]));
    for stretch in if patterns.is_empty() { Vec::new() } else { stretches(source) } {
        let window = tidy::window(source, stretch);
        let Window { text, bytes: inside, .. } = &window;
        let read = tokens(&text[..inside.end], inside.start, None);
        let mut try_pattern = |pattern: &Pattern, run: &[Token]| {
            let (Some(first), Some(last)) = (run.first(), run.last()) else { return };
            let is_rest_alike = run
                .iter()
                .zip(&pattern.meanings)
                .enumerate()
                .all(|(at, (token, meaning))| at == pattern.figure || token.meaning == *meaning);
            let (own, written) = (&pattern.meanings[pattern.figure], &run[pattern.figure]);
            let mut bytes = window.origin(first.bytes.start..last.bytes.end);
            let may_be_shifted = || {
                let shift = own
                    .number()
                    .zip(written.meaning.number())
                    .and_then(|(own, written)| own.shift_from(written));
                shift.is_some_and(|shift| {
                    marks::ways(&text[written.bytes.clone()], shift)
                        .any(|(_, power)| power == 0 || is_scaled(bytes.start))
                })
            };
            let is_plain = *own == written.meaning && !pattern.has_time;
            if !is_rest_alike
                || !(*own == written.meaning || may_be_shifted())
                || !boundaries::is_whole_in(text, &(0..text.len()), &(first.bytes.start..last.bytes.end))
            {
                return;
            }
            if pattern.has_time {
                bytes.end = clock::after_day(&source[bytes.end..])
                    .map_or(bytes.end, |(_, rest)| source.len() - rest.len());
            }
            if is_plain || find_value(values[pattern.value], source, bytes.clone()).place().is_some() {
                found(pattern.value, bytes);
            }
        };
        let starting_with =
            |meaning: &Meaning| key(meaning).and_then(|key| patterns.get(&key)).into_iter().flatten();
        for (index, token) in read.iter().enumerate() {
            for pattern in starting_with(&token.meaning) {
                let run = index
                    .checked_sub(pattern.figure)
                    .and_then(|start| read[start..].get(..pattern.meanings.len()));
                try_pattern(pattern, run.unwrap_or_default());
            }
            let rest = &text[token.bytes.start..];
            let may_be_date =
                has_days && rest.chars().take("September 1".len()).any(is_digit) && date::may_start(rest);
            for (day, after) in
                ORDERS.iter().filter(|_| may_be_date).filter_map(|&(_, order)| date::read_in(order, rest))
            {
                let day = [Token {
                    meaning: Meaning::Date(day),
                    bytes: token.bytes.start..inside.end.min(text.len() - after.len()),
                }];
                let alone = starting_with(&day[0].meaning).filter(|pattern| pattern.meanings.len() == 1);
                alone.for_each(|pattern| try_pattern(pattern, &day));
            }
        }
    }
}

/// By the key of their first figure.
fn patterns(values: &[&str]) -> HashMap<CompactString, Vec<Pattern>> {
    let mut patterns: HashMap<CompactString, Vec<Pattern>> = HashMap::new();
    for (value, text) in values.iter().enumerate() {
        let day = clock::split(text).map(|(day, _)| day);
        let meanings = tokens::of_value(day.unwrap_or(text));
        if let Some((figure, key)) =
            meanings.iter().enumerate().find_map(|(at, meaning)| Some((at, key(meaning)?)))
        {
            patterns.entry(key).or_default().push(Pattern {
                value,
                meanings,
                figure,
                has_time: day.is_some(),
            });
        }
    }
    patterns
}

/// That of a number is its digits, since a sign or a scale may stand elsewhere.
fn key(meaning: &Meaning) -> Option<CompactString> {
    match meaning {
        Meaning::Number(number) => Some(number.size().1.into()),
        Meaning::Date(When::Day(day) | When::Month(day)) => Some(day.to_compact_string()),
        _ => None,
    }
}

/// Ranges that hold each figure with the words around it. Where figures are dense, they overlap.
fn stretches(source: &str) -> Vec<Range<usize>> {
    let is_gap = |c: char| c.is_whitespace() || "。，、".contains(c);
    let (mut stretches, mut at) = (Vec::<Range<usize>>::new(), 0);
    for word in source.split_inclusive(|c: char| !c.is_alphanumeric() || is_unspaced(c)) {
        let start = at;
        at += word.len();
        let letters = word.trim_end_matches(|c: char| !c.is_alphabetic());
        if !word.contains(|c: char| c.is_numeric() || is_unspaced(c)) && !vocabulary::is_known(letters) {
            continue;
        }
        let (from, to) = (start.saturating_sub(BEFORE), source.ceil_char_boundary(at + AFTER));
        match stretches.last_mut() {
            Some(last) if from <= last.end && last.len() < STRETCH => last.end = to,
            _ => stretches.push(source.floor_char_boundary(from)..to),
        }
    }
    // No stretch may cut a number, unless it is longer than any that we read.
    for Range { start, end } in &mut stretches {
        let (before, after) = (
            source.floor_char_boundary(start.saturating_sub(AFTER)),
            source.ceil_char_boundary(*end + AFTER),
        );
        *start = source[before..*start]
            .rfind(is_gap)
            .map_or(before, |gap| source.ceil_char_boundary(before + gap + 1));
        *end = source[*end..after].find(is_gap).map_or(after, |gap| *end + gap);
    }
    stretches
}
