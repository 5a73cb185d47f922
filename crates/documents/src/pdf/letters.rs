//! Which characters the glyphs of a font stand for. One that does not say becomes U+FFFD.

use hashbrown::HashMap;
use hayro_interpret::DrawMode;
use hayro_interpret::font::{Glyph as Drawn, GlyphIdentifier, GlyphRun, OutlineGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{Affine, Shape, Vec2};
use unicode_normalization::UnicodeNormalization;

use super::glyph::Glyph;
use crate::layout::direction::is_right_to_left;
use crate::symbol_font::SymbolFont;

/// A sign comes from a font of its own, and so in a run no longer than this.
const SIGN_RUN: usize = 3;

/// What the glyphs that were looked at show, by what they say that they are.
pub type Looks = HashMap<(GlyphIdentifier, char), char>;

pub fn push_run(
    glyphs: &mut Vec<Glyph>,
    run: &GlyphRun,
    transform: Affine,
    mode: &DrawMode,
    looks: &mut Looks,
) {
    let first = glyphs.len();
    let is_vertical = run.writing_mode() == WritingMode::Vertical;
    // A font that stands in for a missing one has each glyph squeezed to its width.
    let is_fitted = run
        .glyphs()
        .windows(2)
        .any(|pair| pair[0].transform().as_coeffs()[..2] != pair[1].transform().as_coeffs()[..2]);
    // A run has one font, and finding a glyph's text by its name takes longer than all else here.
    let mut ascii = [None; 128];
    for glyph in run.glyphs() {
        let advance = match &**glyph {
            Drawn::Outline(outline) => outline.advance_width(),
            Drawn::Type3(drawing) => drawing.advance_width(),
        };
        let [a, b, c, d, ..] = glyph.transform().as_coeffs();
        let squeeze =
            if is_fitted { (Vec2::new(a, b).hypot() / Vec2::new(c, d).hypot()) as f32 } else { 1.0 };
        let placed =
            Glyph::placed(transform * glyph.transform(), advance.unwrap_or(500.0) / squeeze, is_vertical);
        let known = ascii.get_mut(glyph.char_code() as usize);
        let mut said = known.as_deref().copied().flatten().map(BfString::Char).or_else(|| glyph.as_unicode());
        if let (Some(BfString::Char(c)), Drawn::Outline(outline)) = (&mut said, &**glyph)
            && (run.glyphs().len() <= SIGN_RUN && c.is_alphanumeric() && !matches!(mode, DrawMode::Invisible)
                || ('\u{f020}'..='\u{f0ff}').contains(c))
        {
            *c = *looks.entry((outline.identifier(), *c)).or_insert_with(|| shown(outline, *c));
        } else if let (Some(BfString::Char(c @ ' '..='~')), Some(known)) = (&said, known) {
            *known = Some(*c);
        }
        match said {
            Some(BfString::Char(c @ ' '..='~')) => glyphs.push(Glyph { c, ..placed }),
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

/// Fonts of signs call their glyphs letters and digits. The font's name or the glyph's outline gives that away.
fn shown(glyph: &OutlineGlyph, said: char) -> char {
    let name = glyph.font_data().and_then(|font| font.postscript_name);
    if let Some(font) = name.as_deref().and_then(SymbolFont::named) {
        return font.shows(said);
    } else if !matches!(said, '0'..='9' | 'a'..='z' | 'A'..='Z' | '¼' | 'þ' | 'À') {
        return said;
    }
    // In thousandths of the type's size.
    let outline = glyph.outline().bounding_box();
    let (width, height) = (outline.width(), outline.height());
    match said {
        _ if width < 250.0 => said,
        _ if height < 130.0 && outline.y0 > 100.0 => '−',
        '¼' if height < 350.0 => '=',
        'm' | 'l' if outline.y0 < -130.0 && outline.y1 < 560.0 => 'µ',
        '0'..='9' | 'þ'
            if width > 0.95 * height
                && glyph.advance_width().is_some_and(|advance| advance > 740.0)
                && height < 690.0 =>
        {
            char::REPLACEMENT_CHARACTER
        }
        _ => said,
    }
}

/// Whether a glyph that says nothing of itself draws nothing either, as a space does.
fn is_blank(glyph: &Drawn, mode: &DrawMode) -> bool {
    let Drawn::Outline(glyph) = glyph else { return false };
    !matches!(mode, DrawMode::Invisible) && glyph.glyph_id().to_u32() != 0 && glyph.outline().is_empty()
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

pub fn plain(c: char) -> char {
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

/// Its glyphs are drawn in another order than its letters are written, and in groups.
pub fn is_indic(c: char) -> bool {
    matches!(c, '\u{900}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// A string of the file, in any of its encodings.
pub fn decode(text: &[u8]) -> Option<String> {
    if let Some(text) = text.strip_prefix(b"\xef\xbb\xbf") {
        return String::from_utf8(text.to_vec()).ok();
    }
    let Some(units) = text.strip_prefix(b"\xfe\xff") else {
        // PDFDocEncoding is Latin-1 but for these.
        let letter = |&byte: &u8| match byte {
            0x80..=0xa0 => "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž�€".chars().nth(usize::from(byte - 0x80)),
            _ => Some(char::from(byte)),
        };
        return text.iter().map(letter).collect();
    };
    char::decode_utf16(units.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)))
        .map(Result::ok)
        .collect()
}
