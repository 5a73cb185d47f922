//! LangSmith's runs, of LangChain's models or of a wrapped client.

use super::Call;
use crate::files::Json;

pub fn is_run(record: &Json) -> bool {
    record.has("run_type") && record.has("id")
}

/// A run, and all that were loaded below it.
pub fn runs<'a>(run: &'a Json<'a>) -> Vec<&'a Json<'a>> {
    [run].into_iter().chain(run.get("child_runs").elements().iter().flat_map(runs)).collect()
}

pub(super) fn call<'a>(run: &'a Json<'a>) -> Option<Call<'a>> {
    run.get("run_type").text().eq_ignore_ascii_case("llm").then(|| Call {
        id: run.get("id").text().to_owned(),
        trace: run.get("trace_id").text().to_owned(),
        model: run.first_at(&["extra.metadata.ls_model_name", "extra.invocation_params.model"]).text(),
        at: run.get("start_time").text(),
        input: run.get("inputs").borrowed(),
        parameters: run.at("extra.metadata").borrowed(),
        settings: run.at("extra.invocation_params").borrowed(),
        output: run.get("outputs").borrowed(),
        usage: Json::object(
            ["prompt_tokens", "completion_tokens"].map(|name| (name, run.get(name).borrowed())),
        ),
        error: run.first_at(&["error"]).borrowed(),
        ..Call::default()
    })
}
