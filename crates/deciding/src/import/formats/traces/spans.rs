//! OpenTelemetry's spans, as OTLP's JSON has them or as a console exporter prints them.

use std::borrow::Cow;

use data_encoding::{BASE64, HEXLOWER};

use super::Call;
use super::losses::mark_cut_attributes;
use crate::files::Json;

/// A span in one spelling: ids in hexadecimal, and attributes as plain objects.
pub struct Span<'a> {
    written: &'a Json<'a>,
    pub attributes: Json<'a>,
    /// The name and the attributes of each.
    pub events: Vec<(&'a str, Json<'a>)>,
}

pub fn is_export(record: &Json) -> bool {
    record.at("resource_spans").is_list()
        || record.has("attributes")
            && !record.first_at(&["context.span_id", "span_id"]).is_null()
            && record.has("name")
}

pub fn each<'a>(record: &'a Json<'a>, mut take: impl FnMut(&Span<'a>)) {
    let scopes = record.at("resource_spans").elements().iter().flat_map(|it| it.at("scope_spans").elements());
    let alone = record.has("attributes").then_some(record);
    for written in scopes.flat_map(|scope| scope.get("spans").elements()).chain(alone) {
        let events = written.get("events").elements().iter();
        let events =
            events.map(|event| (event.get("name").text(), object(event.get("attributes")))).collect();
        let mut attributes = object(written.get("attributes"));
        mark_cut_attributes(&mut attributes);
        take(&Span { written, attributes, events });
    }
}

impl<'a> Span<'a> {
    /// The first of these attributes that is there, on the span or else on one of its events.
    pub fn get(&self, names: &[&str]) -> &Json<'a> {
        let holders = || [&self.attributes].into_iter().chain(self.events.iter().map(|(_, it)| it));
        let mut found = names.iter().flat_map(|name| holders().map(|holder| holder.get(name)));
        found.find(|value| !value.is_null()).unwrap_or(&Json::Null)
    }

    /// The list that was flattened to `PREFIX.0.name`, `PREFIX.1.name` and so on.
    pub fn list(&self, prefix: &str) -> Json<'_> {
        let below = self.attributes.members().iter().filter_map(|(name, value)| {
            let steps: Vec<_> = name.strip_prefix(prefix)?.strip_prefix('.')?.splitn(16, '.').collect();
            steps[0].parse::<usize>().is_ok().then_some((steps, value))
        });
        let mut below: Vec<_> = below.collect();
        below.sort_by_cached_key(|(steps, _)| {
            steps.iter().map(|&it| (it.parse::<usize>().ok(), it)).collect::<Vec<_>>()
        });
        if below.is_empty() { Json::Null } else { unflattened(&below, 0) }
    }

    /// What any span says of a call, whatever its conventions.
    pub(super) fn call(&self) -> Call<'_> {
        let status = self.written.get("status");
        let code = status.first_at(&["code", "status_code"]).text();
        let said = [status.first_at(&["message", "description"]), self.get(&["exception.message"])];
        let error = || {
            let message = said
                .into_iter()
                .find(|it| !it.is_null())
                .map_or("the span's status is an error".into(), Json::borrowed);
            Json::object([
                ("message", message),
                ("type", self.get(&["error.type", "exception.type"]).borrowed()),
            ])
        };
        let has_failed = code == "2" || code.ends_with("ERROR") || self.attributes.has("error.type");
        let last_names = self
            .attributes
            .members()
            .iter()
            .filter_map(|(name, value)| Some((name.rsplit('.').next()?, value.borrowed())));
        Call {
            settings: Json::object(last_names),
            has_dropped_parts: !matches!(self.written.at("dropped_attributes_count").text(), "" | "0"),
            id: hexadecimal(self.written.first_at(&["context.span_id", "span_id"]).text()),
            trace: hexadecimal(self.written.first_at(&["context.trace_id", "trace_id"]).text()),
            at: self.written.first_at(&["start_time_unix_nano", "start_time"]).text(),
            error: has_failed.then(error).into(),
            ..Call::default()
        }
    }
}

/// Counts of tokens in OpenAI's words, whose totals include their parts as a span's do.
pub fn usage<'a>([input, output, thinking, cached]: [&'a Json<'a>; 4]) -> Json<'a> {
    Json::object([
        ("prompt_tokens", input.borrowed()),
        ("completion_tokens", output.borrowed()),
        ("completion_tokens_details", Json::object([("reasoning_tokens", thinking.borrowed())])),
        ("prompt_tokens_details", Json::object([("cached_tokens", cached.borrowed())])),
    ])
}

/// `sorted` share their steps before `depth`.
fn unflattened<'a>(sorted: &[(Vec<&'a str>, &'a Json<'a>)], depth: usize) -> Json<'a> {
    let Some(step) = sorted[0].0.get(depth) else { return sorted[0].1.borrowed() };
    let groups = sorted.chunk_by(|a, b| a.0.get(depth) == b.0.get(depth));
    let children = groups.map(|group| (group[0].0[depth], unflattened(group, depth + 1)));
    match step.parse::<usize>() {
        Ok(_) => Json::List(children.map(|(_, child)| child).collect()),
        Err(_) => Json::object(children),
    }
}

/// OTLP has a list of keys and typed values where the console has an object.
fn object<'a>(attributes: &'a Json<'a>) -> Json<'a> {
    let pair = |pair: &'a Json<'a>| (Cow::Borrowed(pair.get("key").text()), untyped(pair.get("value")));
    if attributes.is_object() {
        attributes.borrowed()
    } else {
        Json::Object(attributes.elements().iter().map(pair).collect())
    }
}

fn untyped<'a>(value: &'a Json<'a>) -> Json<'a> {
    match (value.at("array_value"), value.at("kvlist_value")) {
        (Json::Null, Json::Null) => value.children().next().map(Json::borrowed).unwrap_or_default(),
        (Json::Null, pairs) => object(pairs.get("values")),
        (list, _) => Json::List(list.get("values").elements().iter().map(untyped).collect()),
    }
}

/// Protobuf's own printer writes an id in base64, where a collector writes hexadecimal.
fn hexadecimal(id: &str) -> String {
    let bytes = id.ends_with('=').then(|| BASE64.decode(id.as_bytes()).ok()).flatten();
    bytes.map_or_else(|| id.trim_start_matches("0x").to_lowercase(), |bytes| HEXLOWER.encode(&bytes))
}
