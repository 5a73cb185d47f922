//! `cite`, and the way from its passages through a model's selection to `std.verbatim`.

use serde_json::{Value, json};

use crate::support::{Project, Run, run_in_repository};

const TERMS: &str = "Fees are due in thirty days.\n\nEither party may terminate with ninety days’ notice.\n";
const NOTICE: &str = "Either party may terminate with ninety days’ notice.";

fn contracts() -> Project {
    Project::new().file("docs/terms.txt", TERMS).file("docs/old/lease.txt", "The rent is due monthly.")
}

fn cite(project: &Project, query: &str, flags: &[&str]) -> Run {
    project.run(&[&["cite", query, "--sources", "docs"], flags].concat())
}

fn passages(project: &Project, query: &str) -> Vec<Value> {
    cite(project, query, &["--format", "json"]).exits(0).json()["passages"].as_array().unwrap().clone()
}

fn column<'a>(passages: &'a [Value], name: &str) -> Vec<&'a str> {
    passages.iter().map(|passage| passage[name].as_str().unwrap()).collect()
}

fn selecting(ids: &[&str]) -> String {
    Value::from_iter(ids.iter().map(|id| json!({"property": "passage", "value": id}))).to_string()
}

#[test]
fn passages_are_printed_with_their_place_and_a_notice() {
    let run = run_in_repository(&["cite", "notice of termination", "--sources", "fixtures/citing/sources"]);
    insta::assert_snapshot!(run.exits(0).stdout);
}

#[test]
fn offsets_are_code_points_and_the_revision_is_that_of_a_log() {
    let text = "Café 😀 𝒳.\r\n\r\nThe deposit is €900.\r\nIt is held in trust.\r\n";
    let project = Project::with_log(&[json!({"type": "source", "id": "a", "path": "docs/a.txt"})]);
    project.write("docs/a.txt", text);
    let found = &passages(&project, "deposit")[0];
    assert_eq!((&found["start"], &found["end"]), (&json!(13), &json!(55)));
    assert_eq!(found["text"], text.chars().take(55).skip(13).collect::<String>());
    project.run(&["query", "source", "log.jsonl"]).exits(0).prints(&[found["revision"].as_str().unwrap()]);
}

#[test]
fn scores_are_bm25() {
    let project = Project::new().file("docs/a.txt", "Cat cat dog.\n\nDog.\n\nBird fish.");
    let (idf, length) = ((1.0 + 2.5 / 1.5_f64).ln(), 0.25 + 0.75 * 3.0 / 2.0);
    let score = passages(&project, "cat")[0]["score"].as_f64().unwrap();
    assert!((score - idf * 2.0 * 2.2 / (2.0 + 1.2 * length)).abs() < 1e-3, "{score}");
    assert_eq!(column(&passages(&project, "dog"), "text"), ["Dog.", "Cat cat dog."]);
}

#[test]
fn ties_go_by_name_and_then_by_place() {
    let project = Project::new();
    ["b10", "b2", "a/z"].iter().for_each(|name| project.write(&format!("docs/{name}"), "Rent.\n\nRent."));
    let found = passages(&project, "rent");
    assert_eq!(column(&found, "source"), ["a/z", "a/z", "b2", "b2", "b10"]);
    assert_eq!((&found[0]["start"], &found[1]["start"]), (&json!(0), &json!(7)));
    let with_threads =
        |threads| cite(&project, "rent", &["--top", "6", "--threads", threads]).exits(0).stdout;
    assert_eq!(with_threads("1"), with_threads("4"));
}

#[test]
fn words_are_found_in_any_script_and_spelling() {
    let cases = [
        ("违约金是多少", "任何一方违约的，应当支付违约金。"),
        ("税", "价格已含增值税。"),
        ("iphone", "甲方购买iPhone手机。"),
        ("キャンセル", "予約のｷｬﾝｾﾙは無料です。"),
        ("ค่าเช่า", "ผู้เช่าต้องชำระค่าเช่าทุกเดือน."),
        ("보증금", "보증금은 반환됩니다."),
        ("договор", "ДОГОВОР подписан."),
        ("resiliation", "La re\u{301}siliation est libre."),
        ("accord", "Selon l’accord."),
        ("strasse", "Die Straße."),
        ("confidential", "It is conﬁ\u{ad}dential."),
        ("What is the termination?", "They terminated it."),
        ("2.5", "A dose of 2.5 mg."),
    ];
    let project = Project::new().file("docs/other.txt", "What is the dose? It is 5 mg, 2 times.");
    cases.iter().zip(0..).for_each(|((_, text), at)| project.write(&format!("docs/{at}.txt"), text));
    for (query, text) in cases {
        assert_eq!(column(&passages(&project, query), "text"), [text], "{query}");
    }
}

#[test]
fn a_file_gives_the_same_passages_however_it_is_saved() {
    let expected = passages(&contracts(), "notice");
    let utf16: Vec<u8> = format!("\u{feff}{TERMS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{TERMS}").into_bytes(), utf16] {
        assert_eq!(passages(&contracts().file("docs/terms.txt", bytes), "notice"), expected);
    }
    let project = contracts().file("docs/terms.txt", encoding_rs::WINDOWS_1252.encode(TERMS).0);
    cite(&project, "notice", &[]).exits(3).says(&["left out `terms.txt`", "--encoding"]);
    let named = cite(&project, "notice", &["--encoding", "windows-1252", "--format", "json"]);
    assert_eq!(named.exits(0).json()["passages"], json!(expected));
}

