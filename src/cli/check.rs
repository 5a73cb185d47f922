//! `check`: errors and lints.

use std::path::PathBuf;

use clap::Args;
use groundrules::Options;
use words::{counted, printable};

use super::args::PolicyArgs;
use super::{Exit, Failure, output};

/// Find the errors in a rule file, and the ways in which it may fail open
#[derive(Args)]
#[command(after_help = "\
Example:
  groundrules check policy.dl --facts tables --deny-warnings")]
pub struct Check {
    /// A rule file, or the name of a pack
    #[arg(value_name = "RULES", required_unless_present = "rules", conflicts_with = "rules")]
    file: Option<PathBuf>,
    /// Exit 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    policy: PolicyArgs,
}

impl Check {
    pub fn run(mut self) -> Result<Exit, Failure> {
        self.policy.rules = self.file.unwrap_or(self.policy.rules);
        let warnings = self.policy.load(&Options::default())?.warnings();
        warnings.iter().for_each(|warning| output::tell("", &format!("{warning}\n\n")));
        let (name, count) = (self.policy.rules.to_string_lossy(), counted(warnings.len(), "warning"));
        output::print(|out| writeln!(out, "{}: no errors, {count}", printable(&name)))?;
        Ok(if self.deny_warnings && !warnings.is_empty() { Exit::GateTripped } else { Exit::Done })
    }
}
