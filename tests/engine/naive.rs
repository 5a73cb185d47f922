//! The meaning of a program, as plainly as it can be said: apply every rule to every row until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use crate::cell::{Cell, call, compare};
use crate::program::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Possible,
    Certain,
}

pub type Table = BTreeMap<Row, Truth>;
/// None of them is blank: a variable that meets a blank stays without a value.
pub type Values = BTreeMap<usize, Cell>;

/// A head needs a value that could not be computed.
#[derive(Debug, PartialEq)]
pub struct Stopped;

pub struct Model<'p> {
    pub program: &'p Program,
    pub tables: Vec<Table>,
    /// The most passes that one level took.
    pub passes: usize,
    /// How many more rows it may look at.
    steps_left: std::cell::Cell<usize>,
}

/// One way to satisfy some conditions.
struct Way {
    values: Values,
    truth: Truth,
    /// Whether it met a value that is not known yet.
    waits: bool,
}

/// What an aggregate may come to.
pub enum Results {
    OneOf(Vec<Cell>),
    Unknown,
    Error,
}

impl Truth {
    pub fn negated_if(self, is_negated: bool) -> Self {
        match self {
            Self::False if is_negated => Self::Certain,
            Self::Certain if is_negated => Self::False,
            other => other,
        }
    }

    /// `None` is an arithmetic error.
    fn of(holds: Option<bool>) -> Self {
        holds.map_or(Self::Possible, |holds| Self::False.negated_if(holds))
    }
}

pub fn evaluate(program: &Program) -> Result<Model<'_>, Stopped> {
    evaluate_within(program, usize::MAX)
}

/// Whether its tables grow so large that evaluating it this way would take minutes.
pub fn is_too_slow(program: &Program) -> bool {
    evaluate_within(program, 100_000).is_ok_and(|model| model.steps_left.get() == 0)
}

fn evaluate_within(program: &Program, steps: usize) -> Result<Model<'_>, Stopped> {
    let given =
        |relation: &Relation| relation.facts.iter().map(|row| (row.clone(), Truth::Certain)).collect();
    let mut model = Model {
        program,
        tables: program.relations.iter().map(given).collect(),
        passes: 0,
        steps_left: steps.into(),
    };
    for level in program.derived().map(|id| program.relations[id].level).collect::<BTreeSet<_>>() {
        for pass in 1.. {
            let mut next = model.tables.clone();
            for rule in program.rules.iter().filter(|rule| program.relations[rule.head].level == level) {
                for Way { values, truth, waits } in
                    rule.ways().iter().flat_map(|body| model.solve(body, Values::new()))
                {
                    let row = row(&rule.terms, &values);
                    if row.contains(&Cell::Blank) && !waits && model.steps_left.get() > 0 {
                        return Err(Stopped);
                    }
                    let known = next[rule.head].entry(row).or_insert(truth);
                    *known = truth.max(*known);
                }
            }
            model.passes = model.passes.max(pass);
            if std::mem::replace(&mut model.tables, next) == model.tables {
                break;
            }
        }
    }
    Ok(model)
}

