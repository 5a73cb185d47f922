//! What a pipeline may want to stop on.

use words::counted;

use super::calls::unmade_calls;
use super::{Database, Summary};
use crate::Error;
use crate::policy::Standard;

/// What `eval --fail-on` can stop on. An advisory never counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailOn {
    /// A refused claim.
    Refused,
    /// An unknown claim, a bad item, an unfinished request, a pending call, or a log with nothing to judge.
    Unknown,
    /// A subject without an accepted value for a `required` property, or a row that a record left out.
    Missing,
}

pub fn failures(database: &Database, summary: &Summary, on: &[FailOn]) -> Result<Vec<String>, Error> {
    if on.contains(&FailOn::Missing) && Standard::MissingValue.find(database.program()).is_none() {
        return Err(Error::input(
            "the rules lack the `missing_value` of `std.grounded`, so no value can be found missing",
        ));
    }
    let mut causes: Vec<String> = on.iter().flat_map(|&gate| causes(database, summary, gate)).collect();
    if on.contains(&FailOn::Unknown) {
        causes.extend(some(unmade_calls(database)?, "pending call"));
    }
    Ok(causes)
}

pub fn losses(database: &Database) -> Vec<String> {
    let unfinished = some(database.unfinished_requests().count(), "unfinished request");
    unfinished.into_iter().chain(some(database.log().bad_items.len(), "bad item")).collect()
}

fn causes(database: &Database, summary: &Summary, gate: FailOn) -> Vec<String> {
    let (log, all, advisories) = (database.log(), summary.counts.claims, summary.advisories);
    let has_logged_claims = log.claims.len() > database.measured().proposed.rows.len();
    match gate {
        FailOn::Refused => some(all.refused - advisories.refused, "refused claim").into_iter().collect(),
        FailOn::Missing => {
            let values = some(summary.missing_values.len(), "missing value");
            let rows = some(summary.left_out, "row").map(|rows| rows + " left out");
            values.into_iter().chain(rows).collect()
        }
        FailOn::Unknown if !has_logged_claims && log.requests.is_empty() => {
            vec!["a log with neither claims nor requests".to_owned()]
        }
        FailOn::Unknown => some(all.unknown - advisories.unknown, "unknown claim")
            .into_iter()
            .chain(losses(database))
            .collect(),
    }
}

fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count, noun))
}
