//! What OCR read of a page, whoever did that: words, their places and how sure it is of each.

mod azure;
mod docling;
mod saved;
mod tagged;
mod textract;
mod upright;

use std::io::Cursor;

use hayro_interpret::kurbo::Rect;
use serde::{Deserialize, Serialize};

pub use self::saved::Saved;
use crate::layout::piece::Piece;
use crate::layout::{self, Page, rows};
use crate::limits::{OCR_PAGES, PAGE_WORDS};
use crate::map::Cause;
use crate::{Document, Error};

/// A picture has no size of its own, so its shorter side counts as so many points.
pub const PICTURE_SIDE: f32 = 600.0;

/// The words of one page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scan {
    /// Its width and height, in the units of its words.
    pub size: [f32; 2],
    /// The words of each in the order of reading. The lines may be in any.
    pub lines: Vec<Vec<Word>>,
}

/// A word as OCR read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Word {
    /// Its characters.
    pub text: String,
    /// The middle of its left edge and of its right edge, as one sees them who holds it upright.
    pub ends: [[f32; 2]; 2],
    /// From its highest letters to its lowest.
    pub height: f32,
    /// From 0 to 1.
    pub confidence: f32,
}

/// A page that may say more than its file's text does.
pub struct Wanted {
    /// Counted from 1.
    pub page: u32,
    /// The boxes of the text that is known, in points.
    pub known: Vec<[f32; 4]>,
}

/// Reads the pages of a PDF or a picture.
pub trait Ocr: Send + Sync {
    /// What a document keeps as a sign of who read it.
    fn name(&self) -> &str;

    /// What reads the pages of this file.
    fn open<'a>(&'a self, file: &'a [u8]) -> PageReader<'a>;
}

/// Gives a page's words in points, or why it has none. One that it passes over stays a [`Cause::ScannedPage`].
pub type PageReader<'a> = Box<dyn Fn(&Wanted) -> Result<Result<Scan, Cause>, Error> + 'a>;

impl Word {
    /// `corners` go round it clockwise, from its top left.
    fn inside(text: String, corners: [[f32; 2]; 4], confidence: f32) -> Self {
        let middle = |a: usize, b: usize| [0, 1].map(|axis| corners[a][axis].midpoint(corners[b][axis]));
        let (top, bottom) = (middle(0, 1), middle(2, 3));
        let height = (top[0] - bottom[0]).hypot(top[1] - bottom[1]);
        Self { text, ends: [middle(0, 3), middle(1, 2)], height, confidence }
    }

    fn level(text: String, [left, top, right, bottom]: [f32; 4], confidence: f32) -> Self {
        Self::inside(text, [[left, top], [right, top], [right, bottom], [left, bottom]], confidence)
    }
}

impl Scan {
    /// The same with each side so many times as long.
    pub fn scaled(mut self, factor: f32) -> Self {
        self.size = self.size.map(|side| side * factor);
        for word in self.lines.iter_mut().flatten() {
            word.ends = word.ends.map(|end| end.map(|axis| axis * factor));
            word.height *= factor;
        }
        self
    }

    /// The same in the points that a picture is taken to have. Without a size, it is as large as its words need.
    fn in_picture_points(mut self) -> Self {
        if self.size.iter().any(|&side| side <= 0.0) {
            let ends = || self.lines.iter().flatten().flat_map(|word| word.ends);
            self.size = [1.05 * ends().flatten().fold(f32::MIN_POSITIVE, f32::max); 2];
        }
        let factor = PICTURE_SIDE / self.size[0].min(self.size[1]);
        self.scaled(factor)
    }
}

pub fn is_tiff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II") || bytes.starts_with(b"MM")
}

/// A JPEG, a PNG or a TIFF.
pub fn read_picture(bytes: &[u8], ocr: Option<&dyn Ocr>) -> Result<Document, Error> {
    let mut pages = vec![Page::unread(Cause::ScannedPage)];
    if is_tiff(bytes) {
        let mut file = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(|_| Error::Broken)?;
        while file.more_images() && pages.len() <= OCR_PAGES {
            let is_whole = file.next_image().is_ok();
            pages.push(Page::unread(if is_whole { Cause::ScannedPage } else { Cause::BrokenPage }));
            if !is_whole {
                break;
            }
        }
    }
    let read_by = fill(&mut pages, bytes, ocr)?;
    let mut document = layout::document(pages)?;
    document.map.note_reader(read_by);
    Ok(document)
}

/// Gives the pages that need it to OCR. Returns its name, if it read any.
pub fn fill<'o>(pages: &mut [Page], file: &[u8], ocr: Option<&'o dyn Ocr>) -> Result<Option<&'o str>, Error> {
    let Some(ocr) = ocr else { return Ok(None) };
    let mut open =
        Vec::from_iter(pages.iter_mut().zip(1..).filter(|(it, _)| it.unread.is_some_and(Cause::needs_ocr)));
    let wanted = Vec::from_iter(open.iter().map(|(own, page)| {
        let legible = own.rows.iter().flat_map(rows::Row::pieces).filter(|piece| is_legible(piece));
        let sides = |it: Rect| [it.x0, it.y0, it.x1, it.y1].map(|side| side as f32);
        Wanted {
            page: *page,
            known: legible.chain(&own.line_numbers).map(Piece::bounds).map(sides).collect(),
        }
    }));
    let scans = match wanted.len() {
        0..=OCR_PAGES => wanted.iter().map(ocr.open(file)).collect::<Result<_, _>>()?,
        pages => vec![Err(Cause::PageTooComplex); pages],
    };
    let has_read = scans.iter().any(Result::is_ok);
    for ((page, _), scan) in open.iter_mut().zip(scans) {
        match scan {
            Ok(scan) => add(page, scan),
            Err(Cause::ScannedPage) => {}
            Err(cause) => {
                page.unread = page.unread.map(|old| if old == Cause::Picture { old } else { cause })
            }
        }
    }
    Ok(has_read.then(|| ocr.name()))
}

fn is_legible(piece: &Piece) -> bool {
    3 * piece.text.matches(char::REPLACEMENT_CHARACTER).count() <= piece.text.chars().count()
}

/// The text of a page's pictures follows its own. On any other page, all is ordered anew.
fn add(page: &mut Page, scan: Scan) {
    if scan.lines.iter().map(Vec::len).sum::<usize>() > PAGE_WORDS {
        page.unread = Some(Cause::PageTooComplex);
        return;
    }
    page.bounds = Rect::new(0.0, 0.0, scan.size[0].into(), scan.size[1].into());
    let pieces = if page.unread.take() == Some(Cause::Picture) {
        upright::pieces(&scan, None)
    } else {
        let own = std::mem::take(&mut page.rows).into_iter().flat_map(|row| row.cells).flatten();
        page.turn = upright::turn(&scan);
        let to_upright = page.turn.map(|turn| turn.to_upright()).unwrap_or_default();
        page.bounds = to_upright.transform_rect_bbox(page.bounds);
        let own = own.filter(is_legible).map(|piece| piece.moved(to_upright));
        own.chain(upright::pieces(&scan, page.turn)).collect()
    };
    page.rows.extend(rows::of_lines(layout::lines::of(pieces, upright::slopes(&scan, page.turn))));
}
