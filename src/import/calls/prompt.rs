//! Splits a request's body into its documents and the prompt around them.
//!
//! Documents come from the last user message alone. Examples stand in the system prompt and in earlier
//! turns, and a quote from one of those must not pass for evidence.

use data_encoding::HEXLOWER;

use super::{Asked, Document, Name};
use crate::files::Json;
use crate::import::Format;
use crate::import::mapping::Mapping;
use crate::log::Place;
use crate::log::identity;

/// The members of a body, or of Gemini's settings, that instruct the model beside its messages.
const INSTRUCTIONS: [&str; 10] = [
    "system",
    "instructions",
    "system_instruction",
    "tools",
    "functions",
    "response_format",
    "text",
    "output_config",
    "response_schema",
    "response_json_schema",
];

impl Asked {
    pub fn of(body: &Json, name: Name, provider: Format, place: Place, mapping: &Mapping) -> Self {
        let conversation = ["messages", "input", "contents", "prompt"].map(|name| body.get(name));
        let turns = conversation.into_iter().find(|turns| !turns.is_null()).map_or(&[][..], one_or_many);
        let last = turns.iter().rposition(is_from_user);
        let message = last.map(|last| blocks(&turns[last])).unwrap_or_default();
        let earlier: Vec<_> = turns[..last.unwrap_or_default()].iter().flat_map(blocks).collect();
        let texts: Vec<_> = message.iter().filter_map(|block| text(block)).collect();
        let text = texts.join("\n");

        let mut documents = documents(&earlier, &message);
        let mut around = text.clone();
        if documents.is_empty() && text.is_empty() {
            documents.push(Document::plain(Err(
                "the request has no user message; name its source with `--sources`",
            )));
        } else if documents.is_empty() || mapping.source.is_marked_in(&text) {
            let (cut, rest) = mapping.source.cut(&text);
            documents.extend(cut.into_iter().map(Document::plain));
            around = rest;
        }
        let other_turns = turns.iter().enumerate().filter(|&(at, _)| Some(at) != last).map(|(_, turn)| turn);
        let prefill = turns
            .last()
            .filter(|turn| provider == Format::Anthropic && turn.get("role").text() == "assistant");
        Self {
            digest: identity::of_content(body),
            model: body.get("model").text().rsplit("models/").next().unwrap_or_default().to_owned(),
            prompt: prompt_hash(body, other_turns, &around, &text),
            documents,
            prefill: prefill.into_iter().flat_map(blocks).filter_map(self::text).collect(),
            wants_citations: earlier
                .iter()
                .chain(&message)
                .any(|block| block.get("citations").get("enabled").text() == "true"),
            ..Self::blank(name, provider, place)
        }
    }
}

/// Requests that differ only in their documents share a hash. Where the `message` is all that a request
/// has, no part of it is known to be the prompt, so all of it counts.
fn prompt_hash<'a>(
    body: &'a Json,
    turns: impl Iterator<Item = &'a Json<'a>>,
    around: &str,
    message: &str,
) -> String {
    let holders = [body, body.get_in_any_case("generation_config"), body.get("config")];
    let instructions =
        holders.into_iter().flat_map(|holder| INSTRUCTIONS.map(|name| holder.get_in_any_case(name)));
    let parts: Vec<_> = instructions.chain(turns).filter(|part| !part.is_null()).map(Json::to_text).collect();
    let own = if parts.is_empty() && around.is_empty() { message } else { around };
    HEXLOWER.encode(&identity::of_texts(parts.iter().map(|part| &**part).chain([own])))
}

/// The documents of the `message`. Citations count them from the start of the conversation.
fn documents(earlier: &[&Json], message: &[&Json]) -> Vec<Document> {
    let mut counts = [("document", "document_index", 0), ("search_result", "search_result_index", 0)];
    let mut number = |block: &Json| {
        let (_, member, count) = counts.iter_mut().find(|(kind, ..)| *kind == block.get("type").text())?;
        *count += 1;
        Some((*member, *count - 1))
    };
    for block in earlier {
        number(block);
    }
    message
        .iter()
        .filter_map(|block| Some(Document { cited_as: number(block), ..Document::of(block)? }))
        .collect()
}

fn one_or_many<'a>(json: &'a Json<'a>) -> &'a [Json<'a>] {
    if json.is_list() { json.elements() } else { std::slice::from_ref(json) }
}

/// A bare text is the user's, and so is a turn of Gemini's without a role.
fn is_from_user(turn: &Json) -> bool {
    let role = turn.get("role").text();
    role.eq_ignore_ascii_case("user") || role.is_empty() && (turn.has("parts") || turn.scalar().is_some())
}

fn blocks<'a>(turn: &'a Json<'a>) -> Vec<&'a Json<'a>> {
    let content = [turn.get("content"), turn.get("parts")].into_iter().find(|content| !content.is_null());
    let opened =
        one_or_many(content.unwrap_or(turn)).iter().flat_map(|block| match block.get("type").text() {
            "tool_result" => one_or_many(block.get("content")),
            _ => std::slice::from_ref(block),
        });
    opened.collect()
}

fn text<'a>(block: &'a Json) -> Option<&'a str> {
    block.scalar().or_else(|| block.get("text").scalar())
}
