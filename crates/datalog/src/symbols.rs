//! Interned text. Logs, tables and rules share one table, so a join compares 32-bit ids.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;

use crate::texts::{BLOCK, Key, Texts};

/// What a late text takes beside its own bytes.
const LATE_OVERHEAD: usize = 48;
/// A table of fewer texts stays in the cache by itself.
const CACHED_TEXTS: usize = 1 << 14;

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

/// What a table had of some texts when they were [looked up](Symbols::look_up).
pub struct Lookup {
    ids: Vec<Sym>,
    /// The position and the key of each that it lacked.
    missing: Vec<(usize, Key)>,
}

/// Every distinct text, stored once. Ids run through the frozen texts, then its own, then the late ones.
#[derive(Debug)]
pub struct Symbols {
    /// Shared with every clone.
    frozen: Option<Arc<Symbols>>,
    first_own: usize,
    own: Texts,
    late: Late,
}

/// Texts that turn up once the table is shared between threads, such as those a rule computes.
#[derive(Debug, Default)]
struct Late {
    texts: boxcar::Vec<Box<str>>,
    /// Each text's hash and its place among `texts`.
    places: Mutex<HashTable<(u32, usize)>>,
    bytes: AtomicUsize,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self::above(None);
        symbols.intern("");
        symbols
    }
}

impl Clone for Symbols {
    fn clone(&self) -> Self {
        let mut copy = Self { own: self.own.clone(), ..Self::above(self.frozen.clone()) };
        self.late.texts.iter().for_each(|(_, text)| _ = copy.intern(text));
        copy
    }
}

impl Symbols {
    fn above(frozen: Option<Arc<Self>>) -> Self {
        let first_own = frozen.as_ref().map_or(0, |frozen| frozen.count());
        Self { frozen, first_own, own: Texts::default(), late: Late::default() }
    }

    /// Lets all clones share the texts so far, so that a clone costs the same however many there are.
    pub fn freeze(&mut self) {
        self.take_ownership();
        if self.own.count() > 0 {
            let whole = std::mem::replace(self, Self::above(None));
            *self = Self::above(Some(Arc::new(whole)));
        }
    }

    /// A frozen clone that shares the texts of a table which is itself shared, and so cannot be frozen.
    pub fn frozen_above(self: &Arc<Self>) -> Self {
        let mut layer = Self { first_own: self.early_len(), ..Self::above(Some(Arc::clone(self))) };
        self.late.texts.iter().for_each(|(_, text)| _ = layer.intern(text));
        layer.freeze();
        layer
    }

    /// The id of `text`, which is stored if it is new.
    pub fn intern(&mut self, text: &str) -> Sym {
        self.intern_by(text, Key::of(text))
    }

