//! `std.extract`, from the first attempt to the person who is asked after the last.

use serde_json::json;

use super::scripted;
use super::server::{Server, completion};
use crate::support::{Project, run_in_repository};

const WRONG: &str = r#"echo '[{"property": "city", "value": "Basel", "quote": "in Basel"}]'"#;

fn extracting(script: &str) -> Project {
    let rules = r#"use std.extract. permits("*", "*"). wanted("city", "where the person lives")."#;
    let project = scripted(&["a"], script).file("policy.dl", rules);
    project.write("groundrules.toml", project.read("groundrules.toml").replace("tools.t", "tools.extractor"));
    project
}

fn tell(project: &Project, key: &str) {
    let args = ["ask", "log.jsonl", "-i", "--by", "ada", "--ledger", "--rules", "policy.dl"];
    project.run_with_input(&args, key).exits(0).says(&[
        "Try once more?",
        "quote_not_found",
        "1 answer recorded",
    ]);
}

#[test]
fn the_next_attempt_is_given_the_check_that_failed() {
    let project =
        extracting(&format!("case $row in *quote_not_found*'in Basel'*) cat claim.json;; *) {WRONG};; esac"));
    project.go(&[]).exits(0).prints(&["2 calls made", "1 accepted", "1 quote_not_found"]);
    let requests = project.events("request");
    assert_eq!(requests[1]["retry_of"], requests[0]["id"]);
    assert!(requests[0]["prompt"].as_str().unwrap().contains("city: where the person lives"));
}

#[test]
fn after_the_last_attempt_a_person_decides() {
    let project = extracting(WRONG);
    project.go(&[]).exits(0).prints(&["3 calls made"]).says(&["calls wait for 1 answer: groundrules ask"]);
    tell(&project, "r");
    project.go(&[]).exits(0).prints(&["1 call made"]).says(&["calls wait for 1 answer"]);
    tell(&project, "g");
    assert!(!project.go(&[]).exits(0).prints(&["0 calls made"]).stderr.contains("calls wait"));
    project.verified();
}

#[test]
fn new_settings_start_afresh_and_repeat_no_old_repair() {
    let project = extracting(&format!("[ -e better ] && cat claim.json || {WRONG}"));
    project.go(&[]).prints(&["3 calls made"]);
    project.write("better", "");
    project.write("groundrules.toml", project.read("groundrules.toml") + "version = \"2\"");
    assert!(!project.go(&[]).prints(&["1 call made", "1 accepted"]).stderr.contains("calls wait"));
}

#[test]
fn after_an_outage_retry_takes_up_the_last_attempt_only() {
    let project = extracting("[ -e back ] && cat claim.json");
    project.go(&[]).prints(&["3 calls made", "3 failed"]);
    project.write("back", "");
    assert!(!project.go(&["--retry"]).prints(&["1 call made", "1 accepted"]).stderr.contains("calls wait"));
}

/// Other words in the pack, or another way to make ids, would have every user pay for every source again.
#[test]
fn a_recorded_run_leaves_nothing_pending() {
    let file = |name| format!("fixtures/extract/leases/{name}");
    let (ledger, rules, config) = (file("ledger.jsonl"), file("policy.dl"), file("groundrules.toml"));
    let listed = run_in_repository(&["run", &ledger, "--rules", &rules, "--config", &config, "--dry-run"]);
    assert_eq!(listed.exits(0).stdout, "");
}

#[test]
fn retry_leaves_a_failure_that_a_later_attempt_made_good() {
    let project = extracting("[ -e back ] && cat claim.json");
    project.go(&[]).prints(&["3 failed"]);
    project.write("back", "");
    project
        .run_with_input(&["ask", "log.jsonl", "-i", "--by", "ada", "--ledger", "--rules", "policy.dl"], "r");
    project.go(&[]).prints(&["1 call made", "1 accepted"]);
    project.go(&["--retry"]).prints(&["0 calls made"]);
}

#[test]
fn a_source_that_was_never_read_trips_the_gate() {
    let project = extracting("cat claim.json");
    project.append(&super::source("b"));
    let eval = || project.run(&["eval", "log.jsonl", "--rules", "policy.dl", "--fail-on", "unknown"]);
    project.go(&["--max-calls", "1"]).exits(1);
    eval().exits(1).says(&["tripped on 1 pending call"]);
    project.go(&[]).exits(0);
    assert_eq!(eval().exits(0).stderr, "");
}

