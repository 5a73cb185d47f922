//! `score`: wrong accepts, wrong refusals and review load.

use std::path::PathBuf;

use clap::Args;
use groundrules::compare::{Gold, Score};

use super::args::Shared;
use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// Count wrong accepts, wrong refusals and review load against known answers
#[derive(Args)]
#[command(after_help = "\
Example:
  groundrules score log.jsonl --rules policy.dl --gold gold.csv

The gold has the columns `claim` and `correct` (true or false), or else lists the true values under
`subject`, `property` and `value`.")]
pub struct ScoreVerdicts {
    /// Logs, read as one; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Which claims are right, as CSV, TSV or JSON Lines
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    shared: Shared,
}

impl ScoreVerdicts {
    pub fn run(self) -> Result<Exit, Failure> {
        let gold = Gold::read(&self.gold, &self.shared.options()?)?;
        let evaluation = self.shared.judge(&self.logs)?;
        let score = Score::of(&evaluation, &gold)?;
        if score.labelled_claims() == 0 {
            output::warning("the gold labels none of the claims, so the score shows nothing");
        }
        output::print_as(self.format, &score)?;
        Ok(Exit::after(evaluation.database()))
    }
}
