//! The files that real SDKs and instrumentors wrote. A whole reply has one honest claim and one invented.

use super::{imported, outcomes, sample, statuses};
use crate::support::Project;

const ALL: &str = "declined 1, failed 1, succeeded 2, truncated 1";
const WITH_FILTER: &str = "declined 2, failed 1, succeeded 2, truncated 1";
/// The tracer drops a refusal's words, which leaves a blank reply.
const WITHOUT_REFUSAL: &str = "declined 1, failed 1, malformed 1, succeeded 2, truncated 1";

/// The sample, its format, its outcomes, and how many calls each case has.
const SAMPLES: [(&str, &str, &str, usize); 11] = [
    ("bedrock", "bedrock", "declined 2, failed 2, succeeded 4, truncated 2", 2),
    ("vertex-claude", "anthropic", ALL, 1),
    ("gemini-inlined", "gemini", ALL, 1),
    ("gemini-inlined-rest", "gemini", ALL, 1),
    ("ollama", "ollama", "failed 1, succeeded 2, truncated 1", 1),
    ("gen-ai", "otel", WITHOUT_REFUSAL, 1),
    ("openllmetry", "otel", WITH_FILTER, 1),
    ("openinference", "otel", WITH_FILTER, 1),
    ("langfuse", "langfuse", WITHOUT_REFUSAL, 1),
    ("langsmith", "langsmith", "declined 4, failed 2, succeeded 4, truncated 2", 2),
    ("litellm", "litellm", WITH_FILTER, 1),
];

pub fn recorded(name: &str) -> Project {
    let file = format!("{name}.jsonl");
    Project::new().file("log.jsonl", sample("recorded", &[&file]).read(&file))
}

#[test]
fn each_is_detected_with_its_failures_cuts_and_refusals() {
    for (name, format, wanted, calls) in SAMPLES {
        let (project, log) = (recorded(name), &["log.jsonl"]);
        assert_eq!(outcomes(&project, log), wanted, "{name}");
        assert_eq!(outcomes(&project, &["log.jsonl", "--from", format]), wanted, "{name}");
        let mut found = statuses(&project, log);
        found.sort();
        assert_eq!(
            found,
            [vec!["accepted"; 3 * calls], vec!["refused quote_not_found"; 2 * calls]].concat(),
            "{name}"
        );
        project.run(&["import", "log.jsonl", "-o", "ours.jsonl"]).exits(0);
        assert_eq!(project.verdicts(&["ours.jsonl"]), project.verdicts(log), "{name}");
    }
}

#[test]
fn tokens_are_counted_alike_whoever_reports_them() {
    for (name, wanted) in [
        ("vertex-claude", ["40", "50", "", "10"]),
        ("bedrock", ["40", "50", "", "10"]),
        ("gemini-inlined", ["30", "70", "20", "10"]),
        ("ollama", ["30", "50", "", ""]),
        ("openllmetry", ["30", "50", "20", "10"]),
        ("langsmith", ["30", "50", "20", "10"]),
    ] {
        let receipts = imported(&recorded(name), &["log.jsonl"], "receipt");
        for receipt in receipts.iter().filter(|it| it["status"] == "succeeded") {
            let count = |part| receipt[format!("{part}_tokens")].as_str().unwrap_or_default();
            assert_eq!(["input", "output", "thinking", "cached"].map(count), wanted, "{name}");
        }
    }
}

#[test]
fn retry_writes_bedrocks_own_lines() {
    let lines = recorded("bedrock").run(&["retry", "log.jsonl"]).exits(0).json_lines();
    assert_eq!(lines.len(), 4);
    assert!(lines.iter().all(|line| line.as_object().unwrap().keys().eq(["recordId", "modelInput"])));
}
