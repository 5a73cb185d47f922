//! Finds every occurrence of many byte strings in one, overlapping ones too, in about linear time.

use hashbrown::HashMap;
use memchr::memmem;
use smallvec::SmallVec;

/// From this many needles on, one pass for all of them beats a vectorized pass for each.
const MANY: usize = 128;
/// A needle below this length is cheap enough to compare at every offset.
const LONG: usize = 256;
/// The bytes of a short needle that are searched for; the rest is compared at each hit.
const PROBE: usize = 12;

/// Calls `found` with a needle's index and each of its offsets, those of one needle in rising order.
pub fn find_all(haystack: &[u8], needles: &[&[u8]], mut found: impl FnMut(usize, usize)) {
    let mut by_width: Vec<Vec<usize>> = Vec::new();
    for (index, needle) in needles.iter().enumerate().filter(|(_, needle)| !needle.is_empty()) {
        let class = needle.len().ilog2() as usize;
        if needles.len() < MANY || is_long_and_repetitive(&needle[..1 << class]) {
            occurrences(haystack, needle).for_each(|at| found(index, at));
        } else {
            by_width.resize_with(by_width.len().max(class + 1), Vec::new);
            by_width[class].push(index);
        }
    }
    for (class, members) in by_width.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
        Prefixes::new(1 << class, members, needles).scan(haystack, &mut found);
    }
}

/// The offsets of one needle that is not empty.
pub fn occurrences<'a>(haystack: &'a [u8], needle: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    // Preparing a finder takes longer than most searches, and the longer the more bytes it looks for.
    let probe = if needle.len() < LONG { &needle[..needle.len().min(PROBE)] } else { needle };
    let finder = (haystack.len() >= LONG).then(|| memmem::Finder::new(probe));
    let find = move |mut from: usize| loop {
        let rest = haystack.get(from..)?;
        let at =
            from + finder.as_ref().map_or_else(|| memchr::memchr(*probe.first()?, rest), |f| f.find(rest))?;
        if haystack[at..].starts_with(needle) {
            return Some(at);
        }
        from = at + 1;
    };
    let (mut last, mut period) = (None, None);
    std::iter::from_fn(move || {
        let Some(at) = last else {
            last = find(0);
            return last;
        };
        // In repetitive text the next hit is one period on, and only that many bytes are new.
        let repeats =
            |&step: &usize| haystack[at + needle.len()..].starts_with(&needle[needle.len() - step..]);
        let next = period.filter(repeats).map(|step| at + step).or_else(|| find(at + 1))?;
        period = Some(next - at).filter(|&step| step <= needle.len() / 2);
        last = Some(next);
        last
    })
}

/// Such a prefix could turn up at every offset, and each time cost its whole length to check.
fn is_long_and_repetitive(prefix: &[u8]) -> bool {
    prefix.len() >= LONG && memmem::find(&prefix[1..], &prefix[..prefix.len() / 2]).is_some()
}

/// Needles of `width` bytes or up to twice that, indexed by a rolling hash of their first `width`.
///
/// An automaton would need a state for nearly every byte of every quote; this needs two entries a quote.
struct Prefixes<'a> {
    width: usize,
    /// One bit for each range of hashes that holds a prefix. It rules out most offsets from the cache.
    filter: Vec<u64>,
    /// The lengths of the needles that begin with a prefix.
    lengths: HashMap<u64, SmallVec<[usize; 2]>>,
    indexes: HashMap<&'a [u8], SmallVec<[usize; 2]>>,
}

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

fn roll(hash: u64, byte: &u8) -> u64 {
    hash.wrapping_add(u64::from(*byte)).wrapping_mul(BASE)
}

impl<'a> Prefixes<'a> {
    fn new(width: usize, members: &[usize], needles: &[&'a [u8]]) -> Self {
        let mut prefixes = Self {
            width,
            filter: vec![0; (members.len() / 2).max(64).next_power_of_two()],
            lengths: HashMap::with_capacity(members.len()),
            indexes: HashMap::with_capacity(members.len()),
        };
        for &index in members {
            let needle = needles[index];
            let hash = needle[..width].iter().fold(0, roll);
            let (word, bit) = prefixes.place(hash);
            prefixes.filter[word] |= bit;
            let lengths = prefixes.lengths.entry(hash).or_default();
            if !lengths.contains(&needle.len()) {
                lengths.push(needle.len());
            }
            prefixes.indexes.entry(needle).or_default().push(index);
        }
        prefixes
    }

    fn place(&self, hash: u64) -> (usize, u64) {
        ((hash >> 32) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    fn scan(&self, haystack: &[u8], found: &mut impl FnMut(usize, usize)) {
        let Some((first, rest)) = haystack.split_at_checked(self.width - 1) else { return };
        let weight_of_oldest = (0..self.width).fold(1, |weight: u64, _| weight.wrapping_mul(BASE));
        let mut hash = first.iter().fold(0, roll);
        for (at, (oldest, newest)) in haystack.iter().zip(rest).enumerate() {
            hash = roll(hash, newest);
            let (word, bit) = self.place(hash);
            if self.filter[word] & bit != 0 {
                let lengths = self.lengths.get(&hash).into_iter().flatten();
                let needles = lengths.filter_map(|length| self.indexes.get(haystack.get(at..at + length)?));
                needles.flatten().for_each(|&index| found(index, at));
            }
            hash = hash.wrapping_sub(weight_of_oldest.wrapping_mul(u64::from(*oldest)));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, failure_persistence: None, ..Default::default() })]

        #[test]
        fn few_or_many_needles_find_what_a_plain_scan_finds(
            haystack in "(a|ab|b{1,9}){0,200}",
            needles in prop::collection::vec("(a|ab|b{1,9}){1,6}", 1..2 * MANY),
        ) {
            let needles: Vec<&[u8]> = needles.iter().map(|needle| needle.as_bytes()).collect();
            let mut found = vec![Vec::new(); needles.len()];
            find_all(haystack.as_bytes(), &needles, |index, at| found[index].push(at));
            for (needle, found) in needles.iter().zip(found) {
                let scanned = (0..haystack.len()).filter(|&at| haystack.as_bytes()[at..].starts_with(needle));
                prop_assert_eq!(found, scanned.collect::<Vec<_>>());
            }
        }
    }
}
