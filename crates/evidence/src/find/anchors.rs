//! Finds the line of each element of a list: of those that hold one of its names, the one with most of its leaves.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::lists::{Element, Leaf, List};
use super::places::Place;

/// How many of an element's rarest leaves suggest lines, and how many lines each.
const SUGGESTING_LEAVES: usize = 4;
const SUGGESTIONS: usize = 128;
/// A leaf within this many lines counts a little, since a row may take several.
const NEARBY: usize = 3;
/// More than a few leaves nearby count, and less than one in the line.
const FIRST_NAME: usize = 7;

/// Where an element stands: the place of the leaf that tells it best from the others.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub place: &'a Place,
    /// Whether an earlier element stands at the very same place.
    pub is_repeat: bool,
}

/// How many elements give a field a value.
type Givers<'a> = HashMap<(&'a str, usize), usize>;

/// By element. Of lines that are equally good, each takes the first free one after the element before it.
pub fn anchors<'a>(list: &List<'a>) -> Vec<Anchor<'a>> {
    let mut givers = Givers::new();
    for leaf in list.iter().flat_map(|element| &element.leaves) {
        *givers.entry((leaf.field, leaf.value)).or_default() += 1;
    }
    let (mut taken, mut last) = (HashSet::new(), 0);
    let anchor = |element: &Element<'a>| {
        let mut leaves: Vec<&Leaf<'a>> = element.leaves.iter().collect();
        let is_own = |leaf: &Leaf| givers[&(leaf.field, leaf.value)] == 1;
        let rank = |leaf: &Leaf| (leaf.is_wordy, leaf.is_wordy && is_own(leaf));
        let best_rank = leaves.iter().map(|leaf| rank(leaf)).max();
        let names: Vec<&Leaf> = leaves.iter().copied().filter(|leaf| Some(rank(leaf)) == best_rank).collect();
        leaves.sort_by_key(|leaf| Reverse((is_own(leaf), leaf.is_wordy)));
        let pivot =
            |line: usize| leaves.iter().find_map(|leaf| Some((leaf.value, leaf.in_line(line).first()?)));
        let is_free = |line: usize| pivot(line).is_some_and(|(value, _)| !taken.contains(&(line, value)));

        let mut best = None;
        for line in suggestions(element, &names, last) {
            let (score, is_whole) = score(element, line);
            // Where an element is torn between two lines, it is the row of its first name.
            let score = score + FIRST_NAME * usize::from(!names[0].in_line(line).is_empty());
            let merit = (score, is_free(line), line >= last, Reverse(line));
            best = best.max(Some(merit));
            if is_whole && merit.1 {
                break;
            }
        }
        let (.., Reverse(line)) = best?;
        let (value, place) = pivot(line)?;
        last = line;
        Some(Anchor { place, is_repeat: !taken.insert((line, value)) })
    };
    // Each element has a leaf with a place, and so an anchor.
    list.iter().filter_map(anchor).collect()
}

/// Lines that hold one of `names`, from the line `last` on and then from the start.
fn suggestions<'e>(element: &'e Element, names: &'e [&Leaf], last: usize) -> impl Iterator<Item = usize> {
    let mut rarest: Vec<&Leaf> = element.leaves.iter().collect();
    rarest.sort_by_key(|leaf| leaf.places.len());
    rarest.truncate(SUGGESTING_LEAVES);
    let rarest_name = names.iter().min_by_key(|leaf| leaf.places.len());
    rarest.extend(rarest_name.filter(|name| rarest.iter().all(|leaf| leaf.sought != name.sought)));
    let lines = rarest.into_iter().flat_map(move |leaf| {
        let (before, after) = leaf.places.split_at(leaf.places.partition_point(|place| place.line < last));
        after.iter().chain(before).take(SUGGESTIONS).map(|place| place.line)
    });
    lines.filter(|&line| names.iter().any(|name| !name.in_line(line).is_empty()))
}

/// How well a line fits an element, and whether it holds all of its leaves.
fn score(element: &Element, line: usize) -> (usize, bool) {
    element.leaves.iter().fold((0, true), |(score, is_whole), leaf| {
        let near = leaf.in_lines(line.saturating_sub(NEARBY)..line + NEARBY + 1);
        let is_in_line = !near.is_empty() && !leaf.in_line(line).is_empty();
        let weight = match near.last() {
            _ if is_in_line => 8 + 4 * usize::from(leaf.is_wordy),
            Some(place) => 1 + usize::from(place.line > line),
            None => 0,
        };
        (score + weight, is_whole && is_in_line)
    })
}
