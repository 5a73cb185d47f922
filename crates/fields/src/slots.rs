//! The values that a document has at its labels, so that a claim can be held against the others.

use std::ops::Range;

use documents::{LabelKind, Structure};
use evidence::{Figure, Shape, figures};
use hashbrown::{HashMap, HashSet};

use crate::naming::{Asker, Labelled, Naming, is_share};
use crate::standing::{Names, OtherValue, Unfilled};
use crate::vocabulary::Vocabulary;

/// How many values at labels with one of a field's words are looked at.
const MOST_COMPETITORS: usize = 2000;
const MOST_AMOUNTS: usize = 12;
/// A longer cell is running text.
pub const LONGEST_ENTRY: usize = 160;

/// A value of the document.
pub struct Slot<'a> {
    pub place: Labelled<'a>,
    pub shape: Shape,
    /// Empty for words.
    pub meaning: String,
}

pub struct Slots<'a> {
    pub all: Vec<Slot<'a>>,
    /// By each word of their labels.
    by_word: HashMap<u64, Vec<usize>>,
}

impl<'a> Slots<'a> {
    /// Without `prose`, only those of tables, forms and lines such as `Total: 5`.
    pub fn of(structure: &Structure<'a>, vocabulary: &Vocabulary, prose: bool) -> Self {
        let is_entry = |&cell: &usize| {
            let words = structure.words(cell);
            prose
                || words.len() < LONGEST_ENTRY
                    && (structure.lines()[structure.cells()[cell].line].cells.len() > 1
                        || words.contains(':'))
        };
        let all = Vec::from_iter(
            (0..structure.cells().len())
                .filter(is_entry)
                .flat_map(|cell| of_cell(structure, vocabulary, cell)),
        );
        let mut by_word = HashMap::<_, Vec<_>>::new();
        for (at, slot) in all.iter().enumerate() {
            for word in slot
                .place
                .labels
                .iter()
                .filter(|(label, _)| label.kind != LabelKind::Heading)
                .flat_map(|(_, words)| &words.all)
            {
                let slots = by_word.entry(word.id).or_default();
                slots.extend((slots.last() != Some(&at)).then_some(at));
            }
        }
        Self { all, by_word }
    }

    /// Those that stand at a label of the field, in the order of the text.
    pub fn at_own_labels<'s, 'q>(&'s self, asker: &Asker<'q>) -> Vec<(&'s Slot<'a>, Naming<'q>)>
    where
        'a: 'q,
    {
        let common = asker.field.common.iter().flat_map(|&common| &asker.vocabulary.common[common].names);
        let words = asker
            .field
            .names
            .iter()
            .chain(common)
            .chain([&asker.field.description])
            .flat_map(|name| &name.all);
        let mut words =
            Vec::from_iter(words.filter_map(|word| Some((self.by_word.get(&word.id)?.len(), word.id))));
        let mut seen = HashSet::new();
        words.retain(|&(_, word)| seen.insert(word));
        words.sort_by_key(|&(count, _)| count);
        let mut near = Vec::from_iter(
            words.iter().flat_map(|(_, word)| &self.by_word[word]).copied().take(MOST_COMPETITORS),
        );
        near.sort_unstable();
        near.dedup();
        let near = near
            .into_iter()
            .map(|at| &self.all[at])
            .filter(|slot| slot.shape == asker.shape && asker.may_name(&slot.place));
        near.map(|slot| (slot, asker.naming(&slot.place)))
            .filter(|(_, naming)| naming.names == Names::Own)
            .collect()
    }

    /// Each common amount that a label names, with its number. One that OCR is unsure of ties nothing.
    pub fn common_amounts(&self, structure: &Structure, vocabulary: &Vocabulary) -> Vec<(String, String)> {
        let numbers = self
            .all
            .iter()
            .filter(|slot| slot.shape == Shape::Number && !is_share(structure.text(), &slot.place.bytes))
            .filter(|slot| !structure.is_unsure(&slot.place.bytes))
            .take(MOST_COMPETITORS);
        let mut amounts = Vec::from_iter(numbers.flat_map(|slot| {
            slot.place.common_amounts(vocabulary).into_iter().map(|common| (common, &slot.meaning))
        }));
        amounts.sort_unstable();
        amounts.dedup();
        let few = amounts.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() <= MOST_AMOUNTS).flatten();
        few.map(|&(common, number)| (vocabulary.common[common].field.to_string(), number.clone())).collect()
    }
}

