//! Values that are not known yet.
//!
//! A sum with a term that is only possible has no one value, so the row that it leads to has a *blank* there.
//! Such a row is only possible, and its blank may turn out to be anything: it fits every constant, it gives
//! no variable a value, and each condition that needs that value is possible too. So whatever the answers,
//! no row appears that was not foreseen, and none that was certain goes away.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::compute::Fault;
use super::join::{At, Flow, Join, Match, Sink};
use super::plan::{Mode, Read, value_of};
use super::planner;
use super::prover::{Pattern, Prover, Search, all_variables, bind_head, fill};
use super::table::Table;
use crate::check::{Condition, RelationId, Term};
use crate::value::Value;

/// Unlike other faults, it stops no run: a head that needs the value gets a blank.
pub const NO_VALUE_YET: Fault = "an aggregate over rows that are only possible";

/// For one way to a row. Through a recursion, there may be no end to them.
const MOST_FILLINGS: usize = 100;

/// The columns in which a row is blank, one bit for each.
pub type Blanks = u64;

pub fn blanks_of(row: &[Value]) -> Blanks {
    row.iter().enumerate().map(|(column, &value)| Blanks::from(value == Value::BLANK) << column).sum()
}

impl Table {
    /// The rows that have the given values, the surest first, and then those that may turn out to have them.
    pub fn matching(&self, pattern: &[Option<Value>]) -> impl Iterator<Item = usize> + use<'_> {
        let pattern = pattern.to_vec();
        let shapes = [0].into_iter().chain(self.blanks.iter().copied());
        shapes.flat_map(move |blanks| self.matching_with(blanks, &pattern))
    }

    /// The oldest row that may have the given values. None is surer, and none was derived from another such row.
    pub fn oldest(&self, pattern: &[Option<Value>]) -> Option<usize> {
        if self.has_blanks() { self.matching(pattern).min() } else { self.matching(pattern).next() }
    }

    /// The rows that are blank in just these columns, and fit `pattern` in the others.
    fn matching_with(
        &self,
        blanks: Blanks,
        pattern: &[Option<Value>],
    ) -> impl Iterator<Item = usize> + use<'_> {
        let cell = |column: usize| {
            Some((column, (blanks >> column & 1 == 1).then_some(Value::BLANK).or(pattern[column])?))
        };
        let (columns, key): (Vec<usize>, Vec<Value>) = (0..pattern.len()).filter_map(cell).unzip();
        self.rows_with(self.index_on(&columns), &key).filter(move |&row| blanks_of(self.row(row)) == blanks)
    }
}

impl Join<'_> {
    /// Reads a table in which some rows have blanks.
    #[cold]
    pub(super) fn read_among_blanks(
        &mut self,
        read: &Read,
        rows: Range<usize>,
        at: At,
        sink: &mut impl Sink,
    ) -> Flow {
        let (table, step) = (self.model.table(read.relation), at.step());
        let Condition::Row(atom) = &step.literal.condition else { return Flow::Next };
        let known = |&term: &Term| term.is_known(&step.bound_before).then(|| value_of(term, &self.registers));
        let pattern: Pattern = atom.terms.iter().map(known).collect();
        if read.mode == Mode::Absent {
            return match table.matching(&pattern).next() {
                Some(row) if table.is_certain(row) => Flow::Next,
                found => self.proceed(at, found.is_none(), sink),
            };
        }
        let with = |blanks: Blanks| table.matching_with(blanks, &pattern).filter(|row| rows.contains(row));
        let whole = with(0).map(|row| (table.row(row), table.is_certain(row)));
        let mut flow = self.meet(whole, (&read.unify, read.mode), at, sink);
        for row in table.blanks.iter().copied().flat_map(with) {
            if flow != Flow::Next {
                break;
            }
            self.steps += 1;
            if let Some(is_bound) = self.bind_known_cells(&atom.terms, table.row(row), &step.bound_before) {
                flow = self.go_on_with(&is_bound, NO_VALUE_YET, at, sink);
            }
        }
        flow
    }

    /// Which variables have a value after this row; `None` if one that stands twice would get two.
    fn bind_known_cells(&mut self, terms: &[Term], row: &[Value], is_bound: &[bool]) -> Option<Vec<bool>> {
        let mut is_bound = is_bound.to_vec();
        for (term, &cell) in terms.iter().zip(row).filter(|&(_, &cell)| cell != Value::BLANK) {
            let Some(variable) = term.variable() else { continue };
            if std::mem::replace(&mut is_bound[variable], true) && self.registers[variable] != cell {
                return None;
            }
            self.registers[variable] = cell;
        }
        Some(is_bound)
    }
}

impl Prover<'_> {
    /// At most how many rows one that has blanks may turn out to be: one for each way to compute them.
    pub fn fillings(&self, relation: RelationId, row: &[Value]) -> usize {
        self.fillings_below(relation, &row.iter().copied().map(Some).collect(), &mut HashMap::new())
    }

    fn fillings_below(
        &self,
        relation: RelationId,
        row: &Pattern,
        known: &mut HashMap<(RelationId, Pattern), usize>,
    ) -> usize {
        let (program, blank) = (&self.model.program, Some(Value::BLANK));
        if !row.contains(&blank) {
            return 1;
        }
        // The 1 stands while the row is being counted, which ends a recursion.
        if let Err(counted) = known.try_insert((relation, row.clone()), 1) {
            return *counted.entry.get();
        }
        let mut ways = HashSet::new();
        for &id in &program.relations[relation].rules {
            let rule = &program.rules[id];
            let Some(head) = bind_head(rule, row) else { continue };
            let search = Search::new(planner::whole(&rule.body), &head, all_variables(&rule.body));
            self.search(search, &mut |found: Match| {
                let values = found.values();
                let mentions = rule.body.iter().map(|literal| literal.condition.variables());
                let inputs = mentions.filter(|all| all.iter().any(|&one| values[one] == blank)).flatten();
                let mut way = vec![None; values.len()];
                inputs.for_each(|variable| way[variable] = values[variable]);
                ways.extend((fill(&rule.terms, &values) == *row).then_some((id, way)));
                Flow::Next
            });
        }
        // Where a recursion is cut must not depend on the order of the input.
        let mut ways = Vec::from_iter(ways);
        ways.sort_by_cached_key(|(id, way)| {
            (*id, Vec::from_iter(way.iter().map(|value| value.map(|it| it.datum(&self.model.symbols)))))
        });
        let mut fillings = 0;
        for (id, way) in ways {
            let reads = program.rules[id]
                .required()
                .filter(|atom| !atom.is_test)
                .map(|atom| (atom.relation, fill(&atom.terms, &way)));
            let below = reads.map(|(read, row)| self.fillings_below(read, &row, known));
            fillings += below.fold(1, usize::saturating_mul).min(MOST_FILLINGS);
        }
        known.insert((relation, row.clone()), fillings.max(1));
        fillings.max(1)
    }
}
