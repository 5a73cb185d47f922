//! Runs a plan: one nested loop per step, over a register for each variable.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use smallvec::SmallVec;

use super::blanks::NO_VALUE_YET;
use super::compute::{self, Fault};
use super::index::BLOCK;
use super::limits::Budget;
use super::lookahead::Lookahead;
use super::model::Model;
use super::plan::{Action, Goal, Mode, Part, Plan, Read, Step, Unify, value_of};
use super::planner;
use crate::check::{Expr, Predicate, RelationId, Term};
use crate::syntax::ast::Comparison;
use crate::value::{Datum, Value};

/// Steps between two looks at the shared budget.
const STRIDE: usize = 1 << 14;
/// A computed number costs about as much as looking at this many rows.
const CALL_STEPS: usize = 8;

pub type Key = SmallVec<[Value; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// The wanted values have a match as sure as any could be, so other witnesses add nothing.
    Enough,
    Stop,
}

/// One way to satisfy a plan.
pub struct Match<'a> {
    pub registers: &'a [Value],
    pub is_bound: &'a [bool],
    pub is_certain: bool,
    /// An arithmetic error or a blank on the way, which may have left variables unbound.
    pub fault: Option<Fault>,
}

pub trait Sink: FnMut(Match) -> Flow {}
impl<F: FnMut(Match) -> Flow> Sink for F {}

/// Where a join stands in its plan, and how sure it is so far.
#[derive(Clone, Copy)]
pub struct At<'a, 'p> {
    plan: &'a Plan<'p>,
    step: u16,
    is_certain: bool,
    was_certain_at_cut: bool,
}

impl<'a, 'p> At<'a, 'p> {
    #[inline(always)]
    pub(super) fn step(self) -> &'a Step<'p> {
        &self.plan.steps[usize::from(self.step)]
    }
}

pub struct Join<'m> {
    pub model: &'m Model,
    /// By relation: where its old rows end and its new ones begin.
    marks: &'m [usize],
    budget: &'m Budget,
    pub registers: Vec<Value>,
    /// Narrows the first step's scan, so that threads can share it.
    pub slice: Option<Range<usize>>,
    pub(super) steps: usize,
    /// Whether it stopped at an aggregate with more tuples than there is memory for.
    pub(super) is_out_of_memory: bool,
    pub(super) fault: Option<Fault>,
}

impl<'m> Join<'m> {
    pub fn new(model: &'m Model, marks: &'m [usize], budget: &'m Budget, registers: Vec<Value>) -> Self {
        Self { model, marks, budget, registers, slice: None, steps: 0, is_out_of_memory: false, fault: None }
    }

    /// Calls `sink` for each match, until it or the budget says stop.
    pub fn run(&mut self, plan: &Plan, sink: &mut impl Sink) -> Flow {
        self.start(plan, true, sink)
    }

    fn start(&mut self, plan: &Plan, is_certain: bool, sink: &mut impl Sink) -> Flow {
        match self.step(At { plan, step: 0, is_certain, was_certain_at_cut: is_certain }, sink) {
            Flow::Stop => Flow::Stop,
            Flow::Next | Flow::Enough => Flow::Next,
        }
    }

    /// The current step holds, certainly or possibly: goes on to the next.
    #[inline(always)]
    pub(super) fn proceed(&mut self, at: At, is_certain: bool, sink: &mut impl Sink) -> Flow {
        let mut next = At { step: at.step + 1, is_certain: at.is_certain && is_certain, ..at };
        if usize::from(next.step) > at.plan.cut {
            return self.step(next, sink);
        }
        next.was_certain_at_cut = next.is_certain;
        match self.step(next, sink) {
            Flow::Stop => Flow::Stop,
            Flow::Next | Flow::Enough => Flow::Next,
        }
    }

    #[inline(always)]
    fn step(&mut self, at: At, sink: &mut impl Sink) -> Flow {
        if usize::from(at.step) < at.plan.steps.len() {
            return self.act(at, sink);
        }
        let (registers, is_bound) = (&self.registers, &at.plan.is_bound);
        match sink(Match { registers, is_bound, is_certain: at.is_certain, fault: self.fault }) {
            Flow::Next if at.is_certain == at.was_certain_at_cut => Flow::Enough,
            flow => flow,
        }
    }

    fn act(&mut self, at: At, sink: &mut impl Sink) -> Flow {
        let step = at.step();
        let outcome = match &step.action {
            Action::Read(read) => return self.read(read, step.part, at, sink),
            Action::Ask { question, key, answers, unify, mode } => {
                return self.ask(*question, key, answers, (unify, *mode), at, sink);
            }
            Action::Test { atom, rules } => return self.test(atom, rules, at, sink),
            Action::Among { item, options, is_negated } => {
                let item = value_of(*item, &self.registers);
                let is_among = options.iter().any(|&option| value_of(option, &self.registers) == item);
                return if is_among == *is_negated { Flow::Next } else { self.proceed(at, true, sink) };
            }
            other => self.compute(other, at, sink),
        };
        outcome.unwrap_or_else(|fault| self.go_on_with(&step.bound_before, fault, at, sink))
    }

