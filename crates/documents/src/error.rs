//! Why a file could not be read at all.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::limits::{
    ALL_UNPACKED_BYTES, CELLS, DOCUMENT_STEPS, MAIL_PARTS, MIB, OBJECTS, PAGES, TEXT_BYTES, UNPACKED_BYTES,
};

/// Why a file has no text. The message completes "cannot read the file:".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its message")]
pub enum Error {
    #[error("it is broken or cut short")]
    Broken,
    #[error("it is encrypted; save a copy without the password")]
    Encrypted,
    #[error(
        "it is an old `.doc` or `.xls`, or an encrypted Office file; save it as a DOCX or an XLSX without a password"
    )]
    OldOffice,
    #[error("it is in the format `.{0}`, which is not read")]
    OtherFormat(&'static str),
    #[error("it begins as a result of {0} does, but is broken, cut short or without words and their boxes")]
    NotOf(&'static str),
    #[error("the models for OCR are not those of `rapidocr` 3.10.0; get them again")]
    OtherModels,
    #[error("it is past the limit of {PAGES} pages")]
    TooManyPages,
    #[error("it is past the limit of {} million objects", OBJECTS / 1_000_000)]
    TooManyObjects,
    #[error("it is past the limit of {} million cells", CELLS / 1_000_000)]
    TooManyCells,
    #[error("it is past the limit of {MAIL_PARTS} parts")]
    TooManyParts,
    #[error("it unpacks past the limit of {} MiB for a part, or {} MiB in all", UNPACKED_BYTES / MIB, ALL_UNPACKED_BYTES / MIB)]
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
