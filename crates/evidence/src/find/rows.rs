//! The part of a source that each element of a list may call its own, given where all of them stand.

use std::ops::Range;

use super::anchors::Anchor;
use super::lines::Lines;
use super::lists::Leaf;
use super::places::Place;

/// How many lines a row may go on for, below its anchor and above it.
const BELOW: usize = 40;
const ABOVE: usize = 4;
/// The last row may be as long as the longest of the others, or this long. A lone one has twice that.
const LAST_ROW: usize = 6;
/// How many lines a column may reach over.
const COLUMN: usize = 60;

/// Where a place is, seen from an element's anchor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// In its line, which no other element has.
    Line,
    /// In a line that several elements share, and before the next of them in that direction.
    Left,
    Right,
    Below,
    Above,
}

pub struct Rows<'a> {
    pub lines: &'a Lines<'a>,
    /// The places of all anchors, in order.
    anchors: Vec<&'a Place>,
    last_row: usize,
}

/// One element's surroundings.
pub struct Row<'a> {
    rows: &'a Rows<'a>,
    pub anchor: &'a Place,
    /// The anchors in its line, with its own.
    pub neighbours: &'a [&'a Place],
    /// The lines that go on with it.
    lines: Range<usize>,
    /// The lines that its column runs through.
    column: Range<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(lines: &'a Lines<'a>, anchors: &[Anchor<'a>]) -> Self {
        let mut anchors: Vec<&Place> = anchors.iter().map(|anchor| anchor.place).collect();
        anchors.sort_by_key(|place| place.bytes.start);
        anchors.dedup_by_key(|place| place.bytes.start);
        let longest = anchors.windows(2).map(|pair| pair[1].line - pair[0].line).max();
        Self { lines, anchors, last_row: longest.map_or(2 * LAST_ROW, |lines| lines.clamp(LAST_ROW, BELOW)) }
    }

    pub fn row(&'a self, anchor: &'a Place) -> Row<'a> {
        let (line, Range { start, end }) = (anchor.line, self.anchors_in(anchor.line));
        let previous = self.anchors[..start].last().map_or(0, |place| place.line + 1);
        let next = self.anchors.get(end).map(|place| place.line);
        let below = |most: usize, ends: &dyn Fn(usize) -> bool| {
            let limit = next.unwrap_or(self.lines.len()).min(line + 1 + most);
            (line + 1..limit).find(|&other| ends(other)).unwrap_or(limit)
        };
        let is_another_row = |other: usize| self.lines.look_alike(line, other);
        let top = previous.max(line.saturating_sub(ABOVE));
        let top = (top..line).rfind(|&other| is_another_row(other)).map_or(top, |other| other + 1);
        let bottom = below(next.map_or(self.last_row, |_| BELOW), &is_another_row);
        let neighbours = &self.anchors[start..end];
        Row {
            rows: self,
            anchor,
            neighbours,
            lines: if neighbours.len() > 1 { line..line + 1 } else { top..bottom },
            column: line.saturating_sub(COLUMN)..below(COLUMN, &|other| self.lines.share_label(line, other)),
        }
    }

    /// The row that starts last before a place, or in its line.
    pub fn row_over(&'a self, place: &Place) -> Option<Row<'a>> {
        self.anchors[..self.anchors_in(place.line).end].last().map(|anchor| self.row(anchor))
    }

    pub fn first(&'a self) -> Option<Row<'a>> {
        self.anchors.first().map(|anchor| self.row(anchor))
    }

    pub fn last(&self) -> Option<&Place> {
        self.anchors.last().copied()
    }

    fn anchors_in(&self, line: usize) -> Range<usize> {
        let before = |line: usize| self.anchors.partition_point(|place| place.line < line);
        before(line)..before(line + 1)
    }
}

impl Row<'_> {
    /// The places of a leaf that the row could hold, each with its side.
    pub fn reach<'p>(&self, leaf: &Leaf<'p>) -> Vec<(Side, &'p Place)> {
        let line = self.anchor.line;
        let number = self.neighbours.partition_point(|other| other.bytes.start < self.anchor.bytes.start);
        let from = self.neighbours[..number].last().map_or(0, |other| other.bytes.end);
        let to = self.neighbours.get(number + 1).map_or(usize::MAX, |other| other.bytes.start);
        let in_line = leaf.in_line(line);
        let in_line = in_line[in_line.partition_point(|place| place.bytes.start < from)..].iter();
        let in_line = in_line.take_while(|place| place.bytes.start < to).map(|place| {
            let is_own = self.neighbours.len() == 1 || place.bytes.start == self.anchor.bytes.start;
            let beside = if place.bytes.start < self.anchor.bytes.start { Side::Left } else { Side::Right };
            (if is_own { Side::Line } else { beside }, place)
        });
        let holds = |place: &&Place| self.lines.contains(&place.line) || self.is_in_column(place);
        let below =
            leaf.in_lines(line + 1..self.column.end.max(self.lines.end)).iter().take(COLUMN).filter(holds);
        let above = leaf.in_lines(self.column.start..line).iter().rev().take(COLUMN).filter(holds);
        let (below, above) =
            (below.map(|place| (Side::Below, place)), above.map(|place| (Side::Above, place)));
        in_line.take(COLUMN).chain(below).chain(above).collect()
    }

    /// Whether a place is straight above or below the anchor, as in a table whose elements are its columns.
    pub fn is_in_column(&self, place: &Place) -> bool {
        let column =
            |place: &Place| self.rows.lines.cell(place.line, place.bytes.start).map(|cell| cell.from_right);
        self.column.contains(&place.line)
            && column(place).is_some()
            && column(place) == column(self.anchor)
            && self.rows.anchors_in(place.line).is_empty()
    }

    pub fn goes_on_in(&self, line: usize) -> bool {
        self.lines.contains(&line)
    }
}
