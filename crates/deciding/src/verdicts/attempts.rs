//! Which attempts stand: the requests that did not finish, the last records, and what those lack.

use datalog::symbols::Sym;
use hashbrown::HashSet;

use super::{Database, Evaluation};
use crate::log::{Outcome, Request};
use crate::records::{LeftOut, Tree};

impl Database {
    /// The requests that nothing retries, and that neither succeeded nor found nothing.
    #[doc(hidden)]
    pub fn unfinished_requests(&self) -> impl Iterator<Item = &Request> {
        let requests = &self.log().requests;
        let named: HashSet<Sym> = requests.iter().map(|request| request.retry_of).collect();
        // Walking back from the last attempts leaves out requests that only retry each other.
        let mut retried = HashSet::new();
        for mut request in requests.iter().filter(|request| !named.contains(&request.id)) {
            while let Some(earlier) = self.measured().request(request.retry_of)
                && retried.insert(earlier.id)
            {
                request = earlier;
            }
        }
        requests.iter().filter(move |request| {
            !matches!(request.outcome, Outcome::Succeeded | Outcome::Empty) && !retried.contains(&request.id)
        })
    }
}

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
