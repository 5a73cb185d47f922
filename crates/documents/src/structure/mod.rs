//! The structure over a text: its lines, cells, tables and headings, and from those the labels of any place.
//!
//! | step | makes |
//! | --- | --- |
//! | `cutting` | lines of cells, each with its extent: a stated column, a box, a tab stop or a run of characters |
//! | `placing` | the order in which the lines stand on their page, which need not be that of the text |
//! | `tables`, `columns` | tables of those lines, with their headers, sections, captions and notes |
//! | `headings` | the heading that each line stands under |
//! | `labels`, `choices` | what is said of a place, when somebody asks |
//!
//! All offsets are those of the view.

mod choices;
mod columns;
mod cutting;
mod headings;
mod labels;
mod placing;
mod tables;

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::SmallVec;

pub use self::choices::Choice;
pub use self::labels::{Label, LabelKind};
use crate::{Map, View};

/// What the layout of a text says.
pub struct Structure<'a> {
    text: &'a str,
    /// In the order of the text.
    cells: Vec<Cell>,
    /// In the order in which they stand.
    lines: Vec<Line>,
    tables: Vec<Table>,
    /// Outer ones come first.
    elements: Vec<Element<'a>>,
    /// Where a box starts or ends, in order.
    edges: Vec<usize>,
    /// The words that OCR read with little confidence, in order.
    unsure: Vec<Range<usize>>,
    choices: OnceCell<Vec<Choice>>,
}

/// A run of words that no wide gap parts. A line of prose is one.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Never empty, and without white space at its ends.
    pub bytes: Range<usize>,
    /// The number of its line.
    pub line: usize,
    /// Those that it takes in its table, or none where its row does not show them.
    pub columns: Range<usize>,
    /// From left to right, in the units of its line's ruler.
    extent: [i32; 2],
    /// How many rows it spans.
    rows: u32,
    /// A colon parts it from the next cell.
    has_colon: bool,
}

/// The cells that stand side by side.
#[derive(Clone, Debug)]
pub struct Line {
    /// Their numbers, in the order of reading. Never empty.
    pub cells: SmallVec<[usize; 2]>,
    /// What it is.
    pub role: Role,
    /// The number of its table.
    pub table: Option<usize>,
    /// The line of the nearest heading or section above it. For a heading, that of a higher one.
    pub heading: Option<usize>,
    /// Counted from 1.
    pub page: u32,
    /// Room was left above it.
    pub follows_gap: bool,
    ruler: Ruler,
    /// Its top and bottom, where it has boxes.
    height: [i32; 2],
}

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Prose, an item of a list, or pairs of labels and values.
    Text,
    /// With its level. The highest is the least.
    Heading(u8),
    /// A running head or foot.
    Furniture,
    /// It names the columns of a table.
    Header,
    /// A heading inside a table.
    Section,
    /// Any other line of a table.
    Row,
}

/// What the extents of a line's cells are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ruler {
    /// The columns of a table that the format states, by its number.
    Stated(usize),
    /// Points. Lines that are turned on their page are measured apart from the others.
    Points {
        is_turned: bool,
    },
    Tabs,
    Characters,
}

/// A table, or its part on one page.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// All its lines, from the top.
    pub lines: Vec<usize>,
    /// By column, the cells that head it, the lowest first. They may be those of an earlier part.
    pub headers: Vec<SmallVec<[usize; 2]>>,
    /// The lines above it that speak of it, the nearest first.
    pub caption: Vec<usize>,
    /// Those under it.
    pub notes: Vec<usize>,
    /// The number of its first part, which is its own unless it goes on from an earlier page.
    pub first_part: usize,
    /// By column.
    extents: Vec<[i32; 2]>,
    /// The cells that reach into lower rows, in order.
    tall_cells: Vec<usize>,
}

/// An element of XML, whose name is a label.
struct Element<'a> {
    bytes: Range<usize>,
    name: &'a str,
    parent: Option<usize>,
}

impl<'a> Structure<'a> {
    /// `view` is one of the text that `map` describes.
    pub fn of(view: &'a View, map: &'a Map) -> Self {
        let mut structure = cutting::cut(view, map);
        placing::arrange(&mut structure);
        tables::find(&mut structure);
        let is_unstated = map.headings.is_empty() && structure.elements.is_empty();
        headings::link(&mut structure, is_unstated);
        structure
    }

