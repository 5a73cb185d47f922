//! Derived claims rest on accepted claims, and on nothing less.

use serde_json::{Value, json};

use super::{ARGS, outcomes, project, proposed, review, source};

const TOTAL: &str = r#"use std.grounded.
permits("document", "*"). permits("derived", "total"). single_valued("total"). reviewed("bonus").
value_type("fee", "number"). value_type("bonus", "number").
derived total(subject: text, property: text, value: decimal, unit: text).
// The total is the sum of the fees and the bonus.
total(Subject, "total", Sum, "CHF") :-
    claim{subject: Subject, property: "fee"},
    Sum = sum { Amount, Claim : claim{id: Claim, subject: Subject, property: Property, value: Value},
                Property in ["fee", "bonus"], number(Value, Amount) }.
"#;

fn log(claims: &[(&str, &str)]) -> Vec<Value> {
    let claim = |&(property, value): &(&str, &str)| json!({"type": "claim", "subject": "ada", "source": "s", "property": property, "value": value, "quote": value});
    claims.iter().map(claim).chain([source("s", "Fees of 10 and 20, a bonus of 5, and 99 in all.")]).collect()
}

#[test]
fn it_needs_no_quote_and_leaves_refused_claims_out() {
    let project = project(TOTAL, &log(&[("fee", "10"), ("fee", "20"), ("fee", "700")]));
    let (id, row) = proposed(project.verdicts(&ARGS));
    assert_eq!([&row["value"], &row["status"], &row["fields"]["unit"]], ["30", "accepted", "CHF"]);
    let run = |args: &[&str]| project.run(&[args, &ARGS].concat()).exits(0);
    run(&["explain", &id, "--proof"]).prints(&[
        "its proof is its evidence",
        "Proposed by `total` (derived)",
        "it comes to 30",
    ]);
    run(&["explain", r#"total("ada", _, _, _)"#]).prints(&["it comes to 30"]);
    run(&["query", "total"]).prints(&["ada\ttotal\t30\tCHF"]);
}

#[test]
fn a_sum_waits_with_a_blank_while_a_term_is_unknown() {
    let events = log(&[("fee", "10"), ("bonus", "5")]);
    let (_, row) = proposed(project(TOTAL, &events).verdicts(&ARGS));
    assert_eq!(
        [&row["value"], &row["status"], &row["needs"][0]["key"]["property"]],
        ["", "unknown", "bonus"]
    );
    assert_eq!((&row["holds"], row["needs"].as_array().unwrap().len()), (&json!([]), 1));
    for (answer, total) in [("approved", "derived 15: accepted"), ("rejected", "derived 10: accepted")] {
        let events = [events.clone(), vec![review("bonus", "5", "5", "s", answer)]].concat();
        assert_eq!(outcomes(&project(TOTAL, &events))[0], total);
    }
}

#[test]
fn a_claim_that_is_compared_with_a_blank_waits_too() {
    let rules = format!(
        r#"{TOTAL} permits("derived", "net"). derived net(subject: text, property: text, value: decimal).
net(Subject, "net", 15) :- claim{{subject: Subject, property: "fee"}}.
refuse(Claim, "differs") :- claim{{id: Claim, property: "net", value: Net}}, not claim{{property: "total", value: Net}}."#
    );
    let events = log(&[("fee", "10"), ("bonus", "5")]);
    assert_eq!(outcomes(&project(&rules, &events))[..2], ["derived 15: unknown", "derived : unknown"]);
    for (answer, net) in [("approved", "derived 15: accepted"), ("rejected", "derived 15: refused differs")] {
        let events = [events.clone(), vec![review("bonus", "5", "5", "s", answer)]].concat();
        assert!(outcomes(&project(&rules, &events)).contains(&net.to_owned()));
    }
}

#[test]
fn neither_the_presence_nor_the_absence_of_an_unknown_claim_is_certain() {
    let rules = r#"use std.grounded. permits("*", "*"). reviewed("bonus").
derived plan(subject: text, property: text, value: text).
plan(Subject, "plan", "variable") :- claim{subject: Subject, property: "bonus"}.
plan(Subject, "plan", "fixed") :- claim{subject: Subject}, not claim{subject: Subject, property: "bonus"}."#;
    let events = log(&[("fee", "10"), ("bonus", "5")]);
    assert_eq!(
        outcomes(&project(rules, &events))[..2],
        ["derived fixed: unknown", "derived variable: unknown"]
    );
    let events = [events, vec![review("bonus", "5", "5", "s", "rejected")]].concat();
    assert_eq!(outcomes(&project(rules, &events))[..2], ["derived fixed: accepted", "model 10: accepted"]);
}

#[test]
fn it_never_displaces_the_models_value() {
    assert_eq!(
        outcomes(&project(TOTAL, &log(&[("fee", "10"), ("total", "99")]))),
        ["derived 10: refused contradicts_claim", "model 10: accepted", "model 99: accepted"]
    );
}

#[test]
fn it_cannot_unseat_the_claim_that_it_rests_on() {
    let rules = format!(
        r#"{TOTAL} refuse(Claim, "totalled") :- claim{{id: Claim, property: "fee"}}, claim{{property: "total"}}."#
    );
    assert_eq!(
        outcomes(&project(&rules, &log(&[("fee", "10")]))),
        ["derived 10: accepted", "model 10: accepted"]
    );
}

#[test]
fn it_faces_permissions_types_and_reviews() {
    let events = log(&[("fee", "10")]);
    let first = |rules: &str, events: &[Value]| outcomes(&project(rules, events)).remove(0);
    let unpermitted = TOTAL.replace(r#"permits("derived", "total")."#, "");
    assert_eq!(first(&unpermitted, &events), "derived 10: refused source_not_permitted");
    assert_eq!(
        first(&format!(r#"{TOTAL} value_type("total", "date")."#), &events),
        "derived 10: refused invalid_value"
    );
    let reviewed = format!(r#"{TOTAL} reviewed("total")."#);
    assert_eq!(first(&reviewed, &events), "derived 10: unknown needs_review");
    let approved = [events, vec![review("total", "10", "", "", "approved")]].concat();
    assert_eq!(first(&reviewed, &approved), "derived 10: accepted");
}

#[test]
fn it_may_rest_on_a_tools_data_and_not_on_a_models() {
    let rules = r#"use std.grounded. permits("*", "*").
derived rate(subject: text, property: text, value: text).
rate("chf", "rate", Value) :- reply_field{name: "rate", value: Value}."#;
    let replied = |model: &str| {
        let request = json!({"type": "request", "id": "r", "expects": "data", "model": model});
        let receipt =
            json!({"type": "receipt", "request": "r", "status": "succeeded", "reply": r#"{"rate": 2}"#});
        project(rules, &[request, receipt])
    };
    assert_eq!(outcomes(&replied("")), ["derived 2: accepted"]);
    replied("m").run(&[&["eval"][..], &ARGS].concat()).exits(2).says(&["`rate` rests on a model's reply"]);
}

#[test]
fn a_term_that_does_not_convert_gets_a_warning() {
    let check = |rules: &str| project(rules, &[]).run(&["check", ARGS[2], "--deny-warnings"]);
    check(TOTAL).exits(0);
    check(&TOTAL.replace("value_type", "// ")).exits(1).says(&["[fails_open]", "is left out of this result"]);
}
