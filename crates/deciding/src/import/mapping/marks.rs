//! Guesses where the document stands among a prompt's instructions. The guess is only ever shown.

use regex::Regex;

use crate::files::Json;

/// How much of the instructions makes a mark.
const MARK_CHARACTERS: usize = 40;

/// A line of TOML for messages that may all hold instructions; `None` if nothing shows where they end.
pub fn suggested_marks(messages: &[&str]) -> Option<String> {
    let is_once = |mark: &String| messages.iter().all(|message| message.matches(mark).count() == 1);
    let (after, before) = tags(messages).unwrap_or_else(|| {
        let after = shared_start(messages).filter(is_once).or_else(|| label(messages[0]).filter(is_once));
        (after, shared_end(messages).filter(is_once))
    });
    let keys = [("after", after), ("before", before)].into_iter();
    let keys: Vec<_> =
        keys.filter_map(|(key, mark)| Some(format!("{key} = {}", Json::from(mark?)))).collect();
    (!keys.is_empty()).then(|| format!("source = {{ {} }}", keys.join(", ")))
}

/// The last element that closes, as in `<contract>…</contract>`, if there is one in each message.
fn tags(messages: &[&str]) -> Option<(Option<String>, Option<String>)> {
    let name = Regex::new(r"</([\w-]+)>").ok()?.captures_iter(messages.first()?).last()?[1].to_owned();
    let (open, close) = (format!("<{name}>"), format!("</{name}>"));
    let has_one = |message: &&str| message.contains(&open) && message.matches(&close).count() == 1;
    messages.iter().all(has_one).then_some((Some(open), Some(close)))
}

fn label(message: &str) -> Option<String> {
    let labels = Regex::new(r"(?i)\b(document|text|input|passage|context|contract|invoice|note):").ok()?;
    Some(labels.find(message)?.as_str().to_owned())
}

/// The end of the whole lines that different messages start with, or of their words up to a colon.
fn shared_start(messages: &[&str]) -> Option<String> {
    let (first, others) = messages.split_first()?;
    let shared = |other: &&str| {
        first.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let start = &first[..others.iter().map(shared).min()?];
    let start = start[..=start.rfind('\n').or_else(|| start.find(':'))?].trim_end();
    let line = start.lines().last()?;
    Some(line.chars().skip(line.chars().count().saturating_sub(MARK_CHARACTERS)).collect())
}

/// The start of the whole lines that different messages end with.
fn shared_end(messages: &[&str]) -> Option<String> {
    let (first, others) = messages.split_first()?;
    let shared = |other: &&str| -> usize {
        first
            .chars()
            .rev()
            .zip(other.chars().rev())
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum()
    };
    let (_, lines) = first[first.len() - others.iter().map(shared).min()?..].split_once('\n')?;
    Some(lines.trim_start().lines().next()?.chars().take(MARK_CHARACTERS).collect())
}
