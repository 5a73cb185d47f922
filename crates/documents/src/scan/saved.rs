//! The files in which other tools save what they read.

use std::collections::BTreeMap;

use super::{Scan, add, azure, docling, tagged, textract};
use crate::layout::{self, Page};
use crate::limits::PAGES;
use crate::map::Cause;
use crate::{Document, Error};

/// So much of a file's start tells its format.
const HEAD: usize = 4096;

/// By their numbers, in points.
pub type Scans = BTreeMap<u32, Scan>;

/// A format of OCR's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its maker")]
pub enum Saved {
    Hocr,
    Alto,
    Textract,
    Azure,
    Docling,
}

impl Saved {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let head = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD)]).0;
        let has = |words: &[&str]| words.iter().all(|word| head.contains(word));
        match head.trim_start().as_bytes().first()? {
            b'<' if has(&["<alto"]) || has(&[":alto ", "standards/alto"]) => Some(Self::Alto),
            b'<' if has(&["ocr_page", "bbox "]) => Some(Self::Hocr),
            b'{' if has(&["\"schema_name\"", "\"DoclingDocument\""]) => Some(Self::Docling),
            b'{' | b'[' if has(&["\"BlockType\""]) || has(&["\"DocumentMetadata\"", "\"Pages\""]) => {
                Some(Self::Textract)
            }
            b'{' if has(&["\"apiVersion\"", "\"modelId\""])
                || has(&["\"api_version\"", "\"model_id\"", "\"content\""]) =>
            {
                Some(Self::Azure)
            }
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Hocr => "hOCR",
            Self::Alto => "ALTO",
            Self::Textract => "Textract",
            Self::Azure => "Azure Document Intelligence",
            Self::Docling => "Docling",
        }
    }

    pub(crate) fn read(self, bytes: &[u8]) -> Result<Document, Error> {
        let declared =
            crate::declared_encoding(bytes).and_then(encoding_rs::Encoding::for_label_no_replacement);
        let text = declared.unwrap_or(encoding_rs::UTF_8).decode(bytes).0;
        let document = match self {
            Self::Hocr => tagged::of_hocr(&text).and_then(document),
            Self::Alto => tagged::of_alto(&text).and_then(document),
            Self::Textract => textract::read(&text).and_then(document),
            Self::Azure => azure::read(&text).and_then(document),
            Self::Docling => docling::read(&text),
        };
        let mut document = document
            .map_err(|error| if error == Error::Broken { Error::NotOf(self.name()) } else { error })?;
        document.map.note_reader(Some(self.name()));
        Ok(document)
    }
}

/// A page that the tool did not return is missing.
fn document(mut scans: Scans) -> Result<Document, Error> {
    let last = *scans.last_key_value().ok_or(Error::Broken)?.0;
    if last as usize > PAGES {
        return Err(Error::TooManyPages);
    }
    let page = |number: u32| {
        let mut page = Page::unread(Cause::BrokenPage);
        scans.remove(&number).into_iter().for_each(|scan| add(&mut page, scan));
        page
    };
    layout::document((1..=last).map(page).collect())
}

/// The sign of a form's box.
pub fn box_sign(is_ticked: bool) -> String {
    if is_ticked { "☒" } else { "☐" }.to_owned()
}
