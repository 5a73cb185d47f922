//! A source is whole only where all of its request was understood, and its file is what its name says.

use serde_json::{Value, json};

use super::{REPLY, TEXT, batch, outcomes, result, statuses};
use crate::support::{Project, repository};

const BATCH: &[&str] = &["batch.jsonl"];

#[test]
fn what_we_do_not_know_in_a_request_may_hold_the_document() {
    let user = |content: Value| json!([{"role": "user", "content": content}]);
    for (text, whole, partial) in
        [("Where?", "refused quote_not_found", "unknown"), (TEXT, "accepted", "accepted")]
    {
        let judged = |body| {
            statuses(
                &batch(&[json!({"custom_id": "a", "body": body}), result("a", "m", REPLY, "stop")]),
                BATCH,
            )
        };
        let function = json!({"type": "function", "function": {"name": "f"}});
        assert_eq!(
            judged(json!({"messages": user(text.into()), "tools": [function], "new_knob": 3})),
            [whole]
        );
        for body in [
            json!({"messages": user(json!([{"type": "hologram", "id": "h"}, {"type": "text", "text": text}]))}),
            json!({"messages": user(text.into()), "tools": [{"type": "archive_search"}]}),
            json!({"messages": user(text.into()), "data_sources": [{"index": "leases"}]}),
            json!({"input": text, "conversation": "c"}),
        ] {
            assert_eq!(judged(body.clone()), [partial], "{body}");
        }
    }
}

fn traced(input: &str, quote: &str, value: u32) -> Vec<String> {
    let output = json!([{"property": "rent", "value": value, "quote": quote}]).to_string();
    let call = json!({"id": "g", "traceId": "t", "type": "GENERATION", "startTime": "2026-01-05T09:00:00Z", "input": input, "output": output});
    statuses(&batch(&[call]), BATCH)
}

#[test]
fn what_a_tracer_masked_or_cut_is_unknown() {
    for input in ["__REDACTED__", "[MASKED]", "The rent is <AMOUNT>.", "The rent is 900... [truncated]"] {
        assert_eq!(traced(input, "The rent is 900", 900), ["unknown"], "{input}");
    }
    let cut = format!("{:>1000}", "The fee is 20. The rent is 900");
    assert_eq!(traced(&cut, "The rent is 900", 900), ["unknown"]);
    assert_eq!(traced(&cut, "The rent is 9000", 9000), ["unknown"]);
    assert_eq!(traced(&cut, "The fee is 20", 20), ["accepted"]);
    assert_eq!(traced(&cut[1..], "The rent is 900", 900), ["accepted"]);
}

#[test]
fn what_stands_in_for_a_document_refuses_nothing() {
    for (content, cause) in [
        ("", "is empty"),
        ("<html><body>404. Total: 5</body></html>", "holds a web page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 5\n", "git lfs pull"),
    ] {
        let project = Project::new().file("a.pdf", content).file("a.json", r#"{"total": 5}"#);
        project.run(&["eval", "a.json", "--against", "a.pdf"]).exits(0).prints(&["1 unknown"]).says(&[cause]);
    }
}

#[test]
fn an_empty_file_of_records_and_an_empty_page_of_calls_are_told_apart() {
    let project = Project::new().file("a.txt", TEXT).file("a.json", " \n");
    assert_eq!(outcomes(&project, &["a.json", "--against", "a.txt"]), "failed 1");
    assert_eq!(outcomes(&batch(&[json!({"data": [], "meta": {"page": 2, "totalItems": 1}})]), BATCH), "");
}

fn naming(source: &str) -> Project {
    let row = json!({"source": source, "property": "city", "value": "Rome", "quote": "lives in Rome"});
    batch(&[row]).file("sources/.keep", "")
}

const WITH_SOURCES: &[&str] = &["batch.jsonl", "--sources", "sources"];

#[test]
fn a_record_beside_its_document_is_not_the_source() {
    let pdf = std::fs::read(repository("fixtures/invoice/invoice.pdf")).unwrap();
    let record = r#"{"city": "lives in Rome"}"#;
    for name in ["a", "a.pdf", "./a.pdf"] {
        let project = naming(name).file("sources/a.pdf", &pdf).file("sources/a.json", record);
        assert_eq!(statuses(&project, WITH_SOURCES), ["refused quote_not_found"], "{name}");
    }
    for file in ["a.json", "a.txt"] {
        assert_eq!(
            statuses(&naming("a").file(&format!("sources/{file}"), record), WITH_SOURCES),
            ["unknown"]
        );
    }
    assert_eq!(statuses(&naming("batch.jsonl"), &["batch.jsonl", "--sources", "."]), ["unknown"]);
}

#[test]
fn a_name_that_fits_several_files_is_not_guessed() {
    let with_both =
        |name| naming(name).file("sources/a.md", "Ada lives in Rome.").file("sources/a.txt", TEXT);
    with_both("a")
        .run(&[&["eval"], WITH_SOURCES].concat())
        .prints(&["1 unknown"])
        .says(&["`a.md`", "`a.txt`"]);
    assert_eq!(statuses(&with_both("a.md"), WITH_SOURCES), ["accepted"]);
    assert_eq!(statuses(&with_both("a.pdf"), WITH_SOURCES), ["unknown"]);
}

#[test]
fn a_name_is_found_as_a_mac_stores_it() {
    for (name, file) in [("Caf\u{e9}.txt", "Cafe\u{301}.txt"), ("Cafe\u{301}", "Caf\u{e9}.txt")] {
        let project = naming(name).file(&format!("sources/{file}"), "Ada lives in Rome.");
        assert_eq!(statuses(&project, WITH_SOURCES), ["accepted"]);
    }
}

#[test]
fn a_row_that_equals_its_header_is_told_of() {
    let project = naming("a").file("reviewed.csv", "property\ncity\nproperty\n");
    project
        .run(&["eval", "batch.jsonl", "--facts", "reviewed.csv"])
        .exits(0)
        .says(&["reviewed.csv:3", "header"]);
}
