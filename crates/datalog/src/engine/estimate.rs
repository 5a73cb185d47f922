//! Guesses, from a sample of a table, what reading it will cost. A bad guess costs time, never a result.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::model::Model;
use super::table::Table;
use crate::check::{RelationId, Term};

const SAMPLE: usize = 256;
/// Putting a row into an index costs about as much as this many looks at one, since threads share a scan
/// but not that.
const INDEXING_COST: f64 = 8.0;

/// How many rows to expect for one key in `columns`.
pub fn fan_out(table: &Table, terms: &[Term], columns: &[usize]) -> f64 {
    let len = table.len();
    if columns.is_empty() || len <= 1 {
        return len as f64;
    }
    let size = len.min(SAMPLE);
    let has_constants = |row: &&[_]| {
        terms
            .iter()
            .zip(*row)
            .all(|(term, value)| !matches!(term, Term::Const(constant) if constant != value))
    };
    let mut keys: Vec<u64> = (0..size)
        .map(|nth| table.row(nth * len / size))
        .filter(has_constants)
        .map(|row| {
            let mut hasher = FixedState::default().build_hasher();
            columns.iter().for_each(|&column| row[column].hash(&mut hasher));
            hasher.finish()
        })
        .collect();
    keys.sort_unstable();
    // A key's other rows show as pairs in the sample, scaled by the share of the table that it covers.
    let pairs: usize = keys.chunk_by(u64::eq).map(|same| same.len() * (same.len() - 1)).sum();
    1.0 + pairs as f64 / keys.len().max(1) as f64 * len as f64 / size as f64
}

pub fn index_cost(model: &Model, relation: RelationId, columns: &[usize]) -> f64 {
    let table = model.table(relation);
    let is_free = columns.is_empty() || model.is_shared(relation) || table.existing_index(columns).is_some();
    if is_free { 0.0 } else { table.len() as f64 * INDEXING_COST }
}
