//! On programs without questions or arithmetic errors, the engine finds clingo's one answer set.

#![allow(clippy::disallowed_types, reason = "this test starts clingo")]

use std::collections::BTreeSet;
use std::process::Command;

use crate::dice::{features, for_all};
use crate::generate::{self, Shape};
use crate::naive::Truth;
use crate::probe;
use crate::program::{Aggregate, Literal, Program, Source, joined};
use crate::support::Run;

#[test]
#[ignore = "needs `pip install clingo`"]
fn on_two_valued_programs() {
    for_all(100, &["derived rows"], |dice| {
        let values = dice.pick(&[4, 6, 9]);
        let shape = Shape {
            values,
            most_facts: 2 * values,
            is_three_valued: false,
            is_typed: false,
            has_claims: false,
        };
        let program = generate::program(dice, shape);
        let tables = probe::tables(&program).unwrap();
        let mut ours = BTreeSet::new();
        for (id, table) in tables.iter().enumerate() {
            assert!(table.values().all(|&truth| truth == Truth::Certain), "{program}");
            ours.extend(table.keys().map(|row| atom(id, row)));
        }
        assert_eq!(ours, answer_set(&program), "{program}");
        features([("derived rows", program.derived().any(|id| !tables[id].is_empty()))])
    });
}

fn answer_set(program: &Program) -> BTreeSet<String> {
    let mut text = String::new();
    for (id, relation) in program.relations.iter().enumerate() {
        text.extend(relation.facts.iter().map(|row| atom(id, row) + ".\n"));
    }
    for rule in &program.rules {
        text.extend(
            rule.ways().iter().map(|way| format!("{} :- {}.\n", atom(rule.head, &rule.terms), body(way))),
        );
    }
    let arguments = ["-m", "clingo", "--models=0", "--verbose=0", "--warn=none"];
    let run = Run::of(
        Command::new("python3").args(arguments),
        text.replace('%', "\\").replace("floor", "").as_bytes(),
    );
    let [atoms, "SATISFIABLE"] = run.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{text}{run:?}") };
    atoms.split_whitespace().map(str::to_owned).collect()
}

fn atom(relation: usize, terms: &[impl std::fmt::Display]) -> String {
    if terms.is_empty() { format!("r{relation}") } else { format!("r{relation}({})", joined(terms, ",")) }
}

fn body(literals: &[Literal]) -> String {
    joined(literals.iter().map(literal), ", ")
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::Atom { source: Source::Relation(id), terms, is_negated } => {
            format!("{}{}", if *is_negated { "not " } else { "" }, atom(*id, terms))
        }
        Literal::Compare(left, comparison, right) => format!("{left} {comparison} {right}"),
        Literal::Member { item, options, is_negated: false } => {
            format!("{item} = ({})", joined(options, ";"))
        }
        Literal::Member { item, options, .. } => {
            joined(options.iter().map(|option| format!("{item} != {option}")), ", ")
        }
        Literal::Aggregate(Aggregate { fold, tuple, body: inner, comparison, other, .. }) => {
            let elements = format!("{{ {} : {} }}", joined(tuple, ","), body(inner));
            // For clingo the least of nothing is infinite. For us there is none.
            let least = usize::from(["min", "max"].contains(fold));
            format!("#{fold} {elements} {comparison} {other}, #count {elements} >= {least}")
        }
        Literal::Atom { .. } | Literal::Number(..) => panic!("a two-valued program asks no questions"),
    }
}
