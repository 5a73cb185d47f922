//! The decimal mark: which figures leave it open, and what a text shows of it.

use std::ops::Range;

use strum::IntoStaticStr;

use crate::chars::{is_digit, is_letter, is_unspaced, split_run};
use crate::money;

/// How much of a text tells its language.
const SAMPLE_BYTES: usize = 1 << 15;
const ENGLISH: &str = "the of and to is was were are for with from at by";
/// Common words of languages that write a decimal comma.
const OTHERS: &str = "der die das und für mit von ist zum vom le la les des du et pour avec est el los las del para con por \
    de en il della di che het een van voor op não uma com do da och att og til się na yang dan ve için и в на";

/// What parts the decimals from the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Mark {
    /// `1,234.5`.
    Point,
    /// `1.234,5`.
    Comma,
}

/// The runs of digits, points and commas of a text that are no part of a word, a date or a time.
fn figures(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + text[done..].find(|c: char| c.is_ascii_digit())?;
        let run = split_run(&text[start..], |c| c.is_ascii_digit() || c == '.' || c == ',').0;
        done = start + run.len();
        Some(start..start + run.trim_end_matches(['.', ',']).len())
    })
}

/// The one mark of a figure such as `1.200` or `1,200`, which may part either thousands or decimals.
pub fn lone_mark(written: &str) -> Option<Mark> {
    let mut figures = figures(written);
    let figure = figures.next().filter(|_| figures.next().is_none())?;
    let (whole, rest) = split_run(&written[figure], is_digit);
    let is_open = whole.len() <= 3
        && !whole.starts_with('0')
        && rest.len() == 4
        && rest[1..].bytes().all(|byte| byte.is_ascii_digit());
    is_open.then(|| if rest.starts_with('.') { Mark::Point } else { Mark::Comma })
}

/// The ways in which a figure gives what it is first read as, times ten to `shift`: under which decimal mark, if that
/// matters, and times which power of ten.
pub fn ways(written: &str, shift: i8) -> impl Iterator<Item = (Option<Mark>, i8)> + use<> {
    let ways = match lone_mark(written) {
        None => [Some((None, shift)), None],
        Some(lone) => [
            Some((Some(Mark::Point), shift)),
            Some((Some(Mark::Comma), if lone == Mark::Point { shift - 3 } else { shift + 3 })),
        ],
    };
    ways.into_iter().flatten().filter(|(_, power)| matches!(power, 0 | 3..=9))
}

/// The decimal mark that nearly all telling figures of a text have, and the plainest of those.
///
/// ```
/// use groundrules_evidence::{Mark, shown_mark};
///
/// assert_eq!(shown_mark("55.725 and 1.234,56"), Some((Mark::Comma, 11..19)));
/// assert_eq!(shown_mark("55.725 on 05.03.2018"), None);
/// ```
pub fn shown_mark(text: &str) -> Option<(Mark, Range<usize>)> {
    // By mark: the weight of all its figures, and the weightiest.
    let mut tallies = [(0, 0, 0..0), (0, 0, 0..0)];
    for figure in figures(text) {
        if let Some((mark, weight)) =
            told_by(&text[..figure.start], &text[figure.clone()], &text[figure.end..])
        {
            let (all, most, example) = &mut tallies[mark as usize];
            *all += weight;
            if weight > *most {
                (*most, *example) = (weight, figure);
            }
        }
    }
    let [(points, _, with_point), (commas, _, with_comma)] = tallies;
    let prevails = |own: usize, other: usize| own > 1 && own >= 4 * other;
    prevails(points, commas)
        .then_some((Mark::Point, with_point))
        .or(prevails(commas, points).then_some((Mark::Comma, with_comma)))
}

/// The mark that a figure must have, and how far that can be trusted. `3.1` may be a section, and `8,9` two notes.
fn told_by(before: &str, figure: &str, after: &str) -> Option<(Mark, usize)> {
    let (whole, last) = figure.split_at(figure.rfind(['.', ',']).unwrap_or(figure.len()));
    let (whole, last) =
        if after.starts_with(",-") || after.starts_with(",–") { (figure, ",00") } else { (whole, last) };
    let (own, other, marks) = if last.starts_with('.') {
        ('.', ',', [Mark::Point, Mark::Comma])
    } else {
        (',', '.', [Mark::Comma, Mark::Point])
    };
    let is_grouped = |by: char| {
        whole.contains(by)
            && whole
                .split(by)
                .skip(1)
                .all(|group| group.len() == 3 || by == ',' && group.len() == 2 && own == '.')
    };
    let is_in_code = before.ends_with(['/', ':', '§', '_'])
        || before.ends_with(is_letter) && money::rsplit(before).1.is_empty()
        || after.starts_with(['/', ':']);
    let is_amount = after.trim_start_matches(' ').starts_with('%')
        || !money::rsplit(before).1.is_empty()
        || !money::split_after(after).0.is_empty();
    match last.len().checked_sub(1).filter(|_| !is_in_code)? {
        3 if is_grouped(own) && !whole.contains(other) => Some((marks[1], 8)),
        _ if whole.contains(own) => None,
        _ if whole.contains(other) => is_grouped(other).then_some((marks[0], 8)),
        3 => (whole == "0" || whole.len() > 3).then_some((marks[0], 2)),
        _ if is_amount => Some((marks[0], 4)),
        2 => Some((marks[0], 2)),
        _ => Some((marks[0], 1)),
    }
}

/// Which words a text has: those that go with a decimal point, and how many different ones that go with a comma.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    has_point: bool,
    comma_words: usize,
}

impl Language {
    /// By the start of the text.
    pub fn of(text: &str) -> Self {
        let sample = text[..text.floor_char_boundary(SAMPLE_BYTES)].to_lowercase();
        let words = Vec::from_iter(
            sample.split(|c: char| !c.is_alphabetic()).filter(|word| (1..=6).contains(&word.len())),
        );
        let counts = |list: &'static str| {
            list.split(' ').map(|known| words.iter().filter(|&&word| word == known).count())
        };
        let english = counts(ENGLISH).sum::<usize>() + usize::from(sample.contains(is_unspaced));
        let has_point = english > 0 && english >= counts(OTHERS).sum();
        Self {
            has_point,
            comma_words: if has_point { 0 } else { counts(OTHERS).filter(|&count| count > 0).count() },
        }
    }

    /// The mark for a figure at `place` that no other figure tells of. Three digits are seldom decimals, so that
    /// reading takes more: a point, English words, and no currency whose countries group with points.
    pub fn mark(self, text: &str, place: Range<usize>) -> Option<Mark> {
        let figure = figures(&text[place.clone()]).next()?;
        let currencies = [
            money::rsplit(&text[..place.start + figure.start]).1,
            money::split_after(&text[place.start + figure.end..]).0,
        ];
        match lone_mark(&text[place])? {
            Mark::Comma => (self.has_point
                || self.comma_words == 0 && !money::groups_with_points(currencies[1]))
            .then_some(Mark::Point),
            Mark::Point if self.comma_words >= 3 => Some(Mark::Comma),
            Mark::Point => (self.has_point && !currencies.into_iter().any(money::groups_with_points))
                .then_some(Mark::Point),
        }
    }
}
