//! `serve`, as a client sees it. `tests/browser` has its page, its description and the example in Node.

#![allow(clippy::disallowed_types, reason = "it talks to the server that it started")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use data_encoding::BASE64;
use serde_json::{Value, json};

use crate::corrections::{INVOICE, invoice, records, reviews};
use crate::support::{Project, lines};

struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(project: &Project, args: &[&str]) -> Self {
        let mut command = project.command();
        let mut process =
            command.arg("serve").args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = first.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        assert!(host.starts_with("127.0.0.1:"), "{first}");
        Self { process, host: host.into(), token: token.into() }
    }

    /// Sends a request's line and these headers.
    fn open(&self, line: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n").unwrap();
        stream
    }

    fn headers(&self, length: usize) -> String {
        format!("Host: {}\r\nAuthorization: Bearer {}\r\nContent-Length: {length}\r\n", self.host, self.token)
    }

    fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        let body = body.to_string();
        let mut stream = self.open(&format!("POST {path}"), &self.headers(body.len()));
        stream.write_all(body.as_bytes()).unwrap();
        let (status, body) = response(stream);
        (status, body.parse().unwrap())
    }

    #[track_caller]
    fn ok(&self, path: &str, body: &Value) -> Value {
        let (status, reply) = self.post(path, body);
        assert_eq!(status, 200, "{reply}");
        reply
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn response(stream: TcpStream) -> (u16, String) {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert!(stream.read_line(&mut head).unwrap() > 0, "{head}");
    }
    let length =
        head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    let mut body = String::new();
    stream.take(length).read_to_string(&mut body).unwrap();
    (head[9..12].parse().unwrap(), body)
}

#[test]
fn a_record_gets_its_row_of_records_and_its_verdicts() {
    let record = json!({"total": 34.8, "tax": 34.8, "lines": [{"item": "Pruning saw", "amount": 69}]});
    let project = invoice(std::slice::from_ref(&record));
    let (server, pdf) = (Server::start(&project, &[]), std::fs::read(project.path("invoice.pdf")).unwrap());
    let checked = server.ok("/v1/check", &json!({"record": record, "base64": BASE64.encode(&pdf)}));
    for (key, value) in records(&project, &[]).1[0].as_object().unwrap() {
        assert!(["subject", "request"].contains(&&**key) || checked[key] == *value, "{key}: {checked}");
    }
    assert_eq!(checked["verdicts"][0]["reasons"], json!(["other_field"]));
    assert!(checked["text"].as_str().unwrap().starts_with("Birch Tools Ltd"));
    assert!(!project.path("answers.jsonl").exists());
}

#[test]
fn offsets_come_in_code_points_in_utf16_and_in_bytes() {
    let (server, text) = (Server::start(&Project::new(), &[]), "😀 Köln\nRent: 1,200");
    let checked = server.ok("/v1/check", &json!({"record": "```json\n{\"rent\": 1200}\n```", "text": text}));
    let found = &checked["verdicts"][0]["match"];
    assert_eq!(
        [&found["start"], &found["utf16"], &found["utf8"]],
        [&json!(13), &json!([14, 19]), &json!([17, 22])]
    );
    assert_eq!(checked["record"], json!({"rent": 1200}));
}

