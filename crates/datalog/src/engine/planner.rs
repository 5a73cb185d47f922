//! Orders a rule's conditions: tests as soon as they are ready, then the join that fans out least.
//! For a run over whole tables it tries each table as the one to scan, and keeps the cheapest order.

use std::slice::from_ref;

use smallvec::SmallVec;

use super::estimate::{fan_out, index_cost};
use super::model::Model;
use super::plan::{Action, Goal, Mode, Part, Plan, Read, Step, Unify};
use crate::check::{Aggregate, Atom, Atoms, Condition, Expr, Literal, Program, Term, Var};
use crate::syntax::ast::{Comparison, Fold};
use crate::value::Value;

/// Trying more would cost more than it saves in a very long rule.
const MAX_STARTS: usize = 8;
/// Below this many rows, any order is fast, and comparing orders is the larger cost.
const FEW_ROWS: usize = 64;

pub type Body<'p> = Vec<(&'p Literal, Part)>;

pub fn whole(body: &[Literal]) -> Body<'_> {
    body.iter().map(|literal| (literal, Part::All)).collect()
}

pub fn plan<'p>(model: &Model, program: &'p Program, body: Body<'p>, goal: &Goal) -> Plan<'p> {
    let mut waiting: Vec<Option<(&Literal, Part)>> = body.iter().copied().map(Some).collect();
    let ordered: Body =
        best_order(model, &body, goal).into_iter().filter_map(|at| waiting[at].take()).collect();
    let unready: Body = waiting.into_iter().flatten().collect();

    let mut readers = vec![0; goal.is_bound.len()];
    let mentions = body.iter().flat_map(|(literal, _)| literal.condition.variables());
    mentions.chain(goal.wanted.iter().copied()).for_each(|variable| readers[variable] += 1);
    let mut builder = Builder { model, program, is_bound: goal.is_bound.clone(), readers };
    let (mut steps, mut cut) = (Vec::with_capacity(ordered.len()), 0);
    for (literal, part) in ordered {
        if !goal.wanted.iter().all(|&variable| builder.is_bound[variable]) {
            cut = steps.len() + 1;
        }
        let bound_before = builder.is_bound.clone();
        let action = builder.action(&literal.condition, goal.is_bulk && steps.is_empty());
        steps.push(Step { literal, part, action, bound_before, detours: Default::default() });
    }
    Plan { program, steps, cut, is_bound: builder.is_bound, wanted: goal.wanted.clone(), unready }
}

/// The atoms that must each have a row for these conditions to hold. A least or a greatest needs one too.
pub fn required_atoms(body: &[Literal]) -> Atoms<'_> {
    let mut all = Atoms::new();
    for literal in body {
        match &literal.condition {
            Condition::Aggregate(Aggregate { fold: Fold::Min | Fold::Max, body, .. }) => {
                all.extend(required_atoms(body))
            }
            _ => stored_atom(literal).into_iter().for_each(|atom| all.push(atom)),
        }
    }
    all
}

pub fn stored_atom(literal: &Literal) -> Option<&Atom> {
    match &literal.condition {
        Condition::Row(atom) if !atom.is_negated && !atom.is_test => Some(atom),
        _ => None,
    }
}

fn best_order(model: &Model, body: &Body, goal: &Goal) -> Vec<usize> {
    if let Some(new) = body.iter().position(|&(_, part)| part == Part::New) {
        return order_from(model, body, goal, Some(new)).0;
    }
    let size = |at: usize| stored_atom(body[at].0).map(|atom| (model.table(atom.relation).len(), at));
    let mut starts: Vec<(usize, usize)> = (0..body.len()).filter_map(size).collect();
    if !goal.is_bulk || starts.iter().all(|&(rows, _)| rows < FEW_ROWS) {
        return order_from(model, body, goal, None).0;
    }
    starts.sort_unstable();
    let orders = starts.iter().take(MAX_STARTS).map(|&(_, start)| order_from(model, body, goal, Some(start)));
    orders.min_by(|(_, one), (_, other)| one.total_cmp(other)).map_or_else(Vec::new, |(order, _)| order)
}

