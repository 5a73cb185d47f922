//! Finds what absent quotes come closest to, as far as the limit on searching goes.

use deciding::measure::misses::near_misses;
use deciding::verdicts::Database;
use evidence::{Change, NearMiss, PassageFinder, QuoteLevel};
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use crate::omissions::{NEAR_MISS_BYTES, Omissions, spend};
use crate::pool::{Text, Texts};

/// Splitting a text into words costs about as much as this many searches through it.
const SEARCHES_TO_SPLIT: usize = 32;
/// A diff costs the square of a quote's words, of which it reads no more than fit in about this many bytes.
const DIFFED_BYTES: usize = 6000;

#[derive(Clone)]
pub enum Search {
    /// The quote is not absent, or nothing comes near it.
    Nothing,
    Found(NearMiss),
    PastLimit,
}

/// How a quote differs from the passages that come nearest, for the scripts.
#[derive(Serialize)]
pub struct Miss {
    kind: &'static str,
    /// Runs of words, each side in its own spelling, and which sides have each.
    source: Vec<(&'static str, Text)>,
    quote: Vec<(&'static str, Text)>,
}

impl Miss {
    pub fn of(near: &NearMiss, texts: &mut Texts) -> Self {
        let mut run = |(change, words): &(Change, String)| {
            let side = match change {
                Change::Same => "both",
                Change::OnlyInQuote | Change::OnlyInSource => "own",
                Change::Skipped => "skipped",
            };
            (side, texts.add(words))
        };
        let source =
            near.words.iter().filter(|(change, _)| *change != Change::OnlyInQuote).map(&mut run).collect();
        Self { kind: near.kind.into(), source, quote: near.quoted.iter().map(run).collect() }
    }
}

impl Search {
    pub fn found(&self) -> Option<&NearMiss> {
        if let Self::Found(near) = self { Some(near) } else { None }
    }
}

/// One for each chosen claim.
pub fn find(database: &Database, chosen: &[usize], omissions: &mut Omissions) -> Vec<Search> {
    let (measured, log) = (database.measured(), database.log());
    let (mut searches, mut budget) = (vec![Search::Nothing; chosen.len()], NEAR_MISS_BYTES);
    let mut by_source: HashMap<_, Vec<(usize, &str)>> = HashMap::new();
    for (index, &position) in chosen.iter().enumerate() {
        let claim = &log.claims[position];
        let is_absent = measured.quotes()[position].is_some_and(|found| found.level == QuoteLevel::Absent);
        let Some(text) = measured.source_text(claim).filter(|_| is_absent) else { continue };
        let (source, quote) = ((claim.source, claim.revision), log.text(claim.quote));
        let passes = if by_source.contains_key(&source) { 1 } else { SEARCHES_TO_SPLIT };
        let to_search = passes * text.len().min(PassageFinder::MOST_BYTES);
        let to_diff = SEARCHES_TO_SPLIT * quote.len() + quote.len().min(DIFFED_BYTES).pow(2) / 16;
        if spend(&mut budget, to_search + to_diff) {
            by_source.entry(source).or_default().push((index, quote));
        } else {
            searches[index] = Search::PastLimit;
            omissions.near_misses += 1;
        }
    }
    let search = |((id, revision), quotes): (_, Vec<(usize, &str)>)| {
        let (indexes, quotes): (Vec<usize>, Vec<&str>) = quotes.into_iter().unzip();
        let found =
            measured.source(id, revision).map(|source| near_misses(log, source, &quotes)).unwrap_or_default();
        indexes.into_iter().zip(found).filter_map(|(index, near)| Some((index, near?)))
    };
    let found: Vec<_> = Vec::from_iter(by_source).into_par_iter().flat_map_iter(search).collect();
    found.into_iter().for_each(|(index, near)| searches[index] = Search::Found(near));
    searches
}
