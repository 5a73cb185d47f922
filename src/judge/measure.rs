//! A log with its events found by id, and its evidence measured once, when first asked for.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use datalog::symbols::Sym;
use documents::{Cause, Pages};
use evidence::{
    Quote, QuoteLevel, QuoteMatch, Span, ValueLevel, ValueMatch, find_quoted_value, is_empty_quote,
    match_quotes,
};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::misses::Misses;
use super::pieces::Pieces;
use super::positions::Positions;
use super::proposals::Proposed;
use super::search::{Places, Search};
use super::sighting::{Sighted, Sighting, sight_quotes};
use crate::log::document::Text;
use crate::log::{Claim, Log, Request, Source};

/// Below this many claims, waking other threads costs more than it saves.
pub const FEW_CLAIMS: usize = 512;

/// How many claims are fetched from memory together.
const AHEAD: usize = 64;

/// By claim; `None` where the text to look in is not at hand.
pub type QuoteMatches = Vec<Option<QuoteMatch>>;

/// What was found of all quotes.
#[derive(Default)]
struct Matched {
    matches: QuoteMatches,
    /// By claim, where its source has markup or a layout.
    sightings: HashMap<u32, Sighting>,
    /// Why a claim has no match, though its source has a text.
    unread: HashMap<u32, Cause>,
}

pub struct Measured {
    pub log: Log,
    pub proposed: Proposed,
    pub(super) misses: Misses,
    pub(super) pieces: Pieces,
    pub search: Arc<Search>,
    claims: Positions,
    requests: Positions,
    sources: HashMap<(Sym, Sym), u32>,
    current_sources: HashMap<Sym, u32>,
    quotes: OnceLock<Matched>,
    stale_quotes: OnceLock<Matched>,
    /// By source.
    pages: Vec<OnceLock<Pages>>,
    values: OnceLock<Vec<ValueMatch>>,
}

impl Measured {
    pub fn new(log: Log) -> Self {
        Self::of(log, Proposed::default(), Arc::default())
    }

    /// The same log with other claims: some that rules made, and perhaps fewer of its own.
    pub fn with_claims(&self, log: Log, proposed: Proposed) -> Self {
        Self::of(log, proposed, Arc::clone(&self.search))
    }

    fn of(log: Log, proposed: Proposed, search: Arc<Search>) -> Self {
        let sources = || log.sources.iter().zip(0..);
        let current = sources().filter(|(source, _)| source.is_current == Some(true));
        Self {
            claims: Positions::of(log.claims.iter().map(|claim| claim.id)),
            requests: Positions::of(log.requests.iter().map(|request| request.id)),
            sources: sources().map(|(source, at)| ((source.id, source.revision), at)).collect(),
            current_sources: current.map(|(source, at)| (source.id, at)).collect(),
            quotes: OnceLock::new(),
            stale_quotes: OnceLock::new(),
            pages: log.sources.iter().map(|_| OnceLock::new()).collect(),
            values: OnceLock::new(),
            misses: Misses::default(),
            pieces: Pieces::default(),
            log,
            proposed,
            search,
        }
    }

    /// Where a claim stands in the log's list.
    #[inline]
    pub fn position(&self, claim: Sym) -> Option<usize> {
        self.claims.get(claim)
    }

    pub fn claim(&self, id: Sym) -> Option<&Claim> {
        self.position(id).map(|at| &self.log.claims[at])
    }

    #[inline]
    pub fn request(&self, id: Sym) -> Option<&Request> {
        self.requests.get(id).map(|at| &self.log.requests[at])
    }

    pub fn source(&self, id: Sym, revision: Sym) -> Option<&Source> {
        self.sources.get(&(id, revision)).map(|&at| &self.log.sources[at as usize])
    }

    pub fn current_source(&self, id: Sym) -> Option<&Source> {
        self.current_sources.get(&id).map(|&at| &self.log.sources[at as usize])
    }

    /// The text that a claim's quote should be in.
    pub fn source_text(&self, claim: &Claim) -> Option<&str> {
        self.source(claim.source, claim.revision)?.text.as_deref().ok()
    }

    pub fn is_stale(&self, claim: &Claim) -> bool {
        self.source(claim.source, claim.revision).is_some_and(|source| source.is_current == Some(false))
    }

