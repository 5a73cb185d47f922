//! What users of a release have written and stored keeps working. These tests only ever gain cases.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod library;
mod stored;
#[allow(dead_code, reason = "it also serves the tests of the command")]
#[path = "../cli/support.rs"]
mod support;

use serde_json::Value;

/// `now` has all that `then` had. Objects may have gained keys, at any depth.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    assert_eq!(&without_newer_keys(now, then), then);
}

fn without_newer_keys(now: &Value, then: &Value) -> Value {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            let kept =
                |(key, value): (&String, _)| Some((key.clone(), without_newer_keys(value, then.get(key)?)));
            now.iter().filter_map(kept).collect()
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).map(|(now, then)| without_newer_keys(now, then)).collect()
        }
        _ => now.clone(),
    }
}

fn json_lines(text: &str) -> Value {
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}
