//! Cuts a document into the units that hold things together: the rows of tables, short lines, and sentences.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use documents::{LabelKind, Role, Structure};
use evidence::sentence_ends;
use hashbrown::HashMap;

/// Bytes in a line that may have been broken only because the page ended.
const FULL_LINE: usize = 40;
/// Bytes in a label such as `Date of birth:`.
const LONGEST_LABEL: usize = 40;

pub struct Unit {
    /// The first of its lines.
    pub line: usize,
    /// Those of a sentence, or of a row's first cell.
    pub bytes: Range<usize>,
    pub has_cells: bool,
    /// What it shares with the other rows of its kind, if anything tells.
    pub look: Option<u64>,
}

pub struct Layout {
    /// In the order in which they stand.
    pub units: Vec<Unit>,
    /// Where each cell or sentence starts, with its unit. In the order of the text.
    starts: Vec<(usize, usize)>,
    /// By cell: the unit of the next cell that is labelled or worded alike, and says something else.
    successors: OnceCell<Vec<Option<usize>>>,
}

impl Layout {
    pub fn of(structure: &Structure) -> Self {
        let (text, lines) = (structure.text(), structure.lines());
        let mut layout = Self { units: Vec::new(), starts: Vec::new(), successors: OnceCell::new() };
        let runs_on = |upper: usize, lower: usize| {
            let (&[above], &[below]) = (&lines[upper].cells[..], &lines[lower].cells[..]) else {
                return false;
            };
            let (words, next) = (structure.words(above), structure.words(below));
            let is_open = words.rsplit(' ').next().is_some_and(|last| {
                last.starts_with(char::is_lowercase) && last.ends_with(char::is_alphabetic)
            });
            let goes_on = next.starts_with(char::is_lowercase) && !words.ends_with(char::is_numeric)
                || is_open && (next.ends_with('.') || next.len() >= FULL_LINE)
                || words.ends_with(',');
            below == above + 1 && words.len() >= FULL_LINE && goes_on
        };
        let numbers = Vec::from_iter(0..lines.len());
        for paragraph in numbers.chunk_by(|&upper, &lower| runs_on(upper, lower)) {
            let (line, cells) = (paragraph[0], &lines[paragraph[0]].cells);
            let first = structure.cells()[cells[0]].bytes.clone();
            if cells.len() > 1 {
                layout.starts.extend(
                    cells.iter().map(|&cell| (structure.cells()[cell].bytes.start, layout.units.len())),
                );
                let look = label(&text[first.clone()]).map_or_else(
                    || hash(Vec::from_iter(cells.iter().map(|&cell| is_figure(structure.words(cell))))),
                    hash,
                );
                layout.units.push(Unit { line, bytes: first, has_cells: true, look: Some(look) });
                continue;
            }
            let all =
                first.start..structure.cells()[lines[paragraph[paragraph.len() - 1]].cells[0]].bytes.end;
            let mut start = all.start;
            for end in sentence_ends(&text[all.clone()]).map(|end| all.start + end).chain([all.end]) {
                if let Some(words) =
                    text.get(start..end).filter(|words| words.contains(char::is_alphanumeric))
                {
                    let name = structure.elements_at(start).next().map(|(_, name)| name);
                    let look = name.or(label(words)).map(hash).or_else(|| {
                        (words.len() < 2 * FULL_LINE && words.contains(char::is_numeric))
                            .then(|| hash(words_and_figures(words)))
                    });
                    layout.starts.push((start, layout.units.len()));
                    layout.units.push(Unit { line, bytes: start..end, has_cells: false, look });
                    start = end;
                }
            }
        }
        layout.starts.sort_unstable();
        layout
    }

    /// The number of the unit that has a byte.
    pub fn unit_at(&self, byte: usize) -> usize {
        self.starts[..self.starts.partition_point(|&(start, _)| start <= byte)]
            .last()
            .map_or(0, |&(_, unit)| unit)
    }

    /// The unit in which a heading gives way to the next of its kind: `Policy 17` to `Policy 18`, or a section to the next.
    pub fn successor(&self, structure: &Structure, cell: usize) -> Option<usize> {
        self.successors.get_or_init(|| {
            let (mut successors, mut open) =
                (vec![None; structure.cells().len()], HashMap::<u64, Vec<usize>>::new());
            for line in structure.lines() {
                for &cell in &line.cells {
                    let (bytes, words) = (structure.cells()[cell].bytes.clone(), structure.words(cell));
                    let labels = structure.labels(bytes.clone());
                    let own = labels.iter().find(|label| label.kind == LabelKind::Column).or(labels
                        .first()
                        .filter(|label| label.kind <= LabelKind::Row && line.cells.len() > 1));
                    let kind = match (label(words), own, line.role) {
                        (Some(label), ..) => hash(label),
                        (_, _, Role::Heading(level)) if !words.contains(char::is_numeric) => hash(level),
                        (_, _, Role::Section) if !words.contains(char::is_numeric) => {
                            hash(("section", structure.indent(cell)))
                        }
                        (_, Some(label), _) => hash(label.words),
                        _ => hash(Vec::from_iter(
                            words.split(char::is_numeric).filter(|part| !part.is_empty()),
                        )),
                    };
                    let earlier = open.entry(kind).or_default();
                    if earlier.last().is_some_and(|&last| structure.words(last) != words) {
                        earlier
                            .drain(..)
                            .for_each(|earlier| successors[earlier] = Some(self.unit_at(bytes.start)));
                    }
                    earlier.push(cell);
                }
            }
            successors
        })[cell]
    }
}

/// The words before a colon.
fn label(words: &str) -> Option<&str> {
    words
        .split_once(':')
        .map(|(label, _)| label.trim())
        .filter(|label| label.len() <= LONGEST_LABEL && !label.contains(char::is_numeric))
}

/// Whether it begins with a digit, after any sign or currency, and has no more words than a unit.
pub fn is_figure(words: &str) -> bool {
    let count = |class: fn(char) -> bool| words.chars().filter(|&c| class(c)).count();
    let digits = count(char::is_numeric);
    digits > 0
        && (count(char::is_alphabetic) <= digits.min(3)
            || words.starts_with(char::is_numeric) && words.len() < 16 && words.split(' ').count() == 2)
}

/// For each run of words or of figures, whether it is of figures.
fn words_and_figures(line: &str) -> Vec<bool> {
    let chunks = line.split_whitespace().filter(|chunk| chunk.contains(char::is_alphanumeric));
    let mut runs: Vec<bool> = chunks.map(|chunk| !chunk.contains(char::is_alphabetic)).collect();
    runs.dedup();
    runs
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
