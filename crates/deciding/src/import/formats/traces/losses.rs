//! What a tracer does to a text that it does not keep whole: it masks it, or cuts it at a length.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::Json;
use crate::pattern::pattern;

/// What stands in place of a whole text, or of its end.
static LOST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) __REDACTED__ | redacted-by-litellm | litellm_truncated | \.\.\.truncated\ by\ litellm
        | (?i: [\[<(][^\[<(\n]{0,40}\btruncated\b[^\n]{0,60}[\]>)]\W*\z | (\.\.\.|…)\s*truncated\W*\z
             | \A\W*([\[<][^\[<\n]{0,40})?\b(redacted|masked|hidden|omitted|scrubbed|filtered|removed)\b([^\]>\n]{0,60}[\]>])?\W*\z )
        | \A\s*[*\#█xX]{3,}\s*\z",
    )
});

/// What stands in place of a name or a number, such as `<EMAIL_ADDRESS>`.
static MASK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i:[\[<](redacted|masked|scrubbed))|[\[<][A-Z]{3,}(_[A-Z0-9]+)*[\]>]|\*{4}|█")
});

/// It stands for an attribute that was cut.
const CUT: &str = "[truncated]";

pub fn is_lost(text: &str) -> bool {
    LOST.is_match(text)
}

pub fn has_masks(text: &str) -> bool {
    MASK.is_match(text)
}

/// How many bytes follow the last whole sentence of a text that has the length of a usual limit.
pub fn doubtful_end(text: &str) -> usize {
    let bare = text.trim_end_matches("...").trim_end_matches('…');
    let is_round = |length: usize| length > 0 && (length.is_multiple_of(250) || length.is_multiple_of(256));
    if ![text, bare].iter().any(|text| is_round(text.len()) || is_round(text.chars().count())) {
        return 0;
    }
    text.len() - text.rfind('\n').max(text.rfind(". ")).map_or(0, |at| at + 1)
}

/// A span's limit cuts all long attributes to one length, which shows where it has broken the JSON of one.
pub fn mark_cut_attributes(attributes: &mut Json) {
    let Json::Object(members) = attributes else { return };
    let length = |value: &Json| value.text().chars().count();
    let Some(longest) = members.iter().map(|(_, value)| length(value)).max() else { return };
    let at_limit = Vec::from_iter(members.iter_mut().map(|(_, it)| it).filter(|it| length(it) == longest));
    let is_json = |value: &Json| ["{\"", "[{"].iter().any(|start| value.text().starts_with(start));
    let is_broken = |value: &&mut Json| is_json(value) && Json::parse(value.text()).is_err();
    if at_limit.len() > 1 && at_limit.iter().any(is_broken) {
        at_limit.into_iter().filter(|value| !is_json(value)).for_each(|value| *value = CUT.into());
    }
}
