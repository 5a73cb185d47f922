//! `report`, as far as it can be tested without a browser. `tests/browser` has the rest.

use serde_json::{Value, json};

use crate::support::{Project, Run, lines, repository};

const HOSTILE: &str = "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>\"'&";

struct Page {
    html: String,
    data: Value,
    run: Run,
}

impl Page {
    #[track_caller]
    fn of(project: &Project, args: &[&str], code: i32) -> Self {
        let run = project.run(&[&["report", "-o", "report.html"], args].concat()).exits(code);
        let html = project.read("report.html");
        let json = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
        Self { data: serde_json::from_str(json).unwrap(), html, run }
    }

    fn list(&self, name: &str) -> &[Value] {
        self.data[name].as_array().unwrap()
    }

    fn text(&self, number: &Value) -> &str {
        self.data["texts"][number.as_u64().unwrap() as usize].as_str().unwrap()
    }

    fn ids(&self) -> Vec<&str> {
        self.list("claims").iter().map(|claim| self.text(&claim["cells"][0])).collect()
    }

    /// What a script would cut out of the source for each claim.
    fn marked(&self) -> Vec<String> {
        let of_claim = |claim: &Value| {
            let [source, from, to] = [&claim["source"], &claim["mark"][0], &claim["mark"][1]]
                .map(|at| at.as_u64().unwrap() as usize);
            let units: Vec<u16> = self.text(&self.list("sources")[source]["text"]).encode_utf16().collect();
            String::from_utf16(&units[from..to]).unwrap()
        };
        self.list("claims").iter().map(of_claim).collect()
    }

    #[track_caller]
    fn shows(&self, parts: &[&str]) {
        let markup = self.html.split_once("<body>").unwrap().1.split_once("<script").unwrap().0;
        parts.iter().for_each(|part| assert!(markup.contains(part), "`{part}` is not in:\n{markup}"));
    }
}

fn source(text: &str) -> Value {
    json!({"type": "source", "id": "s", "text": text})
}

fn claim(id: &str, property: &str, quote: &str) -> Value {
    json!({"type": "claim", "id": id, "source": "s", "property": property, "value": quote, "quote": quote})
}

fn hiring() -> Project {
    let read = |name: &str| std::fs::read(repository("fixtures/hiring").join(name)).unwrap();
    Project::new().file("log.jsonl", read("log.jsonl")).file("policy.dl", read("policy.dl"))
}

