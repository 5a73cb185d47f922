//! Reads what a tracer keeps of a call: a provider's whole body, bare messages, or LangChain's own objects.

use crate::files::Json;
use crate::import::calls::{Response, count_tokens};
use crate::import::formats::message::add_message;
use crate::import::formats::{bodies, openai};

/// Where a message, or a generation around it, says why it ended.
const STOP_REASONS: [&str; 7] = [
    "finish_reason",
    "stop_reason",
    "generation_info.finish_reason",
    "response_metadata.finish_reason",
    "response_metadata.stop_reason",
    "response_metadata.done_reason",
    "response_metadata.incomplete_details.reason",
];

/// The input as a request's body.
pub fn request_body<'a>(input: &'a Json<'a>) -> Json<'a> {
    let (mut body, messages) = match input {
        // Messages that were cut are no document: they hold the instructions and the examples too.
        Json::Text(text) if ["[{", "{\"", "[[", "{'"].iter().any(|start| text.starts_with(start)) => {
            (Json::object([]), &Json::Null)
        }
        Json::Object(_) if !input.has("role") => (input.borrowed(), input.first_at(&["messages", "prompts"])),
        _ => (Json::object([]), input),
    };
    // LangChain has a list of conversations, with one in it.
    let messages = messages.elements().first().filter(|first| first.is_list()).unwrap_or(messages);
    if !messages.is_null() {
        // Langfuse lists the tools that LangChain offers as if they had answered.
        let is_offer = |it: &&Json| {
            it.get("role").text() == "tool" && it.get("content").is_object() && !it.has("tool_call_id")
        };
        let (offers, messages): (Vec<_>, Vec<_>) = messages.one_or_many().iter().partition(is_offer);
        if !offers.is_empty() {
            body.set("tools", Json::List(offers.into_iter().map(Json::borrowed).collect()));
        }
        body.set("messages", Json::List(messages.into_iter().map(plain_message).collect()));
    }
    body
}

fn plain_message<'a>(message: &'a Json<'a>) -> Json<'a> {
    let inner = unwrapped(message);
    let class = message.get("id").elements().last().map_or("", Json::text);
    let role = match (inner.get("type").text(), class) {
        _ if inner.has("role") => return inner.borrowed(),
        ("human", _) | (_, "HumanMessage") => "user",
        ("system", _) | (_, "SystemMessage") => "system",
        ("tool" | "function", _) | (_, "ToolMessage") => "tool",
        ("ai", _) | (_, "AIMessage") => "assistant",
        _ => return message.borrowed(),
    };
    Json::object([("role", role.into()), ("content", inner.get("content").borrowed())])
}

/// LangChain serializes an object as the arguments of its constructor.
fn unwrapped<'a>(message: &'a Json<'a>) -> &'a Json<'a> {
    ["kwargs", "data"]
        .iter()
        .map(|name| message.get(name))
        .find(|inner| inner.has("content"))
        .unwrap_or(message)
}

/// None for an output that is absent. Where no stop reason is on record, a response is a success without one.
pub fn responses(written: &Json) -> Vec<Response> {
    let opened = written.opened();
    // LangSmith puts what is no object under `output`.
    let output = match opened.members() {
        [(name, inner)] if name == "output" || name == "outputs" => inner,
        _ => &*opened,
    };
    let all = output.one_or_many();
    let generations = output.get("generations").elements().iter().flat_map(Json::one_or_many);
    let is_item = |it: &Json| {
        matches!(it.get("type").text(), "message" | "reasoning" | "function_call") && it.has("id")
    };
    let is_message = |it: &Json| {
        it.has("lc")
            || it.get("type").text() == "ai"
            || matches!(it.get("role").text(), "assistant" | "model")
    };
    let is_block = |it: &Json| match it.get("type").text() {
        "text" => {
            it.has("text")
                && it.members().iter().all(|(name, _)| ["type", "text", "citations"].contains(&&**name))
        }
        "tool_use" => it.has("input"),
        "thinking" => it.has("thinking"),
        _ => false,
    };
    match output {
        Json::Null => Vec::new(),
        Json::Object(members) if members.is_empty() => Vec::new(),
        Json::Text(text) if text.is_empty() => Vec::new(),
        _ if bodies::provider_of(output).is_some() => bodies::responses(output),
        _ if output.has("generations") => generations.map(generation).collect(),
        _ if !all.is_empty() && all.iter().all(is_item) => vec![items(all)],
        _ if !all.is_empty() && all.iter().all(|it| is_message(it) || is_message(it.get("message"))) => {
            all.iter().map(generation).collect()
        }
        _ if !all.is_empty() && all.iter().all(is_block) => {
            vec![generation(&Json::object([("content", output.borrowed())]))]
        }
        _ if std::ptr::eq(output, &*opened) => {
            vec![Response { text: written.to_written(), ..Response::default() }.succeeded()]
        }
        _ => vec![Response { text: output.to_written(), ..Response::default() }.succeeded()],
    }
}

/// A message, or what holds one under `message`.
fn generation(outer: &Json) -> Response {
    let message = unwrapped(if outer.get("message").is_object() { outer.get("message") } else { outer });
    let mut response = Response {
        model: message
            .first_at(&["response_metadata.model_name", "response_metadata.model"])
            .text()
            .to_owned(),
        tokens: count_tokens(message.get("usage_metadata")),
        ..Response::default()
    };
    let refusal = add_message(&mut response, message);
    if message.first_at(&["content", "parts"]).is_null() {
        outer.get("text").text().clone_into(&mut response.text);
    }
    let reason = [outer, message]
        .map(|holder| holder.first_at(&STOP_REASONS).text())
        .into_iter()
        .find(|it| !it.is_empty());
    let error = message.at("response_metadata.body.error");
    match reason {
        _ if !error.is_null() => response.errored(error),
        Some(reason) => response.stopped(reason).unless_refused(refusal),
        None => response.succeeded().unless_refused(refusal),
    }
}

/// The `output` of one of OpenAI's Responses, without the body around it.
fn items(items: &[Json]) -> Response {
    let mut response = Response::default();
    let (refusal, is_whole) = openai::add_items(&mut response, items);
    if is_whole { response.succeeded() } else { response.stopped("incomplete") }.unless_refused(refusal)
}
