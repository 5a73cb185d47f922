#![doc = include_str!("../README.md")]

mod boundaries;
mod chars;
mod date;
mod decimal;
mod elision;
mod emphasis;
mod fold;
mod glyphs;
mod locate;
mod meaning;
mod near_miss;
mod number;
mod number_words;
mod numerals;
mod places;
#[cfg(test)]
mod properties;
mod quote;
mod rewrite;
mod search;
mod sentence;
mod spacing;
mod span;
mod tidy;
mod tokens;
mod units;
mod value;
mod vocabulary;

pub use chars::{is_hangul, is_invisible, is_unspaced};
pub use elision::left_out;
pub use meaning::meaning;
pub use near_miss::{Change, NearMiss, PassageFinder, nearest_passage};
pub use quote::{Quote, QuoteLevel, QuoteMatch, is_empty_quote, match_quotes};
pub use sentence::sentence;
pub use span::Span;
pub use value::{ValueLevel, match_value};
