//! The calls that the rules want. Only `tools` makes them.

use datalog::check::{Relation, Type};
use datalog::value::Value;
use hashbrown::HashSet;

use super::Database;
use crate::Error;
use crate::files::Json;
use crate::policy::calls::calls;

/// The field of a request that names its call or question, and so tells that `run` made it.
pub const CALL: &str = "call";

/// The certain rows of each call, which has been evaluated, in an order that no input order changes.
pub fn wanted_calls(database: &Database) -> impl Iterator<Item = (&Relation, Json<'_>)> {
    let symbols = &database.model.symbols;
    calls(database.program()).into_iter().flat_map(move |call| {
        let (declared, table) = (&database.program().relations[call], database.model.table(call));
        let mut rows: Vec<&[Value]> = (0..table.certain_len()).map(|row| table.row(row)).collect();
        rows.sort_by(|a, b| Value::compare_rows(a, b, symbols));
        rows.into_iter().map(move |row| {
            let cells = declared.columns.iter().zip(row).map(|(column, value)| {
                let cell =
                    if matches!(column.ty, Type::Int | Type::Decimal) { Json::Number } else { Json::Text };
                (column.name.as_str(), cell(value.plain(symbols)))
            });
            (declared, Json::object(cells))
        })
    })
}

pub fn unmade_calls(database: &Database) -> Result<usize, Error> {
    let (mut database, calls) = (database.clone(), calls(database.program()));
    if calls.is_empty() {
        return Ok(0);
    }
    database.evaluate(&calls)?;
    let log = database.log();
    let made: HashSet<[&str; 2]> = log
        .requests
        .iter()
        .map(|request| [CALL, "args"].map(|name| log.field(&request.fields, name)))
        .collect();
    Ok(wanted_calls(&database).filter(|(call, row)| !made.contains(&[&*call.name, &*row.to_text()])).count())
}
