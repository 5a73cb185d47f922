//! Tests through the real binary: one module for each command or kind of input.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod answers;
mod ask;
mod audit;
mod certify;
mod cite;
mod columns;
mod corrections;
mod coverage;
mod cues;
mod diff;
mod documents;
mod eval;
mod evidence;
mod explain;
mod fields;
mod fmt;
mod formats;
mod gate;
mod guides;
mod help;
mod init;
mod language;
mod ledger;
mod limits;
mod log;
mod outputs;
mod packs;
mod parts;
mod policy;
mod proposals;
mod proposed_rule;
mod query;
mod records;
mod report;
#[cfg(all(feature = "tools", unix))]
mod run;
mod saved_files;
mod schemas;
mod score;
#[cfg(feature = "tools")]
mod serve;
mod slips;
mod suites;
mod support;
