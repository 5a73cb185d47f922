//! Finds the part of a reply that the mapping's `items` names.

use serde_json_path::JsonPath;

use super::path::{self, Tree};
use crate::files::Json;

pub type Nodes<'t> = Vec<&'t Json<'t>>;

/// Where the items are.
pub struct Items {
    written: String,
    path: JsonPath,
    /// The path without its last step, without its last two, and so on.
    stems: Vec<JsonPath>,
}

impl Items {
    pub fn parse(written: &str) -> Result<Self, String> {
        let path = path::parse(written)?;
        let stems = written.rmatch_indices(['.', '[']).map(|(at, _)| &written[..at]);
        // `$..name` looks everywhere, so no single place can say that the list was there and empty.
        let stems = stems.filter(|_| !written.contains("..")).filter_map(|stem| JsonPath::parse(stem).ok());
        Ok(Self { written: written.to_owned(), path, stems: stems.collect() })
    }

    pub fn takes_many(&self) -> bool {
        self.written.contains(['*', '?']) || self.written.contains("..")
    }

    /// The members that the path goes through, up to any filter.
    pub fn names(&self) -> Vec<&str> {
        let steps = self.written.split('?').next().unwrap_or_default().split(['$', '.', '[', ']', '\'', '"']);
        steps.filter(|step| !matches!(*step, "" | "*") && step.parse::<isize>().is_err()).collect()
    }

    /// A list that is there and empty says that nothing was found. A reply without it says nothing.
    pub fn find<'t>(&self, reply: &'t Json<'t>) -> Result<Nodes<'t>, String> {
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
