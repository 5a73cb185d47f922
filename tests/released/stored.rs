//! The command, on the files under `fixtures/released/v1`.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::{Project, Run, repository};
use crate::{assert_keeps, json_lines};

/// Each folder that has verdicts, and what they were derived from.
const JUDGED: [(&str, &str); 7] = [
    ("log", "log.jsonl answers.jsonl --facts tables"),
    ("batch", "imported.jsonl"),
    ("batch", "imported.jsonl.zst"),
    ("ledger", "ledger.jsonl"),
    ("extract", "ledger.jsonl"),
    ("gate", "ledger.jsonl"),
    ("names", "log.jsonl --facts tables"),
];

/// The name and the bytes of each file under a folder, sorted.
fn files(folder: &str) -> Vec<(String, Vec<u8>)> {
    let root = repository("fixtures/released/v1").join(folder);
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let name =
        |file: &std::path::Path| file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(&file), fs::read(&file).unwrap())).collect()
}

fn copy_of(folder: &str) -> Project {
    files(folder).into_iter().fold(Project::new(), |copy, (name, bytes)| copy.file(&name, bytes))
}

/// Runs a command line under the folder's policy. It must succeed.
#[track_caller]
fn run(copy: &Project, line: &str) -> Run {
    copy.run(&line.split(' ').chain(["--rules", "policy.dl"]).collect::<Vec<_>>()).exits(0)
}

fn table(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_files_are_those_that_the_release_wrote() {
    let digest = files("")
        .iter()
        .fold(Sha256::new(), |digest, (name, bytes)| digest.chain_update(name).chain_update(bytes));
    let digest: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        digest, "f8200f1996b2da7309468889863ea7da6347b4c28b03c20b4bf7ca6bd7d3af80",
        "see fixtures/released/README.md"
    );
}

#[test]
fn every_log_gives_the_same_verdicts() {
    for (folder, logs) in JUDGED {
        let copy = copy_of(folder);
        let now = run(&copy, &format!("eval {logs} --format jsonl"));
        assert_keeps(&json_lines(&now.stdout), &json_lines(&copy.read("verdicts.jsonl")));
    }
}

#[test]
fn every_log_gives_the_same_summary() {
    for (folder, logs) in JUDGED {
        let copy = copy_of(folder);
        let now = run(&copy, &format!("eval {logs} --format json")).json();
        let mut then: Value = serde_json::from_str(&copy.read("summary.json")).unwrap();
        // It covers the text of the packs too.
        then["rules_sha256"] = now["rules_sha256"].as_str().unwrap().into();
        assert_keeps(&now, &then);
        assert_eq!(now["requests"], then["requests"], "{folder}");
    }
}

#[test]
fn a_table_of_verdicts_gains_only_trailing_columns() {
    for (folder, logs) in JUDGED {
        let copy = copy_of(folder);
        run(&copy, &format!("eval {logs} -o now.csv"));
        let (mut now, then) = (table(&copy.read("now.csv"), b','), table(&copy.read("verdicts.csv"), b','));
        now.iter_mut().for_each(|row| row.truncate(then[0].len()));
        assert_eq!(now, then, "{folder}");
    }
}

#[test]
fn diff_finds_no_change_from_stored_verdicts() {
    let copy = copy_of("log");
    run(&copy, "eval log.jsonl answers.jsonl --facts tables -o now.jsonl");
    for then in ["verdicts.jsonl", "verdicts.json", "verdicts.csv"] {
        copy.run(&["diff", then, "now.jsonl", "--fail-on", "changed"]).exits(0);
    }
}

#[test]
fn a_mapping_reads_its_batch_as_before() {
    let copy = copy_of("batch");
    let then = json_lines(&copy.read("verdicts.jsonl"));
    let now = run(&copy, "eval requests.jsonl results.jsonl --map map.toml --format jsonl");
    assert_keeps(&json_lines(&now.stdout), &then);

    copy.run(&["import", "requests.jsonl", "results.jsonl", "--map", "map.toml", "-o", "now.jsonl"]).exits(0);
    assert_keeps(&json_lines(&run(&copy, "eval now.jsonl --format jsonl").stdout), &then);
}

