//! Reads the files that hold sources' texts, and only those inside the folders that a log may reach.

use std::path::{Component, Path, PathBuf};

use encoding_rs::Encoding;
use words::describe;

use super::identity::{Digest, sha256};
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
}

/// A source's file.
pub struct Loaded {
    pub text: String,
    /// The digest of the bytes on disk, where they are not the text's own.
    pub bytes_digest: Option<Digest>,
}

pub enum Unread {
    /// The path leaves its folder, which makes a bad line.
    Outside(String),
    /// The text is not at hand, which leaves questions open.
    Absent(String),
}

impl Folders<'_> {
    /// Looks in the log's folder, and then in the folder of sources.
    pub fn load(&self, path: &str) -> Result<Loaded, Unread> {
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
        let file = inside.iter().find(|target| target.is_file());
        let file = file.ok_or_else(|| Unread::Absent(format!("there is no file `{shown}`")))?;
        self.read(file)
            .map_err(|error| Unread::Absent(format!("cannot read `{shown}`: {}", describe(&error))))
    }

    fn read(&self, file: &Path) -> std::io::Result<Loaded> {
        let bytes = read_bytes(file)?;
        if bytes.starts_with(b"%PDF-") {
            return Err(std::io::Error::other("it is a PDF, not its text"));
        }
        let text = decode(&bytes, self.encoding)?.into_owned();
        Ok(Loaded { bytes_digest: (text.as_bytes() != bytes).then(|| sha256(&bytes)), text })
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
