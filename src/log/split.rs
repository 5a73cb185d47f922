//! Turns some lines of a log into events that need no file, for a run that spreads them over machines.

use datalog::symbols::{Sym, Symbols};

use super::event::Kind;
use super::identity::{self, Digest};
use super::model::{BadLine, Place};
use super::read::{Input, Purpose, ReadError, ReadOptions, gather};

/// An event, and the ids that tie it to others.
pub struct Piece {
    pub tie: Tie,
    pub place: Place,
    /// One line of our own format.
    pub text: String,
}

pub enum Tie {
    Source { id: String },
    Request { id: String, retry_of: String },
    Receipt { request: String },
    Claim { id: String, request: String },
    Answer { digest: Digest },
}

pub struct Split {
    pub pieces: Vec<Piece>,
    /// Those that are bad by themselves. Repeats and conflicts are still among the pieces.
    pub bad_lines: Vec<BadLine>,
    /// Each warning with the first line that it is about.
    pub warnings: Vec<(Place, &'static str)>,
    pub digests: Vec<Digest>,
    /// Whether there are a provider's lines, which mean something only beside all others.
    pub has_batch: bool,
}

pub fn split(input: Input) -> Result<Split, ReadError> {
    let (all, _) = gather(&[input], &ReadOptions::default(), Symbols::default(), Purpose::Export)?;
    let text = |symbol: Sym| all.symbols.text(symbol).to_owned();
    let mut sources = all.sources.iter().map(|(_, it)| (Tie::Source { id: text(it.id) }, it.place));
    let mut requests = (all.requests.iter())
        .map(|(_, it)| (Tie::Request { id: text(it.id), retry_of: text(it.retry_of) }, it.place));
    let mut receipts =
        all.receipts.iter().map(|(_, it)| (Tie::Receipt { request: text(it.request) }, it.receipt.place));
    let mut claims = all
        .claims
        .iter()
        .map(|(_, it)| (Tie::Claim { id: text(it.id), request: text(it.request) }, it.place));
    let mut answers = all.answers.iter().map(|&(digest, ref it)| (Tie::Answer { digest }, it.place));
    // Events and their lines were collected in the same order.
    let pieces = all.lines.into_iter().filter_map(|line| {
        let (tie, place) = match line.kind {
            Kind::Source => sources.next(),
            Kind::Request => requests.next(),
            Kind::Receipt => receipts.next(),
            Kind::Claim => claims.next(),
            Kind::Answer => answers.next(),
        }?;
        Some(Piece { tie, place, text: line.text })
    });
    let remarks = all.remarks.iter().filter_map(|(&warning, places)| Some((*places.iter().min()?, warning)));
    Ok(Split {
        pieces: pieces.collect(),
        warnings: remarks.collect(),
        bad_lines: all.bad_lines,
        digests: all.digests,
        has_batch: all.has_batch,
    })
}

/// The hash of a log whose parts had these digests.
pub fn sha256_of(digests: Vec<Digest>) -> String {
    identity::of_set(digests)
}
