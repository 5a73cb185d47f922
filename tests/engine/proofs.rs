//! Every proof and every why-not passes the checker, and no forgery does.

use groundrules::{Standing, Step};

use crate::cell::{Cell, Kind};
use crate::checker::check;
use crate::dice::{Dice, Features, for_all};
use crate::generate::{self, SMALL, Shape, WITH_CLAIMS};
use crate::program::{Program, Row, joined};
use crate::{naive, probe};

/// The atom to ask about. A blank is asked about with a value that nothing has.
fn goal(program: &Program, relation: usize, row: &Row) -> (Row, String) {
    let cell = |(&cell, kind): (&Cell, &Kind)| match (cell, kind) {
        (Cell::Blank, Kind::Number) => Cell::whole(777),
        (Cell::Blank, Kind::Text) => Cell::Text("unheard of"),
        _ => cell,
    };
    let row: Row = row.iter().zip(&program.relations[relation].columns).map(cell).collect();
    let atom = format!("r{relation}({})", joined(row.iter().map(|cell| cell.literal()), ", "));
    (row, atom)
}

fn check_all_rows(dice: &mut Dice, shape: Shape) -> Features {
    let program = generate::program(dice, shape);
    let Ok(model) = naive::evaluate(&program) else { return Vec::new() };
    let (evaluation, mut seen) = (probe::evaluate(&program).unwrap(), Features::new());
    for id in program.derived() {
        let guess: Row = program.relations[id].columns.iter().map(|&kind| shape.cell(dice, kind)).collect();
        for row in model.tables[id].keys().take(12).chain([&guess]) {
            let (row, atom) = goal(&program, id, row);
            let explanation = evaluation.explain(&atom).unwrap();
            let found = check(&model, &evaluation, (id, &row), &explanation.proofs()[0]);
            seen.extend(found.unwrap_or_else(|fault| panic!("{fault}\n{explanation}{program}")));
        }
    }
    seen
}

#[test]
fn every_proof_checks() {
    let wanted = [
        "certain",
        "possible",
        "why not",
        "recursion",
        "repeated",
        "a negated row",
        "an aggregate",
        "a blank",
        "a test",
    ];
    for_all(150, &wanted, |dice| check_all_rows(dice, SMALL));
}

#[test]
fn so_does_every_proof_through_claims_that_rules_make() {
    for_all(50, &["a claim", "a blank"], |dice| check_all_rows(dice, WITH_CLAIMS));
}

#[test]
fn the_checker_rejects_forged_proofs() {
    let forgeries: [fn(&mut Step); 4] = [
        |proof| proof.truth = Standing::False,
        |proof| proof.rules.clear(),
        |proof| proof.rules[0].conditions.clear(),
        |proof| proof.rules[0].conditions[0].truth = Standing::False,
    ];
    for_all(20, &["forged"], |dice| {
        let program = generate::program(dice, SMALL);
        let Ok(model) = naive::evaluate(&program) else { return Vec::new() };
        let found = program.derived().find_map(|id| Some((id, model.tables[id].keys().next()?)));
        let Some((id, row)) = found else { return Vec::new() };
        let (evaluation, (row, atom)) = (probe::evaluate(&program).unwrap(), goal(&program, id, row));
        let honest = evaluation.explain(&atom).unwrap();
        for (nth, forge) in forgeries.into_iter().enumerate() {
            let mut proof = honest.proofs()[0].clone();
            forge(&mut proof);
            assert!(check(&model, &evaluation, (id, &row), &proof).is_err(), "forgery {nth}");
        }
        vec!["forged".into()]
    });
}
