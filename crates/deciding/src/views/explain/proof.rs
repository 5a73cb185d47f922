//! Builds the tree of a proof: for a row, the rule that derived it; for a missing one, each rule's closest
//! attempt. Depth and size are bounded, so a tree folds rather than overflow the stack or the screen.

use datalog::check::{Aggregate, Atom, Condition, Kind, Literal, RelationId, Rule, RuleId};
use datalog::engine::{Instance, Pattern, Prover, Truth, fill};
use datalog::value::Value;
use hashbrown::HashSet;

use super::samples::{Sample, Samples};
use super::statement;
use super::tree::{Application, Folded, Standing, Step};
use crate::policy::{BuiltIn, PREVENTS, Standard, proposers};
use crate::verdicts::Database;
use crate::{Error, ErrorKind};

const MOST_STEPS: usize = 5000;
const MOST_ATTEMPTS: usize = 12;
/// Below the top, a rule with more `not`s than this is a checklist, and its absences are not explained.
const MOST_ABSENCES: usize = 2;

/// How much to spell out below a step.
#[derive(Clone, Copy)]
struct Reach {
    depth: usize,
    /// Whether to say why a row under `not` is missing. That an accepted claim has no fault needs no essay.
    explains_absence: bool,
    /// Whether the step is a condition that held in an attempt that failed, and so beside the point.
    is_aside: bool,
}

pub struct Builder<'d> {
    database: &'d Database,
    prover: Prover<'d>,
    depth: usize,
    seen: HashSet<(RelationId, Pattern)>,
    steps: usize,
    samples: Samples,
}

impl<'d> Builder<'d> {
    pub fn new(database: &'d Database, depth: usize) -> Self {
        let (seen, steps, samples) = Default::default();
        Self { database, prover: Prover::new(&database.model), depth, seen, steps, samples }
    }

    /// For builders that work side by side on one database.
    pub fn sharing(self, samples: &Samples) -> Self {
        Self { samples: samples.clone(), ..self }
    }

    /// Forgets what it has spelt out, and keeps its plans for the next claim.
    pub fn start_over(&mut self) {
        self.seen.clear();
        self.steps = 0;
    }

    /// Why a claim is admitted, or which condition of each rule for it failed.
    pub fn acceptance(&mut self, accept: RelationId, claim: Value) -> Step {
        self.root(accept, &[Some(claim)], false)
    }

    /// How a rule came to make this claim, if one did.
    pub fn proposal(&mut self, claim: Value) -> Option<Step> {
        let &(relation, row) = self.database.measured().proposed.rows.get(&claim.symbol())?;
        let mut step = self.objection(relation, self.database.model.table(relation).row(row));
        let loss = self.database.program().relations[relation].clause(PREVENTS);
        step.note = loss.map(|loss| format!("it prevents {loss}"));
        Some(step)
    }

    /// Why a refusal or a hold applies.
    pub fn objection(&mut self, head: RelationId, row: &[Value]) -> Step {
        self.root(head, &row.iter().copied().map(Some).collect::<Pattern>(), true)
    }

    /// Why a row of any relation that has been evaluated is there, or is not.
    pub fn atom(&mut self, relation: RelationId, columns: &[Option<Value>]) -> Result<Step, Error> {
        let (model, declared) = (&self.database.model, &self.database.program().relations[relation]);
        let incomplete =
            |what: &str| Error::new(ErrorKind::NotFound, format!("`{}` is {what} is needed", declared.name));
        if declared.is_test() && columns.contains(&None) {
            return Err(incomplete("a test, so a value for each column"));
        } else if declared.kind != Kind::Question {
            return Ok(self.root(relation, columns, true));
        }
        let (key, wanted) = columns.split_at(declared.key().len());
        let key: Vec<Value> = key
            .iter()
            .copied()
            .collect::<Option<_>>()
            .ok_or_else(|| incomplete("a question, so its whole key"))?;
        let truth = match model.answer(relation, &key) {
            Ok(answer) if wanted[0].is_none_or(|wanted| wanted == answer) => Standing::Certain,
            Ok(_) => Standing::False,
            Err(_) => Standing::Possible,
        };
        let mut step = Step::new(statement::atom(model, declared, columns), truth);
        self.add_answer(&mut step, relation, columns);
        Ok(step)
    }

    fn root(&mut self, relation: RelationId, columns: &[Option<Value>], explains_absence: bool) -> Step {
        let (model, table) = (&self.database.model, self.database.model.table(relation));
        let is_certain = match model.program.relations[relation].is_test() {
            true => self.prover.passes(relation, columns).map(|(_, is_certain)| is_certain),
            false => table.oldest(columns).map(|row| table.is_certain(row)),
        };
        let truth = match is_certain {
            Some(true) => Standing::Certain,
            Some(false) => Standing::Possible,
            None => Standing::False,
        };
        let mut step = Step::new(statement::atom(model, &model.program.relations[relation], columns), truth);
        self.add_rows(
            &mut step,
            relation,
            columns,
            Reach { depth: self.depth, explains_absence, is_aside: false },
        );
        step
    }

