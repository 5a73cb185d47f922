//! OpenTelemetry's GenAI conventions: messages as JSON, and as the indexed attributes or the events before that.

use super::Call;
use super::spans::{Span, usage};
use crate::files::Json;

/// The operations in which a model writes. Agents, tools and embeddings have others.
const OPERATIONS: [&str; 4] = ["chat", "text_completion", "generate_content", "completion"];

pub(super) fn call<'a>(span: &'a Span) -> Option<Call<'a>> {
    let input = first([
        span.get(&["gen_ai.input.messages", "gen_ai.prompt"]).borrowed(),
        span.list("gen_ai.prompt"),
        said(span),
    ]);
    let output = first([
        span.get(&["gen_ai.output.messages", "gen_ai.completion"]).borrowed(),
        span.list("gen_ai.completion"),
        choices(span),
    ]);
    let is_call = match span.get(&["gen_ai.operation.name", "llm.request.type"]).scalar() {
        Some(operation) => OPERATIONS.contains(&operation) || operation == "chat.completions",
        None => {
            let has_ended = span.attributes.has("gen_ai.response.finish_reasons");
            span.attributes.has("gen_ai.request.model")
                && (has_ended || !input.is_null() || !output.is_null())
        }
    };
    let counts = [
        &["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"],
        &["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"],
        &["gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens"],
        &["gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"],
    ];
    is_call.then(|| Call {
        model: span.get(&["gen_ai.response.model", "gen_ai.request.model"]).text(),
        input,
        system: span.get(&["gen_ai.system_instructions"]).borrowed(),
        parameters: Json::object([("max_tokens", span.get(&["gen_ai.request.max_tokens"]).borrowed())]),
        output: from_the_model(output),
        stop_reason: span
            .get(&["gen_ai.response.finish_reasons"])
            .one_or_many()
            .first()
            .map_or("", Json::text),
        usage: usage(counts.map(|names| span.get(names))),
        ..span.call()
    })
}

fn first<const N: usize>(places: [Json<'_>; N]) -> Json<'_> {
    places.into_iter().find(|found| !found.is_null() && *found != Json::List(Vec::new())).unwrap_or_default()
}

/// An indexed completion may leave its role unsaid.
fn from_the_model(mut output: Json<'_>) -> Json<'_> {
    if let Json::List(messages) = &mut output {
        messages.iter_mut().for_each(|message| message.set("role", "assistant".into()));
    }
    output
}

/// The events named `gen_ai.user.message` and the like.
fn said<'a>(span: &'a Span) -> Json<'a> {
    let messages = span.events.iter().filter_map(|(name, event)| {
        let role = name.strip_prefix("gen_ai.")?.strip_suffix(".message")?;
        Some(Json::object([("role", role.into()), ("content", blocks(event.get("content")))]))
    });
    Json::List(messages.collect())
}

fn choices<'a>(span: &'a Span) -> Json<'a> {
    let choice = |event: &'a Json<'a>| {
        let message = event.get("message").opened();
        let mut choice = if message.has("content") || message.has("tool_calls") {
            message.owned()
        } else {
            Json::object([("content", blocks(event.get("message")))])
        };
        choice.set("finish_reason", event.get("finish_reason").borrowed());
        choice
    };
    Json::List(
        span.events
            .iter()
            .filter(|(name, _)| *name == "gen_ai.choice")
            .map(|(_, event)| choice(event))
            .collect(),
    )
}

/// An event's content is a text, or a list of blocks as JSON.
fn blocks<'a>(content: &'a Json<'a>) -> Json<'a> {
    let opened = content.opened();
    let is_block = |it: &Json| {
        it.members().len() <= 2
            && ["text", "toolUse", "toolResult", "reasoningContent"].iter().any(|name| it.has(name))
    };
    if opened.elements().first().is_some_and(is_block) { opened.owned() } else { content.borrowed() }
}
