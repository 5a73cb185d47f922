//! The names that a policy's tables give to fields, prepared once for all logs.

use std::sync::{Arc, PoisonError, RwLock};

use datalog::check::Program;
use datalog::symbols::Symbols;
use fields::{Field, Told, Vocabulary};
use hashbrown::HashMap;

use super::Standard;
use super::tables::Tables;

/// A model may invent keys without end.
const MOST_KEPT: usize = 20_000;

#[derive(Default)]
pub struct Names {
    pub vocabulary: Vocabulary,
    confirmed: Vec<[String; 2]>,
    fields: RwLock<HashMap<String, Arc<Field>>>,
}

impl Names {
    /// `confirmed` are more rows of `label`.
    pub fn of(
        tables: &Tables,
        program: &Program,
        symbols: &Symbols,
        confirmed: Vec<[String; 2]>,
    ) -> Arc<Self> {
        let mut kept = tables.memo.names.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|kept| kept.confirmed != confirmed);
        Arc::clone(kept.get_or_insert_with(|| Arc::new(Self::new(tables, program, symbols, confirmed))))
    }

    fn new(tables: &Tables, program: &Program, symbols: &Symbols, confirmed: Vec<[String; 2]>) -> Self {
        let rows = |table: Standard| tables.texts(table, program, symbols);
        let more = confirmed.iter().map(|[property, words]| vec![&**property, words]);
        let tables = fields::Tables {
            word_kind: rows(Standard::WordKind),
            same_word: rows(Standard::SameWord),
            common_field: rows(Standard::CommonField),
            label: rows(Standard::Label).into_iter().chain(more).collect(),
            description: rows(Standard::Description),
        };
        Self { vocabulary: Vocabulary::new(&tables), confirmed, ..Self::default() }
    }

    /// As [`Vocabulary::field`], for one with this title and this description.
    pub fn field(
        &self,
        names: &[&str],
        to_list: Option<usize>,
        [title, description]: [&str; 2],
    ) -> Arc<Field> {
        let depth = "[".repeat(to_list.map_or(0, |length| length + 1));
        let key = [&[&*depth, title, description], names].concat().join("\0");
        if let Some(field) = self.fields.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Arc::clone(field);
        }
        let told = [(Told::Name, title), (Told::Description, description)];
        let field = Arc::new(self.vocabulary.field(names, to_list, &told));
        let mut fields = self.fields.write().unwrap_or_else(PoisonError::into_inner);
        if fields.len() < MOST_KEPT {
            fields.insert(key, Arc::clone(&field));
        }
        field
    }
}
