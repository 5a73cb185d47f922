//! Finds refusals and holds that a value which does not convert, or a field which is absent, switches off.
//!
//! A condition *objects* if its holding brings a claim nearer to a refusal or a hold, and *admits* if it
//! brings it nearer to acceptance. A conversion that objects fails open, unless one like it admits.

use crepe::crepe;
use datalog::check::{Condition, Literal, RelationId, Rule, Term, Test};
use datalog::syntax::Diagnostic;
use datalog::syntax::ast::{Comparison, Fold};
use datalog::value::Value;
use foldhash::fast::RandomState;

use super::Rules;
use super::trace::{Text, constants, properties_of_readers, property_of, sets_a_limit, text_in};
use crate::policy::Standard;
use crate::policy::dialect::{ACCEPT, HEADS};
use crate::policy::tables::Tables;

pub const CODE: &str = "fails_open";

crepe! {
    // The third column says whether more rows of the second relation give more of the first.
    @input
    struct Reads(RelationId, RelationId, bool);
    @input
    struct Head(RelationId, bool);

    // The second column is true if the relation's rows object, and false if they admit.
    @output
    struct Leans(RelationId, bool);

    Leans(head, objects) <- Head(head, objects);
    Leans(read, objects == agrees) <- Leans(reader, objects), Reads(reader, read, agrees);
}

/// A condition that text from a log may fail without being wrong.
struct Parsing<'a> {
    literal: &'a Literal,
    /// `None` where a field has only to be there.
    conversion: Option<Test>,
    text: Text,
    /// The properties that its rule is limited to, if it names any.
    properties: Option<Vec<Value>>,
    /// Whether its rule gets its properties from some relation.
    is_table_driven: bool,
    objects: bool,
    admits: bool,
    /// Whether it picks the terms of a derived claim's aggregate.
    is_term: bool,
}

pub fn lint(rules: Rules, tables: &Tables) -> Vec<Diagnostic> {
    let program = rules.program;
    let mut analysis = Crepe::new();
    analysis.extend(HEADS.map(|head| Head(head, head != ACCEPT)));
    for rule in program.users_rules() {
        for (literal, agrees) in signed(rule) {
            analysis.extend(literal.atoms().into_iter().map(|atom| Reads(rule.head, atom.relation, agrees)));
        }
    }
    let (leans,) = analysis.run_with_hasher::<RandomState>();
    let mut readings = Vec::new();
    for rule in program.users_rules() {
        readings.push(Vec::from_iter(signed(rule).filter_map(|(literal, agrees)| {
            let leans = |objects: bool| leans.contains(&Leans(rule.head, objects == agrees));
            let is_term = program.relations[rule.head].keyword == "derived"
                && !rule.body.iter().any(|outer| outer.span == literal.span);
            let reading = Parsing::of(rules, rule, literal, leans(true), leans(false))?;
            Some(Parsing { is_term: is_term && reading.conversion.is_some(), ..reading })
        })));
    }
    let covers: Vec<&Parsing> = readings.iter().flatten().filter(|reading| reading.admits).collect();
    let value_types = value_types(rules, tables);
    let is_open = |reading: &&Parsing| {
        (reading.objects || reading.is_term)
            && !covers.iter().any(|cover| cover.covers(reading))
            && !reading.is_typed(&value_types)
    };
    readings
        .iter()
        .filter_map(|of_rule| of_rule.iter().find(is_open))
        .map(|open| open.warning(rules))
        .collect()
}

/// Each condition, and whether its finding a row helps the rule to fire. In some aggregates it goes both ways.
fn signed(rule: &Rule) -> impl Iterator<Item = (&Literal, bool)> {
    rule.body.iter().flat_map(|outer| {
        let (body, signs): (&[Literal], &[bool]) = match &outer.condition {
            Condition::Aggregate(aggregate) => {
                let is_floor = matches!(aggregate.comparison, Comparison::Greater | Comparison::AtLeast);
                match aggregate.comparison {
                    _ if aggregate.binds => (&aggregate.body, &[true]),
                    Comparison::Equal | Comparison::NotEqual => (&aggregate.body, &[true, false]),
                    _ if matches!(aggregate.fold, Fold::Mean | Fold::Join) => {
                        (&aggregate.body, &[true, false])
                    }
                    _ if is_floor || matches!(aggregate.fold, Fold::Min | Fold::Max) => {
                        (&aggregate.body, &[true])
                    }
                    _ => (&aggregate.body, &[false]),
                }
            }
            _ => (std::slice::from_ref(outer), &[true]),
        };
        body.iter()
            .flat_map(move |literal| signs.iter().map(move |&sign| (literal, sign != is_negated(literal))))
    })
}

fn is_negated(literal: &Literal) -> bool {
    match &literal.condition {
        Condition::Row(atom) | Condition::Question(atom) => atom.is_negated,
        Condition::Builtin { is_negated, .. } => *is_negated,
        _ => false,
    }
}

