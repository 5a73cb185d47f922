//! Gives each variable a type, and refuses joins, comparisons and heads that mix types.

use words::counted;

use super::{
    Aggregate, Atom, Checked, Column, Condition, Expr, Function, Literal, Program, Rule, Term, Type, Var,
    Variable, bind_all,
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
    typing.body(&mut rule.body, vec![false; rule.variables.len()])?;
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
                Condition::Row(atom) if !atom.is_negated => self.declare_columns(atom, 0)?,
                Condition::Question(atom) if !atom.is_negated => {
                    self.declare_columns(atom, atom.terms.len() - 1)?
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
            if let Condition::Question(atom) = &literal.condition {
                self.span = literal.span;
                self.require_fit(&atom.terms, self.program.relations[atom.relation].key())?;
            }
        }
        Ok(())
    }

    fn declare_columns(&mut self, atom: &Atom, first: usize) -> Checked<()> {
        let columns = &self.program.relations[atom.relation].columns;
        for (term, column) in atom.terms.iter().zip(columns).skip(first) {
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
                inputs.iter_mut().try_for_each(|input| self.argument(input, &Type::Text, name).map(drop))?;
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
            Fold::Sum if first.family() != Type::Decimal => {
                return Err(
                    self.mismatch(format!("`sum` adds numbers, and its first term is {}", first.family()))
                );
            }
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
        let arity = function.parameters().map(<[Type]>::len).or((function == Function::Text).then_some(1));
        if let Some(arity) = arity.filter(|&arity| arity != arguments.len()) {
            return Err(self.mismatch(format!("`{name}` takes {}", counted(arity, "argument"))));
        }
        let mut are_ints = true;
        for (index, argument) in arguments.iter_mut().enumerate() {
            let ty = match function.parameters() {
                Some(parameters) => self.argument(argument, &parameters[index], name)?,
                None => self.expr(argument)?,
            };
            are_ints &= ty == Some(Type::Int);
        }
        Ok(Some(function.result(are_ints)))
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

    /// A head or a question's key takes only what its column allows.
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
            (Type::Text, _) => "narrow it with `X in [\"…\", \"…\"]`",
            (Type::Decimal, Type::Int) => "make it whole with `floor(X)` or `round(X)`",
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
    }
}
