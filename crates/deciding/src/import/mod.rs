//! Reads files of any format as one log. A format only emits our own events, which `log` then checks.
//!
//! `input` cuts a file into records, and `formats` translates each. A provider's requests and results wait
//! for one another in `calls`. `read` drives it all; `export`, `retry` and `pieces` keep more than the log.

mod against;
mod calls;
mod conversion;
mod emitted;
mod export;
mod formats;
mod input;
mod mapping;
mod options;
mod pieces;
mod read;
mod retry;
mod source_folder;
mod times;
mod warnings;

pub use conversion::Conversion;
pub use input::Input;
pub use options::{Format, ReadOptions};
pub use pieces::{Piece, Tie, split};
pub use read::{ReadError, read, read_quoted};
pub use {calls::Response, calls::TOKEN_FIELDS, formats::read_response, mapping::Shape};

#[cfg(test)]
mod tests;
