//! Splits a request's body into its documents and the prompt around them.
//!
//! Unless a mapping says otherwise, documents come from the last user message alone. Examples stand in the
//! system prompt and in earlier turns, and a quote from one of those must not pass for evidence.

use std::borrow::Cow;

use data_encoding::HEXLOWER;

use super::conversation::{Role, Turn, instructions, turns};
use super::{Asked, Document, Name};
use crate::files::Json;
use crate::import::Format;
use crate::import::mapping::{Mapping, Message, SourceRules};
use crate::log::{Place, identity};

/// The members of a body, or of Gemini's settings, that hold a system prompt.
const SYSTEM_PROMPTS: [&str; 3] = ["system", "instructions", "system_instruction"];

/// Those that instruct the model in other ways.
const INSTRUCTIONS: [&str; 9] = [
    "tools",
    "functions",
    "response_format",
    "text",
    "output_config",
    "response_schema",
    "response_json_schema",
    "tool_config.tools",
    "format",
];

/// Those that name what the provider keeps from an earlier call.
const CACHES: [&str; 4] = ["cached_content", "config.cached_content", "previous_response_id", "conversation"];

const FIRST_WORDS: usize = 12;
const NO_MESSAGE: &str = "the request has no user message; name its source with `--sources`";
const NO_SUCH_MESSAGE: &str = "the request lacks the `message` that the mapping's `[source]` names";
const IN_A_CACHE: &str = "the request draws on the provider's cache, so a quote that its message lacks is unknown; \
    give the document with `--sources`";

/// A turn, with the name that a mapping has for it.
type Named<'a> = (Option<Message>, Turn<'a>);

impl Asked {
    pub fn of(body: &Json, name: Name, provider: Format, place: Place, mapping: &Mapping) -> Self {
        let (turns, rules) = (named(body), &mapping.source);
        let last = turns.iter().rev().find(|(_, turn)| turn.is_from_user()).and_then(|(name, _)| *name);
        let is_source = |(name, _): &Named| match (rules.message, *name) {
            (Message::Last, Some(_)) => *name == last,
            (Message::All, Some(Message::Number(_))) => true,
            (wanted, name) => Some(wanted) == name,
        };
        let (mut documents, around, message) = documents(&turns, is_source, rules);
        if documents.is_empty() {
            documents.push(Document::plain(Err(if rules.message == Message::Last {
                NO_MESSAGE
            } else {
                NO_SUCH_MESSAGE
            })));
        }
        // What follows a message that was asked for by name is the talk about one document's reply.
        let end = turns
            .iter()
            .rposition(is_source)
            .filter(|_| matches!(rules.message, Message::Number(_) | Message::All));
        let prompt = || {
            turns[..end.unwrap_or(turns.len())].iter().filter(|turn| !is_source(turn)).map(|(_, turn)| turn)
        };
        let others = turns
            .iter()
            .filter(|turn| !is_source(turn))
            .filter_map(|(name, turn)| Some(((*name)?, turn.text())));
        let other_messages: Vec<_> = others.filter(|(_, text)| !text.is_empty()).collect();

        let model = body.get("model").text().rsplit("models/").next().unwrap_or_default().to_owned();
        let takes_prefill = matches!(provider, Format::Anthropic | Format::Bedrock)
            || !provider.is_batch() && model.contains("claude");
        let prefill = turns.last().filter(|(_, turn)| takes_prefill && turn.role == Role::Model);
        let is_cached = !body.first_at(&CACHES).is_null() && !rules.is_marked_in(&message);
        let stored = ["prompt.id", "prompt.version"].map(|path| body.at(path).text()).join(" ");
        let starts = [&stored]
            .into_iter()
            .chain(other_messages.first().map(|(_, text)| text))
            .chain([&around, &message]);
        let prompt_start = starts.map(|text| first_words(text)).find(|words| !words.is_empty());
        let mut blocks = turns.iter().flat_map(|(_, turn)| &turn.blocks);
        Self {
            digest: identity::of_content(body),
            model,
            prompt: prompt_hash(body, prompt(), rules.message != Message::System, &around, &message),
            prompt_start: prompt_start.unwrap_or_default(),
            documents,
            cached: is_cached.then(|| Document::plain(Err(IN_A_CACHE))),
            prefill: prefill.into_iter().flat_map(|(_, turn)| turn.texts()).collect(),
            wants_citations: blocks.any(|block| block.get("citations").get("enabled").text() == "true"),
            other_messages,
            ..Self::blank(name, provider, place)
        }
    }
}

