//! Goes through all that drawing a page would, without drawing. Reading leaves images, patterns, masks and glyphs
//! made of drawings alone, and each of them can be made to take for ever.

use std::panic::resume_unwind;

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_syntax::object::Stream;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Rect};
use hayro_interpret::pattern::Pattern;
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    Paint, SoftMask, interpret_page,
};

use super::steps::Budget;
use super::unpacking::can_be_decoded;
use crate::error::contained;
use crate::limits::PICTURE_STEPS;

/// A layer is as large as the page, and so is a pattern's tile at worst.
const LAYER_STEPS: usize = 500;

pub fn is_within_limits(page: &Page) -> bool {
    let rehearse = || {
        let (cache, all) = (InterpreterCache::new(), Rect::new(-1e6, -1e6, 1e6, 1e6));
        let mut context = Context::new(Affine::IDENTITY, all, &cache, page.xref(), Default::default());
        interpret_page(page, &mut context, &mut Rehearsal { steps_left: PICTURE_STEPS });
    };
    Budget::default().instructions(page).is_ok() && contained(rehearse).is_some()
}

struct Rehearsal {
    steps_left: usize,
}

impl Rehearsal {
    /// Unwinding is the only way to stop the interpreter. This kind prints no message.
    fn take(&mut self, steps: usize) {
        self.steps_left = self.steps_left.checked_sub(steps).unwrap_or_else(|| resume_unwind(Box::new(())));
    }

    fn paint(&mut self, props: &DrawProps) {
        if let Paint::Pattern(pattern) = &props.paint {
            self.take(LAYER_STEPS);
            if let Pattern::Tiling(tile) = &**pattern {
                tile.interpret(self, Affine::IDENTITY);
            }
        }
        self.mask(props.soft_mask.as_ref());
    }

    fn mask(&mut self, mask: Option<&SoftMask>) {
        if let Some(mask) = mask {
            self.take(LAYER_STEPS);
            mask.interpret(self);
        }
    }

    fn image(&mut self, image: &Stream) {
        self.take(if can_be_decoded(image) { 1 + image.raw_data().len() / 200 } else { usize::MAX });
    }
}

impl<'a> Device<'a> for Rehearsal {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.take(1 + path.elements().len() / 8);
        self.paint(&props);
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.take(run.glyphs().len());
        self.paint(&props);
        for glyph in run.glyphs() {
            if let Glyph::Type3(drawing) = &**glyph {
                drawing.interpret(self, props.transform, glyph.transform(), &props.paint);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.take(image.width() as usize * image.height() as usize / 200);
        match &image {
            Image::Stencil(stencil) => self.image(stencil.stream()),
            Image::Raster(raster) => self.image(raster.stream()),
        }
        self.mask(props.soft_mask.as_ref());
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.take(2);
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        mask: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.take(LAYER_STEPS);
        self.mask(mask.as_ref());
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
