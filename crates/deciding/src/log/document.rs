//! A source's text, which for a document such as a PDF is read when something first needs it.

use std::borrow::Cow;
use std::io;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use documents::{Cause, Format, Map};
use hashbrown::HashMap;
use rayon::prelude::*;
use words::describe;

use super::identity::hex_sha256;
use super::scans::GETTING_OCR;
use super::spool::Spooled;
use crate::files::{Json, read_bytes};

/// The text, or why it is not at hand.
pub type Held = Result<Box<str>, String>;

/// It dereferences to the text, and reads a document for that if nothing has yet.
#[derive(Clone, Debug)]
pub enum Text {
    Plain(Held),
    /// With what was read back, for a reader that borrows it.
    Spooled(Spooled, OnceLock<Box<Held>>),
    Document(Arc<DocumentFile>),
}

impl Deref for Text {
    type Target = Held;

    fn deref(&self) -> &Held {
        match self {
            Self::Plain(text) => text,
            Self::Spooled(text, held) => held.get_or_init(|| text.read().into()),
            Self::Document(document) => &document.content().text,
        }
    }
}

impl Text {
    pub fn document(&self) -> Option<&Arc<DocumentFile>> {
        if let Self::Document(document) = self { Some(document) } else { None }
    }

    /// A copy that takes with it all that is read for it, when it is dropped. `shelf` has the other copies.
    pub fn lent(&self, shelf: &Shelf) -> Self {
        match self {
            Self::Spooled(text, _) => Self::Plain(text.read()),
            Self::Document(document)
                if document.content.get().is_none()
                    && let Some(bytes) = &document.bytes =>
            {
                Self::Document(shelf.get(document.sha256.clone(), || bytes.clone()))
            }
            held => held.clone(),
        }
    }

    /// Without the hidden text of a document, which may have been planted there for a model to read.
    pub fn for_a_model(&self) -> Option<Cow<'_, str>> {
        let (text, map) = (self.as_deref().ok()?, self.document().map(|document| &document.content().map));
        Some(map.map_or(text.into(), |map| map.unhidden(text.len()).map(|part| &text[part]).collect()))
    }

    /// The gravest part of a document that is not read. A picture is too common to warn of.
    pub fn unread(&self) -> Option<String> {
        let map = &self.document()?.content().map;
        let first = map.unread().first().filter(|unread| unread.cause != Cause::Picture)?;
        // A page that OCR passed over was needed by no claim.
        match (first.cause.needs_ocr(), self.document()?.recognized.get()) {
            (true, None) => Some(format!("{first}; {GETTING_OCR}")),
            (true, Some(_)) => None,
            (false, _) => Some(first.to_string()),
        }
    }
}

/// A file whose bytes are not its text.
#[derive(Debug)]
pub struct DocumentFile {
    /// Of its bytes, in hexadecimal.
    pub sha256: String,
    /// Whether its text came with the log, and so may be an earlier release's reading of those bytes.
    pub is_stored: bool,
    /// A batch may name more files than fit in memory, so a file's bytes are not kept.
    bytes: Option<Bytes>,
    content: OnceLock<Content>,
    /// With what OCR found. It takes the place of the other before anything is measured.
    recognized: OnceLock<Content>,
}

#[derive(Clone, Debug)]
pub enum Bytes {
    File(PathBuf),
    Given(Arc<[u8]>),
}

#[derive(Debug)]
pub(super) struct Content {
    pub text: Held,
    pub map: Map,
}

impl Content {
    pub fn of(read: Result<documents::Document, String>) -> Self {
        let absent = |cause: String| Self { text: Err(cause), map: Map::default() };
        match read {
            Ok(it) if it.text.trim().is_empty() && it.map.unread().is_empty() && !it.map.has_scans() => {
                absent("its file has no text".into())
            }
            Ok(documents::Document { text, map }) => Self { text: Ok(text.into()), map },
            Err(cause) => absent(format!("cannot read its file: {cause}")),
        }
    }
}

