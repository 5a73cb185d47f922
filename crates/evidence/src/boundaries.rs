//! Decides whether a range of text cuts a word or a number in two.

use std::ops::Range;

use super::chars::{
    is_dash, is_digit, is_hangul, is_letter, is_letter_or_number, is_mark, is_superscript, rsplit_run,
    split_run,
};
use super::{date, money, number, tidy, units, vocabulary};

/// Which end of a quote lies at an offset.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Start,
    End,
}

/// Decides whether the occurrences of one quote begin and end at the limits of words and numbers. In
/// repetitive text they share their surroundings, and so their answer.
#[derive(Clone, Default)]
pub struct Memo {
    /// The last occurrence that needed a close look.
    last: Range<usize>,
    whole: bool,
    /// Its distance from the one before it, if the two have the same surroundings.
    period: Option<usize>,
}

impl Memo {
    pub fn is_whole(&mut self, text: &str, range: Range<usize>) -> bool {
        self.period = self.period.and_then(|_| self.repeats(text.as_bytes(), &range));
        if self.period.is_none() {
            let start = at_a_glance(text, range.start, Edge::Start);
            let end = if start == Some(true) { start } else { at_a_glance(text, range.end, Edge::End) };
            if end == Some(true) || start.and(end).is_some() {
                return end == Some(false);
            }
            self.period = self.repeats(text.as_bytes(), &range);
            if self.period.is_none() {
                self.whole = !start.unwrap_or_else(|| cuts(text, range.start, Edge::Start))
                    && !end.unwrap_or_else(|| cuts(text, range.end, Edge::End));
            }
        }
        self.last = range;
        self.whole
    }

    /// The distance of `range` from the last occurrence, if all that bears on the two is the same.
    fn repeats(&self, text: &[u8], range: &Range<usize>) -> Option<usize> {
        const SIGHT: usize = tidy::REACH * char::MAX_LEN_UTF8;
        let step = range.start.checked_sub(self.last.start).filter(|_| range.len() == self.last.len())?;
        let start =
            if self.period == Some(step) { self.last.end + SIGHT } else { range.start.checked_sub(SIGHT)? };
        let new = text.get(start..range.end + SIGHT)?;
        text[start.checked_sub(step)?..].starts_with(new).then_some(step)
    }
}

/// Whether `range` cuts nothing in two. It lies in `passage`, whose own ends are known not to.
pub fn is_whole_in(text: &str, passage: &Range<usize>, range: &Range<usize>) -> bool {
    let cuts = |at, edge| at_a_glance(text, at, edge).unwrap_or_else(|| cuts(text, at, edge));
    (range.start == passage.start || !cuts(range.start, Edge::Start))
        && (range.end == passage.end || !cuts(range.end, Edge::End))
}

fn cuts(text: &str, at: usize, edge: Edge) -> bool {
    let Some((text, at)) = tidy::around(text, at) else { return true };
    let (left, right) = text.split_at(at);
    cuts_word(left, right, edge)
        || cuts_compound(left, right, edge)
        || (edge == Edge::Start && follows_prefix(left, right))
        || (edge == Edge::Start && money::is_foreign(left, right))
        || cuts_suffix(left, right)
        || cuts_grade(left, right)
        || (left.ends_with(['!', '<', '>', '=']) && right.starts_with('='))
        || cuts_negation(left, right)
        || cuts_abbreviation(left, right)
        || cuts_number(&text, at, edge)
        || date::spans(&text, at)
}

fn cuts_number(text: &str, at: usize, edge: Edge) -> bool {
    let Some((start, number)) = number::reaching(text, at) else { return false };
    let (head, tail) = (&text[start..at], &text[at..text.len() - number.rest.len()]);
    if tail.is_empty() {
        return edge == Edge::End && number::shares_scale(&text[..start], &number);
    }
    // A quote that ends with "minus" or "TEUR" holds no part of the number after it.
    let before_number = edge == Edge::End && (vocabulary::is_minus(head) || money::scaled(head).is_some());
    let halves = match edge {
        Edge::Start => head.strip_suffix('/').map(|head| (head, tail)),
        Edge::End => tail.strip_prefix('/').map(|tail| (head, tail)),
    };
    !before_number
        && !halves.is_some_and(|halves| is_pair(&text[..start], halves, number.rest))
        && !date::parts_at_year(head, tail)
}

/// Whether a slash stands between two whole numbers, as in `135/85`, `2023/24` or `18/97`, and makes no fraction.
fn is_pair(before: &str, (head, tail): (&str, &str), after: &str) -> bool {
    let (Ok(first), Ok(second)) = (head.parse::<u32>(), tail.parse::<u32>()) else { return false };
    let (gap, share) = split_run(after, |c| " \t,;([".contains(c));
    let beside_share = before.trim_end_matches([' ', '(', '[']).ends_with('%')
        || (!gap.is_empty()
            && share.trim_start_matches(|c| is_digit(c) || ". ".contains(c)).starts_with('%'));
    let may_be_date = (1..=12).contains(&first) && (second <= 31 || number::starts_year(tail));
    let may_be_fraction = first == 1 || matches!(second, 16 | 32 | 64 | 100 | 1000);
    let is_dose = units::is_symbol(split_run(share, is_letter).0);
    let is_code = head.len() > 1 && head.starts_with('0') || tail.starts_with('0');
    let is_count = !is_code && (beside_share || !(may_be_date || may_be_fraction || is_dose));
    second >= 10 && (first > second || is_count || (first > 1000 && second - 1 == first))
}

