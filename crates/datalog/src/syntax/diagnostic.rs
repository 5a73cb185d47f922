//! Errors and warnings about rule text, and how they are shown.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use words::nearest;

use super::{RuleFiles, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub is_error: bool,
    /// Names the kind of fault, and never changes.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    /// Why it matters.
    pub note: Option<String>,
    /// What to do.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { is_error: true, code, message: message.into(), span, note: None, help: None }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(code, span, message) }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points to the name that `typed` is closest to, in place of any other help.
    pub fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, names) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// The message with `FILE:LINE`, and the text with carets under it.
    pub fn render(&self, files: &RuleFiles) -> String {
        let file = files.of(self.span);
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let snippet = Snippet::source(&file.text)
            .path(&file.name)
            .annotation(AnnotationKind::Primary.span(self.span.range()));
        let report = level
            .primary_title(&self.message)
            .id(self.code)
            .element(snippet)
            .elements(self.note.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[report])
    }
}
