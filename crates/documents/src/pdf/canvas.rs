//! Records what a page draws: its glyphs, and the shapes that may lie under or over them.

use std::ops::Range;

use hayro_interpret::font::GlyphRun;
use hayro_interpret::hayro_syntax::object::{Dict, String as PdfString};
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape as _, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps, Paint, SoftMask,
};

use super::glyph::Glyph;
use super::letters::{self, Looks};
use super::sight::{Fill, Shape, Thumbnail};
use crate::colour::Colour;

/// A line no thicker than this, in points, is a rule.
const THIN: f64 = 2.5;
/// Shapes beyond this many are a chart's, and looking through them all would take too long.
const MOST_SHAPES: usize = 20_000;

/// Glyphs that were drawn at once.
pub struct Run {
    pub glyphs: Range<usize>,
    /// Nothing for a pattern, or where it blends with the page.
    pub ink: Option<Colour>,
    pub opacity: f32,
    /// Drawn in the mode that paints nothing, as the text over a scan is.
    pub is_unpainted: bool,
    pub clip: Rect,
    pub shapes_before: usize,
}

/// The clip's bounds, and whether it is all of them.
#[derive(Clone, Copy)]
struct Clip(Rect, bool);

/// The opacity of a group, and whether it is laid on the page without a mask or a blend.
#[derive(Clone, Copy)]
struct Layer(f32, bool);

#[derive(Default)]
pub struct Canvas {
    pub page: Rect,
    pub glyphs: Vec<Glyph>,
    pub runs: Vec<Run>,
    pub shapes: Vec<Shape>,
    /// Thin level lines, in any colour.
    pub rules: Vec<Rect>,
    /// How many curves were filled. Text that was turned into outlines has thousands.
    pub curves: usize,
    /// The shapes whose pixels are wanted.
    pub wanted_images: Vec<usize>,
    /// The bounds of the thin fills that were drawn last, one against another.
    stripes: Option<Rect>,
    clips: Vec<Clip>,
    layers: Vec<Layer>,
    marks: Vec<Mark>,
    looks: Looks,
}

/// Marked content that is open.
struct Mark {
    first_glyph: usize,
    /// What it says that its glyphs are.
    text: Option<String>,
    /// An expression over layers decides whether it shows, which hayro does not work out.
    is_doubted: bool,
}

impl Canvas {
    pub fn new(page: Rect, wanted_images: Vec<usize>) -> Self {
        Self { page, wanted_images, ..Self::default() }
    }

    fn clip(&self) -> Clip {
        self.clips.last().copied().unwrap_or(Clip(self.page, true))
    }

    fn layer(&self) -> Layer {
        self.layers.last().copied().unwrap_or(Layer(1.0, true))
    }

    /// The colour, if it shows as it is, and the opacity.
    fn ink(&self, props: &DrawProps) -> (Option<Colour>, f32) {
        let Layer(opacity, is_plain) = self.layer();
        let Paint::Color(colour) = &props.paint else { return (None, opacity) };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        let is_plain = is_plain && props.soft_mask.is_none() && !inverts(props.blend_mode);
        (is_plain.then_some([red, green, blue]), opacity * alpha)
    }

    fn add_shape(&mut self, bounds: Rect, outline: Option<(BezPath, FillRule)>, fill: Fill, is_opaque: bool) {
        let Clip(clip, is_exact) = self.clip();
        let bounds = bounds.intersect(clip);
        if bounds.width() > THIN && bounds.height() > THIN && self.shapes.len() < MOST_SHAPES {
            let fill = if is_exact || matches!(fill, Fill::Image(_)) { fill } else { Fill::Unknown };
            self.shapes.push(Shape { bounds, outline, fill, is_opaque: is_opaque && is_exact });
        }
    }

    fn add_rule(&mut self, line: Rect) {
        if line.height() <= THIN && line.width() > THIN && self.rules.len() < MOST_SHAPES {
            self.rules.push(line);
        }
    }

