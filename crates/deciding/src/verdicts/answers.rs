//! Fits a log's answers to a program's questions, and works out which of them stand.

use std::sync::Arc;

use datalog::check::{Kind, Program, RelationId};
use datalog::engine::{Answer, Table};
use datalog::symbols::{Sym, Symbols};
use datalog::value::Value;
use hashbrown::HashMap;
use jiff::Timestamp;
use words::{listed, nearest, shortened};

use super::citing::{Cited, Doubt};
use crate::log::{self, BadLine, Log, LogLine};

/// The answers on record, by question and then by key.
#[derive(Clone, Debug)]
pub struct Answers(Vec<HashMap<Arc<[Value]>, Said>>);

/// What was said to one key.
#[derive(Clone, Debug, Default)]
struct Said {
    standing: Vec<Standing>,
    /// Those that the request which they cite does not bear out. They settle nothing, but since one may be
    /// a rejection, they are possible rows of `answered` until another answer stands.
    doubted: Vec<(Standing, Doubt)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub answer: Value,
    pub by: Sym,
    pub reason: Sym,
    pub at: Option<Timestamp>,
    /// `None` for an answer that the log does not hold.
    pub place: Option<LogLine>,
}

impl Answers {
    /// An answer that fits no question is a bad line: it might have been a rejection.
    pub fn fit(log: &Log, program: &Program) -> (Self, Vec<BadLine>) {
        let mut answers = Self(vec![HashMap::new(); program.relations.len()]);
        let (cited, mut bad_lines) = (Cited::in_log(log, program), Vec::new());
        for given @ &log::Answer { by, reason, at, place, .. } in &log.answers {
            match fit(given, program, &log.symbols) {
                Ok((question, key, answer)) => {
                    let doubt = cited.doubt(given, question, &key);
                    let said = answers.0[question].entry(key).or_default();
                    let one = Standing { answer, by, reason, at, place: Some(place) };
                    match doubt {
                        None => said.standing.push(one),
                        Some(doubt) => said.doubted.push((one, doubt)),
                    }
                }
                Err(cause) => bad_lines.push(BadLine { place, cause }),
            }
        }
        answers.0.iter_mut().flat_map(HashMap::values_mut).for_each(|said| keep_latest(&mut said.standing));
        (answers, bad_lines)
    }

    pub fn standing(&self, question: RelationId, key: &[Value]) -> &[Standing] {
        self.0[question].get(key).map_or(&[], |said| &said.standing)
    }

    /// The standing answers, or else the doubted ones.
    pub fn on_record(&self, question: RelationId, key: &[Value]) -> impl Iterator<Item = &Standing> {
        self.0[question].get(key).into_iter().flat_map(Said::on_record)
    }

    pub fn answer(&self, question: RelationId, key: &[Value]) -> Answer {
        let said = self.0[question].get(key).ok_or("unanswered")?;
        match said.standing.as_slice() {
            [] => Err(said.doubted.first().map_or("unanswered", |(_, doubt)| doubt.cause)),
            [first, rest @ ..] if rest.iter().all(|other| other.answer == first.answer) => Ok(first.answer),
            _ => Err("conflict"),
        }
    }

    /// Each key of a question that somebody answered.
    pub fn keys(&self, question: RelationId) -> impl Iterator<Item = &[Value]> {
        self.0[question].keys().map(AsRef::as_ref)
    }

    /// The answers that do not count, in no order.
    pub fn doubted(&self) -> impl Iterator<Item = &(Standing, Doubt)> {
        self.0.iter().flat_map(HashMap::values).flat_map(|said| &said.doubted)
    }

    /// The rows of `answered`, in an order that no hash changes.
    pub fn rows(&self, question: RelationId, arity: usize, symbols: &Symbols) -> Table {
        let mut rows: Vec<(Vec<Value>, bool)> = Vec::new();
        for (key, said) in &self.0[question] {
            let row = |one: &Standing| [key.as_ref(), &one.columns(symbols)].concat();
            rows.extend(said.on_record().map(|one| (row(one), !said.standing.is_empty())));
        }
        rows.sort_by(|a, b| Value::compare_rows(&a.0, &b.0, symbols));
        Table::of_rows(arity, rows.iter().map(|(row, is_certain)| (row.as_slice(), *is_certain)))
    }

