//! A program with the rows evaluated so far.

use std::sync::Arc;

use super::fixpoint::evaluate_stratum;
use super::limits::{EvalError, Limits};
use super::needs::Need;
use super::table::Table;
use crate::check::{Kind, Program, RelationId};
use crate::symbols::Symbols;
use crate::value::Value;

/// A question's answer, or the cause for which it is open.
pub type Answer = Result<Value, &'static str>;

/// All that the engine gets from outside the rules.
pub trait Host: Send + Sync {
    /// The rows of an input. Asked for at most once, after all that the input reads is complete.
    fn rows(&self, relation: RelationId, model: &Model) -> Option<Arc<Table>>;

    /// Called before the first [`answer`](Self::answer) to a question, and outside any thread pool.
    fn prepare(&self, question: RelationId);

    fn answer(&self, question: RelationId, key: &[Value]) -> Answer;

    /// What would settle a row of an input that is only possible.
    fn needs(&self, _row: &[Value]) -> &[Need] {
        &[]
    }

    /// Whether a column may be blank while its value is not known. Where it may not, the run stops.
    fn allows_blank(&self, _model: &Model, _relation: RelationId, _column: usize) -> bool {
        true
    }
}

/// Cheap to clone: complete tables are shared.
#[derive(Clone)]
pub struct Model {
    pub program: Arc<Program>,
    pub symbols: Arc<Symbols>,
    pub(super) host: Arc<dyn Host>,
    pub(super) limits: Limits,
    pub(super) tables: Vec<Arc<Table>>,
    pub(super) given_rows: usize,
    pub(super) derived_rows: usize,
    pub(super) derived_bytes: usize,
    is_complete: Vec<bool>,
    /// By relation: whether it was complete in the model that this one [goes on from](Self::continued).
    is_shared: Vec<bool>,
}

impl Model {
    pub fn new(program: Arc<Program>, symbols: Arc<Symbols>, host: Arc<dyn Host>, limits: Limits) -> Self {
        let count = program.relations.len();
        let (none, unshared) = (Arc::new(Table::new(0)), vec![false; count]);
        Self {
            program,
            symbols,
            host,
            limits,
            tables: vec![none; count],
            given_rows: 0,
            derived_rows: 0,
            derived_bytes: 0,
            is_complete: unshared.clone(),
            is_shared: unshared,
        }
    }

    /// One of many models that go on from this one. `symbols` must have grown from a clone of its own, and
    /// `host` must agree on all that is evaluated so far.
    pub fn continued(&self, symbols: Arc<Symbols>, host: Arc<dyn Host>, limits: Limits) -> Self {
        Self { symbols, host, limits, is_shared: self.is_complete.clone(), ..self.clone() }
    }

    /// Whether a table serves one evaluation after another, so that an index on it will pay off.
    pub(super) fn is_shared(&self, relation: RelationId) -> bool {
        self.is_shared[relation]
    }

    /// Evaluates `goals` and what they depend on, and nothing else.
    pub fn evaluate(&mut self, goals: &[RelationId]) -> Result<(), EvalError> {
        let program = Arc::clone(&self.program);
        let is_needed = program.needed_by(goals);
        for stratum in &program.strata {
            if !is_needed[stratum[0]] || self.is_complete[stratum[0]] {
                continue;
            }
            for &id in stratum {
                let relation = &program.relations[id];
                let given = match relation.kind {
                    Kind::Input | Kind::Answered(_) => self.host.rows(id, self),
                    Kind::Derived => None,
                    Kind::Question => {
                        self.host.prepare(id);
                        None
                    }
                };
                self.tables[id] = given.unwrap_or_else(|| Arc::new(Table::new(relation.columns.len())));
                self.given_rows += self.tables[id].len();
            }
            // A test is alone in its stratum, and runs where it is called.
            if !program.relations[stratum[0]].is_test() {
                evaluate_stratum(self, &program, stratum)?;
            }
            stratum.iter().for_each(|&relation| self.is_complete[relation] = true);
        }
        Ok(())
    }

    /// This model under another host, which differs only in the rows or answers of `changed`.
    pub fn with_host(&self, host: Arc<dyn Host>, changed: &[RelationId]) -> Self {
        let mut model = Self { host, ..self.clone() };
        for stratum in &self.program.strata {
            let is_outdated = |&relation: &RelationId| {
                let reads = &self.program.relations[relation].reads;
                changed.contains(&relation) || reads.iter().any(|&read| !model.is_complete[read])
            };
            if stratum.iter().any(is_outdated) {
                for &relation in stratum.iter().filter(|&&relation| self.is_complete[relation]) {
                    model.is_complete[relation] = false;
                    model.derived_rows = model.derived_rows.saturating_sub(self.tables[relation].len());
                    model.derived_bytes = model.derived_bytes.saturating_sub(self.tables[relation].bytes());
                }
            }
        }
        model
    }

    /// Takes these rows as all that a relation has. The rest of its stratum must be complete, or adopted too.
    pub fn adopt(&mut self, relation: RelationId, rows: Table) {
        (self.tables[relation], self.is_complete[relation]) = (Arc::new(rows), true);
    }

    /// The rows of a relation that has been evaluated.
    #[inline]
    pub fn table(&self, relation: RelationId) -> &Table {
        &self.tables[relation]
    }

    pub(super) fn max_bytes(&self) -> usize {
        self.limits.max_bytes(self.given_rows, self.symbols.early_bytes())
    }

    /// How much more memory rules may take.
    pub(super) fn bytes_left(&self) -> usize {
        self.max_bytes().saturating_sub(self.derived_bytes + self.symbols.late_bytes())
    }

    pub fn answer(&self, question: RelationId, key: &[Value]) -> Answer {
        self.host.answer(question, key)
    }
}
