//! A result may replace an earlier result, but never somebody's work.

use std::fs;

use serde_json::json;

use crate::support::{Project, lines, repository};

/// One accepted claim and one open question, about a source in a file.
fn project() -> Project {
    let claim = |property| json!({"type": "claim", "id": property, "source": "cv", "property": property, "value": "Bern", "quote": "in Bern"});
    Project::with_log(&[
        json!({"type": "source", "id": "cv", "path": "cv.csv"}),
        claim("city"),
        claim("school"),
    ])
    .file("cv.csv", "Ada lives in Bern.")
    .file("reviewed.csv", "property\nschool\n")
    .file("groundrules.toml", "facts = ['reviewed.csv']")
}

fn fill(project: &Project, sheet: &str, column: &str, answer: &str) {
    let mut rows =
        Vec::from_iter(csv::Reader::from_path(project.path(sheet)).unwrap().into_records().flatten());
    let header = csv::Reader::from_path(project.path(sheet)).unwrap().headers().unwrap().clone();
    rows[0] =
        header.iter().zip(&rows[0]).map(|(name, cell)| if name == column { answer } else { cell }).collect();
    let mut writer = csv::Writer::from_path(project.path(sheet)).unwrap();
    [header].iter().chain(&rows).for_each(|row| writer.write_record(row).unwrap());
}

const WRITERS: [&[&str]; 6] = [
    &["eval", "log.jsonl", "-o"],
    &["eval", "log.jsonl", "--records"],
    &["ask", "log.jsonl", "-o"],
    &["sample", "log.jsonl", "--size", "1", "-o"],
    &["report", "log.jsonl", "-o"],
    &["import", "log.jsonl", "-o"],
];

#[track_caller]
fn no_command_replaces(project: &Project, file: &str, cause: &str) {
    let before = fs::read(project.path(file)).unwrap();
    for writer in WRITERS {
        project.run(&[writer, &[file]].concat()).exits(2).says(&[file, cause]);
        assert_eq!(fs::read(project.path(file)).unwrap(), before, "{writer:?}");
    }
}

#[test]
fn an_earlier_result_is_replaced() {
    let project = project();
    for writer in WRITERS.iter().flat_map(|writer| [writer; 2]) {
        project.run(&[writer, &["out.csv"][..]].concat()).exits(0);
    }
}

#[test]
fn what_the_run_reads_stays_whatever_it_is_called() {
    let project = project();
    fs::hard_link(project.path("log.jsonl"), project.path("link.jsonl")).unwrap();
    for file in ["log.jsonl", "link.jsonl", "./cv.csv"] {
        no_command_replaces(&project, file, "is also an input");
    }
    project.run(&["eval", "log.jsonl", "-o", "reviewed.csv"]).exits(2).says(&["is also an input"]);
}

#[test]
fn a_document_rules_and_another_log_stay() {
    let project = project().file("lease.csv", fs::read(repository("fixtures/documents/lease.docx")).unwrap());
    no_command_replaces(&project, "lease.csv", "is a document");
    project.run(&["import", "log.jsonl", "-o", "groundrules.toml"]).exits(2).says(&["rules or settings"]);
    project.write("other.jsonl", project.read("log.jsonl"));
    project.run(&["eval", "log.jsonl", "-o", "other.jsonl"]).exits(2).says(&["is a log"]);
    project.run(&["import", "log.jsonl", "-o", "other.jsonl"]).exits(0);
}

#[test]
fn answers_stay_until_the_logs_have_them() {
    let project = project();
    project.run(&["ask", "log.jsonl", "-o", "questions.csv"]).exits(0);
    project.run(&["sample", "log.jsonl", "--size", "1", "-o", "sample.csv"]).exits(0);
    fill(&project, "questions.csv", "answer", "Approved");
    fill(&project, "sample.csv", "correct", "yes");
    project.write("semicolons.csv", project.read("sample.csv").replace(',', ";"));
    for sheet in ["questions.csv", "sample.csv", "semicolons.csv"] {
        no_command_replaces(&project, sheet, "has 1 answer that the logs lack");
    }
    project
        .run(&["answer", "questions.csv", "log.jsonl", "--by", "ada", "--ledger", "answers.jsonl"])
        .exits(0);
    no_command_replaces(&project, "answers.jsonl", "is a ledger");

    let ask_again = ["ask", "log.jsonl", "answers.jsonl", "-o", "questions.csv"];
    fill(&project, "questions.csv", "answer", "rejected");
    project.run(&ask_again).exits(2);
    fill(&project, "questions.csv", "answer", "approved");
    project.run(&ask_again).exits(0);
}

#[test]
fn a_log_with_answers_is_replaced_only_by_one_that_has_them() {
    let answer = json!({"type": "answer", "question": "q", "key": {"a": "b"}, "answer": "yes", "by": "ada"});
    let project = project().file("answers.jsonl", lines(&[answer]));
    for _ in 0..2 {
        project.run(&["import", "log.jsonl", "answers.jsonl", "-o", "all.jsonl.gz"]).exits(0);
    }
    project.run(&["import", "log.jsonl", "-o", "all.jsonl.gz"]).exits(2).says(&["may hold answers"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_no_draft() {
    let claim = |id: usize| json!({"type": "claim", "id": id, "property": "p", "value": "v".repeat(2000)});
    let project = Project::with_log(&Vec::from_iter((0..20_000).map(claim)));
    let names = || Vec::from_iter(fs::read_dir(project.path("")).unwrap().map(|it| it.unwrap().file_name()));
    let mut child = project.command().args(["eval", "log.jsonl", "-o", "out.csv"]).spawn().unwrap();
    while names().len() == 1 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    project.in_shell(&format!("kill -INT {}", child.id())).status().unwrap();
    child.wait().unwrap();
    assert!(names().iter().all(|name| name == "log.jsonl" || name == "out.csv"), "{:?}", names());
}
