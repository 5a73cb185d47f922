//! The values of one column that holds no other, with the two levels by which Parquet records nesting.
//!
//! A value's definition level counts the optional or repeated fields above it that are there. Its
//! repetition level is the depth of the list that it continues, or 0 where it starts a row.

use bytes::Bytes;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

#[derive(Default)]
pub struct Leaf {
    /// All texts, one after another, and where each of them ends.
    texts: Vec<u8>,
    ends: Vec<usize>,
    numbers: Vec<i32>,
    truths: Vec<bool>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// The levels of the next value.
    depth: i16,
    repetition: i16,
}

impl Leaf {
    pub fn text(&mut self, text: impl AsRef<str>) {
        self.texts.extend_from_slice(text.as_ref().as_bytes());
        self.ends.push(self.texts.len());
        self.close_value();
    }

    /// An offset or a count within one source, whose size limit is far below the largest `int32`.
    pub fn number(&mut self, number: impl TryInto<i32>) {
        self.numbers.push(number.try_into().unwrap_or(i32::MAX));
        self.close_value();
    }

    pub fn truth(&mut self, truth: bool) {
        self.truths.push(truth);
        self.close_value();
    }

    /// A repeated field, or an optional one, which is a list of at most one item.
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        let before = self.definitions.len();
        self.depth += 1;
        for item in items {
            add(self, item);
            self.repetition = self.depth;
        }
        self.depth -= 1;
        if self.definitions.len() == before {
            self.close_value();
        }
        self.repetition = 0;
    }

    /// Adds the values of later rows.
    pub fn append(&mut self, other: &Self) {
        self.ends.extend(other.ends.iter().map(|end| self.texts.len() + end));
        self.texts.extend(&other.texts);
        self.numbers.extend(&other.numbers);
        self.truths.extend(&other.truths);
        self.definitions.extend(&other.definitions);
        self.repetitions.extend(&other.repetitions);
    }

    fn close_value(&mut self) {
        self.definitions.push(self.depth);
        self.repetitions.push(self.repetition);
    }

    /// The column's pages, ready to join a row group.
    pub fn encode(
        self,
        column: &ColumnDescPtr,
        properties: &WriterPropertiesPtr,
    ) -> Result<(Bytes, ColumnCloseResult)> {
        let mut pages = TrackedWrite::new(Vec::new());
        let mut writer = get_column_writer(
            column.clone(),
            properties.clone(),
            Box::new(SerializedPageWriter::new(&mut pages)),
        );
        let definitions = (column.max_def_level() > 0).then_some(&*self.definitions);
        let repetitions = (column.max_rep_level() > 0).then_some(&*self.repetitions);
        if let ColumnWriter::Int32ColumnWriter(writer) = &mut writer {
            writer.write_batch(&self.numbers, definitions, repetitions)?;
        } else if let ColumnWriter::BoolColumnWriter(writer) = &mut writer {
            writer.write_batch(&self.truths, definitions, repetitions)?;
        } else if let ColumnWriter::ByteArrayColumnWriter(writer) = &mut writer {
            let (all, starts) = (Bytes::from(self.texts), [0].iter().chain(&self.ends));
            let texts: Vec<ByteArray> =
                starts.zip(&self.ends).map(|(&start, &end)| all.slice(start..end).into()).collect();
            writer.write_batch(&texts, definitions, repetitions)?;
        }
        let closed = writer.close()?;
        Ok((pages.into_inner()?.into(), closed))
    }
}
