//! Joins glyphs into pieces, with their spaces and their raised and lowered runs.

use unicode_normalization::char::compose;

use super::glyph::Glyph;
use crate::layout::direction::is_right_to_left;
use crate::layout::piece::Piece;
use crate::scripts::{Script, is_note_sign};

/// The least gaps between two words and between two cells, as shares of the type's size.
const WORD_GAP: f32 = 0.13;
const CELL_GAP: f32 = 0.68;

/// A glyph in its line.
#[derive(Clone, Copy)]
struct Set {
    glyph: Glyph,
    /// The room before it, as a share of the type's size.
    gap: f32,
    /// A space was drawn before it.
    follows_space: bool,
}

pub fn pieces(glyphs: &mut [Glyph]) -> Vec<Piece> {
    turn_vertical_lines(glyphs);
    let mut pieces = Vec::new();
    let mut line: Vec<Set> = Vec::new();
    // In a line that runs leftwards, even the digits of one number may be drawn in that order.
    let (mut follows_space, mut is_leftwards) = (false, false);
    // The last glyph that was neither raised nor lowered, and where the line ends.
    let (mut base, mut end) = (None::<Glyph>, 0.0);
    for (at, &glyph) in glyphs.iter().enumerate() {
        let is_alone = || glyphs.get(at + 1).is_some_and(|next| next.angle != glyph.angle);
        let line_end =
            base.filter(|base| base.angle != glyph.angle && is_alone()).map(|base| Glyph { x: end, ..base });
        let glyph = line_end.and_then(|line_end| glyph.turned_into(line_end)).unwrap_or(glyph);
        if glyph.c == ' ' {
            follows_space = true;
            continue;
        }
        if let Some(last) = line.last_mut() {
            if glyph.overprints(&last.glyph) || put_accent(&mut last.glyph, &glyph) {
                end = last.glyph.end();
                continue;
            }
            if let [only] = &mut line[..]
                && is_initial(&only.glyph, &glyph)
            {
                only.glyph =
                    Glyph { y: glyph.y, size: glyph.size, width: glyph.x - only.glyph.x, ..only.glyph };
                (base, end) = (Some(only.glyph), glyph.x);
            }
        }
        let size = base.map_or(glyph.size, |base| base.size.max(glyph.size));
        let goes_on = base.is_some_and(|base| {
            let is_near = (glyph.y - base.y).abs() < if glyph.x - end > size { 0.3 } else { 0.62 } * size;
            let may_go_left = is_leftwards || is_right_to_left(glyph.c);
            base.angle == glyph.angle && is_near && (glyph.x > end - 0.9 * size || may_go_left)
        });
        if !goes_on {
            finish(&mut line, &mut pieces);
            (base, end, is_leftwards) = (None, glyph.x, false);
        }
        is_leftwards |= is_right_to_left(glyph.c);
        line.push(Set { glyph, gap: (glyph.x - end) / size, follows_space });
        if base.is_none_or(|base| glyph.size > 0.87 * base.size || glyph.x - end > size) {
            base = Some(glyph);
        }
        (end, follows_space) = (glyph.end().max(end), false);
    }
    finish(&mut line, &mut pieces);
    pieces
}

/// Chinese and Japanese may run down the page, with each glyph placed by itself.
fn turn_vertical_lines(glyphs: &mut [Glyph]) {
    let is_square = |glyph: &Glyph| {
        glyph.angle == 0 && matches!(glyph.c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ff60}')
    };
    let is_under = |upper: &Glyph, lower: &Glyph| {
        is_square(upper)
            && is_square(lower)
            && (upper.x - lower.x).abs() < 0.2 * upper.size
            && (0.9..1.15).contains(&((lower.y - upper.y) / upper.size))
    };
    let lines = glyphs.chunk_by_mut(is_under).filter(|line| line.len() > 2);
    lines.flatten().for_each(|glyph| *glyph = glyph.downwards());
}

/// A large first letter that reaches down through several lines.
fn is_initial(first: &Glyph, next: &Glyph) -> bool {
    first.c.is_uppercase()
        && first.size > 1.9 * next.size
        && (first.y - first.size..first.y - next.size / 2.0).contains(&next.y)
        && (next.x - first.end()).abs() < next.size
}

/// TeX draws an accent and its letter as two glyphs in one place. Makes one of them, if these are such.
fn put_accent(first: &mut Glyph, second: &Glyph) -> bool {
    const ACCENTS: &str = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛";
    const MARKS: &str =
        "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}";
    if second.x > first.x + 0.6 * first.width
        || second.end() < first.x
        || (first.y - second.y).abs() > first.size / 2.0
    {
        return false;
    }
    let accented = |letter: &Glyph, accent: &Glyph| {
        let (_, mark) = ACCENTS.chars().zip(MARKS.chars()).find(|&(spacing, _)| spacing == accent.c)?;
        Some(Glyph { c: compose(if letter.c == 'ı' { 'i' } else { letter.c }, mark)?, ..*letter })
    };
    accented(first, second).or_else(|| accented(second, first)).map(|both| *first = both).is_some()
}

