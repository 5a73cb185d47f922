//! Orders the relations so that each is complete before a `not` or an aggregate reads it.
//! The analysis is itself Datalog, and fixed, so crepe runs it.

use std::collections::VecDeque;

use crepe::crepe;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::{Condition, Kind, Literal, Program, RelationId, Rule};
use crate::syntax::Diagnostic;
use crate::syntax::ast::Fold;

crepe! {
    @input
    struct RuleReads(RelationId, RelationId);
    @input
    struct HostReads(RelationId, RelationId);
    @input
    struct NeedsComplete(RelationId, RelationId);
    @input
    struct Question(RelationId);

    @output
    struct DependsOn(RelationId, RelationId);
    @output
    struct NegativeCycle(RelationId, RelationId);
    @output
    struct Uncertain(RelationId);

    struct Reads(RelationId, RelationId);

    Reads(a, b) <- RuleReads(a, b);
    Reads(a, b) <- HostReads(a, b);

    DependsOn(a, b) <- Reads(a, b);
    DependsOn(a, c) <- DependsOn(a, b), Reads(b, c);

    NegativeCycle(a, b) <- NeedsComplete(a, b), DependsOn(b, a);

    Uncertain(a) <- Question(a);
    Uncertain(a) <- RuleReads(a, b), Uncertain(b);
}

pub fn stratify(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut analysis = Crepe::new();
    for (id, relation) in program.relations.iter().enumerate() {
        analysis.extend(relation.reads.iter().map(|&read| HostReads(id, read)));
        analysis.extend((relation.kind == Kind::Question).then_some(Question(id)));
    }
    for (id, rule) in program.rules.iter().enumerate() {
        let reads: Vec<RelationId> =
            rule.body.iter().flat_map(Literal::atoms).map(|atom| atom.relation).collect();
        analysis.extend(reads.iter().map(|&read| RuleReads(rule.head, read)));
        analysis.extend(complete_reads(rule, program).map(|(_, read)| NeedsComplete(rule.head, read)));
        program.relations[rule.head].rules.push(id);
        program.relations[rule.head].reads.extend(reads);
    }
    let (depends_on, cycles, uncertain) = analysis.run_with_hasher::<RandomState>();
    for Uncertain(relation) in uncertain {
        program.relations[relation].depends_on_question = true;
    }
    for rule in &program.rules {
        let in_cycle = |(_, read): &(&Literal, RelationId)| cycles.contains(&NegativeCycle(rule.head, *read));
        let cycle = complete_reads(rule, program).find(in_cycle);
        diagnostics.extend(cycle.map(|(literal, read)| cycle_error(program, rule.head, literal, read)));
        diagnostics.extend(rule.body.iter().filter_map(|literal| uncertain_aggregate(program, literal)));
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
}

/// What a rule can read only once it is complete: under `not`, in an aggregate, or computed by the host.
fn complete_reads<'a>(rule: &'a Rule, program: &Program) -> impl Iterator<Item = (&'a Literal, RelationId)> {
    let reads =
        rule.body.iter().flat_map(|literal| literal.atoms().into_iter().map(move |atom| (literal, atom)));
    reads
        .filter(|(literal, atom)| {
            let relation = &program.relations[atom.relation];
            atom.is_negated
                || matches!(literal.condition, Condition::Aggregate(_))
                || (relation.kind == Kind::Input && !relation.reads.is_empty())
        })
        .map(|(literal, atom)| (literal, atom.relation))
}

fn cycle_error(program: &Program, head: RelationId, literal: &Literal, read: RelationId) -> Diagnostic {
    let name = |relation: RelationId| format!("`{}`", program.relations[relation].name);
    let through = match &literal.condition {
        Condition::Aggregate(_) => "an aggregate".to_owned(),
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

fn uncertain_aggregate(program: &Program, literal: &Literal) -> Option<Diagnostic> {
    let Condition::Aggregate(aggregate) = &literal.condition else { return None };
    let mut relations = literal.atoms().into_iter().map(|atom| &program.relations[atom.relation]);
    let uncertain = relations.find(|relation| relation.depends_on_question)?;
    (aggregate.fold != Fold::Count || aggregate.binds).then(|| {
        let message = format!("this has no one value while a question behind `{}` is open", uncertain.name);
        Diagnostic::error("bad_aggregate", literal.span, message)
            .help("over such rows, compare a count with a bound: `count { … } >= 2`")
    })
}
