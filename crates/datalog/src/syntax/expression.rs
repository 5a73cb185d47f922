//! The grammar of what has a value or a row: atoms, arithmetic and aggregates.

use super::Diagnostic;
use super::ast::{Aggregate, Arguments, Atom, Expr, ExprKind, Fold, Name};
use super::condition::conditions;
use super::cursor::{Cursor, Parsed};
use super::token::Token;

/// From the loosest binding to the tightest.
pub const OPERATORS: [&[&str]; 2] = [&["+", "-"], &["*", "/", "%"]];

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

/// `count{id: C}` reads a relation that is named `count`, whereas `count { C : … }` counts.
pub fn aggregate_ahead(cursor: &Cursor) -> Option<Fold> {
    let fold = cursor.spelling(0).parse().ok()?;
    let has_separator = fold == Fold::Join && cursor.spelling(1) == "(" && cursor.at_string(2);
    let brace = if has_separator { 4 } else { 1 };
    let names_a_column = cursor.token(brace + 1) == Token::Word && cursor.spelling(brace + 2) == ":";
    (cursor.spelling(brace) == "{" && !names_a_column && cursor.spelling(brace + 1) != "}").then_some(fold)
}

pub fn expression(cursor: &mut Cursor) -> Parsed<Expr> {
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
        let mut separator = String::new();
        if cursor.eat("(") {
            separator = cursor.string()?.text;
            cursor.expect(")")?;
        }
        cursor.expect("{")?;
        let terms = cursor.separated(",", expression)?;
        cursor.expect(":")?;
        let body = conditions(cursor)?;
        cursor.expect("}")?;
        return Ok(ExprKind::Aggregate(Aggregate { fold, separator, terms, body }));
    }
    if !cursor.eat("(") {
        let message = format!("`{}` is neither a variable nor a value", name.text);
        return Err(Diagnostic::error("syntax", name.span, message)
            .help(format!("a variable starts with a capital letter, and text is written \"{}\"", name.text))
            .into());
    }
    Ok(ExprKind::Call(name, cursor.list(")", expression)?))
}
