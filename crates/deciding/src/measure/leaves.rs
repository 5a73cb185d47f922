//! The rows of the built-in relations about the leaves of records.

use datalog::engine::Table;
use datalog::value::Value;

use super::table;
use crate::log::{Claim, Log};

/// `leaf`.
pub fn leaves(log: &Log) -> Table {
    let text = |text: &str| Value::text(text, &log.symbols);
    let prefix = |leaf: &Claim| leaf.leaf.as_ref().map(|path| path.prefix()).unwrap_or_default();
    table(
        all(log).map(|leaf| {
            [leaf.id.into(), leaf.path.into(), text(log.record_subject(leaf)), text(&prefix(leaf))]
        }),
    )
}

/// `within`.
pub fn within(log: &Log) -> Table {
    table(all(log).flat_map(|leaf| {
        log.subjects_around(leaf).map(|subject| [leaf.id.into(), Value::text(subject, &log.symbols)])
    }))
}

fn all(log: &Log) -> impl Iterator<Item = &Claim> {
    log.claims.iter().filter(|claim| !claim.path.is_empty())
}
