//! Finds the place that speaks best for each value, and tells how it stands to its field.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use documents::{Label, Structure};
use evidence::{Place, Shape, Sought, find_places, find_value, shape};
use hashbrown::{HashMap, HashSet};

use crate::habits::Habits;
use crate::instead::Letters;
use crate::naming::{Asker, Labelled, Naming};
use crate::record::{Leaf, Record};
use crate::rows::{self, Layout};
use crate::slots::{Slot, Slots};
use crate::standing::{Found, Names, OtherValue, Standing, Unfilled};
use crate::vocabulary::{Field, Kind, Vocabulary};
use crate::wholeness::Taken;

/// How many places of a value are read closely.
pub const MOST_READ: usize = 256;
/// A label that fits less closely than another by this much is no longer alike.
pub const SLACK: u8 = 20;
/// A label as close as this is the field's name and little else.
pub const TIGHT: u8 = 85;
pub const MOST_PICKERS: usize = 64;
/// So many digits without a separator are a code.
const SHORTEST_CODE: usize = 7;

/// One document, and what has been worked out about it so far.
pub struct Survey<'a> {
    /// That of the document.
    pub structure: &'a Structure<'a>,
    /// The names of fields.
    pub vocabulary: &'a Vocabulary,
    pub(crate) habits: Habits,
    /// Without those of prose, and with them.
    slots: [OnceCell<Slots<'a>>; 2],
    pub(crate) amounts: OnceCell<Vec<(String, String)>>,
    layout: OnceCell<Layout>,
    pub(crate) letters: OnceCell<Letters>,
}

impl<'a> Survey<'a> {
    /// Nothing is worked out before it is asked for.
    pub fn new(structure: &'a Structure<'a>, vocabulary: &'a Vocabulary) -> Self {
        Self {
            structure,
            vocabulary,
            habits: Habits::default(),
            slots: Default::default(),
            amounts: OnceCell::new(),
            layout: OnceCell::new(),
            letters: OnceCell::new(),
        }
    }

