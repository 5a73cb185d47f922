//! Draws the pages of a PDF or of a picture's file, for OCR and for people.

mod shown;
mod tiff;

use std::io::Cursor;

use hayro_interpret::hayro_syntax::Pdf;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Rgb, RgbImage};

pub use self::shown::ShownPage;
use crate::error::contained;
use crate::limits::PHOTO_PIXELS;
use crate::map::Cause;
use crate::scan::{PICTURE_SIDE, is_tiff};
use crate::{Format, pdf};

/// A file that is open for drawing. Threads may share it.
pub struct Pictures(File);

enum File {
    Pdf(Pdf),
    Picture(Vec<u8>),
}

/// A page as it is shown.
pub struct Drawn {
    /// Never empty.
    pub image: RgbImage,
    /// Pixels to a point.
    pub scale: f32,
}

impl Pictures {
    /// Nothing, if the bytes are no PDF that can be read, and no picture.
    pub fn open(bytes: &[u8]) -> Option<Self> {
        match Format::of(bytes)? {
            Format::Pdf => contained(|| pdf::open(bytes).ok())?.map(File::Pdf).map(Self),
            Format::Picture => Some(Self(File::Picture(bytes.to_vec()))),
            _ => None,
        }
    }

    /// A page, counted from 1, in at most about so many pixels.
    pub fn draw(&self, page: u32, pixels: u32) -> Result<Drawn, Cause> {
        let index = (page as usize).checked_sub(1).ok_or(Cause::BrokenPage)?;
        let draw = || match &self.0 {
            File::Pdf(pdf) => {
                pdf::drawing::draw(pdf, index, pixels).map(|(image, scale)| Drawn { image, scale })
            }
            File::Picture(bytes) if is_tiff(bytes) => fitted(tiff::decode(bytes, index)?, pixels),
            File::Picture(bytes) if index == 0 => fitted(decode(bytes)?, pixels),
            File::Picture(_) => Err(Cause::BrokenPage),
        };
        contained(draw).unwrap_or(Err(Cause::BrokenPage))
    }
}

/// As the file has it, and how it is to be shown.
struct Decoded {
    image: DynamicImage,
    orientation: image::metadata::Orientation,
    /// How much higher than wide a pixel is.
    stretch: f32,
}

fn check_size((width, height): (u32, u32)) -> Result<(), Cause> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Cause::BrokenPage),
        pixels if pixels > PHOTO_PIXELS => Err(Cause::PageTooComplex),
        _ => Ok(()),
    }
}

fn decode(bytes: &[u8]) -> Result<Decoded, Cause> {
    let cause =
        |error| if let ImageError::Limits(_) = error { Cause::PageTooComplex } else { Cause::BrokenPage };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|_| Cause::BrokenPage)?;
    let mut decoder = reader.into_decoder().map_err(cause)?;
    check_size(decoder.dimensions())?;
    image::Limits::default().reserve(decoder.total_bytes()).map_err(cause)?;
    let orientation = decoder.orientation().map_err(cause)?;
    Ok(Decoded { image: DynamicImage::from_decoder(decoder).map_err(cause)?, orientation, stretch: 1.0 })
}

/// Upright, and on white paper.
fn fitted(Decoded { mut image, orientation, stretch }: Decoded, pixels: u32) -> Result<Drawn, Cause> {
    let (width, height) = (image.width() as f32, image.height() as f32 * stretch);
    let shrink = (pixels as f32 / (width * height)).sqrt().min(1.0);
    let [width, height] = [width, height].map(|side| ((side * shrink).round() as u32).max(1));
    if (width, height) != (image.width(), image.height()) {
        image = image.thumbnail_exact(width, height);
    }
    image.apply_orientation(orientation);
    let image = if image.color().has_alpha() {
        let layer = image.into_rgba8();
        RgbImage::from_fn(layer.width(), layer.height(), |x, y| {
            let [red, green, blue, alpha] = layer[(x, y)].0.map(u32::from);
            Rgb([red, green, blue].map(|part| (255 - (255 - part) * alpha / 255) as u8))
        })
    } else {
        image.into_rgb8()
    };
    Ok(Drawn { scale: width.min(height) as f32 / PICTURE_SIDE, image })
}
