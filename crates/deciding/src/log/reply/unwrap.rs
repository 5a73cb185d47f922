//! Finds the one JSON answer in a reply, among code fences, reasoning and prose. It takes one pass, and
//! never picks a whole value out of a broken one, unless the reply is known to be cut.

use super::reasoning::{Mark, after_reasoning, has_unmarked_end, mark_at, next_end, without_turn_end};
use crate::files::{Ending, Json, JsonError, scan_brackets_across_lines, string_length};
use crate::limits::{MIB, REPLY_BYTES};

/// How many broken values may stand in reasoning. Each may cost a pass over the rest of the reply.
const BROKEN_DRAFTS: usize = 64;

/// What was taken off a reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wrappings {
    pub fence: bool,
    pub prose: bool,
    pub think: bool,
}

impl Wrappings {
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [(self.fence, "fence"), (self.prose, "prose"), (self.think, "think")];
        all.into_iter().filter_map(|(is_taken, name)| is_taken.then_some(name))
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            fence: self.fence | other.fence,
            prose: self.prose | other.prose,
            think: self.think | other.think,
        }
    }
}

pub struct Found<'a> {
    pub json: Json<'a>,
    /// How many lists and objects were still open at a cut: the root, its last child, and so on.
    pub open_levels: usize,
    pub wrappings: Wrappings,
}

/// The reply's JSON, or why it has none.
pub fn find_json(reply: &str, is_cut: bool) -> Result<Found<'_>, String> {
    let reply = checked(reply)?;
    if reply.starts_with(['[', '{'])
        && let Ok(json) = Json::parse(reply)
    {
        return Ok(Found { json, open_levels: 0, wrappings: Wrappings::default() });
    }
    let mut search = Search { reply, is_cut, ..Search::default() };
    while search.at < reply.len() {
        search.step();
    }
    let after_answer =
        reply[search.answer_end..].trim_matches(|it: char| it.is_whitespace() || "`~".contains(it));
    if (is_cut || has_unmarked_end(reply)) && matches!(search.answer, Some(Ok(_))) && !after_answer.is_empty()
    {
        return Err("the reply goes on after its JSON, which may be a draft".into());
    }
    let (json, open_levels) = match (search.answer, search.aside) {
        (Some(answer), _) => answer?,
        (None, Some(aside)) if !search.wrappings.prose || search.wrappings.fence => {
            (Json::parse(aside).map_err(|error| error.to_string())?, 0)
        }
        _ => return Err("the reply holds no JSON".into()),
    };
    Ok(Found { json, open_levels, wrappings: search.wrappings })
}

/// A reply that is a bare answer, without any reasoning before it.
pub fn without_thinking(reply: &str) -> Result<(&str, Wrappings), String> {
    let reply = checked(reply)?;
    let answer = after_reasoning(reply);
    Ok((answer.trim(), Wrappings { think: answer.len() < reply.len(), ..Wrappings::default() }))
}

/// A bare answer without the code fence that is all around it.
pub fn without_fence((answer, wrappings): (&str, Wrappings)) -> (&str, Wrappings) {
    let fenced = answer.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let Some(fenced) = fenced.filter(|fenced| !fenced.contains("```")) else { return (answer, wrappings) };
    // The first line names a language, unless it is the only one.
    let lines = fenced.trim_end().split_once('\n').map_or(fenced, |(_, lines)| lines);
    (lines.trim(), Wrappings { fence: true, ..wrappings })
}

fn checked(reply: &str) -> Result<&str, String> {
    if reply.len() > REPLY_BYTES {
        return Err(format!("the reply is past the limit of {} MiB", REPLY_BYTES / MIB));
    }
    match without_turn_end(reply.trim_start_matches('\u{feff}').trim()) {
        "" => Err("the reply is blank".into()),
        reply => Ok(reply),
    }
}

#[derive(Default)]
struct Search<'a> {
    reply: &'a str,
    is_cut: bool,
    at: usize,
    answer: Option<Result<(Json<'a>, usize), String>>,
    answer_end: usize,
    broken_drafts: usize,
    /// JSON that prose has too, such as `[1]`. It counts only where there is no answer.
    aside: Option<&'a str>,
    wrappings: Wrappings,
}

/// What a bracket starts.
enum Opening {
    Answer,
    Aside(usize),
    Prose(usize),
}

