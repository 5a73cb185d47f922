//! `test`: expectations, snapshots, and mistakes in a suite.

use crate::support::{Project, Run};

const POLICY: &str = r#"
use std.grounded.
input embargoed(source: text).
permits("*", "*").

// An embargoed source establishes nothing.
refuse(Claim, "embargoed") :- claim{id: Claim, source: Source}, embargoed(Source).
"#;

const HEAD: &str = r#"rules = "../policy.dl"
sources = [{ id = "cv", text = "Ada holds an MSc." }]
defaults.claim = { source = "cv", property = "degree", value = "MSc", quote = "an MSc" }
"#;

const SCENARIOS: &str = r#"
[[scenario]]
name = "an open source counts"
claims = [{ id = "first" }, { id = "second", quote = "holds an MSc" }]
expect.first = "accepted"

[[scenario]]
name = "an embargoed source does not"
tables.embargoed = ["cv"]
claims = [{ id = "first" }]
expect.first = { status = "refused", reasons = ["embargoed"] }
"#;

const SUITE: &str = "tests/policy.test.toml";
const SNAPSHOT: &str = "tests/policy.test.snap";

fn project(scenarios: &str) -> Project {
    Project::new().file("policy.dl", POLICY).file(SUITE, [HEAD, scenarios].concat())
}

fn recorded() -> Project {
    let project = project(SCENARIOS);
    project.run(&["test", "tests", "--update"]).exits(0).prints(&["2 passed, snapshot updated"]);
    project
}

/// Runs one scenario, whose `body` starts on line 7, about the claim `first`.
fn scenario(body: &str) -> Run {
    let scenario = format!("[[scenario]]\nname = \"one\"\nclaims = [{{ id = \"first\" }}]\n{body}\n");
    project(&scenario).run(&["test", "tests", "--update"])
}

