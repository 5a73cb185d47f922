//! Calls as tracers record them: each record holds its request and its response, among records of other work.
//!
//! A tracer's file only says where the parts of a [`Call`] are. `content` reads the messages in them.

mod content;
mod gen_ai;
mod langfuse;
mod langsmith;
mod litellm;
mod losses;
mod openinference;
mod spans;

use data_encoding::HEXLOWER;
use jiff::tz::TimeZone;

use super::{Part, bodies};
use crate::files::Json;
use crate::import::Format;
use crate::import::calls::{Asked, Name, Response, Returned, SentText, count_tokens, gaps};
use crate::import::emitted::Emitted;
use crate::import::mapping::Mapping;
use crate::import::times::parse_time;
use crate::log::members::whole_number;
use crate::log::{LogLine, ReceiptStatus, identity};

const NO_REPLY: &str =
    "the call has no reply on record; it was still running, or the tracer does not capture messages";
const NO_INPUT: &str = "the trace lacks the call's messages, or has them cut or redacted";

/// The names of a limit on the tokens of a reply.
const TOKEN_LIMITS: [&str; 4] = ["max_tokens", "max_completion_tokens", "max_output_tokens", "ls_max_tokens"];

/// A model call. What is absent is null or empty.
#[derive(Default)]
struct Call<'a> {
    id: String,
    trace: String,
    model: &'a str,
    /// In UTC, unless it says otherwise.
    at: &'a str,
    /// A request's body, or its messages.
    input: Json<'a>,
    /// A system prompt beside those.
    system: Json<'a>,
    parameters: Json<'a>,
    /// Where else the tracer may have put members of the request.
    settings: Json<'a>,
    has_dropped_parts: bool,
    /// A response's body, the model's messages, or its bare reply.
    output: Json<'a>,
    stop_reason: &'a str,
    usage: Json<'a>,
    error: Json<'a>,
}

pub fn tracer_of(record: &Json) -> Option<Format> {
    Some(match record {
        _ if spans::is_export(record) => Format::Otel,
        _ if langsmith::is_run(record) => Format::LangSmith,
        _ if litellm::is_log(record) => Format::LiteLlm,
        _ if langfuse::is_export(record) => Format::Langfuse,
        _ => return None,
    })
}

pub fn parts(
    record: &Json,
    tracer: Format,
    place: LogLine,
    mapping: &Mapping,
) -> Result<Vec<Part<'static>>, String> {
    if tracer_of(record) != Some(tracer) {
        return Err(format!("the record is not in the format `{}`", <&str>::from(tracer)));
    }
    let mut parts = Vec::new();
    let mut add = |call: Option<Call>| match call {
        Some(call) => parts.extend(call.parts(tracer, place, mapping)),
        None => parts.push(Part::LeftAside),
    };
    match tracer {
        Format::Otel => spans::each(record, |span| {
            add(openinference::call(span).or_else(|| langfuse::of_span(span)).or_else(|| gen_ai::call(span)))
        }),
        Format::LangSmith => langsmith::runs(record).into_iter().for_each(|run| add(langsmith::call(run))),
        Format::LiteLlm => add(litellm::call(record)),
        _ => add(langfuse::call(record)),
    }
    Ok(parts)
}

impl Call<'_> {
    fn parts(&self, tracer: Format, place: LogLine, mapping: &Mapping) -> Vec<Part<'static>> {
        if self.id.is_empty() {
            return vec![Part::bad("the call has no id".into())];
        }
        let (asked, responses) = (self.asked(tracer, place, mapping), self.responses());
        if responses.is_empty() {
            return vec![Part::Asked(asked.into()), Part::Emitted(Emitted::Warning(NO_REPLY.into()))];
        }
        let request = HEXLOWER.encode(&asked.digest);
        let returned = responses.into_iter().enumerate().map(|(choice, response)| {
            // Two exports of one span spell it differently, and must still count once.
            let said =
                [&response.text, &response.error].into_iter().chain(&response.calls).map(String::as_str);
            let digest = identity::of_texts(said.chain([&*request, &choice.to_string()]));
            let (name, echo) = (asked.name.clone(), Some(asked.clone()));
            Part::Returned(Returned { name, provider: tracer, place, digest, echo, response }.into())
        });
        returned.collect()
    }

    /// A trace gives its documents no ids, so calls about one text get one source and one subject by its hash.
    fn asked(&self, tracer: Format, place: LogLine, mapping: &Mapping) -> Asked {
        let (input, system) = (self.input.opened(), self.system.opened());
        let mut body = content::request_body(&input);
        for (name, value) in [("model", Json::filled(self.model)), ("system", system.borrowed())] {
            if body.get(name).is_null() && !value.is_null() {
                body.set(name, value);
            }
        }
        let mut asked = Asked::of(&body, Name::Given(self.id.clone()), tracer, place, mapping);
        if body.first_at(&["messages", "input", "contents", "prompt"]).is_null() {
            asked.documents = vec![SentText::plain(Err(NO_INPUT))];
        }
        let (parameters, output) = (self.parameters.opened(), self.output.opened());
        let echo = if bodies::provider_of(&output).is_some() { &*output } else { &Json::Null };
        let mut gap = [&*parameters, &self.settings.opened(), echo].into_iter().find_map(gaps::in_settings);
        for document in &mut asked.documents {
            let Ok(text) = &document.text else { continue };
            document.doubtful_end = losses::doubtful_end(text);
            if losses::is_lost(text) {
                *document = SentText::plain(Err(NO_INPUT));
            } else if document.doubtful_end > 0 || self.has_dropped_parts {
                gap = Some("a text that its tracer may have cut".into());
            } else if losses::has_masks(text) {
                gap = Some("a text that its tracer may have masked".into());
            }
        }
        asked.gap = asked.gap.or(gap);
        let texts: Option<Vec<&str>> = asked.documents.iter().map(|it| it.text.as_deref().ok()).collect();
        let source = texts.map(|texts| identity::made_up_id("doc", &identity::of_texts(texts)));
        Asked { source: source.unwrap_or_default(), trace: self.trace.clone(), ..asked }
    }

    /// None where neither a reply nor an error is on record.
    fn responses(&self) -> Vec<Response> {
        let mut responses = content::responses(&self.output);
        responses.retain(|response| !losses::is_lost(&response.text));
        if !self.error.is_null() {
            // The output may hold the provider's own error, which says more than the tracer's.
            let first = responses.into_iter().next().unwrap_or_default();
            responses = vec![if first.error_code.is_empty() { first.errored(&self.error) } else { first }];
        }
        responses.into_iter().map(|response| self.completed(response)).collect()
    }

    /// Adds what the record knows and its output does not.
    fn completed(&self, mut response: Response) -> Response {
        response.at = parse_time(self.at, Some(&TimeZone::UTC)).or(response.at);
        if response.model.is_empty() {
            self.model.clone_into(&mut response.model);
        }
        if response.tokens[1].is_empty() {
            response.tokens = count_tokens(&self.usage.opened());
        }
        if response.status != ReceiptStatus::Succeeded || !response.stop_reason.is_empty() {
            return response;
        }
        let limit = whole_number(self.parameters.opened().first_at(&TOKEN_LIMITS).text());
        match limit.zip(response.tokens[1].parse().ok()) {
            _ if !self.stop_reason.is_empty() => response.stopped(self.stop_reason),
            Some((limit, used)) if limit <= used => {
                response.cut("the reply has as many tokens as its limit".into())
            }
            _ => response,
        }
    }
}
