//! The command line: one file for each command. It parses flags and prints; it decides nothing.

#![allow(clippy::field_reassign_with_default, reason = "the library's settings are non-exhaustive")]

mod answer;
mod args;
mod ask;
mod audit;
mod certify;
mod check;
mod cite;
mod completions;
mod diff;
mod eval;
mod explain;
mod fmt;
#[cfg(feature = "tools")]
mod gate;
mod import;
mod init;
mod interview;
mod keeping;
mod keyboard;
mod lsp;
mod output;
mod query;
mod report;
mod retry;
#[cfg(feature = "tools")]
mod run;
mod sample;
mod score;
#[cfg(feature = "tools")]
mod serve;
mod summary;
mod test;
mod verify;

use std::ffi::OsString;
use std::num::NonZeroU16;

use clap::{Parser, Subcommand};
use groundrules::Database;

use output::Failure;

/// Decides which of a model's claims may become facts.
#[derive(Parser)]
#[command(name = "groundrules", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<NonZeroU16>,
}

const AFTER_HELP: &str = "\
Example:
  groundrules eval log.jsonl -o verdicts.csv

Exit status: 0 done; 1 a gate tripped; 2 bad usage, rules or input; 3 done, with lines left out.";

#[derive(Subcommand)]
enum Command {
    Eval(eval::Eval),
    Explain(explain::Explain),
    Query(query::Query),
    Check(check::Check),
    Fmt(fmt::Fmt),
    Audit(audit::Audit),
    Report(report::Report),
    #[cfg(feature = "tools")]
    Serve(serve::Serve),
    Ask(ask::Ask),
    Answer(answer::Answer),
    Sample(sample::Sample),
    Certify(certify::Certify),
    #[cfg(feature = "tools")]
    Run(run::Run),
    Verify(verify::Verify),
    Test(test::Test),
    Init(init::Init),
    Diff(diff::DiffVerdicts),
    Score(score::ScoreVerdicts),
    Cite(cite::Cite),
    #[cfg(feature = "tools")]
    Gate(gate::Gate),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
    Import(import::Import),
    Retry(retry::Retry),
}

impl Command {
    fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Eval(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Query(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Fmt(command) => command.run(),
            Self::Audit(command) => command.run(),
            Self::Report(command) => command.run(),
            #[cfg(feature = "tools")]
            Self::Serve(command) => command.run(),
            Self::Ask(command) => command.run(),
            Self::Answer(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Certify(command) => command.run(),
            #[cfg(feature = "tools")]
            Self::Run(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Init(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Score(command) => command.run(),
            Self::Cite(command) => command.run(),
            #[cfg(feature = "tools")]
            Self::Gate(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Retry(command) => command.run(),
        }
    }
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    GateTripped = 1,
    Failed = 2,
    LinesLeftOut = 3,
}

impl Exit {
    /// For a command that did its work on this log.
    fn after(database: &Database) -> Self {
        Self::done_but_for(database.bad_lines())
    }

    fn done_but_for(left_out: usize) -> Self {
        if left_out == 0 { Self::Done } else { Self::LinesLeftOut }
    }
}

/// Runs the command line, and gives its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            _ = usage.print();
            return if usage.use_stderr() { Exit::Failed } else { Exit::Done } as u8;
        }
    };
    deciding::leftovers::handle_signals();
    if let Some(threads) = cli.threads {
        // It fails only where a pool is running already, and no result depends on its size.
        _ = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global();
    }
    cli.command.run().unwrap_or_else(|failure| {
        failure.tell();
        Exit::Failed
    }) as u8
}
