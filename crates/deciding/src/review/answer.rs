//! What a person says, and the question that it fits.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use words::{counted, shortened};

use super::correction::{Correction, Corrections};
use super::key::QuestionKey;
use super::open::{earlier_questions, open_questions};
use super::question::unlisted;
use crate::verdicts::Database;
use crate::verdicts::judges::listed_answer;
use crate::{Error, Evaluation};

const MOST_FAULTS: usize = 20;

/// What somebody says to a [`Question`](super::Question).
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) id: String,
    /// The id or the path of the one claim that it is about, if it says so.
    pub(super) claim: String,
    /// Who gave it, if its sheet says so.
    pub(super) by: String,
    pub(super) answer: String,
    pub(super) reason: String,
    /// The right value and the right quote. Each is empty where the claim's own is right.
    pub(super) correction: [String; 2],
    /// The sheet and the line that it was read from.
    pub(super) row: Option<(String, u32)>,
}

/// A question, one of the answers that it allows, and how that was given.
pub struct Fitted<'a> {
    pub question: QuestionKey,
    pub answer: &'a str,
    pub given: &'a Answer,
}

impl Answer {
    /// An answer to the question with this id. Letter case is free, and so are spaces for underscores.
    pub fn new(question: impl Into<String>, answer: impl Into<String>) -> Self {
        let (claim, by, reason, correction, row) = Default::default();
        Self { id: question.into(), claim, by, answer: answer.into(), reason, correction, row }
    }

    /// The same answer, about the claim with this id or path. Where the question's id is empty, it is that claim's review.
    #[must_use]
    pub fn about(self, claim: impl Into<String>) -> Self {
        Self { claim: claim.into(), ..self }
    }

    /// The same answer, with a reason.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..self }
    }

    /// The same answer, with the right value and quote for the claim that it is about. Either may be empty,
    /// and so may the answer. The claim is rejected, and a claim of the person's own faces the evidence.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy, review::{Answer, Reviewer}};
    /// # let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// # let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    /// let answer = Answer::new(&evaluation.questions()?[0].id, "").corrected_to("Bern", "University of Bern");
    /// let recorded = Reviewer::named("ada")?.record(&evaluation, &[answer])?;
    ///
    /// let after = evaluation.with_recorded(&recorded)?;
    /// assert_eq!(after.summary().counts.origins["person"], 1);
    /// assert!(recorded.warnings(&after)?.is_empty());
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    #[must_use]
    pub fn corrected_to(self, value: impl Into<String>, quote: impl Into<String>) -> Self {
        Self { correction: [value.into(), quote.into()], ..self }
    }

    pub(super) fn corrects(&self) -> bool {
        self.correction.iter().any(|text| !text.is_empty())
    }

    pub(super) fn place(&self) -> String {
        let name = || if self.claim.is_empty() { &self.id } else { &self.claim }.clone();
        self.row.as_ref().map_or_else(name, |(sheet, line)| format!("{sheet}:{line}"))
    }
}

/// The answers and the corrections that `by` gives, in an order that no sorting of a sheet changes.
pub fn fit_all<'a>(
    answers: &[&'a Answer],
    by: &str,
    evaluation: &'a Evaluation,
) -> Result<(Vec<Fitted<'a>>, Vec<Correction<'a>>), Error> {
    let database = evaluation.database();
    let known = known_questions(answers, evaluation)?;
    let (mut fitted, mut corrections) = (BTreeMap::<String, Fitted>::new(), Corrections::by(by, database));
    let mut take = |given: &'a Answer| {
        let named = (!given.claim.is_empty()).then(|| evaluation.position(&given.claim)).flatten();
        let review = || QuestionKey::review_of(&evaluation.log().claims[named?], database);
        let question = &match given.id.is_empty() && !given.claim.is_empty() {
            true => review().ok_or("no claim that can be reviewed has this id or path")?,
            false => known.get(&given.id).ok_or_else(|| unknown(&given.id))?.clone(),
        };
        let is_said = !given.answer.is_empty() || !given.corrects();
        let said = is_said.then(|| fit(given, question, database)).transpose()?;
        let implied = if given.corrects() { corrections.add(given, question, named)? } else { Vec::new() };
        said.into_iter().chain(implied).try_for_each(|new| {
            let answer = new.answer;
            fitted.entry(new.question.id(database)).or_insert(new).admits(answer, given)
        })
    };
    let faults: Vec<String> = answers
        .iter()
        .filter_map(|&given| Some(format!("\n  {}: {}", given.place(), take(given).err()?)))
        .collect();
    if !faults.is_empty() {
        let (count, shown) =
            (counted(faults.len(), "bad row"), faults[..faults.len().min(MOST_FAULTS)].concat());
        return Err(Error::input(format!("nothing was recorded, because of {count}{shown}")));
    }
    for withdrawal in corrections.withdrawals(&Vec::from_iter(fitted.values())) {
        fitted.entry(withdrawal.question.id(database)).or_insert(withdrawal);
    }
    Ok((fitted.into_values().collect(), corrections.finish()))
}

/// By id: the open questions, and if `answers` need them, the others that can be answered.
pub fn known_questions(
    answers: &[&Answer],
    evaluation: &Evaluation,
) -> Result<HashMap<String, QuestionKey>, Error> {
    let with_id = |question: QuestionKey| (question.id(evaluation.database()), question);
    let mut known =
        HashMap::from_iter(open_questions(evaluation)?.into_iter().map(|open| with_id(open.question)));
    if answers.iter().any(|given| !known.contains_key(&given.id)) {
        known.extend(earlier_questions(evaluation.database()).into_iter().map(with_id));
    }
    Ok(known)
}

impl Fitted<'_> {
    /// Whether `other` may give `answer` to the same question.
    fn admits(&self, answer: &str, other: &Answer) -> Result<(), String> {
        match &self.given.row {
            _ if self.answer == answer => Ok(()),
            _ if std::ptr::eq(self.given, other) => {
                Err(format!("a correction rejects the claim, so it cannot be `{}` too", self.answer))
            }
            Some((_, line)) => Err(format!("line {line} answers `{}` to the same question", self.answer)),
            None => Err(format!("another answers `{}` to the same question", self.answer)),
        }
    }
}

fn unknown(id: &str) -> String {
    match id {
        "" => "the row has an answer but no `id`".to_owned(),
        id => {
            format!("no question has the id `{}`; are these the logs and rules of `ask`?", shortened(id, 40))
        }
    }
}

fn fit<'a>(given: &'a Answer, question: &QuestionKey, database: &'a Database) -> Result<Fitted<'a>, String> {
    let allowed = question.declared(database).answers();
    let answer = listed_answer(&given.answer, allowed).ok_or_else(|| unlisted(&given.answer, allowed))?;
    Ok(Fitted { question: question.clone(), answer, given })
}
