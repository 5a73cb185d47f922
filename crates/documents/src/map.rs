//! What a document's layout or markup says about its text.

use std::ops::Range;

use hayro_interpret::kurbo::Affine;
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
    /// What a reader may not see, or may see otherwise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) doubted: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) raised: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lowered: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unread: Vec<Unread>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) boxes: Vec<PageBox>,
    /// The tables and the headings that the format states, each heading with its level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tables: Vec<Vec<StatedCell>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) headings: Vec<(Bytes, u8)>,
    /// The content and the name of each element whose name is a label. Outer ones come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) named: Vec<(Bytes, String)>,
    /// Who read any of its pages by OCR: the hash of the models, or the name of another tool.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) read_by: String,
    /// What OCR read, and the words there that it is unsure of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) recognized: Vec<Bytes>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) unsure: Vec<Bytes>,
    /// The pages whose boxes are those of the page set upright.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) turns: Vec<(Bytes, Turn)>,
    /// Those tables with each figure in one cell.
    #[serde(skip)]
    pub(crate) joined_tables: Vec<Vec<StatedCell>>,
    /// Whether the marks that part its cells could pass for a part of a figure.
    #[serde(skip)]
    pub(crate) is_delimited: bool,
    /// The words inside tags, such as an image's `alt` or a link's `title`.
    #[serde(skip)]
    pub(crate) attributes: Vec<Bytes>,
    /// Tags and marks, each with what shows in its place. They follow from the text, and are never stored.
    #[serde(skip)]
    pub(crate) markup: Vec<(Bytes, Shown)>,
}

/// A cell that is not empty: its bytes, its first column, how many columns and rows it spans, and whether it is a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatedCell(pub Bytes, pub u32, pub [u32; 2], pub bool);

/// What a reader sees in the place of some markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    Nothing,
    Char(char),
    Text(Box<str>),
}

/// Some bytes of the text, and where they stand on their page: left, top, right and bottom, in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageBox(pub Bytes, pub [i32; 4]);

/// How far a page's text leans, clockwise in hundredths of a degree, and how far the page is moved once it is upright.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn(pub i32, pub [i32; 2]);

impl Turn {
    pub fn to_upright(self) -> Affine {
        let [x, y] = self.1.map(f64::from);
        Affine::translate((x, y)) * Affine::rotate((f64::from(self.0) / -100.0).to_radians())
    }
}

/// A page that has more on it than could be read, or such a part of the whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// Counted from 1, or 0 for no page.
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
    /// It is past a limit.
    PageTooComplex,
    /// It has a picture beside its text, which may have text of its own.
    Picture,
    /// It has a part that is not read, such as an embedded file.
    UnreadPart,
    /// The text is there, but a reader may not see it, or may see another.
    DoubtfulText,
}

impl Cause {
    /// Each of them.
    pub const ALL: [Self; 7] = [
        Self::ScannedPage,
        Self::UnmappedFont,
        Self::BrokenPage,
        Self::PageTooComplex,
        Self::Picture,
        Self::UnreadPart,
        Self::DoubtfulText,
    ];

    /// Whether OCR may find more there.
    pub fn needs_ocr(self) -> bool {
        matches!(self, Self::ScannedPage | Self::UnmappedFont | Self::Picture)
    }

    /// As outputs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ScannedPage => "scanned_page",
            Self::UnmappedFont => "unmapped_font",
            Self::BrokenPage => "broken_page",
            Self::PageTooComplex => "page_too_complex",
            Self::Picture => "picture",
            Self::UnreadPart => "unread_part",
            Self::DoubtfulText => "doubtful_text",
        }
    }
}

