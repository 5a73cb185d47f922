//! Follows rules down from some goals, and finds what is known of each value where the log is read.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use datalog::check::{Atom, Condition, Expr, Kind, Literal, Program, RelationId, Rule, Term};
use datalog::syntax::Span;
use datalog::syntax::ast::Comparison;

use super::Locality;
use super::access::{Columns, Cut, NAMED, Own, own_of};
use crate::policy::calls::shown_with;
use crate::policy::dialect::HEADS;

/// A relation, and what is known of each column where it is read.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Demand {
    pub relation: RelationId,
    pub given: Vec<Own>,
    /// Whether no row may be missing. If some may, those that the part derives must still be true.
    pub is_whole: bool,
}

/// A condition that reads a relation.
pub struct Read {
    pub head: RelationId,
    pub span: Span,
    pub demand: Demand,
}

pub struct Prover<'p> {
    program: &'p Program,
    cut: Cut,
    goals: Vec<Demand>,
    /// For each demand on a derived relation, what then holds of each column in all of its rows.
    known: BTreeMap<Demand, Vec<Own>>,
}

impl Demand {
    pub fn of(program: &Program, relation: RelationId, known: Columns) -> Self {
        let given = program.relations[relation].column_names().map(|name| own_of(known, name)).collect();
        Self { relation, given, is_whole: true }
    }

    pub fn all(program: &Program, relation: RelationId) -> Self {
        Self::of(program, relation, &[])
    }
}

impl<'p> Prover<'p> {
    /// Assumes all of a relation that it first meets, and takes back what a rule does not bear out. What is
    /// left holds by induction over derivations, so recursion needs no care of its own.
    pub fn new(program: &'p Program, cut: Cut, goals: impl Iterator<Item = Demand>) -> Self {
        let mut prover = Self { program, cut, goals: goals.collect(), known: BTreeMap::new() };
        prover.goals.clone().into_iter().for_each(|goal| _ = prover.assume(goal));
        loop {
            let before = prover.known.clone();
            for (demand, held) in &before {
                let mut held = held.clone();
                for &rule in &program.relations[demand.relation].rules {
                    let (row, _) = prover.follow_rule(&program.rules[rule], demand);
                    held.iter_mut().zip(row).for_each(|(all, this)| *all &= this);
                }
                prover.known.insert(demand.clone(), held);
            }
            if prover.known == before {
                return prover;
            }
        }
    }

    /// What holds of each column in all rows of a goal.
    pub fn holds(&self, goal: &Demand) -> &[Own] {
        &self.known[goal]
    }

    /// Visits each read that a goal depends on. Fails with the first that may miss a row.
    pub fn check_reads(&mut self) -> Result<Locality, Read> {
        let (program, cut, mut proved) = (self.program, self.cut, Locality::default());
        let (mut waiting, mut seen) = (VecDeque::from(self.goals.clone()), BTreeSet::new());
        while let Some(demand) = waiting.pop_front() {
            let rules = program.relations[demand.relation].rules.iter().map(|&rule| &program.rules[rule]);
            for read in rules.flat_map(|rule| self.follow_rule(rule, &demand).1) {
                let Demand { relation: id, given, is_whole } = &read.demand;
                let relation = &program.relations[*id];
                let question = match relation.kind {
                    Kind::Derived => {
                        waiting.extend(seen.insert(read.demand.clone()).then_some(read.demand));
                        continue;
                    }
                    Kind::Answered(question) => question,
                    Kind::Question if !relation.is_built_in => *id,
                    Kind::Input | Kind::Question => {
                        if relation.is_built_in && *is_whole && !cut.has_all(relation, given) {
                            return Err(read);
                        }
                        let is_by_name = |(column, own): (&str, &Own)| {
                            own_of(cut.access(relation).0, column) & own & NAMED != 0
                        };
                        proved.reads_by_name |=
                            relation.is_built_in && relation.column_names().zip(given).any(is_by_name);
                        // What it is computed from must be the same in every part. Verdicts are goals anyway.
                        let bases = relation.reads.iter().filter(|base| !HEADS.contains(base));
                        let bases = bases.map(|&base| Demand::all(program, base));
                        waiting.extend(bases.filter(|demand| seen.insert(demand.clone())));
                        continue;
                    }
                };
                let key = 0..program.relations[question].key().len();
                let columns = proved.questions.entry(question).or_insert_with(|| key.collect());
                columns.retain(|&column| given[column] & cut.routes_answers() != 0);
            }
        }
        Ok(proved)
    }

