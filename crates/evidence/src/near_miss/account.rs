//! Counts the words of a quote's pieces by kind, and spells out their runs.

use std::ops::Range;

use super::pieces::Pair;
use super::words::Words;
use super::{Change, WordCounts};

/// Of skipped text with more than twice as many words, this many are shown at each end.
const SKIPPED_ENDS: usize = 100;

/// What is told of a quote's pieces, from its first word up to `done`.
pub struct Account<'a> {
    quote: &'a Words<'a>,
    source: &'a Words<'a>,
    done: usize,
    pub counts: WordCounts,
    pub words: Vec<(Change, String)>,
    pub quoted: Vec<(Change, String)>,
    /// The source's words of each piece.
    pub places: Vec<Range<usize>>,
    /// Whether a piece is out of order, or a sign or symbol differs.
    pub is_altered: bool,
}

impl<'a> Account<'a> {
    pub fn new(quote: &'a Words<'a>, source: &'a Words<'a>) -> Self {
        let counts = WordCounts { words: quote.weight(0..quote.len()), ..WordCounts::default() };
        let (words, quoted, places) = Default::default();
        Self { quote, source, done: 0, counts, words, quoted, places, is_altered: false }
    }

    pub fn add_piece(&mut self, pairs: &[Pair]) {
        let (Some(first), Some(last)) = (pairs.first(), pairs.last()) else { return };
        self.add_own_words(first.quote.start);
        match self.places.last().map(|earlier| earlier.end..first.source.start) {
            Some(skipped) if skipped.start > skipped.end => {
                self.is_altered = true;
                self.words.push((Change::Skipped, String::new()));
            }
            Some(skipped) if !skipped.is_empty() => self.add_skipped(skipped),
            _ => {}
        }
        pairs.iter().for_each(|pair| self.add(pair));
        self.places.push(first.source.start..last.source.end);
    }

    /// Adds the words of the quote up to `end`, which lie in no piece.
    pub fn add_own_words(&mut self, end: usize) {
        self.add(&Pair { quote: self.done..end, source: 0..0, is_same: false });
    }

    fn add_skipped(&mut self, run: Range<usize>) {
        self.counts.skipped += self.source.weight(run.clone());
        let shown = if run.len() > 2 * SKIPPED_ENDS {
            let [head, tail] =
                [run.start, run.end - SKIPPED_ENDS].map(|at| self.source.show(at..at + SKIPPED_ENDS));
            format!("{head} … {}", tail.trim_start())
        } else {
            self.source.show(run)
        };
        self.words.push((Change::Skipped, shown));
    }

    fn add(&mut self, Pair { quote, source, is_same }: &Pair) {
        self.done = quote.end;
        let (own, theirs) = (self.quote.weight(quote.clone()), self.source.weight(source.clone()));
        if *is_same {
            self.counts.shared += own;
            self.quoted.push((Change::Same, self.quote.show(quote.clone())));
            self.words.push((Change::Same, self.source.show(source.clone())));
            return;
        }
        // A misread space or letter makes two words of one, so up to twice as many stand in a word's place.
        let changed = own.min(2 * theirs);
        self.is_altered |=
            self.quote.has_symbol(quote.clone()) || (theirs == 0 && self.source.has_symbol(source.clone()));
        self.counts.changed += changed;
        self.counts.invented += own - changed;
        self.counts.skipped += theirs.saturating_sub(2 * own);
        if !quote.is_empty() {
            let (shown, is_ellipsis) =
                (self.quote.show(quote.clone()), own == 0 && self.quote.has_ellipsis(quote.clone()));
            self.words.extend((!is_ellipsis).then(|| (Change::OnlyInQuote, shown.clone())));
            self.quoted.push((if is_ellipsis { Change::Same } else { Change::OnlyInQuote }, shown));
        }
        self.words
            .extend((!source.is_empty()).then(|| (Change::OnlyInSource, self.source.show(source.clone()))));
    }
}
