//! The sources' texts, whole or as the passages around their quotes, and where each quote stands in them.

use std::collections::BTreeMap;
use std::ops::Range;

use deciding::verdicts::Database;
use deciding::verdicts::passage::quoted_pieces;
use deciding::views::explain::brief_text;
use evidence::Span;
use hashbrown::HashMap;
use serde::Serialize;

use crate::near_misses::Search;
use crate::omissions::{Omissions, SOURCE_BYTES, spend};
use crate::pool::{Text, Texts};

/// How many bytes to keep on each side of a quote, of a source that does not fit.
const CONTEXT: usize = 200;

#[derive(Serialize)]
pub struct Source {
    /// Its id, revision and kind, and why its text is not at hand.
    cells: Vec<Text>,
    stale: bool,
    /// Whether some of the text is left out.
    partial: bool,
    text: Text,
}

/// A claim's source, and its quote or its near miss there.
#[derive(Serialize)]
pub struct QuoteSpan {
    source: usize,
    /// In code points of the source, as every other output counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[u32; 2]>,
    /// In UTF-16 units of the text on the page, as JavaScript counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<[usize; 2]>,
    /// In the same way, the parts of that which the quote has, if it skips any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<[usize; 2]>,
}

/// The position of a claim's source in the log, and its quote or else its near miss there.
struct Quoted {
    source: usize,
    span: Option<Span>,
    /// In bytes and in order. There are none where the page has no room for them.
    pieces: Vec<Range<usize>>,
}

/// What is kept of a source.
#[derive(Default)]
struct Excerpt {
    is_whole: bool,
    ranges: Vec<Range<usize>>,
    /// From a byte of the source to a UTF-16 unit of the excerpt, for each end of a quote.
    offsets: BTreeMap<usize, usize>,
}

/// The sources in natural order, and a place for each chosen claim whose source is on record.
pub fn gather(
    database: &Database,
    chosen: &[usize],
    near_misses: &[Search],
    most_unquoted: usize,
    texts: &mut Texts,
    omissions: &mut Omissions,
) -> (Vec<Source>, Vec<Option<QuoteSpan>>) {
    let log = database.log();
    let text_of = |source: usize| log.sources[source].text.as_deref().unwrap_or_default();
    let mut quoted = locate(database, chosen, near_misses);
    let mut excerpts = BTreeMap::<usize, Excerpt>::new();
    let (mut for_wholes, mut for_passages) = (SOURCE_BYTES, SOURCE_BYTES);
    let mut start =
        |source| Excerpt { is_whole: spend(&mut for_wholes, text_of(source).len()), ..Excerpt::default() };
    for Quoted { source, pieces, .. } in quoted.iter_mut().flatten() {
        let excerpt = excerpts.entry(*source).or_insert_with(|| start(*source));
        if !excerpt.add(text_of(*source), pieces, &mut for_passages) {
            pieces.clear();
            omissions.passages += 1;
        }
    }
    let unquoted: Vec<usize> =
        (0..log.sources.len()).filter(|source| !excerpts.contains_key(source)).collect();
    excerpts.extend(unquoted.iter().take(most_unquoted).map(|&source| (source, start(source))));
    omissions.sources = log.sources.len() - excerpts.len();
    omissions.whole_texts = excerpts.values().filter(|excerpt| !excerpt.is_whole).count();

    let describe = |(&index, excerpt): (&usize, &mut Excerpt)| {
        let source = &log.sources[index];
        let (revision, fault) = (brief_text(log.text(source.revision)), source.text.as_ref().err());
        Source {
            cells: texts.add_all([
                log.text(source.id),
                &revision,
                log.text(source.kind),
                fault.map_or("", |why| why),
            ]),
            stale: source.is_current == Some(false),
            partial: !excerpt.is_whole,
            text: texts.add_whole(&excerpt.cut(text_of(index))),
        }
    };
    let sources = excerpts.iter_mut().map(describe).collect();
    let kept: Vec<usize> = excerpts.keys().copied().collect();
    let place = |Quoted { source, span, pieces }| {
        let units =
            |piece: &Range<usize>| [piece.start, piece.end].map(|byte| excerpts[&source].offsets[&byte]);
        let pieces: Vec<[usize; 2]> = pieces.iter().map(units).collect();
        QuoteSpan {
            source: kept.partition_point(|&other| other < source),
            span: span.map(|span| [span.start, span.end]),
            mark: pieces.first().zip(pieces.last()).map(|(first, last)| [first[0], last[1]]),
            pieces: if pieces.len() > 1 { pieces } else { Vec::new() },
        }
    };
    (sources, quoted.into_iter().map(|quoted| quoted.map(place)).collect())
}

fn locate(database: &Database, chosen: &[usize], near_misses: &[Search]) -> Vec<Option<Quoted>> {
    let (measured, log) = (database.measured(), database.log());
    let sources: HashMap<_, usize> =
        log.sources.iter().map(|source| (source.id, source.revision)).zip(0..).collect();
    let of_claim = |(&position, search): (&usize, &Search)| {
        let (claim, found) = (&log.claims[position], measured.quotes()[position]);
        let (span, pieces) = match search.found() {
            Some(near) => (Some(near.span), in_order(&near.pieces)),
            None => (found.and_then(|found| found.span), quoted_pieces(database, position)),
        };
        Some(Quoted { source: *sources.get(&(claim.source, claim.revision))?, span, pieces })
    };
    chosen.iter().zip(near_misses).map(of_claim).collect()
}

/// A quote may take its pieces in any order, and one piece twice.
fn in_order(pieces: &[Span]) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = pieces.iter().map(Span::bytes).collect();
    pieces.sort_by_key(|piece| piece.start);
    pieces.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    pieces
}

impl Excerpt {
    /// Whether there was room for the pieces of a quote.
    fn add(&mut self, text: &str, pieces: &[Range<usize>], budget: &mut usize) -> bool {
        if !self.is_whole {
            let around = |piece: &Range<usize>| {
                text.floor_char_boundary(piece.start.saturating_sub(CONTEXT))
                    ..text.ceil_char_boundary(piece.end + CONTEXT)
            };
            if !spend(budget, pieces.iter().map(|piece| around(piece).len()).sum()) {
                return false;
            }
            self.ranges.extend(pieces.iter().map(around));
        }
        self.offsets.extend(pieces.iter().flat_map(|piece| [(piece.start, 0), (piece.end, 0)]));
        true
    }

    /// Writes out what is kept, with a note for each gap, and works out the offsets.
    fn cut(&mut self, text: &str) -> String {
        self.ranges.push(if self.is_whole { 0 } else { text.len() }..text.len());
        self.ranges.sort_unstable_by_key(|range| range.start);
        let (mut kept, mut units, mut done) = (String::new(), 0, 0);
        let mut keep = |piece: &str| {
            kept += piece;
            units += piece.encode_utf16().count();
            units
        };
        let mut offsets = self.offsets.iter_mut().peekable();
        for range in &self.ranges {
            if range.start > done {
                keep("\n[… left out of this report …]\n");
                done = range.start;
            }
            while let Some((&byte, unit)) = offsets.next_if(|(byte, _)| **byte <= range.end) {
                *unit = keep(&text[done..byte]);
                done = byte;
            }
            let end = done.max(range.end);
            keep(&text[done..end]);
            done = end;
        }
        kept
    }
}
