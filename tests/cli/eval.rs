//! `eval`: its outputs, its gates and its exit statuses.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Project, lines, run_in_repository};

fn source() -> Value {
    json!({"type": "source", "id": "lease", "revision": "v1", "text": "The rent is 900 EUR. Pets are welcome."})
}

fn claim(id: &str, value: &str, quote: &str) -> Value {
    json!({"type": "claim", "id": id, "source": "lease", "property": "rent", "value": value, "quote": quote})
}

fn call(id: &str, status: &str, reply: Value) -> [Value; 2] {
    [
        json!({"type": "request", "id": id, "model": format!("model-{id}"), "inputs": [{"source": "lease"}]}),
        json!({"type": "receipt", "request": id, "status": status, "reply": reply.to_string()}),
    ]
}

fn honest_item() -> Value {
    json!({"property": "rent", "value": "900", "quote": "rent is 900 EUR"})
}

fn many_claims(count: usize) -> Project {
    let claims =
        (0..count).map(|n| claim(&format!("c{n}"), "900", ["is 900", "is 990", "rent ... 900"][n % 3]));
    Project::with_log(&claims.chain([source()]).collect::<Vec<_>>())
}

#[test]
fn the_summary_shows_all_three_statuses_and_what_to_type_next() {
    let run =
        run_in_repository(&["eval", "fixtures/hiring/log.jsonl", "--rules", "fixtures/hiring/policy.dl"]);
    insta::assert_snapshot!(run.exits(0).stdout);
}

#[test]
fn a_row_has_the_claim_its_verdict_and_its_evidence() {
    let mut item = honest_item();
    item["confidence"] = json!(0.9);
    item["tags"] = json!(["money", "monthly"]);
    let project = Project::with_log(&[&[source()], &call("r", "succeeded", json!([item]))[..]].concat())
        .file("reviewed.csv", "property\nrent\n");
    let key = json!({"subject": "lease", "property": "rent", "value": "900", "quote": "rent is 900 EUR",
                     "source": "lease", "revision": "v1"});
    assert_eq!(
        project.verdicts(&["log.jsonl", "--facts", "reviewed.csv"])["r#0"],
        json!({
            "claim": "r#0", "status": "unknown", "subject": "lease", "property": "rent", "value": "900",
            "quote": "rent is 900 EUR", "source": "lease", "revision": "v1", "request": "r",
            "outcome": "succeeded", "origin": "model", "reasons": [], "holds": ["needs_review"],
            "needs": [{"question": "review", "key": key, "cause": "unanswered"}],
            "match": {"quote": "exact", "value": "exact", "start": 4, "end": 19, "count": 1, "labels": ["The rent is", "EUR"]},
            "fields": {"confidence": "0.9", "tags": ["money", "monthly"]},
        })
    );
}

#[test]
fn the_summary_counts_every_claim_and_every_request() {
    let invented = json!({"property": "rent", "value": "950", "quote": "rent is 950 EUR"});
    let calls = [call("a", "succeeded", json!([honest_item(), invented, 7])), call("b", "failed", json!([]))];
    let project = Project::with_log(&[&[source()], calls.as_flattened()].concat());
    let summary = project.summary(&["log.jsonl", "--by", "model"]);
    assert_eq!(summary["claims"], json!({"accepted": 1, "refused": 1, "unknown": 0}));
    assert_eq!(summary["reasons"], json!({"quote_not_found": 1}));
    assert_eq!(summary["requests"], json!({"succeeded": 1, "failed": 1}));
    assert_eq!(summary["requests_lacking"], json!({"prompt": 2, "time": 2}));
    assert_eq!((&summary["bad_items"], &summary["default_permits"]), (&json!(1), &json!(true)));
    assert_eq!(summary["by"]["model-a"]["claims"], summary["claims"]);
    assert_eq!(summary["by"]["model-b"]["requests"], json!({"failed": 1}));
    assert_eq!(
        project.summary(&["log.jsonl", "--by", "source"])["by"]["lease"]["requests"],
        summary["requests"]
    );
    assert_eq!(
        project.summary(&["log.jsonl", "--by", "property"])["by"]["rent"]["claims"],
        summary["claims"]
    );
    project
        .run(&["eval", "log.jsonl", "--by", "prompt"])
        .exits(0)
        .prints(&["(not recorded)", "a#2 (log.jsonl:3)"]);
}

