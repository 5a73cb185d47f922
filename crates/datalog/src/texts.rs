//! Distinct texts in one buffer, numbered in the order in which they came.

use std::hash::BuildHasher;
use std::hint::black_box;
use std::sync::LazyLock;

use foldhash::quality::RandomState;

/// How many texts are looked for together.
pub const BLOCK: usize = 128;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A short text and its length, or else the hash of a long one. Most look-ups thus read a slot and nothing else.
type Gist = [u32; 3];

const LONG: u32 = u32::MAX;

/// What a text is looked for by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    gist: Gist,
    pub hash: u32,
}

/// A gist, and one more than its text's number. Zero marks a free slot.
type Slot = (Gist, u32);

#[derive(Clone, Debug)]
pub struct Texts {
    all: String,
    /// Text `n` is `all[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    /// Searched from a hash's own place onwards.
    slots: Vec<Slot>,
}

impl Key {
    #[inline]
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let word = |at: usize| bytes[at..].first_chunk().map_or(0, |&four| u32::from_le_bytes(four));
        // The words may overlap, since the length tells by how much.
        let (length, top) = (bytes.len(), (bytes.len() as u32) << 24);
        Self::of_gist(match length {
            0 => [0; 3],
            1..4 => [bytes[0].into(), u16::from_le_bytes([bytes[length / 2], bytes[length - 1]]).into(), top],
            4..12 => [word(0), word(4.min(length - 4)), word(length - 4) >> 8 | top],
            _ => {
                let hash = HASHER.hash_one(text);
                [hash as u32, (hash >> 32) as u32, LONG]
            }
        })
    }

    #[inline]
    fn of_gist(gist: Gist) -> Self {
        let whole = gist.iter().fold(0, |whole, &word| whole << 32 | u128::from(word));
        Self { gist, hash: HASHER.hash_one(whole) as u32 }
    }

    fn is_long(&self) -> bool {
        self.gist[2] == LONG
    }
}

impl Default for Texts {
    fn default() -> Self {
        Self { all: String::new(), bounds: vec![0], slots: vec![Slot::default(); 16] }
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
    pub fn find(&self, text: &str, key: Key) -> Option<usize> {
        self.first(key, |number| !key.is_long() || self.get(number) == text)
    }

    /// Adds a text that is not there, and gives its number.
    pub fn add(&mut self, text: &str, key: Key) -> usize {
        self.all.push_str(text);
        self.bounds.push(self.all.len());
        if 3 * self.count() > 2 * self.slots.len() {
            let larger = vec![Slot::default(); 2 * self.slots.len()];
            let taken = std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1 != 0);
            taken.for_each(|(gist, number)| self.place(Key::of_gist(gist), number));
        }
        self.place(key, self.count() as u32);
        self.count() - 1
    }

    /// Pulls into the cache what a look-up of these keys will read. One look-up of a long text waits for memory three
    /// times in a row; each of these loops waits once for all.
    #[inline]
    pub fn warm(&self, keys: impl Iterator<Item = Key> + Clone) {
        // A search often runs on into the next line of the cache.
        let slot =
            |key: Key, further: usize| self.slots[(self.home(key) + further) & (self.slots.len() - 1)].1;
        black_box(keys.clone().fold(0, |seen, key| seen ^ slot(key, 0) ^ slot(key, 2)));
        let mut places =
            Vec::from_iter(keys.filter(Key::is_long).filter_map(|key| self.first(key, |_| true)));
        places.iter_mut().for_each(|place| *place = self.bounds[*place]);
        black_box(places.iter().fold(0, |seen, &start| seen ^ self.all.as_bytes()[start]));
    }

    /// Of the numbers of the texts with this gist.
    #[inline]
    fn first(&self, key: Key, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut at = self.home(key);
        loop {
            let (gist, number) = &self.slots[at];
            let number = (*number as usize).checked_sub(1)?;
            if *gist == key.gist && is_wanted(number) {
                return Some(number);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    fn place(&mut self, key: Key, number: u32) {
        let mut at = self.home(key);
        while self.slots[at].1 != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = (key.gist, number);
    }

    /// From the top bits, so that growing walks through the new slots in order.
    #[inline]
    fn home(&self, key: Key) -> usize {
        ((u64::from(key.hash) * self.slots.len() as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_any_byte_or_in_length_stay_apart() {
        let mut texts = Texts::default();
        for (length, fill) in (0..20).flat_map(|length| ["\0", "a"].map(|fill| (length + fill.len(), fill))) {
            let changed = (0..length).map(|at| fill.repeat(at) + "b" + &fill.repeat(length - at - 1));
            for text in changed.filter(|text| text != "b" || fill == "a").chain([fill.repeat(length)]) {
                assert_eq!(texts.find(&text, Key::of(&text)), None, "{text:?}");
                let number = texts.add(&text, Key::of(&text));
                assert_eq!(texts.find(&text, Key::of(&text)), Some(number));
            }
        }
    }
}