/// The figures of a cell, and its words as a whole or after their colon.
pub fn of_cell<'a>(structure: &Structure<'a>, vocabulary: &Vocabulary, cell: usize) -> Vec<Slot<'a>> {
    let (bytes, words) = (structure.cells()[cell].bytes.clone(), structure.words(cell));
    let slot = |bytes: Range<usize>, shape, meaning| Slot {
        place: Labelled::of(structure, vocabulary, bytes),
        shape,
        meaning,
    };
    let figures =
        if words.contains(char::is_numeric) { figures(structure.text(), bytes.clone()) } else { Vec::new() };
    let value = words.split_once(": ").map_or(words, |(_, value)| value.trim_start());
    let is_text = words.len() < LONGEST_ENTRY
        && !value.ends_with(':')
        && value.contains(char::is_alphanumeric)
        && figures.iter().all(|figure| figure.bytes.len() + 4 < value.len());
    let text = is_text.then(|| slot(bytes.end - value.len()..bytes.end, Shape::Words, String::new()));
    let is_in_code = |figure: &Figure| {
        let before = &structure.text()[..figure.bytes.start];
        before.strip_suffix(['-', '/']).is_some_and(|before| before.ends_with(char::is_alphanumeric))
    };
    figures
        .into_iter()
        .filter(|figure| !is_in_code(figure))
        .map(|figure| slot(figure.bytes, figure.shape, figure.meaning))
        .chain(text)
        .collect()
}

impl Slot<'_> {
    /// Whether it could be taken for the value at `place`: a rate is no amount, a count is no sum with cents, and
    /// a mail address is no name.
    pub fn competes_with(&self, text: &str, place: &Range<usize>) -> bool {
        let (own, other) = (&text[self.place.bytes.clone()], &text[place.clone()]);
        let is_year = |figure: &str| figure.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        let has_cents = other.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
        let is_count = own.len() < 4 && !own.contains(['.', ',']);
        let overlaps = self.place.bytes.start < place.end && place.start < self.place.bytes.end;
        let is_alike = is_share(text, &self.place.bytes) == is_share(text, place)
            && (is_year(other) || !is_year(own))
            && !(has_cents && is_count);
        let is_address = |words: &str| words.contains('@') && !words.contains(' ');
        !overlaps
            && own != other
            && (is_address(other) || !is_address(own))
            && (self.shape != Shape::Number || is_alike)
    }

    pub fn to_unfilled(&self, blank: usize, structure: &Structure, naming: &Naming) -> Unfilled {
        let (label, words) = (naming.label.map_or("", |label| label.words), structure.words(self.place.cell));
        let text = match words.contains(label) {
            true if words.len() < LONGEST_ENTRY => words.to_owned(),
            _ => format!("{label}\t{}", &structure.text()[self.place.bytes.clone()]),
        };
        let page = structure.lines()[structure.cells()[self.place.cell].line].page;
        Unfilled { blank, text, page, bytes: self.place.bytes.clone() }
    }

    pub fn to_other(&self, text: &str, naming: &Naming) -> OtherValue {
        let label = naming.label.map_or("", |label| label.words).to_owned();
        let bytes = self.place.bytes.clone();
        OtherValue { value: text[bytes.clone()].to_owned(), label, closeness: naming.closeness, bytes }
    }
}
