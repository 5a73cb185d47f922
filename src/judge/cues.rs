//! Finds which of the rules' cues reach each claim's value. Each text is read once, for all of its claims.

use std::ops::Range;

use datalog::engine::Table;
use datalog::value::Value;
use evidence::{CuePhrase, CueRole, Cues, Span, find_value, meaning};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::measure::{FEW_CLAIMS, Measured};

/// How many occurrences of a value in one quote are looked at.
const MOST_PLACES: usize = 100;

/// The rows of `cue_in_scope`, given those of `cue_phrase` and `cue_spelling`. Call this outside any thread pool.
pub fn in_scope(listed: &Table, spellings: &Table, measured: &Measured) -> Vec<[Value; 2]> {
    let log = &measured.log;
    let phrase = |row: usize| {
        let &[text, effect, role] = listed.row(row) else { return None };
        let role = log.text(role.symbol()).parse().ok()?;
        // What may turn out to be no row must not narrow a scope meanwhile.
        let narrows = matches!(role, CueRole::EndsForward | CueRole::EndsBackward | CueRole::LookAlike);
        let phrase = CuePhrase { text: log.text(text.symbol()), role, group: effect.symbol().index() };
        (listed.is_certain(row) || !narrows).then_some((phrase, text))
    };
    let mut phrases: Vec<(CuePhrase, Value)> = (0..listed.len()).filter_map(phrase).collect();
    if phrases.is_empty() {
        return Vec::new();
    }
    // Which of two spellings of a cue a proof names must not depend on the order of a table.
    phrases.sort_by_key(|(phrase, _)| phrase.text);
    let (phrases, texts): (Vec<_>, Vec<_>) = phrases.into_iter().unzip();
    let cues = Cues::new(&phrases);
    let places = Places::new(spellings, measured);

    let found = (0..log.claims.len()).filter_map(|position| Some((position, measured.reading(position)?)));
    let mut found: Vec<(usize, (&str, Span))> = found.collect();
    found.sort_by_key(|(_, (text, _))| text.as_ptr());
    let by_text: Vec<_> =
        found.chunk_by(|(_, (one, _)), (_, (other, _))| std::ptr::eq(*one, *other)).collect();
    let read = |claims: &&[(usize, (&str, Span))]| {
        let scopes = cues.scopes(claims[0].1.0);
        let mut rows = Vec::new();
        for &(position, (text, quote)) in *claims {
            for place in places.of(position, text, quote.bytes()) {
                rows.extend(scopes.over(place).map(|phrase| (position, phrase)));
            }
        }
        rows
    };
    let least_texts = if found.len() < FEW_CLAIMS { usize::MAX } else { 1 };
    let mut rows: Vec<(usize, usize)> =
        by_text.par_iter().with_min_len(least_texts).flat_map_iter(read).collect();
    rows.sort_unstable();
    rows.into_iter().map(|(position, phrase)| [log.claims[position].id.into(), texts[phrase]]).collect()
}

/// Finds where claims' values stand.
struct Places<'m> {
    measured: &'m Measured,
    /// By property, or `*`, and by the meaning of a value.
    spellings: HashMap<(&'m str, &'m str), Vec<&'m str>>,
}

impl<'m> Places<'m> {
    fn new(table: &Table, measured: &'m Measured) -> Self {
        measured.values();
        let mut spellings = HashMap::<_, Vec<_>>::new();
        for row in (0..table.len()).map(|row| table.row(row)) {
            let [property, meaning, spelling] =
                [0, 1, 2].map(|column| measured.log.text(row[column].symbol()));
            spellings.entry((property, meaning)).or_default().push(spelling);
        }
        Self { measured, spellings }
    }

    /// Each place in its quote, since any of them may be meant; or else the whole quote.
    fn of(&self, position: usize, text: &str, quote: Range<usize>) -> Vec<Range<usize>> {
        let (measured, claim) = (self.measured, &self.measured.log.claims[position]);
        let value = measured.log.text(claim.value);
        let mut places = with_repeats(value, measured.values()[position].place(), text, &quote);
        if !self.spellings.is_empty() {
            let (property, meaning) = (measured.log.text(claim.property), meaning(value));
            let listed = [property, "*"].map(|property| self.spellings.get(&(property, meaning.as_str())));
            for spelling in listed.into_iter().flatten().flatten() {
                places.extend(with_repeats(
                    spelling,
                    measured.find(spelling, position).place(),
                    text,
                    &quote,
                ));
            }
        }
        if places.is_empty() { vec![quote] } else { places }
    }
}

/// The place where a value was found in a quote, and the others where it stands there.
fn with_repeats(
    value: &str,
    found: Option<Range<usize>>,
    text: &str,
    quote: &Range<usize>,
) -> Vec<Range<usize>> {
    let Some(found) = found else { return Vec::new() };
    let (mut unsearched, mut places) = (vec![quote.start..found.start, found.end..quote.end], vec![found]);
    while let Some(part) = unsearched.pop().filter(|_| places.len() < MOST_PLACES) {
        let place = (!part.is_empty()).then(|| find_value(value, text, part.clone()).place()).flatten();
        if let Some(place) = place {
            unsearched.extend([part.start..place.start, place.end..part.end]);
            places.push(place);
        }
    }
    places
}
