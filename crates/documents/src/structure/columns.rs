//! Finds the columns of a table, the cells that head each, and the earlier table that it goes on from.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Role, Ruler, Structure, Table, is_figure, overlap, union};

const MOST_COLUMNS: usize = 1000;
/// How many tables back the earlier part of one may be.
const MOST_BETWEEN: usize = 4;

type Extent = [i32; 2];

pub fn find(structure: &mut Structure, table: &mut Table) {
    let with_role =
        |role| Vec::from_iter(table.lines.iter().copied().filter(|&line| structure.lines[line].role == role));
    let (headers, rows) = (with_role(Role::Header), with_role(Role::Row));
    let ruler = structure.lines[table.lines[0]].ruler;
    let is_grid = matches!(ruler, Ruler::Stated(_) | Ruler::Tabs);
    let width = |structure: &Structure, lines: &[usize]| {
        lines.iter().map(|&line| structure.extent(line)[1]).max().unwrap_or(0)
    };
    table.extents = match is_grid {
        true => (0..width(structure, &table.lines).min(MOST_COLUMNS as i32))
            .map(|column| [column, column + 1])
            .collect(),
        false => cluster(structure, &rows),
    };
    let earlier = structure
        .tables
        .iter()
        .rev()
        .take(MOST_BETWEEN)
        .filter(|earlier| structure.lines[earlier.lines[0]].ruler == ruler);
    let mut earlier = earlier.filter(|earlier| earlier.headers.iter().any(|cells| !cells.is_empty()));
    if headers.is_empty() {
        if let Some(earlier) = earlier.find(|earlier| goes_on(structure, earlier, table, &rows)) {
            (table.extents, table.headers, table.first_part) =
                (earlier.extents.clone(), earlier.headers.clone(), earlier.first_part);
        }
    } else {
        let lowest = |table: &Table| {
            table
                .lines
                .iter()
                .rfind(|&&line| structure.lines[line].role == Role::Header)
                .map(|&line| structure.line_text(line))
        };
        let own = lowest(table);
        table.first_part = earlier
            .find(|earlier| lowest(earlier) == own)
            .map_or(table.first_part, |earlier| earlier.first_part);
    }
    if !is_grid && !headers.is_empty() {
        realign(structure, &table.extents, &headers, &rows);
        add_empty_columns(structure, &mut table.extents, &headers);
    }
    table.headers.resize(table.extents.len(), Default::default());
    // Tabs say nothing of a row that has fewer or more of them than the header.
    let full_width = if headers.is_empty() { table.extents.len() as i32 } else { width(structure, &headers) };
    for &line in &rows {
        let is_ragged = ruler == Ruler::Tabs && tab_stops(structure, line) != full_width;
        for (at, cell) in structure.lines[line].cells.clone().into_iter().enumerate() {
            let columns =
                if is_ragged && at > 0 { 0..0 } else { under(&table.extents, structure.cells[cell].extent) };
            structure.cells[cell].columns = columns;
        }
    }
    for &line in headers.iter().rev() {
        let cells = structure.lines[line].cells.clone();
        let extents = Vec::from_iter(cells.iter().map(|&cell| structure.cells[cell].extent));
        for (column, head) in heads(&table.extents, &extents, is_grid) {
            table.headers[column].push(cells[head]);
            let columns = &mut structure.cells[cells[head]].columns;
            *columns = if columns.start == columns.end { column } else { columns.start }..column + 1;
        }
    }
}

/// How many cells a line of tabs has, with the empty ones at its end.
fn tab_stops(structure: &Structure, line: usize) -> i32 {
    let last = &structure.cells[structure.lines[line].cells[structure.lines[line].cells.len() - 1]];
    last.extent[1]
        + structure.text[last.bytes.end..]
            .bytes()
            .take_while(|byte| b"\t ".contains(byte))
            .filter(|&byte| byte == b'\t')
            .count() as i32
}

/// The fullest rows set the columns. A cell of another row widens the one that it has to itself.
fn cluster(structure: &Structure, rows: &[usize]) -> Vec<Extent> {
    let mut rows =
        Vec::from_iter(rows.iter().map(|&line| &structure.lines[line].cells).filter(|cells| cells.len() > 1));
    rows.sort_by_key(|cells| Reverse(cells.len()));
    let mut columns: Vec<Extent> = Vec::new();
    for cells in rows {
        for (at, &cell) in cells.iter().enumerate() {
            let extent = structure.cells[cell].extent;
            let own = under(&columns, extent);
            let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| cells.get(at));
            let is_shared = |column: Extent| {
                { neighbours }.any(|&other| overlap(structure.cells[other].extent, column) > 0)
            };
            match own.len() {
                0 if columns.len() < MOST_COLUMNS => columns.insert(own.start, extent),
                1 if !is_shared(columns[own.start]) => columns[own.start] = union(columns[own.start], extent),
                _ => {}
            }
        }
    }
    columns
}

