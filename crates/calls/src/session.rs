//! Makes pending requests, a few at a time. A request is on disk before its call starts, and its receipt
//! before another takes its place.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;

use deciding::Error;
use deciding::files::Json;
use deciding::ledger::{Ledger, now};
use deciding::log::{Expects, Outcome, ReceiptStatus};
use deciding::review::{Given, QuestionKey};
use deciding::verdicts::Database;
use deciding::verdicts::calls::CALL;
use deciding::verdicts::judges::{question_of, read_answer};
use hashbrown::HashSet;

use crate::config::{Tool, Way};
use crate::fetched::{source_event, unwritten_sources};
use crate::pending::Pending;
use crate::receipt::{Returned, interrupted};
use crate::{chat, command};

pub struct Session {
    ledger: Ledger,
    secrets: Vec<String>,
    jobs: usize,
    calls_left: usize,
    stop: Arc<AtomicBool>,
    /// The ids of the requests that it made.
    pub made: HashSet<String>,
    /// By tool: why it is not called again in this run.
    pub unusable: BTreeMap<String, String>,
}

impl Session {
    /// `open` is called once a limit on the size of files no longer kills the process.
    pub fn start(
        open: impl FnOnce() -> Result<Ledger, Error>,
        secrets: Vec<String>,
        jobs: usize,
        most_calls: usize,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        deciding::leftovers::handle_signals();
        let (made, unusable) = Default::default();
        Ok(Self { ledger: open()?, secrets, jobs, calls_left: most_calls, stop, made, unusable })
    }

    pub fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    pub fn can_make(&self, request: &Pending) -> bool {
        self.calls_left > 0
            && !self.stop.load(Ordering::Relaxed)
            && !self.unusable.contains_key(&request.tool.name)
            && !self.made.contains(&request.id)
    }

    /// Makes what it can of `pending`. `done` is told of each call that ends, and `unwritten` gets the
    /// events that neither the ledger nor its spare file took.
    pub fn make(
        &mut self,
        pending: &[Pending],
        database: &Database,
        done: impl Fn(),
        unwritten: impl Fn(&[Json]),
    ) -> Result<(), Error> {
        pending.iter().try_for_each(Pending::check)?;
        if self.made.is_empty() {
            self.ledger.reserve();
        }
        let (sender, ended) = channel();
        let (mut waiting, mut in_flight, mut failure) = (batches(pending).into_iter(), 0, None);
        std::thread::scope(|scope| {
            loop {
                while failure.is_none()
                    && in_flight < self.jobs
                    && let Some(mut batch) = waiting.next()
                {
                    batch.retain(|request| self.can_make(request));
                    batch.truncate(self.calls_left);
                    let Some(&first) = batch.first() else { continue };
                    failure = self.announce(&batch).err();
                    if failure.is_none() {
                        in_flight += 1;
                        let sender = sender.clone();
                        scope.spawn(move || _ = sender.send((call(first.tool, &batch), batch)));
                    }
                    // A model in this process takes one batch at a time.
                    if matches!(first.tool.way, Way::Function(_)) {
                        break;
                    }
                }
                // After a failed write, the calls under way are still waited for.
                let Some(Ok((returned, batch))) = (in_flight > 0).then(|| ended.recv()) else { break };
                in_flight -= 1;
                let events = batch
                    .iter()
                    .zip(returned)
                    .flat_map(|(request, returned)| self.events(request, returned, database));
                let events: Vec<Json> = events.collect();
                failure = self.ledger.append_or_keep(&events, &unwritten).err().or(failure.take());
                batch.iter().for_each(|_| done());
            }
        });
        failure.map_or(Ok(()), Err)
    }

    fn announce(&mut self, batch: &[&Pending]) -> Result<(), Error> {
        let at = now();
        self.ledger.append(&Vec::from_iter(batch.iter().map(|request| request.event(Some(&at)))))?;
        self.made.extend(batch.iter().map(|request| request.id.clone()));
        self.calls_left -= batch.len();
        Ok(())
    }

