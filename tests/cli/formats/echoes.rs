//! Neither a model's earlier reply nor an example in its prompt is evidence.

use serde_json::{Value, json};

use super::{batch, request, result, statuses};

const LEASE: &str = "Lease of the flat.\nThe deposit is 1400 euros.";
const INVENTED: &str = "The deposit is 50 euros";

/// The true deposit, and then the invented one.
fn reply() -> String {
    let claim = |value, quote| json!({"property": "deposit", "value": value, "quote": quote});
    json!([claim(1400, "The deposit is 1400 euros"), claim(50, INVENTED)]).to_string()
}

#[track_caller]
fn judged(body: Value) -> Vec<String> {
    statuses(
        &batch(&[json!({"custom_id": "a", "body": body}), result("a", "m", &reply(), "stop")]),
        &["batch.jsonl"],
    )
}

fn said(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}

#[test]
fn a_librarys_complaint_is_passed_over() {
    let call = json!({"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "Lease", "arguments": reply()}}]});
    let error = json!([{"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": INVENTED}]);
    for retry in [
        vec![
            call.clone(),
            said("tool", format!("Validation Error found:\n{INVENTED}\nRecall the function correctly")),
        ],
        vec![
            call.clone(),
            said("tool", format!("1 validation error: {INVENTED}\n\nFix the errors and try again.")),
        ],
        vec![call.clone(), said("tool", format!("Error: {INVENTED}\n Please fix your mistakes."))],
        vec![call, said("user", error)],
        vec![said(
            "user",
            format!("Correct your JSON ONLY RESPONSE, based on the following errors:\n{INVENTED}"),
        )],
    ] {
        let messages = [vec![said("user", LEASE)], retry].concat();
        assert_eq!(
            judged(json!({"messages": messages})),
            ["accepted", "refused quote_not_found"],
            "{messages:?}"
        );
    }
    let failure = json!({"functionResponse": {"name": "Lease", "response": {"error": INVENTED}}});
    let contents =
        json!([{"role": "user", "parts": [{"text": LEASE}]}, {"role": "user", "parts": [failure]}]);
    assert_eq!(judged(json!({"contents": contents})), ["accepted", "refused quote_not_found"]);
}

#[test]
fn a_complaint_in_any_other_words_accepts_and_refuses_nothing() {
    for complaint in
        [format!("Das steht nicht da: {INVENTED}."), format!("You said {}. Look again.", reply())]
    {
        let messages = [said("user", LEASE), said("assistant", reply()), said("user", complaint)];
        assert_eq!(judged(json!({"messages": messages})), ["unknown", "unknown"]);
    }
}

#[test]
fn an_example_beside_a_marked_document_is_not_accepted() {
    let order = format!("Extract the terms. Example: \"{INVENTED}\" gives 50.");
    let text = |text: &str| json!({"type": "text", "text": text});
    for content in [
        json!(format!("{order}\n<document>\n{LEASE}\n</document>")),
        json!(format!("<contract>{LEASE}</contract>\n{order}")),
        json!(format!("{order}\n\nText:\n{LEASE}")),
        json!(format!("{order}\n\n{LEASE}")),
        json!(format!("{LEASE}\n\n{order}")),
        json!(format!("Extract the terms.\nText: {INVENTED}\nOutput: {{\"deposit\": 50}}\nText: {LEASE}")),
        json!([text(&order), text(LEASE)]),
    ] {
        assert_eq!(
            judged(json!({"messages": [said("user", content.clone())]})),
            ["accepted", "unknown"],
            "{content}"
        );
    }
}

#[track_caller]
fn first_of_batch(messages: [String; 2]) -> Vec<String> {
    let [a, b] = messages;
    let lines = [request("a", "m", a), request("b", "m", b), result("a", "m", &reply(), "stop")];
    statuses(&batch(&lines), &["batch.jsonl"])
}

#[test]
fn what_a_batch_shares_is_instructions_only_if_it_reads_so() {
    let texts = [LEASE, "Sale of the boat.\nNo deposit is due."];
    let example = texts.map(|text| format!("Terms, please, as in this example: {INVENTED}\n{text}"));
    assert_eq!(first_of_batch(example), ["accepted", "unknown"]);
    let letterhead = texts.map(|text| format!("Halden Lettings. {INVENTED} for keys.\n{text}"));
    assert_eq!(first_of_batch(letterhead), ["accepted", "accepted"]);
    let questions =
        ["What is the deposit?", "Who signs?"].map(|it| format!("{LEASE} For example, keys cost 5.\n{it}"));
    assert_eq!(first_of_batch(questions), ["accepted", "refused quote_not_found"]);
}
