//! Lists the open questions that keep a claim unknown.

use datalog::engine::{Need, NeedFinder, Wanted};
use datalog::value::Value;

use super::Database;
use crate::log::Claim;
use crate::policy::dialect::HEADS;

/// The most needs that a verdict lists.
pub const MOST_NEEDS: usize = 20;

/// Remembers what claims share, so use one for many.
pub struct ClaimNeeds<'d> {
    database: &'d Database,
    /// One for each stage in which claims were judged.
    finders: Vec<(&'d Database, NeedFinder<'d>)>,
}

impl<'d> ClaimNeeds<'d> {
    pub fn new(database: &'d Database) -> Self {
        let stages = database.stages.as_ref().map_or(std::slice::from_ref(database), |stages| &stages.judged);
        let finders = stages.iter().map(|stage| (stage, NeedFinder::new(&stage.model, MOST_NEEDS)));
        Self { database, finders: finders.collect() }
    }

    /// The questions about the claim itself come first.
    pub fn of(&mut self, claim: &Claim) -> Box<[Need]> {
        let id = Value::from(claim.id);
        let (stage, finder) =
            &mut self.finders[self.database.stages.as_ref().map_or(0, |stages| stages.stage_of(claim.id))];
        let possible_rows = HEADS.into_iter().flat_map(|head| {
            let table = stage.model.table(head);
            let rows = table.rows_with(table.index_on(&[0]), &[id]).filter(|&row| !table.is_certain(row));
            rows.map(move |row| (head, table.row(row).iter().copied().map(Some).collect()))
        });
        let mut needs = finder.needs(possible_rows, Some(id));
        let Claim { id, request, subject, property, value, quote, source, revision, .. } = *claim;
        let own = [id, request, subject, property, value, quote, source, revision].map(Value::from);
        needs.sort_by_key(|need| match &need.wanted {
            Wanted::Answer { key, .. } => !key.iter().all(|value| own.contains(value)),
            Wanted::Repair(_) => false,
        });
        needs.truncate(MOST_NEEDS);
        needs.into()
    }
}
