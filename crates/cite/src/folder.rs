//! Reads every document under a folder, and names each file that it does not read.

use std::io;
use std::path::{Path, PathBuf};

use deciding::files::{decode, read_bytes};
use deciding::log::identity::hex_sha256;
use deciding::{Error, Options};
use documents::{Format, Map, Unread};
use encoding_rs::Encoding;
use rayon::prelude::*;
use serde::Serialize;
use walkdir::WalkDir;
use words::{describe, natural_order};

/// The documents under a folder, in natural order of names.
#[derive(Default)]
pub struct Folder {
    pub(super) name: String,
    pub(super) documents: Vec<CitedFile>,
    pub(super) left_out: Vec<LeftOut>,
    hidden: Vec<String>,
}

pub struct CitedFile {
    /// Its path from the folder, with `/` between the parts.
    pub name: String,
    /// As for a source in a log: the SHA-256 of its text, or of the bytes of a PDF or a DOCX.
    pub revision: String,
    pub text: String,
    /// Empty for a text file.
    pub map: Map,
}

#[derive(Clone, Serialize)]
pub struct LeftOut {
    pub source: String,
    pub cause: String,
}

impl Folder {
    /// Reads a folder with its subfolders, in the [encoding](Options::encoding) that `options` name.
    pub fn read(path: &Path, options: &Options) -> Result<Self, Error> {
        let root = path.read_dir().and_then(|_| path.canonicalize()).map_err(|error| {
            Error::input(format!("cannot read the folder `{}`: {}", path.display(), describe(&error)))
        })?;
        let mut folder = Self { name: path.display().to_string(), ..Self::default() };
        let files = folder.walk(&root);
        let texts: Vec<_> =
            files.par_iter().map(|file| text_of(file, &root, options.read.encoding)).collect();
        for (file, text) in files.iter().zip(texts) {
            let name = name_of(file, &root);
            match text {
                Ok((documents::Document { text, map }, revision)) => {
                    let cause = |unread: &Unread| LeftOut { source: name.clone(), cause: unread.to_string() };
                    folder.left_out.extend(map.unread().first().map(cause));
                    folder.documents.push(CitedFile { name, revision, text, map });
                }
                Err(error) => folder.left_out.push(LeftOut { source: name, cause: describe(&error) }),
            }
        }
        folder.documents.sort_by(|a, b| natural_order(&a.name, &b.name));
        folder.left_out.sort_by(|a, b| natural_order(&a.source, &b.source));
        folder.hidden.sort_by(|a, b| natural_order(a, b));
        Ok(folder)
    }

    /// Each file that could not be read, with the cause.
    pub fn left_out(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.left_out.iter().map(|file| (file.source.as_str(), file.cause.as_str()))
    }

    /// The files and folders whose names start with a dot. They are not searched.
    pub fn hidden(&self) -> &[String] {
        &self.hidden
    }

    /// All that is neither hidden nor a folder.
    fn walk(&mut self, root: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let is_shown = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            self.hidden.extend(is_hidden.then(|| name_of(entry.path(), root)));
            !is_hidden
        };
        for entry in WalkDir::new(root).into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => self.left_out.push(LeftOut {
                    source: name_of(error.path().unwrap_or(root), root),
                    cause: error.io_error().map_or_else(|| error.to_string(), describe),
                }),
            }
        }
        files
    }
}

fn name_of(file: &Path, root: &Path) -> String {
    let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// A file's text and its revision.
fn text_of(
    file: &Path,
    root: &Path,
    encoding: Option<&'static Encoding>,
) -> io::Result<(documents::Document, String)> {
    let refuse = |cause: &str| Err(io::Error::other(cause));
    let target = file.canonicalize()?;
    if !target.starts_with(root) {
        return refuse("it is a link that leaves the folder");
    }
    if !target.is_file() {
        return refuse("it is not a plain file");
    }
    let bytes = read_bytes(&target)?;
    if let Some(format) = Format::of(&bytes) {
        return Ok((format.read(&bytes).map_err(io::Error::other)?, hex_sha256(&bytes)));
    }
    if bytes.starts_with(b"{\\rtf") {
        return refuse("it is an RTF file; save it as a DOCX or as plain text");
    }
    let has_zeros = |bytes: &[u8]| memchr::memchr(0, bytes).is_some();
    match decode(&bytes, encoding) {
        Ok(text) if !has_zeros(text.as_bytes()) => {
            let revision = hex_sha256(text.as_bytes());
            Ok((documents::Document { text: text.into_owned(), map: Map::default() }, revision))
        }
        _ if has_zeros(&bytes) => refuse("it is not plain text"),
        _ => refuse("its encoding is another; name it, as in `--encoding windows-1252` or `--encoding gbk`"),
    }
}
