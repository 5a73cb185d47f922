//! Shows what an absent quote comes closest to, as pieces from anywhere in its source. It never decides.
//!
//! Both texts become `words`. A `chain` of runs that they share grows into `pieces`, of which an `account` is given.

mod account;
mod chain;
mod pieces;
mod words;

use std::ops::Range;

use hashbrown::HashMap;
use strum::IntoStaticStr;

use super::span::{CodePoints, Span};
use account::Account;
use chain::Index;
use pieces::Side;
use words::Words;

/// The most words and marks of a quote that are compared.
const MOST_WORDS: usize = 5000;

/// The passages that a quote resembles, and how it differs from them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearMiss {
    /// From the first piece in the source to the last.
    pub span: Span,
    /// The passages, in the order of the quote.
    pub pieces: Vec<Span>,
    /// The gravest kind of difference.
    pub kind: Miss,
    /// The words of each kind.
    pub counts: WordCounts,
    /// Runs of words in reading order, as the source has them where both do. Each starts with the space before it.
    pub words: Vec<(Change, String)>,
    /// The same for the quote alone, all in its own spelling.
    pub quoted: Vec<(Change, String)>,
}

/// How a quote misses its source, from the mildest way to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Miss {
    /// All its words are there in order, with others between them.
    Skipped,
    /// Words or marks stand in the place of others, or pieces are out of order.
    Changed,
    /// It has words that stand in the place of none.
    Invented,
}

/// Numbers of words, without punctuation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WordCounts {
    /// All of the quote.
    pub words: u32,
    /// Those that the pieces have too.
    pub shared: u32,
    /// Those that stand in the place of others.
    pub changed: u32,
    /// Those that stand in the place of none.
    pub invented: u32,
    /// The words of the source that the quote passes over.
    pub skipped: u32,
}

/// Which side has a run of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Both, but for typography and case.
    Same,
    /// The quote added it.
    OnlyInQuote,
    /// The quote dropped it.
    OnlyInSource,
    /// It stands between two pieces. It is empty where the second comes earlier in the source.
    Skipped,
}

/// The passages of `source` most like `quote`, if they have at least half of its words.
///
/// ```
/// use groundrules_evidence::{Miss, nearest_passage};
///
/// let miss = nearest_passage("The deposit is never refunded.", "The deposit is refunded").unwrap();
/// assert_eq!((miss.kind, miss.counts.shared, miss.counts.skipped), (Miss::Skipped, 4, 1));
/// ```
pub fn nearest_passage(source: &str, quote: &str) -> Option<NearMiss> {
    PassageFinder::new(source).nearest(quote)
}

/// A source that is indexed once, for the near misses of many quotes.
pub struct PassageFinder<'a> {
    words: Words<'a>,
    /// Words become numbers from 1, and all that the source lacks become 0.
    numbers: HashMap<String, u32>,
    index: Index,
    code_points: CodePoints<'a>,
}

impl<'a> PassageFinder<'a> {
    /// The most bytes of a source that are searched.
    pub const MOST_BYTES: usize = 16 << 20;

    pub fn new(source: &'a str) -> Self {
        let source = &source[..source.floor_char_boundary(Self::MOST_BYTES)];
        let (words, mut numbers) = (Words::new(source), HashMap::new());
        let number_of = |key| {
            let unused = numbers.len() as u32 + 1;
            *numbers.entry(key).or_insert(unused)
        };
        let index = Index::new(words.keys().map(number_of).collect());
        Self { words, numbers, index, code_points: CodePoints::new(source) }
    }

    /// See [`nearest_passage`].
    pub fn nearest(&self, quote: &str) -> Option<NearMiss> {
        let quote = Words::new(quote);
        let number_of = |key| self.numbers.get(&key).copied().unwrap_or(0);
        let wanted: Vec<u32> = quote.keys().take(MOST_WORDS).map(number_of).collect();
        let sides = (
            Side { words: &quote, numbers: &wanted },
            Side { words: &self.words, numbers: &self.index.text },
        );
        let pieces = pieces::pieces(&self.index.chain(&wanted, &quote), sides.0, sides.1);

        let mut account = Account::new(&quote, &self.words);
        pieces.iter().for_each(|pairs| account.add_piece(pairs));
        account.add_own_words(wanted.len());
        let Account { counts, words, quoted, places, is_altered, .. } = account;
        let bytes: Vec<Range<usize>> = places.into_iter().map(|place| self.words.bytes(place)).collect();
        let all = bytes.iter().map(|piece| piece.start).min()?..bytes.iter().map(|piece| piece.end).max()?;
        let kind = match counts {
            WordCounts { invented: 1.., .. } => Miss::Invented,
            WordCounts { changed: 0, skipped: 1.., .. } if !is_altered => Miss::Skipped,
            _ => Miss::Changed,
        };
        let pieces = bytes.iter().map(|piece| self.code_points.span(piece)).collect();
        let is_alike = counts.shared > 0 && 2 * counts.shared >= quote.weight(0..wanted.len());
        is_alike.then(|| NearMiss { span: self.code_points.span(&all), pieces, kind, counts, words, quoted })
    }
}
