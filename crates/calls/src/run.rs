//! Makes the calls that the rules want, round by round, until they want no more.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::PathBuf;

use deciding::files::Json;
use deciding::ledger::Ledger;
use deciding::leftovers::leave_signals_alone;
use deciding::{Error, Evaluation, Input, Options, Policy};
use words::{counted, shortened};

use crate::changes::Changes;
use crate::config::Tools;
use crate::documents::new_sources;
use crate::function::Function;
use crate::pending::{Pending, Plan};
use crate::session::Session;

/// What `run` does. Most fields stand for the flag of their name.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// # use groundrules::{Options, Policy};
/// let mut run = groundrules::tools::Run::on("fixtures/released/v1/ledger/ledger.jsonl");
/// run.config = Some("fixtures/released/v1/ledger/groundrules.toml".into());
///
/// let policy = Policy::load("fixtures/released/v1/ledger/policy.dl")?;
/// assert!(run.dry_run(&policy, &Options::default(), drop)?.is_empty());
/// # Ok::<(), groundrules::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Any log with one event on each line.
    pub ledger: PathBuf,
    /// Files to record as sources first, if they are new or changed.
    pub add: Vec<PathBuf>,
    /// The file that sets the tools, if it is not `groundrules.toml`.
    pub config: Option<PathBuf>,
    /// It stops after this many calls.
    pub max_calls: usize,
    /// How many calls are under way at once.
    pub jobs: NonZeroU8,
    /// Whether each call that failed is made once more, as a new request.
    pub retry: bool,
    /// More logs, which are read with the ledger and never written.
    pub logs: Vec<Input>,
    /// Tools in this process, by name. Each takes the place of the file's tool of that name.
    pub functions: BTreeMap<String, Function>,
    /// Whether Ctrl-C kills the commands and then this process. Without it, stop a run with
    /// [`Options::stopped_by`], and the calls under way are waited for.
    pub handles_signals: bool,
}

/// What a run tells while it goes on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// Something may be wrong.
    Warning(String),
    /// Something is worth knowing.
    Note(String),
    /// It now expects to make this many calls in all.
    Planned(usize),
    /// A call has ended.
    Called,
    /// An event that no file would take. It cannot be had again.
    Unwritten(String),
}

/// How a run ended.
#[non_exhaustive]
pub struct Ran {
    /// The ledger as it now stands.
    pub evaluation: Evaluation,
    /// The hash that covers all of it.
    pub head: String,
    /// How many calls it made.
    pub made: usize,
    /// How many calls the rules still want.
    pub pending: usize,
    /// How many calls ended badly, and were not tried again.
    pub failed: usize,
    /// How many answers that only a person can give hold calls back.
    pub awaited_answers: usize,
    /// Why other calls and questions wait.
    pub notes: Vec<String>,
    /// Why it stopped calling a tool.
    pub unusable_tool: Option<Error>,
}

impl Run {
    /// With the command's defaults.
    pub fn on(ledger: impl Into<PathBuf>) -> Self {
        let jobs = const { NonZeroU8::new(4).unwrap() };
        Self {
            ledger: ledger.into(),
            add: Vec::new(),
            config: None,
            max_calls: 1000,
            jobs,
            retry: false,
            logs: Vec::new(),
            functions: BTreeMap::new(),
            handles_signals: true,
        }
    }

    /// The `request` events of the next round, as JSON. It neither calls nor writes anything.
    pub fn dry_run(
        &self,
        policy: &Policy,
        options: &Options,
        tell: impl Fn(Notice),
    ) -> Result<Vec<String>, Error> {
        let tools = self.checked_tools(options)?;
        let mut logs = self.all_logs();
        if !self.add.is_empty() {
            let (database, warn) = (policy.clone().open(&logs, options)?, |text| tell(Notice::Warning(text)));
            let sources = new_sources(&self.add, &options.read, &database, warn)?;
            let lines: String = sources.iter().map(|source| format!("{source}\n")).collect();
            logs.extend((!lines.is_empty()).then(|| Input::text("--add", lines)));
        }
        let plan = Plan::of(&policy.evaluate(&logs, options)?, &tools, |_| self.retry)?;
        if logs.is_empty() && plan.pending.is_empty() {
            let name = self.ledger.display();
            return Err(Error::input(format!(
                "there is no ledger `{name}`, and the rules want no call; `--add FILE` gives them a source"
            )));
        }
        plan.notes.into_iter().map(Notice::Note).for_each(tell);
        Ok(plan.pending.iter().map(|request| request.event(None).to_string()).collect())
    }

