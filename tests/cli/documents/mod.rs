//! Documents as sources. `fixtures/documents/make.py` writes the files.

mod bad_input;
#[cfg(target_os = "linux")]
mod bombs;
mod files;
mod forms;
mod layout;
mod markup;
mod office;
mod scans;
mod structure;
mod styles;
mod text_formats;
mod ways_in;

use serde_json::{Value, json};

use crate::support::{Project, lines, repository};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository("fixtures/documents").join(name)).unwrap()
}

/// A project with one file in `sources`, and a claim about it for each quote and value.
fn quoting(name: &str, content: impl AsRef<[u8]>, claims: &[(&str, &str)]) -> Project {
    let claim = |(number, (quote, value)): (usize, &(&str, &str))| json!({"type": "claim", "id": number.to_string(), "property": "p", "value": value, "quote": quote, "source": name});
    let claims: Vec<Value> = claims.iter().enumerate().map(claim).collect();
    Project::new().file(&format!("sources/{name}"), content).file("log.jsonl", lines(&claims))
}

/// The verdict of each quote and value, after checking its status, or a reason for its refusal.
#[track_caller]
fn judge(name: &str, content: impl AsRef<[u8]>, cases: &[(&str, &str, &str)]) -> Vec<Value> {
    let claims: Vec<_> = cases.iter().map(|&(quote, value, _)| (quote, value)).collect();
    let project = quoting(name, content, &claims);
    let verdicts = project
        .run(&["eval", "log.jsonl", "--sources", "sources", "--format", "jsonl"])
        .exits(0)
        .json_lines();
    assert_eq!(verdicts.len(), cases.len());
    let is_wrong = |&(verdict, &(.., wanted)): &(&Value, &(&str, &str, &str))| {
        verdict["status"] != wanted && !verdict["reasons"].as_array().unwrap().contains(&json!(wanted))
    };
    let wrong: Vec<String> =
        verdicts.iter().zip(cases).filter(is_wrong).map(|it| format!("{:?}: {}", it.1, it.0)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    verdicts
}
