//! What became of some answers, and what they leave open.

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::check::RelationId;
use datalog::symbols::Sym;
use hashbrown::HashMap;
use jiff::Timestamp;
use words::{counted, shortened};

use super::key::QuestionKey;
use super::open::{RIVAL_APPROVED, open_questions};
use crate::log::Claim;
use crate::verdicts::{Answers, Database, Standing};
use crate::{Error, Evaluation, Status};

const MOST_WARNINGS: usize = 20;

/// What became of some answers.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Recorded {
    /// A `claim` event for each new correction and an `answer` event for each new answer, as JSON Lines.
    /// Without a ledger, they are yours to keep.
    pub events: String,
    /// How many answers are new. A correction brings two.
    pub new: usize,
    /// How many answers the same person had given already.
    pub repeated: usize,
    /// How many corrections are new.
    pub corrections: usize,
    /// What the events hold.
    pub(super) claims: Vec<Claim>,
    pub(super) answers: Vec<(QuestionKey, Standing)>,
    /// With the row that gave each: all questions, all corrections, and the dates in the future that gave way.
    pub(super) answered: Vec<(String, QuestionKey)>,
    pub(super) corrected: Vec<(String, Sym)>,
    pub(super) misdated: Vec<(String, Timestamp)>,
}

pub fn with_recorded(evaluation: &Evaluation, recorded: &Recorded) -> Result<Evaluation, Error> {
    evaluation
        .database()
        .amended(&recorded.claims, &recorded.questions(), |answers| recorded.add_to(answers))?
        .judge()
}

impl Recorded {
    pub(super) fn questions(&self) -> Vec<RelationId> {
        BTreeSet::from_iter(self.answers.iter().map(|(question, _)| question.relation)).into_iter().collect()
    }

    pub(super) fn add_to(&self, answers: &mut Answers) {
        self.answers
            .iter()
            .for_each(|(question, said)| answers.add(question.relation, Arc::clone(&question.key), *said));
    }

    /// What the person should hear of, such as a question that stays open or a correction that is refused.
    /// `after` is what [`Evaluation::with_recorded`] gave for these answers.
    pub fn warnings(&self, after: &Evaluation) -> Result<Vec<String>, Error> {
        let causes: HashMap<_, _> =
            open_questions(after)?.into_iter().map(|open| (open.question, open.cause)).collect();
        let misdated = self.misdated.iter().map(|(row, at)| {
            format!(
                "{row}: your earlier answer is dated {at}, in the future; the new one is dated just after it"
            )
        });
        let open = self.answered.iter().filter_map(|(row, question)| {
            let why = match *causes.get(question)? {
                RIVAL_APPROVED => "a rival is approved too, and one of them must be rejected".to_owned(),
                _ => format!("the answers differ: {}", who_said(question, after.database())),
            };
            Some(format!("{row}: the question stays open, since {why}"))
        });
        let unaccepted = self.corrected.iter().filter_map(|(row, id)| {
            let verdict = after.verdict(after.log().text(*id)).filter(|it| it.status != Status::Accepted)?;
            let needs =
                verdict.needs.iter().map(|need| need.question).take(1).filter(|_| verdict.holds.is_empty());
            let why =
                Vec::from_iter(verdict.reasons.iter().chain(&verdict.holds).copied().chain(needs)).join(", ");
            let (value, id, status) = (shortened(verdict.value, 60), verdict.claim, verdict.status);
            Some(format!("{row}: the correction `{value}`, which is the claim `{id}`, is {status}: {why}"))
        });
        let mut all = unaccepted.chain(misdated).chain(open);
        let mut warnings: Vec<String> = all.by_ref().take(MOST_WARNINGS).collect();
        warnings.extend(Some(all.count()).filter(|&more| more > 0).map(|more| counted(more, "more warning")));
        Ok(warnings)
    }
}

fn who_said(question: &QuestionKey, database: &Database) -> String {
    let said = |one: &Standing| {
        let (by, answer) = (database.log().text(one.by), one.answer.plain(&database.model.symbols));
        let undated = if one.at.is_none() { " without a date" } else { "" };
        format!("{} said `{answer}`{undated}", shortened(by, 60))
    };
    question.standing(database).into_iter().map(said).collect::<Vec<_>>().join(", ")
}
