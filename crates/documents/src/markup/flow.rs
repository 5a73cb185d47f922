//! Takes the elements and words of HTML or XML in their order, and notes what shows between the words, which of
//! them show at all, and the tables and headings that they make.

use std::ops::Range;

use super::elements::Element;
use super::tokens::decoded;
use crate::map::{Map, Shown, StatedCell, bytes};
use crate::scripts::{Script, spell};
use crate::symbol_font::SymbolFont;

const LONGEST_ENTITY: usize = 34;
/// Browsers let no cell span more.
const WIDEST_SPAN: u32 = 1000;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    #[default]
    Seen,
    Doubted,
    Hidden,
}

/// How some words show.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub sight: Sight,
    pub script: Script,
    pub font: Option<SymbolFont>,
    /// The ends of its lines are only spaces.
    pub flows: bool,
}

/// An element that has been opened.
pub struct Opened {
    element: Element,
    first_run: usize,
    /// For a cell: its first column, its spans, and whether it is a header.
    cell: (u32, [u32; 2], bool),
}

#[derive(Default)]
struct Grid {
    cells: Vec<StatedCell>,
    /// By column: for how many more rows a cell above takes it.
    taken: Vec<u32>,
    column: usize,
    is_in_cell: bool,
    /// One that holds other tables only lays the page out.
    has_tables: bool,
}

pub struct Flow<'a> {
    text: &'a str,
    pub found: &'a mut Map,
    /// The words so far, each with what shows before it.
    runs: Vec<(Range<usize>, String, Manner)>,
    gap: String,
    /// An item has begun, and has no words yet.
    is_at_item: bool,
    grids: Vec<Grid>,
}

impl<'a> Flow<'a> {
    pub fn new(text: &'a str, found: &'a mut Map) -> Self {
        Self { text, found, runs: Vec::new(), gap: String::new(), is_at_item: false, grids: Vec::new() }
    }

    pub fn words(&mut self, place: Range<usize>, manner: Manner) {
        let gap = if manner.sight == Sight::Hidden { String::new() } else { std::mem::take(&mut self.gap) };
        self.is_at_item &= is_blank(&self.text[place.clone()]);
        self.runs.push((place, gap, manner));
    }

    /// Shows what is no text of the file, such as the box of a form.
    pub fn insert(&mut self, shown: &str) {
        self.gap.push_str(shown);
    }

    pub fn space(&mut self) {
        if !self.gap.ends_with(char::is_whitespace) {
            self.gap.push(' ');
        }
    }

    /// A row stays one line, whatever its cells hold.
    fn end_line(&mut self) {
        if self.grids.last().is_some_and(|grid| grid.is_in_cell) {
            self.space();
        } else if !self.gap.ends_with(if self.is_at_item { "\n" } else { "\n\n" }) {
            self.gap.truncate(self.gap.trim_end_matches(' ').len());
            self.gap.push('\n');
        }
    }

    /// `attribute` tells of the spans of a cell.
    pub fn open(
        &mut self,
        element: Element,
        is_header: bool,
        attribute: impl Fn(&str) -> Option<u32>,
    ) -> Opened {
        let mut cell = Default::default();
        match (element, self.grids.last_mut()) {
            (Element::Inline | Element::Unshown, _) => {}
            (Element::Table, outer) => {
                outer.into_iter().for_each(|outer| outer.has_tables = true);
                self.grids.push(Grid::default());
                self.end_line();
            }
            (Element::Row, Some(grid)) => {
                grid.column = 0;
                grid.taken.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
                self.gap.truncate(self.gap.trim_end_matches([' ', '\t']).len());
                self.gap.extend((!self.gap.ends_with('\n')).then_some('\n'));
            }
            (Element::Cell, Some(grid)) => {
                self.gap.truncate(self.gap.trim_end_matches(' ').len());
                self.gap.extend((grid.column > 0).then_some('\t'));
                grid.column += grid.taken.iter().skip(grid.column).take_while(|&&rows| rows > 0).count();
                let spans =
                    ["colspan", "rowspan"].map(|name| attribute(name).unwrap_or(1).clamp(1, WIDEST_SPAN));
                let columns = grid.column..grid.column + spans[0] as usize;
                if spans[1] > 1 && columns.end <= WIDEST_SPAN as usize {
                    grid.taken.resize(grid.taken.len().max(columns.end), 0);
                    grid.taken[columns.clone()].fill(spans[1]);
                }
                (grid.column, grid.is_in_cell, cell) =
                    (columns.end, true, (columns.start as u32, spans, is_header));
            }
            (Element::Item, _) => {
                self.is_at_item = true;
                self.gap.truncate(self.gap.trim_end_matches('\n').len());
                self.end_line();
            }
            _ => self.end_line(),
        }
        Opened { element, first_run: self.runs.len(), cell }
    }

