//! The names that a rule file can use, for an editor. It works on a text with errors, as one is while it is typed.

use std::ops::Range;

use datalog::check::{Function, Kind, Names, Relation, RuleText, Test, Type, names};
use datalog::syntax::{Span, Spot, parse_file};
use deciding::policy::dialect::DIALECT;
use deciding::policy::from_disk;
use strum::VariantNames;

/// Of a relation's rules, this many are told in its description.
const MOST_SENTENCES: usize = 6;
/// Among the files of a program.
const MAIN: usize = 1;

/// What the words of a rule file mean. Offsets count bytes of a text whose lines end with `\n` alone.
///
/// ```
/// let text = "use std.grounded.\npermits(";
/// let outline = groundrules::authoring::Outline::of("policy.dl", text);
///
/// let permits = outline.name_at(text.len() - 3).unwrap();
/// assert_eq!(permits.signature, "input permits(kind: text, property: text)");
/// assert_eq!(permits.declared.unwrap().file, "std/grounded.dl");
/// assert!(outline.names_for(text.len() - 3).iter().any(|name| name.text == "single_valued"));
/// ```
pub struct Outline(Names);

/// Something that a rule file can name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name<'a> {
    /// As it is written.
    pub text: &'a str,
    /// What it names.
    pub kind: NameKind,
    /// Its declaration, on one line.
    pub signature: String,
    /// The comment above its declaration, and then that above each of its first rules.
    pub comments: Vec<String>,
    /// `None` for what the language itself has.
    pub declared: Option<Declared<'a>>,
}

/// What a [`Name`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// A relation of any kind.
    Relation,
    /// One of its columns.
    Column,
    /// A function or a predicate of the language.
    Function,
    /// A file or a pack, after `use`.
    File,
}

/// Where a [`Name`] is declared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declared<'a> {
    /// The file's path, or a name such as `std/grounded.dl`.
    pub file: &'a str,
    /// Whether the file is built in, and so has no path.
    pub is_built_in: bool,
    /// All of its text.
    pub text: &'a str,
    /// The name's bytes in that text.
    pub span: Range<usize>,
}

impl Outline {
    /// Of the rules in `text`. A `use` is relative to the folder of `name`.
    pub fn of(name: &str, text: &str) -> Self {
        Self(names(RuleText::new(name, text), &DIALECT, &mut from_disk))
    }

    /// What the word at `offset` names.
    pub fn name_at(&self, offset: usize) -> Option<Name<'_>> {
        let text = &self.0.files.0[MAIN].text;
        if let Some(&(_, file)) =
            self.0.uses.iter().find(|(span, _)| (span.start..=span.end).contains(&offset))
        {
            return Some(self.file(file));
        }
        let mut found = match Spot::at(text, offset) {
            Spot::Name(word) => {
                self.names_for(offset).into_iter().find(|name| name.text == &text[word.clone()])?
            }
            Spot::Column { word, relation, .. } => {
                self.columns(relation).find(|name| name.text == &text[word.clone()])?
            }
            Spot::Other => return None,
        };
        if let Some(relation) = self.relation(found.text).filter(|_| found.kind == NameKind::Relation) {
            found.comments.extend(self.sentences(relation));
        }
        Some(found)
    }

    /// All that could be written at `offset`, whatever has been typed of it. Each has its own comment alone.
    pub fn names_for(&self, offset: usize) -> Vec<Name<'_>> {
        match Spot::at(&self.0.files.0[MAIN].text, offset) {
            // A brace after any other word opens an aggregate.
            Spot::Column { relation, given, .. } if self.relation(relation).is_some() => {
                self.columns(relation).filter(|column| !given.contains(&column.text)).collect()
            }
            Spot::Other => Vec::new(),
            _ => {
                self.0.relations.iter().map(|relation| self.described(relation)).chain(functions()).collect()
            }
        }
    }

    fn relation(&self, name: &str) -> Option<&Relation> {
        self.0.relations.iter().find(|relation| relation.name == name)
    }

    fn described<'a>(&'a self, relation: &'a Relation) -> Name<'a> {
        let is_question = relation.kind == Kind::Question;
        let key = if is_question { relation.key() } else { &relation.columns };
        let columns: Vec<String> =
            key.iter().map(|column| format!("{}: {}", column.name, column.ty)).collect();
        let answers =
            relation.columns.last().filter(|_| is_question).map(|answer| format!(" -> {}", answer.ty));
        let line_start =
            self.0.files.of(relation.span).text[..relation.span.start].rfind('\n').map_or(0, |at| at + 1);
        Name {
            text: &relation.name,
            kind: NameKind::Relation,
            signature: format!(
                "{} {}({}){}",
                relation.keyword,
                relation.name,
                columns.join(", "),
                answers.unwrap_or_default()
            ),
            comments: Vec::from_iter(self.0.files.comment_above(Span { start: line_start, ..relation.span })),
            declared: Some(self.declared(relation.span)),
        }
    }

    /// By custom, a derived relation is told in the comments above its rules.
    fn sentences(&self, relation: &Relation) -> Vec<String> {
        let (file, _) = parse_file(relation.span.file, &self.0.files.of(relation.span).text);
        let own =
            file.rules.iter().filter(|rule| rule.head.name.text == relation.name && !rule.body.is_empty());
        own.filter_map(|rule| self.0.files.comment_above(rule.span)).take(MOST_SENTENCES).collect()
    }

    fn columns(&self, relation: &str) -> impl Iterator<Item = Name<'_>> {
        self.relation(relation).into_iter().flat_map(|relation| {
            relation.columns.iter().map(|column| Name {
                text: &column.name,
                kind: NameKind::Column,
                signature: format!("{}: {}", column.name, column.ty),
                ..self.described(relation)
            })
        })
    }

    fn file(&self, file: usize) -> Name<'_> {
        let declared = self.declared(Span { file, start: 0, end: 0 });
        let opening: Vec<&str> =
            declared.text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim).collect();
        let comments = Vec::from_iter((!opening.is_empty()).then(|| opening.join("\n")));
        Name {
            text: declared.file,
            kind: NameKind::File,
            signature: declared.file.to_owned(),
            comments,
            declared: Some(declared),
        }
    }

    fn declared(&self, span: Span) -> Declared<'_> {
        let file = self.0.files.of(span);
        Declared { file: &file.name, is_built_in: file.is_built_in, text: &file.text, span: span.range() }
    }
}

/// The predicates, and the functions that have a name.
fn functions<'a>() -> impl Iterator<Item = Name<'a>> {
    let listed = |types: &[Type]| Vec::from_iter(types.iter().map(Type::to_string)).join(", ");
    let predicates = Test::VARIANTS.iter().filter_map(move |&name| {
        let test: Test = name.parse().ok()?;
        let inputs = [Type::Text, if test.takes_pattern() { Type::Pattern } else { Type::Text }];
        Some((name, listed(&[&inputs[..test.inputs()], test.outputs()].concat())))
    });
    let named =
        Function::all(DIALECT.functions).filter(|function| function.name().starts_with(char::is_alphabetic));
    let functions =
        named.map(move |function| (function.name(), function.parameters().map_or("…".to_owned(), listed)));
    predicates.chain(functions).map(|(text, parameters)| Name {
        text,
        kind: NameKind::Function,
        signature: format!("{text}({parameters})"),
        comments: Vec::new(),
        declared: None,
    })
}
