//! Small slips in files, tables and rules, each of which could change a verdict unnoticed.

use serde_json::{Value, json};

use crate::support::{Project, lines};

const HEADER: &str = "id,source,property,value,quote\n";

fn source() -> Value {
    json!({"type": "source", "id": "s", "text": "Ada lives in Bern, and Bo in 北京."})
}

fn claim() -> Value {
    json!({"type": "claim", "id": "c", "source": "s", "property": "home_town", "value": "Bern", "quote": "Bern"})
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn bytes_that_do_not_fit_the_encoding_are_never_replaced() {
    let rows = |last: &[u8]| {
        let filler = "c,s,city,Bern,Bern\n".repeat(5000);
        [HEADER.as_bytes(), filler.as_bytes(), b"d,s,city,\xb1\xb1\xbe\xa9,", last].concat()
    };
    // The byte-order mark keeps the log in UTF-8.
    let project = Project::new()
        .file("log.jsonl", format!("\u{feff}{}", source()))
        .file("rows.csv", rows(b"\xb1\xb1\xbe\xa9"));
    for name in ["gbk", "CP936"] {
        assert_eq!(
            project.verdicts(&["log.jsonl", "rows.csv", "--encoding", name])["d"]["status"],
            "accepted"
        );
    }
    for damaged in [&b"\xff\xff\n"[..], b"\xb1"] {
        project.write("rows.csv", rows(damaged));
        let run = project.run(&["eval", "rows.csv", "--encoding", "gbk"]);
        run.exits(2).says(&["rows.csv:5002: the text is not GBK"]);
    }
    project.write("half.jsonl", [utf16("\u{feff}\n{\"a\": \""), vec![0, 0xd8], utf16("\"}")].concat());
    project.run(&["eval", "half.jsonl"]).exits(2).says(&["half.jsonl:2: the text is not UTF-16LE"]);
    project.write("wide.jsonl", b"\xff\xfe\0\0{\0\0\0");
    project.run(&["eval", "wide.jsonl"]).exits(2).says(&["this is UTF-32"]);
}

#[test]
fn encodings_go_by_their_names_in_python_too() {
    let project = Project::new().file("rows.csv", [HEADER.as_bytes(), b"c,s,city,Z\xfcrich,\n"].concat());
    for name in ["latin-1", "latin_1", "cp1252"] {
        assert_eq!(project.verdicts(&["rows.csv", "--encoding", name])["c"]["value"], "Zürich");
    }
}

#[test]
fn among_events_a_line_without_a_type_is_bad_wherever_it_stands() {
    let row = json!({"id": "row", "source": "s", "property": "city", "value": "Bern", "quote": "Bern"});
    for (events, line) in [([row.clone(), source(), claim()], 1), ([source(), claim(), row.clone()], 3)] {
        let project = Project::with_log(&events);
        project
            .run(&["eval", "log.jsonl"])
            .exits(2)
            .says(&[&format!("log.jsonl:{line}: the event lacks `type`")]);
        let summary = project.run(&["eval", "log.jsonl", "--keep-going", "--format", "json"]).exits(3).json();
        assert_eq!((&summary["claims"]["accepted"], &summary["bad_lines"]), (&json!(1), &json!(1)));
        assert_eq!(project.run(&["import", "log.jsonl", "--keep-going"]).exits(3).json_lines().len(), 2);
    }
    let project = Project::with_log(&[source()]).file("rows.jsonl", lines(&[row]));
    assert_eq!(project.verdicts(&["rows.jsonl", "log.jsonl"])["row"]["status"], "accepted");
}

#[test]
fn a_row_above_the_header_is_an_error_and_a_second_header_is_no_claim() {
    let rows = format!("{HEADER}b,s,city,Bern,Bern\n{HEADER}");
    let project = Project::with_log(&[source()]).file("rows.csv", format!("Exported,today,,,\n{rows}"));
    let eval = || project.run(&["eval", "log.jsonl", "rows.csv", "--format", "jsonl"]);
    assert_eq!(eval().exits(0).json()["claim"], "b");
    project.write("rows.csv", format!("Exported,today,,,\na,s,city,Bern,Bern\n{rows}"));
    eval().exits(2).says(&["rows.csv:2: this looks like a row"]);
}

#[test]
fn a_file_named_after_an_input_is_never_passed_over() {
    let project = Project::with_log(&[source(), claim()]).file("tables/permits.csv", "kind,property\n*,*\n");
    for harmless in ["notes.txt", "permits.txt", "reviewed.md"] {
        project.write(&format!("tables/{harmless}"), "");
    }
    project.run(&["eval", "log.jsonl", "--facts", "tables"]).exits(0);
    project.write("tables/reviewed.txt", "property\nhome_town\n");
    project.run(&["eval", "log.jsonl", "--facts", "tables"]).exits(2).says(&["reviewed.txt: a table is"]);
}

#[test]
fn a_listed_property_that_just_misses_gets_a_warning() {
    let project = Project::with_log(&[source(), claim()]);
    let run = |rows: &str| {
        project.write("reviewed.csv", format!("property\n{rows}\n"));
        project.run(&["eval", "log.jsonl", "--facts", "reviewed.csv"]).exits(0)
    };
    run("*").says(&["`reviewed` lists `*`, which matches any property only in `permits`"]);
    run("Home town").says(&["`reviewed` lists `Home town`, which does not match the claims' `home_town`"]);
    for slip in ["home_twon", "home_towns", "home\u{a0}town", "home\u{200b}_town"] {
        run(slip).says(&["which does not match the claims' `home_town`"]);
    }
    let long: String = (0..2000).map(|number| format!("p{number}\n")).collect();
    run(&(long + "Home town")).says(&["`reviewed` lists `Home town`"]);
    for rows in ["home_town\ndegree", "home_town\nHome town"] {
        assert_eq!(run(rows).stderr, "");
    }
    let recased = json!({"type": "claim", "property": "HomeTown", "value": "Bern"});
    project.write("log.jsonl", lines(&[source(), claim(), recased]));
    run("home_town").says(&["`home_town`, which does not match the claims' `HomeTown`"]);
}

#[test]
fn a_helper_is_only_as_strict_as_its_weakest_rule() {
    let check = |second_way: &str| {
        let rules = format!(
            r#"relation fine(claim: text).
            fine(C) :- claim{{id: C}}, quote_match(C, "exact").
            fine(C) :- claim{{id: C}}, {second_way}.
            accept(C) :- fine(C)."#
        );
        Project::new().file("policy.dl", rules).run(&["check", "policy.dl", "--deny-warnings"])
    };
    check(r#"claim_field{claim: C, name: "confidence", value: "high"}"#).exits(1).says(&["confidence_only"]);
    check(r#"value_match(C, "exact")"#).exits(1).says(&["quote_unchecked"]);
    check(r#"quote_match(C, "normalized")"#).exits(0);
}

#[test]
fn a_bare_answer_loses_its_code_fence() {
    for reply in ["```\nBern\n```", "```text\r\nBern\r\n```", "```Bern```", "```json\n\"Bern\"\n```"] {
        let project = Project::with_log(&[
            source(),
            json!({"type": "request", "id": "r", "inputs": [{"source": "s"}]}),
            json!({"type": "receipt", "request": "r", "status": "succeeded", "reply": reply}),
        ]);
        project.write("map.toml", "reply = { shape = 'answer', property = 'city', quote = '$' }");
        assert_eq!(project.verdicts(&["log.jsonl", "--map", "map.toml"])["r#0"]["value"], "Bern", "{reply}");
    }
}

#[test]
fn import_packs_a_file_whose_name_says_so() {
    let project = Project::with_log(&[source(), claim()]);
    for (name, magic) in [("out.jsonl.gz", [0x1f, 0x8b]), ("out.jsonl.zst", [0x28, 0xb5])] {
        project.run(&["import", "log.jsonl", "-o", name]).exits(0);
        assert!(std::fs::read(project.path(name)).unwrap().starts_with(&magic));
        assert_eq!(project.verdicts(&[name]), project.verdicts(&["log.jsonl"]));
    }
}

#[test]
fn explain_says_when_it_was_given_no_log() {
    Project::with_log(&[claim()]).run(&["explain", "log.jsonl"]).exits(2).says(&["no log was given"]);
}

#[test]
fn a_comment_ends_at_a_line_end_of_any_kind() {
    for end in ["\n", "\r\n", "\r"] {
        let rules =
            [r#"use std.grounded. permits("*", "*"). // None."#, r#"refuse(C, "no") :- claim{id: C}."#];
        let project = Project::with_log(&[source(), claim()]).file("policy.dl", rules.join(end));
        project.run(&["eval", "log.jsonl", "--rules", "policy.dl"]).exits(0).prints(&["1 refused"]);
    }
}
