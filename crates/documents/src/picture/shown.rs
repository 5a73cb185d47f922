//! Makes a page into a file that a browser shows.

use image::codecs::jpeg::JpegEncoder;
use image::{Pixel, RgbImage};

use super::{Drawn, Pictures};

/// That keeps type of 6 points legible on a page of A4.
const PAGE_PIXELS: u32 = 2_000_000;
const JPEG_QUALITY: u8 = 60;

/// The picture of a page.
pub struct ShownPage {
    /// `image/png` or `image/jpeg`.
    pub media_type: &'static str,
    /// Its file.
    pub bytes: Vec<u8>,
    /// Its width and height, in the points that boxes are measured in.
    pub size: [f32; 2],
}

impl Pictures {
    /// A page, counted from 1. Nothing, if it is broken or past a limit.
    pub fn show(&self, page: u32) -> Option<ShownPage> {
        let Drawn { image, scale } = self.draw(page, PAGE_PIXELS).ok()?;
        let size = [image.width(), image.height()].map(|side| side as f32 / scale);
        let white = image.as_chunks::<3>().0.iter().filter(|&&pixel| pixel == [255; 3]).count();
        // Print is smallest and sharpest without JPEG, and a photo with it.
        if 2 * white > image.len() / 3 {
            return Some(ShownPage { media_type: "image/png", bytes: in_sixteen_greys(&image)?, size });
        }
        let mut bytes = Vec::new();
        JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&image).ok()?;
        Some(ShownPage { media_type: "image/jpeg", bytes, size })
    }
}

fn in_sixteen_greys(page: &RgbImage) -> Option<Vec<u8>> {
    let grey = |pixel: &[u8]| image::Rgb::from_slice(pixel).to_luma()[0] / 16;
    let pair = |pixels: &[u8]| (grey(&pixels[..3]) << 4) | grey(&pixels[pixels.len() - 3..]);
    let rows = page.chunks(3 * page.width() as usize);
    let pixels = Vec::from_iter(rows.flat_map(|row| row.chunks(6).map(pair)));
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, page.width(), page.height());
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Four);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
    Some(png)
}
