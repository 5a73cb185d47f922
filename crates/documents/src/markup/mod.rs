//! Finds the HTML and Markdown in a text, which may have both or neither. No name of a file says which.
//!
//! The text itself is never changed. What is doubtful stays text: `age <65 and weight >40` has no tag.

mod elements;
mod html;
mod markdown;
mod style;
mod tokens;

use std::ops::Range;

use memchr::{memchr2, memchr3, memmem};

use super::map::{Bytes, Map, Shown, bytes, extend, range};

impl Map {
    /// The map of a text that may have markup. For plain text it is empty.
    pub fn of_markup(text: &str) -> Self {
        let (mut found, all) = (Self::default(), text.as_bytes());
        if memchr3(b'<', b'>', b'|', all)
            .or(memchr3(b'`', b'\\', b'~', all))
            .or(memchr2(b']', b'#', all))
            .is_none()
        {
            return found;
        }
        let is_page = is_html_page(text);
        let code = if is_page { Vec::new() } else { markdown::read(text, &mut found) };
        if text.contains('<') {
            html::read(text, &tokens::of(text, is_page, &code), is_page, &mut found);
        }
        found.markup.sort_by_key(|&([start, end], _)| (start, u32::MAX - end));
        found.markup.dedup_by(|next, last| next.0[0] < last.0[1]);
        for list in [&mut found.hidden, &mut found.attributes, &mut found.raised, &mut found.lowered] {
            *list = merged(std::mem::take(list));
        }
        found
    }

    fn replace(&mut self, markup: Range<usize>, shown: Shown) {
        if !markup.is_empty() {
            self.markup.push((bytes(markup), shown));
        }
    }
}

fn is_html_page(text: &str) -> bool {
    let head = text.as_bytes()[..text.len().min(2048)].trim_ascii_start().to_ascii_lowercase();
    head.starts_with(b"<")
        && [&b"<html"[..], b"<!doctype html", b"<body"].iter().any(|tag| memmem::find(&head, tag).is_some())
}

fn merged(mut ranges: Vec<Bytes>) -> Vec<Bytes> {
    ranges.sort_unstable();
    let mut merged = Vec::new();
    ranges.into_iter().for_each(|next| extend(&mut merged, range(next)));
    merged
}
