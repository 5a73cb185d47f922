//! Orders the relations so that each is complete before a `not` or an aggregate reads it.
//! The analysis is itself Datalog, and fixed, so crepe runs it.

use std::collections::VecDeque;

use crepe::crepe;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::{Condition, Kind, Literal, Program, RelationId, Rule};
use crate::syntax::Diagnostic;

const MAX_TEST_CONDITIONS: usize = 300;

crepe! {
    @input
    struct Reads(RelationId, RelationId);
    @input
    struct NeedsComplete(RelationId, RelationId);

    @output
    struct DependsOn(RelationId, RelationId);
    @output
    struct NegativeCycle(RelationId, RelationId);

    DependsOn(a, b) <- Reads(a, b);
    DependsOn(a, c) <- DependsOn(a, b), Reads(b, c);

    NegativeCycle(a, b) <- NeedsComplete(a, b), DependsOn(b, a);
}

pub fn stratify(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut analysis = Crepe::new();
    for (id, relation) in program.relations.iter().enumerate() {
        analysis.extend(relation.reads.iter().map(|&read| Reads(id, read)));
    }
    for (id, rule) in program.rules.iter().enumerate() {
        let reads: Vec<RelationId> =
            rule.body.iter().flat_map(Literal::atoms).map(|atom| atom.relation).collect();
        analysis.extend(reads.iter().map(|&read| Reads(rule.head, read)));
        analysis.extend(complete_reads(rule, program).map(|(_, read)| NeedsComplete(rule.head, read)));
        program.relations[rule.head].rules.push(id);
        program.relations[rule.head].reads.extend(reads);
    }
    let (depends_on, cycles) = analysis.run_with_hasher::<RandomState>();
    for rule in &program.rules {
        let in_cycle = |(_, read): &(&Literal, RelationId)| cycles.contains(&NegativeCycle(rule.head, *read));
        let cycle = complete_reads(rule, program).find(in_cycle);
        diagnostics.extend(cycle.map(|(literal, read)| cycle_error(program, rule.head, literal, read)));
    }

    // A relation reaches more than anything below it, and as much as the rest of its own cycle.
    let mut reach = vec![1; program.relations.len()];
    let mut leader: Vec<RelationId> = (0..program.relations.len()).collect();
    for &DependsOn(a, b) in &depends_on {
        reach[a] += usize::from(a != b);
        if depends_on.contains(&DependsOn(b, a)) {
            leader[a] = leader[a].min(b);
        }
    }
    let mut order: Vec<RelationId> = (0..program.relations.len()).collect();
    order.sort_by_key(|&relation| (reach[relation], leader[relation]));
    program.strata = order.chunk_by(|&a, &b| leader[a] == leader[b]).map(<[_]>::to_vec).collect();
    program.stratum_numbers = vec![0; order.len()];
    for (number, stratum) in program.strata.iter().enumerate() {
        stratum.iter().for_each(|&relation| program.stratum_numbers[relation] = number);
    }
    diagnostics.extend(oversized_test(program));
}

/// A test runs inside the join that calls it, so tests that call tests must stay small.
fn oversized_test(program: &Program) -> Option<Diagnostic> {
    let mut sizes = vec![0; program.relations.len()];
    let mut tests = program.strata.iter().flatten().filter(|&&id| program.relations[id].is_test());
    let oversized = tests.find(|&&id| {
        let literals =
            program.relations[id].rules.iter().flat_map(|&rule| program.rules[rule].all_literals());
        let called = |literal: &Literal| {
            if let Condition::Row(atom) = &literal.condition { sizes[atom.relation] } else { 0 }
        };
        sizes[id] = literals.map(|literal| 1 + called(literal)).sum();
        sizes[id] > MAX_TEST_CONDITIONS
    })?;
    let message =
        format!("with those that it calls, a test may have at most {MAX_TEST_CONDITIONS} conditions");
    Some(Diagnostic::error("too_large", program.relations[*oversized].span, message))
}

/// What a rule can read only once it is complete: under `not`, in an aggregate, through a test, or computed by the host.
fn complete_reads<'a>(rule: &'a Rule, program: &Program) -> impl Iterator<Item = (&'a Literal, RelationId)> {
    let reads =
        rule.body.iter().flat_map(|literal| literal.atoms().into_iter().map(move |atom| (literal, atom)));
    reads
        .filter(|(literal, atom)| {
            let relation = &program.relations[atom.relation];
            atom.is_negated
                || atom.is_test
                || matches!(literal.condition, Condition::Aggregate(_))
                || (relation.kind == Kind::Input && !relation.reads.is_empty())
        })
        .map(|(literal, atom)| (literal, atom.relation))
}

fn cycle_error(program: &Program, head: RelationId, literal: &Literal, read: RelationId) -> Diagnostic {
    let name = |relation: RelationId| format!("`{}`", program.relations[relation].name);
    let through = match &literal.condition {
        Condition::Aggregate(_) => "an aggregate".to_owned(),
        Condition::Row(atom) if atom.is_test => "a test".to_owned(),
        Condition::Row(atom) if atom.is_negated => "`not`".to_owned(),
        _ => name(read),
    };
    let cycle: Vec<String> = [head].into_iter().chain(shortest_path(program, read, head)).map(name).collect();
    Diagnostic::error(
        "negative_cycle",
        literal.span,
        format!("{} depends on itself through {through}", name(head)),
    )
    .note(format!("the cycle is {}", cycle.join(" → ")))
    .help(format!("{} must be complete before this rule runs, so it cannot depend on the rule", name(read)))
}

fn shortest_path(program: &Program, from: RelationId, to: RelationId) -> Vec<RelationId> {
    let mut came_from: HashMap<RelationId, Option<RelationId>> = HashMap::from([(from, None)]);
    let mut waiting = VecDeque::from([from]);
    while let Some(relation) = waiting.pop_front() {
        for &next in &program.relations[relation].reads {
            if came_from.try_insert(next, Some(relation)).is_ok() {
                waiting.push_back(next);
            }
        }
    }
    let mut path: Vec<RelationId> = std::iter::successors(Some(to), |step| *came_from.get(step)?).collect();
    path.reverse();
    path
}
