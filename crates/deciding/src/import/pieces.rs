//! Turns some lines of a log into events that need no file, for a run that spreads them over machines.

use std::borrow::Cow;

use datalog::symbols::Symbols;

use super::export::standing_alone;
use super::read::{Gathered, Kept, ReadError, gather};
use super::{Input, ReadOptions};
use crate::files::Json;
use crate::log::event::{Body, Event};
use crate::log::identity::Digest;
use crate::log::{BadLine, LogLine};

/// An event, and the ids that tie it to others.
pub struct Piece {
    pub tie: Tie,
    pub place: LogLine,
    /// One line of our own format.
    pub text: String,
}

pub enum Tie {
    Source { id: String },
    Request { id: String, retry_of: String },
    Receipt { request: String },
    Claim { id: String, request: String },
    Answer { digest: Digest, request: String },
}

pub struct Split {
    pub pieces: Vec<Piece>,
    /// Those that are bad by themselves. Repeats and conflicts are still among the pieces.
    pub bad_lines: Vec<BadLine>,
    /// Each warning with the first line that it is about.
    pub warnings: Vec<(LogLine, Cow<'static, str>)>,
    pub digests: Vec<Digest>,
    /// Whether there are a provider's lines, which mean something only beside all others.
    pub has_batch: bool,
}

impl Kept for (Tie, String) {
    fn of_event(event: &Event, object: &Json) -> Option<Self> {
        let tie = match &event.body {
            Body::Source(source) => Tie::Source { id: source.id.into() },
            Body::Request(request) => {
                Tie::Request { id: request.id.into(), retry_of: request.retry_of.into() }
            }
            Body::Receipt(receipt) => Tie::Receipt { request: receipt.request.into() },
            Body::Claim(claim) => Tie::Claim { id: claim.id.to_string(), request: claim.request.into() },
            Body::Answer(answer) => Tie::Answer { digest: event.digest, request: answer.request.into() },
        };
        Some((tie, standing_alone(event, object)))
    }
}

pub fn split(input: Input) -> Result<Split, ReadError> {
    let (Gathered { events, notes, has_batch, .. }, kept) =
        gather(&[input], &ReadOptions::default(), Symbols::default())?;
    let remarks =
        notes.remarks.into_iter().filter_map(|(warning, places)| Some((*places.iter().min()?, warning)));
    Ok(Split {
        pieces: kept.into_iter().map(|(place, (tie, text))| Piece { tie, place, text }).collect(),
        warnings: remarks.collect(),
        bad_lines: events.bad_lines,
        digests: events.digests,
        has_batch,
    })
}
