//! Finds numbers and dates in a whole source by what they mean. Only the text around figures is read.

use std::ops::Range;

use hashbrown::HashMap;

use crate::chars::{is_digit, is_unspaced};
use crate::date::{self, Order, When};
use crate::decimal::Decimal;
use crate::readings::Reading;
use crate::tokens::{Meaning, Token, tokens};
use crate::value::find_value;
use crate::{boundaries, tidy, vocabulary};

/// How many bytes before a figure, and after it, may be part of the same value.
const BEFORE: usize = 32;
const AFTER: usize = 48;
/// A stretch is cut at about this length, since each place in it is traced from its start.
const STRETCH: usize = 512;

const ORDERS: [(Reading, Order); 3] =
    [(Reading::Dmy, Order::Dmy), (Reading::Mdy, Order::Mdy), (Reading::Ymd, Order::Ymd)];

/// Tokens that would give a value.
struct Pattern {
    value: usize,
    meanings: Vec<Meaning>,
    /// Which of them is the first number or date.
    figure: usize,
    /// Whether they give it only in some [`Reading`], as `1,200` gives -1200 where it is in brackets.
    is_conditional: bool,
}

/// Calls `found` with the number of a value and each of its places. A place may come twice.
pub fn find(
    source: &str,
    values: &[(&str, Vec<Meaning>)],
    orders: &[Reading],
    mut found: impl FnMut(usize, Range<usize>),
) {
    let patterns = patterns(values);
    let has_days = values.iter().any(|(_, meanings)| matches!(meanings[..], [Meaning::Date(When::Day(_))]));
    let allowed =
        ORDERS.iter().filter(|(reading, _)| has_days && (orders.is_empty() || orders.contains(reading)));
    let allowed: Vec<Order> = allowed.map(|&(_, order)| order).collect();
    for stretch in if patterns.is_empty() { Vec::new() } else { stretches(source) } {
        let (text, inside) = tidy::window(source, stretch.clone());
        let (original, read) = (&source[stretch.clone()], tokens(&text[..inside.end], inside.start, None));
        let is_untouched = text[inside.clone()] == *original;
        let mut try_pattern = |pattern: &Pattern, run: &[Token]| {
            let (Some(first), Some(last)) = (run.first(), run.last()) else { return };
            if run.iter().map(|token| &token.meaning).ne(&pattern.meanings)
                || !boundaries::is_whole_in(&text, &(0..text.len()), &(first.bytes.start..last.bytes.end))
            {
                return;
            }
            let origin =
                |at: usize| stretch.start + if is_untouched { at } else { tidy::origin(original, at) };
            let bytes = origin(first.bytes.start - inside.start)..origin(last.bytes.end - inside.start);
            if !pattern.is_conditional
                || find_value(values[pattern.value].0, source, bytes.clone()).place().is_some()
            {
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
            let may_be_date = rest.chars().take("September 1".len()).any(is_digit);
            for (day, after) in
                allowed.iter().filter(|_| may_be_date).filter_map(|&order| date::read_in(order, rest))
            {
                let day = [Token {
                    meaning: Meaning::Date(day),
                    bytes: token.bytes.start..inside.end.min(text.len() - after.len()),
                }];
                starting_with(&day[0].meaning).for_each(|pattern| try_pattern(pattern, &day));
            }
        }
    }
}

/// By the key of their first figure.
fn patterns(values: &[(&str, Vec<Meaning>)]) -> HashMap<String, Vec<Pattern>> {
    let mut patterns: HashMap<String, Vec<Pattern>> = HashMap::new();
    for (value, (_, meanings)) in values.iter().enumerate() {
        let Some(figure) = meanings.iter().position(|meaning| key(meaning).is_some()) else { continue };
        let mut add = |meaning: Meaning, is_conditional| {
            let mut meanings = meanings.clone();
            let same_key = patterns.entry(key(&meaning).unwrap_or_default()).or_default();
            meanings[figure] = meaning;
            same_key.push(Pattern { value, meanings, figure, is_conditional });
        };
        add(meanings[figure].clone(), false);
        if let Meaning::Number(number) = &meanings[figure] {
            let unsigned = number.is_negative().then(|| number.clone().negated());
            let pointed =
                (number.size() >= Decimal::whole(1000).size()).then(|| number.clone().times_ten_to(-3));
            unsigned.into_iter().chain(pointed).for_each(|other| add(Meaning::Number(other), true));
        }
    }
    patterns
}

fn key(meaning: &Meaning) -> Option<String> {
    match meaning {
        Meaning::Number(number) => Some(number.to_string()),
        Meaning::Date(When::Day(day) | When::Month(day)) => Some(day.to_string()),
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
