//! Works out which parts of its pages show a passage, and where the passage stands in them.

use std::ops::Range;

use super::map::{Map, Pages, Place, overlapping, range};

/// Left, top, right and bottom, in points.
type Area = [i32; 4];

/// How much is shown above and below a passage, and beside its lines.
const MARGIN: [i32; 2] = [12, 30];
/// A crop's sides lie on a grid of this many points, so that passages near one another share a picture.
const GRID: i32 = 12;
const TALLEST: i32 = 260;

/// A part of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crop {
    /// Counted from 1.
    pub page: u32,
    /// Left, top, right and bottom, in points. It may reach beyond the page.
    pub area: Area,
    /// Those of the passage's lines and cells.
    pub boxes: Vec<Area>,
}

impl Map {
    /// The crops that show these bytes of `text`, in order: a new one wherever a column or a page ends.
    pub fn crops(&self, text: &str, pages: &Pages, passage: &[Range<usize>]) -> Vec<Crop> {
        let mut crops: Vec<Crop> = Vec::new();
        for bytes in passage {
            for place in overlapping(&self.boxes, bytes.clone(), |place| place.0) {
                let (page, line) = (pages.at(place.0[0] as usize), self.line_of(text, place));
                let Some(own) = part_of(text, place, bytes) else { continue };
                match crops.last_mut().filter(|crop| crop.page == page && goes_on(crop.area, line)) {
                    Some(crop) => {
                        crop.area = union(crop.area, line);
                        crop.boxes.push(own);
                    }
                    None => crops.push(Crop { page, area: line, boxes: vec![own] }),
                }
            }
        }
        for Crop { area, .. } in &mut crops {
            let [down, up] = [
                |side: i32| side.div_euclid(GRID) * GRID,
                |side: i32| (side + GRID - 1).div_euclid(GRID) * GRID,
            ];
            let [across, along] = MARGIN;
            *area =
                [down(area[0] - across), down(area[1] - along), up(area[2] + across), up(area[3] + along)];
        }
        crops
    }

    /// The box of the whole line or row that has `place`.
    fn line_of(&self, text: &str, place: &Place) -> Area {
        let own = range(place.0);
        let start = text[..own.start].rfind(['\n', '\x0c']).unwrap_or(0);
        let end = text[own.end..].find('\n').map_or(text.len(), |length| own.end + length);
        let on_line = overlapping(&self.boxes, start..end, |other| other.0);
        on_line
            .iter()
            .map(|other| other.1.map(|side| side.clamp(0, 15_000)))
            .reduce(union)
            .unwrap_or_default()
    }
}

fn union(a: Area, b: Area) -> Area {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// Whether a line is in the same column as those before it, and not far below them.
fn goes_on(area: Area, line: Area) -> bool {
    line[0] < area[2]
        && area[0] < line[2]
        && (area[1]..area[3] + 2 * MARGIN[1]).contains(&line[1])
        && line[3] - area[1] < TALLEST
}

/// The map has a box for each run of words, so a part of one is found by the usual widths of its letters.
fn part_of(text: &str, &Place(own, area): &Place, bytes: &Range<usize>) -> Option<Area> {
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
    let is_rightwards =
        right - left > bottom - top && !text[own.clone()].contains(super::pdf::is_right_to_left);
    let at = |byte: usize| {
        left + (i64::from(right - left) * width(&text[own.start..byte]) / width(&text[own.clone()])) as i32
    };
    (start < end).then(|| {
        if is_rightwards { [at(start) - 1, top, at(end) + 1, bottom] } else { [left, top, right, bottom] }
    })
}