#[test]
fn every_file_that_is_not_searched_is_named() {
    let project = contracts()
        .file("docs/scan.pdf", "%PDF-1.7 notice")
        .file("docs/draft.docx", b"PK\x03\x04\0\0notice")
        .file("docs/.git/config", "notice");
    let run = cite(&project, "notice", &["--format", "json"]).exits(3);
    let result = run.says(&["`scan.pdf`: it is broken", "`draft.docx`: it is broken", "`.git`"]).json();
    assert_eq!(column(result["left_out"].as_array().unwrap(), "source"), ["draft.docx", "scan.pdf"]);
    assert_eq!(column(result["passages"].as_array().unwrap(), "text"), [NOTICE]);
    cite(&project, "notice", &[]).prints(&["1 passage found in 2 files; 2 more files left out."]);
}

#[cfg(unix)]
#[test]
fn links_are_read_only_inside_the_folder() {
    let project = contracts().file("private.txt", "A private notice.");
    for (target, link) in [("../private.txt", "out"), ("gone", "broken"), (".", "loop"), ("terms.txt", "in")]
    {
        std::os::unix::fs::symlink(target, project.path("docs").join(link)).unwrap();
    }
    let run = cite(&project, "notice", &["--format", "json"]).exits(3);
    let result = run.says(&["`out`: it is a link that leaves the folder", "`broken`", "`loop`"]).json();
    assert_eq!(column(result["passages"].as_array().unwrap(), "source"), ["in", "terms.txt"]);
}

#[test]
fn nothing_found_differs_from_nothing_searched() {
    cite(&contracts(), "zebra", &[]).exits(0).prints(&["0 passages found in 2 files."]);
    cite(&contracts(), "?!", &[]).exits(2).says(&["the query `?!` has no word"]);
    cite(&Project::new(), "rent", &[]).exits(2).says(&["cannot read the folder `docs`"]);
    cite(&Project::new().file("docs/a.pdf", "%PDF-"), "rent", &[]).exits(2).says(&["has no text to search"]);
}

#[test]
fn a_source_cannot_steer_the_terminal() {
    let project = Project::new().file("docs/a.txt", "Rent \u{1b}[2J is due.");
    cite(&project, "rent", &[]).exits(0).prints(&[r"Rent \u{1b}[2J is due."]);
}

#[test]
fn a_selection_prints_the_sources_text_and_never_the_models() {
    let project = contracts();
    let found = passages(&project, "notice days");
    let id = column(&found, "id")[0];
    cite(&project, "notice days", &["--format", "prompt"]).exits(0).prints(&[
        id,
        NOTICE,
        "Question: notice days",
    ]);
    let item = json!({"property": "passage", "value": id, "text": "INVENTED", "source": "INVENTED"});
    project.write("reply.txt", format!("INVENTED, in short:\n```json\n[{item}, {item}]\n```"));
    for format in ["text", "json"] {
        let run = cite(&project, "notice days", &["--reply", "reply.txt", "--format", format]).exits(0);
        assert_eq!(run.stdout.matches(NOTICE).count(), 1);
        assert!(!run.stdout.contains("INVENTED") && !run.stdout.contains("thirty"), "{}", run.stdout);
    }
}

#[test]
fn ids_that_were_not_shown_are_refused() {
    let project = contracts();
    let (shown, other) = (passages(&project, "notice"), passages(&project, "rent"));
    project.write("reply.txt", selecting(&[column(&other, "id")[0], "INVENTED", column(&shown, "id")[0]]));
    let run =
        cite(&project, "notice", &["--reply", "reply.txt"]).exits(1).prints(&[NOTICE, "1 passage selected"]);
    assert_eq!(run.stderr.matches("is refused: passage_not_shown").count(), 2);
    assert!(!format!("{run:?}").contains("INVENTED"));
}

#[test]
fn a_selection_does_not_outlive_its_document() {
    let project = contracts();
    project.write("reply.txt", selecting(&column(&passages(&project, "notice"), "id")));
    project.write("docs/terms.txt", TERMS.replace("ninety", "twenty"));
    cite(&project, "notice", &["--reply", "reply.txt"]).exits(1).prints(&["0 passages selected"]);
}

#[test]
fn selecting_nothing_differs_from_a_reply_that_cannot_be_read() {
    let args = ["cite", "notice", "--sources", "docs", "--reply", "-", "--format", "json"];
    let outcome =
        |reply, code| contracts().run_with_input(&args, reply).exits(code).json()["selection"].clone();
    assert_eq!(outcome("[]", 0)["outcome"], "empty");
    assert_eq!(outcome("Ninety days, I think.", 1)["outcome"], "malformed");
    assert_eq!(outcome(r#"["p1"]"#, 1)["not_accepted"][0]["status"], "bad_item");
}

#[test]
fn the_log_replays_without_the_folder() {
    let project = contracts();
    project.write("reply.txt", selecting(&[column(&passages(&project, "notice"), "id")[0], "p0"]));
    let log = cite(&project, "notice", &["--reply", "reply.txt", "--format", "log"]).exits(1).stdout;
    let elsewhere = Project::new().file("log.jsonl", log);
    let summary = elsewhere.summary(&["log.jsonl", "--rules", "std.verbatim"]);
    assert_eq!(summary["claims"], json!({"accepted": 1, "refused": 1, "unknown": 0}));
    let rows = elsewhere.run(&["query", "citation", "log.jsonl", "--rules", "std.verbatim"]);
    rows.exits(0).prints(&["#0\tterms.txt\t", &format!("\t30\t82\t{NOTICE}\n")]);
}
