//! Finds the boxes of a form, and the words that each belongs to.

use std::ops::Range;

use super::Structure;

const TICKED: [&str; 10] = ["☑", "☒", "✅", "⊠", "🗹", "🗷", "◉", "[x]", "[X]", "[✓]"];
const EMPTY: [&str; 3] = ["☐", "[ ]", "⬜"];
/// These are bullets too, and count only in a text that has both kinds.
const MAYBE_TICKED: [&str; 7] = ["■", "●", "✓", "✔", "(x)", "(X)", "⦿"];
const MAYBE_EMPTY: [&str; 7] = ["□", "❏", "❑", "◻", "○", "◯", "( )"];

/// A label, and whether its box is ticked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// Its words.
    pub label: Range<usize>,
    /// Whether they apply.
    pub is_ticked: bool,
}

impl Structure<'_> {
    /// In the order of the text.
    pub fn choices(&self) -> &[Choice] {
        self.choices.get_or_init(|| {
            let mut marks = marks(self.text);
            marks.sort_by_key(|(bytes, _)| {
                self.cell_at(bytes.start)
                    .map(|cell| (self.cells[cell].line, self.cells[cell].extent[0], bytes.start))
            });
            let line = |mark: &Mark| self.cell_at(mark.0.start).map(|cell| self.cells[cell].line);
            let mut choices = Vec::from_iter(
                marks.chunk_by(|a, b| line(a) == line(b)).flat_map(|marks| self.in_line(marks)),
            );
            choices.sort_by_key(|choice| choice.label.start);
            choices
        })
    }

    /// The choice whose label has all of a place.
    pub fn choice_at(&self, place: Range<usize>) -> Option<&Choice> {
        let choices = self.choices();
        let last = choices[..choices.partition_point(|choice| choice.label.start <= place.start)].last();
        last.filter(|choice| place.start < choice.label.end)
    }

    /// Boxes stand before their labels, unless one ends the line.
    fn in_line(&self, marks: &[Mark]) -> Vec<Choice> {
        let Some(first) = self.cell_at(marks[0].0.start) else { return Vec::new() };
        // The words between the boxes, with the box that ends each.
        let (mut parts, mut marks): (Vec<(Range<usize>, Option<bool>)>, _) =
            (Vec::new(), marks.iter().peekable());
        for &cell in &self.lines[self.cells[first].line].cells {
            let Range { mut start, end } = self.cells[cell].bytes;
            while let Some((bytes, is_ticked)) = marks.next_if(|mark| (start..end).contains(&mark.0.start)) {
                parts.extend([(start..bytes.start, None), (bytes.clone(), Some(*is_ticked))]);
                start = bytes.end.min(end);
            }
            parts.push((start..end, None));
        }
        parts.retain(|(bytes, mark)| {
            mark.is_some() || self.text[bytes.clone()].contains(char::is_alphanumeric)
        });
        let are_after = parts.last().is_some_and(|part| part.1.is_some()) && parts[0].1.is_none();
        let choice = |pair: &[(Range<usize>, Option<bool>)]| {
            let (words, mark) = if are_after { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
            let all = &self.text[words.0.clone()];
            // The question may stand before the first label, and the next one after the last.
            let own = if are_after {
                all.rsplit([':', '?']).find(|it| !it.trim().is_empty())?
            } else {
                all.split_inclusive(". ").next()?
            }
            .trim();
            let start = words.0.start + all.find(own)?;
            words.1.is_none().then_some(Choice { label: start..start + own.len(), is_ticked: mark.1? })
        };
        parts.windows(2).filter_map(choice).collect()
    }
}

/// Its bytes, and whether it is ticked.
type Mark = (Range<usize>, bool);

fn marks(text: &str) -> Vec<Mark> {
    let starts = memchr::memchr3_iter(0xe2, b'[', b'(', text.as_bytes())
        .chain(memchr::memchr_iter(0xf0, text.as_bytes()));
    let kinds: [&[&str]; 4] = [&EMPTY, &TICKED, &MAYBE_EMPTY, &MAYBE_TICKED];
    let mark = |at: usize| {
        (0..4).find_map(|kind| {
            Some((at..at + kinds[kind].iter().find(|mark| text[at..].starts_with(**mark))?.len(), kind))
        })
    };
    // `f(x)` has no box.
    let is_apart = |(bytes, _): &(Range<usize>, usize)| {
        !text[bytes.clone()].is_ascii() || !text[..bytes.start].ends_with(char::is_alphanumeric)
    };
    let marks = Vec::from_iter(starts.filter_map(mark).filter(is_apart));
    let has_both = [0, 1].iter().all(|&ticked| marks.iter().any(|mark| mark.1 % 2 == ticked));
    let is_square = |bytes: &Range<usize>| {
        &text[bytes.clone()] == "□"
            && text[bytes.end..].trim_start().starts_with(char::is_alphabetic)
            && !text[..bytes.start].ends_with('□')
    };
    marks
        .into_iter()
        .filter(|(bytes, kind)| *kind < 2 || has_both || is_square(bytes))
        .map(|(bytes, kind)| (bytes, kind % 2 == 1))
        .collect()
}