/// The answer in the commonest cases, which need no tidying: in or beside an ordinary ASCII word.
fn at_a_glance(text: &str, at: usize, edge: Edge) -> Option<bool> {
    let (left, right) = text.as_bytes().split_at(at);
    let (Some(last), Some(next)) = (left.last(), right.first()) else { return Some(false) };
    let both = |class: fn(&u8) -> bool| class(last) && class(next);
    if both(u8::is_ascii_alphabetic) || both(u8::is_ascii_digit) {
        return Some(true);
    }
    // Only a hyphen or a number reaches across a gap, and no number holds an ordinary word.
    let gap = match edge {
        Edge::Start if last.is_ascii_whitespace() => at - 1,
        Edge::End if next.is_ascii_whitespace() || b".,;:!?)".contains(next) => at,
        _ => return None,
    };
    let (left, right) = (&text[..gap], &text[gap + 1..]);
    let no_hyphen = left.ends_with(|c: char| c.is_ascii_alphanumeric() || ".,:".contains(c));
    let spaced = text.as_bytes()[gap].is_ascii_whitespace();
    let parts_cells = text.as_bytes()[gap] == b'\t'
        && left.ends_with(|c: char| c.is_ascii_digit())
        && right.starts_with(|c: char| c.is_ascii_digit());
    if parts_cells || spaced && left.ends_with(':') {
        return Some(false);
    }
    (no_hyphen && (ends_with_ordinary_word(left) || (spaced && starts_with_ordinary_word(right))))
        .then_some(false)
}

fn ends_with_ordinary_word(text: &str) -> bool {
    let length = text.bytes().rev().take_while(u8::is_ascii_alphabetic).count();
    let (before, word) = text.split_at(text.len() - length);
    length > 0 && (before.is_empty() || before.ends_with([' ', '\t'])) && !vocabulary::may_be_in_number(word)
}

