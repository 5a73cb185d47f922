//! A program with the rows evaluated so far.

use std::sync::Arc;

use super::fixpoint::evaluate_stratum;
use super::limits::{EvalError, Limits};
use super::needs::Need;
use super::planner::required_atoms;
use super::table::Table;
use crate::check::{Atom, Kind, Literal, Program, RelationId, Rule};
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
    /// By arity. Most relations stay empty, and share these.
    empty_tables: Arc<[Arc<Table>]>,
    /// The goals that it or a clone was given, each with its [`agenda`].
    agendas: Arc<boxcar::Vec<(Vec<RelationId>, Vec<RelationId>)>>,
}

impl Model {
    pub fn new(program: Arc<Program>, symbols: Arc<Symbols>, host: Arc<dyn Host>, limits: Limits) -> Self {
        let count = program.relations.len();
        let widest = program.relations.iter().map(|relation| relation.columns.len()).max().unwrap_or(0);
        let empty_tables: Arc<[_]> = (0..=widest).map(|arity| Arc::new(Table::new(arity))).collect();
        let (none, unshared) = (Arc::clone(&empty_tables[0]), vec![false; count]);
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
            empty_tables,
            agendas: Arc::default(),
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

    /// Evaluates `goals` and what they depend on, and nothing else. A helper is left out while no rule that reads it
    /// can fire, so a part of the rules whose table is empty costs nothing.
    pub fn evaluate(&mut self, goals: &[RelationId]) -> Result<(), EvalError> {
        let program = Arc::clone(&self.program);
        let agendas = Arc::clone(&self.agendas);
        let known = agendas.iter().find_map(|(at, (other, _))| (other == goals).then_some(at));
        let known = known.unwrap_or_else(|| agendas.push((goals.into(), agenda(&program, goals))));
        agendas[known].1.iter().try_for_each(|&relation| self.complete(&program, relation))
    }

    fn complete(&mut self, program: &Program, relation: RelationId) -> Result<(), EvalError> {
        if self.is_complete[relation] {
            return Ok(());
        }
        let stratum = program.stratum_of(relation);
        let mut may_grow = false;
        for &rule in stratum.iter().flat_map(|&id| &program.relations[id].rules) {
            may_grow |= self.complete_reads(program, &program.rules[rule], stratum)?;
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
            let arity = relation.columns.len();
            let empty =
                || if may_grow { Arc::new(Table::new(arity)) } else { Arc::clone(&self.empty_tables[arity]) };
            self.tables[id] = given.unwrap_or_else(empty);
            let facts = if relation.kind == Kind::Input { relation.rules.len() } else { 0 };
            self.given_rows += self.tables[id].len() + facts;
        }
        // A test is alone in its stratum, and runs where it is called.
        if may_grow && !program.relations[relation].is_test() {
            evaluate_stratum(self, program, stratum)?;
        }
        stratum.iter().for_each(|&relation| self.is_complete[relation] = true);
        Ok(())
    }

    /// Says whether the rule may fire, and stops at the first table that shows that it cannot.
    fn complete_reads(
        &mut self,
        program: &Program,
        rule: &Rule,
        stratum: &[RelationId],
    ) -> Result<bool, EvalError> {
        let is_below = |atom: &&Atom| !stratum.contains(&atom.relation);
        let mut required = required_atoms(&rule.body);
        required.sort_by_key(|atom| !self.is_complete[atom.relation]);
        for atom in required.into_iter().filter(is_below) {
            self.complete(program, atom.relation)?;
            if !self.table(atom.relation).may_match(&atom.terms) {
                return Ok(false);
            }
        }
        let mut reads = rule.body.iter().flat_map(Literal::atoms).filter(is_below);
        reads.try_for_each(|atom| self.complete(program, atom.relation)).map(|()| true)
    }

    /// Whether all that a condition reads has been evaluated.
    pub(super) fn can_try(&self, literal: &Literal) -> bool {
        literal.atoms().iter().all(|atom| self.is_complete[atom.relation])
    }

    /// This model under another host, which differs only in the rows or answers of `changed`.
    pub fn with_host(&self, host: Arc<dyn Host>, changed: &[RelationId]) -> Self {
        let (mut model, none) = (Self { host, ..self.clone() }, &self.empty_tables[0]);
        let mut is_outdated = vec![false; self.tables.len()];
        for stratum in &self.program.strata {
            let has_changed = |&relation: &RelationId| {
                changed.contains(&relation)
                    || self.program.relations[relation].reads.iter().any(|&read| is_outdated[read])
            };
            if stratum.iter().any(has_changed) {
                stratum.iter().for_each(|&relation| is_outdated[relation] = true);
                for &relation in stratum.iter().filter(|&&relation| self.is_complete[relation]) {
                    (model.is_complete[relation], model.tables[relation]) = (false, Arc::clone(none));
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

/// One relation of each stratum that must be completed for `goals`, in order.
fn agenda(program: &Program, goals: &[RelationId]) -> Vec<RelationId> {
    let is_needed = program.needed_by(goals);
    let is_wanted = |&id: &RelationId| is_needed[id] && (goals.contains(&id) || !program.is_helper(id));
    program.strata.iter().filter(|stratum| stratum.iter().any(is_wanted)).map(|stratum| stratum[0]).collect()
}
