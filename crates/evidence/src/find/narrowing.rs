//! Leaves out the places at which a name is only a part of another, as `Bolt` is in the row of `Bolt M6`.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::lines::Lines;
use super::lists::List;
use super::places::Place;

/// By field and value: the places that are left, where those are fewer but some.
pub fn narrowed<'a>(list: &List<'a>, lines: &Lines) -> HashMap<(&'a str, usize), Vec<Place>> {
    let mut fields: HashMap<&str, HashMap<usize, &[Place]>> = HashMap::new();
    for leaf in list.iter().flat_map(|element| &element.leaves).filter(|leaf| leaf.is_wordy) {
        fields.entry(leaf.field).or_default().insert(leaf.value, leaf.places);
    }
    let mut narrowed = HashMap::new();
    for (field, values) in fields {
        let inside_others = inside_others(values.values().copied().flatten().collect());
        for (value, places) in values {
            let cell = |place: &Place| lines.cell(place.line, place.bytes.start);
            let fills_cell = |place: &Place| lines.fills_cell(place.line, &place.bytes);
            let filled: HashSet<_> =
                places.iter().filter(|place| fills_cell(place)).filter_map(cell).collect();
            let is_part = |place: &Place| {
                inside_others.contains(&place.bytes)
                    || (cell(place).is_some_and(|cell| filled.contains(&cell)) && !fills_cell(place))
            };
            if places.iter().any(is_part) && !places.iter().all(is_part) {
                narrowed
                    .insert((field, value), places.iter().filter(|place| !is_part(place)).cloned().collect());
            }
        }
    }
    narrowed
}

/// The bytes of each place that lies inside a longer one.
fn inside_others(mut places: Vec<&Place>) -> HashSet<&std::ops::Range<usize>> {
    places.sort_by_key(|place| (place.bytes.start, Reverse(place.bytes.end)));
    places.dedup_by_key(|place| place.bytes.clone());
    let mut reached = 0;
    places.retain(|place| {
        let is_inside = place.bytes.end <= reached;
        reached = reached.max(place.bytes.end);
        is_inside
    });
    places.into_iter().map(|place| &place.bytes).collect()
}
