//! How much one file may ask for. They count bytes and steps, so a file fares alike on every machine.

pub const MIB: usize = 1 << 20;

pub const PAGES: usize = 10_000;
/// Of one stream of a PDF, or one part of a DOCX.
pub const UNPACKED_BYTES: usize = 128 * MIB;
/// Of all streams of a PDF, without its images.
pub const ALL_UNPACKED_BYTES: usize = 512 * MIB;
pub const OBJECTS: usize = 4_000_000;
pub const TEXT_BYTES: usize = 64 * MIB;
/// A page of text takes about 70,000 steps.
pub const PAGE_STEPS: usize = 5_000_000;
pub const DOCUMENT_STEPS: usize = 500_000_000;
/// Of one image.
pub const PIXELS: usize = 50_000_000;
/// Glyphs and shapes in the picture of one page. An image counts by its size.
#[cfg(feature = "pictures")]
pub const PICTURE_STEPS: usize = 500_000;
/// Of a page of HTML or an XML file. Browsers nest no deeper.
pub const DEPTH: usize = 512;
pub const ELEMENTS: usize = 1_000_000;
/// How often a selector is tried on an element.
pub const SELECTOR_TRIES: usize = 50_000_000;
/// Those with a value, in all sheets of a workbook.
pub const CELLS: usize = 2_000_000;
/// Of one mail, with those of the mails inside it.
pub const MAIL_PARTS: usize = 200;
/// Of a JPEG, a PNG or one page of a TIFF.
#[cfg(feature = "pictures")]
pub const PHOTO_PIXELS: u64 = 110_000_000;
/// Those of one file that need OCR.
pub const OCR_PAGES: usize = 500;
/// That OCR read on one page.
pub const PAGE_WORDS: usize = 50_000;
