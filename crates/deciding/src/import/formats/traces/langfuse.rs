//! Langfuse's observations: from its API or its UI in camel case, from blob storage in snake case, or as the
//! spans that its SDK sends.

use super::Call;
use super::spans::Span;
use crate::files::Json;

/// An observation, or a trace or a score that was exported beside them.
pub fn is_export(record: &Json) -> bool {
    let has = |name| !record.get_in_any_case(name).is_null();
    let is_observation = has("trace_id") && has("start_time") && has("type");
    record.has("id") && (is_observation || has("project_id") && has("timestamp"))
}

pub(super) fn call<'a>(observation: &'a Json<'a>) -> Option<Call<'a>> {
    let at = |paths: &[&str]| observation.first_at(paths);
    at(&["type"]).text().eq_ignore_ascii_case("generation").then(|| Call {
        id: at(&["id"]).text().to_owned(),
        trace: at(&["trace_id"]).text().to_owned(),
        model: at(&["model", "provided_model_name"]).text(),
        at: at(&["start_time"]).text().trim_matches('"'),
        input: unquoted(at(&["input"])),
        parameters: at(&["model_parameters"]).borrowed(),
        output: unquoted(at(&["output"])),
        settings: at(&["metadata"]).borrowed(),
        stop_reason: at(&["metadata.finish_reason"]).text().trim_matches('"'),
        usage: at(&["usage_details", "usage"]).borrowed(),
        error: error(at(&["level"]), at(&["status_message"])),
        ..Call::default()
    })
}

pub(super) fn of_span<'a>(span: &'a Span) -> Option<Call<'a>> {
    let own = |name: &str| span.get(&[&format!("langfuse.observation.{name}")]);
    let call = (own("type").text() == "generation" && !own("input").is_null()).then(|| span.call())?;
    Some(Call {
        model: own("model.name").text(),
        input: own("input").borrowed(),
        parameters: own("model.parameters").borrowed(),
        output: own("output").borrowed(),
        stop_reason: own("metadata.finish_reason").text().trim_matches('"'),
        usage: own("usage_details").borrowed(),
        error: if call.error.is_null() { error(own("level"), own("status_message")) } else { call.error },
        ..call
    })
}

fn error<'a>(level: &Json, message: &'a Json<'a>) -> Json<'a> {
    (level.text() == "ERROR").then(|| message.scalar().unwrap_or("the observation's level is `ERROR`")).into()
}

/// An export may write a text as JSON once more.
fn unquoted<'a>(value: &'a Json<'a>) -> Json<'a> {
    let written = Some(value.text()).filter(|text| text.starts_with('"') || *text == "null");
    written.and_then(|text| Json::parse(text).ok()).unwrap_or_else(|| value.borrowed())
}
