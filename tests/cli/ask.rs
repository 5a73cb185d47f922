//! `ask` and `answer`, and the trip through a spreadsheet between them.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const POLICY: &str = r#"use std.grounded. permits("*", "*"). reviewed("code"). reviewed("city")."#;

fn claim(id: &str, property: &str, value: &str, quote: &str) -> Value {
    json!({"type": "claim", "id": id, "source": "s", "subject": "007", "property": property, "value": value, "quote": quote})
}

/// Three questions, of which the one about Zürich settles two claims.
fn project() -> Project {
    Project::with_log(&[
        json!({"type": "source", "id": "s", "revision": "2024-03-04", "text": "Her code is 007,\nonce =1+2. She lives in Zürich."}),
        claim("a", "code", "007", "code is 007"),
        claim("b", "code", "=1+2", "=1+2"),
        claim("c", "city", "Zürich", "in Zürich"),
        claim("d", "city", "Zürich", "in Zürich"),
    ])
    .file("policy.dl", POLICY)
}

fn run(project: &Project, args: &[&str]) -> Run {
    project.run(&[args, &["--rules", "policy.dl"]].concat())
}

fn table(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// The header, and the rows with these answers.
fn filled(project: &Project, answers: &[&str]) -> Vec<Vec<String>> {
    let mut rows = table(&run(project, &["ask", "log.jsonl"]).exits(0).stdout);
    rows[1..].iter_mut().zip(answers).for_each(|(row, answer)| row[4] = (*answer).to_owned());
    rows
}

fn saved(rows: &[Vec<String>], delimiter: u8) -> String {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn answer(project: &Project, sheet: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    project.write("q.csv", sheet);
    run(project, &[&["answer", "q.csv", "log.jsonl", "--by", "ada"], flags].concat())
}

fn statuses(project: &Project, logs: &[&str]) -> String {
    let verdicts = project.verdicts(&[logs, &["--rules", "policy.dl"]].concat());
    verdicts.values().map(|verdict| verdict["status"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_question_is_a_row_and_those_that_settle_most_come_first() {
    let rows = filled(&project(), &[]);
    assert_eq!(
        rows[0].join(" "),
        "id question passage allowed answer reason settles claims name key cause correction corrected_quote document page holds"
    );
    assert_eq!(
        rows[1][1..9],
        [
            "Do you approve “Zürich” as the city of 007, given the quote “in Zürich”?",
            "Her code is 007, once =1+2. She lives «in Zürich».",
            "approved | rejected",
            "",
            "",
            "2",
            "c; d",
            "review"
        ]
    );
    assert_eq!(serde_json::from_str::<Value>(&rows[1][9]).unwrap()["revision"], "2024-03-04");
    assert_eq!(rows[1..].iter().map(|row| &*row[7]).collect::<Vec<_>>(), ["c; d", "a", "b"]);
    assert!(rows[1..].iter().all(|row| row[0].starts_with("q_")));
}

#[test]
fn the_summary_suggests_a_review_only_where_an_answer_helps() {
    run(&project(), &["eval", "log.jsonl"]).prints(&["groundrules serve log.jsonl --rules policy.dl"]);
    let without_source = Project::with_log(&[claim("a", "code", "007", "code is 007")]);
    assert!(!without_source.run(&["eval", "log.jsonl"]).stdout.contains("groundrules serve"));
    let asked =
        without_source.run(&["ask", "log.jsonl"]).exits(0).says(&["no answer settles 1 unknown claim"]);
    assert_eq!(asked.stdout.lines().count(), 1);
}

#[test]
fn the_words_come_from_the_rules_and_never_start_a_formula() {
    let rules = r#"
        question spelt(value: text) -> "yes" | "no" asks "{value}: is it spelt so?".
        // Has legal seen it?
        question legal(claim: text) -> "yes" | "no".
        question signed_off(claim: text) -> "yes" | "no".
        accept("b") :- claim{id: "b", value: V}, spelt(V, "yes").
        accept("a") :- legal("a", "yes").
        accept("c") :- signed_off("c", "yes").
    "#;
    let rows = filled(&project().file("policy.dl", rules), &[]);
    let words: Vec<&str> = rows[1..].iter().map(|row| &*row[1]).collect();
    assert_eq!(words, ["Has legal seen it? (claim: a)", "'=1+2: is it spelt so?", "signed off? (claim: c)"]);
    let misspelt = project().file("policy.dl", rules.replace("{value}:", "{valeu}:"));
    run(&misspelt, &["ask", "log.jsonl"]).exits(2).says(&["`asks` names `{valeu}`", "policy.dl:2"]);
}

#[test]
fn printed_answers_are_dated_events_that_settle_their_claims() {
    let project = project();
    let mut rows = filled(&project, &["approved", "rejected"]);
    rows[2][5] = "an old code".into();
    let printed =
        answer(&project, saved(&rows, b','), &[]).exits(0).says(&["2 new answers, 1 row left empty"]);
    let rejection = printed.json_lines().into_iter().find(|event| event["answer"] == "rejected").unwrap();
    assert_eq!(
        [&rejection["by"], &rejection["reason"], &rejection["key"]["value"]],
        ["ada", "an old code", "007"]
    );
    rejection["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    project.write("answers.jsonl", printed.stdout);
    assert_eq!(statuses(&project, &["log.jsonl", "answers.jsonl"]), "refused unknown accepted accepted");
}

#[test]
fn answers_survive_whatever_a_spreadsheet_does() {
    let mut rows = filled(&project(), &[" Approved", "REJECTED "]);
    rows[1..].reverse();
    for row in &mut rows {
        row[0] = row[0].to_uppercase();
        row[1..4].iter_mut().for_each(|cell| *cell = cell.replace("007", "7"));
        row[9] = row[9].replace("2024-03-04", "3/4/24");
        row.rotate_left(2);
    }
    let text = saved(&rows, b';');
    let utf16 =
        format!("\u{feff}{}", saved(&rows, b'\t')).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheets: [Vec<u8>; 5] = [
        saved(&rows, b',').into(),
        format!("\u{feff}{text}").into(),
        format!("sep=;\r\n{text};;;\r\n{text}").into(),
        encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        utf16,
    ];
    for sheet in sheets {
        let project = project();
        answer(&project, sheet, &["--ledger"]).exits(0).says(&["2 new answers"]);
        assert_eq!(statuses(&project, &["log.jsonl"]), "refused unknown accepted accepted");
    }
}

#[test]
fn a_bad_row_is_named_and_nothing_is_recorded() {
    let project = project();
    let mut rows = filled(&project, &["approved", "maybe", "approved"]);
    rows[3][0] = "q_0123".into();
    rows.push(rows[1].clone());
    rows[4][4] = "rejected".into();
    let before = project.read("log.jsonl");
    for flags in [&["--ledger"][..], &[]] {
        let refused = answer(&project, saved(&rows, b','), flags).exits(2).says(&[
            "q.csv:3: `maybe` is not one of `approved`, `rejected`",
            "q.csv:4: no question has the id `q_0123`",
            "q.csv:5: line 2 answers `approved` to the same question",
        ]);
        assert_eq!((refused.stdout.as_str(), project.read("log.jsonl")), ("", before.clone()));
    }
    answer(&project, b"PK\x03\x04", &[]).exits(2).says(&["save it as CSV"]);
    answer(&project, "question,answer\nx,approved\n", &[]).exits(2).says(&["the header lacks `id`"]);
}

#[test]
fn a_sheet_can_be_filled_in_over_days_and_corrected() {
    let project = project();
    let mut rows = filled(&project, &["approved"]);
    answer(&project, saved(&rows, b','), &["--ledger"]).exits(0);
    rows[2][4] = "approved".into();
    answer(&project, saved(&rows, b','), &["--ledger"]).says(&["1 new answer, 1 already on record"]);
    rows[1][4] = "rejected".into();
    answer(&project, saved(&rows, b','), &["--ledger"]).exits(0);
    assert_eq!(statuses(&project, &["log.jsonl"]), "accepted unknown refused refused");
    run(&project, &["verify", "log.jsonl"]).exits(0).prints(&["8 events"]);
}

#[test]
fn a_question_that_has_closed_meanwhile_can_still_be_answered() {
    let project = project();
    let sheet = saved(&filled(&project, &["rejected"]), b',');
    project.write("policy.dl", r#"use std.grounded. permits("*", "*")."#);
    answer(&project, sheet, &["--ledger", "answers.jsonl"]).exits(0);
    assert_eq!(statuses(&project, &["log.jsonl", "answers.jsonl"]), "accepted accepted refused refused");
}

#[test]
fn ask_does_not_overwrite_answers_that_are_not_on_record() {
    let project = project();
    let sheet = saved(&filled(&project, &["approved"]), b',');
    project.write("q.csv", &sheet);
    run(&project, &["ask", "log.jsonl", "-o", "q.csv"]).exits(2).says(&["has 1 answer that the logs lack"]);
    answer(&project, project.read("q.csv"), &["--ledger"]).exits(0).says(&["1 new answer"]);
    run(&project, &["ask", "log.jsonl", "-o", "q.csv"]).exits(0).says(&["2 open questions"]);
    assert!(project.read("q.csv").starts_with("\u{feff}id,"));
}

#[test]
fn a_key_answers_skips_goes_back_or_quits() {
    let project = project();
    let args = ["ask", "log.jsonl", "--interactive", "--by", "ada", "--ledger", "--rules", "policy.dl"];
    project.run_with_input(&args, "r\nb\na\ns\napproved\nq\n").exits(0).says(&[
        "1 of 3: review",
        "She lives «in Zürich».",
        "[a] approved  [r] rejected  [c] correct  [s] skip",
        "1 answer recorded, 2 open questions left",
    ]);
    assert_eq!(statuses(&project, &["log.jsonl"]), "unknown unknown accepted accepted");
    run(&project, &["ask", "log.jsonl", "--interactive"]).exits(2).says(&["--by"]);
}

#[test]
fn an_answer_in_the_terminal_can_open_the_next_question() {
    let project = project().file("policy.dl", r#"use std.grounded. permits("*", "*"). judged("city")."#);
    let args = ["ask", "log.jsonl", "-i", "--by", "ada", "--rules", "policy.dl"];
    let events = project.run_with_input(&args, "u\na\n").exits(0).json_lines();
    let said: Vec<_> = events.iter().map(|event| [&event["question"], &event["answer"]]).collect();
    assert_eq!(said, [["judgment", "unclear"], ["review", "approved"]]);
}

#[test]
fn a_header_that_was_sorted_among_the_rows_loses_no_answer() {
    let project = project();
    let mut rows = filled(&project, &["approved", "rejected", "approved"]);
    rows.swap(0, 2);
    answer(&project, saved(&rows, b','), &[]).exits(2).says(&["q.csv:1", "above the header"]);
    run(&project, &["ask", "log.jsonl", "-o", "q.csv"]).exits(2).says(&["may hold answers"]);
    run(&project, &["ask", "log.jsonl", "-o", "policy.dl"]).exits(2).says(&["is also an input"]);
}

#[test]
fn a_line_break_in_a_value_shows_in_its_question() {
    let project = project();
    let log = project.read("log.jsonl") + &claim("e", "code", "007,\nonce", "007, once").to_string();
    project.write("log.jsonl", log);
    assert!(filled(&project, &[]).iter().any(|row| row[1].contains("“007, ⏎ once”")));
}

#[test]
fn the_hint_keeps_plain_rows_whole_and_the_answers_of_every_round() {
    let rows = ["code", "city"]
        .map(|name| json!({"property": name, "value": "x", "quote": "x", "source_text": "x y"}));
    let rows = format!("\n{}", crate::support::lines(&rows));
    let project = Project::new().file("rows.jsonl", &rows).file("policy.dl", POLICY);
    let follow_hint = |logs: &[&str]| {
        let asked = run(&project, &[&["ask", "-o", "q.csv"], logs].concat()).exits(0);
        project.write("q.csv", project.read("q.csv").replacen("rejected,,", "rejected,rejected,", 1));
        run(&project, &["answer", "q.csv", "rows.jsonl", "--by", "ada", "--ledger"])
            .exits(2)
            .says(&["plain rows"]);
        let (_, hint) = asked.stderr.split_once("and then: groundrules ").unwrap();
        project.run(&Vec::from_iter(hint.split_whitespace())).exits(0)
    };
    follow_hint(&["rows.jsonl"]);
    follow_hint(&["rows.jsonl", "--answers", "answers.jsonl"]);
    assert_eq!(project.read("rows.jsonl"), rows);
    run(&project, &["eval", "rows.jsonl", "answers.jsonl"]).prints(&["2 rejected_in_review"]);
}

#[test]
fn a_sheet_is_not_written_under_the_name_of_a_workbook() {
    run(&project(), &["ask", "log.jsonl", "-o", "q.xlsx"]).exits(2).says(&["should end in `.csv`"]);
}
