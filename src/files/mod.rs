//! Turns files into text, JSON and tables, and writes results safely. It knows nothing of claims.

mod brackets;
mod delimited;
mod encoding;
mod json;
pub mod limits;
mod records;
mod stream;
mod table;
mod text;
mod text_rows;
mod write;

pub use brackets::{Ending, scan_brackets, string_length};
pub use delimited::{Delimited, column_name};
pub use encoding::encoding_named;
pub use json::{Json, JsonError};
pub use records::{Block, Blocks};
pub use stream::{Stream, metered, open_stream, peek};
pub use table::{Fault, TableError, name_and_extension, read_table, table_name};
pub use text::{decode, read_bytes, read_text};
pub use text_rows::TextRows;
pub use write::{spreadsheet_safe, write_atomically};
