//! The rows of one relation.

use std::borrow::Cow;
use std::ops::Range;

use datalog::check::{Kind, Relation, RelationId, Type};
use datalog::engine::Table;
use datalog::value::Value;
use rayon::prelude::*;
use words::nearest;

use super::Database;
use crate::{Error, ErrorKind};

/// The rows of a relation, sorted, with each cell as a table would hold it.
pub struct Rows {
    database: Database,
    relation: RelationId,
    /// A question has no table of its own. This has its rows, and how many of them are certain.
    answers: Option<(Table, usize)>,
}

impl Database {
    /// [`crate::Evaluation::query`], without judging any claim that the relation does not depend on.
    pub fn query(&self, relation: &str) -> Result<Rows, Error> {
        let (mut database, relation) = (self.clone(), self.relation(relation)?);
        database.evaluate(&[relation])?;
        let is_question = self.program().relations[relation].kind == Kind::Question;
        Ok(Rows { answers: is_question.then(|| database.question_rows(relation)), database, relation })
    }

    /// The relation that a person means by `name`.
    #[doc(hidden)]
    pub fn relation(&self, name: &str) -> Result<RelationId, Error> {
        let message = match self.program().find(name) {
            Some(id) if !self.program().relations[id].is_test() => return Ok(id),
            Some(_) => {
                format!("`{name}` is a test, which keeps no rows; `explain` tries it on values that you give")
            }
            None => {
                let hint =
                    nearest(name, self.program().names()).map(|near| format!("; did you mean `{near}`?"));
                format!("there is no relation `{name}`{}", hint.unwrap_or_default())
            }
        };
        Err(Error::new(ErrorKind::NotFound, message))
    }

    /// A row for each key that the log speaks of, those with an answer first, and how many those are.
    #[doc(hidden)]
    pub fn question_rows(&self, question: RelationId) -> (Table, usize) {
        let (model, relation) = (&self.model, &self.program().relations[question]);
        let (mut table, mut open) = (Table::new(relation.columns.len()), Vec::new());
        for key in self.keys(question) {
            match model.answer(question, &key) {
                Ok(answer) => _ = table.insert(&[key, vec![answer]].concat()),
                Err(_) => open.push(key),
            }
        }
        let certain = table.len();
        for answer in relation.answers().iter().map(|answer| Value::text(answer, &model.symbols)) {
            open.iter().for_each(|key| _ = table.insert(&[key.as_slice(), &[answer]].concat()));
        }
        (table, certain)
    }
}

impl Rows {
    /// Each column's name and type: `text`, `int`, `decimal` or `time`.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &'static str)> {
        self.declared().columns.iter().map(|column| {
            let ty = match column.ty {
                Type::Text | Type::OneOf(_) | Type::Pattern => "text",
                Type::Int => "int",
                Type::Decimal => "decimal",
                Type::Time => "time",
            };
            (column.name.as_str(), ty)
        })
    }

    /// The rows that hold, whatever the open questions' answers.
    pub fn certain(&self) -> impl ExactSizeIterator<Item = Vec<Cow<'_, str>>> {
        self.sorted(0..self.certain_count())
    }

    /// The rows that hold under some answers only.
    pub fn possible(&self) -> impl ExactSizeIterator<Item = Vec<Cow<'_, str>>> {
        self.sorted(self.certain_count()..self.table().len())
    }

    /// How many rows are certain. It sorts nothing.
    pub fn certain_count(&self) -> usize {
        self.answers.as_ref().map_or(self.table().certain_len(), |&(_, certain)| certain)
    }

    /// How many rows are only possible.
    pub fn possible_count(&self) -> usize {
        self.table().len() - self.certain_count()
    }

    fn declared(&self) -> &Relation {
        &self.database.program().relations[self.relation]
    }

    fn table(&self) -> &Table {
        self.answers.as_ref().map_or(self.database.model.table(self.relation), |(table, _)| table)
    }

    fn sorted(&self, rows: Range<usize>) -> impl ExactSizeIterator<Item = Vec<Cow<'_, str>>> {
        let (table, symbols) = (self.table(), &*self.database.model.symbols);
        let mut rows: Vec<&[Value]> = rows.map(|row| table.row(row)).collect();
        rows.par_sort_unstable_by(|a, b| Value::compare_rows(a, b, symbols));
        rows.into_iter().map(move |row| row.iter().map(|value| value.plain(symbols)).collect())
    }
}
