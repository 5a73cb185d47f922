//! Turns a table's cells into rows. One thread interns a batch, while another stores the batch before and
//! reads the next.

use datalog::check::{Column, Type};
use datalog::engine::{Rows, Table};
use datalog::symbols::Symbols;
use datalog::value::Value;

use crate::files::{Fault, TextRows};

/// Rows whose texts are interned together. What they touch fits in the cache.
const BLOCK: usize = 64;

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
    let (mut rows, mut cells) = (Rows::new(columns.len()), batch.cells());
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for block in batch.lines.chunks(BLOCK) {
        for &line in block {
            for (column, cell) in columns.iter().zip(&mut cells) {
                let fault = |cause| Fault::at(line, format!("in the column `{}`, {cause}", column.name));
                match column.ty {
                    Type::Text => texts.push(cell),
                    _ => others.push(column.ty.read(cell, symbols).map_err(fault)?),
                }
            }
        }
        let (mut ids, mut values) = (symbols.intern_all(&texts).into_iter(), others.drain(..));
        for _ in block {
            let value = |column: &Column| match column.ty {
                Type::Text => ids.next().map(Value::from),
                _ => values.next(),
            };
            rows.push(columns.iter().map(value).map(Option::unwrap_or_default));
        }
        texts.clear();
    }
    Ok(rows)
}
