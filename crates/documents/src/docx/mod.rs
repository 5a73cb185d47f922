//! Reads a DOCX: its body, and then its notes, headers and footers, which are furniture.
//!
//! A DOCX has no pages until a program lays it out. They are counted by the breaks that it states, among them
//! those that Word notes as it saves.

mod body;
mod numbering;
mod styles;
mod xml;

use std::io::{Cursor, Read};

use zip::ZipArchive;

use self::body::Body;
use self::numbering::Numbering;
use self::styles::Styles;
use super::limits::UNPACKED_BYTES;
use super::map::{Cause, Unread};
use super::writer::Writer;
use super::{Document, Error};

/// How a file of Word 97 begins, and any Office file that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub fn is_office_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

pub fn read(bytes: &[u8]) -> Result<Document, Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(Error::OldOffice);
    }
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::Broken)?;
    let mut package = Package { zip, room: UNPACKED_BYTES };
    let main = package.named("word/document").into_iter().next().ok_or(Error::OtherZip)?;
    let styles = Styles::read(&package.part("word/styles.xml")?)?;
    let mut numbering = Numbering::read(&package.part("word/numbering.xml")?)?;
    let mut writer = Writer::default();
    let has_pictures = Body::new(&mut writer, &styles, &mut numbering).read(&package.part(&main)?)?;
    if has_pictures && writer.text().trim().is_empty() {
        writer.document.map.unread.push(Unread { page: 1, cause: Cause::ScannedPage });
    }
    for name in ["word/footnotes", "word/endnotes", "word/header", "word/footer"]
        .map(|kind| package.named(kind))
        .concat()
    {
        let mut part = Writer::default();
        Body::new(&mut part, &styles, &mut numbering).read(&package.part(&name)?)?;
        writer.push_furniture(part);
        writer.check_size()?;
    }
    Ok(writer.document)
}

struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    room: usize,
}

impl Package<'_> {
    /// The parts called `stem.xml`, `stem1.xml` and so on.
    fn named(&self, stem: &str) -> Vec<String> {
        let is_numbered = |name: &&str| {
            let number = name.strip_prefix(stem).and_then(|rest| rest.strip_suffix(".xml"));
            number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let mut names: Vec<String> = self
            .zip
            .file_names_raw()
            .flat_map(str::from_utf8)
            .filter(is_numbered)
            .map(str::to_owned)
            .collect();
        names.sort();
        names
    }

    /// The text of a part, which is empty if there is none.
    fn part(&mut self, name: &str) -> Result<String, Error> {
        let Some(index) = self.zip.index_for_name(name) else { return Ok(String::new()) };
        let mut bytes = Vec::new();
        let file = self.zip.by_index(index).map_err(|_| Error::Broken)?;
        file.take(self.room as u64 + 1).read_to_end(&mut bytes).map_err(|_| Error::Broken)?;
        self.room = self.room.checked_sub(bytes.len()).ok_or(Error::UnpacksTooFar)?;
        String::from_utf8(bytes).map_err(|_| Error::Broken)
    }
}
