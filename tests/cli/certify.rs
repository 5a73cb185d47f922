//! `sample` and `certify`.

use groundrules::certify::Draw;
use groundrules::{GroupBy, Input, Options, Policy};
use serde_json::{Value, json};

use crate::support::{Project, Run, lines};

/// Accepted claims `c0`, `c1`, … in documents of 50, of which one in ten is about a fee; and a refused one.
fn log(claims: usize) -> Vec<Value> {
    let text = "An old flat. The rent is 900 euros. Pets are welcome.";
    let sources =
        (0..claims.div_ceil(50)).map(|n| json!({"type": "source", "id": format!("s{n}"), "text": text}));
    let claim = |n: usize| {
        json!({"type": "claim", "id": format!("c{n}"), "source": format!("s{}", n / 50), "subject": format!("flat{n}"),
               "property": if n.is_multiple_of(10) { "fee" } else { "rent" }, "value": "900", "quote": "is 900"})
    };
    let refused = json!({"type": "claim", "id": "refused", "source": "s0", "property": "rent", "value": "8", "quote": "8"});
    sources.chain((0..claims).map(claim)).chain([refused]).collect()
}

type Rows = Vec<Vec<String>>;
type Edit<'a> = &'a dyn Fn(&mut Rows);
const CLAIM: usize = 1;
const CORRECT: usize = 2;

impl Project {
    /// The sheet's rows, header first, with the first `wrong` answered `no` and the rest `yes`.
    fn checked(&self, flags: &[&str], wrong: usize) -> Rows {
        let sheet = self.run(&[&["sample", "log.jsonl"], flags].concat()).exits(0).stdout;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes());
        let mut rows: Rows = reader.deserialize().map(Result::unwrap).collect();
        for (nth, row) in rows[1..].iter_mut().enumerate() {
            row[CORRECT] = if nth < wrong { "no" } else { "yes" }.to_owned();
        }
        rows
    }

    fn certify(&self, rows: &Rows, flags: &[&str]) -> Run {
        self.write("sample.csv", saved(rows, b','));
        self.run(&[&["certify", "sample.csv", "log.jsonl"], flags].concat())
    }
}

fn saved(rows: &Rows, delimiter: u8) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

#[test]
fn a_wanted_bound_gives_the_size_and_a_clean_sample_shows_it() {
    let project = Project::with_log(&log(2000));
    let rows = project.checked(&["--at-most", "1%"], 0);
    assert_eq!(rows.len(), 1 + 299);
    assert_eq!(rows[1][6], "An old flat. The rent «is 900» euros. Pets are welcome.");
    project.certify(&rows, &["--at-most", "0.01"]).exits(0).prints(&[
        "With 95% confidence, at most 0.90% of these 2,000 accepted claims are wrong.",
        "95% becomes 90%",
        "--confidence 0.975",
    ]);
    let found = project.certify(&rows, &["--format", "json"]).exits(0).json();
    let figures = ["accepted", "sampled", "wrong", "confidence", "at_most"].map(|key| found[key].clone());
    assert_eq!(json!(figures), json!([2000, 299, 0, 0.95, 0.009]));

    project.certify(&project.checked(&["--at-most", "1%"], 1), &["--at-most", "0.01"]).exits(1);
    project
        .certify(&project.checked(&["--at-most", "1%", "--allow-wrong", "1"], 1), &["--at-most", "0.01"])
        .exits(0);
}

#[test]
fn a_draw_depends_on_its_seed_and_not_on_the_order_of_the_log() {
    let mut events = log(200);
    let drawn =
        |events: &[Value], seed| Project::with_log(events).checked(&["--size", "20", "--seed", seed], 0);
    let (first, other) = (drawn(&events, "1"), drawn(&events, "2"));
    events.reverse();
    assert_eq!(first, drawn(&events, "1"));
    assert!(first.iter().zip(&other).any(|(one, other)| one[CLAIM] != other[CLAIM]));
}

#[test]
fn a_sample_of_all_gives_the_true_share() {
    let project = Project::with_log(&log(8));
    let rows = project.checked(&["--size", "100"], 2);
    assert!(rows.len() == 1 + 8 && rows.iter().all(|row| row[CLAIM] != "refused"));
    assert_eq!(project.certify(&rows, &["--format", "json"]).exits(0).json()["at_most"], 0.25);
    Project::with_log(&log(0))
        .run(&["sample", "log.jsonl", "--size", "5"])
        .exits(2)
        .says(&["no claim is accepted"]);
}

#[test]
fn a_sheet_that_is_not_the_whole_draw_gives_no_certificate() {
    let project = Project::with_log(&log(200));
    let (whole, other) =
        (project.checked(&["--size", "20"], 1), project.checked(&["--size", "20", "--seed", "1"], 0));
    let edits: [(Edit, &str); 8] = [
        (&|rows| rows[1][CORRECT].clear(), "unanswered for 1 claim"),
        (&|rows| rows[1][CORRECT] = "maybe".into(), "sample.csv:2: `maybe`"),
        (&|rows| _ = rows.remove(1), "a row was removed"),
        (&|rows| rows[1] = rows[2].clone(), "line 2 has this claim too"),
        (&|rows| rows[1][CLAIM] = "refused".into(), "`refused` was not drawn"),
        (&|rows| rows[1] = other[1].clone(), "a sheet holds one draw"),
        (&|rows| rows.truncate(1), "no rows"),
        (
            &|rows| rows.iter_mut().for_each(|row| row[10] = row[10].replace("size=20", "size=19")),
            "was edited",
        ),
    ];
    for (edit, message) in edits {
        let mut rows = whole.clone();
        edit(&mut rows);
        assert_eq!(project.certify(&rows, &[]).exits(2).says(&[message]).stdout, "");
    }
}

