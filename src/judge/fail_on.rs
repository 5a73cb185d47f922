//! What a pipeline may want to stop on.

use words::counted;

use super::calls::unmade_calls;
use super::{Evaluation, Status};
use crate::Error;
use crate::log::Origin;

/// What `eval --fail-on` can stop on. An advisory never counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailOn {
    /// A refused claim.
    Refused,
    /// An unknown claim, a bad item, an unfinished request, a pending call, or a log with nothing to judge.
    Unknown,
    /// A subject without an accepted value for a `required` property.
    Missing,
}

impl Evaluation {
    /// What there is of these, in words. It is empty if the log passes.
    ///
    /// ```
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// use groundrules::FailOn;
    /// assert_eq!(evaluation.failures(&[FailOn::Refused, FailOn::Missing])?, ["3 refused claims"]);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn failures(&self, on: &[FailOn]) -> Result<Vec<String>, Error> {
        let mut causes: Vec<String> = on.iter().flat_map(|&gate| self.causes(gate)).collect();
        if on.contains(&FailOn::Unknown) {
            causes.extend(some(self.pending_calls()?, "pending call"));
        }
        Ok(causes)
    }

    /// What never became a claim, and so has no verdict, in words such as `2 unfinished requests`.
    pub fn losses(&self) -> Vec<String> {
        let unfinished = some(self.unfinished_requests().count(), "unfinished request");
        unfinished.into_iter().chain(some(self.log().bad_items.len(), "bad item")).collect()
    }

    /// How many calls the rules want that the log has no request for, under any tool's settings.
    pub fn pending_calls(&self) -> Result<usize, Error> {
        unmade_calls(self.database())
    }

    fn causes(&self, gate: FailOn) -> Vec<String> {
        let log = self.log();
        let claims = |status: Status| {
            let counts = |&at: &usize| self.status(at) == status && log.claims[at].origin != Origin::Advisory;
            some((0..log.claims.len()).filter(counts).count(), &format!("{status} claim"))
        };
        let has_logged_claims = log.claims.len() > self.database().measured().proposed.rows.len();
        match gate {
            FailOn::Refused => claims(Status::Refused).into_iter().collect(),
            FailOn::Missing => some(self.missing_values().len(), "missing value").into_iter().collect(),
            FailOn::Unknown if !has_logged_claims && log.requests.is_empty() => {
                vec!["a log with neither claims nor requests".to_owned()]
            }
            FailOn::Unknown => claims(Status::Unknown).into_iter().chain(self.losses()).collect(),
        }
    }
}

fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count, noun))
}
