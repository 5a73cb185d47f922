//! A log that only grows. A hash chain ties each line to all before it. It knows nothing of what events mean.

mod chain;
mod spare;
mod verify;
mod writer;

use std::path::{Path, PathBuf};

pub use verify::{Verification, verify};
#[doc(hidden)]
pub use writer::Ledger;

/// The time, as an event's `at`.
#[doc(hidden)]
pub fn now() -> String {
    format!("{:.6}", jiff::Timestamp::now())
}

/// The files that may lie beside a ledger: lines that a crash cut, and events that could not be written.
#[doc(hidden)]
pub fn side_files(ledger: &Path) -> [PathBuf; 2] {
    ["torn", "spare"].map(|extension| ledger.with_added_extension(extension))
}
