//! The last stage: one run of the engine for all subjects of a shard.

use std::collections::BTreeSet;

use deciding::log::{Claim, Log, LogLine, Origin};
use deciding::verdicts::{MissingValue, with_proposals};
use deciding::{Error, Evaluation, Policy};
use hashbrown::HashSet;

use crate::elements::check_elements;
use crate::row::{Lines, Role, Row};
use crate::{ELSEWHERE, Plan};

impl Plan {
    /// The verdicts of the shard's subjects, and what the report must hear of them.
    pub fn judge(&self, shard: u32, rows: &[Row]) -> Result<(Evaluation, Vec<Row>), Error> {
        let lines = Lines::of(rows, &[Role::Event]);
        let keep_own = |log: &mut Log| self.keep_own_claims(shard, rows, log);
        let logged = Policy::clone(&self.policy).logged(&lines.input(), &self.options, None, keep_own)?;
        let judged = with_proposals(logged)?.judge()?;
        let log = judged.log();
        let is_proposed = |claim: &Claim| judged.database().measured().proposed.rows.contains_key(&claim.id);
        check_elements(rows, log, is_proposed)?;
        if let Some(claim) = log.claims.iter().find(|claim| claim.subject.is_empty() && is_proposed(claim)) {
            return Err(Error::input(format!(
                "{}: this rule made a claim without a subject, which belongs to no partition",
                log.locate(claim.place)
            )));
        }

        // A request may be in several shards, so it was counted where it was routed.
        let mut summary = judged.summary();
        summary.counts.requests.clear();
        summary.requests_lacking.clear();
        summary.bad_items = 0;
        let is_own = |subject: &str| match subject {
            "" => self.group_of(subject) == shard,
            _ => log.share.as_ref().is_some_and(|is_own| is_own(subject)),
        };
        summary.missing_values = missing_values(&judged, rows)?;
        summary.missing_values.retain(|it| is_own(&it.subject));
        let counts = Row::new(Role::Counts, serde_json::to_string(&summary).map_err(Error::input)?);
        let warnings = judged.warnings().into_iter().map(|it| Row::new(Role::Warning, lines.relocate(&it)));
        let reports = warnings.chain([counts]).collect();
        Ok((judged, reports))
    }
}

/// A request or a source that has its claims in other shards must not pass for one that found nothing.
fn missing_values(judged: &Evaluation, rows: &[Row]) -> Result<BTreeSet<MissingValue>, Error> {
    let (log, missing) = (judged.log(), judged.missing_values());
    let from_models = log.claims.iter().filter(|claim| claim.origin == Origin::Model);
    let claimed_here: HashSet<&str> = from_models.map(|claim| log.text(claim.request)).collect();
    let is_elsewhere =
        |row: &&Row| row.role == Role::Claimed && (row.text.is_empty() || !claimed_here.contains(&*row.text));
    let stand_in = |(number, row): (usize, &Row)| {
        let [id, request, subject, source] =
            [&format!("{ELSEWHERE} {number}"), &row.text, ELSEWHERE, &row.key]
                .map(|text| log.symbols.intern_shared(text));
        Claim { request, subject, source, ..Claim::empty(id, Origin::Model, LogLine { file: 0, line: 1 }) }
    };
    let stand_ins: Vec<Claim> = rows.iter().filter(is_elsewhere).enumerate().map(stand_in).collect();
    if missing.is_empty() || stand_ins.is_empty() {
        return Ok(missing);
    }
    Ok(judged.database().amended(&stand_ins, &[], |_| {})?.judge()?.missing_values())
}
