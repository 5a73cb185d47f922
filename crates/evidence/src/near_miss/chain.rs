//! Chooses the runs of words that a quote most likely took from its source, wherever they stand.
//!
//! An index gives the few places of each rare word, pair or triple of the quote, and each place grows into
//! a run. The best chain of runs has the most words, less a price for each gap and each leap. So a long true
//! piece beats scattered words nearby, and a short common phrase far away does not pay for its leap.
//! The work depends on the quote's length, and on the source's only by a logarithm.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;

use super::words::Words;

/// How many places are tried for each word of a quote.
const MOST_PLACES: usize = 16;
/// How many of the longest runs are chained. That takes their square in steps.
const MOST_RUNS: usize = 300;
/// How many more words than the quote a source may have between two runs of one piece.
const SHORT_GAP: usize = 8;
/// A leap over more words than this leaves the paragraph.
const SHORT_LEAP: usize = 200;
/// The score of a word. A mark of punctuation scores 1.
const WORD: i64 = 10;

/// Words that are the same in the quote and in the source.
#[derive(Clone, Copy)]
pub struct Run {
    pub quote: usize,
    pub source: usize,
    pub length: usize,
}

impl Run {
    pub fn in_quote(self) -> Range<usize> {
        self.quote..self.quote + self.length
    }

    pub fn in_source(self) -> Range<usize> {
        self.source..self.source + self.length
    }

    /// Whether `next` belongs to the same piece.
    pub fn is_near(self, next: Self) -> bool {
        let gap = next.source.checked_sub(self.in_source().end);
        gap.is_some_and(|gap| gap <= next.quote - self.in_quote().end + SHORT_GAP)
    }

    fn without_first(self, count: usize) -> Option<Self> {
        let length = self.length.checked_sub(count).filter(|&length| length > 0)?;
        Some(Self { quote: self.quote + count, source: self.source + count, length })
    }

    /// What is left of this run once `earlier` has its words. No word of the source is quoted twice in a row.
    fn after(self, earlier: Self) -> Option<Self> {
        let run = self.without_first(earlier.in_quote().end.saturating_sub(self.quote))?;
        let is_inside = earlier.in_source().contains(&run.source);
        run.without_first(if is_inside { earlier.in_source().end - run.source } else { 0 })
    }
}

/// The words of a source as numbers, and their positions in the order of the three words from there on.
pub struct Index {
    pub text: Vec<u32>,
    positions: Vec<u32>,
}

impl Index {
    pub fn new(text: Vec<u32>) -> Self {
        let mut positions: Vec<u32> = (0..).take(text.len()).collect();
        positions.sort_unstable_by_key(|&at| (first(&text[at as usize..], 3), at));
        Self { text, positions }
    }

    fn places(&self, words: &[u32]) -> &[u32] {
        let at = |position: &u32| first(&self.text[*position as usize..], words.len());
        let from = &self.positions[self.positions.partition_point(|position| at(position) < words)..];
        &from[..from.partition_point(|position| at(position) == words)]
    }

    fn runs(&self, wanted: &[u32]) -> Vec<Run> {
        let mut runs = Vec::new();
        // For each shift between quote and source, how far the quote's words are in a run already.
        let mut reached = HashMap::new();
        for at in 0..wanted.len() {
            let places = |count| self.places(first(&wanted[at..], count));
            let rare = (1..3).map(places).find(|places| places.len() <= MOST_PLACES);
            for &place in rare.unwrap_or_else(|| places(3)).iter().take(MOST_PLACES) {
                let (place, same) = (place as usize, |(a, b): &(&u32, &u32)| a == b);
                let reached = reached.entry(place.wrapping_sub(at)).or_insert(0);
                if *reached <= at {
                    let back = wanted[..at]
                        .iter()
                        .rev()
                        .zip(self.text[..place].iter().rev())
                        .take_while(same)
                        .count();
                    *reached = at + wanted[at..].iter().zip(&self.text[place..]).take_while(same).count();
                    runs.push(Run { quote: at - back, source: place - back, length: *reached - at + back });
                }
            }
        }
        runs
    }

    /// The best chain, in the order of the quote.
    pub fn chain(&self, wanted: &[u32], quote: &Words) -> Vec<Run> {
        let score = |run: Run| i64::from(quote.weight(run.in_quote())) * (WORD - 1) + run.length as i64;
        let mut runs = self.runs(wanted);
        runs.sort_by_key(|&run| (Reverse(score(run)), run.source));
        runs.truncate(MOST_RUNS);
        runs.sort_by_key(|run| (run.quote, run.source));
        // For each run, the score of the best chain that ends with it, and the run before it there.
        let mut best: Vec<(i64, Option<usize>)> = Vec::with_capacity(runs.len());
        for &run in &runs {
            let joined = runs.iter().zip(&best).enumerate().filter_map(|(index, (&earlier, (total, _)))| {
                let rest = run.after(earlier)?;
                Some((total + score(rest) - price(earlier, rest, quote), Some(index)))
            });
            best.push(
                joined
                    .chain([(score(run), None)])
                    .min_by_key(|&(total, _)| Reverse(total))
                    .unwrap_or_default(),
            );
        }
        let last = (0..runs.len()).min_by_key(|&index| (Reverse(best[index].0), runs[index].source));
        let mut chain: Vec<Run> =
            std::iter::successors(last, |&index| best[index].1).map(|index| runs[index]).collect();
        chain.reverse();
        without_overlaps(chain, quote)
    }
}

fn first(words: &[u32], count: usize) -> &[u32] {
    &words[..words.len().min(count)]
}

fn price(earlier: Run, next: Run, quote: &Words) -> i64 {
    let between = earlier.in_quote().end..next.quote;
    match next.source.checked_sub(earlier.in_source().end) {
        Some(gap) if earlier.is_near(next) => {
            2 + gap.abs_diff(between.len()) as i64 + gap.min(between.len()) as i64
        }
        Some(_) if between.len() <= 3 && quote.has_ellipsis(between) => WORD + WORD / 2,
        Some(..SHORT_LEAP) => 3 * WORD,
        Some(_) => 4 * WORD + 2,
        None => 4 * WORD + 3,
    }
}

/// Words that two runs share go to the later one from the end of a sentence on, and else to the earlier.
fn without_overlaps(chain: Vec<Run>, quote: &Words) -> Vec<Run> {
    let mut parted: Vec<Run> = Vec::with_capacity(chain.len());
    for run in chain {
        if let Some(last) = parted.last_mut() {
            let mut cuts = run.quote.max(last.quote + 1)..=last.in_quote().end;
            last.length =
                cuts.rfind(|&cut| quote.ends_sentence(cut - 1)).map_or(last.length, |cut| cut - last.quote);
        }
        parted.extend(parted.last().map_or(Some(run), |&last| run.after(last)));
    }
    parted
}
