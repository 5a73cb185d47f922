//! Cuts a record into its leaves, each with what it has from the nodes around it.

use super::{Path, Tree, pointer_to};
use crate::files::Json;
use crate::limits::{MIB, RECORD_LEAF_BYTES};

#[derive(Clone)]
pub struct Leaf<'t> {
    pub value: &'t Json<'t>,
    pub path: Path,
    /// Its pointer in the reply as written, where a value may stand inside a wrapper.
    pub written: String,
    /// Its own, or that of the nearest object around it that has one.
    pub quote: &'t str,
    /// The wrapper whose other members are notes on it, or null.
    pub wrapper: &'t Json<'t>,
}

impl Tree {
    /// In written order. It fails where they would take too much room, since each copies its path and its quote.
    pub fn leaves(&self) -> Result<Vec<Leaf<'_>>, String> {
        let root = Leaf {
            value: &self.json,
            path: Path::default(),
            written: String::new(),
            quote: "",
            wrapper: &Json::Null,
        };
        let mut leaves = Vec::new();
        self.visit(root, &mut leaves, &mut 0).map(|()| leaves)
    }

    /// The paths of the leaves for which the model gave null or a blank text.
    pub fn blanks(&self) -> Vec<Path> {
        fn has_blank(node: &Json) -> bool {
            if node.is_list() || node.is_object() {
                node.children().any(has_blank)
            } else {
                node.text().trim().is_empty()
            }
        }
        let leaves = has_blank(&self.json).then(|| self.leaves().ok()).flatten().into_iter().flatten();
        leaves.filter(|leaf| has_blank(leaf.value)).map(|leaf| leaf.path).collect()
    }

    pub fn notes<'t>(&'t self, leaf: &Leaf<'t>) -> impl Iterator<Item = (&'t str, &'t Json<'t>)> {
        let members = leaf.wrapper.members().iter().map(|(name, note)| (&**name, note));
        members.filter(|(name, _)| *name != self.keys.value && *name != self.keys.quote)
    }

    fn visit<'t>(
        &'t self,
        mut at: Leaf<'t>,
        leaves: &mut Vec<Leaf<'t>>,
        bytes: &mut usize,
    ) -> Result<(), String> {
        let notes: usize = self.notes(&at).map(|(name, note)| name.len() + note.to_text().len()).sum();
        *bytes += at.written.len() + at.quote.len() + notes;
        if *bytes > RECORD_LEAF_BYTES {
            let limit = RECORD_LEAF_BYTES / MIB;
            return Err(format!("the record's paths and quotes are past the limit of {limit} MiB"));
        }
        let (keys, node) = (&self.keys, at.value);
        let quote = node.get(&keys.quote).text();
        if keys.is_quote(node, &keys.quote) && !quote.trim().is_empty() {
            at.quote = quote;
        }
        let mut enter = |value, path, step: &str, wrapper| {
            let inner =
                Leaf { value, path, written: pointer_to(&at.written, step), quote: at.quote, wrapper };
            self.visit(inner, leaves, bytes)
        };
        match (node, keys.unwrapped(node)) {
            (_, Some(value)) if !at.written.is_empty() => enter(value, at.path.clone(), &keys.value, node),
            (Json::Object(members), _) => {
                let mut data = members.iter().filter(|(name, _)| !keys.is_quote(node, name));
                data.try_for_each(|(name, member)| enter(member, at.path.member(name), name, at.wrapper))
            }
            (Json::List(elements), _) => elements.iter().enumerate().try_for_each(|(index, element)| {
                let is_subject = element.is_object() && keys.unwrapped(element).is_none();
                enter(element, at.path.index(index, is_subject), &index.to_string(), at.wrapper)
            }),
            _ => {
                leaves.push(at);
                Ok(())
            }
        }
    }
}