    /// Gives the bytes from the element's first words to its last.
    pub fn close(&mut self, Opened { element, first_run, cell }: Opened) -> Option<Range<usize>> {
        let has_words = |run: &&(Range<usize>, String, Manner)| !is_blank(&self.text[run.0.clone()]);
        let runs = &self.runs[first_run..];
        let content = runs.iter().find(has_words).zip(runs.iter().rfind(has_words));
        let content = content.map(|(first, last)| first.0.start..last.0.end).filter(|it| it.start < it.end);
        match (element, self.grids.last_mut()) {
            (Element::Inline | Element::Unshown | Element::Break | Element::Row, _) => {}
            (Element::Cell, Some(grid)) => {
                grid.is_in_cell = false;
                let is_next =
                    |it: &Range<usize>| grid.cells.last().is_none_or(|last| last.0[1] as usize <= it.start);
                let stated =
                    content.clone().filter(is_next).map(|it| StatedCell(bytes(it), cell.0, cell.1, cell.2));
                grid.cells.extend(stated);
            }
            (Element::Table, _) => {
                let grid = self.grids.pop().filter(|grid| !grid.has_tables && !grid.cells.is_empty());
                self.found.tables.extend(grid.map(|grid| grid.cells));
                self.gap.truncate(self.gap.trim_end_matches([' ', '\t']).len());
                self.gap.push_str("\n\n");
            }
            (other, _) => {
                if let (Element::Heading(level), Some(content)) = (other, content.clone()) {
                    self.found.headings.push((bytes(content), level));
                }
                self.end_line();
            }
        }
        content
    }

    /// `tags` are the places of all markup, in order. Where lines do not flow, the white space between them stays.
    pub fn finish(mut self, mut tags: &[Range<usize>], flows: bool) {
        let mut runs = std::mem::take(&mut self.runs);
        runs.sort_by_key(|run| run.0.start);
        runs.push((
            self.text.len()..self.text.len(),
            std::mem::take(&mut self.gap),
            Manner { flows, ..Manner::default() },
        ));
        let (mut done, mut scripted_from) = (0, None);
        for (place, gap, manner) in runs {
            let between;
            (between, tags) = tags.split_at(tags.partition_point(|tag| tag.end <= place.start));
            let is_whole =
                manner.flows || gap.contains('\t') || tags.first().is_some_and(|tag| tag.start < place.start);
            let mut gap = Some(gap.parse().map_or_else(|_| Shown::Text(gap.into()), Shown::Char));
            let whole = done..place.start;
            for part in if is_whole { std::slice::from_ref(&whole) } else { between } {
                self.found.replace(part.start.max(done)..part.end, gap.take().unwrap_or(Shown::Nothing));
            }
            done = done.max(place.end);
            // A whole paragraph that is nudged upwards is no superscript.
            let script = if place.len() > 40 { Script::Level } else { manner.script };
            scripted_from = (script != Script::Level).then(|| scripted_from.unwrap_or(place.start));
            self.show(place, Manner { script, ..manner }, scripted_from);
        }
    }

    fn show(&mut self, place: Range<usize>, manner: Manner, scripted_from: Option<usize>) {
        let own = &self.text[place.clone()];
        match manner.sight {
            Sight::Hidden if !own.trim().is_empty() => self.found.hidden.push(bytes(place.clone())),
            Sight::Doubted => self.found.doubted.push(bytes(place.clone())),
            _ => {}
        }
        if let Some(start) = scripted_from {
            let list = if manner.script == Script::Raised {
                &mut self.found.raised
            } else {
                &mut self.found.lowered
            };
            list.push(bytes(start..place.end));
        } else if manner.font.is_none() {
            return self.level_words(place, manner.flows);
        }
        let shown: String =
            decoded(own).chars().map(|c| manner.font.map_or(c, |font| font.shows(c))).collect();
        self.found.replace(place, Shown::Text(spell(&shown, manner.script).into()));
    }

    /// Spells out the entities, and makes one space of a run of white space.
    fn level_words(&mut self, place: Range<usize>, flows: bool) {
        let own = &self.text[place.clone()];
        let mut done = 0;
        for at in memchr::memchr3_iter(b'&', b'\n', b'\t', own.as_bytes()) {
            let (start, end, shown) = if at < done {
                continue;
            } else if own[at..].starts_with('&') {
                let name = own[at + 1..]
                    .bytes()
                    .take(LONGEST_ENTITY)
                    .take_while(|&it| it.is_ascii_alphanumeric() || it == b'#');
                let end = at + 1 + name.count();
                let end = end + usize::from(own[end..].starts_with(';'));
                let Ok(c) = decoded(&own[at..end]).parse() else { continue };
                (at, end, c)
            } else if flows {
                (
                    own[..at].trim_ascii_end().len().max(done),
                    own.len() - own[at..].trim_ascii_start().len(),
                    ' ',
                )
            } else {
                continue;
            };
            self.found.replace(place.start + start..place.start + end, Shown::Char(shown));
            done = end;
        }
    }
}

fn is_blank(words: &str) -> bool {
    let words = words.trim();
    words.is_empty()
        || words.starts_with('&')
            && decoded(words).trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}').is_empty()
}
