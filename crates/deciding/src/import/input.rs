//! Opens an input, and cuts it into chunks of records that any thread can read.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::formats::holds_reply;
use super::mapping::Mapping;
use super::options::{Format, ReadOptions};
use crate::files::{
    Block, Blocks, Delimited, Fault, Json, Stream, column_name, metered, name_and_extension, open_stream,
    peek,
};

/// How much is looked at to tell a table from JSON, and how many bytes of rows make a chunk.
const HEAD_BYTES: usize = 4096;
const CHUNK_BYTES: usize = 1 << 18;

/// What tells a table that Langfuse exported.
const OBSERVATIONS: [&[&str]; 2] = [&["traceId", "type", "output"], &["trace_id", "type", "output"]];

/// Where events come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file.
    Path(PathBuf),
    /// Standard input. Its `path`s are relative to the working folder.
    Stdin,
    /// Events in memory.
    Text {
        /// What messages call them. Their `path`s are relative to this name's folder.
        name: String,
        /// What a file would hold.
        text: String,
    },
}

/// A record with its line, or why the line has none.
pub type Record<'a> = (u32, Result<Json<'a>, String>);

pub enum Chunk {
    Json(Block),
    Rows(Vec<Record<'static>>),
    /// Lines that might have been rows, each with what it was taken for.
    LeftOut(Vec<(u32, &'static str)>),
}

pub type Chunks<'a> = Box<dyn Iterator<Item = Result<Chunk, Fault>> + Send + 'a>;

impl Chunk {
    pub fn records(&mut self) -> Vec<Record<'_>> {
        match self {
            Self::Json(block) => block.objects(holds_reply).collect(),
            Self::Rows(rows) => std::mem::take(rows),
            Self::LeftOut(_) => Vec::new(),
        }
    }
}

impl Input {
    /// A file.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::Path(path.into())
    }

    /// Events in memory, which messages call `name`.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text { name: name.into(), text: text.into() }
    }

    #[doc(hidden)]
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "<stdin>".into(),
            Self::Text { name, .. } => name.clone(),
        }
    }

    /// Where its file really is, past any links.
    pub(crate) fn real_path(&self) -> Option<PathBuf> {
        if let Self::Path(path) = self { path.canonicalize().ok() } else { None }
    }

    pub(super) fn chunks<'a>(
        &'a self,
        options: &'a ReadOptions,
        mapping: &Mapping,
    ) -> Result<Chunks<'a>, Fault> {
        let (head, stream) = peek(self.open_text(options)?, HEAD_BYTES)?;
        let extension =
            name_and_extension(Path::new(&self.name())).map(|(_, extension)| extension).unwrap_or_default();
        let columns = if mapping.selection.has_rows_inside() { Vec::new() } else { mapping.rows.columns() };
        let is_json = matches!(head.trim_ascii_start().first(), None | Some(b'{' | b'['));
        let is_table = match options.format {
            None | Some(Format::Rows | Format::Langfuse) if ["csv", "tsv"].contains(&extension.as_str()) => {
                true
            }
            Some(Format::Rows) => !mapping.takes_bare_records && !is_json && !extension.contains("json"),
            None => !is_json && !extension.contains("json") && names_all(&head, &columns),
            Some(_) => false,
        };
        refuse_other_files(&head)?;
        if !is_table {
            let mut blocks = Blocks::new(stream);
            blocks.keeps_lists = mapping.takes_bare_records;
            return Ok(Box::new(blocks.map(|block| block.map(Chunk::Json))));
        }
        let headers: &[&[&str]] = if mapping.describes_rows {
            &[&columns]
        } else {
            &[&columns, OBSERVATIONS[0], OBSERVATIONS[1], &columns]
        };
        let mut table =
            Delimited::open(stream, headers, extension == "tsv").map_err(|fault| {
                match names_all(&head, &columns) {
                    false if !head.is_empty() => {
                        fault.with_advice("name your own columns under `[rows]` in a `--map`")
                    }
                    _ => fault,
                }
            })?;
        let header = header(&table)?;
        let next = move || {
            let (rows, left_out) =
                (rows(&mut table, &header).transpose(), std::mem::take(&mut table.left_out));
            (rows.is_some() || !left_out.is_empty())
                .then(|| std::iter::once(Ok(Chunk::LeftOut(left_out))).chain(rows))
        };
        Ok(Box::new(std::iter::from_fn(next).flatten()))
    }

    /// Its bytes as they are.
    #[doc(hidden)]
    pub fn open(&self) -> io::Result<Stream<'_>> {
        Ok(match self {
            Self::Path(path) => Box::new(File::open(path)?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Text { text, .. } => Box::new(text.as_bytes()),
        })
    }

    fn open_text<'a>(&'a self, options: &'a ReadOptions) -> Result<Stream<'a>, Fault> {
        let encoding = options.encoding.filter(|_| !matches!(self, Self::Text { .. }));
        let raw = metered(self.open()?, |count| {
            options.progress.iter().for_each(|progress| progress(count as u64));
            if options.interrupt.load(Ordering::Relaxed) {
                Err(io::Error::other("interrupted"))
            } else {
                Ok(())
            }
        });
        Ok(open_stream(raw, encoding)?)
    }
}

