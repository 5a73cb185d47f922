//! What a pipeline may want to stop on.

use words::counted;

use super::{Evaluation, Status};
use crate::Error;
use crate::log::Origin;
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

pub fn failures(evaluation: &Evaluation, on: &[FailOn]) -> Result<Vec<String>, Error> {
    if on.contains(&FailOn::Missing) && Standard::MissingValue.find(evaluation.database().program()).is_none()
    {
        return Err(Error::input(
            "the rules lack the `missing_value` of `std.grounded`, so no value can be found missing",
        ));
    }
    let mut causes: Vec<String> = on.iter().flat_map(|&gate| causes(evaluation, gate)).collect();
    if on.contains(&FailOn::Unknown) {
        causes.extend(some(evaluation.pending_calls()?, "pending call"));
    }
    Ok(causes)
}

pub fn losses(evaluation: &Evaluation) -> Vec<String> {
    let unfinished = some(evaluation.unfinished_requests().count(), "unfinished request");
    unfinished.into_iter().chain(some(evaluation.log().bad_items.len(), "bad item")).collect()
}

fn causes(evaluation: &Evaluation, gate: FailOn) -> Vec<String> {
    let log = evaluation.log();
    let claims = |status: Status| {
        let counts =
            |&at: &usize| evaluation.status(at) == status && log.claims[at].origin != Origin::Advisory;
        some((0..log.claims.len()).filter(counts).count(), &format!("{status} claim"))
    };
    let has_logged_claims = log.claims.len() > evaluation.database().measured().proposed.rows.len();
    match gate {
        FailOn::Refused => claims(Status::Refused).into_iter().collect(),
        FailOn::Missing => {
            let values = some(evaluation.missing_values().len(), "missing value");
            let rows = some(evaluation.left_out().count(), "row").map(|rows| rows + " left out");
            values.into_iter().chain(rows).collect()
        }
        FailOn::Unknown if !has_logged_claims && log.requests.is_empty() => {
            vec!["a log with neither claims nor requests".to_owned()]
        }
        FailOn::Unknown => claims(Status::Unknown).into_iter().chain(evaluation.losses()).collect(),
    }
}

fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count, noun))
}
