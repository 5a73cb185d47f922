//! Finds any number of long needles in one pass.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{BASE, roll};

/// Needles of `width` bytes or up to twice that, indexed by a rolling hash of their first `width`.
///
/// An automaton would need a state for nearly every byte of every quote; this needs two entries a quote.
pub struct Prefixes<'a> {
    width: usize,
    /// One bit for each range of hashes that holds a prefix. It rules out most offsets from the cache.
    filter: Vec<u64>,
    /// The lengths of the needles that begin with a prefix.
    lengths: HashMap<u64, SmallVec<[usize; 2]>>,
    indexes: HashMap<&'a [u8], SmallVec<[usize; 2]>>,
}

impl<'a> Prefixes<'a> {
    pub fn new(width: usize, members: &[usize], needles: &[&'a [u8]]) -> Self {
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

    pub fn scan(&self, haystack: &[u8], found: &mut impl FnMut(usize, usize)) {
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
