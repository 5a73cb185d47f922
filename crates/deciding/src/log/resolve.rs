//! Joins the events that stand: current revisions, outcomes, and each claim's defaults.

use std::sync::Arc;

use datalog::symbols::{Sym, Symbols};
use hashbrown::HashMap;
use words::natural_order;

use super::collect::{Collected, Received};
use super::identity;
use super::members::excerpt;
use super::model::*;
use super::repeats::{Repeats, order};

pub fn resolve(collected: Collected, files: Vec<String>) -> Log {
    let Collected { symbols, mut replied_claims, mut bad_items, mut bad_lines, mut answers, .. } = collected;
    let mut repeats = Repeats { symbols: &symbols, files: &files, bad_lines: &mut bad_lines };

    let mut sources = repeats.standing(collected.sources);
    sources.chunk_by_mut(|a, b| a.id == b.id).for_each(mark_current);
    let only_revisions: HashMap<Sym, Sym> = sources
        .chunk_by(|a, b| a.id == b.id)
        .filter_map(|revisions| if let [only] = revisions { Some((only.id, only.revision)) } else { None })
        .collect();

    let mut requests = repeats.standing(collected.requests);
    let positions: HashMap<Sym, usize> =
        requests.iter().enumerate().map(|(at, request)| (request.id, at)).collect();
    for received in repeats.standing(collected.receipts) {
        match positions.get(&received.request) {
            Some(&at) => receive(&mut requests[at], received),
            None => repeats.bad_lines.push(BadLine {
                place: received.receipt.place,
                cause: format!(
                    "the receipt's request `{}` is not in the log, or only on a bad line",
                    excerpt(symbols.text(received.request))
                ),
            }),
        }
    }
    let defaults = Defaults { symbols: &symbols, only_revisions };
    requests.iter_mut().for_each(|request| defaults.fill_inputs(request));

    let request = |id: Sym| positions.get(&id).map(|&at| &requests[at]);
    let reply_counts =
        |id| request(id).is_some_and(|found| found.expects == Expects::Claims && found.receipt.is_some());
    replied_claims.retain(|claim| reply_counts(claim.request));
    bad_items.retain(|&(request, _)| reply_counts(request));
    let mut stated_claims = repeats.standing(collected.claims);
    for faulty in stated_claims.extract_if(.., |claim| collected.faults.contains_key(&claim.id)) {
        let (id, cause) = (symbols.text(faulty.id).to_owned(), collected.faults[&faulty.id].clone());
        bad_items.push((Sym::EMPTY, BadItem { id, cause, place: faulty.place }));
    }
    let mut claims = repeats.merge(replied_claims, stated_claims);
    claims.iter_mut().for_each(|claim| defaults.fill_claim(claim, request(claim.request)));

    answers.sort_by_key(|&(digest, _)| digest);
    answers.dedup_by_key(|&mut (digest, _)| digest);
    bad_items.sort_by(|(_, a), (_, b)| natural_order(&a.id, &b.id));
    bad_lines.sort_by(|a, b| (a.place, &a.cause).cmp(&(b.place, &b.cause)));
    bad_lines.dedup_by(|a, b| (a.place, &a.cause) == (b.place, &b.cause));
    Log {
        symbols: Arc::new(symbols),
        files,
        sources,
        requests,
        claims,
        answers: answers.into_iter().map(|(_, answer)| answer).collect(),
        bad_items: bad_items.into_iter().map(|(_, item)| item).collect(),
        bad_lines,
        sha256: identity::of_set(collected.digests),
        ..Log::default()
    }
}

/// A revision is stale once another is later, and current only if it is later than all others.
fn mark_current(revisions: &mut [Source]) {
    let latest = revisions.iter().filter_map(|source| source.at).max();
    let is_stale = |source: &Source| source.at.is_some() && source.at < latest;
    let candidates = revisions.iter().filter(|source| !is_stale(source)).count();
    for source in revisions {
        source.is_current = if is_stale(source) { Some(false) } else { (candidates == 1).then_some(true) };
    }
}

fn receive(request: &mut Request, Received { mut receipt, as_claims, .. }: Received) {
    let mut if_succeeded = Outcome::Succeeded;
    if let Some(read) = as_claims.filter(|_| request.expects == Expects::Claims) {
        if read.is_spent {
            receipt.reply = None;
        }
        if !read.has_claims {
            if_succeeded = if read.malformation.is_some() { Outcome::Malformed } else { Outcome::Empty };
        }
        receipt.fault = read.malformation.filter(|_| receipt.status == ReceiptStatus::Succeeded);
        receipt.fields = read.fields.unwrap_or(receipt.fields);
    }
    request.outcome = match receipt.status {
        ReceiptStatus::Succeeded => if_succeeded,
        other => other.into(),
    };
    request.receipt = Some(receipt);
}

struct Defaults<'a> {
    symbols: &'a Symbols,
    /// The revision of each source that has just one.
    only_revisions: HashMap<Sym, Sym>,
}

impl Defaults<'_> {
    fn only_revision(&self, source: Sym) -> Sym {
        self.only_revisions.get(&source).copied().unwrap_or_default()
    }

    /// Leaves the inputs in natural order, each once.
    fn fill_inputs(&self, request: &mut Request) {
        let Some(mut inputs) = request.inputs.take().map(Vec::from) else { return };
        for (source, revision) in inputs.iter_mut().filter(|(_, revision)| revision.is_empty()) {
            *revision = self.only_revision(*source);
        }
        inputs.sort_by(|&a, &b| order(self.symbols, a, b));
        inputs.dedup();
        request.inputs = Some(inputs.into());
    }

    fn fill_claim(&self, claim: &mut Claim, request: Option<&Request>) {
        let inputs = request.and_then(|request| request.inputs.as_deref()).unwrap_or_default();
        if let (Sym::EMPTY, &[(only, _)]) = (claim.source, inputs) {
            claim.source = only;
        }
        if claim.revision.is_empty() {
            claim.revision =
                self.shown_revision(inputs, claim.source).unwrap_or_else(|| self.only_revision(claim.source));
        }
        if claim.subject.is_empty() {
            let asked_about = request.map(|request| request.subject).filter(|subject| !subject.is_empty());
            claim.subject = asked_about.unwrap_or(claim.source);
        }
        let element = claim.element();
        if !element.is_empty() {
            claim.subject =
                self.symbols.intern_shared(&[self.symbols.text(claim.subject), &element].concat());
        }
    }

    /// The revision of `source` among sorted `inputs`, if there is exactly one.
    fn shown_revision(&self, inputs: &[(Sym, Sym)], source: Sym) -> Option<Sym> {
        let is_before = |&(other, _): &(Sym, Sym)| {
            other != source && natural_order(self.symbols.text(other), self.symbols.text(source)).is_lt()
        };
        let mut shown =
            inputs[inputs.partition_point(is_before)..].iter().take_while(|input| input.0 == source);
        shown.next().filter(|_| shown.next().is_none()).map(|&(_, revision)| revision)
    }
}
