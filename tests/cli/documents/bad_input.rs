//! What could not be read is unknown, and one bad file costs no other.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::{fixture, judge, quoting};

const EVAL: [&str; 6] = ["eval", "log.jsonl", "--sources", "sources", "--format", "jsonl"];

/// A PDF without a table of its objects, which readers make for themselves. Its streams are objects 4 and on.
fn pdf(streams: &[(String, Vec<u8>)], pages: usize) -> Vec<u8> {
    let forms: String = (4..streams.len() + 4).map(|number| format!("/F{number} {number} 0 R")).collect();
    let page = "<</Type/Page/Contents 4 0 R>>".repeat(pages);
    let tree = format!(
        "<</Type/Pages/Count {pages}/Kids[{page}]/MediaBox[0 0 9 9]/Resources<</XObject<<{forms}>>>>>>"
    );
    let mut file =
        format!("%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj{tree}endobj\n").into_bytes();
    for ((keys, data), number) in streams.iter().zip(4..) {
        file.extend(format!("{number} 0 obj<</Length {}{keys}>>stream\n", data.len()).bytes());
        file.extend(data.iter().chain(b"\nendstream endobj\n"));
    }
    [file, b"trailer<</Root 1 0 R>>\n%%EOF".to_vec()].concat()
}

#[track_caller]
fn is_unknown(content: impl AsRef<[u8]>, cause: &str, warning: &str) {
    let run = quoting("a.pdf", content, &[("The deposit is 1,800 euros.", "1800")])
        .run(&EVAL)
        .exits(0)
        .says(&[warning]);
    assert_eq!([&run.json()["status"], &run.json()["needs"][0]["cause"]], ["unknown", cause]);
}

#[test]
fn a_page_that_was_not_read_leaves_only_missing_quotes_unknown() {
    is_unknown(fixture("scan.pdf"), "scanned_page", "page 2 is a picture, which needs OCR");
    is_unknown(fixture("unmapped.pdf"), "unmapped_font", "page 1 has a font");
    judge("a.pdf", fixture("scan.pdf"), &[("The rent is 900 euros", "900", "accepted")]);
}

#[test]
fn the_text_over_a_scan_supports_claims_and_refuses_none() {
    let cases = [("The deposit is 1,800 euros.", "1800", "accepted"), ("is 1,900 euros", "1900", "unknown")];
    judge("a.pdf", fixture("recognized.pdf"), &cases);
}

#[test]
fn one_unmapped_glyph_leaves_only_its_own_quotes_unknown() {
    judge(
        "a.pdf",
        fixture("symbol.pdf"),
        &[
            ("The balance is -45 euros.", "-45", "unknown"),
            ("45 euros", "45", "unknown"),
            ("The rent is 950 euros", "950", "quote_not_found"),
        ],
    );
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    is_unknown(fixture("locked.pdf"), "no_source_text", "it is encrypted");
    is_unknown("%PDF-1.4 and no more", "no_source_text", "it is broken");
    is_unknown(&fixture("lease.docx")[..900], "no_source_text", "it is broken");
    is_unknown(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "no_source_text", "an old `.doc`");
}

#[test]
fn a_file_that_was_cut_short_refuses_nothing() {
    let whole = fixture("paper.pdf");
    for tenths in 1..10 {
        let cut = &whole[..whole.len() * tenths / 10];
        let verdict = quoting("a.pdf", cut, &[("Trees newly planted", "Trees")]).run(&EVAL).exits(0).json();
        assert_ne!(verdict["status"], "refused", "{tenths} tenths");
    }
}

#[test]
fn the_limits_hold() {
    is_unknown(pdf(&[(String::new(), Vec::new())], 10_001), "no_source_text", "limit of 10000 pages");

    let form =
        |next: u32| ("/Subtype/Form/BBox[0 0 9 9]".into(), format!("/F{next} Do /F{next} Do").into_bytes());
    let doubling: Vec<_> = (5..45).map(form).collect();
    is_unknown(pdf(&doubling, 1), "page_too_complex", "limit on drawing steps");
    is_unknown(pdf(&[form(4)], 1), "page_too_complex", "limit on drawing steps");
    is_unknown(pdf(&doubling, 200), "no_source_text", "500 million drawing steps");

    // After a flush, the same packed bytes can stand for the same mebibyte again.
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    let [first, second] = [(); 2].map(|()| {
        packer.write_all(&[b' '; 1 << 20]).and_then(|()| packer.flush()).unwrap();
        std::mem::take(packer.get_mut())
    });
    let bomb = [first, second.repeat(200)].concat();
    is_unknown(pdf(&[("/Filter/FlateDecode".into(), bomb)], 1), "no_source_text", "limit of 128 MiB");
}