    /// A call's receipt, and the answer or the source that its reply becomes.
    fn events(&mut self, request: &Pending, returned: Returned, database: &Database) -> Vec<Json<'static>> {
        let (returned, at) = (returned.redacted(&self.secrets), now());
        if returned.is_unusable {
            self.unusable.insert(request.tool.name.clone(), returned.response.error.clone());
        }
        let has_succeeded = returned.response.status == ReceiptStatus::Succeeded;
        // It was checked before the call.
        let shape = request.shape().unwrap_or_default();
        let receipt = returned.event(&request.id, request.reads_as(), shape.as_ref(), &at);
        let said = Said {
            request: &request.id,
            tool: &request.tool.name,
            reply: receipt.get("reply").text(),
            at: &at,
        };
        let question = request.question.as_ref().filter(|_| has_succeeded);
        let answer = question.and_then(|question| said.answer_to(question, database));
        let source = request.makes_source.as_ref().filter(|_| has_succeeded && !said.reply.is_empty());
        let source = source.map(|id| source_event(id, &request.name, said.reply, &at));
        [receipt].into_iter().chain(answer).chain(source).collect()
    }

    /// Closes what an earlier run left open: a request without its receipt, or a receipt without its
    /// answer or source. Gives how many calls were in flight.
    pub fn close_earlier(&mut self, database: &Database) -> Result<usize, Error> {
        let (log, now) = (database.log(), now());
        // Other requests may well be waiting for a batch.
        let is_ours =
            |fields| !log.field(fields, CALL).is_empty() && !log.field(fields, "settings").is_empty();
        let own = || log.requests.iter().filter(|request| is_ours(&request.fields));
        let in_flight = own().filter(|request| request.receipt.is_none());
        let receipts: Vec<Json> = in_flight.map(|request| interrupted(log.text(request.id), &now)).collect();
        let answered: HashSet<_> = log.answers.iter().map(|answer| answer.request).collect();
        let judged = own().filter(|request| {
            (request.expects, request.outcome) == (Expects::Answer, Outcome::Succeeded)
                && !answered.contains(&request.id)
        });
        let answers = judged.filter_map(|request| {
            let ((relation, key), receipt) =
                (question_of(request, log, database.program())?, request.receipt.as_ref()?);
            let (reply, at) = (receipt.reply.as_deref()?, &receipt.at?.to_string());
            let said = Said { request: log.text(request.id), tool: log.text(request.tool), reply, at };
            said.answer_to(&QuestionKey { relation, key }, database)
        });
        let answers: Vec<Json> = answers.collect();
        let count = receipts.len();
        self.ledger.append(&[receipts, answers, unwritten_sources(own(), log)].concat()).map(|()| count)
    }
}

/// A function gets several requests at a time, and any other tool one. Functions go first, so that nothing else
/// is under way beside one.
fn batches<'p, 't>(pending: &'p [Pending<'t>]) -> Vec<Vec<&'p Pending<'t>>> {
    let (mut by_function, mut single) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for request in pending {
        match &request.tool.way {
            Way::Function(function) => {
                by_function.entry((&request.tool.name, function.batch_size.get())).or_default().push(request);
            }
            _ => single.push(vec![request]),
        }
    }
    let batched =
        by_function.iter().flat_map(|(&(_, size), requests)| requests.chunks(size).map(<[_]>::to_vec));
    batched.chain(single).collect()
}

fn call(tool: &Tool, batch: &[&Pending]) -> Vec<Returned> {
    let rows = batch.iter().map(|request| &request.row);
    match &tool.way {
        Way::Function(function) => function.call(&Vec::from_iter(rows.map(Json::to_string))),
        Way::Command { arguments, folder } => {
            rows.map(|row| command::call(arguments, folder, tool.timeout, row)).collect()
        }
        Way::Endpoint(to) => {
            let bodies = rows.map(|row| chat::body(&tool.settings, row));
            bodies
                .map(|body| body.map_or_else(Returned::unusable, |body| to.call(&body, tool.timeout)))
                .collect()
        }
    }
}

/// A judge's whole reply.
struct Said<'a> {
    request: &'a str,
    tool: &'a str,
    reply: &'a str,
    at: &'a str,
}

impl Said<'_> {
    fn answer_to(&self, question: &QuestionKey, database: &Database) -> Option<Json<'static>> {
        let ruling = read_answer(self.reply, question.declared(database).answers()).ok()?;
        let by = &format!("tool:{}", self.tool);
        let given = Given { answer: ruling.answer, by, at: self.at, reason: &ruling.reason };
        let mut event = question.answer_event(database, &given);
        event.set("request", self.request.to_owned().into());
        Some(event)
    }
}
