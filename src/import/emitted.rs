//! All that a format may say of a record.

use crate::files::Json;

pub enum Emitted<'a> {
    /// One of our own events, not yet checked.
    Event(Json<'a>),
    Warning(&'static str),
    /// Why the record is a bad line.
    Bad(String),
}
