//! Looks for the values that have no quote, and measures whether the leaves of records stand in their rows.

use std::sync::{Arc, OnceLock};

use datalog::check::Program;
use datalog::symbols::Sym;
use documents::View;
use evidence::{Located, QuoteMatch, Reading, RowMatch, Sought, locate_values, meaning};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::measure::FEW_CLAIMS;
use super::sighting::{Sighting, Tracer};
use crate::log::reply::is_boolean;
use crate::log::{Claim, Log, Source};
use crate::policy::tables::{Memo, Tables};

/// By the id of each claim whose value was found.
pub type Places = HashMap<Sym, Place>;

/// Where a value was found, and for a leaf of a list's element whether that place is the element's.
pub struct Place {
    pub found: QuoteMatch,
    pub row: Option<RowMatch>,
    pub sighting: Option<Sighting>,
}

/// What the policy's tables say of how values are written. It only tells where to look: the rules still decide.
#[derive(Default)]
pub struct Search {
    /// It has the spellings of `alias`.
    tables: Arc<Memo>,
    /// By kind of source, or `*`.
    date_orders: HashMap<String, Vec<Reading>>,
    /// In each claim's own revision. A later stage has fewer leaves, and must not tell their rows anew.
    pub places: OnceLock<Places>,
}

impl Search {
    pub fn new(program: &Program, tables: &Tables, log: &Log) -> Self {
        let mut search = Self { tables: Arc::clone(&tables.memo), ..Self::default() };
        if !log.claims.iter().any(|claim| is_sought(log, claim)) {
            return search;
        }
        tables.memo.spellings.get_or_init(|| {
            let mut spellings = HashMap::<_, Vec<_>>::new();
            for row in tables.texts("alias", program, &log.symbols) {
                spellings.entry((row[0].into(), meaning(row[1]))).or_default().push(row[2].into());
            }
            spellings
        });
        for row in tables.texts("date_order", program, &log.symbols) {
            let (kind, order) = (row[0], row[1]);
            let reading =
                [Reading::Dmy, Reading::Mdy, Reading::Ymd].into_iter().find(|&it| <&str>::from(it) == order);
            search.date_orders.entry_ref(kind).or_default().extend(reading);
        }
        search
    }

    /// Looks in the source that `source_of` gives each claim.
    pub fn run<'a>(&self, log: &'a Log, source_of: impl Fn(&Claim) -> Option<&'a Source>) -> Places {
        let mut by_source: HashMap<(Sym, Sym), (&Source, Vec<&Claim>)> = HashMap::new();
        for claim in log.claims.iter().filter(|claim| is_sought(log, claim)) {
            if let Some(source) = source_of(claim) {
                by_source.entry((source.id, source.revision)).or_insert((source, Vec::new())).1.push(claim);
            }
        }
        let by_source = Vec::from_iter(by_source.into_values());
        let is_few = by_source.iter().map(|(_, claims)| claims.len()).sum::<usize>() < FEW_CLAIMS;
        let by_source = by_source.into_par_iter().with_min_len(if is_few { usize::MAX } else { 1 });
        let found: Vec<_> =
            by_source.flat_map_iter(|(source, claims)| self.in_source(log, source, claims)).collect();
        found.into_iter().collect()
    }

    /// The claims of one reply are one record.
    fn in_source(&self, log: &Log, source: &Source, mut claims: Vec<&Claim>) -> Vec<(Sym, Place)> {
        let Ok(text) = source.text.as_deref() else { return Vec::new() };
        claims.sort_by_key(|claim| claim.request.index());
        let spellings: Vec<Vec<String>> = claims.iter().map(|claim| self.spellings(log, claim)).collect();
        let mut sought = claims.iter().zip(&spellings).map(|(claim, spellings)| Sought {
            value: log.text(claim.value),
            spellings,
            path: log.text(claim.path),
        });
        let replies = claims.chunk_by(|a, b| a.request == b.request);
        let records: Vec<Vec<Sought>> =
            replies.map(|reply| sought.by_ref().take(reply.len()).collect()).collect();
        let orders = self.date_orders.get(log.text(source.kind)).or(self.date_orders.get("*"));
        let records: Vec<&[Sought]> = records.iter().map(Vec::as_slice).collect();
        let (orders, map) = (orders.map_or(&[][..], Vec::as_slice), source.text.map());
        let view =
            (!map.is_empty()).then(|| (Arc::new(View::unnumbered(text, &map)), Tracer::new(text, &map)));
        let located = locate_values(view.as_ref().map_or(text, |(view, _)| view.text()), &records, orders);
        let place = |claim: &Claim, Located { found, row }| {
            let traced = view.as_ref().map(|(view, tracer)| tracer.trace(view, found, log.text(claim.value)));
            let (found, sighting) = traced.unwrap_or((found, None));
            (claim.id, Place { found, row, sighting })
        };
        claims.iter().zip(located).filter_map(|(claim, located)| Some(place(claim, located?))).collect()
    }

    fn spellings(&self, log: &Log, claim: &Claim) -> Vec<String> {
        let Some(all) = self.tables.spellings.get().filter(|all| !all.is_empty()) else { return Vec::new() };
        let listed = |property: &str| all.get(&(property.to_owned(), meaning(log.text(claim.value))));
        let properties = [log.text(claim.property), "*"].into_iter();
        properties.filter_map(listed).flatten().cloned().collect()
    }
}

/// A leaf in a list is looked for even if it has a quote, to tell whose row its value stands in.
fn is_sought(log: &Log, claim: &Claim) -> bool {
    let is_in_list = || log.text(claim.path).split('/').any(|step| step.parse::<u32>().is_ok());
    claim.is_searched || (!claim.path.is_empty() && is_in_list() && !is_boolean(log.text(claim.value)))
}
