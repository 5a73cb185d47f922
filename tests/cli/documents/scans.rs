//! What other tools' OCR read, and scans without the models. `tests/scans` has the tests that need those.

use serde_json::{Value, json};

use super::{fixture, judge};
use crate::support::{Project, lines};

/// Each word with its left and its top, on a page of 600 by 800. OCR is unsure of the tip.
#[rustfmt::skip]
const RECEIPT: [&[(&str, u32, u32)]; 5] = [
    &[("Corner", 40, 40), ("Cafe", 120, 40)],
    &[("Subtotal", 40, 120), ("18.40", 400, 120)],
    &[("Tip", 40, 150), ("2.15", 412, 150)],
    &[("Total", 40, 180), ("20.55", 400, 180)],
    &[("Cash", 40, 210), ("50.00", 400, 210)],
];

type Word = (&'static str, [f64; 4], f64);

fn receipt() -> Vec<Vec<Word>> {
    let word = |&(text, left, top): &(&'static str, u32, u32)| {
        let area = [left, top, left + 12 * text.len() as u32, top + 20].map(f64::from);
        (text, area, if text == "2.15" { 0.4 } else { 0.98 })
    };
    RECEIPT.iter().map(|line| line.iter().map(word).collect()).collect()
}

fn tagged(open: &str, word: impl Fn(&Word) -> String, close: &str) -> String {
    receipt()
        .iter()
        .map(|line| format!("{open}{}{close}\n", String::from_iter(line.iter().map(&word))))
        .collect()
}

fn hocr() -> String {
    let word = |(text, [l, t, r, b], sure): &Word| {
        format!(
            "<span class='ocrx_word' title='bbox {l} {t} {r} {b}; x_wconf {}'>{text}</span> ",
            sure * 100.0
        )
    };
    let lines = tagged("<span class='ocr_line' title='bbox 0 0 9 9'>", word, "</span>");
    format!(
        "<html><body><div class='ocr_page' title='image \"a.png\"; bbox 0 0 600 800'>{lines}</div></body></html>"
    )
}

fn alto() -> String {
    let word = |(text, [l, t, r, b], sure): &Word| {
        format!(
            "<String CONTENT='{text}' WC='{sure}' HPOS='{l}' VPOS='{t}' WIDTH='{}' HEIGHT='{}'/><SP/>",
            r - l,
            b - t
        )
    };
    let lines = tagged("<TextLine>", word, "</TextLine>");
    format!(
        "<?xml version='1.0'?><alto><Layout><Page WIDTH='600' HEIGHT='800'>{lines}</Page></Layout></alto>"
    )
}

/// The corners of a word on the page turned by so many degrees about its centre.
fn corners([l, t, r, b]: [f64; 4], degrees: f64) -> [[f64; 2]; 4] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turned = |[x, y]: [f64; 2]| [300.0 + x * cos - y * sin, 400.0 + x * sin + y * cos];
    [[l, t], [r, t], [r, b], [l, b]].map(|[x, y]| turned([x - 300.0, y - 400.0]))
}

fn textract() -> String {
    let mut blocks = vec![json!({"BlockType": "PAGE", "Id": "p"})];
    for line in receipt() {
        let ids = Vec::from_iter(line.iter().map(|word| word.0));
        blocks
            .push(json!({"BlockType": "LINE", "Id": "l", "Relationships": [{"Type": "CHILD", "Ids": ids}]}));
        blocks.extend(line.iter().map(|(text, [l, t, r, b], sure)| {
            let area = json!({"Left": l / 600.0, "Top": t / 800.0, "Width": (r - l) / 600.0, "Height": (b - t) / 800.0});
            json!({"BlockType": "WORD", "Id": text, "Text": text, "Confidence": sure * 100.0, "Geometry": {"BoundingBox": area}})
        }));
    }
    // The answer to a query is a model's word, and not the page's.
    blocks.push(json!({"BlockType": "QUERY_RESULT", "Id": "q", "Text": "20.65"}));
    json!({"DocumentMetadata": {"Pages": 1}, "Blocks": blocks}).to_string()
}

fn azure(degrees: f64) -> String {
    let (mut words, mut lines) = (Vec::new(), Vec::new());
    for line in receipt() {
        lines.push(json!({"spans": [{"offset": words.len(), "length": line.len()}]}));
        for (text, area, sure) in line {
            let (polygon, span) =
                (corners(area, degrees).concat(), json!({"offset": words.len(), "length": 1}));
            words.push(json!({"content": text, "polygon": polygon, "confidence": sure, "span": span}));
        }
    }
    let page = json!({"pageNumber": 1, "width": 600, "height": 800, "unit": "pixel", "words": words, "lines": lines});
    json!({"status": "succeeded", "analyzeResult": {"apiVersion": "2024-11-30", "modelId": "prebuilt-read", "pages": [page]}})
        .to_string()
}

