//! Builds a document's text and its map together.

use super::limits::TEXT_BYTES;
use super::map::{Bytes, Cause, Map, PageBox, StatedCell, Unread, bytes, extend, range};
use super::scripts::{self, Script};
use super::{Document, Error, View};

#[derive(Default)]
pub struct Writer {
    pub document: Document,
}

impl Writer {
    pub fn at(&self) -> usize {
        self.document.text.len()
    }

    pub fn text(&self) -> &str {
        &self.document.text
    }

    pub fn push(&mut self, text: &str) {
        self.document.text.push_str(text);
    }

    pub fn push_script(&mut self, text: &str, script: Script) {
        let start = self.at();
        let Document { text: all, map } = &mut self.document;
        match script {
            Script::Level if text.is_ascii() => all.push_str(text),
            Script::Level => {
                all.push_str(text);
                for (at, c) in text.char_indices() {
                    let place = start + at..start + at + c.len_utf8();
                    match scripts::of_char(c) {
                        Script::Raised => extend(&mut map.raised, place),
                        Script::Lowered => extend(&mut map.lowered, place),
                        Script::Level => {}
                    }
                }
            }
            Script::Raised | Script::Lowered => {
                let spelt = scripts::spell(text, script);
                all.push_str(&spelt);
                let first = all.len() - spelt.trim_start().len();
                let list = if script == Script::Raised { &mut map.raised } else { &mut map.lowered };
                extend(list, first..first + spelt.trim().len());
            }
        }
    }

    /// Makes one piece of furniture of all that was written since `start`.
    pub fn furnish(&mut self, start: usize) {
        if start < self.at() {
            self.document.map.furniture.push(bytes(start..self.at()));
        }
    }

    /// Appends all that another has written, as one piece of furniture.
    pub fn push_furniture(&mut self, other: Self) {
        let (Document { text, map }, start) = (other.document, self.at());
        if !text.trim().is_empty() {
            self.append(Document {
                text: text.replace('\x0c', "\n"),
                map: Map { furniture: Vec::new(), ..map },
            });
            self.furnish(start);
        }
    }

    /// Appends another document with all that is known of it. Its markup is gone, since only a text's own is kept.
    pub fn append(&mut self, Document { text, map }: Document) {
        let (view, start) = (View::revealed(&text, &map), self.at());
        let moved =
            |old: Bytes| bytes(start + view.offset(old[0] as usize)..start + view.offset(old[1] as usize));
        let pages = self.text().matches('\x0c').count() as u32;
        self.push(view.text());
        let own = &mut self.document.map;
        let lists = [
            (&mut own.hidden, map.hidden),
            (&mut own.doubted, map.doubted),
            (&mut own.raised, map.raised),
            (&mut own.lowered, map.lowered),
            (&mut own.recognized, map.recognized),
            (&mut own.unsure, map.unsure),
        ];
        for (list, others) in lists {
            others.into_iter().for_each(|other| extend(list, range(moved(other))));
        }
        own.furniture.extend(map.furniture.into_iter().map(moved));
        own.boxes.extend(map.boxes.into_iter().map(|it| PageBox(moved(it.0), it.1)));
        own.headings.extend(map.headings.into_iter().map(|it| (moved(it.0), it.1)));
        own.turns.extend(map.turns.into_iter().map(|it| (moved(it.0), it.1)));
        own.note_reader(Some(&*map.read_by).filter(|name| !name.is_empty()));
        own.named.extend(map.named.into_iter().map(|it| (moved(it.0), it.1)));
        let cells = |table: Vec<StatedCell>| {
            table.into_iter().map(|it| StatedCell(moved(it.0), it.1, it.2, it.3)).collect()
        };
        own.tables.extend(
            if map.joined_tables.is_empty() { map.tables } else { map.joined_tables }.into_iter().map(cells),
        );
        let page = |page: u32| if page == 0 { 0 } else { page + pages };
        own.unread.extend(map.unread.into_iter().map(|it| Unread { page: page(it.page), ..it }));
    }

    /// Appends a text that may be HTML, XML or a table.
    pub fn append_text(&mut self, text: String, name: &str) {
        self.append(Document { map: Map::of_markup(&text, name), text });
    }

    /// Notes that the file has more than is read.
    pub fn leave_unread(&mut self, cause: Cause) {
        self.document.map.unread.push(Unread { page: 0, cause });
    }

    /// Doubts all that was written since `start`.
    pub fn doubt(&mut self, start: usize) {
        self.mark(start, |map| &mut map.doubted);
    }

    /// Notes that OCR read all that was written since `start`.
    pub fn recognize(&mut self, start: usize) {
        self.mark(start, |map| &mut map.recognized);
    }

    fn mark(&mut self, start: usize, list: fn(&mut Map) -> &mut Vec<Bytes>) {
        let (end, list) = (self.at(), list(&mut self.document.map));
        list.truncate(list.partition_point(|earlier| (earlier[0] as usize) < start));
        extend(list, start..end);
    }

    /// Writes `end`, in the place of the last character if that is `filler`.
    pub fn end_with(&mut self, filler: char, end: &str) {
        if self.text().ends_with(filler) {
            self.document.text.pop();
        }
        self.push(end);
    }

    /// Hides all that was written since `start`.
    pub fn hide(&mut self, start: usize) {
        self.mark(start, |map| &mut map.hidden);
    }

    pub fn check_size(&self) -> Result<(), Error> {
        if self.at() > TEXT_BYTES { Err(Error::TooMuchText) } else { Ok(()) }
    }
}
