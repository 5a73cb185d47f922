//! A proof as a tree of steps, and of the rules that join them.

use serde::Serialize;

use crate::verdicts::as_object;

/// A row or a condition, and how it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The condition as the rule has it, with values in place of its variables.
    pub statement: String,
    /// Whether it holds.
    pub truth: Standing,
    /// The relation that it reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<String>,
    /// The row that it found, or else looked for, with `None` where any value would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Vec<Option<String>>>,
    /// Whether it stands under `not`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub negated: bool,
    /// The `FILE:LINE` of a fact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Such as who answered a question, or what an aggregate came to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The rule that derived the row, or the closest attempt of each that could have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Application>,
    /// The conditions of the first few matches of an aggregate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Step>,
    /// Why its rules are not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folded: Option<Folded>,
}

/// A rule with values for its variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Application {
    /// Its `FILE:LINE`.
    pub at: String,
    /// The comment above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    /// Each variable that has a value, by name.
    #[serde(serialize_with = "as_object")]
    pub values: Vec<(String, String)>,
    /// In written order.
    pub conditions: Vec<Step>,
}

/// Whether a step holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    /// It holds.
    Certain,
    /// It holds under some answers to open questions.
    Possible,
    /// It does not hold.
    False,
    /// A condition before it failed to give a value that it needs.
    Unreached,
}

/// Why a step has no rules under it, though it could.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Folded {
    /// The same row is proved elsewhere in the tree.
    Repeated,
    /// The tree has reached its limit of depth or size.
    TooDeep,
}

impl Standing {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Certain => "holds",
            Self::Possible => "is only possible",
            Self::False | Self::Unreached => "does not hold",
        }
    }
}

impl Step {
    pub(super) fn new(statement: String, truth: Standing) -> Self {
        let (relation, row, at, note, rules, members, folded) = Default::default();
        Self { statement, truth, relation, row, negated: false, at, note, rules, members, folded }
    }
}
