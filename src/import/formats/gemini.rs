//! Gemini's results, as its REST API spells them (`finishReason`) or as its SDK does (`finish_reason`).

use crate::files::Json;
use crate::import::calls::{Response, error_text};
use crate::log::ReceiptStatus;

/// The id of a batch's line. Requests that were sent inline have it in their metadata.
pub fn key<'a>(line: &'a Json) -> &'a Json<'a> {
    let keys = [line.get("key"), line.get("metadata").get("key")];
    keys.into_iter().find(|key| key.scalar().is_some()).unwrap_or(&Json::Null)
}

pub fn is_response(body: &Json) -> bool {
    ["candidates", "prompt_feedback", "usage_metadata"]
        .iter()
        .any(|name| !body.get_in_any_case(name).is_null())
}

pub fn responses(line: &Json) -> Vec<Response> {
    let body = line.get("response");
    let times = [body.get_in_any_case("create_time"), line.get("processed_time")];
    let common = Response {
        model: body.get_in_any_case("model_version").text().to_owned(),
        at: times.iter().find_map(|time| time.text().parse().ok()),
        tokens: ["prompt_token_count", "candidates_token_count"]
            .map(|name| body.get_in_any_case("usage_metadata").get_in_any_case(name).text().to_owned()),
        ..Response::default()
    };
    let error = [line.get("error"), line.get("status"), body.get("error")]
        .into_iter()
        .find(|status| is_error(status));
    let blocked = body.get_in_any_case("prompt_feedback").get_in_any_case("block_reason").text();
    let only = match (error, body.get("candidates").elements()) {
        (Some(error), _) => common.failed(error_text(error)),
        _ if !matches!(blocked, "" | "BLOCKED_REASON_UNSPECIFIED") => {
            common.ended(ReceiptStatus::Declined, format!("the prompt was blocked: {blocked}"))
        }
        (_, []) => common.failed("the result holds no reply".into()),
        (_, candidates) => return candidates.iter().map(|each| candidate(each, common.clone())).collect(),
    };
    vec![only]
}

/// A success may carry an empty status, or one with the code 0.
fn is_error(status: &Json) -> bool {
    !status.text().is_empty()
        || status.children().any(|part| !part.is_null()) && status.get("code").text() != "0"
}

fn candidate(candidate: &Json, mut response: Response) -> Response {
    let parts = candidate.get("content").get("parts").elements();
    for part in parts.iter().filter(|part| *part.get("thought") != Json::Bool(true)) {
        response.text.push_str(part.get("text").text());
        let call = part.get_in_any_case("function_call");
        response.calls.extend(call.is_object().then(|| call.get("args").to_written()));
    }
    let mut response = response.stopped(candidate.get_in_any_case("finish_reason").text());
    response.reopen_cut_call();
    response
}
