//! Measures an agent's "done" in a git checkout, and records it for `std.completion` to judge.
//!
//! A `snapshot` of the `checkout` fixes the revision and the diff. Then the `commands` run, each with its
//! request written before it and another snapshot after it. The `report` is read from the ledger alone.

#![allow(clippy::disallowed_types, reason = "it runs Git, the tests and the reviewer")]

mod checkout;
mod commands;
mod git;
mod report;
mod snapshot;
mod stage;

use std::path::PathBuf;
use std::time::Duration;

use deciding::files::Json;
use deciding::ledger::{Ledger, now};
use deciding::policy::Standard;
use deciding::{Error, Evaluation, Input, Options, Policy};

use checkout::{Checkout, Records};
use commands::{Members, unfinished};
pub use report::GateReport;
use snapshot::Snapshot;

/// The most files that a receipt names as changed meanwhile.
const MOST_NAMES: usize = 20;

/// What `gate` does in the checkout of the working folder. Each field stands for the flag of its name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gate {
    /// The commit that the work began at, or a branch that has moved on from it.
    pub base: String,
    /// What the worker was asked to do.
    pub task: String,
    /// A shell command that exits with 0 if the tests pass.
    pub test: String,
    /// A shell command that reviews the diff.
    pub reviewer: Option<String>,
    /// Who reviews it, if not the command itself.
    pub reviewer_name: Option<String>,
    /// Who did the work.
    pub worker: String,
    /// How long the tests, and then the reviewer, may each take.
    pub timeout: Duration,
    /// The ledger, if it is not the one in git's own folder.
    pub ledger: Option<PathBuf>,
}

/// One claim of "done". It has measurements and answers of its own, so no earlier yes speaks for it.
struct Try<'a> {
    gate: &'a Gate,
    checkout: &'a Checkout,
    ledger: &'a mut Ledger,
    records: Records,
    claim: String,
    snapshot: Snapshot,
}

impl Gate {
    /// The pack that the gate's rules must use.
    pub const PACK: &str = "std.completion";

    /// With the command's defaults.
    pub fn new(base: String, task: String, test: String) -> Self {
        let (worker, timeout) = ("worker".to_owned(), Duration::from_secs(1800));
        Self { base, task, test, reviewer: None, reviewer_name: None, worker, timeout, ledger: None }
    }

    /// Appends one try to the ledger, and judges it. `tell` gets what a person should hear of.
    pub fn run(
        &self,
        policy: &Policy,
        options: &Options,
        tell: impl Fn(String),
    ) -> Result<GateReport, Error> {
        let checkout = &Checkout::find(&self.base)?;
        let path = &self.ledger.clone().map_or_else(|| checkout.default_ledger(), Ok)?;
        if Standard::Scope.find(&policy.program).is_none() {
            return Err(Error::input(format!("the gate's rules must have `use {}.`", Self::PACK)));
        }
        let mut ledger = Ledger::open(path, &tell)?;
        let judge = || policy.evaluate(&[Input::path(path)], options);
        let claim = next_claim(&judge()?);
        let records = Records::of(path)?;
        let (snapshot, diff) = Snapshot::take_with_diff(checkout, &records)?;
        let (mut changed, diff) = (diff.changed(&snapshot), diff.text());
        if changed.iter().all(|name| checkout.is_earlier_record(name)) {
            changed.clear();
        }

        let mut this_try = Try { gate: self, checkout, ledger: &mut ledger, records, claim, snapshot };
        this_try.claim_done(diff.as_deref().map_err(|fault| *fault), &changed)?;
        this_try.test()?;
        match (&self.reviewer, diff) {
            (Some(reviewer), Ok(diff)) => {
                this_try.ask_for_review(reviewer)?;
                match has_standing_no(&judge()?, &this_try.claim)? {
                    true => this_try.skip("a no to the same work stands")?,
                    false => this_try.review(reviewer, diff, &changed)?,
                }
            }
            (Some(_), Err(_)) => this_try.skip_review("there is no whole diff to show")?,
            (None, _) => this_try.skip_review("no `--reviewer` was given")?,
        }
        let evaluation = judge()?;
        evaluation.warnings().into_iter().for_each(tell);
        GateReport::of(&evaluation, &this_try.claim, &checkout.base, path, changed)
    }
}

fn next_claim(ledger: &Evaluation) -> String {
    let log = ledger.log();
    let numbers =
        log.claims.iter().filter_map(|claim| log.text(claim.id).strip_prefix("try-")?.parse::<u32>().ok());
    format!("try-{}", u64::from(numbers.max().unwrap_or(0)) + 1)
}

fn has_standing_no(ledger: &Evaluation, claim: &str) -> Result<bool, Error> {
    let standing = ledger.database().clone().certain_rows(Standard::StandingNo)?;
    Ok(standing.iter().any(|row| ledger.log().text(row[0]) == claim))
}

