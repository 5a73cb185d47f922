//! Opens the ZIP files of Office, whose parts are XML.

mod docx;
mod xlsx;
pub mod xml;

use std::io::{Cursor, Read};

use hashbrown::HashMap;
use zip::ZipArchive;

use self::xml::{Step, walk};
use super::limits::UNPACKED_BYTES;
use super::{Document, Error};

/// How a file of Office 97 begins, and any Office file that has a password.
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
    match (package.named("word/document").first(), package.named("xl/workbook").first()) {
        (Some(main), _) => docx::read(&mut package, main),
        (_, Some(main)) => xlsx::read(&mut package, main),
        _ => Err(Error::OtherFormat(infer::get(bytes).map_or("zip", |kind| kind.extension()))),
    }
}

pub struct Package<'a> {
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
        let mut names = Vec::from_iter(
            self.zip.file_names_raw().flat_map(str::from_utf8).filter(is_numbered).map(str::to_owned),
        );
        names.sort();
        names
    }

    /// The bytes of a part, of which there are none if it is missing.
    fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let Some(index) = self.zip.index_for_name(name) else { return Ok(Vec::new()) };
        let mut bytes = Vec::new();
        let file = self.zip.by_index(index).map_err(|_| Error::Broken)?;
        file.take(self.room as u64 + 1).read_to_end(&mut bytes).map_err(|_| Error::Broken)?;
        self.room = self.room.checked_sub(bytes.len()).ok_or(Error::UnpacksTooFar)?;
        Ok(bytes)
    }

    fn part(&mut self, name: &str) -> Result<String, Error> {
        String::from_utf8(self.bytes(name)?).map_err(|_| Error::Broken)
    }

    /// The parts that one part points to, by the ids that it has for them.
    fn relations(&mut self, name: &str) -> Result<HashMap<String, String>, Error> {
        let ((folder, file), mut targets) = (name.rsplit_once('/').unwrap_or(("", name)), HashMap::new());
        walk(&self.part(&format!("{folder}/_rels/{file}.rels"))?, |step, _| {
            if let Step::Start(element) = step
                && let Some((id, target)) = element.get("Id").zip(element.get("Target"))
            {
                targets.insert(
                    id,
                    target.strip_prefix('/').map_or_else(|| format!("{folder}/{target}"), Into::into),
                );
            }
            Ok(true)
        })?;
        Ok(targets)
    }
}
