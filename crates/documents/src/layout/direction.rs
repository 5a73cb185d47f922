//! Puts Arabic and Hebrew, which a page has from left to right, in the order of reading.

use unicode_bidi::{Level, ParagraphBidiInfo};

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !c.is_numeric()
}

/// Whether more of these letters run to the left than to the right.
pub fn runs_leftwards(letters: impl Iterator<Item = char>) -> bool {
    letters.filter(|c| c.is_alphabetic()).map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i64>() > 0
}

/// The order in which text is shown undoes itself: numbers and Latin words keep running from the left.
pub fn as_read(seen: &str) -> String {
    let level = if runs_leftwards(seen.chars()) { Level::rtl() } else { Level::ltr() };
    // Brackets face the other way in what was seen, and must not be paired by that.
    let plain = seen.replace(['(', ')', '[', ']'], "|");
    let (levels, runs) = ParagraphBidiInfo::new(&plain, Some(level)).visual_runs(0..plain.len());
    let mut read = String::with_capacity(seen.len());
    for run in runs {
        match levels[run.start].is_rtl() {
            true => read.extend(seen[run].chars().rev()),
            false => read.push_str(&seen[run]),
        }
    }
    // Some programs name a bracket by its shape, and others by its meaning.
    for [open, close] in [['(', ')'], ['[', ']']] {
        if read.find(open).zip(read.find(close)).is_some_and(|(opened, closed)| closed < opened) {
            read = read
                .chars()
                .map(|c| {
                    if c == open {
                        close
                    } else if c == close {
                        open
                    } else {
                        c
                    }
                })
                .collect();
        }
    }
    read
}
