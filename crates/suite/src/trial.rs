//! A scenario that is ready to be judged, under its own rules or under a mutant of them.

use std::sync::Arc;

use datalog::check::{Program, RelationId};
use deciding::{Database, Error, Evaluation, Input, Options, Policy};

use crate::expect::Miss;
use crate::file::{Scenario, Suite};
use crate::proofs::verdict_lines;

/// A mutant may run away. It may derive this many rows, and this many for each that the real rules did.
const MUTANT_ROWS: usize = 20_000;
const MUTANT_ROWS_PER_ROW: usize = 100;

pub struct Trial<'s> {
    suite: &'s Suite,
    scenario: &'s Scenario,
    policy: Policy,
    inputs: Vec<Input>,
    options: Options,
    /// The relations whose rows are expected.
    pub relations: Vec<RelationId>,
    /// Under the real rules.
    pub evaluation: Evaluation,
}

impl<'s> Trial<'s> {
    pub fn new(
        suite: &'s Suite,
        scenario: &'s Scenario,
        policy: &Policy,
        options: &Options,
    ) -> Result<Self, Error> {
        let options = scenario.setup.options(options.clone());
        let policy = scenario.setup.add_tables(policy.clone(), suite)?;
        let inputs = scenario.setup.inputs(&policy, &options, suite)?;
        let mut evaluation = policy.evaluate(&inputs, &options)?;
        let relations =
            scenario.expectations.relations(evaluation.database()).map_err(|fault| suite.error(fault))?;
        evaluation.evaluate(&relations)?;
        Ok(Self { suite, scenario, policy, inputs, options, relations, evaluation })
    }

    pub fn misses(&self) -> Result<Vec<Miss>, Error> {
        self.scenario.expectations.misses(&self.evaluation).map_err(|fault| self.suite.error(fault))
    }

    /// Whether the scenario would fail under other rules: by an error, an expectation or a changed verdict.
    /// A changed proof does not count, since each condition shows in one.
    pub fn notices(&self, mutant: &Arc<Program>) -> bool {
        let model = &self.evaluation.database().model;
        let rows: usize = (0..mutant.relations.len()).map(|relation| model.table(relation).len()).sum();
        let options = self.options.clone().max_rows(MUTANT_ROWS + MUTANT_ROWS_PER_ROW * rows);
        let policy = Policy { program: Arc::clone(mutant), ..self.policy.clone() };
        let Ok(mut evaluation) = policy.open(&self.inputs, &options).and_then(Database::judge) else {
            return true;
        };
        evaluation.evaluate(&self.relations).is_err()
            || !self.scenario.expectations.misses(&evaluation).is_ok_and(|misses| misses.is_empty())
            || !evaluation
                .verdicts()
                .map(|one| verdict_lines(&one))
                .eq(self.evaluation.verdicts().map(|one| verdict_lines(&one)))
    }
}
