//! What may touch a number and leave it as it is. A font or a converter can make anything else of a minus or a power.

use crate::chars::{is_currency, is_dash, is_superscript};

/// Letters and dashes are for `boundaries` and `signs` to judge.
fn is_plain(c: char) -> bool {
    let is_east_asian_mark = matches!(c, '\u{3000}'..='\u{303f}' | '\u{30fb}' | '\u{ff01}'..='\u{ff65}');
    let is_frame = matches!(c, '\u{2500}'..='\u{259f}');
    c.is_whitespace()
        || c.is_alphanumeric()
        || is_currency(c)
        || is_dash(c)
        || is_east_asian_mark
        || is_frame
        || "()[]\"'.,:;/|*+=×&@#~<>_·•…،؛।→⇒■□▪●○◦☐☑☒✓±∓".contains(c)
}

/// Given the text before an amount and its currency.
pub fn is_plain_before(text: &str) -> bool {
    // pdfminer writes this for a glyph that it cannot name.
    let is_unnamed =
        text.strip_suffix(')').is_some_and(|text| text.trim_end_matches(char::is_numeric).ends_with("(cid:"));
    !is_unnamed && text.chars().next_back().is_none_or(|c| is_plain(c) || "§№≈≃≅∙⋅∶`".contains(c))
}

/// Given the text after a figure. A command of LaTeX may multiply it.
pub fn is_plain_after(text: &str) -> bool {
    let is_command = text.trim_start_matches(' ').strip_prefix('\\').is_some_and(|name| {
        name.starts_with(|c: char| c.is_alphabetic() && !"nrt".contains(c) || c == ',')
            || name.starts_with("times")
    });
    let is_escape = |c: char| c == '\\' && !is_command;
    !is_command
        && text.chars().next().is_none_or(|c| {
            is_plain(c) || is_superscript(c) || is_escape(c) || "%‰٪°!?؟}†‡§¶®™∙⋅∶`".contains(c)
        })
}
