//! Reads the files that hold sources' texts, and only those inside the folders that a log may reach.

use std::io;
use std::path::{Component, Path, PathBuf};

use documents::{Format, declared_encoding};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use words::describe;

use super::document::{Bytes, Shelf, Text};
use super::identity::hex_sha256;
use super::members::excerpt;
use crate::files::{decode, read_bytes};

/// No system opens a longer path, and following one step by step would be slow.
const LONGEST_PATH: usize = 4096;

/// Where the paths of one log file lead.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub log: &'a Path,
    pub sources: Option<&'a Path>,
    /// The real paths of the logs that are being read.
    pub logs: &'a [PathBuf],
    pub encoding: Option<&'static Encoding>,
    pub shelf: &'a Shelf,
}

/// A source's file.
pub struct Loaded {
    pub text: Text,
    /// The hash of a text file's bytes, where they are not the text's own.
    pub bytes_sha256: Option<String>,
}

impl From<Text> for Loaded {
    fn from(text: Text) -> Self {
        Self { text, bytes_sha256: None }
    }
}

pub enum Unread {
    /// The path leaves its folder, which makes a bad line.
    Outside(String),
    /// The text is not at hand, which leaves questions open.
    Absent(String),
}

impl Folders<'_> {
    pub fn load(&self, path: &str) -> Result<Loaded, Unread> {
        let file = self.find(path)?;
        let loaded = read_bytes(&file).and_then(|bytes| self.open(bytes, Some(file)));
        loaded
            .map_err(|error| Unread::Absent(format!("cannot read `{}`: {}", excerpt(path), describe(&error))))
    }

    /// Looks in the log's folder, and then in the folder of sources.
    pub fn find(&self, path: &str) -> Result<PathBuf, Unread> {
        if path.len() > LONGEST_PATH {
            return Err(Unread::Absent(format!("there is no file `{}`", excerpt(path))));
        }
        let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        let roots: Vec<_> = [Some(self.log), self.sources].into_iter().flatten().filter_map(real).collect();
        // A Mac stores `é` as two characters.
        let respelt =
            [path.nfc().collect(), path.nfd().collect()].into_iter().filter(|other: &String| other != path);
        let spellings = Vec::from_iter([path.to_owned()].into_iter().chain(respelt));
        let targets =
            spellings.iter().flat_map(|path| roots.iter().map(move |root| destination(&root.join(path))));
        let inside: Vec<_> =
            targets.filter(|target| roots.iter().any(|root| target.starts_with(root))).collect();
        let shown = excerpt(path);
        if inside.is_empty() && !roots.is_empty() {
            return Err(Unread::Outside(format!(
                "the path `{shown}` leaves the log's folder; allow another folder with `--sources`"
            )));
        }
        let file = inside.into_iter().find(|target| target.is_file());
        file.ok_or_else(|| Unread::Absent(format!("there is no file `{shown}`")))
    }

    /// The bytes of a text or of a document, which may have come from `file`.
    pub fn open(&self, bytes: Vec<u8>, file: Option<PathBuf>) -> io::Result<Loaded> {
        file.iter().for_each(|file| self.shelf.note_file(file.clone()));
        if file.as_ref().is_some_and(|file| self.logs.contains(file)) {
            return Err(io::Error::other(
                "it is a log that is being judged, which is no evidence for itself",
            ));
        }
        if Format::of(&bytes).is_some() {
            let sha256 = hex_sha256(&bytes);
            return Ok(Text::Document(
                self.shelf.get(sha256, || file.map_or_else(|| Bytes::Given(bytes.into()), Bytes::File)),
            )
            .into());
        }
        if let Some(cause) = stand_in(&bytes, file.as_deref()) {
            return Ok(Text::Plain(Err(cause)).into());
        }
        // A page that was saved as UTF-8 often still names its old encoding.
        let declared = declared_encoding(&bytes)
            .filter(|_| str::from_utf8(&bytes).is_err())
            .and_then(Encoding::for_label_no_replacement);
        let text = decode(&bytes, declared.or(self.encoding))?;
        if text.trim().is_empty() {
            return Ok(Text::Plain(Err("its file is empty".into())).into());
        }
        let bytes_sha256 = (text.as_bytes() != bytes).then(|| hex_sha256(&bytes));
        Ok(Loaded { text: Text::Plain(Ok(text.into())), bytes_sha256 })
    }
}

/// What a failed download or checkout has left in a document's place.
fn stand_in(bytes: &[u8], file: Option<&Path>) -> Option<String> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Some("its file is only a pointer of Git LFS; run `git lfs pull`".into());
    }
    let extension = file?.extension()?.to_str()?.to_lowercase();
    let held = match bytes.trim_ascii_start().first()? {
        b'<' => "a web page",
        _ => "something else",
    };
    ["pdf", "docx", "xlsx", "jpg", "jpeg", "png", "tif", "tiff"]
        .contains(&&*extension)
        .then(|| format!("its file is named `.{extension}`, but holds {held}"))
}

/// Where a path leads, through any links, whether or not a file is there.
fn destination(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut reached = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                reached.pop();
            } else {
                reached.push(component);
                reached = reached.canonicalize().unwrap_or(reached);
            }
        }
        reached
    })
}
