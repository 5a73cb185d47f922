//! Which variables a condition needs and which it gives. The safety check and the planner share this,
//! so whatever passes the one can be ordered by the other.

use smallvec::SmallVec;

use super::program::{Atom, Condition, Expr, Literal, Rule, Term, Var};
use crate::syntax::ast::Comparison;

type Variables = SmallVec<[Var; 10]>;

impl Term {
    pub fn variable(self) -> Option<Var> {
        if let Self::Var(variable) = self { Some(variable) } else { None }
    }

    pub fn is_known(self, is_bound: &[bool]) -> bool {
        match self {
            Self::Var(variable) => is_bound[variable],
            Self::Const(_) => true,
            Self::Any => false,
        }
    }
}

impl Expr {
    pub fn is_known(&self, is_bound: &[bool]) -> bool {
        match self {
            Self::Var(variable) => is_bound[*variable],
            Self::Const(_) => true,
            Self::Call(_, arguments) => arguments.iter().all(|argument| argument.is_known(is_bound)),
        }
    }

    /// The variable that this is, if it still lacks a value.
    pub fn unbound(&self, is_bound: &[bool]) -> Option<Var> {
        match self {
            Self::Var(variable) if !is_bound[*variable] => Some(*variable),
            _ => None,
        }
    }

    fn collect(&self, found: &mut Variables) {
        match self {
            Self::Var(variable) => found.push(*variable),
            Self::Const(_) => {}
            Self::Call(_, arguments) => arguments.iter().for_each(|argument| argument.collect(found)),
        }
    }
}

impl Condition {
    /// The variables that it shares with its rule. All have values once it has been evaluated.
    pub fn variables(&self) -> Variables {
        let mut found = Variables::new();
        match self {
            Self::Row(atom) | Self::Question(atom) => {
                found.extend(atom.terms.iter().filter_map(|term| term.variable()));
            }
            Self::Builtin { inputs, outputs, .. } => {
                inputs.iter().for_each(|input| input.collect(&mut found));
                found.extend(outputs.iter().filter_map(|term| term.variable()));
            }
            Self::Compare { left, right, .. } => {
                left.collect(&mut found);
                right.collect(&mut found);
            }
            Self::Member { item, options, .. } => {
                item.collect(&mut found);
                options.iter().for_each(|option| option.collect(&mut found));
            }
            Self::Aggregate(aggregate) => {
                found.extend_from_slice(&aggregate.group);
                aggregate.other.collect(&mut found);
            }
        }
        found
    }

    /// Whether it can be evaluated with these variables bound.
    pub fn is_ready(&self, is_bound: &[bool]) -> bool {
        let are_settled = |terms: &[Term]| terms.iter().all(|t| *t == Term::Any || t.is_known(is_bound));
        let are_known = |values: &[Expr]| values.iter().all(|value| value.is_known(is_bound));
        let fits = |value: &Expr, can_bind: bool| {
            value.is_known(is_bound) || (can_bind && value.unbound(is_bound).is_some())
        };
        match self {
            Self::Row(atom) if atom.is_test => atom.terms.iter().all(|term| term.is_known(is_bound)),
            Self::Row(atom) => !atom.is_negated || are_settled(&atom.terms),
            Self::Question(atom) => {
                let (key, answer) = atom.terms.split_at(atom.terms.len() - 1);
                key.iter().all(|term| term.is_known(is_bound)) && (!atom.is_negated || are_settled(answer))
            }
            Self::Builtin { inputs, outputs, is_negated, .. } => {
                are_known(inputs) && (!is_negated || are_settled(outputs))
            }
            Self::Compare { left, comparison, right } => {
                let can_bind = *comparison == Comparison::Equal;
                (left.is_known(is_bound) && fits(right, can_bind))
                    || (right.is_known(is_bound) && fits(left, can_bind))
            }
            Self::Member { item, options, is_negated } => are_known(options) && fits(item, !is_negated),
            Self::Aggregate(aggregate) => {
                aggregate.group.iter().all(|&variable| is_bound[variable])
                    && fits(&aggregate.other, aggregate.binds)
            }
        }
    }
}

/// Marks every variable that `body` can bind, and returns the literals in an order that does so.
/// Those that never become ready are left out.
pub fn bind_all<'a>(body: impl IntoIterator<Item = &'a Literal>, is_bound: &mut [bool]) -> Vec<&'a Literal> {
    let mut waiting: Vec<&Literal> = body.into_iter().collect();
    let mut ordered = Vec::new();
    while let Some(next) = waiting.iter().position(|literal| literal.condition.is_ready(is_bound)) {
        let literal = waiting.remove(next);
        literal.condition.variables().into_iter().for_each(|variable| is_bound[variable] = true);
        ordered.push(literal);
    }
    ordered
}

impl Rule {
    /// The atoms that must have a row for the rule to fire.
    pub fn required(&self) -> impl Iterator<Item = &Atom> {
        self.body.iter().filter_map(|literal| match &literal.condition {
            Condition::Row(atom) | Condition::Question(atom) if !atom.is_negated => Some(atom),
            _ => None,
        })
    }

    /// By variable: whether it has a value before any condition is looked at.
    pub fn given(&self) -> Vec<bool> {
        (0..self.variables.len())
            .map(|variable| self.is_test && self.terms.contains(&Term::Var(variable)))
            .collect()
    }

    pub fn head_variables(&self) -> Vec<Var> {
        self.terms.iter().filter_map(|term| term.variable()).collect()
    }
}
