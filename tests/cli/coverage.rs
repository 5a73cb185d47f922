//! `test --coverage`: what the scenarios leave untested.

use crate::support::Project;

const DECLARATIONS: &str =
    "input edge(from: text, to: text). input closed(node: text). relation path(from: text, to: text).\n";

fn suite(scenarios: &[&str]) -> String {
    let scenario = |(number, body)| format!("[[scenario]]\nname = '{number}'\n{body}\n");
    format!("rules = 'rules.dl'\n{}", scenarios.iter().enumerate().map(scenario).collect::<String>())
}

/// The lines of the report, for rules that start on line 2.
#[track_caller]
fn coverage(rules: &str, scenarios: &[&str]) -> Vec<String> {
    let project =
        Project::new().file("rules.dl", [DECLARATIONS, rules].concat()).file("a.test.toml", suite(scenarios));
    let run = project.run(&["test", "a.test.toml", "--update", "--coverage"]).exits(0);
    let report = run.stdout.split_once("Coverage of rules.dl: ").unwrap().1;
    report.lines().take_while(|line| !line.is_empty()).map(|line| line.trim().to_owned()).collect()
}

const ONE_EDGE: &str = "tables.edge = [['a', 'b']]\nrows.path = [['a', 'b']]";
const CLOSED_EDGE: &str = "tables.edge = [['a', 'b']]\ntables.closed = ['b']\nrows.path = []";
const OPEN_PATHS: &str = "path(A, B) :- edge(A, B), not closed(B).";

#[test]
fn a_rule_that_never_fires_is_listed_once() {
    let rules = "path(A, B) :- edge(A, B).\npath(A, C) :- path(A, B), edge(B, C), not closed(B).";
    assert_eq!(
        coverage(rules, &[ONE_EDGE]),
        ["1 of 2 rules, 0 of 1 condition", "line 3: the rule for `path(A, C)` never fires"]
    );
}

#[test]
fn a_condition_is_covered_once_a_scenario_needs_it() {
    let gap = "line 2: no scenario fails without `not closed(B)`";
    assert_eq!(coverage(OPEN_PATHS, &[ONE_EDGE]), ["1 of 1 rule, 0 of 1 condition", gap]);
    assert_eq!(coverage(OPEN_PATHS, &[ONE_EDGE, CLOSED_EDGE]), ["1 of 1 rule, 1 of 1 condition"]);
}

#[test]
fn a_rule_that_only_repeats_another_is_not_covered() {
    let report = coverage("path(A, B) :- edge(A, B).\npath(\"a\", B) :- edge(_, B).", &[ONE_EDGE]);
    assert_eq!(report[2], "line 3: no scenario fails without the rule for `path(\"a\", B)`");
}

#[test]
fn of_a_condition_that_binds_only_the_constants_count() {
    let rules = "path(\"a\", Lower) :- edge(\"a\", B), Lower = lower(B).\nclosed(\"a fact\").";
    let gap = "line 2: no scenario fails without the `from` in `edge(\"a\", B)`";
    assert_eq!(coverage(rules, &[ONE_EDGE]), ["1 of 1 rule, 0 of 1 condition", gap]);
    assert_eq!(coverage(rules, &[ONE_EDGE, "tables.edge = [['c', 'd']]\nrows.path = []"]).len(), 1);
}

#[test]
fn conditions_inside_an_aggregate_count() {
    let rules = "path(A, B) :- edge(A, B),\n count { C : edge(A, C),\n not closed(C) } <= 1.";
    let fork = "tables.edge = [['a', 'b'], ['a', 'c']]\nrows.path = []";
    let gap = "line 4: no scenario fails without `not closed(C)`";
    assert_eq!(coverage(rules, &[ONE_EDGE, fork]), ["1 of 1 rule, 1 of 2 conditions", gap]);
}

