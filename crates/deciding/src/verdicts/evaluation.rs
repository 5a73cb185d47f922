//! A log that has been judged.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use datalog::check::RelationId;
use datalog::engine::Need;
use rayon::prelude::*;

use super::needs::ClaimNeeds;
use super::remarks::Advice;
use super::reviews::Reviews;
use super::stand_ins::StandIns;
use super::status::{Status, statuses};
use super::{Database, GroupBy, MissingValue, Summary, Verdict};
use crate::Error;
use crate::log::Log;
use crate::measure::FEW_CLAIMS;
use crate::policy::Standard;
use crate::policy::dialect::{HOLD, REFUSE};

/// A verdict for each claim of a log, and all that it takes to explain them.
pub struct Evaluation {
    database: Database,
    /// By claim.
    statuses: Vec<Status>,
    /// The standard policy's list of required values that are missing, if it requires any.
    missing_value: Option<RelationId>,
    pub(crate) reviews: Reviews,
    pub(super) stand_ins: StandIns,
    /// The position and the needs of each unknown claim, in order.
    needs: OnceLock<Vec<(usize, Box<[Need]>)>>,
    pub(super) remarks: OnceLock<Advice>,
    pub(super) feedback: OnceLock<Advice>,
}

impl Evaluation {
    pub(super) fn new(mut database: Database) -> Result<Self, Error> {
        let mut missing_value = None;
        if let Some(required) = Standard::Required.find(database.program()) {
            database.evaluate(&[required])?;
            let is_wanted = !database.model.table(required).is_empty();
            missing_value = Standard::MissingValue.find(database.program()).filter(|_| is_wanted);
            database.evaluate(missing_value.as_slice())?;
        }
        let reviews = Reviews::of(&mut database)?;
        let statuses = statuses(&database.model, database.measured());
        let stand_ins = StandIns::of(database.measured(), &statuses);
        let (needs, remarks, feedback) = Default::default();
        Ok(Self { database, statuses, missing_value, reviews, stand_ins, needs, remarks, feedback })
    }

    /// The counts by status, reason, hold, need and outcome.
    pub fn summary(&self) -> Summary {
        Summary::of(self, None)
    }

    /// [`summary`](Self::summary), with the counts of each group as well.
    pub fn summary_by(&self, by: GroupBy) -> Summary {
        Summary::of(self, Some(by))
    }

    /// Each claim's verdict, in natural order of ids.
    pub fn verdicts(&self) -> impl ExactSizeIterator<Item = Verdict<'_>> {
        (0..self.statuses.len()).map(self.verdict_maker())
    }

    /// The verdict of the claim with this id.
    pub fn verdict(&self, claim: &str) -> Option<Verdict<'_>> {
        self.position(claim).map(|position| Verdict::of(self, position, &self.needs_of_one(position)))
    }

    /// Each claim's id and status, in natural order of ids. It is far cheaper than [`Self::verdicts`].
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = (&str, Status)> {
        self.log()
            .claims
            .iter()
            .zip(&self.statuses)
            .map(|(claim, &status)| (self.log().text(claim.id), status))
    }

    /// The policy and the log that were judged.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// Evaluates more relations than the verdicts need.
    #[doc(hidden)]
    pub fn evaluate(&mut self, relations: &[RelationId]) -> Result<(), Error> {
        self.database.evaluate(relations)
    }

    #[doc(hidden)]
    pub fn claim_count(&self) -> usize {
        self.statuses.len()
    }

    /// Of the claim at a position in the log's list.
    #[doc(hidden)]
    pub fn status(&self, position: usize) -> Status {
        self.statuses[position]
    }

    #[doc(hidden)]
    pub fn log(&self) -> &Log {
        self.database.log()
    }

    #[doc(hidden)]
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.database.inputs()
    }

    /// Of the claim with this id, or of the one that stands at this path.
    #[doc(hidden)]
    pub fn position(&self, claim: &str) -> Option<usize> {
        let position = self.database.position(claim)?;
        Some(if self.log().text(self.log().claims[position].id) == claim {
            position
        } else {
            self.in_place_of(position)
        })
    }

    /// A function from position to verdict that threads can share. Call this outside any thread pool.
    #[doc(hidden)]
    pub fn verdict_maker<'a>(&'a self) -> impl Fn(usize) -> Verdict<'a> + Sync {
        let measured = self.database.measured();
        measured.label_all();
        _ = (measured.recognized(), self.all_needs(), self.all_remarks());
        if self.log().sources.iter().any(|source| source.is_current == Some(false)) {
            measured.stale_quotes();
        }
        |position| Verdict::of(self, position, self.needs(position))
    }

    /// The reasons of a refused claim, sorted.
    #[doc(hidden)]
    pub fn reasons(&self, position: usize) -> Vec<&str> {
        if self.statuses[position] == Status::Refused { self.labels(REFUSE, position) } else { Vec::new() }
    }

    /// The holds of an unknown claim, certain or possible, sorted.
    #[doc(hidden)]
    pub fn holds(&self, position: usize) -> Vec<&str> {
        if self.statuses[position] == Status::Unknown { self.labels(HOLD, position) } else { Vec::new() }
    }

    /// The needs of a claim. The first call finds those of all claims.
    #[doc(hidden)]
    pub fn needs(&self, position: usize) -> &[Need] {
        if self.statuses[position] != Status::Unknown {
            return &[];
        }
        let all = self.all_needs();
        &all[all.partition_point(|(other, _)| *other < position)].1
    }

    /// The needs of a claim, without those of any other.
    pub(crate) fn needs_of_one(&self, position: usize) -> Box<[Need]> {
        match self.statuses[position] {
            Status::Unknown => ClaimNeeds::new(&self.database).of(&self.log().claims[position]),
            _ => Box::default(),
        }
    }

    /// The required values that no accepted claim gives.
    #[doc(hidden)]
    pub fn missing_values(&self) -> BTreeSet<MissingValue> {
        let Some(table) = self.missing_value.map(|id| self.database.model.table(id)) else {
            return BTreeSet::new();
        };
        let cell = |row: usize, column: usize| self.log().text(table.row(row)[column].symbol()).to_owned();
        let missing =
            |row: usize| MissingValue { subject: cell(row, 0), property: cell(row, 1), cause: cell(row, 2) };
        (0..table.len()).map(missing).collect()
    }

    fn all_needs(&self) -> &[(usize, Box<[Need]>)] {
        self.needs.get_or_init(|| {
            let unknown: Vec<usize> =
                (0..self.statuses.len()).filter(|&at| self.statuses[at] == Status::Unknown).collect();
            // One share for each thread, since each finder works out anew what claims have in common.
            let share = if unknown.len() < FEW_CLAIMS {
                FEW_CLAIMS
            } else {
                unknown.len().div_ceil(rayon::current_num_threads())
            };
            let find = |positions: &[usize]| {
                let mut needs = ClaimNeeds::new(&self.database);
                positions.iter().map(|&at| (at, needs.of(&self.log().claims[at]))).collect::<Vec<_>>()
            };
            unknown.par_chunks(share).flat_map_iter(find).collect()
        })
    }

    fn labels(&self, head: RelationId, position: usize) -> Vec<&str> {
        let table = self.database.model.table(head);
        let rows = table.rows_with(table.index_on(&[0]), &[self.log().claims[position].id.into()]);
        let rows = rows.filter(|&row| head == HOLD || table.is_certain(row));
        let mut labels: Vec<&str> = rows.map(|row| self.log().text(table.row(row)[1].symbol())).collect();
        labels.sort_unstable();
        labels
    }
}
