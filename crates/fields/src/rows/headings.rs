//! Finds the rows of an inner list that stand under the heading of another outer element than their own.

use hashbrown::{HashMap, HashSet};

use super::anchors::Anchor;
use super::lists::{Element, Item, List, outer_of};
use crate::record::Step;

/// A shorter figure turns up too often to be taken for a heading.
const SHORTEST_FIGURE: usize = 4;

/// The numbers of the leaves in doubt: those of each such row, and a heading that has no row of its own under it.
pub fn misfiled(outer: &List, inner: &List, anchors: &[Anchor]) -> Vec<usize> {
    let headings = headings(outer);
    let values: HashMap<usize, &Item> = headings.values().map(|&item| (item.value, item)).collect();
    let row_units: HashSet<usize> = anchors.iter().map(|anchor| anchor.spot.unit).collect();
    let marks = values.values().flat_map(|item| item.spots.iter().map(|spot| (spot.unit, item.value)));
    let mut marks: Vec<(usize, usize)> = marks.filter(|(unit, _)| !row_units.contains(unit)).collect();
    marks.sort_unstable();

    let rows = inner.iter().zip(anchors).filter_map(|(element, anchor)| {
        Some((element, *headings.get(outer_of(element.path))?, anchor.spot.unit))
    });
    let rows: Vec<(&Element, &Item, usize)> = rows.collect();
    // `None` where no heading stands on that side.
    let is_filed = |heading: &Item, unit: usize, is_above: bool| {
        let (above, below) = marks.split_at(marks.partition_point(|mark| mark.0 < unit));
        let (nearest, _) = if is_above { above.last() } else { below.first() }?;
        Some([unit, *nearest].into_iter().any(|unit| !heading.in_unit(unit).is_empty()))
    };
    let filed =
        |is_above| rows.iter().filter(|(_, own, unit)| is_filed(own, *unit, is_above) == Some(true)).count();
    // A subtotal or a signature follows its rows, the last of them too.
    let last = rows.iter().max_by_key(|(.., unit)| unit);
    let follows = last.is_some_and(|(_, own, unit)| is_filed(own, *unit, false) == Some(true));
    let is_above = !follows || filed(true) >= filed(false);

    let (mut in_doubt, mut has_own_row) = (Vec::new(), HashMap::<usize, bool>::new());
    for (element, heading, unit) in rows {
        let Some(is_filed) = is_filed(heading, unit, is_above) else { continue };
        *has_own_row.entry(heading.leaf).or_default() |= is_filed;
        in_doubt.extend(element.items.iter().filter(|_| !is_filed).map(|item| item.leaf));
    }
    in_doubt.extend(has_own_row.into_iter().filter(|&(_, has)| !has).map(|(heading, _)| heading));
    in_doubt
}

/// By each element's path, its leaf of the first field that has the most different values.
fn headings<'l, 'a>(list: &'l List<'a>) -> HashMap<&'a [Step], &'l Item<'a>> {
    let items = || list.iter().flat_map(|element| element.items.iter().map(|item| (element.path, item)));
    let may_head = |item: &Item| item.is_wordy() || item.spots[0].place.bytes.len() >= SHORTEST_FIGURE;
    let mut values: HashMap<_, HashSet<usize>> = HashMap::new();
    for (_, item) in items().filter(|(_, item)| may_head(item)) {
        values.entry(item.field).or_default().insert(item.value);
    }
    let most = values.values().map(HashSet::len).max().filter(|&most| most > 1);
    let tells_most = |field: &usize| values.get(field).is_some_and(|values| Some(values.len()) == most);
    let field = items().map(|(_, item)| item.field).find(tells_most);
    items().filter(|(_, item)| Some(item.field) == field && may_head(item)).collect()
}
