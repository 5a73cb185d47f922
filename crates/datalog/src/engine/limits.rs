//! What stops a run. Limits count rows, bytes, rounds and steps, never time, so they trip alike on any machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Rows that may be derived for each row given, so that a large log needs no flag.
const ROWS_PER_GIVEN_ROW: usize = 20;
const ROWS_PER_ROUND: usize = 20;
const STEPS_PER_ROW: usize = 25;
/// For each row of [`Limits::rows`]. By default a run then stops while it is well within 2 GiB.
const BYTES_PER_ROW: usize = 16;
const BYTES_PER_GIVEN_ROW: usize = 512;
const BYTES_PER_GIVEN_BYTE: usize = 8;
/// However low the limit on rows is, a few texts must fit.
const FEWEST_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Limits {
    /// Derived rows, on top of those that the size of the input allows.
    pub rows: usize,
    /// Stops the run soon after it is set.
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rows: 20_000_000, interrupt: Arc::default() }
    }
}

impl Limits {
    pub(super) fn max_rows(&self, given_rows: usize) -> usize {
        self.rows.saturating_add(given_rows * ROWS_PER_GIVEN_ROW).min(i32::MAX as usize)
    }

    /// For derived rows and the texts that rules compute, together.
    pub(super) fn max_bytes(&self, given_rows: usize, given_bytes: usize) -> usize {
        let by_input = given_rows * BYTES_PER_GIVEN_ROW + given_bytes * BYTES_PER_GIVEN_BYTE;
        self.rows.saturating_mul(BYTES_PER_ROW).max(FEWEST_BYTES).saturating_add(by_input)
    }

    pub(super) fn max_rounds(&self, given_rows: usize) -> usize {
        self.max_rows(given_rows).div_ceil(ROWS_PER_ROUND)
    }

    pub(super) fn max_steps(&self, given_rows: usize) -> usize {
        self.max_rows(given_rows) * STEPS_PER_ROW
    }
}

/// The steps that one rule may take, shared by its threads. A step is a row looked at or a byte of text made.
pub struct Budget {
    pub limit: usize,
    spent: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, spent: AtomicUsize::new(0) }
    }

    pub fn spend(&self, steps: usize) {
        self.spent.fetch_add(steps, Ordering::Relaxed);
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > self.limit
    }
}

/// `rule` is the `FILE:LINE` of the rule at fault.
#[derive(Debug, thiserror::Error)]
pub enum EvalError {
    #[error("{rule}: {cause} in a value that `{relation}` needs, with {row}")]
    Arithmetic { rule: String, relation: String, cause: &'static str, row: String },
    #[error(
        "{rule}: this rule for `{relation}` went past the limit of {limit} {unit}; \
         if it is meant to, raise `--max-rows`"
    )]
    Runaway { rule: String, relation: String, limit: usize, unit: &'static str },
    #[error("interrupted")]
    Interrupted,
}
