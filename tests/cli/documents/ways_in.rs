//! Each way in which a document becomes a source, and each output that names its page.

use data_encoding::{BASE64, HEXLOWER};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{fixture, quoting};
use crate::support::{Project, lines};

const FROM_SOURCES: [&str; 3] = ["log.jsonl", "--sources", "sources"];
const QUOTE: &str = "the parish is not obliged to pick it";

fn paper() -> Project {
    quoting("paper.pdf", fixture("paper.pdf"), &[(QUOTE, "not obliged")])
}

#[test]
fn the_revision_is_the_hash_of_the_bytes_however_they_come() {
    let (bytes, claim) = (fixture("paper.pdf"), paper().read("log.jsonl"));
    for (key, value) in [("path", "sources/paper.pdf".to_owned()), ("base64", BASE64.encode(&bytes))] {
        let project = paper()
            .file("log.jsonl", lines(&[json!({"type": "source", "id": "paper.pdf", key: value})]) + &claim);
        let verdict = &project.verdicts(&["log.jsonl"])["0"];
        assert_eq!(
            [&verdict["status"], &verdict["revision"]],
            ["accepted", &HEXLOWER.encode(&Sha256::digest(&bytes))]
        );
    }
}

#[test]
fn a_claim_finds_its_file_among_those_inside_a_request() {
    let file = |name: &str, media_type: &str| {
        let data = format!("data:{media_type};base64,{}", BASE64.encode(&fixture(name)));
        json!({"type": "file", "file": {"filename": name, "file_data": data}})
    };
    let content = [file("lease.docx", "application/octet-stream"), file("paper.pdf", "application/pdf")];
    let body = json!({"model": "m", "messages": [{"role": "user", "content": content}]});
    let reply = json!([{"property": "p", "value": "17", "quote": "canker or blight 17"}]).to_string();
    let choices = json!([{"finish_reason": "stop", "message": {"role": "assistant", "content": reply}}]);
    let project = Project::with_log(&[
        json!({"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": body}),
        json!({"custom_id": "a", "response": {"status_code": 200, "body": {"choices": choices}}}),
    ]);
    let verdict = project.verdicts(&["log.jsonl"]).into_values().next().unwrap();
    assert_eq!([&verdict["status"], &verdict["document"]], ["accepted", "paper.pdf"]);
    assert_eq!(verdict["match"]["page"], 3);
}

#[test]
fn an_imported_log_keeps_the_text_and_its_map() {
    let project = paper();
    let (verdicts, log) = (
        project.verdicts(&FROM_SOURCES),
        project.run(&[&["import"], &FROM_SOURCES[..]].concat()).exits(0).stdout,
    );
    assert_eq!(Project::new().file("log.jsonl", &log).verdicts(&["log.jsonl"]), verdicts);

    // An earlier release's reading stands beside the file itself, in either order.
    project.write("earlier.jsonl", log.replace(r"\nobliged", r"\nOBLIGED"));
    project.write(
        "file.jsonl",
        lines(&[json!({"type": "source", "id": "paper.pdf", "path": "sources/paper.pdf"})]),
    );
    for logs in [["earlier.jsonl", "file.jsonl"], ["file.jsonl", "earlier.jsonl"]] {
        assert_eq!(project.verdicts(&logs)["0"]["match"]["quote"], "recased");
    }
    project.write("edited.jsonl", log.replace("\"furniture\":[[0,", "\"furniture\":[[99999,"));
    project.run(&["eval", "edited.jsonl"]).exits(2).says(&["`_document` does not fit its text"]);
}

#[test]
fn a_document_that_nothing_needs_is_not_read() {
    let broken = json!({"type": "source", "id": "other", "path": "broken.pdf"});
    let project = paper().file("broken.pdf", "%PDF-").file("other.jsonl", lines(&[broken]));
    assert!(
        !project
            .run(&[&["eval", "other.jsonl"], &FROM_SOURCES[..]].concat())
            .exits(0)
            .stderr
            .contains("broken")
    );
}

