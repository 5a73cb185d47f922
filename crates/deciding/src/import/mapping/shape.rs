//! Reads a reply of the user's own shape as items.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;

use super::items::{Items, Nodes};
use super::schema::Schema;
use super::{Mistake, Picker, Table, table};
use crate::files::Json;
use crate::log::members::{excerpt, pairs, whole_number};
use crate::log::reply::{
    Found, Item, Reading, check_item_count, find_json, is_boolean, without_fence, without_thinking,
};
use crate::records::{Described, RecordKeys, Tree};

const PARTS: &[&str] = &["property", "value", "quote", "source", "subject", "start"];
const RECORD_PARTS: &[&str] = &["value", "quote", "source", "subject"];

/// The `[reply]` table of a mapping.
pub struct Shape {
    layout: Layout,
    items: Option<Items>,
    picker: Picker,
    described: Arc<[Described]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Items that each name their property.
    List,
    /// An object whose keys are the properties.
    Object,
    /// A bare answer.
    Answer,
    /// Objects and lists at any depth, whose leaves are the items.
    Record,
}

impl Shape {
    pub(super) fn new(mut table: Table, folder: &Path) -> Result<Self, Mistake> {
        let shape = table.remove("shape");
        let mistake =
            |cause: &str| Mistake(shape.as_ref().map_or(0, |shape| shape.span().start), cause.into());
        let layout = match shape.as_ref().map_or("list", |shape| shape.get_ref()) {
            "list" => Layout::List,
            "object" => Layout::Object,
            "answer" if !table.contains_key("property") => {
                return Err(mistake("a bare answer needs a `property`"));
            }
            "answer" if table.contains_key("items") => return Err(mistake("a bare answer has no `items`")),
            "answer" => Layout::Answer,
            "record" => Layout::Record,
            _ => return Err(mistake("`shape` must be one of `list`, `object`, `answer`, `record`")),
        };
        let items = table.remove("items");
        let items =
            items.map(|it| Items::parse(it.get_ref()).map_err(|cause| Mistake(it.span().start, cause)));
        let items = items.transpose()?;
        let to_items = match &items {
            Some(items) => items.names(),
            None if layout == Layout::List => vec!["claims"],
            None => Vec::new(),
        };
        let parts = if layout == Layout::Record { RECORD_PARTS } else { PARTS };
        let named = table.remove("names").or_else(|| table.get("schema").cloned());
        let picker = Picker::new(table, parts, &["shape", "items", "names"], &to_items, folder)?;
        let described = named.map(|name| {
            Schema::fields(folder, name.get_ref(), &to_items, &record_keys(&picker))
                .map_err(|cause| Mistake(name.span().start, cause))
        });
        let described = described.transpose()?;
        let names_quote =
            picker.member("quote").is_some() || picker.takes_whole("quote") || !picker.maps("quote");
        if layout == Layout::Record && (picker.member("value").is_none() || !names_quote) {
            return Err(mistake(
                "in a record, `value` and `quote` each name one member, such as `$.evidence`",
            ));
        }
        Ok(Self { layout, items, picker, described: described.unwrap_or_default() })
    }

    /// That of records whose values are looked for, with the text of their JSON Schema if they have one.
    pub fn of_records(schema: Option<&str>) -> Result<Self, String> {
        if schema.is_some_and(|schema| !Schema::is_inline(schema)) {
            return Err("the schema must be a JSON object".into());
        }
        let keys =
            [("shape", "record"), ("quote", "$")].into_iter().chain(schema.map(|text| ("schema", text)));
        Self::new(table(keys), Path::new("")).map_err(|Mistake(_, cause)| cause)
    }

    /// Whether a text beside a tool call would be read as a second answer.
    pub fn takes_prose(&self) -> bool {
        matches!(self.layout, Layout::Answer | Layout::Record)
    }

    pub fn reads_records(&self) -> bool {
        self.layout == Layout::Record
    }

