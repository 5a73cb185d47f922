//! Nested replies: their leaves as claims, and what was accepted as records again.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Project, lines};

const INVOICE: &str = "Invoice 1001 from Birch Tools Ltd, issued 3 March 2024\n\
                       Hammer   2   $10.00   $20.00\nSaw   1   $35.00   $35.00\nTotal $55.00\nThis is true and correct.";

/// A project whose log has one call with this reply, and whose `map.toml` has these keys in `[reply]`.
fn project(reply: Value, status: &str, keys: &str) -> Project {
    Project::with_log(&[
        json!({"type": "source", "id": "inv", "text": INVOICE}),
        json!({"type": "request", "id": "r", "inputs": [{"source": "inv"}]}),
        json!({"type": "receipt", "request": "r", "status": status, "reply": reply}),
    ])
    .file("map.toml", format!("[reply]\n{keys}"))
}

fn record(reply: Value, keys: &str) -> Project {
    project(reply, "succeeded", &format!("shape = 'record'\n{keys}"))
}

const MAPPED: [&str; 3] = ["log.jsonl", "--map", "map.toml"];

fn by_path(project: &Project) -> BTreeMap<String, Value> {
    project.verdicts(&MAPPED).into_values().map(|row| (row["path"].as_str().unwrap().into(), row)).collect()
}

fn saved(project: &Project, file: &str) -> String {
    project.run(&[&["eval", "--records", file], &MAPPED[..]].concat()).exits(0);
    project.read(file)
}

fn only_record(project: &Project) -> Value {
    serde_json::from_str(&saved(project, "out.jsonl")).unwrap()
}

#[test]
fn each_leaf_is_a_claim_with_its_own_quote_or_that_of_an_object_around_it() {
    let reply = json!({
        "vendor": {"a/b": {"answer": "Birch Tools Ltd", "evidence": "from Birch Tools Ltd", "confidence": 0.9}},
        "lines": [{"name": "Hammer", "cost": {"each": 10, "all": 35}, "evidence": "Hammer 2 $10.00 $20.00"}],
        "tags": [{"answer": "Invoice", "evidence": "Invoice 1001"}],
        "number": 1001,
    });
    let found = by_path(&record(reply, "value = '$.answer'\nquote = '$.evidence'"));
    let said = found.iter().map(|(path, row)| json!([path, row["subject"], row["property"], row["status"]]));
    let wanted = json!([
        ["/lines/0/cost/all", "inv/lines/0", "lines.cost.all", "refused"],
        ["/lines/0/cost/each", "inv/lines/0", "lines.cost.each", "accepted"],
        ["/lines/0/name", "inv/lines/0", "lines.name", "accepted"],
        ["/number", "inv", "number", "refused"],
        ["/tags/0", "inv", "tags", "accepted"],
        ["/vendor/a~1b", "inv", "vendor.a/b", "accepted"],
    ]);
    assert_eq!(Value::from_iter(said), wanted);
    assert_eq!(found["/vendor/a~1b"]["fields"], json!({"confidence": "0.9"}));
    assert_eq!(found["/number"]["reasons"], json!(["no_quote"]));
}

#[test]
fn no_member_beside_a_value_or_named_like_a_quote_is_dropped() {
    let reply = json!({"total": {"value": 55, "unit": "EUR", "quote": "Total $55.00"}, "offer": {"quote": 20, "by": "Saw"},
                       "motto": {"quote": "true and correct"}});
    let paths = Vec::from_iter(by_path(&record(reply, "")).into_keys());
    assert_eq!(paths, ["/motto/quote", "/offer/by", "/offer/quote", "/total/unit", "/total/value"]);
}

#[test]
fn a_verdict_says_that_its_place_was_found_and_not_quoted() {
    let found = by_path(&record(json!({"total": 55}), "quote = '$'"));
    let (start, evidence) = (INVOICE.find("55.00").unwrap(), &found["/total"]["match"]);
    assert_eq!([&evidence["searched"], &evidence["value"]], [&json!(true), &json!("equivalent")]);
    assert_eq!([&evidence["start"], &evidence["end"]], [start, start + 5]);
}

