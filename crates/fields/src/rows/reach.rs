//! How far the row of an element goes on, above its anchor and below it.

use std::ops::Range;

use documents::Role;

use super::anchors::Anchor;
use super::layout::is_figure;
use crate::survey::Survey;

/// How many units a row may go on for.
const BELOW: usize = 40;
const ABOVE: usize = 4;
/// The last row may be as long as the longest of the others, or this long.
const LAST_ROW: usize = 6;

/// By element. An outer element reaches over the rows of its inner list.
pub fn reaches(survey: &Survey, anchors: &[Anchor], is_outer: bool) -> Vec<Range<usize>> {
    let mut units = Vec::from_iter(anchors.iter().map(|anchor| anchor.spot.unit));
    units.sort_unstable();
    units.dedup();
    let longest = units.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(2 * LAST_ROW).max(LAST_ROW);
    let reach = |anchor: &Anchor| {
        let (own, at) = (anchor.spot.unit, units.partition_point(|&unit| unit < anchor.spot.unit));
        let free = units[..at].last().map_or(0, |last| last + 1)
            ..units.get(at + 1).copied().unwrap_or(survey.layout().units.len());
        if let Some(element) = in_xml(survey, anchor, &free) {
            return element;
        }
        let limit = if is_outer {
            usize::MAX
        } else if at + 1 == units.len() {
            longest.min(BELOW)
        } else {
            BELOW
        };
        let mut looks = Vec::new();
        let goes_on = |&unit: &usize| {
            let look = survey.layout().units[unit].look.filter(|_| !is_outer && !is_aside(survey, unit));
            let is_repeat = look.is_some_and(|look| looks.contains(&look));
            looks.extend(look);
            is_aside(survey, unit)
                || !are_alike(survey, own, unit)
                    && !is_repeat
                    && (is_outer || total_label(survey, unit).is_none())
        };
        let below = (own + 1..free.end).take(limit).take_while(goes_on).count();
        let above =
            (free.start..own).rev().take(ABOVE).take_while(|&unit| !are_alike(survey, own, unit)).count();
        own - above..own + 1 + below
    };
    anchors.iter().map(reach).collect()
}

/// The units of the outermost element that has the anchor and no other.
fn in_xml(survey: &Survey, anchor: &Anchor, free: &Range<usize>) -> Option<Range<usize>> {
    let (layout, own) = (survey.layout(), anchor.spot.unit);
    let elements = survey
        .structure
        .elements_at(anchor.spot.place.bytes.start)
        .map(|(bytes, _)| layout.unit_at(bytes.start)..layout.unit_at(bytes.end - 1) + 1);
    let is_its_own = |units: &Range<usize>| {
        free.start <= units.start
            && units.end <= free.end
            && units.len() <= 2 * BELOW
            && units.len() < layout.units.len()
    };
    // The siblings that were left out have an anchor's look too, and as deep down.
    let depth = |unit: usize| {
        survey
            .structure
            .elements_at(layout.units[unit].bytes.start)
            .take(2)
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
    };
    let has_sibling = |units: &Range<usize>| {
        units.clone().any(|unit| {
            unit != own && layout.units[unit].look == layout.units[own].look && depth(unit) == depth(own)
        })
    };
    elements
        .take_while(|units| is_its_own(units) && !has_sibling(units))
        .last()
        .filter(|units| units.len() > 1)
}

/// A row may go on past a running head.
fn is_aside(survey: &Survey, unit: usize) -> bool {
    survey.structure.lines()[survey.layout().units[unit].line].role == Role::Furniture
}

/// Whether `other` could be the row of another element.
pub fn are_alike(survey: &Survey, own: usize, other: usize) -> bool {
    let (structure, units) = (survey.structure, &survey.layout().units);
    let [first, second] = [own, other].map(|unit| &structure.lines()[units[unit].line]);
    let figures =
        |line: &documents::Line| line.cells.iter().filter(|&&cell| is_figure(structure.words(cell))).count();
    let is_next_row = units[own].has_cells
        && units[other].has_cells
        && first.table.is_some()
        && first.table == second.table
        && 3 * second.cells.len() >= 2 * first.cells.len()
        && figures(first).min(1) == figures(second).min(1)
        && structure.are_in_line(first.cells[0], second.cells[0])
        && is_figure(structure.words(first.cells[0])) == is_figure(structure.words(second.cells[0]))
        && !structure.words(first.cells[0]).ends_with(':')
        && second.role == Role::Row;
    is_next_row || units[own].look.is_some() && units[own].look == units[other].look
}

/// The label of a unit that is the row of a total.
pub fn total_label<'a>(survey: &Survey<'a>, unit: usize) -> Option<&'a str> {
    let (structure, unit) = (survey.structure, &survey.layout().units[unit]);
    let cells = &structure.lines()[unit.line].cells;
    let words = cells
        .iter()
        .map(|&cell| structure.words(cell))
        .find(|words| !is_figure(words))
        .filter(|words| words.len() < 60)?;
    let has_figure = cells.iter().any(|&cell| structure.words(cell).contains(char::is_numeric));
    // In `01⇥Total miles⇥500` the total is one of the things that are listed.
    let is_first = structure.words(cells[0]) == words;
    Some(words).filter(|words| {
        has_figure && is_first && survey.vocabulary.is_total(&survey.vocabulary.lexicon.words(words))
    })
}
