//! A proof checker. It reads the library's tree of steps, and knows the rules only from the tests' own picture.

use std::collections::{BTreeMap, BTreeSet};

use groundrules::{Application, Evaluation, Folded, Standing, Step};

use crate::cell::Cell;
use crate::dice::Features;
use crate::naive::{self, Model, Results, Truth, Values};
use crate::program::{Aggregate, Literal, Row, Rule, Source, Term, kind_of};

type Fact = (usize, Row);
type Checked<T> = Result<T, String>;

struct Checker<'a> {
    /// Says what is absent, which no finite tree can show. What is present must be proved.
    model: &'a Model<'a>,
    /// Has the proofs of the claims that rules made.
    evaluation: &'a Evaluation,
    /// Each row that the proof derives, and the rows that it derives it from.
    premises: BTreeMap<Fact, Vec<Fact>>,
    /// The rows whose proof is said to stand elsewhere.
    repeated: Vec<Fact>,
    seen: Features,
}

/// The values of a rule's variables, and the variables that are said to wait for one.
#[derive(Default)]
struct Bindings {
    values: Values,
    blanks: Vec<Term>,
}

/// Checks the proof that a relation has a row, may have it, or lacks it.
pub fn check(
    model: &Model,
    evaluation: &Evaluation,
    (relation, row): (usize, &Row),
    proof: &Step,
) -> Checked<Features> {
    let (premises, repeated, seen) = Default::default();
    let mut checker = Checker { model, evaluation, premises, repeated, seen };
    let (mut bindings, mut terms) = (Bindings::default(), Vec::new());
    for (column, &cell) in row.iter().enumerate() {
        terms.push(if cell == Cell::Blank { Term::Variable(column) } else { Term::Constant(cell) });
        bindings.blanks.extend(terms.last().filter(|_| cell == Cell::Blank));
    }
    let goal = Literal::Atom { source: Source::Relation(relation), terms, is_negated: false };
    checker.condition(&goal, &bindings, proof)?;
    let is_proved = |fact| checker.premises.contains_key(fact);
    require(checker.repeated.iter().all(is_proved), "a repeated row is proved nowhere")?;
    let mut unfounded: BTreeSet<&Fact> = checker.premises.keys().collect();
    while let Some(&founded) =
        unfounded.iter().find(|fact| checker.premises[**fact].iter().all(|from| !unfounded.contains(from)))
    {
        unfounded.remove(founded);
    }
    require(unfounded.is_empty(), "the proof goes in a circle")?;
    Ok(checker.seen)
}

