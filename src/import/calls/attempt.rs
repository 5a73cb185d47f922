//! One try at a request: reads its reply, and gives its events.

use super::sources::{Shown, attribute};
use super::{Asked, Joiner, Response, Returned, citations};
use crate::files::Json;
use crate::import::emitted::Emitted;
use crate::log::event::READING;
use crate::log::identity::Digest;
use crate::log::reply::{Item, Reading, check_item_count};
use crate::log::{Outcome, Place, ReceiptStatus};

pub struct Attempt<'a> {
    pub asked: &'a Asked,
    pub returned: Option<&'a Returned>,
    /// False where the result could as well belong to a request with another prompt.
    pub knows_prompt: bool,
    pub outcome: Outcome,
    shown: Vec<Shown<'a>>,
    reply: String,
    /// What was made of the reply, where our own shape would make something else of it.
    reading: Json<'static>,
    has_wrong_position: bool,
}

impl<'a> Attempt<'a> {
    pub fn new(asked: &'a Asked, returned: Option<&'a Returned>, joiner: &Joiner) -> Self {
        let mut attempt = Self {
            asked,
            returned,
            knows_prompt: true,
            outcome: Outcome::Missing,
            shown: joiner.shown(asked),
            reply: String::new(),
            reading: Json::Null,
            has_wrong_position: false,
        };
        if let Some(Returned { response, .. }) = returned {
            attempt.receive(response, joiner);
        }
        attempt
    }

    fn receive(&mut self, response: &Response, joiner: &Joiner) {
        let has_reply = matches!(response.status, ReceiptStatus::Succeeded | ReceiptStatus::Truncated);
        let text =
            if has_reply { [&*self.asked.prefill, &response.text].concat() } else { response.text.clone() };
        let parts = std::iter::once(&text).chain(&response.calls).filter(|part| !part.is_empty());
        self.reply = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
        self.outcome = response.status.into();
        if !has_reply {
            return;
        }
        let is_cut = response.status == ReceiptStatus::Truncated;
        let mut reading = read_parts(&text, &response.calls, is_cut, joiner);
        let mut is_plain = joiner.mapping.reply.is_none()
            && (response.calls.is_empty() || response.calls.len() == 1 && text.is_empty());
        is_plain &= !attribute(&mut reading, &self.shown);
        let is_uncited = self.asked.wants_citations
            && response.calls.is_empty()
            && !text.trim().is_empty()
            && !text.contains('{');
        if !reading.has_claims() && (is_uncited || !response.cited_blocks.is_empty()) {
            (reading, is_plain) = (citations::read(&response.cited_blocks, is_cut, &self.shown), false);
            let wrong = (citations::POSITION.into(), citations::WRONG.into());
            self.has_wrong_position = reading
                .items
                .iter()
                .any(|item| matches!(item, Item::Claim(claim) if claim.fields.contains(&wrong)));
        }
        if !is_cut && !reading.has_claims() {
            self.outcome = if reading.malformation().is_some() { Outcome::Malformed } else { Outcome::Empty };
        }
        if !is_plain {
            self.reading = reading.store();
        }
    }

    pub fn is_answered(&self) -> bool {
        matches!(self.outcome, Outcome::Succeeded | Outcome::Empty)
    }

    pub fn digest(&self) -> Digest {
        self.returned.map_or(self.asked.digest, |returned| returned.digest)
    }

    pub fn at(&self) -> Option<jiff::Timestamp> {
        self.returned?.response.at
    }

    /// Its sources, its request and its receipt.
    pub fn parts(
        &self,
        id: &str,
        number: usize,
        retry_of: Option<&str>,
        joiner: &Joiner,
    ) -> Vec<(Place, Emitted<'static>)> {
        let asked = self.asked;
        let answered_by = self.returned.map_or("", |returned| &returned.response.model);
        // The same file may have been sent to a second model.
        let is_as_asked =
            !asked.model.is_empty() && (answered_by.is_empty() || answered_by.starts_with(&asked.model));
        let model = if is_as_asked { &asked.model } else { answered_by };
        let request = Json::object([
            ("type", "request".into()),
            ("id", id.into()),
            (
                "inputs",
                (!self.shown.is_empty())
                    .then(|| Json::List(self.shown.iter().map(Shown::input).collect()))
                    .into(),
            ),
            ("subject", Json::filled(&asked.subject)),
            ("model", Json::filled(model)),
            ("prompt", Json::filled(if self.knows_prompt { &asked.prompt } else { "" })),
            ("attempt", (number > 1).then_some(number).into()),
            ("retry_of", retry_of.into()),
            ("at", self.at().map(|at| at.to_string()).into()),
            ("custom_id", asked.name.text().into()),
            ("format", <&str>::from(asked.provider).into()),
        ]);
        let sources = self.shown.iter().filter_map(|shown| joiner.source(shown));
        let mut parts: Vec<_> =
            sources.chain([Emitted::Event(request.owned())]).map(|part| (asked.place, part)).collect();
        if let Some(returned) = self.returned {
            parts.push((returned.place, Emitted::Event(self.receipt(id, &returned.response).owned())));
            let warning = Emitted::Warning("a citation's position does not hold its `cited_text`");
            parts.extend(self.has_wrong_position.then_some((returned.place, warning)));
        }
        parts
    }

    fn receipt<'s>(&'s self, id: &'s str, response: &'s Response) -> Json<'s> {
        // Without a reply, even a blank one, a success would promise claims that come as events.
        let has_reply = response.status == ReceiptStatus::Succeeded || !self.reply.is_empty();
        Json::object([
            ("type", "receipt".into()),
            ("request", id.into()),
            ("status", <&str>::from(response.status).into()),
            ("reply", has_reply.then_some(self.reply.as_str()).into()),
            ("error", Json::filled(&response.error)),
            ("model", Json::filled(&response.model)),
            ("at", response.at.map(|at| at.to_string()).into()),
            ("stop_reason", Json::filled(&response.stop_reason)),
            ("input_tokens", Json::filled(&response.tokens[0])),
            ("output_tokens", Json::filled(&response.tokens[1])),
            (READING, self.reading.borrowed()),
        ])
    }
}

/// The items of all tool calls, one after another. Text beside them counts only if it holds claims.
fn read_parts<'r>(text: &'r str, calls: &'r [String], is_cut: bool, joiner: &Joiner) -> Reading<'r> {
    let read = |part, is_cut| match &joiner.mapping.reply {
        Some(shape) => shape.read(part, is_cut),
        None => Reading::of(part, is_cut),
    };
    if let Some(shape) =
        joiner.mapping.reply.as_ref().filter(|shape| shape.reads_records() && calls.len() > 1)
    {
        // Paths must name one leaf each, so the calls are the elements of one record.
        return shape.read(&format!("[{}{}", calls.join(","), if is_cut { "" } else { "]" }), is_cut);
    }
    let beside = read(text, is_cut && calls.is_empty());
    let takes_prose = joiner.mapping.reply.as_ref().is_some_and(|shape| shape.takes_prose());
    let mut all = match calls {
        [] => return beside,
        _ if beside.has_claims() && !takes_prose => beside,
        [only] => return read(only, is_cut),
        _ => Reading::default(),
    };
    for (number, call) in calls.iter().enumerate() {
        let is_cut = is_cut && number + 1 == calls.len();
        let reading = read(call, is_cut);
        all.items.extend(reading.items.into_iter().chain(reading.fault.filter(|_| !is_cut).map(Item::Bad)));
        all.wrappings = all.wrappings.and(reading.wrappings);
    }
    Reading::new(check_item_count(all.items.len()).map(|()| all.items), all.wrappings)
}
