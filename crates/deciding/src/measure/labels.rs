//! The labels and the box of the place where each claim's value stands.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::OnceLock;

use datalog::engine::Table;
use datalog::value::Value;
use documents::{Label, LabelKind, Structure, View};
use smallvec::SmallVec;

use super::{Measured, table};
use crate::log::Source;

/// Those of one claim, the nearest first.
#[derive(Default)]
pub struct Labels {
    words: Box<str>,
    /// Where each ends among the words.
    ends: SmallVec<[(LabelKind, u32); 2]>,
}

impl Labels {
    pub(super) fn of(labels: &[Label]) -> Self {
        let mut words = String::with_capacity(labels.iter().map(|label| label.words.len()).sum());
        let end = |label: &Label| {
            words += label.words;
            (label.kind, words.len() as u32)
        };
        Self { ends: labels.iter().map(end).collect(), words: words.into() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (LabelKind, &str)> {
        let starts = [0].into_iter().chain(self.ends.iter().map(|&(_, end)| end));
        starts.zip(&self.ends).map(|(start, &(kind, end))| (kind, &self.words[start as usize..end as usize]))
    }
}

impl Measured {
    /// The bytes of its source where a claim's value stands, or else its quote.
    pub fn value_bytes(&self, position: usize) -> Option<Range<usize>> {
        let (_, quote) = self.reading(position)?;
        let place = self.values()[position].place().unwrap_or(quote.bytes());
        Some(self.sighting(position).map_or(place.clone(), |sighting| sighting.view.source(place)))
    }

    /// Where some bytes of a claim's source stand on their page.
    pub fn box_of(&self, position: usize, bytes: Range<usize>) -> Option<[i32; 4]> {
        let claim = &self.log.claims[position];
        let source =
            self.source(claim.source, claim.revision).filter(|source| source.text.document().is_some())?;
        self.log.map_of(source).box_of(source.text.as_deref().ok()?, bytes)
    }

    /// Those of the claim at `position`. Unless [`Self::label_all`] came first, call this outside any thread pool.
    pub fn labels(&self, position: usize) -> impl Iterator<Item = (LabelKind, &str)> {
        self.label_all();
        self.kept_labels(position).get().into_iter().flat_map(Labels::iter)
    }

    pub(super) fn kept_labels(&self, position: usize) -> &OnceLock<Labels> {
        &self.labels.get_or_init(|| self.log.claims.iter().map(|_| OnceLock::new()).collect())[position]
    }

    /// The claims that were held against their fields have their labels already.
    pub fn label_all(&self) {
        self.are_labelled.get_or_init(|| {
            self.values();
            let label = |source: &Source, positions: &[u32]| {
                let is_due = |&at: &usize| self.kept_labels(at).get().is_none();
                let places = positions.iter().map(|&at| at as usize).filter(is_due);
                let map = self.log.map_of(source);
                let view =
                    LazyCell::new(|| View::unnumbered(source.text.as_deref().unwrap_or_default(), map));
                let structure = LazyCell::new(|| Structure::of(&view, map));
                for (position, bytes) in places.filter_map(|at| Some((at, self.value_bytes(at)?))) {
                    let labels = structure.labels(view.offset(bytes.start)..view.offset(bytes.end));
                    self.kept_labels(position).get_or_init(|| Labels::of(&labels));
                }
            };
            self.by_source(|claim| self.source_number(claim), label);
        });
    }
}

/// `value_label`.
pub fn labels(measured: &Measured) -> Table {
    let text = |text: &str| Value::text(text, &measured.log.symbols);
    table(measured.log.claims.iter().enumerate().flat_map(|(position, claim)| {
        measured.labels(position).map(move |(kind, words)| [claim.id.into(), text(kind.name()), text(words)])
    }))
}

/// `value_box`.
pub fn boxes(measured: &Measured) -> Table {
    let symbols = &measured.log.symbols;
    table(measured.log.claims.iter().enumerate().filter_map(|(position, claim)| {
        let bytes = measured.value_bytes(position)?;
        let page = Value::number(measured.page(claim, bytes.start)?, symbols);
        let [left, top, right, bottom] =
            measured.box_of(position, bytes)?.map(|side| Value::number(side, symbols));
        Some([claim.id.into(), page, left, top, right, bottom])
    }))
}
