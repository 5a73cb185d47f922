#![doc = include_str!("../README.md")]

mod boundaries;
mod brackets;
mod chars;
mod date;
mod decimal;
mod doubts;
mod elision;
mod emphasis;
mod fold;
mod glyphs;
mod locate;
mod meaning;
mod money;
mod near_miss;
mod number;
mod number_words;
mod numerals;
mod passage;
mod places;
#[cfg(test)]
mod properties;
mod quote;
mod readings;
mod rewrite;
mod scales;
mod search;
mod sentence;
mod signs;
mod spacing;
mod span;
mod tidy;
mod tokens;
mod units;
mod value;
mod vocabulary;

pub use brackets::has_accounting_style;
pub use chars::{is_hangul, is_invisible, is_unspaced};
pub use doubts::Doubt;
pub use elision::{kept, left_out};
pub use meaning::meaning;
pub use near_miss::{Change, NearMiss, PassageFinder, nearest_passage};
pub use quote::{Quote, QuoteLevel, QuoteMatch, is_empty_quote, match_quotes};
pub use readings::Reading;
pub use sentence::sentence;
pub use span::Span;
pub use value::{ValueLevel, ValueMatch, find_quoted_value, find_value, match_value};
