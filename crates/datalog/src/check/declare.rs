//! Collects the declarations, and works out which names each file sees.

use hashbrown::HashMap;
use words::listed;

use super::load::Loaded;
use super::{Checked, Column, Dialect, Kind, Relation, RelationId, Type};
use crate::syntax::ast::{ColumnType, Declaration, Name};
use crate::syntax::{Diagnostic, RuleFiles};

const MAX_RELATIONS: usize = 2000;
const MAX_COLUMNS: usize = 64;
const PRELUDE: usize = 0;

/// The code of the warning that a declaration hides a pack's.
pub const SHADOWS_PACK: &str = "shadows_pack";

pub type Scope = HashMap<String, RelationId>;

struct Declarations<'a> {
    files: &'a RuleFiles,
    dialect: &'a Dialect,
    relations: Vec<Relation>,
    /// By file: all that it declares, and the part that other files see.
    own: Vec<Scope>,
    exported: Vec<Scope>,
}

/// All relations, and for each file what its names mean.
pub fn declare(
    loaded: &Loaded,
    dialect: &Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Relation>, Vec<Scope>) {
    let empty = vec![Scope::new(); loaded.units.len()];
    let mut all = Declarations {
        files: &loaded.files,
        dialect,
        relations: Vec::new(),
        own: empty.clone(),
        exported: empty,
    };
    // Built-in files go first, so that a clash is always reported in a file of the user's.
    let mut order: Vec<usize> = (0..loaded.units.len()).collect();
    order.sort_by_key(|&file| !loaded.files.0[file].is_built_in);
    for &file in &order {
        for declaration in &loaded.units[file].file.declarations {
            diagnostics.extend(all.add(declaration).unwrap_or_else(|error| Some(*error)));
        }
    }
    for (name, sources) in dialect.computed {
        let find = |name: &&str| all.own[PRELUDE].get(*name).copied();
        if let Some(relation) = find(name) {
            all.relations[relation].reads = sources.iter().filter_map(find).collect();
        }
    }
    let scope_of = |file: usize| {
        let is_used = used_by(file, loaded);
        let visible = order.iter().filter(|&&other| is_used[other]).map(|&other| &all.exported[other]);
        visible.chain([&all.own[file]]).flat_map(Scope::clone).collect()
    };
    let scopes = (0..loaded.units.len()).map(scope_of).collect();
    (all.relations, scopes)
}

/// For each file, whether `file` uses it, directly or not.
fn used_by(file: usize, loaded: &Loaded) -> Vec<bool> {
    let mut is_used = vec![false; loaded.units.len()];
    let mut waiting = vec![PRELUDE, file];
    while let Some(next) = waiting.pop() {
        if !std::mem::replace(&mut is_used[next], true) {
            waiting.extend(loaded.units[next].uses.iter().map(|&(_, used)| used));
        }
    }
    is_used
}

