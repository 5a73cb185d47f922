//! Gives each variable a type, and refuses joins, comparisons and heads that mix types.

use words::counted;

use super::{
    Aggregate, Checked, Column, Condition, Expr, Function, Literal, Program, RelationId, Rule, Term, Type,
    Var, Variable, bind_all,
};
use crate::symbols::Symbols;
use crate::syntax::ast::{Comparison, Fold};
use crate::syntax::{Diagnostic, Span};
use crate::value::Datum;

struct Typing<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    variables: &'a [Variable],
    /// What the columns say of each variable. Constants are checked against this.
    declared: Vec<Option<Type>>,
    /// The same, narrowed by equalities and lists.
    narrowed: Vec<Option<Type>>,
    /// The literal at hand.
    span: Span,
}

pub fn check(mut rule: Rule, program: &Program, symbols: &Symbols) -> Checked<Rule> {
    let unknown = vec![None; rule.variables.len()];
    let (declared, narrowed) = (unknown.clone(), unknown);
    let mut typing =
        Typing { program, symbols, variables: &rule.variables, declared, narrowed, span: rule.span };
    let given = rule.given();
    if rule.is_test {
        typing.declare_columns(rule.head, &rule.terms, 0)?;
    }
    typing.body(&mut rule.body, given)?;
    typing.span = rule.span;
    typing.require_fit(&rule.terms, &program.relations[rule.head].columns)?;
    let types = typing.narrowed;
    rule.variables.iter_mut().zip(types).for_each(|(variable, ty)| variable.ty = ty.unwrap_or(Type::Text));
    Ok(rule)
}

