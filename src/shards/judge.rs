//! The last stage: one run of the engine for all subjects of a shard.

use std::collections::BTreeSet;

use datalog::symbols::Sym;
use hashbrown::HashSet;

use super::Plan;
use super::elements::check_elements;
use super::row::{Lines, Role, Row};
use crate::log::{Expects, Log};
use crate::{Error, Evaluation, Policy};

impl Plan {
    /// The verdicts of the shard's subjects, and what the report must hear of them.
    pub fn judge(&self, shard: u32, rows: &[Row]) -> Result<(Evaluation, Vec<Row>), Error> {
        let lines = Lines::of(rows, &[Role::Event]);
        let keep_own = |log: &mut Log| self.keep_own_claims(shard, rows, log);
        let judged =
            Policy::clone(&self.policy).open_edited(&lines.input(), &self.options, keep_own)?.judge()?;
        let log = judged.log();
        check_elements(rows, log)?;

        // A request may be in several shards, so it was counted where it was routed.
        let mut summary = judged.summary();
        summary.counts.requests.clear();
        summary.requests_lacking.clear();
        summary.bad_items = 0;
        let elements: BTreeSet<&str> =
            log.claims.iter().filter(|it| it.element > 0).map(|it| log.text(it.subject)).collect();
        summary
            .missing_values
            .retain(|it| elements.contains(&*it.subject) || self.group_of(&it.subject) == shard);
        let counts = Row::new(Role::Counts, serde_json::to_string(&summary).map_err(Error::input)?);
        let warnings = judged.warnings().into_iter().map(|it| Row::new(Role::Warning, lines.relocate(&it)));
        let reports = warnings.chain([counts]).collect();
        Ok((judged, reports))
    }

    /// A reply comes whole, with its claims about other shards' subjects.
    fn keep_own_claims(&self, shard: u32, rows: &[Row], log: &mut Log) {
        let symbols = &log.symbols;
        log.claims.retain(|claim| !self.is_contested(symbols.text(claim.id)));
        let mut only_elsewhere: HashSet<Sym> =
            self.take_others_claims(shard, rows, log).iter().map(|claim| claim.request).collect();
        log.claims.iter().for_each(|claim| _ = only_elsewhere.remove(&claim.request));
        // Such a request must not pass for one that found nothing in its sources.
        let unnamed = log.requests.iter_mut().filter(|request| request.subject.is_empty());
        unnamed
            .filter(|it| only_elsewhere.contains(&it.id))
            .for_each(|request| request.expects = Expects::Data);
    }
}
