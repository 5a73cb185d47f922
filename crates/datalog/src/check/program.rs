//! A checked program: names resolved, variables numbered, strata in order. Spans still point to the text.

use smallvec::SmallVec;

use super::builtins::{Function, Predicate, TextFunction};
use super::types::Type;
use crate::syntax::ast::{Comparison, Fold};
use crate::syntax::{RuleFiles, Span};
use crate::value::Value;

/// An index into [`Program::relations`].
pub type RelationId = usize;
/// An index into [`Program::rules`].
pub type RuleId = usize;
/// An index into [`Rule::variables`].
pub type Var = usize;
pub type Atoms<'p> = SmallVec<[&'p Atom; 8]>;

#[derive(Clone, Debug)]
pub struct Program {
    pub files: RuleFiles,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// Groups of relations that depend on each other, each after all that it reads.
    pub strata: Vec<Vec<RelationId>>,
    /// By relation.
    pub(super) stratum_numbers: Vec<usize>,
    /// What each name means to someone outside the rules: first as the main file sees it.
    pub(super) names: hashbrown::HashMap<String, RelationId>,
    /// The functions that the host adds.
    pub functions: &'static [TextFunction],
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    pub kind: Kind,
    /// The word that declared it, which tells the host's own kinds of relation apart.
    pub keyword: String,
    /// The word and text of each clause after its columns.
    pub clauses: Vec<(String, String)>,
    /// A question's last column is its answer.
    pub columns: Vec<Column>,
    /// Whether the host declared it, rather than a rule file.
    pub is_built_in: bool,
    /// Whether it is declared `pub`.
    pub is_public: bool,
    pub span: Span,
    pub rules: Vec<RuleId>,
    /// The relations that its rows come from directly.
    pub reads: Vec<RelationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Closed, with rows from the host and from facts.
    Input,
    Derived,
    Question,
    /// The answers on record to a question.
    Answered(RelationId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub head: RelationId,
    /// Variables and constants only: an expression in the head becomes a literal of the body.
    pub terms: Vec<Term>,
    /// In written order.
    pub body: Vec<Literal>,
    pub variables: Vec<Variable>,
    /// A rule that is written with `or` is several, which follow each other and have the same span.
    pub span: Span,
    /// The alternatives that this one of them chose.
    pub branches: Vec<Span>,
    /// Whether its head is a test, whose caller gives the head's values.
    pub is_test: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for one that stands in for an expression.
    pub name: String,
    /// Each place where it is written.
    pub uses: Vec<Span>,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Var(Var),
    Const(Value),
    Any,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Var(Var),
    Const(Value),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct Literal {
    pub condition: Condition,
    pub span: Span,
    /// Whether it only computes an expression that was written inside something else.
    pub is_implicit: bool,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Row(Atom),
    Question(Atom),
    Builtin { predicate: Predicate, inputs: Vec<Expr>, outputs: Vec<Term>, is_negated: bool },
    Compare { left: Expr, comparison: Comparison, right: Expr },
    Member { item: Expr, options: Vec<Expr>, is_negated: bool },
    Aggregate(Aggregate),
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: RelationId,
    /// One for each column.
    pub terms: Vec<Term>,
    pub is_negated: bool,
    /// Whether its relation is a test.
    pub is_test: bool,
}

/// `fold { tuple : body } comparison other`.
#[derive(Clone, Debug)]
pub struct Aggregate {
    pub fold: Fold,
    /// What `join` puts between its terms.
    pub separator: String,
    pub tuple: Vec<Term>,
    pub body: Vec<Literal>,
    /// The variables that it shares with the rule.
    pub group: Vec<Var>,
    pub comparison: Comparison,
    pub other: Expr,
    /// Whether `other` is a variable that gets its value from here alone.
    pub binds: bool,
}

impl Program {
    pub fn find(&self, name: &str) -> Option<RelationId> {
        self.names.get(name).copied()
    }

    /// The host's relation of this name, even where a rule file shadows it.
    pub fn find_built_in(&self, name: &str) -> Option<RelationId> {
        self.relations.iter().position(|relation| relation.is_built_in && relation.name == name)
    }

    /// The relation of this name that a pack declares, even where a rule file shadows it.
    pub fn find_in_packs(&self, name: &str) -> Option<RelationId> {
        self.relations
            .iter()
            .position(|relation| relation.name == name && self.files.of(relation.span).is_built_in)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }

    /// The answers on record to `question`, which are declared right after it.
    pub fn answered(&self, question: RelationId) -> RelationId {
        question + 1
    }

    /// The relations that depend on this one and that it depends on, with itself.
    pub fn stratum_of(&self, relation: RelationId) -> &[RelationId] {
        &self.strata[self.stratum_numbers[relation]]
    }

    /// Whether a relation only serves the rules of its own pack, or of a file that the main one uses.
    pub fn is_helper(&self, id: RelationId) -> bool {
        let relation = &self.relations[id];
        let is_apart = self.files.of(relation.span).is_built_in || self.find(&relation.name) != Some(id);
        relation.kind == Kind::Derived && !relation.is_public && is_apart
    }

    /// For each relation, whether one of `goals` is it or depends on it.
    pub fn needed_by(&self, goals: &[RelationId]) -> Vec<bool> {
        let mut is_needed = vec![false; self.relations.len()];
        let mut waiting = goals.to_vec();
        while let Some(relation) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[relation], true) {
                waiting.extend(&self.relations[relation].reads);
            }
        }
        is_needed
    }
}

impl Relation {
    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The key columns of a question.
    pub fn key(&self) -> &[Column] {
        &self.columns[..self.columns.len() - 1]
    }

    /// The answers that a question allows.
    pub fn answers(&self) -> &[String] {
        match self.columns.last() {
            Some(Column { ty: Type::OneOf(answers), .. }) => answers,
            _ => &[],
        }
    }

    /// A test keeps no rows: its rules run anew for the values that a condition gives it.
    pub fn is_test(&self) -> bool {
        self.keyword == "test"
    }

    pub fn clause(&self, word: &str) -> Option<&str> {
        self.clauses.iter().find(|(name, _)| name == word).map(|(_, text)| text.as_str())
    }

    /// Built-in relations may gain columns, so rules must name the ones they read.
    pub fn needs_column_names(&self) -> bool {
        matches!(self.kind, Kind::Answered(_))
            || (self.is_built_in && self.kind == Kind::Input && self.reads.is_empty())
    }
}

impl Literal {
    /// The atoms that it reads, also inside an aggregate.
    pub fn atoms(&self) -> Atoms<'_> {
        match &self.condition {
            Condition::Row(atom) | Condition::Question(atom) => Atoms::from_slice(&[atom]),
            Condition::Aggregate(aggregate) => aggregate.body.iter().flat_map(Literal::atoms).collect(),
            _ => Atoms::new(),
        }
    }
}
