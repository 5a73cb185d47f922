//! A log once it is read: each event once, defaults resolved, in an order that no input order changes.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use datalog::symbols::{Sym, Symbols};
use documents::Map;
use hashbrown::{HashMap, HashSet};
use jiff::Timestamp;
use strum::{EnumString, IntoStaticStr, VariantArray};
use words::counted;

use super::document::Text;
use super::waiting::Waiting;
use crate::records::{Path, Tree};

/// The field of a person's claim that names the claim which it corrects.
pub const CORRECTS: &str = "corrects";

/// All that a set of log files holds. Text that is absent is [`Sym::EMPTY`].
#[derive(Clone, Default)]
pub struct Log {
    pub symbols: Arc<Symbols>,
    /// The names that a [`LogLine`] points into, as the user gave them.
    pub files: Vec<String>,
    /// All that was read from disk for it: logs, sources and a mapping.
    pub read_files: Arc<[PathBuf]>,
    /// In natural order of id, then of revision.
    pub sources: Vec<Source>,
    /// In natural order of id.
    pub requests: Vec<Request>,
    /// In natural order of id.
    pub claims: Vec<Claim>,
    /// By request: the replies of which `claims` has only a few. There are none unless a reader asks for a spool.
    pub waiting: HashMap<Sym, Waiting>,
    /// The id of each correction, and of the claim whose place it takes.
    pub corrections: Vec<[Sym; 2]>,
    /// Every answer, standing or not. Only a policy can tell whether it fits a question.
    pub answers: Vec<Answer>,
    pub bad_items: Vec<BadItem>,
    /// The lines that were left out. Whether they stop the run is the caller's choice.
    pub bad_lines: Vec<BadLine>,
    /// Each source that is named and has no file in the folder of sources, with the cause.
    pub unfound_sources: Vec<(String, String)>,
    /// What a person should hear of, though it stops nothing.
    pub warnings: Vec<String>,
    /// Covers the sorted canonical events and the files read.
    pub sha256: String,
    /// For a part of a larger log: whether claims that rules make about a subject belong here.
    pub share: Option<Share>,
}

pub type Share = Arc<dyn Fn(&str) -> bool + Send + Sync>;

impl Log {
    pub fn text(&self, symbol: Sym) -> &str {
        self.symbols.text(symbol)
    }

    /// The first value of the field `name`, or the empty text.
    pub fn field(&self, fields: &Fields, name: &str) -> &str {
        fields.iter().find(|&&(other, _)| self.text(other) == name).map_or("", |&(_, value)| self.text(value))
    }

    /// Each reply that was read as a record, with its request.
    pub fn records(&self) -> impl Iterator<Item = (&Request, &Tree)> {
        self.requests
            .iter()
            .filter_map(|request| Some((request, request.receipt.as_ref()?.record.as_deref()?)))
    }

    /// The subject of the record that a claim is a leaf of. For any other claim, its own.
    pub fn record_subject(&self, claim: &Claim) -> &str {
        let subject = self.text(claim.subject);
        &subject[..subject.len() - claim.element().len()]
    }

    /// The subjects that a leaf is about: that of its record, and that of each element around it.
    pub fn subjects_around<'a>(&'a self, leaf: &'a Claim) -> impl Iterator<Item = &'a str> {
        let (subject, record) = (self.text(leaf.subject), self.record_subject(leaf).len());
        let elements = leaf.leaf.iter().flat_map(|path| path.elements()).map(|element| element.len());
        [0].into_iter().chain(elements).map(move |length| &subject[..record + length])
    }

    /// The sources that are a PDF or a DOCX, and that a claim names. Nothing else may need the others.
    pub fn quoted_documents(&self) -> impl Iterator<Item = &Source> {
        let named = LazyCell::new(|| self.claims.iter().map(|claim| claim.source).collect::<HashSet<Sym>>());
        self.sources
            .iter()
            .filter(move |source| source.text.document().is_some() && named.contains(&source.id))
    }

    /// What the layout or the markup of a source says.
    pub fn map_of<'a>(&self, source: &'a Source) -> &'a Map {
        static PLAIN: LazyLock<Map> = LazyLock::new(Map::default);
        let of_markup = || {
            let name = self.text(if source.file.is_empty() { source.id } else { source.file });
            Some(Map::of_markup(source.text.as_deref().ok()?, name))
                .filter(|map| !map.is_empty())
                .map(Arc::new)
        };
        match source.text.document() {
            Some(document) => document.map(),
            None => source.markup.get_or_init(of_markup).as_deref().unwrap_or(&PLAIN),
        }
    }

    /// `FILE:LINE`.
    pub fn locate(&self, place: LogLine) -> String {
        place.in_files(&self.files)
    }

    /// `FILE:LINE: cause` for each of the first bad lines, and then the number of the others.
    pub fn bad_line_messages(&self) -> impl Iterator<Item = String> {
        first_bad_lines(
            self.bad_lines.iter().map(|line| format!("{}: {}", self.locate(line.place), line.cause)),
        )
    }
}

/// The messages of the first bad lines, and then the number of the others.
pub fn first_bad_lines(messages: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    const SHOWN: usize = 100;
    let more = messages.len().saturating_sub(SHOWN);
    messages.take(SHOWN).chain((more > 0).then(|| counted(more, "more bad line")))
}

/// A line of a log file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LogLine {
    pub file: u32,
    pub line: u32,
}

impl LogLine {
    /// `FILE:LINE`, given the names of all files.
    pub fn in_files(self, files: &[String]) -> String {
        format!("{}:{}", files[self.file as usize], self.line)
    }
}

/// An event's other fields as name and value, sorted by name. A list of scalars gives one pair each.
pub type Fields = Box<[(Sym, Sym)]>;

