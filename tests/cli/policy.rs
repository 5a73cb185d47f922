//! How rules, tables and answers come together in a verdict. The packs' own behaviour is in their suites.

use serde_json::{Value, json};

use crate::support::Project;

const SIGN_OFF: &str = r#"
question sign_off(value: int) -> "yes" | "no".
accept(C) :- claim{id: C, value: V}, integer(V, N), sign_off(N, "yes").
refuse(C, "vetoed") :- claim{id: C, value: V}, integer(V, N), sign_off(N, "no").
"#;

fn project(rules: &str, more: &[Value]) -> Project {
    let source = json!({"type": "source", "id": "s", "revision": "v1", "text": "The fee is 40 EUR."});
    let claim = json!({"type": "claim", "id": "c", "source": "s", "property": "fee", "value": "40", "quote": "is 40"});
    Project::with_log(&[&[source, claim], more].concat()).file("policy.dl", rules)
}

fn verdict(rules: &str, more: &[Value]) -> Value {
    project(rules, more).verdicts(&["log.jsonl", "--rules", "policy.dl"]).remove("c").unwrap()
}

fn answer(answer: &str, by: &str, day: Option<u8>) -> Value {
    let at = day.map(|day| format!("2026-01-0{day}T09:00:00Z"));
    json!({"type": "answer", "question": "sign_off", "key": {"value": 40}, "answer": answer, "by": by, "at": at})
}

