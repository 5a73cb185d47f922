//! `completions`: a script that lets a shell complete commands and flags.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit, Failure, output};

/// Print a script that lets your shell complete commands and flags
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules completions bash > ~/.local/share/bash-completion/completions/groundrules
  groundrules completions zsh > \"${fpath[1]}/_groundrules\"
  groundrules completions fish > ~/.config/fish/completions/groundrules.fish")]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit, Failure> {
        // The generator panics where it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "groundrules", &mut script);
        output::print(|out| out.write_all(&script))?;
        Ok(Exit::Done)
    }
}
