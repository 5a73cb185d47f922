//! The labels and the box of the place where each claim's value stands.

use std::ops::Range;

use datalog::engine::Table;
use datalog::value::Value;
use documents::{LabelKind, Structure, View};

use super::{Measured, table};
use crate::log::Source;

/// Those of one claim, the nearest first.
pub type Labels = Box<[(LabelKind, Box<str>)]>;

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

    /// By claim. The first call must come from outside any thread pool.
    pub fn labels(&self) -> &[Labels] {
        self.labels.get_or_init(|| {
            self.values();
            let survey = |source: &Source, positions: &[u32]| {
                let map = self.log.map_of(source);
                let view = View::unnumbered(source.text.as_deref().unwrap_or_default(), map);
                let structure = Structure::of(&view, map);
                let of = |&position: &u32| {
                    let bytes = self.value_bytes(position as usize)?;
                    let labels =
                        structure.labels(view.offset(bytes.start)..view.offset(bytes.end)).into_iter();
                    Some((position, labels.map(|label| (label.kind, label.words.into())).collect()))
                };
                Vec::from_iter(positions.iter().filter_map(of))
            };
            let mut all = vec![Labels::default(); self.log.claims.len()];
            let surveyed = self.by_source(|claim| self.source_number(claim), survey).into_iter().flatten();
            surveyed.for_each(|(position, own)| all[position as usize] = own);
            all
        })
    }
}

/// `value_label`.
pub fn labels(measured: &Measured) -> Table {
    let text = |text: &str| Value::text(text, &measured.log.symbols);
    table(measured.log.claims.iter().zip(measured.labels()).flat_map(|(claim, own)| {
        own.iter().map(move |(kind, words)| [claim.id.into(), text(kind.name()), text(words)])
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
