//! Matches an atom to its relation or predicate, and its arguments to columns.

use regex::Regex;
use strum::VariantNames;
use words::{counted, listed};

use super::Lowering;
use crate::check::types::compile;
use crate::check::{
    Atom, Checked, Column, Condition, Kind, Predicate, Program, Relation, RelationId, Term, Test, Type,
};
use crate::symbols::Symbols;
use crate::syntax::Diagnostic;
use crate::syntax::ast::{self, Arguments, ExprKind, Name};
use crate::value::Value;

/// An atom that a person asks about: its relation, and a value for each column that they gave.
pub fn ground_atom(
    written: &ast::Atom,
    program: &Program,
    symbols: &Symbols,
) -> Checked<(RelationId, Vec<Option<Value>>)> {
    let is_open = |expr: &&ast::Expr| {
        !matches!(expr.kind, ExprKind::Text(_) | ExprKind::Number(_) | ExprKind::Wildcard)
    };
    if let Some(expr) = written.expressions().into_iter().find(is_open) {
        return Err(Diagnostic::error("syntax", expr.span, "expected a string, a number or `_`").into());
    }
    let mut lowering = Lowering::new(program, &program.names, symbols);
    let relation = lowering.resolve(&written.name)?;
    let value = |term: Term| if let Term::Const(value) = term { Some(value) } else { None };
    Ok((relation, lowering.terms(written, relation)?.into_iter().map(value).collect()))
}

impl Lowering<'_> {
    pub(super) fn resolve(&self, name: &Name) -> Checked<RelationId> {
        self.scope.get(&name.text).copied().ok_or_else(|| {
            let error =
                Diagnostic::error("unknown_relation", name.span, format!("`{}` is not declared", name.text));
            let known = self.scope.keys().map(String::as_str).chain(Test::VARIANTS.iter().copied());
            match self.program.relations.iter().find(|relation| relation.name == name.text) {
                Some(hidden) => error.help(format!(
                    "there is one at {}, but it is not `pub`, or this file does not `use` that one",
                    self.program.files.locate(hidden.span)
                )),
                None => {
                    error.help("declare it with `relation`, `input` or `question`").suggest(&name.text, known)
                }
            }
            .into()
        })
    }

    pub(super) fn atom(
        &mut self,
        written: &ast::Atom,
        is_negated: bool,
        is_answered: bool,
    ) -> Checked<Condition> {
        let name = &written.name;
        if let (false, Ok(test)) = (is_answered || self.scope.contains_key(&name.text), name.text.parse()) {
            return self.predicate(written, test, is_negated);
        }
        let mut relation = self.resolve(name)?;
        let is_question = self.program.relations[relation].kind == Kind::Question;
        if is_answered {
            if !is_question || self.program.relations[relation].is_built_in {
                let message =
                    format!("`answered` needs a question that somebody answers, and `{}` is none", name.text);
                return Err(Diagnostic::error("bad_answered", name.span, message).into());
            }
            relation = self.program.answered(relation);
        }
        let is_test = self.program.relations[relation].is_test();
        let atom = Atom { relation, terms: self.terms(written, relation)?, is_negated, is_test };
        Ok(if is_question && !is_answered { Condition::Question(atom) } else { Condition::Row(atom) })
    }

    pub(super) fn terms(&mut self, written: &ast::Atom, relation: RelationId) -> Checked<Vec<Term>> {
        let relation = &self.program.relations[relation];
        let mut terms = vec![Term::Any; relation.columns.len()];
        for (column, argument) in by_column(written, relation)? {
            terms[column] = self.term(argument, &relation.columns[column])?;
        }
        Ok(terms)
    }

    fn term(&mut self, argument: &ast::Expr, column: &Column) -> Checked<Term> {
        let takes_numbers = column.ty.family() == Type::Decimal;
        match &argument.kind {
            ExprKind::Wildcard => Ok(Term::Any),
            ExprKind::Text(text) if !takes_numbers => {
                self.constant(text, &column.ty, argument.span).map(Term::Const)
            }
            ExprKind::Number(text) if takes_numbers => {
                self.constant(text, &column.ty, argument.span).map(Term::Const)
            }
            ExprKind::Text(_) | ExprKind::Number(_) => {
                let message = format!("the column `{}` has the type `{}`", column.name, column.ty);
                let help = if takes_numbers {
                    "write a number, without quotes"
                } else {
                    "put this in double quotes"
                };
                Err(Diagnostic::error("type_mismatch", argument.span, message).help(help).into())
            }
            _ => self.named(argument),
        }
    }

    fn predicate(&mut self, written: &ast::Atom, test: Test, is_negated: bool) -> Checked<Condition> {
        let arity = test.inputs() + test.outputs().len();
        let arguments = match &written.arguments {
            Arguments::Positional(arguments) if arguments.len() == arity => arguments,
            _ => {
                let message =
                    format!("`{}` takes {} in round brackets", written.name.text, counted(arity, "argument"));
                return Err(Diagnostic::error("wrong_columns", written.span, message).into());
            }
        };
        let (inputs, outputs) = arguments.split_at(test.inputs());
        let pattern =
            test.takes_pattern().then(|| written_pattern(&inputs[1], test)).flatten().transpose()?;
        let inputs = self.exprs(inputs)?;
        let outputs = outputs
            .iter()
            .zip(test.outputs())
            .map(|(output, ty)| {
                self.term(output, &Column { name: written.name.text.clone(), ty: ty.clone() })
            })
            .collect::<Checked<_>>()?;
        Ok(Condition::Builtin { predicate: Predicate::new(test, pattern), inputs, outputs, is_negated })
    }
}