impl Declarations<'_> {
    /// Adds one declaration, perhaps with a warning.
    fn add(&mut self, declaration: &Declaration) -> Checked<Option<Diagnostic>> {
        let relation = self.relation(declaration)?;
        let (name, file) = (relation.name.clone(), relation.span.file);
        let is_exported = declaration.is_public || relation.kind != Kind::Derived;
        if let Some(&earlier) = self.own[file].get(&name) {
            return Err(self.declared_twice(&relation, earlier));
        }
        let namesake = self.exported.iter().filter_map(|scope| scope.get(&name).copied()).max();
        let mut warning = None;
        let id = match namesake {
            Some(earlier) if self.is_shared(&relation, &self.relations[earlier]) => earlier,
            Some(earlier) => {
                warning = self.shadow(&relation, is_exported, earlier)?;
                self.push(relation)?
            }
            None => self.push(relation)?,
        };
        self.own[file].insert(name.clone(), id);
        if is_exported {
            self.exported[file].insert(name, id);
        }
        Ok(warning)
    }

    /// Tables and answers find their relation by its name alone, so what is declared alike is one relation.
    fn is_shared(&self, new: &Relation, earlier: &Relation) -> bool {
        let takes_rows_from_outside = match earlier.kind {
            Kind::Question => self.files.of(earlier.span).is_built_in,
            kind => kind == Kind::Input,
        };
        takes_rows_from_outside
            && !earlier.is_built_in
            && (new.kind, &new.columns) == (earlier.kind, &earlier.columns)
    }

    /// Names that a later release builds in must not break a user's file, so the user's name wins.
    fn shadow(
        &self,
        relation: &Relation,
        is_exported: bool,
        earlier: RelationId,
    ) -> Checked<Option<Diagnostic>> {
        let (name, other) = (&relation.name, &self.relations[earlier]);
        let other_file = self.files.of(other.span);
        if self.dialect.reserved.contains(&name.as_str()) {
            let message = format!("`{name}` is built in, and cannot be declared again");
            return Err(Diagnostic::error("declared_twice", relation.span, message)
                .help("use it as it is, or choose another name")
                .into());
        }
        if is_exported && !other_file.is_built_in {
            return Err(self.declared_twice(relation, earlier));
        }
        // Nobody can mean to give rows to what the host fills.
        let is_hosts = other.is_built_in && other.kind != Kind::Derived;
        Ok((other_file.is_built_in && !is_hosts).then(|| {
            let message = format!("this `{name}` is not the `{name}` of {}", other_file.name);
            Diagnostic::warning(SHADOWS_PACK, relation.span, message)
                .note("the pack's rules keep reading their own, and see none of these rows")
                .help("remove this declaration to use the pack's, or choose another name")
        }))
    }

    fn declared_twice(&self, relation: &Relation, earlier: RelationId) -> Box<Diagnostic> {
        Diagnostic::error("declared_twice", relation.span, format!("`{}` is declared twice", relation.name))
            .note(format!("the other declaration is at {}", self.files.locate(self.relations[earlier].span)))
            .into()
    }

    fn push(&mut self, relation: Relation) -> Checked<RelationId> {
        let id = self.relations.len();
        if id >= MAX_RELATIONS {
            let message = format!("a program may declare at most {MAX_RELATIONS} relations");
            return Err(Diagnostic::error("too_large", relation.span, message).into());
        }
        let answered = (relation.kind == Kind::Question).then(|| {
            let mut answered = Relation { kind: Kind::Answered(id), ..relation.clone() };
            answered
                .columns
                .extend(["by", "at"].map(|name| Column { name: name.to_owned(), ty: Type::Text }));
            answered
        });
        self.relations.push(relation);
        self.relations.extend(answered);
        Ok(id)
    }

    fn relation(&self, declaration: &Declaration) -> Checked<Relation> {
        let Declaration { keyword, name, clauses, .. } = declaration;
        let kind = match keyword.text.as_str() {
            "input" => Kind::Input,
            "question" => Kind::Question,
            "relation" | "test" => Kind::Derived,
            word if self.dialect.keywords.contains(&word) => Kind::Derived,
            word => {
                let keywords =
                    ["input", "relation", "question", "test", "use"].iter().chain(self.dialect.keywords);
                return Err(Diagnostic::error("syntax", keyword.span, format!("`{word}` declares nothing"))
                    .help("a declaration starts with `input`, `relation`, `question` or `test`")
                    .suggest(word, keywords.copied())
                    .into());
            }
        };
        for (index, (word, _)) in clauses.iter().enumerate() {
            let allowed =
                self.dialect.clauses.iter().filter(|(of, _)| *of == keyword.text).map(|(_, word)| *word);
            if !allowed.clone().any(|allowed| allowed == word.text)
                || clauses[..index].iter().any(|(earlier, _)| earlier.text == word.text)
            {
                let message = format!("`{}` does not belong in this `{}`", word.text, keyword.text);
                return Err(Diagnostic::error("syntax", word.span, message)
                    .suggest(&word.text, allowed)
                    .into());
            }
        }
        Ok(Relation {
            name: name.text.clone(),
            kind,
            keyword: keyword.text.clone(),
            clauses: clauses.iter().map(|(word, text)| (word.text.clone(), text.text.clone())).collect(),
            columns: columns(declaration, kind)?,
            is_built_in: name.span.file == PRELUDE,
            is_public: declaration.is_public,
            span: name.span,
            rules: Vec::new(),
            reads: Vec::new(),
        })
    }
}

