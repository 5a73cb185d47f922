//! Tables that come from memory, as rows.

use std::iter::once;

use serde::Serialize;
use words::{counted, listed};

use super::Policy;
use super::tables::input_named;
use crate::Error;
use crate::files::{Fault, Json, TextRows};

impl Policy {
    /// Adds a table to the input `name`. A row is a struct or a map by column name, a tuple, or the only cell.
    ///
    /// ```
    /// let policy = groundrules::Policy::standard()?
    ///     .with_table("permits", [("cv", "*"), ("chat", "city")])?
    ///     .with_table("single_valued", ["city"])?;
    ///
    /// let rows = policy.open(&[], &Default::default())?.query("permits")?;
    /// assert_eq!(Vec::from_iter(rows.certain()), [["chat", "city"], ["cv", "*"]]);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn with_table(
        self,
        name: &str,
        rows: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<Self, Error> {
        let rows: Result<Vec<String>, _> = rows.into_iter().map(|row| serde_json::to_string(&row)).collect();
        self.with_json_table(name, &rows.map_err(|cause| Error::input(format!("<{name}>: {cause}")))?)
    }

    /// [`with_table`](Self::with_table), for rows that are JSON already.
    pub fn with_json_table(mut self, name: &str, rows: &[String]) -> Result<Self, Error> {
        let file = format!("<{name}>");
        let id =
            input_named(name, &self.program).map_err(|cause| Error::input(format!("{file}: {cause}")))?;
        let relation = &self.program.relations[id];
        let columns: Vec<&str> = relation.column_names().collect();
        let located = |fault: Fault| Error::input(fault.in_file(&file));
        let mut batch = TextRows::default();
        for (line, row) in (1..).zip(rows) {
            let row =
                Json::parse(row).map_err(|cause| cause.to_string()).and_then(|row| named(row, &columns));
            let added = row.and_then(|row| batch.push_object(line, &row, &columns));
            added.map_err(|cause| located(Fault::at(line, cause)))?;
        }
        self.tables
            .add(id, &relation.columns, file.clone(), once(Ok(batch)), &mut self.symbols)
            .map_err(located)?;
        Ok(self)
    }
}

/// A row as an object by column name.
fn named<'a>(row: Json<'a>, columns: &[&'a str]) -> Result<Json<'a>, String> {
    let cells = match row {
        Json::Object(_) => return Ok(row),
        Json::List(cells) => cells,
        only => vec![only],
    };
    match cells.len() == columns.len() {
        true => Ok(Json::Object(columns.iter().map(|&column| column.into()).zip(cells).collect())),
        false => Err(format!(
            "the row has {}, but the columns are {}",
            counted(cells.len(), "cell"),
            listed(columns)
        )),
    }
}