    /// Readies the look-up of texts in a large table, where each would wait for memory.
    pub fn prepare_for<'t>(&self, texts: impl Iterator<Item = &'t str>) {
        let large = std::iter::successors(Some(self), |table| table.frozen.as_deref());
        let mut large = large.filter(|table| table.own.count() > CACHED_TEXTS).peekable();
        let keys = Vec::from_iter(texts.take(large.peek().map_or(0, |_| BLOCK)).map(Key::of));
        large.for_each(|table| table.own.warm(keys.iter().copied()));
    }

    /// The part of interning that threads can share. It is fastest after [`take_ownership`](Self::take_ownership).
    pub fn look_up(&self, texts: &[&str]) -> Lookup {
        let mut found = Lookup { ids: Vec::with_capacity(texts.len()), missing: Vec::new() };
        let mut keys = [Key::default(); BLOCK];
        for block in texts.chunks(BLOCK) {
            keys.iter_mut().zip(block).for_each(|(key, text)| *key = Key::of(text));
            self.own.warm(keys[..block.len()].iter().copied());
            for (text, &key) in block.iter().zip(&keys) {
                let number = self.own.find(text, key).unwrap_or_else(|| {
                    found.missing.push((found.ids.len(), key));
                    0
                });
                found.ids.push(Sym((self.first_own + number) as u32));
            }
        }
        found
    }

    /// Interns the texts that were looked up in this table.
    pub fn complete(&mut self, Lookup { mut ids, missing }: Lookup, texts: &[&str]) -> Vec<Sym> {
        for block in missing.chunks(BLOCK) {
            self.own.warm(block.iter().map(|&(_, key)| key));
            block.iter().for_each(|&(at, key)| ids[at] = self.intern_by(texts[at], key));
        }
        ids
    }

    #[inline]
    fn intern_by(&mut self, text: &str, key: Key) -> Sym {
        self.take_ownership();
        self.find_early(text, key).unwrap_or_else(|| Sym((self.first_own + self.own.add(text, key)) as u32))
    }

    /// Makes its own the late texts, and the frozen ones if no clone shares them. All keep their ids.
    #[inline]
    pub fn take_ownership(&mut self) {
        if self.own.count() == 0
            && let Some(frozen) = self.frozen.as_mut().and_then(Arc::get_mut)
        {
            (self.first_own, self.own) = (frozen.first_own, std::mem::take(&mut frozen.own));
            self.frozen = frozen.frozen.take();
        }
        if !self.late.texts.is_empty() {
            for text in std::mem::take(&mut self.late).texts {
                self.own.add(&text, Key::of(&text));
            }
        }
    }

    /// [`intern`](Self::intern) for a table that is already shared. New texts take a lock.
    pub fn intern_shared(&self, text: &str) -> Sym {
        let key = Key::of(text);
        self.find_early(text, key).unwrap_or_else(|| {
            let (late, mut places) = (&self.late, self.late.places());
            let entry = places.entry(
                spread(key.hash),
                |&(_, place)| *late.texts[place] == *text,
                |&(hash, _)| spread(hash),
            );
            let stored = entry.or_insert_with(|| {
                late.bytes.fetch_add(text.len(), Ordering::Relaxed);
                (key.hash, late.texts.push(text.into()))
            });
            Sym((self.early_len() + stored.get().1) as u32)
        })
    }

    /// The id of `text`, if it was ever interned.
    pub fn find(&self, text: &str) -> Option<Sym> {
        let key = Key::of(text);
        self.find_early(text, key).or_else(|| {
            let &(_, place) =
                self.late.places().find(spread(key.hash), |&(_, place)| *self.late.texts[place] == *text)?;
            Some(Sym((self.early_len() + place) as u32))
        })
    }

    /// The text of a symbol from this table.
    #[inline]
    pub fn text(&self, id: Sym) -> &str {
        let mut table = self;
        while id.index() < table.first_own
            && let Some(frozen) = &table.frozen
        {
            table = frozen;
        }
        match id.index() - table.first_own {
            own if own < table.own.count() => table.own.get(own),
            _ => &table.late.texts[id.index() - table.early_len()],
        }
    }

    /// Pulls texts into the cache. Reading them one by one would wait for memory at each.
    pub fn warm(&self, ids: impl Iterator<Item = Sym>) {
        std::hint::black_box(ids.fold(0, |seen, id| seen ^ self.text(id).bytes().next().unwrap_or(0)));
    }

    /// One more than the highest id so far.
    pub fn count(&self) -> usize {
        self.early_len() + self.late.texts.count()
    }

    /// The size of the texts that came before the table was shared.
    pub fn early_bytes(&self) -> usize {
        self.own.bytes() + self.frozen.as_ref().map_or(0, |frozen| frozen.early_bytes())
    }

    /// About how much memory the texts since then take.
    pub fn late_bytes(&self) -> usize {
        self.late.bytes.load(Ordering::Relaxed) + self.late.texts.count() * LATE_OVERHEAD
    }

    #[inline]
    fn early_len(&self) -> usize {
        self.first_own + self.own.count()
    }

    #[inline]
    fn find_early(&self, text: &str, key: Key) -> Option<Sym> {
        let own = self.own.find(text, key).map(|number| Sym((self.first_own + number) as u32));
        own.or_else(|| self.frozen.as_ref()?.find_early(text, key))
    }
}

/// hashbrown reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Late {
    fn places(&self) -> MutexGuard<'_, HashTable<(u32, usize)>> {
        self.places.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intern_all(symbols: &mut Symbols, texts: &[&str]) -> Vec<Sym> {
        symbols.complete(symbols.look_up(texts), texts)
    }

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

    #[test]
    fn a_layer_keeps_the_ids_of_a_shared_table_that_goes_on_growing() {
        let mut symbols = Symbols::default();
        let early = symbols.intern("early");
        let shared = Arc::new(symbols);
        let late = shared.intern_shared("late");
        let layer = shared.frozen_above().clone();
        let (own, later) = (layer.intern_shared("own"), shared.intern_shared("later"));
        assert_eq!([early, late, own].map(|id| layer.text(id)), ["early", "late", "own"]);
        assert_eq!(
            (layer.find("late"), layer.find("later"), shared.text(later)),
            (Some(late), None, "later")
        );
    }

    #[test]
    fn clones_of_a_frozen_table_keep_its_ids_and_grow_apart() {
        let mut symbols = Symbols::default();
        let texts: Vec<String> = (0..1000).map(|number| number.to_string()).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let ids = intern_all(&mut symbols, &texts);
        symbols.freeze();
        let late = symbols.intern_shared("late");
        let mut clone = symbols.clone();
        let own = clone.intern("own");
        clone.freeze();
        assert_eq!((clone.text(own), clone.find("late"), symbols.find("own")), ("own", Some(late), None));
        assert_eq!(intern_all(&mut clone, &texts), ids);
        drop(clone);
        assert_eq!((intern_all(&mut symbols, &texts), symbols.text(late)), (ids, "late"));
    }
}