    /// Each quote in its own revision. The first call must come from outside any thread pool.
    #[inline]
    pub fn quotes(&self) -> &QuoteMatches {
        &self.matched().matches
    }

    #[inline]
    fn matched(&self) -> &Matched {
        self.quotes.get_or_init(|| {
            self.match_all(|claim| self.sources.get(&(claim.source, claim.revision)), self.places())
        })
    }

    /// Where a search found the values of claims in their own revisions. As for [`Self::quotes`].
    pub fn places(&self) -> &Places {
        self.search
            .places
            .get_or_init(|| self.search.run(&self.log, |claim| self.source(claim.source, claim.revision)))
    }

    /// Each quote of a revision that is not the current one, in the current one. As for [`Self::quotes`].
    pub fn stale_quotes(&self) -> &QuoteMatches {
        &self.stale_matched().matches
    }

    fn stale_matched(&self) -> &Matched {
        self.stale_quotes.get_or_init(|| {
            let is_other = |claim: &Claim, at: u32| self.log.sources[at as usize].revision != claim.revision;
            let current =
                |claim: &Claim| self.current_sources.get(&claim.source).filter(|&&at| is_other(claim, at));
            let places =
                self.search.run(&self.log, |claim| current(claim).map(|&at| &self.log.sources[at as usize]));
            self.match_all(current, &places)
        })
    }

    /// How the claim at `position` is quoted in the current revision of its source.
    pub fn current_quote(&self, position: usize) -> Option<QuoteMatch> {
        let claim = &self.log.claims[position];
        let is_current =
            self.current_source(claim.source).is_some_and(|source| source.revision == claim.revision);
        if is_current { self.quotes()[position] } else { self.stale_quotes()[position] }
    }

    /// The text that the quote of the claim at `position` was found in, and its span there.
    pub fn reading(&self, position: usize) -> Option<(&str, Span)> {
        let span = self.quotes()[position]?.span?;
        match self.sighting(position) {
            Some(sighting) => Some((sighting.view.text(), sighting.span)),
            None => Some((self.source_text(&self.log.claims[position])?, span)),
        }
    }

    /// Where a quote stands as a reader sees it, if its source has markup or a layout.
    #[inline]
    pub fn sighting(&self, position: usize) -> Option<&Sighting> {
        self.matched().sightings.get(&(position as u32))
    }

    /// Why nothing can be said of a quote, if its source has a text and that was not read in full.
    pub fn unread(&self, position: usize, in_current: bool) -> Option<Cause> {
        let is_other = in_current && self.is_stale(&self.log.claims[position]);
        if is_other { self.stale_matched() } else { self.matched() }.unread.get(&(position as u32)).copied()
    }

    /// The page of a byte of a claim's source, if that is a document or has form feeds.
    pub fn page(&self, claim: &Claim, byte: usize) -> Option<u32> {
        let at = *self.sources.get(&(claim.source, claim.revision))? as usize;
        let text = &self.log.sources[at].text;
        let pages = self.pages[at].get_or_init(|| Pages::of(text.as_deref().unwrap_or_default()));
        (pages.are_several() || text.document().is_some()).then(|| pages.at(byte))
    }

    /// The quote as its source would spell it.
    pub fn respelt_quote(&self, position: usize) -> &str {
        let respelt = self.sighting(position).and_then(|sighting| sighting.quote.as_deref());
        respelt.unwrap_or_else(|| self.log.text(self.log.claims[position].quote))
    }

    /// Each value in the passage that its quote points to. As for [`Self::quotes`].
    #[inline]
    pub fn values(&self) -> &[ValueMatch] {
        self.values.get_or_init(|| {
            self.elided_pieces();
            let measure = |(position, claim): (usize, &Claim)| {
                if position % AHEAD == 0 {
                    self.warm_values(position..self.log.claims.len().min(position + AHEAD));
                }
                let found = self.find(self.log.text(claim.value), position);
                match self.sighting(position).and_then(|sighting| sighting.value.as_ref()) {
                    Some(respelt) if found.level == ValueLevel::Absent => self.find(respelt, position),
                    _ => found,
                }
            };
            self.log.claims.par_iter().enumerate().with_min_len(FEW_CLAIMS).map(measure).collect()
        })
    }

