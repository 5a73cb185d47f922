//! The ways to take one condition, or one alternative, out of a written rule.
//!
//! A condition that gives a variable its value cannot go, since the rule would be unsafe. What it tests
//! can: each of its constants becomes `_` in turn. One without constants tests nothing, and has no mutant.

use datalog::check::{Condition, Literal, Program, Rule, RuleId, Term, check_safety};
use datalog::syntax::Span;

pub struct Mutant {
    /// Where the part that is gone is written.
    pub span: Span,
    pub part: Removed,
    /// What takes the place of each rule that has the part.
    pub changes: Vec<(RuleId, Option<Rule>)>,
}

#[derive(PartialEq)]
pub enum Removed {
    Condition,
    /// The constant in this column of a condition.
    Constant(String),
    Alternative,
}

/// `ways` are the rules that a written rule stands for: one for each way to choose among its alternatives.
pub fn mutants(ways: &[RuleId], program: &Program) -> Vec<Mutant> {
    let mut mutants: Vec<Mutant> = Vec::new();
    for &id in ways {
        let rule = &program.rules[id];
        let weaker =
            weaker_rules(rule, program).into_iter().map(|(span, part, rule)| (span, part, Some(rule)));
        for (span, part, rule) in
            weaker.chain(rule.branches.iter().map(|&span| (span, Removed::Alternative, None)))
        {
            match mutants.iter_mut().find(|known| (known.span, &known.part) == (span, &part)) {
                Some(known) => known.changes.push((id, rule)),
                None => mutants.push(Mutant { span, part, changes: vec![(id, rule)] }),
            }
        }
    }
    mutants.sort_by_key(|mutant| mutant.span.start);
    mutants
}

type Weaker = (Span, Removed, Rule);

fn weaker_rules(rule: &Rule, program: &Program) -> Vec<Weaker> {
    let mut mutants = Vec::new();
    for (position, literal) in rule.body.iter().enumerate() {
        mutants.extend(weaken(&rule.body, position, program, |body| Rule { body, ..rule.clone() }));
        let Condition::Aggregate(aggregate) = &literal.condition else { continue };
        let with_inner = |body| {
            let mut rule = rule.clone();
            if let Condition::Aggregate(aggregate) = &mut rule.body[position].condition {
                aggregate.body = body;
            }
            rule
        };
        mutants.extend(
            (0..aggregate.body.len()).flat_map(|inner| weaken(&aggregate.body, inner, program, with_inner)),
        );
    }
    mutants
}

/// `program` with other rules in the places of some, or with none. Its strata still hold, as it reads no more.
pub fn replace(program: &Program, changes: Vec<(RuleId, Option<Rule>)>) -> Program {
    let mut mutated = program.clone();
    for (id, rule) in changes {
        match rule {
            Some(rule) => mutated.rules[id] = rule,
            None => mutated.relations[program.rules[id].head].rules.retain(|&other| other != id),
        }
    }
    mutated
}

fn weaken(
    body: &[Literal],
    position: usize,
    program: &Program,
    with_body: impl Fn(Vec<Literal>) -> Rule,
) -> Vec<Weaker> {
    let Literal { condition, span, is_implicit: false } = &body[position] else { return Vec::new() };
    let safe = |body, part| Some((*span, part, check_safety(with_body(body)).ok()?));
    // The literals that compute its expressions go with it.
    let is_elsewhere = |other: &&Literal| other.span.start < span.start || span.end < other.span.end;
    if let Some(removed) = safe(body.iter().filter(is_elsewhere).cloned().collect(), Removed::Condition) {
        return vec![removed];
    }
    let (Condition::Row(atom) | Condition::Question(atom)) = condition else { return Vec::new() };
    let constants = atom.terms.iter().enumerate().filter(|(_, term)| matches!(term, Term::Const(_)));
    let without = |column: usize| {
        let mut body = body.to_vec();
        if let Condition::Row(atom) | Condition::Question(atom) = &mut body[position].condition {
            atom.terms[column] = Term::Any;
        }
        safe(body, Removed::Constant(program.relations[atom.relation].columns[column].name.clone()))
    };
    constants.filter_map(|(column, _)| without(column)).collect()
}
