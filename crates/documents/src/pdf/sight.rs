//! Decides which glyphs of a page a reader can see.

use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Shape as _};
use hayro_interpret::{FillRule, ImageData, RasterImage};

use super::canvas::{Canvas, Run};
use super::glyph::Glyph;
use super::unpacking;
use crate::colour::{self, Colour, PAPER};

/// An image that covers this share of a page may be a scan.
const SCAN: f64 = 0.25;
/// The page is cut into this many strips, so that a glyph meets only the shapes near it.
const STRIPS: usize = 64;
/// How many shapes over or under one glyph are looked at, the nearest to it first.
const MOST_LAYERS: usize = 256;

pub struct Shape {
    pub bounds: Rect,
    /// Where it is no box.
    pub outline: Option<(BezPath, FillRule)>,
    pub fill: Fill,
    /// Nothing under it shows.
    pub is_opaque: bool,
}

pub enum Fill {
    Colour(Colour),
    Image(Option<Thumbnail>),
    Unknown,
}

impl Shape {
    fn covers(&self, point: Point) -> bool {
        const MOST_PARTS: usize = 200;
        self.bounds.contains(point)
            && self.outline.as_ref().is_none_or(|(path, rule)| {
                let turns = if path.elements().len() > MOST_PARTS { 0 } else { path.winding(point) };
                if *rule == FillRule::EvenOdd { turns % 2 != 0 } else { turns != 0 }
            })
    }

    pub fn is_image(&self) -> bool {
        matches!(self.fill, Fill::Image(_))
    }
}

/// The colours of an image on white paper, coarsely.
pub struct Thumbnail {
    /// From the page to the image, whose sides are 1.
    to_unit: Affine,
    pixels: Vec<Colour>,
}

impl Thumbnail {
    const SIDE: usize = 128;

    pub fn of(image: &RasterImage, to_unit: Affine) -> Option<Self> {
        let mut pixels = Vec::new();
        let sample = |colours: ImageData, alpha: Option<hayro_interpret::LumaData>| {
            let index = |at: usize, width: u32, height: u32| {
                let [width, height] = [width as usize, height as usize];
                at / Self::SIDE * height / Self::SIDE * width + at % Self::SIDE * width / Self::SIDE
            };
            let part = |data: &[u8], at: usize| data.get(at).map_or(0.0, |&byte| f32::from(byte) / 255.0);
            let pixel = |at: usize| {
                let own = index(at, colours.width(), colours.height());
                let colour = match &colours {
                    ImageData::Rgb(rgb) => [0, 1, 2].map(|channel| part(&rgb.data, 3 * own + channel)),
                    ImageData::Luma(grey) => [part(&grey.data, own); 3],
                };
                let alpha =
                    alpha.as_ref().map_or(1.0, |mask| part(&mask.data, index(at, mask.width, mask.height)));
                colour.map(|part| 1.0 - (1.0 - part) * alpha)
            };
            pixels = (0..Self::SIDE * Self::SIDE).map(pixel).collect();
        };
        if unpacking::can_be_decoded(image.stream()) {
            image.with_rgba(sample, Some((Self::SIDE as u32, Self::SIDE as u32)));
        }
        (!pixels.is_empty()).then_some(Self { to_unit, pixels })
    }

    fn at(&self, point: Point) -> Colour {
        let Point { x, y } = self.to_unit * point;
        let [x, y] = [x, y].map(|share| ((share * Self::SIDE as f64) as usize).min(Self::SIDE - 1));
        self.pixels[y * Self::SIDE + x]
    }
}

/// The glyphs of a page, each list in the order of drawing.
#[derive(Default)]
pub struct Sorted {
    pub seen: Vec<Glyph>,
    pub hidden: Vec<Glyph>,
    /// The images under pale text, which shows only if they are dark there.
    pub wanted_images: Vec<usize>,
    /// The page is a scan that OCR has read.
    pub has_text_layer: bool,
}

pub fn sort(canvas: &Canvas) -> Sorted {
    let sight = Sight::new(canvas);
    let mut sorted = Sorted {
        seen: Vec::with_capacity(canvas.glyphs.len()),
        has_text_layer: sight.is_scan,
        ..Sorted::default()
    };
    for run in &canvas.runs {
        for glyph in &canvas.glyphs[run.glyphs.clone()] {
            match sight.shows(glyph, run, &mut sorted.wanted_images) {
                true => sorted.seen.push(*glyph),
                false if (glyph.x + glyph.y + glyph.width + glyph.size).is_finite() => {
                    sorted.hidden.push(*glyph)
                }
                false => {}
            }
        }
    }
    sorted
}

/// The share of the page that its images cover, if none overlap.
pub fn share_of_images(canvas: &Canvas) -> f64 {
    let images = canvas.shapes.iter().filter(|shape| shape.is_image());
    images.map(|shape| shape.bounds.area()).sum::<f64>() / canvas.page.area()
}

struct Sight<'a> {
    canvas: &'a Canvas,
    /// The shapes that reach into each strip, in the order of drawing.
    strips: Vec<Vec<usize>>,
    /// The page is a picture of text, and most of its glyphs lie unseen over or under that.
    is_scan: bool,
}

