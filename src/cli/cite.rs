//! `cite`: passages for a query, copied from their sources.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use groundrules::Options;
use groundrules::cite::Folder;
use words::listed;

use super::args::input;
use super::{Exit, Failure, output};

/// Find passages for a query, and print them verbatim
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules cite 'notice period' --sources contracts
  groundrules cite 'notice period' --sources contracts --format prompt > prompt.txt
  groundrules cite 'notice period' --sources contracts --reply reply.txt

It does not summarize, and calls no model.
Exit status: 0 done; 1 the reply was not accepted whole; 2 bad usage or input; 3 done, with files left out.")]
pub struct Cite {
    /// The words to look for
    query: String,
    /// A folder of documents, searched with its subfolders
    #[arg(long, value_name = "DIR")]
    sources: PathBuf,
    /// The most passages to give
    #[arg(long, value_name = "N", default_value = "5")]
    top: NonZeroUsize,
    /// A model's reply to the prompt: print only the passages that it selects; `-` is standard input
    #[arg(long, value_name = "FILE")]
    reply: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Printed::Text)]
    format: Printed,
    /// The encoding of sources that are not UTF-8, such as `gbk`
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Printed {
    /// The passages, for a person
    Text,
    /// The passages, for a script
    Json,
    /// A prompt that asks a model to select among them
    Prompt,
    /// The passages, that prompt and any reply, as a log for `std.verbatim`
    Log,
}

impl Cite {
    pub fn run(self) -> Result<Exit, Failure> {
        if self.format == Printed::Prompt && self.reply.is_some() {
            return Err(Failure::new(
                "`--reply` reads the answer to the prompt, so `--format` cannot be `prompt`",
            ));
        }
        let options = self.encoding.as_deref().into_iter().try_fold(Options::default(), Options::encoding)?;
        let folder = Folder::read(&self.sources, &options)?;
        folder.left_out().for_each(|(file, cause)| output::warning(format!("left out `{file}`: {cause}")));
        if !folder.hidden().is_empty() {
            output::note(format!("hidden, and not searched: {}", listed(folder.hidden())));
        }
        let found = folder.cite(&self.query, self.top.get())?;
        let citations = self.reply.iter().try_fold(found, |found, reply| found.select(&input(reply)))?;
        match self.format {
            Printed::Text => output::print_page(&citations)?,
            Printed::Json => output::print_json(&citations)?,
            Printed::Prompt => output::print(|out| out.write_all(citations.prompt().as_bytes()))?,
            Printed::Log => output::print(|out| out.write_all(citations.log().as_bytes()))?,
        }
        let Some(faults) = citations.faults() else { return Ok(Exit::done_but_for(folder.left_out().len())) };
        faults.iter().for_each(output::warning);
        Ok(Exit::GateTripped)
    }
}