/// One revision of a source.
#[derive(Clone, Debug)]
pub struct Source {
    pub id: Sym,
    pub revision: Sym,
    pub kind: Sym,
    /// The name of the file that it came from, if any.
    pub file: Sym,
    pub text: Text,
    /// The map of a text that is no document, once [`Log::map_of`] was asked.
    pub(super) markup: OnceLock<Option<Arc<Map>>>,
    pub at: Option<Timestamp>,
    /// Whether this is the current revision; `None` where the revisions have no order that tells.
    pub is_current: Option<bool>,
    pub fields: Fields,
    pub place: LogLine,
}

/// A call to a model or a tool, with what became of it.
#[derive(Clone, Debug)]
pub struct Request {
    pub id: Sym,
    pub tool: Sym,
    pub subject: Sym,
    pub model: Sym,
    pub prompt: Sym,
    pub expects: Expects,
    pub attempt: u32,
    pub retry_of: Sym,
    pub at: Option<Timestamp>,
    /// Source and revision of all it was shown; `None` where it does not list its inputs.
    pub inputs: Option<Box<[(Sym, Sym)]>>,
    pub fields: Fields,
    pub place: LogLine,
    pub receipt: Option<Receipt>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub struct Receipt {
    pub status: ReceiptStatus,
    pub error: Sym,
    pub model: Sym,
    pub at: Option<Timestamp>,
    /// The raw reply. Dropped once it has been read as claims, since it would double the memory.
    pub reply: Option<Box<str>>,
    /// Why the outcome is `malformed`.
    pub fault: Option<Box<str>>,
    /// The reply, if it was read as a record.
    pub record: Option<Arc<Tree>>,
    /// Includes the product's own, such as `_unwrapped` for each wrapping taken off the reply.
    pub fields: Fields,
    pub place: LogLine,
}

/// Why the text that was taken from a request may not settle a claim of its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Caveat {
    /// The model may have been shown more, so a quote that the text lacks is not known to be invented.
    PartialSource,
    /// The text may only repeat what the model said earlier, so a quote that it has proves nothing.
    EchoedReply,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub id: Sym,
    pub request: Sym,
    pub subject: Sym,
    pub property: Sym,
    pub value: Sym,
    pub quote: Sym,
    pub source: Sym,
    pub revision: Sym,
    pub origin: Origin,
    /// Whether it was read from a reply, rather than logged as an event or proposed by a rule.
    pub is_in_reply: bool,
    /// Where the claim says its quote starts, in code points. It only chooses among occurrences.
    pub start: Option<u32>,
    /// For a leaf of a record, where it stands there, and that as a JSON Pointer.
    pub leaf: Option<Arc<Path>>,
    pub path: Sym,
    /// Whether the model gave no quote, and the value is to be looked for in the source.
    pub is_searched: bool,
    pub caveat: Option<Caveat>,
    pub fields: Fields,
    /// Its own line, or that of the receipt whose reply holds it.
    pub place: LogLine,
}

impl Claim {
    /// One that says nothing yet.
    pub fn empty(id: Sym, origin: Origin, place: LogLine) -> Self {
        let [request, subject, property, value, quote, source, revision, path] = [Sym::EMPTY; _];
        let (is_in_reply, start, leaf, is_searched, caveat, fields) = Default::default();
        Self {
            id,
            request,
            subject,
            property,
            value,
            quote,
            source,
            revision,
            origin,
            is_in_reply,
            start,
            path,
            leaf,
            is_searched,
            caveat,
            fields,
            place,
        }
    }

    /// What its subject has after that of its record.
    pub fn element(&self) -> String {
        self.leaf.as_ref().map(|path| path.element()).unwrap_or_default()
    }

    /// What a question's column of this name holds, where the question is about this claim.
    pub fn cell(&self, column: &str) -> Option<Sym> {
        Some(match column {
            "claim" => self.id,
            "request" => self.request,
            "subject" => self.subject,
            "property" => self.property,
            "value" => self.value,
            "quote" => self.quote,
            "source" => self.source,
            "revision" => self.revision,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub question: Sym,
    /// Column name and value, sorted by name.
    pub key: Fields,
    pub answer: Sym,
    pub by: Sym,
    pub reason: Sym,
    pub request: Sym,
    pub at: Option<Timestamp>,
    pub place: LogLine,
}

/// An item of a reply that could not become a claim.
#[derive(Clone, Debug)]
pub struct BadItem {
    /// The id that its claim would have had.
    pub id: String,
    pub cause: String,
    pub place: LogLine,
}

impl BadItem {
    pub fn request(&self) -> &str {
        self.id.rsplit_once('#').map_or("", |(request, _)| request)
    }
}

#[derive(Clone, Debug)]
pub struct BadLine {
    pub place: LogLine,
    /// One lower-case line. It names any other line involved as `FILE:LINE`.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Expects {
    Claims,
    Answer,
    Data,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ReceiptStatus {
    Succeeded,
    Truncated,
    Declined,
    #[default]
    Failed,
    Skipped,
}

/// What became of a request. Each has exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Empty,
    Truncated,
    Malformed,
    Declined,
    Failed,
    Skipped,
    Missing,
}

impl From<ReceiptStatus> for Outcome {
    fn from(status: ReceiptStatus) -> Self {
        match status {
            ReceiptStatus::Succeeded => Self::Succeeded,
            ReceiptStatus::Truncated => Self::Truncated,
            ReceiptStatus::Declined => Self::Declined,
            ReceiptStatus::Failed => Self::Failed,
            ReceiptStatus::Skipped => Self::Skipped,
        }
    }
}

/// Who gave a claim its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Origin {
    Model,
    Fallback,
    Person,
    // Only rules give the rest.
    Guard,
    Advisory,
    Derived,
}