    fn application(&mut self, instance: &Instance, reach: Reach) -> Application {
        let model = &self.database.model;
        let rule = &model.program.rules[instance.rule];
        let has_failed = instance.truths.contains(&Truth::False);
        let is_negated =
            |literal: &&Literal| matches!(&literal.condition, Condition::Row(atom) if atom.is_negated);
        let is_checklist = rule.body.iter().filter(is_negated).count() > MOST_ABSENCES;
        let explains_absence = reach.explains_absence && (!is_checklist || reach.depth + 1 == self.depth);
        let reach = Reach { explains_absence, ..reach };
        let mut conditions = Vec::new();
        for (literal, &truth) in rule.body.iter().zip(&instance.truths) {
            let is_computation =
                literal.is_implicit && matches!(literal.condition, Condition::Compare { .. });
            if !is_computation || matches!(truth, Truth::False | Truth::Error(_)) {
                let reach = Reach { is_aside: has_failed && truth != Truth::False, ..reach };
                conditions.push(self.condition(rule, literal, &instance.values, truth, reach));
            }
        }
        let named =
            rule.variables.iter().zip(&instance.values).filter(|(variable, _)| !variable.name.is_empty());
        let mut values: Vec<(String, String)> = Vec::new();
        for (variable, value) in named.filter_map(|(variable, value)| Some((variable, (*value)?))) {
            // Two aggregates may each have a variable of one name.
            match values.iter_mut().find(|(name, _)| *name == variable.name) {
                Some((_, earlier)) => *earlier = value.plain(&model.symbols).into(),
                None => values.push((variable.name.clone(), value.plain(&model.symbols).into())),
            }
        }
        Application {
            at: model.program.files.locate(rule.span),
            says: model.program.files.comment_above(rule.span),
            values,
            conditions,
        }
    }

    fn condition(
        &mut self,
        rule: &'d Rule,
        literal: &'d Literal,
        values: &Pattern,
        truth: Truth,
        reach: Reach,
    ) -> Step {
        self.steps += 1;
        let standing = match truth {
            Truth::Certain => Standing::Certain,
            Truth::Possible | Truth::Waiting | Truth::Error(_) => Standing::Possible,
            Truth::False => Standing::False,
            Truth::Unreached => Standing::Unreached,
        };
        let mut step = Step::new(statement::condition(&self.database.model, rule, literal, values), standing);
        match (&literal.condition, truth) {
            (_, Truth::Unreached) => {}
            (_, Truth::Waiting) => step.note = Some("it waits for a value".to_owned()),
            (_, Truth::Error(fault)) => step.note = Some(format!("error: {fault}")),
            // Rows can fit the known values and still fail, where a variable without one stands twice.
            (Condition::Row(Atom { relation, terms, is_negated: false, .. }), Truth::False)
                if self.database.model.table(*relation).matching(&fill(terms, values)).next().is_some() =>
            {
                self.add_row(&mut step, *relation, &fill(terms, values));
                step.note = Some("no row has one value wherever the same variable stands".to_owned());
            }
            (Condition::Row(Atom { relation, terms, is_negated, .. }), _) => {
                step.negated = *is_negated;
                self.add_rows(&mut step, *relation, &fill(terms, values), reach);
            }
            (Condition::Question(Atom { relation, terms, is_negated, .. }), _) => {
                step.negated = *is_negated;
                self.add_answer(&mut step, *relation, &fill(terms, values));
            }
            (Condition::Aggregate(aggregate), _) => {
                self.add_members(&mut step, rule, aggregate, values, reach)
            }
            _ => {}
        }
        step
    }

    fn add_rows(&mut self, step: &mut Step, relation: RelationId, columns: &[Option<Value>], reach: Reach) {
        let (model, table) = (&self.database.model, self.database.model.table(relation));
        let found = table.oldest(columns);
        let columns =
            found.map_or(columns.to_vec(), |row| table.row(row).iter().copied().map(Some).collect());
        let database = self.database;
        if let Some(home) = database.stages.as_ref().and_then(|stages| stages.home(relation, &columns)) {
            (self.database, self.prover) = (home, Prover::new(&home.model));
            self.add_rows(step, relation, &columns, reach);
            (self.database, self.prover) = (database, Prover::new(&database.model));
            return;
        }
        self.add_row(step, relation, &columns);
        let rule = found.and_then(|row| table.origin(row)).map(|origin| &model.program.rules[origin.rule]);
        let is_derived = model.program.relations[relation].kind == Kind::Derived;
        let is_test = model.program.relations[relation].is_test();
        let passed =
            is_test.then(|| self.prover.passes(relation, &columns)).flatten().map(|(passed, _)| passed);
        match (found, rule) {
            (Some(row), None) => {
                step.at = self.database.locate(relation, table.row(row));
                if step.at.is_none() && Standard::Permits.find(&model.program) == Some(relation) {
                    step.note = Some("by default, since no `permits` table was given".to_owned());
                }
            }
            (_, Some(fact)) if fact.body.is_empty() => step.at = Some(model.program.files.locate(fact.span)),
            _ if reach.is_aside || !is_derived => {}
            (None, _) if passed.is_none() && step.truth == Standing::Certain && !reach.explains_absence => {}
            _ if reach.depth == 0 || self.steps > MOST_STEPS => step.folded = Some(Folded::TooDeep),
            _ if !self.seen.insert((relation, columns.clone())) => step.folded = Some(Folded::Repeated),
            _ => {
                let reach = Reach { depth: reach.depth - 1, ..reach };
                match found.and_then(|row| self.prover.derivation(relation, row)).or(passed) {
                    Some(instance) => step.rules = vec![self.application(&instance, reach)],
                    None => self.add_attempts(step, relation, &columns, reach),
                }
            }
        }
    }

