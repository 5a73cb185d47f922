//! The parser's place in the tokens, and the steps that every part of the grammar takes.

use logos::Logos;

use super::ast::Name;
use super::token::Token;
use super::{Diagnostic, Span};

/// Bounds the depth of the tree, so that no pass over it can overflow the stack.
const MAX_DEPTH: usize = 64;

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

pub struct Cursor<'a> {
    text: &'a str,
    /// Always ends with [`Token::End`].
    tokens: Vec<(Token, Span)>,
    position: usize,
    pub depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: usize, text: &'a str) -> Self {
        let mut tokens: Vec<(Token, Span)> = Token::lexer(text)
            .spanned()
            .map(|(token, at)| (token.unwrap_or(Token::Stray), Span { file, start: at.start, end: at.end }))
            .collect();
        let end = tokens.last().map_or(0, |(_, span)| span.end);
        tokens.push((Token::End, Span { file, start: end, end }));
        Self { text, tokens, position: 0, depth: 0 }
    }

    fn entry(&self, ahead: usize) -> (Token, Span) {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub fn token(&self, ahead: usize) -> Token {
        self.entry(ahead).0
    }

    pub fn spelling(&self, ahead: usize) -> &'a str {
        &self.text[self.entry(ahead).1.range()]
    }

    pub fn span(&self) -> Span {
        self.entry(0).1
    }

    pub fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].1
    }

    /// Whether the token `ahead` follows the one before it with no space between.
    pub fn is_attached(&self, ahead: usize) -> bool {
        self.entry(ahead - 1).1.end == self.entry(ahead).1.start
    }

    pub fn starts_line(&self) -> bool {
        self.text[..self.span().start].ends_with('\n')
    }

    pub fn advance(&mut self) -> Name {
        let name = Name { text: self.spelling(0).to_owned(), span: self.span() };
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        name
    }

    pub fn at(&self, spelling: &str) -> bool {
        self.spelling(0) == spelling
    }

    pub fn eat(&mut self, spelling: &str) -> bool {
        let is_there = self.at(spelling);
        self.position += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, spelling: &str) -> Parsed<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.unexpected(&format!("`{spelling}`"))) }
    }

    pub fn word(&mut self, wanted: &str) -> Parsed<Name> {
        if self.token(0) == Token::Word { Ok(self.advance()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn at_string(&self, ahead: usize) -> bool {
        matches!(self.token(ahead), Token::Text | Token::RawText)
    }

    /// A string's content. Escapes are JSON's; `r"…"` has none.
    pub fn string(&mut self) -> Parsed<Name> {
        let (spelling, span) = (self.spelling(0), self.span());
        let text = match self.token(0) {
            Token::RawText => spelling[2..spelling.len() - 1].to_owned(),
            Token::Text => serde_json::from_str(&spelling.replace('\t', "\\t")).map_err(|_| {
                Diagnostic::error("syntax", span, "this string has an escape that means nothing")
                    .help(r#"write a backslash as `\\`, or use a raw string such as r"\d+""#)
            })?,
            _ => return Err(self.unexpected("a string in double quotes")),
        };
        self.advance();
        Ok(Name { text, span })
    }

    /// One or more items with `separator` between them.
    pub fn separated<T>(&mut self, separator: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items with commas between them, and then `close`.
    pub fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.at(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("this expression is more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error("too_large", self.span(), message)
                .help("name a part of it with `X = …`")
                .into());
        }
        Ok(())
    }

    pub fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let spelling = self.spelling(0);
        let found = match self.token(0) {
            Token::End => "the end of the text".to_owned(),
            Token::Stray if spelling.contains('"') => "a string that is not closed on its line".to_owned(),
            _ => format!("`{spelling}`"),
        };
        let mut error = Diagnostic::error("syntax", self.span(), format!("expected {wanted}, found {found}"));
        error.help = match spelling {
            "!" => Some("negation is written `not`"),
            "=" if self.text[self.previous_span().range()] == *"=" => Some("equality is one `=`"),
            "'" | "‘" | "“" => Some("strings take straight double quotes"),
            "#" | "%" => Some("a comment starts with `//`"),
            ";" | "|" => Some("\"or\" is written `or`, as in `(a or b)`"),
            _ => None,
        }
        .map(str::to_owned);
        error.into()
    }
}
