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
    // The built-ins only declare, and the folder of cues has only facts.
    for pack in files
        .filter(|file| file.is_file())
        .map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned())
        .filter(|name| name != "builtins")
    {
        let heading = format!("Coverage of std.{pack}:");
        let report = run.stdout.split("\n\n").find(|report| report.starts_with(&heading));
        let report = report.unwrap_or_else(|| panic!("no suite under fixtures/ tests std.{pack}"));
        assert_eq!(report.lines().count(), 1, "{report}");
    }
}
