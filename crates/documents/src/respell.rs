//! Spells the raised and lowered glyphs of a quote as its source does: `kg/m 2` and `kg/m^2` become `kg/m²`.
//!
//! The quote gives way and the source does not, so that words and numbers still end where the source ends them.

use std::borrow::Cow;
use std::ops::Range;

use super::scripts::level;

/// Raised or lowered glyphs of the source, and where their first letter or digit stands in the quote.
pub struct Run {
    pub source: Range<usize>,
    pub in_quote: usize,
}

/// `quote` with its tags for raised and lowered text written as TeX has them, which adds no letters.
pub fn without_tags(quote: &str) -> Cow<'_, str> {
    if !quote.contains("<su") {
        return quote.into();
    }
    quote.replace("<sup>", "^{").replace("<sub>", "_{").replace("</sup>", "}").replace("</sub>", "}").into()
}

/// The quote, and whether it had made a longer figure of a decimal and its footnote mark, as converters do.
///
/// Nothing, if it has other signs in a run, or makes one number of a whole number and its power.
pub fn respell(quote: &str, source: &str, runs: &[Run]) -> Option<(String, bool)> {
    let mut respelt = String::with_capacity(quote.len());
    let (mut copied, mut alters_figure) = (0, false);
    for run in runs.iter().filter(|run| source[run.source.clone()].contains(char::is_alphanumeric)) {
        let (before, own) = (&source[..run.source.start], &source[run.source.clone()]);
        let place = place_in_quote(quote, run.in_quote, own)?;
        let lead = quote.get(copied..place.start)?;
        let kept = lead.trim_end_matches(|c: char| c.is_whitespace() || "^_{".contains(c));
        if kept.len() == lead.len() && quote[place.clone()].starts_with(|c: char| c.is_ascii_digit()) {
            match kept.trim_end_matches(|c: char| c.is_ascii_digit()) {
                _ if !takes_digits(kept) || is_power_of_ten(kept) => {}
                whole if whole.len() < kept.len() && whole.ends_with('.') => alters_figure = true,
                _ => return None,
            }
        }
        respelt.push_str(kept);
        if before.ends_with(char::is_whitespace) && !respelt.ends_with(char::is_whitespace) {
            respelt.push(' ');
        }
        respelt.push_str(own);
        let mut rest = &quote[place.end..];
        if lead[kept.len()..].contains('{') {
            rest = rest.strip_prefix('}').unwrap_or(rest);
        }
        match source[run.source.end..].starts_with(char::is_whitespace) {
            true if rest.starts_with(char::is_alphanumeric) => respelt.push(' '),
            true => {}
            false => rest = rest.trim_start(),
        }
        copied = quote.len() - rest.len();
    }
    respelt.push_str(&quote[copied..]);
    Some((respelt, alters_figure))
}

/// Nobody takes `× 109` for anything but a power.
fn is_power_of_ten(before: &str) -> bool {
    before.strip_suffix("10").is_some_and(|rest| rest.trim_end().ends_with('×'))
}

/// Whether digits written right after `text` would change a number: `10`, or the `1.` of `1.5`.
fn takes_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_fraction = |number: &str| number.trim_end_matches(is_digit).ends_with(['.', '-']);
    match text.strip_suffix(['.', ',']) {
        Some(number) => number.ends_with(is_digit) && !has_fraction(number),
        None => text.ends_with(is_digit),
    }
}

/// The bytes of `quote` that spell `run`, whose first letter or digit stands at `anchor`.
fn place_in_quote(quote: &str, anchor: usize, run: &str) -> Option<Range<usize>> {
    let wanted: Vec<char> = level(run).filter(|c| !c.is_whitespace()).collect();
    let signs = wanted.iter().take_while(|c| !c.is_alphanumeric()).count();
    let is_ink = |&(_, c): &(usize, char)| !c.is_whitespace();
    let start =
        quote[..anchor].char_indices().rev().filter(is_ink).take(signs).last().map_or(anchor, |sign| sign.0);
    let mut given = quote[start..].char_indices().filter(is_ink);
    let mut end = start;
    for wanted in wanted {
        let (at, c) = given.next()?;
        end = start + at + c.len_utf8();
        level(&quote[start + at..end]).eq([wanted]).then_some(())?;
    }
    Some(start..end)
}
