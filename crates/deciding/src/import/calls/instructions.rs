//! Finds the instructions and examples that share a message with its document, where the message itself or
//! others of its batch show them. A mistake here costs a hold, never a refusal: see `caveats`.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use hashbrown::HashMap;
use regex::Regex;

use super::waiting::Whereabouts;
use crate::pattern::pattern;

/// How a sentence starts that tells a model what to do.
const ORDER: &str = r"(?:please\ |now,?\ |bitte\ )?(?:extract|list\ (?:the|all|every|each)|identify|parse|pull\ out
    |find\ (?:the|all|every|each)|read\ th|given\ th|from\ the\ (?:following|text|document)|analy[sz]e\ th|summari[sz]e
    |(?:return|answer|reply|respond|output|give)\b[^.\n]{0,40}\b(?:json|format|like|only|fields?)|convert\ th|fill\ in\ th
    |you\ are\ an?|you\ will\ (?:be\ given|receive|read)|your\ (?:task|job)|(?:task|instructions?):
    |extrahiere|extrae|extraiga|extrais|extrayez|estrai|extraia|extraheer)";

/// What announces an example, or is one of a reply.
const EXAMPLE: &str = r#"(?:\b(?:examples?|beispiele?|ejemplos?|exemples?|esempio?|exemplos?|voorbeeld(?:en)?|for\ instance
    |sample\ (?:input|output|answer))(?:[^.\w@]|\.\s)|\be\.g\.|\bz\.\ ?b\.|\{\s*"[^"\n]+"\s*:|\ (?:->|=>|→)\ )"#;

const ANY_DOCUMENT: &str =
    "document|doc|text|input|passage|context|content|source|dokument|documento|texte|texto|testo|tekst";
const KIND_OF_DOCUMENT: &str =
    "contract|agreement|lease|invoice|receipt|statement|filing|report|note|letter|email|article
    |paper|resume|cv|transcript|record|rechnung|vertrag|facture|factura";

/// How much of its start tells whether a message opens with instructions.
const START_BYTES: usize = 300;
/// How much of an end two messages must share to be compared further.
const SHARED_BYTES: usize = 24;

struct Patterns {
    order: Regex,
    example: Regex,
    /// A line that opens an example, or the reply to one.
    aside: Regex,
    /// A label after which a document follows.
    opener: Regex,
    closing_tag: Regex,
    document_tag: Regex,
    paragraph_end: Regex,
}

static FIND: LazyLock<Patterns> = LazyLock::new(|| {
    let lead = r"(?:[\#*]+\ *)?(?:(?:now\b|here\ is|below\ is|the\ following|the\ actual)[^:\n]{0,50}?|the\ |input\ )?";
    let tail = r"(?:\ (?:text|to\ \w+(?:\ from)?|below|follows))?\**";
    let any_label = format!(r"(?:^|[.!]\ ){lead}\b(?:{ANY_DOCUMENT}){tail}:\**");
    let kind_label = format!(r"\n\n{lead}\b(?:{KIND_OF_DOCUMENT}){tail}:\**");
    let own_line = format!(
        r"^{lead}\b(?:{ANY_DOCUMENT}|{KIND_OF_DOCUMENT}){tail}:\**\s*$|^\#+\ *(?:{ANY_DOCUMENT})\s*$"
    );
    Patterns {
        order: pattern(&format!(r"(?imx)(?:^[\#*\s]*|[.!>]\ ?){ORDER}")),
        example: pattern(&format!("(?ix){EXAMPLE}")),
        aside: pattern(
            r"(?imx) ^[\#*\ ]* (?: (?:for\ )?examples?\b[^:\n]{0,20}(?::|,|$) | Validation\ Errors?\ found | Correct\ your\ JSON
            | (?:expected\ |your\ )?(?:previous\ |last\ )?(?:output|answer|json|response|reply|completion|extraction)
              (?:\ format|\ was)?\**: )",
        ),
        opener: pattern(&format!("(?imx){any_label}|{kind_label}|{own_line}")),
        closing_tag: pattern(r"</([\w-]+)>"),
        document_tag: pattern(&format!(
            r"(?ix)^(?:\w+[_-])?(?:{ANY_DOCUMENT}|{KIND_OF_DOCUMENT})s?(?:[_-]\w+)?$"
        )),
        paragraph_end: pattern(r"\n\s*\n|\n[-=*_]{3,}\s*\n"),
    }
});

/// Goes through some messages, as often as it is called.
type Texts<'a> = &'a dyn Fn() -> Box<dyn Iterator<Item = String> + 'a>;

