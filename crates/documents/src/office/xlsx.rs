//! Reads a workbook as Excel shows it: each sheet is a page with its name and one table, and each cell has its format.

use hashbrown::HashMap;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::Package;
use super::xml::{Element, Step, walk};
use crate::colour::{self, Colour, PAPER, stands_out};
use crate::limits::CELLS;
use crate::map::{Cause, StatedCell, bytes};
use crate::scripts::Script;
use crate::writer::Writer;
use crate::{Document, Error};

const COLUMNS: usize = 16_384;
/// More empty cells in a row are written as this many.
const WIDEST_GAP: usize = 32;

/// Some words of a cell, and how they show.
#[derive(Clone, Default)]
struct Run {
    text: String,
    font: Font,
}

#[derive(Clone, Copy, Default)]
struct Font {
    is_gone: bool,
    ink: Option<Colour>,
    script: Script,
}

#[derive(Clone, Default)]
struct Style {
    format: Option<NumberFormat>,
    font: Font,
    /// Nothing where it is not known.
    ground: Option<Colour>,
}

struct Book {
    texts: Vec<Vec<Run>>,
    styles: Vec<Style>,
    options: FormatOptions,
    cells: usize,
}

pub fn read(package: &mut Package, main: &str) -> Result<Document, Error> {
    let (mut sheets, mut options) = (Vec::new(), FormatOptions::default());
    walk(&package.part(main)?, |step, _| {
        match step {
            Step::Start(it) if it.name() == "sheet" => {
                sheets.push(["name", "id", "state"].map(|name| it.get(name).unwrap_or_default()))
            }
            Step::Start(it) if is_set(it, "date1904") => options.date_system = DateSystem::Date1904,
            _ => {}
        }
        Ok(true)
    })?;
    let mut texts: Vec<Vec<Run>> = Vec::new();
    walk(&package.part("xl/sharedStrings.xml")?, |step, outer| {
        texts.extend(matches!(step, Step::Start(it) if it.name() == "si").then(Vec::new));
        Ok(texts.last_mut().is_none_or(|runs| add_to_text(runs, &step, outer)))
    })?;
    let mut book = Book { texts, styles: styles(&package.part("xl/styles.xml")?)?, options, cells: 0 };
    let (mut writer, targets) = (Writer::default(), package.relations(main)?);
    for [name, id, state] in sheets {
        writer.push(if writer.at() > 0 { "\x0c" } else { "" });
        let start = writer.at();
        writer.push(&name.replace(char::is_control, " "));
        writer.document.map.headings.push((bytes(start..writer.at()), 1));
        writer.push("\n\n");
        book.write_sheet(&package.part(targets.get(&id).ok_or(Error::Broken)?)?, &mut writer)?;
        if state.to_lowercase().contains("hidden") {
            writer.hide(start);
        }
    }
    Ok(writer.document)
}

fn is_set(element: &Element, name: &str) -> bool {
    matches!(element.get(name).as_deref(), Some("1" | "true"))
}

/// Takes one step inside a text, and gives whether to enter it. A reading aid is no part of the text.
fn add_to_text(runs: &mut Vec<Run>, step: &Step, outer: &str) -> bool {
    match (step, runs.last_mut()) {
        (Step::Start(it), _) if it.name() == "rPh" => return false,
        (Step::Start(it), _) if it.name() == "r" || it.name() == "t" && outer != "r" => {
            runs.push(Run::default())
        }
        (Step::Start(it), Some(run)) if outer == "rPr" => run.font.set(it),
        (Step::Text(text), Some(run)) if outer == "t" => run.text += text,
        _ => {}
    }
    true
}

impl Font {
    fn set(&mut self, property: &Element) {
        match (property.name(), &*property.value()) {
            ("strike", _) => self.is_gone |= property.is_on(),
            ("sz", size) => self.is_gone |= size.parse().is_ok_and(|size: f32| size < 3.0),
            ("color", _) => self.ink = colour_of(property),
            ("vertAlign", "superscript") => self.script = Script::Raised,
            ("vertAlign", "subscript") => self.script = Script::Lowered,
            _ => {}
        }
    }
}

/// Of the colours of a theme or a palette, only white and black are known.
fn colour_of(element: &Element) -> Option<Colour> {
    let stated =
        element.get("rgb").and_then(|digits| colour::parse(digits.get(digits.len().checked_sub(6)?..)?));
    let plain = |name| element.get(name).filter(|_| element.get("tint").is_none());
    match (plain("theme").as_deref(), plain("indexed").as_deref()) {
        (Some("0"), _) | (_, Some("1" | "9")) => Some(PAPER),
        (Some("1"), _) | (_, Some("0" | "8")) => Some([0.0; 3]),
        _ => stated.map(|colour| colour.0),
    }
}

