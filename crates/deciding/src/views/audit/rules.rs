//! Each guard's and advisory's record against the model, and whether a guard still fires.

use serde::Serialize;

use super::Cases;
use super::chances::{Chance, Turnout};
use super::rate::{Rate, chance_of_quiet_end};
use super::scope::Scope;
use crate::log::Origin;
use crate::policy::{PREVENTS, proposers};

/// A guard has stopped if luck would leave it this quiet less often than this.
const UNLIKELY: f64 = 0.05;

#[derive(Debug, Serialize)]
pub struct RuleRecord {
    pub rule: String,
    pub origin: &'static str,
    /// The `FILE:LINE` of its declaration.
    pub at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prevents: Option<String>,
    /// How often it proposed a value from a source that the model read too.
    pub chances: usize,
    pub agreements: usize,
    /// The model did not give the value, and the rule's claim was accepted.
    pub firings: Cases,
    /// The firings that won over another value of the model's.
    pub overrides: usize,
    /// The model did not give the value, and the rule's claim was refused.
    pub suppressions: Cases,
    /// The model did not give the value, and the rule's claim is unknown.
    pub pending: usize,
    /// Accepted where no call read the source to an end. These are not among the chances.
    pub without_model: usize,
    pub disagreement: Rate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiet: Option<Quiet>,
}

/// A guard that no longer fires, or never did.
#[derive(Debug, Serialize)]
pub struct Quiet {
    pub last_fired: Option<String>,
    /// Its chances since then.
    pub chances: usize,
    /// The upper end of the interval for none of that many.
    pub rate_at_most: f64,
}

pub fn records(scope: &Scope, chances: &[Chance]) -> Vec<RuleRecord> {
    let program = scope.evaluation.database().program();
    let record = |(id, origin): (usize, Origin)| {
        let own = chances.iter().filter(|chance| chance.rule == id && scope.has(chance.request));
        let own: Vec<&Chance> = own.collect();
        let cases = |results: &[Turnout]| {
            let mut cases = Cases::default();
            let found = own.iter().filter(|chance| results.contains(&chance.result));
            found.for_each(|chance| cases.add(scope.log.text(chance.claim)));
            cases
        };
        let count = |result: Turnout| own.iter().filter(|chance| chance.result == result).count();
        let (relation, chances) = (&program.relations[id], own.len() - count(Turnout::WithoutModel));
        RuleRecord {
            rule: relation.name.clone(),
            origin: origin.into(),
            at: program.files.locate(relation.span),
            prevents: relation.clause(PREVENTS).map(str::to_owned),
            chances,
            agreements: count(Turnout::Agreed),
            firings: cases(&[Turnout::Overrode, Turnout::Filled]),
            overrides: count(Turnout::Overrode),
            suppressions: cases(&[Turnout::Suppressed]),
            pending: count(Turnout::Pending),
            without_model: count(Turnout::WithoutModel),
            disagreement: Rate::new(chances - count(Turnout::Agreed), chances),
            quiet: (origin == Origin::Guard).then(|| quiet(&own)).flatten(),
        }
    };
    proposers(program)
        .filter(|(_, origin)| matches!(origin, Origin::Guard | Origin::Advisory))
        .map(record)
        .collect()
}

/// Whatever was accepted without the model's help, or may yet be, shows that the guard is still of use.
fn quiet(chances: &[&Chance]) -> Option<Quiet> {
    let fired =
        chances.iter().filter(|chance| !matches!(chance.result, Turnout::Agreed | Turnout::Suppressed));
    // A firing without a time may have been the latest of all.
    let fired: Vec<_> = fired.map(|chance| chance.at).collect::<Option<_>>()?;
    let last = fired.iter().max().copied();
    let since = chances.iter().filter(|chance| last.is_none() || chance.at > last).count();
    let dated = chances.iter().filter(|chance| chance.at.is_some()).count();
    (last.is_none() || chance_of_quiet_end(fired.len(), dated, since) < UNLIKELY).then(|| Quiet {
        last_fired: last.map(|at| at.to_string()),
        chances: since,
        rate_at_most: Rate::new(0, since).high,
    })
}
