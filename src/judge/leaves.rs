//! The rows of the built-in relations about the leaves of records.

use datalog::engine::Table;
use datalog::value::Value;

use super::built_ins::table;
use super::measure::Measured;
use crate::log::{Claim, Log};

/// `leaf`.
pub fn leaves(log: &Log) -> Table {
    let text = |text: &str| Value::text(text, &log.symbols);
    table(all(log).map(|leaf| {
        [leaf.id.into(), leaf.path.into(), text(log.record_subject(leaf)), text(&prefix(log, leaf))]
    }))
}

/// `within`.
pub fn within(log: &Log) -> Table {
    table(all(log).flat_map(|leaf| {
        subjects_around(log, leaf).map(|subject| [leaf.id.into(), Value::text(subject, &log.symbols)])
    }))
}

/// `row_match`.
pub fn row_matches(measured: &Measured) -> Table {
    let (log, places) = (&measured.log, measured.places());
    table(all(log).filter_map(|leaf| {
        Some([leaf.id.into(), Value::text(places.get(&leaf.id)?.row?.into(), &log.symbols)])
    }))
}

fn all(log: &Log) -> impl Iterator<Item = &Claim> {
    log.claims.iter().filter(|claim| !claim.path.is_empty())
}

/// The subjects that a leaf is about: that of its record, and that of each element around it.
pub fn subjects_around<'a>(log: &'a Log, leaf: &Claim) -> impl Iterator<Item = &'a str> + use<'a> {
    let (subject, record) = (log.text(leaf.subject), log.record_subject(leaf));
    let ends = subject[record.len()..].split_inclusive('/').scan(record.len(), |end, step| {
        *end += step.len();
        Some(is_index(step.trim_end_matches('/')).then(|| *end - usize::from(step.ends_with('/'))))
    });
    [record].into_iter().chain(ends.flatten().map(move |end| &subject[..end]))
}

/// What the properties of a leaf's subject start with, such as `lines.` for `inv/lines/1`.
fn prefix(log: &Log, leaf: &Claim) -> String {
    let steps = log.text(leaf.path)[..leaf.element as usize].split('/').skip(1);
    steps
        .filter(|step| !is_index(step))
        .map(|step| step.replace("~1", "/").replace("~0", "~") + ".")
        .collect()
}

fn is_index(step: &str) -> bool {
    !step.is_empty() && step.bytes().all(|byte| byte.is_ascii_digit())
}