fn styles(xml: &str) -> Result<Vec<Style>, Error> {
    let (mut codes, mut fonts, mut grounds, mut styles) =
        (HashMap::new(), Vec::<Font>::new(), Vec::new(), Vec::new());
    walk(xml, |step, outer| {
        let Step::Start(element) = step else { return Ok(true) };
        let number = |name| element.get(name).and_then(|it| it.parse::<usize>().ok()).unwrap_or(0);
        match (element.name(), outer) {
            ("dxfs", _) => return Ok(false),
            ("numFmt", _) => codes.extend(element.get("formatCode").map(|code| (number("numFmtId"), code))),
            ("font", _) => fonts.push(Font::default()),
            (_, "font") => fonts.last_mut().into_iter().for_each(|font| font.set(element)),
            ("patternFill", _) => {
                let is_filled = element.get("patternType").is_some_and(|it| it != "none");
                grounds.push(Some(if is_filled { [0.0; 3] } else { PAPER }));
            }
            ("gradientFill", _) => grounds.push(None),
            ("fgColor", _) if let Some(ground) = grounds.last_mut().filter(|it| **it != Some(PAPER)) => {
                *ground = colour_of(element)
            }
            ("xf", "cellXfs") => {
                let code = match number("numFmtId") {
                    id if let Some(code) = codes.get(&id) => Some(&**code),
                    // These show in the order of the reader's country, which the file does not state.
                    14 => Some("yyyy-mm-dd"),
                    22 => Some("yyyy-mm-dd hh:mm"),
                    27..=36 | 50..=58 => Some("yyyy-mm-dd"),
                    id => ssfmt::format_code_from_id(id as u32).filter(|_| id > 0),
                };
                styles.push(Style {
                    format: code
                        .filter(|it| it.len() < 256 && !it.eq_ignore_ascii_case("general"))
                        .and_then(|it| NumberFormat::parse(it).ok()),
                    font: fonts.get(number("fontId")).copied().unwrap_or_default(),
                    ground: grounds.get(number("fillId")).copied().unwrap_or(Some(PAPER)),
                });
            }
            _ => {}
        }
        Ok(true)
    })?;
    Ok(styles)
}

/// The row and the column of `B7`, from 0.
fn position(reference: &str) -> Option<(usize, usize)> {
    let (letters, digits) =
        reference.split_at(reference.find(char::is_numeric).filter(|at| (1..=3).contains(at))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter & 31));
    Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?.min(COLUMNS - 1)))
}

#[derive(Default)]
struct Cell {
    row: usize,
    column: usize,
    kind: String,
    style: usize,
    value: String,
    runs: Vec<Run>,
    has_formula: bool,
    is_hidden: bool,
}

