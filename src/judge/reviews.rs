//! What the standard policy says of people's answers, beyond the verdicts.

use datalog::value::Value;
use words::{counted, listed, shortened};

use super::Database;
use crate::Error;

/// Claims are given by their positions in the log's list, in order.
pub struct Reviews {
    /// Those that were approved, and a rival of theirs too.
    pub approved_rivals: Vec<usize>,
}

impl Reviews {
    pub fn of(database: &mut Database) -> Result<Self, Error> {
        let rows = claims_in("approved_with_rival", database)?;
        Ok(Self { approved_rivals: rows.into_iter().map(|(position, _)| position).collect() })
    }

    pub fn warning(&self, database: &Database) -> Option<String> {
        let log = database.log();
        let approved = || self.approved_rivals.iter().map(|&position| &log.claims[position]);
        let first = approved().next()?;
        let rivals =
            approved().filter(|claim| (claim.subject, claim.property) == (first.subject, first.property));
        let shown = |text| shortened(log.text(text), 60);
        Some(format!(
            "rival values were approved in {}, such as {} for the {} of {}, so none is accepted; `ask` asks again",
            counted(self.approved_rivals.len(), "claim"),
            listed(rivals.take(3).map(|claim| shown(claim.value))),
            shown(first.property),
            shown(first.subject),
        ))
    }
}

/// The certain rows of a pack's relation, each with the claim in its first column.
fn claims_in(name: &str, database: &mut Database) -> Result<Vec<(usize, Vec<Value>)>, Error> {
    let Some(relation) = database.program().find_in_packs(name) else { return Ok(Vec::new()) };
    database.evaluate(&[relation])?;
    let (table, measured) = (database.model.table(relation), database.measured());
    let rows = (0..table.certain_len()).map(|row| table.row(row));
    let mut rows: Vec<_> =
        rows.filter_map(|row| Some((measured.position(row[0].symbol())?, row.to_vec()))).collect();
    rows.sort_by_key(|(position, _)| *position);
    Ok(rows)
}
