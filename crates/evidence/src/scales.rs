//! Reads the scale after digits, and tells where a word there may be a scale that no list has.

use super::chars::{NO_BREAK_SPACE, is_currency, is_digit, is_letter, is_letter_or_number, split_run};
use super::number::WrittenNumber;
use super::{money, number_words, signs, units};

/// Takes in the scale that follows `figure`: `2 million`, `$2m`, `40k`, `5 TEUR`.
pub fn after<'a>(before: &str, figure: &str, number: WrittenNumber<'a>) -> WrittenNumber<'a> {
    let spaced = number.rest.strip_prefix([' ', NO_BREAK_SPACE]);
    let text = spaced.unwrap_or(number.rest);
    let (letters, rest) = split_run(text, is_letter_or_number);
    if let Some((power, _)) = money::scaled(money::split_word(text).0) {
        return WrittenNumber { rest, ..number }.times_ten_to(power);
    }
    let currency = money::rsplit(before.trim_end()).1;
    let is_money =
        currency.ends_with(is_currency) || money::is_code(currency) || rest.starts_with(is_currency);
    let power = match letters {
        _ if spaced.is_some() && !is_money => None,
        "k" | "K" => Some(3),
        "L" if money::is_rupee(currency) => Some(5),
        "M" => Some(6),
        "m" | "mm" | "MM" if is_money => Some(6),
        "Cr" | "cr" | "Crs" if money::is_rupee(currency) && !may_be_credit(figure) => Some(7),
        "b" | "B" | "Md" | "Mds" if is_money => Some(9),
        "T" if is_money && !rest.starts_with(is_currency) && !is_price(figure, spaced) => Some(12),
        _ => None,
    };
    match power {
        Some(power) => WrittenNumber { rest, ..number }.times_ten_to(power),
        None => number_words::scale(number),
    }
}

/// `Cr` is a crore in a report, and a credit on a bank statement.
fn may_be_credit(figure: &str) -> bool {
    signs::has_cents(figure) && (figure.len() > "99.99".len() || figure.ends_with("00"))
}

/// A till prints `$4.99 T` for what is taxed.
fn is_price(figure: &str, spaced: Option<&str>) -> bool {
    spaced.is_some() && signs::has_cents(figure)
}

/// Takes in the scale of `five (5) million` or `(1.2) million`, given what follows the bracket.
pub fn beyond_bracket<'a>(
    before: &str,
    number: WrittenNumber<'a>,
    closed: Option<&'a str>,
) -> WrittenNumber<'a> {
    let Some(rest) = closed else { return number };
    let scaled = after(before, "", WrittenNumber { value: number.value.clone(), rest });
    if scaled.rest.len() < rest.len() && !rest.starts_with('\n') { scaled } else { number }
}

/// Words that follow an amount and leave it as it is, though they are short or abbreviated.
const HARMLESS: &str = "a an and approx at bill bills brut bzw ca da de del des di die do du e ea em en et etc ex excl exkl for ht \
    im in inc incl inkl is la le max min mo mth mtl mwst net no nr o of on or ou p pc pcm pcs per pkg pm pp pro psf pw \
    qty sq the to tot ttc und us van vat von vs was y yr zzgl";

/// Whether `text`, which follows an amount, begins with a word that may multiply it.
pub fn may_follow(text: &str, is_money: bool) -> bool {
    let Some(text) = text.strip_prefix([' ', NO_BREAK_SPACE]) else { return false };
    let (word, rest) = split_run(text, is_letter);
    let abbreviated = rest.strip_prefix('.');
    let next = abbreviated.unwrap_or(rest);
    let next = next.strip_prefix([' ', NO_BREAK_SPACE]).unwrap_or(next);
    let lower = word.to_lowercase();
    let is_stray = !word.is_ascii() && word.chars().count() == 1;
    if word.is_empty()
        || is_stray
        || money::is_word(word)
        || HARMLESS.split(' ').any(|harmless| harmless == lower)
    {
        return false;
    }
    let is_short =
        word.chars().count() <= 4 && !word.ends_with(char::is_uppercase) && !units::may_touch_number(word);
    let (currency, beyond) = money::split(next);
    let in_currency = word.len() > 3
        && word.get(word.len() - 3..).is_some_and(|end| word.len() <= 6 && money::is_code(end));
    let before_currency = match currency {
        "" => is_short && is_currency_name(split_run(next, is_letter).0),
        _ => !beyond.starts_with(|c| is_digit(c) || c == '(') && money::split(text).0.is_empty(),
    };
    // In a laboratory's list, `Cr 1.1` is creatinine.
    let is_crore =
        matches!(word, "Cr" | "cr" | "Crs") && !next.starts_with(|c| is_digit(c) || ":=".contains(c));
    let in_sentence =
        abbreviated.is_some_and(|rest| rest.starts_with(' ')) && next.starts_with(char::is_lowercase);
    let no_vowels =
        word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase() && !b"aeiouy".contains(&byte));
    let begins_scale = || {
        let scales = [
            "thousand", "million", "milj", "billion", "trillion", "lakh", "grand", "bio", "mia", "arab",
            "bin",
        ];
        word.len() > 1 && scales.iter().any(|scale| scale.starts_with(&lower))
    };
    // `5 M users` are counted, and `5 M NaCl` or `300 K for an hour` are not.
    let counted = split_run(next, char::is_lowercase).0;
    let scales_a_count =
        matches!(word, "K" | "k" | "M" | "MM" | "B") && counted.len() > 3 && counted.ends_with('s');
    resembles_million(&lower)
        || scales_a_count
        || in_currency
        || before_currency
        || is_crore
        || (is_money && (begins_scale() || (is_short && (in_sentence || no_vowels))))
}

fn is_currency_name(word: &str) -> bool {
    let names = "euro euros dollar dollars kronor kroner francs franken pesos reais rupees rupiah lira yen";
    names.split(' ').any(|name| name.eq_ignore_ascii_case(word))
}

/// Most languages that write in Latin or Cyrillic letters borrowed their million and milliard.
fn resembles_million(word: &str) -> bool {
    let stem = || {
        let rest = ["mil", "bil", "tril", "мил", "міл"].iter().find_map(|start| word.strip_prefix(start))?;
        let rest = rest.strip_prefix(['l', 'л', 'ь']).unwrap_or(rest);
        let (glide, rest) = split_run(rest, |c| "ijyhиіјй".contains(c));
        let (vowels, rest) = split_run(rest, |c| "oóõöuaáãäоуая".contains(c));
        rest.strip_prefix(['n', 'r', 'н', 'р']).filter(|_| !glide.is_empty() && !vowels.is_empty())
    };
    stem().is_some_and(|ending| ending.chars().count() <= 3 && ending != "y")
}