    /// Pulls into the cache the values of some claims, and the passages that they should stand in.
    fn warm_values(&self, positions: Range<usize>) {
        self.log.symbols.warm(self.log.claims[positions.clone()].iter().map(|claim| claim.value));
        let passages = Vec::from_iter(positions.filter_map(|position| self.reading(position)));
        std::hint::black_box(passages.iter().fold(0, |seen, (text, span)| seen ^ text[span.bytes()].len()));
    }

    /// How a text stands in the passage that the quote of the claim at `position` points to.
    pub fn find(&self, value: &str, position: usize) -> ValueMatch {
        let quote = self.respelt_quote(position);
        let Some(((text, span), found)) = self.reading(position).zip(self.quotes()[position]) else {
            return find_quoted_value(value, quote, "", &[]);
        };
        match self.elided_pieces().get(&position) {
            Some(pieces) => find_quoted_value(value, quote, text, pieces),
            None => find_quoted_value(
                value,
                quote,
                text,
                (found.level <= QuoteLevel::Recased).then(|| span.bytes()).as_slice(),
            ),
        }
    }

    /// Looks for all quotes of a source at once, so that it is prepared at most once.
    fn match_all<'a>(&'a self, source_of: impl Fn(&Claim) -> Option<&'a u32>, places: &Places) -> Matched {
        let Log { claims, sources, .. } = &self.log;
        let mut all = Matched { matches: vec![None; claims.len()], ..Matched::default() };
        let mut pairs: Vec<(u32, u32)> = Vec::new();
        for (claim, position) in claims.iter().zip(0..) {
            match source_of(claim).filter(|&&source| sources[source as usize].text.is_ok()) {
                Some(&source)
                    if claim.is_searched && (claim.quote.is_empty() || places.contains_key(&claim.id)) =>
                {
                    let found = places.get(&claim.id).map(|place| (place.found, place.sighting.clone()));
                    all.add(position, found.map_or_else(|| unfound(&sources[source as usize].text), Ok));
                }
                Some(&source) => pairs.push((source, position)),
                None if !claim.is_searched && is_empty_quote(self.log.text(claim.quote)) => {
                    all.matches[position as usize] =
                        Some(QuoteMatch { level: QuoteLevel::Empty, span: None, count: 0 });
                }
                None => {}
            }
        }
        pairs.sort();
        let quote = |&(_, position): &(u32, u32)| {
            let claim = &claims[position as usize];
            Quote { text: self.log.text(claim.quote), near: claim.start }
        };
        let measure = |pairs: &&[(u32, u32)]| {
            let source = &sources[pairs[0].0 as usize].text;
            let (text, map) = (source.as_deref().unwrap_or_default(), source.map());
            let quotes: Vec<Quote> = pairs.iter().map(quote).collect();
            if map.is_empty() {
                return (match_quotes(text, &quotes), Vec::new());
            }
            let values = pairs.iter().map(|&(_, position)| self.log.text(claims[position as usize].value));
            (Vec::new(), sight_quotes(text, &map, &quotes, &values.collect::<Vec<_>>()))
        };
        let by_source: Vec<&[(u32, u32)]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        let least_sources = if pairs.len() < FEW_CLAIMS && self.log.quoted_documents().next().is_none() {
            usize::MAX
        } else {
            1
        };
        let found: Vec<_> = by_source.par_iter().with_min_len(least_sources).map(measure).collect();
        for (pairs, (plain, sighted)) in by_source.into_iter().zip(found) {
            let positions = || pairs.iter().map(|&(_, position)| position);
            positions().zip(plain).for_each(|(position, found)| all.matches[position as usize] = Some(found));
            positions().zip(sighted).for_each(|(position, sighted)| all.add(position, sighted));
        }
        all
    }
}

impl Matched {
    fn add(&mut self, position: u32, sighted: Sighted) {
        match sighted {
            Ok((found, sighting)) => {
                self.matches[position as usize] = Some(found);
                self.sightings.extend(sighting.map(|sighting| (position, sighting)));
            }
            Err(cause) => _ = self.unread.insert(position, cause),
        }
    }
}

/// What can be said of a value that a search did not find.
fn unfound(text: &Text) -> Sighted {
    let unread = text.document().and_then(|_| text.map().unread().first().copied());
    unread.map_or(Ok((QuoteMatch { level: QuoteLevel::Absent, span: None, count: 0 }, None)), |unread| {
        Err(unread.cause)
    })
}
