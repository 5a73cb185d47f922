//! Reads a reply of the user's own shape as items.

use std::path::Path;

use hashbrown::HashSet;
use serde_json_path::JsonPath;

use super::path::{self, Tree};
use super::{Mistake, Picker, Table};
use crate::files::Json;
use crate::log::members::{excerpt, pairs, whole_number};
use crate::log::reply::{Found, Item, Reading, check_item_count, find_json, without_fence, without_thinking};

const PARTS: &[&str] = &["property", "value", "quote", "source", "subject", "start"];

/// The `[reply]` table of a mapping.
pub struct Shape {
    layout: Layout,
    items: Option<Items>,
    picker: Picker,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Items that each name their property.
    List,
    /// An object whose keys are the properties.
    Object,
    /// A bare answer.
    Answer,
}

/// Where the items are.
struct Items {
    written: String,
    path: JsonPath,
    /// The path without its last step, without its last two, and so on.
    stems: Vec<JsonPath>,
}

type Nodes<'t> = Vec<&'t Json<'t>>;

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
            _ => return Err(mistake("`shape` must be one of `list`, `object`, `answer`")),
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
        let picker = Picker::new(table, PARTS, &["shape", "items"], &to_items, folder)?;
        Ok(Self { layout, items, picker })
    }

    pub fn takes_prose(&self) -> bool {
        self.layout == Layout::Answer
    }

    /// Of a reply that `is_cut`, the whole items count.
    pub fn read(&self, reply: &str, is_cut: bool) -> Reading<'static> {
        let reading = if self.layout == Layout::Answer {
            without_thinking(reply)
                .map(without_fence)
                .map(|(answer, wrappings)| Reading::new(self.answer(answer, is_cut), wrappings))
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

    fn items(&self, Found { json, open_levels, .. }: &Found) -> Result<Vec<Item<'static>>, String> {
        let open: Nodes = std::iter::successors(Some(json), |node| node.children().next_back())
            .take(*open_levels)
            .collect();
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
        }
        item
    }
}

impl Items {
    fn parse(written: &str) -> Result<Self, String> {
        let path = path::parse(written)?;
        let stems = written.rmatch_indices(['.', '[']).map(|(at, _)| &written[..at]);
        // `$..name` looks everywhere, so no single place can say that the list was there and empty.
        let stems = stems.filter(|_| !written.contains("..")).filter_map(|stem| JsonPath::parse(stem).ok());
        Ok(Self { written: written.to_owned(), path, stems: stems.collect() })
    }

    /// The members that the path goes through, up to any filter.
    fn names(&self) -> Vec<&str> {
        let steps = self.written.split('?').next().unwrap_or_default().split(['$', '.', '[', ']', '\'', '"']);
        steps.filter(|step| !matches!(*step, "" | "*") && step.parse::<isize>().is_err()).collect()
    }

    /// A list that is there and empty says that nothing was found. A reply without it says nothing.
    fn find<'t>(&self, reply: &'t Json<'t>) -> Result<Nodes<'t>, String> {
        let tree = Tree::new(reply);
        let found = tree.find(&self.path);
        if !found.is_empty() {
            return Ok(found.into_iter().filter(|node| !node.is_null()).collect());
        }
        let mut reached = self.stems.iter().map(|stem| tree.find(stem)).enumerate();
        let (steps, nodes) = reached.find(|(_, nodes)| !nodes.is_empty()).unwrap_or((1, vec![reply]));
        let is_filtered = steps == 0 && self.written.ends_with(']') && self.written.contains('?');
        let is_empty =
            |node: &&Json| node.is_null() || node.is_list() && (is_filtered || node.elements().is_empty());
        if nodes.iter().all(is_empty) {
            Ok(found)
        } else {
            Err(format!("the reply has nothing at `{}`", self.written))
        }
    }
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
