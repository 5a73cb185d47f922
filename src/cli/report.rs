//! `report`: one HTML file with the verdicts, their evidence and proofs, the audit and the open questions.

use std::path::PathBuf;

use clap::Args;
use groundrules::certify::{Sample, SampledClaim};
use groundrules::{Evaluation, GroupBy, ReportSettings};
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
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    shared: Shared,
}

/// What a page has, be it a file or served.
#[derive(Args)]
pub struct PageArgs {
    /// Set prompts or models side by side in the audit
    #[arg(long, value_name = "FIELD", value_parser = prompt_or_model())]
    by: Option<GroupBy>,
    /// How many claims the page holds, and as many questions; unknown and refused claims get most of the room
    #[arg(long, value_name = "N", default_value_t = ReportSettings::default().most_claims)]
    max_claims: usize,
    /// A sheet of `sample`, for the reader to answer on the page
    #[arg(long, value_name = "FILE")]
    pub sample: Option<PathBuf>,
}

impl Report {
    pub fn run(self) -> Result<Exit, Failure> {
        let evaluation = self.shared.judge(&self.logs)?;
        let mut settings = self.page.settings(&self.logs, &self.shared)?;
        settings.sample = self.page.sample_of(&evaluation, &self.shared)?;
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
}

impl PageArgs {
    pub fn settings(&self, logs: &[PathBuf], shared: &Shared) -> Result<ReportSettings, Failure> {
        let mut logs = logs.to_vec();
        logs.sort_unstable();
        let name = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let mut settings = ReportSettings::default();
        (settings.logs, settings.rules) = (logs.iter().map(name).collect(), name(&shared.rules()?));
        settings.arguments = output::shell_words(&logs) + &shared.flags();
        // A later round must not take the name of an earlier one.
        let is_free =
            |sheet: &String| shared.log.answers.iter().chain(&logs).all(|path| name(path) != *sheet);
        let mut sheets = std::iter::once(settings.sheet.clone())
            .chain((2..).map(|round: u32| format!("answers-{round}.csv")));
        settings.sheet = sheets.find(is_free).unwrap_or_default();
        (settings.most_claims, settings.audit_by) = (self.max_claims, self.by);
        Ok(settings)
    }

    pub fn sample_of(&self, evaluation: &Evaluation, shared: &Shared) -> Result<Vec<SampledClaim>, Failure> {
        let Some(sheet) = &self.sample else { return Ok(Vec::new()) };
        Ok(Sample::read(&input(sheet), &shared.options()?, evaluation)?.rows().to_vec())
    }
}
