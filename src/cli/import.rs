//! `import`: any files as one log of our own.

use std::path::PathBuf;

use clap::Args;
use groundrules::{Conversion, Error, Input, Options};

use super::args::{Config, LogArgs, inputs};
use super::{Exit, Failure, output};

/// Write batch files, tables and other logs as one log that stands alone
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules import requests.jsonl results.jsonl errors.jsonl -o log.jsonl
  groundrules import claims.csv --sources documents --map columns.toml -o log.jsonl")]
pub struct Import {
    #[command(flatten)]
    files: Files,
}

/// The flags of a command that reads files and writes another, with no rules between.
#[derive(Args)]
pub struct Files {
    /// Files in any order; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write to this file, packed if it ends in `.gz` or `.zst` [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    config: Config,
}

impl Import {
    pub fn run(self) -> Result<Exit, Failure> {
        self.files.convert(Conversion::import)
    }
}

impl Files {
    pub fn convert(
        &self,
        convert: fn(&[Input], &Options) -> Result<Conversion, Error>,
    ) -> Result<Exit, Failure> {
        let settings = self.config.read()?;
        self.log.refuse_sheets()?;
        let converted = convert(&inputs(&self.files), &self.log.options(&settings)?)?;
        converted.warnings.iter().for_each(output::warning);
        match &self.output {
            Some(path) => converted.save(path)?,
            None => output::print(|out| converted.write(out))?,
        }
        converted.notes.iter().for_each(output::note);
        Ok(Exit::done_but_for(converted.bad_lines))
    }
}
