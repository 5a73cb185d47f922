//! The text and the tool calls of a model's message, in any provider's or tracer's spelling.

use crate::files::Json;
use crate::import::calls::Response;

/// Where a tool call has its arguments.
const ARGUMENTS: [&str; 6] =
    ["function.arguments", "custom.input", "arguments", "args", "input", "tool_call.function.arguments"];

/// Adds what the model said to `response`, and gives the words of any refusal. Reasoning is left out.
pub fn add_message(response: &mut Response, message: &Json) -> String {
    let mut refusal = message.first_at(&["refusal", "additional_kwargs.refusal"]).text().to_owned();
    // LangChain lists a call here, and again among the blocks.
    let listed = ["tool_calls", "invalid_tool_calls"].map(|name| message.get(name).elements());
    let takes_calls = listed.iter().all(|calls| calls.is_empty());
    for block in message.first_at(&["content", "parts"]).one_or_many() {
        let call = match block.get("type").text() {
            "" | "text" | "output_text" if *block.get("thought") != Json::Bool(true) => {
                response
                    .text
                    .push_str(block.scalar().unwrap_or_else(|| block.first_at(&["text", "content"]).text()));
                let cited = block.at("citations_content.content").elements();
                response.text.extend(cited.iter().map(|part| part.get("text").text()));
                block.first_at(&["function_call", "tool_use"])
            }
            "tool_use" | "tool_call" | "function_call" => block,
            "refusal" => {
                refusal.push_str(block.first_at(&["refusal", "content"]).scalar().unwrap_or("refusal"));
                continue;
            }
            _ => continue,
        };
        if takes_calls && call.is_object() {
            response.add_call(call.first_at(&ARGUMENTS));
        }
    }
    let calls = listed.into_iter().flatten().chain([message.get("function_call")]);
    for call in calls.filter(|call| ARGUMENTS.iter().any(|path| !call.at(path).is_null())) {
        response.add_call(call.first_at(&ARGUMENTS));
    }
    refusal
}

/// `common` with this message, which ended for this reason.
pub fn read_message(mut common: Response, message: &Json, reason: &str) -> Response {
    let refusal = add_message(&mut common, message);
    common.stopped(reason).unless_refused(refusal)
}