#[test]
fn every_output_names_the_file_and_the_page() {
    let project = paper().file("reviewed.csv", "property\np");
    let run = |command: &[&str]| {
        project.run(&[command, &FROM_SOURCES, &["--facts", "reviewed.csv"]].concat()).exits(0)
    };
    run(&["explain", "0"]).prints(&["paper.pdf, page 2", "passed over: Orchard Notes, volume 4"]);
    run(&["eval", "--format", "csv"]).prints(&["document,page,passed_over", ",paper.pdf,2,"]);
    run(&["ask"]).prints(&["«the parish is not obliged to pick it»", "paper.pdf,2"]);
}

#[test]
fn the_report_has_a_picture_for_each_page_of_a_quote_if_the_file_is_at_hand() {
    let project = paper();
    let data = |inputs: &[&str]| {
        project.run(&[&["report", "-o", "report.html"], inputs].concat()).exits(0);
        let html = project.read("report.html");
        let json = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
        serde_json::from_str::<serde_json::Value>(json).unwrap()
    };
    let pictures = |inputs: &[&str]| data(inputs)["documents"][0]["pictures"].take();
    let drawn = pictures(&FROM_SOURCES);
    for page in ["2", "3"] {
        let (_, encoded) = drawn[page]["url"].as_str().unwrap().split_once("image/png;base64,").unwrap();
        assert!(BASE64.decode(encoded.as_bytes()).unwrap().starts_with(b"\x89PNG"));
    }

    project.write("imported.jsonl", project.run(&[&["import"], &FROM_SOURCES[..]].concat()).stdout);
    assert_eq!(pictures(&["imported.jsonl", "--sources", "sources"]), drawn);
    assert_eq!(pictures(&["imported.jsonl"]), json!(null));
}

#[test]
fn a_rule_can_check_the_page_that_a_model_cited() {
    let rules = r#"use std.grounded. permits("*", "*").
        refuse(Claim, "wrong_page") :-
            claim_field{claim: Claim, name: "page", value: Cited}, integer(Cited, Number),
            quote_span{claim: Claim, page: Page}, Page != Number."#;
    let claim = |page: u32| json!({"type": "claim", "id": page.to_string(), "property": "p", "value": "85", "quote": "Baskets 85", "source": "paper", "page": page});
    let project = paper().file("policy.dl", rules).file("log.jsonl", lines(&[claim(2), claim(3)]));
    let verdicts = project.verdicts(&[&FROM_SOURCES[..], &["--rules", "policy.dl"]].concat());
    assert_eq!([&verdicts["2"]["reasons"][0], &verdicts["3"]["status"]], ["wrong_page", "accepted"]);
}

#[test]
fn cite_gives_the_page_and_no_hidden_text() {
    let project = paper().file("sources/cv.pdf", fixture("cv.pdf"));
    let cite = |query| {
        project.run(&["cite", query, "--sources", "sources", "--format", "json"]).json()["passages"].clone()
    };
    assert_eq!(cite("baskets")[0]["page"], 3);
    assert_eq!(cite("doctorate"), json!([]));
}

#[cfg(all(feature = "tools", unix))]
#[test]
fn run_adds_a_document_once_and_shows_a_model_no_hidden_text() {
    let reply = r#"[{"property": "skill", "value": "SQL", "quote": "work with SQL"}]"#;
    let project = Project::new()
        .file("cv.pdf", fixture("cv.pdf"))
        .file("reply.json", reply)
        .file(
            "groundrules.toml",
            "[tools.extractor]\ncommand = [\"sh\", \"-c\", \"cat > shown.txt; cat reply.json\"]",
        )
        .file("policy.dl", r#"use std.extract. permits("*", "*"). wanted("skill", "a skill")."#);
    let run = || project.run(&["run", "ledger.jsonl", "--rules", "policy.dl", "--add", "cv.pdf"]).exits(0);
    run().prints(&["1 accepted"]);
    assert!(
        project.read("shown.txt").contains("forklift") && !project.read("shown.txt").contains("doctorate")
    );
    let ledger = project.read("ledger.jsonl");
    run();
    assert_eq!(project.read("ledger.jsonl"), ledger);
    std::fs::remove_file(project.path("cv.pdf")).unwrap();
    let verdict = project.verdicts(&["ledger.jsonl", "--rules", "policy.dl"]).into_values().next().unwrap();
    assert_eq!([&verdict["status"], &verdict["document"]], ["accepted", "cv.pdf"]);
}
