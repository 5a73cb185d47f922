//! Rebuilds, from a row's rule and round, how it was derived, and tells how each condition stood.
//! It goes one rule deep at a time, so no depth of proof can overflow the stack.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::aggregate::Tally;
use super::blanks::NO_VALUE_YET;
use super::compute::Fault;
use super::fixpoint::recursive_reads;
use super::join::{Flow, Join, Match, Sink};
use super::limits::Budget;
use super::model::Model;
use super::plan::{Goal, Part, Plan};
use super::planner::{self, Body};
use crate::check::{Aggregate, Condition, Literal, RelationId, Rule, RuleId, Term, Var};
use crate::value::Value;

/// A value for each column or variable that has one, and a blank for each that will.
pub type Pattern = Vec<Option<Value>>;

/// How a condition stands under some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    Certain,
    Possible,
    /// Possible, since an arithmetic error is never false.
    Error(Fault),
    /// Possible, since another condition has not given it a value yet.
    Waiting,
    False,
    /// A value that it needs is missing.
    Unreached,
}

/// A rule with values for its variables.
#[derive(Debug)]
pub struct Instance {
    pub rule: RuleId,
    pub values: Pattern,
    /// One for each condition.
    pub truths: Vec<Truth>,
}

/// Conditions are told apart by address: the program does not move while it is borrowed.
type PlanKey = (Vec<(usize, Part)>, Goal);

pub struct Prover<'m> {
    pub model: &'m Model,
    plans: RefCell<HashMap<PlanKey, Rc<Plan<'m>>>>,
}

/// A search for the matches of some conditions.
pub(super) struct Search<'a, 'm> {
    pub body: Body<'m>,
    pub values: &'a [Option<Value>],
    pub wanted: Vec<Var>,
    pub marks: &'a [usize],
    pub max_steps: usize,
}

impl<'a, 'm> Search<'a, 'm> {
    pub fn new(body: Body<'m>, values: &'a [Option<Value>], wanted: Vec<Var>) -> Self {
        Self { body, values, wanted, marks: &[], max_steps: usize::MAX }
    }
}

impl Match<'_> {
    pub(super) fn values(&self) -> Pattern {
        self.registers
            .iter()
            .zip(self.is_bound)
            .map(|(&value, &is_bound)| is_bound.then_some(value))
            .collect()
    }
}

