//! Between its first and its last round, `run` judges only the part of the ledger that has changed.

use serde_json::json;

use super::{scripted, source};

/// Each reply names the next step, up to the fourth.
const STEPS: &str = r#"
    call step(number: int) tool "t" expects "data".
    relation done(number: int).
    done(N) :- request_arg{request: R, name: "number", value: V}, receipt{request: R}, integer(V, N).
    step(1).
"#;

#[test]
fn a_call_that_each_part_wants_is_made_once() {
    let project =
        scripted(&["a"], "echo {}").file("policy.dl", format!("{STEPS} step(N + 1) :- done(N), N < 4."));
    project.go(&[]).exits(0).prints(&["4 calls made, 0 pending"]);
    assert_eq!(project.json_lines("calls"), [1, 2, 3, 4].map(|number| json!({"number": number})));
}

#[test]
fn a_rule_that_counts_over_the_whole_ledger_sees_all_of_it() {
    let rules = format!("{STEPS} step(N + 1) :- done(N), N < 9, count {{ R : receipt{{request: R}} }} < 3.");
    scripted(&["a"], "echo {}")
        .file("policy.dl", rules)
        .go(&[])
        .exits(0)
        .prints(&["3 calls made, 0 pending"]);
}

#[test]
fn a_round_sees_the_earlier_lines_that_it_is_linked_to() {
    let rules = r#"
        use std.grounded. permits("*", "*"). single_valued("city").
        call read(source: text, subject: text) tool "t".
        read("new", "ada").
        call welcome(subject: text) tool "t" expects "data".
        welcome(X) :- claim{id: C, subject: X, source: "new"}, verdict(C, "accepted")."#;
    let rival = json!({"type": "claim", "subject": "ada", "property": "city", "value": "Ada", "quote": "Ada lives", "source": "old"});
    for (has_rival, made) in [(false, "2 calls made"), (true, "1 call made")] {
        let project = scripted(&["new"], "cat claim.json").file("policy.dl", rules);
        [source("old"), rival.clone()].iter().filter(|_| has_rival).for_each(|event| project.append(event));
        project.go(&[]).exits(0).prints(&[made]);
    }
}

#[test]
fn a_judge_is_shown_what_the_whole_ledger_knows() {
    let rules = r#"
        use std.grounded. permits("*", "*").
        call read(source: text) tool "t". read("cv").
        question safe(subject: text) -> "yes" | "no" tool "t" shows "known".
        pub relation known(subject: text, name: text, text: text).
        known(Place, "warning", V) :- claim{subject: Place, property: "warning", value: V}.
        refuse(C, "unsafe") :- claim{id: C, property: "city", value: Place}, safe(Place, "no")."#;
    let script = "case $row in *floods*) echo no;; *safe*) echo yes;; *) cat claim.json;; esac";
    let project = scripted(&["cv", "news"], script).file("policy.dl", rules);
    project.append(&json!({"type": "claim", "source": "news", "subject": "Bern", "property": "warning", "value": "floods"}));
    project.go(&[]).exits(0).prints(&["2 calls made", "1 unsafe"]);
}
