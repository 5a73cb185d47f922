//! Runs a policy over a log, and gives verdicts. What is accepted is up to `rules/`.
//!
//! A policy and a log make a `database`, whose `host` serves the engine the `built_ins`, the measurements
//! and the `answers`. An [`Evaluation`] is a database with a `status` for each claim, from which come each
//! `verdict` and the `summary`.

mod answers;
mod attempts;
mod built_ins;
pub mod calls;
mod citing;
mod database;
mod evaluation;
pub mod fail_on;
mod host;
pub mod judges;
mod needs;
pub mod passage;
mod proposals;
mod query;
mod remarks;
mod reviews;
mod stand_ins;
mod status;
mod summary;
mod verdict;

pub(crate) use answers::Answers;
pub use answers::Standing;
pub use database::Database;
pub use evaluation::Evaluation;
pub use fail_on::FailOn;
pub use proposals::{RULE_FIELD, with_proposals};
pub use query::Rows;
pub(crate) use remarks::advice;
pub use status::Status;
pub use summary::{ClaimCounts, Counts, GroupBy, MissingValue, Summary};
pub use verdict::as_object;
pub use verdict::{Match, Need, Verdict};
pub use {database::bad_lines_error, summary::count_requests};
