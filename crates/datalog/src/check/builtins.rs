//! The names and types of the language's functions and predicates. The engine computes them.

use regex::Regex;
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr, VariantNames};

use super::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Function {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
    Abs,
    Floor,
    Round,
    Lower,
    Upper,
    Trim,
    Squeeze,
    Length,
    Concat,
    Replace,
    Substring,
    Text,
    SecondsBetween,
    #[strum(disabled)]
    Hosted(&'static TextFunction),
}

/// A pure function from a text to a text, which the host adds to the language.
#[derive(Debug)]
pub struct TextFunction {
    pub name: &'static str,
    pub compute: fn(&str) -> String,
}

impl PartialEq for TextFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for TextFunction {}

impl Function {
    /// The language's own functions, and then the host's.
    pub fn all(hosted: &'static [TextFunction]) -> impl Iterator<Item = Self> {
        Self::iter().chain(hosted.iter().map(Self::Hosted))
    }

    pub fn name(self) -> &'static str {
        if let Self::Hosted(function) = self { function.name } else { self.into() }
    }

    /// The types of its arguments, or `None` if it takes values of any type.
    pub fn parameters(self) -> Option<&'static [Type]> {
        Some(match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder => {
                &[Type::Decimal, Type::Decimal]
            }
            Self::Abs | Self::Floor | Self::Round => &[Type::Decimal],
            Self::Lower | Self::Upper | Self::Trim | Self::Squeeze | Self::Length | Self::Hosted(_) => {
                &[Type::Text]
            }
            Self::Replace => &[Type::Text, Type::Text, Type::Text],
            Self::Substring => &[Type::Text, Type::Int, Type::Int],
            Self::SecondsBetween => &[Type::Time, Type::Time],
            Self::Concat | Self::Text => return None,
        })
    }

    pub fn result(self, are_arguments_ints: bool) -> Type {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Remainder | Self::Abs
                if are_arguments_ints =>
            {
                Type::Int
            }
            Self::Add | Self::Subtract | Self::Multiply | Self::Remainder | Self::Abs | Self::Divide => {
                Type::Decimal
            }
            Self::Floor | Self::Round | Self::Length | Self::SecondsBetween => Type::Int,
            Self::Lower
            | Self::Upper
            | Self::Trim
            | Self::Squeeze
            | Self::Concat
            | Self::Replace
            | Self::Substring
            | Self::Text
            | Self::Hosted(_) => Type::Text,
        }
    }
}

/// A relation that is computed from its first columns rather than stored.
#[derive(Clone, Debug)]
pub struct Predicate {
    pub test: Test,
    /// Compiled once, for the tests whose second argument is a regular expression.
    pub pattern: Option<Regex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Test {
    Number,
    Integer,
    Time,
    Contains,
    ContainsWord,
    StartsWith,
    EndsWith,
    Matches,
    Captures,
}

impl Test {
    /// How many texts it takes before its outputs.
    pub fn inputs(self) -> usize {
        if self.is_conversion() { 1 } else { 2 }
    }

    pub fn outputs(self) -> &'static [Type] {
        match self {
            Self::Number => &[Type::Decimal],
            Self::Integer => &[Type::Int],
            Self::Time => &[Type::Time],
            Self::Captures => &[Type::Text, Type::Text],
            _ => &[],
        }
    }

    pub fn is_conversion(self) -> bool {
        matches!(self, Self::Number | Self::Integer | Self::Time)
    }

    pub fn takes_pattern(self) -> bool {
        matches!(self, Self::Matches | Self::Captures)
    }
}
