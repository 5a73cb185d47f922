//! The marks of Markdown that do not show. Emphasis is left to the matcher, since quotes have it too.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use crate::map::{Map, Shown, bytes};

/// Notes the markup in `found`, and returns where the code is, in which a tag is no tag.
pub fn read(text: &str, found: &mut Map) -> Vec<Range<usize>> {
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    // A link that leads nowhere is how Markdown writes a comment.
    let comments = parser.reference_definitions().iter().filter(|(_, link)| matches!(&*link.dest, "#" | ""));
    found.hidden.extend(comments.map(|(_, link)| bytes(link.span.clone())));
    let (mut code, mut tables, mut quoted_to) = (Vec::new(), Vec::new(), 0);
    for (event, place) in parser.into_offset_iter() {
        let own = &text[place.clone()];
        match event {
            Event::Code(_) => {
                let ticks = own.len() - own.trim_start_matches('`').len();
                remove_ends(found, &place, ticks, ticks);
                code.push(place);
            }
            Event::Text(_)
                if text[..place.start].ends_with('\\')
                    && own.starts_with(|c: char| c.is_ascii_punctuation()) =>
            {
                found.replace(place.start - 1..place.start, Shown::Nothing);
            }
            Event::HardBreak if own.starts_with('\\') => {
                found.replace(place.start..place.start + 1, Shown::Nothing)
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => code.push(place),
            Event::Start(Tag::Strikethrough) if own.starts_with("~~") => {
                // Its marks stay, so no quote reads on past it: in plain text they may mean something else.
                found.hidden.push(bytes(place.start + 2..place.end - 2));
            }
            Event::Start(
                Tag::Link { link_type, dest_url, title, .. } | Tag::Image { link_type, dest_url, title, .. },
            ) => {
                link(text, place, link_type, &dest_url, &title, found);
            }
            Event::Start(Tag::Heading { level, .. })
                if own.starts_with('#') && !starts_with_figure(own.trim_start_matches('#')) =>
            {
                remove_ends(found, &place, own.len() - own.trim_start_matches(['#', ' ']).len(), 0);
                found.headings.push((bytes(place.start..place.start + own.trim_end().len()), level as u8));
            }
            Event::Start(Tag::BlockQuote(_)) if place.start >= quoted_to => {
                quoted_to = place.end;
                block_quote(text, place, found);
            }
            Event::Start(Tag::Table(_)) => tables.push(place),
            _ => {}
        }
    }
    for (start, line) in lines(text, 0..text.len()).filter(|(_, line)| line.contains('|')) {
        let has_edges = line.trim_start().starts_with("| ") && line.trim_end().ends_with(" |");
        if (has_edges || is_within(&tables, start + line.len() / 2)) && !is_within(&code, start) {
            row(start, line, found);
        }
    }
    for (start, _) in text.match_indices("[^") {
        let length = text[start + 2..].bytes().take(4).position(|byte| byte == b']');
        found.raised.extend(length.map(|length| bytes(start..start + length + 3)));
    }
    code
}

pub fn is_within(sorted: &[Range<usize>], at: usize) -> bool {
    sorted.get(sorted.partition_point(|place| place.end <= at)).is_some_and(|place| place.contains(&at))
}

fn remove_ends(found: &mut Map, place: &Range<usize>, first: usize, last: usize) {
    found.replace(place.start..place.start + first, Shown::Nothing);
    found.replace(place.end - last..place.end, Shown::Nothing);
}

fn starts_with_figure(text: &str) -> bool {
    text.trim_start().starts_with(|c: char| c.is_numeric() || "=$€£".contains(c))
}

fn lines(text: &str, place: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    text[place.clone()]
        .split_inclusive(['\n', '\r'])
        .scan(place.start, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

fn link(text: &str, place: Range<usize>, kind: LinkType, target: &str, title: &str, found: &mut Map) {
    let own = &text[place.clone()];
    // In `5[b](2)` and `[CI](1.2-3.4)` the brackets are the text's own.
    let is_address =
        target.starts_with('#') || target.contains(['.', '/', ':']) && target.contains(char::is_alphabetic);
    let label_end = match kind {
        LinkType::Autolink | LinkType::Email => Some(own.len() - 1),
        LinkType::Inline if is_address => own.rfind("]("),
        LinkType::Reference | LinkType::Collapsed if is_address => own.rfind("]["),
        _ => None,
    };
    let Some(label_end) = label_end else { return };
    remove_ends(found, &place, if own.starts_with('!') { 2 } else { 1 }, own.len() - label_end);
    if let Some(at) = own[label_end..].rfind(title).filter(|_| !title.is_empty()) {
        let start = place.start + label_end + at;
        found.attributes.push(bytes(start..start + title.len()));
    }
}

/// A `>` before a figure may say "more than", unless all lines of a paragraph begin with one and some have words.
fn block_quote(text: &str, place: Range<usize>, found: &mut Map) {
    let marks = |line: &str| line.len() - line.trim_start_matches(['>', ' ']).len();
    for (number, (start, line)) in
        lines(text, place.clone()).enumerate().filter(|(_, (_, line))| line.trim_start().starts_with('>'))
    {
        let follows_words = number > 0 && !starts_with_figure(text[place.clone()].trim_start_matches('>'));
        if !starts_with_figure(&line[marks(line)..]) || follows_words && line[..marks(line)].ends_with(' ') {
            found.replace(start..start + marks(line), Shown::Nothing);
        }
    }
}

/// Parts the cells of a table's row by tabs.
fn row(start: usize, line: &str, found: &mut Map) {
    if line.contains("--") && line.chars().all(|c| "|-: \t\r\n".contains(c)) {
        return found.replace(start..start + line.len(), Shown::Nothing);
    }
    let mut done = 0;
    for (at, _) in line.match_indices('|').filter(|&(at, _)| !line[..at].ends_with('\\')) {
        let from = line[..at].trim_end_matches(' ').len().max(done);
        done = line.len() - line[at + 1..].trim_start_matches(' ').len();
        let is_edge = from == 0 || line[done..].trim_start().is_empty();
        found.replace(start + from..start + done, if is_edge { Shown::Nothing } else { Shown::Char('\t') });
    }
}
