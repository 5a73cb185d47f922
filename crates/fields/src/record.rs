//! What is asked about: the values of one reply, each with its field.

use std::cell::OnceCell;
use std::sync::Arc;

use evidence::{Shape, shape};

use crate::vocabulary::Field;

/// One step on the way from a record to one of its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// Into an object.
    Member(Arc<str>),
    /// Into a list.
    Index(usize),
}

/// The claims of one reply about one source.
#[derive(Default)]
pub struct Record<'a> {
    pub(crate) members: Vec<Member<'a>>,
    /// Those with a value.
    pub leaves: Vec<Leaf<'a>>,
    /// Those that the model left null.
    pub blanks: Vec<Leaf<'a>>,
    /// The orders in which a table says that the source writes its dates.
    pub date_orders: &'a [evidence::Convention],
}

/// A field of the record, with its first value if it has one.
pub(crate) struct Member<'a> {
    pub field: &'a Field,
    pub value: &'a str,
    shape: OnceCell<Option<Shape>>,
}

/// A value of a record, or a flat claim.
#[derive(Clone, Copy, Default)]
pub struct Leaf<'a> {
    /// As it was claimed.
    pub value: &'a str,
    /// Other texts that would stand for it.
    pub spellings: &'a [String],
    /// Where it stands in its record. A flat claim has none.
    pub path: &'a [Step],
    /// What [`Record::add_member`] gave for its field.
    pub member: usize,
    /// It has no quote, and is to be looked for.
    pub is_searched: bool,
    /// The page that the model cites for it.
    pub page: Option<u32>,
}

impl<'a> Record<'a> {
    /// One with room for so many leaves.
    pub fn with_capacity(leaves: usize) -> Self {
        Self {
            members: Vec::with_capacity(leaves.min(64)),
            leaves: Vec::with_capacity(leaves),
            ..Self::default()
        }
    }

    /// Adds a field, and gives its number. `value` is one that it has, or empty.
    pub fn add_member(&mut self, field: &'a Field, value: &'a str) -> usize {
        self.members.push(Member { field, value, shape: OnceCell::new() });
        self.members.len() - 1
    }

    /// The field of a leaf.
    pub fn field(&self, leaf: &Leaf) -> &Field {
        self.members[leaf.member].field
    }
}

impl Member<'_> {
    pub fn shape(&self) -> Option<Shape> {
        *self.shape.get_or_init(|| (!self.value.is_empty()).then(|| shape(self.value)))
    }
}

impl Leaf<'_> {
    /// What it says, if it is a boolean.
    pub fn truth(&self) -> Option<bool> {
        ["false", "true"]
            .iter()
            .position(|word| self.value.trim().eq_ignore_ascii_case(word))
            .map(|at| at == 1)
    }

    /// Whether [`Survey::search`](crate::Survey::search) finds its place. In a list that tells its row, even if it has a quote.
    pub fn is_sought(&self) -> bool {
        self.is_searched
            || self.path.iter().any(|step| matches!(step, Step::Index(_))) && self.truth().is_none()
    }
}
