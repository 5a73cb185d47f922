//! Which values `std.cautious` holds. In each text, `«…»` marks a value that must wait and `‹…›` one that must not.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::Project;

/// Quotes each value alone, and with its whole text.
#[track_caller]
fn assert_holds(hold: &str, texts: &[&str], flags: &[&str], project: Project) {
    let (marked, mut events, mut wanted) =
        (Regex::new("«(.*?)»|‹(.*?)›").unwrap(), Vec::<Value>::new(), Vec::new());
    for &text in texts {
        let plain = text.replace(['«', '»', '‹', '›'], "");
        events.push(json!({"type": "source", "id": text, "text": plain}));
        for found in marked.captures_iter(text) {
            let value = found.get(1).or(found.get(2)).unwrap().as_str();
            for quote in [value, &plain] {
                let id = format!("`{value}` in `{quote}` of `{text}`");
                events.push(json!({"type": "claim", "id": id, "source": text, "property": "p", "value": value, "quote": quote}));
                wanted.push((id, found.get(1).is_some()));
            }
        }
    }
    let project = project.file("log.jsonl", crate::support::lines(&events));
    let verdicts = project.verdicts(&[&["log.jsonl", "--rules", "std.cautious"], flags].concat());
    let is_right = |(id, is_held): &(String, bool)| match is_held {
        true => verdicts[id]["holds"].as_array().unwrap().contains(&json!(hold)),
        false => verdicts[id]["status"] == "accepted",
    };
    let misses: Vec<_> = wanted.iter().filter(|one| !is_right(one)).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[track_caller]
fn assert_held_as(hold: &str, texts: &[&str]) {
    assert_holds(hold, texts, &[], Project::new());
}

#[test]
fn a_denial_in_one_item_of_a_list_may_speak_of_the_others() {
    assert_held_as(
        "negated",
        &[
            "- Patient denies any of the following\n- «fever»\n- «nausea»",
            "- «Chest pain»\n- patient denied",
            "Denies:\n- «fever»\n- no «chills»\n- «nausea»",
            "- Denies:\n- «fever»\n- «nausea»",
            "- Negative for\n- «fever»\n- «nausea»",
            "* Denies\r\n* «fever»\r\n* «nausea»",
            "- ‹Ramipril›\n- Stopped:\n  - «Ibuprofen»",
            "- ‹Pneumonie›\n- Ausschluss «Myokardinfarkt»",
            "- Denies any of these\n  - «fever»\n  - «nausea»",
            "- No signs of acute\n  «bleeding»",
            "- «Chest pain»\n- denied",
            "- «fever»\n- «nausea»\nwere denied.",
        ],
    );
}

#[test]
fn a_denial_reaches_in_its_direction_to_the_end_of_its_clause() {
    assert_held_as(
        "negated",
        &[
            "A ‹rash› without «fever», «chills» or «nausea», but a ‹cough›.",
            "A ‹cough›, but «fever», «chills» and «nausea» were denied.",
            "«Pneumonia» was ruled out. ‹Asthma› is known.",
            "«Smoker»: no",
            "«Chest pain» at rest? No.",
            "Complications: none, findings: a ‹polyp›",
            "A non «tender» ‹mass›.",
            "She is «pain» free and ‹mobile›.",
            "No fever, ‹no cough›.",
            "Does not «deny pain».",
            "No fever\n\n‹Cough› for a week",
            "The «deposit» shall not apply.",
        ],
    );
}

#[test]
fn brackets_keep_a_cue_in_and_let_one_pass() {
    assert_held_as(
        "negated",
        &[
            "A cough (no «fever») and ‹nausea›.",
            "No fever (but warm) or «nausea».",
            "(No) «fever».",
            "«Pneumonia» (since ruled out).",
            "Denies 1) «fever» 2) «nausea».",
        ],
    );
}

#[test]
fn a_cue_is_read_through_typography() {
    assert_held_as(
        "negated",
        &[
            "She de-\nnies «fever».",
            "On day 3 no «fever».",
            "Takes B12 without «nausea».",
            "He doesn&#39;t «smoke».",
            "He doesn’t «smoke».",
            "She **de\u{ad}nies** «fever».",
            "ＮＯ «fever».",
            "«Sepsis» ruled-out.",
            "«Sepsis» was RULED\n   OUT.",
            "A notable ‹fever›.",
        ],
    );
}

#[test]
fn a_false_cue_speaks_only_of_its_own_words() {
    assert_held_as(
        "negated",
        &[
            "Gram-negative ‹sepsis›.",
            "Invoice No. ‹4711› for a ‹desk›.",
            "Tos no «productiva» y ‹fiebre›.",
            "Sin embargo, ‹tos›.",
        ],
    );
    assert_held_as("hedged", &["‹Fever› since 3 May, and a ‹rash›.", "It may be «flu».", "‹Fever›? Yes."]);
}

#[test]
fn each_language_has_its_denials() {
    assert_held_as(
        "negated",
        &[
            "‹Tos› sin «fiebre» ni «disnea», pero con ‹cefalea›.",
            "«Hemocultivos» negativos.",
            "‹Husten›, kein «Fieber», aber ‹Atemnot›.",
            "«Fieber» besteht nicht.",
            "«Allergien»: keine",
            "‹Toux›, pas de «fièvre» mais une ‹dyspnée›.",
            "Absence d’«allergie».",
            "La «fièvre» n'est pas retrouvée.",
        ],
    );
}

#[test]
fn each_language_has_its_hedges_with_or_without_accents() {
    assert_held_as(
        "hedged",
        &[
            "A ‹cough›; call if «fever» develops.",
            "«Atelectasis» versus «pneumonia».",
            "Podría ser «neumonía».",
            "Podria ser «neumonía».",
            "Sí refiere ‹dolor›.",
            "V.a. «Pneumonie».",
            "Eine «Pneumonie» ist moeglich.",
            "Suspicion d'«embolie».",
        ],
    );
}

#[test]
fn each_language_speaks_of_somebody_else() {
    assert_held_as(
        "someone_else",
        &[
            "Her mother had «cancer».",
            "«Cancer» in her mother.",
            "Her mother says that she had a ‹seizure›.",
            "Madre con «diabetes».",
            "«Brustkrebs» bei der Mutter.",
            "Son père a eu un «infarctus».",
        ],
    );
}

#[test]
fn no_word_of_one_language_is_a_cue_in_the_plain_text_of_another() {
    assert_held_as(
        "",
        &[
            "Two falls and a TIA with ‹weakness›, at the ampulla of Vater with ‹pain› in the SI joint and a mere ‹bruise›.",
            "Las lesiones son ‹benignas›.",
            "Son ‹diabète› est stable, PAS 120 et ‹toux›.",
            "The Parent Company pays ‹rent›.",
        ],
    );
}

#[test]
fn a_row_of_cue_reaches_all_of_its_sentence_in_any_script() {
    let project = Project::new()
        .file("cue.csv", "word,effect\nnix,negated\n否认,negated\n없,negated\nnot only,negated\n");
    let texts = [
        "«Fever», but nix «cough»; «rash». ‹Pain› too.",
        "患者否认«胸痛»。有‹咳嗽›。",
        "«발열» 없음",
        "She has not only «fever».",
        "A phoenix with ‹fever›.",
    ];
    assert_holds("negated", &texts, &["--facts", "cue.csv"], project);
}

#[test]
fn a_value_is_found_in_any_spelling_and_at_each_of_its_places() {
    let status = |text: &str, value: &str| {
        let claim = json!({"type": "claim", "id": "c", "source": "s", "property": "p", "value": value, "quote": text});
        let project = Project::with_log(&[json!({"type": "source", "id": "s", "text": text}), claim]);
        project.verdicts(&["log.jsonl", "--rules", "std.cautious"])["c"]["status"].clone()
    };
    assert_eq!(status("The rent is 1,200 euros, with no deposit.", "1200"), "accepted");
    assert_eq!(status("The rent is not 1,200 euros.", "1200"), "unknown");
    assert_eq!(status("Asked about allergies, she has no allergies.", "allergies"), "unknown");
    assert_eq!(status(&format!("no {}fever", "and so on ".repeat(300)), "fever"), "accepted");
}
