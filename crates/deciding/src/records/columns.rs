//! Lays records out as one wide table, with a column for each path that any of them has.

use std::io;

use hashbrown::{HashMap, HashSet};

use super::{Record, pointer_to};
use crate::files::Json;
use crate::limits::RECORD_COLUMNS;

/// The columns before a record's own, and those after them.
pub const FIRST: [&str; 3] = ["subject", "request", "outcome"];
pub const LAST: [&str; 6] = ["refused", "unknown", "corrected", "upheld", "left_out", "feedback"];

impl Record<'_> {
    /// The texts of each of the [`LAST`] columns.
    pub(super) fn last_cells(&self) -> [Vec<&str>; 6] {
        let [refused, unknown, corrected, upheld] =
            [&self.refused, &self.unknown, &self.corrected, &self.upheld]
                .map(|it| it.iter().map(String::as_str).collect());
        let left_out = self.left_out.iter().map(|row| row.text.as_str()).collect();
        [refused, unknown, corrected, upheld, left_out, self.feedback.lines().collect()]
    }
}

pub struct Column {
    pub name: String,
    /// Each value that is not null, with the number of its record.
    pub cells: Vec<(usize, Json<'static>)>,
}

/// A path that some record has.
#[derive(Default)]
struct Node {
    steps: Vec<String>,
    pointer: String,
    children: Vec<usize>,
    cells: Vec<(usize, Json<'static>)>,
}

/// In the order of the records' own members, with each list's elements side by side.
pub fn columns(records: &[Record]) -> io::Result<Vec<Column>> {
    let mut tree = Tree { nodes: vec![Node::default()], numbers: HashMap::new() };
    for (row, record) in records.iter().enumerate() {
        tree.add(0, &record.values, row);
    }
    let mut taken: HashSet<String> = FIRST.into_iter().chain(LAST).map(str::to_owned).collect();
    let (mut columns, mut waiting) =
        (Vec::new(), Vec::from_iter(tree.nodes[0].children.iter().rev().copied()));
    while let Some(number) = waiting.pop() {
        let Node { steps, pointer, children, cells } = std::mem::take(&mut tree.nodes[number]);
        if children.is_empty() || !cells.is_empty() {
            // An e-mail has a `subject` of its own, and Spark takes no notice of letter case.
            let name = steps.join(".");
            columns
                .push(Column { name: if taken.insert(name.to_lowercase()) { name } else { pointer }, cells });
        }
        waiting.extend(children.into_iter().rev());
    }
    if columns.len() > RECORD_COLUMNS {
        let cause =
            format!("the records are past the limit of {RECORD_COLUMNS} columns; write them as `.jsonl`");
        return Err(io::Error::other(cause));
    }
    Ok(columns)
}

struct Tree {
    nodes: Vec<Node>,
    numbers: HashMap<String, usize>,
}

impl Tree {
    fn add(&mut self, number: usize, node: &Json, row: usize) {
        if node.scalar().is_some() {
            self.nodes[number].cells.push((row, node.owned()));
        }
        let elements =
            node.elements().iter().enumerate().map(|(index, element)| (index.to_string(), element));
        for (step, child) in
            elements.chain(node.members().iter().map(|(name, member)| (name.to_string(), member)))
        {
            let pointer = pointer_to(&self.nodes[number].pointer, &step);
            let inner = *self.numbers.entry_ref(&pointer).or_insert(self.nodes.len());
            if inner == self.nodes.len() {
                self.nodes[number].children.push(inner);
                let steps = [&self.nodes[number].steps[..], &[step]].concat();
                self.nodes.push(Node { steps, pointer, ..Node::default() });
            }
            self.add(inner, child, row);
        }
    }
}
