//! Groups the rows of a page into blocks: a paragraph, a heading, the close rows of a table.

use std::collections::BTreeMap;
use std::ops::Range;

use hayro_interpret::kurbo::Rect;

use super::Page;
use super::piece::Piece;
use super::rows::Row;

/// A line of at least this many times its type's size is running text.
pub const LONG_LINE: f32 = 12.0;

/// How most of a document's running text is set.
#[derive(Clone, Copy)]
pub struct Body {
    pub size: f32,
    /// From one baseline to the next.
    pub pitch: f32,
    pub angle: i16,
}

impl Body {
    pub fn of(pages: &[Page]) -> Self {
        let rows = || pages.iter().flat_map(|page| &page.rows);
        let weight = |row: &Row| {
            row.last().text.len() * if row.is_tabular() || row.last().ems() < LONG_LINE { 1 } else { 20 }
        };
        let size = commonest(rows().map(|row| (row.size(), weight(row)))).unwrap_or(10.0);
        let pairs = pages.iter().flat_map(|page| page.rows.windows(2));
        let lines = pairs.filter(|pair| (pair[0].size() - size).abs() < 0.3 && !pair[0].is_tabular());
        let pitches = lines.map(|pair| (pair[1].top() - pair[0].bottom(), weight(&pair[0])));
        let pitch = commonest(pitches.filter(|&(pitch, _)| (0.8 * size..2.6 * size).contains(&pitch)));
        let angle = commonest(rows().map(|row| (row.first().angle.into(), weight(row))));
        Self { size, pitch: pitch.unwrap_or(1.2 * size), angle: angle.unwrap_or(0.0) as i16 }
    }

    pub fn is_smaller(self, size: f32) -> bool {
        size < 0.94 * self.size
    }
}

/// The value with the most weight, to a quarter of a point.
fn commonest(values: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights = BTreeMap::<i32, usize>::new();
    values.for_each(|(value, weight)| *weights.entry((value * 4.0).round() as i32).or_default() += weight);
    weights.into_iter().max_by_key(|&(_, weight)| weight).map(|(quarters, _)| quarters as f32 / 4.0)
}

#[derive(Clone, Debug)]
pub struct Block {
    pub rows: Range<usize>,
    /// On the page.
    pub bounds: Rect,
    pub size: f32,
    pub angle: i16,
    pub is_furniture: bool,
    /// Floats that follow one another are passed over together, or a quote could skip rows of a table.
    pub is_float: bool,
}

impl Page {
    pub fn rows_of(&self, block: &Block) -> &[Row] {
        &self.rows[block.rows.clone()]
    }

    pub fn first_of(&self, block: &Block) -> &Piece {
        self.rows[block.rows.start].first()
    }

    pub fn last_of(&self, block: &Block) -> &Piece {
        self.rows[block.rows.end - 1].last()
    }

    /// Whether a block could be a few words from the middle of a sentence. Such words are never furniture.
    pub fn is_mid_sentence(&self, block: &Block) -> bool {
        let first = self.first_of(block);
        let word = first.text.split([' ', ',']).next().unwrap_or_default();
        let is_word = word.chars().count() > 1 && word.chars().all(char::is_lowercase);
        let is_denial = ["no", "not", "never"].iter().any(|denial| first.text.eq_ignore_ascii_case(denial));
        is_denial
            || is_word
                && !first.begins_raised()
                && !self
                    .rows_of(block)
                    .iter()
                    .flat_map(Row::pieces)
                    .any(|piece| piece.text.contains(char::is_numeric))
    }
}

/// Whether a line is long and stops short of its sentence's end.
pub fn is_unfinished(line: &Piece) -> bool {
    let level =
        line.runs().filter(|run| run.1 == crate::scripts::Script::Level).last().map_or("", |run| run.0);
    let text = level.trim_end_matches([' ', '"', '”', '’', ')', ']']);
    line.ems() >= LONG_LINE && !text.ends_with(['.', ':', '!', '?', '。'])
}

pub fn divide(page: &mut Page, body: Body) {
    let goes_on = |upper: &Row, lower: &Row| {
        let (size, drop) = (upper.size(), lower.top() - upper.bottom());
        let pitch = if (size - body.size).abs() < 0.5 { 1.3 * body.pitch } else { 1.6 * size };
        let shares_width = lower.first().left < upper.last().right && upper.first().left < lower.last().right;
        upper.first().angle == lower.first().angle
            && (lower.size() / size - 1.0).abs() < 0.06
            && (0.0..pitch).contains(&drop)
            && shares_width
    };
    let mut start = 0;
    for rows in page.rows.chunk_by(goes_on) {
        let bounds = rows.iter().flat_map(Row::pieces).map(Piece::bounds).reduce(|a, b| a.union(b));
        page.blocks.push(Block {
            rows: start..start + rows.len(),
            bounds: bounds.unwrap_or_default(),
            size: rows[0].size(),
            angle: rows[0].first().angle,
            is_furniture: false,
            is_float: false,
        });
        start += rows.len();
    }
}