    /// Of a reply that `is_cut`, the whole items count.
    pub fn read(&self, reply: &str, is_cut: bool) -> Reading<'static> {
        let reading = if self.layout == Layout::Answer {
            without_thinking(reply)
                .map(without_fence)
                .map(|(answer, wrappings)| Reading::new(self.answer(answer, is_cut), wrappings))
        } else if self.reads_records() {
            find_json(reply, is_cut)
                .and_then(|found| Ok(Reading { wrappings: found.wrappings, ..self.record(&found)? }))
        } else {
            find_json(reply, is_cut).map(|found| Reading::new(self.items(&found), found.wrappings))
        };
        reading.unwrap_or_else(Reading::unreadable)
    }

    fn answer(&self, answer: &str, is_cut: bool) -> Result<Vec<Item<'static>>, String> {
        if is_cut || answer.is_empty() {
            return Err("the reply holds no whole answer".into());
        }
        let scalar = Json::parse(answer).ok().filter(|json| !json.is_list() && !json.is_object());
        let answer = scalar.unwrap_or_else(|| answer.into());
        Ok(vec![self.checked(&answer, None)])
    }

    /// Several nodes at `items` are one record, a list.
    fn record(&self, found: &Found) -> Result<Reading<'static>, String> {
        let nodes = self.items.as_ref().map_or(Ok(vec![&found.json]), |items| items.find(&found.json))?;
        let open = open_nodes(found);
        let open_levels = |node: &Json| open.iter().skip_while(|&&cut| !std::ptr::eq(cut, node)).count();
        let (record, open_levels) = match nodes[..] {
            [only] if only.scalar().is_none() && !self.items.as_ref().is_some_and(Items::takes_many) => {
                (only.borrowed(), open_levels(only))
            }
            _ => {
                let in_last = nodes.last().map_or(0, |last| open_levels(last));
                (
                    Json::List(nodes.iter().map(|node| node.borrowed()).collect()),
                    in_last + usize::from(in_last > 0),
                )
            }
        };
        let (searches, keys) = (self.picker.takes_whole("quote"), record_keys(&self.picker));
        let tree = Tree { json: record.owned(), keys, described: Arc::clone(&self.described) };
        let mut reading = super::record::read(tree, open_levels, searches, self.picker.schema.as_ref())?;
        // A record's own member `subject` or `source` is data, unless the mapping names it.
        if self.picker.maps("source") || self.picker.maps("subject") {
            let picked = self.picker.pick(&record).map_err(|cause| format!("the record's {cause}"))?;
            let mapped = |part| if self.picker.maps(part) { picked.get(part).text() } else { "" };
            for item in &mut reading.items {
                if let Item::Claim(leaf) = item {
                    [leaf.source, leaf.subject] =
                        ["source", "subject"].map(|part| mapped(part).to_owned().into());
                }
            }
        }
        Ok(reading)
    }

    fn items(&self, found: &Found) -> Result<Vec<Item<'static>>, String> {
        let (json, open) = (&found.json, open_nodes(found));
        let is_whole = |node: &&Json| !open.iter().any(|cut| std::ptr::eq(*cut, *node));
        let found = match &self.items {
            Some(items) => items.find(json)?,
            None if self.layout == Layout::List && json.get("claims").is_list() => vec![json.get("claims")],
            None => vec![json],
        };
        let nodes: Nodes = found.into_iter().flat_map(spread).collect();
        check_item_count(nodes.len())?;
        let whole: HashSet<_> = nodes
            .iter()
            .filter(|_| self.layout == Layout::List)
            .map(|&node| std::ptr::from_ref(node))
            .collect();
        if let Some(key) = repeated_outside(json, &whole) {
            return Err(format!("the reply repeats the key `{}`", excerpt(key)));
        }
        if self.layout == Layout::List {
            return Ok(nodes.into_iter().filter(is_whole).map(|node| self.checked(node, None)).collect());
        }
        if !nodes.iter().all(|node| node.is_object()) {
            return Err("the reply is not an object of properties".into());
        }
        let members = || nodes.iter().flat_map(|node| node.members());
        check_item_count(members().map(|(_, value)| spread(value).len()).sum())?;
        let items = members().flat_map(|(name, value)| {
            let schema = self.picker.schema.as_ref().filter(|_| is_whole(&value) || value.is_list());
            let fault = schema.and_then(|schema| schema.member_fault(name, value));
            let each = spread(value).iter().filter(is_whole);
            each.map(move |node| fault.clone().map_or_else(|| self.item(node, Some(name)), Item::Bad))
        });
        Ok(items.collect())
    }

    fn checked(&self, node: &Json, key: Option<&str>) -> Item<'static> {
        let fault = self.picker.schema.as_ref().and_then(|schema| schema.fault(node));
        fault.map_or_else(|| self.item(node, key), Item::Bad)
    }

    /// `key` is the item's name in an object of properties.
    fn item(&self, node: &Json, key: Option<&str>) -> Item<'static> {
        if let Some(key) = node.repeated_key() {
            return Item::repeats(key);
        }
        let picked = match self.picker.pick(node) {
            Ok(picked) => picked,
            Err(cause) => return Item::Bad(format!("the item's {cause}")),
        };
        let mut parts = Item::PARTS.map(|part| picked.found(part).map(Json::owned));
        if let Some(key) = key.filter(|_| !self.picker.maps("property")) {
            parts[0] = Some(key.to_owned().into());
        }
        if self.layout != Layout::List && !node.is_object() {
            parts[1] = Some(node.owned());
        }
        if let Some(missing) = parts[..2].iter().position(Option::is_none) {
            return Item::Bad(self.picker.lacks("item", Item::PARTS[missing]));
        }
        let fields =
            pairs(picked.others.iter().map(|(name, value)| (name.to_string().into(), value.owned())));
        let mut item = Item::from_parts(parts, fields);
        if let Item::Claim(statement) = &mut item {
            statement.start = whole_number(picked.get("start").text());
            if self.picker.takes_whole("quote") {
                statement.is_searched = !is_boolean(&statement.value);
                statement.quote = if statement.is_searched { statement.value.clone() } else { "".into() };
            }
        }
        item
    }
}

/// The lists and objects that a cut left open, from the outermost in.
fn open_nodes<'t>(found: &'t Found<'t>) -> Nodes<'t> {
    std::iter::successors(Some(&found.json), |node| node.children().next_back())
        .take(found.open_levels)
        .collect()
}

/// A list stands for its elements.
fn spread<'t>(node: &'t Json<'t>) -> &'t [Json<'t>] {
    if node.is_list() { node.elements() } else { std::slice::from_ref(node) }
}

/// A repeated key inside an item costs only that item.
fn repeated_outside<'t>(node: &'t Json<'t>, items: &HashSet<*const Json<'t>>) -> Option<&'t str> {
    if items.contains(&std::ptr::from_ref(node)) {
        return None;
    }
    node.own_repeated_key().or_else(|| node.children().find_map(|child| repeated_outside(child, items)))
}

fn record_keys(picker: &Picker) -> RecordKeys {
    let (name, usual) = (|part: &str| picker.member(part).map(str::to_owned), RecordKeys::default());
    let quote = if picker.takes_whole("quote") { usual.quote } else { name("quote").unwrap_or_default() };
    RecordKeys { value: name("value").unwrap_or(usual.value), quote }
}
