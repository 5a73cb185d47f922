//! A rule's conditions in the order in which they run, each with how it is run.

use std::sync::{Arc, Mutex};

use super::aggregate::Memo;
use super::table::IndexId;
use crate::check::{Aggregate, Atom, Expr, Literal, Predicate, Program, RelationId, Rule, Term, Var};
use crate::syntax::ast::Comparison;
use crate::value::Value;

/// What a plan is made for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Goal {
    /// By variable: whether it has a value from the start.
    pub is_bound: Vec<bool>,
    /// The variables that the caller reads from each match.
    pub wanted: Vec<Var>,
    /// Whether it runs once over whole tables, rather than many times for given values.
    pub is_bulk: bool,
}

/// Which rows of a growing table a condition reads: those before its mark, those after, or all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    All,
    Old,
    New,
}

pub struct Plan<'p> {
    pub program: &'p Program,
    pub steps: Vec<Step<'p>>,
    /// From this step on, all wanted variables are bound, so one good match is enough.
    pub cut: usize,
    /// By variable: whether a match gives it a value.
    pub is_bound: Vec<bool>,
    pub wanted: Vec<Var>,
    /// Conditions that nothing makes ready. There are such only after an arithmetic error or a blank.
    pub unready: Vec<(&'p Literal, Part)>,
}

pub struct Step<'p> {
    pub literal: &'p Literal,
    pub part: Part,
    pub action: Action<'p>,
    pub bound_before: Vec<bool>,
    /// The steps after this one, planned again without values that it failed to give, by what is bound then.
    pub detours: Mutex<Vec<(Vec<bool>, Arc<Plan<'p>>)>>,
}

pub enum Action<'p> {
    Read(Read),
    Test {
        atom: &'p Atom,
        rules: Vec<(&'p Rule, Plan<'p>)>,
    },
    Ask {
        question: RelationId,
        key: &'p [Term],
        answers: Vec<Value>,
        unify: Unify,
        mode: Mode,
    },
    Builtin {
        predicate: &'p Predicate,
        inputs: &'p [Expr],
        unify: Unify,
        mode: Mode,
    },
    Compare {
        left: &'p Expr,
        comparison: Comparison,
        right: &'p Expr,
    },
    Assign {
        variable: Var,
        value: &'p Expr,
    },
    Member {
        item: &'p Expr,
        options: &'p [Expr],
        is_negated: bool,
    },
    /// `=`, `!=` or `in` where nothing has to be computed.
    Among {
        item: Term,
        options: Vec<Term>,
        is_negated: bool,
    },
    Choose {
        options: &'p [Expr],
        unify: Unify,
    },
    Aggregate {
        aggregate: &'p Aggregate,
        body: Plan<'p>,
        binds: Option<Var>,
        memo: Memo,
    },
}

pub struct Read {
    pub relation: RelationId,
    /// The index to probe and the key to probe it with; `None` to scan.
    pub probe: Option<(IndexId, Vec<Term>)>,
    pub unify: Unify,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Go on with each matching row.
    Each,
    /// Go on once, since nothing reads what the row binds.
    Exists,
    Absent,
}

/// How a row meets the variables.
#[derive(Default)]
pub struct Unify {
    pub binds: Vec<(usize, Var)>,
    pub checks: Vec<(usize, Term)>,
}

impl Unify {
    #[inline]
    pub fn apply(&self, row: &[Value], registers: &mut [Value]) -> bool {
        for &(column, variable) in &self.binds {
            registers[variable] = row[column];
        }
        self.checks.iter().all(|&(column, term)| row[column] == value_of(term, registers))
    }
}

#[inline]
pub fn value_of(term: Term, registers: &[Value]) -> Value {
    match term {
        Term::Var(variable) => registers[variable],
        Term::Const(value) => value,
        Term::Any => Value::default(),
    }
}
