//! The suites under `fixtures/`, which cover every pack in `rules/`.

use std::fs;

use walkdir::WalkDir;

use crate::support::{Project, repository, run_in_repository};

/// The binary writes each snapshot anew in a copy, and insta holds it against the one beside its suite.
#[test]
fn every_suite_meets_its_expectations_and_its_snapshot() {
    let copy = Project::new();
    let entries = WalkDir::new(repository("fixtures")).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path) {
        if file.extension().is_none_or(|extension| extension != "snap") {
            copy.write(
                file.strip_prefix(repository("")).unwrap().to_str().unwrap(),
                fs::read(&file).unwrap(),
            );
        }
    }
    copy.run(&["test", "fixtures", "--update"]).exits(0);
    let fixtures = repository("fixtures").canonicalize().unwrap();
    insta::glob!(&fixtures, "**/*.test.toml", |suite| {
        let written =
            copy.path("fixtures").join(suite.strip_prefix(&fixtures).unwrap()).with_extension("snap");
        let written = fs::read_to_string(written).unwrap();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(suite.parent().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.remove_snapshot_suffix();
        settings.bind(|| {
            let name = suite.file_stem().unwrap().to_str().unwrap();
            insta::assert_snapshot!(name, written.split_once("\n---\n").unwrap().1);
        });
    });
}

#[test]
fn every_pack_is_fully_covered() {
    let run = run_in_repository(&["test", "fixtures", "--coverage"]).exits(0);
    let files = fs::read_dir(repository("rules")).unwrap().map(|entry| entry.unwrap().path());
    // The built-ins only declare, and the vocabulary and the folder of cues have only facts.
    for pack in files
        .filter(|file| file.is_file())
        .map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned())
        .filter(|name| name != "builtins" && name != "vocabulary")
    {
        let heading = format!("Coverage of std.{pack}:");
        let report = run.stdout.split("\n\n").find(|report| report.starts_with(&heading));
        let report = report.unwrap_or_else(|| panic!("no suite under fixtures/ tests std.{pack}"));
        assert_eq!(report.lines().count(), 1, "{report}");
    }
}

#[test]
fn no_pack_has_a_warning() {
    for pack in ["cautious", "completion", "extract", "grounded", "memory", "verbatim"] {
        run_in_repository(&["check", &format!("std.{pack}"), "--deny-warnings"]).exits(0);
    }
}

/// All packs in a folder `mine`, changed as the docs advise.
fn copied_packs() -> Project {
    let files = WalkDir::new(repository("rules")).into_iter().map(Result::unwrap);
    files.filter(|entry| entry.file_type().is_file()).fold(Project::new(), |project, file| {
        let own = |line: &str| match line.strip_prefix("use std.").and_then(|pack| pack.strip_suffix('.')) {
            Some(pack) => {
                format!("use \"{}{}.dl\".\n", "../".repeat(file.depth() - 1), pack.replace('.', "/"))
            }
            None => format!("{line}\n"),
        };
        let name = file.path().strip_prefix(repository("rules")).unwrap().to_str().unwrap();
        let text: String = fs::read_to_string(file.path()).unwrap().lines().map(own).collect();
        project.file(&format!("mine/{name}"), text)
    })
}

#[test]
fn a_copy_of_the_packs_behaves_as_the_original() {
    let tables = r#"permits("*", "*"). required("iban"). reviewed("Total"). reviewed("net"). appealable("no_quote").
        alias("currency", "USD", "$"). date_order("*", "dmy"). accept("none") :- claim{id: "none"}."#;
    let project = copied_packs()
        .file("copy.dl", format!("use \"mine/cautious.dl\". {tables}"))
        .file("original.dl", format!("use std.cautious. {tables}"))
        .file("invoice.txt", "Net $40, total $48, due 03/04/2026.")
        .file(
            "invoice.json",
            r#"{"currency": "USD", "net": 40, "total": 48, "due": "2026-04-03", "po": "N/A"}"#,
        );
    let run = |command: &str, rules: &str| {
        let line = format!("{command} invoice.json --against invoice.txt --rules {rules}");
        let run = project.run(&line.split(' ').collect::<Vec<_>>());
        (run.code, format!("{}{}", run.stdout, run.stderr).replace(rules, "RULES"))
    };
    for command in ["eval --fail-on missing", "eval --format jsonl", "ask"] {
        assert_eq!(run(command, "copy.dl"), run(command, "original.dl"), "{command}");
    }
    let (code, told) = run("eval --fail-on missing", "copy.dl");
    assert!(code == 1 && told.contains("3 accepted"), "{told}");
}

#[test]
fn rules_that_cannot_tell_what_is_missing_do_not_pass_for_complete() {
    let project =
        Project::with_log(&[]).file("policy.dl", "accept(C) :- quote_match(C, \"exact\"), claim{id: C}.");
    project
        .run(&["eval", "log.jsonl", "--rules", "policy.dl", "--fail-on", "missing"])
        .exits(2)
        .says(&["`missing_value`"]);
}

#[test]
fn a_declaration_fills_a_packs_table_or_is_warned_of_by_name() {
    let judge = |declaration: &str| {
        let policy =
            format!("use std.grounded.\n{declaration}\npermits(\"*\", \"*\"). corroborated(\"*\", 2).");
        let project = Project::new()
            .file("policy.dl", policy)
            .file("a.txt", "Rent: 950")
            .file("a.json", r#"{"rent": 950}"#);
        project.run(&["eval", "a.json", "--against", "a.txt", "--rules", "policy.dl"]).exits(0)
    };
    assert_eq!(
        judge("input corroborated(property: text, models: int).").prints(&["not_corroborated"]).stderr,
        ""
    );
    for other in [
        "input corroborated(field: text, count: int).",
        "relation corroborated(property: text, models: int).",
    ] {
        judge(other)
            .says(&["policy.dl:2: this `corroborated` is not the `corroborated` of std/agreement.dl"]);
    }
}
