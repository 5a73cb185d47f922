//! The lists of a record, their elements, and the places of each element's leaves.

use std::ops::Range;

use evidence::{Place, Shape};

use crate::record::Step;

/// A place of a value, in the layout.
pub struct Spot<'a> {
    pub place: &'a Place,
    pub unit: usize,
    pub cell: usize,
    /// Its cell has no other letter or digit.
    pub fills_cell: bool,
}

/// A leaf of a list's element, whose value the source has.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    /// Its number among the record's leaves.
    pub leaf: usize,
    /// Equal fields have equal numbers, and so have equal values.
    pub field: usize,
    pub value: usize,
    pub shape: Shape,
    /// By unit. Never empty.
    pub spots: &'a [Spot<'a>],
}

#[derive(Default)]
pub struct Element<'a> {
    pub path: &'a [Step],
    pub items: Vec<Item<'a>>,
    /// One of its names is not in the source.
    pub lacks_name: bool,
    /// The numbers of its booleans among the leaves, and of its nulls among the blanks.
    pub booleans: Vec<usize>,
    pub blanks: Vec<usize>,
}

/// The elements of all lists at one path but for its indexes, such as the results of every race.
pub type List<'a> = Vec<Element<'a>>;

impl<'a> Item<'a> {
    pub fn in_units(&self, units: Range<usize>) -> &'a [Spot<'a>] {
        let before = |unit: usize| self.spots.partition_point(|spot| spot.unit < unit);
        &self.spots[before(units.start)..before(units.end.max(units.start))]
    }

    pub fn in_unit(&self, unit: usize) -> &'a [Spot<'a>] {
        self.in_units(unit..unit + 1)
    }

    /// Words tell a row better than a figure does.
    pub fn is_wordy(&self) -> bool {
        self.shape == Shape::Words
    }
}

/// The nearest object or list that is an element of a list, and the field that `path` names in it.
pub fn element_of(path: &[Step]) -> Option<(&[Step], &[Step])> {
    let is_index = |step: &Step| matches!(step, Step::Index(_));
    let (element, field) = path.split_at(path.split_last()?.1.iter().rposition(is_index)? + 1);
    // The elements of a list of scalars are all one field.
    Some((element, if let [list @ .., _, Step::Index(_)] = field { &field[..=list.len()] } else { field }))
}

/// The path of the element that holds the list of this one, or nothing.
pub fn outer_of(element: &[Step]) -> &[Step] {
    element_of(element).map_or(&[], |(outer, _)| outer)
}

/// What the paths of all elements of a list share.
pub fn list_of(element: &[Step]) -> Vec<Step> {
    element.iter().map(|step| if let Step::Index(_) = step { Step::Index(0) } else { step.clone() }).collect()
}
