//! The one error that leaves the library.

use std::io;
use std::path::Path;

use words::{counted, describe};

use crate::Diagnostic;

/// Why there is no result. It displays as the message that the command line prints.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules have errors. The message shows each in its text.
    Rules,
    /// A file, a table, a line of a log or an option cannot be used.
    Input,
    /// A rule went past a limit, or could not compute a value that its head needs.
    Evaluation,
    /// There is no claim or relation of that name.
    NotFound,
    /// A result could not be written.
    Output,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), diagnostics: Vec::new() }
    }

    #[doc(hidden)]
    pub fn input(message: impl ToString) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// `more` is how many errors there are beyond these.
    #[doc(hidden)]
    pub fn rules(diagnostics: Vec<Diagnostic>, more: usize) -> Self {
        let mut shown: Vec<String> = diagnostics.iter().map(ToString::to_string).collect();
        shown.extend((more > 0).then(|| format!("and {}", counted(more, "more error"))));
        Self { kind: ErrorKind::Rules, message: shown.join("\n\n"), diagnostics }
    }

    #[doc(hidden)]
    pub fn unwritten(path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Output, format!("cannot write `{}`: {}", path.display(), describe(cause)))
    }

    /// The errors in the rules that the message shows, each with its place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