impl<'a> Search<'a> {
    fn step(&mut self) {
        let rest = &self.reply[self.at..];
        if let Some(mark) = mark_at(self.reply, self.at) {
            self.at += self.reasoning(mark);
            return;
        }
        self.at += match rest.as_bytes()[0] {
            b'[' | b'{' => self.bracket(rest),
            b'`' | b'~' if rest.starts_with("```") || rest.starts_with("~~~") => {
                self.wrappings.fence = true;
                let language = rest.trim_start_matches(['`', '~']);
                rest.len() - language.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric()).len()
            }
            _ => {
                let letter = rest.chars().next().unwrap_or(' ');
                self.wrappings.prose |= !letter.is_whitespace();
                letter.len_utf8()
            }
        };
    }

    fn reasoning(&mut self, mark: Mark) -> usize {
        match mark {
            Mark::Block(length) => {
                self.wrappings = Wrappings {
                    think: true,
                    prose: self.wrappings.prose || self.answer.is_some(),
                    ..self.wrappings
                };
                length
            }
            Mark::End(length) => {
                (self.answer, self.aside) = (None, None);
                self.wrappings = Wrappings { think: true, ..Wrappings::default() };
                length
            }
        }
    }

    fn bracket(&mut self, rest: &'a str) -> usize {
        match if rest.starts_with('[') { list_opening(rest) } else { object_opening(rest) } {
            Opening::Answer => self.answer(rest),
            Opening::Aside(length) => {
                self.wrappings.prose |= self.aside.replace(&rest[..length]).is_some();
                length
            }
            Opening::Prose(length) => {
                self.wrappings.prose = true;
                length
            }
        }
    }

    fn answer(&mut self, rest: &'a str) -> usize {
        let scan = scan_brackets_across_lines(rest.as_bytes());
        let parsed = match scan.ending {
            Ending::Closed => Json::parse(&rest[..scan.length]),
            Ending::TooDeep => Err(JsonError::TooDeep),
            Ending::Open if self.is_cut && matches!(Json::parse(rest), Err(JsonError::Cut)) => {
                let closers = scan.closers.iter().rev().map(|&closer| char::from(closer));
                Json::parse(&rest[..scan.length].chars().chain(closers).collect::<String>())
                    .map(|json| json.owned())
            }
            _ if self.answer.is_some() => Err(JsonError::Cut),
            _ => Json::parse(rest),
        };
        self.answer = Some(match self.answer.take() {
            None => parsed.map(|json| (json, scan.closers.len())).map_err(|error| error.to_string()),
            Some(Ok(_)) => Err("the reply holds two JSON answers".into()),
            Some(fault) => fault,
        });
        let length = if scan.ending == Ending::Closed {
            scan.length
        } else {
            // Nobody knows where a broken value ends. Only the end of reasoning can still take it back.
            self.broken_drafts += 1;
            match next_end(&rest.as_bytes()[scan.length..]) {
                Some(at) if self.broken_drafts <= BROKEN_DRAFTS => scan.length + at,
                Some(_) => {
                    self.answer = Some(Err(format!("the reply has more than {BROKEN_DRAFTS} broken drafts")));
                    rest.len()
                }
                None => rest.len(),
            }
        };
        self.answer_end = self.at + length;
        length
    }
}

/// A list is an answer if it is empty, or if an object is among its elements.
fn list_opening(text: &str) -> Opening {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut is_empty) = (1, 1, true);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        at += match byte {
            b'{' if text[..at].trim_end().ends_with(['[', ',']) => return Opening::Answer,
            b']' if is_empty => return Opening::Answer,
            b']' if depth == 1 => return Opening::Aside(at + 1),
            b'[' | b']' => {
                depth += if byte == b'[' { 1 } else { -1 };
                1
            }
            b'"' if let Ok(length) = string_length(rest) => length,
            b',' | b'-' | b'.' | b'0'..=b'9' | b' ' | b'\t' | b'\r' | b'\n' => 1,
            _ => match ["null", "true", "false"].iter().find(|word| rest.starts_with(word.as_bytes())) {
                Some(word) => word.len(),
                None => break,
            },
        };
        is_empty &= byte.is_ascii_whitespace();
    }
    Opening::Prose(at)
}

/// An object is an answer if it starts with a key, or if it has a member that could pass for one alone.
fn object_opening(text: &str) -> Opening {
    let inside = text[1..].trim_start();
    if inside.starts_with('}') {
        return Opening::Aside(text.len() - inside.len() + 1);
    }
    let (head, tail) = inside.split_at(inside.find(['{', '}', '[', ']', '`']).unwrap_or(inside.len()));
    let has_nested_value = head.trim_end().ends_with(':') && tail.starts_with(['{', '[']);
    if inside.starts_with(['"', '\'']) || has_nested_value { Opening::Answer } else { Opening::Prose(1) }
}
