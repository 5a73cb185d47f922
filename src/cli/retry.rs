//! `retry`: the requests of a batch that are still without an answer, as a batch file.

use clap::Args;
use groundrules::Conversion;

use super::import::Files;
use super::{Exit, Failure};

/// Print a batch's failed, cut, malformed and missing requests again, in the provider's format
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules retry requests.jsonl results.jsonl errors.jsonl -o again.jsonl
  groundrules eval requests.jsonl results.jsonl errors.jsonl again-results.jsonl")]
pub struct Retry {
    #[command(flatten)]
    files: Files,
}

impl Retry {
    pub fn run(self) -> Result<Exit, Failure> {
        self.files.convert(Conversion::retry)
    }
}
