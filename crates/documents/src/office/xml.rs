//! Walks the XML of one part, without its prefixes.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::Error;

/// No document nests deeper.
const DEEPEST: usize = 1000;

pub enum Step<'a> {
    Start(&'a Element<'a>),
    Text(&'a str),
    End(&'a str),
}

pub struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found =
            attributes.with_checks(false).flatten().find(|it| it.key.local_name().into_inner() == name)?;
        Some(html_escape::decode_html_entities(&found.value).into_owned())
    }

    pub fn value(&self) -> String {
        self.get("val").unwrap_or_default()
    }

    pub fn number(&self) -> Option<usize> {
        self.value().parse().ok()
    }

    /// A switch is on unless its value says otherwise.
    pub fn is_on(&self) -> bool {
        !matches!(&*self.value(), "0" | "false" | "off")
    }
}

/// Calls `visit` for each step, with the name of the element around it. It returns whether to enter what starts.
pub fn walk(xml: &str, mut visit: impl FnMut(Step, &str) -> Result<bool, Error>) -> Result<(), Error> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|_| Error::Broken)?;
        let closed = if matches!(event, Event::End(_)) { open.pop() } else { None };
        let outer = open.last().map_or("", Element::name);
        match event {
            Event::Start(start) if open.len() < DEEPEST => {
                let element = Element(start);
                if visit(Step::Start(&element), outer)? {
                    open.push(element);
                } else {
                    reader.read_to_end(element.0.name()).map_err(|_| Error::Broken)?;
                }
            }
            Event::End(_) => _ = visit(Step::End(closed.as_ref().map_or("", Element::name)), outer)?,
            Event::Text(text) => _ = visit(Step::Text(&text.into_inner()), outer)?,
            Event::CData(text) => _ = visit(Step::Text(&text.into_inner()), outer)?,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.into_inner());
                visit(Step::Text(&html_escape::decode_html_entities(&entity)), outer)?;
            }
            Event::Eof if open.is_empty() => return Ok(()),
            Event::Eof | Event::Start(_) => return Err(Error::Broken),
            _ => {}
        }
    }
}
