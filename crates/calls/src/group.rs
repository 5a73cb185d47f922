//! Keeps each command in a process group of its own, so that all it started can be stopped with it.

use std::io;
use std::process::{Child, Command};

use deciding::leftovers::{Leftover, Listed, handle_signals};

/// A running command. Dropping it kills whatever is left of its group.
pub struct Group {
    pub leader: Child,
    members: Option<Listed>,
}

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        handle_signals();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let (leader, members) = Leftover::of(|| command.spawn(), |leader| Leftover::Group(leader.id()))?;
        Ok(Self { leader, members: Some(members) })
    }

    pub fn kill(&mut self) {
        self.members = None;
        _ = self.leader.kill();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        _ = self.leader.wait();
    }
}
