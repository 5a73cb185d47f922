//! How much one file may ask for. They count bytes and steps, so a file fares alike on every machine.

pub const MIB: usize = 1 << 20;

pub const PAGES: usize = 10_000;
/// Of one stream of a PDF, or one part of a DOCX.
pub const UNPACKED_BYTES: usize = 128 * MIB;
pub const TEXT_BYTES: usize = 64 * MIB;
/// A page of text takes about 70,000 steps.
pub const PAGE_STEPS: usize = 5_000_000;
pub const DOCUMENT_STEPS: usize = 500_000_000;
/// Of one image.
pub const PIXELS: usize = 50_000_000;
/// Glyphs and shapes in the picture of one page. An image counts by its size.
#[cfg(feature = "pictures")]
pub const PICTURE_STEPS: usize = 500_000;
