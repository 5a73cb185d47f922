//! Turns files into text, JSON and tables, and writes results safely. It knows nothing of claims.

mod cells;
mod delimited;
mod encoding;
mod fault;
mod json;
mod label;
mod sheet;
mod stream;
mod table;
mod text;
mod write;

pub use delimited::{Delimited, column_name};
pub use encoding::encoding_named;
pub use fault::{Fault, TableError};
pub use json::{
    Block, Blocks, Ending, Json, JsonError, scan_brackets, scan_brackets_across_lines, string_length,
};
pub use label::read_label;
pub use sheet::{SavedSheet, for_excel, sheet_text};
pub use stream::{Stream, metered, open_stream, peek};
pub use table::{Table, TextRows, cell, name_and_extension, read_rows, table_name};
pub use text::{decode, read_bytes, read_text};
pub use write::{Draft, spreadsheet_safe, unmarked};
