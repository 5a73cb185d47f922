//! `eval` judges a large log a part at a time. The library judges it whole, and the two must agree to the byte.

use std::fs;

use groundrules::{Evaluation, GroupBy, Input, Options, Policy};
use serde_json::{Value, json};

use crate::support::{Project, lines};

const INVOICES: usize = 40;
/// A text that nobody quotes makes a part heavy at little cost. All of them together go past what stays in memory.
const ANNEX_BYTES: usize = 450_000;

fn invoice(number: usize) -> String {
    let terms = "Goods remain ours until they are paid for. ".repeat(15);
    format!(
        "Seller: Birch Tools Ltd\n\nItem\tAmount\nSaw\t{number}1.00\nAxe\t{number}2.00\nAwl\t{number}3.00\n\n\
         Sales tax\t7.{number:02}\nTotal due\t{number}90.00\n\n{terms}"
    )
}

fn annexes() -> Vec<Value> {
    let annex = |n| json!({"type": "source", "id": format!("annex{n}"), "text": "a".repeat(ANNEX_BYTES)});
    (0..INVOICES).map(annex).collect()
}

/// Ids run against the lines, and retries, rivals and answers tie far ends of the log together. The replies are long
/// enough to wait on disk.
fn events() -> Vec<Value> {
    let mut events = annexes();
    for n in (0..INVOICES).map(|n| n * 17 % INVOICES) {
        let (source, request, subject) = (format!("doc{n}"), format!("r{n}"), format!("deal{}", n % 37));
        let claim = |property, value: String, quote: String| json!({"property": property, "value": value, "quote": quote, "source": source, "note": "x".repeat(200)});
        let mut reply = json!([
            claim("total", format!("{n}90.00"), format!("Total due\t{n}90.00")),
            claim("tax", format!("{n}1.00"), format!("Saw\t{n}1.00")),
            if n % 9 == 0 { json!(7) } else { claim("colour", "red".into(), "painted red".into()) },
            claim("seller", "Birch Tools Ltd".into(), "Birch Tools Ltd".into()),
        ]);
        if n == 12 {
            reply[3]["source"] = "doc33".into();
            reply[1]["subject"] = "Deal 12".into();
        }
        let (status, reply) = match n % 7 {
            1 => ("succeeded", format!("```json\n{reply}\n```").into()),
            2 => ("truncated", reply.to_string().trim_end_matches(['}', ']']).into()),
            3 => ("failed", reply),
            _ => ("succeeded", reply),
        };
        let inputs = json!([{"source": source}, {"source": format!("annex{n}")}]);
        events.extend([
            json!({"type": "source", "id": source, "revision": "1", "text": invoice(n)}),
            json!({"type": "request", "id": request, "subject": subject, "model": n % 2, "inputs": inputs}),
            json!({"type": "receipt", "request": request, "status": status, "reply": reply}),
        ]);
    }
    let key = json!({"subject": "deal5", "property": "tax", "value": "51.00", "quote": "Saw\t51.00",
        "source": "doc5", "revision": "1"});
    events.extend([
        json!({"type": "request", "id": "zz", "subject": "deal3", "retry_of": "r3"}),
        json!({"type": "source", "id": "doc8", "revision": "2", "text": "Withdrawn."}),
        json!({"type": "source", "id": "gone", "path": "gone.txt"}),
        json!({"type": "claim", "id": "a", "source": "doc30", "property": "tax", "value": "7.30", "quote": "7.30"}),
        json!({"type": "answer", "question": "review", "key": key, "answer": "rejected", "by": "ada"}),
    ]);
    events
}

/// Compares the summary, the warnings and each file that `flags` name. The library gets the same paths.
#[track_caller]
fn assert_as_whole(project: &Project, whole: &Evaluation, flags: &[&str], outputs: &[[&str; 2]]) {
    let log = project.path("log.jsonl");
    for (&[flag, name], threads) in outputs.iter().zip(["1", "2", "3"].iter().cycle()) {
        let own = ["eval", log.to_str().unwrap(), flag, name, "--by", "model", "--threads", threads];
        let run = project.run(&[&own, flags].concat()).exits(0);
        let expected = project.path(&format!("whole-{name}"));
        if flag == "-o" { whole.save(&expected) } else { whole.save_records(&expected) }.unwrap();
        assert!(fs::read(project.path(name)).unwrap() == fs::read(expected).unwrap(), "{name} differs");
        let overview = whole.overview(Some(GroupBy::Model)).to_string();
        assert_eq!(run.stdout[..overview.len().min(run.stdout.len())], overview);
        let warnings = String::from_iter(whole.warnings().iter().map(|it| format!("warning: {it}\n")));
        assert_eq!(run.stderr, warnings);
    }
}

