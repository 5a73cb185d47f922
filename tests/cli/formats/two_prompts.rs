//! Two batches with the same ids and different prompts.

use serde_json::{Value, json};

use super::{REPLY, TEXT, request, result};
use crate::support::{Project, lines};

fn asked(id: &str, prompt: &str, text: &str) -> Value {
    let mut line = request(id, "m", text);
    line["body"]["messages"].as_array_mut().unwrap().insert(0, json!({"role": "system", "content": prompt}));
    line
}

fn answered(id: &str, reply: &str, at: u64) -> Value {
    let mut line = result(id, "m", reply, "stop");
    line["response"]["body"]["created"] = at.into();
    line
}

fn failure(id: &str) -> Value {
    json!({"custom_id": id, "response": {"status_code": 500, "body": {}}})
}

/// Under the old prompt `a` is refused. The new batch has `ids` for `a` and `b`. Both fail alike on `b`.
fn batches(files: [&str; 4], ids: [&str; 2]) -> Project {
    let contents = [
        [asked("a", "List cities.", TEXT), asked("b", "List cities.", "Bo")],
        [answered("a", &REPLY.replace("lives", "is"), 100), failure("b")],
        [asked(ids[0], "List cities. Quote.", TEXT), asked(ids[1], "List cities. Quote.", "Bo")],
        [answered(ids[0], REPLY, 200), failure(ids[1])],
    ];
    files
        .iter()
        .zip(contents)
        .fold(Project::new(), |project, (file, records)| project.file(file, lines(&records)))
}

#[test]
fn results_find_their_requests_by_name_or_folder() {
    for (files, ids) in [
        (["old.requests.jsonl", "old.results.jsonl", "new.requests.jsonl", "new.results.jsonl"], ["a", "b"]),
        (
            ["old/in.jsonl", "old/batch_7_output.jsonl", "new/in.jsonl", "new/batch_9_output.jsonl"],
            ["a", "b"],
        ),
        (
            ["requests/old.jsonl", "results/old.jsonl", "requests/new.jsonl", "results/new-part-1.jsonl"],
            ["a", "b"],
        ),
        (["1.jsonl", "2.jsonl", "3.jsonl", "4.jsonl"], ["x", "y"]),
    ] {
        let (project, audit) = (batches(files, ids), [&["audit", "--by", "prompt"], &files[..]].concat());
        let labels =
            [format!("{}: List cities. (2", files[0]), format!("{}: List cities. Quote. (2", files[2])];
        project.run(&audit).exits(0).prints(&["on the same 2 inputs", &labels[0], &labels[1]]);
        let by = &project.run(&[&audit[..], &["--format", "json"]].concat()).json()["by"];
        for group in by["groups"].as_array().unwrap() {
            let refused = group["refusals"].as_array().unwrap().iter().any(|it| it["fires"]["count"] == 1);
            assert_eq!(refused, !group["label"].as_str().unwrap().ends_with("Quote."), "{files:?}");
        }
    }
}

#[test]
fn results_that_cannot_be_paired_are_named() {
    let files = ["1.jsonl", "2.jsonl", "3.jsonl", "4.jsonl"];
    let audit = [&["audit", "--by", "prompt"], &files[..]].concat();
    batches(files, ["a", "b"]).run(&audit).says(&["2.jsonl:1", "name each batch's files alike"]);
}

#[test]
fn a_success_from_an_older_batch_replaces_no_failure() {
    let files = ["old.requests.jsonl", "old.results.jsonl", "new.requests.jsonl", "new.results.jsonl"];
    let (again, gate) = (asked("a", "New.", TEXT), [&["eval", "--fail-on", "unknown"], &files[..]].concat());
    let project = Project::new()
        .file(files[0], lines(&[asked("a", "Old.", TEXT)]))
        .file(files[1], lines(&[answered("a", REPLY, 200)]))
        .file(files[2], lines(&[again.clone(), asked("b", "New.", TEXT)]));
    // The failure has no time. Its batch has one from `b`.
    for (at, code) in [(300, 1), (100, 0)] {
        project.write(files[3], lines(&[failure("a"), answered("b", REPLY, at)]));
        project.run(&gate).exits(code);
    }
    project.write(files[3], lines(&[failure("a"), result("b", "m", REPLY, "stop")]));
    project.run(&gate).exits(1);
    assert_eq!(project.run(&[&["retry"], &files[..]].concat()).exits(0).json(), again);
}
