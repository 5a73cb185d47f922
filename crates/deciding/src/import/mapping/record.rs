//! Reads a nested reply as a record: each of its leaves is an item.

use std::sync::Arc;

use super::schema::Schema;
use crate::log::members::{excerpt, pairs};
use crate::log::reply::{Item, Reading, Statement, check_item_count, is_boolean};
use crate::records::{Leaf, Tree};

/// `open_levels` counts the lists and objects that a cut left open. If it `searches`, a leaf needs no quote.
pub fn read(
    tree: Tree,
    open_levels: usize,
    searches: bool,
    schema: Option<&Schema>,
) -> Result<Reading<'static>, String> {
    if let Some(key) = tree.json.repeated_key() {
        return Err(format!("the reply repeats the key `{}`", excerpt(key)));
    }
    let leaves = tree.leaves()?;
    check_item_count(leaves.len())?;
    let (faults, lacks) = schema.map(|it| it.record_faults(&tree.json, open_levels)).unwrap_or_default();
    let item = |leaf: Leaf| {
        let mut ends = leaf.written.match_indices('/').map(|(end, _)| end).chain([leaf.written.len()]);
        match (ends.find_map(|end| faults.get(&leaf.written[..end])), leaf.value.text()) {
            (Some(fault), _) => Item::Bad(fault.clone()),
            (_, value) if value.trim().is_empty() => Item::Nothing,
            (_, value) => Item::Claim(Statement {
                property: leaf.path.property().into(),
                value: value.to_owned().into(),
                quote: leaf.quote.to_owned().into(),
                fields: pairs(tree.notes(&leaf).map(|(name, note)| (name.to_owned().into(), note.owned()))),
                is_searched: searches && leaf.quote.is_empty() && !is_boolean(value),
                path: Some(Arc::new(leaf.path)),
                ..Statement::default()
            }),
        }
    };
    let items = leaves.into_iter().map(item).chain(lacks.into_iter().map(Item::Bad)).collect();
    Ok(Reading { items, record: Some(Arc::new(tree)), ..Reading::default() })
}
