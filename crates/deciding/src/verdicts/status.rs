//! Turns the rows of `accept`, `refuse` and `hold` into one status for each claim.

use datalog::engine::Model;
use datalog::symbols::Sym;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};

use crate::log::Origin;
use crate::measure::Measured;
use crate::policy::dialect::{ACCEPT, HOLD, REFUSE};

/// What the rules made of a claim. There will never be a fourth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// `accept` is certain, and no `refuse` or `hold` row is even possible.
    Accepted,
    /// Some `refuse` row is certain.
    Refused,
    /// Neither, so far.
    Unknown,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.into())
    }
}

/// By claim. The three heads must have been evaluated.
pub fn statuses(model: &Model, measured: &Measured) -> Vec<Status> {
    let (accept, refuse, hold) = (model.table(ACCEPT), model.table(REFUSE), model.table(HOLD));
    let mut statuses = vec![Status::Unknown; measured.log.claims.len()];
    // Each overrides those before it.
    for (table, rows, status) in [
        (accept, accept.certain_len(), Status::Accepted),
        (hold, hold.len(), Status::Unknown),
        (refuse, refuse.len(), Status::Unknown),
        (refuse, refuse.certain_len(), Status::Refused),
    ] {
        let claims = (0..rows).filter_map(|row| measured.position(table.row(row)[0].symbol()));
        claims.for_each(|claim| statuses[claim] = status);
    }
    // Whatever the rules say, a claim that may not have been made at all is no fact, and neither is advice.
    let proposed = &measured.proposed;
    let is_advice = |id: &&Sym| measured.claim(**id).is_some_and(|claim| claim.origin == Origin::Advisory);
    let barred = proposed.rows.keys().filter(is_advice).chain(proposed.doubts.keys());
    for claim in barred.filter_map(|&id| measured.position(id)) {
        if statuses[claim] == Status::Accepted {
            statuses[claim] = Status::Unknown;
        }
    }
    statuses
}
