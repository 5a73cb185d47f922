//! Draws parts of a PDF's pages as small grey images.

use hayro::vello_cpu::Pixmap;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_interpret::InterpreterSettings;
use hayro_interpret::hayro_syntax::Pdf;

use super::rehearsal;
use crate::error::contained;

/// Pixels to a point, which keeps type of 7 points legible.
const SCALE: f32 = 1.75;
/// A larger page is drawn smaller.
const MOST_PIXELS_A_SIDE: f32 = 2400.0;

/// A PDF, open for drawing. Threads may share it.
pub struct Pictures(Pdf);

impl Pictures {
    /// Nothing, if the bytes are no PDF that can be read.
    pub fn open(bytes: &[u8]) -> Option<Self> {
        super::is_pdf(bytes).then(|| contained(|| super::open(bytes).ok())).flatten().flatten().map(Self)
    }

    /// A PNG for each of these areas of a page, which is counted from 1. Nothing, if it is past a limit.
    pub fn of(&self, page: u32, areas: &[[i32; 4]]) -> Option<Vec<Vec<u8>>> {
        let page = self.0.pages().get((page as usize).checked_sub(1)?)?;
        let (width, height) = page.render_dimensions();
        let scale = SCALE.min(MOST_PIXELS_A_SIDE / width.max(height));
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let draw = || {
            let (settings, look) = (InterpreterSettings::default(), RenderSettings::default());
            rehearsal::is_within_limits(page)
                .then(|| hayro::render(page, &RenderCache::new(), &settings, &look, &size))
        };
        let drawn = contained(draw).flatten()?;
        areas.iter().map(|area| cut_out(&drawn, area.map(|side| (side as f32 * scale) as i32))).collect()
    }
}

/// In sixteen greys, and white beyond the page.
fn cut_out(page: &Pixmap, [left, top, right, bottom]: [i32; 4]) -> Option<Vec<u8>> {
    let most = MOST_PIXELS_A_SIDE as i32;
    let (width, height) = ((right - left).clamp(1, most), (bottom - top).clamp(1, most));
    let grey = |x: i32, y: i32| {
        if !(0..page.width().into()).contains(&x) || !(0..page.height().into()).contains(&y) {
            return 15;
        }
        let pixel = page.data()[y as usize * usize::from(page.width()) + x as usize];
        ((3 * u16::from(pixel.r) + 4 * u16::from(pixel.g) + u16::from(pixel.b)) / 128) as u8
    };
    let row = |y: i32| (left..left + width).step_by(2).map(move |x| (grey(x, y) << 4) | grey(x + 1, y));
    let pixels: Vec<u8> = (top..top + height).flat_map(row).collect();
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Four);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
    Some(png)
}
