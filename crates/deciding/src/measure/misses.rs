//! How near each absent quote comes to its source. A source is indexed only once a rule asks about one of its quotes.

use std::sync::OnceLock;

use datalog::engine::Table;
use datalog::symbols::Sym;
use datalog::value::Value;
use documents::View;
use evidence::{CodePoints, Miss, NearMiss, PassageFinder, QuoteLevel, Span, WordCounts};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{Measured, table};
use crate::log::{Log, Source};

type Nearness = (Miss, WordCounts, Span);

/// By revision of a source.
#[derive(Default)]
pub struct Misses(OnceLock<HashMap<(Sym, Sym), OfSource>>);

#[derive(Default)]
struct OfSource {
    /// The positions of the claims whose quotes it lacks, in order.
    claims: Vec<usize>,
    found: OnceLock<Vec<Option<Nearness>>>,
}

/// Aligns quotes with a source as a reader sees it, and gives the places in the source's own offsets.
pub fn near_misses(log: &Log, source: &Source, quotes: &[&str]) -> Vec<Option<NearMiss>> {
    let (text, map) = (source.text.as_deref().unwrap_or_default(), log.map_of(source));
    let view = (!map.is_empty()).then(|| (View::shown(text, map), CodePoints::new(text)));
    let finder = PassageFinder::new(view.as_ref().map_or(text, |(view, _)| view.text()));
    let trace = |span: Span| {
        view.as_ref().map_or(span, |(view, code_points)| code_points.span(&view.source(span.bytes())))
    };
    let traced = |near: NearMiss| NearMiss {
        span: trace(near.span),
        pieces: near.pieces.into_iter().map(trace).collect(),
        ..near
    };
    quotes.iter().map(|quote| finder.nearest(quote).map(traced)).collect()
}

impl Measured {
    /// The quotes must have been measured.
    pub fn near_miss(&self, position: usize) -> Option<Nearness> {
        let (claim, quote) =
            (&self.log.claims[position], |at: usize| self.log.text(self.log.claims[at].quote));
        let OfSource { claims, found } = self.misses_by_source().get(&(claim.source, claim.revision))?;
        let (index, source) =
            (claims.binary_search(&position).ok()?, self.source(claim.source, claim.revision)?);
        found.get_or_init(|| {
            let found =
                near_misses(&self.log, source, &claims.iter().map(|&at| quote(at)).collect::<Vec<_>>());
            found.into_iter().map(|near| near.map(|near| (near.kind, near.counts, near.span))).collect()
        })[index]
    }

    fn misses_by_source(&self) -> &HashMap<(Sym, Sym), OfSource> {
        self.misses.0.get_or_init(|| {
            let mut by_source: HashMap<_, OfSource> = HashMap::new();
            for (position, (claim, found)) in self.log.claims.iter().zip(self.quotes()).enumerate() {
                if found.is_some_and(|found| found.level == QuoteLevel::Absent) {
                    by_source.entry((claim.source, claim.revision)).or_default().claims.push(position);
                }
            }
            by_source
        })
    }
}

/// `near_miss`.
pub fn rows(measured: &Measured) -> Table {
    let (claims, symbols) = (&measured.log.claims, &measured.log.symbols);
    measured.quotes();
    let first_claims: Vec<usize> =
        measured.misses_by_source().values().map(|source| source.claims[0]).collect();
    first_claims.par_iter().for_each(|&position| _ = measured.near_miss(position));
    table(claims.iter().enumerate().filter_map(|(position, claim)| {
        let (kind, WordCounts { words, shared, changed, invented, skipped }, span) =
            measured.near_miss(position)?;
        let [words, shared, changed, invented, skipped, start, end] =
            [words, shared, changed, invented, skipped, span.start, span.end]
                .map(|count| Value::number(count, symbols));
        Some([
            claim.id.into(),
            Value::text(kind.into(), symbols),
            words,
            shared,
            changed,
            invented,
            skipped,
            start,
            end,
        ])
    }))
}
