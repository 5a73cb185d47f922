//! Reads HTML as a browser does. html5ever builds the tree but keeps no offsets, so it gets a copy of the text in
//! which a number stands for each run of words.

use std::ops::Range;

use scraper::{ElementRef, Html, Node};

use super::css::Sheet;
use super::flow::{Flow, Manner, Sight};
use super::look::Look;
use super::tokens::{Tag, Token};
use crate::limits::{DEPTH, ELEMENTS};
use crate::map::{Cause, Map, Unread, bytes};
use crate::scripts::Script;

/// It stands on both sides of a run's number.
const MARK: char = '\u{e000}';
/// The attribute that has the number of a field's value.
const VALUE: &str = "groundrules-value";
/// A picture that is written into the page and has more bytes than this is no icon.
const SMALL_PICTURE: usize = 20_000;

struct Reader<'a> {
    flow: Flow<'a>,
    sheet: Sheet,
    /// Each is taken once it has been met in the tree.
    runs: Vec<Option<Range<usize>>>,
    unread: Option<Cause>,
}

pub fn read(text: &str, tokens: &[(Token, Range<usize>)], is_page: bool, found: &mut Map) {
    if tokens.is_empty() {
        return;
    }
    if tokens.len() > 2 * ELEMENTS || is_too_deep(tokens) {
        found.doubted.push(bytes(0..text.len()));
        return found.unread.push(Unread { page: 0, cause: Cause::DoubtfulText });
    }
    let (mut copy, runs) = numbered(text, tokens, found);
    // A browser drops the rows of a piece that was cut out of its table.
    let mut starts = tokens
        .iter()
        .filter_map(|token| if let Token::Start(tag) = &token.0 { Some(&*tag.name) } else { None });
    if starts
        .find(|name| ["table", "thead", "tbody", "tr", "td", "th"].contains(name))
        .is_some_and(|name| name != "table" && !is_page)
    {
        copy.insert_str(0, "<table>");
    }
    let page = Html::parse_document(&copy);
    let sheet =
        Sheet::of(&page, |style| Some(&text[runs.get(numbers(style.text().next()?).next()?)?.clone()]));
    let mut reader = Reader {
        flow: Flow::new(text, found),
        sheet,
        runs: runs.into_iter().map(Some).collect(),
        unread: None,
    };
    reader.element(page.root_element(), &Look::of_page(is_page), 0);
    let Reader { mut flow, runs, unread, .. } = reader;
    // What the tree lacks, such as a template's content, never shows.
    runs.into_iter().flatten().for_each(|run| {
        flow.words(run, Manner { sight: Sight::Hidden, flows: is_page, ..Manner::default() })
    });
    flow.found.unread.extend(unread.map(|cause| Unread { page: 0, cause }));
    flow.finish(&Vec::from_iter(tokens.iter().map(|token| token.1.clone())), is_page);
}

/// The tree takes time by the square of its depth.
fn is_too_deep(tokens: &[(Token, Range<usize>)]) -> bool {
    const OPEN_ENDED: &str =
        "area base br col dd dt embed hr img input li link meta option p source td th tr wbr";
    let mut open: Vec<&str> = Vec::new();
    tokens.iter().any(|(token, _)| {
        match token {
            Token::Start(tag) if !OPEN_ENDED.split(' ').any(|name| name == tag.name) => open.push(&tag.name),
            Token::End(name) => {
                open.truncate(open.iter().rposition(|other| other == name).unwrap_or(open.len()))
            }
            _ => {}
        }
        open.len() > 4 * DEPTH
    })
}

/// The copy, and the run that each of its numbers stands for.
fn numbered(text: &str, tokens: &[(Token, Range<usize>)], found: &mut Map) -> (String, Vec<Range<usize>>) {
    let (mut copy, mut runs, mut done) = (String::with_capacity(text.len()), Vec::new(), 0);
    for (token, place) in tokens.iter().chain([&(Token::Comment, text.len()..text.len())]) {
        let place = place.start.max(done)..place.end.max(done);
        if text[done..place.start].trim_ascii().is_empty() {
            copy += &text[done..place.start];
        } else {
            copy += &format!("{MARK}{}{MARK}", runs.len());
            runs.push(done..place.start);
        }
        let written = &text[place.clone()];
        match token {
            Token::Start(tag) if let Some(value) = shown_value(tag).zip(written.get("<input".len()..)) => {
                copy += &format!("<input {VALUE}={}{}", runs.len(), value.1);
                runs.push(value.0);
            }
            Token::Start(tag) => {
                let is_prose = |name: &str| {
                    matches!(name, "alt" | "title" | "content" | "value")
                        || name.starts_with("aria-")
                        || name.starts_with("data-")
                };
                found
                    .attributes
                    .extend(tag.attributes.iter().filter(|it| is_prose(&it.0)).map(|it| bytes(it.1.clone())));
                copy += written;
            }
            Token::Comment if let Some(inside) = written.strip_prefix("<!--") => {
                let inside = inside.trim_end_matches(['-', '>']);
                let words = inside
                    .contains(char::is_alphanumeric)
                    .then(|| place.start + 4..place.start + 4 + inside.len());
                found.hidden.extend(words.map(bytes));
            }
            _ => copy += written,
        }
        done = place.end;
    }
    (copy, runs)
}

