//! Anthropic's results: messages, with their tool calls and citations.

use crate::files::Json;
use crate::import::calls::{Response, error_text};
use crate::log::ReceiptStatus;

/// Whether this is the body of a single call.
pub fn is_request(record: &Json) -> bool {
    record.get("messages").is_list() && record.has("max_tokens") && !record.has("response")
}

pub fn is_response(record: &Json) -> bool {
    match record.get("type").text() {
        "message" => record.get("content").is_list() && record.has("stop_reason"),
        "error" => record.get("error").has("type"),
        _ => false,
    }
}

pub fn result(result: &Json) -> Response {
    match result.get("type").text() {
        "succeeded" => response(result.get("message")),
        "errored" => Response::default().failed(error_text(result.get("error"))),
        unsent @ ("canceled" | "expired") => Response::default().ended(ReceiptStatus::Skipped, unsent.into()),
        other => Response::default().failed(format!("the result's type `{other}` is not known")),
    }
}

pub fn response(message: &Json) -> Response {
    if message.get("error").is_object() {
        return Response::default().failed(error_text(message));
    }
    let blocks = message.get("content").elements();
    let of_type =
        |wanted: &'static str| blocks.iter().filter(move |block| block.get("type").text() == wanted);
    let has_citations = of_type("text").any(|block| !block.get("citations").elements().is_empty());
    let mut response = Response {
        model: message.get("model").text().to_owned(),
        tokens: ["input_tokens", "output_tokens"]
            .map(|name| message.get("usage").get(name).text().to_owned()),
        text: of_type("text").map(|block| block.get("text").text()).collect(),
        calls: of_type("tool_use").map(|block| block.get("input").to_written()).collect(),
        cited_blocks: of_type("text").filter(|_| has_citations).map(Json::owned).collect(),
        ..Response::default()
    }
    .stopped(message.get("stop_reason").text());
    if let Some(explanation) = message.get("stop_details").get("explanation").scalar() {
        explanation.clone_into(&mut response.error);
    }
    response.reopen_cut_call();
    response
}
