//! `check`: errors and lints.

use std::path::PathBuf;

use clap::Args;
use groundrules::Options;
use same_file::is_same_file;
use words::{counted, printable};

use super::args::{Config, PolicyArgs};
use super::{Exit, Failure, output};

/// Find the errors in a rule file, and the ways in which it may fail open
#[derive(Args)]
#[command(after_help = "\
Example:
  groundrules check policy.dl --facts tables --deny-warnings")]
pub struct Check {
    /// A rule file, or the name of a pack [default: as the settings say]
    #[arg(value_name = "RULES", conflicts_with = "rules")]
    file: Option<PathBuf>,
    /// Exit 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    config: Config,
}

impl Check {
    pub fn run(mut self) -> Result<Exit, Failure> {
        self.policy.rules = self.file.or(self.policy.rules);
        let mut settings = self.config.read()?;
        match (&self.policy.rules, &settings.rules) {
            (None, None) => {
                return Err(Failure::new("name a rule file, here or as `rules` in `groundrules.toml`"));
            }
            // The project's tables are for its own rules, not for each file that those use.
            (Some(named), own)
                if !own.as_ref().is_some_and(|own| is_same_file(named, own).unwrap_or(false)) =>
            {
                settings.facts.clear()
            }
            _ => {}
        }
        let warnings = self.policy.load(&settings, &Options::default())?.warnings();
        warnings.iter().for_each(|warning| output::tell("", &format!("{warning}\n\n")));
        let (name, count) =
            (self.policy.rules(&settings).to_string_lossy(), counted(warnings.len(), "warning"));
        output::print(|out| writeln!(out, "{}: no errors, {count}", printable(&name)))?;
        Ok(if self.deny_warnings && !warnings.is_empty() { Exit::GateTripped } else { Exit::Done })
    }
}
