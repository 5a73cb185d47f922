//! `diff`: the claims whose verdict changed.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use groundrules::compare::{Diff, Difference};

use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// List the claims whose verdict differs between two results of `eval`
#[derive(Args)]
#[command(after_help = "\
Example:
  groundrules eval log.jsonl --rules policy.dl -o old.jsonl
  groundrules eval log.jsonl --rules proposed.dl -o new.jsonl
  groundrules diff old.jsonl new.jsonl --fail-on newly-accepted")]
pub struct DiffVerdicts {
    /// Verdicts as JSON Lines, JSON or CSV
    old: PathBuf,
    /// Those to compare with them; `-` is standard input
    new: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Exit 1 on any of these
    #[arg(long, value_enum, value_delimiter = ',', value_name = "WHAT")]
    fail_on: Vec<Gate>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gate {
    /// An accepted claim that was not accepted before, or had another subject, property or value
    NewlyAccepted,
    /// The reverse
    NoLongerAccepted,
    /// Any difference
    Changed,
}

impl DiffVerdicts {
    pub fn run(self) -> Result<Exit, Failure> {
        let diff = Diff::between(&self.old, &self.new)?;
        for (path, claims) in [&self.old, &self.new].into_iter().zip(diff.claims()) {
            if claims == 0 {
                output::warning(format!("`{}` holds no verdicts", path.display()));
            }
        }
        output::print_as(self.format, &diff)?;
        let gates = self.fail_on.iter().map(|gate| match gate {
            Gate::NewlyAccepted => Difference::NewlyAccepted,
            Gate::NoLongerAccepted => Difference::NoLongerAccepted,
            Gate::Changed => Difference::Changed,
        });
        let causes = diff.failures(&gates.collect::<Vec<_>>()).join(", ");
        if causes.is_empty() {
            return Ok(Exit::Done);
        }
        output::note(format!("`--fail-on` tripped on {causes}"));
        Ok(Exit::GateTripped)
    }
}
