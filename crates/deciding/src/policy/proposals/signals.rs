//! Tells whether a rule fires only on something that a source says. The analysis is fixed, so crepe runs it.

use crepe::crepe;
use datalog::check::{Atom, Condition, Expr, Literal, Program, RelationId, Rule, RuleId, Term, Test, Var};
use datalog::syntax::ast::Comparison;
use hashbrown::HashSet;

use crate::policy::BuiltIn;

crepe! {
    @input
    struct Derives(RuleId, RelationId);
    @input
    struct Requires(RuleId, RelationId);
    @input
    struct Tests(RuleId, RelationId);
    @input
    struct SourceContent(RelationId);

    @output
    struct Signal(RuleId);

    struct Carries(RelationId);

    Carries(relation) <- SourceContent(relation);
    Carries(head) <- Derives(rule, head), Requires(rule, relation), Carries(relation);

    Signal(rule) <- Tests(rule, relation), Carries(relation);
}

/// Whether a condition that looks for words is to count as a test.
type Counts<'a> = &'a dyn Fn(&Literal) -> bool;

/// The rules that can fire though no test of a source's text or fields has passed.
pub fn unprompted_rules(program: &Program, counts: Counts) -> HashSet<RuleId> {
    let built_ins = BuiltIn::by_relation(program);
    let is_content =
        |id: RelationId| matches!(built_ins[id], Some(BuiltIn::SourceText | BuiltIn::SourceField));
    let mut analysis = Crepe::new();
    analysis.extend((0..program.relations.len()).filter(|&id| is_content(id)).map(SourceContent));
    for (id, rule) in program.rules.iter().enumerate() {
        analysis.extend([Derives(id, rule.head)]);
        analysis.extend(rule.required().map(|atom| Requires(id, atom.relation)));
        let is_tested = |atom: &&Atom| match is_content(atom.relation) {
            // The first two columns only name the source.
            true => {
                atom.terms[2..].iter().any(|term| matches!(term, Term::Const(_)))
                    || tests(program, rule, counts, &atom.terms[2..])
            }
            false => tests(program, rule, counts, &atom.terms),
        };
        analysis.extend(rule.required().filter(is_tested).map(|atom| Tests(id, atom.relation)));
    }
    let (signals,) = analysis.run();
    // It grows from the bottom: a rule is unprompted once each relation that it requires has such a rule.
    let mut unprompted: HashSet<RuleId> = HashSet::new();
    loop {
        let is_free = |atom: &Atom| {
            let rules = &program.relations[atom.relation].rules;
            rules.is_empty() || rules.iter().any(|rule| unprompted.contains(rule))
        };
        let open =
            (0..program.rules.len()).filter(|id| !unprompted.contains(id) && !signals.contains(&Signal(*id)));
        let found: Vec<RuleId> = open.filter(|&id| program.rules[id].required().all(is_free)).collect();
        if found.is_empty() {
            return unprompted;
        }
        unprompted.extend(found);
    }
}

/// Whether a rule looks for particular words in one of `terms`, or in what it computes from them.
fn tests(program: &Program, rule: &Rule, counts: Counts, terms: &[Term]) -> bool {
    let mut carried: HashSet<Var> = terms.iter().filter_map(|term| term.variable()).collect();
    let touches = |literal: &Literal, carried: &HashSet<Var>| {
        literal.condition.variables().iter().any(|variable| carried.contains(variable))
    };
    let carries = |literal: &&Literal| match &literal.condition {
        Condition::Builtin { predicate, .. } => predicate.test == Test::Captures,
        condition => matches!(condition, Condition::Compare { comparison: Comparison::Equal, .. }),
    };
    for carrier in rule.body.iter().flat_map(|_| rule.body.iter().filter(carries)) {
        if touches(carrier, &carried) {
            carried.extend(carrier.condition.variables());
        }
    }
    rule.body.iter().filter(|literal| touches(literal, &carried)).any(|literal| match &literal.condition {
        Condition::Row(atom) if atom.is_test && !atom.is_negated => {
            let is_carried =
                |term: &Term| term.variable().is_some_and(|variable| carried.contains(&variable));
            program.relations[atom.relation].rules.iter().map(|&id| &program.rules[id]).all(|called| {
                let given = called.terms.iter().zip(&atom.terms).filter(|(_, argument)| is_carried(argument));
                tests(program, called, counts, &Vec::from_iter(given.map(|(&parameter, _)| parameter)))
            })
        }
        _ => is_test(literal) && counts(literal),
    })
}

/// Whether a condition looks for particular words.
fn is_test(literal: &Literal) -> bool {
    match &literal.condition {
        Condition::Builtin { predicate, is_negated, .. } => !is_negated && !predicate.test.is_conversion(),
        Condition::Member { is_negated, .. } => !is_negated,
        Condition::Compare { left, comparison: Comparison::Equal, right } => {
            matches!(left, Expr::Const(_)) || matches!(right, Expr::Const(_))
        }
        _ => false,
    }
}