    /// Makes the calls, and appends each request and receipt to the ledger.
    pub fn make(&self, policy: &Policy, options: &Options, tell: impl Fn(Notice)) -> Result<Ran, Error> {
        let (tools, warn) = (self.checked_tools(options)?, |text| tell(Notice::Warning(text)));
        if self.add.is_empty() && !self.ledger.exists() {
            // A misspelt name must not pass for a run with nothing to do.
            self.dry_run(policy, options, drop)?;
        }
        if !self.handles_signals {
            leave_signals_alone();
        }
        let (open, stop) = (|| Ledger::open(&self.ledger, warn), options.read.interrupt.clone());
        let mut session =
            Session::start(open, tools.secrets(), self.jobs.get().into(), self.max_calls, stop)?;
        let (logs, mut length) = (self.all_logs(), session.ledger().length());
        let mut last = policy.clone().open(&logs, options)?;
        let sources = new_sources(&self.add, &options.read, &last, warn)?;
        if let in_flight @ 1.. = session.close_earlier(&last)? {
            warn(format!(
                "an earlier run left {} in flight, now recorded as such",
                counted(in_flight, "call")
            ));
        }
        session.ledger().append(&sources)?;
        loop {
            if session.ledger().length() > length {
                let changes = self
                    .logs
                    .is_empty()
                    .then(|| Changes::since(last.log(), length, &self.ledger, policy, options));
                drop(last);
                changes
                    .flatten()
                    .map_or(Ok(()), |changes| self.follow(changes, &tools, &mut session, &tell))?;
                length = session.ledger().length();
                last = policy.clone().open(&logs, options)?;
            }
            let evaluation = last.judge()?;
            let plan = Plan::of(&evaluation, &tools, |id| self.retry && !session.made.contains(id))?;
            if !self.make_round(&plan.pending, &evaluation, &mut session, &tell)? {
                session.ledger().adopt()?;
                return Ok(Ran::of(evaluation, plan, session));
            }
            last = evaluation.database().clone();
        }
    }

    /// Makes the calls that the new lines lead to, and those that their replies lead to. `--retry` waits for the
    /// whole ledger, in which a rule may retry the same call.
    fn follow(
        &self,
        mut changes: Changes,
        tools: &Tools,
        session: &mut Session,
        tell: &impl Fn(Notice),
    ) -> Result<(), Error> {
        while let Some(part) = changes.judge()
            && let Ok(plan) = Plan::of(&part, tools, |_| false)
            && self.make_round(&plan.of_part(&part, |id| changes.has(id)), &part, session, tell)?
        {}
        Ok(())
    }

    /// False if there is no call that it can make.
    fn make_round(
        &self,
        pending: &[Pending],
        evaluation: &Evaluation,
        session: &mut Session,
        tell: &impl Fn(Notice),
    ) -> Result<bool, Error> {
        if !pending.iter().any(|request| session.can_make(request)) {
            return Ok(false);
        }
        let unwritten =
            |events: &[Json]| events.iter().for_each(|event| tell(Notice::Unwritten(event.to_string())));
        tell(Notice::Planned((session.made.len() + pending.len()).min(self.max_calls)));
        session.make(pending, evaluation.database(), || tell(Notice::Called), unwritten).map(|()| true)
    }

    fn all_logs(&self) -> Vec<Input> {
        self.logs.iter().cloned().chain(self.ledger.exists().then(|| Input::path(&self.ledger))).collect()
    }

    fn checked_tools(&self, options: &Options) -> Result<Tools, Error> {
        let (name, tools) = (self.ledger.display(), Tools::load(self.config.as_deref())?);
        let is_ledger = |file: &PathBuf| same_file::is_same_file(file, &self.ledger).unwrap_or(false);
        if options.keep_going {
            Err(Error::input("`run` takes no `--keep-going`: a line left out might be a call that was made"))
        } else if self.add.iter().any(is_ledger) {
            Err(Error::input(format!("cannot add `{name}`: it is the ledger")))
        } else {
            Ok(tools.with(&self.functions))
        }
    }
}

impl Ran {
    fn of(evaluation: Evaluation, plan: Plan, mut session: Session) -> Self {
        let is_for_a_person =
            |question| !plan.pending.iter().any(|one: &Pending| one.question.as_ref() == Some(question));
        let awaited =
            plan.open.iter().filter(|open| open.claims.is_empty() && is_for_a_person(&open.question));
        let stopped = |(tool, cause): (String, String)| {
            Error::input(format!("stopped calling the tool `{tool}`: {}", shortened(&cause, 500)))
        };
        Self {
            evaluation,
            head: session.ledger().head().to_owned(),
            made: session.made.len(),
            pending: plan.pending.len(),
            failed: plan.failed,
            awaited_answers: awaited.count(),
            notes: plan.notes.into_iter().collect(),
            unusable_tool: session.unusable.pop_first().map(stopped),
        }
    }
}
