//! The rows that tables give to a program's inputs, and the line that each came from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use data_encoding::HEXLOWER;
use datalog::check::{Column, Kind, Program, RelationId, Term};
use datalog::engine::Table;
use datalog::symbols::Symbols;
use datalog::value::Value;
use encoding_rs::Encoding;
use evidence::Cues;
use hashbrown::HashMap;
use sha2::{Digest, Sha256};
use words::{describe, listed, nearest};

use super::ahead::Ahead;
use super::interning::load;
use super::standard::Standard;
use crate::Error;
use crate::files::{self, Fault, TextRows, table_name};
use crate::limits::TITLE_ROWS;

/// By relation: what tables gave it, if any was named after it.
#[derive(Clone, Debug)]
pub struct Tables {
    given: Vec<Option<Given>>,
    /// Whether `permits("*", "*")` stands in for a table that nobody gave.
    pub has_default_permits: bool,
    pub memo: Arc<Memo>,
    /// The lines that might have been rows, and were left out.
    pub warnings: Vec<String>,
}

/// What takes a pass over all rows. Clones share it, so that a policy pays for it once.
#[derive(Default)]
pub struct Memo {
    pub(super) ahead: OnceLock<Ahead>,
    sha256: OnceLock<String>,
    /// The spellings in `alias`, by property and by the meaning of their value.
    pub spellings: OnceLock<HashMap<(String, String), Vec<String>>>,
    /// Those that were last asked for.
    pub(super) names: Mutex<Option<Arc<super::names::Names>>>,
    /// Those that were last looked for.
    pub cues: Mutex<Option<Arc<PreparedCues>>>,
    /// For each table that names properties: those, by their spelling without case and marks.
    pub properties: OnceLock<Vec<BTreeMap<String, BTreeSet<String>>>>,
}

/// The rows of `cue_phrase`, ready to be looked for.
pub struct PreparedCues {
    /// What those rows say.
    pub key: String,
    pub cues: Cues,
    /// By phrase.
    pub rows: Vec<usize>,
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Memo").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
struct Given {
    rows: Arc<Table>,
    /// By row.
    lines: Arc<Vec<u32>>,
    /// Each file, with the first row that it gave.
    files: Vec<(usize, String)>,
}

impl Tables {
    pub fn new(program: &Program) -> Self {
        Self {
            given: vec![None; program.relations.len()],
            has_default_permits: false,
            memo: Arc::default(),
            warnings: Vec::new(),
        }
    }

    pub fn rows(&self, relation: RelationId) -> Option<Arc<Table>> {
        self.given[relation].as_ref().map(|given| Arc::clone(&given.rows))
    }

