//! Signs and dates a person's answers, and makes events of them.

use std::collections::BTreeMap;
use std::path::Path;

use datalog::value::Value;
use jiff::{SignedDuration, Timestamp};

use super::answer::{Answer, Fitted, fit_all};
use super::correction;
use super::key::Given;
use super::recorded::Recorded;
use crate::files::Json;
use crate::ledger::{Ledger, now};
use crate::verdicts::Standing;
use crate::{Error, Evaluation};

/// The least step of the times in a ledger.
const MOMENT: SignedDuration = SignedDuration::from_micros(1);

/// Signs and dates answers, and perhaps appends them to a ledger.
pub struct Reviewer {
    by: String,
    keeps_names: bool,
    ledger: Option<Ledger>,
}

impl Reviewer {
    /// The person whose name the answers will bear.
    pub fn named(name: &str) -> Result<Self, Error> {
        match name.trim() {
            "" => Err(Error::input("an answer needs a name")),
            name => Ok(Self { by: name.to_owned(), keeps_names: false, ledger: None }),
        }
    }

    /// The same, but an answer from a sheet keeps the name in its column `reviewer`.
    #[must_use]
    pub fn keeping_names(self) -> Self {
        Self { keeps_names: true, ..self }
    }

    /// Locks a ledger until this is dropped, and appends all answers to it. Read the ledger after this, so
    /// that no answer slips in between. `tell` gets what a person should hear of.
    pub fn writing_to(self, ledger: &Path, tell: impl Fn(String)) -> Result<Self, Error> {
        Ok(Self { ledger: Some(Ledger::open(ledger, tell)?), ..self })
    }

    /// Whether it appends to a ledger. If not, the events are the caller's to keep.
    pub fn has_ledger(&self) -> bool {
        self.ledger.is_some()
    }

    /// Records all of `answers`, or none if one of them fits no question of `evaluation`.
    pub fn record(&mut self, evaluation: &Evaluation, answers: &[Answer]) -> Result<Recorded, Error> {
        let (mut by_name, mut recorded) = (BTreeMap::<&str, Vec<&Answer>>::new(), Recorded::default());
        for answer in answers {
            let name = if self.keeps_names && !answer.by.is_empty() { &answer.by } else { &self.by };
            by_name.entry(name).or_default().push(answer);
        }
        let mut events = Vec::new();
        for (name, answers) in by_name {
            events.extend(recorded.sign(name, &answers, evaluation)?);
        }
        if let Some(ledger) = &mut self.ledger {
            ledger.append(&events).and_then(|()| ledger.adopt())?;
        }
        recorded.events = events.iter().map(|event| format!("{event}\n")).collect();
        (recorded.new, recorded.corrections) = (recorded.answers.len(), recorded.claims.len());
        Ok(recorded)
    }
}

impl Recorded {
    /// Takes in one person's answers, and gives the events that are new.
    fn sign<'e>(
        &mut self,
        name: &str,
        answers: &[&Answer],
        evaluation: &'e Evaluation,
    ) -> Result<Vec<Json<'e>>, Error> {
        let (database, log, today) = (evaluation.database(), evaluation.log(), now());
        let now: Timestamp = today.parse().map_err(Error::input)?;
        let ((fitted, corrections), mut events) = (fit_all(answers, name, evaluation)?, Vec::new());
        for correction in corrections {
            self.corrected.push((correction.given.place(), correction.claim.id));
            if database.measured().position(correction.claim.id).is_none() {
                events.push(correction::event(&correction.claim, log));
                self.claims.push(correction.claim);
            }
        }
        for Fitted { question, answer, given } in fitted {
            self.answered.push((given.place(), question.clone()));
            let [by, reason] = [name, &given.reason].map(|text| log.symbols.intern_shared(text));
            let mut own = question.standing(database);
            own.retain(|one| one.by == by);
            let said = Value::text(answer, &log.symbols);
            let has_reason = own.iter().any(|one| reason.is_empty() || one.reason == reason);
            if has_reason && own.iter().all(|one| one.answer == said) {
                self.repeated += 1;
                continue;
            }
            // Of one person's answers the latest stands, so a new one must be later even than one misdated.
            let ahead = own.iter().filter_map(|one| one.at).max().filter(|&latest| latest >= now);
            let at = ahead.map_or(now, |latest| latest.checked_add(MOMENT).unwrap_or(latest));
            let dated = Given { answer, by: name, at: &format!("{at:.6}"), reason: &given.reason };
            let mut event = question.answer_event(database, &dated);
            if let Some(latest) = ahead {
                event.set("recorded_at", today.clone().into());
                self.misdated.push((given.place(), latest));
            }
            events.push(event);
            self.answers.push((question, Standing { answer: said, by, reason, at: Some(at), place: None }));
        }
        Ok(events)
    }
}
