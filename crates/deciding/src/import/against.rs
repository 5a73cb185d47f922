//! The one document that `--against` names.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::{Fault, TableError};

pub struct Against {
    /// Its file's name, as the user gave it.
    pub id: String,
    /// Where it really is, past any links.
    pub folder: PathBuf,
    file: String,
}

impl Against {
    pub fn open(path: &Path) -> Result<Self, TableError> {
        let unreadable = |error: io::Error| Fault::from(error).in_file(path.display());
        let real = path.canonicalize().map_err(unreadable)?;
        if real.is_dir() {
            return Err(Fault::whole("this is a folder; `--sources` takes one").in_file(path.display()));
        }
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { id: name(path), folder: real.parent().unwrap_or(&real).to_owned(), file: name(&real) })
    }

    /// Its file in the folder, if `id` is its own.
    pub fn file(&self, id: &str) -> Option<&str> {
        (id == self.id).then_some(&self.file)
    }
}
