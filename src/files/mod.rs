//! Turns files into text, JSON and tables, and writes results safely. It knows nothing of claims.

mod delimited;
mod encoding;
mod json;
mod stream;
mod table;
mod text;
mod text_rows;
mod write;

pub use delimited::{Delimited, column_name};
pub use encoding::encoding_named;
pub use json::{Block, Blocks, Ending, Json, JsonError, scan_brackets, string_length};
pub use stream::{Stream, metered, open_stream, peek};
pub use table::{Fault, TableError, name_and_extension, read_table, table_name};
pub use text::{decode, read_bytes, read_text};
pub use text_rows::TextRows;
pub use write::{spreadsheet_safe, write_atomically};
