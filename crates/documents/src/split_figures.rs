//! Joins a figure to its signs where a table has them in cells of their own.

use crate::View;
use crate::map::{Map, Shown, StatedCell, range};

impl Map {
    /// Accounts set a currency, a bracket or a percent sign in a cell of its own, so that the digits stand in line.
    pub(crate) fn join_split_figures(&mut self, text: &str) {
        let shown =
            |cell: &StatedCell| View::new(text, self, range(cell.0), Vec::new()).text().trim().to_owned();
        let joint = |left: &str, right: &str| match (left, right) {
            (_, ")" | "%" | ")%" | "%)") if left.ends_with(|c: char| c.is_numeric() || c == ')') => {
                Some(Shown::Nothing)
            }
            ("(" | "$(" | "($", _) => Some(Shown::Nothing),
            ("$" | "£" | "€" | "¥" | "US$", _) if right.contains(char::is_numeric) => {
                Some(Shown::Char(' '))
            }
            _ => None,
        };
        let (mut edits, mut tables) = (Vec::new(), Vec::new());
        for table in &self.tables {
            let mut cells: Vec<StatedCell> = Vec::with_capacity(table.len());
            for (at, &cell) in table.iter().enumerate() {
                let is_sign = |cell: &StatedCell| {
                    range(cell.0).len() <= 16 && !text[range(cell.0)].starts_with(char::is_alphanumeric)
                };
                let left =
                    table[..at].last().filter(|left| left.1 < cell.1 && (is_sign(left) || is_sign(&cell)));
                match left.and_then(|left| joint(&shown(left), &shown(&cell))).zip(cells.last_mut()) {
                    Some((joint, last)) => {
                        edits.push(([last.0[1], cell.0[0]], joint));
                        (last.0[1], last.2[0]) =
                            (cell.0[1], cell.1.saturating_add(cell.2[0]).saturating_sub(last.1));
                    }
                    None => cells.push(cell),
                }
            }
            tables.push(cells);
        }
        self.joined_tables = tables;
        self.markup.splice(..0, edits);
        self.sort_markup();
    }
}
