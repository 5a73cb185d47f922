//! Makes random programs that are safe, stratified and finite.

use crate::cell::{Cell, Kind, ONE};
use crate::dice::Dice;
use crate::program::*;
use crate::{naive, writer};

const INPUTS: usize = 3;
/// Some of them are numbers, and their order is not that of their letters.
const TEXTS: [&str; 9] = ["1", "a", "1.5", "B", "2", "é", "0", "b", "3"];

#[derive(Clone, Copy)]
pub struct Shape {
    /// Numbers in facts and constants are below this, and there are this many texts.
    pub values: usize,
    pub most_facts: usize,
    /// Whether there are questions, and divisors that may be zero.
    pub is_three_valued: bool,
    /// Whether there is what clingo lacks: texts, fractions, named tests and more functions.
    pub is_typed: bool,
    /// Whether rules make claims, and others read them.
    pub has_claims: bool,
}

pub const SMALL: Shape =
    Shape { values: 4, most_facts: 8, is_three_valued: true, is_typed: true, has_claims: false };
pub const WITH_CLAIMS: Shape = Shape { has_claims: true, ..SMALL };

impl Shape {
    pub fn kind(self, dice: &mut Dice) -> Kind {
        if self.is_typed && dice.one_in(5) { Kind::Text } else { Kind::Number }
    }

    pub fn cell(self, dice: &mut Dice, kind: Kind) -> Cell {
        match kind {
            Kind::Text => Cell::Text(dice.pick(&TEXTS[..self.values])),
            Kind::Number if self.is_typed && dice.one_in(10) => Cell::Number(ONE + ONE / 2),
            Kind::Number => Cell::whole(dice.below(self.values)),
        }
    }
}

fn relation(columns: Vec<Kind>, level: usize, is_open: bool) -> Relation {
    Relation { columns, level, is_open, is_test: false, facts: Vec::new() }
}

pub fn program(dice: &mut Dice, shape: Shape) -> Program {
    let columns = |dice: &mut Dice, arity: usize| (0..arity).map(|_| shape.kind(dice)).collect();
    let last = 2 + dice.below(2);
    let inputs = [vec![Kind::Number; 2], columns(dice, 1), columns(dice, last)];
    let mut relations: Vec<Relation> = inputs.map(|columns| relation(columns, 0, false)).into();
    if !shape.has_claims && dice.one_in(4) {
        return paths(dice, shape, relations);
    }
    let claimed = shape.has_claims.then_some(INPUTS);
    relations.extend(claimed.map(|_| relation(columns(dice, 2), 1, true)));
    let mut level = 1 + usize::from(shape.has_claims);
    relations.extend(dice.several(2, 5 - usize::from(shape.has_claims), |dice| {
        let (arity, is_open) = (dice.pick(&[2, 1, 2, 2, 1, 3, 0]), shape.has_claims || dice.one_in(2));
        let is_test = shape.is_typed && dice.one_in(6);
        level += usize::from(is_test);
        let relation =
            Relation { is_test, ..relation(columns(dice, arity), level, shape.is_three_valued && is_open) };
        level += usize::from(is_test || dice.one_in(2));
        relation
    }));
    let mut program = Program { relations, rules: Vec::new(), answers: Vec::new(), claimed };
    for head in INPUTS..program.relations.len() {
        for nth in 0..1 + dice.below(3) {
            program.rules.push(writer::rule(dice, shape, &program, head, nth));
        }
    }
    let most_answers = if shape.is_three_valued { 8 } else { 0 };
    program.answers = dice.several(0, most_answers, |dice| answer(dice, shape));
    fill_inputs(&mut program, dice, shape);
    if naive::is_too_slow(&program) {
        program.rules.truncate(1);
    }
    program
}

/// Two relations that extend each other's paths through a thin graph. They take many rounds, and a row
/// that one round misses is seldom found another way.
fn paths(dice: &mut Dice, shape: Shape, mut relations: Vec<Relation>) -> Program {
    let (is_open, node) = (shape.is_three_valued, |nth: usize| Term::Variable(2 * nth));
    relations.extend(vec![relation(vec![Kind::Number; 2], 1, is_open); 2]);
    let mut rules = Vec::new();
    for nth in 0..3 + dice.below(3) {
        let steps =
            if nth == 0 { vec![0] } else { dice.several(2, 3, |dice| dice.pick(&[INPUTS, INPUTS + 1, 0])) };
        let step = |(from, &relation): (usize, &usize)| {
            let mut terms = vec![node(from), node(from + 1)];
            terms.rotate_left(usize::from(dice.one_in(8)));
            Literal::Atom { source: Source::Relation(relation), terms, is_negated: false }
        };
        let mut body: Vec<Literal> = steps.iter().enumerate().map(step).collect();
        if is_open && dice.one_in(4) {
            let terms = vec![node(0), Term::Constant(Cell::Text(ANSWERS[0]))];
            body.push(Literal::Atom { source: Source::Question(0), terms, is_negated: true });
        }
        rules.push(Rule {
            head: INPUTS + nth % 2,
            terms: vec![node(0), node(steps.len())],
            body,
            either: Vec::new(),
        });
    }
    let answers = dice.several(0, if is_open { 8 } else { 0 }, |dice| answer(dice, shape));
    let mut program = Program { relations, rules, answers, claimed: None };
    let edge =
        |from: usize| [from, if dice.one_in(8) { dice.below(8) } else { from + 1 }].map(Cell::whole).into();
    program.relations[0].facts = (0..7).map(edge).collect();
    program
}

pub fn fill_inputs(program: &mut Program, dice: &mut Dice, shape: Shape) {
    for input in &mut program.relations[..INPUTS] {
        let row = |dice: &mut Dice| input.columns.iter().map(|&kind| shape.cell(dice, kind)).collect();
        input.facts = dice.several(shape.most_facts / 2, shape.most_facts, row);
    }
    if dice.one_in(12) {
        program.relations[INPUTS - 1].facts.clear();
    }
}

pub fn answer(dice: &mut Dice, shape: Shape) -> Answer {
    Answer {
        question: dice.below(QUESTIONS),
        key: shape.cell(dice, Kind::Number),
        answer: dice.pick(&ANSWERS),
        by: dice.below(2),
        day: dice.pick(&[None, Some(1), Some(2), Some(3)]),
    }
}

pub fn shuffle_rules(program: &mut Program, dice: &mut Dice) {
    dice.shuffle(&mut program.rules);
    for rule in &mut program.rules {
        dice.shuffle(&mut rule.body);
        dice.shuffle(&mut rule.either);
        for literal in &mut rule.body {
            if let Literal::Aggregate(aggregate) = literal {
                dice.shuffle(&mut aggregate.body);
            }
        }
    }
}
