//! Tools that are chat endpoints.

use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use super::server::{HANG, Server, completion, response};
use super::{CLAIM, RUN, project};
use crate::support::{Project, Run};

const KEY: &str = "sk-test/0123456789abcdef";

fn served(sources: &[&str], server: &Server, settings: &str) -> Project {
    project(sources, &format!("url = \"{}\"\nmodel = \"m\"\n{settings}", server.url))
}

/// The receipt of one call to a server that gives these responses, and uses all of them.
#[track_caller]
fn receipt(responses: &[&str], settings: &str) -> Value {
    let server = Server::start(responses);
    let project = served(&["a"], &server, settings);
    project.go(&[]).exits(0);
    assert_eq!(server.seen().len(), responses.len());
    project.events("receipt").remove(0)
}

#[test]
fn the_row_goes_out_as_a_chat_and_the_reply_is_recorded() {
    let server = Server::start(&[&completion(CLAIM, "stop"), &completion(CLAIM, "stop")]);
    let project = served(&["a"], &server, "system = \"Extract.\"\nparameters.temperature = 0");
    project.go(&[]).exits(0).prints(&["1 accepted"]);
    project
        .write("groundrules.toml", project.read("groundrules.toml") + "template = \"Read {source}: {text}\"");
    project.go(&[]).exits(0).prints(&["1 call made"]);
    let seen = server.seen();
    assert!(
        seen[0].head.starts_with("POST /v1/chat/completions ") && !seen[0].head.contains("authorization")
    );
    let row = "source:\na\n\ntext:\nAda lives in Bern.";
    let messages = json!([{"role": "system", "content": "Extract."}, {"role": "user", "content": row}]);
    assert_eq!(seen[0].body, json!({"model": "m", "messages": messages, "temperature": 0}));
    assert_eq!(seen[1].body["messages"][1]["content"], "Read a: Ada lives in Bern.");
    let receipt = &project.events("receipt")[0];
    assert_eq!([&receipt["reply"], &receipt["model"]], [CLAIM, "m-2026"]);
    assert_eq!(receipt["input_tokens"], 12);
}

#[test]
fn only_a_reply_that_ended_well_succeeds() {
    for (reason, status) in [("length", "truncated"), ("content_filter", "declined"), ("eos?", "failed")] {
        assert_eq!(receipt(&[&completion(CLAIM, reason)], "")["status"], status);
    }
}

#[test]
fn a_passing_fault_is_tried_again_within_the_same_request() {
    let whole = completion(CLAIM, "stop");
    let page = response(200, "", "<html>Gateway</html>");
    for fault in [&response(503, "retry-after: 0\r\n", ""), &whole[..whole.len() - 20], "", &page] {
        let receipt = receipt(&[fault, &whole], "");
        assert_eq!((&receipt["status"], &receipt["tries"]), (&json!("succeeded"), &json!(2)), "{fault}");
    }
}

