//! Keeps the texts of a large log in a temporary file until they are needed.
//!
//! The file has no name, so no other user can open it, and it is gone when the process ends in any way.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use words::describe;

use super::document::Held;
use crate::limits::MIB;

/// So much stays in memory, and so does each text that is too short to be worth a call to the system.
const KEPT_BYTES: usize = 16 * MIB;
const SHORT_TEXT: usize = 512;
const WRITTEN_AT_ONCE: usize = MIB / 4;

#[derive(Default)]
pub struct Spool {
    seen_bytes: usize,
    store: Arc<Mutex<Store>>,
}

/// Texts one after another. Those past the end of the file are in `tail`.
#[derive(Debug, Default)]
struct Store {
    file: Option<File>,
    written: u64,
    tail: Vec<u8>,
    /// The disk has no room, so all the rest stays in memory.
    is_full: bool,
}

/// A text in the spool.
#[derive(Clone, Debug)]
pub struct Spooled {
    store: Arc<Mutex<Store>>,
    start: u64,
    pub length: usize,
}

impl Spool {
    /// `None` for a text that stays where it is.
    pub fn put(&mut self, text: &str) -> Option<Spooled> {
        self.put_made(text.len(), || text.into())
    }

    /// [`put`](Self::put) for a text of about this length, which is made only if it goes.
    pub fn put_made<'a>(&mut self, length: usize, text: impl FnOnce() -> Cow<'a, str>) -> Option<Spooled> {
        self.seen_bytes += length;
        let text = (self.seen_bytes > KEPT_BYTES && length > SHORT_TEXT).then(text)?;
        let mut store = lock(&self.store);
        let start = store.written + store.tail.len() as u64;
        store.tail.extend(text.as_bytes());
        if store.tail.len() >= WRITTEN_AT_ONCE && !store.is_full {
            store.is_full = store.write().is_err();
        }
        Some(Spooled { store: Arc::clone(&self.store), start, length: text.len() })
    }
}

impl Store {
    fn write(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(self.written))?;
        file.write_all(&self.tail)?;
        self.written += self.tail.len() as u64;
        self.tail.clear();
        Ok(())
    }

    fn read(&mut self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        let Some(file) = self.file.as_mut().filter(|_| start < self.written) else {
            return Ok(self.tail[(start - self.written) as usize..][..length].to_vec());
        };
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}

impl Spooled {
    pub fn read(&self) -> Held {
        let bytes = lock(&self.store).read(self.start, self.length);
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other));
        text.map(Into::into).map_err(|error| format!("cannot read its temporary file: {}", describe(&error)))
    }
}

fn lock(store: &Mutex<Store>) -> MutexGuard<'_, Store> {
    store.lock().unwrap_or_else(PoisonError::into_inner)
}
