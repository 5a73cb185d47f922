//! Finds where a quote would read on, if it passed over some furniture and some footnote marks.
//!
//! Both texts are cut down to their letters and digits. In that skeleton each piece of furniture and each mark is
//! a jump that may be taken or not. A walk that uses up the quote is only a candidate: it says what to leave out
//! and how to spell the raised glyphs, and the caller's matcher decides on the result.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::map::{Bytes, Map, bytes, touching};
use super::respell::{self, Run};
use super::scripts::{is_note_mark, is_note_sign};
use super::view::View;

/// How many places are offered for one quote.
const MOST_READINGS: usize = 8;
/// The most steps for one quote. Only repetitive text takes that many.
const MOST_STEPS: usize = 1_000_000;
/// How many bytes a reading shows on each side of its quote.
const MARGIN: usize = 1500;
/// A glyph with no mapping may stand for this many bytes: a symbol, or a ligature.
const LONGEST_GLYPH: usize = 3;

/// A place where a quote may be.
pub struct Alignment {
    /// The text around it, without what the quote passes over.
    pub view: View,
    /// The quote, with raised and lowered glyphs spelt as they are there.
    pub quote: String,
    /// Where it starts in the view, in bytes.
    pub start: usize,
    /// As it was given, the quote has a figure that the text lacks: `4.504` for `4.50⁴`.
    pub alters_figure: bool,
    /// It runs through a glyph that could not be read.
    pub is_in_doubt: bool,
}

/// A text's letters and digits in lower case, without accents.
#[derive(Default)]
struct Skeleton {
    key: Vec<u8>,
    /// For each byte of the key, where its character starts in the text.
    at: Vec<u32>,
}

impl Skeleton {
    fn of(text: &str) -> Self {
        let mut skeleton = Self::default();
        for (at, c) in text.char_indices() {
            if c.is_ascii_alphanumeric() {
                skeleton.key.push(c.to_ascii_lowercase() as u8);
            } else if !c.is_ascii() && !only_looks_like_letters(c) {
                for c in c.nfkd().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()) {
                    skeleton.key.extend(c.encode_utf8(&mut [0; 4]).bytes());
                }
            }
            skeleton.at.resize(skeleton.key.len(), at as u32);
        }
        skeleton
    }

    fn index(&self, offset: usize) -> usize {
        self.at.partition_point(|&at| (at as usize) < offset)
    }
}

/// Signs that decompose to letters, though nobody types them so.
fn only_looks_like_letters(c: char) -> bool {
    matches!(c, '™' | 'º' | 'ʼ')
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Furniture,
    Mark,
    /// A power, an index or a raised word, which is never passed over.
    Script,
    Unmapped,
}

/// A part of the shown text that a quote may spell differently, or not at all.
struct Part {
    kind: Kind,
    shown: Range<usize>,
    key: Range<usize>,
}

/// One way of laying a quote on the text.
#[derive(Clone)]
struct Walk {
    at: usize,
    used: usize,
    /// The first part that has not been decided on.
    next: usize,
    /// Each part met, how much of the quote came before it, and whether it was passed over.
    met: Vec<(usize, usize, bool)>,
}

/// Lays quotes on one text.
pub struct Aligner<'a> {
    text: &'a str,
    map: &'a Map,
    shown: &'a View,
    skeleton: Skeleton,
    parts: Vec<Part>,
    /// By byte of the skeleton: whether a part starts there.
    forks: Vec<bool>,
}

impl<'a> Aligner<'a> {
    /// Nothing, if the text has no part that a quote could pass over or spell differently.
    pub fn new(text: &'a str, map: &'a Map, shown: &'a View) -> Option<Self> {
        let seen = |&source: &Bytes| shown.offset(source[0] as usize)..shown.offset(source[1] as usize);
        let raised = map.raised.iter().map(seen).map(|run| {
            let is_mark = is_note_mark(&shown.text()[..run.start], &shown.text()[run.clone()]);
            (if is_mark { Kind::Mark } else { Kind::Script }, run)
        });
        let unmapped = shown.text().match_indices(char::REPLACEMENT_CHARACTER);
        let mut parts: Vec<_> = (map.furniture.iter().map(|source| (Kind::Furniture, seen(source))))
            .chain(raised)
            .chain(map.lowered.iter().map(|source| (Kind::Script, seen(source))))
            .chain(unmapped.map(|(at, glyph)| (Kind::Unmapped, at..at + glyph.len())))
            .filter(|(_, shown)| !shown.is_empty())
            .collect();
        if parts.is_empty() {
            return None;
        }
        parts.sort_by_key(|(_, shown)| shown.start);
        let skeleton = Skeleton::of(shown.text());
        let part = |(kind, shown): (Kind, Range<usize>)| Part {
            kind,
            key: skeleton.index(shown.start)..skeleton.index(shown.end),
            shown,
        };
        let parts: Vec<Part> = parts.into_iter().map(part).collect();
        let mut forks = vec![false; skeleton.key.len() + 1];
        parts.iter().for_each(|part| forks[part.key.start] = true);
        Some(Self { text, map, shown, skeleton, parts, forks })
    }

    /// The places where `quote` has the text's letters and digits, and meets a part on the way.
    pub fn readings(&self, quote: &str) -> Vec<Alignment> {
        self.readings_within(quote, 0..self.text.len())
    }

