//! Looks for values that have no quote, and tells whether the leaves of a list's element stand together.
//!
//! `places` finds each value in any spelling. `lines` cuts the source into rows and sentences, and `anchors`
//! gives each element one of them. From there `rows` tells how far each element reaches, `together` which
//! leaves are within that reach, and `headings` whether an inner list stands under its own outer element.

mod anchors;
mod figures;
mod headings;
mod lines;
mod lists;
mod narrowing;
mod places;
mod rows;
#[cfg(test)]
mod tests;
mod together;

use strum::IntoStaticStr;

use self::lines::Lines;
use self::lists::{Leaf, element_of, list_of, lists};
use self::places::{Place, Places};
use crate::quote::QuoteMatch;
use crate::readings::Reading;
use crate::span::{CodePoints, narrow};

/// A value to look for.
#[derive(Clone, Copy, Debug)]
pub struct Sought<'a> {
    /// The value as it was claimed.
    pub value: &'a str,
    /// Other texts that would stand for it.
    pub spellings: &'a [String],
    /// Its JSON Pointer in its record, or nothing.
    pub path: &'a str,
}

/// How a leaf of a list's element stands to the element's other leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum RowMatch {
    /// With them, in their row or passage.
    Own,
    /// Somewhere else, or in a part of the row where the other elements do not have it.
    Apart,
    /// Only in the rows of other elements.
    Other,
}

/// Where a value was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Located {
    /// The place, as if it had been quoted. Another spelling of a number or a date is `Normalized`.
    pub found: QuoteMatch,
    /// For a leaf of a list's element, whether that place is the element's.
    pub row: Option<RowMatch>,
}

/// Looks for the values of several records in one source. No record's result depends on another's.
///
/// `orders` are the ways in which the source may write a date such as `03/04/18`. Without any, all are tried.
/// A place only says where to read: [`find_value`](crate::find_value) tells what speaks against it.
///
/// ```
/// use groundrules_evidence::{RowMatch, Sought, locate_values};
///
/// let leaves = [("/0/name", "Hammer"), ("/0/price", "35"), ("/1/name", "Saw"), ("/1/price", "35")];
/// let record = leaves.map(|(path, value)| Sought { value, spellings: &[], path });
/// let found = locate_values("Hammer\t$20.00\nSaw\t$35.00", &[&record], &[]);
///
/// assert_eq!(found[1].unwrap().row, Some(RowMatch::Other));
/// assert_eq!(found[3].unwrap().row, Some(RowMatch::Own));
/// ```
pub fn locate_values(source: &str, records: &[&[Sought]], orders: &[Reading]) -> Vec<Option<Located>> {
    let (lines, code_points) = (Lines::new(source), CodePoints::new(source));
    let (places, numbers) = Places::find(source, &lines, records.iter().copied().flatten(), orders);
    let mut located = Vec::with_capacity(numbers.len());
    for record in records {
        let values = &numbers[located.len()..][..record.len()];
        let in_rows = rows_of(record, values, &places, &lines);
        located.extend(values.iter().zip(in_rows).map(|(&value, in_row)| {
            let place = in_row.as_ref().map(|(_, place)| place).or_else(|| places.best(value))?;
            let count = narrow(places.of(value).len());
            let found = QuoteMatch { level: place.level, span: Some(code_points.span(&place.bytes)), count };
            Some(Located { found, row: in_row.map(|(row, _)| row) })
        }));
    }
    located
}

/// For each leaf of a record that is in a list and was found: how it stands, and where.
fn rows_of<'a>(
    record: &[Sought<'a>],
    values: &[usize],
    places: &'a Places,
    lines: &Lines,
) -> Vec<Option<(RowMatch, Place)>> {
    let leaves = record.iter().zip(values).enumerate().filter_map(|(sought, (leaf, &value))| {
        let (element, field) = element_of(leaf.path).filter(|_| !places.of(value).is_empty())?;
        Some((
            element,
            Leaf { sought, field, value, places: places.of(value), is_wordy: places.is_wordy(value) },
        ))
    });
    let (lists, mut in_rows, mut misfiled) = (lists(leaves), vec![None; record.len()], Vec::new());
    for (path, list) in &lists {
        let (narrowed, mut list) = (narrowing::narrowed(list, lines), list.clone());
        for leaf in list.iter_mut().flat_map(|element| &mut element.leaves) {
            leaf.places = narrowed.get(&(leaf.field, leaf.value)).map_or(leaf.places, Vec::as_slice);
        }
        let anchors = anchors::anchors(&list);
        for (sought, row, place) in together::together(&list, &anchors, lines, places) {
            in_rows[sought] = Some((row, place.clone()));
        }
        if let Some(outer) = lists.get(&list_of(outer_of(&path.replace('*', "0")))) {
            misfiled.extend(headings::misfiled(outer, &list, &anchors));
        }
    }
    for sought in misfiled {
        if let Some((row @ RowMatch::Own, _)) = &mut in_rows[sought] {
            *row = RowMatch::Apart;
        }
    }
    in_rows
}

/// The path of the element that holds the list of this one, or nothing.
fn outer_of(element: &str) -> &str {
    element_of(element).map_or("", |(outer, _)| outer)
}
