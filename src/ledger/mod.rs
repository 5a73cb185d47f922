//! A log that only grows. A hash chain ties each line to all before it. It knows nothing of what events mean.

#![cfg_attr(not(feature = "tools"), allow(dead_code, reason = "only calls need the spare file"))]

mod chain;
mod spare;
mod verify;
mod writer;

use std::path::{Path, PathBuf};

pub use verify::{Verification, verify};
pub(crate) use writer::Ledger;

/// The time, as an event's `at`.
pub(crate) fn now() -> String {
    format!("{:.6}", jiff::Timestamp::now())
}

/// The files that may lie beside a ledger: lines that a crash cut, and events that could not be written.
pub(crate) fn side_files(ledger: &Path) -> [PathBuf; 2] {
    ["torn", "spare"].map(|extension| ledger.with_added_extension(extension))
}
