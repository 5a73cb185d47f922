//! What a user may say of how files are read.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use encoding_rs::Encoding;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::log::scans::Scanner;

/// A format of log files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Our own events.
    Log,
    /// LangExtract's annotated documents.
    LangExtract,
    /// The requests, results and errors of OpenAI's batches.
    OpenAi,
    /// Anthropic's Message Batches, single messages, and Claude's batches on Vertex AI.
    Anthropic,
    /// Gemini's batches, from files or inlined.
    Gemini,
    /// CSV or JSON rows of claims, or of replies.
    Rows,
    /// Amazon Bedrock's batches.
    Bedrock,
    /// Calls in Ollama's own format.
    Ollama,
    /// OpenTelemetry's spans.
    Otel,
    /// Langfuse's observations.
    Langfuse,
    /// LangSmith's runs.
    LangSmith,
    /// LiteLLM's logs.
    LiteLlm,
}

impl Format {
    /// Whether requests and results may be on lines of their own, under ids that the user gave.
    pub(crate) fn is_batch(self) -> bool {
        matches!(self, Self::OpenAi | Self::Anthropic | Self::Gemini | Self::Bedrock | Self::Ollama)
    }
}

/// How to read a log.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The format of all inputs. By default it is detected.
    pub format: Option<Format>,
    /// A folder that holds the sources' texts.
    pub sources: Option<PathBuf>,
    /// A mapping, for replies and rows of another shape.
    pub map: Option<PathBuf>,
    /// The same as text, in place of a file.
    pub map_text: Option<String>,
    /// The one document that all inputs are records of.
    pub against: Option<PathBuf>,
    /// Ledgers of answers, which no other option applies to.
    pub answers: Vec<PathBuf>,
    /// The encoding of files without a byte-order mark. By default it is UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether to keep each reply whose claims a mapping or an import read, so that an audit can compare them.
    pub keeps_read_replies: bool,
    /// Whether the texts of a large log wait in a temporary file, for a reader that needs a few at a time.
    pub spools_texts: bool,
    /// Called with the number of bytes of input just consumed.
    pub progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
    /// What reads scans.
    pub scanner: Scanner,
    /// Stops the reading soon after it is set.
    pub interrupt: Arc<AtomicBool>,
}
