//! OpenAI's results: chat completions and Responses, and errors in either of their two places.

use jiff::Timestamp;

use crate::files::Json;
use crate::import::calls::{Response, error_text};
use crate::log::ReceiptStatus;

pub fn responses(line: &Json) -> Vec<Response> {
    let response = line.get("response");
    let is_wrapped = response.has("body") || response.has("status_code");
    let body = if is_wrapped { response.get("body") } else { response };
    let created = body.get(if body.has("created") { "created" } else { "created_at" });
    let usage = body.get("usage");
    let common = Response {
        model: body.get("model").text().to_owned(),
        at: created
            .text()
            .parse::<f64>()
            .ok()
            .and_then(|seconds| Timestamp::from_second(seconds as i64).ok()),
        tokens: [["prompt_tokens", "input_tokens"], ["completion_tokens", "output_tokens"]]
            .map(|[chat, responses]| [usage.get(chat).text(), usage.get(responses).text()].concat()),
        ..Response::default()
    };
    let error = [line.get("error"), body.get("error")].into_iter().find(|error| !error.is_null());
    let code = response.get("status_code").text();
    let only = match (error, body.get("choices").elements()) {
        (Some(error), _) if matches!(error.get("code").text(), "batch_expired" | "batch_cancelled") => {
            common.ended(ReceiptStatus::Skipped, error_text(error))
        }
        (Some(error), _) => common.failed(error_text(error)),
        _ if !code.is_empty() && !code.starts_with('2') => common.failed(format!("HTTP status {code}")),
        _ if body.has("output") || body.has("status") => output(body, common),
        (_, []) => common.failed("the result holds no reply".into()),
        (_, choices) => return choices.iter().map(|each| choice(each, common.clone())).collect(),
    };
    vec![only]
}

fn choice(choice: &Json, mut response: Response) -> Response {
    let message = choice.get("message");
    let mut refusal = message.get("refusal").text().to_owned();
    response.text = [choice.get("text").text(), message.get("content").text()].concat();
    add_parts(message.get("content"), &mut response.text, &mut refusal);
    let tools = message.get("tool_calls").elements().iter();
    let arguments =
        tools.flat_map(|call| [call.get("function").get("arguments"), call.get("custom").get("input")]);
    let arguments = arguments.chain([message.get("function_call").get("arguments")]);
    response.calls = arguments.filter(|given| !given.is_null()).map(Json::to_written).collect();
    unless_refused(response.stopped(choice.get("finish_reason").text()), refusal)
}

fn output(body: &Json, mut response: Response) -> Response {
    let (mut refusal, mut is_whole) = (String::new(), true);
    for item in body.get("output").elements() {
        match item.get("type").text() {
            "message" if item.get("phase").text() == "commentary" => {
                add_parts(item.get("content"), &mut String::new(), &mut refusal);
                continue;
            }
            "message" => add_parts(item.get("content"), &mut response.text, &mut refusal),
            "function_call" => response.calls.push(item.get("arguments").to_written()),
            "custom_tool_call" => response.calls.push(item.get("input").to_written()),
            _ => continue,
        }
        is_whole &= item.get("status").text() != "incomplete";
    }
    let reason = match (body.get("status").text(), body.get("incomplete_details").get("reason").text()) {
        ("completed", _) if !is_whole => "incomplete",
        ("incomplete", reason) if !reason.is_empty() => reason,
        (status, _) => status,
    };
    unless_refused(response.stopped(reason), refusal)
}

fn add_parts(parts: &Json, text: &mut String, refusal: &mut String) {
    for part in parts.elements() {
        match part.get("type").text() {
            "text" | "output_text" => text.push_str(part.get("text").text()),
            "refusal" => refusal
                .push_str(part.get("refusal").scalar().filter(|why| !why.is_empty()).unwrap_or("refusal")),
            _ => {}
        }
    }
}

/// A refusal can come with any stop reason.
fn unless_refused(response: Response, refusal: String) -> Response {
    if refusal.is_empty() { response } else { response.ended(ReceiptStatus::Declined, refusal) }
}
