//! Keeps each page's reading in the user's cache, by the hashes of the file and the models.

use std::fs::DirBuilder;
use std::io::{self, Write};
use std::path::PathBuf;

use data_encoding::HEXLOWER;
use documents::{Scan, Wanted};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::models;

/// The readings of one file.
pub struct Kept {
    folder: Option<PathBuf>,
    hash: Sha256,
}

impl Kept {
    pub fn of(file: &[u8]) -> Self {
        let folder =
            etcetera::choose_base_strategy().ok().map(|it| it.cache_dir().join("groundrules").join("ocr"));
        Self { folder, hash: Sha256::new_with_prefix(Sha256::digest(file)).chain_update(models::NAME) }
    }

    fn file(&self, Wanted { page, known }: &Wanted) -> Option<PathBuf> {
        let hash = self.hash.clone().chain_update(format!("{page} {known:?}")).finalize();
        Some(self.folder.as_ref()?.join(HEXLOWER.encode(&hash) + ".json"))
    }

    pub fn get(&self, wanted: &Wanted) -> Option<Scan> {
        serde_json::from_slice(&std::fs::read(self.file(wanted)?).ok()?).ok()
    }

    /// Only its owner can read it. A cache that cannot be written costs nothing but time.
    pub fn put(&self, wanted: &Wanted, scan: &Scan) {
        let write = |(folder, file): (&PathBuf, PathBuf)| -> io::Result<()> {
            DirBuilder::new().recursive(true).create(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(&serde_json::to_vec(scan)?)?;
            Ok(draft.persist(file).map(drop)?)
        };
        _ = self.folder.as_ref().zip(self.file(wanted)).map(write);
    }
}
