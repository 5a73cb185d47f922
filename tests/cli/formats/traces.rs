//! The other spellings of traces, and what a trace may lack.

use serde_json::{Value, json};

use super::recorded::recorded;
use super::{REPLY, TEXT, batch, imported, outcomes, statuses};
use crate::support::Project;

const BATCH: &[&str] = &["batch.jsonl"];

fn span(attributes: Value, events: Value) -> Value {
    let context = json!({"trace_id": "0x01", "span_id": "0x8b7aecebd2cbb879"});
    json!({"name": "chat", "context": context, "attributes": attributes, "events": events})
}

fn generation(input: Value, output: Value) -> Value {
    json!({"id": "g", "trace_id": "t", "type": "GENERATION", "start_time": "2026-01-05 09:00:00.000000", "input": input, "output": output})
}

#[test]
fn what_is_no_model_call_is_counted_and_is_no_request() {
    for name in ["gen-ai", "openinference", "langfuse", "langsmith"] {
        recorded(name).run(&["eval", "log.jsonl"]).exits(0).says(&["left aside 1 record "]);
    }
    let failed_tool = json!({"gen_ai.operation.name": "execute_tool", "error.type": "timeout"});
    assert_eq!(outcomes(&batch(&[span(failed_tool, json!([]))]), BATCH), "");
}

#[test]
fn older_conventions_are_read() {
    let indexed = json!({
        "llm.request.type": "chat", "gen_ai.prompt.0.role": "system", "gen_ai.prompt.0.content": "Find.",
        "gen_ai.prompt.10.role": "user", "gen_ai.prompt.10.content": TEXT,
        "gen_ai.prompt.2.role": "user", "gen_ai.prompt.2.content": "An example.",
        "gen_ai.completion.0.finish_reason": "tool_calls", "gen_ai.completion.0.tool_calls.0.arguments": REPLY,
    });
    let events = json!([
        {"name": "gen_ai.user.message", "attributes": {"content": json!([{"text": TEXT}]).to_string()}},
        {"name": "gen_ai.choice", "attributes": {"finish_reason": "end_turn", "message": json!([{"text": REPLY}]).to_string()}},
    ]);
    let flattened = json!({
        "openinference.span.kind": "LLM", "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.contents.0.message_content.type": "text",
        "llm.input_messages.0.message.contents.0.message_content.text": TEXT,
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": REPLY,
    });
    for record in [
        span(indexed, json!([])),
        span(json!({"gen_ai.operation.name": "chat"}), events),
        span(flattened, json!([])),
    ] {
        assert_eq!(statuses(&batch(std::slice::from_ref(&record)), BATCH), ["accepted"], "{record}");
    }
}

#[test]
fn a_span_that_was_exported_twice_counts_once() {
    let attributes =
        [("gen_ai.operation.name", "chat"), ("gen_ai.prompt", TEXT), ("gen_ai.completion", REPLY)];
    let typed = attributes.map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}));
    let otlp =
        |id| json!({"resourceSpans": [{"scopeSpans": [{"spans": [{"spanId": id, "attributes": typed}]}]}]});
    let console = span(attributes.into_iter().collect(), json!([]));
    let verdicts = batch(&[otlp("i3rs69LLuHk="), otlp("8b7aecebd2cbb879"), console]).verdicts(BATCH);
    assert!(verdicts.keys().eq(["8b7aecebd2cbb879#0"]));
}

#[test]
fn what_a_tracer_did_not_keep_is_not_guessed() {
    let silent = batch(&[span(json!({"gen_ai.operation.name": "chat"}), json!([]))]);
    assert_eq!(outcomes(&silent, BATCH), "missing 1");
    silent.run(&["eval", "batch.jsonl"]).says(&["does not capture messages"]);
    let cut = format!(r#"[{{"role": "system", "content": "An example: {TEXT}"}}, {{"role": "us"#);
    for input in [
        json!(cut),
        json!([{"role": "user", "content": "redacted-by-litellm"}]),
        json!({"args": [TEXT]}),
        json!(null),
    ] {
        assert_eq!(statuses(&batch(&[generation(input, json!(REPLY))]), BATCH), ["unknown"]);
    }
}

#[test]
fn langfuse_is_read_as_a_page_and_as_a_table() {
    let observation =
        generation(json!([{"role": "user", "content": TEXT}]), serde_json::from_str(REPLY).unwrap());
    let page = batch(&[json!({"data": [observation], "meta": {}})]);
    assert_eq!(statuses(&page, BATCH), ["accepted"]);
    assert_eq!(imported(&page, BATCH, "request")[0]["at"], "2026-01-05T09:00:00Z");

    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["id", "traceId", "type", "startTime", "input", "output"]).unwrap();
    table
        .write_record(["g", "t", "GENERATION", "2026-01-05T09:00:00Z", TEXT, &json!(REPLY).to_string()])
        .unwrap();
    let project = Project::new().file("export.csv", table.into_inner().unwrap());
    assert_eq!(project.verdicts(&["export.csv"]), page.verdicts(BATCH));
}

#[test]
fn a_tool_that_is_only_offered_is_no_source_and_a_reply_may_be_blocks() {
    let offer = json!({"role": "tool", "content": {"type": "function", "function": {"name": "record"}}});
    let blocks = json!([{"type": "thinking", "thinking": "[]"}, {"type": "text", "text": REPLY}]);
    let observation = generation(json!([{"role": "user", "content": TEXT}, offer]), blocks);
    assert_eq!(statuses(&batch(&[observation]), BATCH), ["accepted"]);
}

#[test]
fn a_spend_log_has_its_messages_in_the_request() {
    let log = json!({
        "request_id": "r", "call_type": "acompletion", "startTime": "2026-01-05T09:00:00", "messages": "{}",
        "proxy_server_request": {"messages": [{"role": "user", "content": TEXT}]},
        "response": json!({"choices": [{"finish_reason": "stop", "message": {"content": REPLY}}]}).to_string(),
    });
    assert_eq!(statuses(&batch(&[log]), BATCH), ["accepted"]);
}
