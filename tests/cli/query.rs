//! `query`, and through it the built-in relations.

use serde_json::json;

use crate::support::Project;

fn project() -> Project {
    let reply = json!([{"property": "dose", "value": "5 mg", "quote": "takes 5 mg", "route": "oral"}]);
    Project::with_log(&[
        json!({"type": "source", "id": "note", "kind": "chart", "revision": "v1", "at": "2026-01-05T10:00:00+01:00",
               "text": "No fever. She takes 5 mg daily.", "ward": 4}),
        json!({"type": "request", "id": "r", "tool": "extract", "subject": "pat", "model": "m", "prompt": "p",
               "inputs": [{"source": "note"}], "seed": 7}),
        json!({"type": "receipt", "request": "r", "status": "succeeded", "model": "m-1", "reply": reply.to_string(), "tokens": 31}),
        json!({"type": "request", "id": "late", "attempt": 2, "retry_of": "lost"}),
    ])
}

#[test]
fn each_built_in_relation_has_its_columns_and_rows() {
    let project = project();
    for (relation, table) in [
        ("source", "id|revision|kind\nnote|v1|chart\n"),
        ("source_text", "source|revision|text\nnote|v1|No fever. She takes 5 mg daily.\n"),
        ("source_time", "source|revision|at\nnote|v1|2026-01-05T09:00:00Z\n"),
        ("source_field", "source|revision|name|value\nnote|v1|ward|4\n"),
        (
            "request",
            "id|tool|subject|model|prompt|attempt|retry_of|expects\nlate|||||2|lost|claims\nr|extract|pat|m|p|1||claims\n",
        ),
        ("lists_inputs", "request\nr\n"),
        ("shown", "request|source|revision\nr|note|v1\n"),
        ("request_field", "request|name|value\nr|seed|7\n"),
        ("receipt", "request|status|error|model\nr|succeeded||m-1\n"),
        ("receipt_field", "request|name|value\nr|tokens|31\n"),
        (
            "claim",
            "id|request|subject|property|value|quote|source|revision|origin\nr#0|r|pat|dose|5 mg|takes 5 mg|note|v1|model\n",
        ),
        ("claim_field", "claim|name|value\nr#0|route|oral\n"),
        ("quote_span", "claim|start|end|count|sentence|page\nr#0|14|24|1|She takes 5 mg daily.|1\n"),
        ("quote_context", "claim|before|after\nr#0|She | daily.\n"),
        ("outcome", "request|answer\nr|succeeded\n"),
        ("quote_match", "claim|answer\nr#0|exact\n"),
        ("current_match", "claim|answer\nr#0|exact\n"),
        ("value_match", "claim|answer\nr#0|exact\n"),
        ("is_current", "source|revision|answer\nnote|v1|yes\n"),
        ("verdict", "claim|status\nr#0|accepted\n"),
    ] {
        assert_eq!(project.run(&["query", relation, "log.jsonl"]).exits(0).stdout.replace('\t', "|"), table);
    }
}

#[test]
fn unknown_never_reads_as_false() {
    let rules = r#"relation done(request: text). done(R) :- request{id: R}, outcome(R, "succeeded")."#;
    let project = project().file("policy.dl", rules);
    let query = |flags: &[&str]| {
        project.run(&[&["query", "done", "log.jsonl", "--rules", "policy.dl"], flags].concat())
    };
    assert_eq!(query(&[]).says(&["1 more row", "only possible"]).stdout, "request\nr\n");
    assert_eq!(query(&["--count"]).says(&["1 more row"]).stdout, "1\n");
    assert_eq!(query(&["--possible"]).stdout, "request\nlate\n");
}

#[test]
fn only_what_the_relation_depends_on_is_evaluated() {
    let rules = "relation one(n: int). one(1). relation broken(n: int). broken(N % 0) :- one(N).";
    let project = Project::new().file("policy.dl", rules);
    project.run(&["query", "one", "--rules", "policy.dl"]).exits(0).prints(&["n\n1\n"]);
    project
        .run(&["query", "broken", "--rules", "policy.dl"])
        .exits(2)
        .says(&["policy.dl:1", "division by zero"]);
    project.run(&["query", "brokn", "--rules", "policy.dl"]).exits(2).says(&["did you mean `broken`"]);
}

#[test]
fn printed_rows_read_back_as_a_table() {
    let facts =
        r#"input note(text: text, n: decimal). note("a\tb\n\"c\"", 10). note("", 9.50). note("=x", -1)."#;
    let project =
        Project::new().file("facts.dl", facts).file("empty.dl", "input note(text: text, n: decimal).");
    let printed = project.run(&["query", "note", "--rules", "facts.dl"]).exits(0).stdout;
    project.write("note.tsv", &printed);
    assert_eq!(project.run(&["query", "note", "--rules", "empty.dl", "--facts", "note.tsv"]).stdout, printed);
    assert_eq!(printed, "text\tn\n\t9.5\n=x\t-1\n\"a\tb\n\"\"c\"\"\"\t10\n");
}
