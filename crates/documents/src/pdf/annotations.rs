//! Reads what forms and annotations add to a page or take from it, whether or not they say how they look.

use hayro_interpret::TransformExt;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page as Source;
use hayro_interpret::kurbo::{Affine, Point, Rect};

use super::glyph::Glyph;
use super::letters;
use super::sight::Sorted;
use crate::layout::direction;
use crate::layout::piece::Piece;
use crate::map::Cause;

/// The flags of an annotation that keep it off the screen.
const UNSHOWN: u32 = 1 << 1 | 1 << 5;
/// The flags of a field.
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const COMB: u32 = 1 << 24;
/// How often an area is tried on a glyph, and a value on a piece, for one page.
const MOST_TRIES: usize = 50_000_000;
const LONGEST_VALUE: usize = 10_000;

/// Changes the glyphs as a viewer would show them. Gives what the page has that is not read.
pub fn apply(source: &Source, glyphs: &mut Sorted) -> Result<Option<Cause>, Cause> {
    let annotations = source.raw().get::<Array>("Annots");
    let (to_page, mut tries, mut unread) = (source.initial_transform(true).to_kurbo(), 0, None);
    for annotation in annotations.iter().flat_map(Array::filter_iter::<Dict>) {
        let kind = annotation.get::<Name>("Subtype");
        let kind = kind.as_ref().map_or("", Name::as_str);
        if kind == "Link" || annotation.get::<u32>("F").unwrap_or(0) & UNSHOWN != 0 {
            continue;
        }
        let areas = areas(&annotation, to_page);
        let Some(&area) = areas.first() else { continue };
        tries += areas.len() * glyphs.seen.len();
        (tries <= MOST_TRIES).then_some(()).ok_or(Cause::PageTooComplex)?;
        let is_covered = |glyph: &Glyph| areas.iter().any(|area| area.contains(glyph.centre()));
        let has_look = annotation.contains_key("AP");
        match kind {
            "Widget" => field(source, &annotation, area, glyphs),
            "FreeText" if !has_look => {
                glyphs.seen.extend(typed(&text(annotation.get("Contents")).unwrap_or_default(), area))
            }
            "StrikeOut" => glyphs.hidden.extend(glyphs.seen.extract_if(.., |glyph| is_covered(glyph))),
            "Redact" | "Square" | "Circle" | "Polygon"
                if kind == "Redact" || !has_look && annotation.contains_key("IC") =>
            {
                glyphs
                    .seen
                    .iter_mut()
                    .filter(|glyph| is_covered(glyph))
                    .for_each(|glyph| glyph.is_doubted = true);
            }
            "FileAttachment" => unread = Some(Cause::UnreadPart),
            _ => {}
        }
    }
    Ok(unread)
}

fn areas(annotation: &Dict, to_page: Affine) -> Vec<Rect> {
    let numbers = |key: &str| {
        annotation
            .get::<Array>(key)
            .map(|array| Vec::from_iter(array.filter_iter::<f64>()))
            .filter(|it| it.len() >= 4)
    };
    let corners = numbers("QuadPoints").or_else(|| numbers("Rect")).unwrap_or_default();
    let bounds = |corners: &[f64]| {
        let points = corners.as_chunks().0.iter().map(|&[x, y]| to_page * Point::new(x, y));
        points.map(|point| Rect::from_points(point, point)).reduce(|a, b| a.union(b))
    };
    corners.chunks(8).filter_map(bounds).filter(Rect::is_finite).collect()
}

fn text(object: Option<Object>) -> Option<String> {
    match object? {
        Object::String(text) => letters::decode(text.as_bytes()),
        Object::Array(texts) => Some(
            texts
                .filter_iter::<PdfString>()
                .filter_map(|it| letters::decode(it.as_bytes()))
                .collect::<Vec<_>>()
                .join("\n"),
        ),
        _ => None,
    }
}