#[test]
fn the_rules_hash_covers_tables_but_not_their_order() {
    let project = many_claims(1);
    let hash = |table: &str| {
        project.write("reviewed.csv", table);
        project.summary(&["log.jsonl", "--facts", "reviewed.csv"])["rules_sha256"].clone()
    };
    assert_eq!(hash("property\nrent\nterm\n"), hash("property\r\nterm\r\nrent\r\n"));
    assert_ne!(hash("property\nrent\nterm\n"), hash("property\nrent\n"));
}

#[test]
fn rows_come_in_natural_order_and_alike_in_every_format_and_on_any_threads() {
    let project = many_claims(5000);
    let printed = project.run(&["eval", "log.jsonl", "--format", "jsonl", "--threads", "1"]).exits(0);
    let ids: Vec<Value> = printed.json_lines().iter().map(|row| row["claim"].clone()).collect();
    assert_eq!(ids, (0..5000).map(|n| format!("c{n}")).collect::<Vec<_>>());
    for file in ["out.jsonl", "out.json", "out.csv"] {
        project
            .run(&["eval", "log.jsonl", "-o", file, "--threads", "3"])
            .exits(0)
            .prints(&["5000 claims", file]);
    }
    assert_eq!(project.read("out.jsonl"), printed.stdout);
    assert_eq!(serde_json::from_str::<Vec<Value>>(&project.read("out.json")).unwrap(), printed.json_lines());
    assert_eq!(project.read("out.csv").lines().count(), 5001);
}

