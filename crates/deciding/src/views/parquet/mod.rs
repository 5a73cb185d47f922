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

use crate::{Evaluation, Verdict};
use leaf::Leaf;
use schema::{LEAVES, SCHEMA};

/// Fixed, so that the bytes do not depend on the number of threads.
const ROWS_PER_GROUP: usize = 1 << 16;

/// Writes a row for each claim. Threads encode a column each.
pub fn write_parquet(evaluation: &Evaluation, out: &mut (dyn Write + Send)) -> io::Result<()> {
    write(evaluation, out).map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    })
}

fn write(evaluation: &Evaluation, out: &mut (dyn Write + Send)) -> Result<()> {
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
    let properties = Arc::new(properties.build());
    let mut file = SerializedFileWriter::new(out, Arc::new(parse_message_type(SCHEMA)?), properties.clone())?;
    let columns = file.schema_descr().columns().to_vec();
    let (verdict, count) = (evaluation.verdict_maker(), evaluation.claim_count());
    for start in (0..count).step_by(ROWS_PER_GROUP) {
        let verdicts: Vec<Verdict> =
            (start..count.min(start + ROWS_PER_GROUP)).into_par_iter().map(&verdict).collect();
        let chunks = columns.par_iter().zip(LEAVES).map(|(column, fill)| {
            let mut leaf = Leaf::default();
            verdicts.iter().for_each(|verdict| fill(&mut leaf, verdict));
            leaf.encode(column, &properties)
        });
        let mut group = file.next_row_group()?;
        for (bytes, closed) in chunks.collect::<Result<Vec<_>>>()? {
            group.append_column(&bytes, closed)?;
        }
        group.close()?;
    }
    file.close().map(drop)
}
