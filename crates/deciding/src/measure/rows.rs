//! Measurements as the tables that rules read.

use datalog::engine::{Rows, Table};
use datalog::value::Value;

const BATCH: usize = 1024;

pub fn table<const COLUMNS: usize>(rows: impl Iterator<Item = [impl Into<Value>; COLUMNS]>) -> Table {
    let mut table = Table::new(COLUMNS);
    table.reserve(rows.size_hint().0);
    let mut batch = Rows::new(COLUMNS);
    for row in rows {
        batch.push(row.map(Into::into));
        if batch.len() == BATCH {
            table.extend(&batch, drop);
            batch.clear();
        }
    }
    table.extend(&batch, drop);
    table
}
