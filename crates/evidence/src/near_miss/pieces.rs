//! Grows a chain of runs into pieces, each of which sets a part of the quote against a passage word by word.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::chain::Run;
use super::words::Words;

/// The most words of a gap that are searched for shared ones. A diff takes at worst their square in steps.
const MOST_DIFFED: usize = 40;
/// How many words at a piece's end may differ and still be set against the source's next ones.
const MOST_CHANGED: u32 = 3;

/// Words of the quote and of the source that are the same, or stand in each other's place.
pub struct Pair {
    pub quote: Range<usize>,
    pub source: Range<usize>,
    pub is_same: bool,
}

/// A text's words, and the number of each.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub words: &'a Words<'a>,
    pub numbers: &'a [u32],
}

/// The pairs of each piece. Words of the quote that lie in no piece are in no pair.
pub fn pieces(chain: &[Run], quote: Side, source: Side) -> Vec<Vec<Pair>> {
    let groups: Vec<&[Run]> = chain.chunk_by(|&earlier, &next| earlier.is_near(next)).collect();
    let mut pieces: Vec<Vec<Pair>> = Vec::new();
    for (index, runs) in groups.iter().enumerate() {
        let (first, last) = (runs[0], runs[runs.len() - 1]);
        // A piece reaches up to its neighbours, and in the source only to those that stand in order.
        let (earlier, next) =
            (pieces.last().and_then(|piece| piece.last()), groups.get(index + 1).map(|runs| runs[0]));
        let from = earlier.map(|pair| pair.source.end).filter(|&end| end <= first.source).unwrap_or(0);
        let to = next.map(|run| run.source).filter(|&start| start >= last.in_source().end);
        let before = [earlier.map_or(0, |pair| pair.quote.end)..first.quote, from..first.source];
        let after = [
            last.in_quote().end..next.map_or(quote.numbers.len(), |run| run.quote),
            last.in_source().end..to.unwrap_or(source.numbers.len()),
        ];
        let [back, back_there] =
            reach([quote, source], before.map(|range| range.rev().take(MOST_DIFFED).collect()), false);
        let ends_sentence = quote.words.ends_sentence(last.in_quote().end - 1);
        let [on, on_there] =
            reach([quote, source], after.map(|range| range.take(MOST_DIFFED).collect()), ends_sentence);

        let (mut pairs, mut done) = (Vec::new(), (first.quote - back, first.source - back_there));
        for run in *runs {
            pairs.extend(diff(done.0..run.quote, done.1..run.source, quote, source));
            pairs.push(Pair { quote: run.in_quote(), source: run.in_source(), is_same: true });
            done = (run.in_quote().end, run.in_source().end);
        }
        pairs.extend(diff(done.0..done.0 + on, done.1..done.1 + on_there, quote, source));
        pairs.dedup_by(|next, pair| {
            let is_alike = next.is_same == pair.is_same;
            if is_alike {
                (pair.quote.end, pair.source.end) = (next.quote.end, next.source.end);
            }
            is_alike
        });
        pieces.push(pairs);
    }
    pieces
}

/// How many of the words at these positions, which lead away from a piece, still belong to it on each side.
fn reach([quote, source]: [Side; 2], [here, there]: [Vec<usize>; 2], mut ends_sentence: bool) -> [usize; 2] {
    let numbers =
        |side: Side, positions: &[usize]| positions.iter().map(|&at| side.numbers[at]).collect::<Vec<_>>();
    let weight = |side: Side, positions: &[usize]| {
        positions.iter().map(|&at| side.words.weight(at..at + 1)).sum::<u32>()
    };
    let near = &there[..there.len().min(here.len() + 2)];
    let (mut score, mut best, mut reach) = (0, 0, [0, 0]);
    for op in capture_diff_slices(Algorithm::Myers, &numbers(quote, &here), &numbers(source, near)) {
        let (tag, quoted, sourced) = op.as_tag_tuple();
        score += match tag {
            DiffTag::Equal => i64::from(weight(quote, &here[quoted.clone()])) + quoted.len() as i64,
            _ => -(quoted.len().max(sourced.len()) as i64),
        };
        if tag == DiffTag::Equal && score >= best {
            (best, reach) = (score, [quoted.end, sourced.end]);
            ends_sentence = quote.words.ends_sentence(here[quoted.end - 1]);
        }
    }
    // A few last words of a sentence stand for those that the source has there.
    let in_sentence = |side: Side, positions: &[usize]| {
        positions.iter().take_while(|&&at| !side.words.ends_sentence(at)).count()
    };
    let (here, there) = (&here[reach[0]..], &there[reach[1]..]);
    let (left, left_there) = (in_sentence(quote, here), in_sentence(source, there));
    let words = weight(quote, &here[..left]);
    let needed =
        (0..=left_there).find(|&count| weight(source, &there[..count]) >= words).unwrap_or(left_there);
    let is_changed = !ends_sentence && (1..=MOST_CHANGED).contains(&words) && needed > 0;
    if is_changed { [reach[0] + left, reach[1] + needed] } else { reach }
}

fn diff(here: Range<usize>, there: Range<usize>, quote: Side, source: Side) -> Vec<Pair> {
    if here.len().max(there.len()) > MOST_DIFFED {
        return vec![Pair { quote: here, source: there, is_same: false }];
    }
    let ops =
        capture_diff_slices(Algorithm::Myers, &quote.numbers[here.clone()], &source.numbers[there.clone()]);
    let mut done = (here.start, there.start);
    let pair = |op: &similar::DiffOp| {
        let start = done;
        done = (start.0 + op.old_range().len(), start.1 + op.new_range().len());
        Pair { quote: start.0..done.0, source: start.1..done.1, is_same: op.tag() == DiffTag::Equal }
    };
    ops.iter().map(pair).collect()
}
