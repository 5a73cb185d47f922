//! OpenAI's results: chat completions and Responses, and errors wherever compatible servers put them.

use super::bodies::with_status;
use super::message::{add_message, read_message};
use crate::files::Json;
use crate::import::calls::{Response, count_tokens};
use crate::import::times::parse_time;
use crate::log::ReceiptStatus;

pub fn is_response(body: &Json) -> bool {
    let is_choice = |it: &Json| it.has("message") || it.has("finish_reason");
    body.get("choices").elements().iter().any(is_choice) || body.get("object").text() == "response"
}

/// The result on a batch's line.
pub fn results(line: &Json) -> Vec<Response> {
    let (response, error) = (line.get("response"), line.get("error"));
    let is_wrapped = response.has("body") || response.has("status_code");
    let body = if is_wrapped { response.get("body").opened() } else { response.opened() };
    let status = response.get("status_code").text().parse().ok();
    if error.is_null() {
        return with_status(status, &body);
    }
    let mut failure = common(&body).errored(error);
    if matches!(error.get("code").text(), "batch_expired" | "batch_cancelled") {
        failure.status = ReceiptStatus::Skipped;
    }
    vec![failure]
}

pub fn responses(body: &Json) -> Vec<Response> {
    let common = common(body);
    let only = match (body.get("error"), body.get("choices").elements()) {
        (Json::Null, _) if body.get("object").text() == "error" => common.errored(body),
        (Json::Null, []) if body.has("output") || body.has("status") => output(body, common),
        (Json::Null, []) => common.failed("the result holds no reply".into()),
        (Json::Null, choices) => return choices.iter().map(|each| choice(each, common.clone())).collect(),
        (error, _) => common.errored(error),
    };
    vec![only]
}

fn common(body: &Json) -> Response {
    let created = body.first_at(&["created", "created_at"]).text();
    let seconds = || jiff::Timestamp::from_second(created.parse::<f64>().ok()? as i64).ok();
    Response {
        model: body.get("model").text().to_owned(),
        at: seconds().or_else(|| parse_time(created, None)),
        tokens: count_tokens(body.first_at(&["usage", "usage_metadata"])),
        ..Response::default()
    }
}

fn choice(choice: &Json, common: Response) -> Response {
    let common = Response { text: choice.get("text").text().to_owned(), ..common };
    let response = read_message(common, choice.get("message"), choice.get("finish_reason").text());
    match choice.get("error") {
        Json::Null => response,
        error => response.errored(error),
    }
}

fn output(body: &Json, mut response: Response) -> Response {
    let (refusal, is_whole) = add_items(&mut response, body.get("output").elements());
    let reason = match (body.get("status").text(), body.get("incomplete_details").get("reason").text()) {
        ("completed", _) if !is_whole => "incomplete",
        ("incomplete", reason) if !reason.is_empty() => reason,
        (status, _) => status,
    };
    response.stopped(reason).unless_refused(refusal)
}

/// Adds the items of a Response's `output`. Gives the words of any refusal, and whether all are whole.
pub fn add_items(response: &mut Response, items: &[Json]) -> (String, bool) {
    let (mut refusal, mut is_whole) = (String::new(), true);
    for item in items {
        match item.get("type").text() {
            "message" if item.get("phase").text() == "commentary" => {
                refusal += &add_message(&mut Response::default(), item);
                continue;
            }
            "message" => refusal += &add_message(response, item),
            "function_call" | "custom_tool_call" => response.add_call(item.first_at(&["arguments", "input"])),
            _ => continue,
        }
        is_whole &= item.get("status").text() != "incomplete";
    }
    (refusal, is_whole)
}