/// A greedy order, and roughly how many rows it touches.
fn order_from(model: &Model, body: &Body, goal: &Goal, start: Option<usize>) -> (Vec<usize>, f64) {
    let mut is_bound = goal.is_bound.clone();
    let mut order = Vec::with_capacity(body.len());
    let (mut flow, mut cost) = (1.0, 0.0);
    loop {
        let ready =
            (0..body.len()).filter(|at| !order.contains(at) && body[*at].0.condition.is_ready(&is_bound));
        let next = ready
            .filter(|&at| !order.is_empty() || start.is_none_or(|start| start == at))
            .map(|at| (at, growth(model, body[at], &is_bound)))
            .min_by(|(_, one), (_, other)| one.total_cmp(other));
        let Some((at, growth)) = next else { return (order, cost) };
        let condition = &body[at].0.condition;
        if let (Condition::Row(atom), false) = (condition, order.is_empty()) {
            cost += index_cost(model, atom.relation, &key_columns(atom, &is_bound));
        } else if let Condition::Row(atom) = condition {
            cost += model.table(atom.relation).len() as f64;
        }
        // Once all that is wanted is bound, the first good match ends the search.
        let is_witness = !order.is_empty() && goal.wanted.iter().all(|&variable| is_bound[variable]);
        cost += flow;
        flow *= if is_witness { growth.min(2.0) } else { growth };
        cost += flow;
        condition.variables().into_iter().for_each(|variable| is_bound[variable] = true);
        order.push(at);
    }
}

/// By what factor a condition multiplies the matches so far. Tests get guesses that rank them by price.
fn growth(model: &Model, (literal, part): (&Literal, Part), is_bound: &[bool]) -> f64 {
    let is_test = literal.condition.variables().iter().all(|&variable| is_bound[variable]);
    match &literal.condition {
        Condition::Compare { .. } | Condition::Member { .. } if is_test => 0.5,
        Condition::Row(_) if is_test => 0.6,
        Condition::Question(_) | Condition::Builtin { .. } if is_test => 0.7,
        Condition::Aggregate(_) if is_test => 0.8,
        Condition::Row(atom) => {
            let columns = key_columns(atom, is_bound);
            let rows = fan_out(model.table(atom.relation), &atom.terms, &columns);
            // A table that is still growing will not stay as small as it looks.
            if part == Part::Old && columns.is_empty() { rows.max(1e6) } else { rows }
        }
        Condition::Member { options, .. } => options.len() as f64,
        _ => 1.0,
    }
}

fn key_columns(atom: &Atom, is_bound: &[bool]) -> SmallVec<[usize; 10]> {
    (0..atom.terms.len()).filter(|&column| atom.terms[column].is_known(is_bound)).collect()
}

fn among<'p>(item: &Expr, options: &[Expr], is_negated: bool) -> Option<Action<'p>> {
    let term = |expr: &Expr| match *expr {
        Expr::Var(variable) => Some(Term::Var(variable)),
        Expr::Const(value) => Some(Term::Const(value)),
        Expr::Call(..) => None,
    };
    Some(Action::Among {
        item: term(item)?,
        options: options.iter().map(term).collect::<Option<_>>()?,
        is_negated,
    })
}

struct Builder<'m, 'p> {
    model: &'m Model,
    /// The model's, but borrowed for as long as the plan lives.
    program: &'p Program,
    is_bound: Vec<bool>,
    /// By variable: how often it is mentioned. One that is mentioned once need not be bound.
    readers: Vec<usize>,
}

