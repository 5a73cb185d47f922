//! A rule file as it was written.

use strum::{EnumString, IntoStaticStr};

use super::Span;

#[derive(Debug, Default)]
pub struct File {
    pub uses: Vec<Use>,
    pub declarations: Vec<Declaration>,
    pub rules: Vec<Rule>,
    /// The words that began the declarations and `use` lines which did not parse.
    pub unparsed: Vec<String>,
}

/// A word or a string, and where it stands.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Use {
    Pack(Name),
    File(Name),
}

/// `pub KEYWORD name(columns) -> answers CLAUSE "text".`
#[derive(Debug)]
pub struct Declaration {
    pub is_public: bool,
    pub keyword: Name,
    pub name: Name,
    pub columns: Vec<(Name, ColumnType)>,
    pub answers: Vec<Name>,
    pub clauses: Vec<(Name, Name)>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ColumnType {
    Named(Name),
    OneOf(Vec<Name>),
}

/// A rule, or without a body a fact.
#[derive(Debug)]
pub struct Rule {
    pub head: Atom,
    pub body: Vec<Literal>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Atom {
    pub name: Name,
    pub arguments: Arguments,
    pub span: Span,
}

#[derive(Debug)]
pub enum Arguments {
    Positional(Vec<Expr>),
    Named(Vec<(Name, Expr)>),
}

#[derive(Debug)]
pub struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum LiteralKind {
    Atom {
        atom: Atom,
        is_negated: bool,
        is_answered: bool,
    },
    Compare {
        left: Expr,
        comparison: Comparison,
        right: Expr,
    },
    Member {
        item: Expr,
        options: Vec<Expr>,
        is_negated: bool,
    },
    /// The alternatives of an `or`, each with one condition or more.
    Either(Vec<Vec<Literal>>),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Variable(String),
    Wildcard,
    Text(String),
    Number(String),
    /// A function or an operator. Unary minus is `0 - x`.
    Call(Name, Vec<Expr>),
    Aggregate(Aggregate),
}

#[derive(Debug)]
pub struct Aggregate {
    pub fold: Fold,
    /// What `join` puts between its terms.
    pub separator: String,
    pub terms: Vec<Expr>,
    pub body: Vec<Literal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fold {
    Count,
    Sum,
    Min,
    Max,
    Mean,
    Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum Comparison {
    #[strum(serialize = "=")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
}

impl Comparison {
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    /// The comparison that holds exactly where this one fails.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }
}

impl Atom {
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.arguments {
            Arguments::Positional(values) => values.iter().collect(),
            Arguments::Named(pairs) => pairs.iter().map(|(_, value)| value).collect(),
        }
    }
}

impl Literal {
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            LiteralKind::Atom { atom, .. } => atom.expressions(),
            LiteralKind::Compare { left, right, .. } => vec![left, right],
            LiteralKind::Member { item, options, .. } => [item].into_iter().chain(options).collect(),
            LiteralKind::Either(branches) => branches.iter().flatten().flat_map(Self::expressions).collect(),
        }
    }
}
