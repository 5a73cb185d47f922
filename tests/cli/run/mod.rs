//! `run`, against tools that are shell scripts and a server on loopback.

#![allow(clippy::disallowed_types, reason = "tests start a shell and a server")]

mod commands;
mod crashes;
mod endpoints;
mod extract;
mod judges;
mod rounds;
mod server;

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Project, Run};

/// One call for each source, and no repairs.
const RULES: &str = r#"
    use std.grounded.
    permits("*", "*").
    call read(source: text, revision: text, text: text) tool "t".
    read(S, R, T) :- source_text{source: S, revision: R, text: T}, is_current(S, R, "yes").
"#;

const CLAIM: &str = r#"[{"property": "city", "value": "Bern", "quote": "in Bern"}]"#;
const RUN: [&str; 4] = ["run", "log.jsonl", "--rules", "policy.dl"];

fn source(id: &str) -> Value {
    json!({"type": "source", "id": id, "revision": "v1", "text": "Ada lives in Bern.", "at": "2026-01-01T00:00:00Z"})
}

/// These sources, and the tool `t` with these settings.
fn project(sources: &[&str], settings: &str) -> Project {
    Project::with_log(&sources.iter().copied().map(source).collect::<Vec<_>>())
        .file("policy.dl", RULES)
        .file("claim.json", CLAIM)
        .file("groundrules.toml", format!("[tools.t]\n{settings}\n"))
}

/// Its tool notes each row in the file `calls`, and runs `script` with the row in `$row`.
fn scripted(sources: &[&str], script: &str) -> Project {
    project(sources, r#"command = ["sh", "tool.sh"]"#)
        .file("tool.sh", format!("read -r row\nprintf '%s\\n' \"$row\" >> calls\n{script}\n"))
        .file("calls", "")
}

impl Project {
    fn go(&self, flags: &[&str]) -> Run {
        Run::of(self.command().args(RUN).args(flags).env("NO_PROXY", "*").env("no_proxy", "*"), b"")
    }

    fn json_lines(&self, file: &str) -> Vec<Value> {
        self.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn events(&self, kind: &str) -> Vec<Value> {
        self.json_lines("log.jsonl").into_iter().filter(|event| event["type"] == kind).collect()
    }

    fn append(&self, event: &Value) {
        self.write("log.jsonl", format!("{}{event}\n", self.read("log.jsonl")));
    }

    fn verified(&self) -> Run {
        self.run(&["verify", "log.jsonl", "--rules", "policy.dl"]).exits(0)
    }
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let came = (0..12_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_so()
    });
    assert!(came, "it never came about");
}
