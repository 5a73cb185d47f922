//! `explain`: why a claim has its verdict, or why a row is or is not there.

use std::path::PathBuf;

use clap::Args;
use groundrules::{ErrorKind, Explanation};

use super::args::Shared;
use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// Show why a claim is accepted or refused, or what is missing
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules explain 'r1#0' log.jsonl
  groundrules explain 'grounded(\"r1#0\")' log.jsonl --format json")]
pub struct Explain {
    /// The id of a claim or a request, or an atom with constants and `_`
    #[arg(value_name = "CLAIM")]
    what: String,
    /// Logs, read as one; `-` is standard input
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// How many rules deep a proof goes before it folds
    #[arg(long, value_name = "N", default_value_t = Explanation::DEFAULT_DEPTH as u8, value_parser = clap::value_parser!(u8).range(1..=100))]
    depth: u8,
    #[command(flatten)]
    shared: Shared,
}

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        let database = self.shared.with_database(&self.logs, Ok)?;
        let (exit, depth) = (Exit::after(&database), self.depth.into());
        if database.has_claim(&self.what) {
            let evaluation = database.judge()?;
            evaluation.warnings().iter().for_each(output::warning);
            output::print_as(self.format, &evaluation.explain_to_depth(&self.what, depth)?)?;
        } else {
            database.warnings().iter().for_each(output::warning);
            let explanation = database.explain(&self.what, depth).map_err(|error| match error.kind() {
                ErrorKind::NotFound if self.logs.is_empty() && !self.what.contains(['(', '{']) => Failure::new(
                    "no log was given; name the claim first and then its log, as in `explain CLAIM log.jsonl`",
                ),
                _ => error.into(),
            })?;
            output::print_as(self.format, &explanation)?;
        }
        Ok(exit)
    }
}
