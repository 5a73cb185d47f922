//! Judges proposals in stages. A claim keeps the verdict of the stage that brought it in.
//!
//! | stage | proposed over | may change the verdict of |
//! | --- | --- | --- |
//! | the log's claims, fallbacks and guards | the log | each other |
//! | derived claims | the accepted claims of the first stage | each other |
//! | advisories | the log | nothing |
//! | claims that wait for a value, each with the empty one that it shows | | nothing |
//!
//! A proposal that is only possible is a possible row of `claim`, and so is an unknown claim in the eyes
//! of a `derived` rule. A value that it waits for is a blank to all other claims. All that follows from either
//! is only possible, which keeps the promise that an answer never changes an accepted or a refused status.

use std::sync::Arc;

use datalog::check::RelationId;
use datalog::engine::Table;
use datalog::symbols::Sym;
use datalog::value::Value;
use words::natural_order;

use super::claims::add_claims;
use crate::log::{Log, Origin, Request};
use crate::measure::{Measured, Proposed};
use crate::policy::dialect::HEADS;
use crate::policy::proposals::{origin_of, proposers};
use crate::verdicts::needs::ClaimNeeds;
use crate::verdicts::status::statuses;
use crate::verdicts::{Database, Status};
use crate::{Error, ErrorKind};

/// The databases that the final one took rows from. Proofs and needs are found where a row was derived.
pub struct Stages {
    /// The log as it was read.
    pub logged: Database,
    /// The claims as `derived` rules see them, if there are any such rules.
    accepted: Option<Database>,
    /// Each has all claims of the one before it.
    pub judged: Vec<Database>,
}

/// `logged` with the claims that its rules propose. Rules that propose nothing get it back untouched.
pub fn with_proposals(mut logged: Database) -> Result<Database, Error> {
    let all: Vec<(RelationId, Origin)> = proposers(logged.program()).collect();
    if all.is_empty() {
        return Ok(logged);
    }
    let of = |origins: &[Origin]| -> Vec<RelationId> {
        all.iter().filter(|(_, origin)| origins.contains(origin)).map(|&(relation, _)| relation).collect()
    };
    let (first, derived, advisories) =
        (of(&[Origin::Fallback, Origin::Guard]), of(&[Origin::Derived]), of(&[Origin::Advisory]));
    logged.evaluate(&[first.as_slice(), &advisories].concat())?;
    let mut last = extended(&logged, &logged, &first).unwrap_or_else(|| logged.clone());
    last.evaluate(&HEADS)?;
    let mut accepted = (!derived.is_empty()).then(|| accepted_claims(&last));
    if let Some(accepted) = &mut accepted {
        accepted.evaluate(&derived)?;
        refuse_model_data(accepted, &derived)?;
    }
    let mut judged = vec![last.clone()];
    for (from, relations) in [(accepted.as_ref().unwrap_or(&logged), derived), (&logged, advisories)] {
        if let Some(next) = extended(&last, from, &relations) {
            last = next;
            last.evaluate(&HEADS)?;
            judged.push(last.clone());
        }
    }
    if !last.measured().proposed.blanks.is_empty() {
        let proposed = Proposed { blanks: Default::default(), ..last.measured().proposed.clone() };
        let mut as_shown = last.with_measured(last.measured().with_claims(last.log().clone(), proposed));
        as_shown.evaluate(&HEADS)?;
        judged.push(as_shown);
    }
    let stages = Stages { logged, accepted, judged };
    for (relation, origin) in all {
        let from = stages.proposer_of(origin);
        for &member in from.program().stratum_of(relation) {
            last.model.adopt(member, from.model.table(member).clone());
        }
    }
    if stages.judged.len() > 1 {
        HEADS.into_iter().for_each(|head| last.model.adopt(head, stages.final_rows(head)));
    }
    Ok(Database { stages: Some(Arc::new(stages)), ..last })
}

impl Stages {
    /// The position of the stage that gives a claim its verdict. The first answers for what is no claim.
    pub fn stage_of(&self, claim: Sym) -> usize {
        let judges =
            |stage: &Measured| stage.position(claim).is_some() && !stage.proposed.blanks.contains_key(&claim);
        self.judged.iter().position(|stage| judges(stage.measured())).unwrap_or(0)
    }

