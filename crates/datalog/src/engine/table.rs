//! The rows of one relation: flat, distinct, and only ever appended.
//!
//! A row's number says all else about it. Certain rows come before possible ones, and rows arrive in
//! batches, one for each rule and round, so neither the bit nor the provenance costs anything per row.
//!
//! Rows are kept distinct in the cheapest way that still works. While each is greater than the one before,
//! as when they follow ids in reading order, that takes nothing. Dense rows take a bitmap, and all others
//! a hash index. That index is also built, late, for whoever asks for a row's number.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::bitmap::{Bitmap, Extent};
use super::blanks::{Blanks, blanks_of};
use super::index::{BLOCK, Cells, Index};
use super::staged::Rows;
use crate::check::{RuleId, Term};
use crate::value::Value;

/// With fewer rows, a bitmap saves nothing.
const FEW_ROWS: usize = 256;

#[derive(Debug)]
pub struct Table {
    arity: usize,
    len: usize,
    values: Vec<Value>,
    /// Where the possible rows start, once there may be any.
    first_possible: usize,
    /// Each set of columns in which some row is blank.
    pub(super) blanks: Vec<Blanks>,
    batches: Vec<Batch>,
    extent: Extent,
    bitmap: Option<Bitmap>,
    distinct: OnceLock<Index>,
    /// Built when a plan first asks, and then shared by every rule and thread.
    indexes: boxcar::Vec<Index>,
    building: Mutex<()>,
}

#[derive(Clone, Copy, Debug)]
pub struct Batch {
    first_row: usize,
    pub rule: RuleId,
    pub round: usize,
}

/// Names one of a table's indexes. `None` is the one on all columns.
#[derive(Clone, Copy, Debug)]
pub struct IndexId(Option<usize>);

