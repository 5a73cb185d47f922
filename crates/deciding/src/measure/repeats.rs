//! The other places that a quoted value may be meant at.

use std::ops::Range;

use evidence::find_value;

/// How many occurrences of a value in one quote are looked at.
const MOST_PLACES: usize = 100;

/// The place where a value was found in a quote, and the others where it stands there.
pub fn in_quote(
    value: &str,
    found: Option<Range<usize>>,
    text: &str,
    quote: &Range<usize>,
) -> Vec<Range<usize>> {
    let Some(found) = found else { return Vec::new() };
    let (mut unsearched, mut places) = (vec![quote.start..found.start, found.end..quote.end], vec![found]);
    while let Some(part) = unsearched.pop().filter(|_| places.len() < MOST_PLACES) {
        let place = (!part.is_empty()).then(|| find_value(value, text, part.clone()).place()).flatten();
        if let Some(place) = place {
            unsearched.extend([part.start..place.start, place.end..part.end]);
            places.push(place);
        }
    }
    places
}

/// The same place in each occurrence of the quote around it.
pub fn in_other_quotes(
    text: &str,
    place: Range<usize>,
    quote: Option<Range<usize>>,
) -> impl Iterator<Item = Range<usize>> {
    let quote =
        quote.filter(|quote| quote.start <= place.start && place.end <= quote.end && !quote.is_empty());
    quote.into_iter().flat_map(move |quote| {
        let (before, length) = (place.start - quote.start, place.len());
        let is_joined = |next: &mut dyn Iterator<Item = char>| match next.next() {
            Some('.' | ',') => next.next().is_some_and(char::is_numeric),
            other => other.is_some_and(char::is_alphanumeric),
        };
        let whole = text.match_indices(&text[quote]).filter(move |&(at, words)| {
            !is_joined(&mut text[..at].chars().rev()) && !is_joined(&mut text[at + words.len()..].chars())
        });
        whole.map(move |(at, _)| at + before..at + before + length)
    })
}
