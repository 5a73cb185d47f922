//! Reads a PDF. hayro interprets the file, and this module makes text of the glyphs that it draws.
//!
//! The order of drawing is the best guide to the order of reading, so it is kept unless a table shows it wrong:
//!
//! | step | makes |
//! | --- | --- |
//! | `unpacking`, `steps` | sure that the file stays within the limits |
//! | `canvas`, `letters`, `sight` | glyphs, and which of them a reader can see |
//! | `joining` | pieces: runs of words on one baseline |
//! | `scattered`, `columns`, `rows` | lines, and the rows of tables with their cells |
//! | `blocks`, `margins`, `floats` | paragraphs, and which of them are furniture |
//! | `text` | the text and its map |

mod blocks;
mod canvas;
mod columns;
mod floats;
mod glyph;
mod joining;
mod letters;
mod margins;
mod page;
#[cfg(feature = "pictures")]
pub mod picture;
mod piece;
#[cfg(feature = "pictures")]
mod rehearsal;
mod rows;
mod scattered;
mod sight;
mod steps;
mod text;
mod unpacking;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use rayon::prelude::*;

pub use self::letters::is_right_to_left;
use self::page::Page;
use self::steps::Budget;
use super::error::contained;
use super::limits::PAGES;
use super::map::Cause;
use super::{Document, Error};

/// Each share of the pages loads its fonts anew, so a smaller one would cost more than its thread saves.
const SHARE: usize = 32;

/// Some programs write a few bytes before the header, as some mail and web servers do.
pub fn is_pdf(bytes: &[u8]) -> bool {
    let has = |bytes: &[u8], word: &[u8]| memchr::memmem::find(bytes, word).is_some();
    let (head, tail) = (&bytes[..bytes.len().min(1024)], &bytes[bytes.len().saturating_sub(1024)..]);
    bytes.starts_with(b"%PDF-")
        || (has(head, b"%PDF-") && has(tail, b"startxref") && str::from_utf8(bytes).is_err())
}

pub fn read(bytes: &[u8], all_threads: bool) -> Result<Document, Error> {
    let pdf = open(bytes)?;
    let budget = Budget::default();
    let read_share = |share: &[_]| {
        let cache = InterpreterCache::new();
        let read_page =
            |page| contained(|| Page::read(page, &cache, &budget)).unwrap_or(Err(Cause::BrokenPage));
        share.iter().map(|page| read_page(page).unwrap_or_else(Page::unread)).collect::<Vec<_>>()
    };
    let mut pages: Vec<Page> = match all_threads && pdf.pages().len() > SHARE {
        true => pdf.pages().par_chunks(SHARE).flat_map_iter(read_share).collect(),
        false => read_share(pdf.pages()),
    };
    budget.check()?;
    let body = blocks::Body::of(&pages);
    pages.iter_mut().for_each(|page| blocks::divide(page, body));
    margins::mark(&mut pages, body);
    floats::mark(&mut pages, body);
    let mut document = text::write(&pages)?;
    if is_cut_short(bytes, &pdf) {
        document.map.unread.push(super::Unread { page: pages.len() as u32 + 1, cause: Cause::BrokenPage });
    }
    Ok(document)
}

fn open(bytes: &[u8]) -> Result<Pdf, Error> {
    unpacking::check_tables(bytes)?;
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::Encrypted,
        LoadPdfError::Invalid => Error::Broken,
    })?;
    match pdf.pages().len() {
        0 => Err(Error::Broken),
        pages if pages > PAGES => Err(Error::TooManyPages),
        _ => unpacking::check_streams(&pdf).map(|()| pdf),
    }
}

/// hayro reads what is left of a damaged file without a word, and what is gone must not count as absent.
fn is_cut_short(bytes: &[u8], pdf: &Pdf) -> bool {
    use hayro_interpret::hayro_syntax::object::Dict;
    let root = pdf.xref().get::<Dict>(pdf.xref().root_id());
    let stated = root.and_then(|root| root.get::<Dict>("Pages")?.get::<usize>("Count"));
    let tail = memchr::memmem::rfind(bytes, b"%%EOF").map_or(bytes, |end| &bytes[end..]);
    stated.is_none_or(|stated| stated > pdf.pages().len()) || memchr::memmem::find(tail, b" obj").is_some()
}
