//! Finds how close each rule came to deriving a row that is not there.

use super::fixpoint::recursive_reads;
use super::join::{Flow, Match};
use super::plan::Part;
use super::prover::{Instance, Pattern, Prover, Search, Truth, all_variables, bind_head};
use crate::check::{Literal, RelationId, RuleId};
use crate::value::Value;

/// Bounds each search. A condition whose search runs out is reported as not reached.
const MAX_STEPS: usize = 2_000_000;
/// How many possible matches to pass over in the hope of a certain one.
const PATIENCE: usize = 64;

enum Outcome {
    Found(Pattern),
    None,
    GaveUp,
}

impl<'m> Prover<'m> {
    /// The closest attempt of each rule whose head fits `columns`.
    pub fn attempts(
        &self,
        relation: RelationId,
        columns: &[Option<Value>],
    ) -> impl Iterator<Item = Instance> {
        let program = &self.model.program;
        let attempt =
            move |&rule: &RuleId| Some(self.closest(rule, bind_head(&program.rules[rule], columns)?));
        program.relations[relation].rules.iter().filter_map(attempt)
    }

    /// In a recursion, any known row would do as the start of an attempt. Trying it last instead names
    /// the row that is missing one step back, which leads on to the cause.
    fn closest(&self, id: RuleId, head: Pattern) -> Instance {
        let (program, rule) = (&self.model.program, &self.model.program.rules[id]);
        let stratum = program.stratum_of(rule.head);
        let recursive: Vec<usize> = recursive_reads(rule, stratum).map(|(position, _)| position).collect();
        let mut order: Vec<usize> = (0..rule.body.len()).collect();
        let as_written = self.attempt(id, &head, &order);
        order.sort_by_key(|position| recursive.contains(position));
        let misses = |attempt: &Instance| {
            attempt.truths.iter().filter(|truth| matches!(truth, Truth::False | Truth::Unreached)).count()
        };
        let backwards = (!order.is_sorted()).then(|| self.attempt(id, &head, &order));
        backwards.filter(|backwards| misses(backwards) <= misses(&as_written)).unwrap_or(as_written)
    }

    /// Takes the conditions in `order`, and keeps each that can hold together with those kept so far.
    fn attempt(&self, rule: RuleId, head: &Pattern, order: &[usize]) -> Instance {
        let body = &self.model.program.rules[rule].body;
        let mut truths = vec![None; body.len()];
        let (mut kept, mut values): (Vec<&Literal>, _) = (Vec::new(), head.clone());
        // A variable that a failed condition would have bound: any other value for it would mislead.
        let mut is_lost = vec![false; head.len()];
        loop {
            let is_bound: Vec<bool> = values.iter().map(Option::is_some).collect();
            let can_try = |&at: &usize| {
                let condition = &body[at].condition;
                truths[at].is_none()
                    && !kept.iter().any(|&literal| std::ptr::eq(literal, &body[at]))
                    && condition.is_ready(&is_bound)
                    && !condition.variables().iter().any(|&variable| is_lost[variable])
            };
            let Some(at) = order.iter().copied().find(can_try) else { break };
            kept.push(&body[at]);
            match if self.model.can_try(&body[at]) { self.satisfy(&kept, head) } else { Outcome::GaveUp } {
                Outcome::Found(found) => values = found,
                missed => {
                    kept.pop();
                    truths[at] =
                        Some(if matches!(missed, Outcome::None) { Truth::False } else { Truth::Unreached });
                    body[at]
                        .condition
                        .variables()
                        .into_iter()
                        .for_each(|lost| is_lost[lost] = !is_bound[lost]);
                }
            }
        }
        let truth = |(literal, missed): (&'m Literal, Option<Truth>)| match missed {
            None if kept.iter().any(|&other| std::ptr::eq(other, literal)) => self.truth(literal, &values),
            _ => missed.unwrap_or(Truth::Unreached),
        };
        Instance { rule, truths: body.iter().zip(truths).map(truth).collect(), values }
    }

    fn satisfy(&self, conditions: &[&'m Literal], head: &Pattern) -> Outcome {
        let body = conditions.iter().map(|&literal| (literal, Part::All)).collect();
        let search = Search {
            max_steps: MAX_STEPS,
            ..Search::new(body, head, all_variables(conditions.iter().copied()))
        };
        let (mut best, mut seen) = (None, 0);
        let is_complete = self.search(search, &mut |found: Match| {
            seen += 1;
            if found.is_certain || best.is_none() {
                best = Some(found.values());
            }
            if found.is_certain || seen == PATIENCE { Flow::Stop } else { Flow::Next }
        });
        best.map_or(if is_complete { Outcome::None } else { Outcome::GaveUp }, Outcome::Found)
    }
}
