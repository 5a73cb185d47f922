//! Makes a document of words and their boxes, whether a PDF drew them or OCR read them.
//!
//! | step | makes |
//! | --- | --- |
//! | `scattered`, `columns` | the order of what a PDF drew, which is that of drawing unless a table shows it wrong |
//! | `lines` | the order of what OCR read, which only its place tells |
//! | `rows` | lines, and the rows of tables with their cells |
//! | `blocks`, `margins`, `floats` | paragraphs, and which of them are furniture |
//! | `direction`, `text` | the text and its map |

mod blocks;
pub mod columns;
pub mod direction;
mod floats;
pub mod lines;
pub mod margins;
pub mod piece;
pub mod rows;
mod scattered;
mod text;

use hayro_interpret::kurbo::Rect;

use self::blocks::{Block, Body};
use self::piece::Piece;
use self::rows::Row;
use crate::map::{Cause, Turn};
use crate::{Document, Error};

#[derive(Default)]
pub struct Page {
    pub bounds: Rect,
    /// In the order of reading.
    pub rows: Vec<Row>,
    pub blocks: Vec<Block>,
    pub line_numbers: Vec<Piece>,
    pub hidden: Vec<Piece>,
    pub unread: Option<Cause>,
    /// It is a scan, and its text is what some OCR made of that.
    pub has_text_layer: bool,
    /// How it was set upright, if it was.
    pub turn: Option<Turn>,
}

impl Page {
    pub fn unread(cause: Cause) -> Self {
        Self { unread: Some(cause), ..Self::default() }
    }
}

pub fn document(mut pages: Vec<Page>) -> Result<Document, Error> {
    let body = Body::of(&pages);
    pages.iter_mut().for_each(|page| blocks::divide(page, body));
    margins::mark(&mut pages, body);
    floats::mark(&mut pages, body);
    text::write(&pages)
}
