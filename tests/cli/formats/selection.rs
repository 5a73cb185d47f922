//! `[rows]` over records that were not made for us.

use serde_json::{Value, json};

use super::{REPLY, TEXT, batch, imported, outcomes, statuses};
use crate::support::Project;

const MAPPED: &[&str] = &["batch.jsonl", "--map", "map.toml"];

fn mapped(records: &[Value], rows: &str) -> Project {
    batch(records).file("map.toml", format!("[rows]\n{rows}"))
}

#[test]
fn a_filter_leaves_other_records_aside() {
    let records = [
        json!({"kind": "llm", "n": 2, "doc": TEXT, "out": REPLY}),
        json!({"kind": "$tool", "meta": r#"{"by": "a tool"}"#}),
    ];
    for test in ["$.kind == 'llm'", "@.kind != '$tool'", "$.n > 1 && $.out", "$.meta.by != 'a tool'"] {
        let project =
            mapped(&records, &format!("where = \"{test}\"\nreply = '$.out'\nsource_text = '$.doc'"));
        assert_eq!(outcomes(&project, MAPPED), "succeeded 1", "{test}");
        project.run(&[&["eval"], MAPPED].concat()).says(&["left aside 1 record "]);
    }
    mapped(&records, "where = 'kind is llm'")
        .run(&[&["eval"], MAPPED].concat())
        .exits(2)
        .says(&["map.toml:2"]);
}

#[test]
fn each_call_of_a_record_stands_alone_and_shares_its_source() {
    let steps = json!([{"out": REPLY}, {"tool": "search"}, {"error": "timed out"}]);
    let keys = "each = '$.steps[*]'\nwhere = '!$.tool'\nreply = '$.out'\nsource_text = '$.doc'";
    for steps in [steps.clone(), steps.to_string().into()] {
        let project = mapped(&[json!({"id": "cv", "doc": TEXT, "model": "m", "steps": steps})], keys);
        assert_eq!(outcomes(&project, MAPPED), "failed 1, succeeded 1");
        let verdict = &project.verdicts(MAPPED)["cv/0#0"];
        assert_eq!([&verdict["status"], &verdict["source"]], ["accepted", "cv"]);
        assert!(
            imported(&project, MAPPED, "request")
                .iter()
                .all(|it| it["model"] == "m" && it["retry_of"].is_null())
        );
    }
}

#[test]
fn a_path_goes_on_into_a_string_and_keeps_what_it_ends_at() {
    let body = json!({"choices": [{"text": REPLY}]}).to_string();
    let record = json!({"log": json!({"body": body, "doc": TEXT}).to_string()});
    let project = mapped(&[record], "reply = '$.log.body.choices[0].text'\nsource_text = '$.log.doc'");
    assert_eq!(statuses(&project, MAPPED), ["accepted"]);
    assert_eq!(imported(&project, MAPPED, "receipt")[0]["reply"], REPLY);
}

#[test]
fn a_time_may_be_an_epoch_or_in_the_mappings_zone() {
    let project =
        |at: &Value, zone| mapped(&[json!({"reply": "[]", "at": at})], &format!("reply = '$.reply'\n{zone}"));
    for (at, zone) in [
        (json!(1_783_242_000), ""),
        (json!(1_783_242_000.0), ""),
        (json!("1783242000000"), ""),
        (json!(1_783_242_000_000_000_000_u64), ""),
        (json!("2026-07-05 11:00:00"), "zone = 'Europe/Zurich'"),
        (json!("2026-07-05T04:00"), "zone = '-05:00'"),
        (json!("2026-07-05T09:00:00Z"), "zone = 'Asia/Tokyo'"),
    ] {
        assert_eq!(imported(&project(&at, zone), MAPPED, "receipt")[0]["at"], "2026-07-05T09:00:00Z", "{at}");
    }
    for zone in ["", "zone = 'Bern'"] {
        project(&json!("2026-07-05 11:00:00"), zone)
            .run(&[&["eval"], MAPPED].concat())
            .exits(2)
            .says(&["`zone`"]);
    }
}
