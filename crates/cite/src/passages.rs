//! Cuts a text into passages that can be read alone: paragraphs, and whole sentences of long ones.

use std::ops::Range;
use std::sync::LazyLock;

use deciding::pattern::pattern;
use evidence::{Span, sentence};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

/// A passage ends with the sentence that takes it past this many bytes.
const ENOUGH: usize = 700;
/// It ends here at the latest.
const MOST: usize = 2400;

static BLANK_LINES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\x{2029}"));

/// The passages' byte ranges, in order. Only white space lies between them.
pub fn cut(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for paragraph in paragraphs(text) {
        match blocks.last_mut() {
            Some(last) if leads_into(&text[last.clone()], &text[paragraph.clone()]) => {
                last.end = paragraph.end
            }
            _ => blocks.push(paragraph),
        }
    }
    blocks.into_iter().flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let end = rest.start + first_end(&text[rest.clone()]);
            let passage = trimmed(text, rest.start..end);
            rest = trimmed(text, end..rest.end);
            (!passage.is_empty()).then_some(passage)
        })
    })
}

fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let gaps = BLANK_LINES.find_iter(text);
    let ends = gaps.map(|gap| gap.end()).chain([text.len()]);
    ends.scan(0, |start, end| Some(trimmed(text, std::mem::replace(start, end)..end)))
        .filter(|paragraph| !paragraph.is_empty())
}

/// A heading stays with its text, and "The following are not covered:" with its list.
fn leads_into(block: &str, next: &str) -> bool {
    let is_finished =
        block.trim_end_matches(|c| "\"'’”»)]*_」』）".contains(c)).ends_with(|c| ".!?。！？।۔؟".contains(c));
    let is_item = ["- ", "* ", "• ", "("].iter().any(|bullet| next.starts_with(bullet));
    let goes_on = !is_finished || is_item || next.starts_with(char::is_lowercase);
    let is_new_section =
        next.starts_with('#') && !block.lines().last().is_some_and(|line| line.starts_with('#'));
    goes_on && !is_new_section && block.len() < ENOUGH
}

/// Where the first passage of a block ends: after a sentence, or failing that a line or a word.
fn first_end(block: &str) -> usize {
    if block.len() <= ENOUGH {
        return block.len();
    }
    let window = &block[..block.floor_char_boundary(MOST)];
    let enough = window.floor_char_boundary(ENOUGH);
    let here = Span { start: 0, end: 0, byte_start: enough as u32, byte_end: enough as u32 };
    let sentence_end = sentence(window, here).end;
    if sentence_end < window.trim_end().len() || window.len() == block.len() {
        return sentence_end;
    }
    let rest = &window[enough..];
    let word_end = || window.split_word_bound_indices().map(|(at, _)| at).find(|&at| at >= enough);
    let gap = rest.find(['\n', '\r']).or_else(|| rest.find(char::is_whitespace));
    gap.map(|at| enough + at).or_else(word_end).unwrap_or(window.len())
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[start..range.end].trim_end().len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        cut(text).map(|bytes| &text[bytes]).collect()
    }

    #[test]
    fn paragraphs_end_at_blank_lines_of_any_kind() {
        for gap in ["\n\n", "\r\n\r\n", "\r\r", "\n \t\n\n", "\u{2029}"] {
            assert_eq!(texts(&format!(" One.\r\nMore.{gap}Two.\n")), ["One.\r\nMore.", "Two."], "{gap:?}");
        }
    }

    #[test]
    fn headings_and_lists_stay_with_what_they_depend_on() {
        let section = "# Terms\n\n## Cover\n\nNot covered:\n\n- Floods.\n\n- Fire";
        assert_eq!(texts(&format!("{section}\n\n## Fees\n\nNone.")), [section, "## Fees\n\nNone."]);
    }

    #[test]
    fn a_long_paragraph_is_cut_between_sentences() {
        for sentence in ["Dr. Lee pays 2.5 percent of the amount. ", "乙方应当按时支付全部费用。"]
        {
            let text = sentence.repeat(200);
            assert!(texts(&text).len() > 5);
            assert!(
                texts(&text).iter().all(|passage| passage.replace(sentence.trim(), "").trim().is_empty())
            );
        }
    }

    proptest! {
        #[test]
        fn passages_are_bounded_and_leave_out_only_white_space(
            pieces in prop::collection::vec(("[aA1é字 .:。#\r\n-]{1,6}", 1..400usize), 0..8),
        ) {
            let text: String = pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect();
            let mut done = 0;
            for bytes in cut(&text) {
                prop_assert!(text[done..bytes.start].trim().is_empty() && bytes.len() <= MOST);
                done = bytes.end;
            }
            prop_assert!(text[done..].trim().is_empty());
        }
    }
}
