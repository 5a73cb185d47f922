//! Matches the quotes of a log, source by source.

use std::cell::LazyCell;
use std::ops::Range;

use documents::Cause;
use evidence::{CodePoints, Quote, QuoteLevel, QuoteMatch, is_empty_quote, match_pieces};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::search::{Hit, Hits};
use super::sighting::{Sighted, Sighting, may_have_cells, sight_quotes};
use super::{FEW_CLAIMS, Measured, QuoteMatches};
use crate::log::{Caveat, Claim, Log};

/// What was found of all quotes.
#[derive(Default)]
pub struct Matched {
    pub matches: QuoteMatches,
    /// By claim, where its source has markup or a layout.
    pub sightings: HashMap<u32, Sighting>,
    /// By claim, where its quote is elided.
    pub pieces: HashMap<u32, Vec<Range<usize>>>,
    /// Why a claim has no match, though its source has a text.
    pub unread: HashMap<u32, &'static str>,
}

impl Measured {
    /// Looks for all quotes of a source at once, so that it is prepared at most once.
    pub(super) fn match_all<'a>(
        &'a self,
        source_of: impl Fn(&Claim) -> Option<&'a u32>,
        places: &Hits,
    ) -> Matched {
        let Log { claims, sources, .. } = &self.log;
        let mut all = Matched { matches: vec![None; claims.len()], ..Matched::default() };
        let (mut pairs, mut unread) = (Vec::<(u32, u32)>::new(), HashMap::new());
        for (claim, position) in claims.iter().zip(0..) {
            match source_of(claim).filter(|&&source| sources[source as usize].text.is_ok()) {
                Some(&source)
                    if claim.is_searched
                        && (claim.quote.is_empty() || places.by_claim.contains_key(&claim.id)) =>
                {
                    let sighted = |hit: &Hit| {
                        if hit.is_doubted {
                            Err(Cause::DoubtfulText)
                        } else {
                            Ok((hit.found, hit.sighting.clone()))
                        }
                    };
                    let unfound = || match *unread.entry(source).or_insert_with(|| {
                        self.log.map_of(&sources[source as usize]).unread().first().copied()
                    }) {
                        Some(unread) => Err(unread.cause),
                        None => Ok((QuoteMatch { level: QuoteLevel::Absent, span: None, count: 0 }, None)),
                    };
                    all.add(position, places.by_claim.get(&claim.id).map_or_else(unfound, sighted));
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
        let measure = |pairs: &&[(u32, u32)]| {
            let source = &sources[pairs[0].0 as usize];
            let (text, map) = (source.text.as_deref().unwrap_or_default(), self.log.map_of(source));
            let code_points = LazyCell::new(|| CodePoints::new(text));
            let quote = |&(_, position): &(u32, u32)| {
                let claim = &claims[position as usize];
                let cited = || {
                    self.cited_middle(claim)
                        .map(|byte| code_points.before(text.floor_char_boundary(byte)) as u32)
                };
                Quote { text: self.log.text(claim.quote), near: claim.start.or_else(cited) }
            };
            let quotes: Vec<Quote> = pairs.iter().map(quote).collect();
            let plain = map.is_empty().then(|| match_pieces(text, &quotes));
            let is_final = |plain: &Vec<(QuoteMatch, _)>| {
                plain.iter().all(|(it, _)| it.level != QuoteLevel::Absent) || !may_have_cells(text)
            };
            if let Some(plain) = plain.filter(is_final) {
                return (plain, Vec::new());
            }
            let values = pairs.iter().map(|&(_, position)| self.log.text(claims[position as usize].value));
            (Vec::new(), sight_quotes(text, map, &quotes, &values.collect::<Vec<_>>()))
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
            positions().zip(plain).for_each(|(position, (found, pieces))| all.set(position, found, pieces));
            positions().zip(sighted).for_each(|(position, sighted)| all.add(position, sighted));
        }
        let caveats = claims.iter().zip(0..).filter_map(|(claim, position)| Some((position, claim.caveat?)));
        caveats.for_each(|(position, caveat)| all.heed(position, caveat));
        all
    }
}

impl Matched {
    fn set(&mut self, position: u32, found: QuoteMatch, pieces: Vec<Range<usize>>) {
        self.matches[position as usize] = Some(found);
        self.pieces.extend((found.level == QuoteLevel::Elided).then_some((position, pieces)));
    }

    fn add(&mut self, position: u32, sighted: Sighted) {
        match sighted {
            Ok((found, mut sighting)) => {
                self.set(
                    position,
                    found,
                    sighting.as_mut().map(|it| std::mem::take(&mut it.pieces)).unwrap_or_default(),
                );
                self.sightings.extend(sighting.map(|sighting| (position, sighting)));
            }
            Err(cause) => _ = self.unread.insert(position, cause.name()),
        }
    }

    /// Takes back a match that the caveat leaves in doubt.
    fn heed(&mut self, position: u32, caveat: Caveat) {
        let is_in_doubt = |found: &mut QuoteMatch| match caveat {
            Caveat::PartialSource => matches!(found.level, QuoteLevel::Absent | QuoteLevel::Fragment),
            Caveat::EchoedReply => found.level != QuoteLevel::Empty,
        };
        if self.matches[position as usize].take_if(is_in_doubt).is_some() {
            self.sightings.remove(&position);
            self.pieces.remove(&position);
            self.unread.insert(position, caveat.into());
        }
    }
}
