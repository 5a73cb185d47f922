//! Runs a policy over a log, and gives verdicts. It measures and counts; what is accepted is up to `rules/`.
//!
//! A policy and a log make a `database`, whose `host` serves the engine the `built_ins`, the `measure`ments
//! and the `answers`. An [`Evaluation`] is a database with a `status` for each claim, from which come each
//! `verdict` and the `summary`.

mod answers;
mod built_ins;
pub mod calls;
mod citing;
mod cues;
mod database;
mod evaluation;
mod fail_on;
mod host;
pub mod judges;
pub mod leaves;
mod measure;
mod misnamed;
pub mod misses;
mod needs;
pub mod passage;
pub mod pieces;
mod positions;
mod proposals;
mod query;
mod reviews;
mod search;
mod sighting;
mod slips;
mod status;
mod summary;
mod value_rows;
mod verdict;

pub use answers::Standing;
pub use database::Database;
pub use evaluation::Evaluation;
pub use fail_on::FailOn;
pub use proposals::{RULE_FIELD, with_proposals};
pub use query::Rows;
pub use status::Status;
pub use summary::{ClaimCounts, Counts, GroupBy, MissingValue, Summary};
pub(crate) use verdict::as_object;
pub use verdict::{Match, Need, Verdict};
pub use {database::bad_lines_error, summary::count_requests};
