//! Reads a PDF. hayro interprets the file, and this module makes pieces of the glyphs that it draws.
//!
//! | step | makes |
//! | --- | --- |
//! | `opening`, `unpacking`, `steps` | sure that the file stays within the limits |
//! | `canvas`, `letters`, `sight` | glyphs, and which of them a reader can see |
//! | `annotations` | the values of a form, and what notes add or strike out |
//! | `joining` | pieces: runs of words on one baseline |

mod annotations;
mod canvas;
#[cfg(feature = "pictures")]
pub mod drawing;
mod glyph;
mod joining;
mod letters;
mod opening;
mod page;
#[cfg(feature = "pictures")]
mod rehearsal;
mod sight;
mod steps;
mod unpacking;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use rayon::prelude::*;

use self::steps::Budget;
use super::error::contained;
use super::layout::{self, Page};
use super::limits::PAGES;
use super::map::Cause;
use super::scan::{self, Ocr};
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

pub fn read(bytes: &[u8], all_threads: bool, ocr: Option<&dyn Ocr>) -> Result<Document, Error> {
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
    let (count, read_by) = (pages.len(), scan::fill(&mut pages, bytes, ocr)?);
    let mut document = layout::document(pages)?;
    document.map.note_reader(read_by);
    let root = pdf.xref().get::<Dict>(pdf.xref().root_id()).unwrap_or_default();
    if annotations::has_unread_part(&root) {
        document.map.unread.push(super::Unread { page: 0, cause: Cause::UnreadPart });
    }
    if is_cut_short(bytes, &root, count) {
        document.map.unread.push(super::Unread { page: count as u32 + 1, cause: Cause::BrokenPage });
    }
    Ok(document)
}

pub fn open(bytes: &[u8]) -> Result<Pdf, Error> {
    opening::check_tables(bytes)?;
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
fn is_cut_short(bytes: &[u8], root: &Dict, pages: usize) -> bool {
    let stated = root.get::<Dict>("Pages").and_then(|tree| tree.get::<usize>("Count"));
    let tail = memchr::memmem::rfind(bytes, b"%%EOF").map_or(bytes, |end| &bytes[end..]);
    stated.is_none_or(|stated| stated > pages) || memchr::memmem::find(tail, b" obj").is_some()
}
