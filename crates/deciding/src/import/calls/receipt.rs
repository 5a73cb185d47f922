//! What a response comes to: its items, and its receipt. A batch's result and a live call share this.

use super::Response;
use super::tokens::TOKEN_FIELDS;
use crate::files::Json;
use crate::import::mapping::Shape;
use crate::log::ReceiptStatus;
use crate::log::reply::{Item, READING, Reading, check_item_count};

impl Response {
    pub fn has_reply(&self) -> bool {
        matches!(self.status, ReceiptStatus::Succeeded | ReceiptStatus::Truncated)
    }

    /// Whether the receipt's `reply` reads by itself as [`read`](Self::read) reads it without a shape.
    pub fn is_plain(&self) -> bool {
        self.calls.is_empty() || self.calls.len() == 1 && self.text.is_empty()
    }

    /// The items of all tool calls, one after another. Text beside them counts only if it holds claims.
    pub fn read(&self, shape: Option<&Shape>) -> Reading<'_> {
        let (text, calls, is_cut) =
            (self.text.as_str(), &self.calls, self.status == ReceiptStatus::Truncated);
        let read = |part, is_cut| match shape {
            Some(shape) => shape.read(part, is_cut),
            None => Reading::of(part, is_cut),
        };
        if let Some(shape) = shape.filter(|shape| shape.reads_records() && calls.len() > 1) {
            // Paths must name one leaf each, so the calls are the elements of one record.
            return shape.read(&format!("[{}{}", calls.join(","), if is_cut { "" } else { "]" }), is_cut);
        }
        let beside = read(text, is_cut && calls.is_empty());
        let takes_prose = shape.is_some_and(Shape::takes_prose);
        let mut all = match &calls[..] {
            [] => return beside,
            _ if beside.has_claims() && !takes_prose => beside,
            [only] => return read(only, is_cut),
            _ => Reading::default(),
        };
        for (number, call) in calls.iter().enumerate() {
            let is_cut = is_cut && number + 1 == calls.len();
            let reading = read(call, is_cut);
            all.items
                .extend(reading.items.into_iter().chain(reading.fault.filter(|_| !is_cut).map(Item::Bad)));
            all.wrappings = all.wrappings.and(reading.wrappings);
        }
        Reading::new(check_item_count(all.items.len()).map(|()| all.items), all.wrappings)
    }

    /// `reading` is a [stored](Reading::store) one, or null where the reply reads by itself.
    pub fn receipt<'s>(&'s self, request: &'s str, reading: Json<'s>) -> Json<'s> {
        let parts = std::iter::once(&self.text).chain(&self.calls).filter(|part| !part.is_empty());
        let reply = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
        // Without a reply, even a blank one, a success would promise claims that come as events.
        let has_reply = self.status == ReceiptStatus::Succeeded || !reply.is_empty();
        let head = [
            ("type", "receipt".into()),
            ("request", request.into()),
            ("status", <&str>::from(self.status).into()),
            ("reply", has_reply.then_some(reply).into()),
            ("error", Json::filled(&self.error)),
            ("error_code", Json::filled(&self.error_code)),
            ("error_details", Json::filled(&self.error_details)),
            ("http_status", self.http_status.map(usize::from).into()),
            ("model", Json::filled(&self.model)),
            ("at", self.at.map(|at| at.to_string()).into()),
            ("stop_reason", Json::filled(&self.stop_reason)),
        ];
        let tokens = TOKEN_FIELDS.into_iter().zip(self.tokens.iter().map(|count| Json::filled(count)));
        Json::object(head.into_iter().chain(tokens).chain([(READING, reading)]))
    }
}
