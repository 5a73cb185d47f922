//! Tells of each leaf of a list whether it stands in its element's row.
//!
//! A line between two anchors could belong to either, and a figure in a row could be of any of its columns.
//! So the elements vote: a leaf counts where the others have that field too.

use hashbrown::{HashMap, HashSet};

use super::RowMatch;
use super::anchors::Anchor;
use super::lines::{Cell, Lines};
use super::lists::{Element, Leaf, List};
use super::places::{Place, Places};
use super::rows::{Row, Rows, Side};

/// This many elements with a field below their line show that rows go on, whatever the others do.
const SEVERAL: usize = 3;
/// A value with more places than this is not said to belong to other rows alone.
const MOST_PLACES: usize = 64;

/// What an element's field may vote for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vote {
    Found,
    InSharedLine,
    Side(Side),
    LinesBelow(usize),
    Cell(Cell),
    /// The anchor at this offset has the field on this side.
    At(usize, Side),
    /// An element in this line gives this value.
    Gives(usize, usize),
    /// Some element's value stands above the first row.
    Leads,
}

struct Votes<'a> {
    rows: &'a Rows<'a>,
    counts: HashMap<(&'a str, Vote), usize>,
}

/// For each leaf: its number, how it stands, and the place to show.
pub fn together<'a>(
    list: &List<'a>,
    anchors: &[Anchor<'a>],
    lines: &Lines,
    places: &Places,
) -> Vec<(usize, RowMatch, &'a Place)> {
    let rows = Rows::new(lines, anchors);
    let own_rows: Vec<Row> = anchors.iter().map(|anchor| rows.row(anchor.place)).collect();
    let mut votes = Votes { rows: &rows, counts: HashMap::new() };
    let elements = || list.iter().zip(&own_rows).zip(anchors);
    for ((element, row), _) in elements().filter(|(_, anchor)| !anchor.is_repeat) {
        votes.add(element, row);
    }
    let mut standings = Vec::new();
    for ((element, row), anchor) in elements() {
        for leaf in &element.leaves {
            let (standing, place) =
                match places.plainest(leaf.value, votes.own_places(leaf, element, row).into_iter()) {
                    Some(place) if anchor.is_repeat => (RowMatch::Apart, place),
                    Some(place) => (RowMatch::Own, place),
                    None if votes.is_in_other_rows(leaf, row) => (RowMatch::Other, &leaf.places[0]),
                    None => (RowMatch::Apart, nearest(leaf, row.anchor)),
                };
            standings.push((leaf.sought, standing, place));
        }
    }
    standings
}

impl<'a> Votes<'a> {
    fn add(&mut self, element: &Element<'a>, row: &Row) {
        let (line, first) = (row.anchor.line, self.rows.first());
        let mut votes = HashSet::new();
        for leaf in &element.leaves {
            let mut vote = |vote: Vote| _ = votes.insert((leaf.field, vote));
            vote(Vote::Found);
            vote(Vote::Gives(line, leaf.value));
            if row.neighbours.len() > 1 {
                vote(Vote::InSharedLine);
            }
            if first.iter().flat_map(|first| first.reach(leaf)).any(|(side, _)| side == Side::Above) {
                vote(Vote::Leads);
            }
            for (side, place) in row.reach(leaf) {
                vote(Vote::Side(side));
                vote(Vote::At(row.anchor.bytes.start, side));
                match (side, self.cell(place)) {
                    (Side::Below, _) => vote(Vote::LinesBelow(place.line - line)),
                    (Side::Line, Some(cell)) => vote(Vote::Cell(cell)),
                    _ => {}
                }
            }
        }
        votes.into_iter().for_each(|vote| *self.counts.entry(vote).or_default() += 1);
    }

    fn count(&self, leaf: &Leaf, vote: Vote) -> usize {
        self.counts.get(&(leaf.field, vote)).copied().unwrap_or(0)
    }

    fn cell(&self, place: &Place) -> Option<Cell> {
        self.rows.lines.cell(place.line, place.bytes.start)
    }

