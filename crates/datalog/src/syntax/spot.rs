//! Tells what is being written at one place of a text that need not parse.

use std::ops::Range;

use logos::Logos;

use super::token::Token;

/// What a word at some place would name.
#[derive(Debug, PartialEq, Eq)]
pub enum Spot<'a> {
    /// A relation, a predicate or a function. The range is empty before its first letter.
    Name(Range<usize>),
    /// A column of `relation`, whose braces name those in `given` before it.
    Column { word: Range<usize>, relation: &'a str, given: Vec<&'a str> },
    /// A comment, a variable or a value.
    Other,
}

impl<'a> Spot<'a> {
    pub fn at(text: &'a str, offset: usize) -> Self {
        // For each open bracket: the word before it if it is a brace, and the columns so far.
        let mut brackets: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
        let (mut word, mut last, mut done) = (offset..offset, "", 0);
        for (token, at) in Token::lexer(text).spanned().take_while(|(_, at)| at.start <= offset) {
            match (token, &text[at.clone()]) {
                (Ok(Token::Word), _) if offset <= at.end => {
                    word = at;
                    break;
                }
                (Ok(Token::Sign), _) if offset < at.end => break,
                (Ok(Token::Sign), "{") => brackets.push((Some(last), Vec::new())),
                (Ok(Token::Sign), "(" | "[") => brackets.push((None, Vec::new())),
                (Ok(Token::Sign), ")" | "]" | "}") => _ = brackets.pop(),
                (Ok(Token::Sign), ":") => {
                    brackets.last_mut().into_iter().for_each(|(_, given)| given.push(last))
                }
                (Ok(Token::Sign), "." | ":-") => brackets.clear(),
                (Ok(Token::Sign), _) => {}
                _ if offset <= at.end => return Self::Other,
                _ => {}
            }
            (last, done) = (&text[at.clone()], at.end);
        }
        let line_so_far = text.get(done..word.start).and_then(|gap| gap.rsplit('\n').next());
        match brackets.pop() {
            _ if line_so_far.is_none_or(|gap| gap.contains("//")) => Self::Other,
            Some((Some(relation), given)) if matches!(last, "{" | ",") => {
                Self::Column { word, relation, given }
            }
            _ => Self::Name(word),
        }
    }
}
