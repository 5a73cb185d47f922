//! Answers only settle verdicts, also where rules make claims from unknown ones and then compare them.

use std::collections::BTreeMap;

use groundrules::{Evaluation, Policy, Status};
use serde_json::{Map, Value, json};

use crate::dice::{Dice, features, for_all};
use crate::logs::evaluate;
use crate::support::lines;

const AMOUNTS: [&str; 5] = ["10", "2.5", "12.5", "20", "1"];
const TERMS: &str = r#"A, C : claim{id: C, subject: I, property: P, value: V}, number(V, A)"#;

/// Each is about the claim `C`, a stated net amount `V` of the subject `I`, and reads the totals.
const CHECKS: [&str; 9] = [
    r#"claim{subject: I, property: "total", value: T}, number(V, N), number(T, M), N != M"#,
    r#"claim{subject: I, property: "total", value: V}"#,
    r#"not claim{subject: I, property: "total", value: V}"#,
    r#"not claim{subject: I, property: "total", value: ""}"#,
    r#"claim{subject: I, property: "total", value: T}, contains(T, "2")"#,
    r#"total_of(I, M), number(V, N), M > N"#,
    r#"claim{id: D, subject: I}, claim_field{claim: D, name: "note", value: T}, ends_with(T, "5")"#,
    r#"count { D : claim{id: D, subject: I, property: "total"} } >= 2"#,
    r#"sum { M : total_of(I, M) } >= 5"#,
];

fn rules(dice: &mut Dice) -> String {
    let fold = dice.pick(&["sum", "max", "min", "count"]);
    // With `P` outside the aggregate, one subject has a total for each property.
    let aggregate = match dice.one_in(3) {
        true => format!(r#"P in ["amount", "fee"], S = {fold} {{ {TERMS} }}"#),
        false => format!(r#"S = {fold} {{ {TERMS}, P in ["amount", "fee"] }}"#),
    };
    let body =
        if dice.one_in(4) { "folded(I, S)".to_owned() } else { format!("source{{id: I}}, {aggregate}") };
    let property = dice.pick(&["total", "total", "total", "net"]);
    let (value, note) = dice.pick(&[("text(S)", r#""""#), ("text(S * 2)", "text(S)"), (r#""1""#, "text(S)")]);
    let objection = |dice: &mut Dice| {
        let (head, check) = (dice.pick(&["refuse", "hold"]), dice.pick(&CHECKS));
        format!(r#"{head}(C, "odd") :- claim{{id: C, subject: I, property: "net", value: V}}, {check}."#)
    };
    let objections = dice.several(1, 2, objection).join("\n");
    let single = if dice.one_in(2) { r#"single_valued("net")."# } else { "" };
    format!(
        r#"use std.grounded. permits("*", "*"). judged("amount"). reviewed("fee"). {single}
derived total(subject: text, property: text, value: text, note: text).
total(I, "{property}", {value}, {note}) :- {body}.
derived net(subject: text, property: text, value: decimal).
net(I, "net", N) :- claim{{subject: I, property: "stated", value: V}}, number(V, N).
relation total_of(subject: text, value: decimal).
total_of(I, M) :- claim{{subject: I, property: "total", value: T}}, number(T, M).
relation folded(subject: text, value: decimal).
folded(I, S) :- source{{id: I}}, {aggregate}.
{objections}
"#
    )
}

fn log(dice: &mut Dice) -> Vec<Value> {
    let mut events = Vec::new();
    for source in ["x", "y"] {
        events.push(json!({"type": "source", "id": source, "text": AMOUNTS.join(" or ")}));
        let terms = dice.several(1, 3, |dice| dice.pick(&["amount", "fee"]));
        for (nth, property) in terms.into_iter().chain(["stated"]).enumerate() {
            let value = dice.pick(&AMOUNTS);
            events.push(json!({"type": "claim", "id": format!("{source}{nth}"), "source": source,
                               "property": property, "value": value, "quote": value}));
        }
    }
    events
}

fn statuses(evaluation: &Evaluation) -> BTreeMap<String, Status> {
    evaluation.statuses().map(|(claim, status)| (claim.to_owned(), status)).collect()
}

/// An answer to some of the questions about the log's own claims.
fn answers(evaluation: &Evaluation, dice: &mut Dice) -> Vec<Value> {
    let logged = evaluation.verdicts().filter(|verdict| verdict.origin == "model");
    let mut keys = BTreeMap::new();
    for need in logged.flat_map(|verdict| verdict.needs) {
        let key: Map<String, Value> =
            need.key.iter().map(|(name, value)| ((*name).into(), json!(value))).collect();
        keys.insert(json!(key).to_string(), (need.question, key));
    }
    let answer = |(question, key): (&str, Map<String, Value>)| {
        let answers = if question == "review" { ["approved", "rejected"] } else { ["yes", "no"] };
        let answer = answers[usize::from(dice.one_in(3))];
        let event =
            json!({"type": "answer", "question": question, "key": key, "answer": answer, "by": "ann"});
        (!dice.one_in(3)).then_some(event)
    };
    keys.into_values().filter_map(answer).collect()
}

#[test]
fn no_answer_changes_an_accepted_or_a_refused_claim() {
    for_all(40, &["a value came", "accepted", "refused"], |dice| {
        let (rules, mut events) = (rules(dice), log(dice));
        let policy = Policy::from_text("policy.dl", &rules).unwrap_or_else(|error| panic!("{error}"));
        let (mut before, mut seen) = (evaluate(&policy, &events), Vec::new());
        for _ in 0..2 {
            events.extend(answers(&before, dice));
            let after = evaluate(&policy, &events);
            let later = statuses(&after);
            for verdict in before.verdicts() {
                let status = later.get(verdict.claim);
                if verdict.status != Status::Unknown {
                    assert_eq!(Some(&verdict.status), status, "{}\n{rules}{}", verdict.claim, lines(&events));
                } else if verdict.origin == "derived" {
                    assert!(
                        verdict.needs.len() + verdict.holds.len() > 0,
                        "{}\n{rules}{}",
                        verdict.claim,
                        lines(&events)
                    );
                    seen.extend(status.map(Status::to_string));
                    seen.extend(features([("a value came", verdict.value.is_empty() && status.is_none())]));
                }
            }
            before = after;
        }
        seen
    });
}
