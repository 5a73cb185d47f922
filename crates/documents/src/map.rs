//! What a document's layout or markup says about its text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Bytes of a text, from the first up to the second.
pub type Bytes = [u32; 2];

/// What is known of a text beyond its characters. Each list is in order, and its ranges do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Map {
    /// Outside the flow of the text, so that a quote may pass over each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) furniture: Vec<Bytes>,
    /// What a reader cannot see, or sees struck out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) hidden: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) raised: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lowered: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unread: Vec<Unread>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) boxes: Vec<Place>,
    /// The words inside tags, such as an image's `alt` or a link's `title`.
    #[serde(skip)]
    pub(crate) attributes: Vec<Bytes>,
    /// Tags and marks, each with what shows in its place. They follow from the text, and are never stored.
    #[serde(skip)]
    pub(crate) markup: Vec<(Bytes, Shown)>,
}

/// What a reader sees in the place of some markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    Nothing,
    Char(char),
    Text(Box<str>),
}

/// Some bytes of the text, and where they stand on their page: left, top, right and bottom, in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place(pub Bytes, pub [i32; 4]);

/// A page that has more on it than could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// Counted from 1.
    pub page: u32,
    /// Why.
    pub cause: Cause,
}

/// Why a page could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It is a picture of text.
    ScannedPage,
    /// Its font does not say which letters its glyphs are.
    UnmappedFont,
    /// Its instructions are missing or damaged.
    BrokenPage,
    /// It is past the limit of drawing steps.
    PageTooComplex,
}

impl Cause {
    /// Each of them.
    pub const ALL: [Self; 4] =
        [Self::ScannedPage, Self::UnmappedFont, Self::BrokenPage, Self::PageTooComplex];

    /// As outputs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ScannedPage => "scanned_page",
            Self::UnmappedFont => "unmapped_font",
            Self::BrokenPage => "broken_page",
            Self::PageTooComplex => "page_too_complex",
        }
    }
}

impl std::fmt::Display for Unread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let why = match self.cause {
            Cause::ScannedPage => "is a picture, which needs OCR",
            Cause::UnmappedFont => "has a font that does not say what its letters are, which needs OCR",
            Cause::BrokenPage => "is damaged or missing",
            Cause::PageTooComplex => "is past the limit of drawing steps",
        };
        write!(formatter, "page {} {why}", self.page)
    }
}

impl Map {
    /// Whether it says nothing, as for plain text.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether this can be the map of `text`. A stored map must be checked before any other use.
    pub fn fits(&self, text: &str) -> bool {
        let boxes: Vec<Bytes> = self.boxes.iter().map(|place| place.0).collect();
        [&self.furniture, &self.hidden, &self.raised, &self.lowered, &boxes].into_iter().all(|list| {
            let offsets = list.as_flattened();
            offsets.is_sorted() && offsets.iter().all(|&at| text.is_char_boundary(at as usize))
        })
    }

    /// The pages that were not read in full.
    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// Whether any of these bytes is hidden.
    pub fn hides(&self, bytes: Range<usize>) -> bool {
        touching(&self.hidden, bytes).next().is_some()
    }

    /// Whether any of these bytes is among the words inside a tag.
    pub fn has_attributes(&self, bytes: Range<usize>) -> bool {
        touching(&self.attributes, bytes).next().is_some()
    }

    /// The parts of a text of `length` bytes that are not hidden.
    pub fn unhidden(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.hidden.iter().map(|hidden| hidden[1] as usize));
        starts
            .zip(self.hidden.iter().map(|hidden| hidden[0] as usize).chain([length]))
            .map(|(start, end)| start..end)
    }

    /// Whether any of these bytes is raised or lowered.
    pub fn has_scripts(&self, bytes: Range<usize>) -> bool {
        touching(&self.raised, bytes.clone()).chain(touching(&self.lowered, bytes)).next().is_some()
    }

    /// Whether a quote could pass over anything but markup and hidden text.
    pub fn has_furniture(&self) -> bool {
        !self.furniture.is_empty()
    }

    /// Whether any of its text is hidden.
    pub fn has_hidden_text(&self) -> bool {
        !self.hidden.is_empty()
    }
}

/// The items of a sorted list that share a byte with `bytes`.
pub fn overlapping<T>(list: &[T], bytes: Range<usize>, of: impl Fn(&T) -> Bytes) -> &[T] {
    let rest = &list[list.partition_point(|item| of(item)[1] as usize <= bytes.start)..];
    &rest[..rest.partition_point(|item| (of(item)[0] as usize) < bytes.end)]
}

pub fn touching(list: &[Bytes], bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    overlapping(list, bytes, |&item| item).iter().map(|&item| range(item))
}

pub fn range([start, end]: Bytes) -> Range<usize> {
    start as usize..end as usize
}

pub fn bytes(range: Range<usize>) -> Bytes {
    [range.start, range.end].map(|at| at.try_into().unwrap_or(u32::MAX))
}

/// Appends a range to a list, as a part of the last one if the two touch.
pub fn extend(list: &mut Vec<Bytes>, range: Range<usize>) {
    let [start, end] = bytes(range);
    match list.last_mut() {
        _ if start == end => {}
        Some(last) if start <= last[1] => last[1] = end.max(last[1]),
        _ => list.push([start, end]),
    }
}

/// Where the pages of a text part.
#[derive(Clone, Debug)]
pub struct Pages(Box<[usize]>);

impl Pages {
    /// Finds the form feeds of `text`.
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\x0c', text.as_bytes()).collect())
    }

    /// The page of a byte, counted from 1.
    pub fn at(&self, byte: usize) -> u32 {
        (self.0.partition_point(|&feed| feed < byte) + 1).try_into().unwrap_or(u32::MAX)
    }

    /// Whether the text has a form feed at all.
    pub fn are_several(&self) -> bool {
        !self.0.is_empty()
    }
}
