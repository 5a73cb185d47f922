//! `run`: makes the calls that the rules want, until they want no more.

use std::cell::Cell;
use std::num::NonZeroU8;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use groundrules::tools::{self, Notice, Ran};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use words::counted;
use words::page::Page;

use super::args::Shared;
use super::{Exit, Failure, output, summary};

const BETWEEN_LINES: Duration = Duration::from_secs(10);

/// Make the calls that the rules want, and record them in a ledger
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules run ledger.jsonl --rules std.extract --add notes/*.txt
  groundrules run ledger.jsonl --rules policy.dl --dry-run

Exit status: 0 nothing is pending; 1 `--max-calls` was spent first; 2 an error, or a tool is unusable.")]
pub struct Run {
    /// The ledger: any log with one event on each line
    ledger: PathBuf,
    /// First record these files as sources, if they are new or changed
    #[arg(long, value_name = "FILE", num_args = 1..)]
    add: Vec<PathBuf>,
    /// Stop after this many calls
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_calls: usize,
    /// How many calls to have under way at once
    #[arg(short, long, value_name = "N", default_value = "4")]
    jobs: NonZeroU8,
    /// Make each call that failed once more, as a new request
    #[arg(long)]
    retry: bool,
    /// Print the pending requests, and neither call nor write anything
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    shared: Shared,
}

impl Run {
    pub fn run(self) -> Result<Exit, Failure> {
        self.shared.log.refuse_sheets()?;
        let options = self.shared.options()?;
        let policy = self.shared.policy()?;
        let mut run = tools::Run::on(&self.ledger);
        (run.add, run.config) = (self.add.clone(), self.shared.config.file.clone());
        (run.max_calls, run.jobs, run.retry) = (self.max_calls, self.jobs, self.retry);
        let progress = Progress::new();
        if self.dry_run {
            let requests = run.dry_run(&policy, &options, |notice| progress.show(notice))?;
            output::print(|out| requests.iter().try_for_each(|request| writeln!(out, "{request}")))?;
            output::note(format!(
                "{}; their replies may lead to more",
                counted(requests.len(), "pending request")
            ));
            return Ok(Exit::Done);
        }
        let ran = run.make(&policy, &options, move |notice| progress.show(notice))?;
        self.report(ran)
    }

    fn report(&self, ran: Ran) -> Result<Exit, Failure> {
        let (ledger, flags) = (output::shell_word(&self.ledger), self.shared.flags());
        let mut head = Page::default();
        head.text(0, format!("{} made, {} pending", counted(ran.made, "call"), ran.pending));
        head.text(0, format!("head {}", ran.head));
        head.blank();
        output::print_page(&head)?;
        summary::print(&ran.evaluation.overview(None), &ledger, &self.shared, None)?;
        ran.evaluation.warnings().iter().for_each(output::warning);
        ran.notes.iter().for_each(output::note);
        if ran.failed > 0 {
            output::note(format!("`--retry` makes {} again", counted(ran.failed, "failed call")));
        }
        if ran.awaited_answers > 0 {
            let answers = counted(ran.awaited_answers, "answer");
            output::note(format!("calls wait for {answers}: groundrules ask {ledger}{flags}"));
        }
        match ran.unusable_tool {
            Some(error) => Err(error.into()),
            None if ran.pending == 0 => Ok(Exit::Done),
            None => {
                output::note(format!("`--max-calls {}` is spent; run again to go on", self.max_calls));
                Ok(Exit::GateTripped)
            }
        }
    }
}

/// A bar on a terminal. Elsewhere, such as in a job's log, a line now and then.
struct Progress {
    bar: ProgressBar,
    last_line: Cell<Instant>,
}

impl Progress {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {pos} of {len} calls {wide_bar} {elapsed}");
        let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), last_line: Cell::new(Instant::now()) }
    }

    fn show(&self, notice: Notice) {
        let bar = &self.bar;
        match notice {
            Notice::Warning(text) => bar.suspend(|| output::warning(text)),
            Notice::Note(text) => bar.suspend(|| output::note(text)),
            Notice::Planned(calls) => {
                bar.set_length(calls as u64);
                bar.enable_steady_tick(Duration::from_millis(150));
                self.line_after(Duration::ZERO);
            }
            Notice::Called => {
                bar.inc(1);
                self.line_after(BETWEEN_LINES);
            }
            // There is nowhere else left to put it.
            Notice::Unwritten(event) => _ = output::print(|out| writeln!(out, "{event}")),
            _ => {}
        }
    }

    fn line_after(&self, silence: Duration) {
        if self.bar.is_hidden() && self.last_line.get().elapsed() >= silence {
            let planned = counted(self.bar.length().unwrap_or_default() as usize, "call");
            output::note(format!("{} of {planned} done", self.bar.position()));
            self.last_line.set(Instant::now());
        }
    }
}
