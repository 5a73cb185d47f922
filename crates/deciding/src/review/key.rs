//! One question with its key: its id, its words, and the event that answers it.

use std::borrow::Cow;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use datalog::check::{Relation, RelationId};
use datalog::value::Value;
use sha2::{Digest, Sha256};

use crate::files::Json;
use crate::log::Claim;
use crate::policy::{Standard, is_of_packs};
use crate::template::fill;
use crate::verdicts::{Database, Standing};

/// It means something only beside the database that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuestionKey {
    pub relation: RelationId,
    pub key: Arc<[Value]>,
}

/// An answer, who gave it and when.
pub struct Given<'a> {
    pub answer: &'a str,
    pub by: &'a str,
    pub at: &'a str,
    pub reason: &'a str,
}

impl QuestionKey {
    pub fn declared<'a>(&self, database: &'a Database) -> &'a Relation {
        &database.program().relations[self.relation]
    }

    /// It depends on the name and the key alone. No spreadsheet takes it for a number, a date or a formula.
    pub fn id(&self, database: &Database) -> String {
        let named = Json::List(vec![self.declared(database).name.as_str().into(), self.key_object(database)]);
        format!("q_{}", HEXLOWER.encode(&Sha256::digest(format!("{named:#}"))[..12]))
    }

    /// The name and text of each column of the key.
    pub fn cells<'a>(&self, database: &'a Database) -> Vec<(&'a str, Cow<'a, str>)> {
        let texts = self.key.iter().map(|value| value.plain(&database.model.symbols));
        self.declared(database).column_names().zip(texts).collect()
    }

    pub fn key_object<'a>(&self, database: &'a Database) -> Json<'a> {
        Json::object(self.cells(database).into_iter().map(|(name, text)| (name, Json::Text(text))))
    }

    /// Its `asks` clause with the key filled in; or else the comment above it, or its name, and the key.
    pub fn words(&self, database: &Database) -> String {
        let (declared, mut cells) = (self.declared(database), self.cells(database));
        if let Some(template) = declared.clause("asks") {
            // To the packs, a value that was looked for is its own quote.
            if let [_, _, ("value", value), ("quote", quote), ..] = &mut cells[..]
                && quote.is_empty()
                && is_of_packs(declared, database.program())
            {
                quote.clone_from(value);
            }
            return fill(template, &cells);
        }
        let files = &database.program().files;
        let line_start =
            files.of(declared.span).text[..declared.span.start].rfind('\n').map_or(0, |at| at + 1);
        let comment = files.comment_above(datalog::syntax::Span { start: line_start, ..declared.span });
        let words = comment.unwrap_or_else(|| format!("{}?", declared.name.replace('_', " ")));
        let key: Vec<String> = cells.iter().map(|(name, text)| format!("{name}: {text}")).collect();
        if key.is_empty() { words } else { format!("{words} ({})", key.join(", ")) }
    }

    /// The standard policy's review of a claim, if the rules have that question.
    pub fn review_of(claim: &Claim, database: &Database) -> Option<Self> {
        Self::about(claim, Standard::Review.find(database.program())?, database)
    }

    /// `None` if the question's key has a column that no claim has.
    pub fn about(claim: &Claim, relation: RelationId, database: &Database) -> Option<Self> {
        let columns = database.program().relations[relation].key().iter();
        let key = columns.map(|column| Some(claim.cell(&column.name)?.into())).collect::<Option<_>>()?;
        Some(Self { relation, key })
    }

    /// The answers that stand, by the names of those who gave them.
    pub fn standing<'a>(&self, database: &'a Database) -> Vec<&'a Standing> {
        let mut standing = Vec::from_iter(database.host.answers.standing(self.relation, &self.key));
        standing.sort_by_key(|one| (database.log().text(one.by), one.at));
        standing
    }

    pub fn answer_event(&self, database: &Database, given: &Given) -> Json<'static> {
        Json::object([
            ("type", "answer".into()),
            ("question", self.declared(database).name.as_str().into()),
            ("key", self.key_object(database)),
            ("answer", given.answer.into()),
            ("by", given.by.into()),
            ("at", given.at.into()),
            ("reason", Some(given.reason).filter(|reason| !reason.is_empty()).into()),
        ])
        .owned()
    }
}
