//! Finds a quote that a model has put together from a table: a cell with the labels of its row and its column.

use std::ops::Range;

use documents::Structure;
use evidence::plain;

const MOST_CELLS: usize = 64;
const MOST_PARTS: usize = 200;

/// What a part of the quote is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// A cell of the row, by its place in it.
    Cell(usize),
    /// The header of some of those cells.
    Header(usize),
    /// A section, a cell that spans the row, or the caption.
    Above,
}

/// The cell at one of `places` that `quote` has with nothing but its labels and other cells of its row.
///
/// ```
/// use documents::{Map, Structure, View};
/// use groundrules_fields::quoted_cell;
///
/// let (text, map) = ("Arm\tEvents\tPatients\nDrug\t7\t118", Map::default());
/// let view = View::shown(text, &map);
/// let cell = |quote| quoted_cell(&Structure::of(&view, &map), quote, [27..30].into_iter());
/// assert_eq!(cell("Drug, Patients: 118"), Some(27..30));
/// assert_eq!(cell("Drug, Events: 118"), None);
/// ```
pub fn quoted_cell(
    structure: &Structure,
    quote: &str,
    places: impl Iterator<Item = Range<usize>>,
) -> Option<Range<usize>> {
    let quote = plain(&quote.replace("<br>", " ").replace("\\", ""));
    let mut cells = places.filter_map(|place| structure.cell_at(place.start)).take(MOST_CELLS);
    cells
        .find(|&cell| is_quoted(structure, &quote, cell) == Some(true))
        .map(|cell| structure.cells()[cell].bytes.clone())
}

fn is_quoted(structure: &Structure, quote: &str, cell: usize) -> Option<bool> {
    let number = structure.cells()[cell].line;
    let line = &structure.lines()[number];
    let table = &structure.tables()[line.table?];
    let row = &line.cells[..line.cells.len().min(MOST_CELLS)];
    let sections = std::iter::successors(line.heading, |&line| structure.lines()[line].heading).take(2);
    let above = sections
        .chain(table.caption.iter().copied().take(2))
        .map(|line| structure.lines()[line].cells[0])
        .chain(structure.cells_spanning(number));
    let headers =
        row.iter().flat_map(|&cell| structure.headers(cell)).map(|header| (header, Part::Header(header)));
    let parts = row
        .iter()
        .enumerate()
        .map(|(at, &cell)| (cell, Part::Cell(at)))
        .chain(headers)
        .chain(above.map(|cell| (cell, Part::Above)));
    let parts =
        Vec::from_iter(parts.map(|(cell, part)| (plain(structure.words(cell).trim_end_matches(':')), part)));

    let is_joint = |c: char| c.is_whitespace() || "|,;:=>-/()[]".contains(c);
    let (mut rest, mut used, mut next) = (quote.trim_end_matches('.'), Vec::new(), 0);
    while !rest.is_empty() && used.len() < MOST_PARTS {
        let is_whole = |words: &str| {
            let Some((after, last)) = rest.strip_prefix(words).zip(words.chars().next_back()) else {
                return false;
            };
            let goes_on = after.strip_prefix(['.', ',']).filter(|_| last.is_numeric()).unwrap_or(after);
            !goes_on.starts_with(|c: char| {
                c.is_numeric() && last.is_numeric()
                    || goes_on.len() == after.len() && c.is_alphabetic() && last.is_alphabetic()
            })
        };
        // Of two cells with the same words, the next in the row is meant.
        let rank = |(words, part): &&(String, Part)| {
            (words.len(), if let Part::Cell(at) = part { (*at >= next, usize::MAX - at) } else { (false, 0) })
        };
        match parts.iter().filter(|(words, _)| is_whole(words)).max_by_key(rank) {
            Some((words, part)) => {
                next = if let Part::Cell(at) = part { at + 1 } else { next };
                used.push(*part);
                rest = &rest[words.len()..];
            }
            None => rest = rest.strip_prefix(is_joint)?,
        }
    }
    used.dedup();
    let cell_of = |part: &Part| if let Part::Cell(at) = part { Some(*at) } else { None };
    let heads = |header: usize, at: usize| structure.headers(row[at]).any(|own| own == header);
    // A header goes with the next cell that is not the row's label, or else with the last one.
    let is_placed = |(index, part): (usize, &Part)| {
        let Part::Header(header) = *part else { return true };
        let mut later = used[index..].iter().filter_map(cell_of).filter(|&at| at > 0 || heads(header, 0));
        later
            .next()
            .or_else(|| used[..index].iter().rev().find_map(cell_of))
            .is_some_and(|at| heads(header, at))
    };
    let cells = Vec::from_iter(used.iter().filter_map(cell_of));
    // A cell without its header must follow its neighbour, or it could be of any column.
    let is_told = |(index, &at): (usize, &usize)| {
        let has_header = used.iter().any(|part| matches!(*part, Part::Header(header) if heads(header, at)));
        at == 0 || has_header || cells[..index].last() == Some(&(at - 1))
    };
    let own = row.iter().position(|&other| other == cell)?;
    Some(
        rest.is_empty()
            && used.len() > 1
            && cells.contains(&own)
            && used.iter().enumerate().all(is_placed)
            && cells.iter().enumerate().all(is_told),
    )
}
