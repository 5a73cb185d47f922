#![doc = include_str!("../README.md")]

pub mod page;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::io;

/// Orders texts as a person would, so that `r2` comes before `r10`. Only equal texts tie.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    let (mut a, mut b) = (left.as_bytes(), right.as_bytes());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let order;
        if x.is_ascii_digit() && y.is_ascii_digit() {
            let (digits_a, digits_b);
            ((digits_a, a), (digits_b, b)) = (split_number(a), split_number(b));
            order = digits_a.len().cmp(&digits_b.len()).then_with(|| digits_a.cmp(digits_b));
        } else {
            order = x.cmp(y);
            (a, b) = (&a[1..], &b[1..]);
        }
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

/// The leading digits without their zeros in front, and what follows them.
fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let end = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let zeros = text.iter().take_while(|&&byte| byte == b'0').count();
    (&text[zeros..end], &text[end..])
}

/// The name that `typed` most likely stands for, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let reach = typed.chars().count().div_ceil(3);
    let typed = typed.to_lowercase();
    names
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 4 * reach)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, name)| name)
}

/// `1 claim` or `2 claims`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1,400`.
pub fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// Never rounds to none or to all.
pub fn percent(part: usize, whole: usize) -> String {
    let tenths =
        (part * 2000 / whole).div_ceil(2).clamp(usize::from(part > 0), 1000 - usize::from(part < whole));
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// Text that cannot move a terminal's cursor, start a line or reorder what is around it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// On one line, with a mark for each break: what a person approves must not look like another value.
pub fn with_marked_breaks(text: &str) -> String {
    on_one_line(&text.trim().replace("\r\n", "\n").replace(['\r', '\n'], " ⏎ "))
}

/// At most `most` characters, with an ellipsis for the rest.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Names in backticks, with commas between them.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// A system's error as part of a message: in lower case and without its number.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or_else(|| text.clone(), |(cause, _)| cause.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_ids_sort_by_value() {
        let mut ids = ["r10#0", "r2#10", "r2", "r02#9", "r2#9", "a", "r"];
        ids.sort_by(|a, b| natural_order(a, b));
        assert_eq!(ids, ["a", "r", "r2", "r02#9", "r2#9", "r2#10", "r10#0"]);
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("refuce", ["accept", "refuse"]), Some("refuse"));
        assert_eq!(nearest("banana", ["accept", "refuse"]), None);
    }
}
