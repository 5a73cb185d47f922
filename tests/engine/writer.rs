//! Writes one random rule, each condition from the variables that those before it bind.

use crate::cell::{Cell, Kind};
use crate::dice::Dice;
use crate::generate::Shape;
use crate::program::*;

const COMPARISONS: [&str; 6] = ["!=", "<=", ">=", "<", ">", "="];

struct Writer<'a> {
    dice: &'a mut Dice,
    shape: Shape,
    program: &'a Program,
    head: usize,
    known: Vec<usize>,
    /// The variables that an aggregate binds.
    counted: Vec<Term>,
    variables: usize,
}

/// What a body may read.
#[derive(Clone, Copy)]
struct Reach {
    top_level: usize,
    is_open: bool,
}

/// A relation's first rule starts below it, so that there are rows, and the others lean to recursion.
pub fn rule(dice: &mut Dice, shape: Shape, program: &Program, head: usize, nth: usize) -> Rule {
    let mut writer =
        Writer { dice, shape, program, head, known: Vec::new(), counted: Vec::new(), variables: 0 };
    let Relation { level, is_open, is_test, ref columns, .. } = program.relations[head];
    let reach = Reach { top_level: level - usize::from(nth == 0 || is_test), is_open };
    let given: Option<Vec<Term>> = is_test.then(|| columns.iter().map(|&kind| writer.fresh(kind)).collect());
    let mut body = Vec::new();
    for _ in 0..if nth == 0 || is_test { 0 } else { writer.dice.pick(&[0, 1, 1, 1, 2]) } {
        let peers = writer.readable(reach).into_iter().filter(|&id| program.relations[id].level == level);
        let peer = writer.dice.pick(&peers.collect::<Vec<_>>());
        body.extend(writer.read(peer));
    }
    body.extend(if is_test { writer.condition(reach) } else { writer.any_read(reach) });
    let is_claimed = program.claimed == Some(head);
    for _ in 0..writer.dice.below(4).max(usize::from(is_claimed)) {
        match writer.dice.one_in(if is_claimed { 2 } else { 4 }) {
            true => body.push(writer.aggregate(reach)),
            false => body.extend(writer.condition(reach)),
        }
    }
    let terms = given.unwrap_or_else(|| columns.iter().map(|&kind| writer.result(kind)).collect());
    let either = if writer.dice.one_in(6) { writer.alternatives(reach) } else { Vec::new() };
    Rule { head, terms, body, either }
}

