//! A light cleaning of a short text, for reading the words and numbers in it.
//!
//! Unlike the normalized form it keeps every gap and the kind of each dash, because they tell where a
//! number ends. A gap becomes one character: a space, a no-break space, a line feed, or a tab for a wider one.

use std::borrow::Cow;
use std::ops::Range;

use super::chars::{
    NO_BREAK_SPACE, SOFT_HYPHEN, is_digit, is_invisible, is_line_break, split_run, strip_any,
};
use super::glyphs;
use super::skip::{Bytes, marks, skip_to};

/// How many visible characters on each side of an offset can bear on it.
const SIGHT: usize = 32;
/// How many characters are read to find those, as the indent after a line break may be long.
pub const REACH: usize = 400;

/// HTML that separates nothing in print, without its `<`.
const INLINE_TAGS: [&str; 10] = ["b>", "/b>", "i>", "/i>", "u>", "/u>", "em>", "/em>", "strong>", "/strong>"];

pub fn tidy(text: &str) -> Cow<'_, str> {
    if is_tidy(text) {
        return text.into();
    }
    let mut tidied = String::with_capacity(text.len());
    push_tidied(text, 0, text.len(), &mut tidied, |_, _| ());
    tidied.into()
}

/// The tidied text around `at`, and the place of `at` in it; nothing if `at` is inside an entity or a tag.
pub fn around(text: &str, at: usize) -> Option<(Cow<'_, str>, usize)> {
    let (start, end) = (at - sight_before(&text[..at]), at + sight_after(&text[at..]));
    let window = &text[start..end];
    if is_tidy(window) {
        return Some((window.into(), at - start));
    }
    let mut tidied = String::with_capacity(window.len());
    if push_tidied(window, 0, at - start, &mut tidied, |_, _| ()) > at - start {
        return None;
    }
    // Not bytes: a gap that `at` lies in may yet become a character of another length.
    let before = tidied.chars().count();
    push_tidied(window, at - start, window.len(), &mut tidied, |_, _| ());
    let place = tidied.chars().take(before).map(char::len_utf8).sum();
    Some((tidied.into(), place))
}

/// The tidied text of a range and around it.
pub struct Window<'a> {
    pub text: Cow<'a, str>,
    /// The place of the range in that.
    pub bytes: Range<usize>,
    /// Where it starts in the original.
    start: usize,
    /// For each of its bytes, those that it was made of, counted from there. Empty where nothing was changed.
    origins: Vec<Range<usize>>,
}

impl Window<'_> {
    /// The bytes of the original that became these.
    pub fn origin(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.origins.get(bytes.start).map_or(bytes.start, |origin| origin.start);
        let end = self.origins.get(bytes.end.wrapping_sub(1)).map_or(bytes.end, |origin| origin.end);
        self.start + start..self.start + end
    }
}

pub fn window(text: &str, range: Range<usize>) -> Window<'_> {
    let start = range.start - sight_before(&text[..range.start]);
    let window = &text[start..range.end + sight_after(&text[range.end..])];
    let (bytes, mut origins) = (range.start - start..range.end - start, Vec::new());
    if is_tidy(window) {
        return Window { text: window.into(), bytes, start, origins };
    }
    let (mut tidied, mut at) = (String::with_capacity(window.len()), 0);
    origins.reserve(window.len());
    let [from, to, _] = [bytes.start, bytes.end, window.len()].map(|end| {
        at = push_tidied(window, at, end, &mut tidied, |origin, length| origins.resize(length, origin));
        tidied.len()
    });
    // A gap at either end may have become a shorter character since.
    let bytes = tidied.floor_char_boundary(from.min(to))..tidied.floor_char_boundary(to);
    Window { text: tidied.into(), bytes, start, origins }
}

fn is_tidy(text: &str) -> bool {
    let may_change = |_, these: Bytes, next: Bytes| {
        let are_gaps = |bytes: Bytes| bytes.are(b' ') | bytes.between(b'\t', b'\n');
        let are_marks = these.are(b'&')
            | these.are(b'<')
            | these.are(b'*')
            | these.are(b'_')
            | these.are(b'\\')
            | these.are(b'{');
        are_marks | are_gaps(these) & are_gaps(next) | !(are_gaps(these) | these.between(b'!', b'~'))
    };
    let mut done = 0;
    while let Some(at) = skip_to(text, done, may_change) {
        let Some(c) = text[at..].chars().next().filter(|&c| is_kept(c)) else { return false };
        done = at + c.len_utf8();
    }
    true
}

/// The commonest of the characters that stay as they are, wherever they stand.
#[inline]
fn is_kept(c: char) -> bool {
    matches!(c, '!'..='~' | '£' | 'À'..='ÿ' | '€') && !matches!(c, '&' | '<' | '*' | '_' | '\\' | '{')
}

/// How many bytes before an offset can bear on it, and how many after it.
fn sight_before(text: &str) -> usize {
    let plain = text.as_bytes().last_chunk::<64>().and_then(|near| plain_sight(near, u64::reverse_bits));
    plain.unwrap_or_else(|| in_sight(text.chars().rev()))
}

fn sight_after(text: &str) -> usize {
    let plain = text.as_bytes().first_chunk::<64>().and_then(|near| plain_sight(near, |bits| bits));
    plain.unwrap_or_else(|| in_sight(text.chars()))
}

/// [`in_sight`] where all that it would look at is plain. `in_order` puts the bit of the nearest byte first.
#[inline]
fn plain_sight(near: &[u8], in_order: impl Fn(u64) -> u64) -> Option<usize> {
    let visible = in_order(marks(near, |these| these.between(b'!', b'~')));
    let gaps = in_order(marks(near, |these| these.are(b' ') | these.between(b'\t', b'\n')));
    let length = (0..SIGHT).fold(visible, |bits, _| bits & bits.wrapping_sub(1)).trailing_zeros();
    (length < (visible | gaps).trailing_ones()).then_some(length as usize)
}

fn in_sight(chars: impl Iterator<Item = char>) -> usize {
    let mut seen = 0;
    let visible = chars.take(REACH).take_while(|&c| {
        seen += usize::from(c.is_ascii_graphic() || !c.is_whitespace() && !is_invisible(c));
        seen <= SIGHT
    });
    visible.map(char::len_utf8).sum()
}

/// Tidies the characters that start in `at..end`, and returns where the last of them ends.
/// `note` hears of the bytes of each, and of the length of `tidied` after it.
fn push_tidied(
    text: &str,
    mut at: usize,
    end: usize,
    tidied: &mut String,
    mut note: impl FnMut(Range<usize>, usize),
) -> usize {
    while let Some((c, size)) = glyphs::read(&text[at..]).filter(|_| at < end) {
        let start = at;
        at += size;
        let rest = &text[at..];
        match c {
            _ if is_kept(c) => tidied.push(c),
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
            // An escape, as Markdown or LaTeX writes it.
            '\\' if rest.starts_with(['-', '\'', '.', '$', '%']) => {}
            '{' if let Some(after) = rest.strip_prefix(",}") => {
                at = text.len() - after.len();
                tidied.push(',');
            }
            // Some tools that read a PDF give it for a minus.
            SOFT_HYPHEN if rest.starts_with(is_digit) && !tidied.ends_with(char::is_alphanumeric) => {
                tidied.push('˗')
            }
            // In Chinese it mostly separates clauses, and so must not become a decimal comma.
            '，' => tidied.push(c),
            _ if c.is_whitespace() => push_space(c, tidied),
            _ => glyphs::push_plain(c, rest, tidied),
        }
        note(start..at, tidied.len());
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
