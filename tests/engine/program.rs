//! The tests' own picture of a program, and how it is written as rule text.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::cell::{Cell, Kind};

pub const QUESTIONS: usize = 2;
pub const ANSWERS: [&str; 3] = ["0", "1", "2"];

pub type Row = Vec<Cell>;

#[derive(Clone, Debug)]
pub struct Program {
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    pub answers: Vec<Answer>,
    /// A relation of two columns, whose rows a `derived` rule makes into claims: a subject and a value.
    pub claimed: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub columns: Vec<Kind>,
    /// Inputs are on level 0. A rule negates and aggregates only what is below its head.
    pub level: usize,
    /// Whether its rules may depend on a question.
    pub is_open: bool,
    /// A test is alone on its level, and keeps no rows.
    pub is_test: bool,
    pub facts: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub head: usize,
    pub terms: Vec<Term>,
    pub body: Vec<Literal>,
    /// The alternatives of an `or` after the body, if there is one. They differ in length.
    pub either: Vec<Vec<Literal>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// An even one holds a number, and an odd one a text.
    Variable(usize),
    Constant(Cell),
    Any,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Term(Term),
    Call(&'static str, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Relation(usize),
    /// The subjects and values, as texts, of the claims that were made from this relation.
    Claims(usize),
    Test(usize),
    Question(usize),
    Answered(usize),
}

#[derive(Clone, Debug)]
pub enum Literal {
    Atom {
        source: Source,
        terms: Vec<Term>,
        is_negated: bool,
    },
    /// Reads a text as a number.
    Number(Term, Term),
    Compare(Expr, &'static str, Expr),
    Member {
        item: Expr,
        options: Vec<Expr>,
        is_negated: bool,
    },
    Aggregate(Aggregate),
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub fold: &'static str,
    pub tuple: Vec<Term>,
    pub body: Vec<Literal>,
    /// The variables numbered below this are the rule's, and the rest its own.
    pub first_own: usize,
    pub comparison: &'static str,
    pub other: Term,
}

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub question: usize,
    pub key: Cell,
    pub answer: &'static str,
    pub by: usize,
    pub day: Option<usize>,
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn kind_of(variable: usize) -> Kind {
    [Kind::Number, Kind::Text][variable % 2]
}

fn type_of(kind: Kind) -> &'static str {
    if kind == Kind::Text { "text" } else { "decimal" }
}

impl Program {
    /// Rule number N stands on line N + 1, and the declarations and facts follow.
    pub fn text(&self) -> String {
        let facts = self.relations.iter().enumerate().flat_map(|(id, relation)| {
            relation
                .facts
                .iter()
                .map(move |row| format!("r{id}({}).", joined(row.iter().map(|cell| cell.literal()), ", ")))
        });
        format!("{}{}\n", self.rules_text(false), joined(facts, " "))
    }

    /// With `has_worlds`, each relation gets a first column that keeps many databases apart.
    pub fn rules_text(&self, has_worlds: bool) -> String {
        let mut text = String::new();
        for rule in &self.rules {
            let body = rule.body.iter().map(|literal| literal.text(has_worlds));
            let branch =
                |all: &Vec<Literal>| joined(all.iter().map(|literal| literal.text(has_worlds)), ", ");
            let either = format!("(({}))", joined(rule.either.iter().map(branch), ") or ("));
            let body = body.chain((!rule.either.is_empty()).then_some(either));
            let body = joined(body.chain(has_worlds.then(|| "world(W)".to_owned())), ", ");
            text += &format!("{} :- {body}.\n", atom(rule.head, &rule.terms, has_worlds));
        }
        for (id, relation) in self.relations.iter().enumerate() {
            let keyword = if relation.level == 0 {
                "input"
            } else if relation.is_test {
                "test"
            } else {
                "relation"
            };
            let kinds = has_worlds.then_some(&Kind::Number).into_iter().chain(&relation.columns);
            let columns = kinds.enumerate().map(|(at, &kind)| format!("c{at}: {}", type_of(kind)));
            text += &format!("{keyword} r{id}({}).\n", joined(columns, ", "));
        }
        for id in 0..QUESTIONS {
            text += &format!("question q{id}(key: decimal) -> \"0\" | \"1\" | \"2\".\n");
        }
        if let Some(id) = self.claimed {
            let [subject, value] = [0, 1].map(|column| type_of(self.relations[id].columns[column]));
            text += &format!("derived made(subject: {subject}, property: text, value: {value}).\n");
            text += &format!("made(S, \"made\", V) :- r{id}(S, V).\naccept(C) :- proposal{{claim: C}}.\n");
        }
        text + if has_worlds { "input world(c0: int).\n" } else { "" }
    }