impl Writer<'_> {
    fn alternatives(&mut self, reach: Reach) -> Vec<Vec<Literal>> {
        let outside = self.known.clone();
        let (first, mut second) = (self.condition(reach), Vec::new());
        self.known = outside;
        while second.len() <= first.len() {
            second.extend(self.condition(reach));
        }
        vec![first, second]
    }

    fn condition(&mut self, reach: Reach) -> Vec<Literal> {
        let (kind, top_level) = (self.shape.kind(self.dice), self.below_head(reach).top_level);
        let test = self
            .program
            .relations
            .iter()
            .rposition(|it| it.is_test && it.level <= top_level && it.is_open <= reach.is_open);
        if let Some(id) =
            test.filter(|_| self.dice.one_in(if self.program.relations[self.head].is_test { 16 } else { 2 }))
        {
            let terms = self.program.relations[id].columns.iter().map(|&kind| self.given(kind)).collect();
            return vec![Literal::Atom { source: Source::Test(id), terms, is_negated: self.dice.one_in(2) }];
        }
        vec![match self.dice.below(if reach.is_open { 12 } else { 8 }) {
            1 | 2 => self.absence(reach),
            3 => Literal::Compare(self.operand(kind), self.dice.pick(&COMPARISONS), self.operand(kind)),
            4 => {
                let value = self.bounded(kind);
                Literal::Compare(Expr::Term(self.fresh(kind)), "=", value)
            }
            5 => {
                let options = (0..1 + self.dice.below(3)).map(|_| self.bounded(kind)).collect();
                match self.dice.below(3) {
                    0 => Literal::Member { options, item: Expr::Term(self.fresh(kind)), is_negated: false },
                    how => Literal::Member { options, item: self.operand(kind), is_negated: how == 2 },
                }
            }
            6 if self.shape.is_three_valued && self.dice.one_in(2) => return self.ask(Source::Answered),
            7 if kind == Kind::Text => Literal::Number(self.given(kind), self.fresh(Kind::Number)),
            0 | 6 | 7 => return self.any_read(reach),
            _ => return self.ask(Source::Question),
        }]
    }

    fn readable(&self, reach: Reach) -> Vec<usize> {
        let fits = |relation: &Relation| {
            !relation.is_test && relation.level <= reach.top_level && relation.is_open <= reach.is_open
        };
        let mut ids: Vec<usize> =
            (0..self.program.relations.len()).filter(|&id| fits(&self.program.relations[id])).collect();
        // What is only possible is the more telling.
        ids.extend(self.program.claimed.filter(|id| ids.contains(id)).into_iter().flat_map(|id| [id; 2]));
        ids
    }

    fn below_head(&self, reach: Reach) -> Reach {
        Reach { top_level: self.program.relations[self.head].level - 1, ..reach }
    }

    /// Rules above the relation that makes claims see only the claims.
    fn source(&self, relation: usize) -> (Source, Vec<Kind>) {
        match self.program.claimed == Some(relation) && relation != self.head {
            true => (Source::Claims(relation), vec![Kind::Text; 2]),
            false => (Source::Relation(relation), self.program.relations[relation].columns.clone()),
        }
    }

    fn any_read(&mut self, reach: Reach) -> Vec<Literal> {
        let relation = self.dice.pick(&self.readable(reach));
        self.read(relation)
    }

    fn read(&mut self, relation: usize) -> Vec<Literal> {
        let (source, columns) = self.source(relation);
        let (joined_column, earlier) = (self.dice.below(columns.len()), self.known.clone());
        let term = |(column, kind): (usize, Kind)| match self.dice.below(12) {
            0..10 if column == joined_column && earlier.iter().any(|&known| kind_of(known) == kind) => {
                self.given(kind)
            }
            0..10 => self.fresh(kind),
            10 => Term::Any,
            _ => self.given(kind),
        };
        let terms: Vec<Term> = columns.into_iter().enumerate().map(term).collect();
        let value =
            terms.last().copied().filter(|&value| matches!(source, Source::Claims(_)) && value != Term::Any);
        let number = value
            .filter(|_| !self.dice.one_in(3))
            .map(|value| Literal::Number(value, self.fresh(Kind::Number)));
        [Literal::Atom { source, terms, is_negated: false }].into_iter().chain(number).collect()
    }

    fn absence(&mut self, reach: Reach) -> Literal {
        let mut relations = self.readable(self.below_head(reach));
        relations.extend(relations.clone().into_iter().filter(|&id| self.program.relations[id].is_open));
        let relation = self.dice.pick(&relations);
        let (source, columns) = self.source(relation);
        let term = |kind| if self.dice.one_in(6) { Term::Any } else { self.given(kind) };
        Literal::Atom { source, terms: columns.into_iter().map(term).collect(), is_negated: true }
    }

    fn ask(&mut self, source: fn(usize) -> Source) -> Vec<Literal> {
        let (source, key) = (source(self.dice.below(QUESTIONS)), self.given(Kind::Number));
        let ask =
            |answer: Term, is_negated: bool| Literal::Atom { source, terms: vec![key, answer], is_negated };
        match self.dice.below(6) {
            0..4 => vec![ask(Term::Constant(Cell::Text(self.dice.pick(&ANSWERS))), self.dice.one_in(2))],
            4 => vec![ask(Term::Any, self.dice.one_in(2))],
            _ => {
                // It stays unknown to the other conditions, which would have to spell its few values.
                let answer = self.fresh(Kind::Text);
                self.known.pop();
                vec![ask(answer, false), Literal::Number(answer, self.fresh(Kind::Number))]
            }
        }
    }

    fn aggregate(&mut self, reach: Reach) -> Literal {
        let reach = Reach { is_open: reach.is_open && !self.dice.one_in(4), ..self.below_head(reach) };
        let (outside, first_own) = (self.known.clone(), self.variables);
        let mut body = self.any_read(reach);
        (0..self.dice.below(3)).for_each(|_| body.extend(self.condition(reach)));
        if reach.is_open && self.dice.one_in(2) {
            body.extend(self.ask(Source::Question));
        }
        // A sum of the rule's own variable could grow with each round of a recursion.
        let last = self.known.last().copied().filter(|&last| last >= first_own);
        let first = last.map_or(Term::Constant(Cell::whole(1)), Term::Variable);
        let kind = last.map_or(Kind::Number, kind_of);
        let tuple =
            [first].into_iter().chain(self.dice.one_in(3).then(|| self.given(Kind::Number))).collect();
        self.known = outside;
        let fold = self.dice.pick(&["count", "min", "max", if kind == Kind::Text { "count" } else { "sum" }]);
        // The results of these two are too long to compute with, so they are only compared.
        let is_long = self.shape.is_typed && self.dice.one_in(6);
        let (fold, kind) = match (fold, kind) {
            ("count", _) | (_, Kind::Text) if is_long => ("join", Kind::Text),
            _ if is_long => ("mean", kind),
            ("count", _) => (fold, Kind::Number),
            _ => (fold, kind),
        };
        let (comparison, other) = if is_long || self.dice.one_in(3) {
            (self.dice.pick(&COMPARISONS), Term::Constant(self.shape.cell(self.dice, kind)))
        } else {
            let result = self.fresh(kind);
            self.counted.push(result);
            ("=", result)
        };
        Literal::Aggregate(Aggregate { fold, tuple, body, first_own, comparison, other })
    }

    /// A side of a test. An aggregate's result never stands alone, where the test could bind it instead.
    fn operand(&mut self, kind: Kind) -> Expr {
        match self.given(kind) {
            term if self.counted.contains(&term) || self.dice.one_in(3) => {
                self.operation(Expr::Term(term), kind)
            }
            term => Expr::Term(term),
        }
    }

    /// A value that no recursion can make grow without end.
    fn bounded(&mut self, kind: Kind) -> Expr {
        let limit = Expr::Term(Term::Constant(Cell::whole(self.shape.values + 1)));
        match kind {
            Kind::Number => Expr::Call("%", vec![self.operand(kind), limit]),
            Kind::Text if self.dice.one_in(2) => Expr::Call("text", vec![self.bounded(Kind::Number)]),
            Kind::Text => Expr::Call("upper", vec![self.operand(kind)]),
        }
    }

    fn operation(&mut self, left: Expr, kind: Kind) -> Expr {
        let right = match self.shape.kind(self.dice) {
            Kind::Number if self.shape.is_three_valued && self.dice.one_in(8) => {
                Expr::Term(Term::Constant(Cell::whole(0)))
            }
            Kind::Text if kind == Kind::Number => {
                Expr::Call("length", vec![Expr::Term(self.given(Kind::Text))])
            }
            other => Expr::Term(self.given(other)),
        };
        let operators = ["+", "-", "*", "/", "%", "div", "%", "min", "max"];
        match self.dice.pick(&operators[..if self.shape.is_typed { 9 } else { 5 }]) {
            _ if kind == Kind::Text => Expr::Call("concat", vec![left, right]),
            "/" if !self.shape.is_three_valued => Expr::Call("-", vec![left, right]),
            "%" if !self.shape.is_three_valued => {
                Expr::Call("%", vec![left, Expr::Term(Term::Constant(Cell::whole(3)))])
            }
            operator => Expr::Call(operator, vec![left, right]),
        }
    }

    /// A column of the head, which leans to what was computed last.
    fn result(&mut self, kind: Kind) -> Term {
        match self.counted.last().copied().or(self.known.last().map(|&last| Term::Variable(last))) {
            Some(Term::Variable(last)) if kind_of(last) == kind && self.dice.one_in(2) => {
                Term::Variable(last)
            }
            _ => self.given(kind),
        }
    }

    /// A variable that has a value by now, or now and then a constant.
    fn given(&mut self, kind: Kind) -> Term {
        let known: Vec<usize> = self.known.iter().copied().filter(|&known| kind_of(known) == kind).collect();
        match known.is_empty() || self.dice.one_in(10) {
            true => Term::Constant(self.shape.cell(self.dice, kind)),
            false => Term::Variable(self.dice.pick(&known)),
        }
    }

    fn fresh(&mut self, kind: Kind) -> Term {
        let variable = self.variables + usize::from(kind == Kind::Text);
        self.variables += 2;
        self.known.push(variable);
        Term::Variable(variable)
    }
}