impl Clone for Table {
    fn clone(&self) -> Self {
        Self {
            values: self.values.clone(),
            blanks: self.blanks.clone(),
            batches: self.batches.clone(),
            extent: self.extent.clone(),
            bitmap: self.bitmap.clone(),
            distinct: self.distinct.clone(),
            indexes: boxcar::Vec::new(),
            building: Mutex::new(()),
            ..*self
        }
    }
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            len: 0,
            values: Vec::new(),
            first_possible: usize::MAX,
            blanks: Vec::new(),
            batches: Vec::new(),
            extent: Extent::empty(arity),
            bitmap: None,
            distinct: OnceLock::new(),
            indexes: boxcar::Vec::new(),
            building: Mutex::new(()),
        }
    }

    /// A table of these rows, each with whether it is certain.
    pub fn of_rows<'a>(arity: usize, rows: impl Iterator<Item = (&'a [Value], bool)> + Clone) -> Self {
        let mut table = Self::new(arity);
        rows.clone().filter(|&(_, is_certain)| is_certain).for_each(|(row, _)| _ = table.insert(row));
        table.end_certain_rows();
        rows.filter(|&(_, is_certain)| !is_certain).for_each(|(row, _)| _ = table.insert(row));
        table.note_blanks(0);
        table
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The size of its rows.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.values.as_slice())
    }

    /// The rows before this one are certain, and the rest only possible.
    pub fn certain_len(&self) -> usize {
        self.len.min(self.first_possible)
    }

    #[inline]
    pub fn is_certain(&self, row: usize) -> bool {
        row < self.first_possible
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Value] {
        self.cells().row(row)
    }

    #[inline]
    pub fn find(&self, values: &[Value]) -> Option<usize> {
        self.index(IndexId(None)).first(self.cells(), values)
    }

    /// False if it is plain, without a look at any row, that none has the constants among `terms`.
    pub(super) fn may_match(&self, terms: &[Term]) -> bool {
        let may_have = |(column, term): (usize, &Term)| match *term {
            Term::Const(value) => self.has_blanks() || self.extent.includes(column, value),
            Term::Var(_) | Term::Any => true,
        };
        !self.is_empty() && terms.iter().enumerate().all(may_have)
    }

    #[inline]
    pub(super) fn has_blanks(&self) -> bool {
        !self.blanks.is_empty()
    }

    fn note_blanks(&mut self, first_new_row: usize) {
        for row in first_new_row.max(self.certain_len())..self.len {
            let blanks = blanks_of(self.row(row));
            if let (true, Err(at)) = (blanks != 0, self.blanks.binary_search(&blanks)) {
                self.blanks.insert(at, blanks);
            }
        }
    }

    /// The rows with `key` in the columns of an index, the oldest first.
    #[inline]
    pub fn rows_with(&self, index: IndexId, key: &[Value]) -> impl Iterator<Item = usize> + use<'_> {
        let (index, cells) = (self.index(index), self.cells());
        // For the usual widths, the search is compiled without a loop over the key.
        let first = match *key {
            [one] => index.first(cells, &[one]),
            [one, two] => index.first(cells, &[one, two]),
            _ => index.first(cells, key),
        };
        std::iter::successors(first, |&row| index.next(row))
    }

    /// What can answer in place of an index on all columns, since all rows are certain.
    #[inline]
    pub(super) fn bitmap_for(&self, index: IndexId) -> Option<&Bitmap> {
        self.bitmap.as_ref().filter(|_| index.0.is_none() && self.first_possible >= self.len)
    }

    pub fn reserve(&mut self, rows: usize) {
        self.values.reserve(rows * self.arity);
    }

    /// Adds a row unless it is there, and gives its number either way.
    #[inline]
    pub fn insert(&mut self, values: &[Value]) -> usize {
        if self.bitmap.is_some() {
            self.drop_bitmap();
        }
        self.extent.cover(values);
        self.insert_without_bitmap(values)
    }

    #[inline]
    fn insert_without_bitmap(&mut self, values: &[Value]) -> usize {
        let is_greater =
            |last: usize| values.iter().map(|it| it.bits()).gt(self.row(last).iter().map(|it| it.bits()));
        if self.distinct.get().is_none() && !self.len.checked_sub(1).is_none_or(is_greater) {
            self.index(IndexId(None));
        }
        self.link(values).unwrap_or_else(|| self.push(values))
    }

    /// The row that the hash index has for `values`. If there is none, the caller must push them.
    #[inline(always)]
    fn link(&mut self, values: &[Value]) -> Option<usize> {
        let (distinct, cells) = (self.distinct.get_mut()?, Cells { values: &self.values, arity: self.arity });
        distinct.reserve_distinct(cells, 1);
        distinct.find_or_link(cells, values)
    }

    #[inline]
    fn push(&mut self, values: &[Value]) -> usize {
        values.iter().for_each(|&value| self.values.push(value));
        self.len += 1;
        self.len - 1
    }

    /// [`insert`](Self::insert) for many rows, which is faster. `added` hears which of them were new.
    pub fn extend(&mut self, rows: &Rows, mut added: impl FnMut(usize)) {
        self.extent.cover(rows.values());
        self.fit_bitmap(self.len + rows.len());
        if let Some(mut bitmap) = self.bitmap.take() {
            for (nth, row) in rows.iter().enumerate() {
                if bitmap.insert(row) {
                    self.link(row);
                    self.push(row);
                    added(nth);
                }
            }
            self.bitmap = Some(bitmap);
            return;
        }
        for (first, block) in rows.blocks() {
            self.distinct.get().into_iter().for_each(|distinct| distinct.warm(self.cells(), block));
            for nth in first..rows.len().min(first + BLOCK) {
                if self.len == self.insert_without_bitmap(rows.row(nth)) {
                    added(nth);
                }
            }
        }
    }

    /// Leaves it with a bitmap that covers its extent, if so many rows are worth one.
    #[inline(never)]
    fn fit_bitmap(&mut self, rows: usize) {
        if self.bitmap.as_ref().map_or(rows < FEW_ROWS, |bitmap| bitmap.covers(&self.extent)) {
            return;
        }
        match Bitmap::over(&self.extent, rows) {
            Some(mut bitmap) => {
                (0..self.len).for_each(|row| _ = bitmap.insert(self.row(row)));
                (self.bitmap, self.distinct) = (Some(bitmap), OnceLock::new());
            }
            None if self.bitmap.is_some() => self.drop_bitmap(),
            None => {}
        }
    }

    #[cold]
    fn drop_bitmap(&mut self) {
        self.index(IndexId(None));
        self.bitmap = None;
    }

    /// Moves those of `rows` that are not in this table to `unknown`.
    pub(super) fn sift(&self, rows: &mut Rows, unknown: &mut Rows) {
        let keep = |row: &[Value]| unknown.push(row.iter().copied());
        if let Some(bitmap) = &self.bitmap {
            rows.iter().filter(|row| !bitmap.contains(row)).for_each(keep);
        } else {
            rows.blocks().for_each(|(_, block)| self.warm(IndexId(None), block));
            rows.iter().filter(|row| self.find(row).is_none()).for_each(keep);
        }
        rows.clear();
    }

    /// Whether a look-up in this index is likely to wait for memory.
    pub(super) fn is_slow_to_probe(&self, index: IndexId) -> bool {
        self.bitmap_for(index).is_none() && self.index(index).is_large()
    }

    /// Readies the look-up of a block of keys.
    pub(super) fn warm(&self, index: IndexId, keys: &[Value]) {
        self.index(index).warm(self.cells(), keys);
    }

    pub(super) fn into_rows(self) -> Rows {
        Rows::of(self.arity, self.len, self.values)
    }

    /// Adds what one rule derived in one round.
    pub(super) fn append(&mut self, rule: RuleId, round: usize, rows: &Rows) {
        let first_row = self.len;
        self.extend(rows, drop);
        self.note_blanks(first_row);
        if self.len > first_row {
            self.batches.push(Batch { first_row, rule, round });
        }
        for slot in 0..self.indexes.count() {
            if let Some(index) = self.indexes.get_mut(slot) {
                index.catch_up(Cells { values: &self.values, arity: self.arity }, self.len);
            }
        }
    }

    /// Rows added from here on are only possible.
    pub(super) fn end_certain_rows(&mut self) {
        self.first_possible = self.len;
    }

    /// The rule and round that first derived a row; `None` for a row that the host gave.
    pub fn origin(&self, row: usize) -> Option<Batch> {
        let after = self.batches.partition_point(|batch| batch.first_row <= row);
        after.checked_sub(1).map(|batch| self.batches[batch])
    }

    /// How many rows there were when `round` began.
    pub(super) fn len_before(&self, round: usize) -> usize {
        let batch = self.batches.partition_point(|batch| batch.round < round);
        self.batches.get(batch).map_or(self.len, |batch| batch.first_row)
    }

    pub(super) fn existing_index(&self, columns: &[usize]) -> Option<IndexId> {
        if columns.len() == self.arity {
            return Some(IndexId(None));
        }
        self.indexes.iter().find(|(_, index)| index.columns == columns).map(|(slot, _)| IndexId(Some(slot)))
    }

    /// `columns` are in rising order.
    pub fn index_on(&self, columns: &[usize]) -> IndexId {
        self.existing_index(columns).unwrap_or_else(|| {
            let _building = self.building.lock().unwrap_or_else(PoisonError::into_inner);
            self.existing_index(columns).unwrap_or_else(|| {
                let mut index = Index::new(columns.to_vec());
                index.catch_up(self.cells(), self.len);
                IndexId(Some(self.indexes.push(index)))
            })
        })
    }

    #[inline]
    fn index(&self, id: IndexId) -> &Index {
        let on_all_columns =
            || Index::of_distinct(self.cells(), self.len, self.values.capacity() / self.arity.max(1));
        id.0.map_or_else(|| self.distinct.get_or_init(on_all_columns), |slot| &self.indexes[slot])
    }

    #[inline]
    fn cells(&self) -> Cells<'_> {
        Cells { values: &self.values, arity: self.arity }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::symbols::Sym;

    #[test]
    fn a_few_rows_outside_the_bitmap_of_many_equal_ones_are_kept() {
        let mut table = Table::new(1);
        for (id, copies) in [(1, FEW_ROWS), (1 << 20, 1), (1 << 29, 1)] {
            let mut rows = Rows::new(1);
            (0..copies).for_each(|_| rows.push([Value::from(Sym::from_index(id))]));
            table.extend(&rows, drop);
        }
        assert_eq!(table.len(), 3);
    }

    /// Rising, then dense, then outside the bitmap, then sparse; in batches and one by one.
    #[test]
    fn rows_stay_distinct_whatever_keeps_them_so() {
        for arity in 1..=4 {
            let (mut table, mut numbers, mut state) = (Table::new(arity), BTreeMap::new(), 1_u32);
            for (batch, range) in [0, 20, 20, 30, 300, 300, 1 << 29, 20].into_iter().enumerate() {
                let mut rows = Rows::new(arity);
                for nth in 0..if range == 0 { 15 } else { 600 } {
                    let mut cell = || {
                        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                        Value::from(Sym::from_index(if range == 0 { nth } else { (state >> 3) % range }))
                    };
                    rows.push((0..arity).map(|_| cell()));
                }
                match batch {
                    5 => rows.iter().for_each(|row| _ = table.insert(row)),
                    _ => table.extend(&rows, drop),
                }
                for row in rows.iter() {
                    let next = numbers.len();
                    let number =
                        *numbers.entry(Vec::from_iter(row.iter().map(|cell| cell.bits()))).or_insert(next);
                    assert_eq!(table.row(number), row);
                    assert!(batch % 2 == 0 || table.find(row) == Some(number));
                }
                assert_eq!(table.len(), numbers.len());
            }
        }
    }
}