fn columns(declaration: &Declaration, kind: Kind) -> Checked<Vec<Column>> {
    let bad = |name: &Name, message: String| Diagnostic::error("bad_declaration", name.span, message);
    let is_question = kind == Kind::Question;
    if is_question == declaration.answers.is_empty() {
        let message =
            if is_question { "a question must list its answers" } else { "only a question has answers" };
        let example = r#"write `question name(key: text) -> "yes" | "no".`"#;
        return Err(bad(&declaration.name, message.to_owned()).help(example).into());
    }
    if declaration.columns.len() > MAX_COLUMNS {
        let message = format!("a relation may have at most {MAX_COLUMNS} columns");
        return Err(Diagnostic::error("too_large", declaration.name.span, message).into());
    }
    let mut columns: Vec<Column> = Vec::new();
    for (name, written) in &declaration.columns {
        if columns.iter().any(|column| column.name == name.text) {
            return Err(bad(name, format!("there are two columns named `{}`", name.text)).into());
        }
        if is_question && ["answer", "by", "at"].contains(&name.text.as_str()) {
            return Err(bad(name, format!("a question's key cannot have a column named `{}`", name.text))
                .note("`answer`, `by` and `at` are the columns that `answered` adds")
                .into());
        }
        let ty = column_type(written)?;
        if is_question && ty == Type::Pattern {
            return Err(bad(name, "a question's key cannot be a pattern".to_owned())
                .note("answers come from a log, and no pattern may")
                .into());
        }
        columns.push(Column { name: name.text.clone(), ty });
    }
    if is_question {
        columns.push(Column { name: "answer".to_owned(), ty: one_of(&declaration.answers)? });
    }
    Ok(columns)
}

fn column_type(written: &ColumnType) -> Checked<Type> {
    match written {
        ColumnType::OneOf(options) => one_of(options),
        ColumnType::Named(name) => {
            let names = Type::NAMED.map(|(name, _)| name);
            Type::NAMED.into_iter().find(|(known, _)| *known == name.text).map(|(_, ty)| ty).ok_or_else(
                || {
                    Diagnostic::error("unknown_type", name.span, format!("there is no type `{}`", name.text))
                        .help(format!("the types are {}, or strings with `|` between them", listed(names)))
                        .suggest(&name.text, names)
                        .into()
                },
            )
        }
    }
}

fn one_of(options: &[Name]) -> Checked<Type> {
    let mut seen = hashbrown::HashSet::new();
    match options.iter().find(|option| !seen.insert(&option.text)) {
        Some(again) => {
            Err(Diagnostic::error("bad_declaration", again.span, format!("`{}` is listed twice", again.text))
                .into())
        }
        None => Ok(Type::OneOf(options.iter().map(|option| option.text.clone()).collect())),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::{Dialect, RuleText, check};

    const PACK: &str = r#"
        input table(x: text).
        question asked(x: text) -> "yes" | "no".
        pub relation derived(x: text).
        derived(X) :- table(X), asked(X, "yes")."#;

    /// The warnings, and whether the main file's `name` is its own.
    fn declaring(declaration: &str, name: &str) -> (Vec<&'static str>, bool) {
        let dialect = Dialect { packs: &[("std.pack", PACK)], ..Dialect::default() };
        let main = RuleText::new("main.dl", &format!("use std.pack. {declaration}"));
        let (program, warnings) =
            check(main, &dialect, &mut |_| Err(String::new()), &Default::default()).unwrap();
        let is_own = program.is_users(program.relations[program.find(name).unwrap()].span);
        (warnings.iter().map(|warning| warning.code).collect(), is_own)
    }

    #[test]
    fn a_table_or_a_question_that_is_declared_alike_is_the_packs() {
        assert_eq!(declaring("input table(x: text).", "table"), (vec![], false));
        assert_eq!(declaring(r#"question asked(x: text) -> "yes" | "no"."#, "asked"), (vec![], false));
    }

    #[test]
    fn any_other_declaration_hides_the_packs_with_a_warning() {
        let others =
            ["input NAME(y: text).", "relation NAME(x: text).", r#"question NAME(x: text) -> "a" | "b"."#];
        for name in ["table", "asked", "derived"] {
            for declaration in others.map(|other| other.replace("NAME", name)) {
                assert_eq!(declaring(&declaration, name), (vec!["shadows_pack"], true), "{declaration}");
            }
        }
    }
}