impl std::fmt::Display for Unread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let why = match self.cause {
            Cause::ScannedPage => "is a picture, which needs OCR",
            Cause::UnmappedFont => "has a font that does not say what its letters are, which needs OCR",
            Cause::BrokenPage => "is damaged or missing",
            Cause::PageTooComplex => "is past a limit on drawing steps, pixels or pages for OCR",
            Cause::Picture => "has a picture that may hold text",
            Cause::UnreadPart => "has a part that is not read, such as an embedded file or an XFA form",
            Cause::DoubtfulText => "has text that a reader may not see",
        };
        if self.page == 0 {
            write!(formatter, "it {why}")
        } else {
            write!(formatter, "page {} {why}", self.page)
        }
    }
}

impl Map {
    /// Whether it says nothing, as for plain text.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A stored map as that of `text`, if it can be.
    pub fn restored(mut self, text: &str) -> Option<Self> {
        let boxes = Vec::from_iter(self.boxes.iter().map(|place| place.0));
        let cells = Vec::from_iter(self.tables.iter().flatten().map(|cell| cell.0));
        let headings = Vec::from_iter(self.headings.iter().map(|heading| heading.0));
        let turns = Vec::from_iter(self.turns.iter().map(|turn| turn.0));
        let is_sound = |offsets: &[u32]| {
            offsets.is_sorted() && offsets.iter().all(|&at| text.is_char_boundary(at as usize))
        };
        let lists = [
            &self.furniture,
            &self.hidden,
            &self.doubted,
            &self.raised,
            &self.lowered,
            &self.recognized,
            &self.unsure,
            &turns,
            &boxes,
            &cells,
            &headings,
        ];
        let fits = lists.iter().all(|list| is_sound(list.as_flattened()))
            && self.named.iter().all(|it| is_sound(&it.0));
        fits.then(|| self.join_split_figures(text)).map(|()| self)
    }

    /// Of two edits that overlap, the first and longer one counts.
    pub(crate) fn sort_markup(&mut self) {
        self.markup.sort_by_key(|&([start, end], _)| (start, u32::MAX - end));
        self.markup.dedup_by(|next, last| next.0[0] < last.0[1]);
    }

    /// The parts that were not read in full, the gravest first.
    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// Whether a reader may not see one of these bytes, or may see another.
    pub fn doubts(&self, bytes: Range<usize>) -> bool {
        touching(&self.doubted, bytes).next().is_some()
    }

    /// Whether OCR was given any of its pages. It may have missed words there.
    pub fn has_scans(&self) -> bool {
        !self.read_by.is_empty()
    }

    pub(crate) fn note_reader(&mut self, name: Option<&str>) {
        name.into_iter().for_each(|name| self.read_by = name.to_owned());
    }

    /// Whether OCR read any of these bytes.
    pub fn is_recognized(&self, bytes: Range<usize>) -> bool {
        touching(&self.recognized, bytes).next().is_some()
    }

    /// Whether it read any of them with little confidence.
    pub fn is_unsure(&self, bytes: Range<usize>) -> bool {
        touching(&self.unsure, bytes).next().is_some()
    }

    /// Whether a comma in the text may part two cells.
    pub fn is_delimited(&self) -> bool {
        self.is_delimited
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
pub struct Pages {
    feeds: Box<[usize]>,
    length: usize,
}

impl Pages {
    /// Finds the form feeds of `text`.
    pub fn of(text: &str) -> Self {
        Self { feeds: memchr::memchr_iter(b'\x0c', text.as_bytes()).collect(), length: text.len() }
    }

    /// The page of a byte, counted from 1.
    pub fn at(&self, byte: usize) -> u32 {
        (self.feeds.partition_point(|&feed| feed < byte) + 1).try_into().unwrap_or(u32::MAX)
    }

    /// The bytes of a page, if there is one of that number.
    pub fn bytes(&self, page: u32) -> Option<Range<usize>> {
        let before = page.checked_sub(1)? as usize;
        let start = before.checked_sub(1).map_or(Some(0), |feed| Some(self.feeds.get(feed)? + 1))?;
        Some(start..self.feeds.get(before).copied().unwrap_or(self.length))
    }

    /// Whether the text has a form feed at all.
    pub fn are_several(&self) -> bool {
        !self.feeds.is_empty()
    }
}
