//! Finds the markup in a text: HTML and Markdown, which it may have both of, XML, or the marks of a CSV or of EDI.
//!
//! The text itself is never changed. What is doubtful stays text: `age <65 and weight >40` has no tag.

mod css;
mod delimited;
mod edi;
mod elements;
mod flow;
mod html;
mod look;
mod markdown;
mod tokens;
mod xml;

use std::ops::Range;

use memchr::{memchr2, memchr3, memmem};

use super::map::{Bytes, Map, Shown, bytes, extend, range};

impl Map {
    /// The map of a text that may have markup. For plain text it is empty. The file's `name` only helps to tell a CSV.
    pub fn of_markup(text: &str, name: &str) -> Self {
        let (is_page, all) = (is_html_page(text), text.as_bytes());
        let whole = (!is_page)
            .then(|| xml::read(text).or_else(|| edi::read(text)).or_else(|| delimited::read(text, name)))
            .flatten();
        let mut found = match whole {
            Some(found) => found,
            None if memchr3(b'<', b'>', b'|', all)
                .or(memchr3(b'`', b'\\', b'~', all))
                .or(memchr2(b']', b'#', all))
                .is_none() =>
            {
                return Self::default();
            }
            None => {
                let mut found = Self::default();
                let code = if is_page { Vec::new() } else { markdown::read(text, &mut found) };
                let tokens = if text.contains('<') { tokens::of(text, is_page, &code) } else { Vec::new() };
                html::read(text, &tokens, is_page, &mut found);
                found
            }
        };
        found.sort_markup();
        found.headings.sort_unstable();
        found.headings.dedup_by(|next, last| next.0[0] < last.0[1]);
        for list in [
            &mut found.hidden,
            &mut found.doubted,
            &mut found.attributes,
            &mut found.raised,
            &mut found.lowered,
        ] {
            *list = merged(std::mem::take(list));
        }
        found.join_split_figures(text);
        found
    }

    fn replace(&mut self, markup: Range<usize>, shown: Shown) {
        if !markup.is_empty() {
            self.markup.push((bytes(markup), shown));
        }
    }
}

/// The encoding that a page of HTML or an XML file names at its start.
pub fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let head = bytes[..bytes.len().min(1024)].trim_ascii_start();
    let lower = head.starts_with(b"<").then(|| head.to_ascii_lowercase())?;
    let after = |word: &[u8]| memmem::find(&lower, word).map(|at| &head[at + word.len()..]);
    let rest = after(b"encoding=").or_else(|| after(b"charset="))?;
    rest.split(|byte| b"\"'>; /".contains(byte)).find(|name| !name.is_empty())
}

fn is_html_page(text: &str) -> bool {
    let head = text.trim_start().as_bytes();
    head.starts_with(b"<") && {
        let head = head[..head.len().min(2048)].to_ascii_lowercase();
        [&b"<html"[..], b"<!doctype html", b"<body>", b"<body "]
            .iter()
            .any(|tag| memmem::find(&head, tag).is_some())
            && !xml::has_other_root(text)
    }
}

fn merged(mut ranges: Vec<Bytes>) -> Vec<Bytes> {
    ranges.sort_unstable();
    let mut merged = Vec::new();
    ranges.into_iter().for_each(|next| extend(&mut merged, range(next)));
    merged
}