    /// The same, for the places that start among these bytes of the text.
    pub fn readings_within(&self, quote: &str, source: Range<usize>) -> Vec<Alignment> {
        let quote = respell::without_tags(quote);
        let needle = Skeleton::of(&quote);
        let Some(&first) = needle.key.first() else { return Vec::new() };
        let [from, to] = [source.start, source.end].map(|at| self.skeleton.index(self.shown.offset(at)));
        let mut steps = MOST_STEPS;
        let starts = memchr::memchr_iter(first, &self.skeleton.key[from..to]).map(|start| from + start);
        let readings = starts.filter_map(|start| {
            let walk = self.walk(start, &needle.key, &mut steps)?;
            self.reading(start, &walk, &quote, &needle)
        });
        readings.take(MOST_READINGS).collect()
    }

    /// How far the quote and the text agree from these places on, up to the next part.
    fn agreement(&self, at: usize, rest: &[u8]) -> usize {
        let text = self.skeleton.key[at..].iter().zip(&self.forks[at..]);
        text.zip(rest).enumerate().take_while(|&(i, ((a, &forks), b))| a == b && (i == 0 || !forks)).count()
    }

    /// The first walk from `start` that uses up the quote. It takes a part before it passes over it.
    fn walk(&self, start: usize, quote: &[u8], steps: &mut usize) -> Option<Walk> {
        let agreed = self.agreement(start, quote);
        if agreed < quote.len() && !self.forks[start + agreed] {
            return None;
        }
        let next = self.parts.partition_point(|part| part.key.start < start);
        let mut open = vec![Walk { at: start, used: 0, next, met: Vec::new() }];
        while let Some(mut walk) = open.pop() {
            loop {
                if walk.used == quote.len() {
                    return Some(walk);
                }
                *steps = steps.checked_sub(1)?;
                if let Some(part) = self.parts.get(walk.next).filter(|part| part.key.start <= walk.at) {
                    *steps = steps.checked_sub(walk.met.len())?;
                    if walk.used > 0 {
                        open.extend(self.passes(&walk, part, quote.len()));
                    }
                    walk.met.push((walk.next, walk.used, false));
                    walk.next += 1;
                    continue;
                }
                let agreed = self.agreement(walk.at, &quote[walk.used..]);
                if agreed == 0 {
                    break;
                }
                (walk.at, walk.used) = (walk.at + agreed, walk.used + agreed);
            }
        }
        None
    }

    /// The ways on from `walk` that do not read `part`.
    fn passes(&self, walk: &Walk, part: &Part, length: usize) -> impl Iterator<Item = Walk> {
        let standing_for = match part.kind {
            Kind::Furniture | Kind::Mark => 0..1,
            Kind::Unmapped => 1..LONGEST_GLYPH.min(length - walk.used) + 1,
            Kind::Script => 0..0,
        };
        let next = self.parts.partition_point(|other| other.shown.start < part.shown.end);
        let met = [&walk.met[..], &[(walk.next, walk.used, true)]].concat();
        standing_for.map(move |size| Walk {
            at: part.key.end,
            used: walk.used + size,
            next,
            met: met.clone(),
        })
    }

    fn reading(&self, start: usize, walk: &Walk, quote: &str, needle: &Skeleton) -> Option<Alignment> {
        let shown = self.shown.text();
        let [first, last] = [start, walk.at - 1].map(|at| self.skeleton.at[at] as usize);
        let (mut omitted, mut runs, mut is_in_doubt) = (Vec::new(), Vec::new(), false);
        for &(part, used, is_passed) in &walk.met {
            let Part { kind, shown: place, key } = &self.parts[part];
            let between = |at: usize| needle.at.get(at).map_or(quote.len(), |&at| at as usize);
            let has_sign = || {
                quote[between(used.saturating_sub(1))..between(used)]
                    .contains(|c| is_note_sign(c) || shown[place.clone()].contains(c))
            };
            match kind {
                Kind::Unmapped => is_in_doubt |= place.end + 1 >= first,
                _ if place.end <= first => {}
                _ if is_passed => omitted.push(place.clone()),
                Kind::Furniture | Kind::Mark if key.is_empty() && !has_sign() => omitted.push(place.clone()),
                Kind::Furniture => {}
                Kind::Mark | Kind::Script => {
                    runs.push(Run { source: place.clone(), in_quote: between(used) })
                }
            }
        }
        if omitted.is_empty() && runs.is_empty() && !is_in_doubt {
            return None;
        }
        let (quote, alters_figure) = respell::respell(quote, shown, &runs)?;
        let window =
            shown.floor_char_boundary(first.saturating_sub(MARGIN))..shown.ceil_char_boundary(last + MARGIN);
        let (window, own) =
            (self.shown.source(window), self.shown.source(first..shown.ceil_char_boundary(last + 1)));
        // The words around a passage of the body are those of the body.
        let is_beside = |furniture: &Range<usize>| furniture.end <= own.start || own.end <= furniture.start;
        let is_body = touching(&self.map.furniture, own.start..own.start + 1).next().is_none();
        let beside =
            touching(&self.map.furniture, window.clone()).filter(|other| is_body && is_beside(other));
        let omitted = omitted.into_iter().map(|place| self.shown.source(place));
        let omitted = omitted.chain(beside).chain(touching(&self.map.hidden, window.clone()));
        let view = View::new(self.text, self.map, window, omitted.map(bytes).collect());
        Some(Alignment { start: view.offset(own.start), view, quote, alters_figure, is_in_doubt })
    }
}
