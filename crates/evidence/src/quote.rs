//! Measures the quotes of one source: the level of each, and the passage to show for it.

use std::cell::LazyCell;
use std::ops::Range;

use strum::{IntoStaticStr, VariantArray};

use super::chars::is_invisible;
use super::elision::{self, Elisions};
use super::glyphs;
use super::span::{CodePoints, Span, narrow};
use crate::occurrences::{Found, Haystack, distinct};
use crate::retyped::without_additions;

/// Taking the links out of a quote takes time by the square of its length.
const LONGEST_RETYPED: usize = 20_000;

/// How closely a source holds a quote, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum QuoteLevel {
    /// Verbatim, white space at the quote's ends aside.
    Exact,
    /// The same but for typography, Markdown, or a closing stop.
    Normalized,
    /// Letter case differs too.
    Recased,
    /// The pieces around its ellipses are all there, in order.
    Elided,
    /// Only inside a longer word or number.
    Fragment,
    /// Not there.
    Absent,
    /// The quote has no text.
    Empty,
}

/// A text to look for.
#[derive(Clone, Copy, Debug)]
pub struct Quote<'a> {
    /// The quote as it was claimed.
    pub text: &'a str,
    /// Where the claim says that it starts, in code points. It only chooses among equal occurrences.
    pub near: Option<u32>,
}

/// What was found of a quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuoteMatch {
    /// The best level of any occurrence.
    pub level: QuoteLevel,
    /// The occurrence nearest to the claimed start, else the first.
    pub span: Option<Span>,
    /// The occurrences at the best level.
    pub count: u32,
}

/// Measures all quotes of one source. No result depends on the other quotes.
pub fn match_quotes(source: &str, quotes: &[Quote]) -> Vec<QuoteMatch> {
    match_pieces(source, quotes).into_iter().map(|(found, _)| found).collect()
}

/// [`match_quotes`], with the bytes at which the pieces of each elided quote stand.
pub fn match_pieces(source: &str, quotes: &[Quote]) -> Vec<(QuoteMatch, Vec<Range<usize>>)> {
    let texts = quotes.iter().map(|quote| if is_empty_quote(quote.text) { "" } else { quote.text.trim() });
    let (texts, indexes) = distinct(texts);
    let (found, elisions) = find(&Haystack::new(source), &texts);
    let code_points = CodePoints::new(source);
    let measure = |(quote, index): (&Quote, usize)| {
        let Found { level, places } = &found[index];
        let place = nearest(places, quote.near, &code_points);
        let level = if texts[index].is_empty() { QuoteLevel::Empty } else { *level };
        let pieces = place.filter(|_| level == QuoteLevel::Elided).map(|place| elisions.within(index, place));
        let span = place.map(|place| code_points.span(place));
        (QuoteMatch { level, span, count: narrow(places.len()) }, pieces.unwrap_or_default())
    };
    quotes.iter().zip(indexes).map(measure).collect()
}

/// Whether `quote` has nothing but white space, invisible characters and emphasis markers.
pub fn is_empty_quote(mut quote: &str) -> bool {
    while let Some((c, size)) = glyphs::read(quote) {
        if !(c.is_whitespace() || is_invisible(c) || c == '*' || c == '_') {
            return false;
        }
        quote = &quote[size..];
    }
    true
}

/// An ellipsis may be the source's own, so each text is tried whole before it is tried in pieces.
fn find(source: &Haystack, texts: &[&str]) -> (Vec<Found>, Elisions) {
    let has_own = LazyCell::new(|| source.has_ellipsis());
    let whole = texts.iter().map(|&text| if text.contains("...") && !*has_own { "" } else { text });
    let mut found = source.best(&Vec::from_iter(whole));
    let mut elided = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        if found[index].level <= QuoteLevel::Recased && text.contains(char::is_alphanumeric) {
            continue;
        }
        match elision::pieces(text) {
            Some(own) if own.is_empty() => found[index] = Found::nothing(),
            Some(own) => elided.push((index, own)),
            None => {}
        }
    }
    let elisions = Elisions::of(source, &elided);
    for (index, in_pieces) in elisions.find_all() {
        if in_pieces.level < found[index].level {
            found[index] = in_pieces;
        }
    }
    let unfound = (0..texts.len())
        .filter(|&index| found[index].level == QuoteLevel::Absent && texts[index].len() < LONGEST_RETYPED);
    let (indexes, retyped): (Vec<usize>, Vec<String>) = unfound
        .flat_map(|index| without_additions(texts[index]).into_iter().map(move |text| (index, text)))
        .unzip();
    for (index, other) in
        indexes.into_iter().zip(source.best(&Vec::from_iter(retyped.iter().map(String::as_str))))
    {
        if found[index].level > QuoteLevel::Recased && other.level <= QuoteLevel::Recased {
            found[index] = Found { level: other.level.max(QuoteLevel::Normalized), ..other };
        }
    }
    (found, elisions)
}

fn nearest<'a>(
    places: &'a [Range<usize>],
    near: Option<u32>,
    code_points: &CodePoints,
) -> Option<&'a Range<usize>> {
    let Some(near) = near.map(|near| near as usize) else { return places.first() };
    let after = places.partition_point(|place| code_points.before(place.start) < near);
    let neighbours = places[after.saturating_sub(1)..].iter().take(2);
    neighbours.min_by_key(|place| code_points.before(place.start).abs_diff(near))
}
