//! Quotes in sources and values in quotes. The tables of examples are in `fixtures/evidence`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, repository};

fn source(id: &str, text: &str) -> Value {
    json!({"type": "source", "id": id, "text": text})
}

fn claim(id: &str, source: &str, quote: &str, value: &str) -> Value {
    json!({"type": "claim", "id": id, "source": source, "property": "p", "quote": quote, "value": value})
}

/// A project in which the claim `c` quotes `text`.
fn quoting(text: &str, quote: &str) -> Project {
    Project::with_log(&[source("s", text), claim("c", "s", quote, quote)])
}

fn verdict(project: &Project) -> Value {
    project.verdicts(&["log.jsonl"]).remove("c").unwrap()
}

/// The rows of a table, each with its place as `FILE:LINE`.
fn table<const COLUMNS: usize>(name: &str) -> Vec<(String, [String; COLUMNS])> {
    let text = fs::read_to_string(repository("fixtures/evidence").join(name)).unwrap();
    let unescape = |cell: &str| serde_json::from_str(&format!("\"{cell}\"")).unwrap();
    let cells = |line: &str| line.split(" | ").map(unescape).collect::<Vec<String>>().try_into().unwrap();
    let rows = text.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    rows.map(|(line, number)| (format!("{name}:{number}"), cells(line))).collect()
}

