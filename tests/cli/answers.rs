//! Which answers count, and what a person hears of those that do not.

mod appeals;

use serde_json::{Value, json};

use crate::support::{Project, Run, lines};

const SOURCE: &str = "The rent is 1,200 euros. Later the rent is 900 euros.";

fn claim(id: &str, value: &str) -> Value {
    json!({"type": "claim", "id": id, "subject": "ada", "property": "rent", "value": value, "quote": SOURCE, "source": "s"})
}

fn key(value: &str) -> Value {
    json!({"subject": "ada", "property": "rent", "value": value, "quote": SOURCE, "source": "s", "revision": "1"})
}

fn review(answer: &str, by: &str, more: Value) -> Value {
    let mut event =
        json!({"type": "answer", "question": "review", "key": key("1200"), "answer": answer, "by": by});
    event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    event
}

/// The claim `a` of 1200, and these events under these facts.
fn project(facts: &str, events: &[Value]) -> Project {
    let start = [json!({"type": "source", "id": "s", "revision": "1", "text": SOURCE}), claim("a", "1200")];
    let rules = format!(r#"use std.grounded. permits("*", "*"). {facts}"#);
    Project::with_log(&[&start, events].concat()).file("policy.dl", rules)
}

fn run(project: &Project, args: &[&str]) -> Run {
    project.run(&[args, &["log.jsonl", "--rules", "policy.dl"]].concat())
}

fn verdict(project: &Project) -> Value {
    project.verdicts(&["log.jsonl", "--rules", "policy.dl"]).remove("a").unwrap()
}

fn open_ids(project: &Project) -> Vec<String> {
    run(project, &["ask"]).exits(0).stdout.lines().skip(1).map(|row| row[..26].to_owned()).collect()
}

fn record(project: &Project, by: &str, rows: &str) -> Run {
    project.write("q.csv", format!("id,answer,reason\n{rows}"));
    run(project, &["answer", "--ledger", "--by", by, "q.csv"]).exits(0)
}

fn call(args: &Value, status: &str, reply: Option<&str>) -> Vec<Value> {
    vec![
        json!({"type": "request", "id": "r", "expects": "answer", "args": args}),
        json!({"type": "receipt", "request": "r", "status": status, "reply": reply}),
    ]
}

#[test]
fn an_answer_counts_only_if_the_request_that_it_cites_bears_it_out() {
    for args in [json!({}), json!({"question": "review", "key": key("1200")})] {
        let other = json!({"question": "review", "key": key("900")});
        let claims = r#"[{"property": "p", "value": "900", "quote": "900"}]"#;
        let mut for_claims = call(&args, "succeeded", Some(claims));
        for_claims[0]["expects"] = json!("claims");
        for (events, cause) in [
            (call(&args, "succeeded", Some("Approved.")), None),
            (call(&args, "succeeded", Some(r#"{"answer": "approved"}"#)), None),
            (call(&args, "succeeded", None), None),
            (call(&args, "succeeded", Some("rejected")), Some("reply_differs")),
            (call(&other, "succeeded", Some("approved")), Some("reply_differs")),
            (call(&args, "succeeded", Some("It could be approved.")), Some("reply_malformed")),
            (for_claims, Some("reply_malformed")),
            (call(&args, "truncated", Some("approved")), Some("reply_truncated")),
            (call(&args, "skipped", None), Some("tool_skipped")),
            (call(&args, "failed", None), Some("tool_failed")),
            (call(&args, "failed", None)[..1].to_vec(), Some("no_receipt")),
            (Vec::new(), Some("no_such_request")),
        ] {
            let events = [events, vec![review("approved", "tool", json!({"request": "r"}))]].concat();
            let project = project(r#"reviewed("rent")."#, &events);
            let (verdict, said) = (verdict(&project), run(&project, &["eval"]).stderr);
            assert_eq!(verdict["needs"][0]["cause"].as_str(), cause, "{}", lines(&events));
            assert_eq!(verdict["status"] == "accepted", cause.is_none());
            assert_eq!(said.contains("the answer does not count, since its request `r`"), cause.is_some());
        }
    }
}

#[test]
fn a_rejection_that_does_not_count_holds_its_claim_until_somebody_answers() {
    let events =
        [call(&json!({}), "skipped", None), vec![review("rejected", "tool", json!({"request": "r"}))]];
    let project = project("", &events.concat());
    let held = verdict(&project);
    assert_eq!([&held["status"], &held["needs"][0]["cause"]], ["unknown", "tool_skipped"]);
    run(&project, &["explain", "a"]).exits(0).prints(&[r#"if "approved", it is accepted"#]);
    record(&project, "bo", &format!("{},approved", open_ids(&project)[0]));
    assert_eq!(verdict(&project)["status"], "accepted");
}

#[test]
fn a_reply_in_prose_is_a_failure_whether_or_not_its_question_is_on_record() {
    for args in [json!({}), json!({"question": "review", "key": key("1200")})] {
        for (reply, failed) in
            [("It looks fine to me.", 1), ("approved", 0), (r#"{"answer": "rejected"}"#, 0)]
        {
            for answers in [Vec::new(), vec![review("approved", "tool", json!({"request": "r"}))]] {
                let project = project("", &[call(&args, "succeeded", Some(reply)), answers].concat());
                let audit = run(&project, &["audit", "--format", "json"]).exits(0).json();
                assert_eq!(audit["stages"][0]["failed"]["count"], failed, "{reply} to {args}");
            }
        }
    }
}

#[test]
fn a_new_answer_wins_over_one_that_is_dated_in_the_future() {
    let id = open_ids(&project(r#"reviewed("rent")."#, &[])).remove(0);
    let project = project("", &[review("approved", "bo", json!({"at": "2999-01-01T00:00:00Z"}))]);
    for (answer, status) in [("rejected", "refused"), ("approved", "accepted")] {
        record(&project, "bo", &format!("{id},{answer}")).says(&["q.csv:2", "2999-01-01", "in the future"]);
        assert_eq!(verdict(&project)["status"], status);
    }
}

#[test]
fn an_answer_that_leaves_its_question_open_says_so() {
    let project = project(r#"reviewed("rent"). judged("rent")."#, &[]);
    let id = open_ids(&project).remove(0);
    record(&project, "bo", &format!("{id},yes"));
    record(&project, "cy", &format!("{id},no")).says(&["stays open", "bo said `yes`, cy said `no`"]);
    let args = ["ask", "log.jsonl", "--rules", "policy.dl", "-i", "--by", "di", "--ledger"];
    project
        .run_with_input(&args, "y\n")
        .exits(0)
        .says(&["stays open", "1 answer recorded, 1 open question left"]);
}

#[test]
fn rivals_that_were_both_approved_are_asked_about_again() {
    let project = project(r#"single_valued("rent")."#, &[claim("b", "900")]);
    let ids = open_ids(&project);
    record(&project, "bo", &format!("{},approved\n{},approved", ids[0], ids[1]))
        .says(&["q.csv:2: the question stays open, since a rival is approved too"]);
    run(&project, &["eval"]).says(&["`1200`, `900` for the rent of ada"]).prints(&["groundrules serve"]);
    run(&project, &["ask", "-o", "q.csv"]).exits(0).says(&["2 open questions"]);
    assert_eq!(project.read("q.csv").matches("}\",rival_approved,").count(), 2);
    record(&project, "bo", &format!("{},rejected", ids[1]));
    assert_eq!((verdict(&project)["status"].as_str(), open_ids(&project).len()), (Some("accepted"), 0));
}

#[test]
fn no_reason_is_dropped_in_silence() {
    let project = project(r#"reviewed("rent")."#, &[]);
    let id = open_ids(&project).remove(0);
    record(&project, "bo", &format!("{id},,ask legal"))
        .says(&["q.csv:2: the reason `ask legal` has no answer"]);
    run(&project, &["ask", "-o", "q.csv"]).exits(2).says(&["that the logs lack"]);
    for (reason, said) in
        [("teh lease", "1 new"), ("the lease", "1 new"), ("the lease", "0 new"), ("", "0 new")]
    {
        record(&project, "bo", &format!("{id},approved,{reason}")).says(&[said]);
    }
    assert!(project.read("log.jsonl").lines().last().unwrap().contains("the lease"));
}

#[test]
fn a_sheet_may_name_its_reviewer() {
    let project = project(r#"reviewed("rent")."#, &[]);
    let id = open_ids(&project).remove(0);
    project.write("q.csv", format!("id,answer,reviewer\n{id},approved,Zoë"));
    assert_eq!(run(&project, &["answer", "q.csv"]).exits(0).json()["by"], "Zoë");
    assert_eq!(run(&project, &["answer", "--by", "bo", "q.csv"]).says(&["names `Zoë`"]).json()["by"], "bo");
    project.write("q.csv", format!("id,answer\n{id},approved"));
    run(&project, &["answer", "q.csv"]).exits(2).says(&["--by NAME"]);
}

#[test]
fn an_answer_that_fits_no_claim_is_named_with_what_differs() {
    let mut stray = review("rejected", "bo", json!({}));
    assert!(!run(&project("", &[stray.clone()]), &["eval"]).stderr.contains("fits no claim"));
    stray["key"]["subject"] = json!("Ada");
    run(&project("", &[stray]), &["eval"])
        .says(&["log.jsonl:3: this `review` fits no claim: its subject is `Ada`, where `a` has `ada`"]);
}

#[test]
fn subjects_that_differ_only_in_spelling_are_named() {
    for (subject, is_named) in
        [("Ada", true), ("ada ", true), ("Adá", true), ("adam", false), ("a/da", false)]
    {
        let mut other = claim("b", "900");
        other["subject"] = json!(subject);
        let said = run(&project("", &[other]), &["eval"]).exits(0).stderr;
        assert_eq!(said.contains("differ only in spelling") && said.contains(subject), is_named, "{subject}");
    }
}
