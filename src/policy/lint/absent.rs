//! Finds `accept` rules that test the quote, and still let one pass that is not in its source.
//!
//! It supposes that every quote is `absent`, and works out which rules could fire all the same.

use datalog::check::{Atom, Condition, Expr, Kind, Literal, RelationId, Rule, Term};
use datalog::syntax::Diagnostic;
use datalog::value::Value;

use super::Rules;
use crate::policy::dialect::{ACCEPT, HOLD, REFUSE};

const LEVELS: [&str; 2] = ["quote_match", "current_match"];
/// These have no row for an absent quote, or are evidence of another kind.
const OTHER_EVIDENCE: [&str; 4] = ["quote_span", "quote_context", "source_text", "receipt_field"];

struct Supposition<'a> {
    rules: Rules<'a>,
    /// By relation: whether it depends on evidence, and whether it could still have rows.
    measures: Vec<bool>,
    fires: Vec<bool>,
}

pub fn lint(rules: Rules<'_>) -> impl Iterator<Item = Diagnostic> {
    let (program, absent) = (rules.program, Supposition::of(rules));
    let telling = move |head: RelationId| {
        let own = program.relations[head].rules.iter().map(|&id| &program.rules[id]);
        Vec::from_iter(own.filter(|rule| absent.is_measured(rule) && absent.could_fire(rule)))
    };
    let is_caught = [REFUSE, HOLD].into_iter().any(|head| !telling(head).is_empty());
    telling(ACCEPT).into_iter().filter(move |rule| !is_caught && program.is_users(rule.span)).map(|rule| {
        Diagnostic::warning(
            "absent_quote",
            rule.span,
            "this accepts a claim whose quote is not in its source",
        )
        .note(r#"its test of `quote_match` also passes the answer "absent""#)
        .help(r#"list the answers that will do: `quote_match(C, M), M in ["exact", "normalized"]`"#)
    })
}

impl<'a> Supposition<'a> {
    fn of(rules: Rules<'a>) -> Self {
        let relations = &rules.program.relations;
        let is_evidence = |name: &str| LEVELS.contains(&name) || OTHER_EVIDENCE.contains(&name);
        let measures = relations.iter().map(|it| it.is_built_in && is_evidence(&it.name)).collect();
        // Somebody's answer is a deliberate way round.
        let fires = relations
            .iter()
            .map(|it| it.kind == Kind::Input || (it.kind == Kind::Question && it.is_built_in));
        let mut all = Self { rules, measures, fires: fires.collect() };
        (0..relations.len()).for_each(|id| all.fires[id] &= !all.measures[id]);
        // Each pass over a recursive stratum settles at least one of its relations.
        for &id in rules.program.strata.iter().flat_map(|stratum| stratum.iter().flat_map(move |_| stratum)) {
            let own = || relations[id].rules.iter().map(|&rule| &rules.program.rules[rule]);
            all.measures[id] |= own().any(|rule| all.is_measured(rule));
            all.fires[id] |= own().any(|rule| all.could_fire(rule));
        }
        all
    }

    fn is_measured(&self, rule: &Rule) -> bool {
        rule.body.iter().flat_map(Literal::atoms).any(|atom| self.measures[atom.relation])
    }

    fn could_fire(&self, rule: &Rule) -> bool {
        rule.body.iter().all(|literal| match &literal.condition {
            Condition::Question(atom) if LEVELS.contains(&self.rules.built_in(atom)) => {
                self.passes(rule, atom)
            }
            Condition::Row(atom) | Condition::Question(atom) if atom.is_negated => {
                !(self.measures[atom.relation] && self.fires[atom.relation])
            }
            Condition::Row(atom) | Condition::Question(atom) => self.fires[atom.relation],
            _ => literal.atoms().iter().all(|atom| !self.measures[atom.relation]),
        })
    }

    /// Whether the answer `absent` gets past a question, and past all that the rule then asks of the answer.
    fn passes(&self, rule: &Rule, question: &Atom) -> bool {
        let (absent, symbols) = (Value::text("absent", self.rules.symbols), self.rules.symbols);
        let answer = match question.terms[1] {
            Term::Var(answer) if !question.is_negated => answer,
            term => return (term == Term::Any || term == Term::Const(absent)) != question.is_negated,
        };
        let value = |expr: &Expr| match *expr {
            Expr::Const(value) => Some(value),
            Expr::Var(variable) if variable == answer => Some(absent),
            _ => None,
        };
        let mut uses = rule.body.iter().filter(|literal| literal.condition.variables().contains(&answer));
        // What cannot be worked out here is taken for a sound test.
        !rule.terms.contains(&Term::Var(answer))
            && uses.all(|literal| match &literal.condition {
                Condition::Question(atom) => std::ptr::eq(atom, question),
                Condition::Compare { left, comparison, right } => value(left)
                    .zip(value(right))
                    .is_some_and(|(a, b)| comparison.holds(a.compare(b, symbols))),
                Condition::Member { item: Expr::Var(_), options, is_negated } => {
                    options.iter().any(|option| value(option) == Some(absent)) != *is_negated
                }
                _ => false,
            })
    }
}
