//! Works out where a passage stands on its pages.

use std::ops::Range;

use hayro_interpret::kurbo::Rect;

use super::layout::direction::is_right_to_left;
use super::map::{Map, PageBox, Pages, overlapping, range};

/// Left, top, right and bottom, in points.
type Area = [i32; 4];

impl Map {
    /// Whether `text` is that of pages, and has a box for each that is not blank.
    pub fn is_paged(&self, text: &str) -> bool {
        let pages = Pages::of(text);
        let is_drawn = |page: Range<usize>| {
            text[page.clone()].trim().is_empty()
                || !overlapping(&self.boxes, page, |place| place.0).is_empty()
        };
        !self.is_empty() && (1..).map_while(|page| pages.bytes(page)).all(is_drawn)
    }

    /// Each run of words among these bytes of `text`, with its left, top, right and bottom, in points.
    pub fn boxes_of<'a>(
        &'a self,
        text: &'a str,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, Area)> + 'a {
        overlapping(&self.boxes, bytes.clone(), |place| place.0).iter().filter_map(move |place| {
            let own = range(place.0);
            Some((
                own.start.max(bytes.start)..own.end.min(bytes.end),
                self.as_shown(place, part_of(text, place, &bytes)?),
            ))
        })
    }

    /// One box around these bytes, as far as they are on the page that they start on.
    pub fn box_of(&self, text: &str, bytes: Range<usize>) -> Option<Area> {
        let on_page = bytes.start..bytes.start + text.get(bytes)?.split('\x0c').next()?.len();
        self.boxes_of(text, on_page).map(|(_, area)| area).reduce(union)
    }

    /// An area of the upright page that has `place`, on the page as it was scanned.
    fn as_shown(&self, place: &PageBox, area: Area) -> Area {
        let Some((_, turn)) = overlapping(&self.turns, range(place.0), |turn| turn.0).first() else {
            return area;
        };
        let [left, top, right, bottom] = area.map(f64::from);
        let shown = turn.to_upright().inverse().transform_rect_bbox(Rect::new(left, top, right, bottom));
        [shown.x0, shown.y0, shown.x1, shown.y1].map(|side| side.round().clamp(0.0, 15_000.0) as i32)
    }
}

fn union(a: Area, b: Area) -> Area {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// The map has a box for each run of words, so a part of one is found by the usual widths of its letters.
fn part_of(text: &str, &PageBox(own, area): &PageBox, bytes: &Range<usize>) -> Option<Area> {
    let width = |text: &str| -> i64 {
        let of = |c: char| match c {
            _ if " .,:;'!|iljtfr()[]-".contains(c) => 3,
            'm' | 'w' | 'M' | 'W' | '%' => 8,
            'A'..='Z' => 7,
            _ => 5,
        };
        text.chars().map(of).sum()
    };
    let (own, [left, top, right, bottom]) = (range(own), area.map(|side| side.clamp(0, 15_000)));
    let (start, end) = (bytes.start.max(own.start), bytes.end.min(own.end));
    let is_rightwards = right - left > bottom - top && !text[own.clone()].contains(is_right_to_left);
    let at = |byte: usize| {
        left + (i64::from(right - left) * width(&text[own.start..byte]) / width(&text[own.clone()])) as i32
    };
    (start < end).then(|| {
        if is_rightwards { [at(start) - 1, top, at(end) + 1, bottom] } else { [left, top, right, bottom] }
    })
}
