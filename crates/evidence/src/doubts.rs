//! Looks at what is joined to a value in its source, for anything that may change it and that we cannot read.

use std::ops::Range;

use strum::IntoStaticStr;

use super::chars::{
    MINUS, NO_BREAK_SPACE, is_currency, is_dash, is_digit, is_letter, is_letter_or_number, rsplit_run,
    split_run, strip_any,
};
use super::signs::{self, Trailing};
use super::{money, number, scales, units, vocabulary};

/// Why a value that stands in a passage may not be what the passage says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Doubt {
    /// `500.00 CR`, `HER2-`.
    Sign,
    /// `5 mia. kr.`
    Scale,
    /// `<50`.
    Bound,
    /// The `5 mg` of `5 mg/kg`.
    Unit,
    /// `1.200 €`, or a row of figures that one space parts.
    Separator,
    /// `03/04/55`.
    Century,
    /// Any other symbol that touches a number.
    Symbol,
}

const SPACES: [char; 2] = [' ', NO_BREAK_SPACE];

/// False where an original text surely has nothing of the kind at `place`, which spares tidying it.
pub fn are_possible(text: &str, place: &Range<usize>) -> bool {
    let ends_plainly = text[place.end..]
        .trim_start_matches(' ')
        .starts_with(|c: char| c.is_ascii_alphanumeric() || ".,\n".contains(c));
    text[place.clone()].contains(char::is_numeric) || !(ends_plainly || place.end == text.len())
}

/// The doubt about the value at `place` in tidied text.
pub fn about(text: &str, place: &Range<usize>) -> Option<Doubt> {
    let (left, value, right) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let starts_amount = number::starts_amount(value.strip_prefix(is_dash).unwrap_or(value));
    (has_status(value, right).then_some(Doubt::Sign))
        .or_else(|| starts_amount.then(|| before_amount(left))?)
        .or_else(|| after_amount(&text[..place.end], value, right))
        .or_else(|| is_run_together(left, value, right).then_some(Doubt::Separator))
}

/// Whether the figure at `place` is money such as `1.200 €`, whose point more likely groups thousands.
pub fn may_group_with_point(text: &str, place: &Range<usize>) -> bool {
    let (head, rest) = split_run(&text[place.clone()], |c| !is_digit(c));
    let (figure, tail) = split_run(rest, |c| is_digit(c) || c == '.' || c == ',');
    let start = place.start + head.len();
    let currencies = [money::rsplit(&text[..start]).1, money::split_after(&text[start + figure.len()..]).0];
    let groups = |(whole, group): (&str, &str)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && group.len() == 3 && !figure.contains(',')
    };
    figure.split_once('.').is_some_and(groups)
        && money::split_after(tail).1.is_empty()
        && currencies.into_iter().any(money::groups_with_points)
}

/// `HER2-`, `ER+` and `node-negative` each say more than the name.
fn has_status(value: &str, right: &str) -> bool {
    let name = rsplit_run(value, is_letter_or_number).1;
    let marked = name.chars().filter(|&c| c.is_uppercase() || is_digit(c)).count();
    let is_marker = name.starts_with(is_letter) && name.len() <= 8 && (marked > 1 || name == "Rh");
    let apart = right.strip_prefix(SPACES).unwrap_or(right);
    if strip_any(apart, &["(-)", "(−)", "(–)", "-ve"]).is_some_and(|rest| !rest.starts_with(is_letter)) {
        return name.starts_with(is_letter);
    }
    let Some(after) = right.strip_prefix(['+', '-', '–', '⁻', '⁺', MINUS]) else { return false };
    let (gap, next) = split_run(after, char::is_whitespace);
    let word = split_run(next, is_letter).0;
    let negates = word == "neg"
        || word.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("negativ") || start == "négati");
    let joins = match gap {
        "" => next.starts_with(|c| is_letter_or_number(c) || is_dash(c)),
        _ if right.starts_with('+') => false,
        "\n" => next.starts_with(char::is_lowercase),
        // German leaves the rest of a compound to the next one: `EU- und US-Recht`.
        _ => matches!(word, "und" | "oder" | "bzw" | "sowie"),
    };
    (negates && name.starts_with(is_letter)) || (is_marker && !joins)
}

