//! What must not outlive the process, even when Ctrl-C ends it: drafts, scratch folders and running commands.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static LISTED: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());
/// Settles who handles signals, once for the whole process.
#[cfg(feature = "signals")]
static SIGNALS: std::sync::Once = std::sync::Once::new();

#[derive(Clone, PartialEq, Eq)]
pub enum Leftover {
    /// A file, or a folder with all that is in it.
    Path(PathBuf),
    /// A process group, by its leader. Ctrl-C does not reach another group.
    #[cfg(feature = "signals")]
    Group(u32),
}

/// Dropping it clears the leftover away.
pub struct Listed(Leftover);

impl Leftover {
    /// Makes something that has a leftover. No signal is handled between the making and the listing.
    pub fn of<T>(make: impl FnOnce() -> io::Result<T>, name: fn(&T) -> Self) -> io::Result<(T, Listed)> {
        let mut listed = listed();
        let made = make()?;
        listed.push(name(&made));
        let leftover = Listed(name(&made));
        Ok((made, leftover))
    }

    fn clear(&self) {
        match self {
            Self::Path(path) => _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)),
            #[cfg(all(feature = "signals", unix))]
            Self::Group(leader) => {
                use rustix::process::{Pid, Signal, kill_process_group};
                let group = (*leader).try_into().ok().and_then(Pid::from_raw);
                _ = group.map(|group| kill_process_group(group, Signal::KILL));
            }
            #[cfg(all(feature = "signals", not(unix)))]
            Self::Group(_) => {}
        }
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        self.0.clear();
        listed().retain(|other| *other != self.0);
    }
}

fn listed() -> MutexGuard<'static, Vec<Leftover>> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a host, such as Python, that must outlive Ctrl-C.
#[cfg(feature = "signals")]
pub fn leave_signals_alone() {
    SIGNALS.call_once(|| {});
}

/// From now on, Ctrl-C and `SIGTERM` end the process only after its drafts are removed and its tools are stopped.
/// A limit on the size of files becomes an error of the write that met it, as a full disk is.
#[cfg(feature = "signals")]
pub fn handle_signals() {
    #[cfg(unix)]
    SIGNALS.call_once(|| {
        use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else { return };
        std::thread::spawn(move || {
            for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
                // The list stays locked to the end, so that nothing starts or counts as failed.
                let listed = listed();
                listed.iter().rev().for_each(Leftover::clear);
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
}
