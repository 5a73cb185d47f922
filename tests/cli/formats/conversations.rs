//! Which message of a conversation is the source.

use serde_json::{Value, json};

use super::{REPLY, TEXT, batch, imported, request, result, statuses};
use crate::support::Project;

const BATCH: &[&str] = &["batch.jsonl"];

fn answered(body: Value) -> Project {
    batch(&[json!({"custom_id": "a", "body": body}), result("a", "m", REPLY, "stop")])
}

fn conversation(messages: &[(&str, &str)]) -> Project {
    let messages: Vec<_> =
        messages.iter().map(|(role, text)| json!({"role": role, "content": text})).collect();
    answered(json!({"messages": messages}))
}

#[test]
fn a_quote_from_another_message_is_not_accepted_without_the_setting_that_takes_it() {
    let again = [("assistant", REPLY), ("user", "That was no object. Try again.")];
    let example = [("user", "Bo lives in Rome."), ("assistant", "[]")];
    for (project, setting) in [
        (conversation(&[("system", TEXT), ("user", "Where?")]), r#"message = "system""#),
        (answered(json!({"instructions": TEXT, "input": "Where?"})), r#"message = "system""#),
        (conversation(&[&[("user", TEXT)], &again[..]].concat()), r#"message = "first""#),
        (conversation(&[&example[..], &[("user", TEXT)], &again].concat()), "message = 2"),
    ] {
        let wanted = if setting.contains("system") { "refused quote_not_found" } else { "unknown" };
        assert_eq!(statuses(&project, BATCH), [wanted]);
        project.run(&["eval", "batch.jsonl"]).says(&["[source]", setting]);
        project.write("map.toml", format!("[source]\n{setting}"));
        assert_eq!(statuses(&project, &["batch.jsonl", "--map", "map.toml"]), ["accepted"]);
    }
}

#[test]
fn the_models_own_words_are_never_a_source() {
    let project = conversation(&[("user", "Where?"), ("assistant", TEXT), ("user", "Again.")]);
    assert_eq!(project.run(&["eval", "batch.jsonl"]).exits(0).stderr, "");
    project.write("map.toml", "source.message = 'all'");
    assert_eq!(statuses(&project, &["batch.jsonl", "--map", "map.toml"]), ["refused quote_not_found"]);
}

#[test]
fn the_results_of_tools_are_a_users_message() {
    let asked = json!({"role": "user", "content": "Read the letter."});
    for project in [
        conversation(&[("user", "Read the letter."), ("assistant", ""), ("tool", TEXT), ("tool", "Page 2.")]),
        answered(json!({"input": [asked, {"type": "function_call_output", "output": TEXT}]})),
        answered(
            json!({"messages": [asked, {"role": "user", "content": [{"toolResult": {"content": [{"text": TEXT}]}}]}]}),
        ),
        answered(
            json!({"contents": [{"role": "user", "parts": [{"functionResponse": {"response": {"result": TEXT}}}]}]}),
        ),
    ] {
        assert_eq!(statuses(&project, BATCH), ["accepted"]);
    }
}

#[test]
fn what_may_be_in_a_providers_cache_is_unknown() {
    for (text, wanted) in [("Where?", "unknown"), (TEXT, "accepted")] {
        for body in [
            json!({"cachedContent": "c", "contents": text}),
            json!({"previous_response_id": "r", "input": text}),
        ] {
            let project = answered(body).file("texts/a.txt", TEXT);
            assert_eq!(statuses(&project, BATCH), [wanted]);
            assert_eq!(statuses(&project, &["batch.jsonl", "--sources", "texts"]), ["accepted"]);
        }
    }
}

#[test]
fn a_stored_prompt_is_known_by_its_id_and_version() {
    let lines =
        [("a", "1", TEXT), ("b", "1", "Bo lives in Rome."), ("c", "2", TEXT)].map(|(id, version, text)| {
            let mut line = request(id, "m", text);
            line["body"]["prompt"] = json!({"id": "pmpt_1", "version": version});
            line
        });
    let requests = imported(&batch(&lines), BATCH, "request");
    assert_eq!(requests[0]["prompt"], requests[1]["prompt"]);
    assert_ne!(requests[0]["prompt"], requests[2]["prompt"]);
}
