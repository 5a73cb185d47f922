//! Lines of text for a person. Colour is always put in, and taken out where no terminal shows it.

use std::fmt;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};

use crate::printable;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const OPEN: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Default)]
pub struct Page(String);

/// A piece of a line. Whatever `text` holds, it stays text.
pub fn paint(style: Style, text: impl AsRef<str>) -> String {
    format!("{style}{}{style:#}", printable(text.as_ref()))
}

impl Page {
    /// Adds a line of pieces that [`paint`] made.
    pub fn line(&mut self, indent: usize, pieces: impl IntoIterator<Item = String>) {
        self.0.extend(std::iter::repeat_n(' ', indent));
        self.0.extend(pieces);
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
    }

    /// Adds a line without colour.
    pub fn text(&mut self, indent: usize, text: impl AsRef<str>) {
        self.line(indent, [paint(Style::new(), text)]);
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    /// The first `most` of some lines, and how many more there are.
    pub fn some(&mut self, indent: usize, lines: impl ExactSizeIterator<Item = String>, most: usize) {
        self.some_of(indent, lines.len(), lines.take(most));
    }

    /// The first lines of `count`, and how many more there are.
    pub fn some_of(&mut self, indent: usize, count: usize, lines: impl Iterator<Item = String>) {
        let more = count - lines.map(|line| self.text(indent, line)).count();
        if more > 0 {
            self.line(indent, [paint(DIM, format!("and {more} more"))]);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

/// `{:#}` has the colours.
impl fmt::Display for Page {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if formatter.alternate() { formatter.write_str(&self.0) } else { strip_str(&self.0).fmt(formatter) }
    }
}
