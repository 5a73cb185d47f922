//! The rows of one relation: flat, distinct, and only ever appended.
//!
//! A row's number says all else about it. Certain rows come before possible ones, and rows arrive in
//! batches, one for each rule and round, so neither the bit nor the provenance costs anything per row.

use std::sync::{Mutex, PoisonError};

use super::index::{BLOCK, Cells, Index};
use super::staged::Rows;
use crate::check::RuleId;
use crate::value::Value;

#[derive(Debug)]
pub struct Table {
    arity: usize,
    len: usize,
    values: Vec<Value>,
    /// Where the possible rows start, once there may be any.
    first_possible: usize,
    batches: Vec<Batch>,
    distinct: Index,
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
            batches: self.batches.clone(),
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
            batches: Vec::new(),
            distinct: Index::new((0..arity).collect()),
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
        table
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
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
        self.distinct.first(self.cells(), values)
    }

    /// The rows that have the given values, the oldest and so the surest first.
    pub fn matching(&self, pattern: &[Option<Value>]) -> impl Iterator<Item = usize> + use<'_> {
        let columns: Vec<usize> = (0..self.arity).filter(|&column| pattern[column].is_some()).collect();
        let key: Vec<Value> = pattern.iter().flatten().copied().collect();
        self.rows_with(self.index_on(&columns), &key)
    }

    /// The rows with `key` in the columns of an index, the oldest first.
    #[inline]
    pub fn rows_with(&self, index: IndexId, key: &[Value]) -> impl Iterator<Item = usize> + use<'_> {
        let index = self.index(index);
        std::iter::successors(index.first(self.cells(), key), |&row| index.next(row))
    }

    pub fn reserve(&mut self, rows: usize) {
        self.distinct.reserve_distinct(Cells { values: &self.values, arity: self.arity }, rows);
        self.values.reserve(rows * self.arity);
    }

    /// Adds a row unless it is there, and gives its number either way.
    #[inline]
    pub fn insert(&mut self, values: &[Value]) -> usize {
        let cells = Cells { values: &self.values, arity: self.arity };
        self.distinct.reserve_distinct(cells, 1);
        self.distinct.find_or_link(cells, values).unwrap_or_else(|| {
            values.iter().for_each(|&value| self.values.push(value));
            self.len += 1;
            self.len - 1
        })
    }

    /// [`insert`](Self::insert) for many rows, which is faster. `added` hears which of them were new.
    pub fn extend(&mut self, rows: &Rows, mut added: impl FnMut(usize)) {
        for (first, block) in rows.blocks() {
            self.distinct.warm(self.cells(), block);
            for nth in first..rows.len().min(first + BLOCK) {
                if self.len == self.insert(rows.row(nth)) {
                    added(nth);
                }
            }
        }
    }

    /// Moves those of `rows` that are not in this table to `unknown`.
    pub(super) fn sift(&self, rows: &mut Rows, unknown: &mut Rows) {
        rows.blocks().for_each(|(_, block)| self.distinct.warm(self.cells(), block));
        rows.iter().filter(|row| self.find(row).is_none()).for_each(|row| unknown.push(row.iter().copied()));
        rows.clear();
    }

    /// Adds what one rule derived in one round.
    pub(super) fn append(&mut self, rule: RuleId, round: usize, rows: &Rows) {
        let first_row = self.len;
        self.extend(rows, drop);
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
        id.0.map_or(&self.distinct, |slot| &self.indexes[slot])
    }

    #[inline]
    fn cells(&self) -> Cells<'_> {
        Cells { values: &self.values, arity: self.arity }
    }
}