/// The rows of the standard policy's `value_type`, from facts and from tables.
fn value_types(rules: Rules, tables: &Tables) -> Vec<(Value, String)> {
    let Some(id) = Standard::ValueType.find(rules.program) else { return Vec::new() };
    let facts =
        rules.program.relations[id].rules.iter().map(|&fact| rules.program.rules[fact].terms.as_slice());
    let mut rows: Vec<(Value, Value)> = facts
        .filter_map(
            |terms| if let [Term::Const(name), Term::Const(ty)] = *terms { Some((name, ty)) } else { None },
        )
        .collect();
    if let Some(table) = tables.rows(id) {
        rows.extend((0..table.len()).map(|row| (table.row(row)[0], table.row(row)[1])));
    }
    rows.into_iter().map(|(property, ty)| (property, ty.plain(rules.symbols).into_owned())).collect()
}

impl<'a> Parsing<'a> {
    fn of(rules: Rules, rule: &Rule, literal: &'a Literal, objects: bool, admits: bool) -> Option<Self> {
        let (conversion, text, objects) = match &literal.condition {
            Condition::Builtin { predicate, .. } if predicate.test.is_conversion() => (
                Some(predicate.test),
                text_in(rules, rule, *literal.condition.variables().first()?, 0)?,
                objects,
            ),
            Condition::Row(atom) if rules.built_in(atom).ends_with("_field") => {
                let is_flag = rules.column(atom, "value") == Term::Any;
                let name = rules.column(atom, "name");
                (
                    None,
                    Text::Field(atom.relation, name),
                    objects && !is_flag && matches!(name, Term::Const(_)),
                )
            }
            _ => return None,
        };
        // A model may forget a field. The user's own metadata is absent on purpose, unless a limit is set on it.
        let is_metadata =
            |id: RelationId| ["source_field", "request_field"].contains(&&*rules.program.relations[id].name);
        let objects =
            objects && (sets_a_limit(rule) || !matches!(text, Text::Field(id, _) if is_metadata(id)));
        let property =
            property_of(rules, rule, conversion.and(literal.condition.variables().first().copied()));
        let properties =
            property.map_or_else(|| properties_of_readers(rules, rule), |own| constants(rule, own));
        let is_table_driven = properties.is_none() && (property.is_some() || text == Text::Unknown);
        Some(Self { literal, conversion, text, properties, is_table_driven, objects, admits, is_term: false })
    }

    /// Whether all text that fails `open` fails this too, as far as the rules' own words tell.
    fn covers(&self, open: &Self) -> bool {
        let is_as_strict = match (self.conversion, open.conversion) {
            (Some(Test::Integer), Some(Test::Number)) => true,
            (own, other) => own == other,
        };
        let is_same_text = match (&self.text, &open.text) {
            (Text::Unknown, _) | (_, Text::Unknown) => true,
            (Text::Field(own, Term::Var(_)), Text::Field(other, _)) => own == other,
            (own, other) => own == other,
        };
        let is_as_wide = match (&self.properties, &open.properties) {
            (Some(own), Some(other)) => other.iter().all(|property| own.contains(property)),
            (own, _) => own.is_none() || open.is_table_driven,
        };
        is_as_strict && is_same_text && is_as_wide
    }

    /// Whether the standard policy refuses the values that this cannot convert.
    fn is_typed(&self, value_types: &[(Value, String)]) -> bool {
        let converts = |ty: &str| match self.conversion {
            Some(Test::Number) => ["integer", "int", "number", "decimal"].contains(&ty),
            Some(Test::Integer) => ["integer", "int"].contains(&ty),
            _ => ["date", "time"].contains(&ty),
        };
        let typed = || value_types.iter().filter(|(_, ty)| converts(ty)).map(|(property, _)| property);
        !matches!(self.text, Text::Field(..))
            && match &self.properties {
                Some(properties) => properties.iter().all(|property| typed().any(|other| other == property)),
                None => self.is_table_driven && typed().next().is_some(),
            }
    }

    fn warning(&self, rules: Rules) -> Diagnostic {
        let warn = |message: String| Diagnostic::warning(CODE, self.literal.span, message);
        let Some(test) = self.conversion else {
            let name = if let Text::Field(_, name) = self.text { rules.text(name) } else { None };
            return warn(format!(
                "leaving out the field `{}` switches this check off",
                name.unwrap_or_default()
            ))
            .note("without the field the rule does not fire, so the claim is neither refused nor held")
            .help("say what is fine in a relation of its own, and refuse or hold what is `not` in it");
        };
        let (name, example): (&str, _) = match test {
            Test::Time => (test.into(), "`next spring`"),
            Test::Integer => (test.into(), "`2.5`"),
            _ => (test.into(), "`$5m`"),
        };
        let declare = match self.properties.as_deref() {
            Some([property])
                if self.text == Text::Value && Standard::ValueType.find(rules.program).is_some() =>
            {
                format!("add `value_type({}, \"{name}\").`, or ", property.literal(rules.symbols))
            }
            _ => String::new(),
        };
        let effect = if self.is_term { "is left out of this result" } else { "switches this check off" };
        warn(format!("text that does not convert, such as {example}, {effect}"))
            .note(format!("`{name}` has no row for such text, so the claim is neither refused nor held"))
            .help(format!("{declare}refuse or hold it in a second rule with `not {name}(V, _)`"))
    }
}
