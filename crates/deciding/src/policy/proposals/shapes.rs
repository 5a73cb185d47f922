//! Refuses the rules that would replace a model's value in silence, and names the shape of each.

use datalog::check::{Atom, Kind, Literal, Program, Relation, RelationId, Rule, Term};
use datalog::symbols::Symbols;
use datalog::syntax::{Diagnostic, RuleFiles, Span};
use words::listed;

use super::signals::unprompted_rules;
use super::{PREVENTS, claim_columns, origin_of, proposers};
use crate::log::Origin;
use crate::policy::Standard;
use crate::policy::dialect::{HEADS, HOLD, REFUSE};

/// The built-in relations that no model has a hand in. One that is added later is not among them.
const UNINTERPRETED: &[&str] = &[
    "source",
    "source_text",
    "source_time",
    "source_field",
    "is_current",
    "request",
    "lists_inputs",
    "shown",
    "request_field",
    "request_arg",
];

#[derive(Clone, Copy)]
enum Shape {
    DecidesInstead,
    Discards,
    Skipped,
}

impl Shape {
    fn error(self, span: Span, message: impl AsRef<str>) -> Diagnostic {
        let code = match self {
            Self::DecidesInstead => "decides_instead",
            Self::Discards => "discards",
            Self::Skipped => "skipped",
        };
        Diagnostic::error(code, span, message.as_ref()).note(self.meaning())
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::DecidesInstead => "such a rule decides instead of the model",
            Self::Discards => "such a rule discards what the model returned",
            Self::Skipped => "under such a rule the model is skipped, and the result looks as if it ran",
        }
    }
}

/// Says more about a rule that writes to the log's own relations, or reads its own verdicts.
pub fn name_the_shape(error: Diagnostic, files: &RuleFiles) -> Diagnostic {
    let shape = match (error.code, files.text(error.span)) {
        ("bad_head", "claim" | "claim_field" | "proposal") => Shape::DecidesInstead,
        ("bad_head", "request" | "receipt" | "reply" | "outcome") => Shape::Skipped,
        ("negative_cycle", read) if read.contains("verdict") => {
            return error.help(
                "a rule that decides cannot read verdicts; with `std.grounded`, read `grounded(Claim)`, and in a \
                 refusal also `not hold(Claim, _)`",
            );
        }
        _ => return error,
    };
    error
        .note(shape.meaning())
        .help("a rule proposes a claim as a `fallback`, `guard`, `advisory` or `derived`")
}

/// The errors in how a checked program proposes claims, in the order of its text.
pub fn misshapen(program: &Program, symbols: &Symbols) -> Vec<Diagnostic> {
    let Some((first, _)) = proposers(program).next() else { return Vec::new() };
    let checker = Checker { program, symbols };
    let (decides, unprompted) = (program.needed_by(&HEADS), unprompted_rules(program, &|_| true));
    let mut errors = Vec::new();
    if program.find_built_in("proposal").is_none_or(|proposal| !decides[proposal]) {
        let message = format!("no rule weighs {} against the model's claims", checker.title(first));
        errors.push(
            Shape::DecidesInstead
                .error(program.relations[first].span, message)
                .help("add `use std.grounded.`"),
        );
    }
    for (id, origin) in proposers(program) {
        errors.extend(checker.declaration(id, origin));
        for &rule in &program.relations[id].rules {
            errors.extend(checker.proposing_rule(&program.rules[rule], origin, unprompted.contains(&rule)));
        }
    }
    let deciding = program.rules.iter().filter(|rule| decides[rule.head]);
    let written = deciding.filter(|rule| !program.files.of(rule.span).is_built_in);
    errors
        .extend(written.filter_map(|rule| checker.obeyed_proposal(rule).or_else(|| checker.objection(rule))));
    errors.sort_by_key(|error| error.span);
    errors.dedup();
    errors
}

struct Checker<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
}

