//! Checks a person's answers, and makes dated `answer` events of them.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::HashMap;
use words::{counted, shortened};

use super::key::{Given, QuestionKey};
use super::open::{earlier_questions, open_questions};
use super::question::unlisted;
use crate::files::Json;
use crate::judge::Database;
use crate::judge::judges::listed_answer;
use crate::ledger::{Ledger, now};
use crate::{Error, Evaluation};

const MOST_FAULTS: usize = 20;

/// What somebody says to a [`Question`](super::Question).
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) id: String,
    pub(super) answer: String,
    pub(super) reason: String,
    /// The sheet and the line that it was read from.
    pub(super) row: Option<(String, u32)>,
}

/// Signs and dates answers, and perhaps appends them to a ledger.
pub struct Reviewer {
    by: String,
    ledger: Option<Ledger>,
}

/// What became of some answers.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recorded {
    /// An `answer` event for each new answer, as JSON Lines. Without a ledger, they are yours to keep.
    pub events: String,
    /// How many those are.
    pub new: usize,
    /// How many answers the same person had given already.
    pub repeated: usize,
}

impl Answer {
    /// An answer to the question with this id. Letter case is free, and so are spaces for underscores.
    pub fn new(question: impl Into<String>, answer: impl Into<String>) -> Self {
        Self { id: question.into(), answer: answer.into(), reason: String::new(), row: None }
    }

    /// The same answer, with a reason.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..self }
    }

    fn place(&self) -> String {
        self.row.as_ref().map_or_else(|| self.id.clone(), |(sheet, line)| format!("{sheet}:{line}"))
    }
}

impl Reviewer {
    /// The person whose name the answers will bear.
    pub fn named(name: &str) -> Result<Self, Error> {
        match name.trim() {
            "" => Err(Error::input("an answer needs a name")),
            name => Ok(Self { by: name.to_owned(), ledger: None }),
        }
    }

    /// Locks a ledger until this is dropped, and appends all answers to it. Read the ledger after this, so
    /// that no answer slips in between. `tell` gets what a person should hear of.
    pub fn writing_to(self, ledger: &Path, tell: impl Fn(String)) -> Result<Self, Error> {
        Ok(Self { ledger: Some(Ledger::open(ledger, tell)?), ..self })
    }

    /// Records all of `answers`, or none if one of them fits no question of `evaluation`.
    pub fn record(&mut self, evaluation: &Evaluation, answers: &[Answer]) -> Result<Recorded, Error> {
        let (database, by, at) = (evaluation.database(), &*self.by, &now());
        let fitted = fit_all(answers, evaluation)?;
        let new = fitted.iter().filter(|(question, answer, _)| !question.has_answer(database, by, answer));
        let event = |(question, answer, given): &Fitted| {
            question.answer_event(database, &Given { answer, by, at, reason: &given.reason })
        };
        let events: Vec<Json> = new.map(event).collect();
        if let Some(ledger) = &mut self.ledger {
            ledger.append(&events).and_then(|()| ledger.adopt())?;
        }
        let (new, repeated) = (events.len(), fitted.len() - events.len());
        Ok(Recorded { events: events.iter().map(|event| format!("{event}\n")).collect(), new, repeated })
    }
}

/// A question, one of the answers that it allows, and how that was given.
type Fitted<'a> = (QuestionKey, &'a str, &'a Answer);

/// They come in an order that no sorting of a sheet changes.
fn fit_all<'a>(answers: &'a [Answer], evaluation: &'a Evaluation) -> Result<Vec<Fitted<'a>>, Error> {
    let database = evaluation.database();
    let with_id = |question: QuestionKey| (question.id(database), question);
    let mut known: HashMap<_, _> =
        open_questions(evaluation)?.into_iter().map(|open| with_id(open.question)).collect();
    if answers.iter().any(|given| !known.contains_key(&given.id)) {
        known.extend(earlier_questions(database).into_iter().map(with_id));
    }
    let (mut fitted, mut faults) = (BTreeMap::new(), Vec::new());
    for given in answers {
        let fault = match fit(given, &known, database) {
            Ok((question, answer)) => match fitted.entry(&given.id).or_insert((question, answer, given)) {
                (_, earlier, _) if *earlier == answer => continue,
                (_, earlier, other) => {
                    let other =
                        other.row.as_ref().map_or("another".into(), |(_, line)| format!("line {line}"));
                    format!("{other} answers `{earlier}` to the same question")
                }
            },
            Err(fault) => fault,
        };
        faults.push(format!("\n  {}: {fault}", given.place()));
    }
    if !faults.is_empty() {
        let (count, shown) =
            (counted(faults.len(), "bad row"), faults[..faults.len().min(MOST_FAULTS)].concat());
        return Err(Error::input(format!("nothing was recorded, because of {count}{shown}")));
    }
    Ok(fitted.into_values().collect())
}

fn fit<'d>(
    given: &Answer,
    known: &HashMap<String, QuestionKey>,
    database: &'d Database,
) -> Result<(QuestionKey, &'d str), String> {
    let question = known.get(&given.id).ok_or_else(|| match given.id.as_str() {
        "" => "the row has an answer but no `id`".to_owned(),
        id => {
            format!("no question has the id `{}`; are these the logs and rules of `ask`?", shortened(id, 40))
        }
    })?;
    let allowed = question.declared(database).answers();
    Ok((
        question.clone(),
        listed_answer(&given.answer, allowed).ok_or_else(|| unlisted(&given.answer, allowed))?,
    ))
}
