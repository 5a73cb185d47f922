//! Looks for a value in its quote: as text, and then as the same numbers and dates in other spellings.

use strum::{IntoStaticStr, VariantArray};

use super::locate::Haystack;
use super::quote::{QuoteLevel, is_empty_quote};
use super::tokens::{self, Meaning, prepare, tokens};
use super::{boundaries, search};

/// The most words, numbers and marks in a value that is compared by meaning.
const MOST_TOKENS: usize = 256;

/// How closely a quote holds a value, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ValueLevel {
    /// Verbatim.
    Exact,
    /// The same but for typography.
    Normalized,
    /// Letter case differs too.
    Recased,
    /// The same numbers and dates in another spelling.
    Equivalent,
    /// Not there, or only inside a longer word or number.
    Absent,
}

/// How closely `quote` holds `value`.
pub fn match_value(value: &str, quote: &str) -> ValueLevel {
    if is_empty_quote(value) {
        return ValueLevel::Absent;
    }
    let value = value.trim();
    if search::occurrences(quote.as_bytes(), value.as_bytes())
        .any(|at| boundaries::is_whole(quote, at..at + value.len()))
    {
        return ValueLevel::Exact;
    }
    match Haystack::new(quote).best(&[value]).first().map(|found| found.level) {
        Some(QuoteLevel::Normalized) => ValueLevel::Normalized,
        Some(QuoteLevel::Recased) => ValueLevel::Recased,
        _ if is_equivalent(value, quote) => ValueLevel::Equivalent,
        _ => ValueLevel::Absent,
    }
}

fn is_equivalent(value: &str, quote: &str) -> bool {
    let wanted = tokens::of_value(value);
    if wanted.len() > MOST_TOKENS || wanted.iter().all(|meaning| matches!(meaning, Meaning::Text(_))) {
        return false;
    }
    let quote = prepare(quote);
    tokens(&quote).windows(wanted.len()).any(|run| {
        run.iter().map(|token| &token.meaning).eq(&wanted)
            && boundaries::is_whole(&quote, run[0].bytes.start..run[run.len() - 1].bytes.end)
    })
}
