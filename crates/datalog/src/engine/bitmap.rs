//! A set of rows as one bit for each row that there could be. Ids are handed out densely, so for many
//! narrow tables this is smaller than a hash index, and a look-up is one read.

use smallvec::SmallVec;

use crate::value::Value;

const MOST_COLUMNS: usize = 3;
/// A hash index takes about this many bits for a row.
const BITS_PER_ROW: u64 = 96;

/// For each column, the lowest and the highest value so far.
#[derive(Clone, Debug)]
pub struct Extent(SmallVec<[(u32, u32); MOST_COLUMNS]>);

#[derive(Clone, Debug)]
pub struct Bitmap {
    /// For each column, its lowest value and how many there is room for.
    ranges: Vec<(u32, u32)>,
    words: Vec<u64>,
}

impl Extent {
    pub fn empty(arity: usize) -> Self {
        Self(SmallVec::from_elem((u32::MAX, 0), arity))
    }

    /// Takes in rows that stand one after another.
    #[inline]
    pub fn cover(&mut self, rows: &[Value]) {
        let arity = self.0.len();
        for (column, range) in self.0.iter_mut().enumerate() {
            let values = rows.chunks_exact(arity).map(|row| row[column].bits());
            *range = values.fold(*range, |(low, high), value| (low.min(value), high.max(value)));
        }
    }

    pub fn includes(&self, column: usize, value: Value) -> bool {
        (self.0[column].0..=self.0[column].1).contains(&value.bits())
    }
}

impl Bitmap {
    /// An empty one with some room to grow, unless it would be too large for so many rows.
    pub fn over(extent: &Extent, rows: usize) -> Option<Self> {
        let padded = |&(low, high): &(u32, u32)| {
            // Room in several columns multiplies.
            let pad = high.checked_sub(low)? / if extent.0.len() == 1 { 1 } else { 8 };
            let low = low.saturating_sub(pad);
            Some((low, (high.saturating_add(pad) - low).checked_add(1)?))
        };
        let columns = Some(&extent.0).filter(|columns| columns.len() <= MOST_COLUMNS)?;
        let ranges: Vec<(u32, u32)> = columns.iter().map(padded).collect::<Option<_>>()?;
        let bits = ranges.iter().try_fold(1, |bits: u64, &(_, width)| bits.checked_mul(width.into()))?;
        (bits <= BITS_PER_ROW * rows as u64)
            .then(|| Self { ranges, words: vec![0; bits.div_ceil(64) as usize] })
    }

    pub fn covers(&self, extent: &Extent) -> bool {
        self.ranges
            .iter()
            .zip(&extent.0)
            .all(|(&(first, width), &(low, high))| first <= low && high - first < width)
    }

    #[inline]
    pub fn contains(&self, row: &[Value]) -> bool {
        self.bit(row).is_some_and(|bit| self.words[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// Adds a row that it covers, and says whether that is new.
    #[inline]
    pub fn insert(&mut self, row: &[Value]) -> bool {
        self.bit(row).is_some_and(|bit| {
            let (word, mask) = (&mut self.words[bit / 64], 1 << (bit % 64));
            std::mem::replace(word, *word | mask) & mask == 0
        })
    }

    #[inline]
    fn bit(&self, row: &[Value]) -> Option<usize> {
        if let ([value], &[(low, width)]) = (row, &self.ranges[..]) {
            return Some(value.bits().wrapping_sub(low)).filter(|&bit| bit < width).map(|bit| bit as usize);
        }
        row.iter().zip(&self.ranges).try_fold(0, |bit, (value, &(low, width))| {
            let offset = value.bits().wrapping_sub(low);
            (offset < width).then(|| bit * width as usize + offset as usize)
        })
    }
}
