//! Questions that a tool answers.

use serde_json::{Value, json};

use super::scripted;
use crate::support::Project;

/// One claim of a judged property, and a judge that runs `script`.
fn judged(script: &str) -> Project {
    let project = scripted(&["a"], script)
        .file("policy.dl", r#"use std.grounded. permits("*", "*"). judged("country")."#);
    project.write("groundrules.toml", project.read("groundrules.toml").replace("tools.t", "tools.judge"));
    project.append(&json!({"type": "claim", "id": "c", "source": "a", "property": "country", "value": "CH", "quote": "in Bern"}));
    project
}

fn verdict(project: &Project) -> Value {
    project.verdicts(&["log.jsonl", "--rules", "policy.dl"]).remove("c").unwrap()
}

#[test]
fn a_judge_is_given_the_question_and_its_answer_is_an_event() {
    let project = judged(r#"echo '{"answer": "Yes", "reason": "Bern is there"}'"#);
    project.go(&[]).exits(0).prints(&["1 call made", "1 accepted"]);
    let (row, answer) = (&project.json_lines("calls")[0], &project.events("answer")[0]);
    assert_eq!((&row["key"], &row["answers"]), (&answer["key"], &json!(["yes", "no", "unclear"])));
    assert!(
        row["prompt"]
            .as_str()
            .unwrap()
            .starts_with("Does the quote “in Bern” show that the country of a is “CH”?")
    );
    assert_eq!([&answer["answer"], &answer["by"], &answer["reason"]], ["yes", "tool:judge", "Bern is there"]);
    assert_eq!(answer["request"], project.events("request")[0]["id"]);
    judged("echo no").go(&[]).prints(&["1 judge_said_no"]);
}

#[test]
fn a_failure_a_wrong_format_and_unclear_stay_three_things() {
    for (script, outcome, question, cause) in [
        ("echo yes; exit 1", "1 failed", "judgment", "tool_failed"),
        ("echo 'Yes, I think so.'", "1 malformed", "judgment", "reply_malformed"),
        (r#"echo '{"answer": "probably"}'"#, "1 malformed", "judgment", "reply_malformed"),
        ("echo unclear", "1 succeeded", "review", "unanswered"),
    ] {
        let project = judged(script);
        project.go(&[]).exits(0).prints(&["1 call made", "1 unknown", outcome]);
        project.go(&[]).prints(&["0 calls made"]);
        let need = &verdict(&project)["needs"][0];
        assert_eq!([&need["question"], &need["cause"]], [question, cause]);
        project.run(&["ask", "log.jsonl", "--rules", "policy.dl"]).prints(&[question, cause]);
    }
}

#[test]
fn a_judge_that_gave_no_answer_can_be_asked_again() {
    let project = judged("[ $(wc -l < calls) -ge 2 ] && echo yes || echo hmm");
    project.go(&[]).exits(0);
    project.go(&["--retry"]).exits(0).prints(&["1 accepted"]);
}

#[test]
fn an_answer_that_a_crash_cut_off_comes_from_its_receipt() {
    let project = judged("echo yes");
    project.go(&[]).exits(0);
    let ledger = project.read("log.jsonl");
    project.write("log.jsonl", &ledger[..ledger.len() - 40]);
    project.go(&[]).exits(0).prints(&["0 calls made", "1 accepted"]);
}

#[test]
fn no_judge_is_paid_for_a_claim_that_is_refused_anyway() {
    let project = judged("echo yes");
    project.write(
        "log.jsonl",
        project.read("log.jsonl").replace(r#""quote":"in Bern""#, r#""quote":"in Basel""#),
    );
    project.go(&[]).exits(0).prints(&["0 calls made", "1 quote_not_found"]);
}

#[test]
fn without_its_tool_a_packs_question_goes_to_people_but_your_own_is_an_error() {
    let project = judged("").file("groundrules.toml", "");
    project.go(&[]).exits(0).says(&["`judgment` is left to people"]);
    project.write("policy.dl", r#"question ok(claim: text) -> "yes" | "no" tool "checker". accept(C) :- claim{id: C}, ok(C, "yes")."#);
    project.go(&[]).exits(2).says(&["sets no tool `checker`"]);
}

#[test]
fn a_judge_reads_the_sentence_and_the_description_under_the_same_key_and_id() {
    let project = judged("echo yes");
    let id = project.go(&["--dry-run"]).exits(0).json()["id"].clone();
    project.write("policy.dl", project.read("policy.dl") + r#" description("country", "where she lives")."#);
    project.go(&[]).exits(0).prints(&["1 accepted"]);

    let (row, request) = (&project.json_lines("calls")[0], &project.events("request")[0]);
    assert_eq!([&row["sentence"], &row["description"]], ["Ada lives in Bern.", "where she lives"]);
    assert_eq!(row["key"].as_object().unwrap().len(), 6);
    let prompt = row["prompt"].as_str().unwrap();
    assert!(
        prompt.contains("\nsentence: Ada lives in Bern.\n") && prompt.contains("where she lives"),
        "{prompt}"
    );
    assert_eq!(
        [&request["id"], &request["prompt"], &request["context"]["sentence"]],
        [&id, &row["prompt"], &row["sentence"]]
    );
}

#[test]
fn your_own_question_shows_only_what_it_declares() {
    let rules = |clause: &str| {
        format!(
            r#"question ok(claim: text) -> "yes" | "no" tool "judge" {clause}.
               accept(C) :- claim{{id: C}}, ok(C, "yes").
               pub relation about(claim: text, name: text, text: text).
               about(C, "place", Q) :- claim{{id: C, quote: Q}}."#
        )
    };
    let asked = |clause| judged("").file("policy.dl", rules(clause)).go(&["--dry-run"]);
    assert_eq!(asked("").exits(0).json()["context"], Value::Null);
    assert_eq!(asked(r#"shows "about""#).exits(0).json()["context"], json!({"place": "in Bern"}));
    asked(r#"shows "claim""#).exits(2).says(&["must be a relation with the columns `claim`, `name`, `text`"]);
}