impl Checker<'_> {
    fn title(&self, id: RelationId) -> String {
        let Relation { keyword, name, .. } = &self.program.relations[id];
        format!("the {keyword}{} `{name}`", if keyword == "derived" { " claim" } else { "" })
    }

    fn declaration(&self, id: RelationId, origin: Origin) -> Option<Diagnostic> {
        let (relation, title, wanted) = (&self.program.relations[id], self.title(id), claim_columns(origin));
        let has = |name: &str| relation.column_names().any(|column| column == name);
        let columns = format!("it needs the columns {}", listed(wanted));
        let foreign =
            |names: &[&'static str]| names.iter().copied().find(|name| has(name) && !wanted.contains(name));
        Some(if let Some(name) = foreign(&["id", "claim"]) {
            Shape::Discards
                .error(relation.span, format!("{title} has the column `{name}`, as if to overwrite a claim"))
                .help("a proposal is a claim of its own, and gets its own id")
        } else if let Some(name) = foreign(&["origin", "request", "quote", "source", "revision"]) {
            Shape::Skipped
                .error(relation.span, format!("{title} has the column `{name}`, as if a model had given it"))
                .help(columns)
        } else if origin == Origin::Fallback && !has("request") {
            Shape::Skipped.error(relation.span, format!("{title} names no request that failed")).help(columns)
        } else if let Some(name) = wanted.iter().find(|name| !has(name)) {
            Diagnostic::error("bad_declaration", relation.span, format!("{title} lacks the column `{name}`"))
                .help(columns)
        } else if origin == Origin::Guard
            && relation.clause(PREVENTS).is_none_or(|loss| loss.trim().is_empty())
        {
            Shape::DecidesInstead
                .error(
                    relation.span,
                    format!("{title} does not state the irreversible loss that it prevents"),
                )
                .help(r#"end the declaration with `prevents "…"`, or make it an `advisory`"#)
        } else {
            return None;
        })
    }

    fn proposing_rule(&self, rule: &Rule, origin: Origin, is_unprompted: bool) -> Option<Diagnostic> {
        let title = self.title(rule.head);
        if let Some((span, read)) = self.reaches(rule, |id, _| HEADS.contains(&id)) {
            let help = match origin {
                Origin::Derived => {
                    "a `derived` rule sees only accepted claims, so it needs no such condition"
                }
                _ => "read `claim`, `grounded` or `outcome`, which do not depend on verdicts",
            };
            let message = format!("{title} depends on its own verdict, through `{}`", self.name(read));
            return Some(Diagnostic::error("own_verdict", span, message).help(help));
        }
        let is_advice = |_, relation: &Relation| origin_of(relation) == Some(Origin::Advisory);
        if let Some((span, read)) = self.reaches(rule, is_advice).filter(|_| origin != Origin::Advisory) {
            return Some(Shape::DecidesInstead.error(span, format!("{title} acts on {}", self.title(read))));
        }
        let is_derived = |_, relation: &Relation| origin_of(relation) == Some(Origin::Derived);
        if let Some((span, read)) = self.reaches(rule, is_derived) {
            let message = format!("{title} reads {}, which is not yet judged", self.title(read));
            return Some(
                Diagnostic::error("own_verdict", span, message).help("put what they share in a `relation`"),
            );
        }
        match origin {
            Origin::Guard => self.guard(rule, is_unprompted),
            Origin::Fallback => self.fallback(rule),
            Origin::Derived => self.derived(rule),
            Origin::Advisory | Origin::Model | Origin::Person => None,
        }
    }

    fn guard(&self, rule: &Rule, is_unprompted: bool) -> Option<Diagnostic> {
        let title = self.title(rule.head);
        let is_interpretation = |_, relation: &Relation| match relation.is_built_in {
            true => !UNINTERPRETED.contains(&relation.name.as_str()),
            false => matches!(relation.kind, Kind::Question | Kind::Answered(_)),
        };
        let error = match self.reaches(rule, is_interpretation) {
            Some((span, read)) => Shape::DecidesInstead.error(
                span,
                format!("{title} fires on an interpretation, `{}`, not on a source", self.name(read)),
            ),
            None if is_unprompted => Shape::DecidesInstead
                .error(rule.span, format!("{title} can fire without an explicit signal in a source")),
            None => return None,
        };
        Some(
            error.help(
                "test `source_text` with `captures`, `matches` or `contains`, or make it an `advisory`",
            ),
        )
    }

    fn fallback(&self, rule: &Rule) -> Option<Diagnostic> {
        let is_call = |_, relation: &Relation| {
            relation.is_built_in && ["outcome", "receipt"].contains(&&*relation.name)
        };
        let fault = if self.needs_skipped_call(rule) {
            "stands in for a call that was skipped"
        } else if self.reaches(rule, is_call).is_none() {
            "fires whatever became of the call"
        } else {
            return None;
        };
        let error = Shape::Skipped.error(rule.span, format!("{} {fault}", self.title(rule.head)));
        Some(error.help("a fallback is for a request that `gave_nothing(Request)`"))
    }

    fn needs_skipped_call(&self, rule: &Rule) -> bool {
        rule.required().any(|atom| {
            [self.constant(atom, "outcome", "answer"), self.constant(atom, "receipt", "status")]
                .contains(&Some("skipped"))
        })
    }

    fn derived(&self, rule: &Rule) -> Option<Diagnostic> {
        let (title, gave_nothing) = (self.title(rule.head), Standard::GaveNothing.find(self.program));
        if self.needs_skipped_call(rule) || self.reaches(rule, |id, _| Some(id) == gave_nothing).is_some() {
            let error =
                Shape::Skipped.error(rule.span, format!("{title} stands in for a call, without a quote"));
            return Some(error.help("a `fallback` is for a request that `gave_nothing(Request)`"));
        }
        let is_text = |_, relation: &Relation| {
            relation.is_built_in && ["source_text", "reply", "bad_item"].contains(&&*relation.name)
        };
        if let Some((span, read)) = self.reaches(rule, is_text) {
            let message = format!("{title} takes a value from `{}` without a quote", self.name(read));
            let help = "what a model can read is for a `fallback`, a `guard` or an `advisory`";
            return Some(Shape::DecidesInstead.error(span, message).help(help));
        }
        let (span, read) = self.reaches(rule, |_, relation| origin_of(relation).is_some())?;
        let message = format!("{title} reads {}, which may not be accepted", self.title(read));
        Some(Shape::DecidesInstead.error(span, message).help("read its accepted claims through `claim`"))
    }

    /// A verdict that follows a proposal's rows would follow them even where the proposal is refused.
    fn obeyed_proposal(&self, rule: &Rule) -> Option<Diagnostic> {
        let mut reads =
            rule.body.iter().flat_map(|literal| literal.atoms().into_iter().map(move |atom| (literal, atom)));
        reads.find_map(|(literal, atom)| {
            let shape = match origin_of(&self.program.relations[atom.relation])? {
                Origin::Advisory => Shape::DecidesInstead,
                Origin::Fallback | Origin::Derived => Shape::Discards,
                Origin::Guard | Origin::Model | Origin::Person => return None,
            };
            let error =
                shape.error(literal.span, format!("a verdict depends on {}", self.title(atom.relation)));
            Some(
                error.help("only a `guard` may win over the model; to refuse for a reason, use a `relation`"),
            )
        })
    }

    /// A refusal or a hold that clears the way for a proposal, rather than find a fault.
    fn objection(&self, rule: &Rule) -> Option<Diagnostic> {
        let target = *rule.terms.first().filter(|_| [REFUSE, HOLD].contains(&rule.head))?;
        let origin =
            |atom| self.constant(atom, "claim", "origin").or(self.constant(atom, "proposal", "origin"));
        let yields = rule.required().any(|atom| {
            atom.terms.first() != Some(&target)
                && matches!(origin(atom), Some("fallback" | "derived" | "advisory"))
        });
        let is_blanket = rule.body.len() == 1
            && rule.required().any(|atom| {
                let is_unread = |column| self.term(atom, "claim", column) == Some(Term::Any);
                origin(atom) == Some("model")
                    && ["value", "quote", "source", "request"].into_iter().all(is_unread)
            });
        let fault = match (yields, is_blanket) {
            (true, _) => "this sets a claim aside because a rule proposed another",
            (_, true) => "this sets claims aside only because a model gave them",
            _ => return None,
        };
        Some(Shape::Discards.error(rule.span, fault).help("only a `guard` may win over the model"))
    }

    /// The first condition of a rule that depends on a relation of some sort, and that relation.
    fn reaches(
        &self,
        rule: &Rule,
        is_sought: impl Fn(RelationId, &Relation) -> bool,
    ) -> Option<(Span, RelationId)> {
        rule.body.iter().find_map(|literal| {
            let direct = literal.atoms().into_iter().map(|atom| atom.relation);
            let found =
                direct.chain(self.below(literal)).find(|&id| is_sought(id, &self.program.relations[id]));
            Some((literal.span, found?))
        })
    }

    /// All that a condition reads, directly or not.
    fn below(&self, literal: &Literal) -> impl Iterator<Item = RelationId> + use<> {
        let read: Vec<RelationId> = literal.atoms().iter().map(|atom| atom.relation).collect();
        self.program
            .needed_by(&read)
            .into_iter()
            .enumerate()
            .filter_map(|(id, is_read)| is_read.then_some(id))
    }

    /// What stands in a column, if the atom reads the built-in relation of this name.
    fn term(&self, atom: &Atom, built_in: &str, column: &str) -> Option<Term> {
        let relation = &self.program.relations[atom.relation];
        let position = relation.column_names().position(|name| name == column)?;
        (relation.is_built_in && relation.name == built_in).then(|| atom.terms[position])
    }

    fn constant(&self, atom: &Atom, built_in: &str, column: &str) -> Option<&str> {
        let Term::Const(value) = self.term(atom, built_in, column)? else { return None };
        Some(self.symbols.text(value.symbol()))
    }

    fn name(&self, id: RelationId) -> &str {
        &self.program.relations[id].name
    }
}
