//! `answer`: turns the filled rows of a sheet of questions into dated `answer` events.

use std::path::PathBuf;

use clap::Args;
use groundrules::review::{FilledSheet, Recorded, Reviewer};
use same_file::is_same_file;
use words::{counted, listed};

use super::args::{Shared, input};
use super::{Exit, Failure, keeping, output};

/// Record the answers in a file of questions that `ask` wrote
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules answer questions.csv log.jsonl --by ada --ledger
  groundrules answer questions.csv requests.jsonl results.jsonl --by ada --ledger answers.jsonl")]
pub struct Answer {
    /// The questions, with `answer` filled in; `-` is standard input
    file: PathBuf,
    /// The logs that the questions came from
    #[arg(required_unless_present = "ledger", value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    signature: Signature,
    #[command(flatten)]
    shared: Shared,
}

/// Who answers, and where the answers go.
#[derive(Args)]
pub struct Signature {
    /// Who gives the answers; a file that the report saved names them itself
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Append the events to this ledger, or to the only log, rather than print them
    #[arg(long, value_name = "FILE")]
    ledger: Option<Option<PathBuf>>,
}

impl Answer {
    pub fn run(mut self) -> Result<Exit, Failure> {
        let sheet = FilledSheet::read(&input(&self.file), &self.shared.options()?)?;
        self.signature.take_name(&sheet.reviewers);
        let (mut reviewer, logs) = self.signature.reviewer(&self.logs, &self.shared)?;
        let evaluation = self.shared.judge(&logs)?;
        let recorded = reviewer.record(&evaluation, &sheet.answers)?;
        self.signature.hand_over(&recorded)?;
        sheet
            .warnings()
            .chain(recorded.warnings(&evaluation.with_recorded(&recorded)?)?)
            .for_each(output::warning);
        let mut parts = vec![counted(recorded.new, "new answer")];
        parts.extend((recorded.corrections > 0).then(|| counted(recorded.corrections, "correction")));
        parts.extend((recorded.repeated > 0).then(|| format!("{} already on record", recorded.repeated)));
        parts.extend(
            (sheet.empty_rows > 0).then(|| format!("{} left empty", counted(sheet.empty_rows, "row"))),
        );
        output::note(parts.join(", "));
        if let Some(ledger) = logs.get(self.logs.len()).filter(|_| !self.logs.is_empty()) {
            output::note(format!("name {} as a log from now on", output::shell_word(ledger)));
        }
        Ok(Exit::after(evaluation.database()))
    }
}

impl Signature {
    /// `--by` wins over the names in a sheet.
    fn take_name(&mut self, reviewers: &[String]) {
        match (&self.by, reviewers) {
            (None, [only]) => self.by = Some(only.clone()),
            (Some(by), _) if reviewers.iter().any(|name| name != by.trim()) => {
                output::warning(format!(
                    "the file names {}, but its answers go on record as `{by}`'s",
                    listed(reviewers)
                ));
            }
            _ => {}
        }
    }

    /// Locks the ledger, if there is one, and gives all logs to read: the ledger is among them.
    pub fn reviewer(&self, logs: &[PathBuf], shared: &Shared) -> Result<(Reviewer, Vec<PathBuf>), Failure> {
        let by = self.by.as_ref().ok_or_else(|| Failure::new("say who gives the answers: `--by NAME`"))?;
        let reviewer = Reviewer::named(by)?;
        let path = match (&self.ledger, logs) {
            (None, _) => return Ok((reviewer, logs.to_vec())),
            (Some(Some(path)), _) => path,
            (Some(None), [only]) if only.is_file() => only,
            (Some(None), _) => return Err(Failure::new("say which file is the ledger: `--ledger FILE`")),
        };
        keeping::check_ledger(path, logs, shared)?;
        let reviewer = reviewer.writing_to(path, output::warning)?;
        let others = logs.iter().filter(|log| !is_same_file(log, path).unwrap_or_default());
        Ok((reviewer, others.chain([path]).cloned().collect()))
    }

    pub fn has_ledger(&self) -> bool {
        self.ledger.is_some()
    }

    /// Prints the events that no ledger took.
    pub fn hand_over(&self, recorded: &Recorded) -> Result<(), Failure> {
        if self.has_ledger() {
            Ok(())
        } else {
            output::print(|out| out.write_all(recorded.events.as_bytes()))
        }
    }
}
