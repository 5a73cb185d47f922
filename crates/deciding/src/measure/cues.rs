//! Finds which of the rules' cues reach each claim's value.

use std::ops::Range;
use std::sync::{Arc, PoisonError};

use datalog::engine::{IndexId, Table};
use datalog::value::Value;
use evidence::{CuePhrase, CueRole, Cues, Scopes, meaning, statement};
use rayon::prelude::*;

use super::repeats::in_quote;
use super::{FEW_CLAIMS, Measured};
use crate::log::Log;
use crate::policy::tables::PreparedCues;

/// The rows of `cue_in_scope`, given those of `cue_phrase` and `cue_spelling`. Call this outside any thread pool.
pub fn in_scope(listed: &Table, spellings: &Table, measured: &Measured) -> Vec<[Value; 2]> {
    let log = &measured.log;
    if listed.is_empty() {
        return Vec::new();
    }
    let (prepared, places) = (PreparedCues::of(listed, measured), ValueFinder::new(spellings, measured));
    let PreparedCues { cues, rows: of_phrases, .. } = &*prepared;
    let mut quotes = Vec::from_iter((0..log.claims.len()).filter_map(|at| Some((at, places.quote(at)?))));
    // In the order of their texts, neighbours share a statement.
    quotes.sort_by_key(|(_, (text, quote))| (text.as_ptr().addr(), quote.start));
    let read = |reader: &mut Reader, (position, (text, quote)): (usize, (&str, Range<usize>))| {
        let mut rows = Vec::new();
        let Some((start, scopes)) = reader.scopes_around(cues, text, quote.clone()) else { return rows };
        for place in places.of(position, text, quote) {
            let phrases = scopes.over(place.start.saturating_sub(start)..place.end.saturating_sub(start));
            rows.extend(phrases.map(|phrase| (position, phrase)));
        }
        rows
    };
    let all = quotes.into_par_iter().with_min_len(FEW_CLAIMS);
    let mut rows: Vec<(usize, usize)> = all.map_init(Reader::default, read).flatten_iter().collect();
    rows.sort_unstable();
    rows.into_iter()
        .map(|(position, phrase)| [log.claims[position].id.into(), listed.row(of_phrases[phrase])[0]])
        .collect()
}

/// Keeps what the next claim is likely to share with the last.
#[derive(Default)]
struct Reader {
    /// The address of a text, and whether it may have a cue at all.
    text: (usize, bool),
    statement: Option<(Range<usize>, Option<Scopes>)>,
}

impl Reader {
    /// Up to this size, a look at the whole text costs less than finding a few of its statements.
    const SHORT_TEXT: usize = 8192;

    /// Where the quote's statement starts, and the scopes in it.
    fn scopes_around(&mut self, cues: &Cues, text: &str, quote: Range<usize>) -> Option<(usize, &Scopes)> {
        if self.text.0 != text.as_ptr().addr() {
            let may_have_cue = text.len() > Self::SHORT_TEXT || cues.may_be_in(text);
            *self = Self { text: (text.as_ptr().addr(), may_have_cue), statement: None };
        }
        let around = self.text.1.then(|| statement(text, quote))?;
        let kept = self.statement.take().filter(|(other, _)| *other == around);
        let words = &text[around.clone()];
        let read = || (around, cues.may_be_in(words).then(|| cues.scopes(words)));
        let (around, scopes) = self.statement.insert(kept.unwrap_or_else(read));
        Some((around.start, scopes.as_ref()?))
    }
}

impl PreparedCues {
    /// Most logs under one policy have the same phrases.
    fn of(listed: &Table, measured: &Measured) -> Arc<Self> {
        let mut key = listed.certain_len().to_string();
        for cell in (0..listed.len()).flat_map(|row| listed.row(row)) {
            key.push('\0');
            key.push_str(measured.log.text(cell.symbol()));
        }
        let mut last = measured.search.tables.cues.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = last.take().filter(|other| other.key == key);
        Arc::clone(last.insert(kept.unwrap_or_else(|| Arc::new(Self::new(key, listed, &measured.log)))))
    }

    fn new(key: String, listed: &Table, log: &Log) -> Self {
        let phrase = |row: usize| {
            let &[text, effect, role] = listed.row(row) else { return None };
            let role = log.text(role.symbol()).parse().ok()?;
            // What may turn out to be no row must not narrow a scope meanwhile.
            let narrows = matches!(role, CueRole::EndsForward | CueRole::EndsBackward | CueRole::LookAlike);
            let phrase = CuePhrase { text: log.text(text.symbol()), role, group: effect.symbol().index() };
            (listed.is_certain(row) || !narrows).then_some((phrase, row))
        };
        let mut phrases = Vec::from_iter((0..listed.len()).filter_map(phrase));
        // Which of two spellings of a cue a proof names must not depend on the order of a table.
        phrases.sort_by_key(|(phrase, _)| phrase.text);
        let (phrases, rows): (Vec<_>, _) = phrases.into_iter().unzip();
        Self { key, cues: Cues::new(&phrases), rows }
    }
}

/// Finds where claims' values stand.
struct ValueFinder<'m> {
    measured: &'m Measured,
    /// `cue_spelling`, and its index on a property and a meaning. That serves all logs of a policy.
    spellings: (&'m Table, IndexId),
}

impl<'m> ValueFinder<'m> {
    fn new(table: &'m Table, measured: &'m Measured) -> Self {
        measured.values();
        Self { measured, spellings: (table, table.index_on(&[0, 1])) }
    }

    /// Of an elided quote only the piece with the value, since its gaps may be as long as the source.
    fn quote(&self, position: usize) -> Option<(&'m str, Range<usize>)> {
        let (text, span) = self.measured.reading(position)?;
        let value = self.measured.values()[position].place().unwrap_or_default();
        let mut pieces = self.measured.elided_pieces(position).into_iter().flatten();
        Some((text, pieces.find(|piece| value.start < piece.end).cloned().unwrap_or(span.bytes())))
    }

    /// Each place in its quote, since any of them may be meant; or else the whole quote.
    fn of(&self, position: usize, text: &str, quote: Range<usize>) -> Vec<Range<usize>> {
        let (measured, claim) = (self.measured, &self.measured.log.claims[position]);
        let value = measured.log.text(claim.value);
        let mut places = in_quote(value, measured.values()[position].place(), text, &quote);
        let ((table, index), symbols) = (self.spellings, &measured.log.symbols);
        if let Some(meaning) = (!table.is_empty()).then(|| symbols.find(&meaning(value))).flatten() {
            let keys = [Some(claim.property), symbols.find("*")]
                .map(|property| Some([property?.into(), meaning.into()]));
            for row in keys.iter().flatten().flat_map(|key| table.rows_with(index, key)) {
                let spelling = symbols.text(table.row(row)[2].symbol());
                places.extend(in_quote(spelling, measured.find(spelling, position).place(), text, &quote));
            }
        }
        if places.is_empty() { vec![quote] } else { places }
    }
}
