//! A suggested mapping says what it leaves out.

use super::{TEXT, batch, request, result, statuses};
use crate::support::Run;

/// What `eval` says, and the statuses under the mapping that it suggests.
fn suggested(messages: &[String], reply: &str) -> (Run, Vec<String>) {
    let call =
        |(id, message): (&str, &String)| [request(id, "m", message.as_str()), result(id, "m", reply, "stop")];
    let project = batch(&["a", "b"].into_iter().zip(messages).flat_map(call).collect::<Vec<_>>());
    let run = project.run(&["eval", "batch.jsonl"]).exits(0);
    project.write("map.toml", run.stderr.split('`').find(|part| part.starts_with("reply = ")).unwrap());
    (run, statuses(&project, &["batch.jsonl", "--map", "map.toml"]))
}

#[test]
fn it_cuts_off_instructions_where_it_can_tell_them() {
    for (prompt, count) in [
        ("Give the city, such as Oslo, of the <letter>.\n<letter>DOC</letter>", 1),
        ("Give the city, such as Oslo.\n\nDocument: DOC", 1),
        ("Give the city, such as Oslo.\nHere it comes.\n\nDOC", 2),
        ("DOC\n\nGive the city, such as Oslo.", 2),
    ] {
        let messages = [TEXT, "Bo left Bern"].map(|text| prompt.replace("DOC", text));
        let (run, found) = suggested(&messages[..count], r#"{"city": "Bern", "other": "Oslo"}"#);
        assert_eq!(found, ["accepted", "refused quote_not_found"].repeat(count), "{prompt}");
        run.says(&["check that its `[source]`"]);
    }
    suggested(&[TEXT.into()], r#"{"city": "Bern"}"#).0.says(&["would be accepted too", "[source]"]);
}

#[test]
fn it_names_the_values_that_it_leaves_unjudged() {
    let reply = r#"{"found": [{"field": "city", "answer": "Bern", "evidence": "in Bern", "since": 1999}]}"#;
    suggested(&[TEXT.into()], reply).0.says(&["it leaves `found.since` unjudged"]);
    let (run, found) =
        suggested(&[TEXT.into()], r#"{"name": "Ada", "homes": [{"city": "Bern", "rent": 900}]}"#);
    assert!(found.len() == 3 && !run.stderr.contains("unjudged"), "{}", run.stderr);
}
