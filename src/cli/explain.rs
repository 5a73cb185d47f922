//! `explain`: why a claim has its verdict, or why a row is or is not there.

use std::path::PathBuf;

use clap::Args;
use groundrules::{ErrorKind, Explanation};
use words::page::{DIM, paint};

use super::args::Shared;
use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// Show why a claim is accepted or refused, or what is missing
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules explain 'r1#0' log.jsonl
  groundrules explain /total invoice.json --against invoice.pdf --proof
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
    /// Add the proof, down to each rule's line and each fact
    #[arg(long)]
    proof: bool,
    /// How many rules deep a proof goes before it folds [default: 12]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    depth: Option<u8>,
    #[command(flatten)]
    shared: Shared,
}

impl Explain {
    pub fn run(self) -> Result<Exit, Failure> {
        let (partition, _) = self.shared.partition(&self.logs)?;
        let (exit, depth) =
            (Exit::after(partition.database()), self.depth.map_or(Explanation::DEFAULT_DEPTH, usize::from));
        if let Some((warnings, evaluation)) = partition.judge_claim(&self.what)? {
            warnings.iter().for_each(output::warning);
            let explanation = evaluation.explain_to_depth(&self.what, depth)?;
            if self.proof || self.depth.is_some() || matches!(self.format, TextOrJson::Json) {
                output::print_as(self.format, &explanation)?;
            } else {
                let mut page = explanation.without_proofs();
                page.blank();
                page.line(0, [paint(DIM, "Add --proof for each rule and fact behind this.")]);
                output::print_page(&page)?;
            }
        } else {
            let database = partition.whole()?;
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
