//! Keeps each command in a process group of its own, so that all it started can be stopped with it.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The leader of each group that is running.
static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
/// Settles who handles signals, once for the whole process.
static SIGNALS: Once = Once::new();

/// A running command. Dropping it kills whatever is left of its group.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        handle_signals();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut leaders = leaders();
        let leader = command.spawn()?;
        leaders.push(leader.id());
        Ok(Self { leader })
    }

    pub fn kill(&mut self) {
        #[cfg(unix)]
        kill_group(self.leader.id());
        _ = self.leader.kill();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        leaders().retain(|&leader| leader != self.leader.id());
        _ = self.leader.wait();
    }
}

fn leaders() -> MutexGuard<'static, Vec<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        _ = kill_process_group(group, Signal::KILL);
    }
}

/// For a host, such as Python, that must outlive Ctrl-C.
pub fn leave_signals_alone() {
    SIGNALS.call_once(|| {});
}

/// Ctrl-C does not reach another group, so it is passed on. A limit on the size of files becomes an
/// error of the write that met it, as a full disk is.
pub fn handle_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
        SIGNALS.call_once(|| {
            let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
                return;
            };
            std::thread::spawn(move || {
                for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
                    // The list stays locked to the end, so that no command starts or counts as failed.
                    let leaders = leaders();
                    leaders.iter().copied().for_each(kill_group);
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        });
    }
}
