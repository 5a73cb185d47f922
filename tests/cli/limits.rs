//! Input past a limit of `docs/limits.md` is refused with its cause. A reply past one costs only itself.

use serde_json::json;

use crate::formats::{REPLY, TEXT, batch, outcomes, request, result};
use crate::support::{Project, lines};

const MIB: usize = 1 << 20;

fn nested(depth: usize) -> String {
    "[".repeat(depth) + "{}" + &"]".repeat(depth)
}

/// A zstd file that unpacks to `start` and then 2 GiB of `unit`.
fn packed(start: &str, unit: &[u8]) -> Vec<u8> {
    let frame = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    [frame(start.as_bytes()), frame(&unit.repeat(MIB / unit.len())).repeat(2048)].concat()
}

#[test]
fn a_reply_past_a_limit_is_malformed_and_the_batch_goes_on() {
    for (reply, cause) in [
        (nested(100_000), "64 levels"),
        (format!("[{}{{}}]", "{},".repeat(100_000)), "100000 items"),
        ("x".repeat(16 * MIB + 1), "16 MiB"),
    ] {
        let results = [result("a", "m", &reply, "stop"), result("b", "m", REPLY, "stop")];
        let project = batch(&[[request("a", "m", TEXT), request("b", "m", TEXT)], results].concat());
        project.run(&["eval", "batch.jsonl"]).exits(0).prints(&["1 accepted", "1 malformed", cause]);
    }
}

#[test]
fn so_is_a_reply_that_is_logged_as_json() {
    let message = json!({"stop_reason": "tool_use", "content": [{"type": "tool_use", "input": "DEEP"}]});
    let log = lines(&[
        json!({"custom_id": "a", "result": {"type": "succeeded", "message": message}}),
        json!({"type": "request", "id": "r"}),
        json!({"type": "receipt", "request": "r", "status": "succeeded", "reply": "DEEP"}),
    ]);
    let project = Project::new().file("log.jsonl", log.replace("\"DEEP\"", &nested(1000)));
    assert_eq!(outcomes(&project, &["log.jsonl"]), "malformed 2");
}

#[test]
fn a_line_that_is_nested_too_deep_is_a_bad_line() {
    let log = format!("{{\"type\": \"request\", \"id\": \"r\", \"args\": {}}}\n", nested(100_000));
    Project::new()
        .file("log.jsonl", log)
        .run(&["eval", "log.jsonl"])
        .exits(2)
        .says(&["log.jsonl:1", "64 levels"]);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let long_bad_line = [b"x".to_vec(), vec![0xff; MIB - 2], b"\n".to_vec()].concat();
    for (name, bytes, cause) in [
        ("log.zst", packed("{\"text\": \"", b"x"), "the record is past the limit of 128 MiB"),
        ("rows.csv.zst", packed("property,value\np,", b"x"), "a row is past the limit of 128 MiB"),
        ("log.zst", packed("", b"x\n"), "the limit of 100000 bad lines"),
        ("log.zst", packed("", &long_bad_line), "unpacks past the limit of 256 MiB"),
    ] {
        Project::new().file(name, bytes).run(&["eval", name, "--keep-going"]).exits(2).says(&[cause]);
    }
}

#[test]
fn one_id_has_a_limited_number_of_requests() {
    let requests: Vec<_> = (0..101).map(|number| request("a", "m", number.to_string())).collect();
    batch(&requests)
        .run(&["eval", "batch.jsonl"])
        .exits(2)
        .says(&["`a` is past the limit of 100 different requests"]);
}

#[test]
fn a_path_of_a_mapping_has_a_limited_depth() {
    let mapping = format!("reply.items = '${}{}'", "[?@".repeat(40), "]".repeat(40));
    let run = batch(&[]).file("map.toml", mapping).run(&["eval", "batch.jsonl", "--map", "map.toml"]);
    run.exits(2).says(&["map.toml:1", "8 levels"]);
}

#[test]
fn a_rule_that_would_outgrow_memory_is_named() {
    let numbers = "relation n(x: int). n(0). n(X + 1) :- n(X), X < 999.\n";
    let columns = |each: fn(usize) -> String| (0..40).map(each).collect::<Vec<_>>().join(", ");
    let (declared, head) = (columns(|at| format!("c{at}: int")), columns(|at| ["X", "Y"][at % 2].into()));
    for rule in [
        "relation a(n: int). a(N) :- N = count { X, Y, Z : n(X), n(Y), n(Z) }.".to_owned(),
        format!("relation a({declared}). a({head}) :- n(X), n(Y)."),
        r#"relation a(x: text). a("a"). a(concat(X, X)) :- a(X)."#.to_owned(),
    ] {
        let project = Project::new().file("big.dl", format!("{numbers}{rule}"));
        let run = project.run(&["query", "a", "--rules", "big.dl", "--max-rows", "1100000"]);
        run.exits(2).says(&["big.dl:2: this rule for `a` went past the limit of 16 MiB"]);
    }
}
