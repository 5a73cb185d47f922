//! Recognizes unit symbols, whose case is part of their meaning. It converts nothing.

use super::chars::{is_letter, rsplit_run};
use super::{money, vocabulary};

const LONGEST_SYMBOL: usize = 8;
/// How many symbols a compound unit such as `mg/kg/h` may have.
const MOST_PARTS: usize = 4;

/// Whether `word` is a unit symbol, in exactly this case.
pub fn is_symbol(word: &str) -> bool {
    let takes_prefix = |base: &str| {
        matches!(base, "m" | "g" | "s" | "l" | "L" | "t" | "A" | "K" | "N" | "J" | "W" | "V" | "C" | "F")
            || matches!(base, "S" | "T" | "H" | "M" | "U" | "B" | "b" | "Ω" | "Hz" | "Pa" | "Wh" | "Ah")
            || matches!(base, "VA" | "eV" | "Sv" | "Gy" | "Bq" | "Ci" | "Da" | "IU" | "Eq" | "Nm" | "Wp")
            || matches!(base, "mol" | "cal" | "bar" | "Osm" | "ohm" | "Ohm" | "bit" | "bps" | "Bps" | "iB")
            || matches!(base, "bp" | "rad" | "rem" | "var" | "pc" | "Wb" | "lm" | "lx" | "cd" | "Torr")
            || matches!(base, "Вт" | "В" | "А" | "Гц" | "Па" | "Дж" | "Ом" | "г" | "л" | "м")
    };
    let prefixes = ['p', 'n', 'μ', 'u', 'm', 'c', 'd', 'h', 'k', 'K', 'M', 'G', 'T', 'P', 'м', 'к', 'М', 'Г'];
    let common_word = matches!(word, "pm" | "Pm" | "PM" | "um" | "us" | "uS");
    let prefixed = word.strip_prefix(prefixes).is_some_and(takes_prefix);
    !common_word && (takes_prefix(word) || prefixed || matches!(word, "h" | "mcg" | "mmHg" | "dBm"))
}

/// Whether `word`, written right after digits, leaves their value alone: `mg` does, `m` and `k` may not.
pub fn may_touch_number(word: &str) -> bool {
    let may_scale = matches!(word, "m" | "M" | "K" | "b" | "B" | "T" | "t" | "MM");
    // As in `1990s`, `Section 5A` and `Form 10F`.
    let may_name = word == "s" || matches!(word, "A" | "C" | "F" | "H" | "J" | "N" | "S");
    let other_unit = matches!(word, "am" | "pm" | "AM" | "PM" | "min" | "sec" | "hr" | "hrs" | "yr" | "yrs")
        || matches!(word, "lb" | "lbs" | "oz" | "ft" | "mi" | "mph" | "rpm" | "bpm" | "ppm" | "cc" | "um")
        || matches!(word, "yo" | "y" | "years" | "mo" | "months" | "wk" | "wks" | "weeks" | "days" | "hours")
        || matches!(
            word,
            "mins" | "kgs" | "tabs" | "units" | "MG" | "MCG" | "KG" | "KGS" | "LBS" | "CBM" | "PCS" | "pcs"
        );
    !may_scale && !may_name && (is_symbol(word) || other_unit || money::is_code(word))
}

/// Whether the letters at these offsets of two normalized texts lie in a unit symbol after a number.
pub fn differ_in_case(source: &str, in_source: usize, quote: &str, in_quote: usize) -> bool {
    let symbol_in_quote = || short_word(quote, in_quote).is_some_and(|(_, word)| is_symbol(word));
    short_word(source, in_source)
        .is_some_and(|(before, word)| (is_symbol(word) || symbol_in_quote()) && ends_with_number(before))
}

/// What precedes the word around `at`, and that word, if it is short enough for a symbol.
fn short_word(text: &str, at: usize) -> Option<(&str, &str)> {
    let length = |letters: &mut dyn Iterator<Item = char>| -> usize {
        letters.take(LONGEST_SYMBOL).take_while(|&c| is_letter(c)).map(char::len_utf8).sum()
    };
    let (start, end) = (at - length(&mut text[..at].chars().rev()), at + length(&mut text[at..].chars()));
    (end - start < LONGEST_SYMBOL).then(|| (&text[..start], &text[start..end]))
}

/// Whether a number comes last, or is followed only by the first parts of a compound unit.
fn ends_with_number(mut text: &str) -> bool {
    for _ in 0..MOST_PARTS {
        let compound = text.ends_with(['/', '·']);
        text = text.strip_suffix([' ', '-', '/', '·', ')']).unwrap_or(text);
        let (before, word) = rsplit_run(text, is_letter);
        if text.ends_with(char::is_numeric) || vocabulary::is_known(word) {
            return true;
        }
        if !compound {
            break;
        }
        text = before;
    }
    false
}
