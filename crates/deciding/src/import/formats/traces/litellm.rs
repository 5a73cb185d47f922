//! LiteLLM's standard logging payload, and the spend logs of its proxy.

use super::Call;
use crate::files::Json;

/// What the name of a call in which a model writes has in it.
const CALL_TYPES: [&str; 4] = ["completion", "responses", "messages", "generate_content"];

pub fn is_log(record: &Json) -> bool {
    record.has("call_type") && !record.at("start_time").is_null()
}

pub(super) fn call<'a>(log: &'a Json<'a>) -> Option<Call<'a>> {
    let has_failed = [log.get("status"), log.at("metadata.status")].iter().any(|it| it.text() == "failure");
    // A call that failed early has no type.
    let kind = log.get("call_type").text();
    let is_call = CALL_TYPES.iter().any(|word| kind.contains(word)) || kind.is_empty() && has_failed;
    // A spend log has `{}` for its messages, and the whole request beside them.
    let inputs = [log.get("messages"), log.get("proxy_server_request")];
    let input = inputs.into_iter().find(|it| it.opened().children().next().is_some()).unwrap_or(inputs[0]);
    let error = || {
        let details = log.first_at(&["error_information", "metadata.error_information"]);
        let message = [details.first_at(&["error_message"]), log.first_at(&["error_str"])]
            .into_iter()
            .find_map(Json::scalar);
        let [code, class] = ["error_code", "error_class"].map(|name| Json::filled(details.get(name).text()));
        Json::object([("message", message.unwrap_or("failure").into()), ("code", code), ("type", class)])
    };
    is_call.then(|| Call {
        id: log.first_at(&["id", "request_id"]).text().to_owned(),
        trace: log.get("trace_id").text().to_owned(),
        model: log.get("model").text(),
        at: log.at("start_time").text(),
        input: input.borrowed(),
        parameters: log.get("model_parameters").borrowed(),
        output: log.get("response").borrowed(),
        usage: Json::object(
            ["prompt_tokens", "completion_tokens"].map(|name| (name, log.get(name).borrowed())),
        ),
        error: has_failed.then(error).into(),
        ..Call::default()
    })
}
