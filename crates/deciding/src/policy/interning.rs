//! Turns a table's cells into rows. All threads look up the texts of a batch, and one then adds those that are new,
//! so ids follow the file's order. Meanwhile another stores the batch before, and reads the next.

use datalog::check::{Column, Type};
use datalog::engine::{Rows, Table};
use datalog::symbols::Symbols;
use datalog::value::Value;
use rayon::prelude::*;

use crate::files::{Fault, TextRows};

/// The rows that one thread looks up at a time.
const SHARE: usize = 1024;

/// Adds rows to `table`, and the line of each new one to `lines`.
pub fn load(
    mut batches: impl Iterator<Item = Result<TextRows, Fault>> + Send,
    columns: &[Column],
    (table, lines): (&mut Table, &mut Vec<u32>),
    symbols: &mut Symbols,
) -> Result<(), Fault> {
    let mut store = |(rows, of_rows): &(Rows, Vec<u32>)| table.extend(rows, |nth| lines.push(of_rows[nth]));
    let (mut earlier, mut next) = ((Rows::new(columns.len()), Vec::new()), batches.next());
    while let Some(batch) = next.transpose()? {
        let store_and_read = || {
            store(&earlier);
            batches.next()
        };
        let rows;
        (rows, next) = rayon::join(|| interned(&batch, columns, symbols), store_and_read);
        earlier = (rows?, batch.lines);
    }
    store(&earlier);
    Ok(())
}

fn interned(batch: &TextRows, columns: &[Column], symbols: &mut Symbols) -> Result<Rows, Fault> {
    let (width, length) = (columns.len(), batch.lines.len());
    let is_text = |&at: &usize| columns[at].ty == Type::Text;
    let (of_texts, others): (Vec<usize>, Vec<usize>) = (0..width).partition(is_text);
    symbols.take_ownership();
    let look_up = |share: usize| {
        let mut texts = Vec::with_capacity(SHARE.min(length) * of_texts.len());
        for row in (share * SHARE..length).take(SHARE) {
            texts.extend(of_texts.iter().map(|column| batch.cell(row * width + column)));
        }
        (symbols.look_up(&texts), texts)
    };
    let found: Vec<_> = (0..length.div_ceil(SHARE)).into_par_iter().map(look_up).collect();
    let mut values = vec![Value::default(); width * length];
    for ((lookup, texts), share) in found.into_iter().zip(values.chunks_mut(SHARE * width.max(1))) {
        let ids = symbols.complete(lookup, &texts);
        for (row, ids) in share.chunks_mut(width).zip(ids.chunks(of_texts.len().max(1))) {
            of_texts.iter().zip(ids).for_each(|(&column, &id)| row[column] = id.into());
        }
    }
    for (row, &line) in batch.lines.iter().enumerate() {
        for &column in &others {
            let (Column { name, ty }, cell) = (&columns[column], row * width + column);
            let fault = |cause| Fault::at(line, format!("in the column `{name}`, {cause}"));
            values[cell] = ty.read(batch.cell(cell), symbols).map_err(fault)?;
        }
    }
    Ok(Rows::of(width, length, values))
}
