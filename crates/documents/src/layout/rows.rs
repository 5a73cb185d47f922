//! Makes rows of pieces: a line of text, or the row of a table with all lines of each of its cells.

use hayro_interpret::kurbo::Rect;

use super::piece::Piece;

/// The most lines of one cell.
const TALLEST_CELL: usize = 14;

/// Its lines, from the top.
pub type Cell = Vec<Piece>;

/// Never empty, and no cell of it is.
#[derive(Debug)]
pub struct Row {
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.cells.iter().flatten()
    }

    pub fn first(&self) -> &Piece {
        &self.cells[0][0]
    }

    pub fn last(&self) -> &Piece {
        let cell = &self.cells[self.cells.len() - 1];
        &cell[cell.len() - 1]
    }

    /// The baseline of its first line.
    pub fn top(&self) -> f32 {
        self.pieces().map(|piece| piece.y).fold(f32::INFINITY, f32::min)
    }

    /// The baseline of its last line.
    pub fn bottom(&self) -> f32 {
        self.pieces().map(|piece| piece.y).fold(f32::NEG_INFINITY, f32::max)
    }

    /// The size of most of its type.
    pub fn size(&self) -> f32 {
        self.pieces().max_by_key(|piece| piece.text.len()).map_or(0.0, |piece| piece.size)
    }

    /// Whether it is a table's, and no clause with its number before it.
    pub fn is_tabular(&self) -> bool {
        let is_sentence = |cell: &Cell| cell[0].ems() > 14.0 && !cell[0].is_figure();
        match &self.cells[..] {
            [_] => false,
            [_, last] | [_, _, last] => !is_sentence(last),
            _ => true,
        }
    }
}

pub fn of(pieces: Vec<Piece>, rules: &[Rect], page: Rect) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for piece in pieces {
        match row_beside(&rows, &piece, page) {
            Some(at) => {
                let lines = rows.split_off(at + 1).into_iter().flat_map(|row| row.cells).flatten();
                let cells = &mut rows[at].cells;
                let last = cells.len() - 1;
                cells[last].extend(lines);
                cells.push(vec![piece]);
            }
            None => rows.push(Row { cells: vec![vec![piece]] }),
        }
    }
    join_wrapped(rows.into_iter().flat_map(unstack).collect(), rules)
}

/// The same where it is known which pieces share a line.
pub fn of_lines(lines: Vec<Vec<Piece>>) -> Vec<Row> {
    let row = |line: Vec<Piece>| Row { cells: line.into_iter().map(|piece| vec![piece]).collect() };
    join_wrapped(lines.into_iter().map(row).collect(), &[])
}

/// Several rows may be drawn column by column, and then pass for one. Figures under one another give that away.
fn unstack(row: Row) -> Vec<Row> {
    let height = row.cells[0].len();
    let is_level =
        |cell: &Cell| cell.len() == height && cell.iter().zip(&row.cells[0]).all(|(a, b)| a.is_level_with(b));
    let is_new = |piece: &Piece| piece.is_figure() && !piece.begins_in_the_middle();
    let has_figures = |cell: &Cell| {
        cell.iter().all(is_new) && !cell.windows(2).any(|pair| reads_on(&pair[0], &pair[1], 0.0))
    };
    let has_labels = !row.cells[0].iter().any(Piece::begins_in_the_middle);
    if height == 1
        || !has_labels
        || !row.cells.iter().all(is_level)
        || !row.cells[1..].iter().any(has_figures)
    {
        return vec![row];
    }
    let mut columns = Vec::from_iter(row.cells.into_iter().map(Vec::into_iter));
    (0..height)
        .map(|_| Row { cells: columns.iter_mut().map(|column| Vec::from_iter(column.next())).collect() })
        .collect()
}

