//! Splits a quote at its ellipses, and finds the pieces in order. It does not weigh what was left out.

use std::ops::Range;

use smallvec::SmallVec;

use super::quote::{QuoteLevel, is_empty_quote};
use super::span::Span;
use super::{emphasis, glyphs, tidy};
use crate::occurrences::{Found, Haystack, distinct};
use crate::offsets::Offsets;

/// How many passages are listed for one quote. Common pieces form one on every line of a source.
const MOST_PASSAGES: usize = 100;

/// The bytes from which on a span costs more to search by itself than with others.
const LONG_SPAN: usize = 2000;

/// The texts around the ellipses of `quote`; nothing if it has no ellipsis.
pub fn pieces(quote: &str) -> Option<Vec<String>> {
    // Every ellipsis has a dot, an `&` as an entity, or the first byte of `…`.
    memchr::memchr3(b'.', b'&', 0xe2, quote.as_bytes())?;
    let (plain, edits) = glyphs::rewrite(quote);
    let mut pieces = Vec::new();
    let (mut in_plain, mut in_quote) = (0, 0);
    while let Some(ellipsis) = next_ellipsis(&plain, in_plain) {
        in_plain = ellipsis.end;
        let ellipsis = edits.trace(ellipsis).bytes;
        pieces.push(&quote[in_quote..ellipsis.start.max(in_quote)]);
        in_quote = ellipsis.end;
    }
    if pieces.is_empty() {
        return None;
    }
    pieces.push(&quote[in_quote..]);
    pieces.retain(|piece| !is_empty_quote(piece));
    if !pieces.iter().any(|piece| piece.contains(char::is_alphanumeric)) {
        pieces.clear();
    }
    Some(pieces.into_iter().map(|piece| piece.trim().to_owned()).collect())
}

/// Three or more dots, perhaps spaced, with their brackets.
fn next_ellipsis(text: &str, from: usize) -> Option<Range<usize>> {
    let spaces = [' ', '\u{a0}', '\u{2009}', '\u{202f}'];
    fn after_dot(text: &str, spaces: [char; 4]) -> Option<&str> {
        // The point of ` .5` belongs to its number.
        let spaced = text.strip_prefix(spaces).and_then(|text| text.strip_prefix('.'));
        text.strip_prefix('.').or(spaced.filter(|rest| !rest.starts_with(char::is_numeric)))
    }
    text[from..].match_indices('.').find_map(|(at, _)| {
        let dots = std::iter::successors(Some(&text[from + at + 1..]), |rest| after_dot(rest, spaces));
        let (before, after) = (&text[from..from + at], dots.skip(2).last()?);
        let bracketed = [('[', ']'), ('(', ')'), ('【', '】')].iter().find_map(|&(open, close)| {
            before.trim_end().strip_suffix(open).zip(after.trim_start().strip_prefix(close))
        });
        let (before, after) = bracketed.unwrap_or((before, after));
        Some(from + before.len()..text.len() - after.len())
    })
}

/// The places of one piece: the whole ones from each of the two searches, and then the fragments.
#[derive(Clone, Default)]
struct Piece([Offsets; 4]);

impl Piece {
    fn at_level(&self, level: QuoteLevel) -> &[Offsets] {
        if level == QuoteLevel::Fragment { &self.0 } else { &self.0[..2] }
    }
}

/// The levels that a quote in pieces can have, the better first.
const LEVELS: [QuoteLevel; 2] = [QuoteLevel::Elided, QuoteLevel::Fragment];

/// The places of each distinct piece, and for each given piece its index among them.
fn find_pieces<'a>(source: &Haystack, pieces: impl Iterator<Item = &'a String>) -> (Vec<Piece>, Vec<usize>) {
    let (texts, indexes) = distinct(pieces.map(String::as_str));
    let mut pieces = vec![Piece::default(); texts.len()];
    let list = |level| if level == QuoteLevel::Fragment { 2 } else { 0 };
    source.verbatim(&texts, |index, level, place| pieces[index].0[list(level)].push(place));
    source.normalized(&texts, |index, level, place| pieces[index].0[list(level) + 1].push(place));
    (pieces, indexes)
}

