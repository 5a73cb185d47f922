//! Finds any number of short needles in one pass.
//!
//! From each offset it reads on for as long as a small filter says that some needle begins so. Hits wait until
//! there are many, and are then reported needle by needle. A trie, or reporting each hit at once, would wait for
//! memory at every step once the needles have outgrown the cache.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{SHORT, roll};

const HITS_AT_ONCE: usize = 1 << 17;
const MARKS_PER_WORD: usize = 8;
const FEWEST_WORDS: usize = 64;

/// Two bits for each range of hashes: whether a needle begins with such bytes, and whether one ends there.
struct Filter(Vec<u64>);

const BEGINS: u64 = 1;
const ENDS: u64 = 2;

impl Filter {
    #[inline]
    fn place(&self, hash: u64) -> (usize, u64) {
        ((hash >> 32) as usize & (self.0.len() - 1), (hash >> 59) * 2)
    }

    fn mark(&mut self, hash: u64, bits: u64) {
        let (word, shift) = self.place(hash);
        self.0[word] |= bits << shift;
    }

    /// Many needles begin alike. A filter that is no larger than they need stays in the cache.
    fn shrink(&mut self) {
        let marks: usize = self.0.iter().map(|word| word.count_ones() as usize).sum();
        while self.0.len() > FEWEST_WORDS && marks < MARKS_PER_WORD * self.0.len() / 2 {
            let upper = self.0.split_off(self.0.len() / 2);
            self.0.iter_mut().zip(upper).for_each(|(word, other)| *word |= other);
        }
    }

    #[inline]
    fn bits(&self, hash: u64) -> u64 {
        let (word, shift) = self.place(hash);
        self.0[word] >> shift
    }
}

/// `members` are the indexes of the needles to find, which are all below [`SHORT`].
pub fn scan(haystack: &[u8], members: &[usize], needles: &[&[u8]], found: &mut impl FnMut(usize, usize)) {
    let bytes: usize = members.iter().map(|&index| needles[index].len()).sum();
    let mut filter = Filter(vec![0; (bytes / MARKS_PER_WORD).max(FEWEST_WORDS).next_power_of_two()]);
    let mut by_hash = HashMap::<u64, SmallVec<[usize; 1]>>::with_capacity(members.len());
    for &index in members {
        let mut hash = 1;
        for byte in needles[index] {
            hash = roll(hash, byte);
            filter.mark(hash, BEGINS);
        }
        filter.mark(hash, ENDS);
        by_hash.entry(hash).or_default().push(index);
    }
    filter.shrink();
    let mut waiting: Vec<(u64, usize)> = Vec::new();
    for at in 0..haystack.len() {
        let mut hash = 1;
        for byte in haystack[at..].iter().take(SHORT) {
            hash = roll(hash, byte);
            match filter.bits(hash) & (BEGINS | ENDS) {
                0 => break,
                BEGINS => {}
                _ => waiting.push((hash, at)),
            }
        }
        if waiting.len() >= HITS_AT_ONCE || at + 1 == haystack.len() {
            let hits = waiting.drain(..).filter_map(|(hash, at)| Some((by_hash.get(&hash)?, at)));
            let mut hits =
                Vec::from_iter(hits.flat_map(|(all, at)| all.iter().map(move |&index| (index, at))));
            hits.sort_by_key(|&(index, _)| index);
            hits.dedup();
            hits.retain(|&(index, at)| haystack[at..].starts_with(needles[index]));
            hits.into_iter().for_each(|(index, at)| found(index, at));
        }
    }
}
