//! `check` refuses each way to replace a model's value in silence, and names it.

use super::rules;
use crate::support::Project;

const SIGNAL: &str = r#"captures(Text, r"moved to (\w+)", Quote, City)"#;
const DERIVED: &str = "use std.grounded. derived guess(subject: text, property: text, value: text).\n";

#[track_caller]
fn refused(rules: &str, code: &str, message: &str) {
    Project::new().file("rules.dl", rules).run(&["check", "rules.dl"]).exits(2).says(&[
        &format!("[{code}]"),
        message,
        "rules.dl:",
    ]);
}

#[track_caller]
fn passes(rules: &str) {
    Project::new().file("rules.dl", rules).run(&["check", "rules.dl", "--deny-warnings"]).exits(0);
}

/// The rules of an origin, with one more condition.
fn given(origin: &str, condition: &str) -> String {
    rules(origin).replace(SIGNAL, &format!("{SIGNAL}, {condition}"))
}

#[test]
fn the_declared_ways_pass() {
    ["guard", "fallback", "advisory"].into_iter().for_each(|origin| passes(&rules(origin)));
    passes(&format!(r#"{DERIVED} permits("*", "*"). guess(S, "copy", V) :- claim{{subject: S, value: V}}."#));
}

#[test]
fn a_guard_states_its_loss() {
    for clause in ["", r#"prevents " ""#] {
        let rules = rules("guard").replace(r#"prevents "mail to an old address""#, clause);
        refused(&rules, "decides_instead", "does not state the irreversible loss");
    }
}

#[test]
fn a_guard_reads_no_interpretation_however_indirectly() {
    let helpers = r#"question asked(source: text) -> "yes" | "no".
        relation seen(source: text). seen(Source) :- claim{source: Source}."#;
    for condition in [
        "claim{source: Source}",
        "not claim{source: Source}",
        "seen(Source)",
        "count { Any : seen(Any) } >= 1",
        r#"asked(Source, "yes")"#,
        "answered asked{source: Source}",
        r#"receipt{status: "failed"}"#,
    ] {
        refused(&(given("guard", condition) + helpers), "decides_instead", "fires on an interpretation");
    }
}

#[test]
fn each_way_to_a_guard_needs_a_signal() {
    let guard = |more: &str| rules("guard") + more;
    let head = r#"moved("ada", "city", "Basel", "Basel", S, R)"#;
    let helper = format!(
        r#"{head} :- hinted(S, R). relation hinted(source: text, revision: text).
        hinted(S, R) :- source_text{{source: S, revision: R, text: T}}, contains(T, "Basel")."#
    );
    passes(&guard(&helper));
    passes(&guard(&format!(
        r#"{head} :- source_text{{source: S, revision: R, text: T}}, L = lower(T), L = "basel"."#
    )));
    passes(&guard(&format!(r#"{head} :- source_field{{source: S, revision: R, name: "moved"}}."#)));
    for rule in [
        r#"moved("ada", "city", "Basel", "Basel", "s", "1")."#.to_owned(),
        format!("{head} :- source_text{{source: S, revision: R}}."),
        format!(r#"{head} :- source_text{{source: S, revision: R, text: T}}, not contains(T, "Bern")."#),
        format!(r#"{head} :- source_text{{source: S, revision: R}}, starts_with(S, "mail")."#),
        format!("{helper} hinted(S, R) :- source{{id: S, revision: R}}."),
    ] {
        refused(&guard(&rule), "decides_instead", "without an explicit signal");
    }
}

#[test]
fn no_proposal_depends_on_verdicts() {
    for origin in ["guard", "fallback", "advisory"] {
        for condition in
            [r#"not verdict(_, "accepted")"#, "accept(_)", "not refuse(_, _)", "missing_value(_, _, _)"]
        {
            refused(&given(origin, condition), "own_verdict", "depends on its own verdict");
        }
    }
    refused(
        &format!(r#"{DERIVED} guess(C, "a", "b") :- verdict(C, "accepted")."#),
        "own_verdict",
        "sees only accepted claims",
    );
    refused(&format!(r#"{DERIVED} guess(S, "a", V) :- guess(S, "b", V)."#), "own_verdict", "not yet judged");
}

#[test]
fn a_fallback_follows_a_call_that_was_made() {
    let fallback = |condition: &str| rules("fallback").replace("gave_nothing(Request),", condition);
    refused(&fallback(""), "skipped", "whatever became of the call");
    refused(&fallback(r#"outcome(Request, "skipped"),"#), "skipped", "a call that was skipped");
    refused(&rules("advisory").replace("advisory", "fallback"), "skipped", "names no request");
}

#[test]
fn a_proposal_cannot_pose_as_a_models_claim() {
    let with_column = |column: &str| DERIVED.replace("value: text", &format!("value: text, {column}: text"));
    refused(&with_column("origin"), "skipped", "as if a model had given it");
    refused(&with_column("request"), "skipped", "as if a model had given it");
    refused(&with_column("id"), "discards", "overwrite");
    refused(&DERIVED.replace(", value: text", ""), "bad_declaration", "lacks the column `value`");
    refused(r#"claim{id: "c", value: "x"}."#, "bad_head", "decides instead of the model");
    refused(r#"outcome("r", "succeeded")."#, "bad_head", "the model is skipped");
}

#[test]
fn only_a_guard_may_win() {
    let objection = r#"refuse(C, "no") :- claim{id: C, subject: S}, moved{subject: S}."#;
    refused(&(rules("advisory") + objection), "decides_instead", "a verdict depends on the advisory `moved`");
    refused(&(rules("fallback") + objection), "discards", "a verdict depends on the fallback `moved`");
    let yields = r#"hold(C, "no") :- claim{id: C, subject: S}, claim{subject: S, origin: "fallback"}."#;
    refused(&(rules("fallback") + yields), "discards", "because a rule proposed another");
    let blanket = r#"refuse(C, "no") :- claim{id: C, property: "city", origin: "model"}."#;
    refused(&(rules("guard") + blanket), "discards", "only because a model gave them");
    refused(&DERIVED.replace("use std.grounded.", ""), "decides_instead", "no rule weighs");
}

#[test]
fn a_derived_claim_is_no_way_around_evidence() {
    let extracted = r#"guess(S, "text", T) :- source_text{source: S, text: T}."#;
    refused(&format!("{DERIVED}{extracted}"), "decides_instead", "without a quote");
    let copied = r#"guess(S, "copy", V) :- moved{subject: S, value: V}."#;
    refused(&format!("{DERIVED}{}{copied}", rules("advisory")), "decides_instead", "acts on the advisory");
}

#[test]
fn a_derived_claim_is_no_fallback_and_reads_no_raw_reply() {
    let rule = |body: &str| format!(r#"{DERIVED} guess("ada", "city", V) :- {body}."#);
    for body in ["gave_nothing(V)", r#"request{id: V}, outcome(V, "skipped")"#] {
        refused(&rule(body), "skipped", "stands in for a call");
    }
    for body in ["reply{text: V}", "bad_item{cause: V}"] {
        refused(&rule(body), "decides_instead", "without a quote");
    }
}
