//! Verdicts as typed columns, in Parquet. Arrow tables and Spark's rows are read from the same bytes, so
//! all three have one `schema`.

mod leaf;
mod schema;

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use rayon::prelude::*;

use crate::Verdict;
use leaf::Leaf;
use schema::{LEAVES, SCHEMA};

/// Fixed, so that the bytes do not depend on the number of threads.
const ROWS_PER_GROUP: usize = 1 << 16;

/// Some rows, column by column.
pub struct Columns {
    rows: usize,
    leaves: Vec<Leaf>,
}

pub struct ParquetFile<'a> {
    file: SerializedFileWriter<&'a mut (dyn Write + Send)>,
    /// The rows of the next group.
    waiting: Vec<Columns>,
    waiting_rows: usize,
}

impl Columns {
    pub fn of<'a>(verdicts: impl ExactSizeIterator<Item = Verdict<'a>>) -> Self {
        let mut columns =
            Self { rows: verdicts.len(), leaves: LEAVES.iter().map(|_| Leaf::default()).collect() };
        for verdict in verdicts {
            columns.leaves.iter_mut().zip(LEAVES).for_each(|(leaf, fill)| fill(leaf, &verdict));
        }
        columns
    }
}

impl<'a> ParquetFile<'a> {
    pub fn new(out: &'a mut (dyn Write + Send)) -> io::Result<Self> {
        let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
        let file = parse_message_type(SCHEMA).and_then(|schema| {
            SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
        });
        Ok(Self { file: file.map_err(io_error)?, waiting: Vec::new(), waiting_rows: 0 })
    }

    pub fn add(&mut self, columns: Columns) -> io::Result<()> {
        self.waiting_rows += columns.rows;
        self.waiting.push(columns);
        if self.waiting_rows < ROWS_PER_GROUP { Ok(()) } else { self.write_group().map_err(io_error) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let rest = if self.waiting_rows == 0 { Ok(()) } else { self.write_group() };
        rest.and_then(|()| self.file.close()).map(drop).map_err(io_error)
    }

    /// Threads encode a column each.
    fn write_group(&mut self) -> Result<()> {
        let (runs, properties) = (std::mem::take(&mut self.waiting), self.file.properties());
        let chunks = self.file.schema_descr().columns().par_iter().enumerate().map(|(number, column)| {
            let mut leaf = Leaf::default();
            runs.iter().for_each(|run| leaf.append(&run.leaves[number]));
            leaf.encode(column, properties)
        });
        let chunks = chunks.collect::<Result<Vec<_>>>()?;
        let mut group = self.file.next_row_group()?;
        chunks.into_iter().try_for_each(|(bytes, closed)| group.append_column(&bytes, closed))?;
        self.waiting_rows = 0;
        group.close().map(drop)
    }
}

fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}
