//! Follows `use` from the main file, and parses each file and pack once.

use std::path::{Path, PathBuf};

use words::listed;

use super::Dialect;
use crate::syntax::ast::{File, Use};
use crate::syntax::{Diagnostic, RuleFile, RuleFiles, Span, parse_file};

const MAIN: usize = 1;
const MAX_FILES: usize = 1000;

/// Gives the file that a `use` names, or the cause for which it cannot be read.
pub type Open<'a> = dyn FnMut(&Path) -> Result<RuleText, String> + 'a;

/// A rule file before it is parsed.
#[derive(Clone, Debug)]
pub struct RuleText {
    pub file: RuleFile,
    /// Tells whether two `use` lines mean the same file.
    pub identity: PathBuf,
}

impl RuleText {
    pub fn new(name: &str, text: &str) -> Self {
        // A comment that ran past a lone CR would swallow the rules after it.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { file: RuleFile { name: name.to_owned(), text, is_built_in: false }, identity: name.into() }
    }

    pub fn of_pack(name: &str, dialect: &Dialect) -> Option<Self> {
        let (_, text) = dialect.packs.iter().find(|(pack, _)| *pack == name)?;
        Some(Self::built_in(name, text))
    }

    fn built_in(name: &str, text: &str) -> Self {
        let file_name = format!("{}.dl", name.replace('.', "/"));
        Self {
            file: RuleFile { name: file_name, text: text.to_owned(), is_built_in: true },
            identity: name.into(),
        }
    }
}

/// One parsed file, and the files that it names in `use`.
pub struct Unit {
    pub file: File,
    pub uses: Vec<(Span, usize)>,
}

/// `files` and `units` run in step. The prelude is first.
pub struct Loaded {
    pub files: RuleFiles,
    pub units: Vec<Unit>,
    pub main: usize,
}

pub fn load(main: RuleText, dialect: &Dialect, open: &mut Open, diagnostics: &mut Vec<Diagnostic>) -> Loaded {
    let mut found = vec![RuleText::built_in("std.builtins", dialect.prelude), main];
    let mut units = Vec::new();
    while let Some(next) = found.get(units.len()) {
        let (file, errors) = parse_file(units.len(), &next.file.text);
        diagnostics.extend(errors);
        let folder = Path::new(&next.file.name).parent().unwrap_or(Path::new("")).to_owned();
        let mut uses = Vec::new();
        for target in &file.uses {
            match text_of(target, &folder, dialect, open, found.len()) {
                Ok(used) => {
                    let known = found.iter().position(|other| other.identity == used.identity);
                    let (Use::Pack(name) | Use::File(name)) = target;
                    uses.push((name.span, known.unwrap_or(found.len())));
                    found.extend(known.is_none().then_some(used));
                }
                Err(error) => diagnostics.push(*error),
            }
        }
        units.push(Unit { file, uses });
    }
    Loaded { files: RuleFiles(found.into_iter().map(|found| found.file).collect()), units, main: MAIN }
}

fn text_of(
    target: &Use,
    folder: &Path,
    dialect: &Dialect,
    open: &mut Open,
    files_so_far: usize,
) -> super::Checked<RuleText> {
    match target {
        Use::Pack(name) => RuleText::of_pack(&name.text, dialect).ok_or_else(|| {
            let packs = dialect.packs.iter().map(|(pack, _)| *pack);
            Diagnostic::error("unknown_pack", name.span, format!("there is no pack `{}`", name.text))
                .help(format!("the packs are {}; a file's name goes in quotes", listed(packs.clone())))
                .suggest(&name.text, packs)
                .into()
        }),
        Use::File(name) if files_so_far > MAX_FILES => {
            let message = format!("a program may have at most {MAX_FILES} files");
            Err(Diagnostic::error("too_large", name.span, message).into())
        }
        Use::File(name) => {
            let path = folder.join(&name.text);
            open(&path).map_err(|cause| {
                let message = format!("cannot read `{}`: {cause}", path.display());
                Diagnostic::error("unreadable_file", name.span, message).into()
            })
        }
    }
}
