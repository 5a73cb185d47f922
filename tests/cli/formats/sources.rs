//! What a request's source is.

use serde_json::{Value, json};

use super::{REPLY, TEXT, batch, imported, request, result, statuses};

const BATCH: &[&str] = &["batch.jsonl"];
const MAPPED: &[&str] = &["batch.jsonl", "--map", "map.toml"];
const FROM_FOLDER: &[&str] = &["batch.jsonl", "--sources", "texts"];
const OTHER: &str = "Bo lives in Rome.";

fn document(title: &str, text: &str) -> Value {
    json!({"type": "document", "title": title, "source": {"type": "text", "data": text}})
}

fn answered(content: impl Into<Value>) -> crate::support::Project {
    batch(&[request("a", "m", content), result("a", "m", REPLY, "stop")])
}

#[test]
fn an_example_in_the_system_prompt_or_an_earlier_turn_is_no_evidence() {
    // Of two user messages in a row, the first may as well be the document.
    for (example, wanted) in [
        (json!({"role": "system", "content": TEXT}), "refused quote_not_found"),
        (json!({"role": "developer", "content": TEXT}), "refused quote_not_found"),
        (json!({"role": "assistant", "content": TEXT}), "refused quote_not_found"),
        (json!({"role": "user", "content": TEXT}), "unknown"),
        (json!({"role": "user", "content": [document("example", TEXT)]}), "unknown"),
    ] {
        let mut line = request("a", "m", OTHER);
        line["body"]["messages"].as_array_mut().unwrap().insert(0, example);
        assert_eq!(statuses(&batch(&[line, result("a", "m", REPLY, "stop")]), BATCH), [wanted]);
    }
}

#[test]
fn a_document_block_is_the_source_and_the_text_beside_it_is_not() {
    let beside = json!({"type": "text", "text": TEXT});
    assert_eq!(statuses(&answered(json!([beside, document("", OTHER)])), BATCH), ["refused quote_not_found"]);
    let encoded = data_encoding::BASE64.encode(TEXT.as_bytes());
    for block in [
        document("", TEXT),
        json!({"type": "file", "file": {"file_data": format!("data:text/plain;base64,{encoded}")}}),
        json!({"inlineData": {"mimeType": "text/plain", "data": encoded}}),
    ] {
        assert_eq!(statuses(&answered(json!([block, {"type": "text", "text": OTHER}])), BATCH), ["accepted"]);
    }
}

#[test]
fn a_document_without_text_leaves_claims_unknown_until_its_file_is_given() {
    for block in
        [json!({"type": "input_file", "file_id": "file-1"}), json!({"type": "image_url", "image_url": {}})]
    {
        let project = answered(json!([block, {"type": "text", "text": TEXT}])).file("texts/a.txt", TEXT);
        assert_eq!(statuses(&project, BATCH), ["unknown"]);
        assert_eq!(statuses(&project, FROM_FOLDER), ["accepted"]);
    }
}

#[test]
fn of_several_documents_a_claim_has_the_one_that_it_names_or_quotes() {
    let claim = |quote, source: Option<&str>| json!({"property": "p", "value": "Bern", "quote": quote, "source": source});
    let reply = json!([
        claim("in Bern", None),
        claim("in\nBern", None),
        claim("in Bern", Some("bo")),
        claim("at Bern", None)
    ]);
    let documents = json!([document("bo", OTHER), document("ada", TEXT)]);
    let project = batch(&[request("a", "m", documents), result("a", "m", &reply.to_string(), "stop")]);
    let sources: Vec<_> = project.verdicts(BATCH).values().map(|row| row["source"].clone()).collect();
    assert_eq!(sources, ["a/ada", "a/ada", "a/bo", "a/bo"]);
    assert_eq!(
        statuses(&project, BATCH),
        ["accepted", "accepted", "refused quote_not_found", "refused quote_not_found"]
    );
}

#[test]
fn a_folder_takes_the_place_of_the_prompt() {
    let project = answered(TEXT).file("texts/b.txt", TEXT);
    assert_eq!(statuses(&project, FROM_FOLDER), ["unknown"]);
    project.run(&[&["eval"], FROM_FOLDER].concat()).says(&["`a`", "no file in `texts`"]);
    project.write("texts/a.md", OTHER);
    assert_eq!(statuses(&project, FROM_FOLDER), ["refused quote_not_found"]);
    project.write("texts/a.html", TEXT);
    project.run(&[&["eval"], FROM_FOLDER].concat()).says(&["could be any of `a.html`, `a.md`"]);
    project.run(&["eval", "batch.jsonl", "--sources", "nowhere"]).exits(2).says(&["nowhere: no such file"]);
}

#[test]
fn an_id_cannot_reach_outside_the_folder() {
    let project = batch(&[result("../a", "m", REPLY, "stop")]).file("a.txt", TEXT).file("texts/b.txt", "");
    assert_eq!(statuses(&project, FROM_FOLDER), ["unknown"]);
}

#[test]
fn a_mapping_cuts_the_document_out_of_the_prompt() {
    let tags = "after = '<doc>'\nbefore = '</doc>'";
    for (marks, prompt, wanted) in [
        (tags, "Read the <doc> below. Example: ADA\n<doc>BO</doc> Be exact.", "refused quote_not_found"),
        (tags, "Example: BO\n<doc>\nADA\n</doc>", "accepted"),
        (tags, "ADA", "unknown"),
        (tags, "<doc>ADA</doc> and now <doc>BO</doc>", "unknown"),
        ("after = 'Text:'\ntake = 'last'", "Text: ADA\nText: BO", "refused quote_not_found"),
        ("after = '---'\nbefore = '---'\ntake = 'all'", "---BO--- and ---ADA---", "accepted"),
        ("before = 'Example:'", "BO Example: ADA", "refused quote_not_found"),
    ] {
        let project = answered(prompt.replace("ADA", TEXT).replace("BO", OTHER));
        project.write("map.toml", format!("[source]\n{marks}"));
        assert_eq!(statuses(&project, MAPPED), [wanted], "{prompt}");
    }
}

#[test]
fn requests_that_differ_only_in_their_documents_share_a_prompt() {
    let prompts = [("a", "Find", TEXT), ("b", "Find", OTHER), ("c", "List", TEXT)];
    let project =
        batch(&prompts.map(|(id, verb, text)| request(id, "m", format!("{verb} cities in: {text}"))));
    project.write("map.toml", "source = { after = 'in:', kind = 'letter' }");
    let requests = imported(&project, MAPPED, "request");
    assert_eq!(requests[0]["prompt"], requests[1]["prompt"]);
    assert_ne!(requests[0]["prompt"], requests[2]["prompt"]);
    let source = &imported(&project, MAPPED, "source")[0];
    assert_eq!((&source["kind"], &source["text"]), (&json!("letter"), &json!(TEXT)));
}
