//! `gate`: whether an agent's "done" may be believed.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use groundrules::{Options, Settings, Status, tools};

use super::args::PolicyArgs;
use super::output::TextOrJson;
use super::{Exit, Failure, output};

/// Accept an agent's "done" only if the tests pass, the diff is not empty and a reviewer confirms the scope
#[derive(Args)]
#[command(mut_arg("rules", |rules| rules.default_value(tools::Gate::PACK).help("A rule file that uses the pack")), after_help = "\
Example:
  groundrules gate --base main --task 'Round totals' --test 'cargo test' --reviewer ~/review.sh

The reviewer reads {\"task\": ..., \"diff\": ...} on standard input, and prints
{\"answer\": \"yes\" | \"no\" | \"unclear\", \"reason\": ...}.
Exit status: 0 accepted; 1 refused or unknown; 2 bad usage, rules or checkout.")]
pub struct Gate {
    /// The commit that the work began at, or a branch that has moved on from it
    #[arg(long, value_name = "REV", value_parser = filled)]
    base: String,
    /// What the worker was asked to do
    #[arg(long, value_name = "TEXT", value_parser = filled, allow_hyphen_values = true)]
    task: String,
    /// A shell command that exits with 0 if the tests pass
    #[arg(long, value_name = "CMD", value_parser = filled)]
    test: String,
    /// A shell command that reviews the diff. Without one, the scope waits for a person's answer
    #[arg(long, value_name = "CMD", value_parser = filled)]
    reviewer: Option<String>,
    /// Who did the work
    #[arg(long, value_name = "NAME", value_parser = filled, default_value = "worker")]
    worker: String,
    /// Who reviews it [default: the reviewer's command]
    #[arg(long, value_name = "NAME", value_parser = filled, requires = "reviewer")]
    reviewer_name: Option<String>,
    /// How long the tests, and then the reviewer, may each take
    #[arg(long, value_name = "SECONDS", default_value = "1800")]
    timeout: NonZeroU32,
    /// The ledger to add this try to [default: groundrules-gate.jsonl in git's own folder]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    policy: PolicyArgs,
}

/// A variable that is not set must not become a test command, which would pass.
fn filled(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is blank") } else { Ok(text.to_owned()) }
}

impl Gate {
    pub fn run(self) -> Result<Exit, Failure> {
        let options = self.policy.max_rows.into_iter().fold(Options::default(), Options::max_rows);
        // A file in the checkout is the worker's to write, so it must not choose the rules.
        let settings = Settings::default();
        let policy = self.policy.load_to_judge(&settings, &options)?;
        let mut gate = tools::Gate::new(self.base, self.task, self.test);
        (gate.reviewer, gate.reviewer_name) = (self.reviewer, self.reviewer_name);
        (gate.worker, gate.ledger) = (self.worker, self.ledger);
        gate.timeout = Duration::from_secs(self.timeout.get().into());
        let report = gate.run(&policy, &options, output::warning)?;
        output::print_as(self.format, &report)?;
        if self.format == TextOrJson::Text {
            let (ledger, rules) =
                (output::shell_word(&report.ledger), output::shell_word(self.policy.rules(&settings)));
            let facts = self.policy.facts.iter().map(|path| format!(" --facts {}", output::shell_word(path)));
            let (claim, facts) = (&report.claim, facts.collect::<String>());
            output::note(format!(
                "for the proof: groundrules explain {claim} {ledger} --rules {rules}{facts} --proof"
            ));
        }
        Ok(if report.status == Status::Accepted { Exit::Done } else { Exit::GateTripped })
    }
}
