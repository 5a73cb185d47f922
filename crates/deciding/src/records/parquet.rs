//! Records as a wide Parquet table. A column has the type that all of its values have, or else text.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::Record;
use super::columns::{Column, FIRST, LAST, columns};
use crate::files::Json;

/// A double gives back any number of this many digits.
const DOUBLE_DIGITS: usize = 15;

/// The values of a column, with Parquet's definition and repetition levels.
struct Chunk<'a> {
    field: Type,
    values: Vec<&'a str>,
    definitions: Vec<i16>,
    repetitions: Option<Vec<i16>>,
}

pub fn write(records: &[Record], out: &mut (dyn Write + Send)) -> io::Result<()> {
    write_table(records, &columns(records)?, out).map_err(io::Error::other)
}

fn write_table(records: &[Record], columns: &[Column], out: &mut (dyn Write + Send)) -> Result<()> {
    let first = FIRST.into_iter().enumerate().map(|(number, name)| {
        let values = records.iter().map(|it| [it.subject, it.request, it.outcome][number]).collect();
        let field = field(name, Physical::BYTE_ARRAY, Repetition::OPTIONAL)?;
        Ok(Chunk { field, values, definitions: vec![1; records.len()], repetitions: None })
    });
    let own = columns.iter().map(|column| of_values(column, records.len()));
    let last = LAST.into_iter().enumerate().map(|(number, name)| {
        of_lists(name, records.iter().map(|record| std::mem::take(&mut record.last_cells()[number])))
    });
    let chunks: Vec<Chunk> = first.chain(own).chain(last).collect::<Result<_>>()?;

    let fields = chunks.iter().map(|chunk| Arc::new(chunk.field.clone())).collect();
    let schema = Type::group_type_builder("record").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
    let mut file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))?;
    let mut group = file.next_row_group()?;
    for chunk in &chunks {
        let Some(mut column) = group.next_column()? else { break };
        chunk.write(column.untyped())?;
        column.close()?;
    }
    group.close()?;
    file.close().map(drop)
}

fn of_values(column: &Column, rows: usize) -> Result<Chunk<'_>> {
    let all =
        |fits: fn(&Json) -> bool| !column.cells.is_empty() && column.cells.iter().all(|(_, cell)| fits(cell));
    let physical = if all(|cell| matches!(cell, Json::Bool(_))) {
        Physical::BOOLEAN
    } else if all(|cell| matches!(cell, Json::Number(digits) if digits.parse::<i64>().is_ok())) {
        Physical::INT64
    } else if all(|cell| matches!(cell, Json::Number(digits) if fits_double(digits))) {
        Physical::DOUBLE
    } else {
        Physical::BYTE_ARRAY
    };
    let mut definitions = vec![0; rows];
    column.cells.iter().for_each(|&(row, _)| definitions[row] = 1);
    let values = column.cells.iter().map(|(_, cell)| cell.text()).collect();
    Ok(Chunk {
        field: field(&column.name, physical, Repetition::OPTIONAL)?,
        values,
        definitions,
        repetitions: None,
    })
}

fn fits_double(number: &str) -> bool {
    number.trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count() <= DOUBLE_DIGITS
}

fn of_lists<'a>(name: &str, lists: impl Iterator<Item = Vec<&'a str>>) -> Result<Chunk<'a>> {
    let element = field("element", Physical::BYTE_ARRAY, Repetition::REQUIRED)?;
    let repeated = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
    let repeated = repeated.with_fields(vec![element.into()]).build()?;
    let list = Type::group_type_builder(name).with_repetition(Repetition::REQUIRED);
    let field = list.with_logical_type(Some(LogicalType::List)).with_fields(vec![repeated.into()]).build()?;
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for list in lists {
        values.extend(&list);
        for number in 0..list.len().max(1) {
            definitions.push(i16::from(!list.is_empty()));
            repetitions.push(i16::from(number > 0));
        }
    }
    Ok(Chunk { field, values, definitions, repetitions: Some(repetitions) })
}

fn field(name: &str, physical: Physical, repetition: Repetition) -> Result<Type> {
    let logical = (physical == Physical::BYTE_ARRAY).then_some(LogicalType::String);
    Type::primitive_type_builder(name, physical)
        .with_repetition(repetition)
        .with_logical_type(logical)
        .build()
}

impl Chunk<'_> {
    fn write(&self, writer: &mut ColumnWriter) -> Result<usize> {
        let (definitions, repetitions) = (Some(&*self.definitions), self.repetitions.as_deref());
        match writer {
            ColumnWriter::BoolColumnWriter(writer) => {
                writer.write_batch(&self.parsed(), definitions, repetitions)
            }
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&self.parsed(), definitions, repetitions)
            }
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&self.parsed(), definitions, repetitions)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let texts: Vec<ByteArray> = self.values.iter().map(|&text| text.into()).collect();
                writer.write_batch(&texts, definitions, repetitions)
            }
            _ => Ok(0),
        }
    }

    /// The column's type was chosen so that each value reads as one.
    fn parsed<T: std::str::FromStr>(&self) -> Vec<T> {
        self.values.iter().filter_map(|value| value.parse().ok()).collect()
    }
}
