//! Evaluates once what rules derive from tables alone, so that a request costs the same with any size of table.

use std::sync::Arc;

use datalog::check::{Kind, Program, RelationId};
use datalog::engine::{Answer, Host, Limits, Model, Table};
use datalog::symbols::Symbols;
use datalog::value::Value;

use super::Policy;
use super::dialect::HEADS;
use super::tables::Tables;

/// A model that each log goes on from.
pub struct Ahead {
    pub model: Model,
    /// The policy's, with the texts that its rules computed.
    pub symbols: Symbols,
}

impl Policy {
    /// `None` where the work fails. It is then left to each log, which tells why.
    pub(crate) fn ahead(&self, limits: &Limits) -> Option<&Ahead> {
        let kept = &self.tables.memo.ahead;
        kept.get().or_else(|| self.evaluate_ahead(limits).map(|ahead| kept.get_or_init(|| ahead)))
    }

    fn evaluate_ahead(&self, limits: &Limits) -> Option<Ahead> {
        let Self { program, mut tables, mut symbols, .. } = self.clone();
        tables.add_defaults(&program, &mut symbols);
        // The memo will own this model, which must not own it in turn.
        tables.memo = Arc::default();
        let mut model = Model::new(program, Arc::new(symbols), Arc::new(tables), limits.clone());
        model.evaluate(&same_for_all(&self.program, false)).ok()?;
        let mut symbols = Arc::unwrap_or_clone(std::mem::take(&mut model.symbols));
        symbols.freeze();
        Some(Ahead { model, symbols })
    }
}

/// The relations that verdicts depend on, and that depend on no log, or at most on answers that all logs share.
pub fn same_for_all(program: &Program, share_answers: bool) -> Vec<RelationId> {
    let mut reads_log = vec![false; program.relations.len()];
    for stratum in &program.strata {
        let does = stratum.iter().map(|&id| &program.relations[id]).any(|relation| match relation.kind {
            Kind::Input => relation.is_built_in,
            Kind::Derived => relation.reads.iter().any(|&read| reads_log[read]),
            Kind::Question => relation.is_built_in || !share_answers,
            Kind::Answered(question) => program.relations[question].is_built_in || !share_answers,
        });
        stratum.iter().for_each(|&id| reads_log[id] = does);
    }
    let is_needed = program.needed_by(&HEADS);
    (0..reads_log.len()).filter(|&id| is_needed[id] && !reads_log[id]).collect()
}

impl Host for Tables {
    fn rows(&self, relation: RelationId, _: &Model) -> Option<Arc<Table>> {
        Tables::rows(self, relation)
    }

    fn prepare(&self, _: RelationId) {}

    fn answer(&self, _: RelationId, _: &[Value]) -> Answer {
        Err("unanswered")
    }
}
