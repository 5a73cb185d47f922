//! Warns of rules that are valid, and yet cannot mean what their author meant. Packs are never linted.

mod barren;
mod contradiction;

use words::nearest;

use super::{Condition, Expr, Function, Literal, Program, RelationId, Rule};
use crate::symbols::Symbols;
use crate::syntax::ast::Comparison;
use crate::syntax::{Diagnostic, Span};
use crate::value::{Datum, parse_number};

/// The warnings that hold for any Datalog. Each of `keyed` has one row at most for a value of its first column.
pub fn lint(program: &Program, symbols: &Symbols, keyed: &[RelationId]) -> Vec<Diagnostic> {
    let mut warnings = barren::lint(program, symbols);
    let rules: Vec<&Rule> = program.users_rules().collect();
    for ways in rules.chunk_by(|one, next| one.span == next.span) {
        warnings.extend(used_once(ways));
        let literals = ways.iter().flat_map(|rule| rule.all_literals());
        warnings.extend(literals.filter_map(|literal| number_as_text(literal, symbols)));
        let faults: Vec<_> =
            ways.iter().map(|rule| contradiction::lint(rule, program, symbols, keyed)).collect();
        // Some ways to choose among alternatives may well exclude each other, if each alternative has a use.
        let has_use = |branch: &Span| {
            ways.iter().zip(&faults).any(|(way, fault)| fault.is_none() && way.branches.contains(branch))
        };
        let useless = ways
            .iter()
            .zip(&faults)
            .filter(|(way, _)| way.branches.is_empty() || !way.branches.iter().all(has_use));
        warnings.extend(useless.filter_map(|(_, fault)| fault.clone()));
    }
    warnings
}

impl Program {
    pub fn is_users(&self, span: Span) -> bool {
        !self.files.of(span).is_built_in
    }

    /// The rules outside the packs, without the facts.
    pub fn users_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| !rule.body.is_empty() && self.is_users(rule.span))
    }

    /// Whether a comment right above the statement that a warning is about says `allow(CODE)`.
    pub fn allows(&self, warning: &Diagnostic) -> bool {
        let Span { file, start, .. } = warning.span;
        let rule =
            self.rules.iter().find(|rule| rule.span.file == file && rule.span.range().contains(&start));
        let before = &self.files.of(warning.span).text[..rule.map_or(start, |rule| rule.span.start)];
        let mut comments = before.rsplit('\n').skip(1).map_while(|line| line.trim().strip_prefix("//"));
        comments.any(|comment| comment.contains(&format!("allow({})", warning.code)))
    }
}

impl Rule {
    /// Its conditions, and those inside its aggregates.
    pub fn all_literals(&self) -> impl Iterator<Item = &Literal> {
        self.body.iter().flat_map(|literal| {
            let inner = match &literal.condition {
                Condition::Aggregate(aggregate) => aggregate.body.as_slice(),
                _ => &[],
            };
            [literal].into_iter().chain(inner)
        })
    }
}

/// `ways` are the rules that one written rule stands for.
fn used_once<'a>(ways: &'a [&Rule]) -> impl Iterator<Item = Diagnostic> + 'a {
    let variables = || ways.iter().flat_map(|rule| &rule.variables);
    variables().filter_map(move |variable| {
        let ([span], name) = (variable.uses.as_slice(), &variable.name) else { return None };
        if variables().any(|other| other.uses.len() > 1 && other.uses.contains(span)) {
            return None;
        }
        let others = variables().map(|other| other.name.as_str());
        // One edit turns any short name into any other.
        let help = match nearest(name, others.filter(|other| other != name && other.len() > 2)) {
            Some(other) => format!("did you mean `{other}`? If any value will do, write `_`"),
            None => "test it, or write `_` if any value will do".to_owned(),
        };
        (!name.starts_with('_')).then(|| {
            Diagnostic::warning("used_once", *span, format!("`{name}` is used only once"))
                .note("it joins nothing and is never tested, so any value passes")
                .help(help)
        })
    })
}

fn number_as_text(literal: &Literal, symbols: &Symbols) -> Option<Diagnostic> {
    let Condition::Compare { left, comparison, right } = &literal.condition else { return None };
    let is_quoted_number = |expr: &Expr| {
        let Expr::Const(bound) = expr else { return false };
        matches!(bound.datum(symbols), Datum::Text(text) if parse_number(&text).is_ok())
    };
    let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    // Other functions may give texts of one length, which are ordered as their numbers are.
    let orders = |side: &Expr, other: &Expr| match side {
        Expr::Var(_) | Expr::Call(Function::Fixed, _) => is_order && is_quoted_number(other),
        Expr::Call(Function::Min | Function::Max, arguments) => arguments.iter().any(is_quoted_number),
        _ => false,
    };
    (orders(left, right) || orders(right, left)).then(|| {
        Diagnostic::warning("number_as_text", literal.span, "this compares texts, not numbers")
            .note(r#"texts are ordered character by character, so "900" is greater than "1000""#)
            .help("read the number with `number(V, N)`, and compare `N` with a bound without quotes")
    })
}

fn never_fires(rule: &Rule, literal: &Literal, why: impl Into<String>) -> Diagnostic {
    let message = if rule.branches.is_empty() {
        "this rule can never fire"
    } else {
        "an alternative of this rule can never hold"
    };
    Diagnostic::warning("never_fires", literal.span, message).note(why)
}
