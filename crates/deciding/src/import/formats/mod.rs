//! Tells formats apart, and translates each into our own events, or into halves of calls.
//!
//! Each record is detected by itself, so neither the order of lines nor a file's name changes its format.

mod anthropic;
mod bedrock;
mod bodies;
mod envelope;
mod gemini;
mod langextract;
mod message;
mod ollama;
mod openai;
mod plain_rows;
mod traces;

pub use bodies::read_response;
pub use plain_rows::empty_file;

use words::listed;

use super::calls::{Asked, Returned};
use super::emitted::Emitted;
use super::mapping::Mapping;
use super::options::Format;
use crate::files::Json;
use crate::log::LogLine;
use crate::log::event::Kind;
use crate::log::members::excerpt;
use crate::log::reply::READING;

/// Where a page of an API's answer has its records.
const PAGES: [&str; 3] = ["data", "runs", "observations"];

/// Something that a record stands for.
pub enum Part<'a> {
    Emitted(Emitted<'a>),
    Asked(Box<Asked>),
    Returned(Box<Returned>),
    /// A span that is no model call, or a row that the mapping filters out.
    LeftAside,
    /// The record has no `type`, and was taken for a row.
    Untyped,
}

impl<'a> Part<'a> {
    pub fn event(event: Json<'a>) -> Self {
        Self::Emitted(Emitted::Event(event))
    }

    pub fn bad(cause: String) -> Self {
        Self::Emitted(Emitted::Bad(cause))
    }
}

/// What records are read with.
#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub format: Option<Format>,
    /// Whether the records are a table's rows.
    pub is_table: bool,
    pub mapping: &'a Mapping,
    /// Whether a request's line is kept, to be sent again.
    pub keeps_lines: bool,
}

/// Whether a member may hold a model's reply as JSON. Past a limit, such a member costs only itself.
pub fn holds_reply(name: &str, depth: usize) -> bool {
    name == "reply" && depth == 1 || matches!(name, "input" | "args") && depth > 3
}

pub fn is_own_event(record: &Json) -> bool {
    record.get("type").text().parse::<Kind>().is_ok()
}

/// The records inside one that is a whole job, or a page of an API's answer.
fn bundled<'a>(record: &'a Json<'a>) -> &'a [Json<'a>] {
    let page = record.first_at(&PAGES).elements();
    if page.first().and_then(traces::tracer_of).is_some() { page } else { gemini::inlined(record) }
}

/// An API's last page may have nothing but its counts.
fn is_empty_page(record: &Json) -> bool {
    let is_count = |name: &str| ["meta", "cursors"].contains(&name);
    let mut others = record.members().iter().filter(|(name, _)| !is_count(name));
    matches!((others.next(), others.next()), (Some((name, Json::List(page))), None) if page.is_empty() && PAGES.contains(&&**name))
}

impl Translator<'_> {
    pub fn translate<'a>(&self, mut record: Json<'a>, place: LogLine) -> Vec<Part<'a>> {
        let is_ours = is_own_event(&record) && !self.is_table;
        let may_be_others = !is_ours
            && self
                .format
                .map_or(!self.mapping.describes_rows, |it| !matches!(it, Format::Log | Format::Rows));
        if may_be_others && !self.is_table && !plain_rows::is_claim(&record) {
            if let records @ [_, ..] = bundled(&record) {
                return records.iter().flat_map(|inner| self.translate(inner.owned(), place)).collect();
            }
            if is_empty_page(&record) {
                return Vec::new();
            }
            if bedrock::is_manifest(&record) {
                return vec![Part::LeftAside];
            }
            envelope::open_bodies(&mut record);
        }
        let parts = self.format.map_or_else(|| self.detect(&record), Ok).and_then(|format| match format {
            Format::Log => Ok(vec![Part::Emitted(self.with_reading(record))]),
            Format::LangExtract => Ok(langextract::events(&record)?.into_iter().map(Part::event).collect()),
            // A model's record must never pass for an event, and a rejection must not pass for a record.
            Format::Rows if is_ours && ["question", "key", "by"].iter().all(|name| record.has(name)) => {
                Err("this is an answer among records; name its file with `--answers`".into())
            }
            Format::Rows => plain_rows::parts(&record, place, self.mapping).map(|mut parts| {
                parts.extend(
                    (self.format.is_none() && may_be_others && !self.is_table).then_some(Part::Untyped),
                );
                parts
            }),
            provider if provider.is_batch() => envelope::parts(&record, provider, place, self),
            tracer => traces::parts(&record, tracer, place, self.mapping),
        });
        parts.unwrap_or_else(|cause| vec![Part::bad(cause)])
    }

    fn detect(&self, record: &Json) -> Result<Format, String> {
        let tracer = || {
            traces::tracer_of(record)
                .filter(|_| !self.mapping.describes_rows && !plain_rows::is_claim(record))
        };
        if self.is_table {
            return Ok(tracer().unwrap_or(Format::Rows));
        }
        if is_own_event(record) {
            return Ok(Format::Log);
        }
        if let Some(provider) = envelope::batch_provider(record) {
            return Ok(provider);
        }
        if self.mapping.describes_rows {
            return Ok(Format::Rows);
        }
        if let Some(format) = tracer().or_else(|| envelope::single_provider(record)) {
            return Ok(format);
        }
        let is_event = ["question", "status", "inputs"].iter().any(|name| record.has(name));
        match record {
            _ if record.has("type") => Ok(Format::Log),
            _ if record.has("extractions") => Ok(Format::LangExtract),
            _ if plain_rows::is_claim(record) => Ok(Format::Rows),
            _ if is_event => Ok(Format::Log),
            _ if record.members().is_empty() => Err("the record is an empty object".into()),
            _ => Err(format!(
                "the record has no `type` and fits no known format; it has {}; describe it under `[rows]` in a `--map`, \
                 or if it is a model's record of a document, name that with `--against`",
                excerpt(&listed(record.members().iter().take(12).map(|(name, _)| name)))
            )),
        }
    }

    /// A receipt's reply is read here if only the mapping can read it.
    fn with_reading<'a>(&self, event: Json<'a>) -> Emitted<'a> {
        let (status, reply) = (event.get("status").text(), event.get("reply"));
        let is_unread = event.get("type").text() == "receipt" && !reply.is_null() && !event.has(READING);
        let shape =
            self.mapping.reply.as_ref().filter(|_| is_unread && ["succeeded", "truncated"].contains(&status));
        match shape
            .map(|shape| shape.read(&reply.to_written(), status == "truncated" && reply.scalar().is_some()))
        {
            Some(reading) => Emitted::Read(event, reading.into()),
            None => Emitted::Event(event),
        }
    }
}