impl Try<'_> {
    fn claim_done(&mut self, diff: Result<&str, &str>, changed: &[String]) -> Result<(), Error> {
        let (gate, revision) = (self.gate, self.snapshot.revision());
        let source = event(
            "source",
            [
                ("id", self.id("tree").into()),
                ("kind", "work_tree".into()),
                ("revision", revision.clone().into()),
                ("base", self.checkout.base.clone().into()),
                ("text", diff.unwrap_or_default().to_owned().into()),
            ],
        );
        let claim = event(
            "claim",
            [
                ("id", self.claim.clone().into()),
                ("subject", gate.worker.to_owned().into()),
                ("property", "done".into()),
                ("value", gate.task.to_owned().into()),
                ("source", self.id("tree").into()),
                ("revision", revision.clone().into()),
                ("worker", gate.worker.to_owned().into()),
            ],
        );
        let mut members = match diff {
            Ok(_) => vec![
                ("status", "succeeded".into()),
                ("changed", list(changed)),
                ("hidden", list(&self.snapshot.hidden)),
            ],
            Err(fault) => unfinished("failed", fault),
        };
        members.push(("revision_after", revision.into()));
        self.ledger.append(&[source, claim, self.request("diff", None), self.receipt("diff", members)])
    }

    fn test(&mut self) -> Result<(), Error> {
        self.ledger.append(&[self.request("tests", Some(&self.gate.test))])?;
        let mut members = commands::test(&self.gate.test, self.gate.timeout);
        members.extend(self.look_again());
        self.ledger.append(&[self.receipt("tests", members)])
    }

    fn ask_for_review(&mut self, command: &str) -> Result<(), Error> {
        let mut request = self.request("reviewer", Some(command));
        if let Some(name) = &self.gate.reviewer_name {
            request.set("reviewer", name.clone().into());
        }
        self.ledger.append(&[request])
    }

    fn review(&mut self, command: &str, diff: String, changed: &[String]) -> Result<(), Error> {
        let (gate, revision) = (self.gate, self.snapshot.revision());
        let input = Json::object([
            ("task", gate.task.as_str().into()),
            ("diff", diff.into()),
            ("changed", list(changed)),
            ("hidden", list(&self.snapshot.hidden)),
            ("base", self.checkout.base.as_str().into()),
            ("revision", revision.as_str().into()),
        ]);
        let (mut members, answer) = commands::review(command, &input, gate.timeout);
        members.extend(self.look_again());
        let answer = answer.map(|answer| {
            event(
                "answer",
                [
                    ("question", "scope".into()),
                    ("key", self.scope_key()),
                    ("answer", answer.into()),
                    ("by", gate.reviewer_name.as_deref().unwrap_or(command).to_owned().into()),
                    ("request", self.id("reviewer").into()),
                ],
            )
        });
        self.ledger.append(&Vec::from_iter([self.receipt("reviewer", members)].into_iter().chain(answer)))
    }

    fn skip_review(&mut self, cause: &str) -> Result<(), Error> {
        self.ledger.append(&[self.request("reviewer", None)])?;
        self.skip(cause)
    }

    fn skip(&mut self, cause: &str) -> Result<(), Error> {
        self.ledger.append(&[self.receipt("reviewer", unfinished("skipped", cause))])
    }

    /// The tree's revision now, and what makes it another.
    fn look_again(&self) -> Members {
        let (revision, mut names) = match Snapshot::take(self.checkout, &self.records) {
            Ok(after) => (after.revision(), after.changed_since(&self.snapshot)),
            Err(error) => ("unreadable".to_owned(), vec![error.to_string()]),
        };
        names.truncate(MOST_NAMES);
        vec![("revision_after", revision.into()), ("changed_meanwhile", list(&names))]
    }

    fn scope_key(&self) -> Json<'static> {
        let key =
            [("claim", &*self.claim), ("task", &self.gate.task), ("revision", &self.snapshot.revision())];
        Json::object(key.map(|(name, value)| (name, value.into()))).owned()
    }

    fn id(&self, part: &str) -> String {
        format!("{}/{part}", self.claim)
    }

    fn request(&self, tool: &'static str, command: Option<&str>) -> Json<'static> {
        let tree =
            Json::object([("source", self.id("tree").into()), ("revision", self.snapshot.revision().into())]);
        // With the question on record, a need can tell why it is still open.
        let asked = (tool == "reviewer")
            .then(|| Json::object([("question", "scope".into()), ("key", self.scope_key())]));
        event(
            "request",
            [
                ("id", self.id(tool).into()),
                ("tool", tool.into()),
                ("subject", self.claim.clone().into()),
                ("expects", if asked.is_some() { "answer" } else { "data" }.into()),
                ("inputs", Json::List(vec![tree])),
                ("args", asked.unwrap_or_default()),
                ("command", Json::from(command).owned()),
            ],
        )
    }

    fn receipt(&self, tool: &str, members: Members) -> Json<'static> {
        event("receipt", [("request", self.id(tool).into())].into_iter().chain(members))
    }
}

fn event(
    kind: &'static str,
    members: impl IntoIterator<Item = (&'static str, Json<'static>)>,
) -> Json<'static> {
    Json::object([("type", kind.into())].into_iter().chain(members).chain([("at", now().into())]))
}

fn list(names: &[String]) -> Json<'static> {
    Json::List(names.iter().map(|name| name.clone().into()).collect())
}