/// The columns that share some width with `extent`, or the place where one would be put for it.
fn under(columns: &[Extent], extent: Extent) -> Range<usize> {
    let start = columns.partition_point(|column| column[1] <= extent[0]);
    start..start + columns[start..].partition_point(|column| column[0] < extent[1])
}

/// Figures that are set flush right may reach under the next header. Then one header has no column of its own, and a
/// later one is over two. Each is moved over its own.
fn realign(structure: &mut Structure, columns: &[Extent], headers: &[usize], rows: &[usize]) {
    const LONGEST_SHIFT: usize = 4;
    let Some(&lowest) = headers.last() else { return };
    let cells = structure.lines[lowest].cells.clone();
    let mut headed = vec![Vec::new(); cells.len()];
    let extents = Vec::from_iter(cells.iter().map(|&cell| structure.cells[cell].extent));
    heads(columns, &extents, false).into_iter().for_each(|(column, head)| headed[head].push(column));
    for first in (0..cells.len()).filter(|&first| headed[first].is_empty()) {
        let later = &headed[first + 1..];
        let last = later.iter().take(LONGEST_SHIFT).position(|own| own.len() != 1);
        let Some(last) = last.filter(|&last| later[last].len() == 2) else { continue };
        let shifted = later[..=last].concat();
        let has_figures = |column: usize| {
            let mut cells = rows.iter().take(MOST_COLUMNS).flat_map(|&line| &structure.lines[line].cells);
            cells.any(|&cell| {
                is_figure(structure.words(cell))
                    && under(columns, structure.cells[cell].extent) == (column..column + 1)
            })
        };
        if shifted.iter().copied().all(has_figures) {
            cells[first..]
                .iter()
                .zip(shifted)
                .for_each(|(&cell, column)| structure.cells[cell].extent = columns[column]);
        }
    }
}

/// A header over nothing heads an empty column, unless the column beside it has no other header.
fn add_empty_columns(structure: &Structure, columns: &mut Vec<Extent>, headers: &[usize]) {
    let fullest = headers.iter().max_by_key(|&&line| structure.lines[line].cells.len());
    let extents = Vec::from_iter(
        fullest
            .iter()
            .flat_map(|&&line| &structure.lines[line].cells)
            .map(|&cell| structure.cells[cell].extent),
    );
    for &extent in extents.iter().take(MOST_COLUMNS) {
        let own = under(columns, extent);
        // The labels of the rows often have no header.
        let beside = [own.start.wrapping_sub(1), own.start]
            .into_iter()
            .filter(|&at| at > 0)
            .filter_map(|at| columns.get(at));
        if own.is_empty() && { beside }.all(|&column| extents.iter().any(|&other| overlap(other, column) > 0))
        {
            columns.insert(own.start, extent);
        }
    }
}

/// Each column with the cell of one header row that is over it. Where there is no grid, a header is often narrower
/// than what it spans, and then takes the columns that are nearest to it.
fn heads(columns: &[Extent], cells: &[Extent], is_grid: bool) -> Vec<(usize, usize)> {
    let mut cells = Vec::from_iter(cells.iter().copied().zip(0..));
    cells.sort_unstable();
    let is_over_none = |cell: Extent| under(columns, cell).is_empty();
    let head = |(at, &column): (usize, &Extent)| {
        let next = cells.partition_point(|(cell, _)| cell[1] <= column[0]);
        let near = || cells[next.saturating_sub(1)..].iter().take(3);
        let &(cell, head) = near().max_by_key(|(cell, _)| overlap(*cell, column))?;
        let spans = 2 * cells.len() <= columns.len()
            && (at > 0 || cells[0].0[0] < column[1])
            && -overlap(cell, column) < cell[1] - cell[0];
        let adrift = near()
            .filter(|(cell, _)| at > 0 && is_over_none(*cell))
            .max_by_key(|(cell, _)| overlap(*cell, column));
        match overlap(cell, column) > 0 {
            true => Some((at, head)),
            false if is_grid => None,
            false if spans => Some((at, head)),
            false => adrift.map(|&(_, head)| (at, head)),
        }
    };
    columns.iter().enumerate().filter_map(head).collect()
}

/// Whether a table without headers has the columns of an earlier one, on the same page or the next.
fn goes_on(structure: &Structure, earlier: &Table, table: &Table, rows: &[usize]) -> bool {
    let (last, first) =
        (&structure.lines[earlier.lines[earlier.lines.len() - 1]], &structure.lines[table.lines[0]]);
    let fits = |&&line: &&usize| {
        let columns = Vec::from_iter(
            structure.lines[line]
                .cells
                .iter()
                .map(|&cell| under(&earlier.extents, structure.cells[cell].extent)),
        );
        4 * columns.len() >= 3 * earlier.extents.len()
            && columns.iter().all(|it| it.len() == 1)
            && columns.windows(2).all(|pair| pair[0] != pair[1])
    };
    let is_near = first.page == last.page + 1
        || first.page == last.page && earlier.extents.len() > 3 && first.ruler != Ruler::Tabs;
    is_near && earlier.extents.len() > 2 && 3 * rows.iter().filter(fits).count() >= rows.len().max(1)
}
