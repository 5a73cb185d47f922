//! The page of a place, and whether it is the one that the model cites.

use std::ops::Range;

use documents::Pages;
use evidence::{Quote, QuoteLevel, match_quotes};

use super::Measured;
use crate::log::Claim;

impl Measured {
    /// The page of a byte of a claim's source, if that is a document or has form feeds.
    pub fn page(&self, claim: &Claim, byte: usize) -> Option<u32> {
        Some(self.pages_of(claim)?.at(byte))
    }

    fn pages_of(&self, claim: &Claim) -> Option<&Pages> {
        let at = self.source_number(claim)? as usize;
        let text = &self.log.sources[at].text;
        let pages = self.pages[at].get_or_init(|| Pages::of(text.as_deref().unwrap_or_default()));
        (pages.are_several() || text.document().is_some()).then_some(pages)
    }

    pub(super) fn cited_page(&self, claim: &Claim) -> Option<u32> {
        self.log.field(&claim.fields, "page").trim().parse().ok()
    }

    /// The bytes of the page that a claim cites.
    fn cited_bytes(&self, claim: &Claim) -> Option<Range<usize>> {
        let page = self.cited_page(claim)?;
        self.pages_of(claim)?.bytes(page)
    }

    /// The byte in the middle of that page, to which any occurrence on it is nearer than one on another.
    pub(super) fn cited_middle(&self, claim: &Claim) -> Option<usize> {
        self.cited_bytes(claim).map(|bytes| bytes.start.midpoint(bytes.end))
    }

    /// The page that a claim cites, if its quote was found and is not there. A number that is printed at the top or the
    /// bottom of the quote's page counts too.
    pub fn wrong_page(&self, position: usize) -> Option<u32> {
        let claim = &self.log.claims[position];
        let (cited, text) = (self.cited_page(claim)?, self.source_text(claim)?);
        let (found, pages) = (self.quotes()[position]?.span?.bytes(), self.pages_of(claim)?);
        let lines = || text[pages.bytes(pages.at(found.start)).unwrap_or_default()].trim().lines();
        let mut numbers = lines().take(1).chain(lines().next_back()).flat_map(|line| {
            [line.split_whitespace().next(), line.split_whitespace().next_back()].into_iter().flatten()
        });
        let quote = [Quote { text: &text[found.clone()], near: None }];
        let has_quote =
            |bytes: Range<usize>| match_quotes(&text[bytes], &quote)[0].level <= QuoteLevel::Recased;
        let is_right = (pages.at(found.start)..=pages.at(found.end)).contains(&cited)
            || numbers.any(|number| number.parse() == Ok(cited))
            || self.cited_bytes(claim).is_some_and(has_quote);
        (!is_right).then_some(cited)
    }
}
