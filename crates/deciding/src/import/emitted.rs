//! All that a format may say of a record.

use std::borrow::Cow;

use crate::files::Json;
use crate::log::reply::Reading;

pub enum Emitted<'a> {
    /// One of our own events, not yet checked.
    Event(Json<'a>),
    /// A receipt, with what was made of a reply that does not read by itself.
    Read(Json<'a>, Box<Reading<'static>>),
    Warning(Cow<'static, str>),
    /// Why the record is a bad line.
    Bad(String),
}