#[test]
fn text_in_csv_cannot_become_a_formula() {
    let project = Project::with_log(&[source(), claim("c", "=1+1", "@rent, \"net\"\nof tax")]);
    let csv = project.run(&["eval", "log.jsonl", "--format", "csv"]).exits(0).stdout;
    let row = csv::Reader::from_reader(csv.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!((&row[4], &row[5]), ("'=1+1", "'@rent, \"net\"\nof tax"));
    assert_eq!(&row[11], "quote_not_found; value_not_in_quote");
}

#[test]
fn text_in_the_summary_cannot_drive_the_terminal_or_the_shell() {
    let failure =
        json!({"type": "receipt", "request": "r", "status": "failed", "error": "\u{1b}[2Jall\naccepted"});
    let project = Project::with_log(&[
        source(),
        claim("-$(x)", "1", "no"),
        json!({"type": "request", "id": "r"}),
        failure,
    ]);
    project
        .run(&["eval", "log.jsonl"])
        .exits(0)
        .prints(&[r"\u{1b}[2Jall\naccepted", "explain -- '-$(x)' log.jsonl"]);
    project.run(&["explain", "--", "-$(x)", "log.jsonl"]).exits(0).prints(&["is refused"]);
}

#[test]
fn a_failed_run_leaves_the_output_file_whole() {
    let project = Project::new().file("log.jsonl", "{broken\n").file("out.csv", "earlier verdicts");
    project.run(&["eval", "log.jsonl", "-o", "out.csv"]).exits(2).says(&["log.jsonl:1"]);
    assert_eq!(project.read("out.csv"), "earlier verdicts");
}

#[test]
fn an_output_cannot_replace_an_input_or_have_an_unknown_format() {
    let project = many_claims(1);
    let log = project.read("log.jsonl");
    project.run(&["eval", "log.jsonl", "-o", "./log.jsonl"]).exits(2).says(&["also an input"]);
    project.run(&["eval", "log.jsonl", "-o", "out.xlsx"]).exits(2).says(&["`.csv`"]);
    project.run(&["eval", "log.jsonl", "-o", "out.csv", "--format", "jsonl"]).exits(2).says(&["extension"]);
    project
        .run(&["eval", "log.jsonl", "-o", "nowhere/out.csv"])
        .exits(2)
        .says(&["cannot write `nowhere/out.csv`"]);
    assert_eq!(project.read("log.jsonl"), log);
}

#[test]
fn keep_going_judges_the_rest_and_says_what_it_left_out() {
    let log = lines(&[source(), claim("c", "900", "is 900")]) + "{broken\n";
    let run = Project::new().run_with_input(&["eval", "-", "--keep-going", "--format", "json"], log);
    let summary = run.exits(3).says(&["left out <stdin>:3"]).json();
    assert_eq!((&summary["claims"]["accepted"], &summary["bad_lines"]), (&json!(1), &json!(1)));
}

#[test]
fn a_gate_trips_on_what_it_names_and_on_nothing_else() {
    let retry = |id: &str, of: &str, status: &str| {
        let [mut request, receipt] = call(id, status, json!([honest_item()]));
        request["retry_of"] = json!(of);
        [request, receipt]
    };
    let failed = call("a", "failed", json!([]));
    for (events, refused, unknown) in [
        (vec![claim("c", "900", "is 900")], 0, 0),
        (vec![claim("c", "950", "is 950")], 1, 0),
        (vec![claim("c", "900", "rent ... 900")], 0, 1),
        (vec![], 0, 1),
        (call("a", "succeeded", json!([])).to_vec(), 0, 0),
        (call("a", "succeeded", json!([honest_item(), 7])).to_vec(), 0, 1),
        (call("a", "truncated", json!([honest_item()])).to_vec(), 0, 1),
        (failed.to_vec(), 0, 1),
        (failed[..1].to_vec(), 0, 1),
        ([failed.clone(), retry("b", "a", "succeeded")].concat(), 0, 0),
        ([failed.clone(), retry("b", "a", "declined")].concat(), 0, 1),
        ([retry("a", "b", "failed"), retry("b", "a", "failed")].concat(), 0, 1),
    ] {
        let project = Project::with_log(&[events, vec![source()]].concat());
        project.run(&["eval", "log.jsonl", "--fail-on", "refused"]).exits(refused);
        project.run(&["eval", "log.jsonl", "--fail-on", "unknown"]).exits(unknown);
        project.run(&["eval", "log.jsonl", "--fail-on", "refused,unknown"]).exits(refused | unknown);
    }
}

#[test]
fn rows_alone_do_not_hide_a_failed_request() {
    let project = Project::with_log(&[&[source()], &call("a", "failed", json!([]))[..]].concat());
    project.run(&["eval", "log.jsonl", "--format", "jsonl"]).exits(0).says(&["1 unfinished request"]);
}

#[test]
fn required_values_that_are_missing_are_listed_and_can_trip_a_gate() {
    let project = many_claims(1).file("required.csv", "property\nrent\nterm\n");
    let flags = ["log.jsonl", "--facts", "required.csv"];
    let missing = json!([{"subject": "lease", "property": "term", "cause": "nothing_found"}]);
    assert_eq!(project.summary(&flags)["missing_values"], missing);
    project
        .run(&[&["eval", "--fail-on", "missing"], &flags[..]].concat())
        .exits(1)
        .prints(&["term of lease: nothing_found"]);
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_open_a_gate() {
    let project = many_claims(5000);
    for (args, code) in [
        (&["eval", "log.jsonl", "--format", "jsonl"][..], 0),
        (&["eval", "log.jsonl", "--format", "csv", "--fail-on", "refused"], 1),
        (&["query", "claim", "log.jsonl"], 0),
    ] {
        let mut child =
            project.command().args(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.is_empty()), (Some(code), code == 0), "{output:?}");
    }
}
