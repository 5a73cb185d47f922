//! Finds what passes as a model's word, though no receipt or no reply bears it out.

use std::collections::BTreeMap;

use datalog::symbols::Sym;
use evidence::{ValueLevel, match_value};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use super::Cases;
use super::scope::Scope;
use crate::Status;
use crate::files::Json;
use crate::log::{Claim, Expects, ReceiptStatus, Request, find_json};

/// The results that are in doubt for one cause.
#[derive(Debug, Default, Serialize)]
pub struct Suspects {
    pub cause: &'static str,
    #[serde(flatten)]
    pub cases: Cases,
    /// How many of them are claims that were accepted all the same.
    pub accepted: usize,
}

#[derive(Default)]
struct ByCause(BTreeMap<&'static str, Suspects>);

impl ByCause {
    fn add(&mut self, cause: &'static str, id: &str, is_accepted: bool) {
        let suspects = self.0.entry(cause).or_insert_with(|| Suspects { cause, ..Suspects::default() });
        suspects.cases.add(id);
        suspects.accepted += usize::from(is_accepted);
    }

    fn of_claims(scope: &Scope, mut cause: impl FnMut(&Claim) -> Option<&'static str>) -> Self {
        let mut found = Self::default();
        for (position, claim) in scope.models_claims() {
            let is_accepted = scope.evaluation.status(position) == Status::Accepted;
            cause(claim)
                .into_iter()
                .for_each(|cause| found.add(cause, scope.log.text(claim.id), is_accepted));
        }
        found
    }
}

/// The claims whose request has a reply that lacks their value or their quote. Those are `claim` events,
/// and the items of a reading that came with the receipt, if the log was read with its replies kept.
pub fn not_in_reply(scope: &Scope) -> Vec<Suspects> {
    let (log, measured) = (scope.log, scope.evaluation.database().measured());
    let stated: HashSet<Sym> = scope
        .models_claims()
        .filter(|(_, claim)| !claim.is_in_reply)
        .map(|(_, claim)| claim.request)
        .collect();
    let mut quotes: HashMap<Sym, HashMap<(Sym, Sym), Vec<Sym>>> = HashMap::new();
    for item in log.claims.iter().filter(|claim| claim.is_in_reply && stated.contains(&claim.request)) {
        quotes
            .entry(item.request)
            .or_default()
            .entry((item.property, item.value))
            .or_default()
            .push(item.quote);
    }
    let mut texts: HashMap<Sym, String> = HashMap::new();
    let cause = |claim: &Claim| {
        let (has_value, has_quote) = match quotes.get(&claim.request).filter(|_| !claim.is_in_reply) {
            Some(items) => {
                let quotes = items.get(&(claim.property, claim.value));
                (quotes.is_some(), quotes.is_some_and(|quotes| quotes.contains(&claim.quote)))
            }
            // Of a reply of another shape, all that can be asked is whether the words are in it.
            None => {
                let reply = measured.request(claim.request)?.receipt.as_ref()?.reply.as_deref()?;
                let text = texts.entry(claim.request).or_insert_with(|| unescaped(reply));
                let has = |words: Sym| {
                    !matches!(match_value(log.text(words), text), ValueLevel::Absent | ValueLevel::Equivalent)
                };
                match claim.is_in_reply {
                    // A provider's citations run together in the reply, and their quotes come beside it.
                    true => (text.contains(log.text(claim.value)), true),
                    false => (has(claim.value), has(claim.quote)),
                }
            }
        };
        match (has_value, has_quote || claim.quote.is_empty()) {
            (false, _) => Some("value_not_in_reply"),
            (true, false) => Some("quote_not_in_reply"),
            (true, true) => None,
        }
    };
    ByCause::of_claims(scope, cause).0.into_values().collect()
}

/// A reply, and then each text in its JSON without escapes.
fn unescaped(reply: &str) -> String {
    let json = find_json(reply, true).ok().map(|found| found.json);
    let (mut text, mut waiting): (String, Vec<&Json>) = (reply.to_owned(), json.iter().collect());
    while let Some(next) = waiting.pop() {
        text.extend(["\n", next.text()]);
        waiting.extend(next.children());
    }
    text
}

/// The model's claims, and the answers that cite a request, with no reply on record behind them.
pub fn without_receipt(scope: &Scope) -> Vec<Suspects> {
    let (log, measured) = (scope.log, scope.evaluation.database().measured());
    let replied: HashSet<Sym> =
        log.claims.iter().filter(|claim| claim.is_in_reply).map(|claim| claim.request).collect();
    let lack = |id: Sym| match measured.request(id) {
        None if id.is_empty() => Some("no_request"),
        None => Some("request_not_in_log"),
        Some(Request { receipt: None, .. }) => Some("no_receipt"),
        Some(Request { receipt: Some(receipt), .. }) => match receipt.status {
            ReceiptStatus::Skipped => Some("call_skipped"),
            ReceiptStatus::Failed | ReceiptStatus::Declined => Some("call_failed"),
            _ => (receipt.reply.is_none() && !replied.contains(&id)).then_some("no_reply"),
        },
    };
    // A gate's "done" answers no request. What stands behind it are the measurements that were taken of it.
    let measurements =
        log.requests.iter().filter(|request| request.expects == Expects::Data && request.receipt.is_some());
    let subjects: HashSet<Sym> = measurements.map(|request| request.subject).collect();
    let is_backed =
        |claim: &Claim| claim.is_in_reply || (claim.request.is_empty() && subjects.contains(&claim.id));
    let mut found = ByCause::of_claims(scope, |claim| lack(claim.request).filter(|_| !is_backed(claim)));
    let cited = log.answers.iter().map(|answer| answer.request).filter(|&id| !id.is_empty() && scope.has(id));
    cited
        .filter(|&id| lack(id).is_some())
        .for_each(|id| found.add("answer_without_reply", log.text(id), false));
    found.0.into_values().collect()
}
