//! Tells what only repeats a model's earlier reply. A program that finds fault with a reply sends its complaint
//! back, with the faulty value in it, and that must not pass for the document.

use std::cell::LazyCell;
use std::sync::LazyLock;

use evidence::{ValueLevel, find_value};
use regex::Regex;

use super::caveats::has_evidence;
use super::conversation::{Role, Turn};
use super::sources::letters;
use crate::files::Json;
use crate::log::reply::Statement;
use crate::pattern::pattern;

/// How Instructor, Pydantic, Pydantic AI and LangChain begin or end a complaint.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \A\s* ( Validation\ Errors?\ (found|due\ to) | Validation\ feedback: | Correct\ your\ JSON
                   | Recall\ the\ function | \d+\ validation\ errors?(:|\ for) )
        | \n\ ?( Fix\ the\ errors\ and\ try\ again | [Pp]lease\ fix\ your\ mistakes )\.\s*\z
        | \nAbove,\ the\ Completion\ did\ not\ satisfy",
    )
});

/// Words of a complaint that somebody wrote for themselves. A document may have them too.
static REPROACH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b( errors? | invalid | wrong | incorrect | mistakes? | validat\w+ | again | retry | fix | correct
        | you\ (said|gave|wrote|returned) | your\ (last|previous|answer|reply|response|output) )\b",
    )
});

/// How far from either end of a message such words count.
const REPROACH_BYTES: usize = 200;

/// Whether a block is sure to be a complaint, or the error of a tool.
pub fn is_complaint(block: &Json, text: Option<&str>) -> bool {
    *block.get("is_error") == Json::Bool(true)
        || block.at("tool_result.status").text() == "error"
        || !block.at("function_response.response.error").is_null()
        || text.is_some_and(|text| COMPLAINT.is_match(text))
}

/// What was said before the message that is taken for the document.
#[derive(Clone, Debug, Default)]
pub struct Earlier {
    by_model: String,
    by_others: String,
    /// Whether that message reads like a complaint, or has the model's last reply in it.
    pub may_be_complaint: bool,
}

impl Earlier {
    /// `message` is the text that follows `turns`.
    pub fn of(turns: &[&Turn], message: &str) -> Self {
        let replies = turns.iter().filter(|turn| turn.role == Role::Model);
        let replies: Vec<String> = replies.map(|turn| turn.written.iter().map(said).collect()).collect();
        let Some(last) = replies.last().map(|reply| letters(reply)) else { return Self::default() };
        let start = &message[..message.floor_char_boundary(REPROACH_BYTES)];
        let end = &message[message.ceil_char_boundary(message.len().saturating_sub(REPROACH_BYTES))..];
        let others = turns.iter().filter(|turn| turn.role != Role::Model);
        Self {
            may_be_complaint: [start, end].iter().any(|part| REPROACH.is_match(part))
                || last.len() >= 8 && letters(message).contains(&last),
            by_others: Vec::from_iter(others.map(|turn| turn.text())).join("\n"),
            by_model: replies.concat(),
        }
    }

    /// Whether the message may have this claim's evidence from the model.
    pub fn may_echo(&self, claim: &Statement) -> bool {
        let is_in = |text: &str| {
            let letters = LazyCell::new(|| letters(text));
            has_evidence(claim, text, || &letters)
        };
        let has_value =
            |text: &str| find_value(&claim.value, text, 0..text.len()).level != ValueLevel::Absent;
        match self.may_be_complaint {
            _ if self.by_model.is_empty() => false,
            true => has_value(&self.by_model) || is_in(&self.by_model),
            false => is_in(&self.by_model) && !is_in(&self.by_others),
        }
    }
}

/// The texts and the arguments of a model's turn, one on each line.
fn said(part: &Json) -> String {
    let is_said = |name: &str| {
        !["role", "type", "name", "id", "index", "signature", "status"].contains(&name)
            && !name.ends_with("_id")
    };
    match part {
        Json::Object(members) => {
            members.iter().filter(|(name, _)| is_said(name)).map(|(_, it)| said(it)).collect()
        }
        Json::List(parts) => parts.iter().map(said).collect(),
        _ => format!("{}\n", part.opened().to_written()),
    }
}
