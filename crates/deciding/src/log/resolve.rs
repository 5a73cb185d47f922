//! Joins the events that stand: current revisions, outcomes, and each claim's defaults.

use std::sync::Arc;

use datalog::symbols::{Sym, Symbols};
use hashbrown::HashMap;
use words::natural_order;

use super::collect::{Collected, Received};
use super::identity;
use super::members::excerpt;
use super::model::*;
use super::repeats::{Repeats, order, sort_claims};

/// It fails only where a reply cannot be read back from the spool.
pub fn resolve(collected: Collected, files: Vec<String>) -> Result<Log, String> {
    let Collected { symbols, mut replied_claims, mut bad_items, mut bad_lines, mut answers, .. } = collected;
    let mut repeats = Repeats { symbols: &symbols, files: &files, bad_lines: &mut bad_lines };

    let mut sources = repeats.standing(collected.sources);
    sources.chunk_by_mut(|a, b| a.id == b.id).for_each(mark_current);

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
    let defaults = Defaults::of(&sources);
    requests.iter_mut().for_each(|request| defaults.fill_inputs(&symbols, request));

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
    let (mut claims, mut waiting) = (replied_claims, collected.waiting);
    let may_clash = !claims.is_empty() && !stated_claims.is_empty();
    claims.append(&mut stated_claims);
    claims.iter_mut().for_each(|claim| defaults.fill_claim(&symbols, claim, request(claim.request)));
    // A reply that is left out may have been the one to list a property for all.
    let has_lost_any = waiting.extract_if(|&request, _| !reply_counts(request)).count() > 0;
    sort_claims(&symbols, &mut claims);

    answers.sort_by_key(|&(digest, _)| digest);
    answers.dedup_by_key(|&mut (digest, _)| digest);
    bad_items.sort_by(|(_, a), (_, b)| natural_order(&a.id, &b.id));
    let mut log = Log {
        symbols: Arc::new(symbols),
        files,
        sources,
        requests,
        claims,
        waiting,
        answers: answers.into_iter().map(|(_, answer)| answer).collect(),
        bad_items: bad_items.into_iter().map(|(_, item)| item).collect(),
        sha256: identity::of_set(collected.digests),
        ..Log::default()
    };
    if has_lost_any || log.is_tangled() {
        log.fetch(|_| true)?;
        sort_claims(&log.symbols, &mut log.claims);
    }
    let answered = log.answered_requests();
    log.fetch(|request| answered.contains(&request))?;
    if may_clash {
        Repeats { symbols: &log.symbols, files: &log.files, bad_lines: &mut bad_lines }
            .drop_clashes(&mut log.claims);
    }
    bad_lines.sort_by(|a, b| (a.place, &a.cause).cmp(&(b.place, &b.cause)));
    bad_lines.dedup_by(|a, b| (a.place, &a.cause) == (b.place, &b.cause));
    Ok(Log { bad_lines, ..log })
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

pub struct Defaults {
    /// The revision of each source that has just one.
    only_revisions: HashMap<Sym, Sym>,
}

impl Defaults {
    pub fn of(sources: &[Source]) -> Self {
        let alone = sources.chunk_by(|a, b| a.id == b.id).filter(|revisions| revisions.len() == 1).flatten();
        Self { only_revisions: alone.map(|only| (only.id, only.revision)).collect() }
    }

    fn only_revision(&self, source: Sym) -> Sym {
        self.only_revisions.get(&source).copied().unwrap_or_default()
    }

    /// Leaves the inputs in natural order, each once.
    fn fill_inputs(&self, symbols: &Symbols, request: &mut Request) {
        let Some(mut inputs) = request.inputs.take().map(Vec::from) else { return };
        for (source, revision) in inputs.iter_mut().filter(|(_, revision)| revision.is_empty()) {
            *revision = self.only_revision(*source);
        }
        inputs.sort_by(|&a, &b| order(symbols, a, b));
        inputs.dedup();
        request.inputs = Some(inputs.into());
    }

    pub fn fill_claim(&self, symbols: &Symbols, claim: &mut Claim, request: Option<&Request>) {
        let inputs = request.and_then(|request| request.inputs.as_deref()).unwrap_or_default();
        if let (Sym::EMPTY, &[(only, _)]) = (claim.source, inputs) {
            claim.source = only;
        }
        if claim.revision.is_empty() {
            claim.revision = shown_revision(symbols, inputs, claim.source)
                .unwrap_or_else(|| self.only_revision(claim.source));
        }
        if claim.subject.is_empty() {
            let asked_about = request.map(|request| request.subject).filter(|subject| !subject.is_empty());
            claim.subject = asked_about.unwrap_or(claim.source);
        }
        let element = claim.element();
        if !element.is_empty() {
            claim.subject = symbols.intern_shared(&[symbols.text(claim.subject), &element].concat());
        }
    }
}

/// The revision of `source` among sorted `inputs`, if there is exactly one.
fn shown_revision(symbols: &Symbols, inputs: &[(Sym, Sym)], source: Sym) -> Option<Sym> {
    let is_before = |&(other, _): &(Sym, Sym)| {
        other != source && natural_order(symbols.text(other), symbols.text(source)).is_lt()
    };
    let mut shown = inputs[inputs.partition_point(is_before)..].iter().take_while(|input| input.0 == source);
    shown.next().filter(|_| shown.next().is_none()).map(|&(_, revision)| revision)
}
