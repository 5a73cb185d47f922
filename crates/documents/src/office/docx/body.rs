//! Writes the paragraphs and tables of one part as text.

use hashbrown::{HashMap, HashSet};

use super::fields::{FormField, bound_name};
use super::numbering::{Numbering, roman};
use super::styles::{DEFAULTS, Format, Styles, USUAL, from_hex};
use crate::Error;
use crate::map::{Cause, StatedCell, bytes};
use crate::office::xml::{Element, Step, walk};
use crate::scripts::Script;
use crate::symbol_font::SymbolFont;
use crate::writer::Writer;

/// A picture that is larger, in Word's units of 1/914,400 inch squared, may hold text.
const SMALL_PICTURE: u64 = 5 * 914_400 * 914_400;

/// What all parts of one file have in common.
pub struct Shared {
    pub styles: Styles,
    pub numbering: Numbering,
    pub stored: HashMap<String, Vec<String>>,
    pub met: Met,
}

#[derive(Default)]
pub struct Met {
    pub has_pictures: bool,
    pub unread: Vec<Cause>,
    /// The kind and the id of each header and footer that a section names.
    pub margins: Vec<(String, String)>,
    /// The element and the id of each note that the text calls.
    notes: HashSet<(usize, String)>,
}

/// A table, a cell, a paragraph or a run that is open.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// What its style and all around it set, and what it sets itself.
    inherited: Format,
    own: Format,
    is_deleted: bool,
    is_in_cell: bool,
    /// For a paragraph, whether it has had its number.
    has_begun: bool,
    /// Where its text starts.
    start: usize,
    /// For a row, its next column and whether it is a header. For a cell, how many columns it spans.
    columns: u32,
    is_header: bool,
    /// For a cell, whether the one above reaches down over it.
    is_merged_away: bool,
}

impl Scope {
    fn format(self) -> Format {
        self.own.over(self.inherited)
    }
}

pub struct Body<'a> {
    writer: &'a mut Writer,
    shared: &'a mut Shared,
    scopes: Vec<Scope>,
    /// The text boxes that are being read, and those that wait for the end of their paragraph.
    open_boxes: Vec<Writer>,
    boxes: Vec<Writer>,
    /// Where the last page break was written. Word notes one again that the text has just made.
    page_start: Option<usize>,
    /// The page breaks in the current row, and in its current cell. Each cell notes those of its row.
    breaks_in_row: [usize; 2],
    /// How many footnotes and endnotes were met.
    notes: [usize; 2],
    /// The cells of each open table, or nothing for one that holds others.
    tables: Vec<Option<Vec<StatedCell>>>,
    field: FormField,
    /// For each open control, the name of the data that it is bound to.
    bindings: Vec<String>,
    /// Where the current section's headers start among all, and whether its first page has its own.
    section: (usize, bool),
}

const SCOPES: [&str; 12] =
    ["tbl", "tr", "tc", "p", "r", "del", "moveFrom", "txbxContent", "sdt", "rt", "footnote", "endnote"];

impl<'a> Body<'a> {
    pub fn new(writer: &'a mut Writer, shared: &'a mut Shared) -> Self {
        let scopes = vec![Scope { inherited: shared.styles.get(DEFAULTS), ..Scope::default() }];
        let (open_boxes, boxes, page_start, breaks_in_row, notes, tables, field, bindings, section) =
            Default::default();
        Self {
            writer,
            shared,
            scopes,
            open_boxes,
            boxes,
            page_start,
            breaks_in_row,
            notes,
            tables,
            field,
            bindings,
            section,
        }
    }

    pub fn read(mut self, xml: &str) -> Result<(), Error> {
        walk(xml, |step, outer| {
            match step {
                Step::Start(element) => return Ok(self.start(element, outer)),
                Step::Text(text) if matches!(outer, "t" | "delText") => {
                    self.write(&text.replace(['\n', '\r', '\x0c'], " "), None)
                }
                Step::Text(_) => {}
                Step::End(name) => self.end(name),
            }
            self.writer.check_size().map(|()| true)
        })
    }