#[test]
fn the_older_shapes_look_for_any_spelling_and_for_no_boolean() {
    let reply = json!({"total": 55, "issued": "2024-03-03", "paid": true, "sent": "True", "tax": 7});
    let verdicts = project(reply, "succeeded", "shape = 'object'\nquote = '$'").verdicts(&MAPPED);
    let reasons = Value::from_iter(verdicts.values().map(|row| row["reasons"].clone()));
    assert_eq!(reasons, json!([[], [], ["no_quote"], ["no_quote"], ["quote_not_found"]]));
    assert_eq!([&verdicts["r#1"]["status"], &verdicts["r#1"]["quote"]], ["accepted", "2024-03-03"]);
}

#[test]
fn a_record_comes_back_in_its_shape_and_with_its_digits() {
    let reply = r#"{"total": {"value": 55.00, "quote": "Total $55.00"}, "paid": true, "note": "", "tags": [],
        "lines": [{"name": "Hammer", "amount": 35}, {"name": "Saw", "amount": "35.00", "of": 1001}]}"#;
    let wanted = r#"{"subject":"inv","request":"r","outcome":"succeeded","record":{"total":55.00,"paid":null,"note":null,"#
        .to_owned()
        + r#""tags":[],"lines":[{"name":"Hammer","amount":null},{"name":"Saw","amount":"35.00","of":null}]},"#
        + r#""refused":["/paid","/lines/0/amount"],"unknown":["/lines/1/of"],"empty":["/note"],"left_out":[],"#;
    let project = record(reply.into(), "quote = '$'");
    assert!(saved(&project, "out.jsonl").starts_with(&wanted));

    project.run(&[&["import", "-o", "own.jsonl"], &MAPPED[..]].concat()).exits(0);
    project.run(&["eval", "own.jsonl", "--records", "again.jsonl"]).exits(0);
    assert_eq!(project.read("again.jsonl"), project.read("out.jsonl"));
}

#[test]
fn a_cut_reply_keeps_its_whole_leaves() {
    let reply = r#"{"total": 55, "lines": [{"name": "Hammer", "amount": 20}, {"name": "Saw", "amount": 3"#;
    let schema =
        r#"schema = '{"properties": {"lines": {"items": {"required": ["amount"]}}}, "required": ["tax"]}'"#;
    let project = project(reply.into(), "truncated", &format!("shape = 'record'\nquote = '$'\n{schema}"));
    let row = only_record(&project);
    assert_eq!(
        row["record"],
        json!({"total": 55, "lines": [{"name": "Hammer", "amount": 20}, {"name": "Saw"}]})
    );
    assert_eq!([&row["outcome"], &project.summary(&MAPPED)["bad_items"]], [&json!("truncated"), &json!(0)]);
}

#[test]
fn a_leaf_that_breaks_the_schema_is_a_bad_item() {
    let schema = json!({"properties": {"total": {"type": "number"}, "name": {}}, "required": ["tax"], "additionalProperties": false});
    let project =
        record(json!({"total": "55", "name": "Saw", "extra": [20]}), "quote = '$'\nschema = 'schema.json'")
            .file("schema.json", schema.to_string());
    assert_eq!(only_record(&project)["refused"], json!(["/total", "/extra/0"]));
    project.run(&[&["eval"], &MAPPED[..]].concat()).prints(&[
        "3 bad items",
        "at `/total`",
        "\"tax\" is a required",
    ]);
}

