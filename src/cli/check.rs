//! `check`: errors and lints.

use std::path::PathBuf;

use clap::Args;
use groundrules::Options;
use groundrules::authoring::mapping_warnings;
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
    /// A mapping to check as well [default: as the settings say]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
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
            // The project's tables and mapping are for its own rules, not for each file that those use.
            (Some(named), own)
                if !own.as_ref().is_some_and(|own| is_same_file(named, own).unwrap_or(false)) =>
            {
                (settings.facts, settings.map) = Default::default();
            }
            _ => {}
        }
        let policy = self.policy.load(&settings, &Options::default())?;
        let mut warnings = policy.warnings();
        if !settings.facts.is_empty() {
            // With a project's tables at hand, one that is missing shows without any log.
            let of_tables = policy.clone().open(&[], &Options::default())?.warnings();
            warnings.extend(of_tables.iter().map(|warning| format!("warning: {warning}")));
        }
        if let Some(map) = self.map.as_ref().or(settings.map.as_ref()) {
            // Reading no log at all shows the errors in a mapping.
            policy.open(&[], &Options::default().map(map))?;
            warnings.extend(mapping_warnings(map)?);
        }
        warnings.iter().for_each(|warning| output::tell("", &format!("{warning}\n\n")));
        let (name, count) =
            (self.policy.rules(&settings).to_string_lossy(), counted(warnings.len(), "warning"));
        output::print(|out| writeln!(out, "{}: no errors, {count}", printable(&name)))?;
        Ok(if self.deny_warnings && !warnings.is_empty() { Exit::GateTripped } else { Exit::Done })
    }
}
