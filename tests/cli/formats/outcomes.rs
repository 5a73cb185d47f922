//! What compatible servers say of a call's end.

use serde_json::{Value, json};

use super::{REPLY, TEXT, batch, imported, outcomes, request, result, statuses};

const BATCH: &[&str] = &["batch.jsonl"];

fn failure(status: u16, body: Value) -> Value {
    json!({"custom_id": "a", "response": {"status_code": status, "body": body}})
}

#[test]
fn each_stop_reason_has_its_outcome() {
    for (reason, wanted) in [
        ("eos", "succeeded"),
        ("eos_token", "succeeded"),
        ("model_length", "truncated"),
        ("compaction", "truncated"),
        ("sensitive", "declined"),
        ("error", "failed"),
    ] {
        let project = batch(&[request("a", "m", TEXT), result("a", "m", REPLY, reason)]);
        assert_eq!(outcomes(&project, BATCH), format!("{wanted} 1"), "{reason}");
    }
}

#[test]
fn a_filtered_prompt_is_declined_with_its_details_and_not_sent_again() {
    let inner = json!({"code": "ResponsibleAIPolicyViolation"});
    let error =
        json!({"error": {"message": "No.", "code": "content_filter", "status": 400, "innererror": inner}});
    let project = batch(&[request("a", "m", TEXT), failure(400, error)]);
    let receipt = &imported(&project, BATCH, "receipt")[0];
    assert_eq!([&receipt["status"], &receipt["error_code"]], ["declined", "content_filter"]);
    let details: Value = serde_json::from_str(receipt["error_details"].as_str().unwrap()).unwrap();
    assert_eq!(details["innererror"], inner);
    assert_eq!(project.run(&["retry", "batch.jsonl"]).exits(0).stdout, "");

    let outage = json!({"error": {"message": "The filter is down.", "code": "content_filter_error"}});
    assert_eq!(outcomes(&batch(&[request("a", "m", TEXT), failure(500, outage)]), BATCH), "failed 1");
}

#[test]
fn an_error_inside_a_choice_fails_it() {
    let mut line = result("a", "m", REPLY, "stop");
    line["response"]["body"]["choices"][0]["error"] = json!({"code": 502, "message": "Upstream went away."});
    let project = batch(&[request("a", "m", TEXT), line]);
    assert_eq!((outcomes(&project, BATCH), statuses(&project, BATCH)), ("failed 1".into(), vec![]));
    assert_eq!(imported(&project, BATCH, "receipt")[0]["http_status"], 502);
}

#[test]
fn a_body_may_be_json_inside_a_string() {
    let (sent, received) =
        (&request("a", "m", TEXT)["body"], &result("a", "m", REPLY, "stop")["response"]["body"]);
    let line = json!({"request": sent.to_string(), "response": received.to_string()});
    assert_eq!(statuses(&batch(&[line]), BATCH), ["accepted"]);
    let reply = json!({"claims": REPLY}).to_string();
    assert_eq!(
        statuses(&batch(&[request("a", "m", TEXT), result("a", "m", &reply, "stop")]), BATCH),
        ["accepted"]
    );
}
