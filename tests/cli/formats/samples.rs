//! The files of `fixtures/formats`, in which an id starts with its request's outcome.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{imported, outcomes, sample, statuses};
use crate::support::Project;

const OPENAI: &[&str] = &["requests.jsonl", "results.jsonl", "errors.jsonl"];
const PAIR: &[&str] = &["requests.jsonl", "results.jsonl"];
const CITATIONS: &[&str] = &["lease.request.json", "lease.response.json"];
const ALL_OUTCOMES: &str = "declined empty failed malformed missing skipped succeeded truncated";

/// The folder, its files, and the outcome that the format cannot give.
const BATCHES: [(&str, &[&str], &str); 4] = [
    ("openai-chat", OPENAI, ""),
    ("openai-responses", OPENAI, ""),
    ("anthropic", PAIR, ""),
    ("gemini", PAIR, "skipped "),
];

fn promised(id: &str) -> &str {
    id.split('-').next().unwrap()
}

#[track_caller]
fn assert_outcomes(project: &Project, args: &[&str], impossible: &str) {
    let table = project.run(&[&["query", "outcome"], args].concat()).exits(0).stdout;
    let mut seen = BTreeSet::new();
    for (id, outcome) in table.lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
        assert_eq!(outcome, promised(id), "{id}");
        seen.insert(outcome);
    }
    seen.extend(outcomes(project, args).contains("missing 1").then_some("missing"));
    assert_eq!(Vec::from_iter(seen).join(" "), ALL_OUTCOMES.replace(impossible, ""));

    let verdicts = project.verdicts(args);
    let mut wanted = BTreeSet::new();
    for id in table.lines().filter_map(|row| row.split('\t').next()) {
        let count = [("succeeded", 2), ("truncated", 1)].iter().find(|(outcome, _)| *outcome == promised(id));
        wanted.extend((0..count.map_or(0, |(_, count)| *count)).map(|number| format!("{id}#{number}")));
    }
    assert_eq!(verdicts.keys().cloned().collect::<BTreeSet<_>>(), wanted);
    for (id, row) in verdicts {
        let status = if id == "succeeded-leak#1" { "refused" } else { "accepted" };
        assert_eq!(row["status"], status, "{id}");
    }
}

#[test]
fn each_format_gives_every_outcome_that_it_can() {
    for (folder, files, impossible) in BATCHES.into_iter().chain([("log", &["log.jsonl"][..], "")]) {
        assert_outcomes(&sample(folder, files), files, impossible);
    }
    let replies = sample("rows", &["replies.csv", "replies.toml"]);
    assert_outcomes(&replies, &["replies.csv", "--map", "replies.toml"], "missing ");
}

#[test]
fn neither_the_order_of_files_nor_that_of_lines_matters() {
    for (folder, files, _) in BATCHES {
        let project = sample(folder, files);
        let all: String = files.iter().map(|file| project.read(file)).collect();
        project.write("mixed.jsonl", all.lines().rev().chain(all.lines()).collect::<Vec<_>>().join("\n"));
        let backwards: Vec<_> = files.iter().rev().copied().collect();
        for command in ["import", "retry"] {
            let printed = |files: &[&str]| project.run(&[&[command], files].concat()).exits(0).stdout;
            assert_eq!(printed(&backwards), printed(files));
            assert_eq!(printed(&["mixed.jsonl"]), printed(files));
        }
    }
}

#[test]
fn an_imported_log_stands_alone_and_is_judged_alike() {
    let others: [(&str, &[&str], &[&str]); 4] = [
        ("citations", CITATIONS, CITATIONS),
        ("langextract", &["documents.jsonl"], &["documents.jsonl"]),
        ("rows", &["claims.csv", "sources/lease.txt"], &["claims.csv", "--sources", "sources"]),
        ("rows", &["replies.csv", "replies.toml"], &["replies.csv", "--map", "replies.toml"]),
    ];
    for (folder, files, args) in
        BATCHES.map(|(folder, files, _)| (folder, files, files)).into_iter().chain(others)
    {
        let project = sample(folder, files);
        project.run(&[&["import", "-o", "log.jsonl"], args].concat()).exits(0).says(&["wrote "]);
        let elsewhere = Project::new().file("log.jsonl", project.read("log.jsonl"));
        assert_eq!(elsewhere.verdicts(&["log.jsonl"]), project.verdicts(args), "{folder}");
        assert_eq!(elsewhere.summary(&["log.jsonl"]), project.summary(args), "{folder}");
        assert_eq!(elsewhere.run(&["import", "log.jsonl"]).stdout, project.read("log.jsonl"), "{folder}");
    }
}

