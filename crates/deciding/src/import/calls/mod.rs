//! Calls as providers log them: requests and results in files of their own, tied only by a name that
//! retries and other models use again. Once all files are read, `join` makes attempts of them,
//! `chain` puts those in order, and `attempt` turns each into our own events.

mod attempt;
mod caveats;
mod chain;
mod citations;
mod conversation;
mod document;
mod echoes;
mod errors;
pub mod gaps;
mod instructions;
mod join;
mod pairing;
mod prompt;
mod receipt;
mod response;
mod sources;
mod tokens;
mod waiting;

pub use chain::Again;
pub use document::SentText;
pub use join::Joiner;
pub use prompt::first_words;
pub use response::Response;
pub use tokens::TOKEN_FIELDS;
pub use tokens::count_tokens;
pub use waiting::Calls;

use self::echoes::Earlier;
use super::Format;
use super::mapping::Message;
use crate::log::LogLine;
use crate::log::identity::Digest;

/// What ties a result to its request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// A `custom_id` or a `key`.
    Given(String),
    /// From the content of a request that has no id.
    MadeUp(String),
    /// Of a single response, until its request is found.
    Unknown,
}

impl Name {
    pub fn text(&self) -> &str {
        match self {
            Self::Given(text) | Self::MadeUp(text) => text,
            Self::Unknown => "",
        }
    }
}

/// A request to a provider. Text that is absent is empty.
#[derive(Clone, Debug)]
pub struct Asked {
    pub name: Name,
    pub provider: Format,
    pub place: LogLine,
    pub digest: Digest,
    pub model: String,
    /// The SHA-256 of the prompt without its documents.
    pub prompt: String,
    pub prompt_start: String,
    /// What claims may be drawn from.
    pub documents: Vec<SentText>,
    /// What else may have shown the model a document, in words.
    pub gap: Option<String>,
    pub earlier: Earlier,
    /// Whether another message is as likely to be the document, and no mere example.
    pub may_have_source_elsewhere: bool,
    /// The messages that are no source, but for the model's own.
    pub other_messages: Vec<(Message, String)>,
    /// The id of the trace that the call is a span of.
    pub trace: String,
    /// The id that a row gives its source.
    pub source: String,
    pub subject: String,
    /// The start of the reply, where the request wrote it for the model.
    pub prefill: String,
    pub wants_citations: bool,
    /// The request as a line of a batch file.
    pub line: Option<String>,
    pub away: waiting::Away,
}

impl Asked {
    /// A request of which nothing is known but its name.
    pub fn blank(name: Name, provider: Format, place: LogLine) -> Self {
        Self {
            name,
            provider,
            place,
            digest: Digest::default(),
            model: String::new(),
            prompt: String::new(),
            prompt_start: String::new(),
            documents: Vec::new(),
            gap: None,
            earlier: Earlier::default(),
            may_have_source_elsewhere: false,
            other_messages: Vec::new(),
            trace: String::new(),
            source: String::new(),
            subject: String::new(),
            prefill: String::new(),
            wants_citations: false,
            line: None,
            away: Vec::new(),
        }
    }
}

/// A provider's result.
#[derive(Debug)]
pub struct Returned {
    pub name: Name,
    pub provider: Format,
    pub place: LogLine,
    pub digest: Digest,
    /// The request, where the result's line holds it too.
    pub echo: Option<Asked>,
    pub response: Response,
}
