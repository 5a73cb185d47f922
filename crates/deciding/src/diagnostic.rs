//! An error or a warning about rules, with its place.

use std::fmt;
use std::ops::Range;

use datalog::syntax::{self, RuleFiles};
use serde::Serialize;

/// An error or a warning about rules. It displays as `check` prints it, with carets under the text.
///
/// ```
/// let rules = "relation big(claim: text).\nbig(C) :- claim{id: C} 5.\nbig(C) :- clam{id: C}.";
/// let error = groundrules::Policy::from_text("policy.dl", rules).unwrap_err();
///
/// let found: Vec<_> = error.diagnostics().iter().map(|it| (it.code, it.line, &rules[it.span.clone()])).collect();
/// assert_eq!(found, [("syntax", 2, "5"), ("unknown_relation", 3, "clam")]);
/// # Ok::<(), groundrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Names the kind of fault, and never changes.
    pub code: &'static str,
    /// Whether it keeps the rules from running.
    pub is_error: bool,
    /// What is wrong, in one line.
    pub message: String,
    /// Why it matters.
    pub note: Option<String>,
    /// What to do.
    pub help: Option<String>,
    /// The name of the rule file.
    pub file: String,
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// In bytes of the file's text, in which each line ends with `\n` alone.
    pub span: Range<usize>,
    #[serde(skip)]
    shown: String,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(found: &syntax::Diagnostic, files: &RuleFiles) -> Self {
        let syntax::Diagnostic { is_error, code, message, span, note, help } = found.clone();
        let (file, line) = (files.of(span).name.clone(), files.line(span));
        Self {
            code,
            is_error,
            message,
            note,
            help,
            file,
            line,
            span: span.range(),
            shown: found.render(files),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}