impl Book {
    fn write_sheet(&mut self, xml: &str, writer: &mut Writer) -> Result<(), Error> {
        let (mut cells, mut merges, mut is_hidden_column) =
            (Vec::<Cell>::new(), Vec::new(), vec![false; COLUMNS]);
        let (mut next, mut is_hidden_row, mut rows) = ((0, 0), false, 0);
        let has_value = |cell: &Cell| !cell.value.is_empty() || !cell.runs.is_empty();
        walk(xml, |step, outer| {
            let is_closed = |it: &Element, size| {
                is_set(it, "hidden")
                    || it.get(size).and_then(|it| it.parse().ok()).is_some_and(|it: f32| it < 0.5)
            };
            let number = |it: &Element, name| it.get(name).and_then(|it| it.parse::<usize>().ok());
            match (&step, cells.last_mut()) {
                (Step::Start(it), _) if it.name() == "col" && is_closed(it, "width") => {
                    let [first, last] =
                        ["min", "max"].map(|name| number(it, name).unwrap_or(1).clamp(1, COLUMNS));
                    is_hidden_column[first.min(last) - 1..last].fill(true);
                }
                (Step::Start(it), _) if it.name() == "row" => {
                    rows = number(it, "r").unwrap_or(rows + 1).clamp(1, 1 << 24);
                    (next, is_hidden_row) = ((rows - 1, 0), is_closed(it, "ht"));
                }
                (Step::Start(it), _) if it.name() == "c" => {
                    let (row, column) = it.get("r").and_then(|it| position(&it)).unwrap_or(next);
                    let (kind, style) = (it.get("t").unwrap_or_default(), number(it, "s").unwrap_or(0));
                    cells.push(Cell {
                        row,
                        column,
                        kind,
                        style,
                        is_hidden: is_hidden_row || is_hidden_column[column],
                        ..Cell::default()
                    });
                    next = (row, (column + 1).min(COLUMNS - 1));
                }
                (Step::Start(it), _) if it.name() == "mergeCell" => {
                    merges.extend(
                        it.get("ref").and_then(|it| {
                            it.split_once(':').and_then(|(a, b)| position(a).zip(position(b)))
                        }),
                    );
                }
                (Step::Start(it), _) if matches!(it.name(), "drawing" | "oleObjects") => {
                    writer.leave_unread(Cause::Picture)
                }
                (Step::Start(it), Some(cell)) if it.name() == "f" => cell.has_formula = true,
                (Step::Text(text), Some(cell)) if outer == "v" => cell.value += text,
                (Step::End("c"), Some(cell)) if !has_value(cell) => {
                    // A program that only writes the file has not worked its formulas out.
                    let is_pending = cells.pop().is_some_and(|cell| cell.has_formula && cell.kind != "str");
                    if is_pending {
                        writer.leave_unread(Cause::UnreadPart);
                    }
                }
                (_, Some(cell)) if cell.kind == "inlineStr" => {
                    return Ok(add_to_text(&mut cell.runs, &step, outer));
                }
                _ => {}
            }
            if self.cells + cells.len() > CELLS { Err(Error::TooManyCells) } else { Ok(true) }
        })?;
        self.cells += cells.len();
        cells.sort_by_key(|cell| (cell.row, cell.column));
        let mut spans = HashMap::new();
        let mut tries = 0;
        for (first, last) in merges {
            spans.insert(
                first,
                [last.1.saturating_sub(first.1), last.0.saturating_sub(first.0)].map(|more| more as u32 + 1),
            );
            let from = cells.partition_point(|cell| (cell.row, cell.column) <= first);
            for cell in cells[from..].iter_mut().take_while(|cell| (cell.row, cell.column) <= last) {
                cell.is_hidden |= (first.1..=last.1).contains(&cell.column);
                tries += 1;
            }
            (tries <= 50 * CELLS).then_some(()).ok_or(Error::TooManyCells)?;
        }
        let leftmost = cells.iter().map(|cell| cell.column).min().unwrap_or(0);
        let (mut table, mut last_row) = (Vec::new(), None);
        for row in cells.chunk_by(|a, b| a.row == b.row) {
            if last_row.replace(row[0].row).is_some_and(|last| last + 1 < row[0].row) {
                writer.push("\n");
            }
            let mut column = leftmost;
            for cell in row {
                writer.push(
                    &"\t".repeat((cell.column - std::mem::replace(&mut column, cell.column)).min(WIDEST_GAP)),
                );
                let (start, spans) =
                    (writer.at(), spans.get(&(cell.row, cell.column)).copied().unwrap_or([1, 1]));
                self.write_cell(cell, writer);
                table.extend((writer.at() > start).then(|| {
                    StatedCell(bytes(start..writer.at()), (cell.column - leftmost) as u32, spans, false)
                }));
                writer.check_size()?;
            }
            writer.push("\n");
        }
        writer.document.map.tables.extend(Some(table).filter(|it| !it.is_empty()));
        Ok(())
    }

    fn write_cell(&self, cell: &Cell, writer: &mut Writer) {
        let style =
            self.styles.get(cell.style).cloned().unwrap_or(Style { ground: Some(PAPER), ..Style::default() });
        let plain = |text: String| vec![Run { text, ..Run::default() }];
        let runs = match (&*cell.kind, cell.value.trim().parse::<f64>()) {
            ("s", Ok(index)) => self.texts.get(index as usize).cloned().unwrap_or_default(),
            ("inlineStr", _) => cell.runs.clone(),
            ("b", Ok(value)) => plain(if value == 0.0 { "FALSE" } else { "TRUE" }.into()),
            ("" | "n", Ok(number)) => plain(match &style.format {
                Some(format) => format.format(number, &self.options),
                // Excel keeps fifteen digits.
                None => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
            }),
            _ => plain(cell.value.clone()),
        };
        // The format `;;;` shows nothing.
        let is_blanked = style
            .format
            .as_ref()
            .is_some_and(|it| it.sections().len() > 3 && it.format_text("x", &self.options).is_empty());
        let last = runs.len().saturating_sub(1);
        for (at, Run { text, font }) in runs.into_iter().enumerate() {
            let (start, text) = (writer.at(), text.replace("_x000D_", "").replace(char::is_control, " "));
            let text = if at == 0 { text.trim_start() } else { &text };
            writer.push_script(if at == last { text.trim_end() } else { text }, font.script);
            let blends_in = font
                .ink
                .or(style.font.ink)
                .zip(style.ground)
                .is_some_and(|(ink, ground)| !stands_out(ink, ground, 1.0));
            if cell.is_hidden
                || font.is_gone
                || style.font.is_gone
                || is_blanked && cell.kind != "n" && !cell.kind.is_empty()
            {
                writer.hide(start);
            } else if blends_in {
                // A table's style or a condition may give the cell another ground.
                writer.doubt(start);
            }
        }
    }
}
