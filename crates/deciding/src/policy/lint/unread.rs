//! Finds checks that are written, and that no verdict reads.

use crepe::crepe;
use datalog::check::{Kind, Program, Relation, RelationId};
use datalog::syntax::Diagnostic;
use foldhash::fast::RandomState;

use crate::policy::Standard;
use crate::policy::dialect::HEADS;

crepe! {
    @input
    struct Reads(RelationId, RelationId);
    @input
    struct Head(RelationId);
    // Read from outside the rules.
    @input
    struct Offered(RelationId);

    @output
    struct Used(RelationId);

    // What is made from the verdicts is a report, which `query` reads.
    struct Report(RelationId);

    Report(a) <- Head(a);
    Report(a) <- Report(b), Reads(a, b);

    Used(a) <- Report(a);
    Used(a) <- Offered(a);
    Used(b) <- Used(a), Reads(a, b);
}

pub fn lint(program: &Program) -> Vec<Diagnostic> {
    let mut analysis = Crepe::new();
    analysis.extend(HEADS.map(Head));
    let measured = [Standard::Label, Standard::SameWord, Standard::WordKind].map(|table| table.find(program));
    let mut is_read_from_above = vec![false; program.relations.len()];
    for stratum in &program.strata {
        for &id in stratum {
            let relation = &program.relations[id];
            let question = if let Kind::Answered(question) = relation.kind { Some(question) } else { None };
            analysis.extend(relation.reads.iter().chain(&question).map(|&read| Reads(id, read)));
            analysis.extend((is_offered(relation) || measured.contains(&Some(id))).then_some(Offered(id)));
            for &read in relation.reads.iter().filter(|read| !stratum.contains(read)) {
                is_read_from_above[read] = true;
            }
        }
    }
    let (used,) = analysis.run_with_hasher::<RandomState>();
    // Only the top of an unread tree is named: reading it mends the rest.
    let is_top = |id: RelationId| {
        let is_asked =
            program.relations[id].kind == Kind::Question && is_read_from_above[program.answered(id)];
        !is_read_from_above[id] && !is_asked && !used.contains(&Used(id))
    };
    let tops = program.strata.iter().filter(|stratum| stratum.iter().all(|&id| is_top(id)));
    tops.map(|stratum| &program.relations[stratum[0]])
        .filter(|relation| program.is_users(relation.span) && !matches!(relation.kind, Kind::Answered(_)))
        .map(|relation| {
            Diagnostic::warning(
                "unread_check",
                relation.span,
                format!("no verdict reads `{}`", relation.name),
            )
            .note("whatever it holds, the same claims are accepted")
            .help("read it in a `refuse` or a `hold` rule; if it is meant for `query`, declare it `pub`")
        })
        .collect()
}

/// The product itself reads the relations that are declared with a word of its own, such as `call`.
fn is_offered(relation: &Relation) -> bool {
    relation.is_public
        || (relation.kind == Kind::Derived && relation.keyword != "relation" && !relation.is_test())
}
