//! All that a format may say of a record.

use std::borrow::Cow;

use crate::files::Json;

pub enum Emitted<'a> {
    /// One of our own events, not yet checked.
    Event(Json<'a>),
    Warning(Cow<'static, str>),
    /// Why the record is a bad line.
    Bad(String),
}