fn written_pattern(written: &ast::Expr, test: Test) -> Option<Checked<Regex>> {
    let bad = |message: &str| Diagnostic::error("bad_pattern", written.span, message);
    let ExprKind::Text(text) = &written.kind else { return None };
    Some(match compile(text) {
        Err(cause) => Err(bad("this is not a regular expression").note(cause).into()),
        Ok(regex) if test == Test::Captures && regex.captures_len() != 2 => {
            Err(bad("`captures` needs exactly one group in round brackets")
                .help("write other groups as `(?:…)`")
                .into())
        }
        Ok(regex) => Ok(regex),
    })
}

fn by_column<'a>(written: &'a ast::Atom, relation: &Relation) -> Checked<Vec<(usize, &'a ast::Expr)>> {
    let name = &relation.name;
    let columns = || format!("its columns are {}", listed(relation.column_names()));
    let wrong = |message: String| Diagnostic::error("wrong_columns", written.span, message).note(columns());
    match &written.arguments {
        Arguments::Positional(_) if relation.needs_column_names() => {
            Err(wrong(format!("`{name}` is read by column name only"))
                .help(format!("write `{name}{{{}: X}}`, and leave out the rest", relation.columns[0].name))
                .into())
        }
        Arguments::Positional(arguments) if arguments.len() != relation.columns.len() => Err(wrong(format!(
            "`{name}` has {}, not {}",
            counted(relation.columns.len(), "column"),
            arguments.len()
        ))
        .into()),
        Arguments::Positional(arguments) => Ok(arguments.iter().enumerate().collect()),
        Arguments::Named(pairs) => {
            let mut found: Vec<(usize, &ast::Expr)> = Vec::new();
            for (Name { text, span }, argument) in pairs {
                let column = relation.column_names().position(|column| column == text).ok_or_else(|| {
                    Diagnostic::error("unknown_column", *span, format!("`{name}` has no column `{text}`"))
                        .note(columns())
                        .suggest(text, relation.column_names())
                })?;
                if found.iter().any(|(earlier, _)| *earlier == column) {
                    return Err(Diagnostic::error(
                        "wrong_columns",
                        *span,
                        format!("`{text}` is given twice"),
                    )
                    .into());
                }
                found.push((column, argument));
            }
            Ok(found)
        }
    }
}
