//! What passes between stages, and how a stage reads it as a log.

use deciding::import::Input;
use deciding::log::{BadLine, LogLine};
use strum::{EnumString, IntoStaticStr};
use words::natural_order;

/// The file name under which a stage reads its rows. No message shows it.
pub const PART: &str = "\u{e000}part.jsonl";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub role: Role,
    /// The group of the next stage that gets it.
    pub group: u32,
    pub key: String,
    /// `FILE:LINE`.
    pub place: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// A request, a receipt, a claim or an answer, in the group that looks for conflicts with it.
    Call,
    /// A claim once more, in the group of its request.
    Copy,
    /// The request with this key retries the one whose id is the text.
    Retry,
    Source,
    /// The shard whose number is the text needs the source whose id is the key.
    Want,
    /// An event in a shard.
    Event,
    /// The subject in the text is an element of the record whose subject is the key.
    Element,
    /// Some shard has a model's claim from the request whose id is the text, or a claim that names the source
    /// whose id is the key.
    Claimed,
    /// Of events, in hexadecimal. The key is their number.
    Digests,
    /// The text is the cause. The key is that of the event, if other groups must leave it out too.
    BadLine,
    /// Part of the summary, as JSON.
    Counts,
    Warning,
}

impl Role {
    pub fn stage(self) -> &'static str {
        match self {
            Self::Call | Self::Copy | Self::Retry => "route",
            Self::Source | Self::Want => "supply",
            Self::Event | Self::Element | Self::Claimed => "judge",
            Self::Digests => "hash",
            Self::BadLine | Self::Counts | Self::Warning => "report",
        }
    }
}

impl Row {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, group: 0, key: String::new(), place: String::new(), text: text.into() }
    }

    /// This event, on its way to a shard.
    pub fn to_shard(&self, shard: u32) -> Self {
        Self { group: shard, place: self.place.clone(), ..Self::new(Role::Event, &self.text) }
    }
}

pub fn claim_key(id: &str) -> String {
    format!("claim {id}")
}

pub fn claim_of_key(key: &str) -> Option<&str> {
    key.strip_prefix("claim ")
}

pub fn copy_key(claim: &str) -> String {
    format!("copy {claim}")
}

pub fn request_key(id: &str) -> String {
    format!("request {id}")
}

/// Rows that hold events, as the lines of one log.
pub struct Lines<'a>(Vec<&'a Row>);

impl<'a> Lines<'a> {
    /// They are sorted by place, so that messages do not depend on the order in which rows arrive.
    pub fn of(rows: &'a [Row], roles: &[Role]) -> Self {
        let mut rows: Vec<&Row> = rows.iter().filter(|row| roles.contains(&row.role)).collect();
        rows.sort_by(|a, b| natural_order(&a.place, &b.place));
        Self(rows)
    }

    pub fn input(&self) -> [Input; 1] {
        [Input::text(PART, self.0.iter().flat_map(|row| [&row.text, "\n"]).collect::<String>())]
    }

    pub fn at(&self, place: LogLine) -> &'a Row {
        self.0[place.line as usize - 1]
    }

    pub fn bad_line(&self, line: &BadLine) -> Row {
        let Row { key, place, .. } = self.at(line.place);
        Row { key: key.clone(), place: place.clone(), ..Row::new(Role::BadLine, self.relocate(&line.cause)) }
    }

    /// A message with each line named as the user's files have it.
    pub fn relocate(&self, message: &str) -> String {
        let marker = format!("{PART}:");
        let mut parts = message.split(&marker);
        let mut relocated = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let line = part[..part.len() - rest.len()].parse::<usize>().ok();
            let row = line.and_then(|line| self.0.get(line.checked_sub(1)?));
            relocated.extend(row.map_or([marker.as_str(), part], |row| [&row.place, rest]));
        }
        relocated
    }
}