    fn assume(&mut self, demand: Demand) -> &[Own] {
        let columns = demand.given.len();
        self.known.entry(demand).or_insert_with(|| vec![Own::MAX; columns])
    }

    /// What holds of each column of the rows that a rule derives, and its reads.
    fn follow_rule(&mut self, rule: &Rule, Demand { given, is_whole, .. }: &Demand) -> (Vec<Own>, Vec<Read>) {
        let mut variables = vec![0; rule.variables.len()];
        learn(&mut variables, &rule.terms, given);
        let reads = self.follow_body(rule.head, &rule.body, *is_whole, &mut variables);
        (owns(&rule.terms, &variables).iter().zip(given).map(|(found, given)| found | given).collect(), reads)
    }

    fn follow_body(
        &mut self,
        head: RelationId,
        body: &[Literal],
        is_whole: bool,
        variables: &mut Vec<Own>,
    ) -> Vec<Read> {
        loop {
            let before = variables.clone();
            body.iter().for_each(|literal| self.spread(literal, is_whole, variables));
            if *variables == before {
                break;
            }
        }
        let reads = body.iter().flat_map(|literal| match &literal.condition {
            Condition::Row(atom) | Condition::Question(atom) => {
                let demand = self.demand(atom, is_whole, variables);
                let demands = self.shown_for(&demand).into_iter().chain([demand]);
                demands.map(|demand| Read { head, span: literal.span, demand }).collect()
            }
            // What holds inside an aggregate need not hold outside it.
            Condition::Aggregate(inner) => self.follow_body(head, &inner.body, true, &mut variables.clone()),
            _ => Vec::new(),
        });
        reads.collect()
    }

    /// A missing row makes a `not` true, and a missing event leaves a question open.
    fn demand(&self, atom: &Atom, is_whole: bool, variables: &[Own]) -> Demand {
        let is_question = self.program.relations[atom.relation].kind == Kind::Question;
        let is_whole = is_whole || atom.is_negated || is_question;
        Demand { relation: atom.relation, given: owns(&atom.terms, variables), is_whole }
    }

    /// A part by links puts questions to judges, and must show them all that the whole would.
    fn shown_for(&self, asked: &Demand) -> Option<Demand> {
        let question = &self.program.relations[asked.relation];
        let shown = shown_with(question, self.program).filter(|_| self.cut == Cut::ByLinks)?;
        let mut demand = Demand::all(self.program, shown);
        demand.given.iter_mut().zip(&asked.given[..question.key().len()]).for_each(|(own, key)| *own = *key);
        Some(demand)
    }

    /// Adds what follows from a condition's being true.
    fn spread(&mut self, literal: &Literal, is_whole: bool, variables: &mut [Own]) {
        match &literal.condition {
            Condition::Row(atom) | Condition::Question(atom) => {
                let demand = self.demand(atom, is_whole, variables);
                self.shown_for(&demand).into_iter().for_each(|shown| _ = self.assume(shown));
                let implied = self.implied(demand);
                learn(variables, &atom.terms, if atom.is_negated { &[] } else { &implied });
            }
            &Condition::Compare {
                left: Expr::Var(a),
                comparison: Comparison::Equal,
                right: Expr::Var(b),
            } => {
                variables[a] |= variables[b];
                variables[b] = variables[a];
            }
            _ => {}
        }
    }

    /// A row that a part by links has at all is its own.
    fn implied(&mut self, demand: Demand) -> Vec<Own> {
        let relation = &self.program.relations[demand.relation];
        if relation.kind == Kind::Derived {
            return self.assume(demand).to_vec();
        }
        let is_own = relation.is_built_in && (!demand.is_whole || self.cut.has_all(relation, &demand.given));
        let implied = if is_own { self.cut.access(relation).1 } else { &[] };
        relation.column_names().map(|column| own_of(implied, column)).collect()
    }
}

fn owns(terms: &[Term], variables: &[Own]) -> Vec<Own> {
    terms.iter().map(|term| term.variable().map_or(0, |variable| variables[variable])).collect()
}

fn learn(variables: &mut [Own], terms: &[Term], columns: &[Own]) {
    for (term, own) in terms.iter().zip(columns) {
        term.variable().into_iter().for_each(|variable| variables[variable] |= own);
    }
}
