//! What a policy's author needs beside [`Policy::diagnostics`](deciding::Policy::diagnostics): a layout for rule
//! files, the names that a file can use, and a look at a mapping.

mod format;
mod mapping;
mod outline;

pub use format::{format, format_file};
pub use mapping::mapping_warnings;
pub use outline::{Declared, Name, NameKind, Outline};
