//! What a log resolves to. `tests/cli` covers what a user sees of it.

use datalog::symbols::Symbols;

use super::*;
use crate::log::{Claim, Log, Outcome};

const SOURCE: &str = r#"{"type":"source","id":"cv","text":"Ada lives in Bern.","revision":"v1"}"#;
const REQUEST: &str = r#"{"type":"request","id":"r","inputs":[{"source":"cv"}]}"#;
const RECEIPT: &str = r#"{"type":"receipt","request":"r","status":"succeeded","reply":"```\n[{\"property\":\"city\",\"value\":\"Bern\"}]```"}"#;

fn read_lines(lines: &[impl AsRef<str>]) -> Log {
    let text = lines.iter().flat_map(|line| [line.as_ref(), "\n"]).collect();
    read(&[Input::Text { name: "log".into(), text }], &ReadOptions::default(), Symbols::default()).unwrap()
}

fn claims(log: &Log) -> Vec<String> {
    let sketch = |claim: &Claim| {
        [claim.id, claim.subject, claim.source, claim.revision].map(|part| log.text(part)).join(" ")
    };
    log.claims.iter().map(sketch).collect()
}

fn bad_lines(log: &Log) -> Vec<u32> {
    log.bad_lines.iter().map(|bad| bad.place.line).collect()
}

#[test]
fn defaults_and_the_hash_do_not_depend_on_order_or_repeats() {
    let respelt = r#"{ "inputs": [{"source": "c\u0076"}], "id": "r", "type": "request", "_prev": "ab", "model": null }"#;
    let plain = read_lines(&[SOURCE, REQUEST, RECEIPT]);
    let shuffled = read_lines(&[RECEIPT, respelt, RECEIPT, SOURCE, REQUEST, SOURCE]);
    assert_eq!(plain.sha256, shuffled.sha256);
    for log in [plain, shuffled] {
        assert_eq!((claims(&log), bad_lines(&log)), (vec!["r#0 cv cv v1".to_owned()], vec![]));
        let receipt = log.requests[0].receipt.as_ref().unwrap();
        let fields: Vec<_> =
            receipt.fields.iter().map(|&(name, value)| (log.text(name), log.text(value))).collect();
        assert_eq!((fields, &receipt.reply), (vec![("_unwrapped", "fence")], &None));
    }
}

#[test]
fn a_reply_is_left_as_it_is_where_no_claims_are_expected() {
    let log = read_lines(&[RECEIPT, r#"{"type":"request","id":"r","expects":"data"}"#]);
    assert!(log.claims.is_empty());
    assert_eq!(log.requests[0].outcome, Outcome::Succeeded);
    assert!(log.requests[0].receipt.as_ref().unwrap().reply.as_ref().unwrap().starts_with("```"));
}

#[test]
fn both_sides_of_a_conflict_are_left_out() {
    let failed = r#"{"type":"receipt","request":"r","status":"failed"}"#;
    let log = read_lines(&[SOURCE, REQUEST, RECEIPT, failed]);
    assert_eq!((claims(&log), bad_lines(&log)), (vec![], vec![3, 4]));
    assert_eq!(log.requests[0].outcome, Outcome::Missing);

    let usurper = r#"{"type":"claim","id":"r#0","property":"p","value":"v"}"#;
    let log = read_lines(&[SOURCE, REQUEST, RECEIPT, usurper]);
    assert_eq!((claims(&log), bad_lines(&log)), (vec![], vec![3, 4]));
}

#[test]
fn a_revision_is_current_only_if_it_is_later_than_all_others() {
    for (days, wanted) in [
        (&[("a", 0)][..], &[Some(true)][..]),
        (&[("a", 1), ("b", 2)], &[Some(false), Some(true)]),
        (&[("a", 1), ("b", 2), ("a", 3)], &[Some(true), Some(false)]),
        (&[("a", 2), ("b", 2), ("c", 1)], &[None, None, Some(false)]),
        (&[("a", 0), ("b", 2)], &[None, None]),
    ] {
        let line = |&(revision, day): &(&str, u8)| {
            let at = if day == 0 { String::new() } else { format!("2026-01-0{day}T00:00:00Z") };
            format!(r#"{{"type":"source","id":"s","text":"{revision}","revision":"{revision}","at":"{at}"}}"#)
        };
        let log = read_lines(&days.iter().map(line).collect::<Vec<_>>());
        assert_eq!(log.sources.iter().map(|source| source.is_current).collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn a_log_of_many_blocks_keeps_its_lines_and_its_order() {
    let claim = |number| format!(r#"{{"type":"claim","id":"c{number}","property":"p","value":"v"}}"#);
    let log = read_lines(&(0..40_000).rev().map(claim).collect::<Vec<_>>());
    assert_eq!(log.claims.len(), 40_000);
    for (number, claim) in (0..).zip(&log.claims) {
        assert_eq!((log.text(claim.id), claim.place.line), (&*format!("c{number}"), 40_000 - number));
    }
}
