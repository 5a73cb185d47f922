//! Writes conditions and rows the way a rule file would, with values in place of variables.

use datalog::check::{Kind, Literal, Relation, Rule};
use datalog::engine::Model;
use datalog::syntax::{Span, on_one_line};
use datalog::value::{Datum, Value};
use words::shortened;

/// Longer texts are cut in a statement. A step's `row` has them whole.
const MOST_CHARACTERS: usize = 48;
const DIGEST_CHARACTERS: usize = 10;

/// A condition as its author wrote it, with the values that its variables have.
pub fn condition(model: &Model, rule: &Rule, literal: &Literal, values: &[Option<Value>]) -> String {
    let is_inside = |span: &&Span| literal.span.start <= span.start && span.end <= literal.span.end;
    let mut uses: Vec<(Span, Value)> = Vec::new();
    for (variable, value) in rule.variables.iter().zip(values) {
        uses.extend(variable.uses.iter().filter(is_inside).filter_map(|&span| Some((span, (*value)?))));
    }
    uses.sort_by_key(|&(span, _)| span);
    let (written, mut done) = (&model.program.files.of(literal.span).text, literal.span.start);
    let mut filled = String::new();
    for (span, value) in uses {
        filled += &written[done..span.start];
        filled += &brief(model, value);
        done = span.end;
    }
    on_one_line(&(filled + &written[done..literal.span.end]))
}

/// A row, or a pattern of rows.
pub fn atom(model: &Model, relation: &Relation, columns: &[Option<Value>]) -> String {
    let name = &relation.name;
    if relation.needs_column_names() {
        let given = relation.column_names().zip(columns);
        let given =
            given.filter_map(|(column, value)| Some(format!("{column}: {}", brief(model, (*value)?))));
        let answered = if matches!(relation.kind, Kind::Answered(_)) { "answered " } else { "" };
        format!("{answered}{name}{{{}}}", given.collect::<Vec<_>>().join(", "))
    } else {
        let given = columns.iter().map(|value| value.map_or("_".to_owned(), |value| brief(model, value)));
        format!("{name}({})", given.collect::<Vec<_>>().join(", "))
    }
}

pub fn brief(model: &Model, value: Value) -> String {
    match value.datum(&model.symbols) {
        Datum::Text(text) if value != Value::BLANK => serde_json::Value::from(brief_text(&text)).to_string(),
        _ => value.literal(&model.symbols),
    }
}

/// A default revision is a SHA-256, of which the start tells enough.
pub fn brief_text(text: &str) -> String {
    let is_digest = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    shortened(text, if is_digest { DIGEST_CHARACTERS } else { MOST_CHARACTERS }).into_owned()
}
