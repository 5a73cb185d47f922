//! Follows the elements of HTML, and notes what shows in the place of each tag and which text does not show.

use std::ops::Range;

use super::elements::{Element, is_ended_by};
use super::style::{Look, Sheet};
use super::tokens::{Tag, Token};
use crate::map::{Map, Shown, bytes};
use crate::scripts::{Script, spell};

/// Browsers nest no deeper.
const DEEPEST: usize = 512;
const LONGEST_ENTITY: usize = 34;

/// An element that is open, with what it has from those around it.
#[derive(Clone, Copy, Default)]
struct Open<'a> {
    name: &'a str,
    look: Look,
    is_in_cell: bool,
    /// The ends of its lines are only spaces.
    flows: bool,
    is_table: bool,
    /// For a row, whether a cell has begun.
    has_cell: bool,
}

struct Reader<'a> {
    text: &'a str,
    sheet: Sheet,
    outermost: Open<'a>,
    open: Vec<Open<'a>>,
    /// Where the raised or lowered run began that the last text belongs to.
    run: Option<usize>,
    found: &'a mut Map,
}

pub fn read(text: &str, tokens: &[(Token, Range<usize>)], is_page: bool, found: &mut Map) {
    let mut sheet = Sheet::default();
    for pair in
        tokens.windows(2).filter(|pair| matches!(&pair[0].0, Token::Start(tag) if tag.name == "style"))
    {
        sheet.add(text.get(pair[0].1.end..pair[1].1.start).unwrap_or_default());
    }
    let outermost = Open { flows: is_page, ..Open::default() };
    let mut reader = Reader { text, sheet, outermost, open: Vec::new(), run: None, found };
    let mut done = 0;
    for (token, place) in tokens {
        let place = place.start.max(done)..place.end.max(done);
        reader.words(done..place.start);
        done = place.end;
        let shown = match token {
            Token::Start(tag) => reader.start(tag),
            Token::End(name) => reader.end(name),
            Token::Comment => reader.comment(place.clone()),
        };
        reader.found.replace(place, shown);
    }
    if !tokens.is_empty() {
        reader.words(done..text.len());
    }
}

impl<'a> Reader<'a> {
    fn innermost(&self) -> Open<'a> {
        self.open.last().copied().unwrap_or(self.outermost)
    }

    /// A row stays one line, whatever its cells hold.
    fn gap(&self) -> Shown {
        Shown::Char(if self.innermost().is_in_cell { ' ' } else { '\n' })
    }

    fn start(&mut self, tag: &'a Tag) -> Shown {
        while self.open.pop_if(|open| is_ended_by(open.name, &tag.name)).is_some() {}
        let is_prose = |name: &str| {
            matches!(name, "alt" | "title" | "content" | "value")
                || name.starts_with("aria-")
                || name.starts_with("data-")
        };
        let unseen = tag.attributes.iter().filter(|attribute| is_prose(&attribute.0));
        self.found.attributes.extend(unseen.map(|attribute| bytes(attribute.2.clone())));

        let (outer, element) = (self.innermost(), Element::named(&tag.name).unwrap_or(Element::Inline));
        let shown = match element {
            Element::Inline | Element::Void | Element::Unshown => Shown::Nothing,
            Element::Cell => match self.open.last_mut().map(|row| std::mem::replace(&mut row.has_cell, true))
            {
                Some(false) => Shown::Nothing,
                _ => Shown::Char('\t'),
            },
            Element::Row | Element::Table => Shown::Char('\n'),
            Element::Break if tag.name == "img" => Shown::Char(' '),
            _ => self.gap(),
        };
        // A browser takes no notice of the slash in `<div hidden/>`.
        let is_empty = matches!(element, Element::Break | Element::Void)
            || tag.is_self_closing && Element::named(&tag.name).is_none();
        if !is_empty {
            let mut look = outer.look.inside(tag, &self.sheet);
            look.is_gone |= element == Element::Unshown;
            self.open.truncate(DEEPEST);
            self.open.push(Open {
                name: &tag.name,
                look,
                is_in_cell: element == Element::Cell || outer.is_in_cell && element != Element::Table,
                flows: element != Element::Preformatted && (outer.flows || element == Element::Cell),
                is_table: matches!(element, Element::Row | Element::Table),
                has_cell: false,
            });
        }
        shown
    }

    fn end(&mut self, name: &str) -> Shown {
        if let Some(at) = self.open.iter().rposition(|open| open.name == name) {
            self.open.truncate(at);
        }
        match Element::named(name) {
            Some(Element::Block | Element::Preformatted | Element::Table | Element::Break) => self.gap(),
            Some(Element::Row | Element::Cell) if !self.innermost().is_table => Shown::Char('\n'),
            _ => Shown::Nothing,
        }
    }

    fn comment(&mut self, place: Range<usize>) -> Shown {
        let inside = self.text[place.clone()]
            .strip_prefix("<!--")
            .map_or("", |rest| rest.trim_end_matches(['-', '>']));
        if inside.contains(char::is_alphanumeric) {
            self.found.hidden.push(bytes(place.start + 4..place.start + 4 + inside.len()));
        }
        Shown::Nothing
    }

    fn words(&mut self, place: Range<usize>) {
        let (own, Open { look, flows, is_table, .. }) = (&self.text[place.clone()], self.innermost());
        if own.trim().is_empty() && (is_table || own.is_empty()) {
            return self.found.replace(place, Shown::Nothing);
        }
        if look.is_hidden() && !own.trim().is_empty() {
            self.found.hidden.push(bytes(place.clone()));
        }
        // A whole paragraph that is nudged upwards is no superscript.
        if look.script == Script::Level || own.len() > 40 {
            self.run = None;
            return self.level_words(place, flows);
        }
        let run = bytes(*self.run.get_or_insert(place.start)..place.end);
        if look.script == Script::Raised { &mut self.found.raised } else { &mut self.found.lowered }
            .push(run);
        let spelt = spell(&html_escape::decode_html_entities(own), look.script);
        self.found.replace(place, Shown::Text(spelt.into()));
    }

    /// Spells out the entities, and makes one space of the white space around a line's end.
    fn level_words(&mut self, place: Range<usize>, flows: bool) {
        let own = &self.text[place.clone()];
        let mut done = 0;
        for at in memchr::memchr2_iter(b'&', b'\n', own.as_bytes()) {
            let (start, end, shown) = if at < done {
                continue;
            } else if own[at..].starts_with('&') {
                let Some(length) = own[at..].bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')
                else {
                    continue;
                };
                let Ok(c) = html_escape::decode_html_entities(&own[at..=at + length]).parse() else {
                    continue;
                };
                (at, at + length + 1, c)
            } else if flows {
                (
                    own[..at].trim_ascii_end().len().max(done),
                    own.len() - own[at..].trim_ascii_start().len(),
                    ' ',
                )
            } else {
                continue;
            };
            self.found.replace(place.start + start..place.start + end, Shown::Char(shown));
            done = end;
        }
    }
}
