//! Where the pieces of elided quotes stand, and how much of the gaps between them is shown.

use std::ops::Range;

use evidence::left_out;
use serde::Serialize;

use super::Measured;

/// Of a gap with more than twice as many characters, this many are shown at each end.
const GAP_ENDS: usize = 1000;

/// A gap that is too long to be shown whole.
#[derive(Clone, Debug, Serialize)]
pub struct LongGap {
    /// Where its two ends stand in `left_out`.
    pub index: usize,
    pub start: u32,
    pub end: u32,
}

impl Measured {
    /// If the quote of the claim at `position` is elided: its pieces, in the text of its [reading](Self::reading).
    pub fn elided_pieces(&self, position: usize) -> Option<&[Range<usize>]> {
        self.matched().pieces.get(&(position as u32)).map(Vec::as_slice)
    }

    /// What the quote of the claim at `position` leaves out. A long gap is given as its two ends, and its offsets.
    pub fn gaps(&self, position: usize) -> Option<(Vec<&str>, Vec<LongGap>)> {
        let (pieces, (text, _)) = (self.elided_pieces(position)?, self.reading(position)?);
        let (mut shown, mut long) = (Vec::new(), Vec::new());
        for gap in left_out(text, pieces) {
            let Some(ends) = ends_of(&text[gap.clone()]) else {
                shown.push(&text[gap]);
                continue;
            };
            let bytes = self.sighting(position).map_or(gap.clone(), |sighting| sighting.view.source(gap));
            let (start, end) = self.offsets(position, bytes)?;
            long.push(LongGap { index: shown.len(), start, end });
            shown.extend(ends);
        }
        Some((shown, long))
    }

    /// The code points of some bytes inside the span of a quote, counted from the nearer end of that span.
    fn offsets(&self, position: usize, bytes: Range<usize>) -> Option<(u32, u32)> {
        let (source, span) = (self.source_text(&self.log.claims[position])?, self.quotes()[position]?.span?);
        let count = |bytes: Range<usize>| Some(source.get(bytes)?.chars().count() as u32);
        Some((
            span.start + count(span.bytes().start..bytes.start)?,
            span.end - count(bytes.end..span.bytes().end)?,
        ))
    }
}

/// The start and the end of a text that is too long to show, each cut between words where it has any.
pub fn ends_of(text: &str) -> Option<[&str; 2]> {
    text.chars().nth(2 * GAP_ENDS)?;
    let (head, tail) = (
        &text[..text.char_indices().nth(GAP_ENDS)?.0],
        &text[text.char_indices().nth_back(GAP_ENDS - 1)?.0..],
    );
    Some([
        head.rsplit_once(char::is_whitespace).map_or(head, |(words, _)| words),
        tail.split_once(char::is_whitespace).map_or(tail, |(_, words)| words),
    ])
}
