//! Claims that rules make. A `fallback`, `guard`, `advisory` or `derived` declares a relation, and each
//! of its rows becomes a claim of that origin.
//!
//! `shapes` refuses the rules that would replace a model's value in another way, and `signals` tells what a
//! guard fires on.

mod shapes;
mod signals;

pub use shapes::{misshapen, name_the_shape};
pub use signals::unprompted_rules;

use datalog::check::{Program, Relation, RelationId};

use crate::log::Origin;

/// The clause in which a guard states the loss that it prevents.
pub const PREVENTS: &str = "prevents";

/// The origin of the claims that a relation proposes, if it proposes any.
pub fn origin_of(relation: &Relation) -> Option<Origin> {
    relation.keyword.parse().ok()
}

/// Each relation that proposes claims, in the order of declaration.
pub fn proposers(program: &Program) -> impl Iterator<Item = (RelationId, Origin)> {
    program.relations.iter().enumerate().filter_map(|(id, relation)| Some((id, origin_of(relation)?)))
}

/// The columns that make a claim of this origin. Any others become its fields.
pub fn claim_columns(origin: Origin) -> &'static [&'static str] {
    const ALL: [&str; 7] = ["subject", "property", "value", "quote", "source", "revision", "request"];
    match origin {
        Origin::Derived => &ALL[..3],
        Origin::Guard | Origin::Advisory => &ALL[..6],
        Origin::Fallback | Origin::Model | Origin::Person => &ALL,
    }
}
