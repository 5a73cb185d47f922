//! A text with parts left out, and the way between its offsets and the original's.

use std::ops::Range;

use super::map::{Bytes, Map, Shown, bytes, overlapping, range, touching};

/// A text as somebody would read it.
#[derive(Clone, Debug, Default)]
pub struct View {
    text: String,
    /// Bytes of the original, and those that they became. Offsets between two edits are only shifted.
    edits: Vec<(Bytes, Bytes)>,
    /// The text of the original that was left out, markup aside.
    omitted: Vec<Bytes>,
}

impl View {
    /// All that a reader sees: no markup and no hidden text.
    pub fn shown(text: &str, map: &Map) -> Self {
        Self::new(text, map, 0..text.len(), map.hidden.clone())
    }

    /// The body alone, which reads on past all furniture.
    pub fn flow(text: &str, map: &Map) -> Self {
        Self::new(text, map, 0..text.len(), [&map.hidden[..], &map.furniture].concat())
    }

    /// What a reader sees, but for the numbers of pages and lines, where a search for a figure would find it by chance.
    pub fn unnumbered(text: &str, map: &Map) -> Self {
        let is_number = |&part: &Bytes| {
            text[range(part)]
                .trim_matches(|c: char| c.is_whitespace() || "-–".contains(c))
                .parse::<u16>()
                .is_ok()
        };
        let numbers = map.furniture.iter().copied().filter(is_number);
        Self::new(text, map, 0..text.len(), numbers.chain(map.hidden.iter().copied()).collect())
    }

    /// What a reader sees, and the hidden text too.
    pub fn revealed(text: &str, map: &Map) -> Self {
        Self::new(text, map, 0..text.len(), Vec::new())
    }

    /// The text with its markup, but without the words inside its tags.
    pub fn without_attributes(text: &str, map: &Map) -> Self {
        Self::new(text, &Map::default(), 0..text.len(), map.attributes.clone())
    }

    /// The `window` of a text, without markup and without what is `omitted`.
    pub(crate) fn new(text: &str, map: &Map, window: Range<usize>, mut omitted: Vec<Bytes>) -> Self {
        omitted.sort_unstable();
        let markup = overlapping(&map.markup, window.clone(), |edit| edit.0).iter();
        let mut edits: Vec<(Bytes, &Shown)> = omitted.iter().map(|&old| (old, &Shown::Nothing)).collect();
        edits.extend(markup.map(|(old, shown)| (*old, shown)));
        edits.sort_by_key(|&([start, _], _)| start);

        let edits_before = vec![(bytes(0..window.start), [0, 0])];
        let mut view = Self { text: String::with_capacity(window.len()), edits: edits_before, omitted };
        let mut copied = window.start;
        for (old, shown) in edits {
            let old = range(old);
            let end = old.end.min(window.end);
            if end <= copied {
                continue;
            }
            let start = old.start.clamp(copied, end);
            view.text.push_str(&text[copied..start]);
            let new_start = view.text.len();
            match shown {
                Shown::Nothing => {}
                Shown::Char(c) => view.text.push(*c),
                Shown::Text(text) => view.text.push_str(text),
            }
            view.edits.push((bytes(start..end), bytes(new_start..view.text.len())));
            copied = end;
        }
        view.text.push_str(&text[copied..window.end]);
        view
    }

    /// The text as it reads here.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of the original that became these, without what was left out at their ends.
    pub fn source(&self, bytes: Range<usize>) -> Range<usize> {
        let last = |count: usize| self.edits[..count].last().map(|&(old, new)| (range(old), range(new)));
        let start = match last(self.edits.partition_point(|edit| edit.1[0] as usize <= bytes.start)) {
            Some((old, new)) if bytes.start < new.end => old.start,
            Some((old, new)) => old.end + (bytes.start - new.end),
            None => bytes.start,
        };
        let end = match last(self.edits.partition_point(|edit| (edit.1[0] as usize) < bytes.end)) {
            Some((old, new)) if bytes.end < new.end => old.end,
            Some((old, new)) => old.end + (bytes.end - new.end),
            None => bytes.end,
        };
        start..end.max(start)
    }

    /// The same, in one range for each stretch between the parts that were left out.
    pub fn parts(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let all = self.source(bytes);
        let starts = [all.start].into_iter().chain(self.omitted(all.clone()).map(|gap| gap.end));
        let ends = self.omitted(all.clone()).map(|gap| gap.start).chain([all.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|part| part.start < part.end).collect()
    }

    /// Where a byte of the original stands here, or would stand if it were not left out.
    pub fn offset(&self, source: usize) -> usize {
        let before = &self.edits[..self.edits.partition_point(|edit| edit.0[0] as usize <= source)];
        let at = match before.last().map(|&(old, new)| (range(old), range(new))) {
            Some((old, new)) if source < old.end => new.start,
            Some((old, new)) => new.end + (source - old.end),
            None => source,
        };
        at.min(self.text.len())
    }

    /// Whether these bytes of the original stand here unchanged.
    pub fn keeps(&self, source: Range<usize>) -> bool {
        overlapping(&self.edits, source, |edit| edit.0).is_empty()
    }

    /// Whether this is the original itself.
    pub fn is_original(&self) -> bool {
        self.edits.iter().all(|(old, _)| old[0] == old[1])
    }

    /// The text that was left out among these bytes of the original, markup aside.
    pub fn omitted(&self, source: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        touching(&self.omitted, source)
    }
}
