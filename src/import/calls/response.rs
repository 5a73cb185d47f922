//! What a model sent back, whoever the provider, and what each stop reason means.

use jiff::Timestamp;

use crate::files::Json;
use crate::log::ReceiptStatus;
use crate::log::members::excerpt;

/// Text that is absent is empty.
#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: ReceiptStatus,
    pub stop_reason: String,
    pub error: String,
    pub model: String,
    pub at: Option<Timestamp>,
    /// How many went in, and how many came out.
    pub tokens: [String; 2],
    pub text: String,
    /// The arguments of each tool call.
    pub calls: Vec<String>,
    /// All blocks of text, if any of them has citations.
    pub cited_blocks: Vec<Json<'static>>,
}

impl Response {
    pub fn ended(self, status: ReceiptStatus, error: String) -> Self {
        Self { status, error, ..self }
    }

    pub fn succeeded(self) -> Self {
        self.ended(ReceiptStatus::Succeeded, String::new())
    }

    pub fn failed(self, error: String) -> Self {
        self.ended(ReceiptStatus::Failed, error)
    }

    /// Only a reason that is known to be a success is one.
    pub fn stopped(self, reason: &str) -> Self {
        let this = Self { stop_reason: reason.to_owned(), ..self };
        match meaning(reason) {
            Some(ReceiptStatus::Succeeded) => this.succeeded(),
            Some(status) => this.ended(status, reason.to_owned()),
            None if reason.is_empty() => this.failed("the result has no stop reason".into()),
            None => this.failed(format!("the stop reason `{}` is not known", excerpt(reason))),
        }
    }

    /// A provider that parses arguments closes those that were cut, so their last item only looks whole.
    pub fn reopen_cut_call(&mut self) {
        if let Some(last) = self.calls.last_mut().filter(|_| self.status == ReceiptStatus::Truncated) {
            last.truncate(last.trim_end_matches([']', '}']).len());
        }
    }
}

/// The stop reasons of OpenAI, then of Anthropic, then of Gemini.
#[rustfmt::skip]
fn meaning(reason: &str) -> Option<ReceiptStatus> {
    Some(match reason {
        "stop" | "tool_calls" | "function_call" | "completed"
        | "end_turn" | "stop_sequence" | "tool_use"
        | "STOP" => ReceiptStatus::Succeeded,

        "length" | "incomplete" | "max_output_tokens" | "max_messages" | "steered" | "reasoning_deadline_exceeded"
        | "max_tokens" | "model_context_window_exceeded" | "pause_turn"
        | "MAX_TOKENS" | "CONTINUATION" => ReceiptStatus::Truncated,

        "content_filter"
        | "refusal"
        | "SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" | "MODEL_ARMOR"
        | "ESCALATION" | "IMAGE_SAFETY" | "IMAGE_PROHIBITED_CONTENT" | "IMAGE_RECITATION" => ReceiptStatus::Declined,

        "failed" | "in_progress" | "queued"
        | "schema_enforcement_failed"
        | "MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" | "UNEXPECTED_TOOL_CALL" | "TOO_MANY_TOOL_CALLS"
        | "OTHER" => ReceiptStatus::Failed,

        "cancelled" => ReceiptStatus::Skipped,
        _ => return None,
    })
}

/// `code: message`, from any provider's error.
pub fn error_text(error: &Json) -> String {
    if error.get("error").is_object() {
        return error_text(error.get("error"));
    }
    let code =
        ["status", "code", "type"].iter().map(|name| error.get(name).text()).find(|code| !code.is_empty());
    match (code, error.get("message").text()) {
        (_, "") => error.to_written(),
        (Some(code), message) => format!("{code}: {message}"),
        (None, message) => message.to_owned(),
    }
}
