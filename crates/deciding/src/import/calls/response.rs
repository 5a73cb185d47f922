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
    /// The provider's name for the error.
    pub error_code: String,
    /// What else the error holds, as JSON.
    pub error_details: String,
    /// That of an error, which a gateway may send inside a response with 200.
    pub http_status: Option<u16>,
    pub model: String,
    pub at: Option<Timestamp>,
    /// See `count_tokens`.
    pub tokens: [String; 4],
    pub text: String,
    /// The arguments of each tool call.
    pub calls: Vec<String>,
    /// Whether the last call came as parsed JSON, rather than as the text that the model wrote.
    pub is_call_parsed: bool,
    /// All blocks of text, if any of them has citations.
    pub cited_blocks: Vec<Json<'static>>,
    pub away: super::waiting::Away,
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
        // Python prints a member of an enum as `FinishReason.STOP`.
        match meaning(&reason.trim_start_matches("FinishReason.").to_lowercase()) {
            Some(ReceiptStatus::Truncated) => this.cut(reason.to_owned()),
            Some(ReceiptStatus::Succeeded) => this.succeeded(),
            Some(status) => this.ended(status, reason.to_owned()),
            None if reason.is_empty() => this.failed("the result has no stop reason".into()),
            None => this.failed(format!("the stop reason `{}` is not known", excerpt(reason))),
        }
    }

    /// A provider that parses arguments closes those that were cut, so their last item only looks whole.
    pub fn cut(mut self, cause: String) -> Self {
        if let Some(last) = self.calls.last_mut().filter(|_| self.is_call_parsed) {
            last.truncate(last.trim_end_matches([']', '}']).len());
        }
        self.ended(ReceiptStatus::Truncated, cause)
    }

    /// A refusal can come with any stop reason.
    pub fn unless_refused(self, refusal: String) -> Self {
        if refusal.is_empty() { self } else { self.ended(ReceiptStatus::Declined, refusal) }
    }

    pub fn add_call(&mut self, arguments: &Json) {
        self.is_call_parsed = arguments.scalar().is_none();
        self.calls.push(arguments.to_written());
    }
}

/// The stop reasons of OpenAI, then of Anthropic, then of Gemini, then of others, in lower case.
#[rustfmt::skip]
fn meaning(reason: &str) -> Option<ReceiptStatus> {
    Some(match reason {
        "stop" | "tool_calls" | "function_call" | "completed"
        | "end_turn" | "stop_sequence" | "tool_use"
        | "eos" | "eos_token" | "tool_call" | "complete" => ReceiptStatus::Succeeded,

        "length" | "incomplete" | "max_output_tokens" | "max_messages" | "steered" | "reasoning_deadline_exceeded"
        | "max_tokens" | "model_context_window_exceeded" | "pause_turn" | "compaction" | "server_timeout"
        | "continuation"
        | "model_length" => ReceiptStatus::Truncated,

        "content_filter"
        | "refusal"
        | "safety" | "recitation" | "language" | "blocklist" | "prohibited_content" | "spii" | "model_armor"
        | "escalation" | "image_safety" | "image_prohibited_content" | "image_recitation"
        | "sensitive" | "content_filtered" | "guardrail_intervened" => ReceiptStatus::Declined,

        "failed" | "in_progress" | "queued"
        | "schema_enforcement_failed"
        | "malformed_function_call" | "malformed_response" | "unexpected_tool_call" | "too_many_tool_calls" | "other"
        | "error" | "abort" | "network_error" | "insufficient_system_resource" | "malformed_model_output"
        | "malformed_tool_use" | "load" | "unload" => ReceiptStatus::Failed,

        "cancelled" => ReceiptStatus::Skipped,
        _ => return None,
    })
}
