//! Runs the stages in one process, and compares them with one run over the whole log.

use std::collections::BTreeMap;
use std::sync::Arc;

use deciding::{Error, Evaluation, Input, Options, Policy};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::{MOST_HASHED_EVENTS, MOST_REPORTS, Plan, Row, log_sha256};

const FILE: &str = "log.jsonl";
const TABLES: &str = r#"use std.grounded. permits("*", "*").
    single_valued("city"). required("city"). judged("mood"). reviewed("job")."#;

/// Rules that reach all that a shard is given.
const FAR_REACHING: &str = r#"
    use std.cautious.
    question trusted(source: text) -> "yes" | "no".
    relation about(claim: text, subject: text).
    about(C, X) :- claim{id: C, subject: X}.
    relation linked(claim: text, other: text).
    linked(C, D) :- about(C, X), claim{id: D, subject: Y}, Y = X.
    linked(C, E) :- linked(C, D), linked(D, E).
    hold(C, "beside_a_failure") :-
        linked(C, D), claim{id: D, request: R}, receipt{request: R, status: "truncated"}.
    hold(C, "untrusted") :- claim{id: C, source: S, property: "job"}, not trusted(S, "yes").
    refuse(C, "saw_many") :-
        claim{id: C, request: R}, count { S, V : shown{request: R, source: S}, source{id: S, revision: V} } >= 3."#;

/// Claims of each origin, by each way in which a rule may reach a subject.
const PROPOSING: &str = r#"
    guard stamp(subject: text, property: text, value: text, quote: text, source: text, revision: text) prevents "a loss".
    stamp(S, "city", V, Q, S, R) :- source_text{source: S, revision: R, text: T}, captures(T, r"or (Basel)", Q, V), S != "s2".
    fallback first(subject: text, property: text, value: text, quote: text, source: text, revision: text, request: text).
    first(S, "city", V, Q, S, R, Request) :-
        gave_nothing(Request), shown{request: Request, source: S, revision: R},
        source_text{source: S, revision: R, text: T}, captures(T, r"(Bern) or", Q, V).
    advisory hint(subject: text, property: text, value: text, quote: text, source: text, revision: text).
    hint(X, "job", V, Q, S, R) :-
        request{id: Request, subject: X}, X != "", shown{request: Request, source: S, revision: R},
        source_text{source: S, revision: R, text: T}, captures(T, r"(Bern) or", Q, V).
    derived cities(subject: text, property: text, value: int).
    cities(X, "cities", count { V : claim{subject: X, property: "city", value: V} }) :- claim{subject: X}, X != ""."#;

/// The verdicts by claim, and the summary.
type Judged = (BTreeMap<String, Value>, Value);

fn verdicts(judged: &Evaluation) -> impl Iterator<Item = (String, Value)> {
    judged.verdicts().map(|verdict| (verdict.claim.to_owned(), json!(verdict)))
}

fn whole(policy: &Policy, lines: &[String], options: &Options) -> Result<Judged, Error> {
    let judged = policy.evaluate(&[Input::text(FILE, lines.join("\n"))], options)?;
    Ok((verdicts(&judged).collect(), json!(judged.summary())))
}

/// The rows that go to a stage, by group.
fn groups(rows: &[Row], stage: &str) -> BTreeMap<u32, Vec<Row>> {
    let mut groups: BTreeMap<u32, Vec<Row>> = BTreeMap::new();
    for row in rows.iter().rev().filter(|row| row.role.stage() == stage) {
        groups.entry(row.group).or_default().push(row.clone());
    }
    groups
}

fn routed(plan: &Plan, mut rows: Vec<Row>) -> Result<Vec<Row>, Error> {
    for (group, calls) in groups(&rows, "route") {
        rows.extend(plan.route(group, &calls)?);
    }
    for sources in groups(&rows, "supply").values() {
        rows.extend(plan.supply(sources)?);
    }
    Ok(rows)
}

fn sharded(policy: &Policy, lines: &[String], options: &Options, shards: u32) -> Result<Judged, Error> {
    let plan = Plan::new(Arc::new(policy.clone()), shards, options.clone())?;
    let mut split = Vec::new();
    for batch in (1..).zip(lines).collect::<Vec<_>>().chunks(4) {
        split.extend(plan.split(FILE, batch)?);
    }
    let contested = plan.screen(&routed(&plan, split.clone())?)?;
    let plan = plan.without(contested);
    let (mut rows, mut all) = (routed(&plan, split)?, BTreeMap::new());
    for (shard, events) in groups(&rows, "judge") {
        let (judged, reports) = plan.judge(shard, &events)?;
        for (claim, verdict) in verdicts(&judged) {
            assert!(all.insert(claim, verdict).is_none(), "a claim has two verdicts");
        }
        rows.extend(reports);
    }
    let digests: Vec<String> = groups(&rows, "hash").into_values().flatten().map(|row| row.text).collect();
    assert!(rows.len() < MOST_REPORTS.min(MOST_HASHED_EVENTS));
    Ok((all, plan.conclude(&rows, Some(log_sha256(&digests)?))?.0))
}

