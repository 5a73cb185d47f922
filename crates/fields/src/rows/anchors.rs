//! Finds the unit of each element of a list: of those that hold one of its names, the one with most of its items.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::lists::{Element, Item, List, Spot};

/// How many of an element's rarest items suggest units, and how many units each.
const SUGGESTING_ITEMS: usize = 4;
const SUGGESTIONS: usize = 128;
/// An item within this many units counts a little, since a row may take several.
const NEARBY: usize = 3;
/// More than a few items nearby count, and less than one in the unit.
const FIRST_NAME: usize = 7;

/// Where an element stands: the place of the item that tells it best from the others.
#[derive(Clone, Copy)]
pub struct Anchor<'a> {
    pub spot: &'a Spot<'a>,
    /// Whether an earlier element stands at the very same place.
    pub is_repeat: bool,
}

/// How many elements give a field a value.
type Givers = HashMap<(usize, usize), usize>;

/// By element. Of units that are equally good, each takes the first free one after the element before it.
pub fn anchors<'a>(list: &List<'a>) -> Vec<Anchor<'a>> {
    let mut givers = Givers::new();
    for item in list.iter().flat_map(|element| &element.items) {
        *givers.entry((item.field, item.value)).or_default() += 1;
    }
    let (mut taken, mut last) = (HashSet::new(), 0);
    let anchor = |element: &Element<'a>| {
        let mut items: Vec<&Item<'a>> = element.items.iter().collect();
        let is_own = |item: &Item| givers[&(item.field, item.value)] == 1;
        let rank = |item: &Item| (item.is_wordy(), item.is_wordy() && is_own(item));
        let best_rank = items.iter().map(|item| rank(item)).max();
        let names: Vec<&Item> = items.iter().copied().filter(|item| Some(rank(item)) == best_rank).collect();
        items.sort_by_key(|item| Reverse((is_own(item), item.is_wordy())));
        let pivot = |unit: usize| {
            items.iter().find_map(|item| {
                let spots = item.in_unit(unit);
                Some((item.value, spots.iter().find(|spot| spot.fills_cell).or(spots.first())?))
            })
        };
        let is_free = |unit: usize| pivot(unit).is_some_and(|(value, _)| !taken.contains(&(unit, value)));

        let mut best = None;
        for unit in suggestions(element, &names, last) {
            let (score, is_whole) = score(element, unit);
            // Where an element is torn between two units, it is the row of its first name.
            let score = score + FIRST_NAME * usize::from(!names[0].in_unit(unit).is_empty());
            let merit = (score, is_free(unit), unit >= last, Reverse(unit));
            best = best.max(Some(merit));
            if is_whole && merit.1 {
                break;
            }
        }
        let (.., Reverse(unit)) = best?;
        let (value, spot) = pivot(unit)?;
        last = unit;
        Some(Anchor { spot, is_repeat: !taken.insert((unit, value)) })
    };
    // Each element has an item with a place, and so an anchor.
    list.iter().filter_map(anchor).collect()
}

/// Units that hold one of `names`, from the unit `last` on and then from the start.
fn suggestions<'e>(element: &'e Element, names: &'e [&Item], last: usize) -> impl Iterator<Item = usize> {
    let mut rarest: Vec<&Item> = element.items.iter().collect();
    rarest.sort_by_key(|item| item.spots.len());
    rarest.truncate(SUGGESTING_ITEMS);
    let rarest_name = names.iter().min_by_key(|item| item.spots.len());
    rarest.extend(rarest_name.filter(|name| rarest.iter().all(|item| item.leaf != name.leaf)));
    let units = rarest.into_iter().flat_map(move |item| {
        let (before, after) = item.spots.split_at(item.spots.partition_point(|spot| spot.unit < last));
        after.iter().chain(before).take(SUGGESTIONS).map(|spot| spot.unit)
    });
    units.filter(|&unit| names.iter().any(|name| !name.in_unit(unit).is_empty()))
}

/// How well a unit fits an element, and whether it holds all of its items.
fn score(element: &Element, unit: usize) -> (usize, bool) {
    element.items.iter().fold((0, true), |(score, is_whole), item| {
        let near = item.in_units(unit.saturating_sub(NEARBY)..unit + NEARBY + 1);
        let is_in_unit = !near.is_empty() && !item.in_unit(unit).is_empty();
        let fills_cell = || item.in_unit(unit).iter().any(|spot| spot.fills_cell);
        let weight = match near.last() {
            _ if is_in_unit => 8 + 4 * usize::from(item.is_wordy()) + usize::from(fills_cell()),
            // A digit or two stand near any row.
            Some(spot) if spot.place.bytes.len() < 3 => 0,
            Some(spot) => 1 + usize::from(spot.unit > unit),
            None => 0,
        };
        (score + weight, is_whole && is_in_unit && (fills_cell() || !item.is_wordy()))
    })
}