fn judged(project: &Project, options: &Options) -> Evaluation {
    let logs =
        ["log.jsonl", "rows.jsonl"].map(|name| project.path(name)).into_iter().filter(|log| log.exists());
    Policy::load(project.path("policy.dl"))
        .unwrap()
        .evaluate(&Vec::from_iter(logs.map(Input::path)), options)
        .unwrap()
}

#[test]
fn parts_give_the_rows_and_the_summary_of_the_whole() {
    let rules = r#"use std.grounded.
        permits("*", "*"). single_valued("total"). required("total"). required("colour"). reviewed("seller").
        refuse("r39#3", "struck"). refuse("r36#2", "struck"). refuse("nobody", "struck")."#;
    let project = Project::with_log(&events()).file("policy.dl", rules);
    let (whole, flags) = (judged(&project, &Options::default()), ["--rules", "policy.dl"]);
    let counts = whole.summary().counts;
    assert!(counts.claims.accepted > 0 && counts.reasons.len() > 2 && counts.holds.len() > 1, "{counts:?}");
    assert_as_whole(&project, &whole, &flags, &[["-o", "v.json"], ["-o", "v.parquet"], ["-o", "v.csv"]]);
    let summary = project.summary(&[&["log.jsonl"], &flags[..]].concat());
    assert_eq!(summary, serde_json::to_value(whole.summary()).unwrap());
    for claim in ["r5#1", "r6#3", "a"] {
        let explained =
            project.run(&["explain", claim, "log.jsonl", "--rules", "policy.dl", "--format", "json"]);
        let expected = serde_json::to_value(whole.explain(claim).unwrap()).unwrap();
        assert_eq!(explained.exits(0).json()["claim"], expected["claim"]);
    }
    let fact = project.run(&["explain", r#"grounded("r6#3")"#, "log.jsonl", "--rules", "policy.dl"]).exits(0);
    assert!(fact.stdout.contains("Birch Tools Ltd"), "{}", fact.stdout);
}

#[test]
fn an_id_among_those_of_a_reply_on_disk_keeps_its_place_and_one_of_them_conflicts() {
    let stated = |id: &str| json!({"type": "claim", "id": id, "source": "doc6", "property": "tax", "value": "7.06", "quote": "7.06"});
    let with = |id| {
        Project::with_log(&[events(), vec![stated(id)]].concat())
            .file("policy.dl", r#"use std.grounded. permits("*", "*")."#)
    };
    let project = with("r6#1b");
    assert_as_whole(
        &project,
        &judged(&project, &Options::default()),
        &["--rules", "policy.dl"],
        &[["-o", "v.jsonl"]],
    );
    with("r6#3").run(&["eval", "log.jsonl"]).exits(2).says(&["the claim `r6#3` has another content"]);
}

#[test]
fn a_reply_on_disk_that_is_left_out_takes_no_warning_with_it() {
    let receipt = |request: &str, note: &str| {
        let items = ["seller", "Total"]
            .map(|property| json!({"property": property, "value": "1", "note": note.repeat(600)}));
        json!({"type": "receipt", "request": request, "status": "succeeded", "reply": items})
    };
    let request = |id: &str| json!({"type": "request", "id": id});
    let calls = vec![request("a"), receipt("a", "x"), receipt("a", "y"), request("b"), receipt("b", "x")];
    let rules = r#"use std.grounded. permits("*", "*"). single_valued("total")."#;
    Project::with_log(&[annexes(), calls].concat())
        .file("policy.dl", rules)
        .run(&["eval", "log.jsonl", "--rules", "policy.dl", "--keep-going"])
        .says(&["lists `total`, which does not match the claims' `Total`"]);
}

#[test]
fn parts_give_the_records_of_the_whole() {
    let mapping = "[rows]\nid = \"$.id\"\nsource = \"$.file\"\nreply = \"$.answer\"\n[reply]\nshape = \"record\"\nquote = \"$\"";
    let rules = r#"use std.grounded. permits("*", "*"). required("lines.item")."#;
    let namesake = json!({"type": "request", "id": "5.txt/lines/1", "expects": "data"});
    let project = Project::with_log(&[annexes(), vec![namesake]].concat())
        .file("map.toml", mapping)
        .file("policy.dl", rules);
    let row = |n: usize| {
        // Some documents have a second record, at the other end of the ids.
        let number = n % (INVOICES - 3);
        project.write(&format!("sources/{number}.txt"), invoice(number));
        let lines =
            json!([{"item": "Saw", "amount": format!("{number}1.00")}, {"amount": format!("{number}2.00")}]);
        let padding = ["Birch Tools Ltd"; 30];
        let answer = json!({"total": format!("7.{number:02}"), "lines": lines, "sellers": padding});
        json!({"id": format!("r{n}"), "file": format!("{number}.txt"), "answer": answer})
    };
    project.write("rows.jsonl", lines(&Vec::from_iter((0..INVOICES).rev().map(row))));
    let whole =
        judged(&project, &Options::default().map(project.path("map.toml")).sources(project.path("sources")));
    assert!(whole.summary().left_out >= INVOICES);
    assert!(whole.summary().missing_values.iter().any(|it| it.subject == "5.txt/lines/1"));
    let flags = ["rows.jsonl", "--rules", "policy.dl", "--map", "map.toml", "--sources", "sources"];
    assert_as_whole(
        &project,
        &whole,
        &flags,
        &[["--records", "r.jsonl"], ["--records", "r.csv"], ["-o", "v.jsonl"]],
    );
}

#[test]
fn a_rule_that_reads_across_documents_sees_them_all() {
    let rules = r#"use std.grounded. permits("*", "*").
        refuse(Claim, "too_many") :- claim{id: Claim, property: "total"}, Count = count { Other : claim{id: Other, property: "total"} }, Count > 30."#;
    let project = Project::with_log(&events()).file("policy.dl", rules);
    assert_eq!(project.summary(&["log.jsonl", "--rules", "policy.dl"])["reasons"]["too_many"], 34);
}

#[test]
fn a_failure_in_a_late_part_replaces_no_file() {
    let rules = r#"use std.grounded. permits("*", "*").
        refuse(Claim, text(1 / (length(Subject) - 6))) :- claim{id: Claim, subject: Subject}."#;
    let project = Project::with_log(&events()).file("policy.dl", rules).file("v.csv", "old");
    project
        .run(&["eval", "log.jsonl", "--rules", "policy.dl", "-o", "v.csv"])
        .exits(2)
        .says(&["policy.dl:2"]);
    assert_eq!(project.read("v.csv"), "old");
}

#[test]
fn a_batch_whose_texts_wait_on_disk_is_read_as_one_in_memory() {
    let instructions =
        "Extract the total. For example, {\"total\": \"4711.00\"} comes from Total due 4711.00.\n\n";
    let request = |n: usize| {
        // The first requests fill what stays in memory. They have no results, so their texts cost little.
        let text = if n < INVOICES { "a".repeat(ANNEX_BYTES) } else { instructions.to_owned() + &invoice(n) };
        json!({"custom_id": format!("r{n}"), "url": "/v1/chat/completions",
               "body": {"model": "m", "messages": [{"role": "user", "content": text}]}})
    };
    let result = |n: usize| {
        let claim = |value: &str| json!({"property": "total", "value": value, "quote": value, "note": "x".repeat(600)});
        let reply = json!([claim(&format!("{n}90.00")), claim("4711.00")]).to_string();
        let choice = json!({"finish_reason": "stop", "message": {"role": "assistant", "content": reply}});
        json!({"custom_id": format!("r{n}"), "response": {"status_code": 200, "body": {"choices": [choice]}}})
    };
    let batch = Vec::from_iter((0..INVOICES + 5).map(request).chain((INVOICES..INVOICES + 5).map(result)));
    let project = Project::with_log(&batch).file("policy.dl", r#"use std.grounded. permits("*", "*")."#);
    let whole = judged(&project, &Options::default());
    let claims = whole.summary().counts.claims;
    assert_eq!((claims.accepted, claims.unknown), (5, 5));
    assert_as_whole(&project, &whole, &["--rules", "policy.dl"], &[["-o", "v.jsonl"]]);
}
