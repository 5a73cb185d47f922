//! Regular expressions that stand in the source.

use regex::Regex;

#[allow(clippy::expect_used, reason = "the pattern is a constant, and the tests compile each")]
pub fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("a pattern in the source is valid")
}
