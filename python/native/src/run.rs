//! A run whose tools may be Python's functions.
//!
//! The run has a thread of its own, and hands each batch to the thread that started it. So a function is called
//! where its model was loaded, and Ctrl-C reaches it.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use groundrules::tools::{Function, Notice, Ran, Run};
use groundrules::{Error, Input, Options};
use pyo3::prelude::*;
use words::counted;

use crate::evaluation::Evaluation;
use crate::failure::Failure;
use crate::worker::{start, wait};

/// For each row its reply or its failure, or else why the whole batch failed.
type Replies = Result<Vec<Result<String, String>>, String>;

/// The keyword arguments of `run` that are no options of `evaluate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    ledger: PathBuf,
    add: Vec<PathBuf>,
    config: Option<PathBuf>,
    max_calls: usize,
    jobs: NonZeroU8,
    retry: bool,
    /// By tool: the function's name, its model, its version and the size of its batches.
    functions: BTreeMap<String, (String, Option<String>, Option<String>, NonZeroUsize)>,
}

enum Step {
    Batch { tool: String, rows: Vec<String>, reply_to: Sender<Replies> },
    Notice(Notice),
    Ended(Box<Result<Ran, Error>>),
}

#[pyclass(frozen, module = "groundrules._native")]
pub struct Running {
    steps: Mutex<Receiver<Step>>,
    stop: Arc<AtomicBool>,
    threads: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    reply_to: Option<Sender<Replies>>,
    warnings: Vec<String>,
    ended: Option<Result<Ran, Error>>,
}

impl Running {
    pub fn start(
        policy: Arc<groundrules::Policy>,
        logs: Vec<Input>,
        settings: Settings,
        options: Options,
        threads: usize,
    ) -> PyResult<Self> {
        let ((sender, steps), stop) = (channel(), Arc::<AtomicBool>::default());
        let mut run = Run::on(settings.ledger);
        (run.logs, run.add, run.config, run.handles_signals) = (logs, settings.add, settings.config, false);
        (run.max_calls, run.jobs, run.retry) = (settings.max_calls, settings.jobs, settings.retry);
        for (tool, (name, model, version, batch_size)) in settings.functions {
            let mut function = Function::new(name, handing_over(tool.clone(), sender.clone()));
            (function.model, function.version, function.batch_size) = (model, version, batch_size);
            run.functions.insert(tool, function);
        }
        let options = options.stopped_by(Arc::clone(&stop));
        start(threads)?.spawn(move || {
            let ran = run.make(&policy, &options, |notice| _ = sender.send(Step::Notice(notice)));
            _ = sender.send(Step::Ended(ran.into()));
        });
        Ok(Self { steps: steps.into(), stop, threads, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Running {
    /// Waits for a tool's name and its rows as JSON, or for the end of the run.
    fn next_batch(&self, py: Python) -> PyResult<Option<(String, Vec<String>)>> {
        while self.state().ended.is_none() {
            match wait(py, &self.steps)? {
                Step::Batch { tool, rows, reply_to } if !self.stop.load(Ordering::Relaxed) => {
                    self.state().reply_to = Some(reply_to);
                    return Ok(Some((tool, rows)));
                }
                Step::Notice(Notice::Warning(text)) => self.state().warnings.push(text),
                Step::Notice(Notice::Unwritten(event)) => eprintln!("{event}"),
                Step::Ended(ran) => self.state().ended = Some(*ran),
                Step::Batch { .. } | Step::Notice(_) => {}
            }
        }
        Ok(None)
    }

    /// Takes, for each row of the last batch, whether it succeeded and its reply or its error.
    fn reply(&self, replies: Vec<(bool, String)>) {
        let replies = replies.into_iter().map(|(is_reply, text)| if is_reply { Ok(text) } else { Err(text) });
        self.state()
            .reply_to
            .take()
            .into_iter()
            .zip([replies])
            .for_each(|(to, replies)| _ = to.send(Ok(replies.collect())));
    }

    /// Fails the batch that waits for its replies, starts no more calls, and waits for those under way.
    fn stop(&self, py: Python, cause: String) -> PyResult<()> {
        self.stop.store(true, Ordering::Relaxed);
        if let Some(reply_to) = self.state().reply_to.take() {
            _ = reply_to.send(Err(cause));
        }
        self.next_batch(py).map(drop)
    }

    /// The ledger as it now stands, and what a person should hear of the run.
    fn result(&self) -> PyResult<(Evaluation, Vec<String>)> {
        let State { mut warnings, ended, .. } = std::mem::take(&mut *self.state());
        let ran = ended.ok_or_else(|| Failure::input("the run has not ended"))?.map_err(Failure::from)?;
        if let Some(error) = ran.unusable_tool {
            return Err(Failure::from(error).into());
        }
        warnings.extend(ran.notes);
        let (failed, pending) = (counted(ran.failed, "failed call"), counted(ran.pending, "call"));
        warnings.extend((ran.failed > 0).then(|| format!("`retry=True` makes {failed} again")));
        warnings.extend(
            (ran.pending > 0)
                .then(|| format!("`max_calls` is spent with {pending} pending; run again to go on")),
        );
        Ok((Evaluation::new(ran.evaluation, self.threads), warnings))
    }
}

fn handing_over(tool: String, steps: Sender<Step>) -> impl Fn(&[String]) -> Replies + Send + Sync {
    move |rows| {
        let (reply_to, replies) = channel();
        _ = steps.send(Step::Batch { tool: tool.clone(), rows: rows.to_vec(), reply_to });
        replies.recv().unwrap_or_else(|_| Err("interrupted: the run was stopped".to_owned()))
    }
}
