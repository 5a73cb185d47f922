//! `init`: a start that works, and whose tests notice a change.

use crate::support::{Project, Run};

fn started() -> Project {
    let project = Project::new();
    project.run(&["init", "."]).exits(0);
    project
}

#[test]
fn the_commands_that_it_suggests_work() {
    let project = Project::new();
    let run = project.run(&["init", "."]).exits(0);
    let commands: Vec<&str> =
        run.stdout.lines().filter_map(|line| line.trim().strip_prefix("groundrules ")).collect();
    assert_eq!(commands.len(), 2);
    for command in commands {
        assert_eq!(project.run(&command.split(' ').collect::<Vec<_>>()).exits(0).stderr, "");
    }
}

#[test]
fn its_policy_has_no_lints_and_is_fully_covered() {
    let project = Project::new();
    project.run(&["init", "my rules/new"]).exits(0).prints(&["cd 'my rules/new'"]);
    project.run(&["check", "my rules/new/policy.dl", "--deny-warnings"]).exits(0);
    project.run(&["test", "my rules", "--fail-on", "uncovered"]).exits(0);
}

#[test]
fn its_tests_fail_once_the_policy_or_the_table_changes_a_verdict() {
    for (file, before, after) in [
        ("policy.dl", "Amount <= 1000000", "Amount < 1000000"),
        ("policy.dl", "single_valued(\"notice_days\").", ""),
        (
            "policy.dl",
            "use std.grounded.",
            "use std.grounded. refuse(C, \"no\") :- claim{id: C, subject: \"birch\"}.",
        ),
        ("tables/permits.csv", "email,contact", "email,*"),
        ("tables/permits.csv", "email,contact", ""),
        ("tables/permits.csv", "contract,*", "contract,notice_days"),
    ] {
        let project = started();
        project.write(file, project.read(file).replace(before, after));
        project.run(&["test", "tests"]).exits(1);
    }
}

#[test]
fn its_tests_outlast_the_sample_log() {
    let project = started().file("log.jsonl", "");
    project.run(&["test", "tests"]).exits(0);
}

#[test]
fn it_writes_nothing_where_a_file_is_in_the_way() {
    for mine in ["log.jsonl", "tests/policy.test.snap", "tests"] {
        let project = Project::new().file(mine, "mine");
        project.run(&["init", "."]).exits(2).says(&[&format!("already has `{mine}`")]);
        assert_eq!(project.read(mine), "mine");
        assert!(!project.path("policy.dl").exists());
    }
}

#[test]
fn its_settings_apply_without_flags_here_and_below_and_the_summary_says_so() {
    let project = started();
    let run = project.run(&["eval", "log.jsonl"]).exits(0);
    run.prints(&[
        "4 accepted",
        "From groundrules.toml: rules policy.dl, facts tables.",
        "groundrules serve log.jsonl",
    ]);
    assert_eq!(project.summary(&["log.jsonl"])["settings"]["facts"][0], "tables");
    project.run(&["check"]).exits(0).prints(&["policy.dl: no errors"]);
    let below =
        Run::of(project.command().current_dir(project.path("tests")).args(["eval", "sample.jsonl"]), b"");
    below.exits(0).prints(&["4 accepted", "From ../groundrules.toml: rules ../policy.dl"]);
}

#[test]
fn a_flag_overrides_its_setting_alone_and_stays_in_the_hints() {
    let project = started().file("none.toml", "");
    let run = project.run(&["eval", "log.jsonl", "--rules", "std.grounded"]).exits(0);
    run.prints(&["5 accepted", "From groundrules.toml: facts tables.", "log.jsonl --rules std.grounded -o"]);
    project
        .run(&["eval", "log.jsonl", "--config", "none.toml"])
        .exits(0)
        .prints(&["6 accepted", "--config none.toml"]);
}

#[test]
fn a_misspelt_setting_is_an_error_and_the_tables_are_no_place_for_output() {
    started().run(&["eval", "log.jsonl", "-o", "tables/permits.csv"]).exits(2).says(&["is also an input"]);
    let project = started().file("groundrules.toml", "\nrule = 'policy.dl'");
    project.run(&["eval", "log.jsonl"]).exits(2).says(&["groundrules.toml:2: unknown field `rule`"]);
}

#[test]
#[cfg(unix)]
fn settings_may_come_through_a_pipe() {
    let project = started();
    let settings = format!("rules = {:?}\nfacts = [{:?}]", project.path("policy.dl"), project.path("tables"));
    project
        .run_with_input(&["eval", "log.jsonl", "--config", "/dev/stdin"], settings)
        .prints(&["4 accepted"]);
}

#[test]
fn a_table_of_a_flag_replaces_only_the_one_of_its_name() {
    let project =
        started().file("required.csv", "property\ncity\n").file("permits.csv", "kind,property\n*,*\n");
    let accepted =
        |facts: &str| project.summary(&["log.jsonl", "--facts", facts])["claims"]["accepted"].clone();
    assert_eq!([accepted("required.csv"), accepted("permits.csv")], [4, 3]);
    project.write("permits.csv", "kind,property\n");
    assert_eq!(accepted("permits.csv"), 0);
}

#[test]
fn a_projects_rules_are_not_lost_in_silence() {
    let tool = "[tools.x]\ncommand = ['true']\n";
    let project = started().file("below/groundrules.toml", tool);
    let below =
        Run::of(project.command().current_dir(project.path("below")).args(["eval", "../log.jsonl"]), b"");
    below.exits(0).prints(&["4 accepted"]);
    let log = project.path("tests/sample.jsonl");
    Project::new()
        .run(&["eval", log.to_str().unwrap()])
        .says(&["for those of the log's project, add --config"]);
    project.write("groundrules.toml", format!("{tool}rules = 'policy.dl'"));
    project.run(&["eval", "log.jsonl"]).exits(2).says(&["`rules` stands under `[tools.x]`"]);
}

#[test]
fn check_sees_that_a_project_lacks_a_table() {
    let project = started();
    project.write("policy.dl", project.read("policy.dl") + r#"refuse("c17", "known_bad")."#);
    project.run(&["check", "--deny-warnings"]).exits(0);
    let more = r#"input banned(name: text). refuse(C, "banned") :- claim{id: C, subject: S}, banned(S)."#;
    project.write("policy.dl", project.read("policy.dl") + more);
    project.run(&["check", "--deny-warnings"]).exits(1).says(&["no fact or table fills `input banned`"]);
}

#[test]
fn a_mapping_may_say_that_its_constant_is_meant() {
    let project = started().file("map.toml", "[reply]\n# allow(constant_as_path)\nsubject = 'patient_id'");
    project.run(&["check", "--map", "map.toml", "--deny-warnings"]).exits(0);
}
