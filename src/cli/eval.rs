//! `eval`: verdicts and a summary.

use std::path::{PathBuf, absolute};

use clap::{Args, ValueEnum};
use groundrules::{FailOn, GroupBy, RowFormat};
use words::counted;

use super::args::{Shared, one_of};
use super::{Exit, Failure, output, summary};

/// Give each claim a verdict, and summarize
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules eval log.jsonl
  groundrules eval requests.jsonl results.jsonl --rules policy.dl --facts tables -o verdicts.csv
  groundrules eval invoice.json --against invoice.pdf --records accepted.jsonl
  groundrules eval log.jsonl --fail-on refused,unknown")]
pub struct Eval {
    /// Logs, read as one; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Printed::Text)]
    format: Printed,
    /// Write a row for each claim to this file, in the format of its extension
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a row for each record to this file, with null for each value that was not accepted
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    /// Split the summary
    #[arg(long, value_name = "FIELD", value_parser = one_of::<GroupBy>())]
    by: Option<GroupBy>,
    /// Exit 1 on any of these
    #[arg(long, value_enum, value_delimiter = ',', value_name = "WHAT")]
    fail_on: Vec<Gate>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Printed {
    /// A summary for a person
    Text,
    /// The summary
    Json,
    /// A line for each claim
    Jsonl,
    /// A row for each claim
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Gate {
    /// A refused claim
    Refused,
    /// An unknown claim, a bad item, an unfinished request, a pending call, or a log with nothing to judge
    Unknown,
    /// A subject without an accepted value for a `required` property
    Missing,
}

impl Eval {
    pub fn run(self) -> Result<Exit, Failure> {
        let printed_rows = match self.format {
            Printed::Jsonl => Some(RowFormat::Jsonl),
            Printed::Csv => Some(RowFormat::Csv),
            Printed::Text | Printed::Json => None,
        };
        let file = self.output.as_deref().map(RowFormat::of_file).transpose()?;
        if file.zip(printed_rows).is_some_and(|(saved, printed)| saved != printed) {
            return Err(Failure::new(
                "with `-o`, the extension sets the rows' format, and `--format` is `text` or `json`",
            ));
        }
        if let Some(path) = &self.records {
            RowFormat::of_file(path)?;
            if self.output.as_ref().is_some_and(|other| absolute(other).ok() == absolute(path).ok()) {
                return Err(Failure::new("`--records` and `-o` name the same file"));
            }
        }
        let evaluation = self.shared.judge(&self.logs)?;
        if let Some(path) = &self.records {
            evaluation.save_records(path)?;
            if evaluation.records().next().is_none() && self.shared.log.against.is_none() {
                output::warning(
                    "no reply was read as a record; a mapping asks for that with `shape = \"record\"`",
                );
            }
        }
        self.output.iter().try_for_each(|path| evaluation.save(path))?;
        match printed_rows.filter(|_| file.is_none()) {
            Some(format) => {
                output::print(|out| evaluation.write(format, out))?;
                // Rows are about claims, so they alone would hide what never became one.
                for loss in evaluation.losses() {
                    output::warning(format!("the log has {loss}; the summary tells more"));
                }
            }
            None if self.format == Printed::Json => {
                summary::print_as_json(&evaluation, self.by, &self.shared)?
            }
            None => {
                let logs = output::shell_words(&self.logs);
                summary::print(&evaluation, self.by, &logs, &self.shared, self.output.as_deref())?;
            }
        }
        if let calls @ 1.. = evaluation.pending_calls()? {
            output::warning(format!(
                "the rules have {}, for `groundrules run` to make",
                counted(calls, "pending call")
            ));
        }
        let gates = self.fail_on.iter().map(|gate| match gate {
            Gate::Refused => FailOn::Refused,
            Gate::Unknown => FailOn::Unknown,
            Gate::Missing => FailOn::Missing,
        });
        let causes = evaluation.failures(&gates.collect::<Vec<_>>())?;
        if !causes.is_empty() {
            output::note(format!("`--fail-on` tripped on {}", causes.join(", ")));
        }
        let exit = if causes.is_empty() { Exit::after(evaluation.database()) } else { Exit::GateTripped };
        // The process is about to end, which frees a large log faster than its destructors would.
        std::mem::forget(evaluation);
        Ok(exit)
    }
}
