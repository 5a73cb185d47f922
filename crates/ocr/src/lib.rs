//! Reads the words of a scanned page or a photo, with PP-OCRv6's small models. Its interface follows the needs of
//! `groundrules`, and may change with any release.
//!
//! | step | makes |
//! | --- | --- |
//! | `detection` | the strips of the page that hold a line of text |
//! | `page` | the page upright, whichever way it was scanned |
//! | `recognition` | the words of a strip, each with its place and its confidence |
//! | `kept` | sure that no page is read twice |

mod detection;
mod kept;
mod models;
mod page;
mod recognition;
mod strip;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use documents::{Cause, Drawn, Error, Ocr, PageReader, Pictures};
use image::Rgb;

use self::kept::Kept;
use self::models::Models;

/// A page is drawn in so many pixels: A4 at 240 to the inch.
const PIXELS: u32 = 5_600_000;

/// Reads pages with the models of one folder, which are loaded for the first page that was never read.
pub struct Reader {
    files: [PathBuf; 2],
    models: OnceLock<Option<Models>>,
}

impl Reader {
    /// `folder` has the two models, or the package `rapidocr`. The error is the name of a file that it lacks.
    pub fn open(folder: &Path) -> Result<Self, &'static str> {
        Ok(Self { files: models::find(folder)?, models: OnceLock::new() })
    }
}

impl Ocr for Reader {
    fn name(&self) -> &str {
        models::NAME
    }

    fn open<'a>(&'a self, file: &'a [u8]) -> PageReader<'a> {
        let (kept, pictures) = (Kept::of(file), LazyCell::new(|| Pictures::open(file)));
        Box::new(move |wanted| {
            if let Some(scan) = kept.get(wanted) {
                return Ok(Ok(scan));
            }
            let models =
                self.models.get_or_init(|| Models::load(&self.files)).as_ref().ok_or(Error::OtherModels)?;
            let drawn =
                (*pictures).as_ref().ok_or(Cause::BrokenPage).and_then(|it| it.draw(wanted.page, PIXELS));
            let scan = drawn.and_then(|mut drawn| {
                wanted.known.iter().for_each(|&area| blank_out(&mut drawn, area));
                Ok(page::read(models, &drawn.image)?.scaled(1.0 / drawn.scale))
            });
            Ok(scan.inspect(|scan| kept.put(wanted, scan)))
        })
    }
}

/// Text that the file itself has is not read again.
fn blank_out(Drawn { image, scale }: &mut Drawn, area: [f32; 4]) {
    let [left, top, right, bottom] = area.map(|side| (side * *scale).round() as u32);
    for y in top..bottom.min(image.height()) {
        (left..right.min(image.width())).for_each(|x| image.put_pixel(x, y, Rgb([255; 3])));
    }
}
