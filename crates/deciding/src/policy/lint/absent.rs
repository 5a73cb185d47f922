//! Finds `accept` rules that test the quote, and still let one pass that is not in its source.
//!
//! It supposes that every quote is `absent`, and works out which rules could fire all the same.

use datalog::check::{Atom, Condition, Expr, Kind, Literal, RelationId, Rule, Term, Var};
use datalog::syntax::Diagnostic;
use datalog::value::Value;

use super::Rules;
use super::trace::{constants, property_of};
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
    let objections = [REFUSE, HOLD].map(&telling).concat();
    let is_open = move |rule: &&Rule| program.is_users(rule.span) && !is_caught(rules, rule, &objections);
    telling(ACCEPT).into_iter().filter(is_open).map(|rule| {
        Diagnostic::warning(
            "absent_quote",
            rule.span,
            "this accepts a claim whose quote is not in its source",
        )
        .note(r#"its test of `quote_match` also passes the answer "absent""#)
        .help(r#"list the answers that will do: `quote_match(C, M), M in ["exact", "normalized"]`"#)
    })
}

/// Whether refusals and holds may cover each property that `accept` is about.
fn is_caught(rules: Rules, accept: &Rule, objections: &[&Rule]) -> bool {
    let properties = |rule: &Rule| constants(rule, property_of(rules, rule, None)?);
    let Some(caught) = objections.iter().map(|rule| properties(rule)).collect::<Option<Vec<_>>>() else {
        // One of them lists no properties, and so may be about all.
        return true;
    };
    let caught = caught.concat();
    if let Some(own) = properties(accept) {
        return own.iter().all(|property| caught.contains(property));
    }
    let is_helper = |atom: &Atom| !atom.is_test && !atom.is_negated && rules.built_in(atom).is_empty();
    let may_choose = property_of(rules, accept, None).is_some()
        || accept.body.iter().flat_map(Literal::atoms).any(is_helper);
    may_choose && !caught.is_empty()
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
        let absent = Value::text("absent", self.rules.symbols);
        match question.terms[1] {
            // What cannot be worked out here is taken for a sound test.
            Term::Var(answer) if !question.is_negated => {
                !rule.terms.contains(&Term::Var(answer))
                    && self.holds(rule, (answer, absent), question) == Some(true)
            }
            term => (term == Term::Any || term == Term::Const(absent)) != question.is_negated,
        }
    }

    /// Whether all that a rule asks of a variable holds for a value, if that can be told.
    fn holds(&self, rule: &Rule, (variable, given): (Var, Value), question: &Atom) -> Option<bool> {
        let Rules { program, symbols } = self.rules;
        let value = |expr: &Expr| match *expr {
            Expr::Const(value) => Some(value),
            Expr::Var(other) => (other == variable).then_some(given),
            Expr::Call(..) => None,
        };
        let mut uses = rule.body.iter().filter(|literal| literal.condition.variables().contains(&variable));
        uses.try_fold(true, |all, literal| {
            let holds = match &literal.condition {
                Condition::Question(atom) if std::ptr::eq(atom, question) => true,
                Condition::Compare { left, comparison, right } => {
                    comparison.holds(value(left)?.compare(value(right)?, symbols))
                }
                Condition::Member { item: Expr::Var(_), options, is_negated } => {
                    options.iter().any(|option| value(option) == Some(given)) != *is_negated
                }
                Condition::Row(test) if test.is_test && test.terms.len() == 1 => {
                    let passes = |&id: &usize| match program.rules[id].terms[0] {
                        Term::Var(inner) => self.holds(&program.rules[id], (inner, given), question),
                        term => Some(term == Term::Any || term == Term::Const(given)),
                    };
                    let each: Option<Vec<bool>> =
                        program.relations[test.relation].rules.iter().map(passes).collect();
                    each?.contains(&true) != test.is_negated
                }
                _ => return None,
            };
            Some(all && holds)
        })
    }
}
