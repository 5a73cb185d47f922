//! Which characters the glyphs of a font stand for. One that does not say becomes U+FFFD.

use hayro_interpret::DrawMode;
use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::Affine;
use unicode_normalization::UnicodeNormalization;

use super::glyph::Glyph;
use crate::symbol_font;

pub fn push_run(glyphs: &mut Vec<Glyph>, run: &GlyphRun, transform: Affine, mode: &DrawMode) {
    let first = glyphs.len();
    let is_vertical = run.writing_mode() == WritingMode::Vertical;
    // A run has one font, and finding a glyph's text by its name takes longer than all else here.
    let mut ascii = [None; 128];
    for glyph in run.glyphs() {
        let advance = match &**glyph {
            Drawn::Outline(outline) => outline.advance_width(),
            Drawn::Type3(drawing) => drawing.advance_width(),
        };
        let placed = Glyph::placed(transform * glyph.transform(), advance.unwrap_or(500.0), is_vertical);
        let known = ascii.get_mut(glyph.char_code() as usize);
        match known.as_deref().copied().flatten().map(BfString::Char).or_else(|| glyph.as_unicode()) {
            Some(BfString::Char(c @ ' '..='~')) => {
                known.into_iter().for_each(|known| *known = Some(c));
                glyphs.push(Glyph { c, ..placed });
            }
            Some(BfString::Char(c)) if let Some(c) = in_symbol_font(glyph, c) => {
                glyphs.push(Glyph { c, ..placed })
            }
            Some(BfString::Char(c)) => glyphs.extend(of(placed, c.encode_utf8(&mut [0; 4]))),
            Some(BfString::String(text)) => glyphs.extend(of(placed, &text)),
            None if is_blank(glyph, mode) => glyphs.push(Glyph { c: ' ', ..placed }),
            None => glyphs.push(placed),
        }
    }
    if matches!(run.glyphs().first().map(|glyph| &**glyph), Some(Drawn::Type3(_))) {
        Glyph::size_by_width(&mut glyphs[first..]);
    }
}

/// Whether a glyph that says nothing of itself draws nothing either, as a space does.
fn is_blank(glyph: &Drawn, mode: &DrawMode) -> bool {
    let Drawn::Outline(glyph) = glyph else { return false };
    !matches!(mode, DrawMode::Invisible) && glyph.glyph_id().to_u32() != 0 && glyph.outline().is_empty()
}

fn in_symbol_font(glyph: &Drawn, private: char) -> Option<char> {
    let (Drawn::Outline(glyph), '\u{f020}'..='\u{f0ff}') = (glyph, private) else { return None };
    symbol_font::sign(private as u8).filter(|_| {
        glyph.font_data().and_then(|font| font.postscript_name).is_some_and(|name| name.starts_with("Symbol"))
    })
}

/// One glyph for each character that `glyph` stands for, side by side in its place.
pub fn of(glyph: Glyph, text: &str) -> impl Iterator<Item = Glyph> {
    // Ligatures, and the italic letters of formulas.
    let is_variant = |c| matches!(c, '\u{fb00}'..='\u{fb06}' | 'ℎ' | '\u{1d400}'..='\u{1d7ff}');
    let mut letters: Vec<char> = match text.contains(is_variant) {
        true => text.nfkc().take(8).map(plain).collect(),
        false => text.chars().take(8).map(plain).collect(),
    };
    // The line is put in the order of reading as a whole, later.
    if text.starts_with(is_right_to_left) {
        letters.reverse();
    }
    let width = glyph.width / letters.len() as f32;
    letters.into_iter().zip(0_u8..).map(move |(c, at)| Glyph {
        c,
        x: glyph.x + width * f32::from(at),
        width,
        ..glyph
    })
}

fn plain(c: char) -> char {
    match c {
        '\t' | '\n' | '\r' | ' ' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ if c.is_whitespace() => ' ',
        // On a page it shows.
        '\u{ad}' => '-',
        // The bullets of Symbol and Wingdings, as Word writes them.
        '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' => '•',
        '\u{f020}' => ' ',
        '\u{e000}'..='\u{f8ff}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !c.is_numeric()
}

/// A string of the file, in either of its encodings.
pub fn decode(text: &[u8]) -> Option<String> {
    let Some(units) = text.strip_prefix(b"\xfe\xff") else { return String::from_utf8(text.to_vec()).ok() };
    char::decode_utf16(units.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)))
        .map(Result::ok)
        .collect()
}
