//! In which columns the elements of a list have each field, and whether a place keeps to them.

use hashbrown::HashMap;

use super::belonging::{MOST_SPOTS, Rows};
use super::layout::is_figure;
use super::lists::{Item, Spot};

/// A column of a table, or else a cell by the width of its row and its place from the right.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Column {
    Of(usize, usize),
    Counted(usize, usize),
}

/// Where the elements of a list have one field.
#[derive(Default)]
pub struct Usage {
    columns: HashMap<Column, usize>,
    pub in_row: usize,
    /// How many have it in a place that runs on into the next cell.
    pub across: usize,
    pub below: usize,
    pub above: usize,
    /// The unit of the first element that lacks it in its row, and whether that has it above.
    pub first_outside: Option<(usize, bool)>,
    /// How many elements give each value.
    pub givers: HashMap<usize, usize>,
}

impl Rows<'_, '_> {
    pub(super) fn count_usages(&self) -> HashMap<usize, Usage> {
        let mut usages: HashMap<usize, Usage> = HashMap::new();
        for (at, element) in self.list.iter().enumerate() {
            let (unit, reach) = (self.anchors[at].spot.unit, &self.reaches[at]);
            for item in &element.items {
                let usage = usages.entry(item.field).or_default();
                *usage.givers.entry(item.value).or_default() += 1;
                let own = item.in_unit(unit);
                own.iter()
                    .take(MOST_SPOTS)
                    .filter_map(|spot| self.column(spot.cell))
                    .for_each(|column| *usage.columns.entry(column).or_default() += 1);
                let [above, below] = [reach.start..unit, unit + 1..reach.end]
                    .map(|units| own.is_empty() && !item.in_units(units).is_empty());
                if own.is_empty() && usage.first_outside.is_none_or(|(first, _)| unit < first) {
                    usage.first_outside = Some((unit, above));
                }
                for (count, is) in [
                    (&mut usage.in_row, !own.is_empty()),
                    (&mut usage.across, own.first().is_some_and(|spot| self.runs_across(spot))),
                    (&mut usage.above, above),
                    (&mut usage.below, below),
                ] {
                    *count += usize::from(is);
                }
            }
        }
        usages
    }

    pub(super) fn runs_across(&self, spot: &Spot) -> bool {
        let structure = self.survey.structure;
        let last = structure.cell_at(spot.place.bytes.end - 1).unwrap_or(spot.cell);
        last != spot.cell && structure.cells()[last].line == structure.cells()[spot.cell].line
    }

    fn column(&self, cell: usize) -> Option<Column> {
        let structure = self.survey.structure;
        let (own, line) = (&structure.cells()[cell], &structure.lines()[structure.cells()[cell].line]);
        match line.table.filter(|_| own.columns.len() == 1) {
            Some(table) => Some(Column::Of(structure.tables()[table].first_part, own.columns.start)),
            None => Some(Column::Counted(
                line.cells.len(),
                line.cells.iter().rev().take(MOST_SPOTS).position(|&other| other == cell)?,
            ))
            .filter(|_| line.cells.len() > 1),
        }
    }

    /// False for a figure where as many elements have the field in a column in which this row has another figure, or
    /// nearly all have it in one that this row leaves empty.
    pub(super) fn is_in_usual_column(&self, item: &Item, spot: &Spot) -> bool {
        let (structure, usage) = (self.survey.structure, &self.usages[&item.field]);
        let Some(own) =
            self.column(spot.cell).filter(|_| !item.is_wordy() && self.neighbours(spot.unit).len() == 1)
        else {
            return true;
        };
        let count = |column: Column| usage.columns.get(&column).copied().unwrap_or(0);
        let has_value =
            |cell: usize| item.in_unit(spot.unit).iter().take(MOST_SPOTS).any(|spot| spot.cell == cell);
        let cells =
            structure.lines()[structure.cells()[spot.cell].line].cells.iter().take(MOST_SPOTS).copied();
        let mut others = cells
            .filter(|&cell| is_figure(structure.words(cell)))
            .filter_map(|cell| Some((cell, count(self.column(cell)?))));
        let is_stray = match own {
            Column::Of(table, column) => [column.wrapping_sub(1), column + 1]
                .iter()
                .any(|&next| count(Column::Of(table, next)) >= 3 * count(own)),
            Column::Counted(..) => false,
        };
        !is_stray
            && others.all(|(cell, others)| others < count(own) || others == count(own) && has_value(cell))
    }

    /// Whether another leaf of the element, such as its year, heads the column of a place.
    pub(super) fn is_under_own_header(&self, at: usize, spot: &Spot) -> bool {
        let (structure, layout) = (self.survey.structure, self.survey.layout());
        structure.headers(spot.cell).any(|header| {
            let unit = layout.unit_at(structure.cells()[header].bytes.start);
            self.list[at]
                .items
                .iter()
                .take(MOST_SPOTS)
                .any(|item| item.in_unit(unit).iter().any(|it| it.cell == header))
        })
    }

    /// Whether the row has another figure in the column where the other elements have the field.
    pub(super) fn has_own_cell(&self, at: usize, item: &Item, spot: &Spot) -> bool {
        let (structure, usage) = (self.survey.structure, &self.usages[&item.field]);
        let cells = &structure.lines()[structure.cells()[self.anchors[at].spot.cell].line].cells;
        let is_usual = |&cell: &usize| {
            self.column(cell)
                .and_then(|column| usage.columns.get(&column))
                .is_some_and(|&count| count > usage.below)
        };
        !item.is_wordy()
            && spot.unit != self.anchors[at].spot.unit
            && cells.iter().take(MOST_SPOTS).any(|cell| is_usual(cell) && is_figure(structure.words(*cell)))
    }
}
