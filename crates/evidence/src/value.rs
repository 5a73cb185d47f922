//! Looks for a value in the passage that its quote points to. The quote's own spelling supports nothing.

use std::ops::Range;

use strum::{IntoStaticStr, VariantArray};

use super::doubts::Doubt;
use super::elision;
use super::passage::{Passage, Place};
use super::quote::{QuoteLevel, is_empty_quote};
use super::readings::{self, Reading};
use super::span::narrow;
use super::tokens::{self, Meaning};

/// The most words, numbers and marks in a value that is compared by meaning.
const MOST_TOKENS: usize = 256;

/// How closely a passage holds a value, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ValueLevel {
    /// Verbatim.
    Exact,
    /// The same but for typography.
    Normalized,
    /// Letter case differs too.
    Recased,
    /// The same numbers and dates in another spelling.
    Equivalent,
    /// Not there, or only inside a longer word or number.
    Absent,
}

/// What was found of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueMatch {
    /// The best level of any place.
    pub level: ValueLevel,
    /// What speaks against the best place.
    pub doubt: Option<Doubt>,
    /// The value was found only as a figure in brackets, and has no minus for them.
    pub drops_brackets: bool,
    /// One bit for each [`Reading`].
    readings: u8,
    place: (u32, u32),
}

impl ValueMatch {
    const ABSENT: Self =
        Self { level: ValueLevel::Absent, doubt: None, drops_brackets: false, readings: 0, place: (0, 0) };

    fn at(level: ValueLevel, Place { doubt, in_brackets, bytes: (start, end) }: Place) -> Self {
        Self { level, doubt, drops_brackets: in_brackets, readings: 0, place: (narrow(start), narrow(end)) }
    }

    /// For a value that is absent, the readings in which it is there after all.
    pub fn readings(self) -> impl Iterator<Item = Reading> {
        Reading::VARIANTS.iter().copied().filter(move |&reading| self.readings & 1 << reading as u8 != 0)
    }

    /// Whether the value is there, whatever the source's conventions and beyond doubt.
    pub fn is_plain(self) -> bool {
        self.level != ValueLevel::Absent && self.doubt.is_none() && !self.drops_brackets
    }

    /// The bytes of the text where the value stands, if only in one of its readings.
    pub fn place(self) -> Option<Range<usize>> {
        Some(self.place.0 as usize..self.place.1 as usize).filter(|place| !place.is_empty())
    }

    /// The better of two is the lesser.
    fn rank(&self) -> impl Ord + use<> {
        (self.level == ValueLevel::Absent, self.readings == 0, self.doubt, self.drops_brackets, self.level)
    }
}

/// How closely `text` holds `value`.
pub fn match_value(value: &str, text: &str) -> ValueLevel {
    find_value(value, text, 0..text.len()).level
}

/// How `value` stands in the pieces of `source` where `quote` was found. Only an elided quote has several.
///
/// With no piece to read, this only says whether the value is in the quote itself.
pub fn find_quoted_value(value: &str, quote: &str, source: &str, pieces: &[Range<usize>]) -> ValueMatch {
    let in_source = match pieces {
        [] => return ValueMatch { place: (0, 0), ..find_value(value, quote, 0..quote.len()) },
        [piece] if source[piece.clone()] == *quote.trim() => return find_value(value, source, piece.clone()),
        _ => in_pieces(value, quote, source, pieces),
    };
    // Typography that the value shares with its quote counts against the quote alone.
    match in_source.level {
        ValueLevel::Absent => in_source,
        _ => ValueMatch {
            level: Some(match_value(value, quote))
                .filter(|&level| level != ValueLevel::Absent)
                .unwrap_or(in_source.level),
            ..in_source
        },
    }
}

/// A value may have the ellipses of its quote. Then its worst piece counts.
fn in_pieces(value: &str, quote: &str, source: &str, pieces: &[Range<usize>]) -> ValueMatch {
    let best = |value: &str| {
        let found = pieces.iter().map(|piece| find_value(value, source, piece.clone()));
        found.min_by_key(ValueMatch::rank).unwrap_or(ValueMatch::ABSENT)
    };
    let whole = best(value);
    let is_elided = whole.level == ValueLevel::Absent && elision::pieces(quote).is_some();
    let own = elision::pieces(value).filter(|own| is_elided && own.len() <= MOST_TOKENS);
    own.and_then(|own| own.iter().map(|piece| best(piece)).max_by_key(ValueMatch::rank)).unwrap_or(whole)
}

/// How `value` stands in the bytes `within` of `text`, whose ends must cut no word or number.
///
/// ```
/// use groundrules_evidence::{Reading, ValueLevel, find_value};
///
/// let row = "Widget\t2\t450.00\t(12.50)";
/// assert_eq!(find_value("450", row, 0..row.len()).place(), Some(9..15));
/// assert_eq!(find_value("2450", row, 0..row.len()).level, ValueLevel::Absent);
/// assert!(find_value("-12.5", row, 0..row.len()).readings().eq([Reading::Brackets]));
/// ```
pub fn find_value(value: &str, text: &str, within: Range<usize>) -> ValueMatch {
    if is_empty_quote(value) {
        return ValueMatch::ABSENT;
    }
    let (value, passage) = (value.trim(), Passage { text, bytes: within });
    let mut best = None;
    // The level is that of the closest spelling, and the doubts are those of the plainest place.
    let mut settles = |level: ValueLevel, place: Place| {
        let is_plain = place.is_plain();
        let (old_level, old_place) = best.take().unwrap_or((level, place.clone()));
        best = Some((level.min(old_level), place.min(old_place)));
        is_plain
    };
    let mut is_settled = passage.verbatim(value).any(|place| settles(ValueLevel::Exact, place));
    for (level, place) in if is_settled { Vec::new() } else { passage.normalized(value) } {
        let level = if level == QuoteLevel::Recased { ValueLevel::Recased } else { ValueLevel::Normalized };
        is_settled |= settles(level, place);
    }
    let wanted = if is_settled { Vec::new() } else { tokens::of_value(value) };
    if wanted.len() <= MOST_TOKENS && !wanted.iter().all(|meaning| matches!(meaning, Meaning::Text(_))) {
        let read = passage.read();
        match read.best(&wanted, |_| true) {
            Some(place) => _ = settles(ValueLevel::Equivalent, place),
            None if best.is_none() => {
                return readings::find(read, &wanted, text).map_or(
                    ValueMatch::ABSENT,
                    |(readings, place)| ValueMatch {
                        readings,
                        drops_brackets: false,
                        ..ValueMatch::at(ValueLevel::Absent, place)
                    },
                );
            }
            None => {}
        }
    }
    best.map_or(ValueMatch::ABSENT, |(level, place)| ValueMatch::at(level, place))
}
