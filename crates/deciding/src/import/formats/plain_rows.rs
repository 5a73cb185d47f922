//! Plain rows, from a table or from JSON. A row is one claim, or one call with its reply.

use std::borrow::Cow;

use data_encoding::HEXLOWER;

use super::{Format, Part};
use crate::files::{Json, cell, column_name};
use crate::import::calls::{Asked, Name, Response, Returned, SentText, first_words};
use crate::import::emitted::Emitted;
use crate::import::mapping::{Mapping, Picked};
use crate::import::times::parse_time;
use crate::log::LogLine;
use crate::log::event::FAULT;
use crate::log::identity;
use crate::log::members::{Members, excerpt};

/// The columns whose misspelling would change a verdict, were they taken for mere fields.
const GUARDED: &[&str] = &[
    "type",
    "property",
    "value",
    "quote",
    "source",
    "revision",
    "subject",
    "request",
    "origin",
    "source_text",
];

/// The parts that a record may give to all the rows in it.
const SHARED: [&str; 9] =
    ["id", "source", "source_text", "revision", "subject", "request", "model", "prompt", "at"];

pub fn is_claim(record: &Json) -> bool {
    ["property", "value"].iter().any(|part| cell(record, part) != Ok(None)) && !record.has("question")
}

pub fn parts(record: &Json, place: LogLine, mapping: &Mapping) -> Result<Vec<Part<'static>>, String> {
    let Some(rows) = mapping.selection.rows_in(record) else {
        return row(record, None, place, mapping);
    };
    if let Some(key) = record.own_repeated_key() {
        return Err(format!("the key `{key}` is repeated"));
    }
    if rows.is_empty() {
        return Ok(vec![Part::LeftAside]);
    }
    let picked = mapping.rows.pick_among(record, |part| SHARED.contains(&part))?;
    let id = match picked.get("id").text() {
        "" => identity::made_up_id("row", &identity::of_members(record, |_| true)),
        id => id.to_owned(),
    };
    let each = rows.iter().enumerate().flat_map(|(number, inner)| {
        let outer = Outer { picked: &picked, id: &id, number };
        row(inner, Some(outer), place, mapping)
            .unwrap_or_else(|cause| vec![Part::bad(format!("in row {number}, {cause}"))])
    });
    Ok(each.collect())
}

/// The record around one of several rows.
struct Outer<'t, 'a> {
    picked: &'t Picked<'t, 'a>,
    id: &'t str,
    number: usize,
}

fn row<'t, 'a>(
    row: &'t Json<'a>,
    outer: Option<Outer<'t, 'a>>,
    place: LogLine,
    mapping: &Mapping,
) -> Result<Vec<Part<'static>>, String> {
    if let Some(key) = row.own_repeated_key() {
        return Err(format!("the key `{key}` is repeated"));
    }
    if !mapping.selection.keeps(row) {
        return Ok(vec![Part::LeftAside]);
    }
    let (mut picked, is_call) = (mapping.rows.pick(row)?, mapping.rows.maps("reply"));
    if let Some(Outer { picked: shared, id, number }) = outer {
        if picked.get("id").text().is_empty() {
            picked.set("id", format!("{id}/{number}"));
        }
        let has_own_text = picked.found("source_text").is_some();
        picked.inherit(shared);
        if is_call && !has_own_text && picked.found("source").is_none() {
            picked.set("source", id.to_owned());
        }
    }
    if is_call { call(row, &picked, place, mapping) } else { claim(row, &picked, mapping) }
}

