//! `certify`: the bound that a checked sample gives.

use std::path::PathBuf;

use clap::Args;
use groundrules::certify::Sample;
use groundrules::review::Reviewer;
use groundrules::{Evaluation, GroupBy};
use words::counted;

use super::args::{Shared, input, one_of};
use super::output::TextOrJson;
use super::sample::share;
use super::{Exit, Failure, output};

/// Say how many of the accepted claims can be wrong, from a sample that a person has checked
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules certify sample.csv log.jsonl --at-most 0.01
  groundrules certify sample.csv log.jsonl --reject-as ada --answers answers.jsonl")]
pub struct Certify {
    /// What `sample` wrote, with `correct` filled in; `-` is standard input
    sheet: PathBuf,
    /// The logs that it was drawn from
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// How sure the bound must be
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0.95")]
    confidence: f64,
    /// Exit 1 if a bound is above this share, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    at_most: Option<f64>,
    /// Also give a bound for each group; these hold together
    #[arg(long, value_name = "GROUP", value_parser = one_of::<GroupBy>())]
    by: Option<GroupBy>,
    /// Record the claims that were found wrong as rejected by this person
    #[arg(long, value_name = "NAME")]
    reject_as: Option<String>,
    /// The log that takes the rejections [default: the ledger of --answers]
    #[arg(long, value_name = "FILE", requires = "reject_as")]
    ledger: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    shared: Shared,
}

impl Certify {
    pub fn run(self) -> Result<Exit, Failure> {
        let evaluation = self.shared.judge(&self.logs)?;
        let sample = Sample::read(&input(&self.sheet), &self.shared.options()?, &evaluation)?;
        let certificate = sample.certify(self.confidence, self.by)?;
        self.reject(&sample, &evaluation)?;
        output::print_as(self.format, &certificate)?;
        match self.at_most.filter(|&at_most| !certificate.shows(at_most)) {
            Some(at_most) => {
                output::note(format!("a bound is above {at_most}, which `--at-most` allows"));
                Ok(Exit::GateTripped)
            }
            None => Ok(Exit::after(evaluation.database())),
        }
    }

    fn reject(&self, sample: &Sample, evaluation: &Evaluation) -> Result<(), Failure> {
        let Some(name) = &self.reject_as else { return Ok(()) };
        let ledger = self.ledger.as_ref().or(self.shared.log.ledger());
        let ledger = ledger.ok_or_else(|| Failure::new("say where the rejections go: `--answers FILE`"))?;
        let rejections = sample.rejections()?;
        let mut reviewer = Reviewer::named(name)?.writing_to(ledger, output::warning)?;
        let recorded = counted(reviewer.record(evaluation, &rejections)?.new, "rejection");
        output::note(format!(
            "recorded {recorded}; give `--answers {}` from now on",
            output::shell_word(ledger)
        ));
        Ok(())
    }
}
