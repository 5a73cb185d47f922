//! Cuts a claim's quote out of its source with the words around it, or the passage that comes nearest.

use evidence::{Change, CodePoints, NearMiss, QuoteLevel, Span};
use serde::Serialize;

use super::Database;
use crate::measure::misses::near_misses;

/// How many characters to show on each side.
const CONTEXT: usize = 70;

/// Text of the source, never of the model, but for the words that a `diff` marks as the quote's.
#[derive(Debug, Serialize)]
pub struct Passage<'a> {
    /// The line of the log that holds or names the source.
    pub at: String,
    /// The name of the source's file, and the page on which the passage starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    pub start: u32,
    pub end: u32,
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
    /// For a quote that is absent: how it differs from this passage.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Words>,
    /// For such a quote, the gravest kind of difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// For such a quote, the start and end of each piece.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<[u32; 2]>,
    #[serde(skip)]
    pub near: Option<NearMiss>,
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

/// The bytes of the source that a quote has: one range, or several around what it skips or passes over.
pub fn quoted_pieces(database: &Database, position: usize) -> Vec<std::ops::Range<usize>> {
    let measured = database.measured();
    let pieces = || {
        let (_, span) = measured.reading(position)?;
        let pieces = measured.elided_pieces(position).map_or_else(|| vec![span.bytes()], <[_]>::to_vec);
        let Some(sighting) = measured.sighting(position) else { return Some(pieces) };
        Some(pieces.into_iter().flat_map(|piece| sighting.view.parts(piece)).collect())
    };
    pieces().unwrap_or_else(|| Vec::from_iter(measured.read_instead(position)))
}

impl<'a> Passage<'a> {
    /// `None` where the source is not at hand, or has nothing like the quote.
    pub fn of(database: &'a Database, position: usize) -> Option<Self> {
        let (measured, log) = (database.measured(), database.log());
        let (claim, found) = (&log.claims[position], measured.quotes()[position]?);
        let source = measured.source(claim.source, claim.revision)?;
        let text = source.text.as_deref().ok()?;
        let document = Some(log.text(source.file)).filter(|name| !name.is_empty());
        let at = |byte| (log.locate(source.place), document, measured.page(claim, byte));
        if let Some(sighting) = measured.sighting(position) {
            let Span { start, end, .. } =
                found.span.unwrap_or_else(|| CodePoints::new(text).span(&sighting.bytes()));
            let passage = Self::around(sighting.view.text(), sighting.span, at(sighting.bytes().start));
            return Some(Self { start, end, ..passage });
        } else if found.level != QuoteLevel::Absent {
            return found.span.map(|span| Self::around(text, span, at(span.bytes().start)));
        } else if let Some(bytes) = measured.read_instead(position).filter(|_| claim.is_searched) {
            return Some(Self::around(text, CodePoints::new(text).span(&bytes), at(bytes.start)));
        }
        let near =
            near_misses(log, source, &[log.text(if claim.is_searched { claim.value } else { claim.quote })])
                .pop()??;
        let diff = near.words.iter().filter(|(_, words)| !words.is_empty()).map(|(change, words)| {
            let words = words.trim_start().to_owned();
            match change {
                Change::Same => Words::Same(words),
                Change::OnlyInQuote => Words::OnlyInQuote(words),
                Change::OnlyInSource | Change::Skipped => Words::OnlyInSource(words),
            }
        });
        let (diff, pieces) =
            (diff.collect(), near.pieces.iter().map(|piece| [piece.start, piece.end]).collect());
        let passage = Self::around(text, near.span, at(near.span.bytes().start));
        Some(Self { diff, kind: Some(near.kind.into()), pieces, near: Some(near), ..passage })
    }

    /// Where a person finds it.
    pub fn place(&self) -> String {
        let name = self.document.unwrap_or(&self.at);
        self.page.map_or_else(|| name.to_owned(), |page| format!("{name}, page {page}"))
    }

    fn around(
        source: &'a str,
        span: Span,
        (at, document, page): (String, Option<&'a str>, Option<u32>),
    ) -> Self {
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
        Self {
            at,
            document,
            page,
            start: span.start,
            end: span.end,
            before,
            text,
            after,
            diff: Vec::new(),
            kind: None,
            pieces: Vec::new(),
            near: None,
            is_cut,
        }
    }
}
