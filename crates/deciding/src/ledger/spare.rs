//! Room that is set aside beside a ledger, so that a full disk cannot lose the receipt of a finished call.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::files::Json;
use crate::limits::MIB;

/// Blanks, which events overwrite. It is removed again unless one did.
pub struct Spare {
    path: PathBuf,
    /// The events that it holds, one to a line.
    kept: String,
}

impl Spare {
    pub fn new(path: PathBuf) -> Self {
        Self { path, kept: String::new() }
    }

    /// Takes as much of a mebibyte as there is.
    pub fn reserve(&self) {
        _ = File::create(&self.path)
            .and_then(|mut file| file.write_all(&vec![b' '; MIB]).and(file.sync_all()));
    }

    pub fn keep(&mut self, events: &[Json]) -> io::Result<()> {
        self.kept.extend(events.iter().map(|event| format!("{event}\n")));
        let mut file = File::options().write(true).create(true).truncate(false).open(&self.path)?;
        file.write_all(self.kept.as_bytes())?;
        file.sync_all()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        if self.kept.is_empty() {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// The whole events that an earlier run left in the spare file.
pub fn left_in(path: &Path) -> io::Result<Vec<Json<'static>>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes?,
    };
    Ok(String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(|line| Some(Json::parse(line).ok()?.owned()))
        .collect())
}