fn starts_with_ordinary_word(text: &str) -> bool {
    let (word, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    !word.is_empty()
        && (after.is_empty() || after.starts_with([' ', '\t', '\n']))
        && !vocabulary::may_be_in_number(word)
}

/// Letters, marks or digits that touch.
fn cuts_word(left: &str, right: &str, edge: Edge) -> bool {
    let (Some(last), Some(next)) = (left.chars().next_back(), right.chars().next()) else { return false };
    if is_mark(next) {
        return !last.is_whitespace();
    }
    if !is_letter_or_number(last) || !is_letter_or_number(next) {
        return false;
    }
    let (head, tail) = (rsplit_run(left, is_letter).1, split_run(right, is_letter).0);
    match (is_letter(last), is_letter(next)) {
        // Korean writes its particles onto the word.
        _ if edge == Edge::End && is_hangul(next) => false,
        (true, _) if edge == Edge::Start && is_proclitic(head, tail) => false,
        // A power on a unit, as in `m²`; on a longer word it marks a footnote.
        (true, false) if is_superscript(next) => head.chars().count() <= 2 || units::is_symbol(head),
        (true, false) => {
            let figure = split_run(right, |c| is_digit(c) || c == '.' || c == ',').0;
            let is_amount = figure.trim_end_matches(['.', ',']).contains(['.', ',']);
            !(money::is_code(head) || (is_amount && money::is_word(head)))
        }
        (false, true) if is_superscript(last) => false,
        // Whether it is a power is for `number` to tell.
        (false, false) if is_superscript(next) && is_digit(last) => false,
        (false, true) => {
            let time_follows = tail == "T" && right.get(3..4) == Some(":");
            !time_follows && !units::may_touch_number(tail)
        }
        _ => true,
    }
}

/// Arabic and Hebrew write "and", "the" and some prepositions onto the next word.
///
/// Those letters also begin ordinary words, so `head` counts only where `tail` leaves little doubt.
fn is_proclitic(head: &str, tail: &str) -> bool {
    let is_semitic = |c| matches!(c, '\u{590}'..='\u{6ff}');
    let letters = tail.chars().filter(|&c| !is_mark(c)).count();
    let preposition = head.strip_prefix(['و', 'ف']).unwrap_or(head);
    let article = preposition.strip_prefix(['ب', 'ك', 'ل']).unwrap_or(preposition);
    if head.is_empty() {
        false
    } else if !tail.starts_with(is_semitic) {
        let hebrew = head.chars().count() <= 3 && head.chars().all(|c| "והבלמשכ".contains(c));
        hebrew || matches!(article, "" | "ال" | "ل")
    } else if article == "ال" || preposition == "لل" {
        letters >= 3
    } else {
        article.is_empty() && letters >= 4 && (head == "و" || tail.starts_with("ال"))
    }
}

/// A hyphen joins a word to the letters before it, and at a line's end it may split one word.
fn cuts_compound(left: &str, right: &str, edge: Edge) -> bool {
    if let Some(rest) = right.strip_prefix(is_dash) {
        return match edge {
            // The dash of a range or a compound would read as a sign.
            Edge::Start => left.ends_with(is_letter_or_number) && rest.starts_with(is_letter_or_number),
            Edge::End => {
                let end = right.strip_prefix("-\n").unwrap_or_default();
                let second_name = left.ends_with(char::is_lowercase) && end.starts_with(char::is_uppercase);
                left.ends_with(is_letter) && end.starts_with(is_letter) && !second_name
            }
        };
    }
    let (left, right) = match edge {
        Edge::Start => (left.strip_suffix('\n').unwrap_or(left), right),
        Edge::End => (left, right.strip_prefix('\n').unwrap_or(right)),
    };
    let Some(stem) = left.strip_suffix(is_dash) else { return false };
    let ((before, head), tail) = (rsplit_run(stem, is_letter), split_run(right, is_letter).0);
    let joins = match &left[stem.len()..] {
        "-" => true,
        "—" => false,
        _ => right.starts_with(is_digit),
    };
    let range_of_amounts = right.starts_with(is_digit)
        && before.trim_end().ends_with(is_digit)
        && (units::may_touch_number(head) || units::is_symbol(head));
    joins
        && !head.is_empty()
        && right.starts_with(is_letter_or_number)
        && !range_of_amounts
        && !is_proclitic(head, tail)
}

/// A prefix binds across what would part two words: `non- smoker`, `(un)lawful`, `non-"core"`.
fn follows_prefix(left: &str, right: &str) -> bool {
    let (stem, link) = rsplit_run(left, |c| is_dash(c) || " )\"'".contains(c));
    let binds = link.starts_with(is_dash) || link == ")";
    binds && right.starts_with(is_letter) && is_prefix(rsplit_run(stem, is_letter).1)
}

/// No word by itself.
fn is_prefix(word: &str) -> bool {
    ["non", "un", "anti", "ex", "pre", "post", "semi", "sub", "quasi", "pseudo", "nicht"]
        .iter()
        .any(|prefix| word.eq_ignore_ascii_case(prefix))
}

/// An ending that makes another word of the one before it: `pain-free`, `C++`.
fn cuts_suffix(left: &str, right: &str) -> bool {
    let negates = right.strip_prefix(['-', '–']).is_some_and(|rest| {
        let ending = split_run(rest, is_letter).0;
        ["free", "less", "frei"].iter().any(|suffix| ending.eq_ignore_ascii_case(suffix))
    });
    let (stem, ending) = match left.strip_suffix('+') {
        Some(stem) => (stem, right.starts_with('+')),
        None => (left, right.starts_with("++") || right.starts_with(['#', '♯'])),
    };
    (negates && left.ends_with(is_letter)) || (ending && rsplit_run(stem, is_letter).1.len() == 1)
}

/// The sign of a grade, a rating or a blood group: `B+`, `AA-`.
fn cuts_grade(left: &str, right: &str) -> bool {
    let Some(rest) = right.strip_prefix(['+', '-']) else { return false };
    let grade = rsplit_run(left, is_letter_or_number).1;
    let is_grade =
        grade.len() == 1 || (2..=3).contains(&grade.len()) && grade.chars().all(|c| "ABC".contains(c));
    is_grade
        && grade.starts_with(|c: char| c.is_ascii_uppercase())
        && !rest.starts_with(|c| is_letter_or_number(c) || c == '-')
}

/// An apostrophe ends a word, except in `n't`.
fn cuts_negation(left: &str, right: &str) -> bool {
    let apostrophes = ['\'', '`'];
    let (stem, ending) = match right.strip_prefix(apostrophes) {
        Some(ending) => (Some(left), ending),
        None => (left.strip_suffix(apostrophes), right),
    };
    stem.is_some_and(|stem| stem.ends_with(['n', 'N'])) && matches!(split_run(ending, is_letter).0, "t" | "T")
}

/// Hebrew puts a quotation mark before the last letter of an abbreviation, such as that for "Ltd".
fn cuts_abbreviation(left: &str, right: &str) -> bool {
    let (marks, is_hebrew) = (['"', '״'], |c| matches!(c, 'א'..='ת'));
    let (stem, ending) = match right.strip_prefix(marks) {
        Some(ending) => (Some(left), ending),
        None => (left.strip_suffix(marks), right),
    };
    stem.is_some_and(|stem| stem.ends_with(is_hebrew)) && split_run(ending, is_hebrew).0.chars().count() == 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::properties::text;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_glance_misses_no_cut(text in text(12)) {
            for (at, _) in text.char_indices().skip(1) {
                for edge in [Edge::Start, Edge::End] {
                    // A quote has no white space at its ends.
                    let inner = if edge == Edge::Start { text[at..].chars().next() } else { text[..at].chars().last() };
                    if !inner.is_some_and(char::is_whitespace) && at_a_glance(&text, at, edge) == Some(false) {
                        prop_assert!(!cuts(&text, at, edge), "at {}", at);
                    }
                }
            }
        }
    }
}