fn before_amount(left: &str) -> Option<Doubt> {
    let (lead, currency) = money::rsplit(left);
    let near = lead.strip_suffix(SPACES).unwrap_or(lead);
    if ends_with_bound(near) {
        Some(Doubt::Bound)
    } else if near.ends_with("(-)") || near.ends_with(['▼', '▽', '▲', '△']) || has_loose_minus(lead) {
        Some(Doubt::Sign)
    } else if ends_with_scale(near, currency) {
        Some(Doubt::Scale)
    } else if has_broken_point(left) {
        Some(Doubt::Separator)
    } else {
        lead.ends_with(is_unread).then_some(Doubt::Symbol)
    }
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

/// A dash that stands apart where no pause would, or one before a currency that we do not know.
fn has_loose_minus(lead: &str) -> bool {
    let ungapped = lead.strip_suffix(SPACES).unwrap_or(lead);
    if let Some(before) = ungapped.strip_suffix(['-', '–']).filter(|_| ungapped.len() < lead.len()) {
        let (earlier, currency) = money::rsplit(before);
        let opens_amount = !currency.is_empty() && !earlier.trim_end().ends_with(is_digit);
        let opens_cell =
            before.strip_suffix(SPACES).unwrap_or(before).strip_suffix([':', '=', '(', '\t', '|']);
        return opens_amount || opens_cell.is_some_and(|earlier| !earlier.is_empty());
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

/// A scan has `O.5` or `0. 5` for `0.5`.
fn has_broken_point(left: &str) -> bool {
    let zero = ["O.", "o.", "0. "].iter().find_map(|zero| left.strip_suffix(zero));
    zero.is_some_and(|before| before.is_empty() || before.ends_with(char::is_whitespace))
}

/// `up_to` is the text up to the end of `value`.
fn after_amount(up_to: &str, value: &str, right: &str) -> Option<Doubt> {
    let (stem, unit) = rsplit_run(value, |c| is_letter(c) || is_currency(c) || c == '%');
    let stem = stem.strip_suffix(SPACES).unwrap_or(stem);
    let (before, figure) =
        rsplit_run(&up_to[..up_to.len() - value.len() + stem.len()], |c| is_digit(c) || ".,'".contains(c));
    if !stem.ends_with(is_digit) {
        return None;
    }
    let (currency, beyond) =
        if unit.is_empty() { money::split_after(right) } else { (money::split(unit).0, right) };
    let is_money = !currency.is_empty() || !money::rsplit(before).1.is_empty();
    let is_bare = unit.is_empty() || !currency.is_empty() || unit == "%";
    let trailing = beyond
        .strip_prefix(['-', '–', MINUS])
        .filter(|_| is_bare)
        .map(|after| signs::trailing(figure, after));
    if trailing.is_some_and(|dash| dash != Trailing::Link)
        || is_booked(figure, is_money, beyond)
        || is_below_zero(right)
    {
        Some(Doubt::Sign)
    } else if unit.is_empty() && scales::may_follow(right, is_money) {
        Some(Doubt::Scale)
    } else if (units::is_symbol(unit) || units::may_touch_number(unit)) && starts_divisor(right) {
        Some(Doubt::Unit)
    } else if unit.is_empty() && starts_second_half(right) {
        Some(Doubt::Separator)
    } else {
        (unit.is_empty() && right.starts_with(is_unread)).then_some(Doubt::Symbol)
    }
}

/// Whether a mark for credit or debit follows. Which of the two is negative depends on whose books they are.
fn is_booked(figure: &str, is_money: bool, after: &str) -> bool {
    let Some(after) = after.strip_prefix([' ', NO_BREAK_SPACE, '\t']) else { return false };
    let (word, rest) = split_run(after.strip_prefix('(').unwrap_or(after), |c| is_letter(c) || c == '-');
    let is_amount =
        is_money || figure.len() > "9.99".len() && (signs::has_cents(figure) || figure.contains(','));
    let is_title = rest.strip_prefix(". ").is_some_and(|name| name.starts_with(char::is_uppercase));
    let in_german = signs::has_cents(figure) && figure[..figure.len() - 2].ends_with(',');
    match word {
        "CR" | "DR" | "Cr" | "cr" | "dr" | "DB" => is_amount,
        "Dr" => is_amount && !is_title,
        "S" | "H" | "-" => in_german && (rest.is_empty() || rest.starts_with('\n')),
        _ => false,
    }
}

fn is_below_zero(right: &str) -> bool {
    let phrase = split_run(right, |c| is_letter(c) || " °".contains(c)).0;
    let endings =
        ["below zero", "unter null", "unter Null", "sous zéro", "bajo cero", "sotto zero", "ниже нуля"];
    phrase.len() >= "bajo cero".len() && endings.iter().any(|ending| phrase.contains(ending))
}

/// `/kg`, `/5 mL` and ` per m²` make another quantity of a dose. A time only says how often.
fn starts_divisor(right: &str) -> bool {
    let Some(divisor) = strip_any(right, &["/", " / ", " per "]) else { return false };
    let unit = split_run(divisor.trim_start_matches(|c| is_digit(c) || c == '.' || c == ' '), is_letter).0;
    let is_time = matches!(unit, "h" | "s" | "H");
    // `5 mg/10 mg` is two strengths.
    let is_strength = divisor.starts_with(is_digit) && unit.ends_with('g');
    (units::is_symbol(unit) || matches!(unit, "lb" | "KG" | "DL")) && !is_time && !is_strength
}

/// As in `12€50` and `1h30`.
fn starts_second_half(right: &str) -> bool {
    right
        .strip_prefix(|c| is_currency(c) || c == 'h')
        .is_some_and(|rest| split_run(rest, is_digit).0.len() == 2)
}

/// Whether digits that spaces group stand in a row of figures, where those spaces may part cells as well.
fn is_run_together(left: &str, value: &str, right: &str) -> bool {
    let is_grouped = value.contains(' ')
        && !value.contains(" 0")
        && value.split(' ').all(|group| group.starts_with(is_digit) && !group.contains('/'));
    let beside = left.strip_suffix(' ').is_some_and(|left| left.ends_with(is_digit))
        || right.strip_prefix(' ').is_some_and(|right| right.starts_with(is_digit));
    is_grouped && beside && number::read("", value).is_some_and(|(_, number)| number.rest.is_empty())
}

/// A symbol that is not known to leave a number alone. A PDF's odd font often gives one for a minus.
fn is_unread(c: char) -> bool {
    match c {
        '≈' | '∼' | '≃' | '≅' | '∗' | '∙' | '⋅' | '∶' | '∓' | '→' | '⇒' | '■' | '□' | '▪' | '●' | '○'
        | '◦' | '☐' | '✓' => false,
        // Frames of tables, numbers in circles, and the dash that `signs` has read.
        '\u{2500}'..='\u{259f}' | '\u{2460}'..='\u{24ff}' | MINUS => false,
        '¬' | '¯' | '˗' | '⁻' | '₋' | '\u{2190}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}' | '\u{fffd}' => {
            true
        }
        _ => c.is_control() && !c.is_whitespace(),
    }
}
