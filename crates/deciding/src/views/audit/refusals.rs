//! How often each refusal fires, how often it alone decides, and how often a person thought otherwise.

use std::collections::BTreeMap;

use datalog::check::Term;
use datalog::value::Value;
use hashbrown::HashSet;
use serde::Serialize;

use super::Cases;
use super::rate::Rate;
use super::scope::Scope;
use crate::Status;
use crate::log::{Claim, LogLine};
use crate::policy::REFUSE;
use crate::policy::Standard;

#[derive(Debug, Serialize)]
pub struct Refusal {
    pub reason: String,
    /// Of all claims.
    pub fires: Rate,
    /// Of the claims that it refuses.
    pub only_reason: Rate,
    /// Approved by a person, of the claims that it refuses and a person reviewed.
    pub person_disagreed: Rate,
    /// The first few claims that were approved.
    pub disputed: Vec<String>,
}

#[derive(Default)]
struct Tally {
    fires: usize,
    alone: usize,
    reviewed: usize,
    approved: Cases,
}

/// The most frequent first. A reason that the user's own rules name is listed even if it never fires.
pub fn by_reason(scope: &Scope) -> Vec<Refusal> {
    let (evaluation, log, program) = (scope.evaluation, scope.log, scope.evaluation.database().program());
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for rule in
        program.rules.iter().filter(|rule| rule.head == REFUSE && !program.files.of(rule.span).is_built_in)
    {
        if let Term::Const(reason) = rule.terms[1] {
            tallies.entry(log.text(reason.symbol())).or_default();
        }
    }
    let approval = approvals(scope);
    for (position, claim) in
        scope.claims().filter(|&(position, _)| evaluation.status(position) == Status::Refused)
    {
        let (reasons, is_approved) = (evaluation.reasons(position), approval(claim));
        for reason in &reasons {
            let tally = tallies.entry(reason).or_default();
            tally.fires += 1;
            tally.alone += usize::from(reasons.len() == 1);
            tally.reviewed += usize::from(is_approved.is_some());
            if is_approved == Some(true) {
                tally.approved.add(log.text(claim.id));
            }
        }
    }
    let claims = scope.claims().count();
    let refusal = |(reason, tally): (&str, Tally)| Refusal {
        reason: reason.to_owned(),
        fires: Rate::new(tally.fires, claims),
        only_reason: Rate::new(tally.alone, tally.fires),
        person_disagreed: Rate::new(tally.approved.count, tally.reviewed),
        disputed: tally.approved.examples,
    };
    let mut refusals: Vec<Refusal> = tallies.into_iter().map(refusal).collect();
    refusals.sort_by_key(|refusal| std::cmp::Reverse(refusal.fires.count));
    refusals
}

/// Whether some person's standing review approves a claim; `None` if no person reviewed it.
/// An answer that cites a request is a tool's.
fn approvals<'e>(scope: &Scope<'e>) -> impl Fn(&Claim) -> Option<bool> + use<'e> {
    let (log, database) = (scope.log, scope.evaluation.database());
    let review = Standard::Review.find(database.program()).or(database.program().find("review"));
    let by_tools: HashSet<LogLine> =
        log.answers.iter().filter(|answer| !answer.request.is_empty()).map(|answer| answer.place).collect();
    move |claim| {
        let key = [claim.subject, claim.property, claim.value, claim.quote, claim.source, claim.revision];
        let standing = database.host.answers.standing(review?, &key.map(Value::from));
        let by_people =
            standing.iter().filter(|one| one.place.is_some_and(|place| !by_tools.contains(&place)));
        by_people.map(|one| log.text(one.answer.symbol()) == "approved").max()
    }
}
