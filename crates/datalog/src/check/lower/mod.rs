//! Resolves the names in one rule and numbers its variables. An expression inside an atom, or an
//! aggregate inside an expression, becomes a literal of its own, so that later passes meet flat shapes.

mod atom;

pub use atom::ground_atom;
use hashbrown::HashMap;

use super::declare::Scope;
use super::ways::Way;
use super::{
    Aggregate, Checked, Condition, Expr, Function, Kind, Literal, Program, Rule, Term, Type, Var, Variable,
};
use crate::symbols::Symbols;
use crate::syntax::ast::{self, Comparison, ExprKind, LiteralKind};
use crate::syntax::{Diagnostic, Span};
use crate::value::Value;

/// Bounds the planner's work and the depth of a join.
const MAX_CONDITIONS: usize = 100;

struct Lowering<'a> {
    program: &'a Program,
    scope: &'a Scope,
    symbols: &'a Symbols,
    variables: Vec<Variable>,
    /// The variables that occur outside every aggregate.
    outer: HashMap<String, Var>,
    /// Inside an aggregate, its own variables.
    inner: Option<HashMap<String, Var>>,
    /// The literals so far, of the rule or of the aggregate being lowered.
    body: Vec<Literal>,
}

pub fn rule(
    written: &ast::Rule,
    way: Way,
    program: &Program,
    scope: &Scope,
    symbols: &Symbols,
) -> Checked<Rule> {
    let mut lowering = Lowering::new(program, scope, symbols);
    let expressions = written.body.iter().flat_map(ast::Literal::expressions);
    written.head.expressions().into_iter().chain(expressions).for_each(|expr| lowering.name_outer(expr));
    let head = lowering.resolve(&written.head.name)?;
    check_head(written, head, program)?;
    way.body.iter().try_for_each(|literal| lowering.literal(literal))?;
    let terms = lowering.terms(&written.head, head)?;
    if let Some(column) = terms.iter().position(|term| *term == Term::Any) {
        let message =
            format!("the head gives no value for `{}`", program.relations[head].columns[column].name);
        return Err(Diagnostic::error("unbound_variable", written.head.span, message).into());
    }
    lowering.variables.iter_mut().for_each(|variable| variable.uses.sort());
    Ok(Rule {
        head,
        terms,
        body: lowering.body,
        variables: lowering.variables,
        span: written.span,
        branches: way.branches,
        is_test: program.relations[head].is_test(),
    })
}

fn check_head(written: &ast::Rule, head: usize, program: &Program) -> Checked<()> {
    let relation = &program.relations[head];
    let is_in_pack = |span: Span| program.files.of(span).is_built_in;
    let (what, help) = match relation.kind {
        Kind::Input if relation.is_built_in => ("is built in", "declare a relation of your own"),
        Kind::Input if !written.body.is_empty() => {
            ("is an input", "an input gets its rows from facts and tables; only a `relation` has rules")
        }
        Kind::Question | Kind::Answered(_) => ("is a question", "its answers come from outside the rules"),
        Kind::Derived if !relation.is_built_in && is_in_pack(relation.span) && !is_in_pack(written.span) => {
            ("belongs to a pack", "declare a relation of your own")
        }
        Kind::Input | Kind::Derived => return Ok(()),
    };
    let message = format!("`{}` {what}, so this cannot add rows to it", relation.name);
    Err(Diagnostic::error("bad_head", written.head.name.span, message).help(help).into())
}

impl<'a> Lowering<'a> {
    fn new(program: &'a Program, scope: &'a Scope, symbols: &'a Symbols) -> Self {
        let (variables, outer, body) = Default::default();
        Self { program, scope, symbols, variables, outer, inner: None, body }
    }

    fn name_outer(&mut self, expr: &ast::Expr) {
        match &expr.kind {
            ExprKind::Variable(name) if !self.outer.contains_key(name) => {
                let variable = self.fresh(name);
                self.outer.insert(name.clone(), variable);
            }
            ExprKind::Call(_, arguments) => arguments.iter().for_each(|argument| self.name_outer(argument)),
            _ => {}
        }
    }

    fn fresh(&mut self, name: &str) -> Var {
        self.variables.push(Variable { name: name.to_owned(), uses: Vec::new(), ty: Type::Text });
        self.variables.len() - 1
    }

    fn variable(&mut self, name: &str, span: Span) -> Var {
        let known = self.outer.get(name).or_else(|| self.inner.as_ref()?.get(name)).copied();
        let variable = known.unwrap_or_else(|| self.fresh(name));
        if let (None, Some(inner)) = (known, &mut self.inner) {
            inner.insert(name.to_owned(), variable);
        }
        self.variables[variable].uses.push(span);
        variable
    }

    fn push(&mut self, condition: Condition, span: Span, is_implicit: bool) -> Checked<()> {
        if self.body.len() == MAX_CONDITIONS {
            let message = format!("a rule may have at most {MAX_CONDITIONS} conditions");
            return Err(Diagnostic::error("too_large", span, message).into());
        }
        self.body.push(Literal { condition, span, is_implicit });
        Ok(())
    }

