#![doc = include_str!("../README.md")]

mod align;
mod colour;
mod crop;
mod docx;
mod error;
mod limits;
mod map;
mod markup;
mod pdf;
mod respell;
mod scripts;
mod symbol_font;
mod view;
mod writer;

pub use align::{Aligner, Reading};
pub use crop::Crop;
pub use error::Error;
pub use map::{Cause, Map, Pages, Unread};
#[cfg(feature = "pictures")]
pub use pdf::picture::Pictures;
pub use view::View;

/// What was read of a file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// All its text, with a form feed between two pages and a tab between two cells.
    pub text: String,
    /// What the layout says about that text.
    pub map: Map,
}

/// A kind of file that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The Portable Document Format.
    Pdf,
    /// A document of Word, or any other ZIP or Office file, which reading then tells apart.
    Docx,
}

impl Format {
    /// The format that these bytes begin like. A file's name plays no part.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if pdf::is_pdf(bytes) { Some(Self::Pdf) } else { docx::is_office_file(bytes).then_some(Self::Docx) }
    }

    /// Reads a file of this format, and a long one on all threads of the current pool.
    pub fn read(self, bytes: &[u8]) -> Result<Document, Error> {
        self.read_on(bytes, true)
    }

    /// Reads it on this thread alone, for a caller that others may be waiting for.
    pub fn read_alone(self, bytes: &[u8]) -> Result<Document, Error> {
        self.read_on(bytes, false)
    }

    fn read_on(self, bytes: &[u8], all_threads: bool) -> Result<Document, Error> {
        let read = || match self {
            Self::Pdf => pdf::read(bytes, all_threads),
            Self::Docx => docx::read(bytes),
        };
        error::contained(read).unwrap_or(Err(Error::Broken))
    }
}
