//! `explain`: why, why not, and what would settle a claim.

use serde_json::{Value, json};

use crate::support::{Project, Run, run_in_repository};

const GRAPH: &str = "\
input edge(from: int, to: int).
input closed(node: int).
relation reaches(from: int, to: int).
relation hub(node: int).
relation stranded(node: int).

reaches(A, B) :- edge(A, B), not closed(B).
reaches(A, C) :- reaches(A, B), edge(B, C), not closed(C).
hub(A) :- edge(A, _), count { B : reaches(A, B) } >= 3.
stranded(B) :- edge(_, B), not reaches(1, B).
";

fn hiring(what: &str, flags: &[&str]) -> Run {
    run_in_repository(
        &[&["explain", what, "fixtures/hiring/log.jsonl", "--rules", "fixtures/hiring/policy.dl"], flags]
            .concat(),
    )
}

/// A pack's lines move with every edit of it.
fn without_pack_lines(text: &str) -> String {
    regex::Regex::new(r"(std/\w+\.dl):\d+").unwrap().replace_all(text, "$1").into_owned()
}

fn explain_claim(rules: &str, quote: &str) -> (Run, Value) {
    let project = Project::with_log(&[
        json!({"type": "source", "id": "s", "text": "The fee is not more than 40 EUR."}),
        json!({"type": "claim", "id": "c", "source": "s", "property": "fee", "value": "40", "quote": quote}),
    ])
    .file("policy.dl", rules);
    let args = ["explain", "c", "log.jsonl", "--rules", "policy.dl", "--proof", "--format"];
    (
        project.run(&[&args[..], &["text"]].concat()).exits(0),
        project.run(&[&args[..], &["json"]].concat()).json(),
    )
}

#[test]
fn each_status_is_explained_down_to_lines_of_the_rules_and_the_log() {
    for (name, claim) in
        [("accepted", "r1#1"), ("near_miss", "r1#2"), ("unknown", "r1#4"), ("not_permitted", "r2#2")]
    {
        insta::assert_snapshot!(name, without_pack_lines(&hiring(claim, &["--proof"]).exits(0).stdout));
    }
}

