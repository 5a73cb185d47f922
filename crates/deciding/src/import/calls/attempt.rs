//! One try at a request: reads its reply, and gives its events.

use std::borrow::Cow;

use super::sources::{Shown, attribute};
use super::{Asked, Joiner, Response, Returned, caveats, citations};
use crate::files::Json;
use crate::import::emitted::Emitted;
use crate::log::event::PROMPT_START;
use crate::log::identity::Digest;
use crate::log::reply::{Item, Reading};
use crate::log::{LogLine, Outcome, ReceiptStatus};

pub struct Attempt<'a> {
    pub asked: &'a Asked,
    pub returned: Option<&'a Returned>,
    /// False where the result could as well belong to a request with another prompt.
    pub knows_prompt: bool,
    pub outcome: Outcome,
    shown: Vec<Shown<'a>>,
    /// With the start that the request wrote for the model.
    response: Option<Cow<'a, Response>>,
    /// What was made of the reply, where our own shape would make something else of it.
    reading: Option<Reading<'static>>,
    warnings: Vec<Cow<'static, str>>,
}

impl<'a> Attempt<'a> {
    pub fn new(asked: &'a Asked, returned: Option<&'a Returned>, joiner: &Joiner) -> Self {
        let mut attempt = Self {
            asked,
            returned,
            knows_prompt: true,
            outcome: Outcome::Missing,
            shown: joiner.shown(asked),
            response: None,
            reading: None,
            warnings: Vec::new(),
        };
        if let Some(Returned { response, .. }) = returned {
            let mut response = Cow::Borrowed(response);
            if !asked.prefill.is_empty() && response.has_reply() {
                response.to_mut().text.insert_str(0, &asked.prefill);
            }
            attempt.receive(&response, joiner);
            attempt.response = Some(response);
        }
        attempt
    }

    fn receive(&mut self, response: &Response, joiner: &Joiner) {
        self.outcome = response.status.into();
        if !response.has_reply() {
            return;
        }
        let (text, is_cut) = (&response.text, response.status == ReceiptStatus::Truncated);
        let mut reading = response.read(joiner.mapping.reply.as_ref());
        let mut is_plain = joiner.mapping.reply.is_none() && response.is_plain();
        is_plain &= !attribute(&mut reading, &self.shown);
        let is_uncited = self.asked.wants_citations
            && response.calls.is_empty()
            && !text.trim().is_empty()
            && !text.contains('{');
        if !reading.has_claims() && (is_uncited || !response.cited_blocks.is_empty()) {
            (reading, is_plain) = (citations::read(&response.cited_blocks, is_cut, &self.shown), false);
            let wrong = (citations::POSITION.into(), citations::WRONG.into());
            if reading
                .items
                .iter()
                .any(|item| matches!(item, Item::Claim(claim) if claim.fields.contains(&wrong)))
            {
                self.warnings.push("a citation's position does not hold its `cited_text`".into());
            }
        }
        self.warnings
            .extend(caveats::mark(&mut reading, &self.shown, self.asked).into_iter().map(Cow::Owned));
        is_plain &= !reading.items.iter_mut().filter_map(Item::claim_mut).any(|claim| claim.caveat.is_some());
        if !is_cut && !reading.has_claims() {
            self.outcome = if reading.malformation().is_some() { Outcome::Malformed } else { Outcome::Empty };
        }
        self.reading = (!is_plain).then(|| reading.into_owned());
    }

    pub fn is_answered(&self) -> bool {
        matches!(self.outcome, Outcome::Succeeded | Outcome::Empty)
    }

    /// Those of the texts that it was shown.
    pub fn revisions(&self) -> impl Iterator<Item = String> {
        self.shown.iter().map(|shown| shown.revision.clone())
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
    ) -> Vec<(LogLine, Emitted<'static>)> {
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
            ("custom_id", asked.trace.is_empty().then_some(asked.name.text()).into()),
            ("trace_id", Json::filled(&asked.trace)),
            ("format", <&str>::from(asked.provider).into()),
            (PROMPT_START, Json::filled(if self.knows_prompt { &asked.prompt_start } else { "" })),
        ]);
        let sources = self.shown.iter().filter_map(|shown| joiner.source(shown));
        let mut parts: Vec<_> =
            sources.chain([Emitted::Event(request.owned())]).map(|part| (asked.place, part)).collect();
        if let Some((returned, response)) = self.returned.zip(self.response.as_ref()) {
            let receipt = response.receipt(id, Json::Null).owned();
            let receipt = match &self.reading {
                Some(reading) => {
                    Emitted::Read(receipt, Reading { beside: Vec::new(), ..reading.clone() }.into())
                }
                None => Emitted::Event(receipt),
            };
            let warnings = self.warnings.iter().cloned().map(Emitted::Warning);
            parts.extend(warnings.chain([receipt]).map(|part| (returned.place, part)));
        }
        parts
    }
}
