//! Places in a source, in code points for people and in bytes for slicing.

use std::ops::Range;

/// A passage of the original text. Its end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// The code points before the passage.
    pub start: u32,
    /// The code points up to its end.
    pub end: u32,
    /// The bytes before the passage.
    pub byte_start: u32,
    /// The bytes up to its end.
    pub byte_end: u32,
}

impl Span {
    /// The range that slices the passage out of its source.
    pub fn bytes(&self) -> Range<usize> {
        self.byte_start as usize..self.byte_end as usize
    }
}

const BLOCK: usize = 128;

/// Turns byte offsets into code points without counting from the start each time.
pub struct CodePoints<'a> {
    text: &'a [u8],
    /// The code points before each block; empty for ASCII, where bytes are code points.
    before_block: Vec<usize>,
}

impl<'a> CodePoints<'a> {
    /// Counts the code points of `text`.
    pub fn new(text: &'a str) -> Self {
        let mut before_block = Vec::new();
        if !text.is_ascii() {
            before_block.push(0);
            before_block.extend(text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
                *total += count(block);
                Some(*total)
            }));
        }
        Self { text: text.as_bytes(), before_block }
    }

    /// The code points before a byte.
    pub fn before(&self, byte: usize) -> usize {
        let counted = self.before_block.get(byte / BLOCK);
        counted.map_or(byte, |counted| counted + count(&self.text[byte - byte % BLOCK..byte]))
    }

    /// The byte at which a code point starts, or the text's end.
    pub fn byte(&self, code_point: usize) -> usize {
        if self.before_block.is_empty() {
            return code_point.min(self.text.len());
        }
        let block = self.before_block.partition_point(|&before| before <= code_point) - 1;
        let mut starts = (block * BLOCK..self.text.len()).filter(|&at| self.text[at] & 0xc0 != 0x80);
        starts.nth(code_point - self.before_block[block]).unwrap_or(self.text.len())
    }

    /// These bytes as a span.
    pub fn span(&self, bytes: &Range<usize>) -> Span {
        Span {
            start: narrow(self.before(bytes.start)),
            end: narrow(self.before(bytes.end)),
            byte_start: narrow(bytes.start),
            byte_end: narrow(bytes.end),
        }
    }
}

/// The code points that start in at most one block. A sum of single bytes vectorizes best.
fn count(block: &[u8]) -> usize {
    block.iter().map(|&byte| u8::from(byte & 0xc0 != 0x80)).fold(0, u8::wrapping_add).into()
}

pub fn narrow(number: usize) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
