//! The words on one baseline, up to a gap as wide as that between two cells.

use std::ops::Range;

use hayro_interpret::kurbo::{Affine, Point, Rect, Vec2};

use crate::scripts::Script;

#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// From left to right in any script, unless OCR read it.
    pub text: String,
    /// Where in the text the script changes, and to which.
    pub scripts: Vec<(usize, Script)>,
    pub left: f32,
    pub right: f32,
    /// The baseline.
    pub y: f32,
    pub size: f32,
    pub angle: i16,
    /// A reader may not see it, or may see another.
    pub is_doubted: bool,
    /// If OCR read it, the words that OCR is unsure of.
    pub unsure: Option<Vec<Range<usize>>>,
}

impl Piece {
    /// Its width, in multiples of the type's size.
    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }

    pub fn bounds(&self) -> Rect {
        let [top, bottom] = [self.y - 0.85 * self.size, self.y + 0.25 * self.size];
        let line = Rect::new(self.left.into(), top.into(), self.right.into(), bottom.into());
        if self.angle == 0 { line } else { turn(self.angle).transform_rect_bbox(line) }
    }

    /// The same along another baseline.
    pub fn along(self, start: Point, end: Point) -> Self {
        let angle = snapped(end - start);
        let [start, end] = [start, end].map(|point| turn(-angle) * point);
        Self { left: start.x as f32, right: end.x as f32, y: start.y.midpoint(end.y) as f32, angle, ..self }
    }

    /// The same on a page that was moved.
    pub fn moved(self, by: Affine) -> Self {
        let at = |x: f32| by * (turn(self.angle) * Point::new(x.into(), self.y.into()));
        let (start, end) = (at(self.left), at(self.right));
        self.along(start, end)
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        self.angle == other.angle && (self.y - other.y).abs() < 0.35 * self.size.max(other.size)
    }

    pub fn is_raised_beside(&self, base: &Self) -> bool {
        self.angle == base.angle
            && self.size < 0.87 * base.size
            && (0.17..0.65).contains(&((base.y - self.y) / base.size))
    }

    /// Whether the two share some of the page's width.
    pub fn is_in_line_with(&self, other: &Self) -> bool {
        self.angle == other.angle
            && self.left.max(other.left) < self.right.min(other.right) - 0.05 * self.size
    }

    /// Whether it is the next line after `upper`, at most `pitch` times the type's size below it.
    pub fn is_under(&self, upper: &Self, pitch: f32) -> bool {
        let size = upper.size.max(self.size);
        upper.is_in_line_with(self) && (0.5 * size..pitch * size).contains(&(self.y - upper.y))
    }

    /// Whether it has more digits than letters, as the cell of a table mostly has.
    pub fn is_figure(&self) -> bool {
        let count = |class: fn(char) -> bool| self.text.chars().filter(|&c| class(c)).count();
        count(char::is_numeric) >= count(char::is_alphabetic)
    }

    pub fn is_currency(&self) -> bool {
        matches!(self.text.as_str(), "$" | "£" | "¥")
    }

    /// Whether it begins as no sentence, label or entry does.
    pub fn begins_in_the_middle(&self) -> bool {
        !self.begins_raised() && self.text.starts_with(|c: char| c.is_lowercase() || "([±/&".contains(c))
    }

    pub fn begins_raised(&self) -> bool {
        self.scripts.first() == Some(&(0, Script::Raised))
    }

    /// Takes in the piece that follows it on its line.
    pub fn append(&mut self, next: Self, is_spaced: bool) {
        let is_mark = next.is_raised_beside(self);
        if self.is_raised_beside(&next) {
            (self.scripts, self.y, self.size) = (vec![(0, Script::Raised)], next.y, next.size);
        }
        self.text.push_str(if is_spaced { " " } else { "" });
        let at = self.text.len();
        self.scripts.push((at, if is_mark { Script::Raised } else { Script::Level }));
        self.scripts.extend(next.scripts.iter().map(|&(start, script)| (at + start, script)));
        if let Some(unsure) = &mut self.unsure {
            unsure.extend(next.unsure.into_iter().flatten().map(|word| at + word.start..at + word.end));
        }
        self.text.push_str(&next.text);
        self.right = self.right.max(next.right);
        self.is_doubted |= next.is_doubted;
    }

    /// Its text in runs of one script.
    pub fn runs(&self) -> impl Iterator<Item = (&str, Script)> {
        let starts = [(0, Script::Level)].into_iter().chain(self.scripts.iter().copied());
        let ends = self.scripts.iter().map(|&(at, _)| at).chain([self.text.len()]);
        starts
            .zip(ends)
            .map(|((start, script), end)| (&self.text[start..end], script))
            .filter(|run| !run.0.is_empty())
    }
}

pub fn turn(degrees: i16) -> Affine {
    Affine::rotate(f64::from(degrees).to_radians())
}

/// The lines of a scan lean a little, and still count as level.
pub fn snapped(direction: Vec2) -> i16 {
    let degrees = direction.atan2().to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    (if (degrees - square).abs() < 5.0 { square } else { degrees.round() } as i16).rem_euclid(360)
}
