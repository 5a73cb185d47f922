//! An open question, as it is put to a person.

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::value::Value;
use serde::Serialize;
use words::{listed, on_one_line, shortened};

use super::key::QuestionKey;
use super::open::{OpenQuestion, open_questions};
use crate::measure::pieces::ends_of;
use crate::verdicts::as_object;
use crate::verdicts::passage::Passage;
use crate::{Error, Evaluation};

/// A question that holds claims or calls back.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// It depends on the name and the key alone, so it is the same in every run.
    pub id: String,
    /// The name that the rules declare, such as `review`.
    pub name: String,
    /// The name and value of each column of its key.
    #[serde(serialize_with = "as_object")]
    pub key: Vec<(String, String)>,
    /// The question in words.
    pub words: String,
    /// The answers that it allows.
    pub allowed: Vec<String>,
    /// Why it is open, such as `unanswered`, `conflict` or `tool_failed`.
    pub cause: &'static str,
    /// The ids of the claims that need it. There are none if only a call does.
    pub claims: Vec<String>,
    /// What holds those claims back, or may, such as `does_not_add_up`.
    pub holds: Vec<String>,
    /// The place in the source that it is about.
    pub passage: Option<Excerpt>,
    #[serde(skip)]
    asked: QuestionKey,
}

/// A quote as its source has it, with the words around it. Each part is on one line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The words before it, which start with `…` unless the source does.
    pub before: String,
    /// The source's own text. Past 2,000 characters, `[…]` stands for its middle.
    pub text: String,
    /// The words after it.
    pub after: String,
    /// Whether the quote is not in the source, and this only comes nearest.
    pub is_near_miss: bool,
    /// The name of the source's file, if it came from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// The page on which it starts, if the source has pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
}

pub fn questions(evaluation: &Evaluation) -> Result<Vec<Question>, Error> {
    Ok(open_questions(evaluation)?.iter().map(|open| Question::of(open, evaluation)).collect())
}

pub fn supposing(evaluation: &Evaluation, question: &Question, answer: &str) -> Result<Evaluation, Error> {
    let (database, QuestionKey { relation, key }) = (evaluation.database(), &question.asked);
    if !question.allowed.iter().any(|allowed| allowed == answer) {
        return Err(Error::input(unlisted(answer, &question.allowed)));
    }
    database.supposing(*relation, Arc::clone(key), Value::text(answer, &database.model.symbols))?.judge()
}

pub fn unlisted(answer: &str, allowed: &[String]) -> String {
    format!("`{}` is not one of {}", shortened(answer, 40), listed(allowed))
}

impl Question {
    fn of(open: &OpenQuestion, evaluation: &Evaluation) -> Self {
        let (asked, database, log) = (open.question.clone(), evaluation.database(), evaluation.log());
        let holds = BTreeSet::from_iter(open.claims.iter().flat_map(|&claim| evaluation.holds(claim)));
        let declared = asked.declared(database);
        Self {
            id: asked.id(database),
            name: declared.name.clone(),
            key: asked.cells(database).into_iter().map(|(name, text)| (name.into(), text.into())).collect(),
            words: asked.words(database),
            allowed: declared.answers().to_vec(),
            cause: open.cause,
            claims: open.claims.iter().map(|&claim| log.text(log.claims[claim].id).to_owned()).collect(),
            holds: holds.into_iter().map(str::to_owned).collect(),
            passage: open.passage(database).map(|passage| Excerpt::of(&passage)),
            asked,
        }
    }
}

impl Excerpt {
    fn of(passage: &Passage) -> Self {
        let [start, end] = <[bool; 2]>::from(passage.is_cut).map(|is_cut| if is_cut { "…" } else { "" });
        // The marks keep the spaces next to the quote.
        let mut before = on_one_line(&format!("{start}{}«", passage.before));
        let mut after = on_one_line(&format!("»{}{end}", passage.after));
        let ends = ends_of(passage.text).map(|ends| ends.join(" […] "));
        let text = on_one_line(ends.as_deref().unwrap_or(passage.text));
        _ = (before.pop(), after.remove(0));
        Self {
            before,
            text,
            after,
            document: passage.document.map(str::to_owned),
            page: passage.page,
            is_near_miss: !passage.diff.is_empty(),
        }
    }

    /// The three parts as a sheet shows them, with the quote between `«` and `»`.
    pub fn marked(&self) -> [String; 3] {
        let label = if self.is_near_miss { "(the quote is not in the source; this is nearest) " } else { "" };
        [format!("{label}{}«", self.before), self.text.clone(), format!("»{}", self.after)]
    }
}