/// Cuts a line into pieces, and empties it.
fn finish(line: &mut Vec<Set>, pieces: &mut Vec<Piece>) {
    let is_leftwards = line.iter().any(|set| is_right_to_left(set.glyph.c));
    if is_leftwards {
        line.sort_by(|a, b| a.glyph.x.total_cmp(&b.glyph.x));
        for at in 1..line.len() {
            let gap = (line[at].glyph.x - line[at - 1].glyph.end()) / line[at].glyph.size;
            (line[at].gap, line[at].follows_space) = (gap, false);
        }
    }
    let (word_gap, cell_gap) = gaps(line);
    for at in 1..line.len().saturating_sub(1) {
        // Accounts set the currency at the left edge of its cell, close to the figure of the cell before.
        let follows_figure = line[at - 1].glyph.c.is_numeric() || line[at - 1].glyph.c == ')';
        if matches!(line[at].glyph.c, '$' | '£')
            && follows_figure
            && line[at].gap > word_gap
            && line[at + 1].gap > word_gap
        {
            line[at].gap = cell_gap;
        }
    }
    for sets in line.chunk_by(|_, next| next.gap < cell_gap) {
        let mut piece = piece(sets, word_gap);
        if is_leftwards && piece.text.contains(is_right_to_left) {
            piece.scripts.clear();
        }
        let is_drawn_again = |other: &Piece| {
            (other.left - piece.left).abs() + (other.y - piece.y).abs() < 0.2 * piece.size
                && other.text == piece.text
        };
        if !pieces.iter().rev().take(4).any(is_drawn_again) {
            pieces.push(piece);
        }
    }
    line.clear();
}

/// The least gaps between words and between cells in this line. Spaced letters and justified words widen them.
fn gaps(line: &[Set]) -> (f32, f32) {
    let inner = || line.iter().skip(1);
    let unspaced = || inner().filter(|set| !set.follows_space);
    let tightest =
        |sets: &mut dyn Iterator<Item = &Set>| sets.map(|set| set.gap).fold(f32::INFINITY, f32::min);
    let letters = || unspaced().filter(|set| set.glyph.c.is_alphabetic());
    let (of_letters, of_all) = (tightest(&mut letters()), tightest(&mut unspaced()));
    // No two glyphs touch, and two or more stand exactly as far apart.
    let is_even = || unspaced().filter(|set| set.gap - of_all < 0.02).count() >= 2;
    let tracking = match (of_letters, of_all) {
        (0.04..0.4, _) if letters().count() >= 4 => of_letters + 0.05,
        (_, 0.04..0.6) if is_even() => of_all + 0.05,
        _ => 0.0,
    };
    let word_gap = tracking + WORD_GAP;
    if inner().all(|set| set.gap < CELL_GAP) {
        return (word_gap, CELL_GAP);
    }
    let spaces = || inner().filter(|set| set.gap > word_gap.max(0.3) || set.follows_space);
    let narrowest = spaces().map(|set| set.gap).fold(f32::INFINITY, f32::min);
    let before_words = spaces().filter(|set| set.glyph.c.is_lowercase() && set.gap < 1.2 * narrowest).count();
    let is_justified = before_words >= 2 && narrowest < 2.0;
    (word_gap, if is_justified { CELL_GAP.max(1.6 * narrowest) } else { CELL_GAP + tracking })
}

fn piece(sets: &[Set], word_gap: f32) -> Piece {
    let glyphs = || sets.iter().map(|set| &set.glyph);
    let first = sets[0].glyph;
    let larger = |a: &'_ Glyph, b: &'_ Glyph| b.size > 1.05 * a.size;
    let largest = |a, b| if larger(a, b) { b } else { a };
    let main = glyphs().filter(|glyph| glyph.c.is_alphanumeric()).reduce(largest).unwrap_or(&first);
    let mut piece = Piece {
        unsure: None,
        text: String::with_capacity(sets.len() + sets.len() / 4),
        scripts: Vec::new(),
        left: first.x,
        right: glyphs().map(Glyph::end).fold(first.x, f32::max),
        y: main.y,
        size: main.size.max(0.1),
        angle: first.angle,
        is_doubted: glyphs().any(|glyph| glyph.is_doubted),
    };
    let (mut baseline, mut current) = (main.y, Script::Level);
    for (at, &Set { glyph, gap, follows_space }) in sets.iter().enumerate() {
        let is_spaced = at > 0 && (gap > word_gap || (follows_space && gap > 0.04));
        let (rise, is_small) = ((baseline - glyph.y) / main.size, glyph.size < 0.87 * main.size);
        let ends_word =
            || sets.get(at + 1).is_none_or(|next| next.gap > word_gap || !next.glyph.c.is_alphanumeric());
        let script = match rise {
            _ if rise > 0.17 && is_small || rise > 0.28 && glyph.c.is_alphanumeric() => Script::Raised,
            _ if rise < -0.07 && is_small => Script::Lowered,
            _ if at > 0 && !is_spaced && is_note_sign(glyph.c) && glyph.c != '#' && ends_word() => {
                Script::Raised
            }
            _ => Script::Level,
        };
        if script == Script::Level && glyph.c.is_alphanumeric() && rise.abs() < 0.15 {
            baseline = glyph.y;
        }
        if is_spaced {
            piece.text.push(' ');
        }
        if script != current {
            piece.scripts.push((piece.text.len(), script));
            current = script;
        }
        // A star that could open Markdown's emphasis is written as the sign that it is.
        let could_open = || {
            let next = sets.get(at + 1).filter(|next| next.gap <= word_gap);
            next.is_some_and(|next| next.glyph.c != '*')
                && !piece.text.ends_with(|c: char| c == '*' || c.is_alphanumeric())
        };
        let c = if glyph.c == '*' && could_open() { '∗' } else { glyph.c };
        piece.text.push(c);
    }
    piece
}
