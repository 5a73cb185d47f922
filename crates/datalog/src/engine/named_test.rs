//! Runs a `test`: a relation that keeps no rows, since it is only asked about values that its caller has.

use super::join::{At, Flow, Join, Match, Sink};
use super::plan::{Plan, value_of};
use super::planner;
use super::prover::{Instance, Pattern, Prover, Search, all_variables, bind_head, registers};
use crate::check::{Atom, RelationId, Rule};
use crate::value::Value;

/// `None` if no rule of a test holds, and else whether one holds for certain.
type Passed = Option<bool>;

impl Join<'_> {
    #[inline(never)]
    pub(super) fn test(
        &mut self,
        atom: &Atom,
        rules: &[(&Rule, Plan)],
        at: At,
        sink: &mut impl Sink,
    ) -> Flow {
        match (self.run_test(atom, rules), atom.is_negated) {
            (None, _) => Flow::Stop,
            (Some(None), false) | (Some(Some(true)), true) => Flow::Next,
            (Some(passed), _) => self.proceed(at, passed != Some(false), sink),
        }
    }

    /// `None` if the join had to stop. Each rule has registers of its own.
    fn run_test(&mut self, atom: &Atom, rules: &[(&Rule, Plan)]) -> Option<Passed> {
        let arguments: Pattern =
            atom.terms.iter().map(|&term| Some(value_of(term, &self.registers))).collect();
        let caller = (std::mem::take(&mut self.registers), self.fault.take());
        let (mut passed, mut flow) = (None, Flow::Next);
        for (rule, plan) in rules {
            self.steps += 1;
            let Some(values) = bind_head(rule, &arguments) else { continue };
            self.registers = registers(&values);
            flow = self.run(plan, &mut |found: Match| {
                passed = passed.max(Some(found.is_certain));
                Flow::Next
            });
            if flow == Flow::Stop || passed == Some(true) {
                break;
            }
        }
        (self.registers, self.fault) = caller;
        (flow != Flow::Stop).then_some(passed)
    }
}

impl Prover<'_> {
    /// The surest way in which some values pass a test, and whether it is certain.
    pub fn passes(&self, test: RelationId, arguments: &[Option<Value>]) -> Option<(Instance, bool)> {
        let (program, mut surest) = (&self.model.program, None);
        for &id in &program.relations[test].rules {
            let (body, is_done) = (&program.rules[id].body, matches!(surest, Some((_, _, true))));
            let Some(head) = bind_head(&program.rules[id], arguments).filter(|_| !is_done) else { continue };
            self.search(
                Search::new(planner::whole(body), &head, all_variables(body)),
                &mut |found: Match| {
                    if found.is_certain || surest.is_none() {
                        surest = Some((id, found.values(), found.is_certain));
                    }
                    if found.is_certain { Flow::Stop } else { Flow::Next }
                },
            );
        }
        surest.map(|(rule, values, is_certain)| (self.instance(rule, values), is_certain))
    }
}