    #[inline(always)]
    fn read(&mut self, read: &Read, part: Part, at: At, sink: &mut impl Sink) -> Flow {
        let table = self.model.table(read.relation);
        let with_values = |row: usize| (table.row(row), table.is_certain(row));
        let window = match part {
            Part::All => 0..table.len(),
            Part::Old => 0..self.marks[read.relation],
            Part::New => self.marks[read.relation]..table.len(),
        };
        if table.has_blanks() {
            let rows = self.slice.take().unwrap_or(window);
            return self.read_among_blanks(read, rows, at, sink);
        }
        let how = (&read.unify, read.mode);
        let Some((index, key)) = &read.probe else {
            return match self.slice.take() {
                Some(slice) => self.scan(read, slice, at, sink),
                None => self.meet(window.map(with_values), how, at, sink),
            };
        };
        let (mut short, mut long) = ([Value::default(); 4], Key::new());
        let values = match short.get_mut(..key.len()) {
            Some(short) => short,
            None => {
                long.resize(key.len(), Value::default());
                &mut long[..]
            }
        };
        values.iter_mut().zip(key).for_each(|(value, &term)| *value = value_of(term, &self.registers));
        match table.bitmap_for(*index).filter(|_| part == Part::All) {
            Some(bitmap) => {
                self.meet(bitmap.contains(values).then_some(([], true)).into_iter(), how, at, sink)
            }
            None => {
                let rows = table.rows_with(*index, values).filter(|&row| row < window.end);
                self.meet(rows.map(with_values), how, at, sink)
            }
        }
    }

    /// One thread's share of a long scan.
    #[inline(never)]
    fn scan(&mut self, read: &Read, slice: Range<usize>, at: At, sink: &mut impl Sink) -> Flow {
        let table = self.model.table(read.relation);
        let mut lookahead = Lookahead::new(self.model, at.plan, read, &self.registers);
        for block in slice.clone().step_by(BLOCK).map(|start| start..slice.end.min(start + BLOCK)) {
            lookahead.warm(block.clone());
            let rows = block.map(|row| (table.row(row), table.is_certain(row)));
            match self.meet(rows, (&read.unify, Mode::Each), at, sink) {
                Flow::Next => {}
                flow => return flow,
            }
        }
        Flow::Next
    }

    #[inline(never)]
    fn ask(
        &mut self,
        question: RelationId,
        key: &[Term],
        answers: &[Value],
        how: (&Unify, Mode),
        at: At,
        sink: &mut impl Sink,
    ) -> Flow {
        let value = |&term: &Term| value_of(term, &self.registers);
        let answer = match key {
            [one] => self.model.answer(question, &[value(one)]),
            _ => self.model.answer(question, &Key::from_iter(key.iter().map(value))),
        };
        let rows = answer.as_ref().map_or(answers, std::slice::from_ref);
        self.meet(rows.iter().map(|&row| ([row], answer.is_ok())), how, at, sink)
    }

    /// Meets the variables with candidate rows, of which the first is the surest.
    #[inline(always)]
    pub(super) fn meet<R: AsRef<[Value]>>(
        &mut self,
        rows: impl Iterator<Item = (R, bool)>,
        (unify, mode): (&Unify, Mode),
        at: At,
        sink: &mut impl Sink,
    ) -> Flow {
        for (row, is_certain) in rows {
            self.steps += 1;
            if self.steps >= STRIDE && !self.settle_budget() {
                return Flow::Stop;
            }
            if !unify.apply(row.as_ref(), &mut self.registers) {
                continue;
            }
            if mode == Mode::Absent && is_certain {
                return Flow::Next;
            }
            let flow = self.proceed(at, is_certain, sink);
            if flow != Flow::Next || mode != Mode::Each {
                return flow;
            }
        }
        if mode == Mode::Absent { self.proceed(at, true, sink) } else { Flow::Next }
    }

    /// Reports the steps taken, and says whether the join may go on.
    pub fn settle_budget(&mut self) -> bool {
        self.budget.spend(std::mem::take(&mut self.steps));
        !self.budget.is_exhausted()
            && self.model.bytes_left() > 0
            && !self.model.limits.interrupt.load(Ordering::Relaxed)
    }

