//! Workbooks, and the parts of a DOCX that show otherwise than they are written.

use super::files::{docx, xlsx};
use super::judge;

fn run(properties: &str, text: &str) -> String {
    format!(r#"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

#[test]
fn a_workbook_has_its_cells_as_they_are_shown() {
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let header = ["Item", "Sold", "Share"].iter().zip(["A1", "B1", "C1"]).map(|(name, at)| text(at, name));
    let shown = format!(
        r#"<row r="1">{}</row><row r="2">{}<c r="B2" s="1"><v>45355</v></c><c r="C2" s="2"><v>0.125</v></c></row>
           <row r="3" hidden="1">{}</row>"#,
        String::from_iter(header),
        text("A2", "Saw"),
        text("A3", "Rake"),
    );
    let verdicts = judge(
        "a.xlsx",
        xlsx(&shown, &format!("<row>{}</row>", text("A1", "Drill"))),
        &[
            ("Saw 4 Mar 2024 12.50%", "12.5%", "accepted"),
            ("45355", "45355", "refused"),
            ("Rake", "Rake", "quote_is_hidden"),
            ("Drill", "Drill", "quote_is_hidden"),
        ],
    );
    assert!(verdicts[0]["match"]["labels"].as_array().unwrap().contains(&"Share".into()));
}

#[test]
fn a_header_counts_only_where_it_is_switched_on() {
    let header = format!("<w:p>{}</w:p>", run("", "Lease for Elm Farm"));
    for (title_page, status) in [("<w:titlePg/>", "accepted"), ("", "refused")] {
        let section =
            format!(r#"<w:sectPr><w:headerReference w:type="first" r:id="r1"/>{title_page}</w:sectPr>"#);
        judge(
            "a.docx",
            docx(&format!("<w:p>{}</w:p>{section}", run("", "Terms")), &header),
            &[("Elm Farm", "Elm Farm", status)],
        );
    }
}

#[test]
fn signs_powers_and_fractions_read_as_they_show() {
    let fraction = "<m:oMath><m:r><m:t>33</m:t></m:r><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>\
                    <m:den><m:r><m:t>3</m:t></m:r></m:den></m:f></m:oMath>";
    let body = [
        run("", "Give 50 ") + &run(r#"<w:rFonts w:ascii="Symbol"/>"#, "m") + &run("", "g"),
        run("", "Count 10") + &run(r#"<w:position w:val="8"/><w:sz w:val="14"/>"#, "6"),
        run("", "Fee 250") + &run(r#"<w:vertAlign w:val="superscript"/>"#, "1"),
        run("", "Share ") + fraction,
        r#"<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>"#.to_owned() + &run("", " Gout"),
    ];
    judge(
        "a.docx",
        docx(&body.map(|line| format!("<w:p>{line}</w:p>")).concat(), ""),
        &[
            ("50 µg", "50 µg", "accepted"),
            ("50 mg", "50 mg", "refused"),
            ("Count 106", "106", "refused"),
            ("Fee 250", "250", "accepted"),
            ("Share 33 1/3", "33 1/3", "accepted"),
            ("331/3", "331/3", "refused"),
            ("Gout", "Gout", "unknown"),
        ],
    );
}
