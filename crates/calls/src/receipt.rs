//! What a tool returned, and the receipt that records it without any key.

use deciding::files::Json;
use deciding::import::{Response, Shape, TOKEN_FIELDS};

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

    /// Takes the keys out, and only then shortens the error, so that no part of one is left.
    pub fn redacted(mut self, secrets: &[String]) -> Self {
        let Response { text, calls, error, error_code, error_details, model, stop_reason, .. } =
            &mut self.response;
        // A reply that is JSON may have the key with its slashes escaped.
        for secret in &Vec::from_iter(secrets.iter().flat_map(|key| [key.clone(), key.replace('/', "\\/")])) {
            for text in [&mut *error, &mut *error_code, &mut *error_details] {
                *text = text.replace(secret, REDACTED);
            }
            if secret.len() >= SHORTEST_SECRET {
                for text in [&mut *text, &mut *model, &mut *stop_reason].into_iter().chain(calls.iter_mut()) {
                    *text = text.replace(secret, REDACTED);
                }
            }
        }
        [error, error_details].into_iter().for_each(keep_ends);
        self
    }

    /// The receipt that the same response would have in a batch, and what only a live call knows.
    pub fn event(mut self, request: &str, expects: &str, shape: Option<&Shape>, at: &str) -> Json<'static> {
        let response = &mut self.response;
        // Rules read data from a reply that is JSON alone, so words beside a call stand apart.
        let is_beside_data = expects == "data" && !response.calls.is_empty();
        let beside = if is_beside_data { std::mem::take(&mut response.text) } else { String::new() };
        let has_parts =
            expects == "claims" && response.has_reply() && (shape.is_some() || !response.is_plain());
        let mut event =
            response.receipt(request, has_parts.then(|| response.read(shape).store().owned()).into()).owned();
        let counts = TOKEN_FIELDS.into_iter().zip(&response.tokens);
        let own = [
            ("text", Json::filled(&beside)),
            ("at", at.into()),
            ("tool_unusable", self.is_unusable.then_some(Json::Bool(true)).into()),
            ("tries", (self.tries > 1).then_some(self.tries as usize).into()),
        ];
        for (name, value) in counts.map(|(name, count)| (name, count.parse::<usize>().ok().into())).chain(own)
        {
            if !value.is_null() {
                event.set(name, value.owned());
            }
        }
        event
    }
}

fn keep_ends(text: &mut String) {
    if let (Some((start, _)), Some((end, _))) =
        (text.char_indices().nth(ERROR_END), text.char_indices().nth_back(ERROR_END))
        && start < end
    {
        text.replace_range(start..end, " … ");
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
