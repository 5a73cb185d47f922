//! The ways to take one condition out of a checked rule.
//!
//! A condition that gives a variable its value cannot go, since the rule would be unsafe. What it tests
//! can: each of its constants becomes `_` in turn. One without constants tests nothing, and has no mutant.

use datalog::check::{Condition, Literal, Program, Rule, RuleId, Term, check_safety};
use datalog::syntax::Span;

pub struct Mutant {
    /// Where the condition is written.
    pub span: Span,
    /// The column whose constant is gone, unless the whole condition is.
    pub column: Option<String>,
    pub rule: Rule,
}

/// In written order, with the conditions inside an aggregate after it.
pub fn mutants(rule: &Rule, program: &Program) -> Vec<Mutant> {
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

/// `program` with another rule in the place of `id`, or with none. Its strata still hold, as it reads no more.
pub fn replace(program: &Program, id: RuleId, rule: Option<Rule>) -> Program {
    let mut mutated = program.clone();
    match rule {
        Some(rule) => mutated.rules[id] = rule,
        None => mutated.relations[program.rules[id].head].rules.retain(|&other| other != id),
    }
    mutated
}

fn weaken(
    body: &[Literal],
    position: usize,
    program: &Program,
    with_body: impl Fn(Vec<Literal>) -> Rule,
) -> Vec<Mutant> {
    let Literal { condition, span, is_implicit: false } = &body[position] else { return Vec::new() };
    let safe = |body, column| Some(Mutant { span: *span, column, rule: check_safety(with_body(body)).ok()? });
    // The literals that compute its expressions go with it.
    let is_elsewhere = |other: &&Literal| other.span.start < span.start || span.end < other.span.end;
    if let Some(removed) = safe(body.iter().filter(is_elsewhere).cloned().collect(), None) {
        return vec![removed];
    }
    let (Condition::Row(atom) | Condition::Question(atom)) = condition else { return Vec::new() };
    let constants = atom.terms.iter().enumerate().filter(|(_, term)| matches!(term, Term::Const(_)));
    let without = |column: usize| {
        let mut body = body.to_vec();
        if let Condition::Row(atom) | Condition::Question(atom) = &mut body[position].condition {
            atom.terms[column] = Term::Any;
        }
        safe(body, Some(program.relations[atom.relation].columns[column].name.clone()))
    };
    constants.filter_map(|(column, _)| without(column)).collect()
}
