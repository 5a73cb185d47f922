//! Works out what would settle an unknown claim, by judging it again under each answer.

use std::collections::VecDeque;

use datalog::engine::{self, Wanted};
use datalog::symbols::Sym;
use datalog::value::Value;
use documents::Cause;
use serde::Serialize;

use crate::policy::{ACCEPT, BuiltIn};
use crate::verdicts::Database;
use crate::{Evaluation, Need, Status, Verdict};

/// Judging again costs in step with the log, so a larger log gets fewer tries.
const CLAIMS_TO_JUDGE: usize = 1_000_000;
const FEWEST_TRIES: usize = 4;
const MOST_TRIES: usize = 200;

#[derive(Debug, Serialize)]
pub struct Prospects<'a> {
    pub settle: Vec<Settlement<'a>>,
    /// Whether some answers to its open questions get it accepted; `None` where that is not known.
    pub can_be_accepted: Option<bool>,
}

#[derive(Debug, Serialize)]
pub struct Settlement<'a> {
    #[serde(flatten)]
    pub need: Need<'a>,
    /// For what no `answer` event can settle: what to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    pub answers: Vec<Consequence<'a>>,
}

/// The claim's verdict, were this the answer.
#[derive(Debug, Serialize)]
pub struct Consequence<'a> {
    pub answer: &'a str,
    /// `None` where the rules would stop with an error, or no longer propose the claim.
    pub status: Option<Status>,
    #[serde(rename = "withdrawn", skip_serializing_if = "std::ops::Not::not")]
    pub is_withdrawn: bool,
    pub reasons: Vec<String>,
    pub holds: Vec<String>,
    /// The questions that it would need next.
    pub needs: Vec<String>,
}

struct Search {
    /// An answer may add or remove claims that rules make, so positions differ from try to try.
    claim: Sym,
    tries_left: usize,
    /// Answers after which the claim is still unknown.
    undecided: VecDeque<Evaluation>,
    has_accepted: bool,
    /// Whether every way has been tried.
    is_exhaustive: bool,
}

impl<'a> Prospects<'a> {
    pub fn of(database: &'a Database, position: usize, needs: &[engine::Need]) -> Self {
        let tries_left = (CLAIMS_TO_JUDGE / database.log().claims.len()).clamp(FEWEST_TRIES, MOST_TRIES);
        let mut search = Search {
            claim: database.log().claims[position].id,
            tries_left,
            undecided: VecDeque::new(),
            has_accepted: false,
            is_exhaustive: true,
        };
        let mut settle = Vec::new();
        for need in needs {
            // Every outcome lies below the answers to one question, so the search goes on from the first alone.
            let goes_on = settle.iter().all(|earlier: &Settlement| earlier.remedy.is_some());
            let answers = search.try_answers(database, need, goes_on);
            settle.push(Settlement {
                need: Need::of(database, need),
                remedy: remedy(database, need),
                answers,
            });
        }
        while let Some(next) = search.undecided.pop_front().filter(|_| !search.has_accepted) {
            let needs = next
                .database()
                .measured()
                .position(search.claim)
                .map(|at| next.needs_of_one(at))
                .unwrap_or_default();
            if let Some(need) = needs.iter().find(|need| remedy(database, need).is_none()) {
                search.try_answers(next.database(), need, true);
            }
        }
        Self {
            settle,
            can_be_accepted: (search.has_accepted || search.is_exhaustive).then_some(search.has_accepted),
        }
    }
}