impl Checker<'_> {
    /// Checks one step, and gives the row that it rests on.
    fn condition(&mut self, literal: &Literal, bindings: &Bindings, step: &Step) -> Checked<Option<Fact>> {
        let (Some(claimed), values) = (truth(step), &bindings.values) else { return Ok(None) };
        let result = if let Literal::Aggregate(aggregate) = literal { Some(aggregate.other) } else { None };
        let waits = literal.terms().into_iter().chain(result).any(|term| bindings.blanks.contains(&term));
        let is_ready = naive::is_ready(literal, values);
        let holds = (waits && claimed != Truth::Certain)
            || (is_ready && self.model.truth(literal, values) == claimed);
        require(holds, &format!("{} is not {:?}", step.statement, step.truth))?;
        self.note("a blank", waits);
        let (source, terms, is_negated) = match literal {
            Literal::Atom { source, terms, is_negated } if is_ready => (*source, terms, *is_negated),
            Literal::Aggregate(aggregate) if is_ready => {
                return self.aggregate(aggregate, values, step).map(|()| None);
            }
            _ => return Ok(None),
        };
        let (of_row, fits) =
            (claimed.negated_if(is_negated), |row: &Row| naive::unify(terms, row, values).is_some());
        match source {
            Source::Relation(id) | Source::Test(id) if of_row == Truth::False => {
                self.attempts(id, step).map(|()| None)
            }
            Source::Relation(id) | Source::Test(id) => {
                self.note("a test", source == Source::Test(id));
                let fact = self.fact(id, step);
                require(fits(&fact.1), "a row does not fit its condition")?;
                self.note("a negated row", is_negated);
                self.row(&fact, of_row, step)?;
                Ok((!is_negated).then_some(fact))
            }
            Source::Claims(id) if of_row != Truth::False => self.claim(id, of_row, step).map(|()| None),
            _ => Ok(None),
        }
    }

    fn fact(&self, relation: usize, step: &Step) -> Fact {
        (relation, self.model.program.relations[relation].read(step.row.iter().flatten().flatten()))
    }

    /// A claim that a rule made is as sure as the row that it was made from, which has a proof of its own.
    fn claim(&mut self, relation: usize, claimed: Truth, step: &Step) -> Checked<()> {
        let cells: Vec<&String> = step.row.iter().flatten().flatten().collect();
        let row = self.model.program.relations[relation].read([cells[2], cells[4]]);
        let explanation = self.evaluation.explain(cells[0]).unwrap();
        let from = &explanation.proofs()[0].rules[0].conditions[0];
        require(truth(from) == Some(claimed), "a claim is not as sure as its row")?;
        self.note("a claim", true);
        self.seen.extend(check(self.model, self.evaluation, (relation, &row), from)?);
        Ok(())
    }

    /// A result that is shown must be the right one, and the terms that are shown must add up to it.
    fn aggregate(&mut self, aggregate: &Aggregate, values: &Values, step: &Step) -> Checked<()> {
        self.note("an aggregate", true);
        if let Some(shown) = step
            .note
            .as_ref()
            .and_then(|note| note.strip_prefix("it comes to "))
            .filter(|_| !["mean", "join"].contains(&aggregate.fold))
        {
            let shown = shown.split(", with").next().unwrap();
            let (result, terms) = shown.split_once(" = ").unwrap_or((shown, "…"));
            let is_right = matches!(self.model.results(aggregate, values), Results::OneOf(all) if all[0].literal() == result);
            let sum =
                terms.split(" + ").map(|term| Some(Cell::number(term)?.hundredths())).sum::<Option<i64>>();
            require(
                is_right && sum.is_none_or(|sum| Cell::Number(sum).literal() == result),
                "a result is wrong",
            )?;
        }
        // The rows that it shows may be the ones that a later step repeats.
        step.members.iter().try_for_each(|member| {
            let id = member.relation.as_ref().and_then(|name| name.strip_prefix('r')?.parse().ok());
            match (id, truth(member).map(|truth| truth.negated_if(member.negated))) {
                (Some(id), Some(Truth::False)) => self.attempts(id, member),
                (Some(id), Some(of_row)) => self.row(&self.fact(id, member), of_row, member),
                _ => Ok(()),
            }
        })
    }

    fn row(&mut self, fact: &Fact, claimed: Truth, step: &Step) -> Checked<()> {
        let relation = &self.model.program.relations[fact.0];
        if relation.level == 0 {
            return require(relation.facts.contains(&fact.1) && step.at.is_some(), "a fact is not given");
        }
        let [application] = step.rules.as_slice() else {
            let is_repeated = step.folded == Some(Folded::Repeated);
            self.note("repeated", is_repeated);
            self.repeated.extend(is_repeated.then(|| fact.clone()));
            return require(step.folded.is_some(), &format!("{} has no proof", step.statement));
        };
        let (rule, bindings) = self.application(fact.0, application)?;
        require(naive::row(&rule.terms, &bindings.values) == fact.1, "a rule gives another row")?;
        let weakest = application.conditions.iter().filter_map(truth).min();
        require(weakest == Some(claimed), "a row is not as sure as its least sure condition")?;
        let mut premises = Vec::new();
        for (literal, step) in rule.body.iter().zip(&application.conditions) {
            require(truth(step).is_some() || claimed == Truth::Possible, "a condition is not reached")?;
            premises.extend(self.condition(literal, &bindings, step)?);
        }
        self.note(if claimed == Truth::Certain { "certain" } else { "possible" }, true);
        self.note("recursion", premises.iter().any(|premise| premise.0 == fact.0));
        self.premises.entry(fact.clone()).or_insert(premises);
        Ok(())
    }

    /// Each attempt at a missing row must name a condition that does fail.
    fn attempts(&mut self, relation: usize, step: &Step) -> Checked<()> {
        for application in &step.rules {
            let (rule, bindings) = self.application(relation, application)?;
            let conditions = rule.body.iter().zip(&application.conditions);
            let failed: Vec<_> = conditions.filter(|(_, step)| step.truth == Standing::False).collect();
            require(!failed.is_empty(), "an attempt has no condition that failed")?;
            failed
                .into_iter()
                .try_for_each(|(literal, step)| self.condition(literal, &bindings, step).map(drop))?;
            self.note("why not", true);
        }
        Ok(())
    }

    fn application(&self, relation: usize, application: &Application) -> Checked<(Rule, Bindings)> {
        let line: usize = application.at.rsplit(':').next().unwrap().parse().unwrap();
        let rule = &self.model.program.rules[line - 1];
        let body = rule
            .ways()
            .into_iter()
            .find(|way| rule.head == relation && way.len() == application.conditions.len());
        let rule = Rule { body: body.ok_or("a rule is not the one that is cited")?, ..rule.clone() };
        let mut bindings = Bindings::default();
        for (name, value) in &application.values {
            let variable = name[1..].parse().unwrap();
            match Cell::read(value, kind_of(variable)) {
                Cell::Blank => bindings.blanks.push(Term::Variable(variable)),
                cell => _ = bindings.values.insert(variable, cell),
            }
        }
        Ok((rule, bindings))
    }

    fn note(&mut self, feature: &str, is_there: bool) {
        self.seen.extend(is_there.then(|| feature.to_owned()));
    }
}

/// `None` for a condition that was not reached.
fn truth(step: &Step) -> Option<Truth> {
    match step.truth {
        Standing::Certain => Some(Truth::Certain),
        Standing::Possible => Some(Truth::Possible),
        Standing::False => Some(Truth::False),
        _ => None,
    }
}

fn require(holds: bool, fault: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