fn project(file: impl AsRef<[u8]>) -> Project {
    let records = [
        json!({"vendor": "Corner Cafe", "subtotal": 18.4, "tip": 2.15, "total": 20.55}),
        json!({"total": 20.65}),
        json!({"total": 50}),
    ];
    Project::new().file("scan", file).file("log.jsonl", lines(&records))
}

#[track_caller]
fn verdicts(project: &Project) -> Vec<Value> {
    let mut all =
        project.run(&["eval", "log.jsonl", "--against", "scan", "--format", "jsonl"]).exits(0).json_lines();
    all.sort_by_key(|verdict| ["20.65", "50"].iter().position(|wrong| verdict["value"] == *wrong));
    all
}

#[test]
fn every_format_gives_the_same_verdicts_and_refuses_nothing() {
    let utf16 =
        |text: String| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let files = [hocr(), alto(), textract(), azure(0.0)].map(String::into_bytes);
    for file in files.into_iter().chain([utf16(textract())]) {
        let all = verdicts(&project(&file));
        let statuses = Vec::from_iter(all.iter().map(|verdict| verdict["status"].as_str().unwrap()));
        assert_eq!(
            statuses,
            ["accepted", "accepted", "unknown", "accepted", "unknown", "unknown"],
            "{all:#?}"
        );
        assert_eq!(all[2]["holds"], json!(["unsure_reading"]));
        assert_eq!(all[3]["match"]["labels"][0], "Total");
        assert_eq!(all[4]["remarks"], json!(["OCR reads '20.55' on page 1."]));
        assert_eq!(all[4]["match"]["box"], all[3]["match"]["box"]);
        assert_eq!(all[5]["holds"], json!(["other_field"]));
    }
}

#[test]
fn a_turned_page_has_its_rows_and_its_boxes_where_they_are_shown() {
    for degrees in [4.0, -11.0, 90.0, 180.0] {
        let total = &verdicts(&project(azure(degrees)))[3];
        assert_eq!((&total["status"], &total["match"]["labels"][0]), (&json!("accepted"), &json!("Total")));
        let [x, y] = corners([430.0, 190.0, 430.0, 190.0], degrees)[0];
        let side = |at: usize| total["match"]["box"][at].as_f64().unwrap();
        assert!(
            (side(0).midpoint(side(2)) - x).hypot(side(1).midpoint(side(3)) - y) < 4.0,
            "{degrees}: {total}"
        );
    }
}

#[test]
fn an_import_keeps_what_was_recognized() {
    let project = project(azure(4.0));
    let before = project.run(&["eval", "log.jsonl", "--against", "scan", "--format", "jsonl"]).json_lines();
    assert!(before.iter().any(|verdict| verdict["status"] == "accepted"));
    project.run(&["import", "log.jsonl", "--against", "scan", "-o", "kept.jsonl"]).exits(0);
    std::fs::remove_file(project.path("scan")).unwrap();
    assert_eq!(project.run(&["eval", "kept.jsonl", "--format", "jsonl"]).exits(0).json_lines(), before);
}

#[test]
fn a_result_is_found_by_its_stem_though_it_is_json() {
    let claim = json!({"type": "claim", "id": "c", "property": "p", "value": "20.55", "quote": "Total 20.55", "source": "r"});
    let project = Project::with_log(&[claim]).file("sources/r.json", textract());
    assert_eq!(project.verdicts(&["log.jsonl", "--sources", "sources"])["c"]["status"], "accepted");
}

#[test]
fn a_result_that_is_cut_short_is_named() {
    let project = project(&textract()[..300]);
    project
        .run(&["eval", "log.jsonl", "--against", "scan"])
        .says(&["a result of Textract", "cut short"])
        .prints(&["6 unknown"]);
}

#[test]
fn nothing_is_refused_on_the_word_of_a_text_layer() {
    judge("recognized.pdf", fixture("recognized.pdf"), &[("The rent is 7 pounds", "7", "unknown")]);
}

#[test]
fn without_the_models_a_photo_is_unknown_and_the_warning_gives_the_step() {
    let project = project(b"\xff\xd8\xff\xe0\0\x10JFIF\0");
    let run = project.run(&["eval", "log.jsonl", "--against", "scan"]).prints(&["6 unknown"]);
    run.says(&["page 1 is a picture", "pip install --no-deps --target ocr rapidocr==3.10.0", "--ocr ocr"]);
}

#[test]
fn only_the_very_models_are_run() {
    let project = project(b"\xff\xd8\xff\xe0\0\x10JFIF\0 never read");
    let eval = || project.run(&["eval", "log.jsonl", "--against", "scan", "--ocr", "ocr"]).exits(2);
    eval().says(&["`ocr` lacks the model `PP-OCRv6_det_small.onnx`"]);
    ["det", "rec"].iter().for_each(|kind| project.write(&format!("ocr/PP-OCRv6_{kind}_small.onnx"), "other"));
    eval().says(&["not those of `rapidocr` 3.10.0"]);
}