    /// The rows that tables and facts give to an input of a pack, sorted.
    pub fn texts<'s>(&self, input: Standard, program: &Program, symbols: &'s Symbols) -> Vec<Vec<&'s str>> {
        let Some(id) = input.find(program) else { return Vec::new() };
        let (table, text) = (self.rows(id), |cell: &Value| symbols.text(cell.symbol()));
        let given =
            table.iter().flat_map(|it| (0..it.len()).map(|row| it.row(row).iter().map(text).collect()));
        let constant = |term: &Term| if let Term::Const(value) = term { Some(text(value)) } else { None };
        let facts = program.relations[id].rules.iter().map(|&fact| &program.rules[fact].terms);
        let facts = facts.filter_map(|terms| terms.iter().map(constant).collect());
        let mut rows: Vec<Vec<&str>> = given.chain(facts).collect();
        rows.sort_unstable();
        rows
    }

    /// `FILE:LINE`, or `None` for the default permission.
    pub fn locate(&self, relation: RelationId, row: usize) -> Option<String> {
        let given = self.given[relation].as_ref()?;
        let (_, file) = given.files.iter().rfind(|(first_row, _)| *first_row <= row)?;
        Some(format!("{file}:{}", given.lines.get(row)?))
    }

    /// Reads a table, or each table in a folder, except those of the inputs that `winners` has tables for.
    pub fn read(
        &mut self,
        path: &Path,
        winners: &Self,
        encoding: Option<&'static Encoding>,
        program: &Program,
        symbols: &mut Symbols,
    ) -> Result<(), Error> {
        for file in table_files(path, program)? {
            let fault = |cause: String| Error::input(format!("{}: {cause}", file.display()));
            let name = table_name(&file)
                .ok_or_else(|| fault("a table is a `.csv`, `.tsv` or `.jsonl` file".into()))?;
            let relation = input_named(&name, program).map_err(fault)?;
            if winners.given[relation].is_some() {
                continue;
            }
            let columns = &program.relations[relation].columns;
            let names: Vec<&str> = program.relations[relation].column_names().collect();
            files::Table::batches_of(&file, &names, encoding)
                .and_then(|batches| self.add(relation, columns, file.display().to_string(), batches, symbols))
                .map_err(|fault| Error::input(fault.in_file(file.display())))?;
        }
        Ok(())
    }

    /// Adds the rows that `file` gives to an input.
    pub fn add(
        &mut self,
        relation: RelationId,
        columns: &[Column],
        file: String,
        batches: impl Iterator<Item = Result<TextRows, Fault>> + Send,
        symbols: &mut Symbols,
    ) -> Result<(), Fault> {
        let given = self.given[relation].get_or_insert_with(|| Given::new(columns.len()));
        given.files.push((given.rows.len(), file.clone()));
        let batches = batches.inspect(|batch| {
            let left_out = batch.iter().flat_map(|batch| &batch.left_out).take(TITLE_ROWS);
            self.warnings.extend(left_out.map(|(line, what)| format!("{file}:{line}: {what}")));
        });
        load(batches, columns, (Arc::make_mut(&mut given.rows), Arc::make_mut(&mut given.lines)), symbols)?;
        symbols.freeze();
        self.memo = Arc::default();
        Ok(())
    }

    /// Each file with its input, and its rows with their lines. One that gave none still shows that a table
    /// was given.
    pub fn by_file(&self) -> impl Iterator<Item = (RelationId, &str, impl Iterator<Item = (u32, &[Value])>)> {
        let given = self.given.iter().enumerate().filter_map(|(id, given)| Some((id, given.as_ref()?)));
        given.flat_map(|(relation, Given { rows, lines, files })| {
            let ends = files.iter().skip(1).map(|(first_row, _)| *first_row).chain([rows.len()]);
            files.iter().zip(ends).map(move |((start, file), end)| {
                (relation, file.as_str(), (*start..end).map(|at| (lines[at], rows.row(at))))
            })
        })
    }

    /// Packs on their own permit everything, so that a first run needs no table.
    pub fn add_defaults(&mut self, program: &Program, symbols: &mut Symbols) {
        let is_packs_alone = program.files.0.iter().all(|file| file.is_built_in);
        let is_unfilled =
            |&id: &RelationId| self.given[id].is_none() && program.relations[id].rules.is_empty();
        if let Some(permits) = Standard::Permits.find(program).filter(|id| is_packs_alone && is_unfilled(id))
        {
            let mut given = Given::new(2);
            Arc::make_mut(&mut given.rows).insert(&[symbols.intern("*").into(); 2]);
            self.given[permits] = Some(given);
            self.has_default_permits = true;
        }
    }

    /// Covers the rules and the tables' rows, whatever their order and their line endings.
    pub fn sha256_with(&self, program: &Program, symbols: &Symbols) -> String {
        self.memo.sha256.get_or_init(|| self.hash(program, symbols)).clone()
    }

    fn hash(&self, program: &Program, symbols: &Symbols) -> String {
        let digest = |parts: Vec<&str>| Sha256::digest(serde_json::Value::from(parts).to_string());
        // The prelude comes first. It only declares, and may gain columns.
        let mut digests: Vec<_> =
            program.files.0[1..].iter().map(|file| digest(file.text.lines().collect())).collect();
        for (relation, given) in program.relations.iter().zip(&self.given) {
            let Some(Given { rows, .. }) = given else { continue };
            digests.extend((0..rows.len()).map(|row| {
                let cells: Vec<_> = rows.row(row).iter().map(|value| value.plain(symbols)).collect();
                digest([relation.name.as_str()].into_iter().chain(cells.iter().map(AsRef::as_ref)).collect())
            }));
        }
        digests.sort_unstable();
        HEXLOWER.encode(&digests.iter().fold(Sha256::new(), Digest::chain_update).finalize())
    }
}

impl Given {
    fn new(arity: usize) -> Self {
        Self { rows: Arc::new(Table::new(arity)), lines: Arc::default(), files: Vec::new() }
    }
}

/// In a folder, a workbook, or a file in another format that is named after an input, must not pass unseen.
fn table_files(path: &Path, program: &Program) -> Result<Vec<PathBuf>, Error> {
    let unreadable =
        |cause: std::io::Error| Error::input(format!("{}: {}", path.display(), describe(&cause)));
    if !path.metadata().map_err(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(unreadable)?;
    let tables: Vec<String> =
        files.iter().filter_map(|file| Some(table_name(file)?.to_lowercase())).collect();
    let is_inputs_only_file = |file: &Path| {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_text_about_it =
            file.extension().is_some_and(|extension| extension == "dl" || extension == "md");
        !is_text_about_it && !tables.contains(&name) && input_named(&name, program).is_ok()
    };
    files.retain(|file| table_name(file).is_some() || is_unreadable_table(file) || is_inputs_only_file(file));
    files.sort();
    match files.is_empty() {
        true => Err(Error::input(format!(
            "{}: this folder has no `.csv`, `.tsv` or `.jsonl` table",
            path.display()
        ))),
        false => Ok(files),
    }
}

fn is_unreadable_table(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_table =
        [".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".csv.txt"].iter().any(|end| name.ends_with(end));
    let has_export = ["csv", "tsv"].iter().any(|extension| file.with_extension(extension).exists());
    is_table && !has_export && !name.starts_with(['.', '~'])
}

/// The input that a table of this name fills.
pub fn input_named(name: &str, program: &Program) -> Result<RelationId, String> {
    let is_open =
        |id: &RelationId| program.relations[*id].kind == Kind::Input && !program.relations[*id].is_built_in;
    let found = program.find(name).or_else(|| program.find(&name.to_lowercase()));
    found.filter(is_open).ok_or_else(|| {
        let mut inputs: Vec<&str> =
            program.names().filter(|name| program.find(name).filter(is_open).is_some()).collect();
        inputs.sort_unstable();
        let hint = match nearest(name, inputs.iter().copied()) {
            Some(input) => format!("did you mean `{input}`?"),
            None if inputs.is_empty() => "they declare none".to_owned(),
            None => format!("their inputs are {}", listed(inputs)),
        };
        format!("a table is named after its relation, and the rules have no `input {name}`; {hint}")
    })
}