fn field(source: &Source, widget: &Dict, area: Rect, glyphs: &mut Sorted) {
    let family = || std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>("Parent")).take(16);
    let flags = family().find_map(|field| field.get::<u32>("Ff")).unwrap_or(0);
    let kind = family().find_map(|field| field.get::<Name>("FT"));
    let is_own = |glyph: &Glyph| glyph.is_added && area.contains(glyph.centre());
    if kind.is_some_and(|kind| kind.as_str() == "Btn") {
        if flags & PUSH_BUTTON == 0 {
            let state =
                widget.get::<Name>("AS").or_else(|| family().find_map(|field| field.get::<Name>("V")));
            glyphs.seen.retain(|glyph| !is_own(glyph));
            glyphs.seen.extend(typed(
                if state.is_some_and(|state| state.as_str() != "Off") { "☒" } else { "☐" },
                area,
            ));
        }
        return;
    }
    let Some(value) = family().find_map(|field| text(field.get("V"))).filter(|_| flags & PASSWORD == 0)
    else {
        return;
    };
    // A list shows the name of the value that it holds.
    let options = family().find_map(|field| field.get::<Array>("Opt"));
    let names = options
        .iter()
        .flat_map(Array::filter_iter::<Array>)
        .map(|pair| Vec::from_iter(pair.filter_iter::<Object>().map(|it| text(Some(it)))));
    let value = { names }
        .find(|pair| pair.first().is_some_and(|it| it.as_ref() == Some(&value)))
        .and_then(|mut pair| pair.pop()?)
        .unwrap_or(value);

    let letters =
        |letters: &mut dyn Iterator<Item = char>| String::from_iter(letters.filter(|c| c.is_alphanumeric()));
    let shown = letters(&mut glyphs.seen.iter().filter(|glyph| is_own(glyph)).map(|glyph| glyph.c));
    let is_formatted = !shown.is_empty()
        && family().any(|field| field.get::<Dict>("AA").is_some_and(|scripts| scripts.contains_key("F")));
    let agrees = shown == letters(&mut value.chars());
    if agrees && flags & COMB == 0 || is_formatted {
        return;
    }
    let root = source.xref().get::<Dict>(source.xref().root_id());
    let is_redrawn =
        root.and_then(|root| root.get::<Dict>("AcroForm")?.get::<bool>("NeedAppearances")) == Some(true);
    // Otherwise one viewer shows the old look, and another the value.
    let is_doubted = !agrees && !shown.is_empty() && !is_redrawn;
    let old = Vec::from_iter(glyphs.seen.extract_if(.., |glyph| is_own(glyph)));
    if is_doubted {
        glyphs.seen.extend(old.into_iter().map(|glyph| Glyph { is_doubted, ..glyph }));
    } else if !agrees {
        glyphs.hidden.extend(old);
    }
    glyphs.seen.extend(typed(&value, area).map(|glyph| Glyph { is_doubted, ..glyph }));
}

/// Sets a text in an area, as a viewer would.
fn typed(text: &str, area: Rect) -> impl Iterator<Item = Glyph> {
    let size = (area.height() as f32 * 0.8).clamp(6.0, 11.0);
    let lines =
        text[..text.floor_char_boundary(LONGEST_VALUE)].split(['\r', '\n']).filter(|line| !line.is_empty());
    let top = if area.height() < 30.0 && lines.clone().count() == 1 {
        area.center().y as f32 + 0.35 * size
    } else {
        area.y0 as f32 + size
    };
    lines.zip(0_u16..).flat_map(move |(line, row)| {
        let width = (area.width() as f32 / line.chars().count() as f32).min(size / 2.0);
        let blank = Glyph {
            y: top + 1.2 * size * f32::from(row),
            width,
            size,
            is_tiny: false,
            is_added: true,
            ..Glyph::placed(Affine::IDENTITY, 0.0, false)
        };
        // Like all glyphs, those of Arabic and Hebrew stand from left to right.
        let seen = if line.contains(direction::is_right_to_left) {
            direction::as_read(line)
        } else {
            line.to_owned()
        };
        let glyphs = seen.chars().zip(0_u16..).map(|(c, at)| Glyph {
            c: letters::plain(c),
            x: area.x0 as f32 + width * f32::from(at),
            ..blank
        });
        glyphs.collect::<Vec<_>>()
    })
}

/// Puts each added piece beside the words that it stands beside, or else after those above it.
pub fn place(pieces: &mut Vec<Piece>, added: Vec<Piece>) {
    if pieces.len().saturating_mul(added.len()).max(added.len().pow(2)) > MOST_TRIES {
        return pieces.extend(added);
    }
    for mut piece in added {
        let is_level = |other: &Piece| {
            other.angle == piece.angle && (other.y - piece.y).abs() < 0.7 * other.size.max(piece.size)
        };
        let nearest = |room: &dyn Fn(&Piece) -> Option<f32>| {
            let near = pieces.iter().enumerate().filter_map(|(at, other)| Some((room(other)?, at)));
            near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
        };
        let left =
            nearest(&|other| (is_level(other) && other.left < piece.left).then_some(piece.left - other.left));
        let right = || nearest(&|other| is_level(other).then_some(other.left - piece.left));
        let above = || {
            nearest(&|other| {
                (other.is_in_line_with(&piece) && other.y < piece.y).then_some(piece.y - other.y)
            })
        };
        let beside = left.map(|left| (left, left + 1)).or_else(|| right().map(|right| (right, right)));
        let at = beside.map(|(_, at)| at).or_else(|| above().map(|above| above + 1)).unwrap_or(pieces.len());
        piece.y = beside.map_or(piece.y, |(beside, _)| pieces[beside].y);
        pieces.insert(at, piece);
    }
}

/// Whether the file has a form or another file in it that no page shows.
pub fn has_unread_part(root: &Dict) -> bool {
    let files = root.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let kids = files.as_ref().and_then(|files| files.get::<Array>("Kids"));
    // Distiller embeds its own settings.
    let is_settings =
        |name: PdfString| letters::decode(name.as_bytes()).is_some_and(|name| name.ends_with(".joboptions"));
    let has_content = |node: Dict| {
        node.get::<Array>("Names").is_none_or(|names| {
            !names.filter_iter::<Object>().filter_map(Object::into_string).all(is_settings)
        })
    };
    root.get::<Dict>("AcroForm").is_some_and(|form| form.contains_key("XFA"))
        || kids.map_or_else(
            || files.filter(|files| !files.is_empty()).is_some_and(has_content),
            |kids| kids.filter_iter::<Dict>().any(has_content),
        )
}