#[test]
fn only_a_file_with_text_becomes_a_source() {
    let project =
        extracting("cat claim.json").file("photo.bin", "\u{1}\u{2}\u{3}\0\0\0\0").file("blank.txt", " \n");
    project.go(&["--add", "photo.bin"]).exits(2).says(&["cannot add `photo.bin`"]);
    project.go(&["--add", "log.jsonl"]).exits(2).says(&["it is the ledger"]);
    project.go(&["--add", "blank.txt"]).exits(0).says(&["`blank.txt` has no text"]);
}

#[test]
fn a_missing_program_uses_up_no_attempt() {
    let project = Project::with_log(&[super::source("a")])
        .file("groundrules.toml", "[tools.extractor]\ncommand = ['sh', 'read.sh']")
        .file("read.sh", "./not-there");
    let run = || project.run(&["run", "log.jsonl", "--rules", "std.extract"]);
    (0..4).for_each(|_| _ = run().exits(2).prints(&["1 call made, 1 pending"]).says(&["not-there"]));
    project.write("read.sh", format!("echo '{}'", super::CLAIM));
    run().exits(0).prints(&["1 call made, 0 pending", "1 accepted"]);
    assert!(project.events("request").iter().all(|request| request["attempt"] == 1));
}

#[test]
fn several_extractors_each_read_the_source_and_the_proof_names_who_agreed() {
    let project = extracting("cat claim.json");
    let tool =
        |name: &str, model: &str| format!("[tools.{name}]\ncommand = ['sh', 'tool.sh']\nmodel = '{model}'\n");
    project.write("groundrules.toml", tool("extractor", "ash") + &tool("second", "birch"));
    project.write("policy.dl", project.read("policy.dl") + r#" corroborated("*", 2)."#);
    project.go(&[]).exits(0).prints(&["1 call made", "1 held: not_corroborated"]);

    project
        .write("policy.dl", project.read("policy.dl") + r#" extractor("extractor"). extractor("second")."#);
    project.go(&[]).exits(0).prints(&["1 call made", "2 accepted"]);
    project.go(&[]).exits(0).prints(&["0 calls made"]);
    let rows = project.json_lines("calls");
    assert_eq!(rows[0], rows[1]);
    project.run(&["eval", "log.jsonl", "--rules", "policy.dl", "--fail-on", "unknown"]).exits(0);

    let claim = project.verdicts(&["log.jsonl", "--rules", "policy.dl"]).into_keys().next().unwrap();
    let proof = project.run(&["explain", &claim, "--proof", "log.jsonl", "--rules", "policy.dl"]).exits(0);
    proof.prints(&["Corroborated", r#"gives("ash""#, r#"gives("birch""#]);
}

#[test]
fn a_schema_asks_for_a_record_whose_ledger_needs_no_mapping() {
    let schema =
        json!({"type": "object", "properties": {"home": {"properties": {"city": {"type": "string"}}}}});
    let replies =
        ["Basel", "Bern"].map(|city| completion(&json!({"home": {"city": city}}).to_string(), "stop"));
    let server = Server::start(&[&replies[0], &replies[1]]);
    let project = extracting("")
        .file("policy.dl", r#"use std.extract. permits("*", "*")."#)
        .file("groundrules.toml", format!("[tools.extractor]\nurl = '{}'\nmodel = 'm'", server.url))
        .file("record_schema.json", r#"{"type": 5}"#);
    project.go(&["--facts", "record_schema.json"]).exits(2).says(&["cannot ask for a record"]);
    project.write("record_schema.json", format!("{schema:#}"));
    project.go(&["--facts", "record_schema.json"]).exits(0).prints(&["2 calls made", "1 accepted"]);

    let bodies: Vec<_> = server.seen().into_iter().map(|seen| seen.body).collect();
    assert_eq!(bodies[0]["response_format"]["json_schema"]["schema"], schema);
    assert!(bodies[1]["messages"][1]["content"].as_str().unwrap().contains("value_not_found"));
    project
        .run(&["eval", "log.jsonl", "--records", "records.jsonl"])
        .exits(0)
        .prints(&["1 other record replaced"]);
    let only: serde_json::Value = serde_json::from_str(&project.read("records.jsonl")).unwrap();
    assert_eq!(only["record"].to_string(), r#"{"home":{"city":"Bern"}}"#);
}