/// What the messages of a batch share at their starts and at their ends.
#[derive(Default)]
pub struct Templates {
    /// How many bytes are instructions, by the first or the last few of them.
    starts: HashMap<Vec<u8>, usize>,
    ends: HashMap<Vec<u8>, usize>,
}

impl Templates {
    /// It fails where a message cannot be read back from the spool.
    pub fn of(messages: &[Whereabouts]) -> Result<Self, String> {
        let failure = OnceCell::new();
        let read = |message: &Whereabouts<'_>| {
            message.text().map_err(|cause| failure.set(cause)).unwrap_or_default().into_owned()
        };
        let shared = |key: fn(&str) -> &[u8], length: fn(Texts) -> Option<usize>| {
            let mut groups = HashMap::<Vec<u8>, Vec<Whereabouts>>::new();
            messages
                .iter()
                .for_each(|message| groups.entry_ref(key(&read(message))).or_default().push(*message));
            let several = groups.into_iter().filter(|(_, group)| group.len() > 1);
            several
                .filter_map(|(key, group)| Some((key, length(&|| Box::new(group.iter().map(read)))?)))
                .collect()
        };
        let templates =
            Self { starts: shared(first_bytes, shared_start), ends: shared(last_bytes, shared_end) };
        failure.into_inner().map_or(Ok(templates), Err)
    }

    /// The part of a message that is its document. `blocks` are the texts that it was joined from.
    pub fn document(&self, message: &str, blocks: &[Range<usize>]) -> Range<usize> {
        let is_example = |block: &&Range<usize>| {
            let text = &message[(*block).clone()];
            opens_with_order(text) && FIND.example.is_match(text) && between_marks(text).is_none()
        };
        let first = blocks.iter().find(|block| !is_example(block));
        let last = blocks.iter().rfind(|block| !is_example(block));
        let start = first.map_or(0, |block| block.start);
        let end = last.map_or(message.len(), |block| block.end);
        let text = &message[start..end];
        let found =
            between_marks(text).map(|found| start + found.start..start + found.end).unwrap_or_else(|| {
                let from = self.starts.get(first_bytes(message)).map_or(0, |&length| length);
                let from = from.max(start + end_of_opening(text)).min(end);
                from..from + start_of_closing(&message[from..end])
            });
        let end = self
            .ends
            .get(last_bytes(message))
            .map_or(found.end, |length| found.end.min(message.len() - length));
        // A message that is all instructions has its document among them.
        Some(found.start..end)
            .filter(|found| has_words(message.get(found.clone())))
            .unwrap_or(0..message.len())
    }
}

/// Whether a text starts by telling a model what to do, or by showing it.
pub fn opens_with_order(text: &str) -> bool {
    let start = text.trim_start();
    let start = &start[..start.floor_char_boundary(START_BYTES)];
    FIND.order.is_match(start) || FIND.aside.find(start).is_some_and(|aside| aside.start() == 0)
}

/// The document of a message that marks it with tags or with a label.
fn between_marks(message: &str) -> Option<Range<usize>> {
    between_tags(message).or_else(|| after_label(message))
}

fn between_tags(message: &str) -> Option<Range<usize>> {
    let is_instructions = |text: &str| opens_with_order(text) || FIND.example.is_match(text);
    let mut closings: Vec<_> = FIND.closing_tag.captures_iter(message).filter_map(|it| it.get(1)).collect();
    closings.retain(|name| {
        FIND.document_tag.is_match(name.as_str())
            && !FIND.example.is_match(&format!("{} ", name.as_str().replace('_', " ")))
    });
    let is_in_example = |at: usize| message[..at].rfind("<example") > message[..at].rfind("</example");
    let name = closings.iter().rfind(|name| !is_in_example(name.start()))?;
    let opening = format!("<{}", name.as_str());
    let is_opening =
        |&at: &usize| message[at + opening.len()..].starts_with(['>', ' ']) && !is_in_example(at);
    let openings = || message[..name.start()].match_indices(&opening).map(|(at, _)| at).filter(is_opening);
    let (first, last, end) = (openings().next()?, openings().last()?, name.end() + 1);
    // Several elements are several documents, unless the earlier ones are examples.
    let has_examples = FIND.example.is_match(&message[..first]) || FIND.aside.is_match(&message[first..last]);
    let start = if has_examples { last } else { first };
    let outside = [&message[..start], &message[end..]];
    // The elements of an XML or HTML document stand inside its root, and not among instructions.
    let is_nested =
        FIND.closing_tag.captures_iter(outside[1]).any(|it| !outside[1].contains(&format!("<{}", &it[1])));
    (!is_nested && outside.into_iter().any(is_instructions)).then_some(start..end)
}

