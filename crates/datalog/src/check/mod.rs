//! Turns parsed rule files into a [`Program`] that is safe to run, one pass to a file:
//! `load`, `declare`, `ways`, `lower`, `safety`, `typing`, `strata`. It knows nothing of claims or models.

mod binding;
mod broken;
mod builtins;
mod declare;
mod lint;
mod load;
mod lower;
mod program;
mod safety;
mod strata;
mod types;
mod typing;
mod ways;

pub use binding::bind_all;
pub use builtins::{Function, Predicate, Test, TextFunction};
pub use declare::SHADOWS_PACK;
pub use lint::lint;
pub use load::{Open, RuleText};
pub use lower::ground_atom;
pub use program::*;
pub use safety::check as check_safety;
pub use types::Type;

use crate::symbols::Symbols;
use crate::syntax::{Diagnostic, RuleFiles, Span};
use broken::Broken;

/// What the host adds to the language.
#[derive(Default)]
pub struct Dialect {
    /// Declares the built-in relations, which every file sees.
    pub prelude: &'static str,
    /// The built-in names that no file may declare again.
    pub reserved: &'static [&'static str],
    /// Built-in inputs that the host computes from other built-in relations.
    pub computed: &'static [(&'static str, &'static [&'static str])],
    /// The name and text of each pack that `use` can name.
    pub packs: &'static [(&'static str, &'static str)],
    /// More functions.
    pub functions: &'static [TextFunction],
    /// More words that declare a derived relation.
    pub keywords: &'static [&'static str],
    /// The clauses that a declaration may end with: its keyword, and the clause's word.
    pub clauses: &'static [(&'static str, &'static str)],
}

/// Rule files with at least one error.
#[derive(Debug)]
pub struct Rejected {
    pub files: RuleFiles,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks `main` and all that it uses. Gives the program and its warnings.
pub fn check(
    main: RuleText,
    dialect: &Dialect,
    open: &mut Open,
    symbols: &Symbols,
) -> Result<(Program, Vec<Diagnostic>), Rejected> {
    let mut diagnostics = Vec::new();
    let loaded = load::load(main, dialect, open, &mut diagnostics);
    let (relations, scopes) = declare::declare(&loaded, dialect, &mut diagnostics);
    let (names, broken) = (scopes[loaded.main].clone(), Broken::find(&loaded, &diagnostics));
    let mut program = Program {
        files: loaded.files,
        relations,
        rules: Vec::new(),
        strata: Vec::new(),
        stratum_numbers: Vec::new(),
        names,
        functions: dialect.functions,
    };
    for (unit, scope) in loaded.units.iter().zip(&scopes) {
        for written in &unit.file.rules {
            let check_way = |way: ways::Way| {
                typing::check(
                    safety::check(lower::rule(written, way, &program, scope, symbols)?)?,
                    &program,
                    symbols,
                )
            };
            match ways::ways(&written.body)
                .and_then(|ways| ways.into_iter().map(check_way).collect::<Checked<Vec<_>>>())
            {
                Ok(rules) => program.rules.extend(rules),
                Err(error) if broken.may_explain(&error, written.span, &program.files) => {}
                Err(error) => diagnostics.push(*error),
            }
        }
    }
    strata::stratify(&mut program, &mut diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    if has_errors(&diagnostics) {
        return Err(Rejected { files: program.files, diagnostics });
    }
    Ok((program, diagnostics))
}

/// What a file can name, as far as that can be told whatever errors it has.
pub struct Names {
    pub files: RuleFiles,
    /// In the order of their names.
    pub relations: Vec<Relation>,
    /// What each of its `use` lines names, and which of `files` that is.
    pub uses: Vec<(Span, usize)>,
}

pub fn names(main: RuleText, dialect: &Dialect, open: &mut Open) -> Names {
    let mut loaded = load::load(main, dialect, open, &mut Vec::new());
    let (all, scopes) = declare::declare(&loaded, dialect, &mut Vec::new());
    let mut relations: Vec<Relation> = scopes[loaded.main].values().map(|&id| all[id].clone()).collect();
    relations.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Names { files: loaded.files, relations, uses: loaded.units.swap_remove(loaded.main).uses }
}

/// The result of a pass over one rule, which stops at that rule's first error.
type Checked<T> = Result<T, Box<Diagnostic>>;

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.is_error)
}
