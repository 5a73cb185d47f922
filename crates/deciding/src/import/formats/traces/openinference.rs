//! OpenInference's conventions. A span has its messages flattened, and often the provider's bodies beside them.

use super::Call;
use super::spans::{Span, usage};
use crate::files::Json;
use crate::import::formats::bodies;

pub(super) fn call<'a>(span: &'a Span) -> Option<Call<'a>> {
    if !span.get(&["openinference.span.kind"]).text().eq_ignore_ascii_case("llm") {
        return None;
    }
    let [input, output] = ["input.value", "output.value"].map(|name| span.get(&[name]));
    // A body is whole, where the limit on a span's attributes may have dropped some of the flattened ones.
    let has_request = input.opened().first_at(&["messages", "input", "contents"]).is_list();
    let has_response = bodies::provider_of(&output.opened()).is_some() || output.opened().has("generations");
    let either = |has_body: bool, body: &'a Json<'a>, prefix: &str| match span.list(prefix) {
        list if has_body || list.is_null() => body.borrowed(),
        list => Json::List(list.elements().iter().map(|it| message(it.get("message"))).collect()),
    };
    let counts = ["prompt", "completion", "completion_details.reasoning", "prompt_details.cache_read"];
    Some(Call {
        model: span.get(&["llm.model_name"]).text(),
        input: either(has_request, input, "llm.input_messages"),
        parameters: span.get(&["llm.invocation_parameters"]).borrowed(),
        output: either(has_response, output, "llm.output_messages"),
        stop_reason: span.get(&["llm.finish_reason"]).text(),
        usage: usage(counts.map(|name| span.get(&[&format!("llm.token_count.{name}")]))),
        ..span.call()
    })
}

fn message(flattened: &Json) -> Json<'static> {
    let mut message = flattened.owned();
    if let Json::List(contents) = flattened.get("contents") {
        message.set(
            "content",
            Json::List(contents.iter().map(|it| it.get("message_content").owned()).collect()),
        );
    }
    if let Some(arguments) = flattened.get("function_call_arguments_json").scalar() {
        message.set("function_call", Json::object([("arguments", arguments.to_owned().into())]));
    }
    message
}
