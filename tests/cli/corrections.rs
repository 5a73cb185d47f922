//! A person's corrections, from the sheet to the audit.

use serde_json::{Value, json};

use crate::support::{Project, Run, lines, repository};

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
    assert_eq!(outline(&project), ["model 900 unknown"]);
}

/// The README's invoice, with these records of it.
pub fn invoice(records: &[Value]) -> Project {
    let pdf = std::fs::read(repository("fixtures/invoice/invoice.pdf")).unwrap();
    Project::new().file("invoice.pdf", pdf).file("records.jsonl", lines(records))
}

pub const INVOICE: [&str; 3] = ["records.jsonl", "--against", "invoice.pdf"];

/// Each claim's id, and that of its review, by its path.
pub fn reviews(project: &Project, path: &str) -> Vec<[String; 2]> {
    project.run(&[&["report", "-o", "page.html"], &INVOICE[..]].concat()).exits(0);
    let html = project.read("page.html");
    let data: Value =
        html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0.parse().unwrap();
    let text = |number: &Value| data["texts"][number.as_u64().unwrap() as usize].as_str().unwrap().to_owned();
    let claims = data["claims"].as_array().unwrap().iter().filter(|claim| text(&claim["path"]) == path);
    claims.map(|claim| [text(&claim["cells"][0]), claim["review"].as_str().unwrap().to_owned()]).collect()
}

/// What `eval` prints with these flags, and the rows of `--records`.
pub fn records(project: &Project, flags: &[&str]) -> (Run, Vec<Value>) {
    let run = project.run(&[&["eval", "--records", "out.jsonl"], &INVOICE[..], flags].concat()).exits(0);
    (run, project.read("out.jsonl").lines().map(|line| line.parse().unwrap()).collect())
}

fn corrected(project: &Project, corrections: &[(&str, &str)], flags: &[&str]) -> (Run, Value) {
    let rows = corrections
        .iter()
        .map(|(path, value)| format!("{},,\"{value}\",ada\n", reviews(project, path)[0][1]));
    project.write("sheet.csv", format!("id,answer,correction,reviewer\n{}", String::from_iter(rows)));
    let (run, mut rows) = records(project, &[&["--answers", "sheet.csv"], flags].concat());
    (run, rows.remove(0))
}

fn readme_record() -> Value {
    std::fs::read_to_string(repository("fixtures/invoice/invoice.json")).unwrap().parse().unwrap()
}

#[test]
fn a_correction_to_another_fields_value_waits_for_an_appeal() {
    let project = invoice(&[json!({"total": 496.8})]);
    let (run, row) = corrected(&project, &[("/total", "34.80")], &[]);
    run.says(&["the correction `34.80`", "is unknown: other_field"]).prints(&["'Total due' has 469.80"]);
    assert_eq!((&row["record"], &row["unknown"]), (&json!({"total": null}), &json!(["/total"])));

    let asked = project.run(&[&["ask", "--answers", "sheet.csv"], &INVOICE[..]].concat()).exits(0).stdout;
    let appeal = &asked.lines().nth(1).unwrap()[..26];
    project.write("sheet.csv", project.read("sheet.csv") + &format!("{appeal},upheld,,bo\n"));
    let row = &records(&project, &["--answers", "sheet.csv"]).1[0];
    assert_eq!((&row["record"]["total"], &row["upheld"]), (&json!(34.8), &json!(["/total by bo"])));
}

#[test]
fn a_correction_counts_in_a_sum_and_keeps_its_leafs_type() {
    let project = invoice(&[readme_record()]).file("adds_up.csv", "parts,total\nlines.amount,subtotal\n");
    assert_eq!(records(&project, &["--facts", "adds_up.csv"]).1[0]["unknown"], json!(["/subtotal"]));
    let corrections = [("/lines/3/amount", "$18.00"), ("/due", "2 April 2026")];
    let (run, row) = corrected(&project, &corrections, &["--facts", "adds_up.csv"]);
    assert_eq!([&row["refused"], &row["unknown"], &row["feedback"]], [&json!([]), &json!([]), &json!("")]);
    assert_eq!(
        [&row["record"]["lines"][3]["amount"], &row["record"]["due"]],
        [&json!(18), &json!("2026-04-02")]
    );
    assert!(!run.stdout.contains("99.00"), "{}", run.stdout);
    run.prints(&["1 record\n", "/lines/3/amount = 18, corrected by ada, is accepted"]);
    let explain = [&["explain", "/due", "--answers", "sheet.csv"], &INVOICE[..]].concat();
    project.run(&explain).exits(0).prints(&["is accepted", "2026-04-02"]);
}

