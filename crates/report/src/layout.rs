//! A source as a person sees it: pages with a box for each run of words, or else a text with its tables.

use std::ops::Range;

use documents::{Map, Pages, Role, Structure, View};
use serde::Serialize;

use crate::pool::{Text, Texts};

/// The UTF-16 units before every so many bytes are kept.
const STRIDE: usize = 256;

/// Offsets are in UTF-16 units of its text, as JavaScript counts.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Layout {
    Paged {
        text: Text,
        pages: u32,
        /// The start and the end of each, and its box.
        runs: Vec<([usize; 2], PageBox)>,
    },
    Flowing {
        text: Text,
        tables: Vec<Vec<Row>>,
    },
}

/// The page, and left, top, right and bottom.
type PageBox = (u32, [i32; 4]);

#[derive(Serialize)]
pub struct Row {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    header: bool,
    /// The start and the end of each, its first column, and how many it takes.
    cells: Vec<[usize; 4]>,
}

/// Where something stands in a layout.
#[derive(Default, Serialize)]
pub struct Spot {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<PageBox>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ranges: Vec<[usize; 2]>,
}

/// Finds places in one source.
pub struct Paper<'a> {
    source: &'a str,
    map: &'a Map,
    /// That in which fields are measured.
    view: View,
    pages: Option<Pages>,
    units: Vec<usize>,
}

impl<'a> Paper<'a> {
    pub fn of(source: &'a str, map: &'a Map, is_file: bool) -> Self {
        let (view, pages) =
            (View::unnumbered(source, map), (is_file && map.is_paged(source)).then(|| Pages::of(source)));
        let mut paper = Self { source, map, view, pages, units: Vec::new() };
        let before =
            |units: &mut usize, bytes: &[u8]| Some(std::mem::replace(units, *units + units_in(bytes)));
        paper.units = paper.text().as_bytes().chunks(STRIDE).chain([&[][..]]).scan(0, before).collect();
        paper
    }

    /// None, if it has no pages.
    pub fn page_count(&self) -> u32 {
        self.pages.as_ref().map_or(0, |pages| pages.at(self.source.len()))
    }

    pub fn layout(&self, texts: &mut Texts) -> Layout {
        let text = texts.add_whole(self.text());
        if self.pages.is_some() {
            let seen = self.boxes(0..self.source.len()).filter(|(bytes, _)| !self.map.hides(bytes.clone()));
            let runs = seen.map(|(bytes, place)| (self.in_units(bytes), place)).collect();
            return Layout::Paged { text, pages: self.page_count(), runs };
        }
        let structure = Structure::of(&self.view, self.map);
        let cell = |&cell: &usize| {
            let cell = &structure.cells()[cell];
            let [start, end] = self.in_units(cell.bytes.clone());
            [start, end, cell.columns.start, cell.columns.len()]
        };
        let row = |&line: &usize| {
            let line = &structure.lines()[line];
            Row { header: line.role == Role::Header, cells: line.cells.iter().map(cell).collect() }
        };
        let tables = structure.tables().iter().map(|table| table.lines.iter().map(row).collect());
        Layout::Flowing { text, tables: tables.collect() }
    }

    /// Of these bytes of the source.
    pub fn spot(&self, pieces: impl IntoIterator<Item = Range<usize>>) -> Spot {
        if self.pages.is_some() {
            let boxes = pieces.into_iter().flat_map(|bytes| self.boxes(bytes)).map(|(_, place)| place);
            return Spot { boxes: boxes.collect(), ..Spot::default() };
        }
        let range =
            |bytes: Range<usize>| self.in_units(self.view.offset(bytes.start)..self.view.offset(bytes.end));
        Spot { ranges: pieces.into_iter().map(range).collect(), ..Spot::default() }
    }

    /// Of these bytes of the text in which fields are measured.
    pub fn measured_spot(&self, bytes: &Range<usize>) -> Spot {
        self.spot(self.view.text().get(bytes.clone()).map(|_| self.view.source(bytes.clone())))
    }

    fn text(&self) -> &str {
        if self.pages.is_some() { self.source } else { self.view.text() }
    }

    fn boxes(&self, bytes: Range<usize>) -> impl Iterator<Item = (Range<usize>, PageBox)> {
        let page = |byte: usize| self.pages.as_ref().map_or(1, |pages| pages.at(byte));
        self.map
            .boxes_of(self.source, bytes)
            .map(move |(bytes, area)| (bytes.clone(), (page(bytes.start), area)))
    }

    fn in_units(&self, bytes: Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|byte| {
            self.units[byte / STRIDE] + units_in(&self.text().as_bytes()[byte - byte % STRIDE..byte])
        })
    }
}

/// A character counts at its first byte, and twice if it has four.
fn units_in(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| usize::from(!(0x80..0xc0).contains(&byte)) + usize::from(byte >= 0xf0)).sum()
}
