//! Reads XML. An element's name is the label of its content, and what mixes with words stays in their line.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::elements::Element;
use super::flow::{Flow, Manner, Opened, Sight};
use crate::limits::{DEPTH, ELEMENTS};
use crate::map::{Map, bytes};
use crate::scripts::Script;

/// The elements of JATS and its like that stay in their line even where they are all of it.
#[rustfmt::skip]
const INLINE: &[&str] = &[
    "italic", "bold", "sc", "sup", "sub", "underline", "strike", "xref", "ext-link", "monospace", "named-content",
    "styled-content", "inline-formula", "math", "mrow", "mi", "mn", "mo", "mtext", "msub", "msup", "emphasis",
];

/// The attributes of invoices and statements that hold a value of their own.
const DATA: [&str; 4] = ["currencyID", "Ccy", "unitCode", "currency"];

enum Step<'a> {
    /// With whether it has words of its own.
    Start(BytesStart<'a>, bool),
    End,
    Words,
    Comment,
}

/// Whether a text begins as XML with a root that HTML lacks.
pub fn has_other_root(text: &str) -> bool {
    let mut reader = Reader::from_str(text.trim_start());
    let mut events = std::iter::from_fn(|| reader.read_event().ok()).take(64);
    let mut is_declared = false;
    let root = events.find_map(|event| {
        is_declared |= matches!(event, Event::Decl(_) | Event::DocType(_));
        if let Event::Start(root) = event {
            Some(root.local_name().into_inner().to_lowercase())
        } else {
            None
        }
    });
    // JATS calls its root `article`.
    root.is_some_and(|root| {
        Element::named(&root).is_none()
            || root == "article"
                && is_declared
                && !text[..text.floor_char_boundary(200)].to_lowercase().contains("doctype html")
    })
}

/// `None` unless the whole text is one well-formed element. Without a declaration, it must hold others.
pub fn read(text: &str) -> Option<Map> {
    let is_declared = ["<?xml", "<!DOCTYPE"].iter().any(|start| text.trim_start().starts_with(start));
    (text.trim_start().starts_with('<') && text.trim_end().ends_with('>') && has_other_root(text))
        .then_some(())?;
    let (steps, tags) = steps(text)?;
    (is_declared
        || matches!(steps.iter().find(|it| matches!(it.0, Step::Start(..)))?.0, Step::Start(_, false)))
    .then_some(())?;
    let mut found = Map::default();
    let mut flow = Flow::new(text, &mut found);
    let mut open: Vec<(String, Opened, Manner, bool)> = Vec::new();
    for (step, place) in steps {
        let (mut manner, is_in_words) =
            open.last().map_or((Manner { flows: true, ..Manner::default() }, false), |it| (it.2, it.3));
        match step {
            Step::Start(start, has_words) => {
                let name = start.local_name().into_inner();
                let element = match Element::named(name) {
                    Some(table @ (Element::Table | Element::Row | Element::Cell)) => table,
                    _ if name == "title" => Element::Heading(open.len().min(u8::MAX.into()) as u8),
                    _ if INLINE.contains(&name)
                        || is_in_words && !["p", "break", "list-item", "mfrac"].contains(&name) =>
                    {
                        Element::Inline
                    }
                    _ => Element::Block,
                };
                match (name, open.last().map_or("", |it| &it.0)) {
                    ("sup", _) => manner.script = Script::Raised,
                    ("sub", _) => manner.script = Script::Lowered,
                    (
                        "strike"
                        | "del"
                        | "tex-math"
                        | "annotation"
                        | "EmbeddedDocumentBinaryObject"
                        | "AttachmentBinaryObject",
                        _,
                    ) => manner.sight = Sight::Hidden,
                    (_, "mfrac" | "msup" | "msubsup") => manner.sight = manner.sight.max(Sight::Doubted),
                    _ => {}
                }
                let attribute = |name: &str| start.try_get_attribute(name).ok().flatten();
                let opened =
                    flow.open(element, name == "th" || open.iter().any(|it| it.0 == "thead"), |name| {
                        attribute(name)?.value.parse().ok()
                    });
                // A record may have all its values in attributes.
                let is_bare =
                    text[place.clone()].ends_with("/>") && !is_in_words && element == Element::Block;
                for given in start.attributes().with_checks(false).flatten() {
                    let key = given.key.local_name().into_inner();
                    let at = (given.value.as_ptr().addr().wrapping_sub(text.as_ptr().addr())).min(text.len());
                    let value = Some(at..at + given.value.len())
                        .filter(|it| place.start < it.start && it.end < place.end && !it.is_empty());
                    match value.filter(|_| given.key.as_namespace_binding().is_none()) {
                        Some(value) if DATA.contains(&key) || is_bare && key != "href" => {
                            flow.found.named.push((bytes(value.clone()), key.to_owned()));
                            flow.words(value, manner);
                            flow.insert("\t");
                        }
                        other => flow.found.attributes.extend(other.map(bytes)),
                    }
                }
                open.push((
                    name.to_owned(),
                    opened,
                    manner,
                    has_words || element == Element::Inline && is_in_words,
                ));
            }
            Step::End => {
                let (name, opened, ..) = open.pop()?;
                let is_label = !INLINE.contains(&&*name)
                    && !["p", "table", "thead", "tbody", "tr", "td", "th", "sec", "body"].contains(&&*name);
                let content = flow.close(opened).filter(|_| is_label);
                flow.found.named.extend(content.map(|content| (bytes(content), name)));
            }
            Step::Words if text[place.clone()].trim_ascii().is_empty() => flow.space(),
            Step::Words => flow.words(place, manner),
            Step::Comment => flow.found.hidden.push(bytes(place.start + 4..place.end - 3)),
        }
    }
    flow.finish(&tags, true);
    found.named.reverse();
    found.named.sort_by_key(|&([start, end], _)| (start, u32::MAX - end));
    Some(found)
}

type Steps<'a> = Vec<(Step<'a>, Range<usize>)>;

/// With the places of all markup.
fn steps(text: &str) -> Option<(Steps<'_>, Vec<Range<usize>>)> {
    let mut reader = Reader::from_str(text);
    let (mut steps, mut tags, mut open, mut roots) = (Steps::new(), Vec::new(), Vec::new(), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().ok().filter(|_| open.len() <= DEPTH && tags.len() <= 2 * ELEMENTS)?;
        let mut place = start..reader.buffer_position() as usize;
        text.get(place.clone())?;
        if !matches!(event, Event::Text(_) | Event::GeneralRef(_) | Event::CData(_)) {
            tags.push(place.clone());
        }
        match event {
            Event::Eof => return (open.is_empty() && roots == 1).then_some((steps, tags)),
            Event::Start(element) => {
                roots += usize::from(open.is_empty());
                open.push(steps.len());
                steps.push((Step::Start(element, false), place));
            }
            Event::Empty(element) => {
                steps.extend([(Step::Start(element, false), place.clone()), (Step::End, place)])
            }
            Event::End(_) => steps.push((open.pop().map(|_| Step::End)?, place)),
            Event::Comment(_) => steps.push((Step::Comment, place)),
            Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) => {
                if matches!(event, Event::CData(_)) {
                    place = place.start + "<![CDATA[".len()..place.end - "]]>".len();
                }
                if !text[place.clone()].trim().is_empty()
                    && let Step::Start(_, has_words) = &mut steps[*open.last()?].0
                {
                    *has_words = true;
                }
                match steps.last_mut() {
                    Some((Step::Words, last)) if last.end == place.start => last.end = place.end,
                    _ => steps.push((Step::Words, place)),
                }
            }
            _ => {}
        }
    }
}
