//! The requests that put a question to a tool: what their replies answer, and why a question is still open.

use std::sync::Arc;

use datalog::check::{Kind, Program, RelationId};
use datalog::value::Value;
use hashbrown::HashMap;
use words::{listed, shortened};

use super::answers::fit_key;
use crate::files::Json;
use crate::log::{Expects, Log, Outcome, Request, find_json, without_thinking};

/// By question and key: the outcome of the last request that asked it.
#[derive(Default)]
pub struct Judges(HashMap<RelationId, HashMap<Arc<[Value]>, Outcome>>);

/// An allowed answer, and the reason given for it.
pub struct Ruling<'a> {
    pub answer: &'a str,
    pub reason: String,
}

impl Judges {
    /// A request asks a question if its `args` has the `question` and `key` that an answer would have.
    /// Where a reply gives no answer, its outcome becomes `malformed`.
    pub fn read(log: &mut Log, program: &Program) -> Self {
        let asked = log.requests.iter().enumerate().filter(|(_, request)| request.expects == Expects::Answer);
        let mut asked: Vec<_> = asked.map(|(at, request)| (at, question_of(request, log, program))).collect();
        asked.sort_by_key(|&(at, _)| (log.requests[at].at, log.requests[at].attempt));
        let mut judges = Self::default();
        for (at, question) in asked {
            let request = &mut log.requests[at];
            if request.outcome == Outcome::Succeeded
                && let Some(receipt) = &mut request.receipt
                && let Some(reply) = &receipt.reply
                && let Some(fault) =
                    fault_of(reply, question.as_ref().map(|(question, _)| *question), program)
            {
                (request.outcome, receipt.fault) = (Outcome::Malformed, Some(fault.into()));
            }
            if let Some((question, key)) = question {
                judges.0.entry(question).or_default().insert(key, request.outcome);
            }
        }
        judges
    }

    /// The cause of an open question, given the one that the answers on record give.
    pub fn cause(&self, question: RelationId, key: &[Value], otherwise: &'static str) -> &'static str {
        let last = self.0.get(&question).and_then(|keys| keys.get(key)).filter(|_| otherwise == "unanswered");
        last.and_then(|&outcome| cause_of(outcome)).unwrap_or(otherwise)
    }
}

/// Why a request with this outcome leaves its question open.
pub fn cause_of(outcome: Outcome) -> Option<&'static str> {
    Some(match outcome {
        Outcome::Succeeded | Outcome::Empty => return None,
        Outcome::Missing => "no_receipt",
        Outcome::Malformed => "reply_malformed",
        Outcome::Truncated => "reply_truncated",
        Outcome::Declined => "tool_declined",
        Outcome::Failed => "tool_failed",
        Outcome::Skipped => "tool_skipped",
    })
}

/// Why a reply is no answer. Where the question is not on record, only prose is known to be none.
fn fault_of(reply: &str, question: Option<RelationId>, program: &Program) -> Option<String> {
    if let Some(question) = question {
        return read_answer(reply, program.relations[question].answers()).err();
    }
    let mut declared =
        program.relations.iter().filter(|relation| relation.kind == Kind::Question && !relation.is_built_in);
    let is_listed = declared.any(|question| read_answer(reply, question.answers()).is_ok());
    let is_json = find_json(reply, false).is_ok_and(|found| !found.wrappings.prose);
    (!is_listed && !is_json).then(|| "the reply is prose, and no answer".to_owned())
}

pub fn question_of(request: &Request, log: &Log, program: &Program) -> Option<(RelationId, Arc<[Value]>)> {
    let args = Json::parse(log.field(&request.fields, "args")).ok()?;
    let cells: Vec<_> = args.get("key").members().iter().map(|(name, cell)| (&**name, cell.text())).collect();
    fit_key(args.get("question").text(), &cells, program, &log.symbols).ok()
}

/// Reads `{"answer": …, "reason": …}`, or an answer on its own. Prose around it might say the opposite.
pub fn read_answer<'a>(reply: &str, allowed: &'a [impl AsRef<str>]) -> Result<Ruling<'a>, String> {
    let (bare, _) = without_thinking(reply)?;
    let word = bare.trim_matches(['"', '*', '`', '.']);
    if let Some(answer) = listed_answer(bare, allowed).or_else(|| listed_answer(word, allowed)) {
        return Ok(Ruling { answer, reason: String::new() });
    }
    let found = find_json(reply, false)?;
    if found.wrappings.prose {
        return Err("the reply has prose around its JSON".into());
    }
    let json = found.json;
    if let Some(key) = json.own_repeated_key() {
        return Err(format!("the reply repeats the key `{}`", shortened(key, 60)));
    }
    let given = json.get("answer").scalar().ok_or("the reply is no object with an `answer`")?;
    let unlisted = || format!("the answer `{}` is not one of {}", shortened(given, 60), listed(allowed));
    let answer = listed_answer(given, allowed).ok_or_else(unlisted)?;
    Ok(Ruling { answer, reason: json.get("reason").to_text().into_owned() })
}

/// The allowed answer that `typed` is. Letter case and spaces for underscores are free, unless they
/// tell two answers apart.
pub fn listed_answer<'a>(typed: &str, allowed: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let loosely = |text: &str| text.trim().to_lowercase().replace(' ', "_");
    let answers = || allowed.iter().map(AsRef::as_ref);
    let mut alike = answers().filter(|answer| loosely(answer) == loosely(typed));
    answers()
        .find(|&answer| answer == typed.trim())
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reply: &str) -> Option<&'static str> {
        read_answer(reply, &["yes", "no", "unclear"]).ok().map(|ruling| ruling.answer)
    }

    #[test]
    fn an_answer_is_read_bare_or_from_json() {
        for reply in ["no", "No.\n", "**NO**", "<think>yes?</think> no", "```json\n{\"answer\": \"No\"}\n```"]
        {
            assert_eq!(read(reply), Some("no"), "{reply}");
        }
    }

    #[test]
    fn a_draft_in_reasoning_is_no_answer() {
        let draft = r#"<|channel|>analysis<|message|>{"answer": "yes"}"#;
        assert_eq!(read(&format!("{draft}<|end|><|channel|>final<|message|>No.<|return|>")), Some("no"));
        assert_eq!(read(r#"[THINK]{"answer": "yes"}[/THINK]{"answer": "no"}"#), Some("no"));
        for reply in [draft, "<|channel>thought\nyes", r#"{"answer": "yes"}<think>No, it is not.</think>"#] {
            assert_eq!(read(reply), None, "{reply}");
        }
    }

    #[test]
    fn nothing_else_is_an_answer() {
        for reply in [
            "",
            "Yes, but only in part.",
            "yes?",
            r#"I cannot say {"answer": "yes"} here."#,
            "<think>yes",
            r#"{"answer": "maybe"}"#,
            r#"{"answer": true}"#,
            r#"{"answer": ["yes"]}"#,
            r#"{"answer": "yes", "answer": "no"}"#,
            r#"{"answer": "yes"} {"answer": "no"}"#,
            r#"{"answer": "yes", "reason": "it"#,
        ] {
            assert_eq!(read(reply), None, "{reply}");
        }
    }
}
