//! Reads a table, whether it is CSV, TSV or JSON: as batches of named columns, or row by row.

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use smallvec::SmallVec;

use super::delimited::{Delimited, column_name, is_column_name, position};
use super::fault::Fault;
use super::json::{Block, Blocks, Json};
use super::stream::{Stream, open_stream, peek};
use super::write::unmarked;
use crate::Error;

const HEAD_BYTES: usize = 4096;
const BATCH_ROWS: usize = 1 << 14;
const BATCH_BYTES: usize = 1 << 22;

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

pub enum Table<'a> {
    Objects(Blocks<'a>),
    Rows(Box<Delimited<'a>>),
}

pub type Batches<'a> = Box<dyn Iterator<Item = Result<TextRows, Fault>> + Send + 'a>;

impl<'a> Table<'a> {
    /// `-` is standard input. See [`Table::of`].
    pub fn open(
        path: &Path,
        headers: &[&[&str]],
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Fault> {
        let raw: Stream =
            if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        Self::of(open_stream(raw, encoding)?, headers, &name_and_extension(path).unwrap_or_default().1)
    }

    /// The cells of `columns` in a file. For the one column `json`, a `.json` file is a single cell.
    pub fn batches_of(
        path: &Path,
        columns: &'a [&'a str],
        encoding: Option<&'static Encoding>,
    ) -> Result<Batches<'a>, Fault> {
        if columns != ["json"] || path.extension().is_none_or(|extension| extension != "json") {
            return Self::open(path, &[columns], encoding)?.batches(columns);
        }
        let (text, mut batch) = (super::read_text(path)?, TextRows::default());
        batch.push(
            1,
            [Json::parse(&text).map_err(|cause| Fault::whole(cause.to_string()))?.to_string().as_str()],
        );
        Ok(Box::new(std::iter::once(Ok(batch))))
    }

    /// The content tells JSON from rows, whose header is the row with the first of `headers` that any has.
    pub fn of(text: Stream<'a>, headers: &[&[&str]], extension: &str) -> Result<Self, Fault> {
        let (head, text) = peek(text, HEAD_BYTES)?;
        Ok(match head.trim_ascii_start() {
            [] if !matches!(extension, "csv" | "tsv") || headers.iter().any(|header| header.is_empty()) => {
                Self::Objects(Blocks::new(text))
            }
            [b'{', ..] => Self::Objects(Blocks::new(text)),
            [b'[', rest @ ..]
                if extension.contains("json") || matches!(rest.trim_ascii_start(), [b'{' | b']', ..]) =>
            {
                Self::Objects(Blocks::new(text))
            }
            _ => Self::Rows(Delimited::open(text, headers, extension == "tsv")?.into()),
        })
    }

    /// The cells of `columns`, in their order. Any of them may be empty, so a title can pass for a row.
    pub fn batches(self, columns: &'a [&'a str]) -> Result<Batches<'a>, Fault> {
        let mut table = match self {
            Self::Objects(blocks) => return Ok(Box::new(blocks.map(|block| objects(&block?, columns)))),
            Self::Rows(table) => table,
        };
        table.doubt_titles()?;
        let positions = columns.iter().filter_map(|column| table.position(column).transpose());
        let positions: Vec<_> = positions.collect::<Result<_, _>>()?;
        Ok(Box::new(std::iter::from_fn(move || next_batch(&mut table, &positions).transpose())))
    }

    /// Calls `row` with each row's line, and the row as an object whose names are like `claim_id`.
    /// A cell loses the mark that kept a spreadsheet from taking it for a formula.
    pub fn each_row(self, mut row: impl FnMut(u32, &Json) -> Result<(), String>) -> Result<(), Fault> {
        match self {
            Self::Objects(blocks) => {
                for block in blocks {
                    for (line, object) in block?.objects(|_, _| false) {
                        let taken = object.and_then(|object| row(line, &with_column_names(object)));
                        taken.map_err(|cause| Fault::at(line, cause))?;
                    }
                }
            }
            Self::Rows(mut table) => {
                let names: Vec<String> = table.header.iter().map(|name| column_name(name)).collect();
                while let Some(line) = table.next_row()? {
                    let cells = table.cells().map(|cell| unmarked(cell).into());
                    let object = Json::object(names.iter().map(String::as_str).zip(cells));
                    let taken = table.check_width().and_then(|()| row(line, &object));
                    taken.map_err(|cause| Fault::at(line, cause))?;
                }
            }
        }
        Ok(())
    }
}

