//! Finds what a form answers to a yes-or-no question: by a box, or by a word at its label.

use std::ops::Range;

use documents::LabelKind;
use evidence::{Place, QuoteLevel, Shape};

use crate::naming::Asker;
use crate::slots;
use crate::standing::{FieldLabel, Names, Standing};
use crate::survey::Survey;

/// A question must be little more than the field's name, since one more word may turn it round.
const CLOSE: u8 = 75;

impl Survey<'_> {
    /// The answer in the whole document, or in one line. Where it gives both, there is none.
    pub(crate) fn answer(&self, asker: &Asker, line: Option<usize>) -> Option<(Place, Standing)> {
        let (structure, text) = (self.structure, self.structure.text());
        let fit = |question: &str| {
            let words = self.vocabulary.lexicon.words(question);
            let fit = asker.field.names.iter().map(|name| name.fit(&words)).max().unwrap_or(0);
            let is_denied = || {
                question
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| word.len() > 1 && self.vocabulary.answer(word) == Some(false))
            };
            Some((question.to_owned(), fit)).filter(|_| fit >= CLOSE && !is_denied())
        };
        let of_box = |choice: &documents::Choice| {
            let (label, cell) = (&text[choice.label.clone()], structure.cell_at(choice.label.start)?);
            let own = &structure.lines()[structure.cells()[cell].line];
            let Some(answer) = self.vocabulary.answer(label) else {
                return Some((choice.label.clone(), fit(label)?, choice.is_ticked));
            };
            let question =
                structure.words(own.cells[0]).split(|c: char| "?:[(".contains(c) || c > '\u{2190}').next()?;
            Some((choice.label.clone(), fit(question.trim()).filter(|_| choice.is_ticked)?, answer))
        };
        let of_word = |slot: &slots::Slot| {
            let answer = self.vocabulary.answer(&text[slot.place.bytes.clone()]).filter(|_| {
                slot.shape == Shape::Words && structure.choice_at(slot.place.bytes.clone()).is_none()
            })?;
            let mut labels = slot.place.labels.iter().filter(|(label, _)| {
                matches!(label.kind, LabelKind::Pair | LabelKind::Row | LabelKind::Column)
            });
            Some((slot.place.bytes.clone(), labels.find_map(|(label, _)| fit(label.words))?, answer))
        };
        let answers: Vec<(Range<usize>, (String, u8), bool)> = match line {
            Some(line) => {
                let cells = &structure.lines()[line].cells;
                let slots = cells.iter().flat_map(|&cell| slots::of_cell(structure, self.vocabulary, cell));
                let boxes = cells
                    .iter()
                    .filter_map(|&cell| structure.choice_at(structure.cells()[cell].bytes.clone()));
                slots.filter_map(|slot| of_word(&slot)).chain(boxes.filter_map(of_box)).collect()
            }
            None => self
                .slots(true)
                .at_own_labels(asker)
                .iter()
                .filter_map(|(slot, _)| of_word(slot))
                .chain(structure.choices().iter().filter_map(of_box))
                .collect(),
        };
        let (bytes, (words, closeness), answer) =
            answers.first().filter(|first| answers.iter().all(|other| other.2 == first.2))?.clone();
        let label =
            FieldLabel { words, names: Names::Own, field: asker.field.property.to_string(), closeness };
        Some((
            Place { bytes, level: QuoteLevel::Normalized, is_alias: true, count: 1 },
            Standing { label: Some(label), answer: Some(answer), ..Standing::default() },
        ))
    }
}
