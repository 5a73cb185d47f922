//! Notices quotes that the source lacks and another message has, since that message may be the document.

use super::sources::{Shown, letters};
use crate::import::mapping::Message;
use crate::log::reply::{Item, Reading};

/// A warning with the setting that would take that message.
pub fn quoted_elsewhere(reading: &Reading, shown: &[Shown], others: &[(Message, String)]) -> Option<String> {
    if others.is_empty() || shown.iter().any(Shown::is_from_a_file) {
        return None;
    }
    let quotes = reading.items.iter().filter_map(|item| match item {
        Item::Claim(claim) => Some(if claim.quote.is_empty() { &claim.value } else { &claim.quote }),
        _ => None,
    });
    let is_shown =
        |quote: &str| shown.iter().any(|each| each.text().is_some_and(|text| text.contains(quote)));
    let mut strays: Vec<_> = quotes.filter(|quote| !is_shown(quote)).map(|quote| letters(quote)).collect();
    strays.retain(|quote| !shown.iter().any(|each| each.letters().contains(quote)) && !quote.is_empty());
    if strays.is_empty() {
        return None;
    }
    let held = |(message, text): &(Message, String)| {
        let text = letters(text);
        (strays.iter().filter(|quote| text.contains(*quote)).count(), *message)
    };
    // Of messages that hold as many, the first: a complaint about a reply repeats its quotes.
    let (_, message) =
        others.iter().rev().map(held).filter(|&(count, _)| count > 0).max_by_key(|&(count, _)| count)?;
    let (place, setting) = match message {
        Message::Number(1) => ("the first user message".to_owned(), "\"first\"".to_owned()),
        Message::Number(number) => (format!("user message {number}"), number.to_string()),
        _ => ("the system prompt".to_owned(), "\"system\"".to_owned()),
    };
    Some(format!(
        "quotes that the source lacks are in {place}; if that is the document and not an example, \
         put `message = {setting}` under `[source]` in a `--map`"
    ))
}
