//! Finds what a request may show its model beside its source. A source is whole only where all is understood.

use std::borrow::Cow;

use super::SentText;
use super::conversation::{Role, Turn, text};
use crate::files::{Json, column_name};
use crate::log::members::excerpt;

/// The members of a body that are read, or that only steer the model, without their `_`. Numbers need no entry.
#[rustfmt::skip]
const UNDERSTOOD: &[&str] = &[
    // The conversation.
    "messages", "input", "contents", "prompt", "prompts", "images", "system", "instructions", "systeminstruction",
    // What is asked for.
    "tools", "functions", "toolchoice", "functioncall", "toolconfig", "responseformat", "responseschema",
    "responsejsonschema", "responsemimetype", "responsemodalities", "modalities", "text", "textformat", "format",
    "outputconfig", "outputformat", "guidedjson", "structuredoutputs", "include", "prediction", "suffix", "template",
    // How it is written.
    "model", "modelid", "config", "generationconfig", "inferenceconfig", "options", "extrabody", "stop",
    "stopsequences", "logitbias", "reasoning", "reasoningeffort", "thinking", "thinkingconfig", "think", "verbosity",
    "truncation", "chattemplatekwargs", "additionalmodelrequestfields", "mediaresolution", "safetysettings",
    "guardrailconfig", "streamoptions", "contextmanagement",
    // Bookkeeping.
    "anthropicversion", "anthropicbeta", "betas", "schemaversion", "servicetier", "performanceconfig", "provider",
    "metadata", "requestmetadata", "labels", "user", "safetyidentifier", "promptcachekey", "promptcacheretention",
    "cachecontrol", "keepalive", "extraheaders", "extraquery", "httpoptions", "inferencegeo", "speed",
];

/// Those that name what the provider keeps from an earlier call.
const KEPT: [&str; 4] = ["previous_response_id", "previous_interaction_id", "conversation", "cached_content"];

/// Of a whole request. `others` are its turns that are no source.
pub fn in_request<'a>(body: &Json, sources: &[&Turn<'a>], others: &[&Turn<'a>]) -> Option<String> {
    let holders = [body, body.get("config"), body.get("extra_body")];
    let shown = || sources.iter().chain(others).filter(|turn| turn.role != Role::Model);
    let is_file = |block: &Json| SentText::of(block).is_some();
    let mut blocks = shown().flat_map(|turn| &turn.blocks);
    if let Some(block) = blocks.find(|block| text(block).is_none() && !is_file(block)) {
        return Some(format!("the block `{}`", excerpt(kind(block))));
    }
    if let Some(turn) = shown().find(|turn| turn.role == Role::Unknown) {
        let role = turn.written.first()?.first_at(&["role", "type"]);
        return Some(format!("a message that is marked `{}`", excerpt(role.text())));
    }
    if others.iter().any(|turn| turn.role != Role::Model && turn.blocks.iter().any(|block| is_file(block))) {
        return Some("a file outside the message that is taken for its source".into());
    }
    holders.into_iter().find_map(|holder| in_settings(holder).or_else(|| unknown_member(holder)))
}

/// Of settings that a tracer has mixed with its own.
pub fn in_settings(settings: &Json) -> Option<String> {
    let kept = KEPT.into_iter().find(|name| !settings.first_at(&[name]).is_null());
    let tools = settings.first_at(&["tools", "tool_config.tools", "definitions"]).opened();
    let tool = || tools.elements().iter().find(|tool| !is_function(tool));
    let tool = || tool().map(|tool| format!("the tool `{}`", excerpt(kind(tool))));
    kept.map(|name| format!("`{name}`")).or_else(tool)
}

fn unknown_member(body: &Json) -> Option<String> {
    let may_hold_text = |value: &Json| match value {
        Json::Text(text) => !text.is_empty() && text.parse::<f64>().is_err(),
        _ => value.children().next().is_some(),
    };
    let is_understood = |name: &str| UNDERSTOOD.contains(&&*column_name(name).replace('_', ""));
    let (name, _) =
        body.members().iter().find(|(name, value)| may_hold_text(value) && !is_understood(name))?;
    Some(format!("`{}`", excerpt(name)))
}

/// The user's own program runs such a tool, so its results are among the messages.
fn is_function(tool: &Json) -> bool {
    let declares = |(name, value): &(Cow<str>, Json)| {
        let name = column_name(name).replace('_', "");
        value.is_null() || ["functiondeclarations", "toolspec", "cachepoint"].contains(&&*name)
    };
    let tool = if tool.has("role") { tool.get("content") } else { tool };
    match tool.get("type").text() {
        "" => tool.has("name") || tool.members().iter().all(declares),
        kind => ["function", "custom", "object"].contains(&kind),
    }
}

/// What a block or a tool calls itself.
fn kind<'a>(part: &'a Json) -> &'a str {
    let named = || part.members().iter().find(|(_, value)| !value.is_null()).map_or("", |(name, _)| name);
    part.get("type").scalar().unwrap_or_else(named)
}
