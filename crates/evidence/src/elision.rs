//! Splits a quote at its ellipses, and finds the pieces in order. It does not weigh what was left out.

use std::ops::Range;

use hashbrown::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::glyphs;
use super::quote::{QuoteLevel, is_empty_quote};
use crate::occurrences::{Found, Haystack, distinct};
use crate::offsets::Offsets;

/// How many passages are listed for one quote. Common pieces form one on every line of a source.
const MOST_PASSAGES: usize = 100;
/// With fewer quotes, waking other threads costs more than it saves.
const MANY_QUOTES: usize = 512;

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
struct Piece([Offsets; 4]);

impl Piece {
    fn at_level(&self, level: QuoteLevel) -> &[Offsets] {
        if level == QuoteLevel::Fragment { &self.0 } else { &self.0[..2] }
    }
}

/// The levels that a quote in pieces can have, the better first.
const LEVELS: [QuoteLevel; 2] = [QuoteLevel::Elided, QuoteLevel::Fragment];

/// The pieces of some quotes in one source.
pub struct Elisions {
    /// Each text once.
    pieces: Vec<Piece>,
    /// By the number of a quote, the indexes of its pieces.
    quotes: HashMap<usize, Vec<usize>>,
}

impl Elisions {
    /// Each quote is given as its number and its pieces.
    pub fn of(source: &Haystack, quotes: &[(usize, Vec<String>)]) -> Self {
        let (texts, indexes) = distinct(quotes.iter().flat_map(|(_, pieces)| pieces).map(String::as_str));
        let search = |is_verbatim: bool| {
            let mut places = vec![[Offsets::default(), Offsets::default()]; texts.len()];
            let add = |index: usize, level, place| {
                places[index][usize::from(level == QuoteLevel::Fragment)].push(place)
            };
            if is_verbatim {
                source.verbatim(&texts, add)
            } else {
                source.normalized(&texts, add)
            }
            places
        };
        let (verbatim, normalized) = match quotes.len() {
            ..MANY_QUOTES => (search(true), search(false)),
            _ => rayon::join(|| search(true), || search(false)),
        };
        let pieces =
            verbatim.into_iter().zip(normalized).map(|([a, c], [b, d])| Piece([a, b, c, d])).collect();
        let mut indexes = indexes.into_iter();
        let quotes = quotes.iter().map(|(number, own)| (*number, indexes.by_ref().take(own.len()).collect()));
        Self { pieces, quotes: quotes.collect() }
    }

    /// For each quote by its number, the shortest passages that hold all of its pieces in order.
    pub fn find_all(&self) -> Vec<(usize, Found)> {
        let find = |quote: usize| {
            let own = self.own(quote);
            let mut found = LEVELS.into_iter().map(|level| Found { level, places: passages(&own, level) });
            (quote, found.find(|found| !found.places.is_empty()).unwrap_or_else(Found::nothing))
        };
        Vec::from_iter(self.quotes.keys().copied())
            .into_par_iter()
            .with_min_len(MANY_QUOTES)
            .map(find)
            .collect()
    }

    /// Where they stand in such a passage.
    pub fn within(&self, quote: usize, passage: &Range<usize>) -> Vec<Range<usize>> {
        chain_ending_by(&self.own(quote), QuoteLevel::Elided, passage.end).unwrap_or_default().into_vec()
    }

    fn own(&self, quote: usize) -> Vec<&Piece> {
        self.quotes[&quote].iter().map(|&index| &self.pieces[index]).collect()
    }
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
fn chain_ending_by(
    pieces: &[&Piece],
    level: QuoteLevel,
    mut end: usize,
) -> Option<SmallVec<[Range<usize>; 4]>> {
    let mut chain = SmallVec::with_capacity(pieces.len());
    for piece in pieces.iter().rev() {
        let candidates = piece.at_level(level).iter().filter_map(|places| places.last_by(end));
        let place = candidates.max_by_key(|place| (place.start, place.end))?;
        end = place.start;
        chain.push(place);
    }
    chain.reverse();
    Some(chain)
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
