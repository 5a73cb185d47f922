//! Reads a nested reply as a record: each of its leaves is an item.

use hashbrown::HashMap;

use super::schema::Schema;
use crate::files::Json;
use crate::limits::{MIB, RECORD_LEAF_BYTES};
use crate::log::members::{Pairs, excerpt, pairs};
use crate::log::record::{Record, RecordKeys, pointer_to};
use crate::log::reply::{Item, Reading, Statement, Wrappings, check_item_count, is_boolean};

/// The property of a leaf that no object names.
const UNNAMED: &str = "value";

/// How the records of one mapping are written.
#[derive(Default)]
pub struct RecordReader {
    pub keys: RecordKeys,
    /// Whether a leaf without a quote is to be looked for in the source.
    pub searches: bool,
}

/// Where a node stands in its record, and what it has from the nodes around it.
#[derive(Clone, Default)]
struct Position<'j> {
    path: String,
    /// Its pointer in the reply as written, where a value may stand inside a wrapper.
    written: String,
    property: String,
    /// The length of the part of `path` that names the nearest object in a list.
    element: usize,
    quote: &'j str,
    notes: Pairs<'static>,
    fault: Option<&'j str>,
}

struct Walk<'j> {
    reader: &'j RecordReader,
    /// What is wrong with a node and all inside it, by its written pointer.
    faults: &'j HashMap<String, String>,
    items: Vec<Item<'static>>,
    bytes: usize,
}

impl RecordReader {
    /// `open_levels` counts the lists and objects of `record` that a cut left open.
    pub fn read(&self, record: &Json, open_levels: usize, schema: Option<&Schema>) -> Reading<'static> {
        let (faults, lacks) =
            schema.map(|schema| schema.record_faults(record, open_levels)).unwrap_or_default();
        let mut walk = Walk { reader: self, faults: &faults, items: Vec::new(), bytes: 0 };
        let walked = match record.repeated_key() {
            Some(key) => Err(format!("the reply repeats the key `{}`", excerpt(key))),
            None => walk.visit(record, Position::default()),
        };
        walk.items.extend(lacks.into_iter().map(Item::Bad));
        let kept = walked.is_ok().then(|| Record { json: record.to_string(), keys: self.keys.clone() });
        Reading { record: kept, ..Reading::new(walked.map(|()| walk.items), Wrappings::default()) }
    }
}

impl<'j> Walk<'j> {
    fn visit(&mut self, node: &'j Json<'j>, mut at: Position<'j>) -> Result<(), String> {
        self.bytes += at.size();
        if self.bytes > RECORD_LEAF_BYTES {
            let limit = RECORD_LEAF_BYTES / MIB;
            return Err(format!("the record's paths and quotes are past the limit of {limit} MiB"));
        }
        let keys = &self.reader.keys;
        at.fault = at.fault.or(self.faults.get(&at.written).map(String::as_str));
        let quote = node.get(&keys.quote).text();
        if keys.is_quote(node, &keys.quote) && !quote.trim().is_empty() {
            at.quote = quote;
        }
        if let Some(value) = keys.unwrapped(node).filter(|_| !at.path.is_empty()) {
            let notes = node.members().iter().filter(|(name, _)| *name != keys.value && *name != keys.quote);
            let notes = pairs(notes.map(|(name, note)| (name.to_string().into(), note.owned())));
            return self
                .visit(value, Position { written: pointer_to(&at.written, &keys.value), notes, ..at });
        }
        match node {
            Json::Object(members) => {
                let mut data = members.iter().filter(|(name, _)| !keys.is_quote(node, name));
                data.try_for_each(|(name, member)| self.visit(member, at.of_member(name)))
            }
            Json::List(elements) => elements.iter().enumerate().try_for_each(|(index, element)| {
                let is_subject = element.is_object() && keys.unwrapped(element).is_none();
                self.visit(element, at.of_element(index, is_subject))
            }),
            leaf => {
                self.items.push(self.item(leaf, at));
                check_item_count(self.items.len())
            }
        }
    }

    fn item(&self, leaf: &Json, at: Position) -> Item<'static> {
        if let Some(fault) = at.fault {
            return Item::Bad(fault.to_owned());
        }
        if leaf.text().trim().is_empty() {
            return Item::Nothing;
        }
        Item::Claim(Statement {
            property: if at.property.trim().is_empty() { UNNAMED.into() } else { at.property.into() },
            value: leaf.text().to_owned().into(),
            quote: at.quote.to_owned().into(),
            fields: at.notes,
            path: at.path.into(),
            element: at.element as u32,
            is_searched: self.reader.searches && at.quote.is_empty() && !is_boolean(leaf.text()),
            ..Statement::default()
        })
    }
}

impl Position<'_> {
    fn step(&self, step: &str) -> Self {
        Self { path: pointer_to(&self.path, step), written: pointer_to(&self.written, step), ..self.clone() }
    }

    fn of_member(&self, name: &str) -> Self {
        let dot = if self.property.is_empty() { "" } else { "." };
        Self { property: [&self.property, dot, name].concat(), ..self.step(name) }
    }

    fn of_element(&self, index: usize, is_subject: bool) -> Self {
        let inner = self.step(&index.to_string());
        Self { element: if is_subject { inner.path.len() } else { self.element }, ..inner }
    }

    /// What each leaf here would copy.
    fn size(&self) -> usize {
        let notes: usize = self.notes.iter().map(|(name, note)| name.len() + note.len()).sum();
        self.path.len() + self.quote.len() + notes
    }
}
