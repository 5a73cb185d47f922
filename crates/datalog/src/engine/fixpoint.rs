//! Evaluates one stratum, semi-naively.
//!
//! The life of a row: a rule derives it in some round. If it is certain, it joins its table at the end
//! of that round; if only possible, it waits until no round finds a certain row any more, so that no row
//! ever has to become surer. For one round it is *new*, and the recursive rules join only new rows with
//! the rest. After that it is *old*.

use std::sync::Arc;

use super::firing::{Derived, fire, out_of_memory, runaway};
use super::limits::{Budget, EvalError};
use super::model::Model;
use super::plan::{Goal, Part, Plan};
use super::planner::{self, Body};
use super::staged::Rows;
use crate::check::{Atom, Condition, Program, RelationId, Rule, RuleId, Term};
use crate::value::Value;

/// A rule, with one of its recursive conditions chosen to read only the new rows.
struct Variant<'p> {
    rule: RuleId,
    new: RelationId,
    body: Body<'p>,
    plan: Option<Plan<'p>>,
    budget: Budget,
}

struct Fixpoint<'a> {
    model: &'a mut Model,
    stratum: &'a [RelationId],
    marks: Vec<usize>,
    round: usize,
    /// Possible rows that wait for the certain ones; `None` once those are complete.
    waiting: Option<Vec<(RuleId, Rows)>>,
}

pub fn evaluate_stratum(
    model: &mut Model,
    program: &Program,
    stratum: &[RelationId],
) -> Result<(), EvalError> {
    let max_steps = model.limits.max_steps(model.given_rows);
    let mut fixpoint = Fixpoint { model, stratum, marks: Vec::new(), round: 0, waiting: Some(Vec::new()) };
    let mut variants = Vec::new();
    for &id in stratum.iter().flat_map(|&relation| &program.relations[relation].rules) {
        let rule = &program.rules[id];
        if let Some(row) = as_fact(rule) {
            fixpoint.append(id, &Rows::of(row.len(), 1, row))?;
            continue;
        }
        let recursive: Vec<(usize, RelationId)> = recursive_reads(rule, stratum).collect();
        if recursive.is_empty() && may_fire(fixpoint.model, rule) {
            let plan = bulk_plan(fixpoint.model, program, rule, planner::whole(&rule.body));
            let derived = fire(fixpoint.model, &[], id, &plan, &Budget::new(max_steps))?;
            let rows: usize = derived.iter().map(|slice| slice.certain.len()).sum();
            // Room for all at once spares a hash index its doublings.
            Arc::make_mut(&mut fixpoint.model.tables[rule.head]).reserve(rows);
            fixpoint.store(derived)?;
        }
        for (nth, &(position, new)) in recursive.iter().enumerate() {
            let mut body = planner::whole(&rule.body);
            body[position].1 = Part::New;
            recursive[..nth].iter().for_each(|&(earlier, _)| body[earlier].1 = Part::Old);
            variants.push(Variant { rule: id, new, body, plan: None, budget: Budget::new(max_steps) });
        }
    }
    fixpoint.saturate(program, &mut variants)?;
    fixpoint.admit_possible_rows()?;
    fixpoint.saturate(program, &mut variants)
}

fn as_fact(rule: &Rule) -> Option<Vec<Value>> {
    let constant = |term: &Term| if let Term::Const(value) = term { Some(*value) } else { None };
    rule.body.is_empty().then(|| rule.terms.iter().map(constant).collect())?
}

/// The position and relation of each condition that reads a relation of `stratum`.
pub fn recursive_reads(rule: &Rule, stratum: &[RelationId]) -> impl Iterator<Item = (usize, RelationId)> {
    rule.body.iter().enumerate().filter_map(|(position, literal)| match &literal.condition {
        Condition::Row(atom) if stratum.contains(&atom.relation) => Some((position, atom.relation)),
        _ => None,
    })
}

