//! What is known of claims beyond what a log says: which a rule made, and how unsure each is.

use datalog::check::{Relation, RelationId};
use datalog::engine::{Need, Table};
use datalog::symbols::{Sym, Symbols};
use datalog::value::Value;
use hashbrown::HashMap;

/// It is empty under rules that propose nothing.
#[derive(Clone, Default)]
pub struct Proposed {
    /// The relation and the row behind each claim that a rule made.
    pub rows: HashMap<Sym, (RelationId, usize)>,
    /// The claims that are only possible, with what would settle each.
    pub doubts: HashMap<Sym, Box<[Need]>>,
    /// Those of them that wait for a value, with the names of the columns and fields that lack one.
    pub blanks: HashMap<Sym, Vec<String>>,
}

impl Proposed {
    /// What a built-in relation says of a claim that is only possible is only possible too, and has a blank
    /// wherever the claim has.
    pub fn cast_doubt(&self, relation: &Relation, table: Table, symbols: &Symbols) -> Table {
        let is_of_claims = relation.name == "claim" || relation.column_names().next() == Some("claim");
        // The verdicts, which are computed from other relations, have taken doubt into account.
        if self.doubts.is_empty() || !is_of_claims || !relation.reads.is_empty() {
            return table;
        }
        let with_blanks = |row: &[Value]| -> Vec<Value> {
            let Some(blanks) = self.blanks.get(&row[0].symbol()) else { return row.to_vec() };
            let is_blank = |column: &str| {
                let is_field = relation.name == "claim_field" && column == "value";
                blanks
                    .iter()
                    .any(|name| name == if is_field { symbols.text(row[1].symbol()) } else { column })
            };
            let cells = relation.column_names().zip(row).skip(1);
            let cells = cells.map(|(column, &cell)| if is_blank(column) { Value::BLANK } else { cell });
            [row[0]].into_iter().chain(cells).collect()
        };
        let rows: Vec<Vec<Value>> = (0..table.len()).map(|row| with_blanks(table.row(row))).collect();
        let rows = rows.iter().map(|row| (row.as_slice(), !self.doubts.contains_key(&row[0].symbol())));
        Table::of_rows(relation.columns.len(), rows)
    }
}