    fn fill(&mut self, bounds: Rect, outline: Option<(BezPath, FillRule)>, props: &DrawProps) {
        self.add_rule(bounds);
        // Some programs paint a banner as many thin stripes.
        let adjoins = |stripes: &Rect| {
            (stripes.x0 - bounds.x0).abs() < THIN
                && (stripes.x1 - bounds.x1).abs() < THIN
                && stripes.inflate(0.0, 0.3).overlaps(bounds)
        };
        let is_stripe = bounds.height() <= THIN;
        let bounds = self
            .stripes
            .filter(|_| is_stripe)
            .filter(adjoins)
            .map_or(bounds, |stripes| stripes.union(bounds));
        self.stripes = is_stripe.then_some(bounds);
        if bounds.height() <= THIN || bounds.width() <= THIN {
            return;
        }
        let (ink, opacity) = self.ink(props);
        let is_opaque = ink.is_some() && !is_stripe && opacity > 0.9 && props.blend_mode == BlendMode::Normal;
        if opacity > 0.1 {
            let fill = ink.map_or(Fill::Unknown, |colour| {
                Fill::Colour(colour.map(|part| 1.0 - (1.0 - part) * opacity))
            });
            self.add_shape(bounds, outline, fill, is_opaque);
        }
    }
}

/// Filling closes each part of a path.
fn closed(path: BezPath) -> BezPath {
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    parts.flat_map(|part| part.iter().copied().chain([PathEl::ClosePath])).collect()
}

