//! Describes the open questions for the scripts, under the ids that `answer` knows.

use deciding::review::{OpenQuestion, QuestionKey};
use deciding::verdicts::Database;
use serde::Serialize;

use crate::claims::Claim;
use crate::pool::{Text, Texts};

#[derive(Serialize)]
pub struct Question {
    id: String,
    words: Text,
    allowed: Vec<Text>,
    cause: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Vec<Text>>,
    /// How many claims need it, and the places of those that the page holds.
    settles: usize,
    claims: Vec<usize>,
    /// The place of the claim that it speaks of.
    about: Option<usize>,
}

pub fn describe(
    database: &Database,
    asked: &[&OpenQuestion],
    claims: &[Claim],
    texts: &mut Texts,
) -> Vec<Question> {
    let place = |position: usize| claims.binary_search_by_key(&position, |claim| claim.position).ok();
    let of_question = |open: &OpenQuestion| Question {
        cause: open.cause,
        settles: open.claims.len(),
        claims: open.claims.iter().copied().filter_map(place).collect(),
        about: open.own_claim(database).and_then(place),
        ..Question::of(&open.question, database, texts)
    };
    asked.iter().copied().map(of_question).collect()
}

impl Question {
    /// One that no claim waits for.
    pub fn of(question: &QuestionKey, database: &Database, texts: &mut Texts) -> Self {
        Self {
            id: question.id(database),
            words: texts.add(&question.words(database)),
            allowed: question
                .declared(database)
                .answers()
                .iter()
                .map(|answer| texts.add_whole(answer))
                .collect(),
            cause: "unanswered",
            said: said(question, database, texts),
            settles: 0,
            claims: Vec::new(),
            about: None,
        }
    }
}

/// Who gave each answer that stands, the answer and the reason.
pub fn said(question: &QuestionKey, database: &Database, texts: &mut Texts) -> Vec<Vec<Text>> {
    let (log, standing) = (database.log(), question.standing(database).into_iter());
    standing
        .map(|one| texts.add_all([log.text(one.by), &one.answer.plain(&log.symbols), log.text(one.reason)]))
        .collect()
}