    /// Where the rows of a relation that fit `columns` were derived, if the final database adopted them.
    pub fn home(&self, relation: RelationId, columns: &[Option<Value>]) -> Option<&Database> {
        match origin_of(&self.logged.program().relations[relation]) {
            Some(origin) => Some(self.proposer_of(origin)),
            None if HEADS.contains(&relation) => Some(&self.judged[self.stage_of(columns[0]?.symbol())]),
            None => None,
        }
    }

    fn proposer_of(&self, origin: Origin) -> &Database {
        self.accepted.as_ref().filter(|_| origin == Origin::Derived).unwrap_or(&self.logged)
    }

    /// Each claim's rows of `accept`, `refuse` or `hold`, from its own stage.
    fn final_rows(&self, head: RelationId) -> Table {
        let rows = self.judged.iter().enumerate().flat_map(|(position, stage)| {
            let table = stage.model.table(head);
            let rows = (0..table.len()).map(|row| (table.row(row), table.is_certain(row)));
            rows.filter(move |(row, _)| self.stage_of(row[0].symbol()) == position)
        });
        Table::of_rows(self.logged.program().relations[head].columns.len(), rows)
    }
}

/// `earlier` with a claim for each row that `relations` have in `from`; `None` if they have no rows.
fn extended(earlier: &Database, from: &Database, relations: &[RelationId]) -> Option<Database> {
    relations.iter().find(|&&relation| !from.model.table(relation).is_empty())?;
    let (mut log, mut proposed) = (earlier.log().clone(), earlier.measured().proposed.clone());
    for proposer in proposers(from.program()).filter(|(relation, _)| relations.contains(relation)) {
        add_claims(from, proposer, &mut log, &mut proposed);
    }
    let Log { claims, symbols, .. } = &mut log;
    claims.sort_by(|a, b| natural_order(symbols.text(a.id), symbols.text(b.id)));
    Some(earlier.with_measured(earlier.measured().with_claims(log, proposed)))
}

/// `judged` without its refused claims, and with its unknown ones only possible.
fn accepted_claims(judged: &Database) -> Database {
    let (mut log, statuses) = (judged.log().clone(), statuses(&judged.model, judged.measured()));
    let mut needs = ClaimNeeds::new(judged);
    let unknown = log.claims.iter().zip(&statuses).filter(|&(_, &status)| status == Status::Unknown);
    let doubts = unknown.map(|(claim, _)| (claim.id, needs.of(claim))).collect();
    let mut statuses = statuses.into_iter();
    log.claims.retain(|_| statuses.next() != Some(Status::Refused));
    let proposed = Proposed { doubts, ..judged.measured().proposed.clone() };
    judged.with_measured(judged.measured().with_claims(log, proposed))
}

/// A derived claim has no quote, so through a call that expects data, a model's word would need no evidence.
fn refuse_model_data(accepted: &Database, derived: &[RelationId]) -> Result<(), Error> {
    let program = accepted.program();
    if program.find_built_in("reply_field").is_none_or(|fields| !program.needed_by(derived)[fields]) {
        return Ok(());
    }
    let mut log = accepted.log().clone();
    for Request { model, receipt, .. } in &mut log.requests {
        if let Some(receipt) =
            receipt.as_mut().filter(|receipt| !model.is_empty() || !receipt.model.is_empty())
        {
            receipt.reply = None;
        }
    }
    let mut without =
        accepted.with_measured(accepted.measured().with_claims(log, accepted.measured().proposed.clone()));
    without.evaluate(derived)?;
    let needs_a_model = |&&relation: &&RelationId| {
        let (with, without) = (accepted.model.table(relation), without.model.table(relation));
        (0..with.len()).any(|row| without.find(with.row(row)).is_none())
    };
    derived.iter().find(needs_a_model).map_or(Ok(()), |&relation| {
        let name = &program.relations[relation].name;
        let message = format!(
            "the derived claim `{name}` rests on a model's reply, which has no quote; have the model give \
             claims, or answer a question"
        );
        Err(Error::new(ErrorKind::Evaluation, message))
    })
}
