//! Sorts the cells of a table that was drawn backwards, or in no order at all.

use super::blocks::LONG_LINE;
use super::piece::Piece;

/// Pieces that were drawn one under another: the lines of a cell, a column or a paragraph.
type Stack = Vec<Piece>;

pub fn gather(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut stacks: Vec<Stack> = Vec::new();
    for piece in pieces {
        match stacks.last_mut() {
            Some(stack) if piece.is_under(&stack[stack.len() - 1], 1.5) => stack.push(piece),
            _ => stacks.push(vec![piece]),
        }
    }
    let may_be_cell = |stack: &Stack| {
        let widest = if stack.len() <= 3 { 2.0 * LONG_LINE } else { LONG_LINE };
        stack.len() <= 8 && stack.iter().all(|line| line.ems() < widest)
    };
    for run in stacks.chunk_by_mut(|a, b| may_be_cell(a) && may_be_cell(b) && a[0].angle == b[0].angle) {
        let backwards: Vec<usize> = (1..run.len()).filter(|&at| goes_back(&run[at - 1], &run[at])).collect();
        for table in backwards.chunk_by(|a, b| b - a <= 3).filter(|steps| steps.len() > 3) {
            let cells = &mut run[table[0] - 1..=table[table.len() - 1]];
            let figures = cells.iter().filter(|cell| cell[0].is_figure()).count();
            if 2 * table.len() > cells.len() && 3 * figures > cells.len() {
                sort(cells);
            }
        }
    }
    stacks.into_iter().flatten().collect()
}

/// Whether `next` lies above `last`, or to its left.
fn goes_back(last: &Stack, next: &Stack) -> bool {
    let is_lower = next[0].y > last[0].y + 0.5 * last[0].size;
    let is_higher = next[next.len() - 1].y < last[0].y - 0.5 * last[0].size;
    !is_lower && (is_higher || next[0].left < last[0].left)
}

/// Cells that share some of the page's height are a row.
fn sort(cells: &mut [Stack]) {
    cells.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    let mut rest = cells;
    while let Some(first) = rest.first() {
        let mut bottom = first[0].y;
        let is_in_row = |cell: &&Stack| {
            let is_in_row = cell[0].y <= bottom + 0.5 * cell[0].size;
            bottom = bottom.max(cell[cell.len() - 1].y);
            is_in_row
        };
        let row;
        let length = rest.iter().take_while(is_in_row).count().max(1);
        (row, rest) = rest.split_at_mut(length);
        row.sort_by(|a, b| a[0].left.total_cmp(&b[0].left));
    }
}
