//! The engine gives the certain and possible rows that the naive evaluator gives.

use crate::cell::{Cell, ONE};
use crate::dice::{Features, features, for_all};
use crate::generate::{self, SMALL, Shape, WITH_CLAIMS};
use crate::naive::{self, Model, Table, Truth};
use crate::probe;
use crate::program::{Literal, Program, Row, Source, joined};
use crate::support::{Project, lines};

fn agree(program: &Program) -> Features {
    let expected = naive::evaluate(program);
    assert_eq!(probe::tables(program).as_ref(), expected.as_ref().map(|model| &model.tables), "{program}");
    expected.map_or(features([("a stopped run", true)]), |model| features_of(&model))
}

fn features_of(model: &Model) -> Features {
    let has = |truth: Truth, is_open: bool| {
        let mut relations =
            model.program.derived().filter(|&id| model.program.relations[id].is_open == is_open);
        relations.any(|id| model.tables[id].values().any(|&found| found == truth))
    };
    let fruitful = model.program.rules.iter().filter(|rule| !model.tables[rule.head].is_empty());
    let literals: Vec<&Literal> = fruitful.clone().flat_map(|rule| &rule.body).collect();
    let cells: Vec<Cell> =
        model.program.derived().flat_map(|id| model.tables[id].keys().flatten().copied()).collect();
    let has_blank = |id: usize| model.tables[id].keys().flatten().any(|&cell| cell == Cell::Blank);
    features([
        ("alternatives", fruitful.clone().any(|rule| !rule.either.is_empty())),
        (
            "tests",
            literals.iter().any(|literal| matches!(literal, Literal::Atom { source: Source::Test(_), .. })),
        ),
        ("texts", cells.iter().any(|cell| matches!(cell, Cell::Text(_)))),
        ("fractions", cells.iter().any(|cell| matches!(cell, Cell::Number(number) if number % ONE != 0))),
        ("blanks", cells.contains(&Cell::Blank)),
        ("a claim with a blank", model.program.claimed.is_some_and(has_blank)),
        ("certain rows", has(Truth::Certain, false) || has(Truth::Certain, true)),
        ("open rows", has(Truth::Possible, true)),
        ("rows left open by an error", has(Truth::Possible, false)),
        ("deep recursion", model.passes > 4),
        (
            "negation",
            literals.iter().any(|literal| matches!(literal, Literal::Atom { is_negated: true, .. })),
        ),
        ("aggregates", literals.iter().any(|literal| matches!(literal, Literal::Aggregate(_)))),
    ])
}

#[test]
fn on_random_programs() {
    let wanted = [
        "certain rows",
        "open rows",
        "rows left open by an error",
        "deep recursion",
        "negation",
        "aggregates",
        "alternatives",
        "tests",
        "texts",
        "fractions",
        "blanks",
        "a stopped run",
    ];
    for_all(500, &wanted, |dice| agree(&generate::program(dice, SMALL)));
}

#[test]
fn on_claims_that_rules_make() {
    for_all(100, &["certain rows", "a claim with a blank"], |dice| {
        agree(&generate::program(dice, WITH_CLAIMS))
    });
}

#[test]
fn with_rules_and_conditions_in_any_order() {
    for_all(200, &["certain rows", "open rows"], |dice| {
        let program = generate::program(dice, SMALL);
        let mut shuffled = program.clone();
        generate::shuffle_rules(&mut shuffled, dice);
        let expected = naive::evaluate(&program);
        assert_eq!(
            probe::tables(&shuffled).as_ref(),
            expected.as_ref().map(|model| &model.tables),
            "{shuffled}"
        );
        expected.map_or(Vec::new(), |model| features_of(&model))
    });
}

#[test]
fn on_sparse_tables() {
    let shape = Shape { values: 9, most_facts: 16, ..SMALL };
    for_all(150, &["certain rows", "deep recursion"], |dice| agree(&generate::program(dice, shape)));
}

/// Many small databases side by side, told apart by a first column, make tables large enough to be
/// planned by their statistics and scanned by several threads. Each is still small to evaluate naively.
#[test]
fn on_large_tables_with_any_number_of_threads() {
    for_all(24, &["planned", "parallel"], |dice| {
        let worlds = if dice.one_in(10) { 17_000 } else { 100 };
        let mut kinds = vec![generate::program(dice, SMALL); 3];
        kinds[1..].iter_mut().for_each(|kind| generate::fill_inputs(kind, dice, SMALL));
        let Ok(models) = kinds.iter().map(naive::evaluate).collect::<Result<Vec<_>, _>>() else {
            return Vec::new();
        };
        let program = &kinds[0];
        let rows = |id: usize, truth: Truth| in_worlds(worlds, truth, |kind| &models[kind].tables[id]);
        let project = Project::new().file("rules.dl", program.rules_text(true));
        project.write("log.jsonl", lines(&program.answer_events()));
        project.write("tables/world.tsv", format!("c0\n{}\n", joined(0..worlds, "\n")));
        for (id, input) in program.relations.iter().enumerate().filter(|(_, input)| input.level == 0) {
            let mut rows = rows(id, Truth::Certain);
            rows.reverse();
            project.write(&format!("tables/r{id}.tsv"), tsv(input.columns.len(), &rows));
        }
        let goal = program.derived().max_by_key(|&id| models[0].tables[id].len() * id).unwrap_or(0);
        for (truth, flags) in [(Truth::Certain, "--threads 3"), (Truth::Possible, "--threads 1 --possible")] {
            let command = format!("query r{goal} log.jsonl --rules rules.dl --facts tables {flags}");
            let found = project.run(&command.split(' ').collect::<Vec<_>>()).exits(0).stdout;
            assert!(
                found == tsv(program.relations[goal].columns.len(), &rows(goal, truth)),
                "{command}{program}"
            );
        }
        let has_rows = !models[0].tables[goal].is_empty();
        features([("planned", has_rows), ("parallel", has_rows && worlds > 100)])
    });
}

fn in_worlds<'a>(worlds: usize, truth: Truth, table_of_kind: impl Fn(usize) -> &'a Table) -> Vec<Row> {
    let rows_of = |world: usize| {
        let rows = table_of_kind(world % 3).iter().filter(move |(_, found)| **found == truth);
        rows.map(move |(row, _)| [&[Cell::whole(world)], row.as_slice()].concat())
    };
    (0..worlds).flat_map(rows_of).collect()
}

fn tsv(arity: usize, rows: &[Row]) -> String {
    let header = joined((0..=arity).map(|column| format!("c{column}")), "\t");
    joined([header].into_iter().chain(rows.iter().map(|row| joined(row, "\t"))), "\n") + "\n"
}
