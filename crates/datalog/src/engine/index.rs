//! A hash index on some columns of a table. It stores row numbers only: the keys stay in the rows.

use crate::value::Value;

const NONE: u32 = u32::MAX;
/// How many rows [`Index::warm`] takes at a time.
pub const BLOCK: usize = 64;
/// An index with fewer buckets stays in the cache by itself.
const CACHED_BUCKETS: usize = 1 << 16;

/// The rows of a table, one after another.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub values: &'a [Value],
    pub arity: usize,
}

impl<'a> Cells<'a> {
    pub fn row(self, row: usize) -> &'a [Value] {
        &self.values[row * self.arity..][..self.arity]
    }
}

/// Each bucket chains the oldest row of each of its keys, and each of those chains its key's other rows.
#[derive(Clone, Debug)]
pub struct Index {
    pub columns: Vec<usize>,
    buckets: Vec<u32>,
    next_key: Vec<u32>,
    /// Only as long as it has to be, so empty while no key repeats.
    next_row: Vec<u32>,
}

impl Index {
    pub fn new(columns: Vec<usize>) -> Self {
        Self { columns, buckets: vec![NONE; 8], next_key: Vec::new(), next_row: Vec::new() }
    }

    /// The index on all columns of `len` distinct rows, with room for `capacity`.
    pub fn of_distinct(cells: Cells, len: usize, capacity: usize) -> Self {
        let mut index = Self::new((0..cells.arity).collect());
        index.make_room(capacity);
        index.link_distinct(cells, len);
        index
    }

    pub fn is_large(&self) -> bool {
        self.buckets.len() >= CACHED_BUCKETS && !self.next_key.is_empty()
    }

    /// The oldest row with this key.
    #[inline(always)]
    pub fn first(&self, cells: Cells, key: &[Value]) -> Option<usize> {
        self.search(cells, self.bucket(key.iter().copied()), key.iter().copied())
    }

    /// Pulls into the cache what a look-up of these keys will read. One look-up waits for memory two or
    /// three times in a row; these loops wait for a whole block at once.
    pub fn warm(&self, cells: Cells, block: &[Value]) {
        let keys = block.chunks_exact(self.columns.len().max(1));
        self.warm_buckets(cells, keys.map(|key| self.bucket(key.iter().copied())));
    }

    #[inline]
    fn warm_buckets(&self, cells: Cells, buckets: impl Iterator<Item = usize>) {
        let Some(&column) = self.columns.first().filter(|_| self.is_large()) else { return };
        let mut rows = [0; BLOCK];
        rows.iter_mut().zip(buckets).for_each(|(row, bucket)| *row = self.buckets[bucket]);
        let (last, mut seen) = (self.next_key.len() - 1, 0);
        for _link in 0..2 {
            for row in &mut rows {
                let at = last.min(*row as usize);
                seen ^= cells.values[at * cells.arity + column].bits();
                *row = self.next_key[at];
            }
        }
        std::hint::black_box((seen, rows));
    }

    /// Another row with the same key as `row`.
    #[inline]
    pub fn next(&self, row: usize) -> Option<usize> {
        self.next_row.get(row).filter(|&&next| next != NONE).map(|&next| next as usize)
    }

    /// Takes in the rows up to `len` that it has not seen.
    pub fn catch_up(&mut self, cells: Cells, len: usize) {
        self.make_room(len);
        for row in self.next_key.len()..len {
            let key = |row: usize| self.columns.iter().map(move |&column| cells.row(row)[column]);
            if row % BLOCK == 0 {
                self.warm_buckets(cells, (row..len).map(|row| self.bucket(key(row))));
            }
            let bucket = self.bucket(key(row));
            match self.search(cells, bucket, key(row)) {
                None => self.link(bucket),
                Some(oldest) => {
                    self.next_key.push(NONE);
                    self.next_row.resize(row + 1, NONE);
                    self.next_row[row] = std::mem::replace(&mut self.next_row[oldest], row as u32);
                }
            }
        }
    }

    /// For an index on all columns: the row that equals `values`, or else `None`, in which case the
    /// caller must append them. Call [`reserve_distinct`](Self::reserve_distinct) first.
    #[inline]
    pub fn find_or_link(&mut self, cells: Cells, values: &[Value]) -> Option<usize> {
        let bucket = self.bucket(values.iter().copied());
        let found = self.search(cells, bucket, values.iter().copied());
        if found.is_none() {
            self.link(bucket);
        }
        found
    }

    /// For an index on all columns: makes room for `more` rows.
    #[inline]
    pub fn reserve_distinct(&mut self, cells: Cells, more: usize) {
        let len = self.next_key.len();
        if self.make_room(len + more) {
            self.link_distinct(cells, len);
        }
    }

    fn link_distinct(&mut self, cells: Cells, len: usize) {
        (0..len).for_each(|row| self.link(self.bucket(cells.row(row).iter().copied())));
    }

    /// If `rows` would crowd the buckets, forgets all rows and grows. Says whether it did.
    #[inline]
    fn make_room(&mut self, rows: usize) -> bool {
        let is_crowded = rows > self.buckets.len();
        if is_crowded {
            self.buckets = vec![NONE; rows.next_power_of_two()];
            self.next_key.clear();
            self.next_row.clear();
        }
        is_crowded
    }

    #[inline]
    fn link(&mut self, bucket: usize) {
        let row = self.next_key.len() as u32;
        self.next_key.push(std::mem::replace(&mut self.buckets[bucket], row));
    }

    #[inline(always)]
    fn search(&self, cells: Cells, bucket: usize, key: impl Iterator<Item = Value> + Clone) -> Option<usize> {
        let mut row = self.buckets[bucket];
        while row != NONE {
            let values = cells.row(row as usize);
            if key.clone().zip(&self.columns).all(|(part, &column)| values[column] == part) {
                return Some(row as usize);
            }
            row = self.next_key[row as usize];
        }
        None
    }

    /// The first value is added rather than mixed in. Ids are handed out in reading order, so a scan
    /// that probes by id walks through the buckets in order too, and stays in the cache.
    #[inline]
    fn bucket(&self, mut key: impl Iterator<Item = Value>) -> usize {
        const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
        let first = key.next().unwrap_or_default().bits();
        let rest = key.fold(0, |hash: u64, value| {
            (hash.rotate_left(26) ^ u64::from(value.bits())).wrapping_mul(GOLDEN)
        });
        let hash = u64::from(first) + (rest >> 32);
        let overflow = hash >> self.buckets.len().trailing_zeros();
        (hash + (overflow.wrapping_mul(GOLDEN) >> 32)) as usize & (self.buckets.len() - 1)
    }
}
