//! Reads the files that hold sources' texts, and only those inside the folders that a log may reach.

use std::path::{Component, Path, PathBuf};

use documents::Format;
use encoding_rs::Encoding;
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
        let targets = roots.iter().map(|root| destination(&root.join(path)));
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

    /// The bytes of a text, a PDF or a DOCX, which may have come from `file`.
    pub fn open(&self, bytes: Vec<u8>, file: Option<PathBuf>) -> std::io::Result<Loaded> {
        if Format::of(&bytes).is_some() {
            let sha256 = hex_sha256(&bytes);
            return Ok(Text::Document(
                self.shelf.get(sha256, || file.map_or(Bytes::Given(bytes), Bytes::File)),
            )
            .into());
        }
        let text = decode(&bytes, self.encoding)?;
        let bytes_sha256 = (text.as_bytes() != bytes).then(|| hex_sha256(&bytes));
        Ok(Loaded { text: Text::Plain(Ok(text.into())), bytes_sha256 })
    }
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
