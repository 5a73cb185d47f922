//! `report`: one HTML file with the verdicts, their evidence and proofs, the audit and the open questions.

use std::path::PathBuf;

use clap::Args;
use groundrules::certify::Sample;
use groundrules::{GroupBy, ReportSettings};
use words::counted;

use super::args::{Shared, input, prompt_or_model};
use super::{Exit, Failure, output};

/// Write a page on which a person reads the verdicts and answers the open questions
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules report log.jsonl -o report.html
  groundrules report old.jsonl new.jsonl --rules policy.dl --by prompt -o report.html")]
pub struct Report {
    /// Logs, read as one; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The HTML file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Set prompts or models side by side in the audit
    #[arg(long, value_name = "FIELD", value_parser = prompt_or_model())]
    by: Option<GroupBy>,
    /// How many claims the page holds, and as many questions; unknown and refused claims get most of the room
    #[arg(long, value_name = "N", default_value_t = ReportSettings::default().most_claims)]
    max_claims: usize,
    /// A sheet of `sample`, for the reader to answer on the page
    #[arg(long, value_name = "FILE")]
    sample: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Report {
    pub fn run(self) -> Result<Exit, Failure> {
        self.shared.protect_inputs(&self.output, &self.logs)?;
        output::protect_inputs(&self.output, &self.sample)?;
        let evaluation = self.shared.judge(&self.logs)?;
        let mut settings = self.settings()?;
        if let Some(sheet) = &self.sample {
            settings.sample =
                Sample::read(&input(sheet), &self.shared.options()?, &evaluation)?.rows().to_vec();
        }
        let report = evaluation.report(settings)?;
        report.save(&self.output)?;
        output::note(format!(
            "wrote `{}`, on {} and {}",
            self.output.display(),
            counted(evaluation.statuses().len(), "claim"),
            counted(report.open_questions, "open question")
        ));
        report.omissions.iter().for_each(|what| output::warning(format!("the report leaves out {what}")));
        Ok(Exit::after(evaluation.database()))
    }

    fn settings(&self) -> Result<ReportSettings, Failure> {
        let mut logs = self.logs.clone();
        logs.sort_unstable();
        let name = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let mut settings = ReportSettings::default();
        (settings.logs, settings.rules) = (logs.iter().map(name).collect(), name(&self.shared.rules()?));
        settings.arguments = output::shell_words(&logs) + &self.shared.flags();
        (settings.most_claims, settings.audit_by) = (self.max_claims, self.by);
        Ok(settings)
    }
}
