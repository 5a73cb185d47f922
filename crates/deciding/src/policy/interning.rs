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
    let cells = |share: usize| {
        let rows = (share * SHARE..length).take(SHARE);
        rows.flat_map(|row| of_texts.iter().map(move |column| row * width + column))
    };
    symbols.take_ownership();
    let look_up = |share: usize| {
        let texts = Vec::from_iter(cells(share).map(|cell| batch.cell(cell)));
        (symbols.look_up(&texts), texts)
    };
    let found: Vec<_> = (0..length.div_ceil(SHARE)).into_par_iter().map(look_up).collect();
    let mut values = vec![Value::default(); width * length];
    for (share, (lookups, texts)) in found.iter().enumerate() {
        let mut ids = symbols.complete(lookups, |at| texts[at]).into_iter();
        cells(share).for_each(|cell| values[cell] = ids.next().unwrap_or_default().into());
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