/// Whether white may show dark in this mode.
fn inverts(mode: BlendMode) -> bool {
    matches!(mode, BlendMode::Difference | BlendMode::Exclusion)
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let first = self.glyphs.len();
        letters::push_run(&mut self.glyphs, run, props.transform, mode, &mut self.looks);
        let (ink, opacity) = self.ink(&props);
        let is_outline_of = |last: &Run| self.glyphs[last.glyphs.clone()] == self.glyphs[first..];
        if matches!(mode, DrawMode::Stroke(_))
            && self.runs.last().is_some_and(is_outline_of)
            && let Some(filled) = self.runs.last_mut()
        {
            filled.ink = filled.ink.filter(|&fill| Some(fill) == ink);
            return self.glyphs.truncate(first);
        }
        let is_drawn_again = |last: &Run| {
            let (old, new) = (&self.glyphs[last.glyphs.clone()], &self.glyphs[first..]);
            let is_alike = (last.ink, last.opacity, last.shapes_before) == (ink, opacity, self.shapes.len())
                && last.clip == self.clip().0
                && !last.is_unpainted;
            is_alike && old.len() == new.len() && old.iter().zip(new).all(|(old, new)| new.overprints(old))
        };
        if self.runs.last().is_some_and(is_drawn_again) {
            return self.glyphs.truncate(first);
        }
        self.runs.push(Run {
            glyphs: first..self.glyphs.len(),
            ink,
            opacity,
            is_unpainted: matches!(mode, DrawMode::Invisible),
            clip: self.clip().0,
            shapes_before: self.shapes.len(),
        });
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'a>, mode: &DrawMode) {
        let [a, b, c, d, ..] = props.transform.as_coeffs();
        match mode {
            DrawMode::Fill(_) if (b == 0.0 && c == 0.0) || (a == 0.0 && d == 0.0) => {
                self.fill(props.transform.transform_rect_bbox(*rect), None, &props);
            }
            _ => self.draw_path(&rect.to_path(0.1), props, mode),
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            self.curves += path.elements().iter().filter(|part| matches!(part, PathEl::CurveTo(..))).count();
            let bounds = props.transform.transform_rect_bbox(path.control_box());
            let is_large = bounds.width() > 4.0 * THIN && bounds.height() > 2.0 * THIN;
            if is_large || bounds.height() <= THIN {
                self.fill(bounds, is_large.then(|| (closed(props.transform * path), *rule)), &props);
            }
        } else if let DrawMode::Stroke(stroke) = mode {
            let width = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
            for line in path.segments().filter_map(|segment| segment.as_line()) {
                let line = Rect::from_points(props.transform * line.p0, props.transform * line.p1);
                match width > THIN && line.height() < THIN {
                    true => self.fill(line.inflate(0.0, width / 2.0), None, &props),
                    false => self.add_rule(line),
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let size = Vec2::new(image.width().into(), image.height().into());
        let bounds = props.transform.transform_rect_bbox(Rect::from_points(Point::ZERO, size.to_point()));
        let Layer(opacity, is_plain) = self.layer();
        let Image::Raster(raster) = &image else {
            return self.add_shape(bounds, None, Fill::Image(None), false);
        };
        let has_holes =
            ["SMask", "Mask", "SMaskInData"].iter().any(|key| raster.stream().dict().contains_key(key));
        let is_plain = is_plain && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let to_unit = Affine::scale_non_uniform(1.0 / size.x, 1.0 / size.y) * props.transform.inverse();
        let is_wanted = self.wanted_images.contains(&self.shapes.len());
        let pixels = is_wanted.then(|| Thumbnail::of(raster, to_unit)).flatten();
        self.add_shape(bounds, None, Fill::Image(pixels), is_plain && opacity > 0.9 && !has_holes);
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        let Clip(outer, is_exact) = self.clip();
        self.clips.push(Clip(outer.intersect(rect.abs()), is_exact));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let (Clip(outer, is_exact), bounds) = (self.clip(), clip.path.control_box());
        let is_box = clip.path.elements().len() <= 6 && clip.path.area().abs() > 0.99 * bounds.area();
        self.clips.push(Clip(outer.intersect(bounds), is_exact && is_box));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        mode: BlendMode,
        _: bool,
        _: bool,
    ) {
        let Layer(outer, is_plain) = self.layer();
        self.layers.push(Layer(outer * opacity, is_plain && mask.is_none() && mode == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.layers.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let stated = properties.and_then(|properties| properties.get::<PdfString>("ActualText"));
        self.marks.push(Mark {
            first_glyph: self.glyphs.len(),
            text: stated.and_then(|text| letters::decode(text.as_bytes())),
            is_doubted: properties.is_some_and(|properties| properties.contains_key("VE")),
        });
    }

    /// Stated text need not be what the page shows. It is believed for one glyph that has none, and for a syllable.
    fn end_marked_content(&mut self) {
        let Some(Mark { first_glyph, text, is_doubted }) = self.marks.pop() else { return };
        let first = first_glyph.min(self.glyphs.len());
        self.glyphs[first..].iter_mut().take_while(|_| is_doubted).for_each(|glyph| glyph.is_doubted = true);
        let (own, Some(text)) = (&self.glyphs[first..], text) else { return };
        let is_unmapped = |glyph: &Glyph| glyph.c == char::REPLACEMENT_CHARACTER;
        let is_syllable = text.chars().all(|c| letters::is_indic(c) && !c.is_numeric())
            && own.len() <= 8
            && own.iter().all(|glyph| is_unmapped(glyph) || letters::is_indic(glyph.c));
        let is_sign = matches!(own, [glyph] if is_unmapped(glyph)) && text.chars().count() <= 4;
        if let Some((&start, end)) =
            own.first().zip(own.iter().map(Glyph::end).reduce(f32::max)).filter(|_| is_syllable || is_sign)
        {
            self.glyphs.truncate(first);
            self.glyphs.extend(letters::of(Glyph { width: end - start.x, ..start }, &text));
            self.runs.truncate(self.runs.partition_point(|run| run.glyphs.start <= first));
            self.runs.last_mut().into_iter().for_each(|run| run.glyphs.end = self.glyphs.len());
        }
    }
}