    pub fn answer_events(&self) -> Vec<Value> {
        let event = |&Answer { question, key, answer, by, day }: &Answer| {
            let mut event = json!({"type": "answer", "question": format!("q{question}"), "key": {"key": key.to_string()},
                                   "answer": answer, "by": format!("person{by}")});
            day.into_iter().for_each(|day| event["at"] = format!("2026-01-0{day}T00:00:00Z").into());
            event
        };
        self.answers.iter().map(event).collect()
    }

    pub fn derived(&self) -> impl Iterator<Item = usize> {
        (0..self.relations.len()).filter(|&id| self.relations[id].level > 0 && !self.relations[id].is_test)
    }
}

impl Rule {
    /// Its body with each of its alternatives.
    pub fn ways(&self) -> Vec<Vec<Literal>> {
        let branches = self.either.iter().map(Vec::as_slice).chain(self.either.is_empty().then_some(&[][..]));
        branches.map(|branch| [&self.body, branch].concat()).collect()
    }
}

impl Relation {
    /// Reads a row as the engine prints it.
    pub fn read(&self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Row {
        cells.into_iter().zip(&self.columns).map(|(cell, &kind)| Cell::read(cell.as_ref(), kind)).collect()
    }
}

impl Display for Program {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "\n{}{}", self.text(), joined(self.answer_events(), "\n"))
    }
}

fn atom(relation: usize, terms: &[Term], has_worlds: bool) -> String {
    let terms = has_worlds.then(|| "W".to_owned()).into_iter().chain(terms.iter().map(Term::to_string));
    format!("r{relation}({})", joined(terms, ", "))
}

impl Literal {
    fn text(&self, has_worlds: bool) -> String {
        let not = |is_negated: &bool| if *is_negated { "not " } else { "" };
        match self {
            Self::Atom { source, terms, is_negated } => {
                let atom = match *source {
                    Source::Relation(id) | Source::Test(id) => atom(id, terms, has_worlds),
                    Source::Claims(_) => {
                        format!("claim{{subject: {}, property: \"made\", value: {}}}", terms[0], terms[1])
                    }
                    Source::Question(id) => format!("q{id}({}, {})", terms[0], terms[1]),
                    Source::Answered(id) => {
                        format!("answered q{id}{{key: {}, answer: {}}}", terms[0], terms[1])
                    }
                };
                format!("{}{atom}", not(is_negated))
            }
            Self::Number(text, number) => format!("number({text}, {number})"),
            Self::Compare(left, comparison, right) => format!("{left} {comparison} {right}"),
            Self::Member { item, options, is_negated } => {
                format!("{item} {}in [{}]", not(is_negated), joined(options, ", "))
            }
            Self::Aggregate(Aggregate { fold, tuple, body, comparison, other, .. }) => {
                let body = joined(body.iter().map(|literal| literal.text(has_worlds)), ", ");
                let fold = if *fold == "join" { "join(\"-\")" } else { fold };
                format!("{fold} {{ {} : {body} }} {comparison} {other}", joined(tuple, ", "))
            }
        }
    }

    /// Every term in it, also inside an aggregate.
    pub fn terms(&self) -> Vec<Term> {
        match self {
            Self::Atom { terms, .. } => terms.clone(),
            Self::Number(text, number) => vec![*text, *number],
            Self::Compare(left, _, right) => [left.terms(), right.terms()].concat(),
            Self::Member { item, options, .. } => {
                options.iter().chain([item]).flat_map(Expr::terms).collect()
            }
            Self::Aggregate(aggregate) => {
                aggregate.body.iter().flat_map(Self::terms).chain(aggregate.tuple.clone()).collect()
            }
        }
    }
}

impl Expr {
    pub fn terms(&self) -> Vec<Term> {
        match self {
            Self::Term(term) => vec![*term],
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::terms).collect(),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (function, arguments) = match self {
            Self::Term(term) => return term.fmt(formatter),
            Self::Call(function, arguments) => (*function, arguments.as_slice()),
        };
        match (function, arguments) {
            ("/", [left, right]) => write!(formatter, "floor({left} / {right})"),
            ("*", [left, right]) => write!(formatter, "({left} * floor({right}))"),
            ("+" | "-" | "%", [left, right]) => write!(formatter, "({left} {function} {right})"),
            ("concat", [left, right]) => write!(formatter, "substring(concat({left}, {right}), 0, 2)"),
            _ => write!(formatter, "{function}({})", joined(arguments, ", ")),
        }
    }
}

impl Display for Term {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Variable(number) => write!(formatter, "V{number}"),
            Self::Constant(cell) => cell.literal().fmt(formatter),
            Self::Any => formatter.write_str("_"),
        }
    }
}
