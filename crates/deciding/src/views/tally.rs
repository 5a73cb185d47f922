//! All that a summary needs of the verdicts.

use super::records::summary::RecordTally;
use crate::firsts::Firsts;
use crate::{Evaluation, GroupBy, Status, Summary};

/// Those of a log's parts add up to that of the whole.
pub struct Tally {
    pub summary: Summary,
    pub records: RecordTally,
    /// By status.
    pub(super) claims: [(Status, Firsts<()>); 3],
    pub(super) has_approved_rivals: bool,
}

impl Tally {
    pub fn of(evaluation: &Evaluation, by: Option<GroupBy>) -> Self {
        let first = |status: Status| {
            let first = evaluation.statuses().find(|&(_, other)| other == status);
            (status, Firsts::of(first.into_iter(), |(id, _)| (id, ())))
        };
        Self {
            summary: Summary::of(evaluation, by),
            records: RecordTally::of(evaluation),
            claims: [Status::Refused, Status::Unknown, Status::Accepted].map(first),
            has_approved_rivals: !evaluation.reviews.approved_rivals.is_empty(),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.summary.add(other.summary);
        self.records.add(other.records);
        self.claims.iter_mut().zip(other.claims).for_each(|((_, own), (_, other))| own.add(other));
        self.has_approved_rivals |= other.has_approved_rivals;
    }
}