    pub(crate) fn slots(&self, prose: bool) -> &Slots<'a> {
        self.slots[usize::from(prose)].get_or_init(|| Slots::of(self.structure, self.vocabulary, prose))
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self.structure))
    }

    pub(crate) fn asker<'r>(&'r self, record: &'r Record, leaf: &Leaf, shape: Shape) -> Asker<'r> {
        Asker {
            structure: self.structure,
            vocabulary: self.vocabulary,
            record,
            field: record.field(leaf),
            shape,
            is_in_row: false,
        }
    }

    /// Looks for the leaves that are sought, and for the answers to booleans. No record's result depends on another's.
    pub fn search(&self, records: &[Record]) -> Vec<Found> {
        let mut numbers = HashMap::new();
        let leaves = records.iter().flat_map(|record| &record.leaves).filter(|leaf| leaf.is_sought());
        for leaf in leaves {
            let next = numbers.len();
            numbers.entry(Sought { value: leaf.value, spellings: leaf.spellings }).or_insert(next);
        }
        let mut sought = vec![Sought { value: "", spellings: &[] }; numbers.len()];
        numbers.iter().for_each(|(&one, &number)| sought[number] = one);
        let mut places = find_places(self.structure.text(), &sought, |byte| self.is_scaled(byte));
        places
            .iter_mut()
            .for_each(|places| places.retain(|place| self.structure.cell_at(place.bytes.start).is_some()));
        let number = |leaf: &Leaf| {
            numbers
                .get(&Sought { value: leaf.value, spellings: leaf.spellings })
                .copied()
                .filter(|_| leaf.is_sought())
        };
        records
            .iter()
            .map(|record| self.search_one(record, &Vec::from_iter(record.leaves.iter().map(number)), &places))
            .collect()
    }

    /// `values` has the number of each leaf's value among `places`.
    fn search_one(&self, record: &Record, values: &[Option<usize>], places: &[Vec<Place>]) -> Found {
        let mut found = Found { leaves: vec![None; record.leaves.len()], ..Found::default() };
        rows::place(self, record, values, places, &mut found);
        // A list of plain values may have one value many times.
        let mut known = HashMap::new();
        for (at, leaf) in
            record.leaves.iter().enumerate().filter(|(_, leaf)| rows::element_of(leaf.path).is_none())
        {
            found.leaves[at] = match (values[at], leaf.truth()) {
                (Some(value), _) => known
                    .entry((leaf.member, value))
                    .or_insert_with(|| self.place_alone(record, leaf, &places[value]))
                    .clone(),
                (None, Some(_)) => self.answer(&self.asker(record, leaf, Shape::Words), None),
                (None, None) => None,
            };
        }
        self.heed_swaps(record, &mut found);
        let taken = Taken::of(
            values.iter().flatten().collect::<HashSet<_>>().into_iter().flat_map(|&value| &places[value]),
        );
        for (leaf, found) in
            record.leaves.iter().zip(&mut found.leaves).filter(|(leaf, _)| leaf.truth().is_none())
        {
            if let Some((place, standing)) = found.as_mut().filter(|(place, _)| !place.is_alias) {
                standing.cut = self.cut(record.field(leaf), place.bytes.clone(), Some(&taken));
            }
        }
        self.cut_cells(record, &mut found, &taken);
        let blanks = record.blanks.iter().enumerate().filter(|(_, blank)| record.field(blank).list.is_none());
        found.unfilled.extend(blanks.filter_map(|(at, blank)| self.unfilled(record, at, blank, &taken)));
        found.unfilled.sort_by_key(|unfilled| unfilled.blank);
        found
    }

    /// A name that stands at the label of another party is the other value of that party's leaf.
    fn heed_swaps(&self, record: &Record, found: &mut Found) {
        let is_party =
            |&at: &usize| self.vocabulary.kind(record.field(&record.leaves[at])) == Some(Kind::Party);
        let parties = Vec::from_iter((0..record.leaves.len()).filter(is_party).take(MOST_PICKERS));
        for &at in &parties {
            let label = found.leaves[at]
                .as_ref()
                .and_then(|(place, it)| Some((it.label.clone()?, place.bytes.clone())));
            let Some((label, bytes)) = label.filter(|(label, _)| label.names == Names::Rival) else {
                continue;
            };
            let named =
                parties.iter().find(|&&other| *record.field(&record.leaves[other]).property == label.field);
            let standing =
                named.and_then(|&other| found.leaves[other].as_mut()).map(|(_, standing)| standing);
            if let Some(standing) =
                standing.filter(|it| it.label.as_ref().is_none_or(|own| own.names != Names::Own))
            {
                let other = OtherValue {
                    value: record.leaves[at].value.to_owned(),
                    label: label.words,
                    closeness: label.closeness,
                    bytes,
                };
                standing.other.get_or_insert(other);
            }
        }
    }

    /// A leaf that is in no element of a list.
    fn place_alone(&self, record: &Record, leaf: &Leaf, places: &[Place]) -> Option<(Place, Standing)> {
        let asker = self.asker(record, leaf, shape(leaf.value));
        let named = places
            .iter()
            .take(MOST_READ)
            .map(|place| (place, asker.naming(&asker.label(place.bytes.clone()))));
        let (place, _) = self.best(record, leaf, named)?;
        let mut standing = self.standing(&asker, leaf, asker.label(place.bytes.clone()));
        let written = &self.structure.text()[place.bytes.clone()];
        let is_code = written.len() >= SHORTEST_CODE
            && written.bytes().all(|byte| byte.is_ascii_digit())
            && self.vocabulary.kind(asker.field) != Some(Kind::Amount);
        standing.shape =
            Some(if is_code && asker.shape == Shape::Number { Shape::Words } else { asker.shape });
        if standing.shape != Some(Shape::Words) {
            let mut alike = self
                .slots(true)
                .all
                .iter()
                .filter(|slot| slot.shape == asker.shape)
                .map(|slot| &slot.meaning);
            standing.is_only = alike.next().is_none_or(|first| alike.all(|other| other == first));
        }
        Some((place.clone(), standing))
    }

    /// The place that can have the value, at its closest label, with least against it.
    pub(crate) fn best<'p, 'n>(
        &self,
        record: &Record,
        leaf: &Leaf,
        places: impl Iterator<Item = (&'p Place, Naming<'n>)>,
    ) -> Option<(&'p Place, Naming<'n>)> {
        let mut places = Vec::from_iter(places);
        if places.len() < 2 {
            return places.pop();
        }
        // A number may stand twice by chance. A name is the same party wherever it stands.
        let is_other_party = |naming: &Naming| {
            let is_party = |field: &Field| self.vocabulary.kind(field) == Some(Kind::Party);
            let mut rivals = record
                .members
                .iter()
                .filter(|it| naming.names == Names::Rival && *it.field.property == *naming.field);
            is_party(record.field(leaf))
                && rivals.any(|rival| is_party(rival.field) && rival.value != leaf.value)
        };
        let by_label = |(place, naming): &(&Place, Naming)| {
            (
                self.structure.choice_at(place.bytes.clone()).is_some_and(|choice| !choice.is_ticked),
                Reverse((naming.names == Names::Own, naming.own_closeness() / 10)),
                (!is_other_party(naming), naming.names == Names::Rival),
            )
        };
        let by_reading = |&(place, naming): &(&Place, Naming)| {
            let found = find_value(leaf.value, self.structure.text(), place.bytes.clone());
            let is_unlikely = !place.is_alias && !self.is_likely(record, leaf, place.bytes.clone(), found);
            let is_cut = self.cut(record.field(leaf), place.bytes.clone(), Some(&Taken::default())).is_some();
            let is_elsewhere = leaf.page.is_some_and(|page| self.page_at(place.bytes.start) != page);
            let against =
                (found.doubt.is_some() && !place.is_alias, found.drops_brackets, is_cut, is_elsewhere);
            (is_unlikely, against, place.is_alias, place.level, Reverse(naming.own_closeness()))
        };
        // Reading a place costs most, so those at worse labels are read only while no likely one is found.
        let mut places = Vec::from_iter(places.into_iter().map(|place| (by_label(&place), place)));
        places.sort_by_key(|&(label, _)| label);
        let mut bests = places.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
            let read = alike.iter().map(|(_, place)| (by_reading(place), *place));
            read.min_by_key(|&(reading, _)| reading).map(|((is_unlikely, ..), place)| (is_unlikely, place))
        });
        let first = bests.next()?;
        Some([first].into_iter().chain(bests).find(|(is_unlikely, _)| !is_unlikely).unwrap_or(first).1)
    }

    fn page_at(&self, byte: usize) -> u32 {
        self.structure
            .cell_at(byte)
            .map_or(0, |cell| self.structure.lines()[self.structure.cells()[cell].line].page)
    }

    /// How a quoted value stands to its field, at the place that speaks best for it. `places` are those in each
    /// occurrence of its quote, and `labels` are those of the first.
    pub fn quoted(
        &self,
        record: &Record,
        leaf: &Leaf,
        labels: &[Label<'a>],
        mut places: impl Iterator<Item = Range<usize>>,
    ) -> Standing {
        let Some(mut place) = places.next().filter(|place| self.structure.cell_at(place.start).is_some())
        else {
            return Standing::default();
        };
        let first = Labelled::with(labels, self.structure, self.vocabulary, place.clone());
        let asker = self.asker(record, leaf, shape(leaf.value));
        let mut standing = self.standing(&asker, leaf, first);
        let names = |standing: &Standing| standing.label.as_ref().map_or(Names::Nothing, |label| label.names);
        if names(&standing) == Names::Rival || standing.other.is_some() {
            for other in places.take(MOST_READ / 16) {
                let there = self.standing(&asker, leaf, asker.label(other.clone()));
                if (names(&there), there.other.is_none()) > (names(&standing), standing.other.is_none()) {
                    (standing, place) = (there, other);
                }
            }
        }
        Standing { cut: self.cut(record.field(leaf), place, None), ..standing }
    }

    fn unfilled(&self, record: &Record, at: usize, blank: &Leaf, taken: &Taken) -> Option<Unfilled> {
        let shapes: &[Shape] = match self.vocabulary.kind(record.field(blank)) {
            Some(Kind::Amount) => &[Shape::Number],
            Some(Kind::Date) => &[Shape::Date],
            Some(Kind::Party) => &[Shape::Words],
            _ => &[Shape::Number, Shape::Date, Shape::Words],
        };
        let slots = shapes
            .iter()
            .flat_map(|&shape| self.slots(true).at_own_labels(&self.asker(record, blank, shape)));
        // On an empty form, the next label stands where the value would.
        let is_filled = |slot: &Slot| {
            slot.shape != Shape::Words
                || self.structure.words(slot.place.cell).contains(": ")
                || self.structure.lines()[self.structure.cells()[slot.place.cell].line].cells.len() == 2
        };
        let mut slots = slots.filter(|(slot, naming)| {
            naming.closeness >= TIGHT && is_filled(slot) && !taken.has(&slot.place.bytes)
        });
        slots.next().map(|(slot, naming)| slot.to_unfilled(at, self.structure, &naming))
    }
}
