//! Gives each element of a list its row, and each of its leaves a place in it.
//!
//! `layout` cuts the document into rows and sentences, and `anchors` gives each element one of them. `reach` tells how
//! far its row goes on, and `belonging` whether a place is of that row, by its `columns`, its `clauses` and the lines
//! `outside` it. `headings` checks that an inner list stands under its own outer element, and `left_out` finds the rows
//! that no element has.

mod anchors;
mod belonging;
mod clauses;
mod columns;
mod headings;
mod layout;
mod left_out;
mod lists;
mod outside;
mod reach;

use std::collections::BTreeMap;

use evidence::{Place, Shape, shape};
use hashbrown::{HashMap, HashSet};

use self::belonging::Rows;
pub use self::layout::Layout;
pub use self::lists::element_of;
use self::lists::{Element, Item, List, Spot, list_of, outer_of};
use crate::record::{Record, Step};
use crate::standing::{Found, RowMatch};
use crate::survey::Survey;

/// Fills in all that is found of the leaves in lists. `values` has the number of each leaf's value among `places`.
pub fn place(
    survey: &Survey,
    record: &Record,
    values: &[Option<usize>],
    places: &[Vec<Place>],
    found: &mut Found,
) {
    let in_lists = || record.leaves.iter().zip(values).filter(|(leaf, _)| element_of(leaf.path).is_some());
    let mut spots = HashMap::new();
    for (leaf, &value) in in_lists().filter_map(|(leaf, value)| Some((leaf, value.as_ref()?))) {
        spots.entry(value).or_insert_with(|| spots_of(survey, &places[value], shape(leaf.value)));
    }
    let lists = lists(record, values, &spots);
    let (mut all_rows, mut misfiled) = (Vec::new(), Vec::new());
    for (path, list) in &lists {
        let is_outer = lists.keys().any(|inner| list_of(outer_of(inner)) == *path);
        let rows = Rows::of(survey, record, list, is_outer);
        rows.place_all(found);
        if let Some(outer) = lists.get(&list_of(outer_of(path))) {
            misfiled.extend(headings::misfiled(outer, list, &rows.anchors));
        }
        all_rows.extend((!is_outer).then_some(rows));
    }
    for leaf in misfiled {
        if let Some(row @ RowMatch::Own) =
            found.leaves[leaf].as_mut().and_then(|(_, standing)| standing.row.as_mut())
        {
            *row = RowMatch::Apart;
        }
    }
    if !all_rows.is_empty() {
        let taken = found.leaves.iter().flatten().filter(|(_, standing)| standing.row == Some(RowMatch::Own));
        let mut taken: HashSet<usize> =
            taken.map(|(place, _)| survey.layout().unit_at(place.bytes.start)).collect();
        taken.extend(all_rows.iter().flat_map(|rows| &rows.anchors).map(|anchor| anchor.spot.unit));
        let mut left_out =
            Vec::from_iter(all_rows.iter().flat_map(|rows| left_out::of(rows, found, &mut taken)));
        left_out.sort_by_key(|(unit, _)| *unit);
        found.left_out = left_out.into_iter().map(|(_, row)| row).collect();
    }
}

fn spots_of<'p>(survey: &Survey, places: &'p [Place], shape: Shape) -> (Shape, Vec<Spot<'p>>) {
    let (structure, text) = (survey.structure, survey.structure.text());
    let spot = |place: &'p Place| {
        let cell = structure.cell_at(place.bytes.start)?;
        let bytes = &structure.cells()[cell].bytes;
        let rest = [bytes.start..place.bytes.start, place.bytes.end..bytes.end]
            .map(|rest| text.get(rest).unwrap_or_default());
        let fills_cell = rest.iter().all(|rest| rest.len() < 8 && !rest.contains(char::is_alphanumeric));
        Some(Spot { place, unit: survey.layout().unit_at(place.bytes.start), cell, fills_cell })
    };
    let mut spots = Vec::from_iter(places.iter().filter_map(spot));
    // Where `Bolt` has a cell to itself, the `Bolt M6` in the same column is another thing.
    let column = |spot: &Spot| {
        (
            structure.lines()[structure.cells()[spot.cell].line].table,
            structure.cells()[spot.cell].columns.start,
        )
    };
    let filled: HashSet<_> = spots
        .iter()
        .filter(|spot| spot.fills_cell && shape == Shape::Words)
        .map(column)
        .filter(|column| column.0.is_some())
        .collect();
    spots.retain(|spot| spot.fills_cell || !filled.contains(&column(spot)));
    spots.sort_by_key(|spot| spot.unit);
    (shape, spots)
}

/// Only the elements that have a value in the source.
fn lists<'a>(
    record: &'a Record,
    values: &[Option<usize>],
    spots: &'a HashMap<usize, (Shape, Vec<Spot<'a>>)>,
) -> BTreeMap<Vec<Step>, List<'a>> {
    let (mut elements, mut numbers, mut fields) = (List::new(), HashMap::new(), HashMap::new());
    for (at, leaf) in record.leaves.iter().enumerate() {
        let Some((path, field)) = element_of(leaf.path) else { continue };
        let number = *numbers.entry(path).or_insert_with(|| {
            elements.push(Element { path, ..Element::default() });
            elements.len() - 1
        });
        let (element, next) = (&mut elements[number], fields.len());
        match values[at].map(|value| (value, &spots[&value])) {
            Some((_, (shape, spots))) if spots.is_empty() => element.lacks_name |= *shape == Shape::Words,
            Some((value, &(shape, ref spots))) => element.items.push(Item {
                leaf: at,
                field: *fields.entry(field).or_insert(next),
                value,
                shape,
                spots,
            }),
            None => element.booleans.push(at),
        }
    }
    for (at, blank) in record.blanks.iter().enumerate() {
        let number = element_of(blank.path).and_then(|(path, _)| numbers.get(path));
        number.into_iter().for_each(|&number| elements[number].blanks.push(at));
    }
    let mut lists: BTreeMap<_, List> = BTreeMap::new();
    elements
        .into_iter()
        .filter(|element| !element.items.is_empty())
        .for_each(|element| lists.entry(list_of(element.path)).or_default().push(element));
    lists
}
