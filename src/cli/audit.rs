//! `audit`: where rules, model and people disagree.

use std::path::PathBuf;

use clap::Args;
use groundrules::GroupBy;

use super::args::{Shared, prompt_or_model};
use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// Measure where rules and model disagree, and what passes as a model's work
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules audit log.jsonl --rules policy.dl
  groundrules audit old.jsonl new.jsonl --rules std.memory --by prompt")]
pub struct Audit {
    /// Logs, read as one; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Set prompts or models side by side, on the inputs that all of them had
    #[arg(long, value_name = "FIELD", value_parser = prompt_or_model())]
    by: Option<GroupBy>,
    #[command(flatten)]
    shared: Shared,
}

impl Audit {
    pub fn run(mut self) -> Result<Exit, Failure> {
        self.shared.log.keeps_read_replies = true;
        let evaluation = self.shared.judge(&self.logs)?;
        output::print_as(self.format, &evaluation.audit(self.by)?)?;
        Ok(Exit::after(evaluation.database()))
    }
}
