//! Sorts events, keeps one of each repeat, and leaves out all sides of a conflict.

use std::cmp::Ordering;

use datalog::symbols::{Sym, Symbols};
use rayon::prelude::*;
use words::natural_order;

use super::collect::Received;
use super::identity::Digest;
use super::members::excerpt;
use super::model::{BadLine, Claim, LogLine, Request, Source};

/// Below this many events, threads cost more than they save.
const WORTH_THREADS: usize = 20_000;

/// An event of which a log may hold only one for each key.
pub trait Keyed: Send + Sync {
    fn key(&self) -> (Sym, Sym);
    fn place(&self) -> LogLine;
    /// What is wrong with a second one, given the two texts of the key.
    fn conflict(id: &str, revision: &str) -> String;
    fn absorb(&mut self, _repeat: &Self, _symbols: &Symbols) {}
}

pub struct Repeats<'a> {
    pub symbols: &'a Symbols,
    pub files: &'a [String],
    pub bad_lines: &'a mut Vec<BadLine>,
}

impl Repeats<'_> {
    /// The events that stand, in natural order of key. Of repeats, the first in the files is kept.
    pub fn standing<T: Keyed>(&mut self, mut events: Vec<(Digest, T)>) -> Vec<T> {
        let symbols = self.symbols;
        sort(&mut events, |a, b| order(symbols, a.1.key(), b.1.key()));
        let mut stands = vec![false; events.len()];
        let mut first = 0;
        for same in events.chunk_by_mut(|a, b| a.1.key() == b.1.key()) {
            if let [(digest, kept), repeats @ ..] = same {
                stands[first] = repeats.iter().all(|(other, _)| other == digest);
                repeats.iter().for_each(|(_, repeat)| kept.absorb(repeat, symbols));
            }
            if !stands[first] {
                self.report(same);
            }
            first += same.len();
        }
        events.into_iter().zip(stands).filter_map(|((_, event), stands)| stands.then_some(event)).collect()
    }

    /// An event that takes the id of a reply's claim conflicts with it. `claims` are in order.
    pub fn drop_clashes(&mut self, claims: &mut Vec<Claim>) {
        let mut clashing = hashbrown::HashSet::new();
        for pair in claims.windows(2).filter(|pair| pair[0].id == pair[1].id) {
            self.report_one(&pair[0], &pair[1]);
            self.report_one(&pair[1], &pair[0]);
            clashing.insert(pair[0].id);
        }
        claims.retain(|claim| !clashing.contains(&claim.id));
    }

    fn report<T: Keyed>(&mut self, same: &[(Digest, T)]) {
        let (first_digest, first) = &same[0];
        let Some((_, rival)) = same.iter().find(|(digest, _)| digest != first_digest) else { return };
        for (digest, event) in same {
            self.report_one(event, if digest == first_digest { rival } else { first });
        }
    }

    fn report_one<T: Keyed>(&mut self, event: &T, other: &T) {
        let [id, revision] = <[Sym; 2]>::from(event.key()).map(|part| excerpt(self.symbols.text(part)));
        let cause = format!("{} at {}", T::conflict(&id, &revision), other.place().in_files(self.files));
        self.bad_lines.push(BadLine { place: event.place(), cause });
    }
}

/// The natural order of two pairs of texts.
pub fn order(symbols: &Symbols, a: (Sym, Sym), b: (Sym, Sym)) -> Ordering {
    let (a, b) = if a.0 == b.0 { (a.1, b.1) } else { (a.0, b.0) };
    natural_order(symbols.text(a), symbols.text(b))
}

pub fn sort_claims(symbols: &Symbols, claims: &mut [Claim]) {
    sort(claims, |a, b| order(symbols, a.key(), b.key()));
}

fn sort<T: Send + Sync>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    if items.len() < WORTH_THREADS {
        items.sort_by(compare);
    } else if !items.par_windows(2).all(|pair| compare(&pair[0], &pair[1]).is_le()) {
        items.par_sort_by(compare);
    }
}

impl Keyed for Source {
    fn key(&self) -> (Sym, Sym) {
        (self.id, self.revision)
    }

    fn place(&self) -> LogLine {
        self.place
    }

    fn conflict(id: &str, revision: &str) -> String {
        format!("revision `{revision}` of the source `{id}` has another content")
    }

    fn absorb(&mut self, repeat: &Self, symbols: &Symbols) {
        if repeat.at > self.at {
            (self.at, self.place) = (repeat.at, repeat.place);
        }
        if symbols.text(repeat.file) > symbols.text(self.file) {
            self.file = repeat.file;
        }
        // A stored reading of a document is the one that old verdicts rest on. None rest on one without words.
        let stored = |source: &Self| {
            let text = source.text.document().filter(|it| it.is_stored).map(|_| (*source.text).clone())?;
            Some((!text.as_ref().is_ok_and(|text| text.trim().is_empty()), text))
        };
        if stored(repeat) > stored(self) {
            self.text = repeat.text.clone();
        }
    }
}

impl Keyed for Request {
    fn key(&self) -> (Sym, Sym) {
        (self.id, Sym::EMPTY)
    }

    fn place(&self) -> LogLine {
        self.place
    }

    fn conflict(id: &str, _: &str) -> String {
        format!("the request `{id}` has another content")
    }
}

impl Keyed for Received {
    fn key(&self) -> (Sym, Sym) {
        (self.request, Sym::EMPTY)
    }

    fn place(&self) -> LogLine {
        self.receipt.place
    }

    fn conflict(id: &str, _: &str) -> String {
        format!("the request `{id}` has another receipt")
    }
}

impl Keyed for Claim {
    fn key(&self) -> (Sym, Sym) {
        (self.id, Sym::EMPTY)
    }

    fn place(&self) -> LogLine {
        self.place
    }

    fn conflict(id: &str, _: &str) -> String {
        format!("the claim `{id}` has another content")
    }
}
