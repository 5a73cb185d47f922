//! Distinct texts in one buffer, numbered in the order in which they came.

use std::hint::black_box;

/// How many texts are looked for together.
pub const BLOCK: usize = 128;

/// A hash, and one more than its text's number. Zero marks a free slot.
type Slot = (u32, u32);

#[derive(Clone, Debug)]
pub struct Texts {
    all: String,
    /// Text `n` is `all[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    /// Searched from a hash's own place onwards. The hash is kept, so that growing reads no text.
    slots: Vec<Slot>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { all: String::new(), bounds: vec![0], slots: vec![(0, 0); 16] }
    }
}

impl Texts {
    #[inline]
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn bytes(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &str {
        &self.all[self.bounds[number]..self.bounds[number + 1]]
    }

    #[inline]
    pub fn find(&self, text: &str, hash: u32) -> Option<usize> {
        self.candidates(hash).find(|&number| self.get(number) == text)
    }

    /// Adds a text that is not there, and gives its number.
    pub fn add(&mut self, text: &str, hash: u32) -> usize {
        self.all.push_str(text);
        self.bounds.push(self.all.len());
        if 3 * self.count() > 2 * self.slots.len() {
            let larger = vec![(0, 0); 2 * self.slots.len()];
            let taken = std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1 != 0);
            taken.for_each(|slot| self.place(slot));
        }
        self.place((hash, self.count() as u32));
        self.count() - 1
    }

    /// [`find`](Self::find) for a block of texts. One search waits for memory three times in a row; each of
    /// these loops waits once for all.
    pub fn find_block(&self, texts: &[&str], hashes: &[u32]) -> [Option<u32>; BLOCK] {
        self.warm(hashes.iter().copied());
        let (mut numbers, mut places) = ([None; BLOCK], [(0, 0); BLOCK]);
        for (number, &hash) in numbers.iter_mut().zip(hashes) {
            *number = self.candidates(hash).next().map(|number| number as u32);
        }
        for (place, number) in places.iter_mut().zip(&numbers[..texts.len()]) {
            let number = number.unwrap_or(0) as usize;
            *place = (self.bounds[number], self.bounds[self.count().min(number + 1)]);
        }
        let all = self.all.as_bytes();
        black_box(places[..texts.len()].iter().fold(0, |seen, place| seen ^ all.get(place.0).unwrap_or(&0)));
        for (nth, (text, (start, end))) in texts.iter().zip(places).enumerate() {
            if numbers[nth].is_some() && all[start..end] != *text.as_bytes() {
                numbers[nth] = self.find(text, hashes[nth]).map(|number| number as u32);
            }
        }
        numbers
    }

    /// Pulls the slots of these hashes into the cache.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u32>) {
        black_box(hashes.fold(0, |seen, hash| seen ^ self.slots[self.home(hash)].1));
    }

    /// The numbers of the texts with this hash.
    #[inline]
    fn candidates(&self, hash: u32) -> impl Iterator<Item = usize> {
        let mut at = self.home(hash);
        std::iter::from_fn(move || {
            loop {
                let (other, number) = self.slots[at];
                at = (at + 1) & (self.slots.len() - 1);
                if number == 0 || other == hash {
                    return (number as usize).checked_sub(1);
                }
            }
        })
    }

    fn place(&mut self, slot: Slot) {
        let mut at = self.home(slot.0);
        while self.slots[at].1 != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = slot;
    }

    /// From the top bits, so that growing walks through the new slots in order.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }
}
