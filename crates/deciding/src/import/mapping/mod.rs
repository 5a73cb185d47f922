//! A mapping: the user's description of replies, rows and prompts of their own shape.

mod items;
mod marks;
mod path;
mod picker;
mod record;
mod schema;
mod selection;
mod shape;
mod source;
mod suggest;

use std::collections::BTreeMap;
use std::path::Path;

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;

pub use marks::suggested_marks;
pub use picker::{Picked, Picker};
pub use shape::Shape;
pub use source::{Message, SourceRules};
pub use suggest::{suggestion, unjudged};

use super::options::ReadOptions;
use crate::files::{Fault, TableError, read_text};
use selection::Selection;

const CLAIM_ROW: &[&str] = &[
    "id",
    "property",
    "value",
    "quote",
    "source",
    "source_text",
    "revision",
    "subject",
    "request",
    "start",
    "origin",
];
const REPLY_ROW: &[&str] =
    &["reply", "id", "source", "source_text", "subject", "model", "prompt", "at", "error", "stop_reason"];

pub struct Mapping {
    /// How to read replies, where they are not of our own shape.
    pub reply: Option<Shape>,
    pub rows: Picker,
    pub selection: Selection,
    /// That of rows whose times have none.
    pub zone: Option<TimeZone>,
    /// Whether records of no known format are meant to be rows.
    pub describes_rows: bool,
    /// Whether each JSON value is a model's record, with nothing around it.
    pub takes_bare_records: bool,
    pub source: SourceRules,
}

type Table = BTreeMap<String, Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    reply: Option<Table>,
    rows: Option<Table>,
    source: Option<Spanned<SourceRules>>,
}

/// What is wrong with a mapping, and at which byte.
struct Mistake(usize, String);

impl Default for Mapping {
    fn default() -> Self {
        Self {
            reply: None,
            rows: Picker::by_name(CLAIM_ROW),
            selection: Selection::default(),
            zone: None,
            describes_rows: false,
            takes_bare_records: false,
            source: SourceRules::default(),
        }
    }
}

impl Mapping {
    /// The mapping that the options give. `document` is the source of all records, if there is just one.
    pub fn of(options: &ReadOptions, document: Option<&str>) -> Result<Self, TableError> {
        let path = options.map.as_deref().unwrap_or(Path::new("<map>"));
        let text = options
            .map
            .as_deref()
            .map(read_text)
            .transpose()
            .map_err(|error| Fault::from(error).in_file(path.display()))?;
        let text = text.as_deref().or(options.map_text.as_deref()).unwrap_or_default();
        let parsed = Self::parse(text, path.parent().unwrap_or(Path::new("")));
        let mapping = parsed.and_then(|mapping| document.into_iter().try_fold(mapping, Self::for_records_of));
        mapping.map_err(|Mistake(at, cause)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count() as u32;
            Fault::at(line, cause).in_file(path.display())
        })
    }

    /// Unless the mapping says more, each row is a whole record, and its values are looked for.
    fn for_records_of(mut self, document: &str) -> Result<Self, Mistake> {
        self.takes_bare_records = !self.describes_rows;
        if self.takes_bare_records {
            self.rows = Picker::new(table([("reply", "$")]), &["reply"], &[], &[], Path::new(""))?;
            self.rows.fix("id", document.rsplit_once('.').map_or(document, |(stem, _)| stem));
        }
        self.rows.fix("source", document);
        let searching = || Shape::of_records(None).map_err(|cause| Mistake(0, cause));
        Ok(Self { reply: Some(self.reply.map_or_else(searching, Ok)?), describes_rows: true, ..self })
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Mistake> {
        let Written { reply, rows, source } = toml::from_str(text).map_err(|error| {
            let cause = error.message().replace("unknown field", "unknown key").replace('\n', "; ");
            Mistake(error.span().map_or(0, |span| span.start), cause)
        })?;
        let describes_rows = rows.is_some();
        let mut rows = rows.unwrap_or_default();
        let selection = Selection::new(&mut rows)?;
        let zone = rows.remove("zone").map(|name| {
            let cause = "`zone` must be a time zone, such as `UTC`, `Europe/Zurich` or `+01:00`";
            DateTimeParser::new()
                .parse_time_zone(name.get_ref())
                .map_err(|_| Mistake(name.span().start, cause.into()))
        });
        let parts = if rows.contains_key("reply") { REPLY_ROW } else { CLAIM_ROW };
        if let Some(schema) = rows.get("schema").filter(|_| parts == REPLY_ROW) {
            return Err(Mistake(
                schema.span().start,
                "the `schema` of a reply's items belongs in `[reply]`".into(),
            ));
        }
        if let Some(Err(cause)) = source.as_ref().map(|rules| rules.get_ref().check()) {
            return Err(Mistake(source.map_or(0, |rules| rules.span().start), cause.into()));
        }
        Ok(Self {
            takes_bare_records: false,
            reply: reply.map(|table| Shape::new(table, folder)).transpose()?,
            rows: Picker::new(rows, parts, &["each", "where", "zone"], &[], folder)?,
            selection,
            zone: zone.transpose()?,
            describes_rows,
            source: source.map(Spanned::into_inner).unwrap_or_default(),
        })
    }
}

/// A table that no file holds.
fn table<'a>(keys: impl IntoIterator<Item = (&'a str, &'a str)>) -> Table {
    keys.into_iter().map(|(key, value)| (key.to_owned(), Spanned::new(0..0, value.to_owned()))).collect()
}
