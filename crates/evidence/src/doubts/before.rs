//! What stands before an amount.

use super::touching::is_plain_before;
use super::{Doubt, SPACES};
use crate::chars::{MINUS, is_currency, is_digit, is_letter, rsplit_run};
use crate::{money, signs, vocabulary};

pub fn before_amount(left: &str, value: &str) -> Option<Doubt> {
    let (lead, currency) = money::rsplit(left);
    let near = lead.strip_suffix(SPACES).unwrap_or(lead);
    if ends_with_bound(near) {
        Some(Doubt::Bound)
    } else if ends_with_sign(near)
        || has_loose_minus(lead, !currency.is_empty() || is_money(value))
        || is_booked(near, currency, value)
    {
        Some(Doubt::Sign)
    } else if ends_with_scale(near, currency) || currency.is_empty() && names_a_thing(near, value) {
        Some(Doubt::Scale)
    } else if matches!(rsplit_run(near, is_letter).1, "HK" | "NZ" | "AU" | "SG" | "NT")
        && value.starts_with('$')
    {
        Some(Doubt::Unit)
    } else {
        (!is_plain_before(lead)).then_some(Doubt::Symbol)
    }
}

/// Whether `text` ends with a mark or a word that some write for a minus.
fn ends_with_sign(text: &str) -> bool {
    let word = rsplit_run(text.strip_suffix('.').unwrap_or(text), is_letter).1;
    // The long vowel of katakana looks like a dash, and a scan often has it for one.
    let is_katakana = |c| matches!(c, 'ァ'..='ヺ' | 'ぁ'..='ゖ');
    text.ends_with("(-)")
        || text.ends_with(['▼', '▽', '▲', '△'])
        || text.strip_suffix('ー').is_some_and(|before| !before.ends_with(is_katakana))
        || text.trim_end_matches('\t').strip_suffix(MINUS).is_some_and(|before| {
            before.trim_end().ends_with(|c| is_letter(c) || c == ':') && text.ends_with('\t')
        })
        || matches!(word, "neg" | "negativ" | "negativo" | "négatif")
}

/// Whether a mark for credit or debit leads an amount of money, as in `CR 500.00`.
fn is_booked(near: &str, currency: &str, value: &str) -> bool {
    (!currency.is_empty() || is_money(value))
        && matches!(rsplit_run(near.trim_end_matches('\t'), is_letter).1, "CR" | "DR")
}

fn is_money(value: &str) -> bool {
    value.starts_with(is_currency) || signs::has_cents(value)
}

/// As in "a 401k plan" and "her 4K screen".
fn names_a_thing(near: &str, value: &str) -> bool {
    let is_determined =
        ["a", "an", "my", "your", "his", "her", "their"].contains(&rsplit_run(near, is_letter).1);
    value
        .strip_suffix(['k', 'K'])
        .is_some_and(|digits| digits == "401" || is_determined && digits.chars().all(is_digit))
}

fn ends_with_bound(text: &str) -> bool {
    let text = text.strip_suffix('=').unwrap_or(text);
    let Some(before) = text.strip_suffix('>') else {
        return text.ends_with(['<', '≤', '≥', '⩽', '⩾', '≦', '≧']);
    };
    let in_tag = before
        .rsplit_once('<')
        .is_some_and(|(_, tag)| tag.starts_with(|c| is_letter(c) || c == '/') && !tag.contains('>'));
    // The end of a tag or an arrow, or the margin of a quoted letter.
    !in_tag && !before.is_empty() && !before.ends_with(['"', '\'', '/', '-', '=', '>', '\n'])
}

/// A dash that stands apart before money or where no pause would, or one before a currency that we do not know.
fn has_loose_minus(lead: &str, is_money: bool) -> bool {
    let ungapped = lead.strip_suffix(SPACES).unwrap_or(lead);
    if let Some(before) = ungapped.strip_suffix(['-', '–']).filter(|_| ungapped.len() < lead.len()) {
        let (earlier, currency) = money::rsplit(before);
        let opens_amount = !currency.is_empty() && !earlier.trim_end().ends_with(is_digit);
        let opens_cell =
            before.strip_suffix(SPACES).unwrap_or(before).strip_suffix([':', '=', '(', '\t', '|']);
        let follows_label = is_money
            && before.trim_end_matches(SPACES).ends_with(|c| is_letter(c) || c == ')')
            && before.ends_with(SPACES);
        return opens_amount || follows_label || opens_cell.is_some_and(|earlier| !earlier.is_empty());
    }
    let (before, word) = rsplit_run(ungapped.strip_suffix('.').unwrap_or(ungapped), is_letter);
    // At the start of a line the dash is a bullet.
    let is_signed =
        before.strip_suffix(['-', '–', MINUS]).is_some_and(|before| before.ends_with([' ', '\t', ':', '(']));
    is_signed && (1..=4).contains(&word.chars().count())
}

/// As in `Mio. EUR 5` and `€m 5`.
fn ends_with_scale(near: &str, currency: &str) -> bool {
    let (before, word) = rsplit_run(near.strip_suffix('.').unwrap_or(near), is_letter);
    let (earlier, own) = money::rsplit(before);
    let is_scale = (word.len() <= 4 && vocabulary::is_scale(word))
        || (before.ends_with(is_currency) && matches!(word, "k" | "K" | "m" | "M"));
    is_scale && !(currency.is_empty() && own.is_empty()) && !earlier.trim_end().ends_with(is_digit)
}