#[test]
fn a_request_names_no_file_and_a_bad_one_says_what_is_wrong() {
    let project = Project::new().file("sources/own.txt", "Rent: 900").file("schema.json", "{}");
    let server = Server::start(&project, &["--sources", "sources"]);
    let named = json!({"record": {"rent": 900}, "name": "own.txt", "text": "Nothing."});
    assert_eq!(server.ok("/v1/check", &named)["refused"], json!(["/rent"]));
    let typed = json!({"record": {"rent": "900"}, "text": "Rent: 900", "schema": {"properties": {"rent": {"type": "number"}}}});
    assert_eq!(server.ok("/v1/check", &typed)["refused"], json!(["/rent"]));
    for (body, wanted, words) in [
        (json!({"record": {"rent": 900}, "path": "sources/own.txt"}), 400, "unknown field `path`"),
        (json!({"record": {"rent": 900}, "text": "x", "schema": "schema.json"}), 400, "expected a map"),
        (json!({"record": {"rent": 900}, "text": "x", "schema": {"$ref": "schema.json"}}), 400, "schema"),
        (json!({"record": {"rent": 900}}), 400, "either `text` or `base64`"),
        (json!({"record": {"rent": 900}, "base64": "!"}), 400, "no base64"),
        (json!({"text": "x"}), 400, "missing field `record`"),
        (json!({"record": "I cannot.", "text": "x"}), 422, "is no record"),
    ] {
        let (status, reply) = server.post("/v1/check", &body);
        assert!(
            status == wanted && reply["error"].as_str().unwrap().contains(words),
            "{body}: {status} {reply}"
        );
    }
    assert_eq!(server.post("/review/document", &json!({"source": "sources/own.txt", "revision": ""})).0, 404);
}

#[test]
fn only_a_request_with_the_token_and_the_servers_own_name_gets_in() {
    let server = Server::start(&Project::new(), &["--name", "rules.test"]);
    let (own, page) = (format!("Host: {}\r\n", server.host), format!("GET /?token={}", server.token));
    for (line, headers, wanted) in [
        ("GET /", own.clone(), 401),
        ("GET /?token=0", own.clone(), 401),
        ("POST /v1/check", own.clone(), 401),
        (&format!("POST /v1/check?token={}", server.token), own.clone(), 401),
        (&page, own.clone(), 200),
        (&page, "Host: localhost:1\r\n".into(), 200),
        (&page, "Host: rules.test\r\nOrigin: https://rules.test\r\n".into(), 200),
        (&page, "Host: other.test\r\n".into(), 403),
        (&page, format!("{own}Origin: http://other.test\r\n"), 403),
        (&page, format!("{own}Origin: null\r\n"), 403),
        ("GET /sources/a.txt", server.headers(0), 404),
    ] {
        assert_eq!(response(server.open(line, &headers)).0, wanted, "{line} {headers}");
    }
    let weak =
        crate::support::Run::of(Project::new().command().arg("serve").env("GROUNDRULES_TOKEN", "x"), b"");
    weak.exits(2).says(&["a token has 16 or more"]);
}

#[test]
fn past_a_limit_a_request_is_refused_before_its_body() {
    let server = Server::start(&Project::new(), &[]);
    assert_eq!(response(server.open("POST /v1/check", &server.headers((32 << 20) + 1))).0, 413);
    // The server asks for a body only once its request has a place.
    let waiting = Vec::from_iter((0..64).map(|_| {
        let mut stream = server.open("POST /v1/check", &(server.headers(2) + "Expect: 100-continue\r\n"));
        stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        stream
    }));
    assert_eq!(response(server.open("POST /v1/check", &server.headers(2))).0, 503);
    for mut stream in waiting {
        stream.write_all(b"{}").unwrap();
        assert_eq!(response(stream).0, 400);
    }
    server.ok("/v1/check", &json!({"record": {"a": "b"}, "text": "b"}));
}

/// Twelve sources, each with a claim that waits for a review, and the ids of those reviews.
fn batch() -> (Project, Vec<String>) {
    let events = (0..12).flat_map(|n| {
        let claim = json!({"type": "claim", "id": format!("c{n}"), "source": format!("s{n}"), "property": "p", "value": "x", "quote": "x"});
        [json!({"type": "source", "id": format!("s{n}"), "revision": "1", "text": "x"}), claim]
    });
    let project = Project::with_log(&Vec::from_iter(events)).file("reviewed.csv", "property\np\n");
    let asked = project.run(&["ask", "log.jsonl", "--facts", "reviewed.csv"]).exits(0).stdout;
    (project, asked.lines().skip(1).map(|row| row[..26].to_owned()).collect())
}

