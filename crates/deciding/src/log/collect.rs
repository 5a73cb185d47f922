//! Interns checked events, in the order of their files. Repeats and conflicts are still among them.

use std::collections::BTreeSet;

use datalog::symbols::{Sym, Symbols};
use hashbrown::{HashMap, HashSet};
use words::natural_order;

use super::claims;
use super::document::Text;
use super::event::{AnswerBody, Body, ClaimBody, Event, ReceiptBody, RequestBody};
use super::identity::Digest;
use super::members::Pairs;
use super::model::*;
use super::reply::{Item, Reading};
use super::source::SourceBody;
use super::spool::Spool;
use super::waiting::Waiting;

/// The receipt field that names each wrapping taken off the reply.
const UNWRAPPED: &str = "_unwrapped";
/// The receipt field that names each member which the reply has beside its `claims`.
pub const BESIDE_CLAIMS: &str = "_beside_claims";

/// Each event beside the digest that tells a repeat from a conflict.
#[derive(Default)]
pub struct Collected {
    pub symbols: Symbols,
    pub sources: Vec<(Digest, Source)>,
    pub requests: Vec<(Digest, Request)>,
    pub receipts: Vec<(Digest, Received)>,
    pub claims: Vec<(Digest, Claim)>,
    pub answers: Vec<(Digest, Answer)>,
    /// The claims of replies. They count only if their request and its receipt stand.
    pub replied_claims: Vec<Claim>,
    /// By request.
    pub waiting: HashMap<Sym, Waiting>,
    /// The properties that are listed for waiting replies.
    properties: HashSet<Box<str>>,
    /// Each with its request, for the same reason.
    pub bad_items: Vec<(Sym, BadItem)>,
    pub bad_lines: Vec<BadLine>,
    /// Why a claim event is a bad item, by its id.
    pub faults: HashMap<Sym, String>,
    /// Whether to keep a reply whose claims came with its receipt.
    keeps_read_replies: bool,
    pub spool: Option<Spool>,
    pub digests: Vec<Digest>,
    expecting_claims: HashSet<Sym>,
    with_receipt: HashSet<Sym>,
}

/// A receipt that has not yet met its request.
pub struct Received {
    pub request: Sym,
    pub receipt: Receipt,
    /// What holds if the request expects claims.
    pub as_claims: Option<ReadAsClaims>,
}

pub struct ReadAsClaims {
    pub has_claims: bool,
    /// Whether the raw reply is of no more use.
    pub is_spent: bool,
    pub malformation: Option<Box<str>>,
    /// The receipt's fields with the wrappings among them, if there were any.
    pub fields: Option<Fields>,
}

impl Collected {
    pub fn new(symbols: Symbols, keeps_read_replies: bool, spool: Option<Spool>) -> Self {
        Self { symbols, keeps_read_replies, spool, ..Self::default() }
    }

    /// Makes bad lines of some that gave sources or claims.
    pub fn take_back(&mut self, places: &BTreeSet<LogLine>, cause: &str) {
        self.claims.retain(|(_, claim)| !places.contains(&claim.place));
        self.sources.retain(|(_, source)| !places.contains(&source.place));
        self.bad_lines.extend(places.iter().map(|&place| BadLine { place, cause: cause.into() }));
    }

    /// The sources that requests or claims name and no event gives, each with a line that names it.
    pub fn unrecorded_sources(&self) -> Vec<(String, LogLine)> {
        let mut seen: HashSet<_> =
            self.sources.iter().map(|(_, source)| source.id).chain([Sym::EMPTY]).collect();
        let inputs = self.requests.iter().flat_map(|(_, request)| {
            request.inputs.iter().flatten().map(|&(source, _)| (source, request.place))
        });
        let claims = self.claims.iter().map(|(_, claim)| claim).chain(&self.replied_claims);
        let named =
            inputs.chain(claims.map(|claim| (claim.source, claim.place))).filter(|&(id, _)| seen.insert(id));
        let mut named: Vec<_> = named.map(|(id, place)| (self.symbols.text(id).to_owned(), place)).collect();
        named.sort_by(|a, b| natural_order(&a.0, &b.0));
        named
    }

