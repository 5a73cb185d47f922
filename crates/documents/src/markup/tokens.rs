//! The tags and comments of a text, each with its place. html5gum reads them as a browser does.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::elements::Element;
use super::markdown::is_within;

#[derive(Default)]
pub struct Tag {
    pub name: String,
    /// The name of each, and the place of its value.
    pub attributes: Vec<(String, Range<usize>)>,
}

impl Tag {
    pub fn place_of(&self, name: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.clone())
    }
}

pub enum Token {
    Start(Tag),
    End(String),
    /// Or a declaration.
    Comment,
}

/// Outside a page of HTML, only what can be nothing but a tag counts as one.
pub fn of(text: &str, is_page: bool, code: &[Range<usize>]) -> Vec<(Token, Range<usize>)> {
    let mut input = text.as_bytes().to_vec();
    if !is_page {
        let lower = text.to_ascii_lowercase();
        let ends =
            ["-->", "</iframe", "</noscript", "</script", "</style", "</template", "</textarea", "</title"];
        let last_ends = ends.map(|end| (end.trim_start_matches("</"), lower.rfind(end)));
        let is_text = |&at: &usize| {
            is_within(code, at) || text[..at].ends_with('\\') || !is_surely_tag(&lower, at, &last_ends)
        };
        memchr::memchr_iter(b'<', text.as_bytes()).filter(is_text).for_each(|at| input[at] = b' ');
    }
    let (mut tag, mut start) = (Tag::default(), 0);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        let string = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let place = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        match event {
            CallbackEvent::OpenStartTag { name } => {
                (tag, start) = (Tag { name: string(name), ..Tag::default() }, place.start)
            }
            CallbackEvent::AttributeName { name } => tag.attributes.push((string(name), 0..0)),
            CallbackEvent::AttributeValue { .. } => tag.attributes.last_mut()?.1 = place,
            CallbackEvent::CloseStartTag { .. } => {
                return Some((Token::Start(std::mem::take(&mut tag)), start..place.end));
            }
            CallbackEvent::EndTag { name } => return Some((Token::End(string(name)), place)),
            CallbackEvent::String { .. } | CallbackEvent::Error(_) => {}
            _ => return Some((Token::Comment, place)),
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(&input[..], emitter).flatten().collect()
}

/// A known name, attributes that have values, and an end tag where the lack of one would swallow the text.
fn is_surely_tag(lower: &str, at: usize, last_ends: &[(&str, Option<usize>)]) -> bool {
    let is_ended = |name: &str| {
        last_ends.iter().all(|&(other, last)| other != name || last.is_some_and(|last| last > at))
    };
    let rest = &lower[at + 1..];
    if rest.starts_with("!--") {
        return is_ended("-->");
    }
    let inside = rest.strip_prefix('/').unwrap_or(rest);
    let (name, after) = inside
        .split_at(inside.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b':').count());
    let Some(attributes) = after.find(['<', '>']).map(|end| &after[..end]) else { return false };
    let is_bare =
        matches!(attributes.trim(), "" | "/" | "hidden" | "open" | "nowrap" | "selected" | "checked");
    let has_values = attributes.starts_with(char::is_whitespace)
        && attributes.split_once('=').is_some_and(|(names, _)| {
            names.split_whitespace().filter(|&name| name != "hidden").count() == 1 && !names.ends_with(' ')
        });
    Element::named(name).is_some() && (is_bare || has_values) && (rest.starts_with('/') || is_ended(name))
}

/// A text with its character references spelt out.
pub fn decoded(text: &str) -> String {
    let escaped = text.replace('<', "&lt;");
    Tokenizer::new(&*escaped)
        .flatten()
        .filter_map(|token| match token {
            html5gum::Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
            _ => None,
        })
        .collect()
}