impl Model<'_> {
    /// Each way to satisfy `body`.
    fn solve(&self, body: &[Literal], values: Values) -> Vec<Way> {
        // An aggregate is a test wherever a table could give the value that it is compared with.
        let read: Vec<Term> =
            body.iter().filter(|literal| is_table(literal)).flat_map(Literal::terms).collect();
        self.solve_rest(body.iter().collect(), &read, Way { values, truth: Truth::Certain, waits: false })
    }

    /// Conditions that an error or a blank leaves without their values are passed over.
    fn solve_rest(&self, mut body: Vec<&Literal>, read: &[Term], so_far: Way) -> Vec<Way> {
        let is_ready = |literal: &&Literal| match literal {
            Literal::Aggregate(it)
                if read.contains(&it.other) && value(it.other, &so_far.values).is_none() =>
            {
                false
            }
            _ => is_ready(literal, &so_far.values),
        };
        let Some(next) = body.iter().position(|it| is_table(it)).or_else(|| body.iter().position(is_ready))
        else {
            return vec![so_far];
        };
        let ways = self.ways(body.remove(next), &so_far.values).into_iter();
        let joined =
            |way: Way| Way { truth: way.truth.min(so_far.truth), waits: way.waits || so_far.waits, ..way };
        ways.flat_map(|way| self.solve_rest(body.clone(), read, joined(way))).collect()
    }

    /// How sure the surest way to satisfy one condition is.
    pub fn truth(&self, literal: &Literal, values: &Values) -> Truth {
        self.ways(literal, values).into_iter().map(|way| way.truth).max().unwrap_or(Truth::False)
    }

    fn ways(&self, literal: &Literal, values: &Values) -> Vec<Way> {
        let test = |truth: Truth| vec![Way { values: values.clone(), truth, waits: false }];
        let wait = || vec![Way { values: values.clone(), truth: Truth::Possible, waits: true }];
        let assign = |term: Term, value: Option<Cell>| match value {
            Some(value) => Vec::from_iter(meet(&[term], &[value], Truth::Certain, values)),
            None => test(Truth::Possible),
        };
        let mut ways = match literal {
            Literal::Atom { source: Source::Test(id), terms, is_negated } => {
                let (arguments, mut surest) = (row(terms, values), Truth::False);
                for rule in self.program.rules.iter().filter(|rule| rule.head == *id) {
                    let given = unify(&rule.terms, &arguments, &Values::new()).unwrap();
                    let ways = rule.ways().into_iter().flat_map(|body| self.solve(&body, given.clone()));
                    surest = ways.map(|way| way.truth).fold(surest, Truth::max);
                }
                test(surest.negated_if(*is_negated))
            }
            Literal::Atom { source, terms, is_negated } => {
                let asked = self.rows(*source, terms.first().and_then(|key| value(*key, values)));
                let table = if let Source::Relation(id) = source { &self.tables[*id] } else { &asked };
                self.steps_left.set(self.steps_left.get().saturating_sub(table.len()));
                let found = table
                    .iter()
                    .take(self.steps_left.get())
                    .filter_map(|(row, truth)| meet(terms, row, *truth, values));
                match is_negated {
                    true => test(found.map(|way| way.truth).max().unwrap_or(Truth::False).negated_if(true)),
                    false => found.collect(),
                }
            }
            Literal::Number(text, number) => {
                let found = Cell::number(&value(*text, values).unwrap().to_string());
                found.map_or_else(Vec::new, |found| assign(*number, Some(found)))
            }
            Literal::Compare(Expr::Term(term), "=", other)
            | Literal::Compare(other, "=", Expr::Term(term))
                if value(*term, values).is_none() =>
            {
                assign(*term, compute(other, values))
            }
            Literal::Compare(left, comparison, right) => {
                let sides = compute(left, values).zip(compute(right, values));
                test(Truth::of(sides.map(|(left, right)| compare(left, comparison, right))))
            }
            Literal::Member { item: Expr::Term(term), options, .. } if value(*term, values).is_none() => {
                options.iter().flat_map(|option| assign(*term, compute(option, values))).collect()
            }
            Literal::Member { item, options, is_negated } => {
                let equals = |option| {
                    Truth::of(compute(item, values).zip(compute(option, values)).map(|(a, b)| a == b))
                };
                test(options.iter().map(equals).max().unwrap().negated_if(*is_negated))
            }
            Literal::Aggregate(aggregate) => {
                match (self.results(aggregate, values), value(aggregate.other, values)) {
                    (Results::Error, _) => test(Truth::Possible),
                    (Results::Unknown, _) => wait(),
                    (Results::OneOf(results), _) if results.is_empty() => Vec::new(),
                    (Results::OneOf(results), None) if results.len() > 1 => wait(),
                    (Results::OneOf(results), None) => assign(aggregate.other, Some(results[0])),
                    (Results::OneOf(results), Some(bound)) => {
                        let passes = |result: &Cell| compare(*result, aggregate.comparison, bound);
                        let (all, any) = (results.iter().all(passes), results.iter().any(passes));
                        test(Truth::of((all == any).then_some(all)))
                    }
                }
            }
        };
        ways.retain(|way| way.truth != Truth::False);
        ways
    }

    pub fn results(&self, aggregate: &Aggregate, values: &Values) -> Results {
        let (mut tuples, mut has_error) = (Table::new(), false);
        for Way { values, truth, waits } in self.solve(&aggregate.body, values.clone()) {
            let tuple = row(&aggregate.tuple, &values);
            if tuple.contains(&Cell::Blank) && waits {
                return Results::Unknown;
            }
            has_error |= tuple.contains(&Cell::Blank);
            let known = tuples.entry(tuple).or_insert(truth);
            *known = truth.max(*known);
        }
        let certain = tuples.values().filter(|&&truth| truth == Truth::Certain).count();
        let firsts = tuples.keys().map(|tuple| tuple[0]);
        Results::OneOf(match aggregate.fold {
            _ if has_error => return Results::Error,
            "count" => (certain..=tuples.len()).map(Cell::whole).collect(),
            _ if certain < tuples.len() => return Results::Unknown,
            "sum" => vec![Cell::Number(firsts.map(Cell::hundredths).sum())],
            "mean" => Vec::from_iter(
                firsts.map(Cell::hundredths).sum::<i64>().checked_div(certain as i64).map(Cell::Number),
            ),
            "join" => {
                let in_order: BTreeSet<_> = tuples.keys().map(|tuple| (&tuple[1..], tuple[0])).collect();
                vec![Cell::text(joined(in_order.iter().map(|(_, first)| first), "-"))]
            }
            "min" => firsts.min().into_iter().collect(),
            _ => firsts.max().into_iter().collect(),
        })
    }

    /// The rows of what is no relation.
    fn rows(&self, source: Source, key: Option<Cell>) -> Table {
        let as_text = |&cell: &Cell| if cell == Cell::Blank { cell } else { Cell::text(cell) };
        match (source, key) {
            (Source::Claims(id), _) => self.tables[id]
                .iter()
                .map(|(row, truth)| (row.iter().map(as_text).collect(), *truth))
                .collect(),
            (Source::Answered(question), _) => standing(self.program, question)
                .map(|one| (vec![one.key, Cell::Text(one.answer)], Truth::Certain))
                .collect(),
            (Source::Question(question), Some(key)) => match settled(self.program, question, key) {
                Some(answer) => Table::from([(vec![key, Cell::Text(answer)], Truth::Certain)]),
                None => ANSWERS.map(|answer| (vec![key, Cell::Text(answer)], Truth::Possible)).into(),
            },
            _ => Table::new(),
        }
    }
}

