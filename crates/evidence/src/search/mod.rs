//! All places of many values in one source: one pass for their texts, one for their figures, and one for their letters.

mod figures;

use std::ops::Range;

pub use self::figures::{Figure, Shape, figures, shape};
use crate::occurrences::Haystack;
use crate::punctuation::Letters;
use crate::quote::{QuoteLevel, is_empty_quote};
use crate::{boundaries, substrings};

/// A value to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sought<'a> {
    /// As it was claimed.
    pub value: &'a str,
    /// Other texts that would stand for it.
    pub spellings: &'a [String],
}

/// Where a value may stand. [`find_value`](crate::find_value) tells in which reading it does, and what speaks against it.
#[derive(Clone, Debug)]
pub struct Place {
    /// In the source.
    pub bytes: Range<usize>,
    /// As if it had been quoted. Another spelling of a number or a date is `Normalized`.
    pub level: QuoteLevel,
    /// Whether it is one of the value's other spellings.
    pub is_alias: bool,
    /// How many places its value has.
    pub count: u32,
}

/// The places of each value, in order. `is_scaled` tells whether a figure at a byte may lack a scale.
///
/// ```
/// use groundrules_evidence::{Sought, find_places};
///
/// let places = find_places("Saw\t$35.00", &[Sought { value: "35", spellings: &[] }], |_| false);
/// assert_eq!(places[0][0].bytes, 5..10);
/// ```
pub fn find_places(source: &str, sought: &[Sought], is_scaled: impl Fn(usize) -> bool) -> Vec<Vec<Place>> {
    let values =
        Vec::from_iter(sought.iter().map(|it| if is_empty_quote(it.value) { "" } else { it.value.trim() }));
    let mut places = vec![Vec::new(); sought.len()];
    let own = values.iter().enumerate().map(|(number, &text)| (text, number, false));
    let aliases = sought
        .iter()
        .enumerate()
        .flat_map(|(number, it)| it.spellings.iter().map(move |spelling| (spelling.trim(), number, true)));
    find_texts(source, &Vec::from_iter(own.chain(aliases)), &mut places);
    let respelt = |bytes| Place { bytes, level: QuoteLevel::Normalized, is_alias: false, count: 0 };
    figures::find(source, &values, is_scaled, |number, bytes| places[number].push(respelt(bytes)));

    let unfound = Vec::from_iter(
        (0..values.len()).filter(|&number| places[number].is_empty() && values[number].len() > 4),
    );
    if !unfound.is_empty() {
        let letters = Letters::of(source, 0..source.len());
        let keys = Vec::from_iter(
            unfound.iter().map(|&number| Letters::of(values[number], 0..values[number].len()).key),
        );
        substrings::find_all(
            letters.key.as_bytes(),
            &Vec::from_iter(keys.iter().map(String::as_bytes)),
            |index, at| {
                let bytes = letters.confirm(values[unfound[index]], at..at + keys[index].len());
                places[unfound[index]].extend(
                    bytes
                        .filter(|bytes| boundaries::is_whole_in(source, &(0..source.len()), bytes))
                        .map(respelt),
                );
            },
        );
    }
    for places in &mut places {
        places.sort_by_key(|place| (place.bytes.start, place.is_alias, place.level));
        places.dedup_by(|later, kept| later.bytes.start < kept.bytes.end);
        let count = crate::span::narrow(places.len());
        places.iter_mut().for_each(|place| place.count = count);
    }
    places
}

/// Each text comes with the number of its value, and whether it is an alias.
fn find_texts(source: &str, texts: &[(&str, usize, bool)], places: &mut [Vec<Place>]) {
    let haystack = Haystack::new(source);
    let mut found = |index: usize, level: QuoteLevel, bytes| {
        let (_, number, is_alias) = texts[index];
        if level <= QuoteLevel::Recased {
            places[number].push(Place {
                bytes,
                level: if is_alias { QuoteLevel::Normalized } else { level },
                is_alias,
                count: 0,
            });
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