#[test]
fn what_was_copied_from_a_document_is_read_as_that_writes_it() {
    let text = "Datum: 03.04.2026\nMenge: 55.725\nSumme: 1.234,56 €\nFrist: 28.04.2026";
    let project =
        invoice(&[json!({"datum": "2001-01-01", "menge": 1, "summe": 2})]).file("invoice.txt", text);
    let answers = [("/datum", "03.04.2026"), ("/menge", "55.725"), ("/summe", "1.234,56 €")];
    let policy = groundrules::Policy::standard().unwrap();
    let options = groundrules::Options::default().against(project.path("invoice.txt"));
    let before =
        policy.evaluate(&[groundrules::Input::path(project.path("records.jsonl"))], &options).unwrap();
    let answer = |(path, value)| groundrules::review::Answer::new("", "").about(path).corrected_to(value, "");
    let mut reviewer = groundrules::review::Reviewer::named("ada").unwrap();
    let after = before.with_recorded(&reviewer.record(&before, &answers.map(answer)).unwrap()).unwrap();
    assert_eq!(
        after.records().next().unwrap().record,
        r#"{"datum":"2026-04-03","menge":55725,"summe":1234.56}"#
    );
    let refusal = reviewer.record(&before, &[answer(("/menge", "5 or 6"))]).unwrap_err().to_string();
    assert!(refusal.contains("/menge: `5 or 6` is in the place of a number"), "{refusal}");
}

#[test]
fn a_correction_lands_in_the_record_that_it_names_or_else_in_all_that_were_asked_about() {
    let saw = json!({"item": "Pruning saw", "quantity": 2});
    let project = invoice(&[saw, json!({"item": "Grafting tape", "quantity": 2})]);
    let before = records(&project, &[]).1;
    let tape = before.iter().position(|row| row["record"]["item"] == "Grafting tape").unwrap();
    let [claim, review] = &reviews(&project, "/quantity")[tape];
    project.write("sheet.csv", format!("id,answer,correction,claim\n{review},,5,{claim}\n"));
    let after = records(&project, &["--answers", "sheet.csv"]).1;
    assert_eq!((&after[tape]["record"]["quantity"], &after[1 - tape]), (&json!(5), &before[1 - tape]));

    project.write("sheet.csv", format!("id,answer,correction\n{review},,5\n"));
    assert!(
        records(&project, &["--answers", "sheet.csv"])
            .1
            .iter()
            .all(|row| row["corrected"] == json!(["/quantity"]))
    );
}

#[test]
fn a_ledger_of_answers_goes_with_any_input_and_keeps_each_reviewers_name() {
    let (project, ledger) =
        (invoice(&[json!({"total": 496.8, "tax": 34.8})]), ["--answers", "answers.jsonl"]);
    records(&project, &ledger).0.says(&["there is no `answers.jsonl` yet"]);
    let [total, tax] = ["/total", "/tax"].map(|path| reviews(&project, path)[0][1].clone());
    project.write(
        "sheet.csv",
        format!("id,answer,correction,reviewer\n{total},,469.80,ada\n{tax},rejected,,bo\n"),
    );
    project
        .run(&[&["answer", "sheet.csv"], &INVOICE[..], &ledger].concat())
        .exits(0)
        .says(&["3 new answers"]);
    assert_eq!(records(&project, &ledger).1[0]["record"], json!({"total": 469.8, "tax": null}));
    assert_eq!(["\"ada\"", "\"bo\""].map(|name| project.read("answers.jsonl").matches(name).count()), [3, 1]);

    let into_records = [&["answer", "sheet.csv", "--answers", "records.jsonl"], &INVOICE[..]].concat();
    project.run(&into_records).exits(2).says(&["give answers a file of their own"]);
    project.run(&[&["eval", "--answers", "gone.csv"], &INVOICE[..]].concat()).exits(2);
    project
        .run(&[&["import", "--answers", "sheet.csv"], &INVOICE[..]].concat())
        .exits(2)
        .says(&["is a sheet"]);
}

#[test]
fn corrections_that_spell_one_value_differently_agree() {
    let project = Project::new().file("r.json", r#"{"total": 1}"#).file("d.txt", "Tax\t2.00\nTotal\t18.00");
    let run = |line: &str| project.run(&Vec::from_iter(line.split(' '))).exits(0);
    let batch = "r.json --against d.txt --answers said.jsonl";
    let verdict = run("eval r.json --against d.txt --format jsonl").json_lines().remove(0);
    let correction = |(by, value): (&str, &str)| {
        let mut claim = json!({"type": "claim", "id": by, "origin": "person", "by": by, "value": value});
        for key in ["subject", "property", "source", "revision"] {
            claim[key] = verdict[key].clone();
        }
        (claim["quote"], claim["corrects"]) = (json!("Total 18.00"), verdict["claim"].clone());
        claim
    };
    project.write("said.jsonl", lines(&[("ada", "18"), ("bo", "18.00")].map(correction)));
    run(&format!("eval {batch} --records out.jsonl")).prints(&["2 accepted"]);
    let row: Value = project.read("out.jsonl").parse().unwrap();
    assert_eq!(row["record"], json!({"total": 18}));
}

#[test]
fn the_terminal_takes_a_correction() {
    let project = invoice(&[json!({"tax": 34.8})]).file("reviewed.csv", "property\ntax\n");
    let flags = ["--facts", "reviewed.csv", "--answers", "answers.jsonl"];
    let ask = [&["ask", "-i", "--by", "ada"], &INVOICE[..], &flags].concat();
    project
        .run_with_input(&ask, "c\nmuch\nc\n$34.80\n")
        .exits(0)
        .says(&["[c] correct", "in the place of a number"]);
    assert_eq!(records(&project, &flags).1[0]["corrected"], json!(["/tax"]));
}
