//! Finds conditions that look for a row which no rule can derive.

use crepe::crepe;
use foldhash::fast::RandomState;
use words::nearest;

use super::never_fires;
use crate::check::{Atom, Condition, Kind, Literal, Program, RelationId, Rule, Term};
use crate::symbols::Symbols;
use crate::syntax::Diagnostic;

crepe! {
    // A rule, the position of one of its recursive conditions, and what that reads.
    @input
    struct Awaits(usize, usize, RelationId);
    // A rule, its head, and how many recursive conditions it has.
    @input
    struct Derives(usize, RelationId, usize);

    @output
    struct Starts(RelationId);

    struct Reaches(usize, usize);

    Reaches(rule, 0) <- Derives(rule, _, _);
    Reaches(rule, position + 1) <- Reaches(rule, position), Awaits(rule, position, read), Starts(read);
    Starts(head) <- Derives(rule, head, conditions), Reaches(rule, conditions);
}

pub fn lint(program: &Program, symbols: &Symbols) -> Vec<Diagnostic> {
    let mut warnings = endless_recursions(program);
    for rule in program.users_rules() {
        warnings.extend(rule.body.iter().filter_map(|literal| underivable(rule, literal, program, symbols)));
    }
    warnings
}

/// One warning for each cycle of relations in which some have no rule to start from.
fn endless_recursions(program: &Program) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for stratum in &program.strata {
        let rules =
            || stratum.iter().flat_map(|&id| &program.relations[id].rules).map(|&id| &program.rules[id]);
        let users_reads = || {
            rules()
                .filter(|rule| program.is_users(rule.span))
                .flat_map(|rule| recursive_reads(rule, stratum).map(move |read| (rule, read)))
        };
        if users_reads().next().is_none() {
            continue;
        }
        let mut analysis = Crepe::new();
        for (id, rule) in rules().enumerate() {
            let reads = || recursive_reads(rule, stratum).enumerate();
            analysis.extend(reads().map(|(position, (_, read))| Awaits(id, position, read)));
            analysis.extend([Derives(id, rule.head, reads().count())]);
        }
        let (starts,) = analysis.run_with_hasher::<RandomState>();
        warnings.extend(users_reads().find(|&(_, (_, read))| !starts.contains(&Starts(read))).map(
            |(rule, (literal, read))| {
                let name = &program.relations[read].name;
                never_fires(
                    rule,
                    literal,
                    format!("every rule for `{name}` needs a row that comes from `{name}` itself"),
                )
                .help("add a rule or a fact that gives the first rows")
            },
        ));
    }
    warnings
}

fn recursive_reads<'a>(
    rule: &'a Rule,
    stratum: &[RelationId],
) -> impl Iterator<Item = (&'a Literal, RelationId)> {
    rule.body.iter().filter_map(|literal| match &literal.condition {
        Condition::Row(atom) if stratum.contains(&atom.relation) => Some((literal, atom.relation)),
        _ => None,
    })
}

fn underivable(rule: &Rule, literal: &Literal, program: &Program, symbols: &Symbols) -> Option<Diagnostic> {
    let Condition::Row(atom) = &literal.condition else { return None };
    let relation = &program.relations[atom.relation];
    let heads = || relation.rules.iter().map(|&rule| &program.rules[rule].terms);
    let may_fit =
        |head: &Vec<Term>| !head.iter().zip(&atom.terms).any(|(&one, &other)| one.differs_from(other));
    // The host's heads get their rules from whichever file is used with this one.
    if relation.kind != Kind::Derived
        || heads().any(may_fit)
        || (relation.is_built_in && relation.rules.is_empty())
    {
        return None;
    }
    let (why, help) = match relation.rules.is_empty() {
        true => ("has no rule", "write a rule for it, or declare it as an `input` to fill it from a table"),
        false => {
            ("has no rule that gives these values", "check the spelling, or write the rule that is missing")
        }
    };
    let why = format!("`{}` {why}", relation.name);
    let warning = match atom.is_negated {
        true => Diagnostic::warning("always_holds", literal.span, "this condition always holds").note(why),
        false => never_fires(rule, literal, why),
    };
    let meant = meant_text(atom, heads(), symbols).map(|text| format!("did you mean `{text}`?"));
    Some(warning.help(meant.unwrap_or_else(|| help.to_owned())))
}

/// A constant of one of the heads that is spelt almost like the atom's.
fn meant_text<'a>(
    atom: &Atom,
    heads: impl Iterator<Item = &'a Vec<Term>>,
    symbols: &Symbols,
) -> Option<String> {
    heads.flat_map(|head| head.iter().zip(&atom.terms)).find_map(|pair| match pair {
        (Term::Const(given), Term::Const(typed)) if given != typed && typed.plain(symbols).len() > 2 => {
            nearest(&typed.plain(symbols), [given.plain(symbols).as_ref()]).map(str::to_owned)
        }
        _ => None,
    })
}
