//! Reads the named columns of a CSV, TSV or JSON Lines table.

use std::fs::File;
use std::io;
use std::path::Path;

use encoding_rs::Encoding;
use smallvec::SmallVec;
use words::describe;

use super::delimited::{Delimited, column_name};
use super::encoding::Undecodable;
use super::json::{Block, Blocks, Json};
use super::stream::open_stream;
use super::text_rows::TextRows;

const BATCH_ROWS: usize = 1 << 14;

/// Why a file cannot be read. It displays as `FILE:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {}", fault.line.map(|line| format!(":{line}")).unwrap_or_default(), fault.cause)]
pub struct TableError {
    file: String,
    fault: Fault,
}

/// What is wrong with a file whose name is not known here.
#[derive(Debug)]
pub struct Fault {
    line: Option<u32>,
    cause: String,
}

impl Fault {
    pub fn at(line: u32, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn with_advice(self, advice: &str) -> Self {
        Self { cause: format!("{}; {advice}", self.cause), ..self }
    }

    pub fn in_file(self, file: impl std::fmt::Display) -> TableError {
        TableError { file: file.to_string(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let undecodable = error.get_ref().and_then(|cause| cause.downcast_ref::<Undecodable>());
        Self { line: undecodable.map(|it| it.line), cause: describe(&error) }
    }
}

/// `permits` for `permits.csv`, `permits.TSV` or `permits.jsonl.gz`; `None` for what is no table.
pub fn table_name(path: &Path) -> Option<String> {
    let (name, extension) = name_and_extension(path)?;
    let is_table = ["csv", "tsv", "jsonl", "ndjson", "json"].contains(&extension.as_str());
    // Hidden files and a spreadsheet's lock files lie beside the tables that people edit.
    (is_table && !name.starts_with(['.', '~'])).then(|| name.to_owned())
}

/// A file's name without its extension, and that extension in lower case. Compression is not counted.
pub fn name_and_extension(path: &Path) -> Option<(&str, String)> {
    let (name, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
    let is_packed = ["gz", "zst", "zstd"].contains(&extension.to_lowercase().as_str());
    let (name, extension) = if is_packed { name.rsplit_once('.')? } else { (name, extension) };
    Some((name, extension.to_lowercase()))
}

/// The rows in batches, with their cells in the order of `columns`. Other columns are ignored.
pub fn read_table<'a>(
    path: &Path,
    columns: &'a [&'a str],
    encoding: Option<&'static Encoding>,
) -> Result<Box<dyn Iterator<Item = Result<TextRows, Fault>> + Send + 'a>, Fault> {
    let stream = open_stream(Box::new(File::open(path)?), encoding)?;
    let extension = name_and_extension(path).unwrap_or_default().1;
    if ["jsonl", "ndjson", "json"].contains(&extension.as_str()) {
        return Ok(Box::new(Blocks::new(stream).map(|block| objects(&block?, columns))));
    }
    let mut table = Delimited::open(stream, columns, extension == "tsv")?;
    let positions = columns.iter().map(|column| position(column, table.header.iter().map(String::as_str)));
    let positions: Vec<_> =
        positions.collect::<Result<_, _>>().map_err(|cause| Fault::at(table.header_line, cause))?;
    Ok(Box::new(std::iter::from_fn(move || next_batch(&mut table, &positions).transpose())))
}

fn next_batch(table: &mut Delimited<'_>, positions: &[usize]) -> Result<Option<TextRows>, Fault> {
    let mut batch = TextRows::default();
    while batch.lines.len() < BATCH_ROWS
        && let Some(line) = table.next_row()?
    {
        table.check_width().map_err(|cause| Fault::at(line, cause))?;
        batch.push(line, positions.iter().map(|&at| table.cell(at)));
    }
    Ok((!batch.lines.is_empty()).then_some(batch))
}

fn objects(block: &Block, columns: &[&str]) -> Result<TextRows, Fault> {
    let mut batch = TextRows::default();
    for (line, object) in block.objects(|_, _| false) {
        let added = object.and_then(|object| batch.push_object(line, &object, columns));
        added.map_err(|cause| Fault::at(line, cause))?;
    }
    Ok(batch)
}

impl TextRows {
    pub fn push_object(&mut self, line: u32, object: &Json, columns: &[&str]) -> Result<(), String> {
        let cells: Result<SmallVec<[&str; 12]>, _> =
            columns.iter().map(|column| cell(object, column)).collect();
        cells.map(|cells| self.push(line, cells))
    }
}

/// The cell of a row that is an object.
fn cell<'a>(object: &'a Json, column: &str) -> Result<&'a str, String> {
    let members = object.members();
    match &members[position(column, members.iter().map(|(name, _)| &**name))?].1 {
        Json::Null => Ok(""),
        value => value.scalar().ok_or_else(|| format!("`{column}` must be a text or a number")),
    }
}

