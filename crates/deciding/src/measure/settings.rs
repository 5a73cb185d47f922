//! How the place of each value stands to its field, and under which conventions it is written.

use std::iter::once_with;
use std::ops::Range;
use std::sync::Arc;

use documents::{Structure, View};
use evidence::ValueMatch;
use fields::{Leaf, Reading, Record, Standing, Survey};

use super::Measured;
use super::asked::Asked;
use super::labels::Labels;
use super::repeats::{in_other_quotes, in_quote};
use crate::log::{Claim, Source};

#[derive(Default, PartialEq)]
pub struct Setting {
    pub standing: Standing,
    pub reading: Option<Reading>,
    /// Whether its box is ticked, if it is the label of one.
    pub is_ticked: Option<bool>,
    /// The common field that its own is, where its standing has anything that depends on that.
    pub common_field: String,
}

impl Setting {
    /// `found` is the value's match at `place`, unless only another spelling stands there.
    pub(super) fn of(
        survey: &Survey,
        record: &Record,
        leaf: &Leaf,
        standing: Standing,
        place: Range<usize>,
        found: Option<ValueMatch>,
    ) -> Self {
        let is_wanted = !standing.amounts.is_empty() || standing.cut.is_some();
        let common_field = survey.vocabulary.common_name(record.field(leaf)).filter(|_| is_wanted);
        let choice = survey.structure.choice_at(place.clone()).filter(|_| leaf.truth().is_none());
        Self {
            reading: found.and_then(|found| survey.reading(record, leaf, place, found)),
            is_ticked: choice.map(|choice| choice.is_ticked),
            common_field: common_field.unwrap_or_default().to_owned(),
            standing,
        }
    }
}

impl Measured {
    /// Each claim of which there is anything to say. The first call must come from outside any thread pool.
    pub fn settings(&self) -> impl Iterator<Item = (&Claim, &Setting)> {
        let all = self.settings.get_or_init(|| {
            self.values();
            let survey = |source: &Source, positions: &[u32]| self.settings_in(source, positions);
            let mut all = Vec::from_iter(
                self.by_source(|claim| self.source_number(claim), survey).into_iter().flatten(),
            );
            all.sort_unstable_by_key(|&(position, _)| position);
            all
        });
        all.iter().map(|(position, setting)| (&self.log.claims[*position as usize], &**setting))
    }

    fn settings_in(&self, source: &Source, positions: &[u32]) -> Vec<(u32, Arc<Setting>)> {
        let claim = |position: u32| &self.log.claims[position as usize];
        let hit =
            |position: u32| self.places().by_claim.get(&claim(position).id).filter(|hit| !hit.is_doubted);
        let is_quoted =
            |position: u32| !claim(position).is_searched && self.reading(position as usize).is_some();
        let searched = positions.iter().filter(|&&position| !is_quoted(position));
        let mut all = Vec::from_iter(searched.filter_map(|&at| Some((at, Arc::clone(&hit(at)?.setting)))));
        if !positions.iter().copied().any(is_quoted) {
            return all;
        }
        let map = self.log.map_of(source);
        let view = View::unnumbered(source.text.as_deref().unwrap_or_default(), map);
        let structure = Structure::of(&view, map);
        let survey = Survey::new(&structure, &self.search.names().vocabulary);
        for asked in Asked::all(self, positions, false) {
            let record = asked.record();
            for (&position, leaf) in asked.positions.iter().zip(&record.leaves).filter(|it| is_quoted(*it.0))
            {
                let in_view = |bytes: Range<usize>| view.offset(bytes.start)..view.offset(bytes.end);
                let Some(place) = self.value_bytes(position as usize).map(in_view) else { continue };
                let labels = structure.labels(place.clone());
                self.kept_labels(position as usize).get_or_init(|| Labels::of(&labels));
                let found = Some(self.values()[position as usize]).filter(|found| found.place().is_some());
                let standing = match hit(position) {
                    Some(hit) => hit.setting.standing.clone(),
                    None if found.is_none() => Standing::default(),
                    None => {
                        let quote = self.quotes()[position as usize]
                            .and_then(|found| Some((in_view(found.span?.bytes()), found.count)));
                        let (quote, count) = quote.unwrap_or_default();
                        let (text, first) = (view.text(), || Some(place.clone()));
                        let beside =
                            once_with(|| in_quote(leaf.value, first(), text, &quote)).flatten().skip(1);
                        let elsewhere =
                            in_other_quotes(text, place.clone(), (count > 1).then(|| quote.clone()));
                        survey.quoted(
                            &record,
                            leaf,
                            &labels,
                            first().into_iter().chain(beside).chain(elsewhere),
                        )
                    }
                };
                let setting = Setting::of(&survey, &record, leaf, standing, place, found);
                all.extend((setting != Setting::default()).then(|| (position, Arc::new(setting))));
            }
        }
        all
    }
}