impl<'a> Sight<'a> {
    fn new(canvas: &'a Canvas) -> Self {
        let mut sight = Self { canvas, strips: vec![Vec::new(); STRIPS], is_scan: false };
        for (index, shape) in canvas.shapes.iter().enumerate() {
            (sight.strip(shape.bounds.y0)..=sight.strip(shape.bounds.y1))
                .for_each(|at| sight.strips[at].push(index));
        }
        if share_of_images(canvas) >= SCAN {
            let drawn =
                canvas.runs.iter().filter_map(|run| Some((run, canvas.glyphs[run.glyphs.clone()].first()?)));
            let (mut unseen, mut seen) = (0, 0);
            for (run, first) in drawn.filter(|(_, first)| sight.is_on_image(first.centre())) {
                let is_unseen =
                    run.is_unpainted || run.opacity < 0.1 || sight.cover(run, first.centre()).is_some();
                *(if is_unseen { &mut unseen } else { &mut seen }) += run.glyphs.len();
            }
            sight.is_scan = unseen > 2 * seen;
        }
        sight
    }

    fn strip(&self, y: f64) -> usize {
        ((y / self.canvas.page.height() * STRIPS as f64) as usize).min(STRIPS - 1)
    }

    /// The shapes near a point that were drawn before a run, and after it.
    fn layers(&self, run: &Run, point: Point) -> (&[usize], &[usize]) {
        let near = &self.strips[self.strip(point.y)];
        near.split_at(near.partition_point(|&shape| shape < run.shapes_before))
    }

    fn is_on_image(&self, point: Point) -> bool {
        let near = self.strips[self.strip(point.y)].iter().take(MOST_LAYERS);
        near.map(|&shape| &self.canvas.shapes[shape]).any(|shape| shape.is_image() && shape.covers(point))
    }

    fn cover(&self, run: &Run, point: Point) -> Option<&Shape> {
        let over =
            self.layers(run, point).1.iter().take(MOST_LAYERS).map(|&shape| &self.canvas.shapes[shape]);
        over.rev().find(|shape| shape.is_opaque && shape.covers(point))
    }

    fn shows(&self, glyph: &Glyph, run: &Run, wanted_images: &mut Vec<usize>) -> bool {
        let point = glyph.centre();
        let slack = f64::from(glyph.size) * 0.2;
        if glyph.is_tiny || run.clip.is_zero_area() || !run.clip.inflate(slack, slack).contains(point) {
            return false;
        }
        // The ground of the next word may reach over a part of it.
        let is_whole =
            |cover: &&Shape| glyph.angle != 0 || cover.bounds.x0 <= f64::from(glyph.x + 0.2 * glyph.width);
        if let Some(cover) = self.cover(run, point).filter(is_whole) {
            return self.is_scan && cover.is_image();
        }
        if run.is_unpainted || run.opacity < 0.1 {
            return self.is_scan && self.is_on_image(point);
        }
        let Some(ink) = run.ink else { return true };
        let stands_out = |ground: Colour| colour::stands_out(ink, ground, run.opacity);
        let mut under = self.layers(run, point).0.iter().rev().take(MOST_LAYERS);
        let Some(&index) = under.find(|&&shape| self.canvas.shapes[shape].covers(point)) else {
            return stands_out(PAPER);
        };
        match &self.canvas.shapes[index].fill {
            Fill::Colour(ground) => stands_out(*ground),
            Fill::Image(Some(pixels)) => stands_out(pixels.at(point)),
            Fill::Image(None) if !stands_out(PAPER) && !wanted_images.contains(&index) => {
                wanted_images.push(index);
                true
            }
            Fill::Image(None) | Fill::Unknown => true,
        }
    }
}

/// Takes the glyphs out of `seen` that a rule runs through, from the start of a word to the end of one.
pub fn take_struck(seen: &mut Vec<Glyph>, rules: &[Rect]) -> Vec<Glyph> {
    let mut rules = rules.to_vec();
    rules.sort_by(|a, b| a.center().y.total_cmp(&b.center().y));
    let mut is_struck = Vec::with_capacity(seen.len());
    let mut crossed = Vec::with_capacity(seen.len());
    for line in seen.chunk_by(|a, b| (a.y, a.size, a.angle) == (b.y, b.size, b.angle)) {
        let (y, reach) = (line[0].centre().y, f64::from(line[0].size) * 0.17);
        let near = &rules[rules.partition_point(|rule| rule.center().y < y - reach)..];
        let near = &near[..near.partition_point(|rule| rule.center().y <= y + reach).min(MOST_LAYERS)];
        let through = |glyph: &Glyph| {
            near.iter().find(|rule| glyph.angle == 0 && (rule.x0..rule.x1).contains(&glyph.centre().x))
        };
        crossed.extend(line.iter().map(|glyph| (glyph, through(glyph))));
    }
    for run in crossed.chunk_by(|a, b| a.1 == b.1) {
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        // The line of a chart or a table goes on beyond the words.
        let ends_with_words = |rule: &Rect| rule.width() as f32 <= last.end() - first.x + 1.5 * first.size;
        is_struck.extend(std::iter::repeat_n(run[0].1.is_some_and(ends_with_words), run.len()));
    }
    let mut is_struck = is_struck.into_iter();
    seen.extract_if(.., |_| is_struck.next() == Some(true)).collect()
}
