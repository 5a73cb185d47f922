//! The limits on input. `docs/limits.md` states each of them.

/// A mebibyte.
pub const MIB: usize = 1 << 20;

/// Bytes in one JSON record, one row of a table, or one text file.
pub const RECORD_BYTES: usize = 128 * MIB;

/// Bytes in one reply.
pub const REPLY_BYTES: usize = 16 * MIB;

/// Lists and objects inside one another.
pub const NESTING: usize = 64;

/// Bytes that any compressed file may unpack to.
pub const UNPACKED_BYTES: usize = 256 * MIB;

/// How many times its own size a compressed file may unpack to, beyond [`UNPACKED_BYTES`].
pub const UNPACKED_RATIO: usize = 250;

/// Bad lines in one run.
pub const BAD_LINES: usize = 100_000;

/// Items in one reply.
pub const REPLY_ITEMS: usize = 100_000;

/// Bytes in the paths and quotes of all leaves of one reply, where each has a copy of those around it.
pub const RECORD_LEAF_BYTES: usize = 64 * MIB;

/// Columns in a table of records. A spreadsheet has few more.
pub const RECORD_COLUMNS: usize = 16_000;

/// Values in one JSON record, at any depth.
pub const RECORD_VALUES: usize = 5_000_000;

/// Rows above a table's header.
pub const TITLE_ROWS: usize = 20;

/// Different requests with one `custom_id`.
pub const REQUESTS_OF_ONE_ID: usize = 100;

/// Bytes in the diff that the gate shows its reviewer.
pub const DIFF_BYTES: usize = 8 * MIB;

/// Bytes that the gate keeps from the end of a command's output.
pub const OUTPUT_TAIL_BYTES: usize = 16 << 10;
