//! The names and types of the language's functions and predicates. The engine computes them.

use std::sync::{Arc, PoisonError, RwLock};

use hashbrown::HashMap;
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
    Div,
    Min,
    Max,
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
    Fixed,
    SecondsBetween,
    DaysBetween,
    AddDays,
    AddMonths,
    Year,
    Month,
    Day,
    Weekday,
    Date,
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
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder | Self::Div => {
                &[Type::Decimal, Type::Decimal]
            }
            Self::Abs | Self::Floor | Self::Round => &[Type::Decimal],
            Self::Lower | Self::Upper | Self::Trim | Self::Squeeze | Self::Length | Self::Hosted(_) => {
                &[Type::Text]
            }
            Self::Replace => &[Type::Text, Type::Text, Type::Text],
            Self::Substring => &[Type::Text, Type::Int, Type::Int],
            Self::Fixed => &[Type::Decimal, Type::Int],
            Self::SecondsBetween | Self::DaysBetween => &[Type::Time, Type::Time],
            Self::AddDays | Self::AddMonths => &[Type::Time, Type::Int],
            Self::Year | Self::Month | Self::Day | Self::Weekday | Self::Date => &[Type::Time],
            Self::Min | Self::Max | Self::Concat | Self::Text => return None,
        })
    }

    /// `None` if it takes any number of arguments.
    pub fn arity(self) -> Option<usize> {
        match self {
            Self::Text => Some(1),
            Self::Min | Self::Max => Some(2),
            _ => self.parameters().map(<[Type]>::len),
        }
    }

    pub fn result(self, arguments: &[Type]) -> Type {
        match self {
            Self::Add
            | Self::Subtract
            | Self::Multiply
            | Self::Remainder
            | Self::Abs
            | Self::Min
            | Self::Max => match arguments {
                [first, rest @ ..] if rest.iter().all(|other| other == first) => first.clone(),
                _ => arguments.first().map_or(Type::Decimal, Type::family),
            },
            Self::Divide => Type::Decimal,
            Self::Div | Self::Floor | Self::Round | Self::Length => Type::Int,
            Self::SecondsBetween
            | Self::DaysBetween
            | Self::Year
            | Self::Month
            | Self::Day
            | Self::Weekday => Type::Int,
            Self::AddDays | Self::AddMonths => Type::Time,
            Self::Lower | Self::Upper | Self::Trim | Self::Squeeze | Self::Replace | Self::Substring => {
                Type::Text
            }
            Self::Concat | Self::Text | Self::Fixed | Self::Date | Self::Hosted(_) => Type::Text,
        }
    }
}

/// A relation that is computed from its first columns rather than stored.
#[derive(Clone, Debug)]
pub struct Predicate {
    pub test: Test,
    /// The regular expression that is written as its second argument.
    pub pattern: Option<Regex>,
    /// Those that came from tables instead, each compiled once.
    listed: Arc<RwLock<HashMap<String, Arc<Regex>>>>,
}

impl Predicate {
    pub(super) fn new(test: Test, pattern: Option<Regex>) -> Self {
        Self { test, pattern, listed: Arc::default() }
    }

    /// `pattern` is of the type of that name, so it has been checked.
    pub fn listed(&self, pattern: &str) -> Option<Arc<Regex>> {
        let known = self.listed.read().unwrap_or_else(PoisonError::into_inner).get(pattern).cloned();
        known.or_else(|| {
            let regex = Arc::new(Regex::new(pattern).ok()?);
            self.listed
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(pattern.to_owned(), Arc::clone(&regex));
            Some(regex)
        })
    }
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
