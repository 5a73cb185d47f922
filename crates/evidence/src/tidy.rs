//! A light cleaning of a short text, for reading the words and numbers in it.
//!
//! Unlike the normalized form it keeps every gap and the kind of each dash, because they tell where a
//! number ends. A gap becomes one character: a space, a no-break space, a line feed, or a tab for a wider one.

use std::borrow::Cow;
use std::ops::Range;

use super::chars::{NO_BREAK_SPACE, is_digit, is_invisible, is_line_break, split_run, strip_any};
use super::glyphs;

/// How many visible characters on each side of an offset can bear on it.
const SIGHT: usize = 32;
/// How many characters are read to find those, as the indent after a line break may be long.
pub const REACH: usize = 400;

/// HTML that separates nothing in print, without its `<`.
const INLINE_TAGS: [&str; 10] = ["b>", "/b>", "i>", "/i>", "u>", "/u>", "em>", "/em>", "strong>", "/strong>"];

pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    push_tidied(text, 0, text.len(), &mut tidied);
    tidied
}

/// The tidied text around `at`, and the place of `at` in it; nothing if `at` is inside an entity or a tag.
pub fn around(text: &str, at: usize) -> Option<(Cow<'_, str>, usize)> {
    let (start, end) = (at - in_sight(text[..at].chars().rev()), at + in_sight(text[at..].chars()));
    let window = &text[start..end];
    if is_tidy(window.as_bytes()) {
        return Some((window.into(), at - start));
    }
    let mut tidied = String::with_capacity(window.len());
    if push_tidied(window, 0, at - start, &mut tidied) > at - start {
        return None;
    }
    // Not bytes: a gap that `at` lies in may yet become a character of another length.
    let before = tidied.chars().count();
    push_tidied(window, at - start, window.len(), &mut tidied);
    let place = tidied.chars().take(before).map(char::len_utf8).sum();
    Some((tidied.into(), place))
}

/// The tidied text of `range` and around it, and the place of `range` in that.
pub fn window(text: &str, range: Range<usize>) -> (Cow<'_, str>, Range<usize>) {
    let start = range.start - in_sight(text[..range.start].chars().rev());
    let window = &text[start..range.end + in_sight(text[range.end..].chars())];
    if is_tidy(window.as_bytes()) {
        return (window.into(), range.start - start..range.end - start);
    }
    let (mut tidied, mut at) = (String::with_capacity(window.len()), 0);
    let [from, to, _] = [range.start - start, range.end - start, window.len()].map(|end| {
        at = push_tidied(window, at, end, &mut tidied);
        tidied.len()
    });
    // A gap at either end may have become a shorter character since.
    let place = tidied.floor_char_boundary(from.min(to))..tidied.floor_char_boundary(to);
    (tidied.into(), place)
}

/// How many bytes of `text` became the first `length` of its tidied form.
pub fn origin(text: &str, length: usize) -> usize {
    let (mut tidied, mut at) = (String::with_capacity(length), 0);
    while at < text.len()
        && (tidied.len() < length
            || (tidied.ends_with(char::is_whitespace) && text[at..].starts_with(char::is_whitespace)))
    {
        at = push_tidied(text, at, text.ceil_char_boundary(at + 1), &mut tidied);
    }
    at
}

fn is_tidy(text: &[u8]) -> bool {
    let is_plain = |byte: &u8| {
        matches!(byte, b'\t' | b'\n' | b' '..=b'~') && !matches!(byte, b'&' | b'<' | b'*' | b'_' | b'\\')
    };
    text.iter().all(is_plain) && !text.windows(2).any(|pair| pair[0] <= b' ' && pair[1] <= b' ')
}

fn in_sight(chars: impl Iterator<Item = char>) -> usize {
    let mut seen = 0;
    let visible = chars.take(REACH).take_while(|&c| {
        seen += usize::from(!c.is_whitespace() && !is_invisible(c));
        seen <= SIGHT
    });
    visible.map(char::len_utf8).sum()
}

/// Tidies the characters that start in `at..end`, and returns where the last of them ends.
fn push_tidied(text: &str, mut at: usize, end: usize, tidied: &mut String) -> usize {
    while let Some((c, size)) = glyphs::read(&text[at..]).filter(|_| at < end) {
        at += size;
        let rest = &text[at..];
        match c {
            '*' | '_' => {
                let (run, after) = split_run(&text[at - size..end.max(at)], |c| c == '*' || c == '_');
                at += run.len().saturating_sub(size);
                let after = if after.is_empty() { text[at..].trim_start_matches(['*', '_']) } else { after };
                // Anywhere else it may be emphasis, which separates nothing.
                if tidied.ends_with(is_digit) && after.starts_with(is_digit) {
                    tidied.push_str(if run.is_empty() { "*" } else { run });
                }
            }
            '<' if let Some(after) = strip_any(rest, &INLINE_TAGS) => at = text.len() - after.len(),
            '<' if let Some(after) = rest.strip_prefix("sup>") => {
                at = text.len() - after.len();
                tidied.push('^');
            }
            // An escape, as Markdown writes it.
            '\\' if rest.starts_with(['-', '\'', '.', '$']) => {}
            // In Chinese it mostly separates clauses, and so must not become a decimal comma.
            '，' => tidied.push(c),
            _ if c.is_whitespace() => push_space(c, tidied),
            _ => glyphs::push_plain(c, rest, tidied),
        }
    }
    at
}

fn push_space(c: char, tidied: &mut String) {
    let earlier = if tidied.ends_with(char::is_whitespace) { tidied.pop() } else { None };
    tidied.push(match c {
        _ if is_line_break(c) || earlier == Some('\n') => '\n',
        _ if earlier.is_some() || c == '\t' => '\t',
        NO_BREAK_SPACE | '\u{2006}'..='\u{200a}' | '\u{202f}' => NO_BREAK_SPACE,
        _ => ' ',
    });
}