    /// That of its view.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// In the order of the text.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// In the order in which they stand.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// In the order in which they begin.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The number of the cell that has a byte, or else of the next one.
    pub fn cell_at(&self, byte: usize) -> Option<usize> {
        Some(self.cells.partition_point(|cell| cell.bytes.end <= byte)).filter(|&at| at < self.cells.len())
    }

    /// The words of a cell.
    pub fn words(&self, cell: usize) -> &'a str {
        &self.text[self.cells[cell].bytes.clone()]
    }

    /// The words of a line, with a tab between its cells.
    pub fn line_text(&self, line: usize) -> String {
        Vec::from_iter(self.lines[line].cells.iter().map(|&cell| self.words(cell))).join("\t")
    }

    /// From the first of a line's cells in the text to the last.
    pub fn line_bytes(&self, line: usize) -> Range<usize> {
        let cells = self.lines[line].cells.iter().map(|&cell| self.cells[cell].bytes.clone());
        cells.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or_default()
    }

    /// Whether a cell, or one of its lines on the page, starts or ends at this byte.
    pub fn is_edge(&self, byte: usize) -> bool {
        let cell = self.cell_at(byte.saturating_sub(1)).map(|cell| &self.cells[cell].bytes);
        cell.is_some_and(|cell| cell.start == byte || cell.end == byte)
            || self.edges.binary_search(&byte).is_ok()
    }

    /// Whether OCR read any of these bytes with little confidence.
    pub fn is_unsure(&self, bytes: &Range<usize>) -> bool {
        let next = self.unsure.get(self.unsure.partition_point(|word| word.end <= bytes.start));
        next.is_some_and(|word| word.start < bytes.end)
    }

    /// Whether two cells stand one above the other.
    pub fn are_in_line(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|cell| &self.cells[cell]);
        self.lines[one.line].ruler == self.lines[other.line].ruler && overlap(one.extent, other.extent) > 0
    }

    /// How far from the left a cell starts, to compare it with others of its table.
    pub fn indent(&self, cell: usize) -> i32 {
        self.cells[cell].extent[0]
    }

    /// The elements of XML around a byte, the innermost first.
    pub fn elements_at(&self, byte: usize) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let last = self.elements.partition_point(|element| element.bytes.start <= byte).checked_sub(1);
        let chain = std::iter::successors(last, |&at| self.elements[at].parent).map(|at| &self.elements[at]);
        chain
            .filter(move |element| byte < element.bytes.end)
            .map(|element| (element.bytes.clone(), element.name))
    }

    /// The cells of higher rows that reach into a line.
    pub fn cells_spanning(&self, line: usize) -> impl Iterator<Item = usize> {
        const MOST_LOOKED_AT: usize = 64;
        let tall = self.lines[line].table.map_or(&[][..], |table| &self.tables[table].tall_cells);
        let above = &tall[..tall.partition_point(|&cell| self.cells[cell].line < line)];
        let reaches = move |&cell: &usize| self.cells[cell].line + self.cells[cell].rows as usize > line;
        above.iter().rev().take(MOST_LOOKED_AT).copied().filter(reaches)
    }

    fn extent(&self, line: usize) -> [i32; 2] {
        self.lines[line].cells.iter().map(|&cell| self.cells[cell].extent).reduce(union).unwrap_or_default()
    }

    /// The words of a line that is one cell.
    fn only_words(&self, line: usize) -> Option<&'a str> {
        if let [cell] = self.lines[line].cells[..] { Some(self.words(cell)) } else { None }
    }
}

fn union(a: [i32; 2], b: [i32; 2]) -> [i32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// How much two extents share. Where they are apart, the room between them counts below zero.
fn overlap(a: [i32; 2], b: [i32; 2]) -> i32 {
    a[1].min(b[1]) - a[0].max(b[0])
}

/// Whether a cell has more digits than letters, or the dash that stands for none.
fn is_figure(words: &str) -> bool {
    let count = |class: fn(char) -> bool| words.chars().filter(|&c| class(c)).count();
    words.len() < 64 && !words.contains('=') && count(char::is_numeric) > count(char::is_alphabetic)
        || matches!(words, "-" | "–" | "—")
}

/// Whether a cell is too long for a label or a heading.
fn is_sentence(words: &str) -> bool {
    words.len() > 160 || words.len() > 40 && memchr::memchr_iter(b' ', words.as_bytes()).count() >= 9
}