/// Judges each row as a claim, and lists all whose `measure` or status is not what its level says.
fn check_table(name: &str, measure: &str, claim_of: fn(&str, &str, &str) -> Value) {
    let rows = table(name);
    let events = rows.iter().flat_map(|(id, [_, part, text])| [source(id, text), claim_of(id, part, text)]);
    let verdicts = Project::with_log(&events.collect::<Vec<_>>()).verdicts(&["log.jsonl"]);
    let fault = |(id, [level, part, text]): &(String, [String; 3])| {
        let status = match level.as_str() {
            "exact" | "normalized" | "recased" | "equivalent" => "accepted",
            "elided" => "unknown",
            _ => "refused",
        };
        let (got_level, got_status) = (&verdicts[id]["match"][measure], &verdicts[id]["status"]);
        (got_level != level || got_status != status)
            .then(|| format!("{id}: {part:?} in {text:?} is {got_level} and {got_status}, not {level}"))
    };
    let faults: Vec<String> = rows.iter().filter_map(fault).collect();
    assert!(!rows.is_empty() && faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_kind_of_quote_has_its_level() {
    check_table("quotes.txt", "quote", |id, quote, _| {
        claim(id, id, quote, if quote.trim().is_empty() { "x" } else { quote })
    });
}

#[test]
fn each_kind_of_value_has_its_level() {
    check_table("values.txt", "value", |id, value, quote| claim(id, id, quote, value));
}

#[test]
fn a_value_is_read_in_the_source_and_not_in_its_quote() {
    let rows = table("spans.txt");
    let events =
        rows.iter().flat_map(|(id, [_, value, quote, text])| [source(id, text), claim(id, id, quote, value)]);
    let verdicts = Project::with_log(&events.collect::<Vec<_>>()).verdicts(&["log.jsonl"]);
    for (id, [status, ..]) in &rows {
        assert_eq!(&verdicts[id]["status"], status, "{id}");
    }
}

#[test]
fn each_kind_of_doubt_holds_its_claim() {
    let rows = table("doubts.txt");
    let events =
        rows.iter().flat_map(|(id, [_, value, text])| [source(id, text), claim(id, id, text, value)]);
    let project = Project::with_log(&events.collect::<Vec<_>>());
    let (verdicts, doubts) =
        (project.verdicts(&["log.jsonl"]), project.run(&["query", "value_doubt", "log.jsonl"]).exits(0));
    for (id, [doubt, ..]) in &rows {
        assert!(verdicts[id]["holds"].as_array().unwrap().contains(&json!("unclear_value")), "{id}");
        assert!(doubts.stdout.contains(&format!("{id}\t{doubt}\n")), "{id}");
    }
}

#[test]
fn a_figure_in_brackets_is_held_only_where_its_source_looks_like_an_accountants() {
    for (rest, status) in [
        ("Net income (loss) 7", "unknown"),
        ("Equity $ (27)", "unknown"),
        ("Net cash used (1,200)", "unknown"),
        ("Interest (24) (22)", "unknown"),
        ("Change (5)%", "unknown"),
        ("Cost 3,400 (1,200) and age 45.2 (12.1)", "accepted"),
        ("Pay thirty (30) days after (1) notice, see Section 4(2)", "accepted"),
        ("One Thousand Dollars ($1,000)\nCall (212) 555-0100 (2024)", "accepted"),
    ] {
        let log = [source("s", &format!("Other 3 (8).\n{rest}")), claim("c", "s", "Other 3 (8)", "8")];
        assert_eq!(verdict(&Project::with_log(&log))["status"], status, "{rest}");
    }
}

#[test]
fn the_summary_names_the_row_that_would_settle_many() {
    let mut events = vec![source("s", "DATE 03/04/18, due 21/05/18, fee $5")];
    events.extend(
        [("a", "03/04/18", "2018-04-03"), ("b", "21/05/18", "2018-05-21"), ("c", "$5", "USD")]
            .map(|(id, quote, value)| claim(id, "s", quote, value)),
    );
    let project = Project::with_log(&events);
    let run = project.run(&["eval", "log.jsonl"]).exits(0).prints(&[r#"2 date_order("document", "dmy")"#]);
    assert!(!run.stdout.contains("alias"), "{}", run.stdout);
    project.write("date_order.csv", "kind,order\ndocument,dmy\n");
    let run =
        project.run(&["eval", "log.jsonl", "--facts", "date_order.csv"]).exits(0).prints(&["2 accepted"]);
    assert!(!run.stdout.contains("date_order("), "{}", run.stdout);
}

#[test]
fn a_rule_may_ask_how_any_text_stands_in_a_passage() {
    let project = quoting("Fees: $5, HK$7 or <9", "HK$7 or <9");
    project.write(
        "policy.dl",
        r#"relation found(text: text).
        found(Text) :- Text in ["$", "HK$", "seven", "9"], spelling_match("c", Text, Match), Match != "absent"."#,
    );
    let query =
        |relation| project.run(&["query", relation, "log.jsonl", "--rules", "policy.dl"]).exits(0).stdout;
    assert_eq!(query("found"), "text\nHK$\nseven\n");
    assert_eq!(query("spelling_match"), "claim\tspelling\tanswer\n");
}

#[test]
fn offsets_are_code_points_of_the_original_text() {
    for (text, quote, passage) in [
        ("👍 Größe: 契約 due", "契約", "契約"),
        (
            "An eﬃcient &amp; fair\r\n   process.",
            "efficient & fair process",
            "eﬃcient &amp; fair\r\n   process",
        ),
        ("İİ ß Zoe\u{308} LANG signed", "Zoë Lang", "Zoe\u{308} LANG"),
        ("Né: **full** reim-\nbursement", "full reimbursement", "full** reim-\nbursement"),
        ("É. Rent is not due now.", "Rent ... due", "Rent is not due"),
    ] {
        let found = &verdict(&quoting(text, quote))["match"];
        let offset = |name: &str| usize::try_from(found[name].as_u64().unwrap()).unwrap();
        assert_eq!(text.chars().take(offset("end")).skip(offset("start")).collect::<String>(), passage);
    }
}

#[test]
fn a_claimed_start_chooses_only_among_the_best_occurrences() {
    let text = "RENT, rent, parents, rent";
    for (start, expected) in [(None, 6), (Some(0), 6), (Some(15), 21), (Some(9000), 21)] {
        let mut claim = claim("c", "s", "rent", "rent");
        start.inspect(|&start| claim["start"] = start.into());
        let found = &verdict(&Project::with_log(&[source("s", text), claim]))["match"];
        assert_eq!((&found["start"], &found["count"]), (&json!(expected), &json!(2)));
    }
}

#[test]
fn an_elided_quote_shows_what_it_left_out() {
    let project = quoting("The tenant may under no circumstances sublet.", "The tenant may ... sublet");
    assert_eq!(verdict(&project)["holds"], json!(["needs_review", "negated"]));
    let row = project.run(&["eval", "--format", "jsonl", "log.jsonl"]);
    row.exits(0).prints(&["under no circumstances"]);
}

#[test]
fn a_long_gap_is_given_as_its_ends_and_its_offsets() {
    let text = format!("Rent is never {} quite due now", "é la ".repeat(50_000));
    let project = quoting(&text, "Rent is ... due now");
    let found = &verdict(&project)["match"];
    let [head, tail] = [0, 1].map(|at| found["left_out"][at].as_str().unwrap());
    assert!(head.starts_with("never é la") && tail.ends_with("quite") && head.len() + tail.len() < 2500);
    assert_eq!(found["long_gaps"], json!([{"index": 0, "start": 8, "end": 250_020}]));
    assert!(project.run(&["ask", "log.jsonl"]).stdout.len() < 5000);
}

#[test]
fn a_near_miss_looks_through_markup() {
    let project = Project::with_log(&[
        json!({"type": "source", "id": "s", "path": "s.html"}),
        claim("c", "s", "The rent is 950 a month", "950"),
    ]);
    project.write("s.html", "<html><p>The <span class=\"long name\">rent</span> is 900 a month</p></html>");
    project.run(&["query", "near_miss", "log.jsonl"]).exits(0).prints(&["c\tchanged\t6\t5\t1\t0\t0\t9\t"]);
}

#[test]
fn an_absent_quote_shows_the_nearest_passage() {
    let text = "Keys are returned at noon. The deposit is never refunded in cash. Pets are welcome.";
    let run = quoting(text, "The deposit is refunded in cash").run(&["explain", "c", "log.jsonl"]);
    run.exits(0).prints(&["quote_not_found", "[-never-]"]);
}

const LEASE: &str = "The rent is 900 euros a month, due in advance. Keys are returned at noon on the last day of the lease. \
    Pets are welcome in every room. The deposit is never refunded in cash to the tenant.";

#[test]
fn a_near_miss_is_aligned_as_pieces_and_has_a_kind() {
    for (quote, row) in [
        (
            "The rent is 900 euros a month, due in advance. The deposit is never refunded in cash",
            "skipped\t17\t17\t0\t0\t18",
        ),
        ("The deposit is refunded in cash", "skipped\t6\t6\t0\t0\t1"),
        ("The rent is 950 euros a month", "changed\t7\t6\t1\t0\t0"),
        ("The rent is 900 euros a week", "changed\t7\t6\t1\t0\t0"),
        ("The rent is -900 euros a month", "changed\t7\t7\t0\t0\t0"),
        ("Pets are welcome in every room. The rent is 900 euros a month", "changed\t13\t13\t0\t0\t0"),
        ("Pets are not welcome in every room", "invented\t7\t6\t0\t1\t0"),
        ("Pets are welcome in every room. So are parties.", "invented\t9\t6\t0\t3\t0"),
    ] {
        let project = quoting(LEASE, quote);
        project.run(&["query", "near_miss", "log.jsonl"]).exits(0).prints(&[&format!("c\t{row}\t")]);
        let kind = row.split('\t').next().unwrap();
        project.run(&["query", "miss_kind", "log.jsonl"]).exits(0).prints(&[&format!("c\t{kind}\n")]);
    }
    quoting(LEASE, "The landlord paints all walls yearly")
        .run(&["query", "miss_kind", "log.jsonl"])
        .prints(&["c\tnone"]);
}

#[test]
fn skipped_sentences_are_shown_as_skipped_and_no_true_word_as_added() {
    let quote = "The rent is 900 euros a month, due in advance. The deposit is never refunded in cash";
    quoting(LEASE, quote).run(&["explain", "c", "log.jsonl"]).exits(0).prints(&[
        "It joins 2 passages, at 0–46, 135–172.",
        "due in advance. [skipped: Keys are returned at noon on the last day of the lease. Pets are welcome in every \
         room.] The deposit is never refunded in cash\n",
    ]);
}

#[test]
fn rules_read_the_whole_sentence_of_a_quote() {
    for (text, sentence) in [
        ("She is well. She denies fever today. Home.", "She denies fever today."),
        ("Seen. No sign, says Dr. Lee, of fever. Home.", "No sign, says Dr. Lee, of fever."),
        ("Seen. Not at 37.5 a fever, e.g. today. Home.", "Not at 37.5 a fever, e.g. today."),
        ("Well today. Any fever? No. 2 visits", "Any fever? No. 2 visits"),
        ("已就诊。没有 fever 症状。回家。", "没有 fever 症状。"),
    ] {
        let run = quoting(text, "fever").run(&["query", "quote_span", "log.jsonl"]).exits(0);
        assert!(run.stdout.contains(&format!("\t{sentence}\t")), "{}", run.stdout);
    }
}

#[test]
fn many_quotes_of_one_source_are_told_apart() {
    let text: String = (1000..1400).map(|number| format!("Item {number} costs\n{number} euros. ")).collect();
    let mut events = vec![source("s", &text)];
    for number in 1000..1400 {
        let quote = format!("Item {number} costs {} euros", number + number % 2);
        events.push(claim(&number.to_string(), "s", &quote, "euros"));
    }
    for (id, row) in Project::with_log(&events).verdicts(&["log.jsonl"]) {
        let level = if id.parse::<u32>().unwrap() % 2 == 0 { "normalized" } else { "absent" };
        assert_eq!(row["match"]["quote"], level, "{id}");
    }
}

#[test]
fn many_ellipses_over_repetitive_text_do_not_backtrack() {
    let (text, pieces) = ("la ".repeat(20_000), "la ... ".repeat(500));
    assert_eq!(verdict(&quoting(&text, &format!("{pieces}la")))["match"]["quote"], "elided");
    assert_eq!(verdict(&quoting(&text, &format!("{pieces}lo")))["match"]["quote"], "absent");
}

#[test]
fn a_hebrew_abbreviation_is_one_word_and_a_quotation_is_not() {
    let text = "ספק: אלון בע\"מ\nלקוח: ארז בע״מ\nהמוצר נקרא ה\"מסור\" החדש";
    let claim = |id: &str, value: &str| json!({"type": "claim", "id": id, "source": "s", "property": id, "value": value, "quote": value});
    let project = Project::with_log(&[
        json!({"type": "source", "id": "s", "text": text}),
        claim("a", "אלון בע"),
        claim("b", "ארז בע"),
        claim("c", "אלון בע\"מ"),
        claim("d", "מסור"),
    ]);
    let levels = project.verdicts(&["log.jsonl"]).into_values().map(|row| row["match"]["quote"].clone());
    assert_eq!(Vec::from_iter(levels), ["fragment", "fragment", "exact", "exact"]);
}
