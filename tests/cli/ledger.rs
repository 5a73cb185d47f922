//! The ledger and `verify`. Nothing here needs a tool: `answer --ledger` does the writing.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Project, Run, lines, run_in_repository};

/// Four plain lines, and then three chained answers.
fn project() -> Project {
    let claim = |word| json!({"type": "claim", "id": word, "source": "s", "property": "p", "value": word, "quote": word});
    let source = json!({"type": "source", "id": "s", "text": "one two three"});
    let project = Project::with_log(&[source, claim("one"), claim("two"), claim("three")])
        .file("policy.dl", r#"use std.grounded. permits("*", "*"). reviewed("p")."#);
    let asked = project.run(&["ask", "log.jsonl", "--rules", "policy.dl"]).stdout;
    let rows: String =
        asked.lines().skip(1).map(|row| format!("{},approved\n", &row[..row.find(',').unwrap()])).collect();
    project.write("q.csv", format!("id,answer\n{rows}"));
    write(&project).exits(0);
    project
}

fn write(project: &Project) -> Run {
    project.run(&["answer", "q.csv", "log.jsonl", "--by", "ada", "--ledger", "--rules", "policy.dl"])
}

fn verify(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["verify", "log.jsonl", "--rules", "policy.dl"], flags].concat())
}

fn head(project: &Project) -> String {
    let last: Value = serde_json::from_str(project.read("log.jsonl").lines().last().unwrap()).unwrap();
    last["_chain"].as_str().unwrap().to_owned()
}

#[test]
fn the_head_is_the_hash_that_the_manual_describes() {
    let project = project();
    let mut hash = String::new();
    for line in project.read("log.jsonl").lines() {
        let mut event: Value = serde_json::from_str(line).unwrap();
        event.as_object_mut().unwrap().remove("_chain");
        event.sort_all_objects();
        hash = data_encoding::HEXLOWER.encode(&Sha256::digest(format!("{hash}{event}")));
    }
    verify(&project, &[]).exits(0).prints(&["7 events", &format!("head {hash}"), "3 claims: 3 accepted"]);
}

#[test]
fn any_edited_removed_repeated_or_moved_line_is_named() {
    let project = project();
    let sound = project.read("log.jsonl");
    let check = |number: usize, change: &dyn Fn(&mut Vec<String>)| {
        let mut changed: Vec<String> = sound.lines().map(str::to_owned).collect();
        change(&mut changed);
        project.write("log.jsonl", changed.join("\n") + "\n");
        verify(&project, &[]).exits(1).prints(&[&format!("log.jsonl:{number}: ")]);
    };
    for at in 0..7 {
        check(at + 1, &|lines| lines[at].insert_str(1, r#""note": 1, "#));
        check(at + 1, &|lines| lines[at].truncate(20));
        check(at + 2, &|lines| lines.insert(at, lines[at].clone()));
    }
    for at in 0..6 {
        check(at + 1, &|lines| _ = lines.remove(at));
        check(at + 1, &|lines| lines.swap(at, at + 1));
    }
    for at in 4..7 {
        check(at + 1, &|lines| lines[at] = lines[at].replace("_chain", "_chair"));
        check(at + 1, &|lines| lines.insert(at, lines[1].clone()));
    }
}

#[test]
fn a_lost_end_shows_against_an_earlier_head() {
    let project = project();
    let (sound, head) = (project.read("log.jsonl"), head(&project));
    project
        .write("log.jsonl", sound.clone() + &lines(&[json!({"type": "source", "id": "t", "text": "more"})]));
    write(&project).exits(0);
    verify(&project, &["--head", &head[..16]]).exits(0);
    project.write("log.jsonl", sound.trim_end().rsplit_once('\n').unwrap().0);
    verify(&project, &["--head", &head]).exits(1).prints(&["the end was cut off"]);
}

#[test]
fn line_endings_spacing_and_a_byte_order_mark_change_nothing() {
    let project = project();
    let head = head(&project);
    let resaved = project.read("log.jsonl").replace('\n', "\r\n\r\n").replace("\":\"", "\": \"");
    project.write("log.jsonl", format!("\u{feff}{}", resaved.trim_end()));
    verify(&project, &[]).exits(0).prints(&[&head]);
}

#[test]
fn a_line_that_a_person_appends_is_adopted_by_the_next_write() {
    let project = project();
    let added = json!({"type": "claim", "source": "s", "property": "q", "value": "two", "quote": "two"});
    project.write("log.jsonl", format!("{}{added}", project.read("log.jsonl")));
    let before = project.summary(&["log.jsonl"]);
    verify(&project, &[]).exits(1).prints(&["log.jsonl:8: no hash covers 1 event"]);
    write(&project).exits(0);
    verify(&project, &[]).exits(0).prints(&["4 claims"]);
    assert_eq!(project.summary(&["log.jsonl"]), before);
}

#[test]
fn a_write_that_was_cut_anywhere_is_set_aside_and_made_again() {
    let project = project();
    let sound = project.read("log.jsonl");
    let last = sound.trim_end().rfind('\n').unwrap() + 1;
    for end in [last + 1, last + 9, last + 60, sound.len() - 2] {
        project.write("log.jsonl", &sound[..end]);
        verify(&project, &[]).exits(1).prints(&["log.jsonl:7: this line was cut short"]);
        write(&project).exits(0).says(&["log.jsonl:7", "1 new answer"]);
        assert_eq!(project.read("log.jsonl.torn").lines().last(), Some(&sound[last..end]));
        verify(&project, &[]).exits(0).prints(&["7 events", "3 accepted"]);
    }
}

#[test]
fn nothing_is_added_to_what_is_no_sound_ledger() {
    let project = project();
    let edited = project.read("log.jsonl").replacen("one two", "one, two", 1);
    for text in [&edited, "{\n\"type\": \"source\", \"id\": \"s\", \"text\": \"\"\n}\n"] {
        project.write("log.jsonl", text);
        write(&project).exits(2).says(&["log.jsonl:1: "]);
        assert_eq!(project.read("log.jsonl"), text);
    }
}

#[test]
fn saved_verdicts_must_come_out_the_same() {
    let project = project();
    for file in ["v.jsonl", "v.json", "v.csv"] {
        project.run(&["eval", "log.jsonl", "--rules", "policy.dl", "-o", file]).exits(0);
        verify(&project, &["--verdicts", file]).exits(0).prints(&["the verdicts are those of"]);
        project.write(file, project.read(file).replacen("accepted", "refused", 1).replace("two", "four"));
        verify(&project, &["--verdicts", file]).exits(1).prints(&[
            "`one`: its status is `accepted`, but",
            "`two` is missing",
            "`four` is no claim of the ledger",
        ]);
    }
}

#[test]
fn the_ledger_of_a_real_model_replays() {
    let file = |name| format!("fixtures/extract/leases/{name}");
    let (ledger, rules, verdicts) = (file("ledger.jsonl"), file("policy.dl"), file("verdicts.jsonl"));
    run_in_repository(&[
        "verify",
        &ledger,
        "--rules",
        &rules,
        "--verdicts",
        &verdicts,
        "--head",
        "1ee7dba8eaf42915",
    ])
    .exits(0)
    .prints(&["5 claims: 1 accepted, 3 refused, 1 unknown"]);
    let asked = run_in_repository(&["ask", &ledger, "--rules", &rules]).exits(0).says(&["2 open questions"]);
    asked.prints(&[
        "“Friday” as the notice_period of memo.txt",
        "The last attempt to extract from garage.txt",
    ]);
}
