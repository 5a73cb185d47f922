//! `-o verdicts.parquet`. The Python tests read the same files with DuckDB, pandas and Spark.

use std::fs::{self, File};

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::json;

use crate::support::{Project, repository};

pub fn rows(project: &Project, name: &str) -> Vec<String> {
    let reader = SerializedFileReader::new(File::open(project.path(name)).unwrap()).unwrap();
    reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect()
}

#[test]
fn a_row_keeps_lists_maps_and_nulls() {
    let project = Project::with_log(&[
        json!({"type": "source", "id": "cv", "revision": "v1", "text": "Ada holds an MSc in physics."}),
        json!({"type": "claim", "id": "a", "source": "cv", "property": "degree", "value": "MSc",
               "quote": "Ada ... an MSc", "tags": ["x", "y"], "note": "=1"}),
        json!({"type": "claim", "id": "b", "source": "cv", "property": "degree", "value": "BA", "quote": "a PhD"}),
    ]);
    project.run(&["eval", "log.jsonl", "-o", "out.parquet"]).exits(0);
    let rows = rows(&project, "out.parquet");
    assert_eq!(rows.len(), 2);
    for (row, part) in [
        (0, r#"{claim: "a", status: "unknown", subject: "cv""#),
        (0, r#"outcome: null, origin: "model", reasons: [], holds: ["needs_review"]"#),
        (0, r#"needs: [{question: "review", key: {"subject" -> "cv", "property" -> "degree", "#),
        (0, r#""revision" -> "v1"}, cause: "unanswered"}], quote_match: "elided", value_match: "exact""#),
        (0, r#"start: 0, end: 16, count: 1, fields: {"note" -> "=1", "tags" -> "["x","y"]"}"#),
        (1, r#"reasons: ["quote_not_found", "value_not_in_quote"], holds: [], needs: []"#),
        (1, "start: null, end: null, count: 0, fields: {}, left_out: [], current_match: null"),
    ] {
        assert!(rows[row].contains(part), "`{part}` is not in:\n{}", rows[row]);
    }
}

#[test]
fn a_log_without_claims_gives_a_file_without_rows() {
    let project = Project::with_log(&[json!({"type": "request", "id": "r1"})]);
    project.run(&["eval", "log.jsonl", "-o", "out.parquet"]).exits(0);
    assert!(rows(&project, "out.parquet").is_empty());
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let claim = |number| json!({"type": "claim", "id": number, "property": "p", "value": number % 7});
    let project = Project::with_log(&(0..66_000).map(claim).collect::<Vec<_>>()).file("none.dl", "");
    let [one, three] = ["1", "3"].map(|threads| {
        project
            .run(&["eval", "log.jsonl", "--rules", "none.dl", "-o", "out.parquet", "--threads", threads])
            .exits(0);
        fs::read(project.path("out.parquet")).unwrap()
    });
    assert!(one == three);
    let reader = SerializedFileReader::new(bytes::Bytes::from(one)).unwrap();
    assert_eq!((reader.num_row_groups(), reader.metadata().file_metadata().num_rows()), (2, 66_000));
}

#[test]
fn both_tables_have_the_labels_the_box_and_the_remarks() {
    let (record, invoice) =
        (repository("fixtures/invoice/slips.json"), repository("fixtures/invoice/invoice.pdf"));
    let (project, own) = (Project::new(), [record.to_str().unwrap(), "--against", invoice.to_str().unwrap()]);
    let verdicts = project.verdicts(&own);
    let total = verdicts.values().find(|row| row["path"] == "/total").unwrap();
    let sides = Vec::from_iter(total["match"]["box"].as_array().unwrap().iter().map(ToString::to_string));
    let remark = "34.80 stands at 'Sales tax, 8%'; 'Total due' has 469.80.";
    let csv = project.run(&[&["eval", "--format", "csv"], &own[..]].concat());
    csv.prints(&[",labels,box,remarks\n", &format!(r#",{},"{remark}""#, sides.join("; "))]);
    project.run(&[&["eval", "-o", "out.parquet"], &own[..]].concat()).exits(0);
    let end = format!(r#"box: [{}], remarks: ["{remark}"]}}"#, sides.join(", "));
    assert!(
        rows(&project, "out.parquet")
            .iter()
            .any(|row| row.contains(r#"labels: ["Sales tax, 8%""#) && row.ends_with(&end))
    );
}
