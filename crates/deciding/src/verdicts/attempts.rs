//! The records that stand, and what they lack.

use hashbrown::HashSet;

use super::Evaluation;
use crate::log::{Outcome, Request};
use crate::records::{LeftOut, Tree};

impl Evaluation {
    /// The records, less those that a later attempt at the same subject and sources replaced with a whole one.
    #[doc(hidden)]
    pub fn last_records(&self) -> impl Iterator<Item = (&Request, &Tree)> {
        let (log, measured, mut replaced) = (self.log(), self.database().measured(), HashSet::new());
        for (last, _) in log.records().filter(|(request, _)| request.outcome == Outcome::Succeeded) {
            // Of requests that retry each other, one must stay.
            if replaced.contains(&last.id) {
                continue;
            }
            let mut later = last;
            while let Some(earlier) = measured.request(later.retry_of)
                && (earlier.subject, &earlier.inputs) == (last.subject, &last.inputs)
                && earlier.id != last.id
                && replaced.insert(earlier.id)
            {
                later = earlier;
            }
        }
        log.records().filter(move |(request, _)| !replaced.contains(&request.id))
    }

    /// What documents have and those records lack, each with its record's request.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = (&Request, &LeftOut)> {
        let measured = self.database().measured();
        self.last_records()
            .flat_map(move |(request, _)| measured.left_out(request.id).iter().map(move |row| (request, row)))
    }
}
