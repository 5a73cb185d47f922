//! Finds the rows of an inner list that stand under the heading of another outer element than their own.

use hashbrown::{HashMap, HashSet};

use super::anchors::Anchor;
use super::lists::{Element, Leaf, List};
use super::outer_of;

/// A shorter figure turns up too often to be taken for a heading.
const SHORTEST_FIGURE: usize = 4;

/// The numbers of the leaves in doubt: those of each such row, and a heading that has no row of its own under it.
pub fn misfiled(outer: &List, inner: &List, anchors: &[Anchor]) -> Vec<usize> {
    let headings = headings(outer);
    let values: HashMap<usize, &Leaf> = headings.values().map(|&leaf| (leaf.value, leaf)).collect();
    let row_lines: HashSet<usize> = anchors.iter().map(|anchor| anchor.place.line).collect();
    let marks = values.values().flat_map(|leaf| leaf.places.iter().map(|place| (place.line, leaf.value)));
    let mut marks: Vec<(usize, usize)> = marks.filter(|(line, _)| !row_lines.contains(line)).collect();
    marks.sort_unstable();

    let rows = inner.iter().zip(anchors).filter_map(|(element, anchor)| {
        Some((element, *headings.get(outer_of(element.path))?, anchor.place.line))
    });
    let rows: Vec<(&Element, &Leaf, usize)> = rows.collect();
    // `None` where no heading stands on that side.
    let is_filed = |heading: &Leaf, line: usize, is_above: bool| {
        let (above, below) = marks.split_at(marks.partition_point(|mark| mark.0 < line));
        let (nearest, _) = if is_above { above.last() } else { below.first() }?;
        Some([line, *nearest].into_iter().any(|line| !heading.in_line(line).is_empty()))
    };
    let filed =
        |is_above| rows.iter().filter(|(_, own, line)| is_filed(own, *line, is_above) == Some(true)).count();
    // A subtotal or a signature follows its rows, the last of them too.
    let last = rows.iter().max_by_key(|(.., line)| line);
    let follows = last.is_some_and(|(_, own, line)| is_filed(own, *line, false) == Some(true));
    let is_above = !follows || filed(true) >= filed(false);

    let (mut in_doubt, mut has_own_row) = (Vec::new(), HashMap::<usize, bool>::new());
    for (element, heading, line) in rows {
        let Some(is_filed) = is_filed(heading, line, is_above) else { continue };
        *has_own_row.entry(heading.sought).or_default() |= is_filed;
        in_doubt.extend(element.leaves.iter().filter(|_| !is_filed).map(|leaf| leaf.sought));
    }
    in_doubt.extend(has_own_row.into_iter().filter(|&(_, has)| !has).map(|(heading, _)| heading));
    in_doubt
}

/// By each element's path, its leaf of the first field that has the most different values.
fn headings<'l, 'a>(list: &'l List<'a>) -> HashMap<&'a str, &'l Leaf<'a>> {
    let leaves = || list.iter().flat_map(|element| element.leaves.iter().map(|leaf| (element.path, leaf)));
    let may_head = |leaf: &Leaf| leaf.is_wordy || leaf.places[0].bytes.len() >= SHORTEST_FIGURE;
    let mut values: HashMap<&str, HashSet<usize>> = HashMap::new();
    for (_, leaf) in leaves().filter(|(_, leaf)| may_head(leaf)) {
        values.entry(leaf.field).or_default().insert(leaf.value);
    }
    let most = values.values().map(HashSet::len).max().filter(|&most| most > 1);
    let tells_most = |field: &&str| values.get(field).is_some_and(|values| Some(values.len()) == most);
    let field = leaves().map(|(_, leaf)| leaf.field).find(tells_most);
    leaves().filter(|(_, leaf)| Some(leaf.field) == field && may_head(leaf)).collect()
}
