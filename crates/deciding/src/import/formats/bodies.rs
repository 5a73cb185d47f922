//! Tells whose response a body is by its shape, since a gateway or a tracer may hold anyone's.

use super::{anthropic, bedrock, gemini, ollama, openai};
use crate::files::Json;
use crate::import::Format;
use crate::import::calls::Response;

pub fn provider_of(body: &Json) -> Option<Format> {
    Some(match body {
        _ if openai::is_response(body) => Format::OpenAi,
        _ if anthropic::is_response(body) => Format::Anthropic,
        _ if gemini::is_response(body) => Format::Gemini,
        _ if bedrock::is_converse(body) => Format::Bedrock,
        _ if ollama::is_response(body) => Format::Ollama,
        _ => return None,
    })
}

/// A response for each choice that the model was asked for. What has no known shape is read as OpenAI's.
pub fn responses(body: &Json) -> Vec<Response> {
    match provider_of(body) {
        Some(Format::Anthropic) => vec![anthropic::response(body)],
        Some(Format::Gemini) => gemini::responses(body),
        Some(Format::Bedrock) => vec![bedrock::converse(body)],
        Some(Format::Ollama) => vec![ollama::response(body)],
        _ => openai::responses(body),
    }
}

/// The same for a body that came with an HTTP status, or with none.
pub fn with_status(status: Option<u16>, body: &Json) -> Vec<Response> {
    let Some(status) = status.filter(|status| !(200..300).contains(status)) else { return responses(body) };
    let failure = Response { http_status: Some(status), ..Response::default() };
    // Gemini's compatible endpoint puts its error in a list.
    let body = body.one_or_many().first().unwrap_or(body);
    let error = if body.get("error").is_null() { body } else { body.get("error") };
    vec![match error.text().trim().is_empty() && error.members().is_empty() {
        true => failure.failed(format!("HTTP status {status}")),
        false => failure.errored(error),
    }]
}

/// What an endpoint sent back, read as a batch's result is. There is at least one response.
pub fn read_response(status: u16, body: &str) -> Vec<Response> {
    match Json::parse(body).ok().filter(|json| json.repeated_key().is_none()) {
        Some(json) => with_status(Some(status), &json),
        None if (200..300).contains(&status) => {
            vec![Response::default().failed(format!("the response is no chat completion: {}", body.trim()))]
        }
        None => with_status(Some(status), &body.trim().into()),
    }
}
