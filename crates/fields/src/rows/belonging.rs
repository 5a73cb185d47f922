//! Tells of each leaf of a list whether a place of it belongs to its element's row, and to its field's column.

use std::ops::Range;

use documents::{LabelKind, Role};
use evidence::Shape;
use hashbrown::HashMap;

use super::anchors::{Anchor, anchors};
use super::columns::Usage;
use super::lists::{Item, List, Spot};
use super::reach::{reaches, total_label};
use crate::naming::{Asker, Naming};
use crate::record::{Record, Step};
use crate::slots::{self, Slot};
use crate::standing::{Found, Names, OtherValue, RowMatch, Standing, Unfilled};
use crate::survey::{SLACK, Survey, TIGHT};

/// How many places of a value in one row, and how many cells of a row, are looked at.
pub const MOST_SPOTS: usize = 64;

/// A list with the row of each element.
pub struct Rows<'a, 's> {
    pub survey: &'a Survey<'s>,
    pub record: &'a Record<'a>,
    pub list: &'a List<'a>,
    /// By element.
    pub anchors: Vec<Anchor<'a>>,
    pub reaches: Vec<Range<usize>>,
    /// The elements, in the order in which they stand.
    pub order: Vec<usize>,
    /// By field.
    pub usages: HashMap<usize, Usage>,
}

impl<'a, 's> Rows<'a, 's> {
    pub fn of(survey: &'a Survey<'s>, record: &'a Record<'a>, list: &'a List<'a>, is_outer: bool) -> Self {
        let anchors = anchors(list);
        let mut order = Vec::from_iter(0..list.len());
        order.sort_by_key(|&at| (anchors[at].spot.unit, anchors[at].spot.place.bytes.start));
        let mut rows = Self {
            survey,
            record,
            list,
            reaches: reaches(survey, &anchors, is_outer),
            anchors,
            order,
            usages: HashMap::new(),
        };
        rows.usages = rows.count_usages();
        rows
    }

    pub fn place_all(&self, found: &mut Found) {
        let (survey, structure) = (self.survey, self.survey.structure);
        for (at, element) in self.list.iter().enumerate() {
            let anchor = &self.anchors[at];
            let line = survey.layout().units[anchor.spot.unit].line;
            let cells = structure.lines()[line]
                .cells
                .iter()
                .take(if survey.layout().units[anchor.spot.unit].has_cells { MOST_SPOTS } else { 0 });
            let slots =
                Vec::from_iter(cells.flat_map(|&cell| slots::of_cell(structure, survey.vocabulary, cell)));
            let mut placed = Vec::from_iter(element.items.iter().map(|item| self.place(at, item, &slots)));
            let taken = Vec::from_iter(placed.iter().map(|(spot, _)| spot.cell));
            // A figure alone, whose name is nowhere, could be of any row.
            let is_lone_figure = element.lacks_name
                && matches!(Vec::from_iter(element.items.iter().zip(&placed).filter(|(_, it)| it.1.row == Some(RowMatch::Own)))[..], [(item, _)] if !item.is_wordy());
            let is_of_totals = element.path.iter().any(|step| matches!(step, Step::Member(name) if survey.vocabulary.is_total(&survey.vocabulary.lexicon.words(name))));
            let total = total_label(survey, anchor.spot.unit)
                .filter(|_| !is_of_totals && self.neighbours(anchor.spot.unit).len() == 1);
            // One figure is not both the price and the amount.
            let is_shared = |item: &Item, spot: &Spot| {
                let givers =
                    element.items.iter().take(MOST_SPOTS).filter(|other| other.value == item.value).count();
                item.shape == Shape::Number && givers > item.in_unit(spot.unit).len()
            };
            for (item, (spot, mut standing)) in element.items.iter().zip(placed.drain(..)) {
                let is_borrowed = standing.label.as_ref().is_none_or(|label| label.names != Names::Own)
                    && is_shared(item, spot);
                let usage = &self.usages[&item.field];
                let is_too_wide = self.runs_across(spot) && 2 * usage.across < usage.in_row;
                standing.row = standing.row.map(|row| {
                    if row == RowMatch::Own
                        && (anchor.is_repeat || is_lone_figure || is_borrowed || is_too_wide)
                    {
                        RowMatch::Apart
                    } else {
                        row
                    }
                });
                found.leaves[item.leaf] =
                    Some((spot.place.clone(), Standing { total: total.map(str::to_owned), ..standing }));
            }
            for &leaf in element.booleans.iter().filter(|_| !anchor.is_repeat) {
                found.leaves[leaf] = survey
                    .answer(&survey.asker(self.record, &self.record.leaves[leaf], Shape::Words), Some(line));
            }
            found
                .unfilled
                .extend(element.blanks.iter().filter_map(|&blank| self.unfilled(&taken, blank, &slots)));
        }
    }

