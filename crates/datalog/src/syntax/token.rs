//! The words and signs of the rule language. There are no keywords: the parser knows them by context.

use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum Token {
    #[regex("[a-z][A-Za-z0-9_]*")]
    Word,
    #[regex("[A-Z][A-Za-z0-9_]*|_[A-Za-z0-9_]+")]
    Variable,
    #[token("_")]
    Wildcard,
    #[regex(r"[0-9]+(\.[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r#"r"[^"\n]*""#)]
    RawText,
    #[regex(r"[-+*/%(){}\[\],.:|=<>]|:-|->|!=|<=|>=")]
    Sign,
    Stray,
    End,
}

/// Rule text with its comments dropped and each gap between tokens made one space.
pub fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    let mut previous_end = 0;
    for (_, range) in Token::lexer(text).spanned() {
        if range.start > previous_end && !line.is_empty() {
            line.push(' ');
        }
        previous_end = range.end;
        line.push_str(&text[range]);
    }
    line
}
