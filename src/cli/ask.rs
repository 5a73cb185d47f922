//! `ask`: the open questions, as CSV or one by one in the terminal.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use groundrules::review::{Question, write_sheet};
use groundrules::{Evaluation, Status};
use words::counted;

use super::answer::Signature;
use super::args::Shared;
use super::{Exit, Failure, interview, keeping, output};

/// List the open questions that hold claims back, for a person to answer
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules ask log.jsonl -o questions.csv
  groundrules ask log.jsonl --interactive --by ada --ledger")]
#[command(mut_arg("by", |by| by.help("Who gives the answers").requires("interactive")))]
#[command(mut_arg("ledger", |ledger| ledger.requires("interactive")))]
pub struct Ask {
    /// Logs, read as one; `-` is standard input
    #[arg(required_unless_present = "ledger", value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Write the CSV to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "interactive")]
    output: Option<PathBuf>,
    /// Ask in the terminal, with a key for each answer
    #[arg(short, long, requires = "by")]
    interactive: bool,
    #[command(flatten)]
    signature: Option<Signature>,
    #[command(flatten)]
    shared: Shared,
}

impl Ask {
    pub fn run(mut self) -> Result<Exit, Failure> {
        if let Some(signature) = &self.signature {
            if self.logs.iter().any(|log| log == Path::new("-")) {
                return Err(Failure::new(
                    "`--interactive` reads keys from standard input, so name the log's file",
                ));
            }
            let (mut reviewer, logs) = signature.reviewer(&self.logs, None, &mut self.shared)?;
            let evaluation = self.shared.judge(&logs)?;
            let exit = Exit::after(evaluation.database());
            return interview::hold(evaluation, &mut reviewer).map(|()| exit);
        }
        let evaluation = self.shared.judge(&self.logs)?;
        let questions = evaluation.questions()?;
        match &self.output {
            None => output::print(|out| write_sheet(&questions, out))?,
            Some(path) => evaluation.save_sheet(&questions, path)?,
        }
        self.tell(&questions, &evaluation);
        Ok(Exit::after(evaluation.database()))
    }

    fn tell(&self, questions: &[Question], evaluation: &Evaluation) {
        let held: HashSet<&String> = questions.iter().flat_map(|open| &open.claims).collect();
        let unknown = evaluation.statuses().filter(|&(_, status)| status == Status::Unknown).count();
        output::note(format!(
            "{}, for {}",
            counted(questions.len(), "open question"),
            counted(held.len(), "claim")
        ));
        if unknown > held.len() {
            let others = counted(unknown - held.len(), "unknown claim");
            output::note(format!("no answer settles {others}; `groundrules explain` says what would"));
        }
        if let Some(path) = self.output.as_ref().filter(|_| !questions.is_empty()) {
            output::note(format!(
                "fill in `answer`, and then: {}",
                keeping::way_to_answer(path, &self.logs, &self.shared)
            ));
        }
    }
}