fn may_fire(model: &Model, rule: &Rule) -> bool {
    planner::required_atoms(&rule.body).iter().all(|atom| model.table(atom.relation).may_match(&atom.terms))
}

fn bulk_plan<'p>(model: &Model, program: &'p Program, rule: &Rule, mut body: Body<'p>) -> Plan<'p> {
    // What stands under `not` is complete, and most such tables are empty.
    let always_holds =
        |atom: &Atom| atom.is_negated && !atom.is_test && !model.table(atom.relation).may_match(&atom.terms);
    body.retain(|(literal, _)| !matches!(&literal.condition, Condition::Row(atom) if always_holds(atom)));
    let goal =
        Goal { is_bound: vec![false; rule.variables.len()], wanted: rule.head_variables(), is_bulk: true };
    planner::plan(model, program, body, &goal)
}

impl Fixpoint<'_> {
    fn saturate<'p>(&mut self, program: &'p Program, variants: &mut [Variant<'p>]) -> Result<(), EvalError> {
        if variants.is_empty() {
            return Ok(());
        }
        self.marks.resize(program.relations.len(), 0);
        let max_rounds = self.model.limits.max_rounds(self.model.given_rows);
        while self.stratum.iter().any(|&relation| self.has_new_rows(relation)) {
            self.round += 1;
            let mut derived = Vec::new();
            for variant in variants.iter_mut() {
                // Tables grow, and with them the best order changes.
                if self.round.is_power_of_two() {
                    variant.plan = None;
                }
                if !self.has_new_rows(variant.new) {
                    continue;
                }
                if self.round > max_rounds {
                    return Err(runaway(self.model, variant.rule, max_rounds, "rounds"));
                }
                let rule = &program.rules[variant.rule];
                let plan = variant
                    .plan
                    .get_or_insert_with(|| bulk_plan(self.model, program, rule, variant.body.clone()));
                derived.extend(fire(self.model, &self.marks, variant.rule, plan, &variant.budget)?);
            }
            self.stratum.iter().for_each(|&relation| self.marks[relation] = self.model.table(relation).len());
            self.store(derived)?;
        }
        Ok(())
    }

    fn has_new_rows(&self, relation: RelationId) -> bool {
        self.marks[relation] < self.model.table(relation).len()
    }

    fn admit_possible_rows(&mut self) -> Result<(), EvalError> {
        let waiting = self.waiting.take().unwrap_or_default();
        if !waiting.is_empty() {
            self.round += 1;
            for &relation in self.stratum {
                Arc::make_mut(&mut self.model.tables[relation]).end_certain_rows();
            }
        }
        waiting.into_iter().try_for_each(|(rule, rows)| self.append(rule, &rows))
    }

    fn store(&mut self, derived: Vec<Derived>) -> Result<(), EvalError> {
        for Derived { rule, certain, possible } in derived {
            self.append(rule, &certain)?;
            match &mut self.waiting {
                Some(waiting) => waiting.extend((!possible.is_empty()).then_some((rule, possible))),
                None => self.append(rule, &possible)?,
            }
        }
        Ok(())
    }

    fn append(&mut self, rule: RuleId, rows: &Rows) -> Result<(), EvalError> {
        if rows.is_empty() {
            return Ok(());
        }
        let model = &mut *self.model;
        let table = Arc::make_mut(&mut model.tables[model.program.rules[rule].head]);
        let (before, bytes_before) = (table.len(), table.bytes());
        table.append(rule, self.round, rows);
        model.derived_rows += table.len() - before;
        model.derived_bytes += table.bytes() - bytes_before;
        match model.limits.max_rows(model.given_rows) {
            max_rows if model.derived_rows > max_rows => Err(runaway(model, rule, max_rows, "rows")),
            _ if model.bytes_left() == 0 => Err(out_of_memory(model, rule)),
            _ => Ok(()),
        }
    }
}
