//! Finds unbroken texts in a source, and grades each occurrence. Ellipses are left to `elision`.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::boundaries::Memo;
use crate::fold::{Difference, Folded};
use crate::quote::QuoteLevel;
use crate::substrings;

/// How many candidates that overlap are compared with a quote. More arise only in repetitive
/// text, where comparing them all would take time quadratic in the quote's length.
const MOST_OVERLAPS: usize = 16;

/// The occurrences of one text at its best level, in order.
#[derive(Clone)]
pub struct Found {
    pub level: QuoteLevel,
    pub places: SmallVec<[Range<usize>; 1]>,
}

impl Found {
    pub fn nothing() -> Self {
        Self { level: QuoteLevel::Absent, places: SmallVec::new() }
    }

    fn add(&mut self, level: QuoteLevel, place: Range<usize>) {
        if level < self.level {
            self.level = level;
            self.places.clear();
        }
        if level == self.level {
            self.places.push(place);
        }
    }
}

/// A source, and its normalized form once that is needed.
pub struct Haystack<'a> {
    text: &'a str,
    folded: OnceLock<Folded>,
}

impl<'a> Haystack<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, folded: OnceLock::new() }
    }

    /// Whether three dots follow each other, in any spelling.
    pub fn has_ellipsis(&self) -> bool {
        self.folded().key.contains("...")
    }

    fn folded(&self) -> &Folded {
        self.folded.get_or_init(|| Folded::new(self.text))
    }

    /// The best occurrences of each needle.
    pub fn best(&self, needles: &[&str]) -> Vec<Found> {
        let mut found = vec![Found::nothing(); needles.len()];
        self.verbatim(needles, |index, level, place| found[index].add(level, place));
        let open: Vec<usize> = (0..needles.len()).filter(|&i| found[i].level != QuoteLevel::Exact).collect();
        let open_needles: Vec<&str> = open.iter().map(|&index| needles[index]).collect();
        self.normalized(&open_needles, |index, level, place| found[open[index]].add(level, place));
        open.iter().for_each(|&index| put_in_order(&mut found[index].places));
        found
    }

    /// Calls `found` for the verbatim occurrences of each needle, in order.
    pub fn verbatim(&self, needles: &[&str], mut found: impl FnMut(usize, QuoteLevel, Range<usize>)) {
        let needles: Vec<&[u8]> = needles.iter().map(|needle| needle.as_bytes()).collect();
        let mut memos = vec![Memo::default(); needles.len()];
        substrings::find_all(self.text.as_bytes(), &needles, |index, at| {
            let place = at..at + needles[index].len();
            let whole = memos[index].is_whole(self.text, place.clone());
            found(index, if whole { QuoteLevel::Exact } else { QuoteLevel::Fragment }, place);
        });
    }

    /// Calls `found` for the occurrences of each needle in the normalized source, in order.
    pub fn normalized(&self, needles: &[&str], mut found: impl FnMut(usize, QuoteLevel, Range<usize>)) {
        if needles.is_empty() {
            return;
        }
        let source = self.folded();
        let needles: Vec<Folded> = needles.iter().map(|needle| Folded::new(needle)).collect();
        let keys: Vec<&[u8]> = needles.iter().map(|needle| needle.key.as_bytes()).collect();
        // For each needle, where the first of its overlapping candidates ends, and their number.
        let mut overlaps = vec![(0, 0); keys.len()];
        let mut memos = vec![Memo::default(); needles.len()];
        substrings::find_all(source.key.as_bytes(), &keys, |index, at| {
            let (end, count) = overlaps[index];
            overlaps[index] = if at < end { (end, count + 1) } else { (at + keys[index].len(), 1) };
            if overlaps[index].1 > MOST_OVERLAPS {
                return;
            }
            let Some((place, difference)) = source.confirm(&needles[index], at) else { return };
            let level = match difference {
                _ if place.widened || !memos[index].is_whole(self.text, place.bytes.clone()) => {
                    QuoteLevel::Fragment
                }
                Difference::Typography => QuoteLevel::Normalized,
                Difference::Case => QuoteLevel::Recased,
            };
            found(index, level, place.bytes);
        });
    }
}

/// Sorts places, and leaves one of those that both searches found.
fn put_in_order(places: &mut SmallVec<[Range<usize>; 1]>) {
    places.sort_by_key(|place| (place.start, place.end));
    places.dedup_by_key(|place| place.start);
}

/// The distinct texts, and for each given text its index among them.
pub fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> (Vec<&'a str>, Vec<usize>) {
    let mut seen = HashMap::with_capacity(texts.size_hint().0);
    let mut distinct = Vec::with_capacity(texts.size_hint().0);
    let index_of = |text| {
        *seen.entry(text).or_insert_with(|| {
            distinct.push(text);
            distinct.len() - 1
        })
    };
    let indexes = texts.map(index_of).collect();
    (distinct, indexes)
}