    /// `slots` are the values of the element's row.
    fn place(&self, at: usize, item: &Item<'a>, slots: &[Slot<'a>]) -> (&'a Spot<'a>, Standing) {
        let (survey, unit, leaf) = (self.survey, self.anchors[at].spot.unit, &self.record.leaves[item.leaf]);
        let is_row = survey.layout().units[unit].has_cells && self.neighbours(unit).len() == 1;
        let asker = |is_in_row| Asker { is_in_row, ..survey.asker(self.record, leaf, item.shape) };
        let named = |spot: &'a Spot<'a>| {
            let asker = asker(is_row && spot.unit == unit);
            (spot, asker.naming(&asker.label(spot.place.bytes.clone())))
        };
        let in_unit = item
            .in_unit(unit)
            .iter()
            .take(MOST_SPOTS)
            .filter(|spot| self.is_of_element(at, item, spot))
            .map(named);
        let mut own = Vec::from_iter(in_unit.filter(|(spot, naming)| {
            naming.names != Names::Nothing
                || self.is_in_usual_column(item, spot)
                || self.is_under_own_header(at, spot)
        }));
        if own.iter().all(|(_, naming)| naming.names != Names::Own) {
            let around = self
                .around(at, item)
                .map(named)
                .filter(|(spot, naming)| naming.names == Names::Own || !self.has_own_cell(at, item, spot));
            let above = self
                .shared(at, item)
                .map(named)
                .filter(|(spot, naming)| self.may_head(at, item, spot, naming));
            // A place in the row goes before any other that no label speaks for.
            let is_wanted = |(_, naming): &(_, Naming)| own.is_empty() || naming.names == Names::Own;
            let more = Vec::from_iter(around.chain(above).filter(is_wanted));
            own.extend(more);
        }
        let best = survey.best(self.record, leaf, own.iter().map(|(spot, naming)| (spot.place, *naming)));
        let best = best.and_then(|(place, _)| own.iter().find(|(spot, _)| std::ptr::eq(spot.place, place)));
        let Some(&(spot, naming)) = best else {
            let is_in_other = |spot: &Spot| {
                self.owner(item, spot).is_some_and(|other| self.anchors[other].spot.unit != unit)
            };
            let row = if item.spots.len() <= MOST_SPOTS && item.spots.iter().all(is_in_other) {
                RowMatch::Other
            } else {
                RowMatch::Apart
            };
            let after = item.spots.partition_point(|spot| spot.unit < unit);
            let nearest = item.spots[after.saturating_sub(1)..]
                .iter()
                .take(2)
                .min_by_key(|spot| spot.unit.abs_diff(unit));
            let other = self.at_own_label(&asker(true), slots, &(0..0), false);
            return (
                nearest.unwrap_or(&item.spots[0]),
                Standing { row: Some(row), other: other.filter(|_| is_row), ..Standing::default() },
            );
        };
        let other = (is_row && (spot.unit != unit || naming.own_closeness() < TIGHT))
            .then(|| self.at_own_label(&asker(true), slots, &spot.place.bytes, naming.names != Names::Own))
            .flatten();
        let other = other.filter(|other| {
            let is_under_header = naming.label.is_some_and(|label| label.kind == LabelKind::Column);
            naming.names != Names::Own
                || if spot.unit == unit {
                    other.closeness > naming.closeness + SLACK
                } else {
                    is_under_header && !item.is_wordy()
                }
        });
        let label = naming.to_label().filter(|label| label.names != Names::Nothing);
        (spot, Standing { row: Some(RowMatch::Own), label, other, ..Standing::default() })
    }

    /// Another value of the row that stands at a label of the field.
    fn at_own_label(
        &self,
        asker: &Asker<'a>,
        slots: &[Slot<'a>],
        own: &Range<usize>,
        of_any_shape: bool,
    ) -> Option<OtherValue> {
        let (text, own_cell) = (
            self.survey.structure.text(),
            self.survey.structure.cell_at(own.start).filter(|_| !own.is_empty()),
        );
        let others = slots.iter().filter(|slot| {
            let is_whole_cell = self.survey.structure.cells()[slot.place.cell].bytes == slot.place.bytes;
            (slot.shape == asker.shape || is_whole_cell && of_any_shape)
                && Some(slot.place.cell) != own_cell
                && slot.competes_with(text, own)
                && asker.may_name(&slot.place)
        });
        let named = others
            .map(|slot| (slot, Asker { shape: slot.shape, ..*asker }.naming(&slot.place)))
            .filter(|(slot, naming)| {
                let is_header = naming.label.is_some_and(|label| label.kind == LabelKind::Column);
                naming.names == Names::Own && !naming.is_loose && (slot.shape == asker.shape || is_header)
            });
        named.max_by_key(|(_, naming)| naming.closeness).map(|(slot, naming)| slot.to_other(text, &naming))
    }

    /// `taken` has the cells of the element's leaves.
    fn unfilled(&self, taken: &[usize], blank: usize, slots: &[Slot<'a>]) -> Option<Unfilled> {
        let structure = self.survey.structure;
        let is_free = |slot: &&Slot| {
            structure.lines()[structure.cells()[slot.place.cell].line].role != Role::Header
                && !taken.contains(&slot.place.cell)
        };
        slots.iter().filter(is_free).find_map(|slot| {
            let asker = Asker {
                is_in_row: true,
                ..self.survey.asker(self.record, &self.record.blanks[blank], slot.shape)
            };
            let naming = asker
                .may_name(&slot.place)
                .then(|| asker.naming(&slot.place))
                .filter(|naming| naming.own_closeness() >= TIGHT)?;
            Some(slot.to_unfilled(blank, self.survey.structure, &naming))
        })
    }

    /// The elements that are anchored in a unit, in the order of its text.
    pub fn neighbours(&self, unit: usize) -> &[usize] {
        let before = |unit: usize| self.order.partition_point(|&at| self.anchors[at].spot.unit < unit);
        &self.order[before(unit)..before(unit + 1)]
    }

    /// The element whose row has a place.
    pub fn owner(&self, item: &Item, spot: &Spot) -> Option<usize> {
        let at = *self.order[..self.order.partition_point(|&at| self.anchors[at].spot.unit <= spot.unit)]
            .last()?;
        let goes_below = self.usages[&item.field].below > 1 && spot.unit < self.reaches[at].end;
        (self.anchors[at].spot.unit == spot.unit || goes_below).then_some(at)
    }
}
