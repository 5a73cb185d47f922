//! Puts pieces on the lines that they belong to, where a table was drawn column by column or a sign was drawn late.

use std::ops::Range;

use super::piece::Piece;
use super::scattered;

/// The pieces on one baseline, from left to right.
type Line = Vec<Piece>;

/// How many lines back a piece may belong.
const REACH: usize = 400;

/// The pieces in the order of drawing, but for those that were drawn apart from their line.
pub fn in_reading_order(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut drawn: Vec<Line> = Vec::new();
    for piece in scattered::gather(pieces) {
        match drawn.last_mut() {
            Some(line) if fits(line, std::slice::from_ref(&piece)) && !starts_column(line, &piece) => {
                insert(line, piece)
            }
            _ => drawn.push(vec![piece]),
        }
    }
    let goes_down = |a: &Line, b: &Line| a[0].angle == b[0].angle && b[0].y > a[0].y + 0.35 * a[0].size;
    let strands: Vec<usize> = drawn.chunk_by(goes_down).map(<[Line]>::len).collect();
    let (mut drawn, mut lines) = (drawn.into_iter(), Vec::<Line>::new());
    for length in strands {
        let strand: Vec<Line> = drawn.by_ref().take(length).collect();
        let hosts: Vec<Option<usize>> = strand.iter().map(|line| host(&lines, line)).collect();
        let column = column(&lines, &strand, &hosts);
        for (at, (line, host)) in strand.into_iter().zip(hosts).enumerate() {
            match host.filter(|&host| column.contains(&at) || fills_hole(&lines[host], &line)) {
                Some(host) => line.into_iter().for_each(|piece| insert(&mut lines[host], piece)),
                None => lines.push(line),
            }
        }
    }
    lines.into_iter().flatten().collect()
}

/// Whether a column of the page begins beside the last line of the one before, as it may above a footnote.
fn starts_column(line: &[Piece], piece: &Piece) -> bool {
    line.len() == 1
        && line[0].ems() > 12.0
        && piece.ems() > 12.0
        && (line[0].size / piece.size - 1.0).abs() > 0.06
}

fn fits(line: &[Piece], others: &[Piece]) -> bool {
    const MOST_CELLS: usize = 200;
    let is_free = |other: &Piece| !line.iter().any(|piece| piece.is_in_line_with(other));
    let is_mark = || others[0].is_raised_beside(&line[0]) && distance(line, &others[0]) < 0.45;
    (line[0].is_level_with(&others[0]) || is_mark()) && line.len() < MOST_CELLS && others.iter().all(is_free)
}

/// Puts a piece in its place, as a part of its neighbours if no gap parts them.
fn insert(line: &mut Line, piece: Piece) {
    let at = line.partition_point(|other| other.left <= piece.left);
    line.insert(at, piece);
    for at in [at + 1, at] {
        if at > 0 && at < line.len() && gap(&line[at - 1], &line[at]) < 0.6 && !line[at].is_currency() {
            let next = line.remove(at);
            let is_spaced = gap(&line[at - 1], &next) > 0.13;
            line[at - 1].append(next, is_spaced);
        }
    }
}

fn gap(left: &Piece, right: &Piece) -> f32 {
    (right.left - left.right) / left.size.max(right.size)
}

fn distance(line: &[Piece], piece: &Piece) -> f32 {
    line.iter().map(|other| gap(other, piece).max(gap(piece, other))).fold(f32::INFINITY, f32::min)
}

/// The nearest earlier line that has room for this one.
fn host(lines: &[Line], line: &Line) -> Option<usize> {
    let hosts = (lines.len().saturating_sub(REACH)..lines.len()).filter(|&at| fits(&lines[at], line));
    hosts.min_by(|&a, &b| distance(&lines[a], &line[0]).total_cmp(&distance(&lines[b], &line[0])))
}

/// Whether all of `line` touches the words of `host`, or stands between its cells.
fn fills_hole(host: &[Piece], line: &[Piece]) -> bool {
    let is_inside = |piece: &Piece| host[0].left < piece.left && piece.right < host[host.len() - 1].right;
    line.iter().all(|piece| is_inside(piece) || distance(host, piece) < 0.45)
}

/// The lines of a strand that are a column of the table which their hosts began.
fn column(lines: &[Line], strand: &[Line], hosts: &[Option<usize>]) -> Range<usize> {
    let length = hosts.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let own: Vec<&Line> = strand[..length].iter().collect();
    let theirs: Vec<&Line> = hosts.iter().flatten().map(|&host| &lines[host]).collect();
    if theirs.len() < 2 || is_prose(&own) || is_prose(&theirs) {
        return 0..0;
    }
    let figures = |lines: &[&Line]| share(lines, |line| line[0].is_figure());
    let wrapped = |lines: &[&Line]| share(&lines[1..], |line| line[0].begins_in_the_middle());
    let several = |lines: &[&Line]| share(lines, |line| line.len() > 1);
    let narrow = |lines: &[&Line]| share(lines, |line| line[0].ems() < 12.0);
    let aligned = theirs.len() as f32 / length as f32;
    let pitch = (own[length - 1][0].y - own[0][0].y) / (length - 1) as f32 / own[0][0].size;
    let is_column = if figures(&own).max(figures(&theirs)) >= 0.5 {
        aligned >= 0.7 && wrapped(&own) < 0.4 && (length >= 4 || wrapped(&theirs) == 0.0)
    } else {
        let are_entries =
            wrapped(&own).max(wrapped(&theirs)) < 0.2 && narrow(&own).min(narrow(&theirs)) > 0.7;
        aligned >= 0.9 && are_entries && several(&own) < 0.5 && (length >= 5 || pitch > 1.45)
    };
    0..if is_column { length } else { 0 }
}

fn share(lines: &[&Line], has: impl Fn(&Line) -> bool) -> f32 {
    lines.iter().filter(|line| has(line)).count() as f32 / lines.len() as f32
}

/// Whether most of the lines fill a column, as running text does.
fn is_prose(lines: &[&Line]) -> bool {
    let widest = lines.iter().map(|line| line[0].ems()).fold(12.0, f32::max);
    share(lines, |line| line.len() == 1 && line[0].ems() >= 0.85 * widest) >= 0.5
}
