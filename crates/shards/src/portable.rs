//! A whole policy as one text, for another process of the same version.

use std::iter::once;
use std::path::{Path, PathBuf};

use datalog::check::{RelationId, RuleText};
use datalog::syntax::RuleFile;
use deciding::files::TextRows;
use deciding::{Error, Policy};
use serde::{Deserialize, Serialize};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Packed {
    main: PackedFile,
    used: Vec<PackedFile>,
    tables: Vec<PackedTable>,
}

#[derive(Serialize, Deserialize)]
struct PackedFile {
    name: String,
    text: String,
    is_built_in: bool,
    identity: String,
}

/// What one file gave to an input: the line and the cells of each row.
#[derive(Serialize, Deserialize)]
struct PackedTable {
    relation: RelationId,
    file: String,
    rows: Vec<(u32, Vec<String>)>,
}

/// The text of every rule file and the rows of every table, after a line with the version.
pub fn pack(policy: &Policy) -> Result<String, Error> {
    let tables = policy.tables.by_file().map(|(relation, file, rows)| PackedTable {
        relation,
        file: file.to_owned(),
        rows: rows
            .map(|(line, row)| (line, row.iter().map(|cell| cell.plain(&policy.symbols).into()).collect()))
            .collect(),
    });
    let used = policy.opened[1..].iter().map(PackedFile::of).collect();
    let packed = Packed { main: PackedFile::of(&policy.opened[0]), used, tables: tables.collect() };
    Ok(format!("{VERSION}\n{}", serde_json::to_string(&packed).map_err(Error::input)?))
}

/// The policy that [`pack`] was given. No file is read.
pub fn unpack(packed: &str) -> Result<Policy, Error> {
    // Only their own version can serve the packs.
    let (version, packed) = packed.split_once('\n').unwrap_or_default();
    if version != VERSION {
        return Err(Error::input(format!(
            "version `{version}` pickled this policy, and this is `{VERSION}`"
        )));
    }
    let Packed { main, used, tables } = serde_json::from_str(packed).map_err(Error::input)?;
    let mut open = |path: &Path| {
        let file = used.iter().find(|file| file.name == path.to_string_lossy());
        file.map(PackedFile::text).ok_or_else(|| "it was not pickled with the policy".to_owned())
    };
    let mut policy = Policy::checked(main.text(), &mut open)?;
    for PackedTable { relation, file, rows } in tables {
        let columns = &policy.program.relations[relation].columns;
        let mut batch = TextRows::default();
        rows.iter().for_each(|(line, cells)| batch.push(*line, cells.iter().map(String::as_str)));
        let added = policy.tables.add(relation, columns, file.clone(), once(Ok(batch)), &mut policy.symbols);
        added.map_err(|fault| Error::input(fault.in_file(file)))?;
    }
    Ok(policy)
}

impl PackedFile {
    fn of(opened: &RuleText) -> Self {
        let RuleText { file: RuleFile { name, text, is_built_in }, identity } = opened.clone();
        Self { name, text, is_built_in, identity: identity.to_string_lossy().into_owned() }
    }

    fn text(&self) -> RuleText {
        let file =
            RuleFile { name: self.name.clone(), text: self.text.clone(), is_built_in: self.is_built_in };
        RuleText { file, identity: PathBuf::from(&self.identity) }
    }
}
