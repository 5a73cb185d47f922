//! The command, on the files under `fixtures/released`.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::{Project, Run, repository};
use crate::{assert_keeps, json_lines};

/// Each folder that has verdicts, and what they were derived from.
const JUDGED: [(&str, &str); 9] = [
    ("v1/log", "log.jsonl answers.jsonl --facts tables"),
    ("v1/batch", "imported.jsonl"),
    ("v1/batch", "imported.jsonl.zst"),
    ("v1/ledger", "ledger.jsonl"),
    ("v1/extract", "ledger.jsonl"),
    ("v1/gate", "ledger.jsonl"),
    ("v1/names", "log.jsonl --facts tables"),
    ("v2/records", "imported.jsonl answers.jsonl"),
    ("v2/ledger", "ledger.jsonl"),
];

/// The name and the bytes of each file under a folder, sorted.
fn files(folder: &str) -> Vec<(String, Vec<u8>)> {
    let root = repository("fixtures/released").join(folder);
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let name =
        |file: &std::path::Path| file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(&file), fs::read(&file).unwrap())).collect()
}

fn copy_of(folder: &str) -> Project {
    files(folder).into_iter().fold(Project::new(), |copy, (name, bytes)| copy.file(&name, bytes))
}

/// Runs a command line under the folder's policy, which its settings may name. It must succeed.
#[track_caller]
fn run(copy: &Project, line: &str) -> Run {
    let is_set = fs::read_to_string(copy.path("groundrules.toml")).is_ok_and(|set| set.starts_with("rules"));
    let rules = ["--rules", "policy.dl"].into_iter().filter(|_| !is_set);
    copy.run(&line.split(' ').chain(rules).collect::<Vec<_>>()).exits(0)
}

fn table(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_files_are_those_that_the_release_wrote() {
    for (release, then) in [
        ("v1", "f8200f1996b2da7309468889863ea7da6347b4c28b03c20b4bf7ca6bd7d3af80"),
        ("v2", "0a8e718480cae433ed1da73e31ecb8e33f326e26caf827c300f0eb443c277407"),
    ] {
        let digest = files(release)
            .iter()
            .fold(Sha256::new(), |digest, (name, bytes)| digest.chain_update(name).chain_update(bytes));
        let digest: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, then, "see fixtures/released/README.md");
    }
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
    let copy = copy_of("v1/log");
    run(&copy, "eval log.jsonl answers.jsonl --facts tables -o now.jsonl");
    for then in ["verdicts.jsonl", "verdicts.json", "verdicts.csv"] {
        copy.run(&["diff", then, "now.jsonl", "--fail-on", "changed"]).exits(0);
    }
}

#[test]
fn a_mapping_reads_its_batch_as_before() {
    let copy = copy_of("v1/batch");
    let then = json_lines(&copy.read("verdicts.jsonl"));
    let now = run(&copy, "eval requests.jsonl results.jsonl --map map.toml --format jsonl");
    assert_keeps(&json_lines(&now.stdout), &then);

    copy.run(&["import", "requests.jsonl", "results.jsonl", "--map", "map.toml", "-o", "now.jsonl"]).exits(0);
    assert_keeps(&json_lines(&run(&copy, "eval now.jsonl --format jsonl").stdout), &then);
}

#[test]
fn every_ledger_verifies_with_its_head_and_its_verdicts() {
    for copy in ["v1/ledger", "v1/extract", "v1/gate", "v2/ledger"].map(copy_of) {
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
    for folder in ["v1/ledger", "v1/extract", "v2/ledger"] {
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
    for folder in ["v1/ledger", "v1/extract", "v2/ledger"] {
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
    let copy = copy_of("v1/log");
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
    let copy = copy_of("v1/ledger");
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
    let copy = copy_of("v1/names");
    assert_eq!(run(&copy, "query page log.jsonl --facts tables").stdout, copy.read("page.tsv"));
    let aliases = table(&run(&copy, "query alias --facts tables").stdout, b'\t');
    assert_eq!(aliases[..2], [["nickname", "vessel"], ["auk", "Alke"]]);
}

#[test]
fn a_suite_passes_with_its_snapshot() {
    copy_of("v1/suite").run(&["test", "."]).exits(0).prints(&["8 passed"]);
}

#[test]
fn records_come_out_as_they_did() {
    for (folder, logs) in JUDGED.into_iter().filter(|(folder, _)| folder.starts_with("v2")) {
        let copy = copy_of(folder);
        run(&copy, &format!("eval {logs} --records now.jsonl"));
        assert_keeps(&json_lines(&copy.read("now.jsonl")), &json_lines(&copy.read("records.jsonl")));

        run(&copy, &format!("eval {logs} --records now.csv"));
        let [now, then] = ["now.csv", "records.csv"].map(|name| table(&copy.read(name), b','));
        for (column, name) in then[0].iter().enumerate() {
            let at = now[0].iter().position(|other| other == name).unwrap();
            assert!(now.iter().map(|row| &row[at]).eq(then.iter().map(|row| &row[column])), "{name}");
        }
    }
}

#[test]
fn answers_still_fit_documents_that_are_read_anew() {
    let copy = copy_of("v2/records");
    let now = json_lines(&run(&copy, "eval rows.jsonl answers.jsonl --format jsonl").stdout);
    let mut then = json_lines(&copy.read("verdicts.jsonl"));
    // A better reader may give another text, and so other offsets.
    then.as_array_mut().unwrap().iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("match"));
    assert_keeps(&now, &then);
}

#[test]
fn a_sheet_with_a_correction_is_on_record_already() {
    let copy = copy_of("v2/records");
    run(&copy, "answer sheet.csv imported.jsonl --by reviewer --ledger answers.jsonl")
        .says(&["0 new answers"]);
    assert_eq!(copy.read("answers.jsonl"), copy_of("v2/records").read("answers.jsonl"));
}

#[test]
fn a_filled_sample_gives_its_certificate() {
    let copy = copy_of("v2/records");
    let now = run(&copy, "certify sample.csv imported.jsonl answers.jsonl --format json").json();
    assert_keeps(&now, &serde_json::from_str(&copy.read("certificate.json")).unwrap());
}
