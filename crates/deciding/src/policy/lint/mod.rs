//! Warns of policies that accept more than their authors think. What holds for any Datalog is in `check`.

mod absent;
mod acceptance;
mod always_fires;
mod fails_open;
mod trace;
mod unread;

use datalog::check::{self, Atom, Program, Term};
use datalog::symbols::Symbols;
use datalog::syntax::Diagnostic;

use super::dialect::HEADS;
use super::tables::Tables;

/// The built-in relations that have one row for each id.
const KEYED: [&str; 4] = ["claim", "request", "receipt", "verdict"];

/// The checker's warnings and those of the lints, in the order of the text, less those that a comment allows.
pub fn warnings(mut warnings: Vec<Diagnostic>, program: &Program, symbols: &Symbols) -> Vec<Diagnostic> {
    if program.files.0.iter().all(|file| file.is_built_in) {
        return warnings;
    }
    let keyed: Vec<_> = KEYED.iter().filter_map(|name| program.find_built_in(name)).collect();
    warnings.extend(check::lint(program, symbols, &keyed));
    if HEADS.iter().any(|&head| !program.relations[head].rules.is_empty()) {
        let rules = Rules { program, symbols };
        let unchecked = acceptance::lint(rules);
        warnings
            .extend(absent::lint(rules).filter(|one| unchecked.iter().all(|other| other.span != one.span)));
        warnings.extend(unchecked);
        warnings.extend(always_fires::lint(rules));
        warnings.extend(unread::lint(program));
        warnings.extend(fails_open::lint(rules, &Tables::new(program)));
    }
    warnings.retain(|warning| !program.allows(warning));
    warnings.sort_by_key(|warning| (warning.span, warning.code));
    // A rule with alternatives is linted once for each.
    warnings.dedup_by_key(|warning| (warning.span, warning.code));
    warnings
}

/// Takes back the warnings that a `value_type` table answers.
pub fn reconsider(warnings: &mut Vec<Diagnostic>, program: &Program, symbols: &Symbols, tables: &Tables) {
    if warnings.iter().any(|warning| warning.code == fails_open::CODE) {
        let standing = fails_open::lint(Rules { program, symbols }, tables);
        warnings.retain(|warning| warning.code != fails_open::CODE || standing.contains(warning));
    }
}

#[derive(Clone, Copy)]
struct Rules<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
}

impl<'a> Rules<'a> {
    /// The name of the built-in relation that an atom reads, or nothing.
    fn built_in(self, atom: &Atom) -> &'a str {
        let relation = &self.program.relations[atom.relation];
        if relation.is_built_in { &relation.name } else { "" }
    }

    fn column(self, atom: &Atom, name: &str) -> Term {
        let position = self.program.relations[atom.relation].column_names().position(|column| column == name);
        position.map_or(Term::Any, |position| atom.terms[position])
    }

    fn text(self, term: Term) -> Option<String> {
        if let Term::Const(value) = term { Some(value.plain(self.symbols).into_owned()) } else { None }
    }
}
