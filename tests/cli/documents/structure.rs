//! The labels and the box of a place.

use serde_json::json;

use super::files::{drawn, pdf};
use super::{judge, quoting};

#[track_caller]
fn has_labels(name: &str, content: &str, value: &str, labels: &[&str]) {
    let run = quoting(name, content, &[(value, value)]).run(&[
        "eval",
        "log.jsonl",
        "--sources",
        "sources",
        "--format",
        "jsonl",
    ]);
    assert_eq!(run.exits(0).json()["match"]["labels"], json!(labels), "{value} in {content}");
}

#[test]
fn a_stated_table_keeps_its_spans_and_empty_cells() {
    let html = "<html><body><h1>Trial</h1><table><tr><th rowspan=2>Arm<th rowspan=2>Site<th colspan=2>Events\
                <tr><th>Mild<th>Severe<tr><td rowspan=2>Drug<td>Oslo<td>11<td>12<tr><td>Bern<td><td>14</table>";
    has_labels("a.html", html, "14", &["Bern", "Drug", "Severe", "Events", "Trial"]);
    has_labels(
        "a.md",
        "| Text | Debit | Credit |\n|---|---|---|\n| Pay | | 70 |\n",
        "70",
        &["Pay", "Credit"],
    );
}

#[test]
fn a_table_of_plain_text_has_its_columns_by_position() {
    let text = "                 Quarter             Year\n              2025    2024      2025     2024\n\
                Sales\n  Tools        110     120       410      420\n  Seeds                 21        75\n";
    has_labels("a.txt", text, "75", &["Seeds", "2025", "Year", "Sales"]);
    has_labels("a.txt", text, "21", &["Seeds", "2024", "Quarter", "Sales"]);
    has_labels("a.txt", "Text\tDebit\tCredit\nPay\t\t70\nTotal\t95\n", "70", &["Pay", "Credit"]);
}

#[test]
fn a_table_goes_on_over_the_page() {
    let text = "Text      Debit     Credit\nRent        800\nPay                  2100\n\x0cPower        64\nRefund                 19\nFees          3         1\n";
    has_labels("a.txt", text, "19", &["Refund", "Credit"]);
}

#[test]
fn a_page_is_read_as_it_stands_and_not_as_it_was_drawn() {
    let texts = [
        (400, 660, "469.80"),
        (72, 760, "Invoice number"),
        (300, 680, "Sales tax"),
        (72, 500, "Thank you."),
        (300, 660, "Total due"),
        (72, 746, "BT-1042"),
    ];
    let page = pdf(&drawn(&texts), "", "", &[]);
    let verdicts =
        judge("a.pdf", page, &[("469.80", "469.8", "accepted"), ("BT-1042", "BT-1042", "accepted")]);
    assert_eq!(
        [&verdicts[0]["match"]["labels"][0], &verdicts[1]["match"]["labels"][0]],
        ["Total due", "Invoice number"]
    );
    assert_eq!(verdicts[0]["match"]["box"], json!([399, 172, 435, 185]));
}

#[test]
fn in_prose_the_words_of_the_clause_are_the_labels() {
    has_labels(
        "a.txt",
        "The rent is 900 euros, and the deposit is 2,700 euros. It is due now.",
        "2,700",
        &["and the deposit is", "euros"],
    );
    has_labels("a.txt", "Tel: 4471 Fax: 4472", "4472", &["Fax"]);
}

#[test]
fn rules_and_explain_get_the_labels() {
    let rules = r#"use std.grounded. permits("*", "*").
        refuse(Claim, "old") :- value_label{claim: Claim, kind: "column", words: "2024"}."#;
    let project = quoting("a.txt", "\t2025\t2024\nSales\t41\t42\n", &[("42", "42")]).file("policy.dl", rules);
    let run = project.run(&["explain", "0", "log.jsonl", "--sources", "sources", "--rules", "policy.dl"]);
    run.prints(&["0 is refused: old", "labels: Sales · 2024"]);
}