#[test]
fn a_record_that_is_ambiguous_or_past_a_limit_is_malformed() {
    let wide = json!({"quote": "x".repeat(100_000), "all": vec![1; 1000]});
    for (reply, cause) in
        [(r#"{"a": {"b": 1, "b": 2}}"#.into(), "repeats the key `b`"), (wide, "limit of 64 MiB")]
    {
        record(reply, "").run(&[&["eval"], &MAPPED[..]].concat()).exits(0).prints(&["r malformed", cause]);
    }
}

#[test]
fn a_wide_table_has_a_column_for_each_path() {
    let rows = [
        json!({"subject": "=Invoice", "lines": [{"amount": 20.5}], "total": 55}),
        json!({"lines": [{"amount": 20}, {"amount": 35}], "total": 56}),
    ];
    let project =
        Project::new().file("rows.jsonl", lines(&rows)).file("inv.txt", format!("=Invoice 20.5\n{INVOICE}"));
    for file in ["out.csv", "out.parquet"] {
        project.run(&["eval", "rows.jsonl", "--against", "inv.txt", "--records", file]).exits(0);
    }
    let table = project.read("out.csv");
    let mut rows: Vec<_> = table.lines().map(|line| line.splitn(4, ',').last().unwrap()).collect();
    rows[1..].sort_unstable();
    assert_eq!(rows[1..].len(), 2);
    let cells = |row: &str| BTreeMap::from_iter(rows[0].split(',').zip(row.split(',').map(str::to_owned)));
    let (first, second) = (cells(rows[1]), cells(rows[2]));
    let (with_subject, other) = if first["/subject"].is_empty() { (second, first) } else { (first, second) };
    assert_eq!(
        [&with_subject["/subject"], &with_subject["lines.0.amount"], &with_subject["total"]],
        ["'=Invoice", "20.5", "55"]
    );
    assert_eq!([&other["lines.1.amount"], &other["total"], &other["refused"]], ["35", "", "/total"]);

    use parquet::file::reader::{FileReader, SerializedFileReader};
    let file = SerializedFileReader::try_from(project.path("out.parquet").as_path()).unwrap();
    let read: String = file.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect();
    for part in
        ["lines.0.amount: 20.5", "lines.1.amount: 35,", "total: null", r#"refused: ["/total"], unknown: []"#]
    {
        assert!(read.contains(part), "{part} is not in {read}");
    }
}

#[test]
fn against_takes_a_record_whatever_its_members_are_named() {
    let reply =
        json!({"type": "Invoice", "id": 1001, "error": "Saw", "source": "Birch Tools Ltd", "total": 56});
    let project = Project::new().file("reply.json", format!("{reply:#}")).file("in/inv.txt", INVOICE);
    // The document goes before a project's own folder of sources.
    let project = project.file("groundrules.toml", "sources = 'others'").file("others/inv.txt", "Void.");
    let against = ["reply.json", "--against", "in/inv.txt"];
    let run = project.run(&[&["eval"], &against[..]].concat()).exits(0);
    run.prints(&["4 accepted", "/total = 56 is refused: value_not_found", "reply.json --against in/inv.txt"]);
    let explained = project.run(&[&["explain", "/total"], &against[..]].concat());
    explained.exits(0).prints(&["inv#4 is refused", "the value was looked for. It is not in the source"]);
    project.run(&["eval", "reply.json", "--against", "inv.txt"]).exits(2).says(&["inv.txt"]);
    project
        .run(&[&["eval", "--records", "reply.json"], &against[..]].concat())
        .exits(2)
        .says(&["also an input"]);
}

#[test]
fn a_nested_reply_gets_a_mapping_suggested_that_reads_all_of_it() {
    let quoted = json!({"total": {"answer": 55, "evidence": "$55.00"}, "lines": [{"name": {"answer": "Saw", "evidence": "Saw"}}]});
    for reply in [
        json!({"total": 55, "lines": [{"name": "Saw"}]}),
        json!({"vendor": {"city": {"a": "Saw", "b": "Hammer"}}}),
        quoted,
    ] {
        let project = record(reply, "");
        let warning = project.run(&["eval", "log.jsonl"]).exits(0).says(&["shape = \"record\""]).stderr;
        let start = warning.find("reply = {").unwrap();
        project.write("map.toml", &warning[start..=start + warning[start..].find('}').unwrap()]);
        assert_eq!(
            project.summary(&MAPPED)["claims"],
            json!({"accepted": 2, "refused": 0, "unknown": 0}),
            "{warning}"
        );
    }
}

#[test]
fn the_proof_of_a_sum_shows_its_terms() {
    let reply =
        json!({"total": 55, "lines": [{"name": "Hammer", "amount": 10}, {"name": "Saw", "amount": 35}]});
    let project = record(reply, "quote = '$'").file("adds_up.csv", "parts,total\nlines.amount,total\n");
    let explain = [&["explain", "r#0", "--proof", "--facts", "adds_up.csv"], &MAPPED[..]].concat();
    project.run(&explain).exits(0).prints(&[
        "does_not_add_up",
        "45",
        r#"amount_of("r#2", 10)"#,
        r#"amount_of("r#4", 35)"#,
    ]);
}

#[test]
fn a_rule_of_ones_own_can_sum_grounded_claims() {
    let rules = r#"use std.grounded. permits("*", "*"). value_type("lines.amount", "number"). judged("lines.fee").
        refuse(Total, "too_low") :-
            claim{id: Total, property: "total", value: Value}, number(Value, Stated),
            sum { N, Part : grounded(Part), claim{id: Part, property: P, value: V}, starts_with(P, "lines."), number(V, N) } > Stated."#;
    for (lines, status) in [
        (json!([{"amount": 35}]), "accepted"),
        (json!([{"amount": 1001}]), "refused"),
        (json!([{"fee": 1001}]), "unknown"),
    ] {
        let project = record(json!({"total": 55, "lines": lines}), "quote = '$'").file("policy.dl", rules);
        assert_eq!(
            project.verdicts(&[&MAPPED[..], &["--rules", "policy.dl"]].concat())["r#0"]["status"],
            status
        );
    }
}

#[test]
fn a_persons_correction_takes_its_place_in_the_record() {
    let project = record(json!({"lines": [{"name": "Hammer", "amount": 1001}]}), "quote = '$'");
    let asked = project.run(&[&["ask"], &MAPPED[..]].concat()).exits(0).stdout;
    let id = asked.lines().nth(1).unwrap().split(',').next().unwrap();
    project.write("sheet.csv", format!("id,answer,correction\n{id},,20\n"));
    let answered = project.run(&[&["answer", "sheet.csv", "--by", "ada"], &MAPPED[..]].concat());
    project.write("answers.jsonl", answered.exits(0).stdout);
    project.run(&[&["eval", "answers.jsonl"], &MAPPED[..], &["--records", "out.json"]].concat()).exits(0);
    let rows: Value = serde_json::from_str(&project.read("out.json")).unwrap();
    assert_eq!(rows[0]["record"], json!({"lines": [{"name": "Hammer", "amount": 20}]}));
    assert_eq!([&rows[0]["corrected"], &rows[0]["refused"]], [&json!(["/lines/0/amount"]), &json!([])]);
}

#[test]
fn a_misspelt_check_gets_a_warning() {
    let project =
        record(json!({"net_total": 55}), "quote = '$'").file("adds_up.csv", "parts,total\ntax,Net total\n");
    project
        .run(&[&["eval", "--facts", "adds_up.csv"], &MAPPED[..]].concat())
        .says(&["`adds_up` lists `Net total`"]);
}

#[test]
fn a_record_in_a_code_fence_is_not_taken_for_a_table() {
    let project = Project::new().file("a.json", "```json\n{\"city\": \"Bern\"}\n```\n").file("a.txt", "Bern");
    project.run(&["eval", "a.json", "--against", "a.txt"]).exits(2).says(&["a.json:1"]);
}

#[test]
fn a_list_is_one_record_whose_elements_must_keep_to_their_rows() {
    let lines = |saw| json!([{"name": "Hammer", "amount": 20}, {"name": "Saw", "amount": saw}]);
    let project = Project::new().file("a.json", format!("{:#}", lines(20))).file("inv.txt", INVOICE);
    let run = project.run(&["eval", "a.json", "--against", "inv.txt"]).exits(0);
    run.prints(&["1 record", "/1/amount = 20 is refused: value_in_other_row"]);
    project.write("b.jsonl", format!("{}\n{}\n", lines(20), lines(35)));
    project.run(&["eval", "b.jsonl", "--against", "inv.txt"]).exits(0).prints(&["2 records", "7 accepted"]);
    project.run(&["explain", "/1/amount", "b.jsonl", "--against", "inv.txt"]).says(&["several records have"]);
    project.write("cut.json", "[\n{\"name\": \"Saw\", \"amount\": 20},\n{\"name\":");
    project
        .run(&["eval", "cut.json", "--against", "inv.txt", "--keep-going"])
        .exits(3)
        .prints(&["0 claims"])
        .says(&["it takes 2 more lines with it"]);
    project.run(&["explain", "/1/amont", "a.json", "--against", "inv.txt"]).says(&["are `/1/amount`"]);
    project.run(&["eval", "inv.txt", "--against", "a.json"]).exits(2).says(&["inv.txt:1"]);
}

#[test]
fn answers_about_a_record_go_to_a_log_and_never_into_the_record() {
    let record = json!({"lines": [{"name": "Hammer", "amount": 20}], "total": 55}).to_string();
    let rules = r#"use std.grounded. permits("*", "*"). adds_up("lines.amount", "total")."#;
    let project = Project::new().file("a.json", &record).file("inv.txt", INVOICE).file("p.dl", rules);
    let run = |command: &str| project.run(&Vec::from_iter(command.split(' ')));
    let (import, answer) = (
        "import a.json --against inv.txt -o NEW_LOG",
        "answer q.csv NEW_LOG --rules p.dl --by NAME --ledger",
    );
    run("ask a.json --against inv.txt --rules p.dl -o q.csv").says(&["--by NAME --answers answers.jsonl"]);
    let sheet = project.read("q.csv");
    assert!(sheet.lines().skip(1).all(|row| row.ends_with(",does_not_add_up")), "{sheet}");
    project.write("q.csv", sheet.replace("rejected,,", "rejected,approved,"));
    run("answer q.csv a.json --against inv.txt --rules p.dl --by ada --ledger")
        .exits(2)
        .says(&["--answers FILE"]);
    assert_eq!(project.read("a.json"), record);
    run(import).exits(0);
    run(answer).exits(0);
    run(import).exits(2).says(&["`NEW_LOG` is a ledger"]);
    project
        .write("NEW_LOG", project.read("NEW_LOG") + r#"{"type": "source", "id": "typed in", "text": "x"}"#);
    run(import).exits(2).says(&["`NEW_LOG` is a ledger"]);
    for _ in 0..2 {
        run("import NEW_LOG -o copy.jsonl").exits(0);
    }
    run("eval NEW_LOG --rules p.dl").prints(&["3 accepted"]);
}

#[test]
fn a_forgotten_prefix_and_a_forgotten_search_get_warnings() {
    let project = record(json!({"lines": [{"amount": 20}]}), "").file("reviewed.csv", "property\namount\n");
    project.run(&[&["eval", "--facts", "reviewed.csv"], &MAPPED[..]].concat()).says(&[
        "`reviewed` lists `amount`, which does not match the claims' `lines.amount`",
        "no value of the records has a quote",
    ]);
}

#[test]
fn an_answer_among_records_never_counts_whatever_the_mapping() {
    let answer = json!({"type": "answer", "question": "review", "key": {}, "answer": "approved", "by": "m"});
    let project = Project::new().file("a.jsonl", lines(&[json!({"data": {"total": 55}}), answer]));
    let project = project.file("inv.txt", INVOICE).file("map.toml", "[rows]\nreply = '$.data'");
    let run = project.run(&["eval", "a.jsonl", "--against", "inv.txt", "--map", "map.toml"]);
    run.exits(2).says(&["a.jsonl:2: this is an answer among records"]);
}

#[test]
fn a_retry_replaces_only_a_record_about_its_own_subject() {
    let call = |id, subject, retry_of: Option<&str>| {
        [
            json!({"type": "request", "id": id, "subject": subject, "retry_of": retry_of, "inputs": [{"source": "inv"}]}),
            json!({"type": "receipt", "request": id, "status": "succeeded", "reply": {"total": 55}}),
        ]
    };
    let project = record(json!({}), "quote = '$'");
    let calls = [call("a", "x", None), call("b", "y", Some("a")), call("c", "y", Some("b"))];
    project.write("log.jsonl", project.read("log.jsonl") + &lines(&calls.concat()));
    let rows = saved(&project, "out.jsonl");
    assert_eq!(["a", "b", "c"].map(|id| rows.contains(&format!(r#""request":"{id}""#))), [true, false, true]);
}

#[test]
fn a_member_that_is_named_by_digits_is_no_element_of_a_list() {
    let record = r#"{"years": {"2022": {"sales": 1200, "staff": 9}, "2023": {"sales": 1500, "staff": 11}}, "2024": 1}"#;
    let project =
        Project::new().file("a.txt", "Sales: 1200, then 1500.\nStaff: 9, then 11.").file("a.json", record);
    project.run(&["import", "a.json", "--against", "a.txt", "-o", "log.jsonl"]).exits(0);
    for log in [&["a.json", "--against", "a.txt"][..], &["log.jsonl"]] {
        let rows = |relation| project.run(&[&["query", relation], log].concat()).exits(0).stdout;
        assert_eq!(rows("row_match").lines().count(), 1);
        assert_eq!(rows("within").lines().count(), 6);
    }
}
