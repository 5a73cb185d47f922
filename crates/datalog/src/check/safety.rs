//! Proves that some order of a rule's conditions gives every variable a value before it is needed.

use super::{Checked, Condition, Literal, Rule, Term, Var, Variable, bind_all};
use crate::syntax::ast::Comparison;
use crate::syntax::{Diagnostic, Span};

pub fn check(mut rule: Rule) -> Checked<Rule> {
    let mut is_bound = rule.given();
    bind_all(&rule.body, &mut is_bound);
    while let_an_aggregate_bind(&mut rule.body, &is_bound) {
        bind_all(&rule.body, &mut is_bound);
    }
    // With nothing to read its values from, it was most likely meant to be given them.
    let is_like_a_test =
        !rule.is_test && rule.required().next().is_none() && !rule.head_variables().is_empty();
    check_body(&rule.body, &is_bound, &rule.variables).map_err(|error| match is_like_a_test {
        true => error.note(
            "a relation lists its rows; one that only tests the values it is given is declared with `test`",
        ),
        false => *error,
    })?;
    for literal in &rule.body {
        if let Condition::Aggregate(aggregate) = &literal.condition {
            let mut is_bound = is_bound.clone();
            bind_all(&aggregate.body, &mut is_bound);
            check_body(&aggregate.body, &is_bound, &rule.variables)?;
            let tuple = aggregate.tuple.iter().filter_map(|term| term.variable());
            check_bound(tuple, literal.span, &is_bound, &rule.variables, NEEDS_A_CONDITION)?;
        }
    }
    check_bound(rule.head_variables(), rule.span, &is_bound, &rule.variables, NEEDS_A_CONDITION)?;
    Ok(rule)
}

const NEEDS_A_CONDITION: &str = "add a condition, without `not`, that reads it from a relation";

/// `N = count {…}` is a test wherever something else can bind `N`.
fn let_an_aggregate_bind(body: &mut [Literal], is_bound: &[bool]) -> bool {
    for literal in body {
        if let Condition::Aggregate(aggregate) = &mut literal.condition
            && aggregate.comparison == Comparison::Equal
            && aggregate.other.unbound(is_bound).is_some()
            && aggregate.group.iter().all(|&variable| is_bound[variable])
        {
            aggregate.binds = true;
            return true;
        }
    }
    false
}

fn check_body(body: &[Literal], is_bound: &[bool], variables: &[Variable]) -> Checked<()> {
    for literal in body.iter().filter(|literal| !literal.condition.is_ready(is_bound)) {
        let mut needed = literal.condition.variables();
        let help = match &literal.condition {
            Condition::Question(atom) if atom.terms[..atom.terms.len() - 1].contains(&Term::Any) => {
                return Err(Diagnostic::error(
                    "unbound_variable",
                    literal.span,
                    "a question needs its whole key",
                )
                .help("give every key column, or read just the answers on record with `answered`")
                .into());
            }
            Condition::Question(_) => "a question cannot list its keys: read this from a relation as well",
            Condition::Row(atom) if atom.is_test && atom.terms.contains(&Term::Any) => {
                return Err(Diagnostic::error(
                    "unbound_variable",
                    literal.span,
                    "a test needs a value for each column",
                )
                .into());
            }
            Condition::Row(atom) if atom.is_test => {
                "a test gives no values: read this from a relation as well"
            }
            Condition::Row(_) => "`not` gives no values: read this from a relation as well, or write `_`",
            Condition::Aggregate(_) => {
                "a variable that an aggregate shares with its rule gets its value outside it"
            }
            Condition::Compare { .. } => {
                // In `X = Y + 1`, it is `Y` that is missing.
                needed.reverse();
                NEEDS_A_CONDITION
            }
            _ => NEEDS_A_CONDITION,
        };
        check_bound(needed, literal.span, is_bound, variables, help)?;
    }
    Ok(())
}

/// Blames a variable that the author wrote: a made-up one lacks a value only if a written one does.
fn check_bound(
    needed: impl IntoIterator<Item = Var>,
    within: Span,
    is_bound: &[bool],
    variables: &[Variable],
    help: &str,
) -> Checked<()> {
    let is_missing = |&variable: &Var| !is_bound[variable] && !variables[variable].name.is_empty();
    let Some(missing) = needed.into_iter().find(is_missing) else {
        return Ok(());
    };
    let Variable { name, uses, .. } = &variables[missing];
    let span = uses.iter().copied().find(|span| span.start >= within.start).unwrap_or(within);
    Err(Diagnostic::error("unbound_variable", span, format!("nothing gives `{name}` a value"))
        .help(help)
        .into())
}