    fn scope(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    fn out(&mut self) -> &mut Writer {
        self.open_boxes.last_mut().unwrap_or(self.writer)
    }

    /// Returns whether its content is to be read.
    fn start(&mut self, element: &Element, outer: &str) -> bool {
        match (element.name(), outer) {
            // The same content again for older programs, earlier formatting, and that of the paragraph's own mark.
            (
                "Fallback" | "rPrChange" | "pPrChange" | "tcPrChange" | "tblPrChange" | "sectPrChange"
                | "tabs",
                _,
            )
            | ("rPr", "pPr" | "sdtPr" | "sdtEndPr") => return false,
            ("showingPlcHdr", "sdtPr") => self.scope().is_deleted |= element.is_on(),
            ("dataBinding", "sdtPr") => self.bindings.last_mut().into_iter().for_each(|name| {
                *name = bound_name(&element.get("xpath").unwrap_or_default()).to_owned();
            }),
            // These show their data in another form.
            ("date" | "dropDownList" | "comboBox" | "checkbox" | "picture", "sdtPr") => {
                self.bindings.last_mut().into_iter().for_each(String::clear);
                return false;
            }
            (_, "sdtPr") => return false,
            (_, "ffData" | "checkBox" | "ddList") => self.field.set(element),
            ("gridSpan", "tcPr") | ("gridBefore", "trPr") => {
                self.scope().columns = element.number().unwrap_or(1).min(1000) as u32
            }
            ("tblHeader", "trPr") => self.scope().is_header = element.is_on(),
            ("vMerge", "tcPr") if element.value() != "restart" => {
                (self.scope().is_merged_away, self.scope().is_deleted) = (true, true)
            }
            ("sectPr", _) => self.section = (self.shared.met.margins.len(), false),
            ("headerReference" | "footerReference", _) => {
                self.shared.met.margins.extend(element.get("type").zip(element.get("id")))
            }
            ("titlePg", _) => self.section.1 = element.is_on(),
            ("del", "trPr") => {
                self.scope().is_deleted = true;
                return false;
            }
            ("footnote" | "endnote", _) if element.get("type").is_some_and(|kind| kind != "normal") => {
                return false;
            }
            (name @ ("footnote" | "endnote"), _) => {
                self.open(name);
                let note = (usize::from(name == "endnote"), element.get("id").unwrap_or_default());
                self.scope().is_deleted = !self.shared.met.notes.contains(&note);
            }
            (name, _) if SCOPES.contains(&name) => self.open(name),
            ("pStyle" | "rStyle" | "tblStyle", _) => {
                let style = self.shared.styles.get(&element.value());
                self.scope().inherited = style.over(self.scope().inherited);
            }
            (_, "rPr" | "pPr" | "numPr" | "tcPr" | "tblPr") => self.scope().own.set(element),
            ("background", _) => {
                self.scope().own.ground = Some(element.get("color").and_then(|hex| from_hex(&hex)))
            }
            ("tab" | "ptab", _) => self.write("\t", None),
            ("noBreakHyphen", _) => self.write("-", None),
            ("sym", _) => self.write(&symbol(element).to_string(), Some(Script::Level)),
            ("br", _) if element.get("type").as_deref() == Some("page") => self.break_page(),
            ("br" | "cr", _) => self.break_line(),
            ("lastRenderedPageBreak", _) if !self.is_at_page_start() => self.break_page(),
            ("footnoteReference" | "footnoteRef", _) => {
                self.call_note(element, 0, |number| number.to_string())
            }
            ("endnoteReference" | "endnoteRef", _) => self.call_note(element, 1, roman),
            // The parts of a formula must not run together into one number.
            ("sup", "sSup" | "sSubSup") => self.write("^", None),
            ("sub", "sSub" | "sSubSup") => self.write("_", None),
            ("den", "f") => self.write("/", None),
            ("f", _) if self.out().text().ends_with(char::is_numeric) => self.write(" ", None),
            ("rad", _) => self.write("√", None),
            ("blip" | "imagedata", _) => self.shared.met.has_pictures = true,
            ("ext", "xfrm") if !self.scope().is_deleted => {
                let side =
                    |name| element.get(name).and_then(|it| it.parse::<u32>().ok()).map_or(0, u64::from);
                self.shared
                    .met
                    .unread
                    .extend((side("cx") * side("cy") > SMALL_PICTURE).then_some(Cause::Picture));
            }
            ("altChunk" | "OLEObject" | "chart" | "relIds" | "subDoc", _) => {
                self.shared.met.unread.push(Cause::UnreadPart)
            }
            _ => {}
        }
        true
    }

    fn open(&mut self, name: &str) {
        if name == "r" {
            self.number_paragraph();
        }
        let outer = *self.scope();
        let Scope { is_deleted, is_in_cell, .. } = outer;
        let mut scope = Scope {
            inherited: outer.format(),
            is_deleted,
            is_in_cell,
            start: self.out().at(),
            ..Scope::default()
        };
        match name {
            "p" if !is_in_cell => scope.inherited = self.shared.styles.get(USUAL).over(scope.inherited),
            "tbl" => {
                self.tables.fill(None);
                self.tables.push(Some(Vec::new()).filter(|_| self.open_boxes.is_empty()));
            }
            "tr" => self.breaks_in_row = [0; 2],
            "tc" => (scope.is_in_cell, scope.columns, self.breaks_in_row[1]) = (true, 1, 0),
            "sdt" => {
                self.bindings.push(String::new());
                scope =
                    Scope { inherited: scope.inherited, own: Format::default(), start: scope.start, ..outer };
            }
            // A reading aid stands over its word, and is no part of the sentence.
            "rt" => (scope.is_deleted, scope.has_begun) = (true, true),
            "del" | "moveFrom" => {
                self.number_paragraph();
                (scope.is_deleted, scope.has_begun) = (true, true);
            }
            "txbxContent" => {
                scope = Scope { is_deleted: outer.is_deleted, ..Scope::default() };
                // The shape around it may have any fill.
                scope.own.ground = Some(None);
                self.open_boxes.push(Writer::default());
            }
            _ => {}
        }
        self.scopes.push(scope);
    }

    fn end(&mut self, name: &str) {
        match name {
            "ffData" => {
                let field = std::mem::take(&mut self.field);
                self.write(field.shown(), None);
            }
            "sectPr" if !self.section.1 => {
                let margins = &mut self.shared.met.margins;
                margins.extract_if(self.section.0.min(margins.len()).., |it| it.0 == "first").for_each(drop);
            }
            _ => {}
        }
        let Some(closed) = self.scopes.pop_if(|_| SCOPES.contains(&name)) else { return };
        let is_in_cell = self.scope().is_in_cell;
        self.note_structure(name, closed);
        match name {
            "p" if is_in_cell => self.out().push(" "),
            "p" => self.out().push("\n\n"),
            "tc" => self.out().end_with(' ', "\t"),
            "tr" => self.out().end_with('\t', "\n"),
            "tbl" => self.out().push("\n"),
            "txbxContent" => self.boxes.extend(self.open_boxes.pop()),
            _ => {}
        }
        if matches!(name, "p" | "tbl") && !is_in_cell && self.open_boxes.is_empty() {
            std::mem::take(&mut self.boxes)
                .into_iter()
                .for_each(|text_box| self.writer.push_furniture(text_box));
        }
    }

    fn note_structure(&mut self, name: &str, closed: Scope) {
        if !["p", "tc", "tbl", "sdt"].contains(&name) {
            return;
        }
        let text =
            self.open_boxes.last().unwrap_or(self.writer).text().get(closed.start..).unwrap_or_default();
        let words = |text: &str| text.split_whitespace().take(200).collect::<String>();
        let said = if name == "sdt" { words(text) } else { String::new() };
        let content = Some(closed.start..closed.start + text.trim_end().len()).filter(|it| !it.is_empty());
        match name {
            "p" if let Some(level @ 0..9) = closed.format().outline => {
                self.out()
                    .document
                    .map
                    .headings
                    .extend(content.map(|content| (bytes(content), level as u8 + 1)));
            }
            "tc" => {
                let Scope { columns: column, is_header, .. } = *self.scope();
                self.scope().columns = column.saturating_add(closed.columns);
                let Some(Some(cells)) = self.tables.last_mut() else { return };
                match cells
                    .iter_mut()
                    .rev()
                    .take(1000)
                    .find(|above| closed.is_merged_away && above.1 == column)
                {
                    Some(above) => above.2[1] += 1,
                    None => cells.extend(
                        content
                            .map(|it| StatedCell(bytes(it), column, [closed.columns.max(1), 1], is_header)),
                    ),
                }
            }
            "tbl" => self
                .writer
                .document
                .map
                .tables
                .extend(self.tables.pop().flatten().filter(|it| !it.is_empty())),
            // Word shows the data, and other programs the text that was saved.
            "sdt" => {
                (self.scope().columns, self.scope().has_begun) = (closed.columns, closed.has_begun);
                let stored = self.bindings.pop().and_then(|name| self.shared.stored.get(&name));
                if !closed.is_deleted
                    && stored.is_some_and(|all| all.iter().take(1000).all(|it| words(it) != said))
                {
                    self.out().doubt(closed.start);
                    self.shared.met.unread.push(Cause::UnreadPart);
                }
            }
            _ => {}
        }
    }

    fn number_paragraph(&mut self) {
        let (is_first, format) =
            (!std::mem::replace(&mut self.scope().has_begun, true), self.scope().format());
        if let Some(list) = format.list.filter(|_| is_first)
            && let Some(label) = self.shared.numbering.next(list, format.level.unwrap_or(0))
        {
            // Most programs leave it out of the text that they give a model.
            let start = self.out().at();
            self.write(&format!("{label} "), Some(Script::Level));
            self.out().furnish(start);
        }
    }

    fn write(&mut self, text: &str, script: Option<Script>) {
        let (scope, start) = (*self.scope(), self.out().at());
        let font = scope.format().font.flatten().filter(|_| script.is_none());
        let text =
            &font.map_or_else(|| text.to_owned(), |font| text.chars().map(|c| font.shows(c)).collect());
        self.out().push_script(text, script.or(scope.format().script).unwrap_or_default());
        // A space in white or in tiny type still parts its words.
        if scope.is_deleted || scope.format().is_hidden() && !text.trim().is_empty() {
            self.out().hide(start);
        }
    }

    fn break_line(&mut self) {
        let is_in_cell = self.scope().is_in_cell;
        self.write(if is_in_cell { " " } else { "\n" }, Some(Script::Level));
    }

    fn is_at_page_start(&self) -> bool {
        self.page_start
            .and_then(|start| self.writer.text().get(start..))
            .is_some_and(|since| since.trim_start().is_empty())
    }

    fn break_page(&mut self) {
        if self.scope().is_in_cell {
            self.breaks_in_row[1] += 1;
            if self.breaks_in_row[1] <= self.breaks_in_row[0] {
                return;
            }
            self.breaks_in_row[0] += 1;
        }
        if self.open_boxes.is_empty() {
            self.writer.push("\x0c");
            self.page_start = Some(self.writer.at());
        }
    }

    fn call_note(&mut self, call: &Element, kind: usize, spell: fn(usize) -> String) {
        let is_shown = !self.scope().is_deleted && !self.scope().format().is_hidden();
        self.shared.met.notes.extend(call.get("id").filter(|_| is_shown).map(|id| (kind, id)));
        self.notes[kind] += 1;
        self.write(&spell(self.notes[kind]), Some(Script::Raised));
    }
}

/// A glyph of any other font of symbols is not known.
fn symbol(element: &Element) -> char {
    let code = element.get("char").and_then(|code| u16::from_str_radix(&code, 16).ok());
    let font = element.get("font").and_then(|name| SymbolFont::named(&name)).unwrap_or(SymbolFont::Other);
    code.map_or(char::REPLACEMENT_CHARACTER, |code| font.shows(char::from(code as u8)))
}