#[test]
fn a_guard_against_running_away_counts_as_covered() {
    let rules = "relation up(n: int).\nup(0).\nup(N + 1) :- up(N), N < 2.";
    assert_eq!(coverage(rules, &["rows.up = [0, 1, 2]"]), ["1 of 1 rule, 1 of 1 condition"]);
}

#[test]
fn suites_add_up_and_gaps_can_fail_the_run() {
    let project = Project::new()
        .file("rules.dl", [DECLARATIONS, OPEN_PATHS].concat())
        .file("a.test.toml", suite(&[ONE_EDGE]));
    let gated = ["test", ".", "--update", "--fail-on", "uncovered"];
    project.run(&gated).exits(1).says(&["tripped on 1 gap"]);
    project.write("more/b.test.toml", suite(&[CLOSED_EDGE]).replace("rules.dl", "../rules.dl"));
    project.run(&gated).exits(0).prints(&["1 of 1 rule, 1 of 1 condition"]);
}

#[test]
fn a_used_file_is_covered_and_a_pack_only_on_request() {
    let project = Project::new()
        .file("rules.dl", "use std.cautious.\nuse \"more.dl\".")
        .file("more.dl", "refuse(C, \"never\") :- claim{id: C}.")
        .file("a.test.toml", suite(&["rows.refuse = []"]));
    let args = ["test", "a.test.toml", "--update", "--coverage"];
    assert!(
        !project.run(&args).exits(0).prints(&["Coverage of more.dl: 0 of 1 rule"]).stdout.contains("std.")
    );
    project.write("a.test.toml", format!("covers = ['std.cautious']\n{}", suite(&["rows.refuse = []"])));
    assert!(
        !project.run(&args).exits(0).prints(&["Coverage of std.cautious"]).stdout.contains("std.grounded")
    );
}

#[test]
fn a_condition_that_is_only_for_speed_is_counted_apart() {
    let rules = "path(A, B) :- edge(A, _), // only for speed\n edge(A, B), not closed(B).";
    assert_eq!(
        coverage(rules, &[ONE_EDGE, CLOSED_EDGE]),
        ["1 of 1 rule, 1 of 1 condition, and 1 only for speed"]
    );
}

#[test]
fn a_rule_that_proposes_claims_is_covered_through_their_verdicts() {
    let rules = "use std.grounded. permits(\"*\", \"*\").
        derived next(subject: text, property: text, value: text).
        next(A, \"next\", B) :- path(A, B).\n";
    let scenario = "tables.edge = [['a', 'b'], ['a', 'c']]\ntables.closed = ['c']\nexpect.next = 'accepted'";
    assert_eq!(coverage(&[rules, OPEN_PATHS].concat(), &[scenario]), ["2 of 2 rules, 1 of 1 condition"]);
}

#[test]
fn each_alternative_needs_a_scenario_and_what_they_share_needs_one_in_all() {
    let rules = "path(A, B) :- (edge(A, B) or edge(B, A)), not closed(B).";
    let one_way = "tables.edge = [['a', 'b']]\ntables.closed = ['a']\nrows.path = [['a', 'b']]";
    let gap = "line 2: no scenario fails without the alternative `edge(B, A)`";
    assert_eq!(coverage(rules, &[one_way]), ["1 of 1 rule, 2 of 3 conditions", gap]);
    let other_way = "tables.edge = [['a', 'b']]\ntables.closed = ['b']\nrows.path = [['b', 'a']]";
    assert_eq!(coverage(rules, &[one_way, other_way]), ["1 of 1 rule, 3 of 3 conditions"]);
}

#[test]
fn the_conditions_of_a_test_count() {
    let rules =
        "path(A, B) :- edge(A, B), open(B).\nopen(B) :- not closed(B), B != \"\". test open(node: text).";
    let gap = r#"line 3: no scenario fails without `B != ""`"#;
    assert_eq!(coverage(rules, &[ONE_EDGE, CLOSED_EDGE]), ["2 of 2 rules, 2 of 3 conditions", gap]);
}