impl<'m> Prover<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, plans: RefCell::default() }
    }

    /// How a row was derived from rows of earlier rounds; `None` for a row that the host gave.
    pub fn derivation(&self, relation: RelationId, row: usize) -> Option<Instance> {
        let (program, table) = (&self.model.program, self.model.table(relation));
        let origin = table.origin(row)?;
        let rule = &program.rules[origin.rule];
        let stratum = program.stratum_of(relation);
        let (mut body, mut marks) = (planner::whole(&rule.body), vec![0; program.relations.len()]);
        for (position, read) in recursive_reads(rule, stratum) {
            body[position].1 = Part::Old;
            marks[read] = self.model.table(read).len_before(origin.round);
        }
        let columns: Pattern = table.row(row).iter().copied().map(Some).collect();
        let head = bind_head(rule, &columns)?;
        let mut witness = None;
        let search = Search { marks: &marks, ..Search::new(body, &head, all_variables(&rule.body)) };
        self.search(search, &mut |found: Match| {
            witness = (found.is_certain == table.is_certain(row)).then(|| found.values());
            witness.take_if(|values| fill(&rule.terms, values) != columns);
            if witness.is_some() { Flow::Stop } else { Flow::Next }
        });
        Some(self.instance(origin.rule, witness?))
    }

    /// Whether a rule has any match, even one whose row another rule derived first.
    pub fn fires(&self, rule: RuleId) -> bool {
        let rule = &self.model.program.rules[rule];
        self.truth_of_all(planner::whole(&rule.body), &vec![None; rule.variables.len()]) != Truth::False
    }

    pub(super) fn instance(&self, rule: RuleId, values: Pattern) -> Instance {
        let body = &self.model.program.rules[rule].body;
        Instance { rule, truths: body.iter().map(|literal| self.truth(literal, &values)).collect(), values }
    }

    pub fn truth(&self, literal: &'m Literal, values: &[Option<Value>]) -> Truth {
        let has_blank =
            literal.condition.variables().iter().any(|&variable| values[variable] == Some(Value::BLANK));
        match (&literal.condition, literal.condition.is_ready(&bound(values))) {
            // It is where the blank came from, whatever other rows there are.
            (Condition::Row(_), true) if has_blank => Truth::Possible,
            (Condition::Row(_) | Condition::Aggregate(_), true) => {
                self.truth_of_all(vec![(literal, Part::All)], values)
            }
            _ if has_blank => Truth::Waiting,
            (_, true) => self.truth_of_all(vec![(literal, Part::All)], values),
            (_, false) => Truth::Unreached,
        }
    }

    fn truth_of_all(&self, body: Body<'m>, values: &[Option<Value>]) -> Truth {
        let mut truth = Truth::False;
        self.search(Search::new(body, values, Vec::new()), &mut |found: Match| {
            truth = if found.is_certain {
                Truth::Certain
            } else {
                found.fault.filter(|&fault| fault != NO_VALUE_YET).map_or(Truth::Possible, Truth::Error)
            };
            Flow::Next
        });
        truth
    }

    /// What an aggregate comes to for the group in `values`.
    pub fn tally(&self, aggregate: &'m Aggregate, values: &[Option<Value>]) -> Option<Tally> {
        let wanted = aggregate.tuple.iter().filter_map(|term| term.variable()).collect();
        let plan = self.plan(planner::whole(&aggregate.body), values, wanted);
        let budget = Budget::new(usize::MAX);
        Join::new(self.model, &[], &budget, registers(values)).tally(aggregate, &plan).map(|(tally, _)| tally)
    }

    /// The surest match for each of an aggregate's distinct tuples, and whether it is certain.
    pub fn members(&self, aggregate: &'m Aggregate, values: &[Option<Value>]) -> Vec<(Pattern, bool)> {
        let mut members: Vec<(Pattern, bool)> = Vec::new();
        let mut position = HashMap::new();
        let search = Search::new(planner::whole(&aggregate.body), values, all_variables(&aggregate.body));
        self.search(search, &mut |found: Match| {
            let member = (found.values(), found.is_certain);
            let at = *position.entry(fill(&aggregate.tuple, &member.0)).or_insert(members.len());
            match members.get_mut(at) {
                None => members.push(member),
                Some(earlier) if member.1 && !earlier.1 => *earlier = member,
                Some(_) => {}
            }
            Flow::Next
        });
        members
    }

    /// Says whether the search ran within its steps.
    pub(super) fn search(&self, search: Search<'_, 'm>, sink: &mut dyn Sink) -> bool {
        let plan = self.plan(search.body, search.values, search.wanted);
        let budget = Budget::new(search.max_steps);
        let mut with_blanks = |found: Match| {
            if found.fault != Some(NO_VALUE_YET) {
                return sink(found);
            }
            let mut values = found.values();
            plan.wanted.iter().for_each(|&variable| _ = values[variable].get_or_insert(Value::BLANK));
            let is_bound: Vec<bool> = values.iter().map(Option::is_some).collect();
            sink(Match { registers: &registers(&values), is_bound: &is_bound, ..found })
        };
        Join::new(self.model, search.marks, &budget, registers(search.values)).run(&plan, &mut with_blanks);
        !budget.is_exhausted()
    }

    fn plan(&self, body: Body<'m>, values: &[Option<Value>], wanted: Vec<Var>) -> Rc<Plan<'m>> {
        let goal = Goal { is_bound: bound(values), wanted, is_bulk: false };
        let addresses =
            body.iter().map(|&(literal, part)| (std::ptr::from_ref(literal).addr(), part)).collect();
        let mut plans = self.plans.borrow_mut();
        let entry = plans.entry((addresses, goal));
        Rc::clone(entry.or_insert_with_key(|(_, goal)| {
            Rc::new(planner::plan(self.model, &self.model.program, body, goal))
        }))
    }
}

fn bound(values: &[Option<Value>]) -> Vec<bool> {
    values.iter().map(|value| value.is_some_and(|value| value != Value::BLANK)).collect()
}

pub(super) fn registers(values: &[Option<Value>]) -> Vec<Value> {
    values.iter().map(|value| value.unwrap_or_default()).collect()
}

pub(super) fn all_variables<'a>(body: impl IntoIterator<Item = &'a Literal>) -> Vec<Var> {
    body.into_iter().flat_map(|literal| literal.condition.variables()).collect()
}

/// The columns of an atom under some values of its variables.
pub fn fill(terms: &[Term], values: &[Option<Value>]) -> Pattern {
    let fill = |term: &Term| match *term {
        Term::Var(variable) => values[variable],
        Term::Const(value) => Some(value),
        Term::Any => None,
    };
    terms.iter().map(fill).collect()
}

/// The values that make a rule's head fit `columns`, if any do.
pub(super) fn bind_head(rule: &Rule, columns: &[Option<Value>]) -> Option<Pattern> {
    let mut values = vec![None; rule.variables.len()];
    for (term, column) in rule.terms.iter().zip(columns) {
        match (*term, column.filter(|&value| value != Value::BLANK)) {
            (Term::Const(constant), Some(value)) if constant != value => return None,
            (Term::Var(variable), Some(value)) if *values[variable].get_or_insert(value) != value => {
                return None;
            }
            _ => {}
        }
    }
    Some(values)
}
