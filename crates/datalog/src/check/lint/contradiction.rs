//! Finds conditions of one rule that cannot hold together.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::never_fires;
use crate::check::{Atom, Condition, Expr, Literal, Program, RelationId, Rule, Term, Type, Var};
use crate::symbols::Symbols;
use crate::syntax::Diagnostic;
use crate::syntax::ast::Comparison;
use crate::value::Value;

const HELP: &str = "a comma means \"and\"; for \"or\", write `(a or b)`";

impl Term {
    pub(super) fn differs_from(self, other: Self) -> bool {
        matches!((self, other), (Self::Const(one), Self::Const(other)) if one != other)
    }
}

pub fn lint(rule: &Rule, program: &Program, symbols: &Symbols, keyed: &[RelationId]) -> Option<Diagnostic> {
    for (position, literal) in rule.body.iter().enumerate() {
        if is_false(&literal.condition, symbols) {
            return Some(
                never_fires(rule, literal, "this condition holds for no value")
                    .help("check both of its sides"),
            );
        }
        let excludes = |earlier: &&Literal| {
            let (one, other) = (&earlier.condition, &literal.condition);
            rules_out(one, other, keyed) || rules_out(other, one, keyed) || are_apart(one, other, symbols)
        };
        if let Some(earlier) = rule.body[..position].iter().find(excludes) {
            let why = format!("this cannot hold together with `{}`", program.files.excerpt(earlier.span));
            return Some(never_fires(rule, literal, why).help(HELP));
        }
    }
    // The type checker has narrowed each variable to the texts that all conditions allow.
    let is_empty = |&variable: &Var| rule.variables[variable].ty == Type::OneOf(Vec::new());
    rule.body.iter().rev().find_map(|literal| {
        let name = &rule.variables[literal.condition.variables().into_iter().find(is_empty)?].name;
        Some(
            never_fires(rule, literal, format!("no value of `{name}` meets all of its conditions"))
                .help(HELP),
        )
    })
}

fn is_false(condition: &Condition, symbols: &Symbols) -> bool {
    match condition {
        Condition::Compare { left: Expr::Var(left), comparison, right: Expr::Var(right) } => {
            left == right && !comparison.holds(left.cmp(right))
        }
        Condition::Compare { left: Expr::Const(left), comparison, right: Expr::Const(right) } => {
            !comparison.holds(left.compare(*right, symbols))
        }
        Condition::Member { options, is_negated, .. } => options.is_empty() && !is_negated,
        _ => false,
    }
}

/// Whether `other` denies the row that `one` reads, or wants a second row where there is only one.
fn rules_out(one: &Condition, other: &Condition, keyed: &[RelationId]) -> bool {
    let (atom, other, key): (&Atom, &Atom, _) = match (one, other) {
        (Condition::Row(one), Condition::Row(other)) => {
            (one, other, keyed.contains(&one.relation).then_some(1))
        }
        (Condition::Question(one), Condition::Question(other)) => (one, other, Some(one.terms.len() - 1)),
        _ => return false,
    };
    let mut pairs = atom.terms.iter().copied().zip(other.terms.iter().copied());
    if atom.relation != other.relation || atom.is_negated {
        false
    } else if other.is_negated {
        pairs.all(|(read, denied)| denied == Term::Any || denied == read)
    } else {
        key.is_some_and(|key| pairs.by_ref().take(key).all(|(one, other)| one == other && one != Term::Any))
            && pairs.any(|(one, other)| one.differs_from(other))
    }
}

/// Whether two comparisons of one variable with constants leave it no value.
fn are_apart(one: &Condition, other: &Condition, symbols: &Symbols) -> bool {
    let (Some(one), Some(other)) = (bound(one), bound(other)) else { return false };
    let order = one.2.compare(other.2, symbols);
    // How a value may stand to the first constant and to the second: at either, or around them.
    let places = [
        (Less, Less),
        (Equal, order),
        (order.reverse(), order),
        (order.reverse(), Equal),
        (Greater, Greater),
    ];
    one.0 == other.0 && !places.into_iter().any(|(first, second)| one.1.holds(first) && other.1.holds(second))
}

fn bound(condition: &Condition) -> Option<(Var, Comparison, Value)> {
    match condition {
        Condition::Compare { left: Expr::Var(variable), comparison, right: Expr::Const(value) } => {
            Some((*variable, *comparison, *value))
        }
        Condition::Compare { left: Expr::Const(value), comparison, right: Expr::Var(variable) } => {
            Some((*variable, comparison.mirrored(), *value))
        }
        _ => None,
    }
}
