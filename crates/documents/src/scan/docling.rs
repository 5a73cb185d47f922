//! Reads a `DoclingDocument`, which states its order of reading, its headings and its tables.

use hashbrown::{HashMap, HashSet};
use serde::Deserialize;

use super::saved::box_sign;
use crate::limits::PAGES;
use crate::map::{PageBox, StatedCell, bytes};
use crate::writer::Writer;
use crate::{Document, Error};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    body: Item,
    furniture: Item,
    groups: Vec<Item>,
    texts: Vec<Item>,
    pictures: Vec<Item>,
    tables: Vec<Item>,
    pages: std::collections::BTreeMap<String, Page>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    self_ref: String,
    children: Vec<Reference>,
    content_layer: String,
    label: String,
    text: String,
    level: u8,
    formatting: Option<Formatting>,
    prov: Vec<Provenance>,
    data: Option<Table>,
}

#[derive(Deserialize)]
struct Reference {
    #[serde(rename = "$ref", alias = "cref")]
    target: String,
}

#[derive(Deserialize)]
struct Formatting {
    #[serde(default)]
    strikethrough: bool,
}

#[derive(Deserialize)]
struct Provenance {
    page_no: usize,
    bbox: Area,
}

#[derive(Deserialize)]
struct Area {
    l: f32,
    t: f32,
    r: f32,
    b: f32,
    coord_origin: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    size: Size,
}

#[derive(Deserialize)]
struct Size {
    height: f32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    table_cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    text: String,
    bbox: Option<Area>,
    start_row_offset_idx: u16,
    end_row_offset_idx: u16,
    start_col_offset_idx: u16,
    end_col_offset_idx: u16,
    #[serde(default)]
    column_header: bool,
}

pub fn read(json: &str) -> Result<Document, Error> {
    let file: File = serde_json::from_str(json).map_err(|_| Error::Broken)?;
    let all = [&file.groups, &file.texts, &file.pictures, &file.tables].into_iter().flatten();
    let items: HashMap<&str, &Item> = all.map(|item| (&*item.self_ref, item)).collect();
    let mut reader = Reader { writer: Writer::default(), page: 1, height: 0.0 };
    let (mut open, mut seen) = (vec![&file.furniture, &file.body], HashSet::new());
    while let Some(item) = open.pop() {
        if let Some(page) = item.prov.first().map(|place| place.page_no) {
            if page > PAGES {
                return Err(Error::TooManyPages);
            }
            reader.writer.push(&"\x0c".repeat(page.saturating_sub(reader.page)));
            reader.page = reader.page.max(page);
            reader.height = file.pages.get(&page.to_string()).map_or(0.0, |page| page.size.height);
        }
        let children = item.children.iter().filter(|child| seen.insert(&child.target));
        let mut children = Vec::from_iter(children.filter_map(|child| items.get(&*child.target).copied()));
        // A caption goes before its table, and what a cell holds is in the cell's text.
        if item.data.is_some() {
            children
                .extract_if(.., |child| child.label == "caption")
                .for_each(|caption| reader.item(caption));
            children.retain(|child| child.label == "footnote");
        }
        reader.item(item);
        open.extend(children.into_iter().rev());
        reader.writer.check_size()?;
    }
    if !file.pages.is_empty() {
        reader.writer.recognize(0);
    }
    Ok(reader.writer.document)
}

struct Reader {
    writer: Writer,
    page: usize,
    /// Of that page.
    height: f32,
}

impl Reader {
    fn item(&mut self, item: &Item) {
        let start = self.writer.at();
        if let Some(state) = item.label.strip_prefix("checkbox_") {
            self.writer.push(&(box_sign(state == "selected") + " "));
        }
        self.words(&item.text, item.prov.first().map(|place| &place.bbox));
        if matches!(&*item.label, "title" | "section_header") && start < self.writer.at() {
            self.writer
                .document
                .map
                .headings
                .push((bytes(start..self.writer.at()), item.level.saturating_add(1)));
        }
        item.data.iter().for_each(|table| self.table(table));
        if start < self.writer.at() {
            self.writer.push(if item.data.is_some() { "\n" } else { "\n\n" });
        }
        match &*item.content_layer {
            _ if item.formatting.as_ref().is_some_and(|it| it.strikethrough) => self.writer.hide(start),
            "" | "body" => {}
            "furniture" | "background" => self.writer.furnish(start),
            "invisible" => self.writer.hide(start),
            _ => self.writer.doubt(start),
        }
    }

    fn table(&mut self, table: &Table) {
        let mut cells = Vec::from_iter(table.table_cells.iter().filter(|cell| !cell.text.trim().is_empty()));
        cells.sort_by_key(|cell| (cell.start_row_offset_idx, cell.start_col_offset_idx));
        let mut stated = Vec::new();
        for row in cells.chunk_by(|a, b| a.start_row_offset_idx == b.start_row_offset_idx) {
            for (at, cell) in row.iter().enumerate() {
                self.writer.push(if at > 0 { "\t" } else { "" });
                let start = self.writer.at();
                self.words(&cell.text, cell.bbox.as_ref());
                let span = |start: u16, end: u16| end.saturating_sub(start).max(1).into();
                let columns = span(cell.start_col_offset_idx, cell.end_col_offset_idx);
                let spans = [columns, span(cell.start_row_offset_idx, cell.end_row_offset_idx)];
                let column = cell.start_col_offset_idx.into();
                stated.push(StatedCell(bytes(start..self.writer.at()), column, spans, cell.column_header));
            }
            self.writer.push("\n");
        }
        self.writer.document.map.tables.extend(Some(stated).filter(|cells| !cells.is_empty()));
    }

    fn words(&mut self, text: &str, area: Option<&Area>) {
        let start = self.writer.at();
        self.writer.push(&text.trim().replace(char::is_control, " "));
        if let Some(Area { l, t, r, b, coord_origin }) = area.filter(|_| start < self.writer.at()) {
            let down =
                |y: f32| if coord_origin.as_deref() == Some("BOTTOMLEFT") { self.height - y } else { y };
            let sides = [l.floor(), down(*t).floor(), r.ceil(), down(*b).ceil()].map(|side| side as i32);
            let place = PageBox(bytes(start..self.writer.at()), sides);
            self.writer.document.map.boxes.push(place);
        }
    }
}
