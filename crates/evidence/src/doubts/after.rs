//! What stands after an amount.

use super::touching::is_plain_after;
use super::{Doubt, SPACES};
use crate::chars::{
    MINUS, NO_BREAK_SPACE, is_currency, is_dash, is_digit, is_letter, rsplit_run, split_run, strip_any,
};
use crate::signs::{self, Trailing};
use crate::{money, scales, units};

/// `up_to` is the text up to the end of `value`.
pub fn after_amount(up_to: &str, value: &str, right: &str) -> Option<Doubt> {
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
    } else if unit.is_empty() && (scales::may_follow(right, is_money) || starts_power(right)) {
        Some(Doubt::Scale)
    } else if (units::is_symbol(unit) || units::may_touch_number(unit)) && starts_divisor(right) {
        Some(Doubt::Unit)
    } else {
        (unit.is_empty() && !is_plain_after(right)).then_some(Doubt::Symbol)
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
        "S" | "H" | "C" | "D" | "-" => in_german && (rest.is_empty() || rest.starts_with('\n')),
        _ => false,
    }
}

fn is_below_zero(right: &str) -> bool {
    let phrase = split_run(right, |c| is_letter(c) || " °".contains(c)).0;
    let endings =
        ["below zero", "unter null", "unter Null", "sous zéro", "bajo cero", "sotto zero", "ниже нуля"];
    phrase.len() >= "bajo cero".len() && endings.iter().any(|ending| phrase.contains(ending))
}

/// A power of ten as laboratories and scans print it: `x10E9`, `x 10(9)`, `x 109/L`.
fn starts_power(right: &str) -> bool {
    let times = right.trim_start_matches(SPACES).strip_prefix(['x', 'X', '×', '*']);
    let Some(power) = times.and_then(|ten| ten.trim_start_matches(SPACES).strip_prefix("10")) else {
        return false;
    };
    let (digits, unit) = split_run(power.trim_start_matches(SPACES), is_digit);
    power.strip_prefix(['E', 'e', '(', '*']).is_some_and(|rest| rest.starts_with(is_digit))
        || (!digits.is_empty() && unit.trim_start_matches(SPACES).starts_with('/'))
}

/// `/kg`, `/5 mL`, ` kg⁻¹` and ` per m²` make another quantity of a dose. A time only says how often.
fn starts_divisor(right: &str) -> bool {
    let (factor, power) = split_run(right.strip_prefix([' ', '.']).unwrap_or_default(), is_letter);
    let is_inverse = power.strip_prefix(is_dash).is_some_and(|power| power.starts_with(['1', '2']))
        || power.starts_with('⁻');
    let divisor = strip_any(right, &["/", " / ", " per ", "·"]).or(is_inverse.then_some(factor));
    let Some(divisor) = divisor else { return false };
    let unit = split_run(divisor.trim_start_matches(|c| is_digit(c) || c == '.' || c == ' '), is_letter).0;
    let is_time = matches!(unit, "h" | "s" | "H");
    // `5 mg/10 mg` is two strengths.
    let is_strength = divisor.starts_with(is_digit) && unit.ends_with('g');
    (units::is_symbol(unit) || matches!(unit, "lb" | "KG" | "DL")) && !is_time && !is_strength
}
