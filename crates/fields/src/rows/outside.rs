//! The places outside an element's own line that may hold for it: the rest of its row, and what heads it.

use documents::{LabelKind, Role};
use evidence::Shape;

use super::belonging::{MOST_SPOTS, Rows};
use super::lists::{Item, Spot};
use super::reach::{are_alike, total_label};
use crate::naming::Naming;
use crate::standing::Names;

/// How many rows may leave a cell empty to say "as above".
const LONGEST_DITTO: usize = 500;

impl<'a> Rows<'a, '_> {
    /// The places in the other lines of the row; or in the element's column, where a table has one for each element.
    pub(super) fn around(&self, at: usize, item: &Item<'a>) -> impl Iterator<Item = &'a Spot<'a>> {
        let (structure, anchor, usage, reach) =
            (self.survey.structure, self.anchors[at].spot, &self.usages[&item.field], &self.reaches[at]);
        let line = &structure.lines()[structure.cells()[anchor.cell].line];
        let is_column =
            line.table.is_some() && (self.neighbours(anchor.unit).len() > 1 || line.role == Role::Header);
        let is_xml = structure.elements_at(anchor.place.bytes.start).next().is_some() && line.table.is_none();
        let goes_above = usage.first_outside.is_some_and(|(_, is_above)| is_above)
            && usage.above > usage.below
            && (usage.above > 1 || item.is_wordy());
        let units = match () {
            _ if is_column => anchor.unit.saturating_sub(LONGEST_DITTO)..anchor.unit + LONGEST_DITTO,
            _ if is_xml => reach.clone(),
            _ if goes_above => reach.start..anchor.unit,
            _ => anchor.unit + 1..reach.end,
        };
        let is_in_column = move |spot: &Spot| {
            let own = &structure.lines()[structure.cells()[spot.cell].line];
            let (upper, lower) =
                (&structure.cells()[anchor.cell].columns, &structure.cells()[spot.cell].columns);
            own.table == line.table && upper.start < lower.end && lower.start < upper.end
        };
        item.in_units(units)
            .iter()
            .take(4 * MOST_SPOTS)
            .filter(move |spot| spot.unit != anchor.unit && (!is_column || is_in_column(spot)))
    }

    /// The nearest place above the row, those over its cells, and the running foot of its page.
    pub(super) fn shared(&self, at: usize, item: &Item<'a>) -> impl Iterator<Item = &'a Spot<'a>> {
        let (structure, unit) = (self.survey.structure, self.anchors[at].spot.unit);
        let line = |spot: &Spot| &structure.lines()[structure.cells()[spot.cell].line];
        let (above, below) = item.spots.split_at(item.spots.partition_point(|spot| spot.unit < unit));
        let page = line(self.anchors[at].spot).page;
        let feet = below
            .iter()
            .take(MOST_SPOTS)
            .take_while(move |spot| line(spot).page == page)
            .filter(move |spot| line(spot).role == Role::Furniture);
        let is_outside = move |spot: &&Spot| self.neighbours(spot.unit).is_empty();
        above
            .last()
            .into_iter()
            .chain(above.iter().rev().take(LONGEST_DITTO).filter(is_outside).take(4))
            .chain(feet)
    }

    /// Whether a place outside the row holds for it: as a header, a spanning cell, a cell that is left empty under it,
    /// or a heading that no other has taken the place of.
    pub(super) fn may_head(&self, at: usize, item: &Item, spot: &Spot, naming: &Naming) -> bool {
        let (structure, layout, anchor) =
            (self.survey.structure, self.survey.layout(), self.anchors[at].spot);
        let (own, number) =
            (&structure.lines()[structure.cells()[spot.cell].line], structure.cells()[anchor.cell].line);
        let row = &structure.lines()[number];
        let first_part =
            |line: &documents::Line| line.table.map(|table| structure.tables()[table].first_part);
        let is_in_table = own.table.is_some() && first_part(own) == first_part(row);
        match own.role {
            Role::Furniture if own.page == row.page => item.is_wordy() || naming.names == Names::Own,
            Role::Header if is_in_table && structure.cells()[spot.cell].columns.start > 0 => {
                let figures = self.list[at]
                    .items
                    .iter()
                    .flat_map(|item| item.in_unit(anchor.unit).iter().take(MOST_SPOTS));
                let mut cells = figures
                    .map(|spot| spot.cell)
                    .filter(|&cell| self.neighbours(anchor.unit).len() == 1 || cell == anchor.cell);
                cells.any(|cell| {
                    structure
                        .headers(cell)
                        .any(|header| structure.words(header) == structure.words(spot.cell))
                })
            }
            Role::Row if is_in_table && own.cells.len() > 1 => {
                let columns = &structure.cells()[spot.cell].columns;
                let is_in_column = |&cell: &usize| {
                    structure.cells()[cell].columns.start < columns.end
                        && columns.start < structure.cells()[cell].columns.end
                };
                let rows = structure.lines()[..=number]
                    .iter()
                    .rev()
                    .take(LONGEST_DITTO)
                    .filter(|line| line.role == Role::Row && first_part(line) == first_part(row));
                // An amount that is left out is none, and not the one above.
                let is_key = item.shape != Shape::Number
                    || columns.start < 2 && !structure.words(spot.cell).contains(['.', ',']);
                structure.cells_spanning(number).any(|cell| cell == spot.cell)
                    || is_key && { rows }.find_map(|line| line.cells.iter().copied().find(is_in_column))
                        == Some(spot.cell)
            }
            _ if !self.neighbours(spot.unit).is_empty()
                || total_label(self.survey, spot.unit).is_some() && !item.is_wordy()
                || are_alike(self.survey, anchor.unit, spot.unit) && own.role != Role::Header =>
            {
                false
            }
            role => {
                let is_titled = matches!(role, Role::Heading(_) | Role::Section | Role::Header)
                    || naming.names == Names::Own;
                let is_common = self.usages[&item.field].givers[&item.value] > 1
                    && (item.shape != Shape::Number
                        || naming.label.is_some_and(|label| label.kind == LabelKind::Pair));
                let is_in_force = layout.successor(structure, spot.cell).is_none_or(|next| {
                    next >= self.reaches[at].end
                        || next > anchor.unit && naming.names != Names::Own
                        || self.is_heading_of_next(at, next)
                });
                let is_in_other_row = self.owner(item, spot).is_some() && !is_titled && !is_common;
                (is_titled || is_common)
                    && is_in_force
                    && !is_in_other_row
                    && !self.has_own_cell(at, item, spot)
            }
        }
    }

    /// Whether a unit after an element's anchor may head the next element. It cannot where the first element has no heading.
    fn is_heading_of_next(&self, at: usize, unit: usize) -> bool {
        let (layout, first) = (self.survey.layout(), self.anchors[self.order[0]].spot.unit);
        let is_row = layout.units[self.anchors[at].spot.unit].has_cells
            && self.survey.structure.lines()[layout.units[self.anchors[at].spot.unit].line].cells.len() > 2;
        unit > self.anchors[at].spot.unit
            && (is_row
                || self.order.len() > 1
                    && layout.units[first.saturating_sub(8)..first]
                        .iter()
                        .any(|above| above.look == layout.units[unit].look))
    }
}
