#![doc = include_str!("../README.md")]

mod align;
mod boxes;
mod colour;
mod error;
mod layout;
mod limits;
mod mail;
mod map;
mod markup;
mod office;
mod pdf;
#[cfg(feature = "pictures")]
mod picture;
mod respell;
mod scan;
mod scripts;
mod split_figures;
mod structure;
mod symbol_font;
mod view;
mod writer;

pub use align::{Aligner, Alignment};
pub use error::Error;
pub use map::{Cause, Map, Pages, Unread};
pub use markup::declared_encoding;
#[cfg(feature = "pictures")]
pub use picture::{Drawn, Pictures, ShownPage};
pub use scan::{Ocr, PageReader, Saved, Scan, Wanted, Word};
pub use structure::{Cell, Choice, Label, LabelKind, Line, Role, Structure, Table};
pub use view::View;

/// What was read of a file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// All its text, with a form feed between two pages and a tab between two cells.
    pub text: String,
    /// What the layout says about that text.
    pub map: Map,
}

/// A kind of file whose bytes are not its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The Portable Document Format.
    Pdf,
    /// A document of Word, a workbook of Excel, or any other ZIP file, which reading then tells apart.
    Office,
    /// A mail with its attachments.
    Mail,
    /// A JPEG, a PNG or a TIFF.
    Picture,
    /// What another tool's OCR read.
    Recognized(Saved),
    /// One that is not read, by its usual extension.
    Other(&'static str),
}

impl Format {
    /// The format that these bytes begin like. A file's name plays no part.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // A text may begin with the few letters that mark a picture or a program.
        let has_mark = [&b"\xff\xfe"[..], b"\xfe\xff"].iter().any(|mark| bytes.starts_with(mark));
        let is_binary =
            !has_mark && bytes[..bytes.len().min(512)].contains(&0) || bytes.starts_with(b"{\\rtf");
        match bytes {
            _ if pdf::is_pdf(bytes) => Some(Self::Pdf),
            _ if office::is_office_file(bytes) => Some(Self::Office),
            _ if is_binary => infer::get(bytes).map(|kind| match kind.extension() {
                "jpg" | "png" | "tif" => Self::Picture,
                other => Self::Other(other),
            }),
            _ if let Some(saved) = Saved::of(bytes) => Some(Self::Recognized(saved)),
            _ => mail::is_mail(bytes).then_some(Self::Mail),
        }
    }

    /// Reads a file of this format, and a long one on all threads of the current pool.
    pub fn read(self, bytes: &[u8]) -> Result<Document, Error> {
        self.read_on(bytes, true, None)
    }

    /// Reads it on this thread alone, for a caller that others may be waiting for.
    pub fn read_alone(self, bytes: &[u8]) -> Result<Document, Error> {
        self.read_on(bytes, false, None)
    }

    /// Reads it with what OCR finds on its scanned pages and in its pictures.
    pub fn read_by(self, bytes: &[u8], ocr: &dyn Ocr) -> Result<Document, Error> {
        self.read_on(bytes, false, Some(ocr))
    }

    fn read_on(self, bytes: &[u8], all_threads: bool, ocr: Option<&dyn Ocr>) -> Result<Document, Error> {
        let read = || match self {
            Self::Pdf => pdf::read(bytes, all_threads, ocr),
            Self::Picture => scan::read_picture(bytes, ocr),
            Self::Recognized(saved) => saved.read(bytes),
            Self::Office => office::read(bytes),
            Self::Mail => mail::read(bytes, ocr),
            Self::Other(kind) => Err(Error::OtherFormat(kind)),
        };
        let mut document = error::contained(read).unwrap_or(Err(Error::Broken))?;
        document.map.unread.sort_by_key(|unread| unread.cause == Cause::Picture);
        document.map.unread.dedup();
        document.map.join_split_figures(&document.text);
        Ok(document)
    }
}
