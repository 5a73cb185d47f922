//! The keys of `[rows]` that say which records count, and how many rows one of them holds.

use std::borrow::Cow;

use serde_json_path::JsonPath;

use super::path::{self, STRING_LEVELS, Tree, open_strings};
use super::{Mistake, Table};
use crate::files::Json;

#[derive(Default)]
pub struct Selection {
    /// Where a record has its rows.
    each: Option<JsonPath>,
    /// Picks the one element of a list, if it passes `where`.
    filter: Option<JsonPath>,
}

impl Selection {
    /// Takes its keys out of the table.
    pub(super) fn new(table: &mut Table) -> Result<Self, Mistake> {
        let mut take = |key: &str, to_path: fn(&str) -> String| {
            let written = table.remove(key)?;
            Some(
                path::parse(&to_path(written.get_ref()))
                    .map_err(|cause| Mistake(written.span().start, cause)),
            )
        };
        let filter = take("where", |test| format!("$[?{}]", with_rows_own_root(test))).transpose()?;
        Ok(Self { each: take("each", str::to_owned).transpose()?, filter })
    }

    pub fn has_rows_inside(&self) -> bool {
        self.each.is_some()
    }

    /// `None` where the record is itself the row.
    pub fn rows_in<'t, 'a>(&self, record: &'t Json<'a>) -> Option<Vec<Cow<'t, Json<'a>>>> {
        let found = Tree::new(record).find_through_strings(self.each.as_ref()?);
        let spread = |node: Cow<'t, Json<'a>>| match node.opened() {
            Cow::Borrowed(Json::Null) => Vec::new(),
            Cow::Borrowed(Json::Object(_)) => vec![node.clone()],
            other => other.one_or_many().iter().map(|row| Cow::Owned(row.owned())).collect(),
        };
        Some(found.into_iter().flat_map(spread).collect())
    }

    /// The test sees the JSON inside strings, or `!=` would hold of all that is in there.
    pub fn keeps(&self, row: &Json) -> bool {
        self.filter.as_ref().is_none_or(|filter| {
            let mut list = Json::List(vec![row.owned()]);
            (0..STRING_LEVELS).all(|_| open_strings(&mut list));
            !Tree::new(&list).find(filter).is_empty()
        })
    }
}

/// Everywhere else in `[rows]`, `$` is the row, which a filter calls `@`.
fn with_rows_own_root(test: &str) -> String {
    let (mut quote, mut is_escaped) = (None, false);
    let respell = |letter| {
        match (quote, letter) {
            (None, '$') => return '@',
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        letter
    };
    test.chars().map(respell).collect()
}
