//! Finds the rows of a table that look like those of a list's elements, and that no element has.

use documents::{Line, Role};
use hashbrown::{HashMap, HashSet};

use super::belonging::Rows;
use super::layout::is_figure;
use super::reach::total_label;
use crate::naming::Labelled;
use crate::standing::{Found, LeftOut, RowMatch};

/// How many lines after an element's, or before it, a row of another table may still be one of the list.
const FURTHEST: usize = 30;
const MOST_CELLS: usize = 64;

/// Each with its unit, which is then `taken`.
pub fn of(rows: &Rows, found: &Found, taken: &mut HashSet<usize>) -> Vec<(usize, LeftOut)> {
    let (survey, structure, layout) = (rows.survey, rows.survey.structure, rows.survey.layout());
    let line_of = |cell: usize| &structure.lines()[structure.cells()[cell].line];
    let first_part = |line: &Line| line.table.map(|table| structure.tables()[table].first_part);
    // For each element, the cells of its fullest line that have its values.
    let cells_of = |at: usize| {
        let placed = rows.list[at]
            .items
            .iter()
            .filter_map(|item| Some((item.field, found.leaves[item.leaf].as_ref()?)));
        let own = placed
            .filter(|(_, (_, standing))| standing.row == Some(RowMatch::Own) && standing.total.is_none());
        let mut cells = Vec::from_iter(
            own.filter_map(|(field, (place, _))| Some((field, structure.cell_at(place.bytes.start)?)))
                .take(MOST_CELLS),
        );
        let is_near = |cell: usize| {
            rows.reaches[at].contains(&layout.unit_at(structure.cells()[cell].bytes.start))
                && line_of(cell).role == Role::Row
        };
        cells.retain(|&(_, cell)| is_near(cell) && line_of(cell).cells.len() > 1);
        let line = |cell: usize| structure.cells()[cell].line;
        let fullest = cells
            .iter()
            .map(|&(_, cell)| line(cell))
            .max_by_key(|&own| cells.iter().filter(|it| line(it.1) == own).count())?;
        cells.retain(|&(_, cell)| line(cell) == fullest);
        Some((fullest, at, cells))
    };
    let mut models = Vec::from_iter((0..rows.list.len()).filter_map(cells_of));
    models.sort_by_key(|model| model.0);
    if models.is_empty() || 2 * models.len() < rows.list.len() {
        return Vec::new();
    }
    let mut counts = HashMap::<usize, usize>::new();
    models.iter().flat_map(|model| &model.2).for_each(|(field, _)| *counts.entry(*field).or_default() += 1);
    let tables: HashSet<_> =
        models.iter().filter_map(|model| first_part(&structure.lines()[model.0])).collect();

    let (mut left_out, mut last_row, mut is_closed) = (Vec::new(), None, false);
    for (number, unit) in layout.units.iter().enumerate() {
        let line = &structure.lines()[unit.line];
        let after = models.partition_point(|model| model.0 <= unit.line);
        let (model_line, element, cells) = &models[after.saturating_sub(1)];
        if *model_line == unit.line {
            (last_row, is_closed) = (Some(unit.line), false);
        }
        let is_of_table = first_part(line).is_some_and(|table| tables.contains(&table));
        let is_near = !is_closed
            && last_row.map_or(model_line.abs_diff(unit.line), |last| unit.line - last) <= FURTHEST;
        if taken.contains(&number) || !is_of_table && !is_near {
            continue;
        }
        let is_sum = || {
            let last = structure.cells()[line.cells[line.cells.len() - 1]].bytes.clone();
            let is_short = line.cells.len() < structure.lines()[*model_line].cells.len()
                || after == models.len() && line.cells.len() == 2;
            is_short
                && !Labelled::of(structure, survey.vocabulary, last)
                    .common_amounts(survey.vocabulary)
                    .is_empty()
        };
        if total_label(survey, number).is_some() || line.cells.len() > 1 && is_sum() {
            is_closed = last_row.is_some();
            continue;
        }
        let has_match = |&(_, model): &(usize, usize)| {
            let is_like = |&cell: &usize| {
                structure.are_in_line(cell, model)
                    && is_figure(structure.words(cell)) == is_figure(structure.words(model))
            };
            line.cells.iter().take(MOST_CELLS).any(is_like)
        };
        let usual = || cells.iter().filter(|(field, _)| 5 * counts[field] >= 4 * models.len());
        let is_whole = usual().all(has_match)
            && usual().count() > 0
            && 2 * line.cells.len() > structure.lines()[*model_line].cells.len();
        let is_as_full = line.cells.len() + 1 >= structure.lines()[*model_line].cells.len()
            && usual().count() > 1
            && structure.headers(line.cells[0]).next().is_none();
        let has_pairs = |line: usize| structure.line_text(line).matches(":\t").count() > 1;
        if line.role == Role::Row
            && (!has_pairs(unit.line) || has_pairs(*model_line))
            && line.cells.len() > 1
            && is_whole
            && (is_of_table && (!is_closed || line.cells.len() > 2) || is_as_full)
        {
            taken.insert(number);
            last_row = Some(unit.line);
            left_out.push((
                number,
                LeftOut {
                    beside: rows.list[*element].items[0].leaf,
                    text: structure.line_text(unit.line),
                    page: line.page,
                    bytes: structure.line_bytes(unit.line),
                },
            ));
        }
    }
    left_out
}
