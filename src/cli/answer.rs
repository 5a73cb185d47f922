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
  groundrules answer questions.csv invoice.json --against invoice.pdf --by ada --answers answers.jsonl")]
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
    /// Append the events to this log, or to the only one [default: to the ledger of --answers, or else print them]
    #[arg(long, value_name = "FILE")]
    ledger: Option<Option<PathBuf>>,
}

impl Answer {
    pub fn run(mut self) -> Result<Exit, Failure> {
        let sheet = FilledSheet::read(&input(&self.file), &self.shared.options()?)?;
        let (mut reviewer, logs) = self.signature.reviewer(&self.logs, Some(&sheet), &mut self.shared)?;
        let evaluation = self.shared.judge(&logs)?;
        let recorded = reviewer.record(&evaluation, &sheet.answers)?;
        hand_over(&reviewer, &recorded)?;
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
    /// Locks the ledger, if there is one, and gives all logs to read. `--by` wins over the names in a sheet.
    pub fn reviewer(
        &self,
        logs: &[PathBuf],
        sheet: Option<&FilledSheet>,
        shared: &mut Shared,
    ) -> Result<(Reviewer, Vec<PathBuf>), Failure> {
        let names = sheet.map_or(&[][..], |sheet| &sheet.reviewers);
        let reviewer = match (&self.by, names.first().filter(|_| sheet.is_some_and(FilledSheet::is_signed))) {
            (Some(by), _) => {
                if names.iter().any(|name| name != by.trim()) {
                    output::warning(format!(
                        "the file names {}, but its answers go on record as `{by}`'s",
                        listed(names)
                    ));
                }
                Reviewer::named(by)?
            }
            (None, Some(first)) => Reviewer::named(first)?.keeping_names(),
            (None, None) => return Err(Failure::new("say who gives the answers: `--by NAME`")),
        };
        let path = match (&self.ledger, logs) {
            (None, _) => shared.log.ledger().cloned(),
            (Some(Some(path)), _) => Some(path.clone()),
            (Some(None), [only]) if only.is_file() => Some(only.clone()),
            (Some(None), _) => return Err(Failure::new("say which file is the ledger: `--answers FILE`")),
        };
        let Some(path) = path else { return Ok((reviewer, logs.to_vec())) };
        // An answer in the ledger must not rest on a correction that only a sheet has.
        shared.log.refuse_sheets()?;
        let (same, others): (Vec<_>, Vec<_>) =
            logs.iter().cloned().partition(|log| is_same_file(log, &path).unwrap_or_default());
        let is_log = !same.is_empty() || self.ledger.is_some() && shared.log.against.is_none();
        keeping::check_ledger(&path, is_log, shared)?;
        let reviewer = reviewer.writing_to(&path, output::warning)?;
        if is_log {
            return Ok((reviewer, others.into_iter().chain([path]).collect()));
        }
        shared.log.answers.extend((!shared.log.answers.contains(&path)).then_some(path));
        Ok((reviewer, others))
    }
}

/// Prints the events that no ledger took.
pub fn hand_over(reviewer: &Reviewer, recorded: &Recorded) -> Result<(), Failure> {
    if reviewer.has_ledger() {
        Ok(())
    } else {
        output::print(|out| out.write_all(recorded.events.as_bytes()))
    }
}