    /// Takes the event by reference, so that freeing it is not done during anyone's turn.
    pub fn add(&mut self, event: &mut Event, place: LogLine) {
        let Event { digest, at, fields, body } = event;
        self.digests.push(*digest);
        match body {
            Body::Source(SourceBody { id, revision, kind, file, text, content }) => {
                let [id, revision, kind, file] = self.intern([id, revision, kind, file]);
                let text = std::mem::replace(text, Text::Plain(Err(String::new())));
                let plain = if let Text::Plain(Ok(plain)) = &text { &**plain } else { "" };
                let spooled = self.spool.as_mut().and_then(|spool| spool.put(plain));
                let text = spooled.map_or(text, |spooled| Text::Spooled(spooled, Default::default()));
                let fields = self.intern_pairs(fields);
                self.sources.push((
                    *content,
                    Source {
                        id,
                        revision,
                        kind,
                        file,
                        text,
                        markup: Default::default(),
                        at: *at,
                        is_current: None,
                        fields,
                        place,
                    },
                ));
            }
            Body::Request(body) => {
                let request =
                    Request { at: *at, fields: self.intern_pairs(fields), ..self.request(body, place) };
                self.requests.push((*digest, request));
            }
            Body::Receipt(body) => {
                let mut received = self.receipt(body, fields, place);
                received.receipt.at = *at;
                self.receipts.push((*digest, received));
            }
            Body::Claim(ClaimBody { id, request, revision, origin, statement, fault }) => {
                let [request, revision] = self.intern([request, revision]);
                let said = claims::of_statement(&mut self.symbols, id, statement, *origin, place);
                let claim = Claim { request, revision, ..said };
                self.faults.extend(fault.map(|cause| (claim.id, cause.to_owned())));
                self.claims.push((*digest, claim));
            }
            Body::Answer(AnswerBody { question, key, answer, by, request }) => {
                let reason = fields.iter().find(|(name, _)| name == "reason").map_or("", |(_, text)| text);
                let [question, answer, by, reason, request] =
                    self.intern([question, answer, by, reason, request]);
                let (key, at) = (self.intern_pairs(key), *at);
                self.answers
                    .push((*digest, Answer { question, key, answer, by, reason, request, at, place }));
            }
        }
    }

    fn request(&mut self, body: &RequestBody, place: LogLine) -> Request {
        let [id, tool, subject, model, prompt, retry_of] =
            self.intern([body.id, body.tool, body.subject, body.model, &body.prompt, body.retry_of]);
        let inputs = body.inputs.as_ref().map(|inputs| {
            inputs.iter().map(|&(source, revision)| self.intern([source, revision]).into()).collect()
        });
        if body.expects == Expects::Claims {
            self.expecting_claims.insert(id);
        }
        Request {
            id,
            tool,
            subject,
            model,
            prompt,
            expects: body.expects,
            attempt: body.attempt,
            retry_of,
            at: None,
            inputs,
            fields: Fields::default(),
            place,
            receipt: None,
            outcome: Outcome::Missing,
        }
    }

    fn receipt(&mut self, body: &ReceiptBody, fields: &Pairs, place: LogLine) -> Received {
        let [request, error, model] = self.intern([body.request, &body.error, body.model]);
        let is_first = self.with_receipt.insert(request);
        let is_expected = is_first && self.expecting_claims.contains(&request);
        let waiting = self.spool.as_mut().filter(|_| is_expected).and_then(|spool| Waiting::of(body, spool));
        let as_claims = body.reading.as_ref().filter(|_| is_first).map(|reading| {
            self.add_items(reading, request, place, waiting.is_some());
            let mut all = fields.clone();
            all.extend(reading.wrappings.names().map(|name| (UNWRAPPED.into(), name.into())));
            all.extend(reading.beside.iter().map(|name| (BESIDE_CLAIMS.into(), name.as_str().into())));
            all.sort_by(|a, b| a.0.cmp(&b.0));
            ReadAsClaims {
                has_claims: reading.has_claims(),
                is_spent: reading.has_claims() && !(self.keeps_read_replies && body.is_reading_given),
                malformation: reading.malformation().map(Into::into),
                fields: (all.len() > fields.len()).then(|| self.intern_pairs(&all)),
            }
        });
        let is_spent = is_expected && as_claims.as_ref().is_some_and(|read| read.is_spent);
        let reply = body.reply.as_deref().filter(|_| is_first && !is_spent).map(Into::into);
        let fields = self.intern_pairs(fields);
        let record =
            body.reading.as_ref().filter(|_| waiting.is_none()).and_then(|reading| reading.record.clone());
        self.waiting.extend(waiting.map(|waiting| (request, waiting)));
        let receipt = Receipt {
            status: body.status,
            error,
            model,
            at: None,
            reply,
            fault: None,
            record,
            fields,
            place,
        };
        Received { request, receipt, as_claims }
    }

    fn add_items(&mut self, reading: &Reading, request: Sym, place: LogLine, is_waiting: bool) {
        for (number, item) in reading.items.iter().enumerate() {
            if let Item::Bad(cause) = item {
                let id = format!("{}#{number}", self.symbols.text(request));
                self.bad_items.push((request, BadItem { id, cause: cause.clone(), place }));
            }
        }
        let mut kinds = HashSet::new();
        let mut is_new =
            |property: &str| !self.properties.contains(property) && self.properties.insert(property.into());
        let listed = reading
            .statements()
            .filter(|&(_, said)| !is_waiting || kinds.insert(Waiting::kind(said)) | is_new(&said.property));
        self.replied_claims.extend(claims::of_reply(&mut self.symbols, listed, request, place));
    }

    fn intern<const N: usize>(&mut self, texts: [&str; N]) -> [Sym; N] {
        claims::intern(&mut self.symbols, texts)
    }

    fn intern_pairs(&mut self, pairs: &Pairs) -> Fields {
        claims::intern_pairs(&mut self.symbols, pairs)
    }
}
