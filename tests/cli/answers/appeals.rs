//! An appeal, from the question to every output.

use serde_json::json;

use crate::support::{Project, Run};

fn run(project: &Project, args: &[&str]) -> Run {
    project.run(&[args, &["log.jsonl", "--facts", "appealable.csv"]].concat()).exits(0)
}

fn scan() -> Project {
    Project::with_log(&[
        json!({"type": "source", "id": "s", "text": "She pays a rnonthly rent of 900 euros."}),
        json!({"type": "claim", "id": "a", "source": "s", "property": "rent", "value": "900", "quote": "a monthly rent of 900 euros"}),
    ])
    .file("appealable.csv", "reason\nquote_not_found\n")
}

#[test]
fn every_output_says_who_upheld_a_claim() {
    let project = scan();
    let asked =
        run(&project, &["ask"]).prints(&["«a rnonthly rent of 900 euros»", "upheld | dismissed"]).stdout;
    run(&project, &["explain", "a"]).prints(&[r#"if "upheld", it is accepted"#]);
    project.write("q.csv", format!("id,answer\n{},upheld\n", &asked.lines().nth(1).unwrap()[..26]));
    run(&project, &["answer", "--ledger", "--by", "Zoë Keller", "q.csv"]);

    let verdict = run(&project, &["eval", "--format", "jsonl"]).json();
    assert_eq!((&verdict["status"], &verdict["upheld_by"]), (&json!("accepted"), &json!(["Zoë Keller"])));
    run(&project, &["eval", "--format", "csv"]).prints(&["upheld_by", "Zoë Keller"]);
    run(&project, &["eval"]).prints(&["1 upheld on appeal by Zoë Keller"]);
    run(&project, &["explain", "a"]).prints(&["a is accepted, upheld by Zoë Keller"]);
    run(&project, &["audit"]).prints(&["upheld", "by Zoë Keller"]);
    run(&project, &["eval", "-o", "out.parquet"]);
    assert!(crate::columns::rows(&project, "out.parquet")[0].contains(r#"upheld_by: ["Zoë Keller"]"#));
}

#[test]
fn a_reason_that_no_appeal_can_lift_is_named() {
    let project = scan().file("appealable.csv", "reason\nquote_not_fund\n");
    run(&project, &["eval"]).says(&["`appealable` lists `quote_not_fund`"]).prints(&["1 quote_not_found"]);
}

#[test]
fn a_record_says_what_people_upheld_and_corrected() {
    let leaf = |value, quote| json!({"value": value, "quote": quote});
    let reply = json!({"rent": leaf(900, "a monthly rent of 900 euros"), "deposit": leaf(900, "900 euros")});
    let project = scan().file("reply.json", reply.to_string());
    project.write("s.txt", "She pays a rnonthly rent of 900 euros, and a deposit of 50.");
    project.write("reviewed.csv", "property\ndeposit\n");
    project.run(&["import", "reply.json", "--against", "s.txt", "-o", "log.jsonl"]).exits(0);
    let flags = ["--facts", "reviewed.csv"];
    let asked = run(&project, &[&["ask"], &flags[..]].concat()).stdout;
    let id = |name| &asked.lines().find(|row| row.contains(name)).unwrap()[..26];
    let sheet = format!(
        "id,answer,correction,corrected_quote\n{},upheld,,\n{},,50,a deposit of 50\n",
        id(",appeal,"),
        id(",review,")
    );
    project.write("q.csv", sheet);
    project.write(
        "answers.jsonl",
        run(&project, &[&["answer", "--by", "ada"], &flags[..], &["q.csv"]].concat()).stdout,
    );
    project
        .run(&["eval", "reply.json", "answers.jsonl", "--against", "s.txt"])
        .exits(2)
        .says(&["an answer among records"]);
    for name in ["out.jsonl", "out.csv"] {
        run(&project, &[&["eval", "--records", name], &flags[..], &["answers.jsonl"]].concat());
    }
    let record: serde_json::Value = serde_json::from_str(&project.read("out.jsonl")).unwrap();
    assert_eq!(record["record"], json!({"rent": 900, "deposit": 50}));
    assert_eq!([&record["upheld"], &record["corrected"]], [&json!(["/rent by ada"]), &json!(["/deposit"])]);
    assert!(project.read("out.csv").contains("/rent by ada"));
}