const BATCH: [&str; 5] = ["log.jsonl", "--facts", "reviewed.csv", "--answers", "said.jsonl"];

#[test]
fn reviewers_at_once_lose_nothing_and_neither_does_a_kill() {
    let (project, ids) = batch();
    let servers = [Server::start(&project, &BATCH), Server::start(&project, &BATCH)];
    let document = |n: usize| json!({"source": format!("s{n}"), "revision": "1"});
    std::thread::scope(|scope| {
        for (n, id) in ids.iter().enumerate().skip(1) {
            let answers = json!({"by": format!("r{n}"), "answers": [{"id": id, "answer": "approved"}], "document": document(n)});
            let server = &servers[n % 2];
            scope.spawn(move || {
                assert_eq!(
                    server.ok("/review/answers", &answers)["document"]["claims"][0]["status"],
                    "accepted"
                )
            });
        }
    });
    project.write("sheet.csv", format!("id,answer\n{},rejected\n", ids[0]));
    project.run(&[&["answer", "sheet.csv", "--by", "ada"], &BATCH[..]].concat()).exits(0);
    let status = |n: usize| servers[0].ok("/review/document", &document(n))["claims"][0]["status"].clone();
    assert_eq!([0, 1, 2].map(status), ["refused", "accepted", "accepted"]);
    drop(servers);
    assert_eq!(project.summary(&BATCH)["claims"], json!({"accepted": 11, "refused": 1, "unknown": 0}));
    project.run(&["verify", "said.jsonl"]).exits(0);

    project.write("said.jsonl", project.read("said.jsonl") + r#"{"type": "ans"#);
    assert_eq!(
        Server::start(&project, &BATCH).ok("/review/document", &document(0))["claims"][0]["status"],
        "refused"
    );
}

#[test]
fn a_document_is_judged_with_the_others_that_its_verdicts_depend_on() {
    let events = ["Bern", "Basel"].map(|city| {
        let claim = json!({"type": "claim", "source": city, "subject": "ada", "property": "city", "value": city, "quote": city});
        lines(&[json!({"type": "source", "id": city, "revision": "1", "text": city}), claim])
    });
    let counting = "use std.grounded. permits(\"*\", \"*\"). hold(C, \"crowd\") :- claim{id: C}, count { S : source{id: S} } > 2.";
    let project =
        Project::new().file("log.jsonl", events.concat()).file("single_valued.csv", "property\ncity\n");
    let project =
        project.file("far.dl", counting).file("more.jsonl", r#"{"type": "source", "id": "t", "text": "x"}"#);
    for flags in [["--facts", "single_valued.csv"], ["--rules", "far.dl"]] {
        let server = Server::start(&project, &[&["log.jsonl", "more.jsonl"], &flags[..]].concat());
        let shown = server.ok("/review/document", &json!({"source": "Bern", "revision": "1"}));
        assert_eq!(
            (shown["claims"].as_array().unwrap().len(), &shown["claims"][0]["status"]),
            (1, &json!("unknown"))
        );
    }
}

#[test]
fn a_correction_is_on_record_at_once_and_a_bad_one_records_nothing() {
    let project = invoice(&[json!({"total": 496.8})]);
    let (server, [claim, id]) = (Server::start(&project, &INVOICE), reviews(&project, "/total").remove(0));
    let correct = |by: &str, value: &str| {
        server.post(
            "/review/answers",
            &json!({"by": by, "answers": [{"id": id, "claim": claim, "correction": value}]}),
        )
    };
    assert_eq!([correct("", "469.80").0, correct("ada", "much").0], [400, 400]);
    assert!(correct("ada", "7").1["warnings"][0].as_str().unwrap().contains("is refused"));
    assert_eq!(correct("ada", "$469.80").1["warnings"], json!([]));
    assert_eq!(records(&project, &["--answers", "answers.jsonl"]).1[0]["record"], json!({"total": 469.8}));
}
