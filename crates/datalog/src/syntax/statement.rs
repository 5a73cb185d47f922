//! The grammar of statements. After an error it goes on at the next one, so a file's errors come at once.

use super::Diagnostic;
use super::ast::{Atom, ColumnType, Declaration, File, Name, Rule, Use};
use super::condition::conditions;
use super::cursor::{Cursor, Parsed};
use super::expression::atom;
use super::token::Token;

/// The statements that parse, and an error for each that does not.
pub fn parse_file(file: usize, text: &str) -> (File, Vec<Diagnostic>) {
    let mut cursor = Cursor::new(file, text);
    let (mut parsed, mut errors) = (File::default(), Vec::new());
    while cursor.token(0) != Token::End {
        let start = cursor.span();
        if let Err(error) = statement(&mut cursor, &mut parsed) {
            errors.push(*error);
            parsed.unparsed.extend(declaring_words(&text[start.start..]));
            if cursor.span() == start {
                cursor.advance();
            }
            skip_statement(&mut cursor);
        }
    }
    (parsed, errors)
}

/// One atom on its own, as a person types it to ask about it.
pub fn parse_atom(file: usize, text: &str) -> Result<Atom, Box<Diagnostic>> {
    let mut cursor = Cursor::new(file, text);
    let atom = atom(&mut cursor)?;
    cursor.eat(".");
    if cursor.token(0) == Token::End { Ok(atom) } else { Err(cursor.unexpected("nothing more")) }
}

/// A rule's head has one word before its bracket. A declaration has more, and a `use` has no bracket.
fn declaring_words(statement: &str) -> Vec<String> {
    let start = statement.split(['(', '{', ':', '.', '\n']).next().unwrap_or_default();
    let words: Vec<String> = start.split_whitespace().map(str::to_lowercase).collect();
    if words.len() > 1 { words } else { Vec::new() }
}

/// Moves past the next full stop, or up to a word that begins a line.
fn skip_statement(cursor: &mut Cursor) {
    cursor.depth = 0;
    while cursor.token(0) != Token::End && !(cursor.token(0) == Token::Word && cursor.starts_line()) {
        if cursor.advance().text == "." {
            return;
        }
    }
}

fn statement(cursor: &mut Cursor, file: &mut File) -> Parsed<()> {
    if cursor.at("use") && cursor.at_string(1) {
        cursor.advance();
        file.uses.push(Use::File(cursor.string()?));
    } else if cursor.at("use") && cursor.token(1) == Token::Word {
        cursor.advance();
        file.uses.push(Use::Pack(pack_name(cursor)));
    } else if cursor.token(0) == Token::Word && matches!(cursor.token(1), Token::Word | Token::Variable) {
        file.declarations.push(declaration(cursor)?);
    } else {
        // What parsed of a broken rule would seem to leave variables unbound.
        let rule = rule(cursor)?;
        return full_stop(cursor).map(|()| file.rules.push(rule));
    }
    full_stop(cursor)
}

fn full_stop(cursor: &mut Cursor) -> Parsed<()> {
    if cursor.eat(".") {
        Ok(())
    } else if cursor.starts_line() || cursor.token(0) == Token::End {
        Err(Diagnostic::error("syntax", cursor.previous_span(), "expected `.` after this")
            .help("a statement ends with a full stop")
            .into())
    } else {
        Err(cursor.unexpected("`,` or `.`"))
    }
}

fn pack_name(cursor: &mut Cursor) -> Name {
    let mut name = cursor.advance();
    while cursor.at(".") && cursor.token(1) == Token::Word && cursor.is_attached(1) {
        cursor.advance();
        let part = cursor.advance();
        name = Name { text: format!("{}.{}", name.text, part.text), span: name.span.to(part.span) };
    }
    name
}

fn declaration(cursor: &mut Cursor) -> Parsed<Declaration> {
    let is_public = cursor.token(2) == Token::Word && cursor.eat("pub");
    let keyword = cursor.advance();
    let name = cursor.word("a name in lower case")?;
    let columns = if cursor.eat("(") { cursor.list(")", column)? } else { Vec::new() };
    let answers = if cursor.eat("->") { cursor.separated("|", Cursor::string)? } else { Vec::new() };
    let mut clauses = Vec::new();
    while cursor.token(0) == Token::Word && cursor.at_string(1) && !cursor.at("use") {
        clauses.push((cursor.advance(), cursor.string()?));
    }
    let span = keyword.span.to(cursor.previous_span());
    Ok(Declaration { is_public, keyword, name, columns, answers, clauses, span })
}

fn column(cursor: &mut Cursor) -> Parsed<(Name, ColumnType)> {
    let name = cursor.word("a column's name in lower case")?;
    if !cursor.eat(":") {
        return Err(cursor.unexpected(&format!("a type, as in `{}: text`", name.text)));
    }
    if cursor.at_string(0) {
        Ok((name, ColumnType::OneOf(cursor.separated("|", Cursor::string)?)))
    } else {
        Ok((name, ColumnType::Named(cursor.word("a type")?)))
    }
}

fn rule(cursor: &mut Cursor) -> Parsed<Rule> {
    let head = atom(cursor)?;
    if cursor.at(":") || cursor.at("<") || cursor.at("=") {
        return Err(cursor.unexpected("`:-` or `.`"));
    }
    let body = if cursor.eat(":-") { conditions(cursor)? } else { Vec::new() };
    Ok(Rule { span: head.span.to(cursor.previous_span()), head, body })
}