#[test]
fn model_time_prompt_and_raw_reply_are_kept() {
    let project = sample("openai-chat", OPENAI);
    let (requests, receipts) = (imported(&project, OPENAI, "request"), imported(&project, OPENAI, "receipt"));
    let receipt = |id: &str| receipts.iter().find(|receipt| receipt["request"] == id).unwrap();
    let prose = receipt("succeeded-prose");
    assert_eq!(
        (&prose["model"], &prose["at"]),
        (&json!("gpt-4o-mini-2024-07-18"), &json!("2026-01-05T09:00:00Z"))
    );
    assert!(prose["reply"].as_str().unwrap().starts_with("Here are the facts:\n```json\n[{"));
    assert_eq!(receipt("failed")["error"], "context_length_exceeded: The prompt is too long.");
    assert_eq!(receipt("declined")["error"], "I cannot help with that.");
    for request in &requests {
        assert_eq!((&request["model"], &request["prompt"]), (&json!("gpt-4o-mini"), &requests[0]["prompt"]));
    }
    assert_eq!(requests[0]["prompt"].as_str().unwrap().len(), 64);
}

#[test]
fn retry_prints_the_unanswered_requests_as_they_were_sent() {
    for (folder, files, _) in BATCHES {
        let project = sample(folder, files);
        let id = |line: &Value| line["custom_id"].as_str().or(line["key"].as_str()).unwrap().to_owned();
        let sent = project.read("requests.jsonl");
        let mut wanted: Vec<Value> = sent.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        wanted.retain(|line| !["succeeded", "empty", "declined"].contains(&promised(&id(line))));
        wanted.sort_by_key(id);
        let run = project.run(&[&["retry"], files].concat()).exits(0).says(&["1 missing", "raise its limit"]);
        assert_eq!(run.json_lines(), wanted, "{folder}");
    }
}

#[test]
fn retry_needs_a_providers_requests() {
    sample("log", &["log.jsonl"])
        .run(&["retry", "log.jsonl"])
        .exits(2)
        .says(&["no requests of a provider's batch"]);
    let project = sample("anthropic", PAIR);
    project.run(&["retry", "results.jsonl"]).exits(2).says(&["`failed`", "pass its request file"]);
    project.write("other.jsonl", sample("gemini", PAIR).read("requests.jsonl"));
    project.run(&["retry", "requests.jsonl", "other.jsonl"]).exits(2).says(&["`anthropic`", "`gemini`"]);
}

#[test]
fn neither_command_overwrites_its_input() {
    let project = sample("anthropic", PAIR);
    let before = project.read("requests.jsonl");
    for command in ["import", "retry"] {
        project
            .run(&[command, "requests.jsonl", "-o", "requests.jsonl"])
            .exits(2)
            .says(&["is also an input"]);
    }
    assert_eq!(project.read("requests.jsonl"), before);
}

#[test]
fn a_citation_is_a_claim_that_its_cited_text_must_bear_out() {
    let project = sample("citations", CITATIONS);
    assert_eq!(
        statuses(&project, CITATIONS),
        [
            "accepted",
            "refused value_not_in_quote",
            "refused quote_not_found",
            "accepted",
            "unknown",
            "refused source_not_shown"
        ]
    );
    let positions: Vec<_> =
        project.verdicts(CITATIONS).values().map(|row| row["fields"]["cited_position"].clone()).collect();
    assert_eq!(Value::from(positions), json!(["right", "right", "wrong", "right", null, null]));
    project
        .run(&[&["eval"], CITATIONS].concat())
        .says(&["does not hold its `cited_text`", "`scan.pdf` is not at hand"]);

    project.write("texts/scan.txt", "Page two. The keys were handed over.");
    assert_eq!(statuses(&project, &[CITATIONS, &["--sources", "texts"]].concat())[4], "accepted");
}

#[test]
fn single_responses_find_their_requests_by_file_name() {
    let project = sample("citations", CITATIONS);
    project
        .write("other.request.json", project.read(CITATIONS[0]).replace("What are the terms?", "And now?"));
    assert_eq!(
        outcomes(&project, &[CITATIONS[1], "other.request.json", CITATIONS[0]]),
        "missing 1, succeeded 1"
    );
    project.write("reply.json", project.read(CITATIONS[1]));
    assert_eq!(outcomes(&project, &["reply.json", CITATIONS[0]]), "succeeded 1");
    let run = project.run(&["eval", "reply.json", "other.request.json", CITATIONS[0]]);
    run.exits(2).says(&["reply.json:1", "name the two files alike"]);
}

#[test]
fn langextract_gives_claims_and_no_requests() {
    let project = sample("langextract", &["documents.jsonl"]);
    assert_eq!(statuses(&project, &["documents.jsonl"]), ["accepted", "accepted", "refused quote_not_found"]);
    assert_eq!(project.verdicts(&["documents.jsonl"])["lease#0"]["fields"]["adult"], "true");
    assert_eq!(outcomes(&project, &["documents.jsonl"]), "");
}

#[test]
fn a_named_format_is_not_second_guessed() {
    let project = sample("anthropic", PAIR);
    assert_eq!(project.summary(&[PAIR, &["--from", "anthropic"]].concat()), project.summary(PAIR));
    project
        .run(&["eval", "results.jsonl", "--from", "gemini"])
        .exits(2)
        .says(&["results.jsonl:1", "`gemini`"]);
}
