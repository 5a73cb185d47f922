//! Opens the line in which a provider wraps a request, a result or both.

use std::borrow::Cow;

use data_encoding::HEXLOWER;

use super::{Format, Part, Translator, anthropic, bedrock, bodies, gemini, openai};
use crate::files::Json;
use crate::import::calls::{Asked, Name, Response, Returned};
use crate::log::LogLine;
use crate::log::identity;

/// The members that hold a body.
const BODIES: [&str; 6] = ["body", "params", "request", "response", "modelInput", "modelOutput"];

/// A warehouse's export has each body as JSON inside a string.
pub fn open_bodies(line: &mut Json) {
    let Json::Object(members) = line else { return };
    for (_, body) in
        members.iter_mut().filter(|(name, body)| body.scalar().is_some() && BODIES.contains(&&**name))
    {
        if let Cow::Owned(opened @ Json::Object(_)) = body.opened() {
            *body = opened.owned();
        }
    }
}

/// The provider whose batch files have lines like this one.
pub fn batch_provider(line: &Json) -> Option<Format> {
    let (response, result) = (line.get("response"), line.get("result"));
    let is_failure = response.is_null() && line.get("error").is_object();
    if line.has("custom_id") {
        if line.get("params").has("messages") || result.has("type") {
            return Some(Format::Anthropic);
        }
        if line.get("body").is_object() || response.has("status_code") || response.has("body") || is_failure {
            return Some(Format::OpenAi);
        }
    }
    let is_bare = line
        .members()
        .iter()
        .all(|(name, _)| ["key", "metadata", "response", "error", "status"].contains(&&**name));
    let has_failed =
        ["error", "status"].iter().any(|name| is_bare && line.has(name) || line.get(name).has("code"));
    let is_result = !gemini::key(line).is_null()
        && (response.has("candidates") || gemini::is_response(response) || has_failed);
    (is_result || line.get("request").has("contents")).then_some(Format::Gemini).or_else(|| {
        line.get("requests")
            .elements()
            .first()
            .is_some_and(|first| first.has("params"))
            .then_some(Format::Anthropic)
    })
}

/// The provider of any other line with a request, a response or both. A mapping's `[rows]` outranks this.
pub fn single_provider(line: &Json) -> Option<Format> {
    let (request, response) = (line.get("request"), line.get("response"));
    if bedrock::is_line(line) {
        return Some(Format::Bedrock);
    }
    if request.has("anthropic_version") {
        return Some(Format::Anthropic);
    }
    if request.is_object() && line.has("response") {
        return Some(bodies::provider_of(response).unwrap_or(Format::OpenAi));
    }
    if !gemini::key(line).is_null() && response.is_object() || gemini::is_inlined_request(line) {
        return Some(Format::Gemini);
    }
    (anthropic::is_request(line) || anthropic::is_response(line)).then_some(Format::Anthropic)
}

pub fn parts(
    line: &Json,
    provider: Format,
    place: LogLine,
    translator: &Translator,
) -> Result<Vec<Part<'static>>, String> {
    if let Some(key) = line.own_repeated_key() {
        return Err(format!("the key `{key}` is repeated"));
    }
    if let Json::List(requests) = line.get("requests") {
        let each = requests.iter().map(|request| parts(request, provider, place, translator));
        return Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect());
    }
    let (request, responses) = open(line, provider)?;
    let name = name(line, provider, request)?;
    let asked = request.map(|body| {
        let line = translator.keeps_lines.then(|| request_line(line, responses.is_empty()));
        Asked { line, ..Asked::of(body, name.clone(), provider, place, translator.mapping) }
    });
    if responses.is_empty() {
        return Ok(asked.into_iter().map(|asked| Part::Asked(asked.into())).collect());
    }
    let content = HEXLOWER.encode(&identity::of_members(line, |_| true));
    let returned = responses.into_iter().enumerate().map(|(choice, response)| {
        let digest = identity::of_texts([&*content, &choice.to_string()]);
        let (name, echo) = (name.clone(), asked.clone());
        Part::Returned(Returned { name, provider, place, digest, echo, response }.into())
    });
    Ok(returned.collect())
}

/// The request's body, and a response for each choice that the model was asked for.
fn open<'a>(line: &'a Json, provider: Format) -> Result<(Option<&'a Json<'a>>, Vec<Response>), String> {
    let request = ["body", "params", "request", "modelInput"]
        .iter()
        .map(|name| line.get(name))
        .find(|body| body.is_object());
    let has = |names: &[&str]| names.iter().any(|name| line.has(name));
    let responses = match provider {
        Format::Anthropic if anthropic::is_request(line) => return Ok((Some(line), Vec::new())),
        Format::Anthropic if anthropic::is_response(line) => vec![anthropic::response(line)],
        Format::Anthropic if line.has("result") => vec![anthropic::result(line.get("result"))],
        Format::Anthropic
            if gemini::is_error(line.get("status")) && !anthropic::is_response(line.get("response")) =>
        {
            vec![Response::default().errored(&line.get("status").opened())]
        }
        Format::Anthropic if line.has("response") => vec![anthropic::response(line.get("response"))],
        Format::Bedrock if line.has("modelInput") => bedrock::results(line)?,
        Format::OpenAi | Format::Ollama | Format::Bedrock if has(&["response", "error"]) => {
            openai::results(line)
        }
        Format::Gemini if gemini::is_inlined_request(line) => return Ok((Some(line), Vec::new())),
        Format::Gemini if has(&["response", "error", "status"]) => gemini::results(line),
        _ if request.is_some() => Vec::new(),
        _ => {
            return Err(format!(
                "the line is neither a request nor a result of `{}`",
                <&str>::from(provider)
            ));
        }
    };
    Ok((request, responses))
}

fn name(line: &Json, provider: Format, request: Option<&Json>) -> Result<Name, String> {
    let own_id = if line.has("request") { line.get("id") } else { &Json::Null };
    let ids = [line.get("custom_id"), line.get("recordId"), gemini::key(line), own_id];
    if let Some(id) = ids.iter().map(|id| id.text()).find(|id| !id.is_empty()) {
        return Ok(Name::Given(id.to_owned()));
    }
    match request {
        Some(body) if line.has("request") || line.has("modelInput") || anthropic::is_request(line) => {
            Ok(Name::MadeUp(identity::made_up_id("call", &identity::of_content(body))))
        }
        None if anthropic::is_response(line) => Ok(Name::Unknown),
        _ if provider == Format::Gemini => {
            Err("the line lacks `key`; an inlined request needs one in its `metadata`".into())
        }
        _ => Err("the line lacks `custom_id`".into()),
    }
}

/// The line as it was sent. A result that echoes its request has more than that.
fn request_line(line: &Json, is_request: bool) -> String {
    let sent = [
        "custom_id",
        "key",
        "id",
        "metadata",
        "method",
        "url",
        "body",
        "params",
        "request",
        "recordId",
        "modelInput",
    ];
    let members = line.members().iter().filter(|(name, _)| is_request || sent.contains(&&**name));
    Json::Object(members.map(|(name, value)| (name.clone(), value.borrowed())).collect()).to_string()
}
