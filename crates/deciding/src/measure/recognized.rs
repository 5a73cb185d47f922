//! Which claims rest on what OCR read, and what it read in the place of one that it did not find.

use std::cell::LazyCell;
use std::ops::Range;

use datalog::engine::Table;
use datalog::value::Value;
use documents::{Structure, View};
use evidence::{QuoteLevel, ValueLevel};
use fields::Survey;
use hashbrown::HashMap;

use super::asked::Asked;
use super::{Measured, table};
use crate::log::{Claim, Source};

pub struct Recognized {
    is_sure: bool,
    /// The bytes of the source that OCR has instead, where it differs from the claim.
    pub instead: Option<Range<usize>>,
}

impl Measured {
    /// By position. The first call must come from outside any thread pool.
    pub fn recognized(&self) -> &HashMap<u32, Recognized> {
        self.recognized.get_or_init(|| {
            let scans = self.log.quoted_documents().filter(|source| self.log.map_of(source).has_scans());
            let scans: hashbrown::HashSet<_> = scans.map(|source| source.id).collect();
            if scans.is_empty() {
                return HashMap::new();
            }
            self.values();
            let source_of =
                |claim: &Claim| self.source_number(claim).filter(|_| scans.contains(&claim.source));
            self.by_source(source_of, |source, positions| self.recognized_in(source, positions))
                .into_iter()
                .flatten()
                .collect()
        })
    }

    fn recognized_in(&self, source: &Source, positions: &[u32]) -> Vec<(u32, Recognized)> {
        let (text, map) = (source.text.as_deref().unwrap_or_default(), self.log.map_of(source));
        let view = View::unnumbered(text, map);
        let structure = LazyCell::new(|| Structure::of(&view, map));
        let survey = LazyCell::new(|| Survey::new(&structure, &self.search.names().vocabulary));
        let mut all = Vec::new();
        for asked in Asked::all(self, positions, false) {
            let record = asked.record();
            for (&position, leaf) in asked.positions.iter().zip(&record.leaves) {
                let at = position as usize;
                let Some(found) =
                    self.quotes()[at].filter(|_| !self.sighting(at).is_some_and(|it| it.is_hidden))
                else {
                    continue;
                };
                let recognized = match self.value_bytes(at).filter(|_| found.level != QuoteLevel::Absent) {
                    Some(bytes) if !map.is_recognized(bytes.clone()) => continue,
                    Some(bytes) => {
                        let differs = found.level == QuoteLevel::Fragment
                            || self.values()[at].level == ValueLevel::Absent;
                        let instead = (differs && leaf.truth().is_none()).then(|| bytes.clone());
                        Recognized { is_sure: !map.is_unsure(bytes), instead }
                    }
                    None if found.level == QuoteLevel::Empty && leaf.truth().is_none() => continue,
                    None => {
                        let quote = self.log.text(self.log.claims[at].quote);
                        let instead = survey.instead(&record, leaf, quote).map(|bytes| view.source(bytes));
                        // The file's own text is no misreading.
                        if !quote.is_empty() && instead.clone().is_some_and(|bytes| !map.is_recognized(bytes))
                        {
                            continue;
                        }
                        Recognized {
                            is_sure: false,
                            instead: instead.filter(|bytes| map.is_recognized(bytes.clone())),
                        }
                    }
                };
                all.push((position, recognized));
            }
        }
        all
    }

    /// What OCR has in the place of a claim's evidence.
    pub fn read_instead(&self, position: usize) -> Option<Range<usize>> {
        self.recognized().get(&(position as u32))?.instead.clone()
    }
}

/// `recognized`.
pub fn rows(measured: &Measured) -> Table {
    let (claims, symbols) = (&measured.log.claims, &measured.log.symbols);
    table(claims.iter().zip(0..).filter(|_| !measured.recognized().is_empty()).filter_map(
        |(claim, position)| {
            let Recognized { is_sure, instead } = measured.recognized().get(&position)?;
            let (source, bytes) = (measured.source_text(claim)?, instead.clone().unwrap_or_default());
            let page =
                instead.as_ref().and_then(|bytes| measured.page(claim, bytes.start)).unwrap_or_default();
            let words = Vec::from_iter(source[bytes].split_whitespace()).join(" ");
            let [sure, words] =
                [if *is_sure { "yes" } else { "no" }, &words].map(|it| Value::text(it, symbols));
            Some([claim.id.into(), sure, words, Value::number(page, symbols)])
        },
    ))
}
