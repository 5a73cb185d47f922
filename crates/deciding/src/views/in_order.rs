//! Puts the rows of a log's parts back in the order of the whole.

use std::collections::BTreeMap;
use std::io;

/// Holds each run of rows until all before it have come.
pub struct InOrder<T> {
    next: usize,
    /// By its first position, with its length.
    waiting: BTreeMap<usize, (usize, T)>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { next: 0, waiting: BTreeMap::new() }
    }
}

impl<T> InOrder<T> {
    /// Gives the runs that are due now.
    pub fn add(&mut self, start: usize, length: usize, run: T) -> impl Iterator<Item = T> {
        self.waiting.insert(start, (length, run));
        std::iter::from_fn(|| {
            let (length, run) = self.waiting.remove(&self.next)?;
            self.next += length;
            Some(run)
        })
    }

    /// Fails if a run still waits for one that never came.
    pub fn finish(self) -> io::Result<()> {
        let gap = || io::Error::other(format!("row {} is missing, which is a bug", self.next + 1));
        self.waiting.is_empty().then_some(()).ok_or_else(gap)
    }
}
