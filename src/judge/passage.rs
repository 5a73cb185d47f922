//! Cuts a claim's quote out of its source with the words around it, or the passage that comes nearest.

use std::ops::Range;

use evidence::{Change, QuoteLevel, Span, kept, nearest_passage};
use serde::Serialize;

use super::Database;

/// How many characters to show on each side.
const CONTEXT: usize = 70;

/// Text of the source, never of the model, but for the words that a `diff` marks as the quote's.
#[derive(Debug, Serialize)]
pub struct Passage<'a> {
    /// The line of the log that holds the source.
    pub at: String,
    pub start: u32,
    pub end: u32,
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
    /// For a quote that is absent: how it differs from this passage.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Words>,
    #[serde(skip)]
    pub is_cut: (bool, bool),
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Words {
    Same(String),
    OnlyInQuote(String),
    OnlyInSource(String),
}

/// The bytes of the source that a quote has: one range, or for an elided quote one for each piece.
pub fn quoted_pieces(database: &Database, position: usize) -> Vec<Range<usize>> {
    let (measured, claim) = (database.measured(), &database.log().claims[position]);
    let pieces = || {
        let (found, text) = (measured.quotes()[position]?, measured.source_text(claim)?);
        let (span, quote) = (found.span?, database.log().text(claim.quote));
        Some(if found.level == QuoteLevel::Elided { kept(text, quote, span) } else { vec![span.bytes()] })
    };
    pieces().unwrap_or_default()
}

impl<'a> Passage<'a> {
    /// `None` where the source is not at hand, or has nothing like the quote.
    pub fn of(database: &'a Database, position: usize) -> Option<Self> {
        let (measured, log) = (database.measured(), database.log());
        let (claim, found) = (&log.claims[position], measured.quotes()[position]?);
        let source = measured.source(claim.source, claim.revision)?;
        let (text, at) = (source.text.as_deref().ok()?, log.locate(source.place));
        if found.level != QuoteLevel::Absent {
            return Some(Self::around(text, found.span?, at));
        }
        let near = nearest_passage(text, log.text(claim.quote))?;
        let diff = near.words.into_iter().map(|(change, words)| match change {
            Change::Same => Words::Same(words),
            Change::OnlyInQuote => Words::OnlyInQuote(words),
            Change::OnlyInSource => Words::OnlyInSource(words),
        });
        Some(Self { diff: diff.collect(), ..Self::around(text, near.span, at) })
    }

    fn around(source: &'a str, span: Span, at: String) -> Self {
        let (all_before, all_after) = (&source[..span.bytes().start], &source[span.bytes().end..]);
        let start = all_before.char_indices().nth_back(CONTEXT).map(|(start, _)| start);
        let end = all_after.char_indices().nth(CONTEXT).map(|(end, _)| end);
        // Half a word would read as another word.
        let before = start.map_or(all_before, |start| {
            all_before[start..].split_once(char::is_whitespace).map_or(&all_before[start..], |(_, rest)| rest)
        });
        let after = end.map_or(all_after, |end| {
            all_after[..end].rsplit_once(char::is_whitespace).map_or(&all_after[..end], |(rest, _)| rest)
        });
        let (text, is_cut) = (&source[span.bytes()], (start.is_some(), end.is_some()));
        Self { at, start: span.start, end: span.end, before, text, after, diff: Vec::new(), is_cut }
    }
}
