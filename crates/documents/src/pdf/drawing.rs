//! Draws the pages of a PDF.

use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_interpret::InterpreterSettings;
use hayro_interpret::hayro_syntax::Pdf;
use image::RgbImage;

use super::rehearsal;
use crate::map::Cause;

/// The renderer counts pixels in sixteen bits.
const LONGEST_SIDE: f32 = 16_000.0;

/// The page at this index in about so many pixels, and how many of them make a point.
pub fn draw(pdf: &Pdf, index: usize, pixels: u32) -> Result<(RgbImage, f32), Cause> {
    let page = pdf.pages().get(index).ok_or(Cause::BrokenPage)?;
    if !rehearsal::is_within_limits(page) {
        return Err(Cause::PageTooComplex);
    }
    let (width, height) = page.render_dimensions();
    let scale = (pixels as f32 / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height));
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let (settings, look) = (InterpreterSettings::default(), RenderSettings::default());
    let drawn = hayro::render(page, &RenderCache::new(), &settings, &look, &size);
    let colours = drawn.data_as_u8_slice().as_chunks::<4>().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]);
    let image = RgbImage::from_raw(drawn.width().into(), drawn.height().into(), colours.collect());
    Ok((image.filter(|image| !image.is_empty()).ok_or(Cause::BrokenPage)?, scale))
}
