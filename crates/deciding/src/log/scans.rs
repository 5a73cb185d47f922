//! Gives OCR the pages that a claim needs, and no others.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use documents::{Cause, Error, Format, Ocr, PageReader, View};
use evidence::{Quote, QuoteLevel, Sought, find_places, match_quotes};
use hashbrown::HashMap;

use super::document::{Content, DocumentFile};
use super::reply::is_boolean;
use super::{Claim, Log};

/// The step that gets the models.
pub const GETTING_OCR: &str =
    "run `pip install --no-deps --target ocr rapidocr==3.10.0`, and add `--ocr ocr`";

/// OCR as a run uses it.
#[derive(Clone, Default)]
pub struct Scanner {
    pub ocr: Option<Arc<dyn Ocr>>,
    /// Called before each page.
    pub progress: Option<Arc<dyn Fn() + Send + Sync>>,
    pub interrupt: Arc<AtomicBool>,
    /// A page takes all cores and much memory, so the parts of a log take turns.
    busy: Arc<Mutex<()>>,
}

/// OCR for some pages of a file.
struct Only<'a> {
    scanner: &'a Scanner,
    ocr: &'a dyn Ocr,
    pages: Option<&'a [u32]>,
}

impl Ocr for Only<'_> {
    fn name(&self) -> &str {
        self.ocr.name()
    }

    fn open<'a>(&'a self, file: &'a [u8]) -> PageReader<'a> {
        let read = self.ocr.open(file);
        Box::new(move |wanted| {
            let is_needed = self.pages.is_none_or(|pages| pages.contains(&wanted.page));
            if !is_needed || self.scanner.interrupt.load(Ordering::Relaxed) {
                return Ok(Err(Cause::ScannedPage));
            }
            self.scanner.progress.iter().for_each(|tell| tell());
            read(wanted)
        })
    }
}

impl Scanner {
    /// Reads the documents whose own text lacks what a claim rests on. Pages that such claims cite go first.
    pub fn read_for_claims(&self, log: &Log) -> Result<(), Error> {
        if self.ocr.is_none() {
            return Ok(());
        }
        let _turn = self.busy.lock();
        let open = log.quoted_documents().filter_map(|source| Some((source.id, source.text.document()?)));
        let open = Vec::from_iter(open.filter(|(_, document)| has_more(document)));
        let mut claims: HashMap<_, Vec<&Claim>> = open.iter().map(|(id, _)| (*id, Vec::new())).collect();
        log.claims
            .iter()
            .for_each(|claim| claims.get_mut(&claim.source).into_iter().for_each(|all| all.push(claim)));
        let mut by_document = open;
        by_document.sort_by_key(|(_, document)| Arc::as_ptr(document));
        for sources in by_document.chunk_by(|a, b| Arc::ptr_eq(a.1, b.1)) {
            let document = sources[0].1;
            let missing =
                unfound(document.content(), sources.iter().flat_map(|(id, _)| &claims[id]).copied(), log);
            let cited = missing.iter().map(|claim| log.field(&claim.fields, "page").trim().parse().ok());
            let cited: Option<Vec<u32>> = cited.collect();
            let first = match cited {
                Some(pages) if pages.is_empty() => continue,
                Some(pages) => self.content(document, Some(&pages))?,
                None => None,
            };
            match first.filter(|content| unfound(content, missing.iter().copied(), log).is_empty()) {
                Some(content) => document.set_recognized(content),
                None => self.read_all(document)?,
            }
        }
        Ok(())
    }

    /// Reads all pages that need it, for a reader whose claims are not yet known.
    pub fn read_all(&self, document: &DocumentFile) -> Result<(), Error> {
        if self.ocr.is_some() && has_more(document) {
            self.content(document, None)?.into_iter().for_each(|content| document.set_recognized(content));
        }
        Ok(())
    }

    /// Nothing where the file is gone, or fails only now.
    fn content(&self, document: &DocumentFile, pages: Option<&[u32]>) -> Result<Option<Content>, Error> {
        let (Some(ocr), Ok(bytes)) = (self.ocr.as_deref(), document.bytes()) else { return Ok(None) };
        match Format::of(&bytes).map(|format| format.read_by(&bytes, &Only { scanner: self, ocr, pages })) {
            Some(Err(Error::OtherModels)) => Err(Error::OtherModels),
            read => Ok(read.and_then(Result::ok).map(|document| Content::of(Ok(document)))),
        }
    }
}

/// A stored text keeps its offsets, so it is read again only if it has none.
pub fn has_more(document: &DocumentFile) -> bool {
    let Content { text, map } = document.content();
    let is_blank = text.as_ref().is_ok_and(|text| text.trim().is_empty());
    map.unread().iter().any(|unread| unread.cause.needs_ocr()) && (is_blank || !document.is_stored)
}

/// A boolean is in no text, so only a page that is a scan may have more for it.
fn unfound<'a>(
    Content { text, map }: &Content,
    claims: impl Iterator<Item = &'a Claim>,
    log: &Log,
) -> Vec<&'a Claim> {
    let view = View::shown(text.as_deref().unwrap_or_default(), map);
    let has_scan = map.unread().iter().any(|unread| unread.cause == Cause::ScannedPage);
    let (searched, quoted): (Vec<&Claim>, Vec<&Claim>) = claims.partition(|claim| claim.quote.is_empty());
    let sought =
        Vec::from_iter(searched.iter().map(|claim| Sought { value: log.text(claim.value), spellings: &[] }));
    let lacks_value = find_places(view.text(), &sought, |_| true)
        .into_iter()
        .zip(&sought)
        .map(|(places, sought)| if is_boolean(sought.value) { has_scan } else { places.is_empty() });
    let quotes = Vec::from_iter(quoted.iter().map(|claim| Quote { text: log.text(claim.quote), near: None }));
    let lacks_quote = match_quotes(view.text(), &quotes).into_iter();
    let lacks_quote =
        lacks_quote.map(|found| matches!(found.level, QuoteLevel::Absent | QuoteLevel::Fragment));
    let claims = searched.into_iter().chain(quoted).zip(lacks_value.chain(lacks_quote));
    claims.filter_map(|(claim, is_unfound)| is_unfound.then_some(claim)).collect()
}