#[test]
fn every_ledger_verifies_with_its_head_and_its_verdicts() {
    for copy in ["ledger", "extract", "gate"].map(copy_of) {
        let events = json_lines(&copy.read("ledger.jsonl"));
        let head = events.as_array().unwrap().last().unwrap()["_chain"].as_str().unwrap();
        for verdicts in ["verdicts.jsonl", "verdicts.csv"] {
            run(&copy, &format!("verify ledger.jsonl --head {head} --verdicts {verdicts}")).prints(&[head]);
        }
    }
}

#[cfg(feature = "tools")]
#[test]
fn run_repeats_no_call_and_finds_no_source_changed() {
    for folder in ["ledger", "extract"] {
        let copy = copy_of(folder);
        let sources =
            files(folder).into_iter().map(|(name, _)| name).filter(|name| name.starts_with("sources/"));
        let line = format!("run ledger.jsonl --add {}", sources.collect::<Vec<_>>().join(" "));
        assert_eq!(run(&copy, &format!("{line} --dry-run")).stdout, "", "{folder}");

        let before = copy.read("ledger.jsonl");
        run(&copy, &line);
        assert_eq!(copy.read("ledger.jsonl"), before, "{folder}");
    }
}

#[cfg(feature = "tools")]
#[test]
fn a_first_call_has_the_id_that_it_had() {
    for folder in ["ledger", "extract"] {
        let copy = copy_of(folder);
        let ledger = copy.read("ledger.jsonl");
        copy.write(
            "sources.jsonl",
            ledger
                .split_inclusive('\n')
                .take_while(|line| line.starts_with(r#"{"type":"source""#))
                .collect::<String>(),
        );
        let pending = run(&copy, "run sources.jsonl --dry-run").json_lines();
        assert_eq!(pending.len(), copy.read("sources.jsonl").lines().count(), "{folder}");
        for request in pending {
            assert!(ledger.contains(&format!(r#""id":{}"#, request["id"])), "{request}");
        }
    }
}

#[test]
fn a_filled_sheet_gives_the_same_answers() {
    let copy = copy_of("log");
    let now = json_lines(&run(&copy, "answer sheet.csv log.jsonl --facts tables --by reviewer").stdout);
    let mut then = json_lines(&copy.read("answers.jsonl"));
    then.as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|answer| _ = answer.as_object_mut().unwrap().remove("at"));
    assert_keeps(&now, &then);
}

#[test]
fn a_ledger_takes_a_further_answer() {
    let copy = copy_of("ledger");
    let before = copy.read("ledger.jsonl");
    let questions = table(&run(&copy, "ask ledger.jsonl").stdout, b',');
    let answers: String = questions[1..].iter().map(|question| format!("{},yes\n", question[0])).collect();
    copy.write("sheet.csv", format!("id,answer\n{answers}"));
    run(&copy, "answer sheet.csv ledger.jsonl --by reviewer --ledger");

    assert!(copy.read("ledger.jsonl").starts_with(&before));
    run(&copy, "verify ledger.jsonl");
    assert_eq!(run(&copy, "eval ledger.jsonl --format json").json()["claims"]["unknown"], 0);
}

#[test]
fn a_policy_keeps_its_own_names() {
    let copy = copy_of("names");
    assert_eq!(run(&copy, "query page log.jsonl --facts tables").stdout, copy.read("page.tsv"));
    let aliases = table(&run(&copy, "query alias --facts tables").stdout, b'\t');
    assert_eq!(aliases[..2], [["nickname", "vessel"], ["auk", "Alke"]]);
}

#[test]
fn a_suite_passes_with_its_snapshot() {
    copy_of("suite").run(&["test", "."]).exits(0).prints(&["8 passed"]);
}
