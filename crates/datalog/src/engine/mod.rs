//! Evaluates a checked program bottom-up, and answers questions about the result. It knows nothing of
//! claims or models: rows and answers come through [`Host`].
//!
//! `fixpoint` drives the strata, `planner` orders a rule's conditions into a `plan`, and `join` runs it
//! over `table`s. Afterwards `prover`, `why_not` and `needs` run the same joins backwards from a row.

mod aggregate;
mod bitmap;
mod blanks;
mod calendar;
mod compute;
mod estimate;
mod firing;
mod fixpoint;
mod index;
mod join;
mod limits;
mod lookahead;
mod model;
mod named_test;
mod needs;
mod plan;
mod planner;
mod prover;
mod staged;
mod table;
mod why_not;

pub use aggregate::Tally;
pub use limits::Limits;
pub use model::{Answer, Host, Model};
pub use needs::{Need, NeedFinder, Wanted};
pub use prover::{Instance, Pattern, Prover, Truth, fill};
pub use staged::Rows;
pub use table::{IndexId, Table};
