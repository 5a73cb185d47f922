//! No row of a table vanishes or changes in silence, whichever command reads it.

use crate::support::{Project, Run};

const RULES: &str = "input one(name: text).\ninput two(name: text, note: text).\n";

fn query(file: &str, text: &str) -> Run {
    let project = Project::with_log(&[]).file("rules.dl", RULES).file(file, text);
    project.run(&["query", &file[..3], "log.jsonl", "--rules", "rules.dl", "--facts", file])
}

#[track_caller]
fn notes(file: &str, text: &str) -> Vec<String> {
    let printed = query(file, text).exits(0).stdout;
    let rows = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(printed.as_bytes()).into_records();
    rows.map(|row| row.unwrap()[1].to_owned()).collect()
}

#[test]
fn a_row_that_was_sorted_above_the_header_stops_the_run() {
    for (file, text) in [
        ("one.csv", "amount\nname\nrent\n"),
        ("one.csv", "amount,\nname,remark\nrent,checked\n"),
        ("two.csv", "amount,low\nname,note\nrent,high\n"),
        ("two.csv", "amount,\nname,note\nrent,high\n"),
        ("two.tsv", "amount\tlow\tada\n\nname\tnote\tby\n"),
    ] {
        query(file, text).exits(2).says(&[&format!("{file}:1"), "above the header"]);
    }
    let claims = Project::new().file("claims.csv", "city,Bern\nproperty,value\nrent,900\n");
    claims.run(&["eval", "claims.csv"]).exits(2).says(&["claims.csv:1", "above the header"]);
    claims.write("verdicts.csv", "a,accepted\nclaim,status\nz,refused\n");
    claims
        .run(&["diff", "verdicts.csv", "verdicts.csv"])
        .exits(2)
        .says(&["verdicts.csv:1", "above the header"]);
}

#[test]
fn a_title_is_read_past_and_named_if_it_could_be_a_row() {
    assert_eq!(notes("two.csv", "Notes of January\nname,note\na,b\n"), ["b"]);
    assert_eq!(notes("two.csv", "sep=;\nname;note\na;b\n"), ["b"]);
    let run = query("two.csv", "Notes of January,\n,\nname,note\na,b\n").exits(0);
    assert_eq!(run.says(&["two.csv:1", "taken for a title"]).stdout.lines().count(), 2);
}

#[test]
fn a_stray_quotation_mark_swallows_no_rows() {
    query("two.tsv", "name\tnote\na\t\"tall\nb\tshort\nc\t6\"\n").exits(2).says(&["two.tsv:2", "line 4"]);
    for (file, text) in [
        ("two.tsv", "name\tnote\na\t\"tall\nb\t\"so\" short\n"),
        ("two.csv", "name,note\na,\"tall\nb,\"short\"\n"),
    ] {
        query(file, text).exits(2).says(&[&format!("{file}:2"), "never closed"]);
    }
}

#[test]
fn a_repeated_header_is_no_row() {
    assert_eq!(notes("two.csv", "name,note\na,1\n\u{feff}\"Name\",\"Note\"\nb,2\n"), ["1", "2"]);
    assert_eq!(
        query("one.csv", "name\na\nname\nb\n").exits(0).says(&["one.csv:3"]).stdout.lines().count(),
        3
    );
    query("two.csv", "name,note\na,1\nnote,name\n2,b\n").exits(2).says(&["two.csv:3", "another order"]);
}

#[test]
fn a_cell_keeps_what_is_its_own() {
    for (file, row, wanted) in [
        ("two.csv", r#"a," b ""#, " b "),
        ("two.csv", r#"a," ""b"" ""#, r#" "b" "#),
        ("two.csv", r#"a, "b, c" "#, "b, c"),
        ("two.csv", "a,  b ", "b"),
        ("two.csv", "a,\"b\r\nc, d\"", "b\r\nc, d"),
        ("two.tsv", "a\t\"Big\" deal", "\"Big\" deal"),
        ("two.tsv", "a\t5\" pipe ", "5\" pipe "),
    ] {
        let header = if file.ends_with("tsv") { "name\tnote" } else { "name,note" };
        assert_eq!(notes(file, &format!("{header}\n{row}\n")), [wanted], "{row}");
    }
}
