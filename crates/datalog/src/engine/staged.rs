//! Rows on their way to a table: flat, and not yet distinct.

use super::index::BLOCK;
use crate::value::Value;

#[derive(Debug)]
pub struct Rows {
    arity: usize,
    len: usize,
    values: Vec<Value>,
}

impl Rows {
    pub fn new(arity: usize) -> Self {
        Self::of(arity, 0, Vec::new())
    }

    /// `values` are those of `len` rows, one after another.
    pub fn of(arity: usize, len: usize, values: Vec<Value>) -> Self {
        Self { arity, len, values }
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) {
        self.values.extend(row);
        self.len += 1;
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.len = 0;
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Value] {
        &self.values[row * self.arity..][..self.arity]
    }

    pub(super) fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.len).map(|row| self.row(row))
    }

    /// The number of the first row of each block, and the values of its rows.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (usize, &[Value])> {
        let values =
            |first: usize| &self.values[first * self.arity..self.len.min(first + BLOCK) * self.arity];
        (0..self.len).step_by(BLOCK).map(move |first| (first, values(first)))
    }
}