#[test]
fn a_missing_snapshot_fails_until_it_is_written() {
    let project = project(SCENARIOS);
    project.run(&["test", "tests"]).exits(1).prints(&["no snapshot yet", "0 passed, 2 failed"]);
    assert!(!project.path(SNAPSHOT).exists());
    project.run(&["test", "tests", "--update"]).exits(0);
    project.run(&["test", "tests"]).exits(0).prints(&["2 passed"]);
    insta::assert_snapshot!(project.read(SNAPSHOT).split_once("## an embargoed source does not").unwrap().1.trim(), @r#"
    first is refused: embargoed
      says "cv", "degree", "MSc"
      ✓ refuse("first", "embargoed")
        ✓ claim{id: "first", source: "cv"}
        ✓ embargoed("cv")
    "#);
}

#[test]
fn a_failure_shows_a_diff_and_the_explanation_and_no_update_mends_it() {
    let project = recorded();
    let (suite, snapshot) = (project.read(SUITE), project.read(SNAPSHOT));
    project.write("policy.dl", format!("{POLICY}embargoed(\"cv\")."));
    for args in [&["test", "tests"][..], &["test", "tests", "--update"]] {
        project.run(args).exits(1).prints(&[
            "FAILED an open source counts  (tests/policy.test.toml:5)",
            "`first` should be accepted, but is refused",
            "--- expected at tests/policy.test.toml:8",
            "- status = \"accepted\"",
            "+ reasons = [\"embargoed\"]",
            "An embargoed source establishes nothing.  (policy.dl:7)",
        ]);
    }
    assert_eq!((project.read(SUITE), project.read(SNAPSHOT)), (suite, snapshot));
}

#[test]
fn the_snapshot_catches_a_change_that_no_expectation_does() {
    let project = recorded();
    project.write(
        "policy.dl",
        format!("{POLICY}refuse(C, \"wordy\") :- claim{{id: C, quote: \"holds an MSc\"}}."),
    );
    let shown =
        ["differs from its snapshot", "- second is accepted", "+ second is refused: wordy", "Refused: wordy"];
    project.run(&["test", "tests"]).exits(1).prints(&shown);
    project.run(&["test", "tests", "--update"]).exits(0);
    project.run(&["test", "tests"]).exits(0);
}

#[test]
fn a_snapshot_outlasts_moved_lines_new_comments_and_other_folders() {
    let project = recorded();
    project.write("policy.dl", POLICY.replace("// An embargoed", "\n\n// Really, an embargoed"));
    project.write(SUITE, ["# A note.\n\n", HEAD, SCENARIOS].concat());
    project.run(&["test", project.path(SUITE).to_str().unwrap()]).exits(0);
    Run::of(project.command().current_dir(project.path("tests")).args(["test", "."]), b"").exits(0);
    let snapshot = project.read(SNAPSHOT);
    assert!(snapshot.contains("✓ accept(\"first\")  (by std.grounded)\n    ✓ is_current("), "{snapshot}");
    assert!(!snapshot.contains(".dl") && !snapshot.contains("value_supported"), "{snapshot}");
}

#[test]
fn a_snapshot_of_another_version_may_differ_only_in_what_packs_prove() {
    for (covers, of_pack) in [("", "✓ is_current("), ("covers = ['std.grounded']\n", "✓ permitted(")] {
        let project = recorded().file(SUITE, [covers, HEAD, SCENARIOS].concat());
        project.run(&["test", "tests", "--update"]).exits(0);
        let snapshot = project.read(SNAPSHOT);
        let run_with = |version: &str, before: &str, after: &str| {
            assert!(snapshot.contains(before));
            project.write(SNAPSHOT, snapshot.replace("version: ", version).replace(before, after));
            project.run(&["test", "tests"])
        };
        run_with("version: ", of_pack, "✓ other(").exits(1);
        run_with("version: 0", "second is accepted", "second is unknown").exits(1);
        run_with("version: 0", "✓ embargoed(", "✓ other(").exits(i32::from(covers.is_empty()));
        run_with("version: 0", of_pack, "✓ other(").exits(0).prints(&["the packs' proofs have changed"]);
        project.run(&["test", "tests", "--update", "--filter", "embargoed"]).exits(0);
        project.run(&["test", "tests"]).exits(0);
        project.run(&["test", "tests", "--update"]).exits(0);
        assert_eq!(project.read(SNAPSHOT), snapshot);
    }
}

#[test]
fn a_checkout_with_other_line_endings_passes() {
    let project = project(
        r#"
[[scenario]]
name = "files"
logs = ["log.jsonl"]
facts = ["embargoed.csv"]
sources = [{ id = "note", text = """
Ada holds
an MSc.""" }]
claims = [{ id = "inline", source = "note", quote = "holds\nan MSc" }, { id = "filed", source = "letter" }]
expect = { inline = "accepted", filed = "accepted" }
"#,
    )
    .file("tests/log.jsonl", "{\"type\": \"source\", \"id\": \"letter\", \"path\": \"letter.txt\"}\n")
    .file("tests/letter.txt", "Dear reader,\nAda holds an MSc.\n")
    .file("tests/embargoed.csv", "source\ncv\n");
    project.run(&["test", "tests", "--update"]).exits(0);
    for file in ["policy.dl", SUITE, SNAPSHOT, "tests/log.jsonl", "tests/letter.txt", "tests/embargoed.csv"] {
        project.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
    }
    project.run(&["test", "tests"]).exits(0);
}

#[test]
fn a_filter_runs_and_updates_only_its_scenarios() {
    let project = recorded();
    let snapshot = project.read(SNAPSHOT);
    project.write(SNAPSHOT, snapshot.replace("first is", "it was"));
    project
        .run(&["test", "tests", "--filter", "OPEN", "--update"])
        .exits(0)
        .prints(&["1 passed, 1 filtered out"]);
    assert_eq!(project.read(SNAPSHOT), snapshot.replace("first is refused", "it was refused"));
}

#[test]
fn a_scenario_cannot_vanish_unseen() {
    let project = recorded();
    project.write(SUITE, [HEAD, SCENARIOS.rsplit_once("[[scenario]]").unwrap().0].concat());
    project
        .run(&["test", "tests"])
        .exits(1)
        .prints(&["FAILED an embargoed source does not", "no longer in the suite"]);
    project.run(&["test", "tests", "--update"]).exits(0);
    assert!(!project.read(SNAPSHOT).contains("embargoed source"));
}

#[test]
fn a_run_that_finds_no_test_fails() {
    let project = recorded().file("other/map.toml", "[claims]\n").file("other/log.jsonl", "not a suite");
    project.run(&["test", "other"]).exits(1).says(&["there is no test in `other`"]);
    project
        .run(&["test", "tests", "--filter", "nothing"])
        .exits(1)
        .says(&["no scenario's name contains `nothing`"]);
    project.run(&["test", "tests", "absent"]).exits(2).says(&["cannot read `absent`"]);
    project.run(&["test", ".", "tests"]).exits(0).prints(&["\n2 passed\n"]);
}

#[test]
fn a_suite_under_another_name_is_pointed_out() {
    let project = recorded().file("tests/more.toml", [HEAD, SCENARIOS].concat());
    project.run(&["test", "tests"]).exits(0).says(&["`tests/more.toml` has scenarios, but was not run"]);
    project.run(&["test", "tests/more.toml", "--update"]).exits(0).prints(&["2 passed"]);
}

#[test]
fn a_mistake_in_a_scenario_is_an_error_on_its_line() {
    for (body, message) in [
        ("", ":4: the scenario expects nothing"),
        ("expect = {}", ":4: the scenario expects nothing"),
        ("expects.first = 'accepted'", ":7: a scenario has no key `expects`; did you mean `expect`?"),
        ("expect.frist = 'accepted'", ":7: the scenario has no claim `frist`; did you mean `first`?"),
        ("expect.first = 'acepted'", ":7: `acepted` is not `accepted`, `refused` or `unknown`"),
        ("expect.first = { reasons = [] }", ":7: the expectation of `first` lacks `status`"),
        ("expect.first = { status = 'accepted', reason = [] }", "no key `reason`; did you mean `reasons`?"),
        ("rows.grouned = []", ":7: there is no relation `grouned`; did you mean `grounded`?"),
        ("rows.refuse = ['first']", ":7: a row of `refuse` needs a cell for each of `claim`, `reason`"),
        ("rows.refuse = [{ claims = 'first' }]", "no key `claims`; did you mean `claim`?"),
        ("rows.accept = [{}]", ":7: a row of `accept` needs"),
        ("rows.claim = [['first']]", ":7: `claim` may gain columns"),
        ("rows.verdict = [['first', 'acepted']]", "did you mean `accepted`?"),
        ("tables.embargo = ['cv']\nrows.hold = []", ":7: a table is named after its relation"),
        ("defaults.claims = {}\nrows.hold = []", ":7: `defaults` has no key `claims`"),
        ("sources = [{ id = 'x', text = 'y', revison = 'z' }]\nrows.hold = []", "policy.test.toml:7: "),
        ("events = '''\n\n{\"type\": \"sauce\"}\n'''\nrows.hold = []", "policy.test.toml:9: "),
        (
            "answers = [{ question = 'review', claim = 'x', answer = 'approved' }]\nrows.hold = []",
            ":7: the scenario has no claim `x`",
        ),
        (
            "answers = [{ question = 'reveiw', claim = 'first', answer = 'approved' }]\nrows.hold = []",
            "did you mean `review`?",
        ),
        ("logs = ['absent.jsonl']\nrows.hold = []", "absent.jsonl"),
        (
            "rows.hold = []\n[[scenario]]\nname = 'one'\nrows.hold = []",
            ":8: the scenario on line 4 is also named `one`",
        ),
        ("rows.hold = []\n[[scenario]]\nrows.hold = []", ":8: a scenario needs a `name`"),
        ("expect.first = accepted", ":7: this is not TOML"),
    ] {
        scenario(body).exits(2).says(&[message]);
    }
}

#[test]
fn a_suite_needs_rules_and_scenarios() {
    for (suite, message) in [
        (SCENARIOS.to_owned(), "the suite must name what it tests"),
        (HEAD.to_owned(), "the suite has no `[[scenario]]`"),
        ([HEAD, "covers = ['std.cautious']", SCENARIOS].concat(), "`covers` names `std.cautious`"),
        ([&HEAD.replace("policy.dl", "absent.dl"), SCENARIOS].concat(), "cannot read the rules `absent.dl`"),
    ] {
        let project = recorded().file("tests/broken.test.toml", suite);
        project.run(&["test", "tests"]).exits(2).says(&[message]).prints(&["2 passed, 1 could not run"]);
    }
}

#[test]
fn each_list_of_a_verdict_must_match_whole() {
    let held =
        |expectation: &str| scenario(&format!("tables.reviewed = ['degree']\nexpect.first = {expectation}"));
    held("{ status = 'unknown', holds = ['needs_review'], needs = ['review'], reasons = [] }").exits(0);
    held("{ status = 'unknown', holds = [] }").exits(1).prints(&["with other holds"]);
    held("{ status = 'unknown', needs = ['review', 'judgment'] }").exits(1).prints(&["with other needs"]);
    held("{ status = 'unknown', reasons = ['no_quote'] }").exits(1).prints(&["with other reasons"]);
}

#[test]
fn rows_of_any_relation_can_be_expected() {
    scenario("rows.grounded = ['first']\nrows.claim = [{ value = 'MSc' }]\nrows.quote_match = [['first', 'exact']]").exits(0);
    scenario("rows.quote_span = [{ start = 10, end = 16 }]").exits(0);
    scenario("rows.grounded = []").exits(1).prints(&["`grounded` has other rows", "+ grounded(\"first\")"]);
    scenario("rows.refuse = [['first', 'embargoed']]").exits(1).prints(&["- refuse(", "✗ embargoed(\"cv\")"]);
}

#[test]
fn a_possible_row_passes_for_neither_a_certain_one_nor_none() {
    let judged = |rows: &str| scenario(&format!("tables.judged = ['degree']\n{rows}"));
    judged("possible.grounded = ['first']").exits(0);
    judged("rows.grounded = ['first']").exits(1);
    judged("rows.grounded = []").exits(1).prints(&["+ grounded(\"first\")  (only possible)"]);
}

#[test]
fn a_number_keeps_its_digits() {
    scenario("defaults.claim.value = 1.50\nrows.claim = [{ value = '1.50' }]").exits(0);
}

#[test]
fn other_rules_and_tables_can_be_tried_on_a_suite() {
    let project = recorded().file("copy.dl", POLICY).file("embargoed.csv", "source\ncv\n");
    project.write("lax.dl", POLICY.split_once("//").unwrap().0);
    project.run(&["test", "tests", "--rules", "copy.dl"]).exits(0);
    project
        .run(&["test", "tests", "--rules", "lax.dl"])
        .exits(1)
        .prints(&["should be refused, but is accepted"]);
    project
        .run(&["test", "tests", "--facts", "embargoed.csv"])
        .exits(1)
        .prints(&["should be accepted, but is refused"]);
}

#[test]
fn junit_has_each_scenario_and_keeps_text_as_text() {
    let project = recorded();
    let more = "[[scenario]]\nname = '<b> & \"c\"'\nclaims = [{ id = \"x\\u0001\" }]\nrows.accept = []\n";
    project.write(SUITE, [HEAD, SCENARIOS, more].concat());
    project.write("tests/broken.test.toml", "");
    project.run(&["test", "tests", "--junit", "report.xml"]).exits(2);
    let time = regex::Regex::new(r#" time="\d+\.\d{3}""#).unwrap();
    let xml = project.read("report.xml");
    assert_eq!(time.find_iter(&xml).count(), xml.matches("<test").count());
    let xml = time.replace_all(&xml, "");
    for part in [
        r#"<testsuites name="groundrules" tests="4" failures="1" errors="1">"#,
        r#"<testcase name="an open source counts" classname="tests/policy.test.toml" file="tests/policy.test.toml" line="5"/>"#,
        r#"<testcase name="&lt;b&gt; &amp; &quot;c&quot;""#,
        r#"<failure message="`accept` has other rows">"#,
        r#"<error message="tests/broken.test.toml: the suite must name"#,
    ] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    assert!(!xml.contains('\u{1}'));
    project.run(&["test", "tests", "--junit", SUITE]).exits(2).says(&["is also an input"]);
}
