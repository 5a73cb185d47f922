//! Readies a scan's look-ups before it makes them. A join probes one row at a time, and would wait for
//! memory at each. The keys that come straight from the scanned rows are known a block ahead.

use std::ops::Range;

use super::model::Model;
use super::plan::{Action, Plan, Read, value_of};
use super::table::{IndexId, Table};
use crate::check::Term;
use crate::value::Value;

/// Few rows get as far as a later probe.
const MOST_PROBES: usize = 2;

pub struct Lookahead<'a> {
    scan: &'a Read,
    scanned: &'a Table,
    probes: Vec<(&'a Table, IndexId, &'a [Term])>,
    registers: Vec<Value>,
    keys: Vec<Value>,
}

impl<'a> Lookahead<'a> {
    /// `scan` is the first step of `plan`.
    pub fn new(model: &'a Model, plan: &'a Plan, scan: &'a Read, registers: &[Value]) -> Self {
        let is_scanned = |term: &Term| {
            term.variable().is_none_or(|own| scan.unify.binds.iter().any(|&(_, bound)| bound == own))
        };
        let probes = plan.steps.iter().filter_map(|step| match &step.action {
            Action::Read(Read { relation, probe: Some((index, key)), .. }) if key.iter().all(is_scanned) => {
                Some((model.table(*relation), *index, key.as_slice()))
            }
            _ => None,
        });
        let probes =
            probes.filter(|(table, index, _)| table.is_slow_to_probe(*index)).take(MOST_PROBES).collect();
        Self {
            scan,
            scanned: model.table(scan.relation),
            probes,
            registers: registers.to_vec(),
            keys: Vec::new(),
        }
    }

    pub fn warm(&mut self, block: Range<usize>) {
        for &(table, index, key) in &self.probes {
            self.keys.clear();
            for row in block.clone() {
                if self.scan.unify.apply(self.scanned.row(row), &mut self.registers) {
                    self.keys.extend(key.iter().map(|&term| value_of(term, &self.registers)));
                }
            }
            table.warm(index, &self.keys);
        }
    }
}
