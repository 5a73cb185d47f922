//! Raised and lowered glyphs: how they are spelt, and which of them a quote may leave out.

use unicode_normalization::UnicodeNormalization;

/// Where a glyph stands against its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

const LEVEL: &str = "0123456789+-−–=()abcdefghijklmnoprstuvwxyz";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉";

/// `run` in Unicode's raised or lowered forms, so that `10⁶` and `5ᵐ` read as no other number.
///
/// Words and bare signs stay level, since `3rd`, `Cmax` and `CD4+` mean the same that way.
pub fn spell(run: &str, script: Script) -> String {
    let forms = match script {
        Script::Raised if run.contains(char::is_alphanumeric) && !has_word(run) => RAISED,
        Script::Lowered => LOWERED,
        _ => "",
    };
    let form = |c| LEVEL.chars().zip(forms.chars()).find(|&(level, _)| level == c).map_or(c, |pair| pair.1);
    run.chars().map(form).collect()
}

fn has_word(run: &str) -> bool {
    run.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().nth(1).is_some())
}

/// The script that a character has by itself.
pub fn of_char(c: char) -> Script {
    match c {
        '¹' | '²' | '³' | '⁰' | '⁴'..='⁾' => Script::Raised,
        '₀'..='₉' => Script::Lowered,
        _ => Script::Level,
    }
}

/// The characters of `text` as they would stand on the line, with one kind of dash.
pub fn level(text: &str) -> impl Iterator<Item = char> {
    text.nfkc().map(|c| if matches!(c, '−' | '‐'..='—') { '-' } else { c })
}

/// Signs that call a footnote, and stand high without being raised.
pub fn is_note_sign(c: char) -> bool {
    matches!(c, '*' | '∗' | '†' | '‡' | '§' | '¶' | '#' | '‖' | '®' | '™')
}

/// Whether a raised `run` after the text `before` only calls a note. A power or a word says something.
pub fn is_note_mark(before: &str, run: &str) -> bool {
    let run: String = level(run.trim()).collect();
    let is_bracketed = run.starts_with(['(', '[']) && run.ends_with([')', ']']);
    let mut calls =
        run.split(|c: char| ",;-()[]^ ".contains(c) || is_note_sign(c)).filter(|call| !call.is_empty());
    let is_call = |call: &str| match call.chars().all(|c| c.is_ascii_digit()) {
        true => call.len() <= 3,
        false => call.chars().count() == 1 && call.starts_with(char::is_alphabetic) || call == "TM",
    };
    let is_numeral = run.chars().all(|c| "ivx".contains(c)) && !before.ends_with(char::is_numeric);
    if run.starts_with('-') || run.ends_with('-') || !(is_numeral || calls.all(is_call)) {
        return false;
    }
    let before = before.trim_end_matches([' ', ')']);
    let word = before.chars().rev().take_while(|c| c.is_alphabetic()).count();
    let may_be_power = run.starts_with(|c: char| c.is_ascii_digit() || "nxkt".contains(c));
    let is_base = before.ends_with(char::is_numeric) || ((1..=2).contains(&word) && run.len() == 1);
    is_bracketed || !(may_be_power && is_base)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_or_a_word_is_no_mark() {
        for (before, run) in
            [("shown.", "¹²,¹⁴"), ("rate", "ᵇ"), ("0.001", "ᵃ"), ("1,200", "⁽¹⁾"), ("5", "*")]
        {
            assert!(is_note_mark(before, run), "{before}{run}");
        }
        for (before, run) in
            [("10", "⁶"), ("kg/m", "²"), ("mol", "⁻¹"), ("2", "ⁿ"), ("is ", "not"), ("CD4", "+")]
        {
            assert!(!is_note_mark(before, run), "{before}{run}");
        }
    }
}