/// An object with one of the choices for each member. There are few, so that events meet.
fn object(members: Value) -> BoxedStrategy<Value> {
    let members = members.as_object().unwrap().iter();
    let choices =
        members.map(|(name, choices)| (Just(name.clone()), select(choices.as_array().unwrap().clone())));
    choices.collect::<Vec<_>>().prop_map(Value::from_iter).boxed()
}

fn with(base: impl Strategy<Value = Value> + 'static, members: Value) -> BoxedStrategy<Value> {
    let merge = |(mut all, more): (Value, Value)| {
        all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        all
    };
    (base, object(members)).prop_map(merge).boxed()
}

fn item() -> BoxedStrategy<Value> {
    object(json!({
        "property": ["city", "city", "job", "mood", null], "value": ["Bern", "Basel"],
        "quote": ["Bern or Basel", "Bern or Basel", "Rome"],
        "subject": [null, null, "ada", "bob", "s1"], "source": [null, null, "s1", "s2"],
    }))
}

/// Its ids are mostly the same in every log, so that most logs have no conflict.
fn call(number: usize) -> impl Strategy<Value = Vec<Value>> {
    let id = format!("r{number}");
    let request = object(json!({
        "type": ["request"], "id": [id], "subject": [null, null, "ada", "bob", "cy"],
        "retry_of": [null, null, "r0", "r1"],
        "inputs": [null, [{"source": "s1"}], [{"source": "s2", "revision": "v1"}], [{"source": "s3"}, {"source": "s2"}],
                   [{"source": "s1"}, {"source": "s1", "revision": "v1"}]],
    }));
    let reply =
        prop::collection::vec(item(), 0..4).prop_map(|items| json!({"reply": json!(items).to_string()}));
    let statuses = ["succeeded", "succeeded", "succeeded", "truncated", "failed"];
    let receipt = with(reply, json!({"type": ["receipt"], "request": [id], "status": statuses}));
    (request, prop::option::weighted(0.8, receipt))
        .prop_map(|(request, receipt)| [request].into_iter().chain(receipt).collect())
}

fn loose_event() -> impl Strategy<Value = Value> {
    let source = object(json!({
        "type": ["source"], "id": ["s1", "s2", "s3", "s4"], "revision": ["v1", "v1", "v2"], "text": ["Bern or Basel"],
        "at": [null, "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"],
    }));
    let claim = with(
        item(),
        json!({
            "type": ["claim"], "property": ["city", "job"], "request": [null, "r0", "r2", "r9"],
            "origin": [null, null, "fallback"],
        }),
    );
    let key = object(json!({
        "subject": ["ada", "s1"], "property": ["city"], "value": ["Bern", "Basel"], "quote": ["Bern or Basel"],
        "source": ["s1"], "revision": ["v1"],
    }));
    let review = with(
        key.prop_map(|key| json!({"key": key})),
        json!({
            "type": ["answer"], "question": ["review"], "answer": ["approved", "rejected"], "by": ["a", "b"],
            "request": [null, null, "asked"],
        }),
    );
    prop_oneof![3 => source, 2 => claim, 1 => review]
}

/// What may be a bad line, by itself or beside another.
fn risky_event() -> impl Strategy<Value = Value> {
    let claim =
        json!({"type": ["claim"], "property": ["city"], "id": ["c", "r1#0"], "request": [null, "r0", "r2"]});
    prop_oneof![
        4 => with(item(), claim),
        1 => object(json!({"type": ["request"], "id": ["r2"], "retry_of": ["r0"]})),
        1 => object(json!({"type": ["receipt", "receit"], "request": ["r1", "r8"], "status": ["failed"]})),
        1 => object(json!({"type": ["source"], "id": ["s1"], "revision": ["v1"], "text": ["Rome"]})),
        1 => object(json!({"type": ["answer"], "question": ["trusted"], "key": [{"source": "s1"}],
                           "answer": ["yes"], "by": ["a"]})),
    ]
}

fn log() -> impl Strategy<Value = Vec<String>> {
    let mut calls: Vec<_> = (0..5).map(|number| call(number).boxed()).collect();
    let asked = json!({"type": "request", "id": "asked", "expects": "answer"});
    let ruling = json!({"type": ["receipt"], "request": ["asked"], "status": ["succeeded"], "reply": ["approved", "rejected"]});
    calls.push(object(ruling).prop_map(move |receipt| vec![asked.clone(), receipt]).boxed());
    let others = (prop::collection::vec(loose_event(), 0..14), prop::collection::vec(risky_event(), 0..4));
    let lines = (calls, others).prop_map(|(calls, (loose, risky))| {
        calls.into_iter().chain([loose, risky]).flatten().map(|event| event.to_string()).collect::<Vec<_>>()
    });
    lines.prop_shuffle()
}

