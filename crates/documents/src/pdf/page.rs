//! Reads one page, as far as that can be done without the others.

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::page::Page as Source;
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::canvas::Canvas;
use super::glyph::Glyph;
use super::joining;
use super::sight::{self, Sorted};
use super::steps::Budget;
use super::{annotations, letters};
use crate::layout::{Page, columns, margins, rows};
use crate::map::Cause;

impl Page {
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
        if !canvas.rules.is_empty() {
            sorted.hidden.extend(sight::take_struck(&mut sorted.seen, &canvas.rules));
        }
        let unread_part = annotations::apply(source, &mut sorted)?;
        let Sorted { mut seen, mut hidden, has_text_layer, .. } = sorted;
        let unread =
            lacks_font.then_some(Cause::UnmappedFont).or_else(|| unread(&canvas, &seen, has_text_layer));
        let own = seen.partition_point(|glyph| !glyph.is_added);
        let (mut pieces, hidden) = (joining::pieces(&mut seen[..own]), joining::pieces(&mut hidden));
        annotations::place(&mut pieces, joining::pieces(&mut seen[own..]));
        budget.keep(canvas.glyphs.len(), pieces.len() + hidden.len());
        let line_numbers = margins::take_line_numbers(&mut pieces);
        Ok(Self {
            bounds: canvas.page,
            rows: rows::of(columns::in_reading_order(pieces), &canvas.rules, canvas.page),
            line_numbers,
            hidden,
            unread: unread_part.or(unread),
            has_text_layer,
            ..Self::default()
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
    let own = canvas.glyphs.len();
    hayro_interpret::interpret_page(page, &mut context, &mut canvas);
    canvas.glyphs.iter_mut().skip(own).for_each(|glyph| glyph.is_added = true);
    (canvas, lacks_font.load(Ordering::Relaxed))
}

/// Why the page may say more than its glyphs do.
fn unread(canvas: &Canvas, seen: &[Glyph], has_text_layer: bool) -> Option<Cause> {
    /// A scan may carry this much real text: a stamp, a number, a running head.
    const STAMP: usize = 200;
    /// This many unmapped glyphs in a row are a word or more, and no symbol.
    const UNMAPPED_WORD: usize = 4;
    /// Pictures that take this share of a page are more than a logo.
    const FIGURE: f64 = 0.05;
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
    } else if is_only_pictures || is_picture && !has_text_layer && ink().nth(STAMP).is_none() {
        Some(Cause::ScannedPage)
    } else if seen.iter().any(|glyph| letters::is_indic(glyph.c)) {
        Some(Cause::DoubtfulText)
    } else {
        (!has_text_layer && sight::share_of_images(canvas) >= FIGURE).then_some(Cause::Picture)
    }
}
