//! Looks for the values that have no quote, for the rows of a list's elements, and for the answers to booleans.

use std::sync::{Arc, OnceLock};

use datalog::check::Program;
use datalog::symbols::Sym;
use documents::{Structure, View};
use evidence::{CodePoints, Convention, QuoteMatch, find_value, meaning};
use fields::Survey;
use hashbrown::{HashMap, HashSet};

use super::Measured;
use super::asked::Asked;
use super::settings::Setting;
use super::sighting::{Sighting, Tracer};
use crate::log::reply::is_boolean;
use crate::log::{Claim, Log, Source};
use crate::policy::Standard;
use crate::policy::names::Names;
use crate::policy::tables::{Memo, Tables};
use crate::records::LeftOut;

/// All that a search found.
#[derive(Default)]
pub struct Hits {
    /// By the id of each claim whose value was found.
    pub by_claim: HashMap<Sym, Hit>,
    /// By request, in the order of the document and then of the record.
    pub left_out: HashMap<Sym, Vec<LeftOut>>,
}

/// Where a value was found.
pub struct Hit {
    pub found: QuoteMatch,
    pub setting: Arc<Setting>,
    pub sighting: Option<Sighting>,
    /// A reader may not see that place.
    pub is_doubted: bool,
}

/// What the policy's tables say of how values are written and named. It only tells where to look: the rules still decide.
#[derive(Default)]
pub struct Search {
    pub(super) tables: Arc<Memo>,
    names: Arc<Names>,
    /// By kind of source, or `*`.
    date_orders: HashMap<String, Vec<Convention>>,
    /// In each claim's own revision. A later stage has fewer leaves, and must not tell their rows anew.
    pub places: OnceLock<Hits>,
}

impl Search {
    /// `confirmed` are the rows that people's answers add to the table `label`.
    pub fn new(program: &Program, tables: &Tables, log: &Log, confirmed: Vec<[String; 2]>) -> Self {
        let names = Names::of(tables, program, &log.symbols, confirmed);
        let mut search = Self { tables: Arc::clone(&tables.memo), names, ..Self::default() };
        for row in tables.texts(Standard::DateOrder, program, &log.symbols) {
            let orders = [Convention::Dmy, Convention::Mdy, Convention::Ymd].into_iter();
            search
                .date_orders
                .entry_ref(row[0])
                .or_default()
                .extend(orders.filter(|&it| <&str>::from(it) == row[1]));
        }
        if log.claims.iter().any(|claim| claim.is_searched || claim.leaf.is_some()) {
            tables.memo.spellings.get_or_init(|| {
                let mut spellings = HashMap::<_, Vec<_>>::new();
                for row in tables.texts(Standard::Alias, program, &log.symbols) {
                    spellings.entry((row[0].into(), meaning(row[1]))).or_default().push(row[2].into());
                }
                spellings
            });
        }
        search
    }

    /// For a part of the log that this was made for.
    pub fn anew(&self) -> Self {
        let Self { tables, names, date_orders, .. } = self;
        Self {
            tables: Arc::clone(tables),
            names: Arc::clone(names),
            date_orders: date_orders.clone(),
            places: OnceLock::new(),
        }
    }

    pub(super) fn names(&self) -> &Names {
        &self.names
    }

    pub(super) fn spellings(&self, log: &Log, claim: &Claim) -> Vec<String> {
        let Some(all) = self.tables.spellings.get().filter(|all| !all.is_empty()) else { return Vec::new() };
        let listed = |property: &str| all.get(&(property.to_owned(), meaning(log.text(claim.value))));
        let properties = [log.text(claim.property), "*"].into_iter();
        properties.filter_map(listed).flatten().cloned().collect()
    }
}

impl Measured {
    pub(super) fn date_orders(&self, claim: &Claim) -> &[Convention] {
        let all = &self.search.date_orders;
        let own = || all.get(self.log.text(self.source(claim.source, claim.revision)?.kind));
        (!all.is_empty()).then(|| own().or(all.get("*"))).flatten().map_or(&[], Vec::as_slice)
    }

    /// Looks in the source whose number `source_of` gives for each claim.
    pub(super) fn search_all(&self, source_of: impl Fn(&Claim) -> Option<u32>) -> Hits {
        let is_sought = |claim: &&Claim| {
            claim.is_searched || claim.leaf.is_some() || is_boolean(self.log.text(claim.value))
        };
        let wanted: HashSet<u32> = self.log.claims.iter().filter(is_sought).filter_map(&source_of).collect();
        let mut all = Hits::default();
        if wanted.is_empty() {
            return all;
        }
        let source_of = |claim: &Claim| source_of(claim).filter(|source| wanted.contains(source));
        for hits in self.by_source(source_of, |source, positions| self.search_in(source, positions)) {
            all.by_claim.extend(hits.by_claim);
            hits.left_out
                .into_iter()
                .for_each(|(request, rows)| all.left_out.entry(request).or_default().extend(rows));
        }
        all
    }

    fn search_in(&self, source: &Source, positions: &[u32]) -> Hits {
        let (text, map) = (source.text.as_deref().unwrap_or_default(), self.log.map_of(source));
        let (view, tracer) = (Arc::new(View::unnumbered(text, map)), Tracer::new(text, map));
        let (structure, code_points) = (Structure::of(&view, map), CodePoints::new(view.text()));
        let survey = Survey::new(&structure, &self.search.names().vocabulary);
        let asked = Asked::all(self, positions, true);
        let (records, mut hits) = (Vec::from_iter(asked.iter().map(Asked::record)), Hits::default());
        for ((asked, record), found) in asked.iter().zip(&records).zip(survey.search(&records)) {
            let rows = found.left_out.into_iter().map(|row| {
                let list = asked.claim(row.beside).leaf.as_ref().map(|path| path.list());
                LeftOut { list: list.unwrap_or_default(), text: row.text, page: row.page, bytes: row.bytes }
            });
            let fields = found.unfilled.into_iter().map(|it| LeftOut {
                list: asked.blanks[it.blank].pointer(),
                text: it.text,
                page: it.page,
                bytes: it.bytes,
            });
            let left_out = Vec::from_iter(rows.chain(fields));
            hits.left_out.extend((!left_out.is_empty()).then(|| (asked.claim(0).request, left_out)));
            for (at, (leaf, found)) in record.leaves.iter().zip(found.leaves).enumerate() {
                let Some((place, standing)) = found else { continue };
                let value = (leaf.is_searched && !place.is_alias)
                    .then(|| find_value(leaf.value, view.text(), place.bytes.clone()));
                let setting = Setting::of(&survey, record, leaf, standing, place.bytes.clone(), value);
                let found = QuoteMatch {
                    level: place.level,
                    span: Some(code_points.span(&place.bytes)),
                    count: place.count,
                };
                let (found, sighting) =
                    if map.is_empty() { (found, None) } else { tracer.trace(&view, found, leaf.value) };
                let is_doubted = found.span.is_some_and(|span| map.doubts(span.bytes()));
                hits.by_claim.insert(
                    asked.claim(at).id,
                    Hit { found, setting: Arc::new(setting), sighting, is_doubted },
                );
            }
        }
        hits
    }
}
