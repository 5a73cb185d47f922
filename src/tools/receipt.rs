//! What a tool returned, and the receipt that records it without any key.

use crate::files::Json;
use crate::import::Response;
use crate::log::ReceiptStatus;

/// Of a longer error, this many characters are kept from each end.
const ERROR_END: usize = 1000;
/// A shorter key is a stand-in such as `none`, and an ordinary word in a reply.
const SHORTEST_SECRET: usize = 8;
const REDACTED: &str = "[redacted]";

pub struct Returned {
    pub response: Response,
    pub tries: u32,
    /// Whether the fault lies with the tool as a whole, so that the next call would fail alike.
    pub is_unusable: bool,
}

impl Returned {
    pub fn of(response: Response) -> Self {
        Self { response, tries: 1, is_unusable: false }
    }

    pub fn unusable(cause: String) -> Self {
        Self { is_unusable: true, ..Self::of(Response::default().failed(cause)) }
    }

    /// Puts tool calls in the reply's place. A judge's words stay, since they may say the opposite.
    pub fn with_calls_as_reply(mut self, is_judge: bool) -> Self {
        let Response { text, calls, .. } = &mut self.response;
        if !calls.is_empty() {
            let words = (is_judge && !text.trim().is_empty()).then(|| text.clone());
            *text = Vec::from_iter(words.into_iter().chain(calls.drain(..))).join("\n");
        }
        self
    }

    /// Takes the keys out, and only then shortens the error, so that no part of one is left.
    pub fn redacted(mut self, secrets: &[String]) -> Self {
        let Response { text, error, model, stop_reason, .. } = &mut self.response;
        // A reply that is JSON may have the key with its slashes escaped.
        for secret in &Vec::from_iter(secrets.iter().flat_map(|key| [key.clone(), key.replace('/', "\\/")])) {
            *error = error.replace(secret, REDACTED);
            if secret.len() >= SHORTEST_SECRET {
                for text in [&mut *text, &mut *model, &mut *stop_reason] {
                    *text = text.replace(secret, REDACTED);
                }
            }
        }
        if let (Some((start, _)), Some((end, _))) =
            (error.char_indices().nth(ERROR_END), error.char_indices().nth_back(ERROR_END))
            && start < end
        {
            error.replace_range(start..end, " … ");
        }
        self
    }

    pub fn event<'a>(&'a self, request: &'a str, at: &'a str) -> Json<'a> {
        let Response { status, text, error, model, stop_reason, tokens, .. } = &self.response;
        // Without a reply, even a blank one, a success would promise claims that come as events.
        let has_reply = *status == ReceiptStatus::Succeeded || !text.is_empty();
        let count = |count: &str| count.parse::<usize>().ok().into();
        Json::object([
            ("type", "receipt".into()),
            ("request", request.into()),
            ("status", <&str>::from(*status).into()),
            ("reply", has_reply.then_some(text.as_str()).into()),
            ("error", Json::filled(error)),
            ("model", Json::filled(model)),
            ("at", at.into()),
            ("stop_reason", Json::filled(stop_reason)),
            ("input_tokens", count(&tokens[0])),
            ("output_tokens", count(&tokens[1])),
            ("tool_unusable", self.is_unusable.then_some(Json::Bool(true)).into()),
            ("tries", (self.tries > 1).then_some(self.tries as usize).into()),
        ])
    }
}

/// The receipt of a call that was under way when an earlier run ended.
pub fn interrupted<'a>(request: &'a str, at: &'a str) -> Json<'a> {
    Json::object([
        ("type", "receipt".into()),
        ("request", request.into()),
        ("status", "failed".into()),
        ("error", "interrupted: the call was in flight when the run ended, and may have taken effect".into()),
        ("at", at.into()),
        ("interrupted", Json::Bool(true)),
    ])
}
