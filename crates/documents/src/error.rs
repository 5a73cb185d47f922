//! Why a file could not be read at all.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::limits::{DOCUMENT_STEPS, MIB, PAGES, TEXT_BYTES, UNPACKED_BYTES};

/// Why a file has no text. The message completes "cannot read the file:".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its message")]
pub enum Error {
    #[error("it is broken or cut short")]
    Broken,
    #[error("it is encrypted; save a copy without the password")]
    Encrypted,
    #[error("it is an old `.doc` or an encrypted Office file; save it as a DOCX without a password")]
    OldOffice,
    #[error("it is a ZIP file, but no DOCX")]
    OtherZip,
    #[error("it is past the limit of {PAGES} pages")]
    TooManyPages,
    #[error("a part of it unpacks past the limit of {} MiB", UNPACKED_BYTES / MIB)]
    UnpacksTooFar,
    #[error("it is past the limit of {} million drawing steps", DOCUMENT_STEPS / 1_000_000)]
    TooManySteps,
    #[error("its text is past the limit of {} MiB", TEXT_BYTES / MIB)]
    TooMuchText,
}

/// Runs a parser on bytes that anyone may have made. If it panics, that costs one file and not the batch.
pub fn contained<T>(parse: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(parse)).ok()
}
