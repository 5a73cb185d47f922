//! Judges the claims that rules make: `claims` turns rows into claims, and `stages` judges them in an order
//! that lets no proposal depend on its own verdict. Who wins is up to `rules/grounded.dl`.

mod claims;
mod stages;

pub use claims::RULE_FIELD;
pub use stages::{Stages, with_proposals};
