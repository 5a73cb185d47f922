//! Keeps the texts of a large log in a temporary file until they are needed.
//!
//! The file has no name, so no other user can open it, and it is gone when the process ends in any way.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use words::describe;

use super::document::Held;
use crate::limits::MIB;

/// So much stays in memory, and so does each text that is too short to be worth a call to the system.
const KEPT_BYTES: usize = 16 * MIB;
const SHORT_TEXT: usize = 512;

#[derive(Default)]
pub struct Spool {
    seen_bytes: usize,
    file: OnceLock<Option<Arc<Mutex<File>>>>,
}

/// A text in the file.
#[derive(Clone, Debug)]
pub struct Spooled {
    file: Arc<Mutex<File>>,
    start: u64,
    pub length: usize,
}

impl Spool {
    /// `None` for a text that stays in memory, as one does for which the disk has no room.
    pub fn put(&mut self, text: &str) -> Option<Spooled> {
        self.put_made(text.len(), || text.into())
    }

    /// [`put`](Self::put) for a text of about this length, which is made only if it goes.
    pub fn put_made<'a>(&mut self, length: usize, text: impl FnOnce() -> Cow<'a, str>) -> Option<Spooled> {
        self.seen_bytes += length;
        (self.seen_bytes > KEPT_BYTES && length > SHORT_TEXT).then(|| self.write(&text()))?
    }

    fn write(&self, text: &str) -> Option<Spooled> {
        let shared = self.file.get_or_init(|| Some(Arc::new(tempfile::tempfile().ok()?.into()))).as_ref()?;
        let mut file = shared.lock().ok()?;
        let start = file.seek(SeekFrom::End(0)).ok()?;
        file.write_all(text.as_bytes()).ok()?;
        Some(Spooled { file: Arc::clone(shared), start, length: text.len() })
    }
}

impl Spooled {
    pub fn read(&self) -> Held {
        let text = self.bytes().and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other));
        text.map(Into::into).map_err(|error| format!("cannot read its temporary file: {}", describe(&error)))
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.length];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