    fn own_places<'p>(&self, leaf: &Leaf<'p>, element: &Element, row: &Row) -> Vec<&'p Place> {
        let count = |vote: Vote| self.count(leaf, vote);
        let has_majority = |vote: Vote, of: Vote| 2 * count(vote) > count(of);
        let agrees =
            |anchor: Option<&Place>, side| anchor.is_some_and(|it| count(Vote::At(it.bytes.start, side)) > 0);
        let counts = |&(side, place): &(Side, &Place)| match side {
            Side::Line | Side::Left | Side::Right
                if is_any_unclaimed(
                    self.rows.lines.rivals_between(&row.anchor.bytes, &place.bytes),
                    element,
                ) =>
            {
                false
            }
            Side::Line => leaf.is_wordy || row.neighbours.len() > 1 || self.is_in_usual_cell(leaf, place),
            // Were each value taken from a neighbour, the element at one end would have none.
            Side::Left | Side::Right => {
                let end = if side == Side::Left { row.neighbours.first() } else { row.neighbours.last() };
                has_majority(Vote::Side(side), Vote::InSharedLine) && agrees(end.copied(), side)
            }
            Side::Above => {
                let is_told = leaf.is_wordy || row.is_in_column(place) || count(Vote::Found) > 1;
                let first = self.rows.first().map(|first| first.anchor);
                is_told && has_majority(Vote::Side(side), Vote::Found) && agrees(first, side)
            }
            Side::Below => {
                let step = Vote::LinesBelow(place.line - row.anchor.line);
                let is_usual = count(step) > 1 && has_majority(step, Vote::Found);
                let is_plain = leaf.is_wordy || is_usual || row.is_in_column(place);
                self.goes_below(leaf) && (is_plain || !self.has_nearer_figure(place, element, row))
            }
        };
        let own = row.reach(leaf).into_iter().filter(counts).map(|(_, place)| place);
        // What all elements of a line have in common may be said once, before them.
        let is_common = row.neighbours.len() > 1
            && count(Vote::Gives(row.anchor.line, leaf.value)) >= row.neighbours.len();
        let is_before = |place: &&Place| is_common && place.bytes.start < row.neighbours[0].bytes.start;
        own.chain(leaf.in_line(row.anchor.line).first().filter(is_before)).collect()
    }

    fn goes_below(&self, leaf: &Leaf) -> bool {
        let [below, in_line, all, leads] =
            [Vote::Side(Side::Below), Vote::Side(Side::Line), Vote::Found, Vote::Leads]
                .map(|it| self.count(leaf, it));
        // What follows the last row may be a total or a footer, so its own vote is not enough.
        let is_last_alone = |last: &Place| below == self.count(leaf, Vote::At(last.bytes.start, Side::Below));
        if all > 1 && self.rows.last().is_some_and(is_last_alone) {
            return false;
        }
        (2 * below > all && below > in_line) || (leads == 0 && (below > in_line || below >= SEVERAL))
    }

    /// False where as many rows of this width have the field in a cell in which this row has another figure.
    fn is_in_usual_cell(&self, leaf: &Leaf, place: &Place) -> bool {
        let Some(own) = self.cell(place) else { return true };
        let votes = |cell| self.count(leaf, Vote::Cell(cell));
        let has_value =
            |cell| leaf.in_line(place.line).iter().take(MOST_PLACES).any(|it| self.cell(it) == Some(cell));
        let mut cells = self.rows.lines.cells_with_figures(place.line).take(MOST_PLACES);
        cells.all(|cell| votes(cell) < votes(own).max(1) || (votes(cell) == votes(own) && has_value(cell)))
    }

    /// Whether a line like that of `place` comes earlier in the row, or a figure like it that no leaf accounts for.
    fn has_nearer_figure(&self, place: &Place, element: &Element, row: &Row) -> bool {
        let (lines, earlier) = (self.rows.lines, row.anchor.line..place.line);
        let (is_bare, mut between) = (lines.fills_cell(place.line, &place.bytes), earlier.clone());
        (between.any(|line| lines.look_alike(line, place.line)) && (!is_bare || self.cell(place).is_some()))
            || is_any_unclaimed(lines.figures_like(place.bytes.clone(), earlier), element)
    }

    fn is_in_other_rows(&self, leaf: &Leaf, own: &Row) -> bool {
        let is_in_other = |place: &Place| {
            self.rows.row_over(place).is_some_and(|row| {
                let holds =
                    row.anchor.line == place.line || (row.goes_on_in(place.line) && self.goes_below(leaf));
                row.anchor.line != own.anchor.line && holds
            })
        };
        leaf.places.len() <= MOST_PLACES && leaf.places.iter().all(is_in_other)
    }
}

fn nearest<'p>(leaf: &Leaf<'p>, anchor: &Place) -> &'p Place {
    let after = leaf.places.partition_point(|place| place.line < anchor.line);
    let neighbours = leaf.places[after.saturating_sub(1)..].iter().take(2);
    neighbours.min_by_key(|place| place.line.abs_diff(anchor.line)).unwrap_or(&leaf.places[0])
}

fn is_any_unclaimed(figures: impl IntoIterator<Item = usize>, element: &Element) -> bool {
    let has = |leaf: &Leaf, figure: usize| {
        let next = leaf.places.get(leaf.places.partition_point(|place| place.bytes.end <= figure));
        next.is_some_and(|place| place.bytes.contains(&figure))
    };
    figures.into_iter().any(|figure| !element.leaves.iter().any(|leaf| has(leaf, figure)))
}
