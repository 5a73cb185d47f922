//! The marks that chat templates put around a model's reasoning, in which it may try an answer and take it back.

/// What opens reasoning, and what closes it. Letter case is free.
const MARKS: [(&str, &str); 18] = [
    // Qwen, DeepSeek and most others; then what prompts and hosts use.
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    // Magistral.
    ("[THINK]", "[/THINK]"),
    // Gemma, and MedGemma.
    ("<|channel>thought", "<channel|>"),
    ("<unused94>", "<unused95>"),
    // gpt-oss. Its reasoning lasts until it answers or calls a tool.
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel|>analysis", "<|channel|>commentary to=functions."),
    ("<|channel|>commentary", "<|channel|>final"),
    ("<|channel|>commentary", "<|channel|>commentary to=functions."),
    (BARE_CHANNEL, "assistantfinal"),
    // MiniMax, Seed, Kimi, Command and OpenThinker.
    ("<mm:think>", "</mm:think>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
];

/// How gpt-oss starts where a server drops special tokens, as in `analysisWe need`.
const BARE_CHANNEL: &str = "analysis";

/// What ends a channel's header, and how far from its name that may be.
const HEADER_END: &str = "<|message|>";
const HEADER_BYTES: usize = 128;

/// What a server may leave at the end of a turn.
const TURN_ENDS: [&str; 8] = [
    "<|return|>",
    "<|call|>",
    "<|end|>",
    "<|im_end|>",
    "<turn|>",
    "<end_of_turn>",
    "</s>",
    "<｜end▁of▁sentence｜>",
];

/// What stands at some byte of a reply, with its length.
pub enum Mark {
    /// Reasoning, up to its closing mark or the reply's end.
    Block(usize),
    /// A closing mark by itself. The template opened the block in the prompt, or the model wrote the mark
    /// once before it was done, so all before this was reasoning.
    End(usize),
}

pub fn mark_at(reply: &str, at: usize) -> Option<Mark> {
    let rest = &reply.as_bytes()[at..];
    if !matches!(rest.first()?, b'<' | b'[' | b'a' | 0xe2) {
        return None;
    }
    if let Some(length) = closing(rest, |_| true) {
        return Some(Mark::End(length));
    }
    let is_channel = || at == 0 && rest.get(BARE_CHANNEL.len()).is_some_and(u8::is_ascii_alphabetic);
    let opens = |open: &str| starts_with(rest, open) && (open != BARE_CHANNEL || is_channel());
    let (open, _) = MARKS.into_iter().find(|(open, _)| opens(open))?;
    let end = (open.len()..rest.len()).find_map(|at| Some(at + closing(&rest[at..], |other| other == open)?));
    Some(Mark::Block(end.unwrap_or(rest.len())))
}

/// Where the next closing mark starts.
pub fn next_end(text: &[u8]) -> Option<usize> {
    (0..text.len()).find(|&at| closing(&text[at..], |_| true).is_some())
}

/// What follows the last reasoning that ended, up to any that did not.
pub fn after_reasoning(reply: &str) -> &str {
    let (mut start, mut at) = (0, 0);
    while at < reply.len() {
        match mark_at(reply, at) {
            Some(Mark::Block(length)) if next_end(&reply.as_bytes()[at..at + length]).is_none() => break,
            Some(Mark::Block(length) | Mark::End(length)) => (start, at) = (at + length, at + length),
            None => at += 1,
        }
    }
    &reply[start..at]
}

/// Gemma's reasoning where a server drops special tokens. Nothing shows where it ends.
pub fn has_unmarked_end(reply: &str) -> bool {
    reply.starts_with("thought\n")
}

pub fn without_turn_end(reply: &str) -> &str {
    TURN_ENDS.iter().fold(reply, |text, end| text.strip_suffix(end).unwrap_or(text).trim_end())
}

/// The length of the mark that `text` starts with, if it closes one that `was_opened`.
fn closing(text: &[u8], was_opened: impl Fn(&str) -> bool) -> Option<usize> {
    if !matches!(text.first()?, b'<' | b'[' | b'a' | 0xe2) {
        return None;
    }
    let (_, close) = MARKS.into_iter().find(|(open, close)| starts_with(text, close) && was_opened(open))?;
    let header = &text[..text.len().min(HEADER_BYTES)];
    let message =
        close.starts_with("<|channel|>").then(|| memchr::memmem::find(header, HEADER_END.as_bytes()));
    Some(message.flatten().map_or(close.len(), |at| at + HEADER_END.len()))
}

fn starts_with(text: &[u8], mark: &str) -> bool {
    text.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
}