/// The answers that the same person did not follow with a later one.
pub fn standing(program: &Program, question: usize) -> impl Iterator<Item = &Answer> {
    let answers = move || program.answers.iter().filter(move |answer| answer.question == question);
    answers().filter(move |one| {
        one.day.is_none()
            || !answers().any(|other| (other.key, other.by) == (one.key, one.by) && other.day > one.day)
    })
}

pub fn settled(program: &Program, question: usize, key: Cell) -> Option<&'static str> {
    let said: BTreeSet<&str> =
        standing(program, question).filter(|one| one.key == key).map(|one| one.answer).collect();
    said.first().copied().filter(|_| said.len() == 1)
}

fn is_table(literal: &Literal) -> bool {
    matches!(literal, Literal::Atom { source, is_negated: false, .. } if !matches!(source, Source::Question(_) | Source::Test(_)))
}

pub fn is_ready(literal: &Literal, values: &Values) -> bool {
    let are_known =
        |terms: &[Term]| terms.iter().all(|term| *term == Term::Any || value(*term, values).is_some());
    let can_bind = |side: &Expr, from: &Expr| matches!(side, Expr::Term(_)) && are_known(&from.terms());
    match literal {
        Literal::Atom { source: Source::Question(_), terms, is_negated: false } => are_known(&terms[..1]),
        _ if is_table(literal) => true,
        Literal::Number(text, _) => are_known(&[*text]),
        Literal::Compare(left, "=", right) if can_bind(left, right) || can_bind(right, left) => true,
        Literal::Member { item, options, is_negated: false }
            if options.iter().all(|from| can_bind(item, from)) =>
        {
            true
        }
        Literal::Aggregate(aggregate) => literal.terms().iter().all(|term| {
            matches!(term, Term::Variable(number) if *number >= aggregate.first_own) || are_known(&[*term])
        }),
        _ => are_known(&literal.terms()),
    }
}

fn meet(terms: &[Term], row: &[Cell], truth: Truth, values: &Values) -> Option<Way> {
    Some(Way { values: unify(terms, row, values)?, truth, waits: row.contains(&Cell::Blank) })
}

/// `values`, with what it takes for `terms` to spell `row`. A blank fits anything.
pub fn unify(terms: &[Term], row: &[Cell], values: &Values) -> Option<Values> {
    let mut pairs = terms.iter().zip(row).filter(|(_, cell)| **cell != Cell::Blank);
    if pairs.clone().any(|(term, cell)| value(*term, values).is_some_and(|known| known != *cell)) {
        return None;
    }
    let mut values = values.clone();
    let fits = |(term, cell): (&Term, &Cell)| match term {
        Term::Variable(number) => values.entry(*number).or_insert(*cell) == cell,
        _ => true,
    };
    pairs.all(fits).then_some(values)
}

pub fn row(terms: &[Term], values: &Values) -> Row {
    terms.iter().map(|term| value(*term, values).unwrap_or(Cell::Blank)).collect()
}

pub fn value(term: Term, values: &Values) -> Option<Cell> {
    match term {
        Term::Variable(number) => values.get(&number).copied(),
        Term::Constant(cell) => Some(cell),
        Term::Any => None,
    }
}

fn compute(expr: &Expr, values: &Values) -> Option<Cell> {
    match expr {
        Expr::Term(term) => value(*term, values),
        Expr::Call(function, arguments) => call(
            function,
            &arguments.iter().map(|argument| compute(argument, values)).collect::<Option<Row>>()?,
        ),
    }
}