/// Where `column` is among `names`. Its exact spelling outranks any other.
fn position<'a>(column: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, String> {
    let is_exact = names.clone().any(|name| name == column);
    let fits = |name: &str| if is_exact { name == column } else { column_name(name) == column_name(column) };
    let mut found = names.enumerate().filter(|(_, name)| fits(name));
    match (found.next(), found.next()) {
        (Some((at, _)), None) => Ok(at),
        (Some(_), Some(_)) => Err(format!("there are two columns named `{column}`")),
        (None, _) => Err(format!("the row lacks `{column}`")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let mut rows = Vec::new();
        let outcome = read_table(&path, &["kind", "max_age"], None).and_then(|mut batches| {
            batches.try_for_each(|batch| {
                let batch = batch?;
                let cells: Vec<_> = batch.cells().collect();
                rows.extend(
                    batch
                        .lines
                        .iter()
                        .zip(cells.chunks(2))
                        .map(|(line, row)| format!("{line} {}", row.join("|"))),
                );
                Ok(())
            })
        });
        outcome.map(|()| rows).map_err(|fault| fault.in_file("").to_string())
    }

    #[test]
    fn rows_keep_their_lines_however_the_table_is_saved() {
        for (name, text, line) in [
            ("t.csv", "kind,max_age\nchat,7", 2),
            ("t.csv", "\u{feff}Max Age;note;KIND\r\n\r\n;;\r\n7;\"a;b\";chat\r\n", 4),
            ("t.csv", "Ages, by kind\n\nkind, max_age,\n\n chat, \"7\",\n", 5),
            ("t.csv", "kind,max_age\rchat,7\r", 2),
            ("t.csv", "kind,max_age,note\r\nchat,7,\"two\r\nlines\"", 2),
            ("t.tsv", "kind\tmax_age\nchat\t7\n", 2),
            ("t.jsonl", "\n{\"max_age\": 7, \"Kind\": \"chat\", \"note\": NaN}\n", 2),
        ] {
            assert_eq!(read(name, text), Ok(vec![format!("{line} chat|7")]), "{text:?}");
        }
    }

    #[test]
    fn what_the_csv_crate_writes_with_tabs_reads_back() {
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        for row in [["kind", "max_age"], [" a\tb ", "\"c\"\nd"], ["", "x"]] {
            writer.write_record(row).unwrap();
        }
        assert_eq!(read("t.tsv", writer.into_inner().unwrap()).unwrap(), ["2  a\tb |\"c\"\nd", "4 |x"]);
    }

    #[test]
    fn a_fault_names_its_line_and_cause() {
        for (bytes, message) in [
            (&b"kind,max_age\na,1\nb\n"[..], ":3: the row has 1 cell, but the header has 2"),
            (b"kind,max_age\na,1,5\n", ":2: the row has 3 cells, but the header has 2"),
            (b"kind,max_age\na,\"1\nb,2\n", ":2: a quote in this row is never closed"),
            (b"kind,age\na,1\n", ":1: the header lacks `max_age`; it has `kind`, `age`"),
            (b"kind,max_age,kind\n", ":1: there are two columns named `kind`"),
            (b"kind,max_age\ncaf\xe9,1\n", ":2: the text is not UTF-8"),
            (b"", ": the table is empty"),
        ] {
            let error = read("t.csv", bytes).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_table_is_named_after_its_file() {
        for file in ["facts/permits.csv", "permits.TSV", "permits.jsonl.gz"] {
            assert_eq!(table_name(Path::new(file)).as_deref(), Some("permits"));
        }
        for file in ["README.md", "permits.gz", "permits", "._permits.csv"] {
            assert_eq!(table_name(Path::new(file)), None);
        }
    }
}
