//! Marks the claims that a request's source cannot settle, and says how to name the real document.

use std::cell::LazyCell;

use evidence::{ValueLevel, find_value};
use memchr::memmem;

use super::Asked;
use super::sources::{Shown, letters};
use crate::import::mapping::Message;
use crate::log::Caveat;
use crate::log::reply::{Item, Reading, Statement};

const ECHOED: &str = "the message that is taken for the source may only repeat the model's earlier reply, so \
    what it repeats is unknown; name the document's `message` under `[source]` in a `--map`";
const AMONG_INSTRUCTIONS: &str = "quotes that the document lacks are in what looks like the instructions around \
    it, so they are unknown; to say where the document is, set `after` and `before` under `[source]` in a `--map`";

/// Gives the warnings that the marks call for.
pub fn mark(reading: &mut Reading, shown: &[Shown], asked: &Asked) -> Vec<String> {
    if shown.iter().any(Shown::is_from_a_file) {
        return Vec::new();
    }
    let mut claims: Vec<&mut Statement> = reading.items.iter_mut().filter_map(Item::claim_mut).collect();
    let mut warnings = Vec::new();
    let is_shown = |claim: &Statement| shown.iter().any(|each| each.has(claim));
    let echoes = claims.iter_mut().filter(|claim| asked.earlier.may_echo(claim) && is_shown(claim));
    let has_echoes = echoes.map(|claim| claim.caveat = Some(Caveat::EchoedReply)).count() > 0;
    warnings.extend(has_echoes.then(|| ECHOED.to_owned()));
    claims.retain(|claim| claim.caveat.is_none());

    let left_out =
        Vec::from_iter(shown.iter().map(|each| each.left_out.as_str()).filter(|it| !it.is_empty()));
    let strays = Vec::from_iter(claims.iter().map(|claim| LazyCell::new(|| !is_shown(claim))));
    let shown_bytes: usize = shown.iter().filter_map(Shown::text).map(str::len).sum();
    let among = |text: &str| {
        let letters = LazyCell::new(|| letters(text));
        let mut tests: [&dyn Fn(usize) -> bool; 2] =
            [&|at| *strays[at], &|at| has_evidence(claims[at], text, || &letters)];
        // The shorter text is asked first, and mostly spares the other.
        tests.rotate_left(usize::from(text.len() < shown_bytes));
        Vec::from_iter((0..claims.len()).filter(|&at| tests.iter().all(|test| test(at))))
    };
    let mut doubted: Vec<usize> = left_out.into_iter().flat_map(among).collect();
    warnings.extend((!doubted.is_empty()).then(|| AMONG_INSTRUCTIONS.to_owned()));
    // Of messages that hold as many, the first: a complaint about a reply repeats its quotes.
    let held =
        Vec::from_iter(asked.other_messages.iter().rev().map(|(message, text)| (*message, among(text))));
    let best = held.iter().filter(|(_, held)| !held.is_empty()).max_by_key(|(_, held)| held.len());
    warnings.extend(best.map(|&(message, _)| take_instead(message)));
    if has_echoes || asked.may_have_source_elsewhere {
        doubted.extend(held.into_iter().flat_map(|(_, held)| held));
    }
    if let Some(gap) = &asked.gap {
        warnings.extend(strays.iter().any(|is_stray| **is_stray).then(|| {
            format!("the request has {gap}, so a quote that its source lacks is unknown; give the document with `--sources`")
        }));
        doubted = (0..claims.len()).collect();
    }
    drop(strays);
    doubted.into_iter().for_each(|at| claims[at].caveat = Some(Caveat::PartialSource));
    warnings
}

/// Whether a text seems to have what a claim rests on. It only tells where to look: the evidence still decides.
pub fn has_evidence<'t>(claim: &Statement, text: &str, its_letters: impl FnOnce() -> &'t str) -> bool {
    let has = |text: &str, part: &str| {
        text.len() >= part.len() && memmem::find(text.as_bytes(), part.as_bytes()).is_some()
    };
    match claim.is_searched || claim.quote.is_empty() {
        true => find_value(&claim.value, text, 0..text.len()).level != ValueLevel::Absent,
        false => has(text, claim.quote.trim()) || has(its_letters(), &letters(&claim.quote)),
    }
}

fn take_instead(message: Message) -> String {
    let (place, setting) = match message {
        Message::Number(1) => ("the first user message".to_owned(), "\"first\"".to_owned()),
        Message::Number(number) => (format!("user message {number}"), number.to_string()),
        _ => ("the system prompt".to_owned(), "\"system\"".to_owned()),
    };
    format!(
        "quotes that the source lacks are in {place}; if that is the document and not an example, \
         put `message = {setting}` under `[source]` in a `--map`"
    )
}
