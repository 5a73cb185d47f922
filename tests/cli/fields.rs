//! The right value for the right field. The tables of examples are in `fixtures/fields`.

use std::fs;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, repository};

const MAPPED: [&str; 3] = ["log.jsonl", "--map", "map.toml"];
const INVOICE: &str = "Birch Tools Ltd\nInvoice date: 3 March 2026\nDue date: 2 April 2026\n\nItem\tQuantity\tAmount\n\
                       Saw\t2\t69.00\nBasket\t12\t99.00\nTape\t5\t18.00\n\nSubtotal\t186.00\nSales tax\t14.88\nTotal due\t200.88\n";

/// One request for each id, document and record.
fn project(records: &[(String, String, String)], keys: &str) -> Project {
    let events = records.iter().flat_map(|(id, text, record)| {
        [
            json!({"type": "source", "id": id, "text": text}),
            json!({"type": "request", "id": id, "inputs": [{"source": id}]}),
            json!({"type": "receipt", "request": id, "status": "succeeded", "reply": record}),
        ]
    });
    Project::with_log(&Vec::from_iter(events))
        .file("map.toml", format!("[reply]\nshape = 'record'\nquote = '$'\n{keys}"))
}

fn one(text: &str, record: Value, keys: &str) -> Project {
    project(&[("r".into(), text.into(), record.to_string())], keys)
}

fn rows(project: &Project) -> Vec<Value> {
    project.run(&[&["eval", "--records", "out.jsonl"], &MAPPED[..]].concat()).exits(0);
    project.read("out.jsonl").lines().map(|line| line.parse().unwrap()).collect()
}

/// The first letter of each leaf's status, by request.
fn letters(project: &Project, flags: &[&str]) -> impl Fn(&str) -> String + use<> {
    let verdicts =
        project.run(&[&["eval", "--format", "jsonl"], &MAPPED[..], flags].concat()).exits(0).json_lines();
    move |id| {
        verdicts
            .iter()
            .filter(|it| it["request"] == id)
            .map(|it| &it["status"].as_str().unwrap()[..1])
            .collect()
    }
}

