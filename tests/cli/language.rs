//! The rule language, its errors and its lints: each rule file in `tests/rules` beside what it makes the binary say.
//!
//! A file's `// $ ARGUMENTS` lines are its commands. Without one, it is checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Project, Run, repository};

fn runs(file: &Path) -> Vec<(String, Run)> {
    let (text, name) = (fs::read_to_string(file).unwrap(), file.file_name().unwrap().to_str().unwrap());
    let mut commands: Vec<String> =
        text.lines().filter_map(|line| Some(line.strip_prefix("// $ ")?.into())).collect();
    commands.extend(commands.is_empty().then(|| format!("check {name} --deny-warnings")));
    let run = |command: String| {
        let mut process = Project::new().command();
        process.current_dir(file.parent().unwrap()).args(command.split(' '));
        process.args(command.starts_with("query").then_some(["--rules", name]).into_iter().flatten());
        (command, Run::of(&mut process, b""))
    };
    commands.into_iter().map(run).collect()
}

fn match_snapshots(pattern: &str) {
    insta::glob!("../rules", pattern, |file| {
        let shown = |(command, run): (String, Run)| {
            format!("$ {command}\n{}{}[exit {}]\n\n", run.stdout, run.stderr, run.code)
        };
        let transcript: String = runs(file).into_iter().map(shown).collect();
        // The packs change, and that must not change these snapshots.
        let filters = vec![(r"(std/\w+\.dl):\d+", "$1:LINE"), (r"the packs are [^;]*", "the packs are …")];
        insta::with_settings!(
            {filters => filters, snapshot_path => file.parent().unwrap(), snapshot_suffix => "", prepend_module_to_snapshot => false, omit_expression => true},
            { insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), transcript) }
        );
    });
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { files_in(&path, extension) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// The first group of each match of `pattern` in `files`.
fn found_in(files: &[PathBuf], pattern: &str) -> BTreeSet<String> {
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    Regex::new(pattern).unwrap().captures_iter(&text).map(|groups| groups[1].to_owned()).collect()
}

#[test]
fn errors() {
    match_snapshots("errors/*.dl");
}

#[test]
fn lints() {
    match_snapshots("lints/*.dl");
}

#[test]
fn queries() {
    match_snapshots("queries/*.dl");
}

#[test]
fn sound_policies_get_no_warning() {
    insta::glob!("../rules", "clean/*.dl", |file| {
        runs(file).into_iter().for_each(|(_, run)| _ = run.exits(0).prints(&["no errors, 0 warnings"]));
    });
}

/// Named by its path, a pack is linted like any user's file.
#[test]
fn a_copy_of_the_packs_gets_no_warning() {
    let (project, pack) = (Project::new(), Regex::new(r"(?m)^use std\.([\w.]+)\.$").unwrap());
    for file in files_in(&repository("rules"), "dl") {
        let name = file.strip_prefix(repository("rules")).unwrap().iter().map(|part| part.to_str().unwrap());
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        project.write(&Vec::from_iter(name).join("."), &*pack.replace_all(&text, r#"use "$1.dl"."#));
    }
    for pack in ["cautious", "completion", "extract", "grounded", "memory", "verbatim"] {
        project.run(&["check", &format!("{pack}.dl"), "--deny-warnings"]).exits(0);
    }
}

#[test]
fn warnings_stop_nothing_unless_they_are_denied() {
    let project = Project::new().file("policy.dl", "accept(C) :- claim{id: C}.").file("log.jsonl", "");
    project.run(&["check", "policy.dl"]).exits(0).prints(&["1 warning"]).says(&["quote_unchecked"]);
    project.run(&["eval", "log.jsonl", "--rules", "policy.dl"]).exits(0).says(&["the rules have 1 warning"]);
}

#[test]
fn every_code_has_a_snapshot_and_a_row_in_the_manual() {
    let mut sources = ["src", "crates"].map(|folder| files_in(&repository(folder), "rs")).concat();
    // No command shards a log. That refusal is tested in `src/shards`, and documented with Spark.
    sources.retain(|file| !file.ends_with("policy/locality/mod.rs"));
    let raised = found_in(&sources, r#"Diagnostic::(?:error|warning)\(\s*"(\w+)""#);
    let shown = found_in(&files_in(&repository("tests/rules"), "snap"), r"(?m)^(?:error|warning)\[(\w+)\]");
    let documented = found_in(&[repository("docs/lints.md")], r"(?m)^\| `(\w+)` \|");
    assert!(raised.len() > 20);
    assert_eq!(raised.difference(&shown).next(), None, "this code has no snapshot");
    assert_eq!(shown, documented);
}

#[test]
fn the_manual_lists_every_built_in_relation() {
    let declared =
        found_in(&[repository("rules/builtins.dl")], r"(?m)^(?:input|question|pub relation) (\w+)");
    let documented = found_in(&[repository("docs/language.md")], r"`(\w+)[({]");
    assert!(declared.len() > 20);
    assert_eq!(declared.difference(&documented).next(), None);
}

/// A `prolog` block is a whole rule file. A `console` block after it shows commands on it, as `policy.dl`.
#[test]
fn the_examples_in_the_manual_do_what_it_says() {
    let blocks = Regex::new(r"(?s)```(prolog|console)\n(.*?)```").unwrap();
    for page in ["docs/language.md", "docs/lints.md"] {
        let (page, project) = (fs::read_to_string(repository(page)).unwrap(), Project::new());
        assert!(blocks.find_iter(&page).count() > 2);
        for (_, [language, block]) in blocks.captures_iter(&page).map(|groups| groups.extract()) {
            if language == "prolog" {
                project.write("policy.dl", block);
                project.run(&["check", "policy.dl"]).exits(0);
            }
            for example in block.split("$ groundrules ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap();
                let run = project.run(&command.split(' ').collect::<Vec<_>>());
                let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                assert_eq!(words(&(run.stdout + &run.stderr)), words(expected), "{command}");
            }
        }
    }
}

#[test]
fn a_rule_file_as_an_editor_saves_it_gives_the_same_rows() {
    let text = "// Größe\nrelation p(x: text).\np(\"é\").\t// last\n";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for saved in [windows, utf16, text.trim_end().into(), text.replace(' ', "\u{a0}").into()] {
        let run = Project::new().file("p.dl", saved).run(&["query", "p", "--rules", "p.dl"]).exits(0);
        assert_eq!(run.stdout, "x\né\n");
    }
}

#[test]
fn programs_past_a_limit_are_refused() {
    let repeated = |count: usize, part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<String>();
    for (text, limit) in [
        (format!("relation p. p :- {}p.", "p, ".repeat(100)), "at most 100 conditions"),
        (format!("relation p({}).", repeated(65, &|n| format!("c{n}: int, "))), "at most 64 columns"),
        (repeated(2000, &|n| format!("relation p{n}.\n")), "at most 2000 relations"),
        ("p :- q(\n".repeat(100_000), "more errors"),
    ] {
        Project::new().file("p.dl", text).run(&["check", "p.dl"]).exits(2).says(&[limit]);
    }
}
