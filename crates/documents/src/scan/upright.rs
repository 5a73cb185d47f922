//! Sets a scan upright, and makes pieces of its words.

use hayro_interpret::kurbo::{Affine, Point, Rect, Vec2};

use super::{Scan, Word};
use crate::layout::piece::Piece;
use crate::map::Turn;

/// Below this confidence, OCR is unsure of a word.
const SURE: f32 = 0.7;
/// Words further apart than so many times their height are in two cells.
const CELL_GAP: f64 = 1.0;

fn ends(word: &Word) -> [Point; 2] {
    word.ends.map(|[x, y]| Point::new(x.into(), y.into()))
}

fn is_sound(word: &Word) -> bool {
    let is_near = |number: &f32| number.abs() < 1e5;
    word.height > 0.0
        && word.ends.iter().flatten().chain([&word.height]).all(is_near)
        && !word.text.trim().is_empty()
}

/// The outer ends of some words. Their own boxes may be level on a line that leans, and may run from the right.
fn axis(words: &[&Word]) -> [Point; 2] {
    let direction: Vec2 =
        words.iter().map(|word| ends(word)[1] - ends(word)[0]).fold(Vec2::ZERO, |a, b| a + b);
    let order = |a: &Point, b: &Point| (*a - *b).dot(direction).total_cmp(&0.0);
    let all = || words.iter().flat_map(|word| ends(word));
    [all().min_by(order), all().max_by(order)].map(Option::unwrap_or_default)
}

/// How most of its text leans. Long lines show that best.
pub fn turn(scan: &Scan) -> Option<Turn> {
    let lines =
        scan.lines.iter().map(|line| axis(&Vec::from_iter(line.iter().filter(|word| is_sound(word)))));
    let lines = Vec::from_iter(lines.map(|[start, end]| end - start).filter(|line| line.hypot2() > 0.0));
    let roughly = lines.iter().fold(Vec2::ZERO, |sum, &line| sum + line).atan2();
    let lean = |line: &Vec2| (Affine::rotate(-roughly) * line.to_point()).to_vec2().atan2();
    let mut leans = Vec::from_iter(lines.iter().map(|line| (lean(line), line.hypot2())));
    leans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut half = leans.iter().map(|lean| lean.1).sum::<f64>() / 2.0;
    let median = leans.iter().find(|lean| {
        half -= lean.1;
        half <= 0.0
    });
    let hundredths = ((roughly + median?.0).to_degrees() * 100.0).round() as i32;
    let page = Rect::new(0.0, 0.0, scan.size[0].into(), scan.size[1].into());
    let corner = Turn(hundredths, [0, 0]).to_upright().transform_rect_bbox(page).origin();
    (hundredths.abs() >= 10).then_some(Turn(hundredths, [-corner.x as i32, -corner.y as i32]))
}

/// For each height of the upright page, the slope that its long lines still have. In a photo, they fan out.
pub fn slopes(scan: &Scan, turn: Option<Turn>) -> impl Fn(f32) -> f32 {
    const NEAREST: usize = 7;
    let to_upright = turn.map(Turn::to_upright).unwrap_or_default();
    let sample = |line: &Vec<Word>| {
        let words = Vec::from_iter(line.iter().filter(|word| is_sound(word)));
        let [start, end] = axis(&words).map(|point| to_upright * point);
        let is_long = end.x - start.x > 7.0 * f64::from(words.first()?.height);
        is_long.then(|| (start.y.midpoint(end.y) as f32, ((end.y - start.y) / (end.x - start.x)) as f32))
    };
    let mut samples = Vec::from_iter(scan.lines.iter().filter_map(sample));
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    move |y| {
        let first = samples
            .partition_point(|it| it.0 < y)
            .saturating_sub(NEAREST / 2)
            .min(samples.len().saturating_sub(NEAREST));
        let mut near = Vec::from_iter(samples[first..].iter().take(NEAREST).map(|it| it.1));
        near.sort_by(f32::total_cmp);
        near.get(near.len() / 2).copied().filter(|_| near.len() > 2).unwrap_or_default()
    }
}

pub fn pieces(scan: &Scan, turn: Option<Turn>) -> Vec<Piece> {
    let (to_upright, mut pieces) = (turn.map(Turn::to_upright).unwrap_or_default(), Vec::new());
    for line in &scan.lines {
        let words = Vec::from_iter(line.iter().filter(|word| is_sound(word)));
        let height = words.iter().map(|word| word.height).fold(0.0, f32::max);
        let are_close = |a: &&Word, b: &&Word| {
            let ([a_start, a_end], [b_start, b_end]) = (ends(a), ends(b));
            a_end.distance(b_start).min(b_end.distance(a_start)) < CELL_GAP * f64::from(height)
        };
        pieces.extend(words.chunk_by(are_close).map(|words| piece(words, height / 1.1, to_upright)));
    }
    pieces
}

fn piece(words: &[&Word], size: f32, to_upright: Affine) -> Piece {
    let (mut text, mut unsure) = (String::new(), Vec::new());
    for word in words {
        let own = word.text.trim().replace(char::is_control, " ");
        let runs_on = text.ends_with(is_unspaced) && own.starts_with(is_unspaced);
        if !text.is_empty() && !runs_on {
            text.push(' ');
        }
        unsure.extend((word.confidence < SURE).then(|| text.len()..text.len() + own.len()));
        text.push_str(&own);
    }
    let [start, end] = axis(words).map(|point| to_upright * point);
    // A short word, or a line of a bent page, is still level.
    let leans_little = (end.y - start.y).abs() < 0.35 * (end.x - start.x) || start == end;
    let [start, end] =
        [start, end].map(|it| if leans_little { Point::new(it.x, start.y.midpoint(end.y)) } else { it });
    let down = Vec2::from_angle((end - start).atan2()).turn_90() * 0.3 * f64::from(size);
    Piece { text, size, unsure: Some(unsure), ..Piece::default() }.along(start + down, end + down)
}

/// Whether its script, such as Chinese or Thai, has no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}') && !c.is_numeric()
}