    fn add_attempts(
        &mut self,
        step: &mut Step,
        relation: RelationId,
        columns: &[Option<Value>],
        reach: Reach,
    ) {
        let attempts: Vec<Instance> = self
            .prover
            .attempts(relation, columns)
            .filter(|attempt| !self.is_idle(attempt))
            .take(MOST_ATTEMPTS + 1)
            .collect();
        step.rules =
            attempts.iter().take(MOST_ATTEMPTS).map(|attempt| self.application(attempt, reach)).collect();
        if attempts.is_empty() {
            step.note = Some("no rule derives such a row".to_owned());
        } else if attempts.len() > MOST_ATTEMPTS {
            step.note = Some(format!("these are the first {MOST_ATTEMPTS} of its rules"));
        }
    }

    /// Whether an attempt is by a rule about proposals, or about a helper for them, in a program that makes none.
    fn is_idle(&self, attempt: &Instance) -> bool {
        let program = self.database.program();
        let is_about_proposals = |&rule: &RuleId| {
            program.rules[rule]
                .required()
                .any(|atom| self.database.host.built_ins[atom.relation] == Some(BuiltIn::Proposal))
        };
        let is_helper = |atom: &Atom| {
            let rules = &program.relations[atom.relation].rules;
            !rules.is_empty() && rules.iter().all(is_about_proposals)
        };
        (is_about_proposals(&attempt.rule) || program.rules[attempt.rule].required().any(is_helper))
            && proposers(program).next().is_none()
    }

    fn add_answer(&self, step: &mut Step, question: RelationId, columns: &[Option<Value>]) {
        let model = &self.database.model;
        let mut row: Vec<Value> = columns[..columns.len() - 1].iter().flatten().copied().collect();
        let answer = model.answer(question, &row);
        let standing = self.database.host.answers.standing(question, &row);
        let mut said: Vec<String> = standing
            .iter()
            .map(|one| format!("{} said {}", model.symbols.text(one.by), statement::brief(model, one.answer)))
            .collect();
        said.sort_unstable();
        said.dedup();
        step.note = Some(match answer {
            Ok(answer) if said.is_empty() => format!("measured as {}", statement::brief(model, answer)),
            Ok(_) => said.join(", "),
            Err(cause) if said.is_empty() => format!("open: {cause}"),
            Err(cause) => format!("open: {cause}; {}", said.join(", ")),
        });
        let key_and_answer: Pattern = row.iter().copied().map(Some).chain([answer.ok()]).collect();
        self.add_row(step, question, &key_and_answer);
        row.push(answer.unwrap_or_default());
        step.at = self.database.locate(question, &row);
    }

    fn add_members(
        &mut self,
        step: &mut Step,
        rule: &'d Rule,
        aggregate: &'d Aggregate,
        values: &Pattern,
        reach: Reach,
    ) {
        let Sample { outcome, members } = self.samples.of(&self.prover, aggregate, values);
        step.note = outcome;
        if reach.is_aside {
            return;
        }
        // One rule tells where a member comes from. Its whole proof would bury the one that was asked for.
        let reach = Reach { depth: reach.depth.min(1), ..reach };
        for values in &members {
            for literal in aggregate.body.iter().filter(|literal| !literal.is_implicit) {
                step.members.push(self.condition(
                    rule,
                    literal,
                    values,
                    self.prover.truth(literal, values),
                    reach,
                ));
            }
        }
    }

    fn add_row(&self, step: &mut Step, relation: RelationId, columns: &[Option<Value>]) {
        let (symbols, declared) =
            (&self.database.model.symbols, &self.database.program().relations[relation]);
        let answered = if matches!(declared.kind, Kind::Answered(_)) { "answered " } else { "" };
        step.relation = Some(format!("{answered}{}", declared.name));
        step.row =
            Some(columns.iter().map(|value| value.map(|value| value.plain(symbols).into_owned())).collect());
    }
}
