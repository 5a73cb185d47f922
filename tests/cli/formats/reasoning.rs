//! A draft in a model's reasoning is no answer.

use serde_json::Value;

use super::{REPLY, TEXT, batch, request, result};

const DRAFT: &str = r#"[{"property": "city", "value": "Ada", "quote": "Ada lives"}]"#;

/// What opens reasoning, what ends it, and what ends the turn.
const TEMPLATES: [(&str, &str, &str); 9] = [
    ("<think>\n", "\n</think>\n\n", "<|im_end|>"),
    ("", "</think>", "<｜end▁of▁sentence｜>"),
    ("<think>I end with </think>. ", "</think>", ""),
    ("<Thought>", "</Thought>", ""),
    ("[THINK]", "[/THINK]", "</s>"),
    ("<|channel>thought\n", "<channel|>", "<turn|>"),
    ("<unused94>thought\n", "<unused95>", "<end_of_turn>"),
    (
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>",
        "<|return|>",
    ),
    ("analysis", "assistantfinal", ""),
];

fn values(replies: &[(String, &str)], mapping: &str) -> Vec<Value> {
    let call = |(id, (reply, reason)): (usize, &(String, &str))| {
        [request(&id.to_string(), "m", TEXT), result(&id.to_string(), "m", reply, reason)]
    };
    let project =
        batch(&replies.iter().enumerate().flat_map(call).collect::<Vec<_>>()).file("map.toml", mapping);
    project.verdicts(&["batch.jsonl", "--map", "map.toml"]).values().map(|row| row["value"].clone()).collect()
}

#[test]
fn only_what_follows_the_reasoning_counts() {
    for (open, close, end) in TEMPLATES {
        let thought = format!("{open}Perhaps {DRAFT}. No.");
        let replies = [
            (format!("{thought}{close}{REPLY}{end}"), "stop"),
            (format!("{thought} Or [{{\"a\": \"b\n{close}{REPLY}"), "stop"),
            (format!("{thought}{close}I cannot tell.{end}"), "stop"),
            (format!("{open}So {}, {{\"a\": \"b\n{close}I can", DRAFT.trim_end_matches(']')), "length"),
            (thought.clone(), "length"),
        ];
        assert_eq!(values(&replies, ""), ["Bern", "Bern"], "{open}");
        let bare = [(format!("{open}Is it Ada?{close}Bern{end}"), "stop")];
        assert_eq!(
            values(&bare, "reply = { shape = 'answer', property = 'city', quote = '$' }"),
            ["Bern"],
            "{open}"
        );
    }
}

#[test]
fn in_a_cut_reply_json_that_prose_follows_is_no_answer() {
    let open = DRAFT.trim_end_matches(']');
    let replies = [
        (format!("A first try: {DRAFT} Wait, that"), "length"),
        (format!("{open}, no, wait, that"), "length"),
        (format!("```json\n{DRAFT}\n```\nBut"), "length"),
        (format!("thought\n{DRAFT} No. I cannot tell."), "stop"),
        (format!("Here:\n```json\n{REPLY}\n``"), "length"),
    ];
    assert_eq!(values(&replies, ""), ["Bern"]);
}

#[test]
fn a_string_may_hold_a_raw_line_break() {
    let broken = REPLY.replace("lives in", "lives\r\n\tin");
    let replies =
        [(format!("```\n{broken}\n```"), "stop"), (broken.replace(']', ", {\"quote\": \"a\nb"), "length")];
    assert_eq!(values(&replies, ""), ["Bern", "Bern"]);
}
