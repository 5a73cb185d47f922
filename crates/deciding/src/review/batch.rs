//! A log under review. An answer costs what it changes, since each document can be judged by itself.

use std::sync::Arc;

use super::Recorded;
use crate::log::Claim;
use crate::log::parts::{Part, Parts};
use crate::policy::Locality;
use crate::{Database, Error, Evaluation};

/// Cheap to clone.
#[derive(Clone)]
pub struct Batch {
    /// The log as it was read, with all answers so far.
    logged: Database,
    /// Those that were made since.
    corrections: Vec<Claim>,
    /// `None` where a rule may read beyond a part.
    parts: Option<Arc<Parts>>,
}

impl Batch {
    pub fn of(database: &Database) -> Self {
        let logged = database.with_answers(&[], |_| {});
        let parts = Locality::by_links(logged.program()).map(|_| Arc::new(Parts::of(logged.log())));
        Self { logged, corrections: Vec::new(), parts }
    }

    /// Its sources are up to date, but not its claims.
    pub fn logged(&self) -> &Database {
        &self.logged
    }

    /// `recorded` must be for an evaluation that this batch gave.
    pub fn add(&mut self, recorded: &Recorded) {
        self.logged = self.logged.with_answers(&recorded.questions(), |answers| recorded.add_to(answers));
        self.corrections.extend_from_slice(&recorded.claims);
    }

    pub fn judge_all(&self) -> Result<Evaluation, Error> {
        self.logged.with_log(self.logged.log().clone(), self.corrections.iter().cloned())?.judge()
    }

    /// The claims about this source, and all that their verdicts depend on.
    pub fn judge(&self, source: &str) -> Result<Evaluation, Error> {
        let log = self.logged.log();
        let Some((parts, source)) = self.parts.as_ref().zip(log.symbols.find(source)) else {
            return self.judge_all();
        };
        let own = self.corrections.iter().filter(|claim| parts.are_linked(claim.source, source));
        let part = parts.with(source).unwrap_or(&Part::default()).of_log(log, Arc::clone(&log.symbols));
        self.logged.with_log(part, own.cloned())?.judge()
    }
}
