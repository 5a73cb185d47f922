//! A person's corrections, from the sheet to the audit.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const TEXT: &str = "The rent is 1,200 euros, and the deposit is 900 euros. The term is 3 years.";

/// One claim, and the id of its review.
fn project(value: &str, quote: &str) -> (Project, String) {
    let claim = json!({"type": "claim", "id": "a", "property": "rent", "value": value, "quote": quote, "source": "s", "revision": "1"});
    let asking = r#"use std.grounded. accept(C) :-
        claim{id: C, subject: X, property: P, value: V, quote: Q, source: S, revision: R}, review(X, P, V, Q, S, R, "approved").
        reviewed("rent"). permits("*", "*")."#;
    let source = json!({"type": "source", "id": "s", "revision": "1", "text": TEXT});
    let project =
        Project::with_log(&[claim]).file("asking.dl", asking).file("source.jsonl", source.to_string());
    let asked = project.run(&["ask", "log.jsonl", "--rules", "asking.dl"]).exits(0).stdout;
    let id = asked.lines().nth(1).unwrap()[..26].to_owned();
    (project, id)
}

/// `cells` are the answer, the correction and the corrected quote.
fn correct(project: &Project, id: &str, cells: &str) -> Run {
    project.write("q.csv", format!("id,answer,correction,corrected_quote\n{id},{cells}\n"));
    project.run(&["answer", "q.csv", "source.jsonl", "--by", "ada", "--ledger", "log.jsonl"])
}

fn verdicts(project: &Project) -> Vec<Value> {
    project.verdicts(&["log.jsonl", "source.jsonl"]).into_values().collect()
}

/// Each claim as `origin value status`.
fn outline(project: &Project) -> Vec<String> {
    let line = |it: &Value| ["origin", "value", "status"].map(|key| it[key].as_str().unwrap()).join(" ");
    let mut lines: Vec<String> = verdicts(project).iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_correction_is_a_claim_of_its_own_and_the_models_stays_on_record() {
    let (project, id) = project("900", TEXT);
    correct(&project, &id, ",1200,").exits(0).says(&["2 new answers, 1 correction"]);
    assert_eq!(outline(&project), ["model 900 refused", "person 1200 accepted"]);
    assert_eq!(verdicts(&project)[1]["fields"], json!({"by": "ada", "corrects": "a"}));
    correct(&project, &id, "rejected,1200,").exits(0).says(&["0 new answers, 2 already on record"]);

    let audit = project.run(&["audit", "log.jsonl", "source.jsonl", "--format", "json"]).exits(0).json();
    assert_eq!([&audit["by_people"][0]["count"], &audit["by_people"][0]["accepted"]], [1, 1]);
    project.run(&["audit", "log.jsonl", "source.jsonl"]).prints(&["Overruled by people", "corrections"]);
    project
        .run(&["eval", "log.jsonl", "source.jsonl"])
        .prints(&["1 with a value that no model gave (person)"]);
}

#[test]
fn a_correction_faces_the_evidence_and_can_be_made_again_or_taken_back() {
    let (project, id) = project("900", "the deposit is 900 euros");
    correct(&project, &id, ",1200,")
        .exits(0)
        .says(&["q.csv:2: the correction `1200`", "is refused: value_not_in_quote"]);
    correct(&project, &id, ",3,term is 3 years").exits(0);
    correct(&project, &id, r#",1200,"rent is 1,200""#).exits(0);
    assert_eq!(
        outline(&project),
        ["model 900 refused", "person 1200 accepted", "person 1200 refused", "person 3 refused"]
    );
    correct(&project, &id, "approved,,").exits(0);
    assert_eq!(
        outline(&project),
        ["model 900 accepted", "person 1200 refused", "person 1200 refused", "person 3 refused"]
    );
}

#[test]
fn the_correction_of_a_near_miss_quotes_the_source() {
    let (project, id) = project("1300", "The rent is 1,300 euros, and the deposit");
    correct(&project, &id, ",1200,").exits(0);
    let corrected = &verdicts(&project)[1];
    assert_eq!(
        [&corrected["status"], &corrected["quote"]],
        ["accepted", "The rent is 1,200 euros, and the deposit"]
    );
}

#[test]
fn a_correction_that_contradicts_itself_records_nothing() {
    let (project, id) = project("900", TEXT);
    correct(&project, &id, "approved,1200,").exits(2).says(&["cannot be `approved` too"]);
    correct(&project, &id, ",900,").exits(2).says(&["what the claim says already"]);
    correct(&project, &id, &format!(",1200,\n{id},,3,")).exits(2).says(&["q.csv:2 corrects the same claim"]);
    assert_eq!(outline(&project), ["model 900 accepted"]);
}
