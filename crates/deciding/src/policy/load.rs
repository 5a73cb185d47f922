//! Checks rules once, so that they can judge any number of logs.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use datalog::check::{Open, Program, Rejected, RuleText, SHADOWS_PACK, check};
use datalog::symbols::Symbols;
use datalog::syntax::{Diagnostic, RuleFiles};
use words::{describe, listed};

use super::dialect::{DIALECT, STANDARD_PACK};
use super::lint;
use super::proposals::{misshapen, name_the_shape};
use super::tables::Tables;
use crate::files::read_text;
use crate::{Error, Options};

/// The most errors that one message shows.
const MOST_ERRORS: usize = 50;
const MOST_FILE_BYTES: u64 = 16 << 20;

/// Checked rules, and the tables that they read.
#[derive(Clone, Debug)]
pub struct Policy {
    #[doc(hidden)]
    pub program: Arc<Program>,
    #[doc(hidden)]
    pub warnings: Vec<Diagnostic>,
    #[doc(hidden)]
    pub symbols: Symbols,
    #[doc(hidden)]
    pub tables: Tables,
    /// The main file, and then the file of each `use`, under the name that led to it.
    #[doc(hidden)]
    pub opened: Arc<[RuleText]>,
}

impl Policy {
    /// The name of the standard policy.
    pub const STANDARD: &str = STANDARD_PACK;

    /// The standard policy, `std.grounded`.
    pub fn standard() -> Result<Self, Error> {
        Self::load(STANDARD_PACK)
    }

    /// The rules in a file, or in a pack such as `std.cautious`.
    pub fn load(rules: impl AsRef<Path>) -> Result<Self, Error> {
        let path = rules.as_ref();
        let name = path.to_string_lossy();
        let unreadable = |cause: io::Error| {
            let packs = listed(DIALECT.packs.iter().map(|(pack, _)| pack));
            Error::input(match name.starts_with("std.") {
                true => format!("there is no pack `{name}`; the packs are {packs}"),
                false => format!("cannot read the rules `{name}`: {}", describe(&cause)),
            })
        };
        let pack = RuleText::of_pack(&name, &DIALECT);
        Self::checked(pack.map_or_else(|| read_rules(path).map_err(unreadable), Ok)?, &mut from_disk)
    }

    /// The rules in `text`. Messages call them `name`, and a `use` is relative to its folder.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        Self::checked(RuleText::new(name, text), &mut from_disk)
    }

    #[doc(hidden)]
    pub fn checked(main: RuleText, open: &mut Open) -> Result<Self, Error> {
        let (mut symbols, mut opened) = (Symbols::default(), vec![main.clone()]);
        let open = &mut |path: &Path| open(path).inspect(|text| opened.push(text.clone()));
        let (program, warnings) =
            check(main, &DIALECT, open, &symbols).map_err(|Rejected { files, diagnostics }| {
                let named: Vec<Diagnostic> =
                    diagnostics.into_iter().map(|error| name_the_shape(error, &files)).collect();
                rules_error(&named, &files)
            })?;
        let errors = [super::calls::errors(&program), misshapen(&program, &symbols)].concat();
        if !errors.is_empty() {
            return Err(rules_error(&errors, &program.files));
        }
        let warnings = lint::warnings(warnings, &program, &symbols);
        symbols.freeze();
        Ok(Self {
            tables: Tables::new(&program),
            program: Arc::new(program),
            warnings,
            symbols,
            opened: opened.into(),
        })
    }

    /// Adds the rows of a CSV, TSV or JSON Lines table that is named after an `input`, or of a folder of them.
    pub fn with_facts(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.with_encoded_facts(path, &Options::default())
    }

    /// [`with_facts`](Self::with_facts), for tables in the [encoding](Options::encoding) that `options` name.
    pub fn with_encoded_facts(self, path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let none = Tables::new(&self.program);
        self.with_file(path.as_ref(), &none, options)
    }

    /// Adds these tables or folders too, but only for the inputs that have no table yet.
    pub fn with_default_facts(self, paths: &[PathBuf], options: &Options) -> Result<Self, Error> {
        let given = self.tables.clone();
        paths.iter().try_fold(self, |policy, path| policy.with_file(path, &given, options))
    }

    fn with_file(mut self, path: &Path, winners: &Tables, options: &Options) -> Result<Self, Error> {
        self.tables.read(path, winners, options.read.encoding, &self.program, &mut self.symbols)?;
        lint::reconsider(&mut self.warnings, &self.program, &self.symbols, &self.tables);
        Ok(self)
    }

    /// What `check` warns of, each shown in its text.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.iter().map(|warning| warning.render(&self.program.files)).collect()
    }

    /// What every run should tell of: each declaration that keeps its rows from a pack, on one line.
    pub fn hidden_names(&self) -> Vec<String> {
        let hiding = self.warnings.iter().filter(|warning| warning.code == SHADOWS_PACK);
        let place = |warning: &Diagnostic| self.program.files.locate(warning.span);
        hiding.map(|it| format!("{}: {}, whose rules see none of its rows", place(it), it.message)).collect()
    }

    /// The [warnings](Self::warnings), each with its code and its place.
    pub fn diagnostics(&self) -> Vec<crate::Diagnostic> {
        self.warnings.iter().map(|warning| crate::Diagnostic::new(warning, &self.program.files)).collect()
    }
}

fn read_rules(path: &Path) -> io::Result<RuleText> {
    if path.metadata()?.len() > MOST_FILE_BYTES {
        return Err(io::Error::other(format!("a rule file may have at most {} MiB", MOST_FILE_BYTES >> 20)));
    }
    // A pipe has no canonical path.
    let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Ok(RuleText { identity, ..RuleText::new(&path.display().to_string(), &read_text(path)?) })
}

pub fn from_disk(path: &Path) -> Result<RuleText, String> {
    read_rules(path).map_err(|cause| describe(&cause))
}

pub fn rules_error(diagnostics: &[Diagnostic], files: &RuleFiles) -> Error {
    let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|diagnostic| diagnostic.is_error).collect();
    let shown = errors.iter().take(MOST_ERRORS).map(|error| crate::Diagnostic::new(error, files));
    Error::rules(shown.collect(), errors.len().saturating_sub(MOST_ERRORS))
}
