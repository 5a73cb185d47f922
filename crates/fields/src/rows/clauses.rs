//! Tells whose a place is, where one sentence or row has several elements.

use std::ops::Range;

use evidence::figures;

use super::belonging::{MOST_SPOTS, Rows};
use super::lists::{Item, Spot};

const CLAUSE_ENDS: [&str; 3] = [", ", "; ", " and "];

impl Rows<'_, '_> {
    /// Whether a place in the element's unit is its own, where that unit has several things in it.
    pub(super) fn is_of_element(&self, at: usize, item: &Item, spot: &Spot) -> bool {
        let (anchor, neighbours) = (self.anchors[at].spot, self.neighbours(spot.unit));
        let unit = &self.survey.layout().units[spot.unit];
        let (text, start) =
            (self.survey.structure.text(), |at: usize| self.anchors[at].spot.place.bytes.start);
        let (own, place) = (&anchor.place.bytes, &spot.place.bytes);
        let is_common = || {
            let gives = |&other: &usize| {
                self.list[other]
                    .items
                    .iter()
                    .any(|other| (other.field, other.value) == (item.field, item.value))
            };
            neighbours.iter().take(MOST_SPOTS).all(gives)
        };
        if own == place || neighbours.len() > 1 && place.end <= start(neighbours[0]) && is_common() {
            return true;
        } else if unit.has_cells && neighbours.len() == 1
            || !unit.has_cells && self.passes_other_figure(at, own, place)
        {
            return unit.has_cells;
        }
        let (before, after) =
            neighbours.split_at(neighbours.partition_point(|&other| start(other) <= place.start));
        let is_parted = |bytes: Range<usize>| {
            text.get(bytes).is_some_and(|between| {
                between.len() > 1000 || CLAUSE_ENDS.iter().any(|end| between.contains(end))
            })
        };
        let owner = match (before.last(), after.first()) {
            (Some(&last), Some(&next)) => {
                match (is_parted(start(last)..place.start), is_parted(place.end..start(next))) {
                    (true, false) => next,
                    (false, true) => last,
                    // The first element shows whether values stand before their names.
                    _ if self.list[neighbours[0]].items.iter().any(|it| {
                        it.field == item.field
                            && it
                                .in_unit(spot.unit)
                                .first()
                                .is_some_and(|it| it.place.bytes.end <= start(neighbours[0]))
                    }) =>
                    {
                        next
                    }
                    _ => last,
                }
            }
            (last, next) => last.or(next).copied().unwrap_or(at),
        };
        start(owner) == own.start
    }

    /// Whether a clause ends between an anchor and a place, past a figure of the same unit that the element lacks.
    fn passes_other_figure(&self, at: usize, anchor: &Range<usize>, place: &Range<usize>) -> bool {
        let (text, between) =
            (self.survey.structure.text(), anchor.end.min(place.end)..anchor.start.max(place.start));
        let unit = |start: usize| {
            let after = text[start..]
                .trim_start_matches(|c: char| c.is_numeric() || ".,$€£".contains(c))
                .trim_start_matches(' ');
            let currency =
                text[..text.ceil_char_boundary(start + 1)].chars().rev().take(2).find(|c| "$€£".contains(*c));
            currency.map_or_else(
                || {
                    after
                        .split(|c: char| !c.is_alphabetic() && c != '%')
                        .next()
                        .unwrap_or_default()
                        .to_owned()
                },
                String::from,
            )
        };
        let has_clauses = text
            .get(between.clone())
            .is_some_and(|words| words.len() <= 1000 && CLAUSE_ENDS.iter().any(|end| words.contains(end)));
        let is_claimed = |byte: usize| {
            self.list[at].items.iter().any(|item| {
                item.in_unit(self.anchors[at].spot.unit)
                    .iter()
                    .take(MOST_SPOTS)
                    .any(|spot| spot.place.bytes.contains(&byte))
            })
        };
        let own = unit(place.start);
        has_clauses
            && text[place.clone()].contains(char::is_numeric)
            && !own.is_empty()
            && figures(text, between)
                .iter()
                .any(|figure| unit(figure.bytes.start) == own && !is_claimed(figure.bytes.start))
    }
}