#[test]
fn retries_are_bounded_and_a_bad_request_gets_none() {
    let (busy, whole) = (response(500, "retry-after-ms: 1\r\n", "busy"), completion(CLAIM, "stop"));
    assert_eq!(receipt(&[&busy, &busy, &busy], "retries = 2")["error"], "HTTP status 500: busy");
    assert_eq!(receipt(&[&whole[..whole.len() - 20]], "retries = 0")["error"], "the connection was cut off");
    assert_eq!(receipt(&[HANG], "retries = 0\ntimeout = 3")["error"], "timed out after 3 s");
    let too_long = response(400, "", r#"{"error": {"message": "too long"}}"#);
    assert_eq!(receipt(&[&too_long], "")["error"], "HTTP status 400: too long");
}

#[test]
fn no_try_comes_before_the_server_allows_it() {
    let server = Server::start(&[&response(429, "Retry-After: 2\r\n", ""), &completion(CLAIM, "stop")]);
    served(&["a"], &server, "").go(&[]).exits(0).prints(&["1 accepted"]);
    let seen = server.seen();
    assert!(seen[1].at - seen[0].at >= Duration::from_secs(2));
}

#[test]
fn a_fault_of_the_whole_tool_spares_the_other_requests() {
    for (refusal, message) in [
        (response(401, "", "wrong key"), "HTTP status 401: wrong key"),
        (response(307, "location: /elsewhere\r\n", ""), "HTTP status 307"),
        (response(429, "retry-after: 86400\r\n", ""), "try again in 86400 s"),
        (response(429, "retry-after: Fri, 01 Jan 2100 00:00:00 GMT\r\n", ""), "try again in"),
    ] {
        let server = Server::start(&[&refusal, &completion(CLAIM, "stop")]);
        let project = served(&["a", "b"], &server, "");
        project.go(&["--jobs", "1"]).exits(2).prints(&["1 call made, 1 pending"]).says(&[message]);
        project.go(&[]).exits(0).prints(&["1 accepted"]);
    }
}

#[test]
fn the_key_is_sent_and_never_written_down() {
    let escaped = format!(r#"{{"detail": "bad key {}"}}"#, KEY.replace('/', "\\/"));
    let echoes = [
        response(400, "", &json!({"error": {"message": format!("bad key {KEY}")}}).to_string()),
        response(400, "", &escaped),
        response(200, "", &escaped.replace("detail", "error")),
        response(400, "", &format!("{}{KEY}{}", "x".repeat(970), "x".repeat(5000))),
        completion(&format!("your key is {KEY}"), "stop"),
        completion(&escaped, "stop"),
    ];
    let server = Server::start(&echoes.each_ref().map(String::as_str));
    let project = served(&["a", "b", "c", "d", "e", "f"], &server, "api_key_env = \"TEST_KEY\"\nretries = 0");
    let mut command = project.command();
    let run =
        Run::of(command.args(RUN).env("TEST_KEY", format!("{KEY}\n")).env("NO_PROXY", "*"), b"").exits(0);
    assert!(server.seen().iter().all(|seen| seen.head.contains(&format!("authorization: Bearer {KEY}\r\n"))));
    let ledger = project.read("log.jsonl");
    assert_eq!(ledger.matches("[redacted]").count(), 6);
    assert!(![ledger, run.stdout, run.stderr].concat().contains("sk-test"));
}

#[test]
fn no_choice_is_picked_from_several() {
    let choice = json!({"finish_reason": "stop", "message": {"content": CLAIM}});
    let receipt = receipt(&[&response(200, "", &json!({"choices": [choice, choice]}).to_string())], "");
    assert_eq!(
        [&receipt["status"], &receipt["error"]],
        ["failed", "the response has 2 choices; ask for one"]
    );
}

#[test]
fn a_judge_that_says_one_thing_and_calls_another_has_not_answered() {
    let call = json!({"function": {"arguments": r#"{"answer": "yes"}"#}});
    let message = json!({"content": r#"{"answer": "no"}"#, "tool_calls": [call]});
    let body = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    let server = Server::start(&[&response(200, "", &body.to_string())]);
    let rules =
        r#"question fine(id: text) -> "yes" | "no" tool "t". accept(C) :- claim{id: C}, fine(C, "yes")."#;
    let project = served(&["a"], &server, "").file("policy.dl", rules);
    project.append(&json!({"type": "claim", "source": "a", "property": "city", "value": "Bern"}));
    project.go(&[]).exits(0).prints(&["1 call made", "1 unknown"]);
    assert_eq!(project.events("answer").len(), 0);
}

#[test]
fn a_wait_of_nothing_still_backs_off() {
    let server = Server::start(&[&response(429, "Retry-After: 0\r\n", ""), &completion(CLAIM, "stop")]);
    served(&["a"], &server, "").go(&[]).exits(0).prints(&["1 accepted"]);
    let seen = server.seen();
    assert!(seen[1].at - seen[0].at >= Duration::from_millis(375));
}

#[test]
fn a_tool_names_the_header_for_its_key() {
    let server = Server::start(&[&completion(CLAIM, "stop")]);
    let project = served(&["a"], &server, "api_key_env = 'TEST_KEY'\napi_key_header = 'api-key'");
    Run::of(project.command().args(RUN).env("TEST_KEY", KEY).env("NO_PROXY", "*"), b"").exits(0);
    let head = server.seen().remove(0).head;
    assert!(head.contains(&format!("api-key: {KEY}\r\n")) && !head.contains("authorization"), "{head}");
    served(&["a"], &server, "api_key_env = 'K'\napi_key_header = 'a b'")
        .go(&[])
        .exits(2)
        .says(&["name of a header"]);
}

#[test]
fn parallel_calls_and_the_text_beside_them_all_give_claims() {
    let item =
        |property: &str| json!({"property": property, "value": "Bern", "quote": "in Bern"}).to_string();
    let calls = ["home", "work"].map(|property| json!({"function": {"arguments": item(property)}}));
    let message = json!({"content": CLAIM, "tool_calls": calls});
    let body = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    let project = served(&["a"], &Server::start(&[&response(200, "", &body.to_string())]), "");
    project.go(&[]).exits(0).prints(&["3 accepted", "1 succeeded"]);
    project.verified().prints(&["3 accepted"]);
}

#[test]
fn an_error_inside_a_200_is_that_error() {
    let limited = json!({"code": 429, "message": "slow down"});
    for body in [
        json!({"error": limited}),
        json!({"choices": [{"finish_reason": "error", "error": limited}]}),
        json!({"error": {"code": "rate_limit_exceeded", "message": "slow down"}}),
    ] {
        let limited = response(200, "retry-after-ms: 1\r\n", &body.to_string());
        assert_eq!(receipt(&[&limited, &completion(CLAIM, "stop")], "")["status"], "succeeded", "{body}");
        let project = served(&["a", "b"], &Server::start(&[&limited]), "retries = 0");
        project.go(&["--jobs", "1"]).exits(2).prints(&["1 call made, 1 pending"]).says(&["slow down"]);
    }
}

#[test]
fn a_flagged_input_is_declined_and_the_tool_goes_on() {
    let error =
        json!({"code": 403, "message": "moderation", "metadata": {"reasons": ["x"], "flagged_input": "Ada"}});
    let flagged = response(403, "", &json!({"error": error}).to_string());
    let project = served(&["a", "b"], &Server::start(&[&flagged, &completion(CLAIM, "stop")]), "");
    project.go(&["--jobs", "1"]).exits(0).prints(&["2 calls made", "1 declined", "1 accepted"]);
}

#[test]
fn the_server_has_the_last_word_on_trying_again() {
    let again = response(400, "x-should-retry: true\r\nretry-after-ms: 1\r\n", "");
    assert_eq!(receipt(&[&again, &completion(CLAIM, "stop")], "")["tries"], 2);
    assert_eq!(
        receipt(&[&response(503, "x-should-retry: false\r\n", "down")], "")["error"],
        "HTTP status 503: down"
    );
}

#[test]
fn a_certificate_of_ones_own_is_trusted_once_it_is_named() {
    let whole = completion(CLAIM, "stop");
    let (server, certificate) = Server::start_with_tls(&[&whole, &whole]);
    let project = served(&["a"], &server, "retries = 0").file("own.pem", certificate);
    project.go(&[]).exits(2).says(&["certificate"]);
    let mut trusting = project.command();
    trusting
        .args(RUN)
        .arg("--retry")
        .env("SSL_CERT_FILE", "own.pem")
        .env("NO_PROXY", "*")
        .env("no_proxy", "*");
    Run::of(&mut trusting, b"").exits(0).prints(&["1 accepted"]);
    assert_eq!(server.seen().len(), 1);
}

/// Whether a call to an `http://` model goes through the proxy. `PROXY` stands for its address.
fn is_proxied(variables: &[(&str, &str)]) -> bool {
    let (model, proxy) =
        (Server::start(&[&completion(CLAIM, "stop")]), TcpListener::bind("127.0.0.1:0").unwrap());
    let project = served(&["a"], &model, "retries = 0\ntimeout = 2");
    let (mut command, address) = (project.command(), format!("http://{}", proxy.local_addr().unwrap()));
    let values = variables.iter().map(|(name, value)| (name, value.replace("PROXY", &address)));
    Run::of(command.env_clear().envs(values).args(RUN), b"");
    proxy.set_nonblocking(true).unwrap();
    let is_proxied = proxy.accept().is_ok();
    assert_eq!(model.seen().is_empty(), is_proxied);
    is_proxied
}

#[test]
fn a_proxy_is_chosen_as_curl_chooses_it() {
    assert!(is_proxied(&[("http_proxy", "PROXY"), ("NO_PROXY", "10.0.0.0/8")]));
    assert!(is_proxied(&[("http_proxy", ""), ("ALL_PROXY", "PROXY")]));
    assert!(!is_proxied(&[("HTTPS_PROXY", "PROXY"), ("https_proxy", "PROXY"), ("HTTP_PROXY", "PROXY")]));
    for exceptions in ["a.example, 127.0.0.1", "a.example 127.0.0.1", "127.0.0.0/8", "*"] {
        assert!(!is_proxied(&[("http_proxy", "PROXY"), ("NO_PROXY", exceptions)]), "{exceptions}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_not_passed_by() {
    let server = Server::start(&[&completion(CLAIM, "stop")]);
    let project = served(&["a"], &server, "");
    let mut command = project.command();
    let run = Run::of(command.env_clear().env("ALL_PROXY", "socks5://ada:secret@127.0.0.1:1").args(RUN), b"");
    let run = run.exits(2).says(&["`ALL_PROXY` is no `http://` or `https://` proxy"]);
    assert!(server.seen().is_empty() && !(run.stderr + &project.read("log.jsonl")).contains("secret"));
}