fn policy(rules: &str) -> Policy {
    Policy::from_text("policy.dl", &format!("{TABLES}\n{rules}")).unwrap()
}

#[test]
fn shards_give_the_verdicts_the_summary_and_the_errors_of_the_whole_log() {
    let policies = [Policy::standard().unwrap(), policy(""), policy(FAR_REACHING), policy(PROPOSING)];
    let keeps_going = prop::bool::weighted(0.7);
    proptest!(|(lines in log(), which in 0..policies.len(), shards in 1..8_u32, keep_going in keeps_going)| {
        let (policy, options) = (&policies[which], Options::default().keep_going(keep_going));
        let expected = whole(policy, &lines, &options).map_err(|error| error.to_string());
        prop_assert_eq!(sharded(policy, &lines, &options, shards).map_err(|error| error.to_string()), expected);
    });
}

/// A request for a record of an invoice, and its receipt, as `import` writes them.
fn record_lines(invoices: usize) -> Vec<String> {
    let rows = (0..invoices).map(|number| {
        let lines = json!([{"name": "Hammer", "amount": 20}, {"name": "Saw", "amount": 35 - 15 * (number % 2)}, {"name": "Total"}]);
        let (text, total) = ("Hammer\t20.00\nSaw\t35.00\nTotal\t55.00", (number % 3 > 0).then_some(55));
        let reply = json!({"total": total, "lines": lines});
        json!({"id": format!("r{number}"), "source": format!("docs/{number}"), "source_text": text, "reply": reply}).to_string()
    });
    let options =
        Options::default().map_text("rows.reply = '$.reply'\nreply = { shape = 'record', quote = '$' }");
    let input = Input::text("rows.jsonl", Vec::from_iter(rows).join("\n"));
    deciding::Conversion::import(&[input], &options).unwrap().lines
}

#[test]
fn a_record_is_judged_whole_with_the_answers_about_its_elements() {
    let policy = policy(
        r#"adds_up("lines.amount", "total"). required("lines.amount"). required("total"). reviewed("lines.amount")."#,
    );
    let (mut lines, options) = (record_lines(6), Options::default());
    let held = whole(&policy, &lines, &options)
        .unwrap()
        .0
        .into_values()
        .filter(|it| it["property"] == "lines.amount");
    let columns = ["subject", "property", "value", "quote", "source", "revision"];
    lines.extend(held.map(|verdict| {
        let key = Value::from_iter(columns.map(|column| (column, verdict[column].clone())));
        json!({"type": "answer", "question": "review", "key": key, "answer": "approved", "by": "a"})
            .to_string()
    }));
    for source in ["docs/1", "docs/3"] {
        let correction = json!({"type": "claim", "origin": "person", "subject": format!("{source}/lines/1"),
            "property": "lines.amount", "value": "35", "quote": "35.00", "source": source});
        lines.push(correction.to_string());
    }
    let expected = whole(&policy, &lines, &options).unwrap();
    assert_eq!(
        [&expected.0["r2#0"]["status"], &expected.0["r1#0"]["holds"][0]],
        ["accepted", "does_not_add_up"]
    );
    for shards in [1, 3, 16] {
        assert_eq!(sharded(&policy, &lines, &options, shards).unwrap(), expected);
    }
}

#[test]
fn a_claim_about_an_element_of_a_record_is_refused() {
    let mut lines = record_lines(1);
    lines.push(
        json!({"type": "claim", "subject": "docs/0/lines/1", "property": "p", "value": "v"}).to_string(),
    );
    let error = sharded(&policy(""), &lines, &Options::default(), 4).unwrap_err().to_string();
    assert!(error.contains("`docs/0/lines/1` is an element of a record and also a subject"), "{error}");
}

fn refusal(rules: &str) -> Option<String> {
    Plan::new(Arc::new(policy(rules)), 2, Options::default()).err().map(|error| error.to_string())
}

