//! What a `call`, and a question's `tool`, `asks` and `shows`, declare. Only `tools` makes the calls.

use datalog::check::{Column, Kind, Program, Relation, RelationId, Type};
use datalog::syntax::Diagnostic;
use words::listed;

use crate::template::stray_name;

/// The columns of a call that also go into its request as they are.
pub const TEXT_COLUMNS: [&str; 5] = ["source", "revision", "subject", "prompt", "retry_of"];

/// The relations whose rows are requests.
pub fn calls(program: &Program) -> Vec<RelationId> {
    (0..program.relations.len()).filter(|&id| program.relations[id].keyword == "call").collect()
}

/// The relation whose rows a question's tool is shown beside the key.
pub fn shown_with(question: &Relation, program: &Program) -> Option<RelationId> {
    let name = question.clause("shows")?;
    if program.is_users(question.span) { program.find(name) } else { program.find_in_packs(name) }
}

/// The errors that the general checker cannot know of.
pub fn errors(program: &Program) -> Vec<Diagnostic> {
    let error = |relation: &Relation| {
        let message = match relation.kind {
            Kind::Question => question_fault(relation).or_else(|| shown_fault(relation, program)),
            _ if relation.keyword == "call" => call_fault(relation),
            _ => None,
        };
        Some(Diagnostic::error("bad_declaration", relation.span, message?))
    };
    program.relations.iter().filter_map(error).collect()
}

fn question_fault(question: &Relation) -> Option<String> {
    let columns: Vec<&str> = question.key().iter().map(|column| column.name.as_str()).collect();
    let stray = stray_name(question.clause("asks")?, &columns)?;
    Some(format!("`asks` names `{{{stray}}}`, but the key has {}", listed(columns)))
}

fn shown_fault(question: &Relation, program: &Program) -> Option<String> {
    let name = question.clause("shows")?;
    let more = ["name", "text"].map(|name| Column { name: name.to_owned(), ty: Type::Text });
    let columns = [question.key(), &more].concat();
    shown_with(question, program).is_none_or(|shown| program.relations[shown].columns != columns).then(|| {
        let names = listed(columns.iter().map(|column| &column.name));
        format!("`shows` names `{name}`, which must be a relation with the columns {names}")
    })
}

fn call_fault(call: &Relation) -> Option<String> {
    if let Some(stray) =
        stray_name(call.clause("tool").unwrap_or_default(), &Vec::from_iter(call.column_names()))
    {
        return Some(format!("`tool` names `{{{stray}}}`, but the call has {}", listed(call.column_names())));
    }
    if let Some(other) =
        call.clause("expects").filter(|expects| !["claims", "data", "source"].contains(expects))
    {
        return Some(format!(
            "a call expects `claims`, `data` or a `source`, not `{other}`; an answer needs a `question`"
        ));
    }
    if call.clause("expects") == Some("source") && call.columns.is_empty() {
        return Some("a call that expects a source needs a first column, which names that source".into());
    }
    call.columns.iter().find_map(|column| match (column.name.as_str(), &column.ty) {
        ("attempt", Type::Int) => None,
        ("attempt", _) => Some("a call's `attempt` goes into its request, so it must be an `int`".into()),
        (name, Type::Int | Type::Decimal | Type::Time) if TEXT_COLUMNS.contains(&name) => {
            Some(format!("a call's `{name}` goes into its request, so it must be `text`"))
        }
        _ => None,
    })
}
