//! Describes the open questions for the scripts, under the ids that `answer` knows.

use serde::Serialize;

use super::claims::Claim;
use super::pool::{Text, Texts};
use crate::judge::Database;
use crate::review::OpenQuestion;

#[derive(Serialize)]
pub struct Question {
    id: String,
    words: Text,
    allowed: Vec<Text>,
    cause: &'static str,
    /// Who gave each answer that stands, the answer and the reason.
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
    let log = database.log();
    let place = |position: usize| claims.binary_search_by_key(&position, |claim| claim.position).ok();
    let of_question = |open: &OpenQuestion| Question {
        id: open.question.id(database),
        words: texts.add(&open.question.words(database)),
        allowed: open
            .question
            .declared(database)
            .answers()
            .iter()
            .map(|answer| texts.add_whole(answer))
            .collect(),
        cause: open.cause,
        said: (open.question.standing(database).iter())
            .map(|one| {
                texts.add_all([log.text(one.by), &one.answer.plain(&log.symbols), log.text(one.reason)])
            })
            .collect(),
        settles: open.claims.len(),
        claims: open.claims.iter().copied().filter_map(place).collect(),
        about: open.own_claim(database).and_then(place),
    };
    asked.iter().copied().map(of_question).collect()
}
