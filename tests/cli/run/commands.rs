//! Requests, their ids, and tools that are commands.

use serde_json::json;

use super::{RULES, project, scripted, source};
use crate::support::Project;

#[test]
fn the_tool_sees_exactly_the_row_and_nothing_is_asked_twice() {
    let project = scripted(&["a"], "cat claim.json");
    project.go(&[]).exits(0).prints(&["1 call made, 0 pending", "1 accepted"]);
    let ledger = project.read("log.jsonl");
    project.go(&[]).exits(0).prints(&["0 calls made"]);
    assert_eq!(
        project.json_lines("calls"),
        [json!({"source": "a", "revision": "v1", "text": "Ada lives in Bern."})]
    );
    assert_eq!(project.events("request")[0]["inputs"], json!([{"source": "a", "revision": "v1"}]));
    assert_eq!(project.read("log.jsonl"), ledger);
    assert!(!project.path("log.jsonl.spare").exists());
    project.verified();
}

#[test]
fn a_changed_source_or_setting_is_a_new_request_but_a_time_out_is_not() {
    let project = scripted(&["a", "b"], "cat claim.json");
    project.go(&[]).prints(&["2 calls made"]);
    project
        .append(&json!({"type": "source", "id": "a", "text": "Now in Bern.", "at": "2026-02-01T00:00:00Z"}));
    project.go(&[]).prints(&["1 call made", "1 stale_revision"]);
    for (setting, made) in [("timeout = 99", "0 calls made"), ("version = \"2\"", "2 calls made")] {
        project.write("groundrules.toml", format!("{}{setting}\n", project.read("groundrules.toml")));
        project.go(&[]).exits(0).prints(&[made]);
    }
    project.verified();
}

#[test]
fn a_dry_run_lists_the_requests_and_max_calls_bounds_them() {
    let project = scripted(&["a", "b", "c"], "cat claim.json");
    let before = project.read("log.jsonl");
    let listed = project.go(&["--dry-run"]).exits(0).says(&["3 pending requests"]).json_lines();
    assert_eq!((project.read("log.jsonl"), project.read("calls")), (before, String::new()));
    project.go(&["--max-calls", "2"]).exits(1).prints(&["2 calls made, 1 pending"]);
    project.go(&["--max-calls", "1"]).exits(0);
    assert!(
        listed
            .iter()
            .map(|request| &request["id"])
            .eq(project.events("request").iter().map(|made| &made["id"]))
    );
}

#[test]
fn calls_run_a_few_at_a_time_and_each_after_its_request_is_written() {
    // The first two wait for each other, so they must overlap.
    let script = "until [ $(wc -l < calls) -ge 2 ]; do sleep 0.02; done
        grep -qF \"$row\" log.jsonl && cat claim.json";
    let project = scripted(&["a", "b", "c", "d", "e"], script);
    project.go(&["--jobs", "2"]).exits(0).prints(&["5 accepted"]);
    let mut in_flight = 0;
    for event in &project.json_lines("log.jsonl")[5..] {
        in_flight += if event["type"] == "request" { 1 } else { -1 };
        assert!(in_flight <= 2);
    }
}

#[test]
fn each_way_of_failing_is_told_and_gives_no_claim() {
    for (script, error) in [
        ("cat claim.json; echo out of memory >&2; exit 3", "exit status 3: out of memory"),
        ("cat claim.json; kill -9 $$", "killed by a signal"),
        ("printf '\\377'", "the reply is not UTF-8"),
        ("yes", "the reply is past the limit of 16 MiB"),
    ] {
        let project = scripted(&["a"], script);
        project
            .go(&[])
            .exits(0)
            .prints(&["0 claims", "1 failed"])
            .says(&["`--retry` makes 1 failed call again"]);
        assert_eq!(project.events("receipt")[0]["error"], error);
    }
    scripted(&["a"], "true").go(&[]).exits(0).prints(&["1 malformed"]);
}

#[test]
fn retry_makes_each_failed_call_once_more() {
    let project = scripted(&["a"], "[ $(wc -l < calls) -ge 3 ] && cat claim.json");
    for (flags, made) in
        [(&[][..], "1 call"), (&[], "0 calls"), (&["--retry"], "1 call"), (&["--retry"], "1 call")]
    {
        project.go(flags).exits(0).prints(&[&format!("{made} made")]);
    }
    project.go(&["--retry"]).prints(&["0 calls made", "1 accepted"]);
    let requests = project.events("request");
    assert_eq!((&requests[2]["attempt"], &requests[2]["retry_of"]), (&json!(3), &requests[1]["id"]));
}

