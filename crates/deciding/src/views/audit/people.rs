//! Counts where people overruled the model.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Cases;
use super::scope::Scope;
use crate::Status;
use crate::log::CORRECTS;
use crate::log::Origin;
use crate::review::BY;

/// What people did in one way, and what became of it.
#[derive(Debug, Serialize)]
pub struct Intervention {
    pub kind: &'static str,
    #[serde(flatten)]
    pub cases: Cases,
    /// How many of those claims are accepted.
    pub accepted: usize,
    /// How many of them each person has a hand in.
    pub by: BTreeMap<String, usize>,
}

/// A kind that never occurred is left out.
pub fn interventions<'e>(scope: &Scope<'e>) -> Vec<Intervention> {
    let (log, database) = (scope.log, scope.evaluation.database());
    // A correction answers no request, so it goes with the claim that it corrects.
    let is_in_scope = |&position: &usize| {
        let corrected = database.position(log.field(&log.claims[position].fields, CORRECTS));
        scope.has(log.claims[corrected.unwrap_or(position)].request)
    };
    let count = |kind, positions: Vec<usize>, names: &dyn Fn(usize) -> Vec<&'e str>| {
        let mut found = Intervention { kind, cases: Cases::default(), accepted: 0, by: BTreeMap::new() };
        for position in positions.into_iter().filter(is_in_scope) {
            found.cases.add(log.text(log.claims[position].id));
            found.accepted += usize::from(scope.evaluation.status(position) == Status::Accepted);
            for name in names(position) {
                *found.by.entry(name.to_owned()).or_default() += 1;
            }
        }
        Some(found).filter(|found| found.cases.count > 0)
    };
    let corrections = (0..log.claims.len()).filter(|&position| log.claims[position].origin == Origin::Person);
    let mut upheld: Vec<usize> =
        scope.evaluation.reviews.upheld().iter().map(|&(position, _)| position).collect();
    upheld.dedup();
    [
        count("corrections", corrections.collect(), &|position| {
            vec![log.field(&log.claims[position].fields, BY)]
        }),
        count("upheld", upheld, &|position| scope.evaluation.reviews.upheld_by(position, log)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
