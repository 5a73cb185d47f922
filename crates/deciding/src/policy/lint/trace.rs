//! Reads off a rule where its texts come from, and which properties it is about.

use datalog::check::{Atom, Condition, Expr, Kind, Literal, RelationId, Rule, Term, Var};
use datalog::syntax::ast::Comparison;
use datalog::value::Value;

use super::Rules;

#[derive(PartialEq)]
pub enum Text {
    Value,
    /// A built-in relation of fields, and a field's name.
    Field(RelationId, Term),
    /// It comes through a relation of the user's.
    Unknown,
}

pub fn sets_a_limit(rule: &Rule) -> bool {
    rule.all_literals().any(|literal| {
        matches!(literal.condition, Condition::Compare { comparison, .. }
            if !matches!(comparison, Comparison::Equal | Comparison::NotEqual))
    })
}

fn atoms(rule: &Rule) -> impl Iterator<Item = &Atom> {
    rule.body.iter().flat_map(Literal::atoms).filter(|atom| !atom.is_negated && !atom.is_test)
}

/// Where a variable's text comes from; `None` for a table or a pattern, whose text the author controls.
pub fn text_in(rules: Rules, rule: &Rule, variable: Var, hops: usize) -> Option<Text> {
    if let Some(atom) = atoms(rule).find(|atom| atom.terms.contains(&Term::Var(variable))) {
        let is_value = rules.column(atom, "value") == Term::Var(variable);
        return match rules.built_in(atom) {
            "claim" => is_value.then_some(Text::Value),
            name if name.ends_with("_field") => Some(Text::Field(atom.relation, rules.column(atom, "name"))),
            _ => (rules.program.relations[atom.relation].kind == Kind::Derived).then_some(Text::Unknown),
        };
    }
    if rule.given()[variable] {
        return Some(Text::Unknown);
    }
    let from = rule.all_literals().find_map(|literal| match literal.condition {
        Condition::Compare { left: Expr::Var(left), comparison: Comparison::Equal, .. }
            if left == variable =>
        {
            literal.condition.variables().get(1).copied()
        }
        _ => None,
    });
    text_in(rules, rule, from.filter(|_| hops < rule.variables.len())?, hops + 1)
}

/// The values that a term can have, if the rule spells them out.
pub fn constants(rule: &Rule, term: Term) -> Option<Vec<Value>> {
    if let Term::Const(value) = term {
        return Some(vec![value]);
    }
    let constant = |expr: &Expr| if let Expr::Const(value) = expr { Some(*value) } else { None };
    rule.all_literals().find_map(|literal| {
        let (item, options) = match &literal.condition {
            Condition::Member { item: Expr::Var(item), options, is_negated: false } => {
                (item, options.as_slice())
            }
            Condition::Compare { left: Expr::Var(item), comparison: Comparison::Equal, right } => {
                (item, std::slice::from_ref(right))
            }
            _ => return None,
        };
        options.iter().map(constant).collect::<Option<_>>().filter(|_| Term::Var(*item) == term)
    })
}

/// That of the claim whose value is `converted`, or else of the first claim that has one.
pub fn property_of(rules: Rules, rule: &Rule, converted: Option<Var>) -> Option<Term> {
    let mut claims: Vec<&Atom> = atoms(rule).filter(|atom| rules.built_in(atom) == "claim").collect();
    claims.sort_by_key(|claim| Some(rules.column(claim, "value")) != converted.map(Term::Var));
    claims.into_iter().map(|claim| rules.column(claim, "property")).find(|&term| term != Term::Any)
}

/// A helper that names no property matters only for those that all of its readers name.
pub fn properties_of_readers(rules: Rules, helper: &Rule) -> Option<Vec<Value>> {
    let reads =
        |rule: &&Rule| rule.body.iter().flat_map(Literal::atoms).any(|atom| atom.relation == helper.head);
    let readers = rules.program.users_rules().filter(reads);
    let named: Vec<Vec<Value>> =
        readers.map(|rule| constants(rule, property_of(rules, rule, None)?)).collect::<Option<_>>()?;
    (!named.is_empty() && !rules.program.relations[helper.head].is_built_in).then(|| named.concat())
}
