//! Finds `accept` rules that admit claims without evidence, or that go round the standard policy.

use crepe::crepe;
use datalog::check::{Atom, Condition, Kind, Literal, RelationId, Rule, RuleId, Term};
use datalog::syntax::Diagnostic;
use foldhash::fast::RandomState;
use hashbrown::HashSet;

use super::Rules;
use crate::policy::dialect::{ACCEPT, HOLD, REFUSE};
use crate::policy::{Standard, is_of_packs};

/// Parts of the names under which a model rates its own answer.
const SELF_RATINGS: [&str; 6] = ["confiden", "certain", "probab", "logprob", "likelihood", "score"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ground {
    /// The source's text, or what a tool measured.
    Evidence,
    Confidence,
    Answer,
}

crepe! {
    @input
    struct Derives(RuleId, RelationId);
    @input
    struct Reads(RuleId, RelationId);
    @input
    struct Tests(RuleId, Ground);

    @output
    struct RuleRestsOn(RuleId, Ground);
    @output
    struct RestsOn(RelationId, Ground);

    RuleRestsOn(rule, ground) <- Tests(rule, ground);
    RuleRestsOn(rule, ground) <- RestsOn(read, ground), Reads(rule, read);
    RestsOn(head, ground) <- RuleRestsOn(rule, ground), Derives(rule, head);
}

pub fn lint(rules: Rules) -> Vec<Diagnostic> {
    let program = rules.program;
    let accepts = program.relations[ACCEPT].rules.iter().map(|&id| (id, &program.rules[id]));
    let accepts: Vec<(RuleId, &Rule)> = accepts.filter(|(_, rule)| program.is_users(rule.span)).collect();
    let is_standard = |&id: &RelationId| is_of_packs(&program.relations[id], program);
    if let Some(grounded) = Standard::Grounded.find(program).filter(is_standard) {
        let is_beside = |rule: &Rule| rule.span.file != program.relations[grounded].span.file;
        return accepts
            .iter()
            .filter(|(_, rule)| is_beside(rule))
            .map(|(_, rule)| widens(rule, grounded))
            .collect();
    }
    let mut analysis = Crepe::new();
    for (id, rule) in program.rules.iter().enumerate().filter(|(_, rule)| !rule.body.is_empty()) {
        analysis.extend([Derives(id, rule.head)]);
        for atom in rule.body.iter().flat_map(Literal::atoms) {
            analysis.extend([Reads(id, atom.relation)]);
            analysis.extend(ground(rules, rule, atom).map(|ground| Tests(id, ground)));
        }
    }
    let (by_rule, by_relation) = analysis.run_with_hasher::<RandomState>();
    let is_checked = |id: RuleId| {
        [Ground::Evidence, Ground::Answer].iter().any(|&it| by_rule.contains(&RuleRestsOn(id, it)))
    };
    let unchecked_ways = unchecked_ways(rules, is_checked);
    let warn = |&(id, rule): &(RuleId, &Rule)| {
        let rests_on = |ground: Ground| {
            by_rule.contains(&RuleRestsOn(id, ground))
                || [REFUSE, HOLD].iter().any(|&head| by_relation.contains(&RestsOn(head, ground)))
        };
        // Beside a rule that does check quotes, somebody's answer is a deliberate second way in.
        let is_override = by_rule.contains(&RuleRestsOn(id, Ground::Answer))
            && by_relation.contains(&RestsOn(ACCEPT, Ground::Evidence));
        let is_confident = rests_on(Ground::Confidence) && !rests_on(Ground::Answer);
        let is_tightened =
            [REFUSE, HOLD].iter().any(|&head| by_relation.contains(&RestsOn(head, Ground::Evidence)));
        let has_way_round = unchecked_ways.contains(&id) && !is_tightened;
        (!rests_on(Ground::Evidence) && !is_override || has_way_round).then(|| unchecked(rule, is_confident))
    };
    accepts.iter().filter_map(warn).collect()
}

/// The rules that can fire with neither evidence nor an answer, though a helper that they read may have
/// another rule which checks. `is_checked` says whether a rule depends on either at all.
fn unchecked_ways(rules: Rules, is_checked: impl Fn(RuleId) -> bool) -> HashSet<RuleId> {
    let program = rules.program;
    let with_bodies = || program.rules.iter().enumerate().filter(|(_, rule)| !rule.body.is_empty());
    let mut ways: HashSet<RuleId> = with_bodies().map(|(id, _)| id).filter(|&id| !is_checked(id)).collect();
    loop {
        let lets_pass = |rule: &Rule, atom: &Atom| {
            let helpers = &program.relations[atom.relation].rules;
            let is_required = rule.body.iter().any(|literal| {
                matches!(&literal.condition, Condition::Row(row) if std::ptr::eq(row, atom) && !row.is_negated)
            });
            matches!(ground(rules, rule, atom), None | Some(Ground::Confidence))
                && (!helpers.iter().any(|&id| is_checked(id))
                    || is_required && helpers.iter().any(|id| ways.contains(id)))
        };
        let is_open =
            |rule: &Rule| rule.body.iter().flat_map(Literal::atoms).all(|atom| lets_pass(rule, atom));
        let found: Vec<RuleId> = with_bodies()
            .filter(|(id, rule)| !ways.contains(id) && is_open(rule))
            .map(|(id, _)| id)
            .collect();
        if found.is_empty() {
            return ways;
        }
        ways.extend(found);
    }
}

fn ground(rules: Rules, rule: &Rule, atom: &Atom) -> Option<Ground> {
    let is_tested = |column: &str| match rules.column(atom, column) {
        Term::Var(variable) => rule.variables[variable].uses.len() != 1,
        term => term != Term::Any,
    };
    let field = rules.text(rules.column(atom, "name")).unwrap_or_default().to_lowercase();
    match rules.built_in(atom) {
        "claim_field" | "receipt_field" if SELF_RATINGS.iter().any(|part| field.contains(part)) => {
            Some(Ground::Confidence)
        }
        "quote_match" | "current_match" => is_tested("answer").then_some(Ground::Evidence),
        "source_text" => is_tested("text").then_some(Ground::Evidence),
        "quote_span" | "quote_context" | "receipt_field" => Some(Ground::Evidence),
        "" => matches!(rules.program.relations[atom.relation].kind, Kind::Question | Kind::Answered(_))
            .then_some(Ground::Answer),
        _ => None,
    }
}

fn unchecked(rule: &Rule, is_confident: bool) -> Diagnostic {
    let (code, message, why) = match is_confident {
        true => (
            "confidence_only",
            "this accepts a claim on the model's confidence alone",
            "confidence is a field that the model writes, and it can be high for a quote that was made up",
        ),
        false => (
            "quote_unchecked",
            "this accepts a claim whatever `quote_match` says",
            "a claim is accepted even if its quote is not in its source",
        ),
    };
    Diagnostic::warning(code, rule.span, message)
        .note(why)
        .help(r#"add `quote_match(C, M), M in ["exact", "normalized"]`, or start from `use std.grounded.`"#)
}

fn widens(rule: &Rule, grounded: RelationId) -> Diagnostic {
    let is_grounded = |literal: &Literal| {
        matches!(&literal.condition, Condition::Row(atom)
            if atom.relation == grounded && !atom.is_negated && atom.terms == rule.terms)
    };
    let why = match rule.body.iter().any(is_grounded) {
        true => "the pack accepts every grounded claim already, so these conditions keep none out",
        false => "a claim needs only one `accept` rule, so this one admits claims that are not grounded",
    };
    Diagnostic::warning("widens_policy", rule.span, "an `accept` beside `std.grounded` can only accept more")
        .note(why)
        .help("to accept less, say what is wrong with a `refuse` or a `hold` rule")
}