#[test]
fn a_rule_that_may_reach_past_one_subject_is_refused_by_its_line() {
    for (read, rules) in [
        ("claim", r#"hold(C, "x") :- claim{id: C, value: V}, claim{id: D, value: V}, C != D."#),
        ("claim", r#"hold(C, "x") :- claim{id: C, source: S}, count { D : claim{id: D, source: S} } > 9."#),
        ("claim", r#"hold(C, "x") :- claim{id: C, request: R}, claim{request: R, property: "city"}."#),
        ("claim", r#"hold(C, "x") :- claim{id: C, value: V}, not claim{subject: V}."#),
        ("claim", r#"hold(C, "x") :- claim{id: C, subject: X}, claim{subject: lower(X), value: "a"}."#),
        ("claim", r#"hold(C, "x") :- claim{id: C, subject: X}, claim{subject: Y}, X != Y."#),
        ("claim", r#"hold("c", "x") :- claim{value: "a"}."#),
        (
            "claim",
            r#"relation any(v: text). any(V) :- claim{value: V}. accept(C) :- claim{id: C}, any("a")."#,
        ),
        ("request", r#"hold(C, "x") :- claim{id: C, request: R}, request{retry_of: R}."#),
        ("request", r#"hold(C, "x") :- claim{id: C, subject: X}, request{subject: X}."#),
        (
            "outcome",
            r#"hold(C, "x") :- claim{id: C, request: R}, request{id: R, retry_of: E}, outcome(E, "failed")."#,
        ),
        ("shown", r#"hold(C, "x") :- claim{id: C, source: S}, not shown{source: S}."#),
        ("source", r#"hold(C, "x") :- claim{id: C}, not source{id: "handbook"}."#),
        ("source", r#"hold(C, "x") :- claim{id: C, subject: X}, source{id: X}."#),
        (
            "claim",
            r#"relation near(c: text, x: text). near(C, X) :- claim{id: C, subject: X}. near(C, X) :- near(C, _), claim{id: C, value: X}. hold(C, "x") :- near(C, X), claim{subject: X, value: "a"}."#,
        ),
    ] {
        let message = refusal(rules).unwrap_or_else(|| panic!("this was accepted: {rules}"));
        assert!(message.contains(&format!("may read `{read}` beyond")), "{message}");
        assert!(message.contains("policy.dl:3"), "{message}");
    }
}

#[test]
fn what_no_verdict_depends_on_may_read_anything() {
    let report = "pub relation popular(value: text).
        popular(V) :- claim{value: V}, count { C : claim{id: C, value: V} } > 9.";
    assert_eq!(refusal(report), None);
}

#[test]
fn a_providers_batch_is_refused() {
    let line =
        json!({"custom_id": "a", "method": "POST", "url": "/v1/responses", "body": {"input": "Hello"}});
    let error = sharded(&policy(""), &[line.to_string()], &Options::default(), 2).unwrap_err();
    assert!(error.to_string().contains("groundrules import"), "{error}");
}

#[test]
fn a_rule_may_make_claims_only_from_what_its_subject_has() {
    let derived = "derived visitor(subject: text, property: text, value: text).";
    let guard = r#"guard named(subject: text, property: text, value: text, quote: text, source: text, revision: text)
        prevents "a loss"."#;
    for (rules, read) in [
        (format!(r#"{derived} visitor(City, "visitor", X) :- claim{{subject: X, value: City}}."#), "claim"),
        (
            format!(
                r#"{guard} named(X, "p", X, Q, S, R) :- source_text{{source: S, revision: R, text: T}}, captures(T, r"Mr (\w+)", Q, X)."#
            ),
            "source_text",
        ),
    ] {
        let message = refusal(&rules).unwrap();
        assert!(message.contains(&format!("may read `{read}` beyond")), "{message}");
    }
}

#[test]
fn a_claim_that_a_rule_makes_without_a_subject_stops_the_run() {
    let rules = r#"derived nobody(subject: text, property: text, value: text).
        nobody(X, "p", "v") :- request{subject: X}."#;
    let judge = |events: &[Value]| {
        sharded(&policy(rules), &Vec::from_iter(events.iter().map(Value::to_string)), &Options::default(), 2)
    };
    let error = judge(&[json!({"type": "request", "id": "r"})]).unwrap_err().to_string();
    assert!(error.starts_with("policy.dl:4: this rule made a claim without a subject"), "{error}");
    let retried = [("r", ""), ("s", "r")]
        .map(|(id, of)| json!({"type": "request", "id": id, "subject": "ada", "retry_of": of}));
    assert_eq!(judge(&retried).unwrap().0.len(), 1);
}

#[test]
fn a_claim_that_needs_no_event_is_refused() {
    let rules = r#"derived absent(subject: text, property: text, value: text). input expected(subject: text).
        expected("bob"). absent(X, "no_city", "yes") :- expected(X), not claim{subject: X, property: "city"}."#;
    assert!(refusal(rules).unwrap().starts_with("policy.dl:4: this rule makes a claim from tables alone"));
}

#[test]
fn the_standard_packs_are_proved() {
    for pack in ["std.grounded", "std.cautious"] {
        let plan = Plan::new(Arc::new(Policy::load(pack).unwrap()), 2, Options::default());
        assert_eq!(plan.err().map(|error| error.to_string()), None);
    }
}
