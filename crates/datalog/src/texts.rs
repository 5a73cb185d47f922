//! Distinct texts in one buffer, numbered in the order in which they came.

use std::hint::black_box;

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

    /// Pulls into the cache what finding these will read. One search waits for memory three times in a row;
    /// each of these loops waits once for all.
    pub fn warm(&self, hashes: &[u32]) {
        black_box(hashes.iter().fold(0, |seen, &hash| seen ^ self.slots[self.home(hash)].1));
        let mut places: Vec<usize> = hashes.iter().filter_map(|&hash| self.candidates(hash).next()).collect();
        places.iter_mut().for_each(|place| *place = self.bounds[*place]);
        black_box(places.iter().fold(0, |seen, &start| seen ^ self.all.as_bytes().get(start).unwrap_or(&0)));
    }

    /// The numbers of the texts with this hash.
    #[inline]
    fn candidates(&self, hash: u32) -> impl Iterator<Item = usize> {
        let slots = (self.home(hash)..).map(|at| self.slots[at & (self.slots.len() - 1)]);
        slots
            .take_while(|slot| slot.1 != 0)
            .filter(move |slot| slot.0 == hash)
            .map(|slot| slot.1 as usize - 1)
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