/// What a person knows a prompt by.
pub fn first_words(text: &str) -> String {
    let mut words = text.split_whitespace();
    let start = words.by_ref().take(FIRST_WORDS).collect::<Vec<_>>().join(" ");
    words::shortened(&(start + words.next().map_or("", |_| " …")), 80).to_string()
}

fn named<'a>(body: &'a Json<'a>) -> Vec<Named<'a>> {
    let mut number = 0;
    let name = |turn: Turn<'a>| {
        number += usize::from(turn.is_from_user());
        let user = turn.is_from_user().then_some(Message::Number(number));
        (user.or((turn.role == Role::System).then_some(Message::System)), turn)
    };
    [instructions(body)].into_iter().chain(turns(body)).map(name).collect()
}

/// The documents, the text around them, and all the text of the messages that hold them.
fn documents(
    turns: &[Named],
    is_source: impl Fn(&Named) -> bool,
    rules: &SourceRules,
) -> (Vec<Document>, String, String) {
    // Citations count documents from the start of the conversation.
    let mut counts = [("document", "document_index", 0), ("search_result", "search_result_index", 0)];
    let mut number = |block: &Json| {
        let (_, member, count) = counts.iter_mut().find(|(kind, ..)| *kind == block.get("type").text())?;
        *count += 1;
        Some((*member, *count - 1))
    };
    let (mut documents, mut texts) = (Vec::new(), Vec::new());
    for named @ (_, turn) in turns {
        for block in &turn.blocks {
            let cited_as = number(block);
            documents.extend(
                is_source(named).then(|| Some(Document { cited_as, ..Document::of(block)? })).flatten(),
            );
        }
        texts.extend(turn.texts().filter(|_| is_source(named)));
    }
    let message = texts.join("\n");
    if message.is_empty() || !documents.is_empty() && !rules.is_marked_in(&message) {
        return (documents, message.clone(), message);
    }
    let (cut, around) = rules.cut(&message);
    documents.extend(cut.into_iter().map(Document::plain));
    (documents, around, message)
}

/// Requests that differ only in their documents share a hash. Where the `message` is all that a request
/// has, no part of it is known to be the prompt, so all of it counts.
fn prompt_hash<'a>(
    body: &'a Json,
    turns: impl Iterator<Item = &'a Turn<'a>>,
    has_system: bool,
    around: &str,
    message: &str,
) -> String {
    let holders = [body, body.get_in_any_case("generation_config"), body.get("config")];
    let names = || SYSTEM_PROMPTS.iter().filter(|_| has_system).chain(&INSTRUCTIONS);
    let instructions = holders.into_iter().flat_map(|holder| names().map(|name| holder.at(name)));
    let stored = ["prompt.id", "prompt.version"].map(|path| body.at(path));
    // A stored prompt that stands in place of messages has each document in its variables.
    let turns = turns.flat_map(|turn| turn.written).filter(|turn| !turn.has("variables"));
    let parts = instructions.chain(stored).chain(turns).filter(|part| !part.is_null());
    let parts: Vec<Cow<str>> = parts.map(Json::to_text).collect();
    let own = if parts.is_empty() && around.is_empty() { message } else { around };
    HEXLOWER.encode(&identity::of_texts(parts.iter().map(|part| &**part).chain([own])))
}
