//! Finds the figures in brackets that an accountant would read as negative: `(1,200)`, but not `thirty (30)`.

use std::ops::Range;

use super::chars::{
    NO_BREAK_SPACE, is_currency, is_digit, is_letter, is_letter_or_number, rsplit_run, split_run,
};
use super::decimal::Decimal;
use super::number::{self, WrittenNumber};
use super::numerals::Part;
use super::{money, signs, tidy, vocabulary};

const GAPS: [char; 3] = [' ', NO_BREAK_SPACE, '\t'];

/// What a statement puts in brackets in the name of a row, to say that brackets in the row mean that.
const OPPOSITES: [&str; 14] = [
    "loss)",
    "losses)",
    "income)",
    "expense)",
    "expenses)",
    "gain)",
    "gains)",
    "benefit)",
    "deficit)",
    "decrease)",
    "increase)",
    "used in)",
    "used)",
    "outflow)",
];

/// The figure in the brackets that `text` opens, without its sign, and what follows them.
fn figure<'a>(before: &str, text: &'a str) -> Option<WrittenNumber<'a>> {
    let (currency, digits) = money::split(text.strip_prefix('(')?.trim_start_matches(GAPS));
    let is_amount = number::starts_amount(digits) && !(currency.is_empty() && number::starts_year(digits));
    let WrittenNumber { value, rest } = is_amount.then(|| number::read_unsigned("", digits))??;
    let is_count = digits[..digits.len() - rest.len()].chars().all(is_digit) && currency.is_empty();
    let rest = rest.trim_start_matches(GAPS);
    let rest = rest.strip_prefix('%').unwrap_or(money::split_after(rest).1);
    let rest = rest.trim_start_matches(GAPS).strip_prefix(')')?;
    let value = value.filter(|value| *value != Decimal::whole(0))?;
    let is_other = (is_count && (ends_reference(before) || starts_telephone_number(rest)))
        || repeats_words(before, &value, !currency.is_empty());
    (!is_other).then_some(WrittenNumber { value: Some(value), rest })
}

/// As in `Section 4(2)` and `10(b)(5)`.
fn ends_reference(before: &str) -> bool {
    let after_letter =
        before.strip_suffix(')').is_some_and(|inner| rsplit_run(inner, is_letter).1.len() == 1);
    after_letter || (before.ends_with(is_letter_or_number) && money::rsplit(before).1.is_empty())
}

fn starts_telephone_number(text: &str) -> bool {
    let (exchange, rest) = split_run(text.trim_start_matches(' '), is_digit);
    exchange.len() == 3 && rest.strip_prefix('-').is_some_and(|line| split_run(line, is_digit).0.len() == 4)
}

/// Whether `before` ends with the figure in words, as contracts write it. A long one may be partly out of sight.
fn repeats_words(before: &str, figure: &Decimal, is_money: bool) -> bool {
    let (earlier, phrase) = rsplit_run(before, |c| is_letter(c) || " -\n\u{a0}".contains(c));
    let words = phrase.rsplit(|c| !is_letter(c)).filter(|word| !word.is_empty()).take(4);
    let numbers: Vec<Decimal> = words
        .filter_map(|word| match vocabulary::look_up(word)?.0 {
            Part::Count(count) => Some(Decimal::whole(count)),
            Part::Scale(power) => Some(Decimal::whole(1).times_ten_to(power.into())),
            Part::Inexact => None,
        })
        .collect();
    numbers.contains(figure)
        || numbers.len() > 1
        || (is_money && (numbers.len() == 1 || earlier.ends_with("/100")))
}

/// The figure of `$(1,250)`, given the text from its bracket on. Nobody but an accountant writes that.
pub fn after_currency<'a>(before: &str, text: &'a str) -> Option<WrittenNumber<'a>> {
    text.starts_with('(').then_some(())?;
    let (earlier, currency) = money::rsplit(before);
    // In `12 € (3)` the sign belongs to the number before it. A row of dollars has one before each figure.
    let is_taken = earlier.ends_with(is_digit)
        || (earlier.trim_end_matches(' ').ends_with(is_digit) && !"$£¥".contains(currency));
    figure(before, text).filter(|_| currency.ends_with(is_currency) && !is_taken)
}

/// Whether `place` in tidied text begins with a figure in brackets that may be its sign.
pub fn enclose(text: &str, place: &Range<usize>) -> bool {
    let opened = money::rsplit(&text[..place.start]).0.trim_end_matches(GAPS).strip_suffix('(');
    opened.is_some_and(|before| {
        figure(before, &text[before.len()..]).is_some() && number::starts_amount(&text[place.start..])
    })
}

/// Whether `source` shows, anywhere, that it writes negative figures in brackets.
///
/// ```
/// use groundrules_evidence::has_accounting_style;
///
/// assert!(has_accounting_style("Net income (loss)\t594\t(287)"));
/// assert!(!has_accounting_style("Age was 45.2 (12.1) years, thirty (30) days later"));
/// ```
pub fn has_accounting_style(source: &str) -> bool {
    memchr::memchr_iter(b'(', source.as_bytes()).any(|at| {
        let inside = source[at + 1..].trim_start();
        let is_opposite =
            |word: &&str| inside.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        OPPOSITES.iter().any(is_opposite) || (number::starts_amount(inside) && is_telling(source, at))
    })
}

/// Whether the bracket at `at` holds a figure that is hard to take for a deviation, a count or a footnote.
fn is_telling(source: &str, at: usize) -> bool {
    let tidy::Window { text, bytes: bracket, .. } = tidy::window(source, at..at + 1);
    let (before, text) = text.split_at(bracket.start);
    let Some(WrittenNumber { rest, .. }) = figure(before, text) else { return false };
    let inside = &text[..text.len() - rest.len()];
    let (earlier, currency) = money::rsplit(before);
    // One space joins a deviation or a share to its figure, where a table parts its cells more widely.
    let follows_figure =
        earlier.trim_end_matches([' ', NO_BREAK_SPACE]).ends_with(|c| is_digit(c) || c == '%');
    let in_thousands = inside.split([',', '\'']).skip(1).any(|group| split_run(group, is_digit).0.len() == 3);
    let is_amount =
        in_thousands || (signs::has_cents(inside.trim_end_matches(')')) && !inside.starts_with("(0"));
    let is_cell = rest.is_empty()
        || rest.starts_with(['\t', '\n', '<'])
        || rest.trim_start().starts_with(|c| is_digit(c) || "(|$".contains(c));
    let beside_another = rest.starts_with(GAPS) && figure(" ", rest.trim_start_matches(GAPS)).is_some();
    after_currency(before, text).is_some()
        || rest.starts_with('%')
        || (!follows_figure && (!currency.is_empty() || beside_another || (is_amount && is_cell)))
        || (in_thousands && before.ends_with('\t'))
}
