//! Splits a request's body into its documents and the prompt around them.
//!
//! Unless a mapping says otherwise, documents come from the last user message that is no complaint about a reply.
//! Examples stand in the system prompt and in earlier turns, and a quote from one of those must not pass for evidence.

use std::borrow::Cow;
use std::ops::Range;

use data_encoding::HEXLOWER;

use super::conversation::{Role, Turn, instructions, turns};
use super::echoes::Earlier;
use super::instructions::opens_with_order;
use super::{Asked, Name, SentText, gaps};
use crate::files::Json;
use crate::import::Format;
use crate::import::mapping::{Mapping, Message, SourceRules};
use crate::log::{LogLine, identity};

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

const FIRST_WORDS: usize = 12;
const NO_MESSAGE: &str = "the request has no user message with a document; name its source with `--sources`";
const NO_SUCH_MESSAGE: &str = "the request lacks the `message` that the mapping's `[source]` names";

/// A turn, with the name that a mapping has for it.
type Named<'a> = (Option<Message>, Turn<'a>);

impl Asked {
    pub fn of(body: &Json, name: Name, provider: Format, place: LogLine, mapping: &Mapping) -> Self {
        let (turns, rules) = (named(body), &mapping.source);
        let model = body.get("model").text().rsplit("models/").next().unwrap_or_default().to_owned();
        let is_claude = matches!(provider, Format::Anthropic | Format::Bedrock)
            || !provider.is_batch() && model.contains("claude");
        let last = last_message(&turns, is_claude);
        let is_source = |(name, _): &Named| match (rules.message, *name) {
            (Message::Last, Some(_)) => turns[last.clone()].iter().any(|(other, _)| other == name),
            (Message::All, Some(Message::Number(_))) => true,
            (wanted, name) => Some(wanted) == name,
        };
        let (mut documents, around, message) = documents(&turns, is_source, rules);
        if documents.is_empty() {
            documents.push(SentText::plain(Err(if rules.message == Message::Last {
                NO_MESSAGE
            } else {
                NO_SUCH_MESSAGE
            })));
        }
        // What follows the document's message is the talk about its reply.
        let is_talked_of = |&at: &usize| match rules.message {
            Message::Last => turns[at..].iter().any(|(_, turn)| turn.is_complaint),
            wanted => wanted != Message::System,
        };
        let position = turns.iter().rposition(is_source);
        let end = position.filter(is_talked_of);
        let prompt = || {
            turns[..end.unwrap_or(turns.len())].iter().filter(|turn| !is_source(turn)).map(|(_, turn)| turn)
        };
        let others = turns
            .iter()
            .filter(|turn| !is_source(turn))
            .filter_map(|(name, turn)| Some(((*name)?, turn.text())));
        let other_messages: Vec<_> = others.filter(|(_, text)| !text.is_empty()).collect();

        let prefill = turns.last().filter(|(_, turn)| is_claude && turn.role == Role::Model);
        let [sources, others] = [true, false].map(|wanted| {
            Vec::from_iter(turns.iter().filter(|it| is_source(it) == wanted).map(|(_, turn)| turn))
        });
        let before = Vec::from_iter(turns[..position.unwrap_or(0)].iter().map(|(_, turn)| turn));
        let earlier = Earlier::of(&before, &sources.last().map(|turn| turn.text()).unwrap_or_default());
        let follows_user = turns[..last.start].last().is_some_and(|(_, turn)| turn.is_from_user());
        let is_result = sources.iter().any(|turn| turn.has_result());
        let others = if rules.message == Message::Last { &others[..] } else { &[] };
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
            gap: gaps::in_request(body, &sources, others).filter(|_| !rules.is_marked_in(&message)),
            may_have_source_elsewhere: rules.message == Message::Last
                && (earlier.may_be_complaint || is_result || follows_user),
            earlier,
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

/// Where the last user message stands that is no complaint. To Claude, several in a row are one.
fn last_message(turns: &[Named], joins_messages: bool) -> Range<usize> {
    let may_be_document = |turn: &Turn| turn.is_from_user() && !turn.is_complaint;
    let Some(last) = turns.iter().rposition(|(_, turn)| may_be_document(turn)) else { return 0..0 };
    let is_part =
        |(_, turn): &&Named| joins_messages && may_be_document(turn) && !opens_with_order(&turn.text());
    last - turns[..last].iter().rev().take_while(is_part).count()..last + 1
}

/// The documents, the text around them, and all the text of the messages that hold them.
fn documents(
    turns: &[Named],
    is_source: impl Fn(&Named) -> bool,
    rules: &SourceRules,
) -> (Vec<SentText>, String, String) {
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
                is_source(named).then(|| Some(SentText { cited_as, ..SentText::of(block)? })).flatten(),
            );
        }
        texts.extend(turn.texts().filter(|_| is_source(named)));
    }
    let message = texts.join("\n");
    if message.is_empty() || !documents.is_empty() && !rules.is_marked_in(&message) {
        return (documents, message.clone(), message);
    }
    if !rules.has_marks() {
        return (vec![SentText::of_message(&texts)], String::new(), message);
    }
    let (cut, around) = rules.cut(&message);
    documents.extend(cut.into_iter().map(SentText::plain));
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
