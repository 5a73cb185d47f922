//! One character on a page, placed as if the page were turned for its line to run from left to right.

use hayro_interpret::kurbo::{Affine, Point, Vec2};

use crate::layout::piece::{snapped, turn};

/// The units of a glyph's own space that make its size.
const EM: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    pub c: char,
    pub x: f32,
    /// The baseline. It grows down the page.
    pub y: f32,
    pub width: f32,
    pub size: f32,
    /// How far its line is turned on the page, in degrees.
    pub angle: i16,
    /// It is drawn so low or so narrow that it cannot be read.
    pub is_tiny: bool,
    /// A reader may not see it, or may see another.
    pub is_doubted: bool,
    /// It is a form's or an annotation's, and so was drawn after all of the page.
    pub is_added: bool,
}

impl Glyph {
    /// A glyph whose character is not yet known.
    pub fn placed(transform: Affine, advance: f32, is_vertical: bool) -> Self {
        const TINY: f64 = 2.6;
        let [a, b, c, d, x, y] = transform.as_coeffs();
        let across = (a * a + b * b).sqrt();
        let size = if across > 0.0 { (a * d - b * c).abs() / across * EM } else { 0.0 };
        let (direction, width) = match is_vertical {
            true => (Vec2::new(-c, -d), size),
            false => (Vec2::new(a, b), across * f64::from(advance)),
        };
        let angle = if direction.y == 0.0 && direction.x >= 0.0 { 0 } else { snapped(direction) };
        let origin = if angle == 0 { Point::new(x, y) } else { turn(-angle) * Point::new(x, y) };
        Self {
            c: char::REPLACEMENT_CHARACTER,
            x: origin.x as f32,
            y: origin.y as f32,
            width: width as f32,
            size: size as f32,
            angle,
            is_tiny: !(size >= TINY && across * EM >= TINY / 2.0 && (x + y + size + width).is_finite()),
            is_doubted: false,
            is_added: false,
        }
    }

    /// The same in a line that runs down the page.
    pub fn downwards(self) -> Self {
        Self {
            x: self.y - 0.85 * self.size,
            y: -self.x - 0.2 * self.size,
            width: self.size,
            angle: 90,
            ..self
        }
    }

    /// A font made of drawings may have any scale, so only its widths tell its size.
    pub fn size_by_width(glyphs: &mut [Self]) {
        let width = glyphs.iter().map(|glyph| glyph.width).sum::<f32>() / glyphs.len() as f32;
        for glyph in glyphs.iter_mut().filter(|glyph| width > 1.5 * glyph.size || width < 0.1 * glyph.size) {
            (glyph.size, glyph.is_tiny) = (2.0 * width, width < 1.0);
        }
    }

    /// A sign may be made by turning another. If this stands at the end of a line, it is such a sign of that line.
    pub fn turned_into(&self, line_end: Self) -> Option<Self> {
        let centre = turn(-line_end.angle) * self.centre();
        let (x, y) = (centre.x as f32, centre.y as f32);
        let is_there = (0.0..1.5).contains(&((x - line_end.x) / line_end.size))
            && (0.0..0.8).contains(&((line_end.y - y) / line_end.size));
        let c = if self.c == '+' && (self.angle - line_end.angle).rem_euclid(90) == 45 {
            '×'
        } else {
            char::REPLACEMENT_CHARACTER
        };
        is_there.then_some(Self { c, x: x - self.width / 2.0, width: self.width, ..line_end })
    }

    /// Some programs make bold type by drawing it several times.
    pub fn overprints(&self, earlier: &Self) -> bool {
        let reach = (0.08 * earlier.size).min(0.4 * earlier.width);
        self.c == earlier.c && (self.x - earlier.x).abs() < reach && (self.y - earlier.y).abs() < reach
    }

    pub fn end(&self) -> f32 {
        self.x + self.width
    }

    /// The middle of a small letter, on the page.
    pub fn centre(&self) -> Point {
        let centre = Point::new((self.x + self.width / 2.0).into(), (self.y - 0.3 * self.size).into());
        if self.angle == 0 { centre } else { turn(self.angle) * centre }
    }
}