#[test]
fn arguments_and_rows_never_meet_a_shell() {
    let project = project(&[], r#"command = ["printf", "%s", "$(touch hit); *"]"#);
    project.append(&json!({"type": "source", "id": "`touch hit`", "text": "$(touch hit) ".repeat(20_000)}));
    project.go(&[]).exits(0);
    assert_eq!(project.events("receipt")[0]["reply"], "$(touch hit); *");
    assert!(!project.path("hit").exists());
}

#[test]
fn a_program_that_is_not_there_stops_the_run_early() {
    let project = project(&["a", "b", "c"], r#"command = ["./not-there"]"#);
    project
        .go(&["--jobs", "1"])
        .exits(2)
        .prints(&["1 call made, 2 pending"])
        .says(&["cannot start `./not-there`"]);
}

#[test]
fn a_request_of_another_program_is_left_alone() {
    let project = scripted(&[], "");
    project.append(&json!({"type": "request", "id": "batch-1", "tool": "t", "args": {"text": "x"}}));
    project.go(&[]).exits(0).prints(&["0 calls made", "1 missing"]);
}

#[test]
fn rules_read_the_reply_to_a_call_for_data() {
    let rules = r#"
        call lookup(word: text, attempt: int) tool "t" expects "data".
        lookup("Bern", 1).
        lookup(Next, 2) :- request{id: R, attempt: 1}, reply_field{request: R, name: "near", value: Next}.
        relation said(word: text, text: text).
        said(Word, trim(Text)) :- request_arg{request: R, name: "word", value: Word}, reply{request: R, text: Text}.
    "#;
    let script =
        r#"case $row in *'"Bern","attempt":1'*) echo '{"near": ["Biel", "Thun"]}';; *) echo none;; esac"#;
    let project = scripted(&[], script).file("policy.dl", rules);
    project.go(&[]).exits(0).prints(&["3 calls made", "3 succeeded"]);
    project
        .run(&["query", "said", "log.jsonl", "--rules", "policy.dl"])
        .prints(&["Biel\tnone", "Thun\tnone"]);
}

#[test]
fn a_call_that_is_only_possible_is_not_made() {
    let project = scripted(&["a"], "cat claim.json");
    project.append(&json!({"type": "source", "id": "a", "revision": "v2", "text": "Undated."}));
    project
        .go(&[])
        .exits(0)
        .prints(&["0 calls made"])
        .says(&["`is_current` holds back 2 calls (unordered_revisions)"]);
}

#[test]
fn added_files_become_sources_and_a_change_a_new_revision() {
    let project = scripted(&[], "cat claim.json").file("notes/a.txt", "Ada lives in Bern.");
    std::fs::remove_file(project.path("log.jsonl")).unwrap();
    project.go(&[]).exits(2).says(&["there is no ledger"]);
    project.go(&["--add", "notes/a.txt", "--dry-run"]).exits(0).says(&["1 pending request"]);
    project.go(&["--add", "notes/a.txt"]).exits(0).prints(&["1 accepted"]);
    project.go(&["--add", "./notes/a.txt"]).prints(&["0 calls made"]);
    project.write("notes/a.txt", "Ada no longer works in Bern.");
    project.go(&["--add", "notes/a.txt"]).prints(&["1 call made", "1 stale_revision"]);
    assert_eq!(project.events("source").len(), 2);
}

#[test]
fn wrong_settings_are_told_before_anything_is_written() {
    let url = "url = \"http://127.0.0.1:1/v1\"\nmodel = \"m\"";
    for (settings, message) in [
        ("command = \"sh tool.sh\"".to_owned(), "groundrules.toml:2: "),
        ("command = []".to_owned(), "`command` is empty"),
        ("command = [\"sh\"]\nretries = 2".to_owned(), "`retries` goes with a `url`"),
        ("command = [\"sh\"]\ntimeout = -1".to_owned(), "`timeout` is in seconds"),
        ("model = \"m\"".to_owned(), "either a `command` or a `url`"),
        (format!("{url}\napi_key = \"sk-secret\""), "groundrules.toml:4: unknown field `api_key`"),
        (format!("{url}\napi_key_env = \"sk-secret\""), "never the key itself"),
        (
            format!("{url}\napi_key_env = \"GROUNDRULES_UNSET\""),
            "set the environment variable `GROUNDRULES_UNSET`",
        ),
        (format!("{url}\ntemplate = \"{{txet}}\""), "`template` names `{txet}`"),
        (format!("{url}\nparameters.stream = true"), "cannot set `stream`"),
        (url.replace("//", "//me:sk-secret@"), "must hold no password"),
    ] {
        let project = project(&["a"], &settings);
        assert!(!project.go(&[]).exits(2).says(&[message]).stderr.contains("sk-secret"));
        assert_eq!(project.json_lines("log.jsonl"), [source("a")]);
    }
    Project::with_log(&[source("a")]).file("policy.dl", RULES).go(&[]).exits(2).says(&["sets no tool `t`"]);
}

#[test]
fn a_wrong_call_is_an_error_of_the_rules() {
    for (rules, message) in [
        (r#"call c(a: text) expects "answer"."#, "expects `claims`, `data` or a `source`"),
        ("call c(attempt: text).", "must be an `int`"),
        ("call c(source: int).", "must be `text`"),
    ] {
        Project::new()
            .file("policy.dl", rules)
            .run(&["check", "policy.dl"])
            .exits(2)
            .says(&[message, "policy.dl:1"]);
    }
}

#[test]
fn rules_that_want_a_call_start_a_ledger_and_the_run_shows_its_progress() {
    let project = scripted(&[], "echo '{}'")
        .file("policy.dl", r#"call ping(n: int) tool "t" expects "data". ping(1). ping(2)."#);
    std::fs::remove_file(project.path("log.jsonl")).unwrap();
    project.go(&[]).exits(0).prints(&["2 calls made"]).says(&["0 of 2 calls done"]);
    project.verified();
}

const FETCHING: &str = r#"
    use std.grounded.
    permits("page", "*").
    call page(url: text) tool "t" expects "source".
    page(Url) :- Url in ["bern", "broken"].
    call read(source: text, revision: text, text: text) tool "t".
    read(S, R, T) :- source{id: S, revision: R, kind: "page"}, source_text{source: S, revision: R, text: T}.
"#;
const FETCHER: &str =
    "case $row in *page:*) cat claim.json;; *broken*) exit 1;; *) echo 'Ada is in Bern.';; esac";

#[test]
fn a_reply_becomes_a_source_that_a_later_call_quotes() {
    let project = scripted(&["bern"], FETCHER).file("policy.dl", FETCHING);
    project.go(&[]).prints(&["3 calls made", "1 accepted"]);
    let [_, made] = &project.events("source")[..] else { panic!("a call that failed makes no source") };
    assert_eq!([&made["id"], &made["kind"]], ["page:bern", "page"]);
    project.go(&[]).prints(&["0 calls made"]);
    assert_eq!(project.events("source").len(), 2);
    project.verified();
}

#[test]
fn a_source_that_a_run_did_not_get_to_write_is_made_from_its_receipt() {
    let project = scripted(&["bern"], FETCHER).file("policy.dl", FETCHING.replace(r#", "broken""#, ""));
    project.go(&["--max-calls", "1"]).exits(1);
    let ledger = project.read("log.jsonl");
    let cut = ledger[..ledger.find(r#""kind":"page""#).unwrap()].rfind('\n').unwrap();
    project.write("log.jsonl", &ledger[..=cut]);
    project.go(&[]).exits(0).prints(&["1 call made", "1 accepted"]);
}

#[test]
fn a_models_reply_cannot_become_a_source() {
    let project = project(&["a"], "command = ['cat']\nmodel = 'm'").file("policy.dl", FETCHING);
    project.go(&[]).exits(2).says(&["`page` expects a source, but the tool `t` is a model"]);
}

#[test]
fn rows_that_differ_in_any_column_make_different_sources() {
    let rules = r#"call page(url: text, number: int, attempt: int) tool "t" expects "source". page("a", 1, 1). page("a", 2, 1)."#;
    let project = project(&[], "command = ['cat']").file("policy.dl", rules);
    project.go(&[]).exits(0);
    let mut ids = Vec::from_iter(project.events("source").iter().map(|source| source["id"].to_string()));
    ids.sort();
    assert_eq!(ids, [r#""page:a:1""#, r#""page:a:2""#]);
}
