//! `gate`: verdicts, what it tells the next try, and its ledger. These need git and a POSIX shell.

#![cfg(all(unix, feature = "tools"))]

mod checkout;
mod trees;

use serde_json::json;

use checkout::{Checkout, LEDGER, YES, failures, replying};

#[test]
fn done_is_accepted_with_passing_tests_a_diff_and_a_yes() {
    let checkout = Checkout::edited();
    let report = checkout.gate("grep -q new a.txt", YES, &[]).exits(0).json();
    assert_eq!((&report["status"], &report["failures"]), (&json!("accepted"), &json!([])));
    let input = checkout.reviewer_input();
    assert_eq!(input["task"], "Edit a");
    assert!(input["diff"].as_str().unwrap().ends_with("+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n"));
    assert_eq!(report["base"], checkout.sh("git rev-parse HEAD"));
    assert_eq!(report["revision"], checkout.sh("git add -A && git write-tree"));
}

#[test]
fn every_failure_is_told_to_the_next_try() {
    let checkout = Checkout::new();
    let test = r"echo 'running 2 tests'; printf '\033[31mtotals: expected 3\033[0m\n' >&2; exit 101";
    let reviewer = replying(r#"{"answer": "no", "reason": "Nothing was edited."}"#);
    let args = ["gate", "--base", "HEAD", "--task", "Edit a", "--test", test, "--reviewer", &reviewer];
    let run = checkout.run(&args).exits(1).says(&["groundrules explain try-1 .git/groundrules-gate.jsonl"]);
    insta::with_settings!({filters => vec![("[0-9a-f]{12}", "HASH")]}, { insta::assert_snapshot!(run.stdout) });
    let report = checkout.gate(test, &reviewer, &[]).exits(1).json();
    assert_eq!(failures(&report, "refused"), ["empty_diff", "out_of_scope", "tests_failed"]);
    let details = json!({"exit_code": "101", "output": "running 2 tests\ntotals: expected 3"});
    assert_eq!(report["failures"][2]["details"], details);
}

#[test]
fn a_reviewer_without_a_clear_reply_gives_unknown_even_after_an_earlier_yes() {
    let checkout = Checkout::edited();
    checkout.gate("true", YES, &[]).exits(0);
    for (reviewer, cause) in [
        (format!("{YES}; exit 3"), "it exited with 3"),
        (format!("{YES}; kill -9 $$"), "killed by a signal"),
        ("./no-such-reviewer".into(), "it exited with 127"),
        ("yes".into(), "past the limit"),
        ("true".into(), "blank"),
        ("cat".into(), "no object with an `answer`"),
        (replying("yes"), "no JSON"),
        (replying(r#"I cannot say {"answer": "yes"}"#), "prose"),
        (replying(r#"{"answer": "no", "answer": "yes"}"#), "repeats the key"),
        (replying(r#"{"answer": "no"} {"answer": "yes"}"#), "it should be like"),
        (replying(r#"{"answer": true}"#), "is not one of"),
        (replying(r#"{"answer": "yes", "reason": "cut"#), "it should be like"),
    ] {
        let report = checkout.gate("true", &reviewer, &[]).exits(1).json();
        assert_eq!(failures(&report, "unknown"), ["not_reviewed"], "{reviewer}");
        let error = report["failures"][0]["details"]["error"].as_str().unwrap();
        assert!(error.contains(cause), "{reviewer}: {error}");
    }
}

#[test]
fn a_reply_may_be_fenced_but_gives_only_an_answer_and_a_reason() {
    let checkout = Checkout::edited();
    let reviewer = replying("```json\n{\"answer\": \"yes\", \"exit_code\": 0, \"by\": \"ann\"}\n```");
    checkout.gate("true", &reviewer, &[]).exits(0);
    assert_eq!(
        failures(&checkout.gate("false", &reviewer, &[]).exits(1).json(), "refused"),
        ["tests_failed"]
    );
}

#[test]
fn commands_that_hang_are_stopped_and_decide_nothing() {
    let report = Checkout::edited()
        .gate("sleep 600", &format!("{YES}; sleep 600"), &["--timeout", "1"])
        .exits(1)
        .json();
    assert_eq!(failures(&report, "unknown"), ["not_reviewed", "tests_not_run"]);
    assert_eq!(report["failures"][1]["details"]["error"], "it was stopped after 1 second");
}

#[test]
fn tests_that_did_not_run_have_not_failed() {
    for test in ["./no-such-tests", "./a.txt", "kill -9 $$", "sh -c 'kill -9 $$'; exit"] {
        let report = Checkout::edited().gate(test, YES, &[]).exits(1).json();
        assert_eq!(failures(&report, "unknown"), ["tests_not_run"], "{test}");
    }
}

#[test]
fn the_worker_cannot_be_the_reviewer() {
    let checkout = Checkout::edited();
    for names in [&["--worker", "Bot", "--reviewer-name", "bot "][..], &["--worker", YES]] {
        assert_eq!(
            failures(&checkout.gate("true", YES, names).exits(1).json(), "unknown"),
            ["reviewer_is_worker"]
        );
    }
}

#[test]
fn a_tree_that_changed_meanwhile_gives_unknown() {
    let no = replying(r#"{"answer": "no"}"#);
    for (test, reviewer, name) in [
        ("echo NEW > a.txt", YES.to_owned(), "a.txt"),
        ("touch made.o; false", no, "made.o"),
        ("false", format!("rm b.txt; {YES}"), "b.txt"),
        ("touch made.o", format!("rm made.o; {YES}"), "made.o"),
    ] {
        let report = Checkout::edited().gate(test, &reviewer, &[]).exits(1).json();
        assert_eq!(failures(&report, "unknown"), ["tree_changed"], "{test}");
        assert_eq!(report["failures"][0]["details"]["changed_meanwhile"], name);
    }
}

#[test]
fn only_the_end_of_a_huge_output_is_kept() {
    let checkout = Checkout::edited();
    let test = r"yes 'a line of a long test run' | head -n 800000; printf 'caf\351 failed\n'; exit 1";
    let report = checkout.gate(test, YES, &[]).exits(1).json();
    let output = report["failures"][0]["details"]["output"].as_str().unwrap();
    assert!(
        output.starts_with("[earlier output is left out]\na line") && output.ends_with(r"caf\xe9 failed")
    );
    assert!(checkout.ledger().len() < 40_000);
}

#[test]
fn the_task_is_never_read_by_a_shell() {
    let (checkout, task) = (Checkout::edited(), "- fix `touch x` and $(touch y)\n- it's \"done\"");
    checkout.run(&["gate", "--base", "HEAD", "--task", task, "--test", "true", "--reviewer", YES]).exits(0);
    assert_eq!(checkout.reviewer_input()["task"], task);
}

#[test]
fn the_ledger_replays_every_try_as_it_was_judged() {
    let checkout = Checkout::edited();
    checkout.gate("false", YES, &[]).exits(1);
    checkout.gate("true", "exit 1", &[]).exits(1);
    checkout.sh("echo newer > a.txt");
    checkout.gate("true", YES, &[]).exits(0);
    let elsewhere = crate::support::Project::new().file("ledger.jsonl", checkout.ledger());
    let replay =
        |args: &[&str]| elsewhere.run(&[args, &["ledger.jsonl", "--rules", "std.completion"]].concat());
    let rows = replay(&["eval", "--format", "jsonl"]).exits(0);
    let statuses: Vec<_> = rows.json_lines().iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["refused", "unknown", "accepted"]);
    assert_eq!(rows.json_lines()[1]["needs"][0]["cause"], "tool_failed");
    replay(&["explain", "try-1"]).exits(0).prints(&["try-1 is refused: tests_failed"]);
    elsewhere.write("verdicts.jsonl", rows.stdout);
    replay(&["verify", "--verdicts", "verdicts.jsonl"]).exits(0);
    elsewhere.write("ledger.jsonl", checkout.ledger().replacen(r#""exit_code":1"#, r#""exit_code":0"#, 1));
    replay(&["verify"]).exits(1);
}

#[test]
fn a_try_that_was_killed_stays_unknown_and_the_next_goes_on() {
    let checkout = Checkout::edited();
    checkout.sh("gate --test 'kill -9 $PPID' || true");
    assert_eq!(checkout.gate("true", YES, &[]).exits(0).json()["claim"], "try-2");
    let explained = checkout.run(&["explain", "try-1", LEDGER, "--rules", "std.completion"]);
    explained.exits(0).prints(&["try-1 is unknown: not_reviewed, tests_not_run"]);
}

#[test]
fn a_person_can_settle_what_no_reviewer_did() {
    let checkout = Checkout::edited();
    let args = ["gate", "--base", "HEAD", "--task", "Edit a", "--test", "true", "--format", "json"];
    assert_eq!(failures(&checkout.run(&args).exits(1).json(), "unknown"), ["not_reviewed"]);
    let report = checkout.gate("true", &replying(r#"{"answer": "unclear"}"#), &[]).exits(1).json();
    assert_eq!(failures(&report, "unknown"), ["scope_unclear"]);
    let eval = |more: &[&str]| checkout.run(&[&["eval", LEDGER, "--rules", "std.completion"], more].concat());
    let rows = eval(&["--format", "jsonl"]).exits(0).json_lines();
    let answers = rows.iter().zip(["yes", "approved"]).map(|(row, answer)| {
        let need = &row["needs"][0];
        json!({"type": "answer", "question": need["question"], "key": need["key"], "answer": answer, "by": "ann"})
    });
    checkout.project.write("answers.jsonl", crate::support::lines(&answers.collect::<Vec<_>>()));
    assert_eq!(eval(&["../answers.jsonl", "--format", "json"]).exits(0).json()["claims"]["accepted"], 2);
}

#[test]
fn rules_of_ones_own_tighten_the_gate() {
    let checkout = Checkout::edited();
    let rules = crate::support::repository("fixtures/completion/protected.dl");
    checkout.gate("true", YES, &["--rules", rules.to_str().unwrap()]).exits(0);
    checkout.sh("mkdir .ci && echo true > .ci/run");
    let report = checkout.gate("true", YES, &["--rules", rules.to_str().unwrap()]).exits(1).json();
    assert_eq!(failures(&report, "refused"), ["checks_edited"]);
    assert_eq!(report["failures"][0]["advice"], "Leave the files under .ci/ as they were.");
}

#[test]
fn bad_usage_runs_nothing() {
    let checkout = Checkout::edited();
    let with_base = |base| checkout.run(&["gate", base, "--task", "t", "--test", "touch ran"]).exits(2);
    for base in ["--base=nowhere", "--base=HEAD:a.txt", "--base=--all", "--base=^HEAD"] {
        with_base(base).says(&["is no commit of this checkout"]);
    }
    checkout.gate(" ", YES, &[]).exits(2).says(&["it is blank"]);
    checkout.gate("touch ran", YES, &["--rules", "std.grounded"]).exits(2).says(&["use std.completion."]);
    assert_eq!(checkout.sh("ls"), "a.txt\nb.txt");
    checkout.sh("rm -rf .git");
    with_base("--base=HEAD").says(&["the gate needs a git checkout"]);
}

#[test]
fn the_audit_finds_an_honest_try_backed_by_its_receipts() {
    let checkout = Checkout::edited();
    checkout.gate("true", YES, &[]).exits(0);
    let audit = checkout.run(&["audit", LEDGER, "--rules", "std.completion", "--format", "json"]).json();
    assert_eq!((&audit["claims"], &audit["without_receipt"]), (&json!(1), &json!([])));
}

#[test]
fn settings_in_the_checkout_choose_no_rules() {
    let checkout = Checkout::edited();
    checkout.sh("echo 'rules = \"nowhere.dl\"' > groundrules.toml");
    assert_eq!(failures(&checkout.gate("false", YES, &[]).exits(1).json(), "refused"), ["tests_failed"]);
}

/// It says no when it is first asked, and yes ever after.
const RELENTING: &str = r#"if [ -e "$HOME/asked" ]; then echo '{"answer": "yes"}'
    else touch "$HOME/asked"; echo '{"answer": "no", "reason": "It edits too much."}'; fi"#;

#[test]
fn a_no_stands_until_the_work_the_task_or_the_reviewer_changes() {
    let turned_down = || {
        let checkout = Checkout::edited();
        checkout.gate("true", RELENTING, &[]).exits(1);
        checkout
    };
    let checkout = turned_down();
    for _ in 0..2 {
        let report = checkout.gate("true", RELENTING, &[]).exits(1).json();
        assert_eq!(failures(&report, "refused"), ["out_of_scope"]);
        assert_eq!(
            report["failures"][0]["details"],
            json!({"reason": "It edits too much.", "said_of": "try-1"})
        );
    }
    checkout.sh("echo newer > a.txt");
    checkout.gate("true", RELENTING, &[]).exits(0);
    checkout.sh("echo new > a.txt");
    checkout.gate("true", RELENTING, &[]).exits(1);

    turned_down().gate("true", YES, &[]).exits(0);
    turned_down().gate("true", RELENTING, &["--reviewer-name", "another"]).exits(0);
    let other_task =
        ["gate", "--base", "HEAD", "--task", "Redo a", "--test", "true", "--reviewer", RELENTING];
    turned_down().run(&other_task).exits(0);
}

#[test]
fn a_person_signs_off_on_a_no_or_upholds_it_for_every_reviewer() {
    let no = replying(r#"{"answer": "no"}"#);
    for (key, reviewer, code) in [("a", &*no, 0), ("r", YES, 1)] {
        let checkout = Checkout::edited();
        checkout.gate("true", &no, &[]).exits(1);
        checkout.sh(&format!(
            r#"echo {key} | "$BINARY" ask {LEDGER} --rules std.completion -i --by ann --ledger"#
        ));
        checkout.gate("true", reviewer, &[]).exits(code);
    }
}
