//! Runs one rule once over the tables as they stand, on several threads if its scan is long.

use std::ops::Range;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::blanks::NO_VALUE_YET;
use super::index::BLOCK;
use super::join::{Flow, Join, Match};
use super::limits::{Budget, EvalError};
use super::model::Model;
use super::plan::{Action, Mode, Part, Plan, Read, value_of};
use super::prover::fill;
use super::staged::Rows;
use super::table::Table;
use crate::check::{Rule, RuleId};
use crate::value::Value;

/// The rows of a scan that one thread takes at a time. It is fixed, so rows come out in the same order
/// with any number of threads.
const SLICE: usize = 1 << 14;
/// A slice's output is made distinct whenever it has grown to this many cells, or doubled since.
const COMPACT_AT: usize = 1 << 21;

/// Rows that wait to be stored may repeat, so they get this many times the room that stored ones have.
const REPEATS: usize = 2;

/// What one slice of one rule derived.
pub struct Derived {
    pub rule: RuleId,
    pub certain: Rows,
    pub possible: Rows,
}

/// `marks` is empty unless the rule is recursive.
pub fn fire(
    model: &Model,
    marks: &[usize],
    rule: RuleId,
    plan: &Plan,
    budget: &Budget,
) -> Result<Vec<Derived>, EvalError> {
    let scan = plan.steps.first().and_then(|step| match step.action {
        Action::Read(Read { relation, probe: None, mode: Mode::Each, .. }) => {
            let start = if step.part == Part::New { marks[relation] } else { 0 };
            Some(start..model.table(relation).len())
        }
        _ => None,
    });
    let row_bytes = size_of::<Value>() * model.program.rules[rule].terms.len().max(1);
    let max_rows = model.limits.max_rows(model.given_rows);
    let room = max_rows.min(model.bytes_left() / row_bytes);
    let held = Budget::new(REPEATS * (REPEATS * max_rows).min(model.bytes_left() / row_bytes));
    let firing = Firing { model, marks, rule, plan, budget, room, held };
    let Some(scan) = scan.filter(|scan| scan.len() > SLICE) else {
        return Ok(vec![firing.run(None)?]);
    };
    let slices: Vec<Range<usize>> =
        scan.clone().step_by(SLICE).map(|start| start..scan.end.min(start + SLICE)).collect();
    // Collected in order, so that the error reported is always that of the first slice.
    let results: Vec<Result<Derived, EvalError>> =
        slices.into_par_iter().map(|slice| firing.run(Some(slice))).collect();
    results.into_iter().collect()
}

struct Firing<'a, 'p> {
    model: &'a Model,
    marks: &'a [usize],
    rule: RuleId,
    plan: &'a Plan<'p>,
    budget: &'a Budget,
    /// How many distinct rows it may derive.
    room: usize,
    held: Budget,
}

impl Firing<'_, '_> {
    fn run(&self, slice: Option<Range<usize>>) -> Result<Derived, EvalError> {
        let (model, rule) = (self.model, &self.model.program.rules[self.rule]);
        let (known, batch) = (model.table(rule.head), COMPACT_AT / rule.terms.len().max(1));
        // Each has the certain rows, then the possible ones.
        let [mut fresh, mut kept] = [(); 2].map(|()| [(); 2].map(|()| Rows::new(rule.terms.len())));
        let (mut error, mut compact_at) = (None, batch);
        let mut keep = |found: Match| {
            if let Some(fault) = found.fault
                && !rule.terms.iter().all(|term| term.is_known(found.is_bound))
            {
                let row = fill(&rule.terms, &found.values());
                let may_wait = |column: usize| {
                    row[column].is_some() || model.host.allows_blank(model, rule.head, column)
                };
                if fault == NO_VALUE_YET && (0..row.len()).all(may_wait) {
                    kept[1].push(row.into_iter().map(|value| value.unwrap_or(Value::BLANK)));
                    return Flow::Next;
                }
                error = Some(arithmetic_error(model, rule, fault, &found));
                return Flow::Stop;
            }
            let (fresh, kept) =
                (&mut fresh[usize::from(!found.is_certain)], &mut kept[usize::from(!found.is_certain)]);
            let head = rule.terms.iter().map(|&term| value_of(term, found.registers));
            if self.marks.is_empty() {
                kept.push(head);
            } else {
                // In a recursion most rows are known already, and here the threads share that look-up.
                fresh.push(head);
                if fresh.len() == BLOCK {
                    known.sift(fresh, kept);
                }
            }
            if kept.len() >= compact_at {
                *kept = distinct(kept);
                compact_at = compact_at.max(2 * kept.len()).min(self.room + batch);
                if kept.len() > self.room {
                    error = Some(self.too_many_rows());
                    return Flow::Stop;
                }
            }
            Flow::Next
        };
        let mut join =
            Join::new(model, self.marks, self.budget, vec![Value::default(); rule.variables.len()]);
        join.slice = slice;
        if !self.held.is_exhausted() {
            join.run(self.plan, &mut keep);
        }
        join.settle_budget();
        fresh.iter_mut().zip(&mut kept).for_each(|(fresh, kept)| known.sift(fresh, kept));
        let [certain, possible] = kept;
        self.held.spend(certain.len() + possible.len());
        match error {
            Some(error) => {
                self.held.spend(usize::from(matches!(error, EvalError::Runaway { .. })) * self.held.limit);
                Err(error)
            }
            None if model.limits.interrupt.load(Ordering::Relaxed) => Err(EvalError::Interrupted),
            None if self.held.is_exhausted() => Err(self.too_many_rows()),
            None if join.is_out_of_memory || model.bytes_left() == 0 => Err(out_of_memory(model, self.rule)),
            None if self.budget.is_exhausted() => Err(runaway(model, self.rule, self.budget.limit, "steps")),
            None => Ok(Derived { rule: self.rule, certain, possible }),
        }
    }

    fn too_many_rows(&self) -> EvalError {
        match self.model.limits.max_rows(self.model.given_rows) {
            max_rows if self.room == max_rows => runaway(self.model, self.rule, max_rows, "rows"),
            _ => out_of_memory(self.model, self.rule),
        }
    }
}

fn distinct(rows: &Rows) -> Rows {
    let mut seen = Table::new(rows.arity());
    seen.reserve(rows.len());
    seen.extend(rows, drop);
    seen.into_rows()
}

pub fn out_of_memory(model: &Model, rule: RuleId) -> EvalError {
    runaway(model, rule, model.max_bytes() >> 20, "MiB")
}

pub fn runaway(model: &Model, rule: RuleId, limit: usize, unit: &'static str) -> EvalError {
    let (program, rule) = (&model.program, &model.program.rules[rule]);
    let relation = program.relations[rule.head].name.clone();
    EvalError::Runaway { rule: program.files.locate(rule.span), relation, limit, unit }
}

fn arithmetic_error(model: &Model, rule: &Rule, cause: &'static str, found: &Match) -> EvalError {
    let variables = rule.variables.iter().zip(found.registers).zip(found.is_bound);
    let row: Vec<String> = variables
        .filter(|&((variable, _), &is_bound)| is_bound && !variable.name.is_empty())
        .map(|((variable, value), _)| format!("{} = {}", variable.name, value.literal(&model.symbols)))
        .collect();
    EvalError::Arithmetic {
        rule: model.program.files.locate(rule.span),
        relation: model.program.relations[rule.head].name.clone(),
        cause,
        row: if row.is_empty() { "no variables".to_owned() } else { row.join(", ") },
    }
}
