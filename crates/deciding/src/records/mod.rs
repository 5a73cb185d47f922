//! Nested replies. A `tree` is cut into `leaves`, each with a typed `path`, and becomes claims. Once those are
//! judged, `sift` gives the tree back with only what was accepted. It knows nothing of logs or rules.

mod columns;
mod leaves;
#[cfg(feature = "parquet")]
pub mod parquet;
mod path;
mod sift;
mod tree;
mod typed;
pub mod write;

use serde::{Serialize, Serializer};

use crate::files::Json;

pub use leaves::Leaf;
pub use path::{Path, pointer_to};
pub use sift::Fate;
pub use tree::{Described, RecordKeys, Tree};
pub use typed::typed_like;

/// What was accepted of one nested reply. It serializes as a line of `eval --records`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What the record is about.
    pub subject: &'a str,
    /// The id of the request that it answers.
    pub request: &'a str,
    /// What became of that request. A record that is `truncated` lacks its end.
    pub outcome: &'static str,
    /// Its values as JSON, in its own shape and without quotes. Each leaf that was not accepted is null.
    #[serde(serialize_with = "as_json")]
    pub record: String,
    /// The JSON Pointers of the leaves that were refused, or that break the schema.
    pub refused: Vec<String>,
    /// Those of the leaves that are undecided.
    pub unknown: Vec<String>,
    /// Those of the leaves for which the model gave null or a blank text.
    pub empty: Vec<String>,
    /// Those of the leaves whose value is a person's correction, and not the model's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<String>,
    /// For each leaf that a person upheld on appeal, its pointer and who did, as in `/total by ada`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub upheld: Vec<String>,
    /// What the document has and the record lacks.
    pub left_out: Vec<LeftOut>,
    /// A few plain lines for the model's next try. It is empty if all was accepted and nothing was left out.
    pub feedback: String,
    /// As [`record`](Self::record), but with the quotes of what was accepted, where the model put them.
    #[serde(skip)]
    pub with_quotes: String,
    #[serde(skip)]
    #[doc(hidden)]
    pub values: Json<'a>,
}

/// A row that a list lacks, or the value of a field that is null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The JSON Pointer of the list, or of the field.
    pub list: String,
    /// As the document has it, with a tab between its cells.
    pub text: String,
    /// Counted from 1.
    pub page: u32,
    /// In the text as a reader sees it.
    #[serde(skip)]
    #[doc(hidden)]
    pub bytes: std::ops::Range<usize>,
}

/// The text is JSON already, and its numbers keep their digits.
fn as_json<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    let raw: &serde_json::value::RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
    raw.serialize(serializer)
}