    /// The steps that can meet an arithmetic error.
    #[inline(never)]
    fn compute(&mut self, action: &Action, at: At, sink: &mut impl Sink) -> Result<Flow, Fault> {
        let holds = match action {
            Action::Compare { left, comparison, right } => self.compare(left, *comparison, right)?,
            Action::Assign { variable, value } => {
                self.registers[*variable] = self.value(value)?;
                true
            }
            Action::Member { item, options, is_negated } => self.is_member(item, options)? != *is_negated,
            Action::Choose { options, unify } => {
                let values: SmallVec<[Result<Value, Fault>; 4]> =
                    options.iter().map(|option| self.value(option)).collect();
                let rows = values.iter().flatten().map(|value| ([*value], true));
                let flow = self.meet(rows, (unify, Mode::Each), at, sink);
                let fault = values.iter().find_map(|value| value.err()).filter(|_| flow == Flow::Next);
                return fault.map_or(Ok(flow), Err);
            }
            Action::Builtin { predicate, inputs, unify, mode } => {
                let rows = self.builtin_rows(predicate, inputs)?;
                return Ok(self.meet(rows.into_iter().map(|row| (row, true)), (unify, *mode), at, sink));
            }
            Action::Aggregate { aggregate, body, binds, memo } => {
                return self.aggregate(aggregate, body, *binds, memo, at, sink);
            }
            Action::Read(_) | Action::Ask { .. } | Action::Test { .. } | Action::Among { .. } => false,
        };
        Ok(if holds { self.proceed(at, true, sink) } else { Flow::Next })
    }

    /// An error or a blank is never "false": the step counts as possible, and the other conditions still decide.
    #[cold]
    pub(super) fn go_on_with(
        &mut self,
        is_bound: &[bool],
        fault: Fault,
        at: At,
        sink: &mut impl Sink,
    ) -> Flow {
        let mut detours = at.step().detours.lock().unwrap_or_else(PoisonError::into_inner);
        let known = detours.iter().find(|(bound, _)| bound == is_bound).map(|(_, rest)| Arc::clone(rest));
        let rest = known.unwrap_or_else(|| {
            let later =
                at.plan.steps[usize::from(at.step) + 1..].iter().map(|step| (step.literal, step.part));
            let goal = Goal { is_bound: is_bound.to_vec(), wanted: at.plan.wanted.clone(), is_bulk: false };
            let rest = planner::plan(
                self.model,
                at.plan.program,
                later.chain(at.plan.unready.iter().copied()).collect(),
                &goal,
            );
            let rest = Arc::new(rest);
            detours.push((goal.is_bound, Arc::clone(&rest)));
            rest
        });
        drop(detours);
        // A blank outranks an error, so that their order never decides whether a run stops.
        let earlier = self.fault;
        self.fault = earlier.filter(|&earlier| earlier == NO_VALUE_YET).or(Some(fault));
        let flow = self.start(&rest, false, sink);
        self.fault = earlier;
        flow
    }

    fn builtin_rows(&mut self, predicate: &Predicate, inputs: &[Expr]) -> Result<SmallVec<[Key; 1]>, Fault> {
        let text = self.datum(&inputs[0])?.into_text();
        let part = inputs.get(1).map(|part| self.datum(part)).transpose()?.map(Datum::into_text);
        let rows = compute::rows(predicate, &text, part.as_deref().unwrap_or_default())?;
        let intern = |datum: &Datum| Value::new(datum, &self.model.symbols);
        Ok(rows.iter().map(|row| row.iter().map(intern).collect()).collect())
    }

    fn is_member(&mut self, item: &Expr, options: &[Expr]) -> Result<bool, Fault> {
        let mut outcome = Ok(false);
        for option in options {
            match self.compare(item, Comparison::Equal, option) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(fault) => outcome = Err(fault),
            }
        }
        outcome
    }

    fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Result<bool, Fault> {
        if matches!(left, Expr::Call(..)) || matches!(right, Expr::Call(..)) {
            return Ok(comparison.holds(self.datum(left)?.cmp(&self.datum(right)?)));
        }
        let (left, right) = (self.value(left)?, self.value(right)?);
        Ok(match comparison {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            _ => comparison.holds(left.compare(right, &self.model.symbols)),
        })
    }

    #[inline]
    fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        match expr {
            Expr::Var(variable) => Ok(self.registers[*variable]),
            Expr::Const(value) => Ok(*value),
            Expr::Call(..) => Ok(Value::new(&self.datum(expr)?, &self.model.symbols)),
        }
    }

    /// Computes without interning, so that values on the way to a result take no room.
    pub(super) fn datum(&mut self, expr: &Expr) -> Result<Datum<'m>, Fault> {
        let Expr::Call(function, arguments) = expr else {
            return Ok(self.value(expr)?.datum(&self.model.symbols));
        };
        let arguments: SmallVec<[Datum; 3]> =
            arguments.iter().map(|argument| self.datum(argument)).collect::<Result<_, _>>()?;
        let result = compute::call(*function, &arguments)?;
        self.steps += if let Datum::Text(text) = &result { text.len() } else { CALL_STEPS };
        Ok(result)
    }
}
