//! Anthropic's results: messages, with their tool calls and citations.

use super::message::read_message;
use crate::files::Json;
use crate::import::calls::{Response, count_tokens};
use crate::log::ReceiptStatus;

/// Whether this is the body of a single call.
pub fn is_request(record: &Json) -> bool {
    record.get("messages").is_list() && record.has("max_tokens") && !record.has("response")
}

pub fn is_response(record: &Json) -> bool {
    match record.get("type").text() {
        "message" => record.get("content").is_list() && record.has("stop_reason"),
        "error" => record.get("error").has("type"),
        // LangSmith drops the `type`.
        "" => record.get("content").is_list() && record.has("stop_reason") && record.has("model"),
        _ => false,
    }
}

pub fn result(result: &Json) -> Response {
    match result.get("type").text() {
        "succeeded" => response(result.get("message")),
        "errored" => Response::default().errored(result.get("error")),
        unsent @ ("canceled" | "expired") => Response::default().ended(ReceiptStatus::Skipped, unsent.into()),
        other => Response::default().failed(format!("the result's type `{other}` is not known")),
    }
}

pub fn response(message: &Json) -> Response {
    if message.get("error").is_object() {
        return Response::default().errored(message);
    }
    let texts =
        || message.get("content").elements().iter().filter(|block| block.get("type").text() == "text");
    let has_citations = texts().any(|block| !block.get("citations").elements().is_empty());
    let common = Response {
        model: message.get("model").text().to_owned(),
        tokens: count_tokens(message.first_at(&["usage", "usage_metadata"])),
        cited_blocks: texts().filter(|_| has_citations).map(Json::owned).collect(),
        ..Response::default()
    };
    let mut response = read_message(common, message, message.get("stop_reason").text());
    if let Some(explanation) = message.get("stop_details").get("explanation").scalar() {
        explanation.clone_into(&mut response.error);
    }
    response
}
