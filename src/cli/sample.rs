//! `sample`: accepted claims, drawn at random into a sheet for a person to check.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use groundrules::GroupBy;
use groundrules::certify::Draw;
use words::counted;

use super::args::{Shared, one_of};
use super::{Exit, Failure, output};

/// Draw accepted claims at random, for a person to check and `certify` to read back
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules sample log.jsonl --at-most 0.01 -o sample.csv
  groundrules sample log.jsonl --size 100 --by property --seed 7 -o sample.csv")]
#[command(group(ArgGroup::new("how_many").required(true).args(["size", "at_most"])))]
pub struct Sample {
    /// Logs, read as one; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// How many claims to draw
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Draw as many as it takes to show that at most this share is wrong, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    at_most: Option<f64>,
    /// With --at-most: how sure the certificate must be
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0.95", conflicts_with = "size")]
    confidence: f64,
    /// With --at-most: draw enough to show it even if this many turn out wrong
    #[arg(long, value_name = "N", default_value_t, conflicts_with = "size")]
    allow_wrong: usize,
    /// Draw that many from each group
    #[arg(long, value_name = "GROUP", value_parser = one_of::<GroupBy>())]
    by: Option<GroupBy>,
    /// Another seed draws other claims
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Write the CSV to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Sample {
    pub fn run(self) -> Result<Exit, Failure> {
        let draw = match self.at_most {
            Some(at_most) => Draw::for_bound(at_most, self.confidence, self.allow_wrong),
            None => Draw::of_size(self.size.unwrap_or_default()),
        };
        let evaluation = self.shared.judge(&self.logs)?;
        let sample = evaluation.sample(&self.by.into_iter().fold(draw.seed(self.seed), Draw::by))?;
        match &self.output {
            None => output::print(|out| sample.write(out))?,
            Some(path) => sample.save(path)?,
        }
        output::note(format!(
            "drew {} of {}",
            sample.rows().len(),
            counted(sample.accepted(), "accepted claim")
        ));
        if let Some(path) = &self.output {
            let (sheet, logs) = (output::shell_word(path), output::shell_words(&self.logs));
            let wanted =
                self.at_most.map(|share| format!(" --at-most {share} --confidence {}", self.confidence));
            let (wanted, flags) = (wanted.unwrap_or_default(), self.shared.flags());
            output::note(format!(
                "write `yes` or `no` under `correct`, and then: groundrules certify {sheet} {logs}{wanted}{flags}"
            ));
        }
        Ok(Exit::after(evaluation.database()))
    }
}

/// Reads `0.01` or `1%`.
pub fn share(text: &str) -> Result<f64, String> {
    let decimal = text.strip_suffix('%').map_or(text.to_owned(), |percent| format!("{}e-2", percent.trim()));
    let share = decimal.parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.ok_or_else(|| "write a share below 1, such as 0.95 or 95%".to_owned())
}
