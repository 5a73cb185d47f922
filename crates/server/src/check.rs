//! Judges one record against the document that comes with it. Nothing is kept.

use std::collections::BTreeMap;

use deciding::import::ReadOptions;
use deciding::{Evaluation, Format, Input, Options, Record};
use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::desk::Desk;
use crate::fault::Fault;
use crate::routes::Reply;

const REQUEST: &str = "record";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Asked<'a> {
    /// As it was written, so that its numbers keep their digits.
    #[serde(borrow)]
    record: &'a RawValue,
    text: Option<String>,
    base64: Option<String>,
    name: Option<String>,
    /// Never a text, which a mapping would take for a path.
    schema: Option<Map<String, Value>>,
}

#[derive(Serialize)]
struct Checked<'a> {
    #[serde(flatten)]
    row: Record<'a>,
    verdicts: Vec<Value>,
    warnings: Vec<String>,
    /// What the offsets count in, unless it was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

pub fn check(asked: Asked, desk: &Desk) -> Result<Reply, Fault> {
    let events = asked.events()? + &desk.confirmed_labels()?;
    let evaluation =
        desk.given.policy.evaluate(&[Input::text("request", events)], &asked.options(&desk.given.options))?;
    let row = evaluation.records().next().ok_or_else(|| no_record(&evaluation))?;
    let text = evaluation.log().sources.first().and_then(|source| source.text.as_deref().ok());
    let warnings = evaluation.warnings().into_iter().chain(evaluation.database().bad_items()).collect();
    let verdicts = verdicts(&evaluation, text.unwrap_or_default())?;
    Reply::json(&Checked { row, verdicts, warnings, text: text.filter(|_| asked.text.is_none()) })
}

impl Asked<'_> {
    fn events(&self) -> Result<String, Fault> {
        let id = self.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("document");
        let source = match (self.text.as_deref(), self.base64.as_deref()) {
            (Some(""), None) | (None, Some("")) => return Err(Fault::bad_request("the document is empty")),
            (Some(text), None) => json!({"type": "source", "id": id, "text": text}),
            (None, Some(bytes)) => json!({"type": "source", "id": id, "base64": bytes}),
            _ => return Err(Fault::bad_request("give the document as either `text` or `base64`")),
        };
        // A text is the model's reply as it came.
        let reply = serde_json::from_str(self.record.get()).unwrap_or_else(|_| self.record.get().to_owned());
        let request = json!({"type": "request", "id": REQUEST, "inputs": [{"source": id}]});
        let receipt = json!({"type": "receipt", "request": REQUEST, "status": "succeeded", "reply": reply});
        Ok(format!("{source}\n{request}\n{receipt}\n"))
    }

    /// Of the server's own options, none that names a folder of sources or a mapping.
    fn options(&self, server: &Options) -> Options {
        let read = ReadOptions {
            encoding: server.read.encoding,
            scanner: server.read.scanner.clone(),
            ..ReadOptions::default()
        };
        let mut reply = toml::Table::from_iter(
            [("shape", "record"), ("quote", "$")].map(|(key, value)| (key.to_owned(), value.into())),
        );
        reply.extend(
            self.schema.clone().map(|schema| ("schema".to_owned(), Value::Object(schema).to_string().into())),
        );
        Options { read, keep_going: false, limits: server.limits.clone() }
            .format(Format::Log)
            .map_text(format!("[reply]\n{reply}"))
    }
}

fn no_record(evaluation: &Evaluation) -> Fault {
    let receipt = evaluation.log().requests.first().and_then(|request| request.receipt.as_ref());
    let cause = receipt.and_then(|receipt| receipt.fault.as_deref()).unwrap_or("it is empty");
    Fault::new(StatusCode::UNPROCESSABLE_ENTITY, format!("`record` is no record: {cause}"))
}

/// Each with the ends of its place in UTF-16 units and in bytes too, as JavaScript and Go count.
fn verdicts(evaluation: &Evaluation, text: &str) -> Result<Vec<Value>, Fault> {
    let verdicts = Vec::from_iter(evaluation.verdicts());
    let ends = verdicts.iter().flat_map(|it| [it.evidence.start, it.evidence.end]).flatten();
    let mut offsets = BTreeMap::from_iter(ends.map(|point| (point, [0; 2])));
    let (mut characters, mut done, mut counts) = (text.chars(), 0, [0; 2]);
    for (&point, offset) in &mut offsets {
        let passed = characters.by_ref().take((point - done) as usize);
        counts = passed.fold(counts, |[units, bytes], c| [units + c.len_utf16(), bytes + c.len_utf8()]);
        (*offset, done) = (counts, point);
    }
    let with_offsets = |verdict: &deciding::Verdict| {
        let mut json = serde_json::to_value(verdict).map_err(Fault::ours)?;
        let ends = verdict.evidence.start.zip(verdict.evidence.end);
        for (at, name) in ["utf16", "utf8"].into_iter().enumerate() {
            json["match"][name] = json!(ends.map(|(start, end)| [offsets[&start][at], offsets[&end][at]]));
        }
        Ok(json)
    };
    verdicts.iter().map(with_offsets).collect()
}
