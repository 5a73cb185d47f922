//! The responses of Ollama's own API: `/api/chat` and `/api/generate`.

use super::message::read_message;
use crate::files::Json;
use crate::import::calls::{Response, count_tokens};

pub fn is_response(body: &Json) -> bool {
    matches!(body.get("done"), Json::Bool(_)) && (body.has("message") || body.has("response"))
}

pub fn response(body: &Json) -> Response {
    let common = Response {
        model: body.get("model").text().to_owned(),
        at: body.get("created_at").text().parse().ok(),
        tokens: count_tokens(body),
        text: body.get("response").text().to_owned(),
        ..Response::default()
    };
    let response = read_message(common, body.get("message"), body.get("done_reason").text());
    match body.get("done") {
        Json::Bool(true) => response,
        _ => response.cut("the response is not `done`".into()),
    }
}
