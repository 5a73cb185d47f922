//! Amazon Bedrock's batches, whose bodies are Converse's or the model's own.

use super::bodies::{provider_of, responses};
use super::message::read_message;
use crate::files::Json;
use crate::import::calls::{Response, count_tokens};

const OTHER_BODY: &str =
    "the `modelOutput` is neither Converse's, Claude's nor OpenAI's; describe it under `[rows]` in a `--map`";

pub fn is_line(record: &Json) -> bool {
    record.get("modelInput").is_object()
}

/// The counts that a job writes beside its results.
pub fn is_manifest(record: &Json) -> bool {
    record.has("totalRecordCount") && record.has("processedRecordCount")
}

pub fn is_converse(body: &Json) -> bool {
    body.get("output").has("message") && body.has("stopReason")
}

pub fn results(line: &Json) -> Result<Vec<Response>, String> {
    match (line.get("error"), line.get("modelOutput")) {
        (Json::Null, Json::Null) => Ok(Vec::new()),
        (Json::Null, body) if provider_of(body).is_some() => Ok(responses(body)),
        (Json::Null, _) => Err(OTHER_BODY.into()),
        (error, _) => Ok(vec![Response::default().errored(error)]),
    }
}

pub fn converse(body: &Json) -> Response {
    let common = Response { tokens: count_tokens(body.get("usage")), ..Response::default() };
    read_message(common, body.get("output").get("message"), body.get("stopReason").text())
}
