//! The rule files of a program, and places in them.

use std::ops::Range;

/// A run of bytes in one rule file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug)]
pub struct RuleFile {
    /// The path as the user would type it, or a pack's name.
    pub name: String,
    pub text: String,
    /// Whether it is built into the program, and so not the user's to change.
    pub is_built_in: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RuleFiles(pub Vec<RuleFile>);

impl RuleFiles {
    pub fn of(&self, span: Span) -> &RuleFile {
        &self.0[span.file]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.of(span).text[span.range()]
    }

    /// The text of a span on one line, without comments.
    pub fn excerpt(&self, span: Span) -> String {
        super::token::on_one_line(self.text(span))
    }

    /// `FILE:LINE`.
    pub fn locate(&self, span: Span) -> String {
        format!("{}:{}", self.of(span).name, self.line(span))
    }

    /// The line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.of(span).text.as_bytes()[..span.start]).count()
    }

    /// The comment right above a statement, which by custom says it in words.
    pub fn comment_above(&self, span: Span) -> Option<String> {
        let (above, same_line) = self.of(span).text[..span.start].rsplit_once('\n')?;
        let mut lines: Vec<&str> =
            above.rsplit('\n').map_while(|line| line.trim().strip_prefix("//")).map(str::trim).collect();
        lines.retain(|line| !line.starts_with("allow("));
        lines.reverse();
        (same_line.trim().is_empty() && !lines.is_empty()).then(|| lines.join(" "))
    }
}
