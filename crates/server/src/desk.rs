//! The batch under review, and its ledger. An answer is on disk before anybody is told that it is saved.

use std::sync::{Mutex, MutexGuard, PoisonError};

use deciding::files::Json;
use deciding::ledger::Ledger;
use deciding::policy::Standard;
use deciding::review::{self, Answer, Given, QuestionKey, Reviewer};
use deciding::{Error, Evaluation};
use hyper::body::Bytes;
use report::Picture;
use serde::{Deserialize, Serialize};

use crate::Batch;
use crate::fault::Fault;

pub struct Desk {
    pub given: Batch,
    tell: fn(String),
    /// It is locked only while an answer is written, so that other commands can write too. Taken before `state`.
    ledger: Mutex<Option<Ledger>>,
    state: Mutex<State>,
}

struct State {
    batch: review::Batch,
    /// How many bytes of the ledger the batch knows.
    length: u64,
    /// The page as of that length, once it was asked for.
    page: Option<Bytes>,
}

#[derive(Deserialize)]
pub struct Wanted {
    source: String,
    revision: String,
    #[serde(default)]
    page: u32,
}

#[derive(Deserialize)]
pub struct Answers {
    by: String,
    answers: Vec<Row>,
    /// The one that they are about, which is then all that is judged.
    document: Option<Wanted>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    id: String,
    claim: String,
    answer: String,
    reason: String,
    correction: String,
    corrected_quote: String,
}

#[derive(Serialize)]
struct Saved<D> {
    warnings: Vec<String>,
    document: Option<D>,
}

impl Desk {
    pub fn open(given: Batch, tell: fn(String)) -> Result<(Self, Evaluation), Error> {
        // Opening it mends what a kill left.
        let ledger = given.ledger.exists().then(|| Ledger::open(&given.ledger, tell)).transpose()?;
        let (state, evaluation) = State::read(&given)?;
        ledger.iter().for_each(Ledger::unlock);
        Ok((Self { given, tell, ledger: ledger.into(), state: state.into() }, evaluation))
    }

    pub fn page(&self) -> Result<Bytes, Fault> {
        let (batch, length, page) =
            self.state().map(|state| (state.batch.clone(), state.length, state.page.clone()))?;
        let make =
            || batch.judge_all()?.report(self.given.page.clone()).map(|report| Bytes::from(report.html));
        let page = page.map_or_else(make, Ok)?;
        let mut state = locked(&self.state);
        state.page = Some(page.clone()).filter(|_| state.length == length);
        Ok(page)
    }

    pub fn document(&self, wanted: &Wanted) -> Result<impl Serialize + use<>, Fault> {
        let batch = self.state()?.batch.clone();
        Ok(self.describe(&batch.judge(&wanted.source)?, wanted)?)
    }

    pub fn picture(&self, wanted: &Wanted) -> Result<Option<Picture>, Fault> {
        let database = self.state()?.batch.logged().clone();
        let name = |text: &str| database.log().symbols.find(text);
        let source = name(&wanted.source)
            .zip(name(&wanted.revision))
            .and_then(|(id, revision)| database.measured().source(id, revision));
        Ok(source.and_then(|source| Picture::of(source, wanted.page)))
    }

    pub fn record(
        &self,
        Answers { by, answers, document }: Answers,
    ) -> Result<impl Serialize + use<>, Fault> {
        let answer = |row: Row| {
            let [id, claim, answer, reason, value, quote] =
                [row.id, row.claim, row.answer, row.reason, row.correction, row.corrected_quote];
            Answer::new(id, answer)
                .about(claim)
                .because(reason.trim())
                .corrected_to(value.trim(), quote.trim())
        };
        let (answers, mut reviewer) =
            (Vec::from_iter(answers.into_iter().map(answer)), Reviewer::named(&by)?);
        let judge = |batch: &review::Batch| {
            document.as_ref().map_or_else(|| batch.judge_all(), |it| batch.judge(&it.source))
        };

        let mut kept = locked(&self.ledger);
        let reopen = || Ledger::open(&self.given.ledger, self.tell).map_err(Fault::ours);
        // On any failure it is dropped, which unlocks it.
        let mut ledger = kept.take().and_then(Ledger::lock_again).map_or_else(reopen, Ok)?;
        let mut state = self.state()?;
        let recorded = reviewer.record(&judge(&state.batch)?, &answers)?;
        let events =
            recorded.events.lines().map(Json::parse).collect::<Result<Vec<_>, _>>().map_err(Fault::ours)?;
        ledger.append(&events).map_err(Fault::ours)?;
        state.batch.add(&recorded);
        (state.length, state.page) = (ledger.length(), None);
        let batch = state.batch.clone();
        kept.insert(ledger).unlock();
        drop((state, kept));

        let after = judge(&batch)?;
        let document = document.as_ref().map(|wanted| self.describe(&after, wanted)).transpose()?;
        Ok(Saved { warnings: recorded.warnings(&after)?, document })
    }

    /// The answers that say which labels name which fields, as events.
    pub fn confirmed_labels(&self) -> Result<String, Fault> {
        let database = self.state()?.batch.logged().clone();
        let mut events = String::new();
        if let Some(relation) = Standard::FieldName.find(database.program()) {
            for key in database.keys(relation) {
                let Ok(answer) = database.model.answer(relation, &key) else { continue };
                let answer = &answer.plain(&database.model.symbols);
                let given = Given { answer, by: "review", at: "1970-01-01T00:00:00Z", reason: "" };
                events += &format!(
                    "{}\n",
                    QuestionKey { relation, key: key.into() }.answer_event(&database, &given)
                );
            }
        }
        Ok(events)
    }

    fn describe(&self, evaluation: &Evaluation, wanted: &Wanted) -> Result<impl Serialize + use<>, Error> {
        report::document(evaluation, [&wanted.source, &wanted.revision], &self.given.page)
    }

    /// With all that other programs have added to the ledger.
    fn state(&self) -> Result<MutexGuard<'_, State>, Fault> {
        let mut state = locked(&self.state);
        if state.length != length_of(&self.given) {
            *state = State::read(&self.given).map_err(Fault::ours)?.0;
        }
        Ok(state)
    }
}

impl State {
    fn read(given: &Batch) -> Result<(Self, Evaluation), Error> {
        let (length, evaluation) = (length_of(given), given.judge()?);
        Ok((Self { batch: review::Batch::of(evaluation.database()), length, page: None }, evaluation))
    }
}

fn length_of(given: &Batch) -> u64 {
    given.ledger.metadata().map_or(0, |file| file.len())
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
