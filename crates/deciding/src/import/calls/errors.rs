//! What an error says, whoever the provider, and whether it is a filter's refusal.

use super::Response;
use crate::files::Json;
use crate::log::ReceiptStatus;

/// The codes of a filter. The same input would be refused again.
const FILTER_CODES: [&str; 5] = [
    "content_filter",
    "content_policy_violation",
    "ContentPolicyViolationError",
    "ResponsibleAIPolicyViolation",
    "data_inspection_failed",
];

/// Its words, since a trace often keeps only the message.
const FILTER_WORDS: [&str; 4] =
    ["was filtered", "was flagged", "content management policy", "content filtering policy"];

const MESSAGES: [&str; 3] = ["message", "error_message", "detail"];
const CODES: [&str; 4] = ["code", "error_code", "status", "type"];

impl Response {
    /// The call ended in `error`, which is a text or a provider's object.
    pub fn errored(self, error: &Json) -> Self {
        let error =
            std::iter::successors(Some(error), |it| Some(it.get("error")).filter(|it| it.is_object()));
        let error = error.last().unwrap_or(&Json::Null);
        let codes =
            || CODES.iter().map(|name| error.get_in_any_case(name).text()).filter(|code| !code.is_empty());
        let http_status = codes().find_map(|code| code.parse().ok().filter(|code| (400..600).contains(code)));
        let code =
            codes().find(|code| code.parse::<i64>().is_err()).or_else(|| codes().next()).unwrap_or_default();
        let message = error.first_at(&MESSAGES);
        let text = match (code, message.text()) {
            (_, "") => error.to_written(),
            ("", message) => message.to_owned(),
            (code, message) => format!("{code}: {message}"),
        };
        let is_detail = |value: &Json| {
            !std::ptr::eq(value, message)
                && !matches!(value.scalar(), Some(text) if text.is_empty() || text == code)
        };
        let details = error.members().iter().filter(|(_, value)| !message.is_null() && is_detail(value));
        let details = Json::object(details.map(|(name, value)| (&**name, value.borrowed())));
        let error_details = if details.members().is_empty() { String::new() } else { details.to_string() };
        let is_filtered =
            is_a_filters(&text) || is_a_filters(&error_details) || error.get("metadata").has("flagged_input");
        let status = if is_filtered { ReceiptStatus::Declined } else { ReceiptStatus::Failed };
        let http_status = http_status.or(self.http_status);
        Self { error_code: code.to_owned(), error_details, http_status, ..self.ended(status, text) }
    }
}

fn is_a_filters(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| FILTER_CODES.contains(&word)) || FILTER_WORDS.iter().any(|words| text.contains(words))
}
