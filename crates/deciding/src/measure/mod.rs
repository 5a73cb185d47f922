//! A log with its events found by id, and its evidence measured once, when first asked for. It decides nothing.

mod asked;
pub mod cues;
pub mod field_rows;
pub mod labels;
pub mod leaves;
mod matching;
pub mod misses;
mod pages;
pub mod pieces;
pub mod positions;
mod proposed;
pub mod recognized;
mod repeats;
mod rows;
pub mod search;
mod settings;
pub mod sighting;
pub mod value_rows;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use datalog::symbols::Sym;
use documents::Pages;
use evidence::{QuoteLevel, QuoteMatch, Span, ValueLevel, ValueMatch, find_quoted_value};
use hashbrown::HashMap;
use rayon::prelude::*;

use self::matching::Matched;
use self::misses::Misses;
use self::positions::Positions;
use self::search::{Hits, Search};
use self::sighting::Sighting;
use crate::log::{Claim, Log, Request, Source};
use crate::records::LeftOut;

pub use proposed::Proposed;
pub use rows::table;

/// Below this many claims, waking other threads costs more than it saves.
pub const FEW_CLAIMS: usize = 512;

/// How many claims are fetched from memory together.
const AHEAD: usize = 64;

/// By claim; `None` where the text to look in is not at hand.
pub type QuoteMatches = Vec<Option<QuoteMatch>>;

pub struct Measured {
    pub log: Log,
    pub proposed: Proposed,
    pub(super) misses: Misses,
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
    /// By claim.
    labels: OnceLock<Vec<OnceLock<labels::Labels>>>,
    are_labelled: OnceLock<()>,
    flat_fields: OnceLock<HashMap<Sym, Arc<fields::Field>>>,
    recognized: OnceLock<HashMap<u32, recognized::Recognized>>,
    /// By position.
    settings: OnceLock<Vec<(u32, Arc<settings::Setting>)>>,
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
            labels: OnceLock::new(),
            are_labelled: OnceLock::new(),
            flat_fields: OnceLock::new(),
            recognized: OnceLock::new(),
            settings: OnceLock::new(),
            misses: Misses::default(),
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
    pub fn places(&self) -> &Hits {
        self.search.places.get_or_init(|| self.search_all(|claim| self.source_number(claim)))
    }

    /// What the record of a request lacks. As for [`Self::quotes`].
    pub fn left_out(&self, request: Sym) -> &[LeftOut] {
        self.places().left_out.get(&request).map_or(&[], Vec::as_slice)
    }

    fn source_number(&self, claim: &Claim) -> Option<u32> {
        self.sources.get(&(claim.source, claim.revision)).copied()
    }

    /// Gives `measure` each source that has a text, with the positions of its claims, record by record.
    fn by_source<T: Send>(
        &self,
        source_of: impl Fn(&Claim) -> Option<u32>,
        measure: impl Fn(&Source, &[u32]) -> T + Sync,
    ) -> Vec<T> {
        let Log { claims, sources, .. } = &self.log;
        let pairs =
            claims.iter().zip(0..).filter_map(|(claim, position)| Some((source_of(claim)?, position)));
        let mut pairs: Vec<(u32, u32)> = pairs.collect();
        pairs.sort();
        let by_source = Vec::from_iter(pairs.chunk_by(|a, b| a.0 == b.0));
        let is_few = pairs.len() < FEW_CLAIMS && self.log.quoted_documents().nth(1).is_none();
        let of_one = |pairs: &&[(u32, u32)]| {
            let source = Some(&sources[pairs[0].0 as usize]).filter(|source| source.text.is_ok())?;
            let mut positions = Vec::from_iter(pairs.iter().map(|&(_, position)| position));
            positions.sort_by_key(|&position| asked::record_key(&claims[position as usize]));
            Some(measure(source, &positions))
        };
        by_source.par_iter().with_min_len(if is_few { usize::MAX } else { 1 }).filter_map(of_one).collect()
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
            self.match_all(current, &self.search_all(|claim| current(claim).copied()))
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

    /// Why nothing can be said of a quote, though its source has a text.
    pub fn unread(&self, position: usize, in_current: bool) -> Option<&'static str> {
        let is_other = in_current && self.is_stale(&self.log.claims[position]);
        if is_other { self.stale_matched() } else { self.matched() }.unread.get(&(position as u32)).copied()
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
            self.quotes();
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
        match self.elided_pieces(position) {
            Some(pieces) => find_quoted_value(value, quote, text, pieces),
            None => find_quoted_value(
                value,
                quote,
                text,
                (found.level <= QuoteLevel::Recased).then(|| span.bytes()).as_slice(),
            ),
        }
    }
}