#[test]
fn only_a_certain_acceptance_with_no_possible_objection_accepts() {
    let (certain, possible) = ("claim{id: C}", r#"claim{id: C}, open("yes")"#);
    for (accept, objection, status) in [
        (certain, String::new(), "accepted"),
        (possible, String::new(), "unknown"),
        (certain, format!(r#"hold(C, "h") :- {certain}."#), "unknown"),
        (certain, format!(r#"hold(C, "h") :- {possible}."#), "unknown"),
        (certain, format!(r#"refuse(C, "r") :- {possible}."#), "unknown"),
        (certain, format!(r#"refuse(C, "r") :- {certain}. hold(C, "h") :- {certain}."#), "refused"),
    ] {
        let rules = format!(r#"question open() -> "yes" | "no". accept(C) :- {accept}. {objection}"#);
        assert_eq!(verdict(&rules, &[])["status"], status, "{rules}");
    }
    assert_eq!(verdict("", &[])["status"], "unknown");
}

#[test]
fn of_one_persons_answers_the_latest_stands_and_any_other_difference_is_a_conflict() {
    for (answers, status, cause) in [
        (vec![], "unknown", json!("unanswered")),
        (vec![answer("no", "a", Some(1)), answer("yes", "a", Some(2))], "accepted", Value::Null),
        (vec![answer("no", "a", Some(2)), answer("yes", "a", Some(1))], "refused", Value::Null),
        (vec![answer("yes", "a", Some(1)), answer("yes", "b", None)], "accepted", Value::Null),
        (vec![answer("no", "a", Some(1)), answer("yes", "b", Some(2))], "unknown", json!("conflict")),
        (vec![answer("no", "a", Some(1)), answer("yes", "a", Some(1))], "unknown", json!("conflict")),
        (vec![answer("no", "a", None), answer("yes", "a", Some(2))], "unknown", json!("conflict")),
    ] {
        let verdict = verdict(SIGN_OFF, &answers);
        assert_eq!(
            (&verdict["status"], &verdict["needs"][0]["cause"]),
            (&json!(status), &cause),
            "{answers:?}"
        );
    }
}

#[test]
fn an_answer_that_fits_no_question_is_a_bad_line() {
    for (field, value, message) in [
        ("question", json!("signoff"), "did you mean `sign_off`"),
        ("question", json!("value_match"), "is measured"),
        ("key", json!({}), "needs one `value`"),
        ("key", json!({"value": 40, "unit": "EUR"}), "has no `unit`"),
        ("key", json!({"value": "forty"}), "not a plain number"),
        ("answer", json!("Yes"), "did you mean `yes`"),
    ] {
        let mut misfit = answer("yes", "a", None);
        misfit[field] = value;
        let run = project(SIGN_OFF, &[misfit]).run(&["eval", "log.jsonl", "--rules", "policy.dl"]);
        run.exits(2).says(&["log.jsonl:3", message]);
    }
}

#[test]
fn an_error_in_a_comparison_neither_accepts_nor_refuses() {
    let rules = r#"accept(C) :- claim{id: C}.
                   refuse(C, "ratio") :- claim{id: C, value: V}, number(V, N), 1 / (N - 40) > 2."#;
    let verdict = verdict(rules, &[]);
    let need = json!({"question": "arithmetic", "key": {"rule": "policy.dl:2", "error": "division by zero"}, "cause": "error"});
    assert_eq!((&verdict["status"], &verdict["needs"]), (&json!("unknown"), &json!([need])));
}

#[test]
fn a_verdict_lists_at_most_twenty_needs_and_its_own_first() {
    let others =
        (0..30).map(|n| json!({"type": "claim", "id": format!("a{n}"), "property": "fee", "value": n}));
    let rules = r#"question checked(claim: text) -> "yes" | "no".
                   relation backlog().
                   backlog() :- claim{id: C}, not checked(C, "yes").
                   accept(C) :- claim{id: C}, checked(C, "yes").
                   hold(C, "backlog") :- claim{id: C}, backlog()."#;
    let needs = verdict(rules, &others.collect::<Vec<_>>())["needs"].as_array().unwrap().clone();
    assert_eq!((needs.len(), &needs[0]["key"]), (20, &json!({"claim": "c"})));
}

#[test]
fn everything_is_permitted_only_where_nobody_gave_permissions() {
    let project = project("use std.grounded.", &[]).file("permits.csv", "kind,property\n");
    let status = |flags: &[&str]| project.verdicts(&[&["log.jsonl"], flags].concat())["c"]["status"].clone();
    assert_eq!([status(&[]), status(&["--rules", "std.cautious"])], ["accepted", "accepted"]);
    assert_eq!(
        [status(&["--facts", "permits.csv"]), status(&["--rules", "policy.dl"])],
        ["refused", "refused"]
    );
    project.run(&["eval", "log.jsonl"]).prints(&[r#"permits("*", "*")"#]);
    project.run(&["explain", "c", "log.jsonl", "--proof"]).prints(&["no `permits` table was given"]);
    project.run(&["eval", "log.jsonl", "--rules", "policy.dl"]).says(&["`permits` has no rows"]);
}

#[test]
fn a_table_that_was_forgotten_is_named() {
    let rules = r#"use std.grounded. permits("*", "*"). input embargoed(source: text). input unread(name: text).
        refuse(C, "embargoed") :- claim{id: C, source: S}, embargoed(S)."#;
    let project = project(rules, &[]).file("embargoed.csv", "source\n");
    let eval = ["eval", "log.jsonl", "--rules", "policy.dl"];
    let forgotten = project.run(&eval).exits(0).says(&["no fact or table fills `input embargoed`"]);
    assert!(!forgotten.stderr.contains("unread"), "{}", forgotten.stderr);
    let given = project.run(&[&eval[..], &["--facts", "embargoed.csv"]].concat()).exits(0);
    assert!(!given.stderr.contains("no fact or table"), "{}", given.stderr);
}

#[test]
fn a_table_that_cannot_count_is_never_passed_over() {
    for (file, content, message) in [
        ("tables/reviewd.csv", "property\nfee\n", "did you mean `reviewed`"),
        ("tables/claim.csv", "id\nc\n", "no `input claim`"),
        ("tables/reviewed.xlsx", "PK", "reviewed.xlsx: a table is"),
        ("tables/value_type.csv", "property,type\nfee,numbr\n", "value_type.csv:2: in the column `type`"),
        ("tables/notes.md", "", "this folder has no"),
    ] {
        project("", &[])
            .file(file, content)
            .run(&["eval", "log.jsonl", "--facts", "tables"])
            .exits(2)
            .says(&[message]);
    }
}

#[test]
fn a_refusal_of_what_is_no_claim_is_reported() {
    let project = project(r#"use std.grounded. permits("*", "*"). refuse(S, "old") :- source{id: S}."#, &[]);
    project
        .run(&["eval", "log.jsonl", "--rules", "policy.dl"])
        .exits(0)
        .says(&["`refuse` has 1 row for what is no claim's id"]);
}

#[test]
fn a_value_outside_its_quote_is_refused_even_without_the_source() {
    let claim = json!({"type": "claim", "id": "c", "source": "gone", "property": "fee", "value": "50", "quote": "is 40"});
    assert_eq!(
        Project::with_log(&[claim]).verdicts(&["log.jsonl"])["c"]["reasons"],
        json!(["value_not_in_quote"])
    );
}

#[test]
fn a_stale_claim_says_whether_its_passage_survives() {
    for (text, level, words) in
        [("So the fee is 40 EUR.", "exact", "survives"), ("The fee is 45 EUR.", "absent", "does not survive")]
    {
        let revision = |revision: &str, text: &str, at: &str| json!({"type": "source", "id": "s", "revision": revision, "text": text, "at": at});
        let project = Project::with_log(&[
            revision("v1", "The fee is 40 EUR.", "2026-01-01T00:00:00Z"),
            revision("v2", text, "2026-02-01T00:00:00Z"),
            json!({"type": "claim", "id": "c", "source": "s", "revision": "v1", "property": "fee", "value": "40", "quote": "is 40"}),
        ]);
        assert_eq!(project.verdicts(&["log.jsonl"])["c"]["match"]["current"], level);
        project
            .run(&["explain", "c", "log.jsonl"])
            .prints(&["stale_revision", &format!("The passage {words}")]);
    }
}
