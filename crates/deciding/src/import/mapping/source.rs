//! Cuts the document out of a prompt, so that the instructions and examples around it are no evidence.

use std::ops::Range;

use serde::Deserialize;

/// Places that one message may mark.
const MARKED_PLACES: usize = 1000;

/// The `[source]` table of a mapping.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceRules {
    /// The kind of each source that is not an event of its own.
    pub kind: Option<String>,
    #[serde(default)]
    pub message: Message,
    #[serde(default)]
    after: String,
    #[serde(default)]
    before: String,
    take: Option<Take>,
}

/// Which message of a conversation holds the document. A tool's results count as a user's message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Message {
    System,
    /// Among the user's, from 1.
    Number(usize),
    #[default]
    Last,
    /// All of the user's.
    All,
}

impl TryFrom<toml::Value> for Message {
    type Error = &'static str;

    fn try_from(written: toml::Value) -> Result<Self, Self::Error> {
        Ok(match (written.as_str(), written.as_integer()) {
            (Some("system"), _) => Self::System,
            (Some("first"), _) => Self::Number(1),
            (Some("last"), _) => Self::Last,
            (Some("all"), _) => Self::All,
            (_, Some(number @ 1..)) => Self::Number(number as usize),
            _ => return Err("`message` must be `last`, `first`, `all`, `system`, or a number from 1"),
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Take {
    First,
    Last,
    All,
}

impl SourceRules {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        if self.take.is_some() && !self.has_marks() {
            Err("`take` needs `after` or `before`")
        } else {
            Ok(())
        }
    }

    pub fn is_marked_in(&self, message: &str) -> bool {
        self.has_marks() && !self.places(message).is_empty()
    }

    /// The documents in a message, or why one is not at hand, and the text around them.
    pub fn cut(&self, message: &str) -> (Vec<Result<String, &'static str>>, String) {
        let absent = |cause| (vec![Err(cause)], message.to_owned());
        let places = self.places(message);
        let taken = match (&places[..], self.take) {
            ([], _) => {
                return absent(
                    "the prompt lacks the mapping's `after` or `before`, so its document is not known",
                );
            }
            (all, _) if all.len() > MARKED_PLACES => {
                return absent("the prompt has too many of the mapping's marks");
            }
            ([first], _) | ([first, ..], Some(Take::First)) => std::slice::from_ref(first),
            ([.., last], Some(Take::Last)) => std::slice::from_ref(last),
            (all, Some(Take::All)) => all,
            (_, None) => {
                return absent("the prompt has the mapping's marks more than once; choose with `take`");
            }
        };
        let starts = taken.iter().map(|place| place.start).chain([message.len()]);
        let ends = [0].into_iter().chain(taken.iter().map(|place| place.end));
        let around = ends.zip(starts).filter_map(|(end, start)| message.get(end..start)).collect();
        let document = |place: &Range<usize>| {
            let text = &message[place.clone()];
            Ok(if self.has_marks() { text.trim() } else { text }.to_owned())
        };
        (taken.iter().map(document).collect(), around)
    }

    pub fn has_marks(&self) -> bool {
        !self.after.is_empty() || !self.before.is_empty()
    }

    /// Instructions often name the opening mark, so a place starts at the last one before its end.
    fn places(&self, message: &str) -> Vec<Range<usize>> {
        let Self { after, before, .. } = self;
        let found = |mark| message.match_indices::<&String>(mark).map(|(at, _)| at);
        match (after.is_empty(), before.is_empty()) {
            (true, true) => std::iter::once(0..message.len()).collect(),
            (true, false) => found(before).map(|at| 0..at).collect(),
            (false, true) => found(after).map(|at| at + after.len()..message.len()).collect(),
            (false, false) => {
                let (mut places, mut from) = (Vec::new(), 0);
                while let Some(start) = message[from..].find(after).map(|at| from + at + after.len())
                    && let Some(end) = message[start..].find(before).map(|at| start + at)
                {
                    places.push(
                        message[start..end].rfind(after).map_or(start, |at| start + at + after.len())..end,
                    );
                    from = end + before.len();
                }
                places
            }
        }
    }
}
