//! CSV, XML and mail, and the formats that are not read.

use super::{judge, quoting};

#[test]
fn the_cells_of_a_csv_never_run_together() {
    let breaks = ["\n", "\r\n", "\r", "\n  \n"];
    for (name, line_break) in ["a.csv", "a.txt"].into_iter().flat_map(|name| breaks.map(|it| (name, it))) {
        let cases = [
            ("Saw,2,450", "450", "accepted"),
            ("Saw,2,450", "2450", "refused"),
            ("2,450", "2450", "refused"),
            ("Rake, long 12 1,099", "1099", "accepted"),
        ];
        let table = "item,quantity,price\nSaw,2,450\n\"Rake, long\",12,\"1,099\"\n".replace('\n', line_break);
        let verdicts = judge(name, table, &cases);
        assert_eq!(verdicts[0]["match"]["labels"], serde_json::json!(["Saw", "price"]));
    }
}

#[test]
fn an_elements_name_is_its_label() {
    let invoice = "<?xml version=\"1.0\"?><Invoice xmlns:c=\"urn:x\"><c:Seller><c:Name>Birch &amp; Sons</c:Name></c:Seller>\
                   <!-- Elm Farm --><c:A>2</c:A><c:B>450</c:B></Invoice>";
    let cases = [
        ("Birch & Sons", "Birch & Sons", "accepted"),
        ("Elm Farm", "Elm Farm", "quote_is_hidden"),
        ("2450", "2450", "refused"),
    ];
    assert_eq!(
        judge("a.xml", invoice, &cases)[0]["match"]["labels"],
        serde_json::json!(["Name", "Seller", "Invoice"])
    );
}

#[test]
fn an_article_reads_on_through_its_citations() {
    let article = "<!DOCTYPE article PUBLIC \"JATS\" \"a.dtd\"><article><body><sec><title>Results</title>\
                   <p>It fell [<xref>3</xref>] to 10<sup>6</sup> cells.</p></sec></body></article>";
    judge("a.nxml", article, &[("It fell [3] to", "fell", "accepted"), ("106 cells", "106", "refused")]);
}

#[test]
fn a_mail_is_read_with_its_attachments() {
    let mail = "From: ada@example.org\nSubject: =?utf-8?q?Miete_f=C3=BCr_Mai?=\nMIME-Version: 1.0\n\
        Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\
        Content-Transfer-Encoding: quoted-printable\n\nThe deposit is 14=\n00 euros.\n--b\n\
        Content-Type: text/csv\nContent-Disposition: attachment; filename=a.csv\nContent-Transfer-Encoding: base64\n\n\
        aXRlbSxuLHByaWNlClNhdywyLDQ1MAo=\n--b--\n";
    judge(
        "a.eml",
        mail,
        &[
            ("Miete für Mai", "Mai", "accepted"),
            ("is 1400 euros", "1400", "accepted"),
            ("is 14", "14", "refused"),
            ("Saw 2 450", "450", "accepted"),
            ("Saw 2 450", "2450", "refused"),
        ],
    );
}

#[test]
fn a_page_may_name_its_encoding() {
    judge(
        "a.html",
        b"<html><head><meta charset=\"windows-1252\"></head><body>betr\xe4gt 900 \x80",
        &[("beträgt 900 €", "900", "accepted")],
    );
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let run = quoting("a.rtf", "{\\rtf1 The rent is 900}", &[("900", "900")]).run(&[
        "eval",
        "log.jsonl",
        "--sources",
        "sources",
    ]);
    run.exits(0).says(&["`.rtf`, which is not read"]).prints(&["1 unknown"]);
}
