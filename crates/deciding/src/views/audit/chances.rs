//! Sets what each guard and advisory proposed beside what the model made of the same source.

use datalog::check::RelationId;
use datalog::symbols::Sym;
use hashbrown::{HashMap, HashSet};
use jiff::Timestamp;

use super::scope::readings;
use crate::log::{Claim, Origin, Outcome, Request};
use crate::{Evaluation, Status};

/// One proposal, and one call that was shown its source.
pub struct Chance {
    pub rule: RelationId,
    pub claim: Sym,
    /// Empty where the log does not tell of a call.
    pub request: Sym,
    pub at: Option<Timestamp>,
    pub result: Turnout,
}

/// Of several proposals of one value, the one with the first of these counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turnout {
    /// It was accepted, and another value of the model was refused in its favour.
    Overrode,
    /// It was accepted, and the model had missed it.
    Filled,
    Pending,
    /// The model gave the same value.
    Agreed,
    /// The model did not give it, and it was refused.
    Suppressed,
    /// It was accepted, and no call read its source to an end. That says nothing of the model.
    WithoutModel,
}

/// The model's claims by request, subject and property.
type Said = HashMap<(Sym, Sym, Sym), Vec<usize>>;

/// In the order of the proposals' ids.
pub fn find(evaluation: &Evaluation) -> Vec<Chance> {
    let (log, measured) = (evaluation.log(), evaluation.database().measured());
    if measured.proposed.rows.is_empty() {
        return Vec::new();
    }
    let (readers, mut said) = (readers(evaluation), Said::new());
    for (position, claim) in log.claims.iter().enumerate().filter(|(_, claim)| claim.origin == Origin::Model)
    {
        let request = measured.request(claim.request).map_or(Sym::EMPTY, |request| request.id);
        said.entry((request, claim.subject, claim.property)).or_default().push(position);
    }
    let (mut chances, mut known) = (Vec::<Chance>::new(), HashMap::new());
    let is_rival = |(_, claim): &(usize, &Claim)| matches!(claim.origin, Origin::Guard | Origin::Advisory);
    for (position, claim) in log.claims.iter().enumerate().filter(is_rival) {
        let Claim { id, subject, property, value, source, revision, .. } = *claim;
        let is_about = |request: &Request| request.subject.is_empty() || request.subject == subject;
        let calls = readers.get(&(source, revision)).into_iter().flatten().copied();
        let calls: Vec<Option<&Request>> = calls.filter(|call| call.is_none_or(is_about)).collect();
        let mut results: Vec<(Option<&Request>, Option<Turnout>)> =
            calls.iter().map(|&call| (call, turnout(evaluation, position, call, &said))).collect();
        if calls.is_empty() {
            results.push((None, without_model(evaluation.status(position))));
        }
        for (call, result) in results {
            let Some(result) = result else { continue };
            let (rule, request) = (measured.proposed.rows[&id].0, call.map_or(Sym::EMPTY, |call| call.id));
            let at = call.and_then(|call| call.at.or(call.receipt.as_ref()?.at));
            let at = at.or_else(|| measured.source(source, revision)?.at);
            let chance = Chance { rule, claim: id, request, at, result };
            let occasion = if call.is_some() { (request, Sym::EMPTY) } else { (source, revision) };
            let slot = *known.entry((rule, occasion, subject, property, value)).or_insert(chances.len());
            match chances.get_mut(slot) {
                Some(earlier) if result < earlier.result => *earlier = chance,
                Some(_) => {}
                None => chances.push(chance),
            }
        }
    }
    chances
}

/// The calls that were shown each revision. `None` stands for one that the log has no request for.
fn readers(evaluation: &Evaluation) -> HashMap<(Sym, Sym), Vec<Option<&Request>>> {
    let (log, measured) = (evaluation.log(), evaluation.database().measured());
    let retried: HashSet<Sym> = log.requests.iter().map(|request| request.retry_of).collect();
    let mut readers: HashMap<(Sym, Sym), Vec<Option<&Request>>> = HashMap::new();
    for (request, shown) in
        readings(log).into_iter().filter(|(request, _)| is_whole(request) || !retried.contains(&request.id))
    {
        shown.into_iter().for_each(|revision| readers.entry(revision).or_default().push(Some(request)));
    }
    let uncalled = log
        .claims
        .iter()
        .filter(|claim| claim.origin == Origin::Model && measured.request(claim.request).is_none());
    let mut unrecorded: HashSet<(Sym, Sym)> = uncalled.map(|claim| (claim.source, claim.revision)).collect();
    // A log that records no calls at all holds the sources that the model read.
    if log.requests.is_empty() {
        unrecorded.extend(log.sources.iter().map(|source| (source.id, source.revision)));
    }
    unrecorded.into_iter().for_each(|revision| readers.entry(revision).or_default().push(None));
    readers
}

fn turnout(evaluation: &Evaluation, position: usize, call: Option<&Request>, said: &Said) -> Option<Turnout> {
    let claims = &evaluation.log().claims;
    let (proposal, status) = (&claims[position], evaluation.status(position));
    let field = (call.map_or(Sym::EMPTY, |call| call.id), proposal.subject, proposal.property);
    let is_of_call = |&&at: &&usize| call.is_some() || claims[at].source == proposal.source;
    let given: Vec<usize> = said.get(&field).into_iter().flatten().filter(is_of_call).copied().collect();
    // A value that the model gave with a false quote would be lost without the guard.
    let agrees = |&at: &usize| {
        claims[at].value == proposal.value
            && (evaluation.status(at) != Status::Refused || status == Status::Refused)
    };
    let differs = |&at: &usize| claims[at].value != proposal.value;
    // What a call would have said after it broke off, nobody knows.
    if given.is_empty() && call.is_some_and(|call| !is_whole(call)) {
        return without_model(status);
    }
    let is_overridden = |at: &usize| differs(at) && evaluation.reasons(*at).contains(&"overridden_by_guard");
    Some(match status {
        Status::Accepted if given.iter().any(is_overridden) => Turnout::Overrode,
        _ if given.iter().any(agrees) => Turnout::Agreed,
        Status::Accepted => Turnout::Filled,
        Status::Unknown => Turnout::Pending,
        Status::Refused => Turnout::Suppressed,
    })
}

fn without_model(status: Status) -> Option<Turnout> {
    (status == Status::Accepted).then_some(Turnout::WithoutModel)
}

fn is_whole(request: &Request) -> bool {
    matches!(request.outcome, Outcome::Succeeded | Outcome::Empty)
}
