//! Finds guards whose only test of their source is one that any text passes.

use datalog::check::{Condition, Expr, Literal, Test};
use datalog::syntax::Diagnostic;

use super::Rules;
use crate::log::Origin;
use crate::policy::proposals::{proposers, unprompted_rules};

/// What holds of both of these says nothing of a source.
const ANY_TEXTS: [&str; 2] = ["Lorem ipsum.", "Q 7,\nk."];

pub fn lint(rules: Rules<'_>) -> Vec<Diagnostic> {
    let program = rules.program;
    let guards = proposers(program).filter(|&(_, origin)| origin == Origin::Guard);
    let own = guards.flat_map(|(id, _)| &program.relations[id].rules);
    let own: Vec<_> = own.filter(|&&id| program.is_users(program.rules[id].span)).collect();
    if own.is_empty() {
        return Vec::new();
    }
    let unprompted = unprompted_rules(program, &|literal| !passes_any_text(rules, literal));
    let warn = |&id: &usize| {
        let rule = &program.rules[id];
        let span =
            rule.body.iter().find(|literal| passes_any_text(rules, literal)).map_or(rule.span, |it| it.span);
        Diagnostic::warning("always_fires", span, "any text passes this guard's test of its source")
            .note("a guard wins over the model, so it must rest on an explicit signal")
            .help("look for the words that give the signal, or make it an `advisory`")
    };
    own.into_iter().filter(|&id| unprompted.contains(id)).map(warn).collect()
}

fn passes_any_text(rules: Rules, literal: &Literal) -> bool {
    let Condition::Builtin { predicate, inputs, is_negated: false, .. } = &literal.condition else {
        return false;
    };
    match (&predicate.pattern, inputs.as_slice()) {
        (Some(pattern), _) => ANY_TEXTS.iter().all(|text| pattern.is_match(text)),
        (None, [Expr::Var(text), Expr::Var(part)]) => text == part,
        (None, [_, Expr::Const(part)]) => {
            let part = part.plain(rules.symbols);
            match predicate.test {
                Test::Contains => ANY_TEXTS.iter().all(|text| text.contains(&*part)),
                Test::StartsWith | Test::EndsWith => part.is_empty(),
                _ => false,
            }
        }
        _ => false,
    }
}
