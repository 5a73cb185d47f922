//! Appends to a ledger: one writer at a time, each append on disk before it returns, and none half done.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use words::{counted, describe};

use super::chain::{Break, Chain};
use super::side_files;
use super::spare::{self, Spare};
use crate::Error;
use crate::files::Json;
use crate::limits::{MIB, RECORD_BYTES};

/// An open ledger. It is locked until it is dropped.
pub struct Ledger {
    // Declared before the file, so that it is removed while the lock is still held.
    spare: Spare,
    file: File,
    path: PathBuf,
    chain: Chain,
}

impl Ledger {
    /// Creates the file if need be, waits for its lock, checks its chain and mends what a crash left.
    /// `tell` gets what a person should hear of.
    pub fn open(path: &Path, tell: impl Fn(String)) -> Result<Self, Error> {
        let failed = |error: io::Error| Error::unwritten(path, &error);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(Error::input(format!("`{}` is no regular file, so it is no ledger", path.display())));
        }
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            tell(format!("waiting for another command to finish with `{}`", path.display()));
        }
        file.lock().map_err(failed)?;
        sync_folder_of(path);
        let [torn, spare] = side_files(path);
        let mut chain = Chain::default();
        chain.follow(BufReader::new(&file), |_| {}).map_err(|cause| broken(path, cause))?;
        if !chain.torn.is_empty() {
            let mut aside = File::options().append(true).create(true).open(&torn).map_err(failed)?;
            chain.torn.push(b'\n');
            aside.write_all(&std::mem::take(&mut chain.torn)).and(aside.sync_all()).map_err(failed)?;
            file.set_len(chain.length).map_err(failed)?;
            let (place, torn) = (format!("{}:{}", path.display(), chain.torn_line()), torn.display());
            tell(format!("{place}: this line was cut short, so it is now in `{torn}`"));
        }
        let left = spare::left_in(&spare).map_err(failed)?;
        write(&file, path, &mut chain, &left)?;
        if !left.is_empty() {
            tell(format!("recovered {} from `{}`", counted(left.len(), "event"), spare.display()));
        }
        Ok(Self { spare: Spare::new(spare), file, path: path.to_owned(), chain })
    }

    /// Lets other commands write, until [`Self::lock_again`].
    pub fn unlock(&self) {
        _ = self.file.unlock();
    }

    /// `None` if another command has the lock, or has written meanwhile. It must then be opened anew.
    pub fn lock_again(self) -> Option<Self> {
        self.file.try_lock().ok()?;
        (fs::metadata(&self.path).ok()?.len() == self.chain.length).then_some(self)
    }

    /// Appends all of `events`, or none.
    pub fn append(&mut self, events: &[Json]) -> Result<(), Error> {
        write(&self.file, &self.path, &mut self.chain, events)
    }

    /// Brings the lines that a person appended into the chain, by repeating the last: a repeat counts once.
    pub fn adopt(&mut self) -> Result<(), Error> {
        self.append(&[])?;
        let last = self.chain.last_loose().and_then(|line| Some(Json::parse(line).ok()?.owned()));
        self.append(last.as_slice())
    }

    /// Sets room aside for [`Self::append_or_keep`].
    pub fn reserve(&self) {
        self.spare.reserve();
    }

    /// Appends events that cannot be had again. If that fails, they wait in the spare file for the next
    /// [`Self::open`], or else `last_resort` gets them.
    pub fn append_or_keep(
        &mut self,
        events: &[Json],
        last_resort: impl FnOnce(&[Json]),
    ) -> Result<(), Error> {
        self.append(events).map_err(|error| {
            let fate = match self.spare.keep(events) {
                Ok(()) => format!("wait in `{}` for the next run", self.spare.path().display()),
                Err(_) => {
                    last_resort(events);
                    "were printed; append them to the ledger before the next run".to_owned()
                }
            };
            Error::new(error.kind(), format!("{error}\nthe receipts that did not fit {fate}"))
        })
    }

    /// How many bytes it had when it was last written to or opened.
    pub fn length(&self) -> u64 {
        self.chain.length
    }

    /// The hash that covers every line so far.
    pub fn head(&self) -> &str {
        &self.chain.head
    }
}

fn write(mut file: &File, path: &Path, chain: &mut Chain, events: &[Json]) -> Result<(), Error> {
    let failed = |error: io::Error| Error::unwritten(path, &error);
    // A shell's `>>` and an editor take no lock.
    let is_shorter = file.metadata().map_err(failed)?.len() < chain.length;
    let is_there = same_file::Handle::from_file(file.try_clone().map_err(failed)?).map_err(failed)?
        == same_file::Handle::from_path(path).map_err(failed)?;
    file.seek(SeekFrom::Start(chain.length)).map_err(failed)?;
    chain.follow(BufReader::new(file), |_| {}).map_err(|cause| broken(path, cause))?;
    if !is_there || is_shorter || !chain.torn.is_empty() {
        return Err(failed(io::Error::other("another program changed it meanwhile")));
    }
    if events.is_empty() {
        return Ok(());
    }
    let (mut after, mut lines) = (chain.clone(), String::new());
    let mut add = |after: &mut Chain, line: String| {
        if line.len() >= RECORD_BYTES {
            let cause = format!("an event is past the limit of {} MiB", RECORD_BYTES / MIB);
            return Err(failed(io::Error::other(cause)));
        }
        lines += &line;
        after.follow(line.as_bytes(), |_| {}).map_err(|cause| broken(path, cause))
    };
    if after.lacks_line_break {
        add(&mut after, "\n".to_owned())?;
    }
    for event in events {
        let line = after.next_line(event);
        add(&mut after, line)?;
    }
    file.write_all(lines.as_bytes()).and_then(|()| file.sync_data()).map_err(|error| {
        // If this fails too, the next `open` finds a cut line.
        _ = file.set_len(chain.length);
        failed(error)
    })?;
    *chain = after;
    Ok(())
}

/// A new file survives a power cut only once its folder does. Not every system can sync one.
fn sync_folder_of(path: &Path) {
    _ = fs::canonicalize(path).and_then(|path| File::open(path.parent().unwrap_or(&path))?.sync_all());
}

fn broken(path: &Path, cause: Break) -> Error {
    Error::input(match cause {
        Break::Unreadable(error) => format!("cannot read `{}`: {}", path.display(), describe(&error)),
        Break::At { line, cause } => format!(
            "{}:{line}: {cause}\nnothing is added to a ledger that does not verify; restore that line, and \
             append what is new, such as a later revision of a source",
            path.display()
        ),
    })
}
