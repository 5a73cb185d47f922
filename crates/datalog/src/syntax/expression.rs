//! The grammar of a rule's conditions: atoms, comparisons, arithmetic and aggregates.

use super::Diagnostic;
use super::ast::{Aggregate, Arguments, Atom, Comparison, Expr, ExprKind, Fold, Literal, LiteralKind, Name};
use super::cursor::{Cursor, Parsed};
use super::token::Token;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 2] = [&["+", "-"], &["*", "/", "%"]];

pub fn atom(cursor: &mut Cursor) -> Parsed<Atom> {
    let name = cursor.word("a relation's name")?;
    let arguments = if cursor.eat("{") {
        Arguments::Named(cursor.list("}", named_argument)?)
    } else if cursor.eat("(") {
        if cursor.token(0) == Token::Word && cursor.spelling(1) == ":" {
            return Err(Diagnostic::error("syntax", cursor.span(), "columns are named only in braces")
                .help(format!("write `{}{{{}: …}}`", name.text, cursor.spelling(0)))
                .into());
        }
        Arguments::Positional(cursor.list(")", expression)?)
    } else {
        Arguments::Positional(Vec::new())
    };
    Ok(Atom { span: name.span.to(cursor.previous_span()), name, arguments })
}

fn named_argument(cursor: &mut Cursor) -> Parsed<(Name, Expr)> {
    let column = cursor.word("a column's name")?;
    cursor.expect(":")?;
    Ok((column, expression(cursor)?))
}

pub fn literal(cursor: &mut Cursor) -> Parsed<Literal> {
    let start = cursor.span();
    let opens_bracket = cursor.spelling(1) == "(" && !cursor.is_attached(1);
    let is_negated = (cursor.token(1) != Token::Sign || opens_bracket) && cursor.eat("not");
    let is_answered = cursor.token(1) == Token::Word && cursor.eat("answered");
    let kind = if is_answered || at_atom(cursor) {
        LiteralKind::Atom { atom: atom(cursor)?, is_negated, is_answered }
    } else if is_negated && opens_bracket {
        comparison(cursor, true).map_err(|error| error.help("`not` takes one condition, without brackets"))?
    } else {
        comparison(cursor, is_negated)?
    };
    let literal = Literal { kind, span: start.to(cursor.previous_span()) };
    match literal.expressions().into_iter().find_map(extreme).filter(|_| is_negated) {
        Some(expr) => {
            Err(Diagnostic::error("bad_aggregate", expr.span, "`min` and `max` cannot stand under `not`")
                .note("over no rows they have no value, and the comparison fails either way round")
                .help("put the comparison in a relation of its own, and negate that")
                .into())
        }
        None => Ok(literal),
    }
}

/// A word begins an atom, unless it is an aggregate or a function with an operator after it.
fn at_atom(cursor: &Cursor) -> bool {
    if cursor.token(0) != Token::Word || aggregate_ahead(cursor).is_some() {
        return false;
    }
    let (mut ahead, mut open) = (1, 0);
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
    !(is_operator || is_member || next.parse::<Comparison>().is_ok())
}

/// `count{id: C}` reads a relation that is named `count`, whereas `count { C : … }` counts.
fn aggregate_ahead(cursor: &Cursor) -> Option<Fold> {
    let names_a_column = cursor.token(2) == Token::Word && cursor.spelling(3) == ":";
    cursor.spelling(0).parse().ok().filter(|_| cursor.spelling(1) == "{" && !names_a_column)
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

/// Over no rows, `min` and `max` fail every comparison. So `not` cannot just turn the comparison round.
fn extreme(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Aggregate(Aggregate { fold: Fold::Min | Fold::Max, .. }) => Some(expr),
        ExprKind::Call(_, arguments) => arguments.iter().find_map(extreme),
        _ => None,
    }
}

fn expression(cursor: &mut Cursor) -> Parsed<Expr> {
    operation(cursor, 0)
}

fn operation(cursor: &mut Cursor, level: usize) -> Parsed<Expr> {
    let depth = cursor.depth;
    let Some(operators) = OPERATORS.get(level) else {
        cursor.deepen()?;
        let operand = operand(cursor)?;
        cursor.depth = depth;
        return Ok(operand);
    };
    let mut left = operation(cursor, level + 1)?;
    while operators.contains(&cursor.spelling(0)) {
        cursor.deepen()?;
        let operator = cursor.advance();
        let right = operation(cursor, level + 1)?;
        left = Expr { span: left.span.to(right.span), kind: ExprKind::Call(operator, vec![left, right]) };
    }
    cursor.depth = depth;
    Ok(left)
}

fn operand(cursor: &mut Cursor) -> Parsed<Expr> {
    let start = cursor.span();
    let kind = match cursor.token(0) {
        Token::Variable => ExprKind::Variable(cursor.advance().text),
        Token::Number => ExprKind::Number(cursor.advance().text),
        Token::Text | Token::RawText => ExprKind::Text(cursor.string()?.text),
        Token::Word => call(cursor)?,
        _ if cursor.eat("_") => ExprKind::Wildcard,
        _ if cursor.at("-") => negative(cursor)?,
        _ if cursor.eat("(") => {
            let inner = expression(cursor)?;
            cursor.expect(")")?;
            inner.kind
        }
        _ => return Err(cursor.unexpected("a variable or a value")),
    };
    Ok(Expr { kind, span: start.to(cursor.previous_span()) })
}

fn negative(cursor: &mut Cursor) -> Parsed<ExprKind> {
    let minus = cursor.advance();
    if cursor.token(0) == Token::Number {
        return Ok(ExprKind::Number(format!("-{}", cursor.advance().text)));
    }
    let zero = Expr { kind: ExprKind::Number("0".to_owned()), span: minus.span };
    Ok(ExprKind::Call(minus, vec![zero, operation(cursor, OPERATORS.len())?]))
}

fn call(cursor: &mut Cursor) -> Parsed<ExprKind> {
    let fold = aggregate_ahead(cursor);
    let name = cursor.advance();
    if let Some(fold) = fold {
        cursor.expect("{")?;
        let terms = cursor.separated(",", expression)?;
        cursor.expect(":")?;
        let body = cursor.separated(",", literal)?;
        cursor.expect("}")?;
        return Ok(ExprKind::Aggregate(Aggregate { fold, terms, body }));
    }
    if !cursor.eat("(") {
        let message = format!("`{}` is neither a variable nor a value", name.text);
        return Err(Diagnostic::error("syntax", name.span, message)
            .help(format!("a variable starts with a capital letter, and text is written \"{}\"", name.text))
            .into());
    }
    Ok(ExprKind::Call(name, cursor.list(")", expression)?))
}
