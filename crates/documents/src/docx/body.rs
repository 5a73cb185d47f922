//! Writes the paragraphs and tables of one part as text.

use super::numbering::{Numbering, roman};
use super::styles::{Format, Styles};
use super::xml::{Element, Step, walk};
use crate::Error;
use crate::scripts::Script;
use crate::symbol_font;
use crate::writer::Writer;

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
}

impl Scope {
    fn format(self) -> Format {
        self.own.over(self.inherited)
    }
}

pub struct Body<'a> {
    writer: &'a mut Writer,
    styles: &'a Styles,
    numbering: &'a mut Numbering,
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
    has_pictures: bool,
}

const SCOPES: [&str; 8] = ["tbl", "tr", "tc", "p", "r", "del", "moveFrom", "txbxContent"];

impl<'a> Body<'a> {
    pub fn new(writer: &'a mut Writer, styles: &'a Styles, numbering: &'a mut Numbering) -> Self {
        let (scopes, open_boxes, boxes) = (vec![Scope::default()], Vec::new(), Vec::new());
        Self {
            writer,
            styles,
            numbering,
            scopes,
            open_boxes,
            boxes,
            page_start: None,
            breaks_in_row: [0; 2],
            notes: [0; 2],
            has_pictures: false,
        }
    }

    /// Returns whether the part has pictures.
    pub fn read(mut self, xml: &str) -> Result<bool, Error> {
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
        })?;
        Ok(self.has_pictures)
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
            ("Fallback" | "rPrChange" | "pPrChange" | "tcPrChange" | "tblPrChange" | "sdtPr" | "tabs", _)
            | ("rPr", "pPr") => return false,
            ("del", "trPr") => {
                self.scope().is_deleted = true;
                return false;
            }
            ("footnote" | "endnote", _) => return element.get("type").is_none_or(|kind| kind == "normal"),
            (name, _) if SCOPES.contains(&name) => self.open(name),
            ("pStyle" | "rStyle" | "tblStyle", _) => {
                let style = self.styles.get(&element.value());
                self.scope().inherited = style.over(self.scope().inherited);
            }
            (_, "rPr" | "pPr" | "numPr" | "tcPr" | "tblPr") => self.scope().own.set(element),
            ("background", _) => {
                self.scope().own.ground =
                    Some(element.get("color").and_then(|hex| crate::colour::from_hex(&hex)))
            }
            ("tab" | "ptab", _) => self.write("\t", None),
            ("noBreakHyphen", _) => self.write("-", None),
            ("sym", _) => self.write(&symbol(element).to_string(), None),
            ("br", _) if element.get("type").as_deref() == Some("page") => self.break_page(),
            ("br" | "cr", _) => self.break_line(),
            ("lastRenderedPageBreak", _) if !self.is_at_page_start() => self.break_page(),
            ("footnoteReference" | "footnoteRef", _) => self.call_note(0, |number| number.to_string()),
            ("endnoteReference" | "endnoteRef", _) => self.call_note(1, roman),
            // The parts of a formula must not run together into one number.
            ("sup", "sSup" | "sSubSup") => self.write("^", None),
            ("sub", "sSub" | "sSubSup") => self.write("_", None),
            ("den", "f") => self.write("/", None),
            ("blip" | "imagedata", _) => self.has_pictures = true,
            _ => {}
        }
        true
    }

    fn open(&mut self, name: &str) {
        if name == "r" {
            self.number_paragraph();
        }
        let outer = *self.scope();
        let mut scope =
            Scope { inherited: outer.format(), own: Format::default(), has_begun: false, ..outer };
        match name {
            "tr" => self.breaks_in_row = [0; 2],
            "tc" => (scope.is_in_cell, self.breaks_in_row[1]) = (true, 0),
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
        if !SCOPES.contains(&name) {
            return;
        }
        self.scopes.pop();
        let is_in_cell = self.scope().is_in_cell;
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

    fn number_paragraph(&mut self) {
        let (is_first, format) =
            (!std::mem::replace(&mut self.scope().has_begun, true), self.scope().format());
        if let Some(list) = format.list.filter(|_| is_first)
            && let Some(label) = self.numbering.next(list, format.level.unwrap_or(0))
        {
            // Most programs leave it out of the text that they give a model.
            let start = self.out().at();
            self.write(&format!("{label} "), Some(Script::Level));
            self.out().furnish(start);
        }
    }

    fn write(&mut self, text: &str, script: Option<Script>) {
        let (scope, start) = (*self.scope(), self.out().at());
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

    fn call_note(&mut self, kind: usize, spell: fn(usize) -> String) {
        self.notes[kind] += 1;
        self.write(&spell(self.notes[kind]), Some(Script::Raised));
    }
}

/// A glyph of any other font of symbols is not known.
fn symbol(element: &Element) -> char {
    let code = element.get("char").and_then(|code| u16::from_str_radix(&code, 16).ok());
    let code = code.filter(|_| element.get("font").as_deref() == Some("Symbol"));
    code.and_then(|code| symbol_font::sign(code as u8)).unwrap_or(char::REPLACEMENT_CHARACTER)
}