fn after_label(message: &str) -> Option<Range<usize>> {
    let labels = Vec::from_iter(
        opens_with_order(message).then(|| FIND.opener.find_iter(message)).into_iter().flatten(),
    );
    let ends = labels.iter().skip(1).map(|next| next.start()).chain([message.len()]);
    // An example's text is followed by its reply, and then by another label.
    let is_example = |text: &Range<usize>| {
        let has_reply = |part: &str| FIND.aside.is_match(part) || part.contains("{\"");
        text.end < message.len() && has_reply(&message[text.clone()])
    };
    let start =
        labels.iter().zip(ends).map(|(label, end)| label.end()..end).find(|text| !is_example(text))?.start;
    Some(start..start + start_of_closing(&message[start..]))
}

/// The end of the first paragraphs, as long as they are instructions, if those have an example.
fn end_of_opening(message: &str) -> usize {
    let mut end = 0;
    for gap in FIND.paragraph_end.find_iter(message) {
        let (paragraph, is_announced) =
            (&message[end..gap.start()], message[..end].trim_end().ends_with(':'));
        let is_example = end > 0 && is_announced && FIND.example.is_match(last_line(&message[..end]));
        if !(opens_with_order(paragraph)
            || is_example
            || end > 0 && paragraph.starts_with(['{', '[']) && FIND.example.is_match(paragraph))
        {
            break;
        }
        end = gap.end();
    }
    if FIND.example.is_match(&message[..end]) { end } else { 0 }
}

/// Where instructions with an example follow the document, or else its end.
fn start_of_closing(text: &str) -> usize {
    let after_document = |at: &usize| has_words(text.get(..*at));
    let paragraphs = FIND.paragraph_end.find_iter(text).map(|gap| gap.end()).filter(after_document);
    let opens = |at: &usize| {
        FIND.order
            .find(&text[*at..text.floor_char_boundary(*at + START_BYTES)])
            .is_some_and(|it| it.start() == 0)
    };
    let order = paragraphs.filter(opens).find(|&at| FIND.example.is_match(&text[at..]));
    // A document may have a line such as `Answer:` too, but no JSON after it.
    let is_reply = |aside: &regex::Match| {
        let rest = &text[aside.end()..text.floor_char_boundary(aside.end() + START_BYTES)];
        rest.contains("{\"") || rest.contains("input_value=")
    };
    let reply = FIND.aside.find_iter(text).filter(is_reply).map(|aside| aside.start()).find(after_document);
    order.into_iter().chain(reply).min().unwrap_or(text.len())
}

/// The length of what all messages start with, if that is instructions. Without an example, a letterhead may follow.
fn shared_start(texts: Texts) -> Option<usize> {
    let first = texts().next()?;
    let shared = |other: String| first.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let shared =
        &first[..first.floor_char_boundary(texts().filter(|other| *other != first).map(shared).min()?)];
    let shared =
        &shared[..=shared.rfind('\n').or_else(|| shared.rfind(": ")).or_else(|| shared.rfind(". "))?];
    let end = match (FIND.example.is_match(shared), opens_with_order(shared)) {
        _ if texts().all(|message| is_question(&message[shared.len()..])) => return None,
        (true, _) => shared.len(),
        (false, true) => FIND.paragraph_end.find(shared)?.end(),
        (false, false) => return None,
    };
    Some(end)
}

/// The length of the instructions that all messages end with. A shared footer may stand before them.
fn shared_end(texts: Texts) -> Option<usize> {
    let first = texts().next()?;
    let shared =
        |other: String| first.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let length = texts().filter(|other| *other != first).map(shared).min()?;
    let (_, shared) = first[first.ceil_char_boundary(first.len() - length)..].split_once('\n')?;
    let found =
        [&FIND.order, &FIND.example].into_iter().filter_map(|it| it.find(shared)).map(|it| it.end()).min()?;
    let is_document = |message: String| !is_question(&message[..message.len() - shared.len()]);
    let line = shared.as_bytes()[..found - 1].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    texts().any(is_document).then_some(shared.len() - line)
}

/// Where many questions are asked of one document, it is the document that the messages share.
fn is_question(text: &str) -> bool {
    let text = text.trim();
    !text.contains('\n') && (text.ends_with('?') || !text.contains(' ') || opens_with_order(text))
}

fn has_words(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.contains(char::is_alphanumeric))
}

fn last_line(text: &str) -> &str {
    text.trim_end().lines().last().unwrap_or_default()
}

fn first_bytes(message: &str) -> &[u8] {
    &message.as_bytes()[..message.len().min(SHARED_BYTES)]
}

fn last_bytes(message: &str) -> &[u8] {
    &message.as_bytes()[message.len().saturating_sub(SHARED_BYTES)..]
}