fn shown_value(tag: &Tag) -> Option<Range<usize>> {
    tag.place_of("value").filter(|place| tag.name == "input" && !place.is_empty())
}

fn numbers(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK).skip(1).step_by(2).flat_map(str::parse)
}

impl Reader<'_> {
    fn element(&mut self, node: ElementRef, outer: &Look, depth: usize) {
        let name = node.value().name();
        let mut look = outer.inside(node, &mut self.sheet);
        look.doubt_if(depth > DEPTH);
        let element = look.element(name);
        self.note_unread(node, &look);
        let is_header = name == "th"
            || node
                .parent()
                .and_then(|row| ElementRef::wrap(row.parent()?))
                .is_some_and(|it| it.value().name() == "thead");
        let opened = self.flow.open(element, is_header, |name| node.attr(name)?.trim().parse().ok());
        match name {
            "input" => self.field(node, &look),
            "img" | "select" | "mfrac" if !look.is_removed() => self.flow.space(),
            _ => {}
        }
        let (chosen, mut elements) = (chosen_option(node), 0);
        for child in node.children() {
            let mut look = look.clone();
            match (child.value(), ElementRef::wrap(child)) {
                (_, Some(child)) if depth <= DEPTH => {
                    match (name, elements, child.value().name()) {
                        ("mfrac", 1, _) if !look.is_removed() => self.flow.insert("/"),
                        ("msup" | "mover", 1, _) | ("msubsup", 2, _) => look.script = Script::Raised,
                        ("msub" | "msubsup" | "munder", 1, _) => look.script = Script::Lowered,
                        ("details", _, other) => {
                            look.doubt_if(other != "summary" && node.attr("open").is_none())
                        }
                        (_, _, "option") => {
                            look.remove_if(child.attr("selected").is_none() && chosen != Some(child))
                        }
                        _ => {}
                    }
                    self.element(child, &look, depth + 1);
                    elements += 1;
                }
                (_, Some(child)) => child.text().for_each(|words| self.words(words, &look)),
                (Node::Text(words), _) => {
                    look.doubt_if(name == "details" && node.attr("open").is_none());
                    self.words(words, &look);
                }
                _ => {}
            }
        }
        if let (Some(content), "ix:nonfraction" | "ix:nonnumeric", Some(fact)) =
            (self.flow.close(opened), name, node.attr("name"))
        {
            self.flow.found.named.push((bytes(content), fact.to_owned()));
        }
    }

    fn words(&mut self, words: &str, look: &Look) {
        for (at, part) in words.split(MARK).enumerate() {
            if at % 2 == 1 {
                self.run(part, look.manner());
            } else if !part.is_empty() && !look.is_removed() && look.manner().flows {
                self.flow.space();
            }
        }
    }

    fn run(&mut self, number: &str, manner: Manner) {
        if let Some(run) = number.parse().ok().and_then(|number: usize| self.runs.get_mut(number)?.take()) {
            self.flow.words(run, manner);
        }
    }

    fn field(&mut self, node: ElementRef, look: &Look) {
        match (&*node.attr("type").unwrap_or_default().to_lowercase(), node.attr(VALUE)) {
            ("checkbox" | "radio", _) => {
                self.flow.insert(if node.attr("checked").is_some() { " ☒ " } else { " ☐ " })
            }
            ("hidden" | "password" | "file" | "image" | "range" | "color", _) | (_, None) => {}
            (_, Some(number)) => {
                self.flow.space();
                self.run(number, look.manner());
                self.flow.space();
            }
        }
    }

    fn note_unread(&mut self, node: ElementRef, look: &Look) {
        let is_inside =
            |name| node.attr(name).is_some_and(|it| it.starts_with("data:") && it.len() > SMALL_PICTURE);
        match node.value().name() {
            "iframe" | "object" | "embed"
                if node.attr("srcdoc").is_some() || is_inside("src") || is_inside("data") =>
            {
                self.unread = Some(Cause::UnreadPart);
            }
            "img" if is_inside("src") && !look.is_removed() => {
                self.unread = self.unread.or(Some(Cause::Picture))
            }
            _ => {}
        }
    }
}

/// The option that a closed list shows where none is selected.
fn chosen_option(list: ElementRef) -> Option<ElementRef> {
    let options = || list.descendent_elements().filter(|it| it.value().name() == "option");
    let is_closed = list.value().name() == "select" && list.attr("multiple").is_none();
    (is_closed && options().all(|option| option.attr("selected").is_none())).then(|| options().next())?
}
