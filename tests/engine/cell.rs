//! The tests' own values, and what the language's functions make of them.

use std::fmt::{self, Display};

/// Numbers are kept in hundredths.
pub const ONE: i64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Text,
}

/// In the order in which `query` sorts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Number(i64),
    /// A value that is not known yet. No text is empty, so it can be told from one.
    Blank,
    Text(&'static str),
}

impl Cell {
    pub fn whole(number: usize) -> Self {
        Self::Number(number as i64 * ONE)
    }

    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string().leak())
    }

    /// Reads what the engine prints.
    pub fn read(text: &str, kind: Kind) -> Self {
        match kind {
            _ if text.is_empty() => Self::Blank,
            Kind::Text => Self::text(text),
            Kind::Number => Self::number(text).unwrap(),
        }
    }

    pub fn number(text: &str) -> Option<Self> {
        let is_plain = text.ends_with(|last: char| last.is_ascii_digit()) && !text.starts_with('.');
        text.parse()
            .ok()
            .filter(|_| is_plain)
            .map(|number: f64| Self::Number((number * ONE as f64).round() as i64))
    }

    pub fn hundredths(self) -> i64 {
        if let Self::Number(number) = self { number } else { panic!("{self:?} is no number") }
    }

    /// As a rule would write it.
    pub fn literal(self) -> String {
        if let Self::Text(text) = self { format!("\"{text}\"") } else { self.to_string() }
    }
}

impl Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Number(number) => (number as f64 / ONE as f64).fmt(formatter),
            Self::Blank => Ok(()),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// `None` is an arithmetic error. So that numbers stay short, `*` and `/` round down as they are written.
pub fn call(function: &str, arguments: &[Cell]) -> Option<Cell> {
    use Cell::{Number, Text};
    Some(match (function, arguments) {
        ("+", [Number(a), Number(b)]) => Number(a + b),
        ("-", [Number(a), Number(b)]) => Number(a - b),
        ("*", [Number(a), Number(b)]) => Number(a * b.div_euclid(ONE)),
        ("/", [Number(a), Number(b)]) => Number((a * b.signum()).checked_div_euclid(b.abs())? * ONE),
        ("%", [Number(a), Number(b)]) => Number(a.checked_rem(*b)?),
        ("div", [Number(a), Number(b)]) => Number(a.checked_div(*b)? * ONE),
        ("min", [a, b]) => *a.min(b),
        ("max", [a, b]) => *a.max(b),
        ("length", [Text(text)]) => Cell::whole(text.chars().count()),
        ("upper", [Text(text)]) => Cell::text(text.to_uppercase()),
        ("text", [any]) => Cell::text(any),
        ("concat", [a, b]) => Cell::text(format!("{a}{b}").chars().take(2).collect::<String>()),
        _ => panic!("{function} does not take {arguments:?}"),
    })
}

pub fn compare<T: Ord>(left: T, comparison: &str, right: T) -> bool {
    match comparison {
        "=" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        _ => left >= right,
    }
}
