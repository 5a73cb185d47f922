//! Finds what a document has in the place of a value or a quote that it lacks.

use std::ops::Range;

use evidence::{Shape, shape};

use crate::record::{Leaf, Record};
use crate::survey::Survey;

/// The letters and digits of a text in lower case, each with its place.
pub type Letters = Vec<(char, u32)>;

/// A longer quote is known by its start.
const MOST_LETTERS: usize = u64::BITS as usize;

impl Survey<'_> {
    /// The value at a label of its field that is spelt most alike, or else any words that differ by a third at most.
    pub fn instead(&self, record: &Record, leaf: &Leaf, quote: &str) -> Option<Range<usize>> {
        let (text, shape) = (self.structure.text(), shape(leaf.value));
        let sought = letters(if quote.is_empty() { leaf.value } else { quote });
        let start = &sought[..sought.len().min(MOST_LETTERS)];
        let at_label = || {
            let slots = self.slots(true).at_own_labels(&self.asker(record, leaf, shape)).into_iter();
            let unlikeness = |bytes: &Range<usize>| nearest(start, &letters(&text[bytes.clone()])).0;
            let best = slots.min_by_key(|(slot, naming)| (unlikeness(&slot.place.bytes), !naming.closeness));
            best.map(|(slot, _)| slot.place.bytes.clone()).filter(|_| quote.is_empty())
        };
        let alike = || {
            let all = self.letters.get_or_init(|| letters(text));
            let (edits, end) = nearest(start, all);
            let first = (end + 1).saturating_sub(start.len());
            let last = all.get((first + sought.len()).min(all.len()).checked_sub(1)?)?.1 as usize;
            let from =
                text[..all.get(first)?.1 as usize].trim_end_matches(|c: char| !c.is_whitespace()).len();
            let to = text[last..].find(char::is_whitespace).map_or(text.len(), |length| last + length);
            (start.len() > 2 && 3 * edits <= start.len()).then_some(from..to)
        };
        if shape == Shape::Words { alike().or_else(at_label) } else { at_label().or_else(alike) }
    }
}

fn letters(text: &str) -> Letters {
    let plain = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
    plain.map(|(at, c)| (c.to_lowercase().next().unwrap_or(c), at as u32)).collect()
}

/// The fewest edits that make `sought` a part of `text`, and the index at which that part ends.
///
/// This is Myers' algorithm. One column of the table of distances is held as two words, whose bits say where the
/// distance goes up and where it goes down from the row above.
fn nearest(sought: &[(char, u32)], text: &[(char, u32)]) -> (usize, usize) {
    let mut places = hashbrown::HashMap::<char, u64>::new();
    sought.iter().enumerate().for_each(|(at, (c, _))| *places.entry(*c).or_default() |= 1 << at);
    let last = 1 << sought.len().saturating_sub(1);
    let (mut up, mut down, mut edits, mut best) = (u64::MAX, 0, sought.len(), (sought.len(), 0));
    for (at, (c, _)) in text.iter().enumerate().filter(|_| !sought.is_empty()) {
        let same = places.get(c).copied().unwrap_or_default();
        let level = ((same & up).wrapping_add(up) ^ up) | same | down;
        let (more, less) = (down | !(level | up), up & level);
        edits = edits + usize::from(more & last != 0) - usize::from(less & last != 0);
        (up, down) = ((less << 1) | !(level | (more << 1)), (more << 1) & level);
        // Of two ends side by side, the later one has a changed last letter and not a missing one.
        if edits < best.0 || edits == best.0 && at == best.1 + 1 {
            best = (edits, at);
        }
    }
    best
}
