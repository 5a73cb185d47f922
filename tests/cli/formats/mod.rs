//! The files that people already have: providers' batches, rows, and shapes of their own.

mod attempts;
mod conversations;
mod echoes;
mod gaps;
mod mappings;
mod outcomes;
mod reasoning;
mod recorded;
mod rows;
mod samples;
mod selection;
mod sources;
mod suggestions;
mod tables;
mod traces;
mod two_prompts;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Project, lines, repository};

pub const TEXT: &str = "Ada lives in Bern.";
pub const REPLY: &str = r#"[{"property": "city", "value": "Bern", "quote": "lives in Bern"}]"#;

/// A project with the files of one folder of samples.
pub fn sample(folder: &str, names: &[&str]) -> Project {
    let read = |name| std::fs::read(repository(&format!("fixtures/formats/{folder}/{name}"))).unwrap();
    names.iter().fold(Project::new(), |project, name| project.file(name, read(name)))
}

pub fn request(id: &str, model: &str, content: impl Into<Value>) -> Value {
    let body = json!({"model": model, "messages": [{"role": "user", "content": content.into()}]});
    json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body})
}

pub fn result(id: &str, model: &str, reply: &str, reason: &str) -> Value {
    let choice = json!({"finish_reason": reason, "message": {"content": reply}});
    json!({"custom_id": id, "response": {"status_code": 200, "body": {"model": model, "choices": [choice]}}})
}

/// A project with these lines in `batch.jsonl`.
pub fn batch(records: &[Value]) -> Project {
    Project::new().file("batch.jsonl", lines(records))
}

/// For each claim, its status and then its reasons.
#[track_caller]
pub fn statuses(project: &Project, args: &[&str]) -> Vec<String> {
    let sketch = |row: &Value| {
        let words = [&row["status"]].into_iter().chain(row["reasons"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    project.verdicts(args).values().map(sketch).collect()
}

/// The outcomes that any request has, as in `empty 2, failed 1`.
#[track_caller]
pub fn outcomes(project: &Project, args: &[&str]) -> String {
    let counts: BTreeMap<String, u64> =
        serde_json::from_value(project.summary(args)["requests"].take()).unwrap();
    let counts = counts.iter().filter(|(_, count)| **count > 0);
    counts.map(|(outcome, count)| format!("{outcome} {count}")).collect::<Vec<_>>().join(", ")
}

/// The events of one type that `import ARGS` writes.
#[track_caller]
pub fn imported(project: &Project, args: &[&str], kind: &str) -> Vec<Value> {
    let events = project.run(&[&["import"], args].concat()).exits(0).json_lines();
    events.into_iter().filter(|event| event["type"] == kind).collect()
}
