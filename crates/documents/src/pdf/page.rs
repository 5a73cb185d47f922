//! Reads one page, as far as that can be done without the others.

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::page::Page as Source;
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::blocks::Block;
use super::canvas::Canvas;
use super::glyph::Glyph;
use super::joining;
use super::piece::Piece;
use super::rows::{self, Row};
use super::sight::{self, Sorted};
use super::steps::Budget;
use super::{columns, margins};
use crate::map::Cause;

#[derive(Default)]
pub struct Page {
    pub bounds: Rect,
    /// In the order of reading.
    pub rows: Vec<Row>,
    pub blocks: Vec<Block>,
    pub line_numbers: Vec<Piece>,
    pub hidden: Vec<Piece>,
    pub unread: Option<Cause>,
}

impl Page {
    pub fn unread(cause: Cause) -> Self {
        Self { unread: Some(cause), ..Self::default() }
    }

    pub fn read<'a>(
        source: &Source<'a>,
        cache: &InterpreterCache<'a>,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let instructions = budget.instructions(source)?;
        let (mut canvas, lacks_font) = draw(source, &instructions, cache, Vec::new());
        let mut sorted = sight::sort(&canvas);
        if !sorted.wanted_images.is_empty() {
            canvas = draw(source, &instructions, cache, sorted.wanted_images).0;
            sorted = sight::sort(&canvas);
        }
        let Sorted { mut seen, mut hidden, has_text_layer, .. } = sorted;
        if !canvas.rules.is_empty() {
            hidden.extend(sight::take_struck(&mut seen, &canvas.rules));
        }
        let (mut pieces, hidden) = (joining::pieces(&seen), joining::pieces(&hidden));
        budget.keep(canvas.glyphs.len(), pieces.len() + hidden.len());
        let line_numbers = margins::take_line_numbers(&mut pieces);
        Ok(Self {
            bounds: canvas.page,
            rows: rows::of(columns::in_reading_order(pieces), &canvas.rules, canvas.page),
            blocks: Vec::new(),
            line_numbers,
            hidden,
            unread: if lacks_font {
                Some(Cause::UnmappedFont)
            } else {
                unread(&canvas, &seen, has_text_layer)
            },
        })
    }
}

/// What the page draws, and whether it uses a font that could not be loaded.
pub fn draw<'a>(
    page: &Source<'a>,
    instructions: &[u8],
    cache: &InterpreterCache<'a>,
    wanted_images: Vec<usize>,
) -> (Canvas, bool) {
    let (width, height) = page.render_dimensions();
    let mut canvas = Canvas::new(Rect::new(0.0, 0.0, width.into(), height.into()), wanted_images);
    let lacks_font = Arc::new(AtomicBool::new(false));
    let noted = Arc::clone(&lacks_font);
    let settings = InterpreterSettings {
        // A filled form keeps its answers there.
        render_content: RenderContent::ANNOTATIONS,
        warning_sink: Arc::new(move |warning| {
            noted.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
        }),
        ..InterpreterSettings::default()
    };
    let mut context =
        Context::new(page.initial_transform(true).to_kurbo(), canvas.page, cache, page.xref(), settings);
    hayro_interpret::interpret(TypedIter::new(instructions), page.resources(), &mut context, &mut canvas);
    hayro_interpret::interpret_page(page, &mut context, &mut canvas);
    (canvas, lacks_font.load(Ordering::Relaxed))
}

/// Why the page may say more than its glyphs do.
fn unread(canvas: &Canvas, seen: &[Glyph], has_text_layer: bool) -> Option<Cause> {
    /// A scan may carry this much real text: a stamp, a number, a running head.
    const STAMP: usize = 200;
    /// This many unmapped glyphs in a row are a word or more, and no symbol.
    const UNMAPPED_WORD: usize = 4;
    let ink = || seen.iter().filter(|glyph| glyph.c != ' ');
    let is_picture = sight::share_of_images(canvas) >= 0.5 || canvas.curves >= 2000;
    let is_only_pictures =
        ink().next().is_none() && (sight::share_of_images(canvas) > 0.02 || canvas.curves >= 100);
    let is_unmapped = |glyph: &Glyph| glyph.c == char::REPLACEMENT_CHARACTER;
    let is_word = |glyphs: &[Glyph]| {
        glyphs.iter().all(is_unmapped)
            && glyphs.windows(2).all(|pair| (pair[1].x - pair[0].end()).abs() < pair[0].size / 2.0)
    };
    if seen.windows(UNMAPPED_WORD).any(is_word) {
        Some(Cause::UnmappedFont)
    } else {
        (is_only_pictures || is_picture && !has_text_layer && ink().nth(STAMP).is_none())
            .then_some(Cause::ScannedPage)
    }
}
