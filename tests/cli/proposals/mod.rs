//! Claims that rules make.

mod derived;
mod shapes;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Project, lines, repository, run_in_repository};

const COLUMNS: &str = "subject: text, property: text, value: text, quote: text, source: text, revision: text";
const ARGS: [&str; 3] = ["log.jsonl", "--rules", "rules.dl"];
const MOVED: &str = "I lived in Bern. I moved to Basel.";

/// A policy whose `moved` finds "moved to X", and is of this origin.
pub fn rules(origin: &str) -> String {
    let (declaration, request, condition) = match origin {
        "guard" => (format!(r#"({COLUMNS}) prevents "mail to an old address""#), "", ""),
        "fallback" => (
            format!("({COLUMNS}, request: text)"),
            ", Request",
            "gave_nothing(Request), shown{request: Request, source: Source},",
        ),
        _ => (format!("({COLUMNS})"), "", ""),
    };
    format!(
        r#"use std.grounded.
permits("document", "*"). single_valued("city").
{origin} moved{declaration}.
// The source says so.
moved("ada", "city", City, Quote, Source, Revision{request}) :- {condition}
    source_text{{source: Source, revision: Revision, text: Text}}, captures(Text, r"moved to (\w+)", Quote, City).
"#
    )
}

pub fn source(id: &str, text: &str) -> Value {
    json!({"type": "source", "id": id, "revision": "1", "text": text})
}

pub fn request(id: &str, source: &str) -> Value {
    json!({"type": "request", "id": id, "subject": "ada", "inputs": [{"source": source}]})
}

/// A receipt whose reply gives each city, with itself as the quote.
pub fn cities(request: &str, cities: &[&str]) -> Value {
    let items: Value =
        cities.iter().map(|city| json!({"property": "city", "value": city, "quote": city})).collect();
    json!({"type": "receipt", "request": request, "status": "succeeded", "reply": items.to_string()})
}

pub fn ended(request: &str, status: &str) -> Value {
    json!({"type": "receipt", "request": request, "status": status})
}

pub fn with(mut event: Value, name: &str, value: impl Into<Value>) -> Value {
    event[name] = value.into();
    event
}

pub fn review(property: &str, value: &str, quote: &str, source: &str, answer: &str) -> Value {
    let revision = if source.is_empty() { "" } else { "1" };
    json!({"type": "answer", "question": "review", "answer": answer, "by": "reviewer", "key": {
        "subject": "ada", "property": property, "value": value, "quote": quote, "source": source, "revision": revision}})
}

fn project(rules: &str, events: &[Value]) -> Project {
    Project::with_log(events).file("rules.dl", rules)
}

/// `origin value: status labels` for each claim, sorted.
fn outcomes(project: &Project) -> Vec<String> {
    let line = |row: &Value| {
        let labels = ["reasons", "holds"].into_iter().flat_map(|name| row[name].as_array().unwrap());
        let [origin, value, status] = ["origin", "value", "status"].map(|name| row[name].as_str().unwrap());
        labels.fold(format!("{origin} {value}: {status}"), |line, label| {
            format!("{line} {}", label.as_str().unwrap())
        })
    };
    let mut lines: Vec<String> = project.verdicts(&ARGS).values().map(line).collect();
    lines.sort();
    lines
}

fn proposed(verdicts: BTreeMap<String, Value>) -> (String, Value) {
    verdicts.into_iter().find(|(_, row)| row["origin"] != "model").unwrap()
}

fn read_as(found: &[&str]) -> Vec<Value> {
    vec![source("s", MOVED), request("r", "s"), cities("r", found)]
}

#[test]
fn a_guard_lands_where_the_model_said_nothing() {
    assert_eq!(outcomes(&project(&rules("guard"), &read_as(&[]))), ["guard Basel: accepted"]);
}

#[test]
fn a_guard_wins_and_the_models_claim_stays_on_record() {
    assert_eq!(
        outcomes(&project(&rules("guard"), &read_as(&["Bern"]))),
        ["guard Basel: accepted", "model Bern: refused overridden_by_guard"]
    );
    assert_eq!(
        outcomes(&project(&rules("guard"), &read_as(&["Basel"]))),
        ["guard Basel: accepted", "model Basel: accepted"]
    );
}

#[test]
fn a_guard_without_permission_wins_nothing() {
    let events = [
        with(with(source("s", MOVED), "kind", "gossip"), "at", "2026-02-01T00:00:00Z"),
        with(source("cv", "Bern"), "at", "2026-01-01T00:00:00Z"),
        request("r", "cv"),
        cities("r", &["Bern"]),
    ];
    assert_eq!(
        outcomes(&project(&rules("guard"), &events)),
        ["guard Basel: refused source_not_permitted", "model Bern: accepted"]
    );
}

#[test]
fn a_guard_cannot_invent_its_evidence() {
    let invented = rules("guard")
        .replace("City, Quote, Source", r#"City, "lives in Basel", Source"#)
        .replace("Quote, City)", "_, City)");
    assert_eq!(
        outcomes(&project(&invented, &read_as(&["Bern"]))),
        ["guard Basel: refused quote_not_found", "model Bern: accepted"]
    );
}

#[test]
fn a_guard_corrects_an_earlier_source_and_rivals_a_later_one() {
    let judged = |at: &str| {
        let moved = with(source("s", MOVED), "at", "2026-02-01T00:00:00Z");
        let events =
            [moved, with(source("cv", "Bern"), "at", at), request("r", "cv"), cities("r", &["Bern"])];
        outcomes(&project(&rules("guard"), &events))
    };
    assert_eq!(
        judged("2026-01-01T00:00:00Z"),
        ["guard Basel: accepted", "model Bern: refused overridden_by_guard"]
    );
    assert_eq!(
        judged("2026-03-01T00:00:00Z"),
        ["guard Basel: unknown needs_review", "model Bern: unknown needs_review"]
    );
}

#[test]
fn a_person_outranks_a_guard() {
    let judged =
        |answer: Value| outcomes(&project(&rules("guard"), &[read_as(&["Bern"]), vec![answer]].concat()));
    assert_eq!(
        judged(review("city", "Bern", "Bern", "s", "approved")),
        ["guard Basel: unknown needs_review rival_approved", "model Bern: accepted"]
    );
    assert_eq!(
        judged(review("city", "Basel", "moved to Basel", "s", "rejected")),
        ["guard Basel: refused rejected_in_review", "model Bern: accepted"]
    );
}

#[test]
fn a_fallback_counts_only_where_the_model_gave_nothing() {
    let judged = |more: &[Value]| {
        outcomes(&project(&rules("fallback"), &[&[source("s", MOVED), request("r", "s")], more].concat()))
    };
    assert_eq!(judged(&[ended("r", "failed")]), ["fallback Basel: accepted"]);
    assert_eq!(judged(&[cities("r", &["Bern"])]), ["model Bern: accepted"]);
    assert_eq!(judged(&[ended("r", "skipped")]), [""; 0]);
    assert_eq!(judged(&[]), ["fallback Basel: unknown call_not_in_order"]);
    let retried = [ended("r", "failed"), with(request("r2", "s"), "retry_of", "r"), cities("r2", &["Bern"])];
    assert_eq!(judged(&retried), ["fallback Basel: refused model_answered", "model Bern: accepted"]);
}

#[test]
fn a_fallback_for_a_skipped_call_is_held() {
    let eager = rules("fallback").replace("gave_nothing(Request)", "receipt{request: Request}");
    let events = [source("s", MOVED), request("r", "s"), ended("r", "skipped")];
    assert_eq!(outcomes(&project(&eager, &events)), ["fallback Basel: unknown call_not_in_order"]);
}

#[test]
fn a_possible_proposal_waits_for_its_question_whatever_accepts_it() {
    let rules = rules("fallback")
        .replace("gave_nothing(Request),", r#"gave_nothing(Request), wanted(Source, "yes"),"#)
        + r#"question wanted(source: text) -> "yes" | "no". accept(Claim) :- claim{id: Claim}."#;
    let mut events = vec![source("s", MOVED), request("r", "s"), ended("r", "failed")];
    let project = project(&rules, &events);
    let (id, row) = proposed(project.verdicts(&ARGS));
    assert_eq!((&row["status"], &row["needs"][0]["question"]), (&json!("unknown"), &json!("wanted")));
    project.run(&[&["explain", &id, "--proof"], &ARGS[..]].concat()).exits(0).prints(&[
        "May yet be proposed by `moved` (fallback)",
        r#"if "yes", it is accepted"#,
        r#"if "no", it is not proposed"#,
    ]);
    events.push(
        json!({"type": "answer", "question": "wanted", "key": {"source": "s"}, "answer": "yes", "by": "me"}),
    );
    project.write("log.jsonl", lines(&events));
    assert_eq!(project.verdicts(&ARGS)[&id]["status"], "accepted");
}

#[test]
fn an_advisory_records_its_loss_and_trips_no_gate() {
    let project = project(&rules("advisory"), &read_as(&["Bern"]));
    assert_eq!(
        outcomes(&project),
        ["advisory Basel: refused advisory_only model_disagrees", "model Bern: accepted"]
    );
    project.run(&[&["eval", "--fail-on", "refused,unknown"], &ARGS[..]].concat()).exits(0);
}

#[test]
fn an_advisory_is_no_wrong_refusal() {
    let project = project(&rules("advisory"), &read_as(&["Basel"]))
        .file("gold.csv", "subject,property,value\nada,city,Basel\n");
    let score =
        project.run(&[&["score", "--gold", "gold.csv", "--format", "json"], &ARGS[..]].concat()).exits(0);
    assert_eq!(score.json()["wrong_refusals"], 0);
}

#[test]
fn an_advisory_neither_fills_an_empty_log_nor_adds_a_subject() {
    let events = [source("s", MOVED)];
    project(&rules("advisory"), &events)
        .run(&[&["eval", "--fail-on", "unknown"], &ARGS[..]].concat())
        .exits(1);
    let summary = project(&(rules("advisory") + r#"required("city")."#), &events).summary(&ARGS);
    assert_eq!(
        summary["missing_values"],
        json!([{"subject": "s", "property": "city", "cause": "nothing_found"}])
    );
}

#[test]
fn an_advisory_changes_no_verdict_even_under_a_rule_that_counts_claims() {
    let rules = rules("advisory")
        + r#"refuse(Claim, "crowded") :- claim{id: Claim}, count { Any : claim{id: Any} } >= 2."#;
    let project = project(&rules, &read_as(&["Bern"]));
    assert_eq!(outcomes(&project)[1], "model Bern: accepted");
    let refusals = project.run(&[&["query", "refuse"], &ARGS[..]].concat()).exits(0).prints(&["crowded"]);
    assert!(!refusals.stdout.contains("r#0"), "{}", refusals.stdout);
    project.run(&[&["explain", r#"refuse("r#0", _)"#], &ARGS[..]].concat()).prints(&["does not hold"]);
}

#[test]
fn every_output_shows_the_origin() {
    let project = project(&rules("guard"), &read_as(&["Bern"]));
    let (id, row) = proposed(project.verdicts(&ARGS));
    assert_eq!(row["fields"], json!({"_prevents": "mail to an old address", "_rule": "moved"}));
    assert_eq!(project.summary(&ARGS)["origins"], json!({"guard": 1}));
    let run = |args: &[&str]| project.run(&[args, &ARGS].concat()).exits(0);
    run(&["eval"]).prints(&["1 with a value that no model gave (guard)"]);
    run(&["eval", "--format", "csv"]).prints(&[",guard,"]);
    run(&["query", "claim"]).prints(&[&id, "\tguard"]);
    run(&["query", "verdict"]).prints(&[&format!("{id}\taccepted")]);
    run(&["query", "proposal"]).prints(&[&format!("{id}\tguard\tmoved")]);
    run(&["explain", &format!(r#"grounded("{id}")"#)]).prints(&[") holds"]);
    run(&["explain", &id, "--proof"]).prints(&[
        "guard, at rules.dl:5",
        "Proposed by `moved` (guard)  (it prevents mail to an old address)",
        "The source says so.  (rules.dl:5)",
    ]);
    run(&["explain", "r#0", "--proof"]).prints(&["overridden_by_guard", &id]);
}

#[test]
fn ids_follow_from_content_and_give_way_to_the_logs() {
    let mut events = read_as(&[]);
    let (id, _) = proposed(project(&rules("guard"), &events).verdicts(&ARGS));
    events.reverse();
    events.push(source("another", "nothing here"));
    assert_eq!(proposed(project(&rules("guard"), &events).verdicts(&ARGS)).0, id);
    events.push(json!({"type": "claim", "id": id, "source": "s", "property": "name", "value": "Ada"}));
    let verdicts = project(&rules("guard"), &events).verdicts(&ARGS);
    assert_eq!((&verdicts[&id]["origin"], &verdicts[&id]["status"]), (&json!("model"), &json!("refused")));
    assert_eq!(verdicts[&format!("{id}+")]["status"], "accepted");
}

#[test]
fn a_log_cannot_give_itself_a_rules_origin() {
    for origin in ["guard", "advisory", "derived"] {
        let claim = json!({"type": "claim", "property": "city", "value": "Bern", "origin": origin});
        project(&rules("guard"), &[claim])
            .run(&[&["eval"], &ARGS[..]].concat())
            .exits(2)
            .says(&["log.jsonl:1", "`model`, `fallback`"]);
    }
    let reply = json!([{"property": "city", "value": "Rome", "origin": "derived", "_rule": "moved"}]);
    let events = [source("s", "Rome"), request("r", "s"), with(cities("r", &[]), "reply", reply.to_string())];
    assert_eq!(outcomes(&project(&rules("guard"), &events)), ["model Rome: refused no_quote"]);
}

#[test]
fn memory_gives_what_is_current_and_keeps_the_rest_on_record() {
    let query = |relation| {
        run_in_repository(&["query", relation, "fixtures/memory/log.jsonl", "--rules", "std.memory"]).exits(0)
    };
    assert_eq!(query("current").stdout, "subject\tproperty\tvalue\nada\thome_town\tBasel\n");
    assert_eq!(query("superseded").stdout, "claim\nr1#0\n");
    assert_eq!(query("withdrawn").stdout, "claim\nr1#1\n");
    assert_eq!(query("refuse").stdout, "claim\treason\nr2#0\tsource_not_permitted\n");
    query("statement").prints(&["Bern", "German", "Basel"]);
}

#[test]
fn the_manuals_example_does_what_it_says() {
    let page = std::fs::read_to_string(repository("docs/proposals.md")).unwrap();
    let example = page.split("```prolog\n").nth(1).unwrap().split("```").next().unwrap();
    let amount = |value: &str| json!({"type": "claim", "source": "s", "property": "amount", "value": value, "quote": value});
    let events = [
        with(source("s", "Invoice no. 77 *** VOID *** Parts 12.50, labour 30"), "kind", "invoice"),
        json!({"type": "request", "id": "r", "inputs": [{"source": "s"}]}),
        ended("r", "failed"),
        amount("12.50"),
        amount("30"),
    ];
    let project = project(example, &events);
    project.run(&["check", "rules.dl", "--deny-warnings"]).exits(0);
    assert_eq!(
        outcomes(&project)[..3],
        ["derived 42.5: accepted", "fallback 77: accepted", "guard VOID: accepted"]
    );
}
