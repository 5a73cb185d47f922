//! Folds the distinct tuples of an aggregate, and compares the result.

use std::sync::{PoisonError, RwLock};

use hashbrown::HashMap;
use rust_decimal::Decimal;

use super::blanks::NO_VALUE_YET;
use super::compute::{Fault, add, divide, join};
use super::join::{At, Flow, Join, Key, Match, Sink};
use super::plan::{Plan, value_of};
use super::planner::stored_atom;
use super::table::Table;
use crate::check::{Aggregate, RelationId, Term, Var};
use crate::symbols::Symbols;
use crate::syntax::ast::{Comparison, Fold};
use crate::value::{Datum, Value};

/// A group with more matches than this is folded once and remembered.
const LARGE_GROUP: usize = 32;

/// What keeping a tuple distinct takes, in bytes.
const TUPLE_OVERHEAD: usize = 12;

pub type Memo = RwLock<HashMap<Key, Tally>>;

/// What an aggregate comes to for one group.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    /// `least` tuples are certain, and `most` at least possible.
    Count {
        least: usize,
        most: usize,
    },
    Value(Value),
    /// The minimum, maximum or mean of nothing.
    Nothing,
    /// A term is only possible, or has no value yet.
    Open,
    Failed(Fault),
}

impl Join<'_> {
    pub(super) fn aggregate(
        &mut self,
        aggregate: &Aggregate,
        body: &Plan,
        binds: Option<Var>,
        memo: &Memo,
        at: At,
        sink: &mut impl Sink,
    ) -> Result<Flow, Fault> {
        let group: Key = aggregate.group.iter().map(|&variable| self.registers[variable]).collect();
        let remembered = memo.read().unwrap_or_else(PoisonError::into_inner).get(&group).copied();
        let tally = match remembered {
            Some(tally) => tally,
            None => {
                let Some((tally, matches)) = self.tally(aggregate, body) else { return Ok(Flow::Stop) };
                if matches > LARGE_GROUP || group.is_empty() {
                    memo.write().unwrap_or_else(PoisonError::into_inner).insert(group, tally);
                }
                tally
            }
        };
        let symbols = &self.model.symbols;
        let result = match tally {
            Tally::Failed(fault) => return Err(fault),
            Tally::Open => return Err(NO_VALUE_YET),
            Tally::Nothing => return Ok(Flow::Next),
            Tally::Value(value) => value.datum(symbols),
            Tally::Count { least, most } if least == most => Datum::Number(least.into()),
            Tally::Count { .. } if binds.is_some() => return Err(NO_VALUE_YET),
            Tally::Count { least, most } => {
                let Datum::Number(bound) = self.datum(&aggregate.other)? else { return Err(NO_VALUE_YET) };
                let (can_hold, can_fail) = outcomes(least, most, aggregate.comparison, bound);
                return Ok(if can_hold { self.proceed(at, !can_fail, sink) } else { Flow::Next });
            }
        };
        match binds {
            Some(variable) => self.registers[variable] = Value::new(&result, symbols),
            None if aggregate.comparison.holds(result.cmp(&self.datum(&aggregate.other)?)) => {}
            None => return Ok(Flow::Next),
        }
        Ok(self.proceed(at, true, sink))
    }

    /// The tally and the number of matches behind it; `None` if the join had to stop.
    pub(super) fn tally(&mut self, aggregate: &Aggregate, body: &Plan) -> Option<(Tally, usize)> {
        if let Some(table) = counted_whole(aggregate).map(|relation| self.model.table(relation))
            && !table.has_blanks()
        {
            return Some((Tally::Count { least: table.certain_len(), most: table.len() }, 1));
        }
        let mut tuples = Table::new(aggregate.tuple.len());
        let (mut is_certain, mut matches, mut failure) = (Vec::new(), 0, None);
        let room = self.model.bytes_left() / (size_of::<Value>() * aggregate.tuple.len() + TUPLE_OVERHEAD);
        let mut collect = |found: Match| {
            matches += 1;
            if found.fault.is_some() && !aggregate.tuple.iter().all(|term| term.is_known(found.is_bound)) {
                failure = failure.filter(|&earlier| earlier == NO_VALUE_YET).or(found.fault);
                return Flow::Next;
            }
            let tuple: Key = aggregate.tuple.iter().map(|&term| value_of(term, found.registers)).collect();
            let row = tuples.insert(&tuple);
            is_certain.resize(tuples.len(), false);
            is_certain[row] |= found.is_certain;
            if tuples.len() > room { Flow::Stop } else { Flow::Next }
        };
        let outer_fault = self.fault.take();
        let flow = self.run(body, &mut collect);
        self.fault = outer_fault;
        if flow == Flow::Stop {
            self.is_out_of_memory |= tuples.len() > room;
            return None;
        }
        let least = is_certain.iter().filter(|&&is_certain| is_certain).count();
        let tally = match failure {
            Some(NO_VALUE_YET) => Tally::Open,
            Some(fault) => Tally::Failed(fault),
            None if aggregate.fold == Fold::Count => Tally::Count { least, most: tuples.len() },
            None if least < tuples.len() => Tally::Open,
            None => fold(aggregate, &tuples, &self.model.symbols).unwrap_or_else(Tally::Failed),
        };
        Some((tally, matches))
    }
}

