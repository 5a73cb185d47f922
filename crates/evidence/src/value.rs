//! Looks for a value in the passage that its quote points to. The quote's own spelling supports nothing.

use std::ops::Range;

use strum::{IntoStaticStr, VariantArray};

use super::doubts::Doubt;
use super::elision;
use super::passage::{Candidate, Passage};
use super::quote::{QuoteLevel, is_empty_quote};
use super::span::narrow;
use super::tokens::{self, Meaning};
use crate::clock;
use crate::conventions::{self, Convention};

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
    /// The value is absent, but is the figure at its place times this power of ten.
    pub shift: i8,
    /// One bit for each [`Convention`].
    readings: u8,
    place: (u32, u32),
}

impl ValueMatch {
    const ABSENT: Self = Self {
        level: ValueLevel::Absent,
        doubt: None,
        drops_brackets: false,
        shift: 0,
        readings: 0,
        place: (0, 0),
    };

    fn at(level: ValueLevel, Candidate { doubt, in_brackets, bytes: (start, end) }: Candidate) -> Self {
        Self {
            level,
            doubt,
            drops_brackets: in_brackets,
            shift: 0,
            readings: 0,
            place: (narrow(start), narrow(end)),
        }
    }

    /// For a value that is absent, the readings in which it is there after all.
    pub fn readings(self) -> impl Iterator<Item = Convention> {
        Convention::VARIANTS.iter().copied().filter(move |&reading| self.readings & 1 << reading as u8 != 0)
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
        (
            self.level == ValueLevel::Absent,
            self.place().is_none(),
            self.doubt,
            self.drops_brackets,
            self.level,
        )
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
        // All that its quote was forgiven, a value that is that quote is forgiven too.
        [piece] if value.trim() == quote.trim() => ValueMatch {
            level: ValueLevel::Exact,
            ..find_value(&source[piece.clone()], source, piece.clone())
        },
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
    let are_sources_own = || matches!(pieces, [only] if elision::pieces(&source[only.clone()]).is_some());
    let is_elided =
        whole.level == ValueLevel::Absent && elision::pieces(quote).is_some() && !are_sources_own();
    let own = elision::pieces(value).filter(|own| is_elided && own.len() <= MOST_TOKENS);
    own.and_then(|own| own.iter().map(|piece| best(piece)).max_by_key(ValueMatch::rank)).unwrap_or(whole)
}

/// How `value` stands in the bytes `within` of `text`, whose ends must cut no word or number.
///
/// ```
/// use groundrules_evidence::{Convention, ValueLevel, find_value};
///
/// let row = "Widget\t2\t450.00\t(12.50)";
/// assert_eq!(find_value("450", row, 0..row.len()).place(), Some(9..15));
/// assert_eq!(find_value("2450", row, 0..row.len()).level, ValueLevel::Absent);
/// assert!(find_value("-12.5", row, 0..row.len()).readings().eq([Convention::Brackets]));
/// ```
pub fn find_value(value: &str, text: &str, within: Range<usize>) -> ValueMatch {
    if within.is_empty() || is_empty_quote(value) {
        return ValueMatch::ABSENT;
    }
    let (value, passage) = (value.trim(), Passage { text, bytes: within });
    let mut best = None;
    // The level is that of the closest spelling, and the doubts are those of the plainest place.
    let mut settles = |level: ValueLevel, place: Candidate| {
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
    let has_figures =
        wanted.len() <= MOST_TOKENS && !wanted.iter().all(|meaning| matches!(meaning, Meaning::Text(_)));
    let read = has_figures.then(|| passage.read());
    if let Some(place) = read.as_ref().and_then(|read| read.best(&wanted, |_| true)) {
        settles(ValueLevel::Equivalent, place);
    }
    let best = best.or_else(|| Some((ValueLevel::Equivalent, passage.repunctuated(value).min()?)));
    if let Some((level, place)) = best {
        return ValueMatch::at(level, place);
    } else if let Some((day, time)) = clock::split(value) {
        return with_time(find_value(day, text, passage.bytes.clone()), time, &passage);
    }
    read.and_then(|read| conventions::find(read, &wanted, text)).map_or(
        ValueMatch::ABSENT,
        |(readings, shift, place)| {
            let drops_brackets = place.in_brackets && readings == 0;
            ValueMatch { readings, shift, drops_brackets, ..ValueMatch::at(ValueLevel::Absent, place) }
        },
    )
}

/// A day without a time stands for its midnight.
fn with_time(day: ValueMatch, (time, has_zone): (clock::Time, bool), passage: &Passage) -> ValueMatch {
    let Some(place) = day.place() else { return day };
    let written = clock::after_day(&passage.text[place.end..])
        .map(|(time, rest)| (time, passage.text.len() - rest.len()));
    let (end, is_in_doubt) = match written {
        Some((other, end)) if other == time && end <= passage.bytes.end => (end, has_zone),
        _ if time == clock::Time::midnight() => (place.end, written.is_some_and(|(other, _)| other != time)),
        _ => return ValueMatch::ABSENT,
    };
    let doubt = day.doubt.or(is_in_doubt.then_some(Doubt::Unit));
    ValueMatch {
        level: day.level.max(ValueLevel::Equivalent),
        doubt,
        place: (day.place.0, narrow(end)),
        ..day
    }
}
