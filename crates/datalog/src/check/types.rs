//! Column types: what fits what, and how text is read as a value of one.

use std::fmt;

use regex::Regex;
use words::{listed, nearest};

use crate::symbols::Symbols;
use crate::value::{Datum, NotANumber, Value, parse_number, parse_time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Int,
    Decimal,
    Time,
    /// A regular expression. No function makes one of a text, so none can come from a log.
    Pattern,
    OneOf(Vec<String>),
}

impl Type {
    pub const NAMED: [(&str, Self); 5] = [
        ("text", Self::Text),
        ("int", Self::Int),
        ("decimal", Self::Decimal),
        ("time", Self::Time),
        ("pattern", Self::Pattern),
    ];

    /// The type without its limits: text for a union of strings, decimal for an int.
    pub fn family(&self) -> Self {
        match self {
            Self::Text | Self::OneOf(_) => Self::Text,
            Self::Int | Self::Decimal => Self::Decimal,
            Self::Time | Self::Pattern => self.clone(),
        }
    }

    /// Whether every value of this type is one of `wider`.
    pub fn fits(&self, wider: &Self) -> bool {
        match (self, wider) {
            (Self::OneOf(some), Self::OneOf(all)) => some.iter().all(|text| all.contains(text)),
            _ => self == wider || self.family() == *wider,
        }
    }

    /// The values that are of both types, or `None` if the two cannot be compared.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::OneOf(these), Self::OneOf(those)) => {
                Some(Self::OneOf(these.iter().filter(|text| those.contains(text)).cloned().collect()))
            }
            _ if self.fits(other) => Some(self.clone()),
            _ => other.fits(self).then(|| other.clone()),
        }
    }

    /// Reads a cell of a table or a part of a key. The error says what is wrong with it.
    pub fn read(&self, text: &str, symbols: &Symbols) -> Result<Value, String> {
        let datum = match self {
            Self::OneOf(options) if !options.iter().any(|option| option == text) => {
                return Err(match nearest(text, options.iter().map(String::as_str)) {
                    Some(option) => format!("`{text}` is not allowed here; did you mean `{option}`?"),
                    None => format!("`{text}` is not one of {}", listed(options)),
                });
            }
            Self::Text | Self::OneOf(_) => Datum::Text(text.into()),
            Self::Pattern if text.is_empty() => {
                return Err("an empty pattern would match any text".to_owned());
            }
            Self::Pattern => {
                compile(text).map_err(|cause| format!("`{text}` is not a regular expression: {cause}"))?;
                Datum::Text(text.into())
            }
            Self::Time => Datum::Time(parse_time(text.trim()).ok_or_else(|| {
                format!("`{text}` is not a time such as `2026-01-05T09:00:00Z` or `2026-01-05`")
            })?),
            Self::Int | Self::Decimal => match parse_number(text.trim()) {
                Ok(number) if *self == Self::Decimal || number.is_integer() => Datum::Number(number),
                Ok(_) => return Err(format!("`{text}` is not a whole number")),
                Err(NotANumber::TooManyDigits) => return Err(format!("`{text}` has more than 28 digits")),
                Err(NotANumber::NotPlain) => {
                    return Err(format!("`{text}` is not a plain number such as `1234` or `-0.5`"));
                }
            },
        };
        Ok(Value::new(&datum, symbols))
    }
}

/// The error is one line.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    Regex::new(pattern)
        .map_err(|error| error.to_string().rsplit("error: ").next().unwrap_or_default().to_owned())
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Text => "text",
            Self::Int => "int",
            Self::Decimal => "decimal",
            Self::Time => "time",
            Self::Pattern => "pattern",
            Self::OneOf(options) => return write!(formatter, "\"{}\"", options.join("\" | \"")),
        })
    }
}