#[test]
fn it_leads_with_the_reason_in_words_and_keeps_the_proof_behind_a_flag() {
    let project = Project::new().file("r.json", r#"{"total": 7}"#).file("d.txt", "Zwyx\t7\nQuop\t8");
    let explain = |flags: &[&str]| {
        project.run(&[&["explain", "/total", "r.json", "--against", "d.txt"], flags].concat()).exits(0).stdout
    };
    let brief = explain(&[]);
    insta::assert_snapshot!("brief", without_pack_lines(&brief));
    let (shared, _) = brief.split_once("Add --proof").unwrap();
    for flags in [&["--proof"][..], &["--depth", "3"]] {
        assert!(explain(flags).strip_prefix(shared).unwrap().starts_with("Held for now: not_tied"));
    }
}

#[test]
fn json_has_the_verdict_the_passage_and_the_same_tree() {
    let explanation = hiring("r2#2", &["--format", "json"]).exits(0).json();
    assert_eq!((&explanation["claim"], &explanation["status"]), (&json!("r2#2"), &json!("refused")));
    assert_eq!(explanation["passage"]["text"], "I also have a PhD");
    let refusal = &explanation["proofs"][0];
    assert_eq!(refusal["row"], json!(["r2#2", "source_not_permitted"]));
    let conditions = refusal["rules"][0]["conditions"].as_array().unwrap();
    assert_eq!(conditions[0]["at"], "fixtures/hiring/log.jsonl:7");
    let failed = conditions.last().unwrap()["rules"][0]["conditions"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&failed["statement"], &failed["truth"]),
        (&json!(r#"permits("chat", "degree")"#), &json!("false"))
    );
}

#[test]
fn what_is_no_claim_gets_the_nearest_ids_or_its_own_answer() {
    hiring("r1#9", &[]).exits(2).says(&["no claim `r1#9`", "`r1#0`, `r1#1`, `r1#2`"]);
    hiring("r3", &[]).exits(0).prints(&["outcome failed (503 service unavailable)"]);
    hiring(r#"groundd("r1#0")"#, &[]).exits(2).says(&["did you mean `grounded`"]);
    hiring("grounded(C)", &[]).exits(2).says(&["a string, a number or `_`"]);
    hiring(r#"quote_match("r1#2", "exact")"#, &[])
        .exits(0)
        .prints(&["does not hold", r#"measured as "absent""#]);
}

#[test]
fn an_elided_quote_shows_what_it_left_out() {
    let (text, json) = explain_claim(r#"use std.grounded. permits("*", "*")."#, "fee is ... more than 40");
    text.prints(&["«fee is not more than 40»", "left out: not"]);
    assert_eq!(json["match"]["left_out"], json!(["not"]));
}

#[test]
fn where_no_rule_admits_a_claim_each_shows_the_condition_that_failed() {
    let rules = r#"accept(C) :- claim{id: C, value: V}, number(V, N), N < 10.
                   accept(C) :- claim{id: C}, quote_match(C, "recased")."#;
    let (text, json) = explain_claim(rules, "40 EUR");
    text.prints(&[
        "No rule admits it",
        "✗ 40 < 10",
        r#"✗ quote_match("c", "recased")"#,
        "No answer can get it accepted",
    ]);
    assert_eq!(json["can_be_accepted"], false);
}

#[test]
fn answers_are_followed_until_one_accepts_or_none_can() {
    let questions = r#"question first() -> "yes" | "no". question second() -> "yes" | "no".
                       accept(C) :- claim{id: C}, first("yes"), second("yes")."#;
    let (text, json) = explain_claim(questions, "40 EUR");
    text.prints(&[r#"if "yes", it is unknown: needs second"#]);
    assert_eq!(json["can_be_accepted"], true);

    let trap = format!(
        r#"{questions} relation twice(). twice() :- first("yes"), second("yes"). refuse(C, "x") :- claim{{id: C}}, twice()."#
    );
    let (text, json) = explain_claim(&trap, "40 EUR");
    text.prints(&["No answer to these questions can get it accepted"]);
    assert_eq!(json["can_be_accepted"], false);
}

#[test]
fn a_measurement_that_is_open_says_what_to_log() {
    let claim = json!({"type": "claim", "id": "c", "source": "cv", "request": "r", "property": "p", "value": "x", "quote": "x"});
    let run = Project::with_log(&[claim]).run(&["explain", "c", "log.jsonl"]);
    run.exits(0).prints(&["log the source `cv`", "log the request `r` and its receipt"]);
}

#[test]
fn why_not_goes_through_negation_recursion_and_aggregates() {
    let project = Project::new()
        .file("graph.dl", GRAPH)
        .file("t/edge.csv", "from,to\n1,2\n2,3\n3,4\n")
        .file("t/closed.csv", "node\n3\n");
    let explain =
        |atom: &str| project.run(&["explain", atom, "--rules", "graph.dl", "--facts", "t"]).exits(0).stdout;
    insta::assert_snapshot!(
        ["reaches(1, 4)", "hub(1)", "stranded(2)", "stranded(3)"].map(explain).join("\n")
    );
}

#[test]
fn a_deep_proof_folds() {
    let edges: String = (0..50_000).map(|node| format!("{node},{}\n", node + 1)).collect();
    let rules = "input edge(from: int, to: int). relation reached(node: int). reached(0). reached(B) :- reached(A), edge(A, B).";
    let project = Project::new().file("chain.dl", rules).file("edge.csv", format!("from,to\n{edges}"));
    let explain = |flags: &[&str]| {
        project.run(
            &[&["explain", "reached(50000)", "--rules", "chain.dl", "--facts", "edge.csv"], flags].concat(),
        )
    };
    explain(&[]).exits(0).prints(&["reached(50000) holds", "reached(49988)  (folded", "edge.csv:50001"]);
    explain(&["--depth", "100", "--format", "json"])
        .exits(0)
        .prints(&[r#""row":["49900"],"folded":"too_deep""#]);
}