#[test]
fn nor_does_one_whose_log_or_accepted_claims_have_changed() {
    let project = Project::with_log(&log(200)).file("reviewed.csv", "property\nother\n");
    let rows = project.checked(&["--size", "20"], 0);
    project.certify(&rows, &["--facts", "reviewed.csv"]).exits(0);
    project.write("policy.dl", r#"use std.grounded. permits("*", "*"). refuse("c7", "late")."#);
    project
        .certify(&rows, &["--rules", "policy.dl"])
        .exits(2)
        .says(&["the rules or their tables have changed"]);
    project.write("log.jsonl", lines(&log(200)).replacen("flat7", "flat 7", 1));
    project.certify(&rows, &[]).exits(2).says(&["the log has changed"]);
}

#[test]
fn a_spreadsheet_may_sort_the_rows_and_rewrite_ids_and_letters() {
    let events: Vec<Value> = lines(&log(30))
        .replace("\"c1", "\"001")
        .replace("\"c2", "\"=2")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let project = Project::with_log(&events);
    let mut rows = project.checked(&["--size", "30"], 3);
    assert!(rows.iter().any(|row| row[CLAIM] == "'=2"));
    let clean = project.certify(&rows, &[]).exits(0).stdout;
    rows[1..].reverse();
    for row in &mut rows[1..] {
        row[CLAIM] = row[CLAIM].trim_start_matches('0').to_owned();
        row[CORRECT] = if row[CORRECT] == "yes" { "TRUE" } else { " No" }.to_owned();
    }
    project.write(
        "sample.csv",
        encoding_rs::WINDOWS_1252.encode(str::from_utf8(&saved(&rows, b';')).unwrap()).0,
    );
    assert_eq!(project.run(&["certify", "sample.csv", "log.jsonl"]).exits(0).stdout, clean);
}

#[test]
fn a_sheet_with_answers_is_not_overwritten() {
    let project = Project::with_log(&log(20));
    let draw = || project.run(&["sample", "log.jsonl", "--size", "5", "-o", "sample.csv"]);
    draw().exits(0).says(&["drew 5 of 20 accepted claims", "groundrules certify sample.csv log.jsonl"]);
    draw().exits(0);
    project.certify(&project.checked(&["--size", "5"], 0), &[]).exits(0);
    draw().exits(2).says(&["has 5 answers"]);
}

#[test]
fn wrong_claims_become_rejections_and_the_same_seed_then_draws_afresh() {
    let project = Project::with_log(&log(500));
    let rows = project.checked(&["--size", "20"], 2);
    let flags = ["--reject-as", "ada", "--ledger", "answers.jsonl"];
    project.certify(&rows, &flags).exits(0).says(&["recorded 2 rejections"]);
    let verdicts = project.verdicts(&["log.jsonl", "answers.jsonl"]);
    assert_eq!(verdicts[&rows[2][CLAIM]]["reasons"], json!(["rejected_in_review"]));
    assert_eq!(verdicts[&rows[3][CLAIM]]["status"], "accepted");

    let again = project.checked(&["answers.jsonl", "--size", "20"], 0);
    assert!(again[1..].iter().filter(|row| rows.iter().any(|old| old[CLAIM] == row[CLAIM])).count() < 5);
}

#[test]
fn groups_share_the_risk_and_can_each_be_drawn_from() {
    let project = Project::with_log(&log(2000));
    let rows = project.checked(&["--at-most", "0.05", "--by", "property"], 0);
    let found = project.certify(&rows, &["--format", "json", "--at-most", "0.05"]).exits(0).json();
    // 0.95 to the 72nd is the first power below 0.05 / 2.
    assert_eq!([&found["by"]["fee"]["sampled"], &found["by"]["rent"]["sampled"]], [72, 72]);
    let most = |bound: &Value| bound["at_most_claims"].as_u64().unwrap();
    assert_eq!(most(&found), most(&found["by"]["fee"]) + most(&found["by"]["rent"]));
    project.certify(&rows, &["--by", "source"]).exits(2).says(&["drawn by property"]);

    let rows = project.checked(&["--at-most", "0.05"], 0);
    project.certify(&rows, &["--at-most", "0.05"]).exits(0);
    project
        .certify(&rows, &["--at-most", "0.05", "--by", "property"])
        .exits(1)
        .prints(&["hold together", "fee"]);
}

/// All wrong claims are in two documents, which is where a draw of whole documents breaks the promise.
#[test]
fn the_promise_is_kept_in_simulation() {
    const RUNS: usize = 300;
    let log = [Input::text("log.jsonl", lines(&log(600)))];
    let evaluation = Policy::standard().unwrap().evaluate(&log, &Options::default()).unwrap();
    let (mut broken, mut broken_by_group, mut found) = (0, 0, 0);
    for seed in 0..RUNS {
        let mut sample = evaluation.sample(&Draw::of_size(90).seed(seed as u64)).unwrap();
        sample
            .rows_mut()
            .iter_mut()
            .for_each(|row| row.correct = Some(!["s3", "s7"].contains(&&*row.source)));
        let certificate = sample.certify(0.8, Some(GroupBy::Property)).unwrap();
        let most = |group: &str| certificate.by[group].at_most_claims;
        broken += usize::from(certificate.all.at_most_claims < 100);
        broken_by_group += usize::from(most("fee") < 10 || most("rent") < 90);
        found += certificate.all.wrong;
    }
    // A bound that is never broken would be needlessly high.
    assert!((RUNS / 10..=RUNS / 5).contains(&broken), "{broken}");
    assert!(broken_by_group <= RUNS / 5, "{broken_by_group}");
    assert!(found.abs_diff(RUNS * 15) < RUNS * 15 / 25, "{found}");
}