impl<'p> Builder<'_, 'p> {
    fn action(&mut self, condition: &'p Condition, is_scan: bool) -> Action<'p> {
        match condition {
            Condition::Row(atom) if atom.is_test => {
                let rules = self.program.relations[atom.relation].rules.iter().map(|&id| {
                    let rule = &self.program.rules[id];
                    let goal = Goal { is_bound: rule.given(), wanted: Vec::new(), is_bulk: false };
                    (rule, plan(self.model, self.program, whole(&rule.body), &goal))
                });
                Action::Test { atom, rules: rules.collect() }
            }
            Condition::Row(atom) => Action::Read(self.read(atom, is_scan && !atom.is_negated)),
            Condition::Question(atom) => {
                let (key, answer) = atom.terms.split_at(atom.terms.len() - 1);
                let answers = self.model.program.relations[atom.relation].answers();
                let answers = answers.iter().map(|answer| Value::text(answer, &self.model.symbols)).collect();
                let (unify, mode) = self.unify(answer, &[], atom.is_negated);
                Action::Ask { question: atom.relation, key, answers, unify, mode }
            }
            Condition::Builtin { predicate, inputs, outputs, is_negated } => {
                let (unify, mode) = self.unify(outputs, &[], *is_negated);
                Action::Builtin { predicate, inputs, unify, mode }
            }
            Condition::Compare { left, comparison, right } => {
                match (left.unbound(&self.is_bound), right.unbound(&self.is_bound)) {
                    (Some(variable), _) => Action::Assign { variable: self.bind(variable), value: right },
                    (_, Some(variable)) => Action::Assign { variable: self.bind(variable), value: left },
                    _ => match comparison {
                        Comparison::Equal => among(left, from_ref(right), false),
                        Comparison::NotEqual => among(left, from_ref(right), true),
                        _ => None,
                    }
                    .unwrap_or(Action::Compare { left, comparison: *comparison, right }),
                }
            }
            Condition::Member { item, options, is_negated } => match item.unbound(&self.is_bound) {
                Some(variable) => Action::Choose {
                    options,
                    unify: Unify { binds: vec![(0, self.bind(variable))], checks: Vec::new() },
                },
                None => among(item, options, *is_negated).unwrap_or(Action::Member {
                    item,
                    options,
                    is_negated: *is_negated,
                }),
            },
            Condition::Aggregate(aggregate) => {
                let wanted = aggregate.tuple.iter().filter_map(|term| term.variable()).collect();
                let goal =
                    Goal { is_bound: self.is_bound.clone(), wanted, is_bulk: aggregate.group.is_empty() };
                let body = plan(self.model, self.program, whole(&aggregate.body), &goal);
                let binds = aggregate.other.unbound(&self.is_bound).map(|variable| self.bind(variable));
                Action::Aggregate { aggregate, body, binds, memo: Default::default() }
            }
        }
    }

    fn read(&mut self, atom: &Atom, is_scan: bool) -> Read {
        let columns = if is_scan { SmallVec::new() } else { key_columns(atom, &self.is_bound) };
        let probe = (!columns.is_empty()).then(|| {
            let key = columns.iter().map(|&column| atom.terms[column]).collect();
            (self.model.table(atom.relation).index_on(&columns), key)
        });
        let (unify, mode) = self.unify(&atom.terms, &columns, atom.is_negated);
        Read { relation: atom.relation, probe, unify, mode }
    }

    /// `probed` are the columns that an index has matched already.
    fn unify(&mut self, terms: &[Term], probed: &[usize], is_negated: bool) -> (Unify, Mode) {
        let mut unify = Unify::default();
        for (column, &term) in terms.iter().enumerate().filter(|(column, _)| !probed.contains(column)) {
            match term {
                _ if term.is_known(&self.is_bound) => unify.checks.push((column, term)),
                Term::Var(variable) if self.readers[variable] > 1 => {
                    unify.binds.push((column, self.bind(variable)))
                }
                _ => {}
            }
        }
        let mode = match (is_negated, unify.binds.is_empty()) {
            (true, _) => Mode::Absent,
            (false, true) => Mode::Exists,
            (false, false) => Mode::Each,
        };
        (unify, mode)
    }

    fn bind(&mut self, variable: Var) -> Var {
        self.is_bound[variable] = true;
        variable
    }
}