fn claim(row: &Json, picked: &Picked, mapping: &Mapping) -> Result<Vec<Part<'static>>, String> {
    let others = picked.others.iter().map(|(name, value)| (Cow::from(column_name(name)), value.borrowed()));
    let fields = Json::Object(others.collect());
    if !mapping.describes_rows {
        let names = row.members().iter().map(|(name, _)| (column_name(name).into(), Json::Null));
        Members::of(&Json::Object(names.collect()), "row", GUARDED)?;
    }
    let value = picked.found("value").ok_or_else(|| mapping.rows.lacks("row", "value"))?;
    if value.text().trim().is_empty() && value.children().next().is_none() {
        return Ok(vec![Part::Emitted(Emitted::Warning(
            "the row has an empty value, so it is no claim".into(),
        ))]);
    }
    if picked.get("property").text().trim().is_empty() {
        return Err(mapping.rows.lacks("row", "property"));
    }
    let filled =
        |name| Some(picked.get(name).borrowed()).filter(|part| part.scalar() != Some("")).unwrap_or_default();
    let parts =
        ["id", "property", "value", "quote", "source", "revision", "subject", "request", "start", "origin"];
    let mut claim =
        Json::object([("type", "claim".into())].into_iter().chain(parts.map(|name| (name, filled(name)))));
    if !fields.members().is_empty() {
        claim.set("fields", fields);
    }
    if let Some(cause) = mapping.rows.schema.as_ref().and_then(|schema| schema.fault(row)) {
        claim.set(FAULT, cause.into());
    }
    let text = filled("source_text");
    if text.is_null() {
        return Ok(vec![Part::event(claim.owned())]);
    }
    let hash = identity::sha256(text.text().as_bytes());
    for (name, default) in
        [("source", identity::made_up_id("doc", &hash)), ("revision", HEXLOWER.encode(&hash))]
    {
        if !claim.has(name) {
            claim.set(name, default.into());
        }
    }
    let source = Json::object([
        ("type", "source".into()),
        ("id", claim.get("source").borrowed()),
        ("revision", claim.get("revision").borrowed()),
        ("kind", mapping.source.kind.as_deref().into()),
        ("text", text),
    ]);
    Ok(vec![Part::event(source.owned()), Part::event(claim.owned())])
}

fn call(
    row: &Json,
    picked: &Picked,
    place: LogLine,
    mapping: &Mapping,
) -> Result<Vec<Part<'static>>, String> {
    let parts = picked.as_object();
    let parts = Members::of(&parts, "row", &[])?;
    let digest = if row.is_list() {
        identity::of_texts([&*row.to_string()])
    } else {
        identity::of_members(row, |_| true)
    };
    let name = match parts.filled("id")? {
        Some(id) => Name::Given(id.to_owned()),
        None => Name::MadeUp(identity::made_up_id("call", &digest)),
    };
    let text = parts.filled("source_text")?;
    let documents = text.map_or_else(Vec::new, |text| mapping.source.cut(text).0);
    let prompt = parts.get("prompt").to_text();
    let asked = Asked {
        source: parts.optional("source")?.to_owned(),
        subject: parts.optional("subject")?.to_owned(),
        prompt: if prompt.is_empty() {
            String::new()
        } else {
            HEXLOWER.encode(&identity::sha256(prompt.as_bytes()))
        },
        prompt_start: first_words(&prompt),
        documents: documents.into_iter().map(SentText::plain).collect(),
        ..Asked::blank(name.clone(), Format::Rows, place)
    };
    let (reply, error) = (parts.get("reply"), parts.get("error").to_text());
    let time = |text| {
        let advice = "a time like `2026-01-05T09:00:00Z`, or seconds since 1970; for one without a zone, name the `zone` under `[rows]`";
        parse_time(text, mapping.zone.as_ref())
            .ok_or_else(|| format!("`at` is `{}`, but must be {advice}", excerpt(text)))
    };
    let at = parts.filled("at")?.map(time).transpose()?;
    let model = parts.optional("model")?.to_owned();
    let response = Response { model, at, text: reply.to_written(), ..Response::default() };
    let response = match picked.get("stop_reason").text() {
        _ if !matches!(&*error, "" | "false") => response.errored(parts.get("error")),
        _ if picked.found("reply").is_none() => response.failed(mapping.rows.lacks("row", "reply")),
        "" if !mapping.rows.maps("stop_reason") => response.succeeded(),
        reason => response.stopped(reason),
    };
    let returned = Returned { name, provider: Format::Rows, place, digest, echo: Some(asked), response };
    Ok(vec![Part::Returned(returned.into())])
}

/// A file that should hold a record of `document` stands for a call that gave none.
pub fn empty_file(file: &str, document: &str, place: LogLine) -> [Part<'static>; 2] {
    const CAUSE: &str = "the file is empty, so it counts as a request that failed";
    let (name, digest) = (Name::Given(file.to_owned()), identity::of_texts([file]));
    let echo = Some(Asked { source: document.to_owned(), ..Asked::blank(name.clone(), Format::Rows, place) });
    let response = Response::default().failed(CAUSE.into());
    let returned = Returned { name, provider: Format::Rows, place, digest, echo, response };
    [Part::Returned(returned.into()), Part::Emitted(Emitted::Warning(CAUSE.into()))]
}
