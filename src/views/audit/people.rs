//! Counts where people overruled the model.

use serde::Serialize;

use super::Cases;
use super::scope::Scope;
use crate::Status;
use crate::log::CORRECTS;
use crate::log::Origin;

/// What people did in one way, and what became of it.
#[derive(Debug, Serialize)]
pub struct Intervention {
    pub kind: &'static str,
    #[serde(flatten)]
    pub cases: Cases,
    /// How many of those claims are accepted.
    pub accepted: usize,
}

/// A kind that never occurred is left out.
pub fn interventions(scope: &Scope) -> Vec<Intervention> {
    let (log, database) = (scope.log, scope.evaluation.database());
    // A correction answers no request, so it goes with the claim that it corrects.
    let is_in_scope = |&position: &usize| {
        let corrected = database.position(log.field(&log.claims[position].fields, CORRECTS));
        scope.has(log.claims[corrected.unwrap_or(position)].request)
    };
    let count = |kind, positions: Vec<usize>| {
        let mut found = Intervention { kind, cases: Cases::default(), accepted: 0 };
        for position in positions.into_iter().filter(is_in_scope) {
            found.cases.add(log.text(log.claims[position].id));
            found.accepted += usize::from(scope.evaluation.status(position) == Status::Accepted);
        }
        Some(found).filter(|found| found.cases.count > 0)
    };
    let corrections = (0..log.claims.len()).filter(|&position| log.claims[position].origin == Origin::Person);
    [count("corrections", corrections.collect())].into_iter().flatten().collect()
}