impl Search {
    fn try_answers<'a>(
        &mut self,
        database: &'a Database,
        need: &engine::Need,
        goes_on: bool,
    ) -> Vec<Consequence<'a>> {
        let (Wanted::Answer { question, key }, None) = (&need.wanted, remedy(database, need)) else {
            return Vec::new();
        };
        let answers = database.program().relations[*question].answers();
        let Some(tries_left) = self.tries_left.checked_sub(answers.len()) else {
            self.is_exhaustive = false;
            return Vec::new();
        };
        self.tries_left = tries_left;
        let try_one = |answer: &'a String| {
            let (reasons, holds, needs) = Default::default();
            let mut consequence =
                Consequence { answer, status: None, is_withdrawn: false, reasons, holds, needs };
            let supposed =
                database.supposing(*question, key.clone(), Value::text(answer, &database.model.symbols));
            let Ok(judged) = supposed.and_then(Database::judge) else { return consequence };
            let Some(position) = judged.database().measured().position(self.claim) else {
                // Another claim may take its place, with the value that a blank stood for.
                self.is_exhaustive &=
                    database.measured().claim(self.claim).is_some_and(|claim| !claim.value.is_empty());
                return Consequence { is_withdrawn: true, ..consequence };
            };
            let verdict = Verdict::of(&judged, position, &judged.needs_of_one(position));
            consequence.status = Some(verdict.status);
            consequence.reasons = verdict.reasons.iter().map(ToString::to_string).collect();
            consequence.holds = verdict.holds.iter().map(ToString::to_string).collect();
            consequence.needs = verdict.needs.iter().map(|need| need.question.to_owned()).collect();
            consequence.needs.dedup();
            self.has_accepted |= verdict.status == Status::Accepted;
            let id = Value::from(self.claim);
            let is_admitted = judged.database().model.table(ACCEPT).find(&[id]).is_some();
            if goes_on && verdict.status == Status::Unknown && is_admitted {
                self.undecided.push_back(judged);
            }
            consequence
        };
        answers.iter().map(try_one).collect()
    }
}

/// For what no `answer` event can settle: what to do instead.
pub fn remedy(database: &Database, need: &engine::Need) -> Option<String> {
    let (question, key) = match &need.wanted {
        Wanted::Answer { question, key } => (*question, key),
        Wanted::Repair(span) => {
            let files = &database.program().files;
            return Some(format!(
                "`{}` met {}; guard it, or correct the value",
                files.excerpt(*span),
                need.cause
            ));
        }
    };
    let (measured, log) = (database.measured(), database.log());
    let name = |at: usize| log.text(key[at].symbol());
    Some(match (database.host.built_ins[question]?, measured.claim(key[0].symbol())) {
        (BuiltIn::Outcome, _) if measured.request(key[0].symbol()).is_none() => {
            format!("log the request `{}` and its receipt", name(0))
        }
        (BuiltIn::Outcome, _) => format!("log the receipt of the request `{}`", name(0)),
        (BuiltIn::IsCurrent, _) if measured.source(key[0].symbol(), key[1].symbol()).is_some() => {
            format!("give each revision of `{}` an `at` of its own, so that one is the latest", name(0))
        }
        (BuiltIn::IsCurrent, _) => absent_source(database, name(0), name(1)),
        (BuiltIn::QuoteMatch, Some(claim)) => match measured.source(claim.source, claim.revision) {
            Some(source) if claim.caveat.is_some() && source.text.is_ok() => {
                format!(
                    "give the document of `{}` with `--sources`, or say where it is under `[source]` in a `--map`",
                    log.text(source.id)
                )
            }
            Some(source) => {
                let is_doubt = |cause: Cause| {
                    measured.position(claim.id).and_then(|at| measured.unread(at, false))
                        == Some(cause.name())
                };
                let unread = || match is_doubt(Cause::DoubtfulText) {
                    true => Some("a reader may not see the passage, or may see another".to_owned()),
                    false => log.map_of(source).unread().first().map(ToString::to_string),
                };
                let cause = source.text.as_ref().err().cloned().or_else(unread);
                let cause = cause.unwrap_or_else(|| "a glyph in the passage does not say what it is".into());
                format!("supply the text of `{}`: {cause}", log.text(source.id))
            }
            None => absent_source(database, log.text(claim.source), log.text(claim.revision)),
        },
        (_, Some(claim)) => format!("log the current revision of `{}` with its text", log.text(claim.source)),
        (_, None) => format!("the rules ask about `{}`, which is no claim", name(0)),
    })
}

fn absent_source(database: &Database, source: &str, revision: &str) -> String {
    let is_known = database.log().sources.iter().any(|known| database.log().text(known.id) == source);
    match (source, revision) {
        ("", _) => "give the claim a `source`".to_owned(),
        (_, "") if is_known => format!("give the claim a `revision`, since `{source}` has several"),
        (_, "") => format!("log the source `{source}`"),
        _ => format!("log the revision `{revision}` of the source `{source}`"),
    }
}
