//! Tells Markdown emphasis from the stars and underscores that mean something: `5*3`, `a_b`, `A*`.

use std::ops::Range;

use super::chars::{is_letter, is_letter_or_number};

/// The most bytes between two markers that form a pair.
pub const REACH: usize = 1000;

/// A run of one to three stars or underscores, with its neighbours. The text's ends count as spaces.
struct Run {
    bytes: Range<usize>,
    stars: bool,
    before: char,
    after: char,
}

impl Run {
    fn is_bold(&self) -> bool {
        self.stars && self.bytes.len() > 1
    }

    fn can_open(&self) -> bool {
        let in_word = self.is_bold() && is_letter(self.before) && is_letter(self.after);
        in_word || (self.starts_a_word() && !self.is_operator())
    }

    fn can_close(&self) -> bool {
        let in_word = self.stars && is_letter_or_number(self.before) && is_letter(self.after);
        in_word || (self.ends_a_word() && !self.is_operator())
    }

    fn starts_a_word(&self) -> bool {
        !is_letter_or_number(self.before) && !self.after.is_whitespace()
    }

    fn ends_a_word(&self) -> bool {
        !self.before.is_whitespace() && !is_letter_or_number(self.after)
    }

    /// As in `2*(3+4)*5` or `2**-1`.
    fn is_operator(&self) -> bool {
        (self.before.is_numeric() || self.before == ')') && (self.after.is_numeric() || self.after == '(')
    }

    /// A quote may begin or end inside bold text, so its stars need no partner.
    fn is_lone_bold(&self) -> bool {
        let signed_power = self.before.is_numeric() && self.after == '-';
        self.is_bold() && (self.starts_a_word() || self.ends_a_word()) && !self.is_operator() && !signed_power
    }
}

/// The byte ranges of the emphasis markers in `text`, in order.
pub fn markers(text: &str) -> Vec<Range<usize>> {
    let mut markers = Vec::new();
    // The unclosed marker of each character and length.
    let mut open: [[Option<Range<usize>>; 3]; 2] = Default::default();
    for run in runs(text) {
        let slot = &mut open[usize::from(run.stars)][run.bytes.len() - 1];
        match slot.take_if(|opener| run.can_close() && run.bytes.start - opener.end <= REACH) {
            Some(opener) => markers.extend([opener, run.bytes.clone()]),
            None if run.can_open() => *slot = Some(run.bytes.clone()),
            None => {}
        }
        if run.is_lone_bold() {
            markers.push(run.bytes);
        }
    }
    markers.sort_unstable_by_key(|marker| marker.start);
    markers.dedup();
    markers
}

fn runs(text: &str) -> impl Iterator<Item = Run> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'*', b'_', bytes)
        .filter(move |&start| start == 0 || bytes[start - 1] != bytes[start])
        .map(move |start| start..start + bytes[start..].iter().take_while(|&&b| b == bytes[start]).count())
        .filter(|run| run.len() <= 3)
        .map(move |run| Run {
            stars: bytes[run.start] == b'*',
            before: text[..run.start].chars().next_back().unwrap_or(' '),
            after: text[run.end..].chars().next().unwrap_or(' '),
            bytes: run,
        })
}