    /// Takes one more answer, as if the log held it.
    pub fn add(&mut self, question: RelationId, key: Arc<[Value]>, one: Standing) {
        let standing = &mut self.0[question].entry(key).or_default().standing;
        standing.push(one);
        keep_latest(standing);
    }

    /// Has everybody give `answer` to `key`.
    pub fn agree(&mut self, question: RelationId, key: Arc<[Value]>, answer: Value) {
        let standing = &mut self.0[question].entry(key).or_default().standing;
        standing.iter_mut().for_each(|earlier| earlier.answer = answer);
        if standing.is_empty() {
            standing.push(Standing { answer, by: Sym::EMPTY, reason: Sym::EMPTY, at: None, place: None });
        }
    }
}

impl Said {
    fn on_record(&self) -> impl Iterator<Item = &Standing> {
        let doubted = self.doubted.iter().map(|(one, _)| one).filter(|_| self.standing.is_empty());
        self.standing.iter().chain(doubted)
    }
}

impl Standing {
    /// `answer`, `by` and `at`.
    pub fn columns(&self, symbols: &Symbols) -> [Value; 3] {
        let at = self.at.map(|at| at.to_string()).unwrap_or_default();
        [self.answer, self.by.into(), Value::text(&at, symbols)]
    }
}

/// Of one `by`'s dated answers only the latest stand. Undated ones have no order, so all of them do.
fn keep_latest(answers: &mut Vec<Standing>) {
    if answers.len() > 1 {
        let mut latest: HashMap<Sym, Option<Timestamp>> = HashMap::new();
        for answer in answers.iter() {
            let known = latest.entry(answer.by).or_default();
            *known = answer.at.max(*known);
        }
        answers.retain(|answer| answer.at.is_none() || answer.at == latest[&answer.by]);
    }
}

fn fit(
    given: &log::Answer,
    program: &Program,
    symbols: &Symbols,
) -> Result<(RelationId, Arc<[Value]>, Value), String> {
    let cells: Vec<_> =
        given.key.iter().map(|&(name, value)| (symbols.text(name), symbols.text(value))).collect();
    let (id, key) = fit_key(symbols.text(given.question), &cells, program, symbols)?;
    let question = &program.relations[id];
    let answer = question.columns[key.len()].ty.read(symbols.text(given.answer), symbols);
    Ok((id, key, answer.map_err(|cause| format!("as an answer to `{}`, {cause}", question.name))?))
}

/// The question of this name, and the key that has these cells by column name.
pub fn fit_key(
    question: &str,
    cells: &[(&str, &str)],
    program: &Program,
    symbols: &Symbols,
) -> Result<(RelationId, Arc<[Value]>), String> {
    let id = question_named(question, program)?;
    let question = &program.relations[id];
    let columns = || listed(question.key().iter().map(|column| &column.name));
    let names = || cells.iter().map(|&(name, _)| name);
    if let Some(stray) = names().find(|name| !question.key().iter().any(|column| column.name == *name)) {
        return Err(format!(
            "the key of `{}` has no `{}`; it has {}",
            question.name,
            shortened(stray, 60),
            columns()
        ));
    }
    let mut key = Vec::new();
    for column in question.key() {
        let mut values = cells.iter().filter(|&&(name, _)| name == column.name);
        let (Some(&(_, value)), None) = (values.next(), values.next()) else {
            return Err(format!(
                "the key needs one `{}`; that of `{}` has {}",
                column.name,
                question.name,
                columns()
            ));
        };
        let value = column.ty.read(value, symbols);
        key.push(value.map_err(|cause| format!("in the key's `{}`, {cause}", column.name))?);
    }
    Ok((id, key.into()))
}

fn question_named(name: &str, program: &Program) -> Result<RelationId, String> {
    let is_question = |id: &RelationId| program.relations[*id].kind == Kind::Question;
    match program.find(name).filter(is_question) {
        Some(id) if program.relations[id].is_built_in => {
            Err(format!("`{name}` is measured, so a log cannot answer it"))
        }
        Some(id) => Ok(id),
        None => {
            let questions = program.names().filter(|name| program.find(name).filter(is_question).is_some());
            let hint =
                nearest(name, questions).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            Err(format!("the rules declare no question `{}`{hint}", shortened(name, 60)))
        }
    }
}