/// For each quote, given as its pieces, the shortest passages that hold them all in order.
pub fn find(source: &Haystack, quotes: &[Vec<String>]) -> Vec<Found> {
    let (pieces, indexes) = find_pieces(source, quotes.iter().flatten());
    let mut indexes = indexes.into_iter();
    let find_one = |quote: &Vec<String>| {
        let own: Vec<&Piece> = indexes.by_ref().take(quote.len()).map(|index| &pieces[index]).collect();
        let mut found = LEVELS.into_iter().map(|level| Found { level, places: passages(&own, level) });
        found.find(|found| !found.places.is_empty()).unwrap_or_else(Found::nothing)
    };
    quotes.iter().map(find_one).collect()
}

/// The passages that do not overlap. Each ends as early, and then starts as late, as it can.
fn passages(pieces: &[&Piece], level: QuoteLevel) -> SmallVec<[Range<usize>; 1]> {
    let next_passage = |from: usize| {
        let end = pieces.iter().try_fold(from, |from, piece| {
            piece.at_level(level).iter().filter_map(|places| Some(places.first_from(from)?.end)).min()
        })?;
        Some(chain_ending_by(pieces, level, end)?.first()?.start..end)
    };
    std::iter::successors(next_passage(0), |last| next_passage(last.end)).take(MOST_PASSAGES).collect()
}

/// The latest place of each piece, such that all are in order and end by `end`.
fn chain_ending_by(pieces: &[&Piece], level: QuoteLevel, mut end: usize) -> Option<Vec<Range<usize>>> {
    let mut chain = Vec::with_capacity(pieces.len());
    for piece in pieces.iter().rev() {
        let candidates = piece.at_level(level).iter().filter_map(|places| places.last_by(end));
        let place = candidates.max_by_key(|place| (place.start, place.end))?;
        end = place.start;
        chain.push(place);
    }
    chain.reverse();
    Some(chain)
}

/// For each elided quote, the byte ranges of `source` that its pieces stand at inside its span.
///
/// A short span is searched by itself. Long ones may overlap, and so share one search of the whole source.
pub fn kept(source: &str, quotes: &[(&str, Span)]) -> Vec<Vec<Range<usize>>> {
    let (long, short): (Vec<usize>, Vec<usize>) =
        (0..quotes.len()).partition(|&at| quotes[at].1.bytes().len() > LONG_SPAN);
    let mut kept = vec![Vec::new(); quotes.len()];
    for group in short.chunks(1).chain([&long[..]]) {
        let found = kept_in_one_window(source, group.iter().map(|&at| quotes[at]).collect());
        group.iter().zip(found).for_each(|(&at, pieces)| kept[at] = pieces);
    }
    kept
}

fn kept_in_one_window(source: &str, quotes: Vec<(&str, Span)>) -> Vec<Vec<Range<usize>>> {
    // Enough of the surroundings for a span to read as it does in the whole source.
    let margin = emphasis::REACH + tidy::REACH;
    let spans = || quotes.iter().map(|(_, span)| span.bytes());
    let start =
        source.floor_char_boundary(spans().map(|span| span.start).min().unwrap_or(0).saturating_sub(margin));
    let end = source.ceil_char_boundary(spans().map(|span| span.end + margin).max().unwrap_or(0));
    let texts: Vec<Vec<String>> = quotes.iter().map(|(quote, _)| pieces(quote).unwrap_or_default()).collect();
    let (pieces, indexes) = find_pieces(&Haystack::new(&source[start..end]), texts.iter().flatten());
    let mut indexes = indexes.into_iter();
    let chain = |(span, texts): (Range<usize>, &Vec<String>)| {
        let own: Vec<&Piece> = indexes.by_ref().take(texts.len()).map(|index| &pieces[index]).collect();
        let chain = LEVELS.into_iter().find_map(|level| {
            chain_ending_by(&own, level, span.end - start)
                .filter(|chain| chain.first().is_some_and(|first| start + first.start >= span.start))
        });
        chain.into_iter().flatten().map(|piece| start + piece.start..start + piece.end).collect()
    };
    spans().zip(&texts).map(chain).collect()
}

/// The byte ranges of `source` between the pieces of an elided quote, without their outer white space.
pub fn left_out(source: &str, pieces: &[Range<usize>]) -> Vec<Range<usize>> {
    let gap = |pair: &[Range<usize>]| {
        let skipped = &source[pair[0].end..pair[1].start];
        let from = pair[1].start - skipped.trim_start().len();
        from..from + skipped.trim().len()
    };
    pieces.windows(2).map(gap).filter(|gap| !gap.is_empty()).collect()
}
