//! In a large log, the claims of a reply wait in the spool until their part is judged.
//!
//! Meanwhile the log lists only the first of each kind. That is enough to cut it into parts, and for the warnings about it.

use std::sync::Arc;

use datalog::symbols::Sym;
use hashbrown::{HashMap, HashSet};
use words::natural_order;

use super::ReceiptStatus;
use super::claims;
use super::event::ReceiptBody;
use super::model::{Claim, Log};
use super::reply::{Item, Reading, Statement, is_boolean};
use super::resolve::Defaults;
use super::spool::{Spool, Spooled};
use crate::files::Json;

/// A reply in the spool.
#[derive(Clone)]
pub struct Waiting {
    text: Spooled,
    /// Whether the text is the reply itself, and not its reading as a receipt stores it.
    is_raw: bool,
    /// The number of its last claim, and those of the items before that are none.
    last: u32,
    gaps: Box<[u32]>,
}

impl Waiting {
    /// `None` if its claims stay in memory.
    pub fn of(receipt: &ReceiptBody, spool: &mut Spool) -> Option<Self> {
        let reading = receipt.reading.as_ref()?;
        let (last, _) = reading.statements().next_back()?;
        let raw = receipt.text_as_read();
        let length = receipt.reply.as_deref().map_or(0, str::len);
        let text =
            spool.put_made(length, || raw.map_or_else(|| reading.store().to_string().into(), Into::into))?;
        let gaps = (0..last).filter(|&at| !matches!(reading.items[at], Item::Claim(_))).map(|at| at as u32);
        Some(Self { text, is_raw: raw.is_some(), last: last as u32, gaps: gaps.collect() })
    }

    /// What two claims of a reply must share for the first to stand for both, beside a property that the log has.
    pub fn kind<'a>(said: &'a Statement) -> impl Eq + std::hash::Hash + Copy + 'a {
        // Comparing two empty texts can take a hundred times as long, where the processor reads past a dangling pointer.
        let names = [&said.source, &said.subject].map(|name| Some(&**name).filter(|name| !name.is_empty()));
        (names, said.quote.is_empty(), said.is_searched, is_boolean(&said.value))
    }

    pub fn count(&self) -> usize {
        self.last as usize + 1 - self.gaps.len()
    }
}

impl Log {
    /// Lists all claims of the waiting replies whose requests are wanted.
    pub fn fetch(&mut self, is_wanted: impl Fn(Sym) -> bool) -> Result<(), String> {
        if !self.waiting.keys().copied().any(&is_wanted) {
            return Ok(());
        }
        let (symbols, defaults) = (Arc::make_mut(&mut self.symbols), Defaults::of(&self.sources));
        let mut fetched = HashMap::<Sym, Vec<Claim>>::new();
        for request in self.requests.iter_mut().filter(|request| is_wanted(request.id)) {
            let Some((waiting, receipt)) = self.waiting.remove(&request.id).zip(request.receipt.as_mut())
            else {
                continue;
            };
            let (text, stored) = (waiting.text.read()?, &mut Json::Null);
            let reading = if waiting.is_raw {
                Reading::of(&text, receipt.status == ReceiptStatus::Truncated)
            } else {
                *stored = Json::parse(&text).map_err(|error| error.to_string())?;
                Reading::restore(stored)?
            };
            receipt.record = reading.record.clone();
            let mut all = claims::of_reply(symbols, reading.statements(), request.id, receipt.place);
            all.iter_mut().for_each(|claim| defaults.fill_claim(symbols, claim, Some(request)));
            fetched.insert(request.id, all);
        }
        let mut claims =
            Vec::with_capacity(self.claims.len() + fetched.values().map(Vec::len).sum::<usize>());
        for claim in std::mem::take(&mut self.claims) {
            match fetched.get_mut(&claim.request).filter(|_| claim.is_in_reply) {
                Some(all) => claims.extend(std::mem::take(all)),
                None => claims.push(claim),
            }
        }
        self.claims = claims;
        Ok(())
    }

    /// The request whose waiting reply has the claim with this id.
    pub fn waiting_request(&self, id: &str) -> Option<Sym> {
        let (request, number) = id.rsplit_once('#').filter(|_| !self.waiting.is_empty())?;
        let (request, number) =
            (self.symbols.find(request)?, number.parse::<u32>().ok().filter(|it| it.to_string() == number)?);
        let waiting = self.waiting.get(&request)?;
        (number <= waiting.last && waiting.gaps.binary_search(&number).is_err()).then_some(request)
    }

    /// For each claim that is listed, and for the end: how many come before it once all are.
    pub fn places_among_all(&self) -> Vec<u32> {
        let mut places = vec![0];
        for (run, waiting) in self.runs() {
            let start = places[places.len() - 1];
            let end = |listed: usize| start + waiting.map_or(listed, Waiting::count) as u32;
            places.extend((1..=run.len()).map(end));
        }
        places
    }

    /// Whether an id falls among those of a waiting reply, so that its claims would not follow each other.
    pub(super) fn is_tangled(&self) -> bool {
        let nexts = self.runs().skip(1).map(|(run, _)| self.text(run[0].id));
        !self.waiting.is_empty()
            && self.runs().zip(nexts).any(|((run, waiting), next)| {
                let last = waiting.map(|waiting| format!("{}#{}", self.text(run[0].request), waiting.last));
                last.is_some_and(|last| natural_order(next, &last).is_le())
            })
    }

    /// The requests of the waiting replies that an answer may be about. It is held against all their claims.
    pub(super) fn answered_requests(&self) -> HashSet<Sym> {
        let (mut requests, mut names, mut is_any) = (HashSet::new(), HashSet::new(), false);
        for answer in self.answers.iter().filter(|_| !self.waiting.is_empty()) {
            let [claim, source, subject, quote] =
                ["claim", "source", "subject", "quote"].map(|name| self.field(&answer.key, name));
            requests.extend(self.waiting_request(claim));
            names.extend([source, subject].into_iter().filter_map(|name| self.symbols.find(name)));
            is_any |= claim.is_empty() && source.is_empty() && !quote.is_empty();
        }
        let is_meant =
            |claim: &&Claim| is_any || names.contains(&claim.source) || names.contains(&claim.subject);
        requests.extend(self.claims.iter().filter(is_meant).map(|claim| claim.request));
        requests
    }

    /// The listed claims, reply by reply.
    fn runs(&self) -> impl Iterator<Item = (&[Claim], Option<&Waiting>)> {
        let reply = |claim: &Claim| claim.is_in_reply.then_some(claim.request);
        let runs = self.claims.chunk_by(move |a, b| reply(a) == reply(b));
        runs.map(move |run| (run, reply(&run[0]).and_then(|request| self.waiting.get(&request))))
    }
}
