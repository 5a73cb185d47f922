//! Offers passages to a model, and has `std.verbatim` judge which ones its reply selects.

use data_encoding::HEXLOWER;
use deciding::{Error, Input, Options, Policy, Status};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::ranking::Passage;

const PACK: &str = "std.verbatim";

const INSTRUCTIONS: &str = r#"Select the passages that answer the question, best first. Do not answer it yourself.
Reply with a JSON array and nothing else, with one item for each passage that you select:
[{"property": "passage", "value": "ID"}]
ID is the passage's id. If no passage answers the question, reply with []."#;

/// A question, and the passages that a model may choose from.
pub struct Offer<'a> {
    pub query: &'a str,
    pub passages: &'a [Passage],
}

/// What became of a reply. It holds none of the reply's text.
#[derive(Serialize)]
pub struct Selection {
    /// That of the request.
    pub outcome: &'static str,
    pub not_accepted: Vec<Item>,
}

#[derive(Serialize)]
pub struct Item {
    pub claim: String,
    /// `refused`, `unknown` or `bad_item`.
    pub status: &'static str,
    pub reasons: Vec<String>,
}

impl Offer<'_> {
    /// Passages are JSON, so that no document's text can pass for another passage.
    pub fn prompt(&self) -> String {
        let line =
            |one: &Passage| format!("{}\n", json!({"id": one.id, "document": one.source, "text": one.text}));
        let passages: String = self.passages.iter().map(line).collect();
        format!("{INSTRUCTIONS}\n\nQuestion: {}\n\nPassages:\n{passages}", self.query)
    }

    /// A source for each passage, the request that shows them and, given a reply, its receipt.
    pub fn log(&self, reply: Option<&str>) -> String {
        let prompt = self.prompt();
        // Another reply is another request, so that any number of these logs can be read as one.
        let id =
            format!("cite-{}", HEXLOWER.encode(&Sha256::digest(json!([prompt, reply]).to_string())[..6]));
        let sources = self.passages.iter().map(|passage| {
            json!({
                "type": "source", "id": passage.id, "kind": "passage", "revision": passage.revision,
                "document": passage.source, "start": passage.start, "end": passage.end, "text": passage.text,
            })
        });
        let inputs =
            self.passages.iter().map(|passage| json!({"source": passage.id, "revision": passage.revision}));
        let inputs: Vec<_> = inputs.collect();
        let request =
            json!({"type": "request", "id": id, "subject": self.query, "inputs": inputs, "prompt": prompt});
        let receipt = reply
            .map(|reply| json!({"type": "receipt", "request": id, "status": "succeeded", "reply": reply}));
        sources.chain([request]).chain(receipt).map(|event| format!("{event}\n")).collect()
    }

    /// The passages whose selection is accepted, each once and in the reply's order, and what else it holds.
    pub fn judge(&self, reply: &str) -> Result<(Vec<Passage>, Selection), Error> {
        let log = Input::text("the reply's log", self.log(Some(reply)));
        let evaluation = Policy::load(PACK)?.evaluate(&[log], &Options::default())?;
        let (mut selected, mut not_accepted) = (Vec::new(), Vec::new());
        for verdict in evaluation.verdicts() {
            if verdict.status == Status::Accepted {
                let is_new = !selected.iter().any(|earlier: &Passage| earlier.id == verdict.value);
                selected.extend(self.passages.iter().find(|one| is_new && one.id == verdict.value).cloned());
            } else {
                let reasons = verdict.reasons.iter().chain(&verdict.holds).map(ToString::to_string).collect();
                not_accepted.push(Item {
                    claim: verdict.claim.into(),
                    status: verdict.status.into(),
                    reasons,
                });
            }
        }
        let log = evaluation.log();
        let bad_items = log.bad_items.iter().map(|item| item.id.clone());
        not_accepted.extend(bad_items.map(|claim| Item { claim, status: "bad_item", reasons: Vec::new() }));
        let outcome = log.requests.first().map_or("missing", |request| request.outcome.into());
        Ok((selected, Selection { outcome, not_accepted }))
    }
}

impl Selection {
    /// Whether the reply could be read, and all of it was accepted.
    pub fn is_clean(&self) -> bool {
        self.not_accepted.is_empty() && matches!(self.outcome, "succeeded" | "empty")
    }
}
