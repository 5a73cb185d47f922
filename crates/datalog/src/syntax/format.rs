//! Lays out a rule file. Only white space changes: the spaces between tokens, the indents, and runs of empty lines.
//!
//! The author's line breaks stay, since they group conditions, and a comment speaks of the line that it ends.
//! A line that is too long gets more.

use logos::Logos;

use super::token::Token;

const WIDTH: usize = 120;
const INDENT: usize = 4;

/// A token or a comment.
struct Piece<'a> {
    text: &'a str,
    /// `None` for a comment.
    token: Option<Token>,
    /// The line breaks before it.
    breaks: usize,
    /// Whether nothing at all stands between it and the piece before.
    is_attached: bool,
}

#[derive(Clone, Copy)]
struct Bracket {
    is_aggregate: bool,
    /// Of a line that starts inside it, and of one that starts with its end.
    indent: usize,
    closing_indent: usize,
}

/// What the pieces so far mean for the next.
#[derive(Clone, Default)]
struct Layout<'a> {
    brackets: Vec<Bracket>,
    /// The first token of the statement under way.
    statement: Option<&'a str>,
    /// The last token, and whether the next must follow it without a space.
    last: Option<(Token, &'a str)>,
    is_tight: bool,
}

/// `text` must parse, and its lines must end with `\n`.
pub fn format(text: &str) -> String {
    let pieces = pieces(text);
    let (mut layout, mut formatted, mut start) = (Layout::default(), String::new(), 0);
    for written in pieces.chunk_by(|_, next| next.breaks == 0) {
        if written[0].breaks > 1 && start > 0 && layout.statement.is_none() {
            formatted.push('\n');
        }
        // A comment on or above the line may speak of all that stands on it.
        let (end, ends_statement) = (start + written.len(), |piece: &Piece| piece.text == ".");
        let may_break = !written.iter().rev().skip(1).any(ends_statement) && pieces[end - 1].token.is_some();
        while start < end {
            let until =
                may_break.then(|| layout.clone().break_in(&pieces, start, end)).flatten().unwrap_or(end);
            let mut line = String::new();
            (start..until).for_each(|at| layout.write(&mut line, &pieces[at..], at + 1 == until));
            formatted += &line;
            formatted.push('\n');
            start = until;
        }
    }
    formatted
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let tokens = Token::lexer(text).spanned().map(|(token, at)| (token.unwrap_or(Token::Stray), at));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (token, at) in tokens.chain([(Token::End, text.len()..text.len())]) {
        let mut breaks = 0;
        for (nth, line) in text[done..at.start].split('\n').enumerate() {
            breaks += usize::from(nth > 0);
            let text = line.trim();
            if !text.is_empty() {
                pieces.push(Piece {
                    text,
                    token: None,
                    breaks: std::mem::take(&mut breaks),
                    is_attached: false,
                });
            }
        }
        let is_attached = done == at.start;
        done = at.end;
        pieces.extend((token != Token::End).then(|| Piece {
            text: &text[at],
            token: Some(token),
            breaks,
            is_attached,
        }));
    }
    pieces
}

impl<'a> Layout<'a> {
    /// Where to end a line that is too long: at the outermost place that fits, or else at the first after that.
    fn break_in(mut self, pieces: &[Piece<'a>], start: usize, end: usize) -> Option<usize> {
        let (mut line, mut best) = (String::new(), None::<(usize, usize)>);
        for at in start..end {
            let depth = self.depth_of_break(&pieces[at..]).filter(|_| at > start);
            if let Some(depth) = depth.filter(|&depth| best.is_none_or(|(outermost, _)| depth <= outermost)) {
                best = Some((depth, at));
            }
            self.write(&mut line, &pieces[at..], false);
            if let Some((_, at)) = best.filter(|_| line.chars().count() > WIDTH) {
                return Some(at);
            }
        }
        None
    }

    /// How deep a line break before the first of `rest` would be, if one may stand there.
    fn depth_of_break(&self, rest: &[Piece]) -> Option<usize> {
        let (last, next) = (self.last?.1, rest[0].text);
        let is_clause = matches!(
            rest,
            [Piece { token: Some(Token::Word), .. }, Piece { token: Some(Token::Text), .. }, ..]
        );
        match (last, next) {
            (":-", _) | (_, "->") => Some(0),
            _ if is_clause && !matches!(next, "not" | "or") => Some(0),
            (_, ")" | "]" | "}") => None,
            (",", _) | (_, "or" | "|") => Some(1 + self.brackets.len()),
            _ => None,
        }
    }

    /// Adds the first of `rest` to `line`.
    fn write(&mut self, line: &mut String, rest: &[Piece<'a>], is_last: bool) {
        let piece = &rest[0];
        let mut later = rest[1..].iter().filter(|piece| piece.token.is_some());
        let opens_aggregate = piece.text == "{" && {
            let (first, second) = (later.next(), later.next().map(|piece| piece.text));
            !matches!(
                (first, second),
                (Some(Piece { text: "}", .. }), _)
                    | (Some(Piece { token: Some(Token::Word), .. }), Some(":"))
            )
        };
        let gap = if line.is_empty() {
            self.indent(piece)
        } else {
            usize::from(self.is_spaced(piece, opens_aggregate))
        };
        line.extend(std::iter::repeat_n(' ', gap));
        line.push_str(piece.text);
        let Some(token) = piece.token else { return };
        let first = *self.statement.get_or_insert(piece.text);
        let follows_value = self.last.is_some_and(|(token, text)| {
            !matches!(token, Token::Word | Token::Sign) || matches!(text, ")" | "]" | "}")
        });
        self.is_tight = match piece.text {
            "(" | "[" | "{" => {
                let own = line.len() - line.trim_start().len();
                let hangs = is_last || rest.get(1).is_some_and(|next| next.token.is_none());
                let column = line.chars().count() + usize::from(opens_aggregate);
                let indent = if hangs { own + INDENT } else { column };
                self.brackets.push(Bracket { is_aggregate: opens_aggregate, indent, closing_indent: own });
                !opens_aggregate
            }
            ")" | "]" | "}" => {
                self.brackets.pop();
                false
            }
            "-" => !follows_value,
            "." => {
                let goes_on =
                    rest.get(1).is_some_and(|next| next.is_attached && next.token == Some(Token::Word));
                let is_in_name =
                    first == "use" && goes_on && self.last.is_some_and(|(token, _)| token == Token::Word);
                self.statement.take_if(|_| !is_in_name);
                is_in_name
            }
            _ => false,
        };
        self.last = Some((token, piece.text));
    }

    fn indent(&self, first: &Piece) -> usize {
        match self.brackets.last() {
            Some(bracket) if matches!(first.text, ")" | "]" | "}") => bracket.closing_indent,
            Some(bracket) => bracket.indent,
            None => self.statement.map_or(0, |_| INDENT),
        }
    }

    fn is_spaced(&self, piece: &Piece, opens_aggregate: bool) -> bool {
        match (self.last, piece.text) {
            _ if piece.token.is_none() => true,
            _ if self.is_tight => false,
            (_, "," | "." | ")" | "]") => false,
            (_, ":" | "}") => self.brackets.last().is_some_and(|bracket| bracket.is_aggregate),
            // A relation may have either name, and then the space tells.
            (Some((_, "not" | "or")), "(") => !piece.is_attached,
            (Some((Token::Word, _)), "(" | "{") => opens_aggregate,
            _ => true,
        }
    }
}
