//! Gemini's results, as its REST API spells them (`finishReason`) or as its SDK does (`finish_reason`).

use super::message::read_message;
use crate::files::Json;
use crate::import::calls::{Response, count_tokens};
use crate::log::ReceiptStatus;

/// The id of a batch's line. Requests that were sent inline have it in their metadata.
pub fn key<'a>(line: &'a Json) -> &'a Json<'a> {
    let keys = [line.get("key"), line.get("metadata").get("key")];
    keys.into_iter().find(|key| key.scalar().is_some()).unwrap_or(&Json::Null)
}

pub fn is_response(body: &Json) -> bool {
    let is_candidate = |it: &Json| it.get("content").is_object() || !it.at("finish_reason").is_null();
    let usage = body.at("usage_metadata");
    body.get("candidates").elements().iter().any(is_candidate)
        || !body.at("prompt_feedback").is_null()
        || !usage.first_at(&["prompt_token_count", "total_token_count"]).is_null()
}

/// Whether this is a request as the SDK takes it inline, with no envelope around its body.
pub fn is_inlined_request(line: &Json) -> bool {
    line.has("contents")
        && (!key(line).is_null() || line.get("contents").elements().iter().any(|it| it.has("parts")))
}

/// The requests or the results inside a whole job, as the SDK or the REST API has it.
pub fn inlined<'a>(job: &'a Json<'a>) -> &'a [Json<'a>] {
    let lists = job.first_at(&[
        "batch.input_config.requests.requests",
        "src.inlined_requests",
        "inlined_requests",
        "dest.inlined_responses",
        "response.inlined_responses",
        "metadata.output.inlined_responses",
        "output.inlined_responses",
        "inlined_responses",
    ]);
    if lists.is_list() { lists.elements() } else { lists.at("inlined_responses").elements() }
}

/// A result, which Vertex AI dates on its line.
pub fn results(line: &Json) -> Vec<Response> {
    let error = [line.get("error"), line.get("status")].into_iter().find(|status| is_error(status));
    let body = line.get("response");
    let mut results =
        error.map_or_else(|| responses(body), |error| vec![common(body).errored(&error.opened())]);
    results
        .iter_mut()
        .for_each(|it| it.at = it.at.or_else(|| line.get("processed_time").text().parse().ok()));
    results
}

fn common(body: &Json) -> Response {
    Response {
        model: body.get_in_any_case("model_version").text().to_owned(),
        at: body.get_in_any_case("create_time").text().parse().ok(),
        tokens: count_tokens(body.get_in_any_case("usage_metadata")),
        ..Response::default()
    }
}

pub fn responses(body: &Json) -> Vec<Response> {
    let (common, error) = (common(body), Some(body.get("error")).filter(|error| is_error(error)));
    let blocked = body.get_in_any_case("prompt_feedback").get_in_any_case("block_reason").text();
    let only = match (error, body.get("candidates").elements()) {
        (Some(error), _) => common.errored(error),
        _ if !matches!(blocked, "" | "BLOCKED_REASON_UNSPECIFIED") => {
            common.ended(ReceiptStatus::Declined, format!("the prompt was blocked: {blocked}"))
        }
        (_, []) => common.failed("the result holds no reply".into()),
        (_, candidates) => return candidates.iter().map(|each| candidate(each, common.clone())).collect(),
    };
    vec![only]
}

/// A success may carry an empty status, or one with the code 0.
pub fn is_error(status: &Json) -> bool {
    !status.text().is_empty()
        || status.children().any(|part| !part.is_null()) && status.get("code").text() != "0"
}

fn candidate(candidate: &Json, common: Response) -> Response {
    read_message(common, candidate.get("content"), candidate.get_in_any_case("finish_reason").text())
}
