//! `eval`: verdicts and a summary.

use std::path::{PathBuf, absolute};

use clap::{Args, ValueEnum};
use deciding::output::Output;
use deciding::partition::{Findings, Partition, Writers};
use deciding::verdicts::calls::unmade_calls;
use deciding::verdicts::fail_on::losses;
use deciding::views::export::RowWriter;
use deciding::views::records::writer::RecordWriter;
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
    /// A subject without an accepted value for a `required` property, or a row that a record left out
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
        let (partition, bar) = self.shared.partition(&self.logs)?;
        let printed_rows = printed_rows.filter(|_| file.is_none());
        // Rows would be drawn over.
        let bar = printed_rows.is_none().then_some(bar);
        let findings = self.judge(&partition, printed_rows)?;
        drop(bar);
        findings.warnings().iter().for_each(output::warning);
        if self.records.is_some() && !findings.has_records() && self.shared.log.against.is_none() {
            output::warning(
                "no reply was read as a record; a mapping asks for that with `shape = \"record\"`",
            );
        }
        match printed_rows {
            // Rows are about claims, so they alone would hide what never became one.
            Some(_) => {
                for loss in losses(&findings.database) {
                    output::warning(format!("the log has {loss}; the summary tells more"));
                }
            }
            None if self.format == Printed::Json => summary::print_as_json(findings.summary(), &self.shared)?,
            None => {
                let logs = output::shell_words(&self.logs);
                summary::print(&findings.overview(), &logs, &self.shared, self.output.as_deref())?;
            }
        }
        if let calls @ 1.. = unmade_calls(&findings.database)? {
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
        let causes = findings.failures(&gates.collect::<Vec<_>>())?;
        if !causes.is_empty() {
            output::note(format!("`--fail-on` tripped on {}", causes.join(", ")));
        }
        let exit = if causes.is_empty() { Exit::after(&findings.database) } else { Exit::GateTripped };
        // The process is about to end, which frees a large log faster than its destructors would.
        std::mem::forget(partition);
        Ok(exit)
    }

    /// Writes the rows and the records on the way. If the judging fails, no file is replaced.
    fn judge(&self, partition: &Partition, printed_rows: Option<RowFormat>) -> Result<Findings, Failure> {
        let inputs = partition.database().inputs();
        let draft = |path: &PathBuf| -> Result<_, groundrules::Error> {
            Ok((RowFormat::of_file(path)?, Output::made_from(&inputs).draft(path)?))
        };
        let mut records = self.records.as_ref().map(draft).transpose()?;
        let (mut saved, mut out) = (self.output.as_ref().map(draft).transpose()?, output::standard_output());
        let printed = printed_rows.map(|format| RowWriter::new(format, &mut out));
        let mut writers = Writers {
            verdicts: saved
                .as_mut()
                .map(|(format, draft)| RowWriter::new(*format, &mut draft.out))
                .or(printed),
            records: records.as_mut().map(|(format, draft)| RecordWriter::new(*format, &mut draft.out)),
        };
        let findings = partition.judge(self.by, &mut writers)?;
        let [of_verdicts, of_records] = writers.finish();
        records.map_or(Ok(()), |(_, draft)| draft.keep(of_records))?;
        match saved {
            Some((_, draft)) => draft.keep(of_verdicts)?,
            None => output::flush(out, of_verdicts)?,
        }
        Ok(findings)
    }
}