impl DocumentFile {
    /// As [`Self::to_stored`] wrote it. `file` is where the original may still be.
    pub fn stored(stored: &Json, text: Held, file: Option<PathBuf>) -> Result<Self, String> {
        let map = match stored.get("map") {
            Json::Null => Some(Map::default()),
            map => serde_json::from_str::<Map>(&map.to_string()).ok(),
        };
        let map = map.and_then(|map| map.restored(text.as_deref().unwrap_or_default()));
        let map = map.ok_or("the source's `_document` does not fit its text")?;
        let (sha256, content) = (stored.get("sha256").text().to_owned(), Content { text, map }.into());
        Ok(Self {
            sha256,
            is_stored: true,
            bytes: file.map(Bytes::File),
            content,
            recognized: OnceLock::new(),
        })
    }

    /// What a log keeps beside the text, so that it is judged alike by any later reader.
    pub fn to_stored(&self) -> Json<'static> {
        let map = serde_json::to_string(&self.content().map).unwrap_or_default();
        Json::object([
            ("sha256", self.sha256.as_str().into()),
            ("map", Json::parse(&map).unwrap_or_default()),
        ])
        .owned()
    }

    /// Its bytes, if they are still those that were hashed.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self.bytes.as_ref().ok_or(io::ErrorKind::NotFound)? {
            Bytes::Given(bytes) => Ok(bytes[..].into()),
            Bytes::File(file) => match read_bytes(file)? {
                bytes if hex_sha256(&bytes) == self.sha256 => Ok(bytes.into()),
                _ => Err(io::Error::other("it has changed since the run began")),
            },
        }
    }

    pub fn map(&self) -> &Map {
        &self.content().map
    }

    /// Other threads may wait for this one, so it must not hand work to them.
    pub(super) fn content(&self) -> &Content {
        self.recognized.get().unwrap_or_else(|| self.content.get_or_init(|| self.read(Format::read_alone)))
    }

    pub(super) fn set_recognized(&self, content: Content) {
        _ = self.recognized.set(content);
    }

    fn read(&self, read: fn(Format, &[u8]) -> Result<documents::Document, documents::Error>) -> Content {
        Content::of(self.bytes().map_err(|error| describe(&error)).and_then(|bytes| {
            let format = Format::of(&bytes).ok_or(documents::Error::Broken);
            format.and_then(|format| read(format, &bytes)).map_err(|error| error.to_string())
        }))
    }
}

/// Reads those of these texts that are documents and still unread, on all threads.
pub fn read_documents<'a>(texts: impl Iterator<Item = &'a Text>) {
    let mut unread: Vec<_> =
        texts.filter_map(Text::document).filter(|it| it.content.get().is_none()).collect();
    unread.sort_by_key(|document| &document.sha256);
    unread.dedup_by_key(|document| &document.sha256);
    if !unread.is_empty() {
        unread
            .par_iter()
            .with_max_len(1)
            .for_each(|document| _ = document.content.set(document.read(Format::read)));
    }
}

/// What one run has opened.
#[derive(Default)]
pub struct Shelf {
    /// By their hash, so that each is read once however many sources it is.
    documents: Mutex<HashMap<String, Arc<DocumentFile>>>,
    files: Mutex<Vec<PathBuf>>,
}

impl Shelf {
    pub fn note_file(&self, file: PathBuf) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push(file);
    }

    pub fn into_files(self) -> Vec<PathBuf> {
        self.files.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, sha256: String, bytes: impl FnOnce() -> Bytes) -> Arc<DocumentFile> {
        let mut documents = self.documents.lock().unwrap_or_else(PoisonError::into_inner);
        let new = |sha256: &String| {
            Arc::new(DocumentFile {
                sha256: sha256.clone(),
                is_stored: false,
                bytes: Some(bytes()),
                content: OnceLock::new(),
                recognized: OnceLock::new(),
            })
        };
        Arc::clone(documents.entry(sha256).or_insert_with_key(new))
    }
}
