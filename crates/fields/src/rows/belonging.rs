//! Tells of each leaf of a list whether a place of it belongs to its element's row, and to its field's column.

use std::ops::Range;

use documents::{LabelKind, Role};
use evidence::{Shape, figures};
use hashbrown::HashMap;

use super::anchors::{Anchor, anchors};
use super::layout::is_figure;
use super::lists::{Item, List, Spot};
use super::reach::{are_alike, reaches, total_label};
use crate::naming::{Asker, Naming};
use crate::record::{Record, Step};
use crate::slots::{self, Slot};
use crate::standing::{Found, Names, OtherValue, RowMatch, Standing, Unfilled};
use crate::survey::{SLACK, Survey, TIGHT};

/// How many places of a value in one row, and how many cells of a row, are looked at.
const MOST_SPOTS: usize = 64;
/// How many rows may leave a cell empty to say "as above".
const LONGEST_DITTO: usize = 500;
const CLAUSE_ENDS: [&str; 3] = [", ", "; ", " and "];

/// A column of a table, or else a cell by the width of its row and its place from the right.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Column {
    Of(usize, usize),
    Counted(usize, usize),
}

/// Where the elements of a list have one field.
#[derive(Default)]
struct Usage {
    columns: HashMap<Column, usize>,
    in_row: usize,
    /// How many have it in a place that runs on into the next cell.
    across: usize,
    below: usize,
    above: usize,
    /// The unit of the first element that lacks it in its row, and whether that has it above.
    first_outside: Option<(usize, bool)>,
    /// How many elements give each value.
    givers: HashMap<usize, usize>,
}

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
    usages: HashMap<usize, Usage>,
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
        let mut usages: HashMap<usize, Usage> = HashMap::new();
        for (at, element) in list.iter().enumerate() {
            let (unit, reach) = (rows.anchors[at].spot.unit, &rows.reaches[at]);
            for item in &element.items {
                let usage = usages.entry(item.field).or_default();
                *usage.givers.entry(item.value).or_default() += 1;
                let own = item.in_unit(unit);
                own.iter()
                    .take(MOST_SPOTS)
                    .filter_map(|spot| rows.column(spot.cell))
                    .for_each(|column| *usage.columns.entry(column).or_default() += 1);
                let [above, below] = [reach.start..unit, unit + 1..reach.end]
                    .map(|units| own.is_empty() && !item.in_units(units).is_empty());
                if own.is_empty() && usage.first_outside.is_none_or(|(first, _)| unit < first) {
                    usage.first_outside = Some((unit, above));
                }
                for (count, is) in [
                    (&mut usage.in_row, !own.is_empty()),
                    (&mut usage.across, own.first().is_some_and(|spot| rows.runs_across(spot))),
                    (&mut usage.above, above),
                    (&mut usage.below, below),
                ] {
                    *count += usize::from(is);
                }
            }
        }
        rows.usages = usages;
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

    fn runs_across(&self, spot: &Spot) -> bool {
        let structure = self.survey.structure;
        let last = structure.cell_at(spot.place.bytes.end - 1).unwrap_or(spot.cell);
        last != spot.cell && structure.cells()[last].line == structure.cells()[spot.cell].line
    }

    /// The elements that are anchored in a unit, in the order of its text.
    fn neighbours(&self, unit: usize) -> &[usize] {
        let before = |unit: usize| self.order.partition_point(|&at| self.anchors[at].spot.unit < unit);
        &self.order[before(unit)..before(unit + 1)]
    }

    /// The element whose row has a place.
    fn owner(&self, item: &Item, spot: &Spot) -> Option<usize> {
        let at = *self.order[..self.order.partition_point(|&at| self.anchors[at].spot.unit <= spot.unit)]
            .last()?;
        let goes_below = self.usages[&item.field].below > 1 && spot.unit < self.reaches[at].end;
        (self.anchors[at].spot.unit == spot.unit || goes_below).then_some(at)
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
    fn is_in_usual_column(&self, item: &Item, spot: &Spot) -> bool {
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
    fn is_under_own_header(&self, at: usize, spot: &Spot) -> bool {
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
    fn has_own_cell(&self, at: usize, item: &Item, spot: &Spot) -> bool {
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

    /// Whether a place in the element's unit is its own, where that unit has several things in it.
    fn is_of_element(&self, at: usize, item: &Item, spot: &Spot) -> bool {
        let (anchor, neighbours) = (self.anchors[at].spot, self.neighbours(spot.unit));
        let unit = &self.survey.layout().units[spot.unit];
        let (text, start) =
            (self.survey.structure.text(), |at: usize| self.anchors[at].spot.place.bytes.start);
        let (own, place) = (&anchor.place.bytes, &spot.place.bytes);
        let is_common = || {
            let gives = |&other: &usize| {
                self.list[other]
                    .items
                    .iter()
                    .any(|other| (other.field, other.value) == (item.field, item.value))
            };
            neighbours.iter().take(MOST_SPOTS).all(gives)
        };
        if own == place || neighbours.len() > 1 && place.end <= start(neighbours[0]) && is_common() {
            return true;
        } else if unit.has_cells && neighbours.len() == 1
            || !unit.has_cells && self.passes_other_figure(at, own, place)
        {
            return unit.has_cells;
        }
        let (before, after) =
            neighbours.split_at(neighbours.partition_point(|&other| start(other) <= place.start));
        let is_parted = |bytes: Range<usize>| {
            text.get(bytes).is_some_and(|between| {
                between.len() > 1000 || CLAUSE_ENDS.iter().any(|end| between.contains(end))
            })
        };
        let owner = match (before.last(), after.first()) {
            (Some(&last), Some(&next)) => {
                match (is_parted(start(last)..place.start), is_parted(place.end..start(next))) {
                    (true, false) => next,
                    (false, true) => last,
                    // The first element shows whether values stand before their names.
                    _ if self.list[neighbours[0]].items.iter().any(|it| {
                        it.field == item.field
                            && it
                                .in_unit(spot.unit)
                                .first()
                                .is_some_and(|it| it.place.bytes.end <= start(neighbours[0]))
                    }) =>
                    {
                        next
                    }
                    _ => last,
                }
            }
            (last, next) => last.or(next).copied().unwrap_or(at),
        };
        start(owner) == own.start
    }

    /// Whether a clause ends between an anchor and a place, past a figure of the same unit that the element lacks.
    fn passes_other_figure(&self, at: usize, anchor: &Range<usize>, place: &Range<usize>) -> bool {
        let (text, between) =
            (self.survey.structure.text(), anchor.end.min(place.end)..anchor.start.max(place.start));
        let unit = |start: usize| {
            let after = text[start..]
                .trim_start_matches(|c: char| c.is_numeric() || ".,$€£".contains(c))
                .trim_start_matches(' ');
            let currency =
                text[..text.ceil_char_boundary(start + 1)].chars().rev().take(2).find(|c| "$€£".contains(*c));
            currency.map_or_else(
                || {
                    after
                        .split(|c: char| !c.is_alphabetic() && c != '%')
                        .next()
                        .unwrap_or_default()
                        .to_owned()
                },
                String::from,
            )
        };
        let has_clauses = text
            .get(between.clone())
            .is_some_and(|words| words.len() <= 1000 && CLAUSE_ENDS.iter().any(|end| words.contains(end)));
        let is_claimed = |byte: usize| {
            self.list[at].items.iter().any(|item| {
                item.in_unit(self.anchors[at].spot.unit)
                    .iter()
                    .take(MOST_SPOTS)
                    .any(|spot| spot.place.bytes.contains(&byte))
            })
        };
        let own = unit(place.start);
        has_clauses
            && text[place.clone()].contains(char::is_numeric)
            && !own.is_empty()
            && figures(text, between)
                .iter()
                .any(|figure| unit(figure.bytes.start) == own && !is_claimed(figure.bytes.start))
    }

    /// The places in the other lines of the row; or in the element's column, where a table has one for each element.
    fn around(&self, at: usize, item: &Item<'a>) -> impl Iterator<Item = &'a Spot<'a>> {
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
    fn shared(&self, at: usize, item: &Item<'a>) -> impl Iterator<Item = &'a Spot<'a>> {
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
    fn may_head(&self, at: usize, item: &Item, spot: &Spot, naming: &Naming) -> bool {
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