#[test]
fn the_page_has_charts_problems_the_audit_and_the_questions_of_ask() {
    let (project, args) = (hiring(), ["log.jsonl", "--rules", "policy.dl"]);
    let page = Page::of(&project, &args, 0);
    page.shows(&[
        "8 claims checked",
        "#claims?status=refused&amp;reason=source_not_permitted",
        "1 unfinished request",
        "503 service unavailable",
        "Audit of 8 claims and 3 requests",
        "groundrules eval log.jsonl --rules policy.dl --answers answers.csv -o verdicts.csv<",
    ]);
    let asked = project.run(&[&["ask"], &args[..]].concat()).exits(0).stdout;
    let asked: Vec<&str> = asked.lines().skip(1).map(|row| row.split_once(',').unwrap().0).collect();
    assert_eq!(page.list("questions").iter().map(|question| &question["id"]).collect::<Vec<_>>(), asked);
    assert!(page.html.contains(r#"content="default-src 'none'; "#));
    assert!(!page.html.contains("://") && !page.html.contains(" src="));
    page.run.says(&["wrote `report.html`, on 8 claims and 2 open questions"]);
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_the_order_of_files() {
    let claims: Vec<Value> =
        (0..150).map(|n| claim(&format!("c{n}"), "p", ["one two", "one two four"][n % 2])).collect();
    let project = Project::with_log(&claims).file("a.jsonl", lines(&[source("one two three")]));
    let one = Page::of(&project, &["a.jsonl", "log.jsonl", "--threads", "1"], 0);
    let other = Page::of(&project, &["log.jsonl", "a.jsonl", "--threads", "3"], 0);
    assert!(one.html == other.html);
    assert_eq!(one.list("claims").iter().filter(|claim| claim["roots"].is_array()).count(), 150);
    assert!(one.list("nodes").len() < 150, "proofs of one shape share their steps");
}

#[test]
fn markup_in_any_text_never_reaches_the_page() {
    let project = Project::with_log(&[
        source(&format!("`{HOSTILE}`")),
        claim(HOSTILE, HOSTILE, HOSTILE),
        json!({"type": "request", "id": HOSTILE, "tool": HOSTILE}),
        json!({"type": "receipt", "request": HOSTILE, "status": "failed", "error": HOSTILE}),
    ]);
    let rules = format!("use std.grounded.\n// {HOSTILE}\nrefuse(C, {}) :- claim{{id: C}}.", json!(HOSTILE));
    let page = Page::of(&project.file("policy.dl", rules), &["log.jsonl", "--rules", "policy.dl"], 0);
    assert_eq!(
        ["<script", "</script", "<!--", "<img"].map(|tag| page.html.matches(tag).count()),
        [2, 2, 0, 0]
    );
    assert_eq!((page.ids(), page.marked()), (vec![HOSTILE], vec![HOSTILE.to_owned()]));
}

#[test]
fn nothing_that_failed_is_missing_from_the_page() {
    let reply = json!([{"property": "p", "value": "x", "quote": "x"}, 7]).to_string();
    let events = [
        source("x"),
        json!({"type": "source", "id": "gone", "path": "gone.txt"}),
        json!({"type": "request", "id": "first", "subject": "ada", "inputs": [{"source": "s"}]}),
        json!({"type": "receipt", "request": "first", "status": "failed", "error": "overloaded"}),
        json!({"type": "request", "id": "again", "subject": "ada", "inputs": [{"source": "s"}], "retry_of": "first"}),
        json!({"type": "receipt", "request": "again", "status": "succeeded", "reply": reply}),
        json!({"type": "request", "id": "lost"}),
    ];
    let project = Project::new().file("log.jsonl", lines(&events) + "{broken\n");
    project.write("policy.dl", "use std.grounded.\npermits(\"*\", \"*\").\nrequired(\"salary\").\n");
    Page::of(&project, &["log.jsonl", "--rules", "policy.dl", "--keep-going"], 3).shows(&[
        "Part of the log could not be read",
        "1 left-out line",
        "log.jsonl:8",
        "1 unfinished request",
        "no receipt is on record",
        "1 retried request",
        "overloaded",
        "1 bad item",
        "again#1",
        "missing value",
        "salary",
        "1 unreadable source",
    ]);
}

#[test]
fn past_the_limit_unknown_and_refused_claims_stay_and_the_rest_is_counted() {
    let elsewhere =
        json!({"type": "claim", "id": "d", "source": "t", "property": "p", "value": "x", "quote": "x"});
    let project = Project::with_log(&[
        source("x y"),
        claim("a", "p", "x"),
        claim("b", "p", "y"),
        claim("c", "p", "z"),
        elsewhere,
    ]);
    let page = Page::of(&project, &["log.jsonl", "--max-claims", "2"], 0);
    assert_eq!(page.ids(), ["c", "d"]);
    page.shows(&["4 claims checked", "2 accepted claims, past the limit of 2"]);
    assert_eq!(page.text(&page.list("claims")[1]["remedies"][0]), "log the source `t`");
    page.run.says(&["leaves out 2 accepted claims"]);
}

#[test]
fn many_cases_of_one_kind_leave_room_for_the_few_of_another() {
    let request = |id: &str| json!({"type": "request", "id": id});
    let receipt = |id: &str, status: &str, error: &str| json!({"type": "receipt", "request": id, "status": status, "error": error});
    let mut events = vec![source("x y"), claim("z1", "q", "w"), claim("z2", "q", "y"), request("z-lost")];
    for n in 0..600 {
        let id = format!("r{n}");
        events.extend([request(&id), receipt(&id, "failed", &format!("rate limit, wait {n} s"))]);
        events.push(claim(&format!("c{n}"), "p", "x"));
        events.last_mut().unwrap()["subject"] = json!(id);
    }
    events.extend([
        request("z-cut"),
        receipt("z-cut", "truncated", ""),
        request("z-key"),
        receipt("z-key", "failed", "bad key"),
    ]);
    let project = Project::with_log(&events).file("reviewed.csv", "property\np\n");
    let page = Page::of(&project, &["log.jsonl", "--facts", "reviewed.csv", "--max-claims", "20"], 0);
    page.shows(&[
        "601 failed",
        "1 missing",
        "1 truncated",
        "z-lost",
        "z-cut",
        "bad key",
        "582 open questions",
    ]);
    assert!(page.ids().ends_with(&["z1", "z2"]));
    assert!(page.list("questions").iter().all(|question| question["about"].is_number()));
}

#[test]
fn long_texts_and_long_lists_say_where_they_stop() {
    let mut long = claim("a", "p", &"long ".repeat(1000));
    (0..52).for_each(|n| long[format!("field{n}")] = json!(n));
    let requests = (0..503).map(|n| json!({"type": "request", "id": format!("r{n}")}));
    let project = Project::with_log(&Vec::from_iter(requests.chain([source("x"), long])));
    Page::of(&project, &["log.jsonl"], 0).shows(&[
        "the ends of 1 long text",
        "2 fields, past the limit of 50",
        "503 unfinished requests",
        "And 3 more, past the limit of 500",
    ]);
}

#[test]
fn of_a_source_too_large_the_passages_stay_with_their_marks() {
    let filler = "padding ".repeat(400_000);
    let text = format!("😀 first words here {filler}𝒜 middle {filler}last");
    let quotes = ["first words", "words here", "middle", "last"];
    let claims = quotes.iter().zip(["a", "b", "c", "d"]).map(|(quote, id)| claim(id, "p", quote));
    let page =
        Page::of(&Project::with_log(&Vec::from_iter(claims.chain([source(&text)]))), &["log.jsonl"], 0);
    assert_eq!(page.marked(), quotes);
    assert_eq!(page.list("claims")[0]["span"], json!([2, 13]));
    assert!(page.html.len() < 300_000);
    page.shows(&["the unquoted text of 1 source, past the limit of 6 MiB"]);
}

#[test]
fn the_search_for_near_misses_stops_at_its_limit_and_says_so() {
    let quote = "x".repeat(6000);
    let absent = |n| json!({"type": "claim", "id": format!("c{n}"), "source": "s", "property": "p", "value": "v", "quote": quote});
    let project = Project::with_log(&Vec::from_iter((0..900).map(absent).chain([source("y")])));
    let page = Page::of(&project, &["log.jsonl"], 0);
    let unsearched = page.list("claims").iter().filter(|claim| claim["unsearched"] == true).count();
    assert!((1..900).contains(&unsearched));
    page.shows(&[&format!("the near misses of {unsearched} quotes")]);
}

#[test]
fn each_rival_has_the_count_of_its_own_field_in_its_proof() {
    let fields = [("a", "p"), ("b", "p"), ("c", "q"), ("d", "q"), ("e", "q")];
    let claims = fields.map(|(id, property)| claim(id, property, id));
    let project = Project::with_log(&[&claims[..], &[source("a b c d e")]].concat());
    let project = project.file("single_valued.csv", "property\np\nq\n");
    let page = Page::of(&project, &["log.jsonl", "--facts", "single_valued.csv"], 0);
    let counting =
        |node: &&Value| node["kind"] == "step" && page.text(&node["note"]).starts_with("the count is ");
    let count_of = |claim: &Value| {
        let mut below: Vec<&Value> = claim["roots"].as_array().unwrap().iter().collect();
        while let Some(node) = below.pop().map(|place| &page.list("nodes")[place.as_u64().unwrap() as usize])
        {
            if counting(&node) {
                let blank: usize = page.text(&node["note"])["the count is ".len()..].parse().unwrap();
                return page.text(&claim["fills"][blank]);
            }
            below.extend(node["children"].as_array().unwrap());
        }
        "none"
    };
    assert_eq!(page.list("claims").iter().map(count_of).collect::<Vec<_>>(), ["2", "2", "3", "3", "3"]);
}

#[test]
fn the_audit_sets_prompts_side_by_side() {
    let request = |id: &str| json!({"type": "request", "id": id, "prompt": id, "inputs": [{"source": "s"}]});
    let project = Project::with_log(&[source("x"), request("terse"), request("wordy")]);
    Page::of(&project, &["log.jsonl", "--by", "prompt"], 0).shows(&[
        "A is terse",
        "B is wordy",
        ">whole log</th>",
    ]);
}

#[test]
fn a_reason_that_the_page_marked_as_text_is_recorded_as_it_was_typed() {
    let (project, args) = (hiring(), ["log.jsonl", "--rules", "policy.dl"]);
    let page = Page::of(&project, &args, 0);
    let [first, second] = [0, 1].map(|at| page.list("questions")[at]["id"].as_str().unwrap());
    project.write(
        "answers.csv",
        format!("id,answer,reason\n{first},rejected,'- moved\n{second},approved,'tis so\n"),
    );
    let events = project.run(&[&["answer", "answers.csv", "--by", "ada"], &args[..]].concat()).exits(0);
    events.prints(&[r#""- moved""#, r#""'tis so""#]);
}

#[test]
fn a_report_never_replaces_what_it_was_made_from() {
    let project = hiring();
    for input in ["log.jsonl", "policy.dl"] {
        let before = project.read(input);
        project
            .run(&["report", "log.jsonl", "--rules", "policy.dl", "-o", input])
            .exits(2)
            .says(&["also an input"]);
        assert_eq!(project.read(input), before);
    }
}

#[test]
#[ignore = "needs Chromium, Firefox, and Python with pytest and playwright"]
#[allow(clippy::disallowed_types, reason = "it starts pytest")]
fn the_page_works_in_browsers() {
    let mut pytest = std::process::Command::new("python3");
    pytest.args(["-m", "pytest"]).arg(repository("tests/browser"));
    Run::of(pytest.env("GROUNDRULES", env!("CARGO_BIN_EXE_groundrules")), b"").exits(0);
}
