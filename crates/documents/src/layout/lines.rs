//! Puts what OCR read in the order of reading: line by line, and a page's columns one after another.

use super::blocks::LONG_LINE;
use super::direction::runs_leftwards;
use super::piece::Piece;

/// The pieces that stand side by side, from left to right.
type Line = Vec<Piece>;

/// How many lower pieces may be level with one.
const REACH: usize = 64;
/// So many lines of running text on each side of a gutter are columns of the page.
const LEAST_COLUMN: usize = 4;
const MOST_GUTTERS: usize = 24;
const MOST_SPLITS: usize = 6;

/// `slope` is that of the lines at some height of the page. What is turned on the page comes last.
pub fn of(pieces: Vec<Piece>, slope: impl Fn(f32) -> f32) -> Vec<Line> {
    let (mut level, turned): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|piece| piece.angle == 0);
    even_out_sizes(&mut level);
    let mut lines = in_columns(side_by_side(level, slope), MOST_SPLITS);
    lines.extend(turned.into_iter().map(|piece| vec![piece]));
    lines
}

/// OCR measures the same type a little differently on each line.
fn even_out_sizes(pieces: &mut [Piece]) {
    let mut sizes = Vec::from_iter(pieces.iter().map(|piece| piece.size));
    sizes.sort_by(f32::total_cmp);
    let Some(&usual) = sizes.get(sizes.len() / 2) else { return };
    for piece in pieces.iter_mut().filter(|piece| (0.72..1.3).contains(&(piece.size / usual))) {
        piece.y += 0.3 * (usual - piece.size);
        piece.size = usual;
    }
}

/// The lines of a photo bend, so the nearest and most level pairs are joined first.
fn side_by_side(pieces: Vec<Piece>, slope: impl Fn(f32) -> f32) -> Vec<Line> {
    let centre = |piece: &Piece| piece.left.midpoint(piece.right);
    let axis = pieces.iter().map(centre).sum::<f32>() / pieces.len() as f32;
    let level = |piece: Piece| (piece.y - 0.3 * piece.size - slope(piece.y) * (centre(&piece) - axis), piece);
    let mut levelled = Vec::from_iter(pieces.into_iter().map(level));
    levelled.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (levels, pieces): (Vec<f32>, Vec<Piece>) = levelled.into_iter().unzip();
    let mut pairs = Vec::new();
    for (at, upper) in pieces.iter().enumerate() {
        for (other, lower) in pieces.iter().enumerate().skip(at + 1).take(REACH) {
            let drop = (levels[other] - levels[at]) / upper.size.min(lower.size);
            pairs.extend((drop < 0.62).then(|| (drop + 0.01 * gap(upper, lower), at, other)));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut line_of = Vec::from_iter(0..pieces.len());
    let mut members = Vec::from_iter((0..pieces.len()).map(|at| vec![at]));
    for (_, one, other) in pairs {
        let (first, second) = (line_of[one].min(line_of[other]), line_of[one].max(line_of[other]));
        let is_free = |&a: &usize| members[second].iter().all(|&b| gap(&pieces[a], &pieces[b]) > -0.9);
        if first != second && members[first].len() < REACH && members[first].iter().all(is_free) {
            let joining = std::mem::take(&mut members[second]);
            joining.iter().for_each(|&at| line_of[at] = first);
            members[first].extend(joining);
        }
    }
    let mut lines = vec![Line::new(); pieces.len()];
    pieces.into_iter().zip(line_of).for_each(|(piece, line)| lines[line].push(piece));
    lines.into_iter().filter(|line| !line.is_empty()).map(joined).collect()
}

/// The room between two pieces, in sizes of their type.
fn gap(one: &Piece, other: &Piece) -> f32 {
    (other.left - one.right).max(one.left - other.right) / one.size.max(other.size)
}

/// Pieces that only a space parts are one, unless both are figures or a table's cell ends there.
fn joined(mut line: Line) -> Line {
    line.sort_by(|a, b| a.left.total_cmp(&b.left));
    let mut joined = Line::new();
    for piece in line {
        let goes_on = |last: &&mut Piece| {
            gap(last, &piece) < 0.55
                && !(last.text.ends_with(char::is_numeric) && piece.is_figure())
                && last.unsure.is_some() == piece.unsure.is_some()
                && !runs_leftwards(last.text.chars().chain(piece.text.chars()))
        };
        match joined.last_mut().filter(goes_on) {
            // A smaller piece is not a raised one here.
            Some(last) => last.append(Piece { y: last.y, size: last.size, ..piece }, true),
            None => joined.push(piece),
        }
    }
    joined
}

fn is_prose(piece: &Piece) -> bool {
    piece.ems() > LONG_LINE
        && !piece.is_figure()
        && (piece.text.split(' ').nth(3).is_some() || !piece.text.is_ascii())
}

fn in_columns(lines: Vec<Line>, splits: usize) -> Vec<Line> {
    let mut gutters = Vec::from_iter(
        lines
            .iter()
            .flat_map(|line| &line[1..])
            .filter(|it| is_prose(it))
            .map(|it| (it.left - it.size) as i32),
    );
    gutters.sort_unstable();
    let step = gutters.len().div_ceil(MOST_GUTTERS).max(1);
    let best = gutters.iter().step_by(step).filter_map(|&x| Some((columns_at(&lines, x as f32)?, x as f32)));
    let Some((run, gutter)) = best.max_by_key(|(run, _)| run.len()).filter(|_| splits > 0) else {
        return lines;
    };
    let mut above = lines;
    let below = above.split_off(run.end);
    let halves =
        above.split_off(run.start).into_iter().map(|line| line.into_iter().partition(|it| it.left < gutter));
    let (left, right): (Vec<Line>, Vec<Line>) = halves.unzip();
    let mut parts = [above, left, right, below];
    parts.iter_mut().for_each(|part| part.retain(|line| !line.is_empty()));
    if runs_leftwards(parts[1].iter().flatten().flat_map(|piece| piece.text.chars())) {
        parts.swap(1, 2);
    }
    parts.into_iter().flat_map(|part| in_columns(part, splits - 1)).collect()
}

/// The longest run of lines that leave this gutter free, and have mostly running text up to it on both sides.
fn columns_at(lines: &[Line], gutter: f32) -> Option<std::ops::Range<usize>> {
    let is_free = |line: &Line| line.iter().all(|it| it.right < gutter + 0.5 * it.size || gutter < it.left);
    let (mut start, mut runs) = (0, Vec::new());
    for run in lines.chunk_by(|a, b| is_free(a) && is_free(b)) {
        let left = run.iter().filter_map(|line| line.iter().rfind(|piece| piece.left < gutter));
        let right = run.iter().filter_map(|line| line.iter().find(|piece| piece.left >= gutter));
        let is_column = |side: Vec<&Piece>| {
            let prose = side.iter().filter(|piece| is_prose(piece)).count();
            let wrapped = side.iter().filter(|it| it.begins_in_the_middle() || !it.text.is_ascii()).count();
            prose >= LEAST_COLUMN && 2 * prose > side.len() && 4 * wrapped > prose
        };
        runs.extend(
            (is_column(left.collect()) && is_column(right.collect())).then(|| start..start + run.len()),
        );
        start += run.len();
    }
    runs.into_iter().max_by_key(ExactSizeIterator::len)
}