/// The relation whose rows are just what an aggregate counts, as in `count { X, Y : edge(X, Y) }`.
fn counted_whole(aggregate: &Aggregate) -> Option<RelationId> {
    let ([literal], Fold::Count, []) = (&aggregate.body[..], aggregate.fold, &aggregate.group[..]) else {
        return None;
    };
    let is_free = |(column, term): (usize, &Term)| {
        term.variable().is_some() && !aggregate.tuple[..column].contains(term)
    };
    let atom = stored_atom(literal).filter(|atom| atom.terms == aggregate.tuple)?;
    atom.terms.iter().enumerate().all(is_free).then_some(atom.relation)
}

fn fold(aggregate: &Aggregate, tuples: &Table, symbols: &Symbols) -> Result<Tally, Fault> {
    let rows = (0..tuples.len()).map(|row| tuples.row(row));
    let (values, order) = (rows.clone().map(|row| row[0]), |a: &Value, b: &Value| a.compare(*b, symbols));
    let sum = || {
        let number =
            |value: Value| if let Datum::Number(number) = value.datum(symbols) { Some(number) } else { None };
        let mut numbers: Vec<Decimal> = values.clone().filter_map(number).collect();
        // Whether a sum overflows on its way must not depend on the order of the rows.
        numbers.sort_unstable();
        numbers.into_iter().try_fold(Decimal::ZERO, add)
    };
    let value = match aggregate.fold {
        Fold::Min => values.min_by(order),
        Fold::Max => values.max_by(order),
        Fold::Sum | Fold::Count => Some(Value::number(sum()?, symbols)),
        Fold::Mean if tuples.is_empty() => None,
        Fold::Mean => Some(Value::number(divide(sum()?, tuples.len().into())?, symbols)),
        Fold::Join => {
            let mut rows: Vec<&[Value]> = rows.collect();
            rows.sort_unstable_by(|a, b| {
                Value::compare_rows(&a[1..], &b[1..], symbols).then_with(|| order(&a[0], &b[0]))
            });
            Some(Value::text(
                &join(rows.iter().map(|row| row[0].datum(symbols)), &aggregate.separator)?,
                symbols,
            ))
        }
    };
    Ok(value.map_or(Tally::Nothing, Tally::Value))
}

/// Whether some count from `least` to `most` passes the comparison, and whether some fails it.
fn outcomes(least: usize, most: usize, comparison: Comparison, bound: Decimal) -> (bool, bool) {
    let (least, most) = (Decimal::from(least), Decimal::from(most));
    let telling =
        [least, most, bound.floor().clamp(least, most)].map(|count| comparison.holds(count.cmp(&bound)));
    (telling.contains(&true), telling.contains(&false))
}
