//! The grammar of a rule's conditions, and of the "and" and "or" between them.

use super::Diagnostic;
use super::ast::{Aggregate, Comparison, Expr, ExprKind, Fold, Literal, LiteralKind};
use super::cursor::{Cursor, Parsed};
use super::expression::{OPERATORS, aggregate_ahead, atom, expression};
use super::token::Token;

/// Conditions with commas between them, or else with `or`. Readers disagree on which of the two binds tighter,
/// so to mix them takes brackets.
pub fn conditions(cursor: &mut Cursor) -> Parsed<Vec<Literal>> {
    let start = cursor.span();
    let mut parts = vec![part(cursor)?];
    let (separator, other) = if cursor.at("or") { ("or", ",") } else { (",", "or") };
    while cursor.eat(separator) {
        parts.push(part(cursor)?);
    }
    if cursor.at(other) {
        return Err(Diagnostic::error("syntax", cursor.span(), "this mixes `,` and `or` without brackets")
            .help("write `a, (b or c)` or `(a, b) or c`")
            .into());
    }
    Ok(match separator {
        "or" => vec![Literal { kind: LiteralKind::Either(parts), span: start.to(cursor.previous_span()) }],
        _ => parts.into_iter().flatten().collect(),
    })
}

fn part(cursor: &mut Cursor) -> Parsed<Vec<Literal>> {
    if !cursor.at("(") || is_operand(cursor, 0) {
        return Ok(vec![literal(cursor)?]);
    }
    cursor.deepen()?;
    cursor.advance();
    let inner = conditions(cursor)?;
    cursor.expect(")")?;
    cursor.depth -= 1;
    Ok(inner)
}

fn literal(cursor: &mut Cursor) -> Parsed<Literal> {
    let start = cursor.span();
    let opens_bracket = cursor.spelling(1) == "(" && !cursor.is_attached(1);
    let is_negated = (cursor.token(1) != Token::Sign || opens_bracket) && cursor.eat("not");
    let is_answered = cursor.token(1) == Token::Word && cursor.eat("answered");
    let kind = if is_answered || at_atom(cursor) {
        LiteralKind::Atom { atom: atom(cursor)?, is_negated, is_answered }
    } else if is_negated && opens_bracket {
        comparison(cursor, true).map_err(|error| {
            error.help(
                "`not` takes one condition, without brackets; to negate several, name them with a `test`",
            )
        })?
    } else {
        comparison(cursor, is_negated)?
    };
    let literal = Literal { kind, span: start.to(cursor.previous_span()) };
    match literal.expressions().into_iter().find_map(extreme).filter(|_| is_negated) {
        Some(expr) => Err(Diagnostic::error(
            "bad_aggregate",
            expr.span,
            "`min`, `max` and `mean` cannot stand under `not`",
        )
        .note("over no rows they have no value, and the comparison fails either way round")
        .help("put the comparison in a relation of its own, and negate that")
        .into()),
        None => Ok(literal),
    }
}

/// A word begins an atom, unless it is an aggregate or a function with an operator after it.
fn at_atom(cursor: &Cursor) -> bool {
    cursor.token(0) == Token::Word && aggregate_ahead(cursor).is_none() && !is_operand(cursor, 1)
}

/// Whether an operator follows the round brackets, if any, that start `ahead`.
fn is_operand(cursor: &Cursor, mut ahead: usize) -> bool {
    let mut open = 0;
    while cursor.token(ahead) != Token::End && !matches!(cursor.spelling(ahead), "." | ":-") {
        match cursor.spelling(ahead) {
            "(" => open += 1,
            _ if open == 0 => break,
            ")" => open -= 1,
            _ => {}
        }
        ahead += 1;
    }
    let next = cursor.spelling(ahead);
    let is_operator = OPERATORS.iter().any(|level| level.contains(&next));
    let is_member = next == "in" || (next == "not" && cursor.spelling(ahead + 1) == "in");
    is_operator || is_member || next.parse::<Comparison>().is_ok()
}

fn comparison(cursor: &mut Cursor, is_negated: bool) -> Parsed<LiteralKind> {
    let left = expression(cursor)?;
    let is_not_in = cursor.spelling(1) == "in" && cursor.eat("not");
    if cursor.eat("in") {
        cursor.expect("[")?;
        let options = cursor.list("]", expression)?;
        return Ok(LiteralKind::Member { item: left, options, is_negated: is_negated != is_not_in });
    }
    let Ok(comparison) = cursor.spelling(0).parse::<Comparison>() else {
        return Err(cursor.unexpected("a comparison such as `=`, `<` or `in`"));
    };
    cursor.advance();
    let comparison = if is_negated { comparison.negated() } else { comparison };
    Ok(LiteralKind::Compare { left, comparison, right: expression(cursor)? })
}

/// Over no rows, `min`, `max` and `mean` fail every comparison. So `not` cannot just turn the comparison round.
fn extreme(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Aggregate(Aggregate { fold: Fold::Min | Fold::Max | Fold::Mean, .. }) => Some(expr),
        ExprKind::Call(_, arguments) => arguments.iter().find_map(extreme),
        _ => None,
    }
}
