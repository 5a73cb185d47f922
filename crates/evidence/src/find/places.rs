//! All places of many values in one source, found in one pass for their texts and one for their figures.

use std::cell::OnceCell;
use std::ops::Range;

use hashbrown::HashMap;

use super::lines::Lines;
use super::{Sought, figures};
use crate::locate::Haystack;
use crate::quote::{QuoteLevel, is_empty_quote};
use crate::readings::Reading;
use crate::tokens::{self, Meaning};
use crate::value::find_value;

/// How many places of a value are read closely, in search of one that is beyond doubt.
const MOST_READ: usize = 256;

#[derive(Clone)]
pub struct Place {
    pub bytes: Range<usize>,
    pub line: usize,
    pub level: QuoteLevel,
    /// Whether it is one of the value's other spellings.
    is_alias: bool,
}

struct Value<'a> {
    text: &'a str,
    is_wordy: bool,
    /// In order.
    places: Vec<Place>,
    best: OnceCell<Option<usize>>,
}

/// By the number of each distinct value.
pub struct Places<'a> {
    source: &'a str,
    values: Vec<Value<'a>>,
}

impl<'a> Places<'a> {
    /// Also gives the number of each value that was sought.
    pub fn find<'s: 'a>(
        source: &'a str,
        lines: &Lines,
        sought: impl Iterator<Item = &'a Sought<'s>>,
        orders: &[Reading],
    ) -> (Self, Vec<usize>) {
        let (mut distinct, mut known) = (Vec::new(), HashMap::new());
        let number = |sought: &Sought<'s>| {
            let key = (if is_empty_quote(sought.value) { "" } else { sought.value.trim() }, sought.spellings);
            *known.entry(key).or_insert_with(|| {
                distinct.push(key);
                distinct.len() - 1
            })
        };
        let numbers = sought.map(number).collect();
        let wanted: Vec<_> = distinct.iter().map(|&(text, _)| (text, tokens::of_value(text))).collect();
        let value = |(text, meanings): &(&'a str, Vec<Meaning>)| Value {
            text,
            is_wordy: is_wordy(meanings),
            places: Vec::new(),
            best: OnceCell::new(),
        };
        let mut values: Vec<Value> = wanted.iter().map(value).collect();
        let mut add = |number: usize, level, bytes: Range<usize>, is_alias| {
            values[number].places.push(Place { line: lines.at(bytes.start), bytes, level, is_alias });
        };

        let own = distinct.iter().enumerate().map(|(number, &(text, _))| (text, number, false));
        let aliases = distinct.iter().enumerate().flat_map(|(number, (_, spellings))| {
            spellings.iter().map(move |spelling| (spelling.trim(), number, true))
        });
        find_texts(source, &Vec::from_iter(own.chain(aliases)), &mut add);
        figures::find(source, &wanted, orders, |number, bytes| {
            add(number, QuoteLevel::Normalized, bytes, false)
        });
        for Value { places, .. } in &mut values {
            places.sort_by_key(|place| (place.bytes.start, place.is_alias, place.level));
            places.dedup_by(|later, kept| later.bytes.start < kept.bytes.end);
        }
        (Self { source, values }, numbers)
    }

    pub fn of(&self, value: usize) -> &[Place] {
        &self.values[value].places
    }

    pub fn is_wordy(&self, value: usize) -> bool {
        self.values[value].is_wordy
    }

    /// The first place at the best level, of those that have least against them.
    pub fn best(&self, value: usize) -> Option<&Place> {
        let Value { places, best, .. } = &self.values[value];
        let first = best.get_or_init(|| {
            let mut by_level: Vec<&Place> = places.iter().collect();
            by_level.sort_by_key(|place| (place.is_alias, place.level));
            let chosen = self.plainest(value, by_level.into_iter())?;
            Some(places.partition_point(|place| place.bytes.start < chosen.bytes.start))
        });
        places.get((*first)?)
    }

    /// The first of some places of a value that has least against it: `1,200` before `(1,200)`.
    pub fn plainest<'p>(&self, value: usize, places: impl Iterator<Item = &'p Place>) -> Option<&'p Place> {
        let mut places = places.take(MOST_READ).peekable();
        let mut best: Option<(u8, &Place)> = None;
        while let Some(place) = places.next() {
            if best.is_none() && places.peek().is_none() {
                return Some(place);
            }
            let found = find_value(self.values[value].text, self.source, place.bytes.clone());
            let against = match found.place() {
                _ if found.is_plain() || place.is_alias => return Some(place),
                Some(_) => u8::from(found.drops_brackets),
                None => 2,
            };
            best = best.filter(|&(least, _)| least <= against).or(Some((against, place)));
        }
        best.map(|(_, place)| place)
    }
}

/// Each text comes with the number of its value, and whether it is an alias.
fn find_texts(
    source: &str,
    texts: &[(&str, usize, bool)],
    add: &mut impl FnMut(usize, QuoteLevel, Range<usize>, bool),
) {
    let haystack = Haystack::new(source);
    let mut found = |index: usize, level: QuoteLevel, bytes| {
        let (_, number, is_alias) = texts[index];
        if level <= QuoteLevel::Recased {
            add(number, if is_alias { QuoteLevel::Normalized } else { level }, bytes, is_alias);
        }
    };
    let mut needles: Vec<&str> = texts.iter().map(|&(text, ..)| text).collect();
    haystack.verbatim(&needles, &mut found);
    // The other spellings of a plain number are found among the figures, at far less cost.
    needles
        .iter_mut()
        .filter(|text| text.parse::<f64>().is_ok_and(f64::is_finite))
        .for_each(|text| *text = "");
    haystack.normalized(&needles, found);
}

/// A name or a code is, and `50 mg` is not.
fn is_wordy(value: &[Meaning]) -> bool {
    let letters = |meaning: &Meaning| match meaning {
        Meaning::Text(text) => text.chars().filter(|c| c.is_alphabetic()).count(),
        _ => 0,
    };
    let starts_with_word = value.first().is_some_and(|first| letters(first) > 0);
    starts_with_word || value.iter().map(letters).sum::<usize>() > "days".len()
}
