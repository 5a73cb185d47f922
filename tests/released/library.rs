//! A program that uses every public item, field and trait of the library as 0.1.0 had them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;

use groundrules::{
    ClaimCounts, Counts, Error, ErrorKind, Evaluation, Explanation, Input, Match, Need, Options, Policy,
    Status, Summary, Verdict,
};
use serde::Serialize;
use serde_json::{json, to_value};

use crate::support::{Project, repository};
use crate::{assert_keeps, json_lines};

const CLAIM: &str = r#"{"type": "claim", "id": "a", "source": "cv", "property": "city", "value": "Köln", "quote": "in Köln"}"#;

/// It compiles only while each type has these traits.
macro_rules! implements {
    ($($name:ty),+: $($traits:tt)+) => {
        const _: () = {
            const fn check<T: Send + Sync + Unpin + $($traits)+>() {}
            check::<($($name,)+)>();
        };
    };
}

implements!(Policy: Clone + Debug + 'static);
implements!(Options: Clone + Default + 'static);
implements!(Evaluation: 'static);
implements!(Error: Debug + UnwindSafe + RefUnwindSafe + 'static);
implements!(Input: Clone + Debug + UnwindSafe + RefUnwindSafe + 'static);
implements!(Verdict<'_>, Need<'_>, Match<'_>, Summary: Clone + Debug + Serialize + UnwindSafe + RefUnwindSafe);
implements!(Counts, ClaimCounts: Clone + Debug + Default + Eq + Serialize + 'static);
implements!(ClaimCounts, ErrorKind, Status: Copy + Debug + Eq + 'static);
implements!(Status: Ord + Hash + Serialize);
implements!(Explanation<'_>: Debug + Default + Serialize);

fn stored(name: &str) -> PathBuf {
    repository("fixtures/released/v1").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(stored(name)).unwrap()
}

/// It outlives its policy, its inputs and its options.
fn evaluation() -> Evaluation {
    let policy: Result<Policy, Error> = Policy::load(stored("log/policy.dl"));
    let policy = policy.unwrap().with_facts(stored("log/tables")).unwrap();
    let logs = [Input::path(stored("log/log.jsonl")), Input::text("answers", read("log/answers.jsonl"))];
    policy.evaluate(&logs, &Options::default()).unwrap()
}

fn shown(value: impl Display) -> String {
    value.to_string()
}

#[test]
fn verdicts_serialize_as_they_did() {
    let evaluation = evaluation();
    let verdicts: Vec<Verdict> = evaluation.verdicts().collect();
    assert_eq!(ExactSizeIterator::len(&evaluation.verdicts()), verdicts.len());
    assert_keeps(&to_value(verdicts).unwrap(), &json_lines(&read("log/verdicts.jsonl")));
    let warnings: Vec<String> = evaluation.warnings();
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn a_verdict_has_its_fields() {
    let evaluation = evaluation();
    let Verdict {
        claim,
        status,
        subject,
        property,
        value,
        quote,
        source,
        revision,
        request,
        outcome,
        origin,
        reasons,
        holds,
        needs,
        evidence,
        fields,
        ..
    } = evaluation.verdict("r1#0").unwrap();
    let texts: [&str; 7] = [claim, subject, property, value, quote, source, request];
    assert_eq!(texts, ["r1#0", "mooring", "fee", "340", "The mooring fee is 340 euros", "mooring", "r1"]);
    let constants: (Status, Option<&'static str>, &'static str) = (status, outcome, origin);
    assert_eq!(constants, (Status::Accepted, Some("succeeded"), "model"));
    assert_eq!(str::len(revision), 64);
    let (labels, needs): ([Vec<&str>; 2], Vec<Need>) = ([reasons, holds], needs);
    assert!(labels.concat().is_empty() && needs.is_empty());
    let fields: Vec<(&str, &str)> = fields;
    assert_eq!(fields, [("confidence", "0.9"), ("tags", "price"), ("tags", "season")]);

    let Match { quote, value, start, end, count, left_out, current, .. } = evidence;
    let levels: (Option<&'static str>, &'static str, Option<&'static str>) = (quote, value, current);
    assert_eq!(levels, (Some("exact"), "exact", None));
    assert_eq!((start, end, count), (Some(193_u32), Some(221_u32), 1_u32));
    assert_eq!(left_out, Vec::<&str>::new());
    assert!(evaluation.verdict("nobody").is_none());
}

#[test]
fn a_need_has_its_fields() {
    let evaluation = evaluation();
    let Need { question, key, cause, .. } = evaluation.verdict("waiting").unwrap().needs.remove(0);
    let need: (&str, Vec<(&str, Cow<str>)>, &'static str) = (question, key, cause);
    assert_eq!(need, ("outcome", vec![("request", "r9".into())], "no_receipt"));
}

#[test]
fn a_summary_has_its_fields() {
    let (summary, then) = (
        evaluation().summary(),
        serde_json::from_str::<serde_json::Value>(&read("log/summary.json")).unwrap(),
    );
    assert_keeps(&to_value(&summary).unwrap()["claims"], &then["claims"]);
    let Summary {
        counts,
        bad_items,
        bad_lines,
        rules_sha256,
        log_sha256,
        default_permits,
        requests_lacking,
        ..
    } = summary;
    assert_eq!((bad_items, bad_lines, default_permits), (1_usize, 0_usize, false));
    let digests: [String; 2] = [rules_sha256, log_sha256];
    assert_eq!((digests[0].len(), json!(digests[1])), (64, then["log_sha256"].clone()));

    let Counts { claims, reasons, holds, needs, requests, origins, .. } = counts;
    let tallies: [BTreeMap<String, usize>; 6] = [reasons, holds, needs, requests, origins, requests_lacking];
    let names = ["reasons", "holds", "needs", "requests", "origins", "requests_lacking"];
    assert_eq!(json!(tallies), json!(names.map(|name| &then[name])));
    let ClaimCounts { accepted, refused, unknown, .. } = claims;
    let numbers: [usize; 4] = [accepted, refused, unknown, claims.total()];
    assert_eq!(numbers, [13, 8, 4, 25]);
}

#[test]
fn an_explanation_displays_and_serializes() {
    let evaluation = evaluation();
    let explanation: Explanation = evaluation.explain("r1#2").unwrap();
    assert!(shown(&explanation).starts_with("r1#2 is refused: quote_not_found"));
    let tree = to_value(&explanation).unwrap();
    assert_keeps(
        &tree,
        &json!({"claim": "r1#2", "status": "refused", "proofs": [{"relation": "refuse", "truth": "certain"}]}),
    );
    for other in ["r3", "r1#3", r#"grounded("fuel")"#] {
        assert!(shown(evaluation.explain(other).unwrap()).starts_with(other));
    }
}

#[test]
fn a_status_is_one_of_three_words() {
    for status in [Status::Accepted, Status::Refused, Status::Unknown] {
        let word = match status {
            Status::Accepted => "accepted",
            Status::Refused => "refused",
            Status::Unknown => "unknown",
        };
        let words: [&'static str; 2] = [status.into(), (&status).into()];
        assert_eq!((words, shown(status), json!(status)), ([word; 2], word.to_owned(), json!(word)));
        assert_eq!((Status::from_str(word), Status::try_from(word)), (Ok(status), Ok(status)));
    }
    assert_eq!(Status::from_str("maybe"), Err(strum::ParseError::VariantNotFound));
    assert!(Status::Accepted < Status::Refused && Status::Refused < Status::Unknown);
    assert_eq!([Status::Accepted as u8, Status::Refused as u8, Status::Unknown as u8], [0, 1, 2]);
}

#[test]
fn an_input_can_be_built_and_taken_apart() {
    let text = Input::Text { name: String::from("log"), text: String::from(CLAIM) };
    let names = [Input::Path(PathBuf::from("a.jsonl")), Input::Stdin, text].map(|input| match input {
        Input::Path(path) => shown(path.display()),
        Input::Stdin => shown("-"),
        Input::Text { name, text } => format!("{name} {}", text == CLAIM),
        _ => shown("another"),
    });
    assert_eq!(names, ["a.jsonl", "-", "log true"]);
}

#[test]
fn options_say_how_to_read() {
    let project = Project::new().file("sources/cv.txt", b"She lives in K\xf6ln.");
    let options = Options::default().keep_going(true).sources(project.path("sources")).max_rows(1000_usize);
    let options = options.encoding("windows-1252").unwrap();
    let log = Input::text("log", format!("{CLAIM}\n{{\"type\": \"rumour\"}}\n"));
    let summary = Policy::standard().unwrap().evaluate(&[log], &options).unwrap().summary();
    assert_eq!((summary.counts.claims.accepted, summary.bad_lines, summary.default_permits), (1, 1, true));

    let batch = ["batch/requests.jsonl", "batch/results.jsonl"].map(stored).map(Input::path);
    let mapped = Policy::load("std.grounded")
        .unwrap()
        .evaluate(&batch, &Options::default().map(stored("batch/map.toml")));
    assert_keeps(
        &mapped.unwrap().verdicts().map(|it| json!(it)).collect(),
        &json_lines(&read("batch/verdicts.jsonl")),
    );
}

#[test]
fn rules_in_memory_have_their_warnings() {
    let rules = r#"use std.grounded. refuse(Claim, "any") :- claim{id: Claim, value: Value}."#;
    let warnings: Vec<String> = Policy::from_text("mine.dl", rules).unwrap().warnings();
    assert!(warnings.iter().any(|warning| warning.contains("used_once") && warning.contains("mine.dl")));
}

#[test]
fn an_error_has_a_kind_and_a_message() {
    let divides = r#"accept(text(1 / (length(Id) - 1))) :- claim{id: Id}."#;
    let judge = |policy: Policy| policy.evaluate(&[Input::text("log", CLAIM)], &Options::default());
    let errors: [(Option<Error>, ErrorKind, &str); 5] = [
        (Policy::from_text("mine.dl", "accept(").err(), ErrorKind::Rules, "mine.dl"),
        (Policy::load("absent.dl").err(), ErrorKind::Input, "absent.dl"),
        (Options::default().encoding("morse").err(), ErrorKind::Input, "morse"),
        (
            judge(Policy::from_text("mine.dl", divides).unwrap()).err(),
            ErrorKind::Evaluation,
            "division by zero",
        ),
        (evaluation().explain("nobody").err(), ErrorKind::NotFound, "nobody"),
    ];
    for (error, kind, part) in errors {
        let error = error.unwrap();
        assert_eq!(error.kind(), kind);
        assert_ne!(error.kind(), ErrorKind::Output);
        let boxed: Box<dyn std::error::Error + Send + Sync> = Box::new(error);
        assert!(shown(boxed).contains(part));
    }
}

#[test]
fn the_command_line_is_a_function() {
    let project = Project::new();
    let arguments = [
        "groundrules".into(),
        "import".into(),
        stored("batch/imported.jsonl"),
        "-o".into(),
        project.path("log.jsonl"),
    ];
    assert_eq!(groundrules::command_line(arguments.map(OsString::from)), 0_u8);
    assert_eq!(project.read("log.jsonl").lines().count(), read("batch/imported.jsonl").lines().count());
}
