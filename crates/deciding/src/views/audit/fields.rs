//! Finds what the model returned and no rule reads.

use std::collections::BTreeMap;

use datalog::check::{Condition, Expr, Literal, Term};
use datalog::symbols::Sym;
use datalog::syntax::ast::Comparison;
use hashbrown::HashSet;
use serde::Serialize;

use super::Cases;
use super::scope::Scope;
use crate::log::BESIDE_CLAIMS;
use crate::policy::BuiltIn;
use crate::verdicts::Database;

#[derive(Debug, Serialize)]
pub struct UnreadField {
    pub field: String,
    /// `claim` for a field of an item, `reply` for a member beside a reply's `claims`.
    pub of: &'static str,
    /// The claims, or the requests, that have it.
    #[serde(flatten)]
    pub cases: Cases,
}

pub fn unread(scope: &Scope) -> Vec<UnreadField> {
    let (log, read) = (scope.log, names_read(scope.evaluation.database()));
    let mut unread: BTreeMap<(&'static str, &str), Cases> = BTreeMap::new();
    for (_, claim) in scope.models_claims() {
        let names = claim.fields.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0);
        for name in names.filter(|name| read.as_ref().is_some_and(|read| !read.contains(name))) {
            unread.entry(("claim", log.text(name))).or_default().add(log.text(claim.id));
        }
    }
    for request in scope.requests() {
        let fields = request.receipt.iter().flat_map(|receipt| &receipt.fields);
        for &(_, member) in fields.filter(|&&(name, _)| log.text(name) == BESIDE_CLAIMS) {
            unread.entry(("reply", log.text(member))).or_default().add(log.text(request.id));
        }
    }
    unread
        .into_iter()
        .map(|((of, field), cases)| UnreadField { field: field.to_owned(), of, cases })
        .collect()
}

/// The names that rules look for in `claim_field`; `None` if one of them takes any name.
fn names_read(database: &Database) -> Option<HashSet<Sym>> {
    let mut names = HashSet::new();
    let mut bodies: Vec<&[Literal]> =
        database.program().rules.iter().map(|rule| rule.body.as_slice()).collect();
    while let Some(body) = bodies.pop() {
        for literal in body {
            match &literal.condition {
                Condition::Row(atom)
                    if database.host.built_ins[atom.relation] == Some(BuiltIn::ClaimField) =>
                {
                    names.extend(values_of(atom.terms[1], body, database)?);
                }
                Condition::Aggregate(aggregate) => bodies.push(&aggregate.body),
                _ => {}
            }
        }
    }
    Some(names)
}

/// The values that a term can have, if a constant, a list or a relation among `body` limits them.
fn values_of(term: Term, body: &[Literal], database: &Database) -> Option<Vec<Sym>> {
    let variable = match term {
        Term::Const(value) => return Some(vec![value.symbol()]),
        _ => term.variable()?,
    };
    let constant = |expr: &Expr| if let Expr::Const(value) = expr { Some(value.symbol()) } else { None };
    body.iter().find_map(|literal| match &literal.condition {
        Condition::Member { item: Expr::Var(item), options, is_negated: false } if *item == variable => {
            options.iter().map(constant).collect()
        }
        Condition::Compare { left: Expr::Var(left), comparison: Comparison::Equal, right }
            if *left == variable =>
        {
            Some(vec![constant(right)?])
        }
        Condition::Row(atom) if !atom.is_negated && database.host.built_ins[atom.relation].is_none() => {
            let column = atom.terms.iter().position(|other| *other == term)?;
            let mut database = database.clone();
            database.evaluate(&[atom.relation]).ok()?;
            let table = database.model.table(atom.relation);
            Some((0..table.len()).map(|row| table.row(row)[column].symbol()).collect())
        }
        _ => None,
    })
}