fn check_table(name: &str) {
    let table = fs::read_to_string(repository("fixtures/fields").join(name)).unwrap();
    let (mut text, mut records, mut wanted) = (String::new(), Vec::new(), Vec::new());
    for (line, number) in
        table.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    {
        match line.split_once(" | ").unwrap() {
            ("@", document) => text = serde_json::from_str(&format!("\"{document}\"")).unwrap(),
            (statuses, record) => {
                records.push((format!("{name}:{number}"), text.clone(), record.to_owned()));
                wanted.push(statuses);
            }
        }
    }
    let project = project(&records, "");
    let (letters, rows) = (letters(&project, &[]), rows(&project));
    let fault = |((id, _, record), wanted): (&(String, String, String), &str)| {
        let row = rows.iter().find(|row| row["request"] == **id).unwrap();
        let left_out = if wanted.contains('+') {
            format!("+{}", row["left_out"].as_array().unwrap().len())
        } else {
            String::new()
        };
        let found = letters(id) + &left_out;
        (found != wanted.replace(' ', "")).then(|| format!("{id}: {record} is {found}, not {wanted}"))
    };
    let faults = Vec::from_iter(records.iter().zip(wanted).filter_map(fault));
    assert!(!records.is_empty() && faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_value_must_be_tied_to_its_field() {
    check_table("labels.txt");
}

#[test]
fn an_element_needs_a_row_of_its_own() {
    check_table("rows.txt");
}

#[test]
fn a_figure_is_read_as_its_document_writes_it() {
    check_table("conventions.txt");
}

#[test]
fn a_schema_names_fields_and_their_rivals() {
    let (text, record) = ("Kaltmiete\t900,00\nNebenkosten\t120,00\n", json!({"base": 900, "extra": 900}));
    let schema = json!({"properties": {"base": {"title": "Kaltmiete"}, "extra": {"description": "From the line 'Nebenkosten'."}}});
    assert_eq!(letters(&one(text, record.clone(), ""), &[])("r"), "uu");
    for key in ["schema", "names"] {
        let project = one(text, record.clone(), &format!("{key} = '''{schema}'''"));
        assert_eq!(letters(&project, &[])("r"), "ar");
        project.run(&[&["import", "-o", "own.jsonl"], &MAPPED[..]].concat()).exits(0);
        assert_eq!(project.verdicts(&["own.jsonl"])["r#1"]["reasons"], json!(["other_field"]));
    }
    let unclaimed = json!({"properties": {"premium": {}, "deductible": {}}});
    let project = one("Deductible\t500\n", json!({"premium": 500}), &format!("schema = '{unclaimed}'"));
    assert_eq!(project.verdicts(&MAPPED)["r#0"]["holds"], json!(["other_field"]));
}

#[test]
fn the_members_that_wrap_a_value_are_no_rivals_of_its_field() {
    let quoted = "quote = '$.evidence'";
    for (total, keys) in [
        (json!({"value": 55, "evidence": "Total 55"}), quoted),
        (json!({"said": 55, "evidence": "Total 55", "page": 1}), &format!("{quoted}\nvalue = '$.said'")),
        (json!({"value": 55, "confidence": 1}), "quote = '$'"),
    ] {
        let members =
            Value::from_iter(total.as_object().unwrap().keys().map(|name| (name.clone(), json!({}))));
        let schema = json!({"properties": {"total": {"properties": members}}});
        let map = format!("[reply]\nshape = 'record'\n{keys}\nschema = '{schema}'");
        let project = one("Tax 5\nTotal 55\n", json!({"total": total}), "").file("map.toml", map);
        assert_eq!(letters(&project, &[])("r"), "a", "{keys}");
    }
}

#[test]
fn in_a_table_without_headers_a_row_is_no_label_of_the_next() {
    let text = "Saw\t2\t69.00\nRoad tax\t1\t140.00\nOak post\t5\t18.00\n";
    let record = json!([{"item": "Saw", "price": 69}, {"item": "Oak post", "price": 18}]);
    assert_eq!(letters(&one(text, record, ""), &[])("r"), "aaaa");
}

#[test]
fn a_mail_address_is_no_rival_of_a_name() {
    for (sender, wanted) in [("billing@example.org", "a"), ("Elm Farm", "u")] {
        let text = format!("From: {sender}\n\nSee the receipt below.\n\nCorner Bakery\n");
        assert_eq!(letters(&one(&text, json!({"vendor": "Corner Bakery"}), ""), &[])("r"), wanted);
    }
}

#[test]
fn explain_says_it_in_the_documents_words() {
    let project = one(INVOICE, json!({"total": 14.88}), "");
    let explained = project.run(&[&["explain", "/total"], &MAPPED[..]].concat()).exits(0);
    explained.prints(&["refused: other_field\n14.88 stands at 'Sales tax'; 'Total due' has 200.88."]);
}

#[test]
fn what_was_left_out_is_named_everywhere() {
    let lines = json!([{"item": "Saw", "amount": 69}, {"item": "Tape", "amount": 18}]);
    let project = one(INVOICE, json!({"due_date": null, "lines": lines, "total": 186}), "");
    let row = rows(&project).remove(0);
    let wanted = json!([
        {"list": "/lines", "text": "Basket\t12\t99.00", "page": 1},
        {"list": "/due_date", "text": "Due date: 2 April 2026", "page": 1},
    ]);
    assert_eq!(row["left_out"], wanted);
    let feedback = "/due_date lacks this, from page 1: Due date: 2 April 2026\n\
                    /lines lacks this, from page 1: Basket | 12 | 99.00\n\
                    /total = 186 (other_field): 186 stands at 'Subtotal'; 'Total due' has 200.88.";
    assert_eq!(row["feedback"], feedback);
    let run = project.run(&[&["eval", "--fail-on", "missing"], &MAPPED[..]].concat()).exits(1);
    run.prints(&["2 rows left out", "/lines lacks “Basket · 12 · 99.00”, page 1"]);
    project.run(&[&["query", "left_out"], &MAPPED[..]].concat()).exits(0).prints(&["/lines"]);

    let whole = rows(&one(INVOICE, json!({"total": 200.88}), "")).remove(0);
    assert_eq!([&whole["left_out"], &whole["feedback"]], [&json!([]), &json!("")]);
}

#[test]
fn the_summary_proposes_a_label_that_can_be_pasted() {
    let record = |id: &str, fee: u32| {
        (id.to_owned(), format!("Grundpreis\t{fee}\nZählerstand\t4410\n"), format!(r#"{{"fee": {fee}}}"#))
    };
    let project = project(&[record("a", 12), record("b", 15)], "");
    let summary = project.run(&[&["eval"], &MAPPED[..]].concat()).exits(0).stdout;
    let hint = summary.lines().find_map(|line| line.strip_prefix("  2 label")).unwrap();
    assert_eq!(hint, r#"("fee", "Grundpreis").  // such as 12 in a"#);
    project.write("policy.dl", format!("use std.grounded. permits(\"*\", \"*\").\nlabel{hint}"));
    assert_eq!(letters(&project, &["--rules", "policy.dl"])("b"), "a");
}

#[test]
fn a_cited_page_is_checked_against_every_occurrence() {
    let text =
        "The rent is 900.\u{c}Other terms.\u{c}Again, the rent is 900.\u{c}The fee is 40.\n- 1024 -\n1024";
    let claim = |id: &str, quote: &str, page: u32| json!({"type": "claim", "id": id, "source": "s", "property": id, "value": quote, "quote": quote, "page": page});
    let claims = [
        claim("a", "rent is 900", 3),
        claim("b", "rent is 900", 2),
        claim("c", "rent is 900", 7),
        claim("d", "fee is 40", 1024),
    ];
    let project =
        Project::with_log(&[&[json!({"type": "source", "id": "s", "text": text})], &claims[..]].concat());
    let verdicts = project.verdicts(&["log.jsonl"]);
    assert_eq!(verdicts["a"]["match"]["page"], 3);
    assert_eq!(
        Value::from_iter(verdicts.values().map(|it| it["match"]["wrong_page"].clone())),
        json!([null, 2, 7, null])
    );
    project.run(&["eval", "log.jsonl"]).exits(0).prints(&["2 claims with a wrong page number"]);
    project.run(&["explain", "c", "log.jsonl"]).exits(0).prints(&["The model cites page 7"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_printed_is_found_at_its_own_span(gaps in prop::collection::vec((0..8_usize, 1..50_usize), 40), is_html: bool) {
        let spaces: &[&str] = if is_html { &[" ", "&#160;", "&nbsp;", "\n", "<br> ", " <b></b>", "&amp; ", "\t"] } else { &[" ", "\t", "\n", "\u{a0}", "\r\n", "\u{2003}", "é ", "\n\n"] };
        let (mut text, mut starts) = (String::from(if is_html { "<!DOCTYPE html><p>" } else { "" }), Vec::new());
        for (number, &(space, count)) in gaps.iter().enumerate() {
            text += &format!("Item {}", spaces[space].repeat(count));
            starts.push(text.chars().count());
            text += &format!("{},{:03}.50; ", number + 1, number * 7);
        }
        let record = Value::from_iter((0..gaps.len()).map(|number| format!("{}.5", 1000 * (number + 1) + number * 7)));
        let verdicts = one(&text, json!({"values": record}), "").run(&[&["eval", "--format", "jsonl"], &MAPPED[..]].concat()).exits(0).json_lines();
        prop_assert_eq!(Value::from_iter(verdicts.iter().map(|it| it["match"]["start"].clone())), json!(starts));
    }
}
