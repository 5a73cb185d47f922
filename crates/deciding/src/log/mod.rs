//! Our own events, and the replies in them. It knows no other format, and judges nothing.
//!
//! Each event is checked by itself (`event`) and interned (`collect`). Once all are in, `repeats` drops
//! repeats and conflicts, and `resolve` joins the rest into a [`Log`].

mod claims;
mod collect;
mod corrections;
pub mod document;
pub mod event;
pub mod identity;
pub mod members;
mod model;
pub mod parts;
mod repeats;
pub mod reply;
mod resolve;
pub mod scans;
pub mod source;
mod source_file;
pub mod spool;
mod unreadable;
mod waiting;

pub use collect::{BESIDE_CLAIMS, Collected};
pub use members::pairs;
pub use model::*;
pub use reply::{find_json, without_thinking};
pub use resolve::resolve;
pub use source_file::Folders;
pub use unreadable::Unreadable;
