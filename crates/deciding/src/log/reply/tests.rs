use proptest::prelude::*;

use super::*;

const ITEM: &str = r#"{"property": "p", "value": "v", "quote": "a ``` <think> [{ b"}"#;

/// `c` for a claim, `-` for nothing found and `!` for a bad item, then the wrappings; or `malformed`.
fn sketch(template: &str, is_cut: bool) -> String {
    let reply = template.replace("ITEM", ITEM);
    let reading = Reading::of(&reply, is_cut);
    let stored = reading.store();
    assert_eq!(Reading::restore(&stored).unwrap().store(), stored);
    if reading.fault.is_some() {
        return "malformed".into();
    }
    let letters = reading.items.iter().map(|item| match item {
        Item::Claim(_) => "c".to_owned(),
        Item::Nothing => "-".to_owned(),
        Item::Bad(_) => "!".to_owned(),
    });
    letters.chain(reading.wrappings.names().map(|name| format!(" {name}"))).collect()
}

#[test]
fn wrappings_are_taken_off_and_named() {
    for (reply, wanted) in [
        ("[ITEM, ITEM]", "cc"),
        ("ITEM", "c"),
        (r#"{"note": 1, "claims": [ITEM]}"#, "c"),
        ("```json\n[ITEM]\n```", "c fence"),
        ("```json\n[]\n```", " fence"),
        ("See [1], [a link](x), {name} and [0, 5):\n```\n[null, ITEM]\n```\nDone [2].", "!c fence prose"),
        ("<think>[ITEM]? {\"a\": </think>[ITEM]", "c think"),
        ("Perhaps [ITEM], or {\"a\" or\n{not.</think>\n[ITEM, ITEM]", "cc think"),
        ("[ITEM]<think>or [ITEM]", "c prose think"),
        ("[1, \"two\"]", "!!"),
    ] {
        assert_eq!(sketch(reply, false), wanted, "{reply}");
    }
}

#[test]
fn nothing_is_picked_out_of_a_broken_or_double_answer() {
    for reply in [
        "",
        "Nothing found [1].",
        "<think>[ITEM]",
        "[ITEM] [ITEM]",
        "ITEM\nITEM",
        "[ITEM] or rather []",
        "[ITEM, {\"property\": \"p\"",
        "[ITEM,]",
        "[ITEM ITEM]",
        "{claims: [ITEM]}",
        "{'claims': []}",
        "[ITEM] and [{\"property\": oops}]",
        r#"{"claims": [ITEM], "claims": []}"#,
    ] {
        assert_eq!(sketch(reply, false), "malformed", "{reply}");
    }
}

#[test]
fn an_item_is_a_claim_nothing_or_bad() {
    for (members, wanted) in [
        (r#""property": "p", "value": false"#, "c"),
        (r#""property": "p", "value": 0, "score": NaN"#, "c"),
        (r#""property": "p", "value": null"#, "-"),
        (r#""property": "p", "value": " ""#, "-"),
        (r#""property": "p""#, "!"),
        (r#""value": "v""#, "!"),
        (r#""property": "p", "value": ["v"]"#, "!"),
        (r#""property": "p", "value": "v", "quote": ["q"]"#, "!"),
        (r#""property": "p", "value": "v", "value": "w""#, "!"),
    ] {
        assert_eq!(sketch(&format!("[{{{members}}}]"), false), wanted, "{members}");
    }
}

#[test]
fn a_cut_at_any_point_keeps_exactly_the_whole_items() {
    let item = r#"{"property": "p", "value": 12, "tags": ["a", {"b": "]"}], "quote": "q"}"#;
    for (open, close) in
        [("[", "]"), ("```json\n{\"seen\": [1], \"claims\": [", "], \"more\": [[1], [2]]}\n```")]
    {
        let reply = format!("{open}{item}, {item}{close}");
        for length in 0..=reply.len() {
            let reading = Reading::of(&reply[..length], true);
            assert_eq!(reading.items.len(), reply[..length].matches(item).count(), "{}", &reply[..length]);
            assert!(reading.items.iter().all(|item| matches!(item, Item::Claim(said) if said.quote == "q")));
        }
    }
    assert_eq!(sketch(r#"{"property": "p", "value": "v", "quote": "q", "subject": "bo"#, true), "");
}

#[test]
fn an_item_cannot_set_the_products_fields() {
    let reading =
        Reading::of(r#"{"property": "p", "value": 1.10, "_unwrapped": "x", "id": ["b", "a"]}"#, false);
    let [Item::Claim(said)] = &reading.items[..] else { panic!("{reading:?}") };
    assert_eq!(said.value, "1.10");
    assert_eq!(said.fields, [("id".into(), "b".into()), ("id".into(), "a".into())]);
}

#[test]
fn long_runs_of_one_token_are_read_to_the_end() {
    for token in
        ["[", "{", "[\"", "{\"", "[{", "{a:", "[1,", "<think>", "</think>", "```", "{\"a\":1}", "[\"[\\"]
    {
        for is_cut in [false, true] {
            assert!(!Reading::of(&token.repeat(100_000), is_cut).has_claims());
        }
    }
}

proptest! {
    #[test]
    fn no_reply_gives_more_claims_than_it_has_items(
        tokens in prop::collection::vec(
            prop::sample::select(&["[", "]", "{", "}", ",", ":", "\"", "\\", "é", "\n", "```", "<think>", "</think>", "NaN", ITEM][..]),
            0..14,
        ),
        is_cut: bool,
    ) {
        let reply = tokens.concat();
        let claims = Reading::of(&reply, is_cut).items.iter().filter(|item| matches!(item, Item::Claim(_))).count();
        prop_assert!(claims <= reply.matches(ITEM).count());
    }
}