/// The row that `piece` is the next cell of. The rows after it were only more lines of the cell before.
fn row_beside(rows: &[Row], piece: &Piece, page: Rect) -> Option<usize> {
    let is_left = |other: &Piece| other.angle == piece.angle && other.right < piece.left + 0.3 * piece.size;
    let mut found = None;
    for (at, row) in rows.iter().enumerate().rev().take(TALLEST_CELL) {
        let wraps = |next: &Row| next.first().is_under(row.last(), 1.8) && next.cells.len() == 1;
        if !row.cells[row.cells.len() - 1].iter().all(is_left) || !rows.get(at + 1).is_none_or(wraps) {
            break;
        }
        if row.bottom() < piece.y - 0.75 * piece.size {
            break;
        }
        // A cell that is centred beside a lower one starts above it.
        let reach = if row.cells.len() > 1 || at + 1 == rows.len() { 1.3 } else { 0.75 };
        if row.top() < piece.y + reach * piece.size {
            found = Some(at);
        }
        if row.cells.len() > 1 {
            break;
        }
    }
    let is_wide =
        |piece: &Piece| f64::from(piece.right - piece.left) > 0.27 * page.width().min(page.height());
    let starts_column = |row: &Row| {
        row.cells.len() == 1
            && (row.size() / piece.size - 1.0).abs() > 0.06
            && row.last().ems() > 12.0
            && is_wide(piece)
    };
    let is_page_column = |&at: &usize| {
        starts_column(&rows[at])
            || rows[at..].iter().filter(|row| is_wide(row.last())).count() > 2 && is_wide(piece)
    };
    found.filter(|at| !is_page_column(at))
}

/// Where a table was drawn line by line, the second line of a cell came after the first lines of all cells.
fn join_wrapped(rows: Vec<Row>, rules: &[Rect]) -> Vec<Row> {
    let pitches: Vec<f32> = (0..rows.len()).map(|at| row_pitch(&rows, at)).collect();
    let mut joined: Vec<Row> = Vec::with_capacity(rows.len());
    for (mut row, pitch) in rows.into_iter().zip(pitches) {
        if let Some(above) = joined.last_mut()
            && let Some(places) = continued_cells(above, &row, pitch, rules)
        {
            places.into_iter().zip(row.cells).for_each(|(at, cell)| above.cells[at].extend(cell));
            continue;
        }
        if let Some(above) = joined.last_mut().filter(|above| is_staggered(above, &row, rules)) {
            above.cells.extend(row.cells);
            continue;
        }
        // The figures may stand beside the last line of their label.
        while row.is_tabular()
            && row.cells[0].len() < 4
            && let Some(above) = joined.pop_if(|above| begins_label(above, &row, pitch, rules))
        {
            row.cells[0].splice(..0, above.cells.into_iter().flatten());
        }
        joined.push(row);
    }
    joined
}

/// The least distance between two full rows of the table near `at`, or 0.
fn row_pitch(rows: &[Row], at: usize) -> f32 {
    const NEAR: usize = 8;
    let near = &rows[at.saturating_sub(NEAR)..rows.len().min(at + NEAR)];
    let is_full = |row: &Row| row.cells.len() > 1 && !row.first().is_figure() && row.last().is_figure();
    let pairs = near
        .windows(2)
        .filter(|pair| pair.iter().all(is_full) && pair[0].first().is_in_line_with(pair[1].first()));
    pairs
        .map(|pair| pair[1].top() - pair[0].bottom())
        .filter(|&pitch| pitch > 0.0)
        .reduce(f32::min)
        .unwrap_or(0.0)
}

/// Whether `lower` reads on from `upper` inside one cell, by its words or by standing closer than rows do.
fn reads_on(upper: &Piece, lower: &Piece, row_pitch: f32) -> bool {
    const JOINING: [&str; 12] =
        ["and", "or", "of", "in", "to", "for", "with", "the", "at", "on", "by", "from"];
    let is_open = upper.text.ends_with([',', '/', '±', '(', '&', '=', '+'])
        || (upper.text.ends_with(['-', '–']) && upper.text.chars().count() > 1)
        || upper.text.matches('(').count() > upper.text.matches(')').count()
        || upper.text.rsplit(' ').next().is_some_and(|word| JOINING.contains(&word));
    // A heading inside a table stands further out than the labels under it.
    let is_outdented = lower.left < upper.left - 0.5 * lower.size && lower.right < upper.right;
    is_open || !is_outdented && (lower.begins_in_the_middle() || lower.y - upper.y < 0.9 * row_pitch)
}