impl Typing<'_> {
    fn body(&mut self, body: &mut [Literal], mut is_bound: Vec<bool>) -> Checked<()> {
        for literal in body.iter() {
            self.span = literal.span;
            match &literal.condition {
                Condition::Row(atom) if !atom.is_negated && !atom.is_test => {
                    self.declare_columns(atom.relation, &atom.terms, 0)?
                }
                Condition::Question(atom) if !atom.is_negated => {
                    self.declare_columns(atom.relation, &atom.terms, atom.terms.len() - 1)?
                }
                _ => {}
            }
        }
        let position = |literal: &Literal| body.iter().position(|other| std::ptr::eq(other, literal));
        let order: Vec<usize> =
            bind_all(body.iter(), &mut is_bound).into_iter().filter_map(position).collect();
        for &index in &order {
            self.span = body[index].span;
            self.condition(&mut body[index].condition)?;
        }
        // Only now has every list and equality narrowed its variable.
        for literal in body.iter() {
            self.span = literal.span;
            let relation = |id: RelationId| &self.program.relations[id];
            match &literal.condition {
                Condition::Question(atom) => self.require_fit(&atom.terms, relation(atom.relation).key())?,
                Condition::Row(atom) if atom.is_test => {
                    self.require_fit(&atom.terms, &relation(atom.relation).columns)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn declare_columns(&mut self, relation: RelationId, terms: &[Term], first: usize) -> Checked<()> {
        let columns = &self.program.relations[relation].columns;
        for (term, column) in terms.iter().zip(columns).skip(first) {
            if let Term::Var(variable) = *term {
                self.narrow(variable, &column.ty)?;
                self.declared[variable] = self.narrowed[variable].clone();
            }
        }
        Ok(())
    }

    fn condition(&mut self, condition: &mut Condition) -> Checked<()> {
        match condition {
            Condition::Row(atom) | Condition::Question(atom) => {
                let types = self.program.relations[atom.relation].columns.iter().map(|column| &column.ty);
                atom.terms.iter().zip(types).try_for_each(|(term, ty)| self.constrain(*term, &ty.family()))
            }
            Condition::Builtin { predicate, inputs, outputs, is_negated } => {
                let name: &str = predicate.test.into();
                let is_listed = predicate.test.takes_pattern() && predicate.pattern.is_none();
                if is_listed && self.expr(&mut inputs[1])? != Some(Type::Pattern) {
                    let message =
                        "a regular expression is written here as a string, or comes from a `pattern` column";
                    return Err(Diagnostic::error("bad_pattern", self.span, message)
                        .note("no text of a log may become one")
                        .into());
                }
                let mut texts = inputs.iter_mut().take(if is_listed { 1 } else { 2 });
                texts.try_for_each(|input| self.argument(input, &Type::Text, name).map(drop))?;
                outputs.iter().zip(predicate.test.outputs()).try_for_each(|(term, ty)| {
                    self.constrain(*term, &if *is_negated { ty.family() } else { ty.clone() })
                })
            }
            Condition::Compare { left, comparison, right } => {
                let (left_type, right_type) =
                    (self.opposite(right, left, *comparison)?, self.opposite(left, right, *comparison)?);
                self.relate(left, right_type.as_ref(), left_type.as_ref(), *comparison)?;
                self.relate(right, left_type.as_ref(), right_type.as_ref(), *comparison)
            }
            Condition::Member { item, options, is_negated } => self.member(item, options, *is_negated),
            Condition::Aggregate(aggregate) => self.aggregate(aggregate),
        }
    }

    fn member(&mut self, item: &mut Expr, options: &mut [Expr], is_negated: bool) -> Checked<()> {
        let mut any_option: Option<Type> = None;
        for option in options {
            let ty = self.opposite(item, option, Comparison::Equal)?.unwrap_or(Type::Text);
            any_option = Some(match (any_option, ty) {
                (None, ty) => ty,
                (Some(Type::OneOf(mut texts)), Type::OneOf(more)) => {
                    texts.extend(more);
                    Type::OneOf(texts)
                }
                (Some(so_far), ty) if so_far == ty => ty,
                (Some(so_far), ty) if so_far.family() == ty.family() => ty.family(),
                (Some(so_far), ty) => return Err(self.incomparable(&so_far, &ty)),
            });
        }
        let item_type = self.expr(item)?;
        let comparison = if is_negated { Comparison::NotEqual } else { Comparison::Equal };
        self.relate(item, any_option.as_ref(), item_type.as_ref(), comparison)
    }

    fn aggregate(&mut self, aggregate: &mut Aggregate) -> Checked<()> {
        let (span, declared, narrowed) = (self.span, self.declared.clone(), self.narrowed.clone());
        let mut is_bound = vec![false; self.variables.len()];
        aggregate.group.iter().for_each(|&variable| is_bound[variable] = true);
        self.body(&mut aggregate.body, is_bound)?;
        let first = self.term(aggregate.tuple[0]).unwrap_or(Type::Text);
        // An aggregate holds even when its body does not, so it says nothing of the rule's variables.
        self.span = span;
        for &variable in &aggregate.group {
            self.declared[variable].clone_from(&declared[variable]);
            self.narrowed[variable].clone_from(&narrowed[variable]);
        }
        let result = match aggregate.fold {
            Fold::Count => Type::Int,
            Fold::Sum | Fold::Mean if first.family() != Type::Decimal => {
                let name: &str = aggregate.fold.into();
                return Err(
                    self.mismatch(format!("`{name}` adds numbers, and its first term is {}", first.family()))
                );
            }
            Fold::Mean => Type::Decimal,
            Fold::Join => Type::Text,
            Fold::Sum | Fold::Min | Fold::Max => first,
        };
        self.coerce(&mut aggregate.other, &result)?;
        let other_type = self.expr(&mut aggregate.other)?;
        self.relate(&aggregate.other, Some(&result), other_type.as_ref(), aggregate.comparison)
    }

    /// The type of `side`, read in the light of what it is compared with.
    fn opposite(&self, other: &mut Expr, side: &mut Expr, comparison: Comparison) -> Checked<Option<Type>> {
        if let Expr::Const(_) = side {
            let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
            let expected = match other {
                Expr::Var(variable) if is_equality && self.declared[*variable].is_some() => {
                    self.declared[*variable].clone()
                }
                _ => self.expr(other)?.map(|ty| ty.family()),
            };
            expected.map_or(Ok(()), |expected| self.coerce(side, &expected))?;
        }
        self.expr(side)
    }

    /// A string must be one of a union's, and stands for a time where one is expected.
    fn coerce(&self, expr: &mut Expr, expected: &Type) -> Checked<()> {
        if let Expr::Const(value) = expr
            && let Datum::Text(text) = value.datum(self.symbols)
            && matches!(expected, Type::Time | Type::OneOf(_))
        {
            *value = expected
                .read(&text, self.symbols)
                .map_err(|cause| Diagnostic::error("bad_constant", self.span, cause))?;
        }
        Ok(())
    }

    /// Checks `side`, whose type is `own`, against a value of type `other`. An equality narrows it.
    fn relate(
        &mut self,
        side: &Expr,
        other: Option<&Type>,
        own: Option<&Type>,
        comparison: Comparison,
    ) -> Checked<()> {
        match (side, own, other) {
            (_, Some(own), Some(other)) if own.family() != other.family() => {
                Err(self.incomparable(own, other))
            }
            (Expr::Var(variable), _, Some(other)) if comparison == Comparison::Equal => {
                self.narrow(*variable, other)
            }
            _ => Ok(()),
        }
    }

    /// `None` for a variable that this very literal binds.
    fn expr(&self, expr: &mut Expr) -> Checked<Option<Type>> {
        let (function, arguments) = match expr {
            Expr::Var(variable) => return Ok(self.term(Term::Var(*variable))),
            Expr::Const(value) => return Ok(self.term(Term::Const(*value))),
            Expr::Call(function, arguments) => (*function, arguments),
        };
        let name = function.name();
        if let Some(arity) = function.arity().filter(|&arity| arity != arguments.len()) {
            return Err(self.mismatch(format!("`{name}` takes {}", counted(arity, "argument"))));
        }
        let types: Vec<Option<Type>> = match (function.parameters(), arguments.as_mut_slice()) {
            (Some(parameters), all) => all
                .iter_mut()
                .zip(parameters)
                .map(|(one, ty)| self.argument(one, ty, name))
                .collect::<Checked<_>>()?,
            (None, [left, right]) if matches!(function, Function::Min | Function::Max) => {
                match (
                    self.opposite(right, left, Comparison::Less)?,
                    self.opposite(left, right, Comparison::Less)?,
                ) {
                    (Some(one), Some(other)) if one.family() != other.family() => {
                        return Err(self.incomparable(&one, &other));
                    }
                    (one, other) => vec![one, other],
                }
            }
            (None, all) => all.iter_mut().map(|one| self.expr(one)).collect::<Checked<_>>()?,
        };
        Ok(Some(function.result(&Vec::from_iter(types.into_iter().flatten()))))
    }

    fn argument(&self, argument: &mut Expr, parameter: &Type, of: &str) -> Checked<Option<Type>> {
        self.coerce(argument, parameter)?;
        match self.expr(argument)? {
            Some(ty) if !ty.fits(parameter) => Err(self.conversion(
                format!("`{of}` takes {}, and is given {}", kind(parameter), kind(&ty)),
                &ty,
                parameter,
            )),
            ty => Ok(ty),
        }
    }

    fn term(&self, term: Term) -> Option<Type> {
        match term {
            Term::Any => None,
            Term::Var(variable) => self.narrowed[variable].clone(),
            Term::Const(value) => Some(match value.datum(self.symbols) {
                Datum::Text(text) => Type::OneOf(vec![text.into_owned()]),
                Datum::Number(number) if number.is_integer() => Type::Int,
                Datum::Number(_) => Type::Decimal,
                Datum::Time(_) => Type::Time,
            }),
        }
    }

    fn constrain(&mut self, term: Term, ty: &Type) -> Checked<()> {
        term.variable().map_or(Ok(()), |variable| self.narrow(variable, ty))
    }

    fn narrow(&mut self, variable: Var, ty: &Type) -> Checked<()> {
        let known = self.narrowed[variable].as_ref().unwrap_or(ty);
        let both = known.meet(ty).ok_or_else(|| {
            let message =
                format!("{} is {}, but here it must be {}", self.describe(variable), kind(known), kind(ty));
            self.conversion(message, known, ty)
        })?;
        self.narrowed[variable] = Some(both);
        Ok(())
    }

    /// A head, a test or a question's key takes only what its column allows.
    fn require_fit(&self, terms: &[Term], columns: &[Column]) -> Checked<()> {
        for (term, column) in terms.iter().zip(columns) {
            if let (Term::Var(variable), Some(ty)) = (*term, self.term(*term))
                && !ty.fits(&column.ty)
            {
                let subject = self.describe(variable);
                let message = format!(
                    "{subject} has the type `{ty}`, but the column `{}` has `{}`",
                    column.name, column.ty
                );
                return Err(self.conversion(message, &ty, &column.ty));
            }
        }
        Ok(())
    }

    fn describe(&self, variable: Var) -> String {
        match self.variables[variable].name.as_str() {
            "" => "a computed value".to_owned(),
            name => format!("`{name}`"),
        }
    }

    fn incomparable(&self, left: &Type, right: &Type) -> Box<Diagnostic> {
        let (from, to) = if right.family() == Type::Text { (right, left) } else { (left, right) };
        self.conversion(format!("this compares {} with {}", kind(left), kind(right)), from, to)
    }

    fn conversion(&self, message: String, from: &Type, to: &Type) -> Box<Diagnostic> {
        let help = match (from.family(), to) {
            (Type::Text, Type::Int | Type::Decimal) => {
                "read a number from text with `number(V, N)` or `integer(V, N)`"
            }
            (Type::Text, Type::Time) => "read a time from text with `time(V, T)`",
            (Type::Pattern, _) | (_, Type::Pattern) => {
                "no text can become a pattern; `text(P)` makes text of one"
            }
            (Type::Text, _) => "narrow it with `X in [\"…\", \"…\"]`",
            (Type::Decimal, Type::Int) => {
                "make it whole with `floor(X)` or `round(X)`, or divide with `div(A, B)`"
            }
            (_, Type::Text | Type::OneOf(_)) => "make text of it with `text(X)`",
            _ => "`seconds_between(T, U)` gives a number from two times",
        };
        self.mismatch(message).help(help).into()
    }

    fn mismatch(&self, message: String) -> Box<Diagnostic> {
        Diagnostic::error("type_mismatch", self.span, message).into()
    }
}

fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::Text | Type::OneOf(_) => "text",
        Type::Int => "a whole number",
        Type::Decimal => "a number",
        Type::Time => "a time",
        Type::Pattern => "a pattern",
    }
}