    fn literal(&mut self, literal: &ast::Literal) -> Checked<()> {
        let condition = match &literal.kind {
            LiteralKind::Atom { atom, is_negated, is_answered } => {
                self.atom(atom, *is_negated, *is_answered)?
            }
            // Those of the rule itself have been spelt out.
            LiteralKind::Either(_) => {
                return Err(Diagnostic::error(
                    "bad_aggregate",
                    literal.span,
                    "`or` cannot stand inside an aggregate",
                )
                .help("name the alternatives with a `test` or a `relation`, and use that here")
                .into());
            }
            LiteralKind::Member { item, options, is_negated } => Condition::Member {
                item: self.expr(item)?,
                options: self.exprs(options)?,
                is_negated: *is_negated,
            },
            LiteralKind::Compare { left, comparison, right } => match (&left.kind, &right.kind) {
                (ExprKind::Aggregate(aggregate), _) => {
                    let other = self.expr(right)?;
                    self.aggregate(aggregate, left.span, *comparison, other)?
                }
                (_, ExprKind::Aggregate(aggregate)) => {
                    let other = self.expr(left)?;
                    self.aggregate(aggregate, right.span, comparison.mirrored(), other)?
                }
                _ => Condition::Compare {
                    left: self.expr(left)?,
                    comparison: *comparison,
                    right: self.expr(right)?,
                },
            },
        };
        self.push(condition, literal.span, false)
    }

    fn aggregate(
        &mut self,
        written: &ast::Aggregate,
        span: Span,
        comparison: Comparison,
        other: Expr,
    ) -> Checked<Condition> {
        if self.inner.replace(HashMap::new()).is_some() {
            return Err(Diagnostic::error("bad_aggregate", span, "an aggregate cannot stand inside another")
                .help("give the inner one a relation of its own")
                .into());
        }
        let outside = std::mem::take(&mut self.body);
        written.body.iter().try_for_each(|literal| self.literal(literal))?;
        let tuple = written.terms.iter().map(|term| self.named(term)).collect::<Checked<Vec<Term>>>()?;
        let body = std::mem::replace(&mut self.body, outside);
        self.inner = None;
        let mut group: Vec<Var> = body.iter().flat_map(|literal| literal.condition.variables()).collect();
        group.extend(tuple.iter().filter_map(|term| term.variable()));
        // The outer variables were numbered first.
        group.retain(|&variable| variable < self.outer.len());
        group.sort_unstable();
        group.dedup();
        Ok(Condition::Aggregate(Aggregate {
            fold: written.fold,
            separator: written.separator.clone(),
            tuple,
            body,
            group,
            comparison,
            other,
            binds: false,
        }))
    }

    /// An expression as a term, computed by a literal of its own if need be.
    fn named(&mut self, written: &ast::Expr) -> Checked<Term> {
        Ok(match self.expr(written)? {
            Expr::Var(variable) => Term::Var(variable),
            Expr::Const(value) => Term::Const(value),
            call => {
                let variable = self.fresh("");
                let condition = Condition::Compare {
                    left: Expr::Var(variable),
                    comparison: Comparison::Equal,
                    right: call,
                };
                self.push(condition, written.span, true)?;
                Term::Var(variable)
            }
        })
    }

    fn exprs(&mut self, written: &[ast::Expr]) -> Checked<Vec<Expr>> {
        written.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, written: &ast::Expr) -> Checked<Expr> {
        Ok(match &written.kind {
            ExprKind::Variable(name) => Expr::Var(self.variable(name, written.span)),
            ExprKind::Text(text) => Expr::Const(Value::text(text, self.symbols)),
            ExprKind::Number(digits) => Expr::Const(self.constant(digits, &Type::Decimal, written.span)?),
            ExprKind::Wildcard => {
                let message = "`_` stands for any value, and this needs a particular one";
                return Err(Diagnostic::error("unbound_variable", written.span, message).into());
            }
            ExprKind::Call(name, arguments) => {
                let all = || Function::all(self.program.functions);
                let function = all().find(|function| function.name() == name.text).ok_or_else(|| {
                    Diagnostic::error(
                        "unknown_function",
                        name.span,
                        format!("there is no function `{}`", name.text),
                    )
                    .help("a relation is a condition of its own, as in `number(V, N), N > 5`")
                    .suggest(&name.text, all().map(Function::name))
                })?;
                Expr::Call(function, self.exprs(arguments)?)
            }
            ExprKind::Aggregate(aggregate) => {
                let result = self.fresh("");
                let condition =
                    self.aggregate(aggregate, written.span, Comparison::Equal, Expr::Var(result))?;
                self.push(condition, written.span, true)?;
                Expr::Var(result)
            }
        })
    }

    fn constant(&self, text: &str, ty: &Type, span: Span) -> Checked<Value> {
        ty.read(text, self.symbols).map_err(|cause| Diagnostic::error("bad_constant", span, cause).into())
    }
}