fn is_ruled_off(upper: &Piece, lower: &Piece, rules: &[Rect]) -> bool {
    let [top, bottom, x] = [upper.y, lower.y - 0.5 * lower.size, lower.left + 1.0].map(f64::from);
    upper.angle == 0
        && rules.iter().any(|rule| top < rule.y0 && rule.y0 < bottom && rule.x0 <= x && x <= rule.x1)
}

/// For each cell of `row`, the cell of `above` that it continues, if all do.
fn continued_cells(above: &Row, row: &Row, pitch: f32, rules: &[Rect]) -> Option<Vec<usize>> {
    if !above.is_tabular() && (above.cells.len() == 1 || row.cells.len() == 1) {
        return None;
    }
    let last = |at: usize| &above.cells[at][above.cells[at].len() - 1];
    let place = |cell: &Cell| {
        let mut over = (0..above.cells.len())
            .filter(|&at| above.cells[at].iter().any(|it| it.is_in_line_with(&cell[0])));
        let at = over.next().filter(|_| over.next().is_none())?;
        let is_next_line = (0.5..if cell[0].text.starts_with(['(', '[']) { 1.8 } else { 1.5 })
            .contains(&((cell[0].y - last(at).y) / cell[0].size));
        let is_alike =
            (cell[0].size / last(at).size - 1.0).abs() < 0.1 && above.cells[at].len() < TALLEST_CELL;
        (is_next_line && is_alike && !is_ruled_off(last(at), &cell[0], rules)).then_some(at)
    };
    let places: Vec<usize> = row.cells.iter().map(place).collect::<Option<_>>()?;
    let goes_on = |(&at, cell): (&usize, &Cell)| reads_on(last(at), &cell[0], pitch);
    let cells = || places.iter().zip(&row.cells);
    // A new figure under a figure makes a new row, whatever its label is.
    let has_label = places[0] == 0;
    let is_amount = |text: &str| text.chars().all(|c| c.is_numeric() || "(),.".contains(c));
    // Several cells at once are a row that leaves out its label, however close it stands.
    let is_row = |at: usize, lower: &Piece| {
        places.len() > 2 && last(at).is_figure() && !reads_on(last(at), lower, 0.0)
    };
    let is_new = |(at, cell): (&usize, &Cell)| {
        !goes_on((at, cell)) || is_amount(&cell[0].text) && (has_label || is_row(*at, &cell[0]))
    };
    let has_new_figure = cells().any(|(at, cell)| *at > 0 && cell[0].is_figure() && is_new((at, cell)));
    let has_new_label = has_label && places.len() > 1 && !cells().take(1).all(goes_on);
    let is_full = places.len() == above.cells.len() && !cells().all(goes_on);
    let is_apart = places.windows(2).all(|pair| pair[0] < pair[1]);
    (is_apart && !has_new_figure && !has_new_label && !is_full && cells().any(goes_on)).then_some(places)
}

/// Whether `row` has only the last cells of `above`, set a little lower.
fn is_staggered(above: &Row, row: &Row, rules: &[Rect]) -> bool {
    let (upper, lower) = (above.last(), row.first());
    above.cells.len() > 2
        && upper.angle == lower.angle
        && upper.right < lower.left
        && (0.0..1.15).contains(&((lower.y - above.top()) / lower.size))
        && !is_ruled_off(upper, lower, rules)
}

/// Whether `above` is an earlier line of the label of `row`.
fn begins_label(above: &Row, row: &Row, pitch: f32, rules: &[Rect]) -> bool {
    let (upper, lower) = (above.last(), row.first());
    above.cells.len() == 1
        && lower.is_under(upper, 1.5)
        && upper.right < row.cells[1][0].left
        && !upper.text.ends_with(':')
        && reads_on(upper, lower, pitch)
        && !is_ruled_off(upper, lower, rules)
}
