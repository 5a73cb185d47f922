//! Interned text. Logs, tables and rules share one table, so a join compares 32-bit ids.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::hash_table::Entry;
use hashbrown::{HashMap, HashTable};

/// The id of a text. Ids tell texts apart, but their order means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sym(u32);

impl Sym {
    /// The empty text, which also stands for an absent one.
    pub const EMPTY: Self = Self(0);

    pub const fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// Every distinct text, stored once.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    /// Symbol `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    /// Each id beside its hash, so that growing the table reads no text.
    ids: HashTable<(u32, Sym)>,
    hasher: RandomState,
    late: Late,
}

/// Texts that turn up once the table is shared between threads, such as those a rule computes.
#[derive(Debug, Default)]
struct Late {
    texts: boxcar::Vec<Box<str>>,
    ids: Mutex<HashMap<Box<str>, Sym>>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            text: String::new(),
            bounds: vec![0],
            ids: HashTable::new(),
            hasher: RandomState::default(),
            late: Late::default(),
        };
        symbols.intern("");
        symbols
    }
}

impl Clone for Symbols {
    fn clone(&self) -> Self {
        let mut copy = Self {
            text: self.text.clone(),
            bounds: self.bounds.clone(),
            ids: self.ids.clone(),
            hasher: self.hasher.clone(),
            late: Late::default(),
        };
        for (_, text) in &self.late.texts {
            copy.intern(text);
        }
        copy
    }
}

impl Symbols {
    /// The id of `text`, which is stored if it is new.
    pub fn intern(&mut self, text: &str) -> Sym {
        self.intern_hashed(text, self.hash(text))
    }

    fn intern_hashed(&mut self, text: &str, hash: u32) -> Sym {
        if !self.late.texts.is_empty() {
            // They keep their ids, since they come in the order in which they got them.
            std::mem::take(&mut self.late).texts.into_iter().for_each(|late| _ = self.intern(&late));
        }
        let Self { text: all, bounds, ids, .. } = self;
        let is_same = |&(other, id): &(u32, Sym)| other == hash && stored(all, bounds, id) == text;
        match ids.entry(widen(hash), is_same, |&(hash, _)| widen(hash)) {
            Entry::Occupied(entry) => entry.get().1,
            Entry::Vacant(entry) => {
                let id = Sym((bounds.len() - 1) as u32);
                all.push_str(text);
                bounds.push(all.len());
                entry.insert((hash, id));
                id
            }
        }
    }

    /// [`intern`](Self::intern) for many texts, which is faster: each loop waits for memory once for all.
    pub fn intern_all(&mut self, texts: &[&str]) -> Vec<Sym> {
        let hashes: Vec<u32> = texts.iter().map(|text| self.hash(text)).collect();
        let guess = |&hash: &u32| {
            self.ids.find(widen(hash), |&(other, _)| other == hash).map_or(Sym::EMPTY, |entry| entry.1)
        };
        let mut ids: Vec<Sym> = hashes.iter().map(guess).collect();
        let bounds: Vec<_> =
            ids.iter().map(|id| self.bounds[id.index()]..self.bounds[id.index() + 1]).collect();
        let bytes = self.text.as_bytes();
        std::hint::black_box(
            bounds.iter().fold(0, |seen, bounds| seen ^ bytes.get(bounds.start).unwrap_or(&0)),
        );
        for (((id, text), bounds), hash) in ids.iter_mut().zip(texts).zip(bounds).zip(hashes) {
            if self.text.as_bytes()[bounds] != *text.as_bytes() {
                *id = self.intern_hashed(text, hash);
            }
        }
        ids
    }

    /// [`intern`](Self::intern) for a table that is already shared. New texts take a lock.
    pub fn intern_shared(&self, text: &str) -> Sym {
        self.find_early(text).unwrap_or_else(|| {
            let mut ids = self.late.ids.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(&id) = ids.get(text) {
                return id;
            }
            let id = Sym((self.early_len() + self.late.texts.push(text.into())) as u32);
            ids.insert(text.into(), id);
            id
        })
    }

    /// The id of `text`, if it was ever interned.
    pub fn find(&self, text: &str) -> Option<Sym> {
        self.find_early(text)
            .or_else(|| self.late.ids.lock().unwrap_or_else(PoisonError::into_inner).get(text).copied())
    }

    /// The text of a symbol from this table.
    #[inline]
    pub fn text(&self, id: Sym) -> &str {
        match id.index().checked_sub(self.early_len()) {
            None => stored(&self.text, &self.bounds, id),
            Some(late) => &self.late.texts[late],
        }
    }

    /// One more than the highest id so far.
    pub fn count(&self) -> usize {
        self.early_len() + self.late.texts.count()
    }

    #[inline]
    fn early_len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn find_early(&self, text: &str) -> Option<Sym> {
        let hash = self.hash(text);
        let is_same =
            |&(other, id): &(u32, Sym)| other == hash && stored(&self.text, &self.bounds, id) == text;
        self.ids.find(widen(hash), is_same).map(|&(_, id)| id)
    }

    fn hash(&self, text: &str) -> u32 {
        self.hasher.hash_one(text) as u32
    }
}

#[inline]
fn stored<'a>(text: &'a str, bounds: &[usize], id: Sym) -> &'a str {
    &text[bounds[id.index()]..bounds[id.index() + 1]]
}

/// The hash table takes its tags from the top bits and its buckets from the bottom ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_keeps_its_id_however_it_is_interned() {
        let mut symbols = Symbols::default();
        let early = symbols.intern("early");
        let late = symbols.intern_shared("late");
        let later = symbols.intern("later");
        for table in [&symbols, &symbols.clone()] {
            for (text, id) in [("", Sym::EMPTY), ("early", early), ("late", late), ("later", later)] {
                assert_eq!(
                    (table.text(id), table.find(text), table.intern_shared(text)),
                    (text, Some(id), id)
                );
            }
            assert_eq!(table.find("never"), None);
        }
    }
}
