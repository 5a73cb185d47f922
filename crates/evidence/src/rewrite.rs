//! A text made from another by edits, with the way back from its offsets to the original's.

use std::ops::Range;

/// Bytes `old` of the original became bytes `new` of the result.
struct Edit {
    old: Range<usize>,
    new: Range<usize>,
}

/// The edits that made a text. Offsets between two edits are only shifted, so they need no entry.
#[derive(Default)]
pub struct Edits {
    all: Vec<Edit>,
    /// How many start before each block of the result, so that a search stays as short in a long text.
    before_block: Vec<usize>,
}

const BLOCK: usize = 256;

/// A range of the original text.
pub struct Traced {
    pub bytes: Range<usize>,
    /// The range was widened, because an end lay inside what one edit wrote: half a ligature, say.
    pub widened: bool,
}

impl Edits {
    /// The part of the original that became `range`, without what was deleted at its ends.
    pub fn trace(&self, range: Range<usize>) -> Traced {
        let (start, start_inside) = match self.last_before(range.start + 1) {
            Some(edit) if range.start < edit.new.end => (edit.old.start, range.start > edit.new.start),
            Some(edit) => (edit.old.end + (range.start - edit.new.end), false),
            None => (range.start, false),
        };
        let (end, end_inside) = match self.last_before(range.end) {
            Some(edit) if range.end < edit.new.end => (edit.old.end, true),
            Some(edit) => (edit.old.end + (range.end - edit.new.end), false),
            None => (range.end, false),
        };
        Traced { bytes: start..end, widened: start_inside || end_inside }
    }

    fn last_before(&self, at: usize) -> Option<&Edit> {
        let from = self.before_block.get(at / BLOCK).or(self.before_block.last()).map_or(0, |&count| count);
        let to = self.before_block.get(at / BLOCK + 1).map_or(self.all.len(), |&count| count);
        self.all[..from + self.all[from..to].partition_point(|edit| edit.new.start < at)].last()
    }
}

/// Copies a text from left to right, replacing parts of it on the way.
pub struct Rewriter<'a> {
    original: &'a str,
    copied: usize,
    text: String,
    edits: Edits,
}

impl<'a> Rewriter<'a> {
    pub fn new(original: &'a str) -> Self {
        Self { original, copied: 0, text: String::with_capacity(original.len()), edits: Edits::default() }
    }

    /// Replaces `old`, which lies after every earlier replacement.
    pub fn replace(&mut self, old: Range<usize>, with: &str) {
        if &self.original[old.clone()] == with {
            return;
        }
        self.text.push_str(&self.original[self.copied..old.start]);
        self.copied = old.end;
        let start = self.text.len();
        self.text.push_str(with);
        if old.len() != with.len() || with.chars().nth(1).is_some() {
            let Edits { all, before_block } = &mut self.edits;
            if start >= BLOCK {
                before_block.resize(before_block.len().max(1), 0);
                before_block.resize(start / BLOCK + 1, all.len());
            }
            all.push(Edit { old, new: start..self.text.len() });
        }
    }

    pub fn finish(mut self) -> (String, Edits) {
        self.text.push_str(&self.original[self.copied..]);
        (self.text, self.edits)
    }
}