/// Whether a line of `head` could be a header with these columns.
fn names_all(head: &[u8], columns: &[&str]) -> bool {
    String::from_utf8_lossy(head).lines().filter(|line| !line.contains('{')).any(|line| {
        let names: Vec<_> = line.split([',', ';', '\t', '|', '\r']).map(column_name).collect();
        columns.iter().all(|column| names.contains(&column_name(column)))
    })
}

/// One message for a file that would otherwise be all bad lines.
fn refuse_other_files(head: &[u8]) -> Result<(), Fault> {
    match head {
        [b'P', b'K', 3, 4, ..] => {
            Err(Fault::whole("this is a zip archive or a workbook; unpack it, or save it as CSV"))
        }
        [b'P', b'A', b'R', b'1', ..] => {
            Err(Fault::whole("this is a Parquet file; save it as CSV or JSON Lines"))
        }
        [b'%', b'P', b'D', b'F', ..] => {
            Err(Fault::whole("this is a PDF, not a log; name a source with `--against` or `--sources`"))
        }
        [1..=127, 0, 1..=127, 0, ..] => {
            Err(Fault::whole("this looks like UTF-16; pass `--encoding utf-16le`"))
        }
        [0, 1..=127, 0, 1..=127, ..] => {
            Err(Fault::whole("this looks like UTF-16; pass `--encoding utf-16be`"))
        }
        _ => Ok(()),
    }
}

fn header(table: &Delimited) -> Result<Vec<String>, Fault> {
    let names: Vec<_> = table.header.iter().map(|cell| column_name(cell)).collect();
    let mut seen = hashbrown::HashSet::new();
    match names.iter().find(|&name| !name.is_empty() && !seen.insert(name.clone())) {
        Some(name) => Err(Fault::at(table.header_line, format!("there are two columns named `{name}`"))),
        None => Ok(names),
    }
}

/// A column without a name, such as a data frame's index, is left out.
fn rows(table: &mut Delimited, header: &[String]) -> Result<Option<Chunk>, Fault> {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    while bytes < CHUNK_BYTES
        && let Some(line) = table.next_row()?
    {
        let cells = header.iter().zip(table.cells()).filter(|(name, _)| !name.is_empty());
        let members: Vec<_> =
            cells.map(|(name, cell)| (name.clone().into(), Json::from(cell.to_owned()))).collect();
        bytes += 16 + header.iter().map(String::len).chain(table.cells().map(str::len)).sum::<usize>();
        rows.push((line, table.check_width().map(|()| Json::Object(members))));
    }
    Ok((!rows.is_empty()).then_some(Chunk::Rows(rows)))
}