/// [`Table::each_row`] of a file.
pub fn read_rows(
    path: &Path,
    headers: &[&[&str]],
    encoding: Option<&'static Encoding>,
    row: impl FnMut(u32, &Json) -> Result<(), String>,
) -> Result<(), Error> {
    let read = Table::open(path, headers, encoding).and_then(|table| table.each_row(row));
    read.map_err(|fault| Error::input(fault.in_file(path.display())))
}

fn with_column_names(mut object: Json<'_>) -> Json<'_> {
    if let Json::Object(members) = &mut object {
        let odd = members.iter_mut().filter(|(name, _)| !is_column_name(name));
        odd.for_each(|(name, _)| *name = Cow::Owned(column_name(name)));
    }
    object
}

fn next_batch(table: &mut Delimited<'_>, positions: &[usize]) -> Result<Option<TextRows>, Fault> {
    let mut batch = TextRows::default();
    while batch.lines.len() < BATCH_ROWS
        && batch.text.len() < BATCH_BYTES
        && let Some(line) = table.next_row()?
    {
        table.check_width().map_err(|cause| Fault::at(line, cause))?;
        let (start, cells) = (batch.text.len(), positions.iter().map(|&at| table.cells.bytes(at)));
        batch.cells.extend(cells.map(|bytes| start + bytes.start..start + bytes.end));
        batch.text.push_str(table.cells.text());
        batch.lines.push(line);
    }
    batch.left_out = std::mem::take(&mut table.left_out);
    Ok((!batch.lines.is_empty() || !batch.left_out.is_empty()).then_some(batch))
}

fn objects(block: &Block, columns: &[&str]) -> Result<TextRows, Fault> {
    let mut batch = TextRows::default();
    for (line, object) in block.objects(|_, _| false) {
        let added = object.and_then(|object| batch.push_object(line, &object, columns));
        added.map_err(|cause| Fault::at(line, cause))?;
    }
    Ok(batch)
}

/// A batch of rows. One buffer holds all cells, so it is cheap to hand to a thread.
#[derive(Debug, Default)]
pub struct TextRows {
    /// By row.
    pub lines: Vec<u32>,
    /// Lines that might have been rows, each with what it was taken for.
    pub left_out: Vec<(u32, &'static str)>,
    text: String,
    /// Their bytes in it.
    cells: Vec<Range<usize>>,
}

impl TextRows {
    pub fn push<'a>(&mut self, line: u32, cells: impl IntoIterator<Item = &'a str>) {
        self.lines.push(line);
        for cell in cells {
            self.cells.push(self.text.len()..self.text.len() + cell.len());
            self.text.push_str(cell);
        }
    }

    pub fn push_object(&mut self, line: u32, object: &Json, columns: &[&str]) -> Result<(), String> {
        let needed = |column: &&str| cell(object, column)?.ok_or_else(|| format!("the row lacks `{column}`"));
        let cells: Result<SmallVec<[&str; 12]>, _> = columns.iter().map(needed).collect();
        cells.map(|cells| self.push(line, cells))
    }

    /// Cells are counted through all rows, one row after another.
    #[inline]
    pub fn cell(&self, number: usize) -> &str {
        &self.text[self.cells[number].clone()]
    }
}

/// The cell of a row that is an object. Null is empty.
pub fn cell<'a>(object: &'a Json, column: &str) -> Result<Option<&'a str>, String> {
    let members = object.members();
    let read = |at: usize| match &members[at].1 {
        Json::Null => Ok(""),
        value => value.scalar().ok_or_else(|| format!("`{column}` must be a text or a number")),
    };
    position(column, members.iter().map(|(name, _)| &**name))?.map(read).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: &[&str] = &["kind", "max_age"];

    fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let mut rows = Vec::new();
        let outcome = Table::open(&path, &[COLUMNS], None).and_then(|table| table.batches(COLUMNS)).and_then(
            |mut batches| {
                batches.try_for_each(|batch| {
                    let batch = batch?;
                    let cells: Vec<_> = (0..2 * batch.lines.len()).map(|at| batch.cell(at)).collect();
                    rows.extend(
                        batch
                            .lines
                            .iter()
                            .zip(cells.chunks(2))
                            .map(|(line, row)| format!("{line} {}", row.join("|"))),
                    );
                    Ok(())
                })
            },
        );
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
